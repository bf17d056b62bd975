"""Summarises all that a game means, with nothing of how or where it was written down."""

from rulewright.compiler.export.graph_json import fingerprint
from rulewright.compiler.lowering.game import lower
from rulewright.dsl.diagnostics.diagnostic import render
from rulewright.dsl.driver import compile_game
from rulewright.dsl.program.entities import Sentence
from rulewright.dsl.program.types import TextType
from rulewright.dsl.spreadsheets.export import cards_as_sheet, cards_to_write
from support.programs import sound


def words(value):
    """A sentence in each of its languages, with what fills its holes."""
    if isinstance(value, Sentence):
        return {v.language: v.parts for v in value.text.versions}, words(value.values)
    if isinstance(value, tuple | list):
        return [words(item) for item in value]
    return getattr(value, "name", value)


def game_summary(game):
    """The graph, and what is printed of each thing."""
    program = sound(compile_game(game))
    return fingerprint(lower(program)), {
        thing.name: [
            words([thing.title, thing.plural, thing.back, thing.written, thing.prose]),
            [thing.genders, thing.icon and thing.icon.name, thing.picture and thing.picture.name],
            [hint.topic for hint in thing.hints],
            {field.name: first_value(program, field, thing) for field in thing.kind.all_fields()},
        ]
        for thing in program.things[1:]
    }


def first_value(program, field, thing):
    if field.deferred or field.derived:
        return None
    values = [field.initial(thing.id, index) for index in (field.axis.ids if field.axis else [0])]
    return words([program.texts[v] for v in values]) if field.type == TextType() else values


def rendered_diagnostics(game):
    """Its diagnostics as the designer reads them."""
    result = compile_game(game)
    return [render(found, result.sources) for found in result.diagnostics]


def indent(line):
    return len(line) - len(line.lstrip())


def move_to_sheet(game, suffix):
    """Takes each card's lines out of its file, and names the sheet where the first one stood."""
    result = compile_game(game)
    cards = cards_to_write(result)
    home = result.program.modules[cards[0].home.module].path
    (home.parent / f"out{suffix}").write_bytes(cards_as_sheet(result, suffix))
    line = f'cards from "out{suffix}"'
    files = {name: source.text.split("\n") for name, source in result.sources.items()}
    starts = [result.declared[card].declaration.first.span for card in cards]
    for start in starts:
        lines, at = files[start.file], start.line - 1
        if result.sources[start.file].cells is not None:
            text = home.read_text("utf-8")
            home.write_text(text.replace(result.paths[start.file].name, f"out{suffix}"), "utf-8")
            return
        depth, lines[at] = indent(lines[at]), ""
        while (at := at + 1) < len(lines) and (not lines[at] or indent(lines[at]) > depth):
            lines[at] = ""
    outermost = [start for start in starts if start.column == 1]
    if outermost:
        files[outermost[0].file][outermost[0].line - 1] = line
    else:
        files[starts[0].file].append(line)
    for name in {start.file for start in starts}:
        assert result.paths[name].is_relative_to(game.parent)
        result.paths[name].write_text("\n".join(files[name]), "utf-8")
