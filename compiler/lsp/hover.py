"""Hover: what a word stands for, and how it reads in print in each of the game's languages."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from rulewright.compiler.lsp.references import Use
from rulewright.compiler.lsp.snapshot import Snapshot
from rulewright.compiler.lsp.templates import signature
from rulewright.compiler.wording import block_statements, clauses, noun_phrases
from rulewright.compiler.wording.lines import Line, finished, indented
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import capitalised, plain
from rulewright.compiler.wording.scope import Scope, Writer, bodies
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Field, Kind, Setting, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import YES_NO, ThingType, spelling
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.resolve.references import Target
from rulewright.dsl.value_classes import frozen

MOST_LINES = 14

Wording = Callable[[Writer], Iterable[str]]


@frozen
class Hover:
    """`declared` is a line of rules. `printed` has lines of plain text for each language."""

    declared: str
    printed: dict[str, list[str]]


def hover(use: Use) -> Hover | None:
    """A phrase is worded as it is used here, and so is a step, at any word of the language's."""
    reading, symbol = use.reading, use.symbol
    meaning = reading.meaning(use.span, use.word)
    if symbol is None:
        step = _step_at(reading, use)
        return Hover("", _printed(reading, partial(_part, step))) if step else None
    target = meaning.target if meaning and isinstance(meaning.target, Phrase) else symbol.target
    if target is None:
        type_ = getattr(meaning.part, "type", None) if meaning else None
        return Hover(f"{symbol.name}: {spelling(type_)}", {}) if type_ else None
    wording: Wording = partial(_entity, target) if isinstance(target, Entity) else lambda _: ()
    for _, made in reading.on_line(use.span.file, use.span.line)[:1]:
        if isinstance(made, Thing) and made.written and made.kind is target:
            wording = partial(_entity, made)
    if isinstance(target, Phrase) and meaning and isinstance(meaning.part, s.Do | x.Use):
        wording = partial(_used, target, meaning.part)
    return Hover(_declared(target, reading.program), _printed(reading, wording))


def _declared(target: Target, program: Program) -> str:
    match target:
        case Phrase():
            return "play" if target.name == "play" else f"{target.role} {signature(target)}"
        case Thing():
            return f"{target.kind.name} {target.name}"
        case Kind(parent=Kind(parent=Kind()) as parent):
            return f"kind {target.name} is a {parent.name}"
        case Field(flag=True):
            return f"flag {target.name}"
        case Field():
            each = f" for each {target.axis.name}" if target.axis else ""
            owner = f"{target.owner.name}." if target.owner else "track "
            return f"{owner}{target.name}: {spelling(target.type)}{each}"
        case Setting():
            return f"setting {target.name}: {spelling(target.type)}{_value(target, program)}"
        case x.Local():
            return f"{target.name}: {spelling(target.type)}"
        case _:
            return f"{type(target).__name__.lower()} {target.name}"


def _value(setting: Setting, program: Program) -> str:
    value = setting.value
    if isinstance(value, int) and isinstance(setting.type, ThingType):
        return f" = {program.thing(value).name}" if value else ""
    if setting.type == YES_NO:
        return " = yes" if value else " = no"
    return f" = {value}" if isinstance(value, int) and spelling(setting.type) != "text" else ""


def _printed(reading: Snapshot, wording: Wording) -> dict[str, list[str]]:
    root, found = reading.program.root, {}
    versions = root.title.text.versions if root.title else ()
    catalogues = sorted(file.stem for file in root.path.parent.glob("languages/*.po"))
    # The wording expects a game with no error. With one, what it cannot word is left out.
    spared = (WrongCall,) if reading.compiled.ok else (Exception,)
    for code in dict.fromkeys([root.language, *(v.language for v in versions), *catalogues]):
        with suppress(*spared):
            lines = [line for line in wording(Writer(Localizer(reading.program, code))) if line]
            found[code] = lines[:MOST_LINES] + ["…"] * (len(lines) > MOST_LINES)
    return {code: lines for code, lines in found.items() if lines}


def _entity(entity: Entity, writer: Writer) -> Iterator[str]:
    localizer = writer.localizer
    if isinstance(entity, Thing):
        text = thing_text(writer, entity)
        yield from (plain(text.title), *text.text_lines(localizer.language.words["rules.colon"]))
    elif isinstance(entity, Phrase):
        scope = writer.scope().of_phrase(entity)
        if entity.heading and entity.heading.wording:
            yield plain(
                localizer.language.spaced(noun_phrases.worded(scope, entity.heading.wording))
            )
        if entity.wording and not entity.title:
            said = noun_phrases.worded(scope.indefinite(*entity.parameters), entity.wording)
            yield plain(localizer.language.spaced(capitalised(said)))
        else:
            yield localizer.text(entity)
        yield from _explanation(entity, writer)
    else:
        yield localizer.text(entity) if entity.title else ""
        yield from map(localizer.text, entity.prose)


def _explanation(phrase: Phrase, writer: Writer) -> Iterator[str]:
    scope = writer.scope().of_phrase(phrase)
    for text in phrase.explanation:
        yield plain(writer.localizer.language.spaced(capitalised(noun_phrases.worded(scope, text))))


def _used(phrase: Phrase, use: s.Do | x.Use, writer: Writer) -> Iterator[str]:
    yield from _part(use, writer)
    yield from _explanation(phrase, writer)


def _part(part: s.Step | x.Use, writer: Writer) -> Iterator[str]:
    scope = _knowing_its_names(writer, part)
    if isinstance(part, s.Do):
        lines = [Line(noun_phrases.used(scope, part.phrase, part.arguments))]
    elif isinstance(part, x.Use):
        lines = [
            Line((clauses.clause if part.type == YES_NO else noun_phrases.term)(scope, part).plain)
        ]
    else:
        lines = block_statements.block(scope, (part,))
    return indented(finished(writer.localizer, lines))


def _knowing_its_names(writer: Writer, part: Part) -> Scope:
    """Those that it has from the lines above it."""
    parts = list(walk(part))
    own = {getattr(each, "local", None) for each in parts if not isinstance(each, x.LocalValue)}
    own.update(local for each in parts if isinstance(each, s.Option) for local, _ in each.picks)
    used = dict.fromkeys(each.local for each in parts if isinstance(each, x.LocalValue))
    return writer.scope().introducing(*(local for local in used if local not in own))


def _step_at(reading: Snapshot, use: Use) -> s.Step | None:
    here = [
        step
        for step in walk(*bodies(reading.program))
        if isinstance(step, s.Step)
        and (step.span.file, step.span.line) == (use.span.file, use.span.line)
        and step.span.column <= use.span.column
    ]
    return max(here, key=lambda step: step.span.column, default=None)
