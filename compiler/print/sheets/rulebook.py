"""The rule sheet of one set-up of a game, section by section."""

import unicodedata
from collections.abc import Iterator, Sequence

from rulewright.compiler.dataflow.effects import effects_in
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.print.sheets import assumptions, components, entries
from rulewright.compiler.print.sheets.board_svg import direction_diagram
from rulewright.compiler.print.sheets.chapters import Placed, chapters, placed_rules, with_section
from rulewright.compiler.print.sheets.document import (
    Block,
    Document,
    Entry,
    Figure,
    Paragraph,
    Section,
    Steps,
    Table,
)
from rulewright.compiler.print.sheets.document import entries as nested_entries
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.print.sheets.initial_setup import direction, first_steps
from rulewright.compiler.print.sheets.legend import legend
from rulewright.compiler.print.sheets.locator import Locator
from rulewright.compiler.print.sheets.objective import aim, ending_entry, is_told_by_its_text
from rulewright.compiler.print.sheets.table_notes import table_notes
from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.wording import block_statements, directives
from rulewright.compiler.wording.lines import Line, finished
from rulewright.compiler.wording.rich_text import Icon, Runs, plain, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve

CLOSING = ("endings", "icons", "variants", "challenges", "examples", "glossary")
"""The sections that follow the designer's chapters, in their order."""


def rulebook(writer: Writer, theme: Theme) -> Document:
    """All of the sheet but what takes other set-ups, or a game in play, to tell: the variants,
    the other numbers of players, the worked examples and the picture of the table."""
    program = writer.program
    preparations, course, merged_in = _setup_and_course(writer)
    merged_into = {phrase: "play" if phrase is program.play else "setup" for phrase in merged_in}
    setup_rules = list(_setup_rules(writer, merged_in))
    closing = {
        "endings": list(_endings(writer)),
        "challenges": list(_challenges(writer)),
        "glossary": list(_glossary(writer)),
    }
    rules = [_illustrated(writer, rule, theme) for rule in placed_rules(writer, merged_in)]
    before = [
        entries.passage_entry(writer, passage)
        for passage in program.passages
        if directives.mark(passage, "setup") and passage.role not in assumptions.ROLES
    ]
    lines = finished(writer.localizer, [*first_steps(writer), *preparations, *direction(writer)])
    listed = [Steps(lines)] if len(lines) > 1 else entries.listing(writer, list(lines))
    bodies = bodies_of(program)
    opening: dict[str, list[Block]] = {
        "aim": [],
        "components": components.components(writer, theme),
        "setup": [*before, *listed, *setup_rules, *table_notes(writer, bodies)],
        "play": course,
    }
    sections = [section(writer, key, blocks) for key, blocks in opening.items()]
    for chapter in chapters(writer, rules):
        sections = with_section(sections, chapter)
    locator = Locator(bodies, sections, merged_into)
    sections[0] = evolve(sections[0], blocks=(*sections[0].blocks, *aim(writer, locator)))
    sections = assumptions.with_assumptions(
        writer, sections, Locator(bodies, sections, merged_into)
    )
    closing["icons"] = legend(writer, printed=_text_of(sections))
    for key, blocks in closing.items():
        sections = with_closing(writer, sections, key, blocks)
    modules = [module for module in reversed(program.modules.values()) if module.name != STANDARD]
    return evolve(
        titled(writer, _players(writer)),
        opening=tuple(_introduction(writer)),
        sections=tuple(_without_echo(writer, part) for part in sections if part.blocks),
        credits=tuple(writer.localizer.runs(line) for module in modules for line in module.credits),
    )


def titled(writer: Writer, subtitle: Runs) -> Document:
    """A document with the game's title and icon, and nothing in it yet."""
    localizer, modules = writer.localizer, reversed(writer.program.modules.values())
    icon = next((Icon(module.icon, "") for module in modules if module.icon), None)
    active = tuple(variant for variant in writer.program.variants if variant.active)
    if active:
        played = words(writer, "with_variants", n=len(active), x=tuple(map(localizer.text, active)))
        subtitle = (*subtitle, " · ", *played)
    labels = tuple((key, localizer.say(f"sheet.{key}")) for key in ("contents", "page"))
    labels += (("colon", localizer.say("rules.colon")),)
    labels += (("player", localizer.say("names.player", n="").strip()),)
    title = localizer.runs(writer.program.root)
    return Document(title, subtitle, localizer.code, (), (), (), icon, labels)


