"""Reference cards: the turn, the icons and effects, and a card for each thing that asks for one."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.print.sheets import entries, pieces, rulebook
from rulewright.compiler.print.sheets.components import is_shown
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
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.print.sheets.legend import legend
from rulewright.compiler.print.sheets.locator import Locator
from rulewright.compiler.print.sheets.objective import aim
from rulewright.compiler.wording import block_statements, directives
from rulewright.compiler.wording.lines import Line, sentence
from rulewright.compiler.wording.rich_text import plain, styled
from rulewright.compiler.wording.scope import Writer, anchor
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.game import STANDARD, Passage
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve

SHARED_FACES = ("turn", "reference")
"""The anchors of the faces that are the whole game's, and not one thing's."""
_MOST_LETTERS = 1200
_LINE = 25
_MOST_COLUMNS = 4


def reference(writer: Writer) -> Document:
    """The reference cards of a game. Each section is one face."""
    turn = _turn(writer)
    front = _front(writer, turn)
    effects = list(_effects(writer, turn))
    known = {entry.icon.file for entry in effects if entry.icon}
    back = [*effects, *legend(writer, explained=False, known=known)]
    if not _is_chosen(writer):
        back = [*_within_room(_to_look_up(writer), back), *back]
    faces = [front, Section(words(writer, "title.reference"), "reference", tuple(back))]
    things = (t for t in writer.program.things if t and t.original in (None, t))
    faces += [
        _own_card(writer, t)
        for t in things
        if directives.mark(t, "cards") and is_shown(writer.program, t)
    ]
    document = rulebook.titled(writer, words(writer, "title.cards"))
    printed = tuple(face for face in faces if face.blocks or face.anchor not in SHARED_FACES)
    return evolve(document, sections=printed or (front,))


def _is_chosen(writer: Writer) -> bool:
    """Whether the designer has marked any rule for the back of the card."""
    rules: list[Entity] = [*writer.anchors, *writer.program.passages]
    return any(directives.mark(rule, "reference") for rule in rules)


def _to_look_up(writer: Writer) -> Iterator[Block]:
    """How to win, and the tables of things, such as what each building costs."""
    if ways := aim(Writer(writer.localizer), Locator(bodies_of(writer.program), (), {})):
        title = sentence(writer.localizer, words(writer, "title.aim"))
        yield Entry(title, "", tuple(ways))
    for kind in writer.program.kinds:
        blocks = pieces.things_blocks(writer, kind, pieces.tabled_things(writer, kind))
        yield from (b for b in blocks if isinstance(b, Table) and len(b.head) <= _MOST_COLUMNS)


def _within_room(extras: Iterable[Block], needed: list[Block]) -> Iterator[Block]:
    """Those that leave the back of the card short. What nobody asked for must not overfill it."""
    used = sum(map(_letters, needed))
    for block in extras:
        if used + _letters(block) <= _MOST_LETTERS:
            used += _letters(block)
            yield block


def _letters(part: Block | Line) -> int:
    """About how much room it takes. A line or a row takes some, however short it is."""
    match part:
        case Entry():
            return len(plain(part.title)) + sum(map(_letters, part.blocks))
        case Steps():
            return sum(map(_letters, part.lines))
        case Line():
            return _LINE + len(plain(part.runs)) + sum(map(_letters, part.children))
        case Table():
            return sum(_LINE + sum(len(plain(cell)) for cell in row) for row in part.rows)
        case Paragraph():
            return _LINE + len(plain(part.runs))
        case Figure():
            return _MOST_LETTERS
        case _:
            assert_never(part)


def _turn(writer: Writer) -> list[Phrase]:
    """The phases marked so, or else those that the game's first loop repeats."""
    if marked := [phrase for phrase in writer.anchors if directives.mark(phrase, "turn")]:
        met = list(_met(writer.program.play, {}))
        return sorted(marked, key=lambda phrase: met.index(phrase) if phrase in met else len(met))
    body = writer.program.play.body if writer.program.play else ()
    loop = next((step for step in body if isinstance(step, s.Repeat)), None)
    called = (step.phrase for step in walk(loop or body) if isinstance(step, s.Do))
    return list(dict.fromkeys(phrase for phrase in called if phrase.role == "phase"))