def section(writer: Writer, key: str, blocks: Sequence[Block]) -> Section:
    return Section(words(writer, f"title.{key}"), key, tuple(blocks))


def _illustrated(writer: Writer, rule: Placed, theme: Theme) -> Placed:
    """A rule whose text lists the directions of a board in some order has them drawn."""
    way = writer.program.standard["direction"]
    texts = rule.source.prose if isinstance(rule.source, Entity) else []
    for value in (value for text in texts for value in text.values if isinstance(value, tuple)):
        listed = [item for item in value if isinstance(item, Thing) and item.kind.is_a(way)]
        if len(listed) > 2 and (diagram := direction_diagram(writer, listed, theme)):
            return evolve(rule, entry=evolve(rule.entry, blocks=(*rule.entry.blocks, diagram)))
    return rule


def _text_of(sections: list[Section]) -> str:
    """Their paragraphs and the cells of their tables."""
    parts: list[Section | Entry] = [*sections]
    parts += (entry for part in sections for entry in nested_entries(part.blocks))
    blocks = [block for part in parts for block in part.blocks]
    cells = (cell for b in blocks if isinstance(b, Table) for row in b.rows for cell in row)
    return "\n".join(map(plain, (*(b.runs for b in blocks if isinstance(b, Paragraph)), *cells)))


def with_closing(
    writer: Writer, sections: list[Section], key: str, blocks: Sequence[Block]
) -> list[Section]:
    """Puts one of `CLOSING` in its place, with any chapter of the same title."""
    new = section(writer, key, blocks)
    same = [old for old in sections if plain(old.title).casefold() == plain(new.title).casefold()]
    new = evolve(new, blocks=(*(block for old in same for block in old.blocks), *blocks))
    others = [old for old in sections if old not in same]
    later = CLOSING[CLOSING.index(key) + 1 :]
    place = next((n for n, old in enumerate(others) if old.anchor in later), len(others))
    return [*others[:place], *([new] if new.blocks else []), *others[place:]]


def _without_echo(writer: Writer, part: Section) -> Section:
    """A subsection is not titled like the section that it opens."""

    def bare(title: Runs) -> str:
        said = plain(title).casefold()
        article = writer.localizer.language.article(said)
        return said[len(article["word"]) if article else 0 :].rstrip(".")

    first = part.blocks[0]
    if not isinstance(first, Entry) or not first.title:
        return part
    is_whole = first.style == "section" or plain(first.title).endswith(".")
    if is_whole and bare(first.title) == bare(part.title):
        return evolve(
            part, blocks=(evolve(first, title=(), style="run-in", icon=None), *part.blocks[1:])
        )
    return part


def _players(writer: Writer) -> Runs:
    counts = writer.program.player_counts
    if len(counts) == 1:
        return words(writer, "players.exactly", n=counts[0])
    return words(writer, "players.range", low=counts[0], high=counts[-1])


def _introduction(writer: Writer) -> Iterator[Block]:
    root = writer.program.root
    yield from (Figure(layer.file, ()) for layer in root.layers if layer.exists)
    yield from entries.prose(writer, root)
    for module in reversed(writer.program.modules.values()):
        if module is not root and module.role != "scenario" and module.credits:
            yield from entries.prose(writer, module)


def setup_steps(program: Program) -> s.Block:
    """The steps with which `play` begins, up to its first choice, turn or way to end."""
    body = program.play.body if program.play else ()
    cut = next((n for n, step in enumerate(body) if not _prepares(step)), len(body))
    if all(isinstance(step, s.Finish | s.If | s.Let) for step in body[cut:]):
        # Only the verdict is left, so this is a game of pure chance: its last loop is the game.
        loops = [n for n, step in enumerate(body[:cut]) if isinstance(step, s.Repeat)]
        cut = loops[-1] if loops else cut
    return body[: next((n for n, step in enumerate(body[:cut]) if isinstance(step, s.Let)), cut)]


def _setup_and_course(writer: Writer) -> tuple[list[Line], list[Block], set[Phrase]]:
    """The steps of the set-up, the course of play, and the phrases that these two spell out."""
    program, scope = writer.program, writer.scope()
    body = program.play.body if program.play else ()
    cut = len(setup_steps(program))
    lines: list[Line] = []
    merged_in: set[Phrase] = set(filter(None, [program.play]))
    only = body[0] if cut == 1 else None
    whole = block_statements.block(scope, body)
    opening = len(block_statements.block(scope, body[:cut]))
    if not isinstance(only, s.Do) or only.phrase.role != "phase" or only.arguments:
        lines += whole[:opening]
    elif not only.phrase.explanation:
        merged_in.add(only.phrase)
        lines += entries.body_lines(writer, only.phrase)
    elif not directives.mark(only.phrase, "setup"):
        lines += whole[:opening]
    course = entries.prose(writer, program.play) if program.play else []
    if program.play and not directives.mark(program.play, "text"):
        played = whole[opening:]
        if (end := _final_scoring(body)) > cut and scope.can_say("final_scoring"):
            before = len(block_statements.block(scope, body[:end]))
            label = styled(scope.say("final_scoring"), "strong")
            played = [*whole[opening:before], Line(label, tuple(whole[before:]))]
        course += entries.listing(writer, played)
    return lines, course, merged_in


def _final_scoring(play: s.Block) -> int:
    """Where the steps begin that only count points after the last round, and then name a winner.
    It is 0 if there are none, or if they are a phase with a title of its own."""
    end = max((n + 1 for n, step in enumerate(play) if isinstance(step, s.Repeat)), default=0)
    match play[end:]:
        case (*counting, s.Finish(winners=winners)) if winners:
            effects = list(effects_in(walk(*counting)))
            is_named = any(isinstance(step, s.Let) for step in play[:end])
            printed = [step for step in counting if not isinstance(step, s.Let | s.Quietly)]
            phases = any(call.phrase.role == "phase" for each in effects for call in each.calls)
            counts = any(each.assigns or each.calls for each in effects_in(walk(*printed)))
            waits = any(each.waits_for for each in effects)
            return end if counts and not (phases or waits or is_named) else 0
    return 0


def _setup_rules(writer: Writer, placed: set[Phrase]) -> Iterator[Entry]:
    """The phrases that are marked so. They are added to `placed`."""
    for phrase in writer.anchors:
        unplaced = directives.mark(phrase, "setup") and phrase not in placed
        if unplaced and (entry := entries.phrase_entry(writer, phrase)):
            placed.add(phrase)
            yield entry


def _prepares(step: s.Step) -> bool:
    """Whether a step of `play` can be part of the set-up. Repeated phases are the game itself."""
    phases = [p.phrase for p in walk(step) if isinstance(p, s.Do) and p.phrase.role == "phase"]
    played = [phase for phase in phases if not directives.mark(phase, "setup")]
    if any(isinstance(step, s.Repeat) or directives.mark(phase, "turn") for phase in played):
        return False
    if isinstance(step, s.Do) and (
        step.phrase.role == "phase" or directives.mark(step.phrase, "setup")
    ):
        return bool(directives.mark(step.phrase, "setup")) or not _is_play(step.phrase.body, set())
    return not _is_play((step,), set())


def _is_play(body: s.Block, seen: set[Phrase]) -> bool:
    """Whether somebody chooses in it, or the game may end in it."""
    for effects in effects_in(walk(body)):
        if effects.waits_for == "choice" or effects.leaves == "game":
            return True
        for phrase in (call.phrase for call in effects.calls if call.phrase not in seen):
            seen.add(phrase)
            if phrase.role == "event" or _is_play(phrase.body, seen):
                return True
    return False


def _endings(writer: Writer) -> Iterator[Block]:
    """The texts that are read when the game ends, but for those that "How to win" has."""
    program = writer.program
    for ending in program.standard["ending"].things:
        is_own = ending.home.module != STANDARD and components.is_shown(program, ending)
        if ending.prose and is_own and not is_told_by_its_text(writer, ending):
            yield ending_entry(writer, ending)


def _challenges(writer: Writer) -> Iterator[Block]:
    lines = tuple(
        Line(entries.sentences(writer, [writer.localizer.runs(p) for p in (c.title, *c.prose)]))
        for c in writer.program.claims
        if c.role == "challenge" and c.title and components.is_shown(writer.program, c)
    )
    if lines:
        yield Steps(lines, None)


def _glossary(writer: Writer) -> Iterator[Block]:
    localizer = writer.localizer
    terms = [p for p in writer.program.passages if p.role == "term"]

    def alphabetical(term: Entity) -> str:
        return unicodedata.normalize("NFD", plain(localizer.name(term).one).casefold())

    for term in sorted(terms, key=alphabetical):
        if components.is_shown(writer.program, term):
            yield entries.passage_entry(writer, term)