def _met(phrase: Phrase | None, found: dict[Phrase, None]) -> dict[Phrase, None]:
    """The phrases that `phrase` leads to, in the order in which play first comes to them."""
    for step in walk(phrase.body if phrase else ()):
        if isinstance(step, s.Do) and step.phrase not in found:
            found[step.phrase] = None
            _met(step.phrase, found)
    return found


def _front(writer: Writer, turn: list[Phrase]) -> Section:
    found = [entry for phrase in turn if (entry := entries.phrase_entry(writer, phrase))]
    title = words(writer, "title.turn")
    if not found and (play := writer.program.play):
        return Section(
            title,
            "turn",
            tuple(entries.listing(writer, block_statements.block(writer.scope(), play.body))),
        )
    if len(turn) == 1 and (phases := entries.listed_phases(turn[0])):
        turn += phases
        return _front(writer, turn)
    if len(found) == 1 or (found and entries.listed_phases(turn[0]) == turn[1:]):
        inner = found[0].blocks if len(found) == 1 else tuple(_numbered(found[1:]))
        return Section(found[0].title, "turn", inner)
    return Section(title, "turn", tuple(found))


def _numbered(phases: list[Entry]) -> Iterator[Entry]:
    for number, entry in enumerate(phases, 1):
        yield evolve(entry, title=(f"{number}. ", *entry.title))


def _effects(writer: Writer, turn: list[Phrase]) -> Iterator[Entry]:
    """What is marked `print reference`; where nothing is, the phrases that the turn uses."""
    program = writer.program
    things = [thing for thing in program.things if thing and thing.original in (None, thing)]
    candidates: list[Entity] = [*writer.anchors, *program.passages, *things, *program.tracks]
    marked = [e for e in candidates if directives.mark(e, "reference") and is_shown(program, e)]
    mentioned = [
        p for p in dict.fromkeys(writer.mentioned) if p not in turn and p.home.module != STANDARD
    ]
    told: set[tuple[Block, ...]] = set()
    for entity in marked or [p for p in mentioned if is_shown(program, p)]:
        if isinstance(entity, Phrase):
            entry = entries.phrase_entry(writer, entity)
        elif isinstance(entity, Passage):
            entry = entries.passage_entry(writer, entity)
        elif isinstance(entity, Thing):
            entry = entries.thing_entry(writer, entity)
        else:
            title = sentence(writer.localizer, writer.localizer.runs(entity))
            entry = Entry(
                title,
                "",
                tuple(entries.prose(writer, entity)),
                icon=entries.own_icon(entity),
            )
        if entry:
            yield entry
        if marked and isinstance(entity, Phrase):
            yield from _changes_to(writer, entity, told)


def _changes_to(writer: Writer, phrase: Phrase, told: set[tuple[Block, ...]]) -> Iterator[Entry]:
    """The sheet's reactions to a phrase and its modifiers, but for those that are `told` already.
    Without them, the card would give only part of the rule."""
    for rule in writer.placement.sheet_rules:
        entry = entries.rule_entry(writer, rule) if rule.phrase.name == phrase.name else None
        if entry and entry.blocks not in told:
            told.add(entry.blocks)
            yield entry


def _own_card(writer: Writer, thing: Thing) -> Section:
    text = thing_text(writer, thing)
    rows = tuple((styled(stat.label, "strong"), stat.value) for stat in text.stats)
    blocks: list[Block] = [Table((), rows)] if rows else []
    blocks += [Paragraph(story, "story") for story in text.story]
    blocks += [Paragraph(sentence(writer.localizer, fact)) for fact in (*text.traits, *text.parts)]
    blocks += [Paragraph(paragraph) for paragraph in text.prose]
    blocks += entries.listing(writer, list(text.rules), numbered=False)
    return Section(text.title, anchor(thing), tuple(blocks), entries.own_icon(thing))
