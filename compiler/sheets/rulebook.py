"""The rule sheet of one set-up of a game, section by section."""

import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from attrs import evolve

from rulewright.compiler.sheets import components, entries
from rulewright.compiler.sheets.chapters import placed_rules
from rulewright.compiler.sheets.document import (
    Block,
    Document,
    Entry,
    Figure,
    Paragraph,
    Section,
    Steps,
    Table,
)
from rulewright.compiler.sheets.entries import words
from rulewright.compiler.sheets.theme import Theme
from rulewright.compiler.wording import changes, hints, steps
from rulewright.compiler.wording.filling import fixed
from rulewright.compiler.wording.lines import Line, finished, sentence
from rulewright.compiler.wording.runs import Icon, Runs, merged, plain, styled
from rulewright.compiler.wording.scope import Writer, anchor
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.walk import walk

CLOSING = (
    "endings",
    "icons",
    "variants",
    "counts",
    "challenges",
    "examples",
    "rulings",
    "glossary",
)
"""The sections that follow the designer's chapters, in their order."""


def rulebook(writer: Writer, theme: Theme) -> Document:
    """Without what takes other set-ups to tell: variants, player counts and worked examples."""
    program = writer.program
    setup, course, merged_in = _setup_and_course(writer)
    opening = {"components": components.components(writer, theme), "setup": setup, "play": course}
    closing = {
        "endings": list(_endings(writer)),
        "icons": legend(writer),
        "challenges": list(_challenges(writer)),
        "rulings": list(_rulings(writer)),
        "glossary": list(_glossary(writer)),
    }
    sections = [section(writer, key, blocks) for key, blocks in opening.items()]
    for placed in placed_rules(writer, merged_in):
        title = placed.chapter or words(writer, f"title.{placed.default}")
        sections = with_section(sections, Section(title, _chapter_anchor(title), (placed.entry,)))
    for key, blocks in closing.items():
        sections = with_closing(writer, sections, key, blocks)
    modules = [module for module in reversed(program.modules.values()) if module.name != STANDARD]
    return evolve(
        titled(writer, _players(writer)),
        opening=tuple(_introduction(writer)),
        sections=tuple(_without_echo(part) for part in sections if part.blocks),
        credits=tuple(writer.speaker.runs(line) for module in modules for line in module.credits),
    )


def titled(writer: Writer, subtitle: Runs) -> Document:
    """A document with the game's title and icon, and nothing in it yet."""
    speaker, modules = writer.speaker, reversed(writer.program.modules.values())
    icon = next((Icon(module.icon, "") for module in modules if module.icon), None)
    active = tuple(variant for variant in writer.program.variants if variant.active)
    if active:
        played = words(writer, "with_variants", n=len(active), x=tuple(map(speaker.text, active)))
        subtitle = (*subtitle, " · ", *played)
    labels = tuple((key, speaker.say(f"sheet.{key}")) for key in ("contents", "page"))
    title = speaker.runs(writer.program.root)
    return Document(title, subtitle, speaker.code, (), (), (), icon, labels)


def section(writer: Writer, key: str, blocks: Sequence[Block]) -> Section:
    return Section(words(writer, f"title.{key}"), key, tuple(blocks))


def _chapter_anchor(title: Runs) -> str:
    return f"c{zlib.crc32(plain(title).encode()):08x}"


def with_section(sections: list[Section], new: Section) -> list[Section]:
    """Chapters of one title are one chapter."""
    for place, old in enumerate(sections):
        if plain(old.title).casefold() == plain(new.title).casefold():
            joined = evolve(old, blocks=(*old.blocks, *new.blocks))
            return [*sections[:place], joined, *sections[place + 1 :]]
    return [*sections, new]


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


def _without_echo(part: Section) -> Section:
    """A subsection is not titled like the section that it opens."""
    first = part.blocks[0]
    if isinstance(first, Entry) and plain(first.title).rstrip(".") == plain(part.title):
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
    if root.picture:
        yield Figure(root.picture, ())
    yield from entries.prose(writer, root)
    for module in reversed(writer.program.modules.values()):
        if module is not root and module.role != "scenario" and module.credits:
            yield from entries.prose(writer, module)


def _setup_and_course(writer: Writer) -> tuple[list[Block], list[Block], set[Phrase]]:
    """Set-up is what `play` does before its first loop or choice, and the phases marked so."""
    program, scope = writer.program, writer.scope()
    body = program.play.body if program.play else ()
    cut = next((n for n, step in enumerate(body) if not _prepares(step)), len(body))
    lets = (n for n, step in enumerate(body[:cut]) if isinstance(step, s.Let))
    cut = next(lets, cut)
    lines: list[Line] = components.first_steps(writer)
    before = [entries.passage_entry(writer, p) for p in program.passages if hints.mark(p, "setup")]
    merged_in: set[Phrase] = set(filter(None, [program.play]))
    blocks: list[Block] = [*before]
    only = body[0] if cut == 1 else None
    whole = steps.block(scope, body)
    opening = len(steps.block(scope, body[:cut]))
    if not isinstance(only, s.Do) or only.phrase.role != "phase" or only.arguments:
        lines += whole[:opening]
    elif not only.phrase.explanation:
        merged_in.add(only.phrase)
        lines += entries.body_lines(writer, only.phrase)
    elif not hints.mark(only.phrase, "setup"):
        lines += whole[:opening]
    blocks += [Steps(finished(writer.speaker, lines))] if lines else []
    for phrase in writer.anchors:
        unplaced = hints.mark(phrase, "setup") and phrase not in merged_in
        if unplaced and (entry := entries.phrase_entry(writer, phrase)):
            merged_in.add(phrase)
            blocks.append(entry)
    course = entries.prose(writer, program.play) if program.play else []
    if program.play and not hints.mark(program.play, "text"):
        course += entries.listing(writer, whole[opening:])
    return blocks, course, merged_in


def _prepares(step: s.Step) -> bool:
    if isinstance(step, s.Do) and (step.phrase.role == "phase" or hints.mark(step.phrase, "setup")):
        return bool(hints.mark(step.phrase, "setup")) or not _is_play(step.phrase.body, set())
    return not _is_play((step,), set())


def _is_play(body: s.Block, seen: set[Phrase]) -> bool:
    """Whether somebody chooses in it, or the game may end in it."""
    for part in walk(body):
        if isinstance(part, s.Choice | s.Finish):
            return True
        if isinstance(part, s.Do) and part.phrase not in seen:
            seen.add(part.phrase)
            if part.phrase.role == "event" or _is_play(part.phrase.body, seen):
                return True
    return False


def _endings(writer: Writer) -> Iterator[Block]:
    program, hidden = writer.program, False
    for ending in program.standard["ending"].things:
        hidden = hidden or hints.is_secret(program, ending)
        if ending.home.module != STANDARD and components.is_shown(program, ending):
            yield ending_entry(writer, ending)
    if hidden:
        yield Paragraph(words(writer, "more_endings"))


def ending_entry(writer: Writer, ending: Thing) -> Entry:
    outcome = changes.outcome(writer.scope(), ending.id)
    title = writer.speaker.runs(ending)
    if outcome != "other":
        title = words(writer, f"ending.{outcome}", x=fixed(title))
    blocks = tuple(entries.prose(writer, ending))
    return Entry(sentence(writer.speaker, title), anchor(ending), blocks)


def pictured(program: Program) -> list[Entity]:
    """Whatever has an icon of its own that the players may know of."""
    fields = [field for kind in program.kinds for field in kind.fields]
    candidates: list[Entity] = [*program.tracks, *fields, *program.kinds]
    candidates += [thing for thing in program.things if thing and thing.original in (None, thing)]
    candidates += [*program.phrases, *program.passages]
    return [e for e in candidates if e.icon and e.title and not hints.is_secret(program, e)]


def legend(writer: Writer, *, explained: bool = True) -> list[Block]:
    """An icon that stands for several things has one line, with the first name that it has."""
    rows: dict[object, tuple[Runs, Runs]] = {}
    for entity in pictured(writer.program):
        icon = entries.own_icon(entity)
        if icon is None or icon.file in rows or _is_own_picture(writer, entity):
            continue
        name = writer.speaker.runs(entity)
        if isinstance(entity, Thing) and entity.parent and entity.title:
            name = writer.speaker.runs(entity.title)
        about = [b.runs for b in entries.prose(writer, entity)[:1] if isinstance(b, Paragraph)]
        said = styled(sentence(writer.speaker, name) if about and explained else name, "strong")
        rows[icon.file] = (
            (icon,),
            merged((*said, " ", *about[0])) if about and explained else said,
        )
    told = tuple(row for row in rows.values() if len(row[1]) > 1)
    named = [((icon,), (plain(name),)) for (icon,), name in rows.values() if len(name) == 1]
    half = (len(named) + 1) // 2
    paired = zip_longest(named[:half], named[half:], fillvalue=((), ()))
    return [Table((), part) for part in (told, tuple((*a, *b) for a, b in paired)) if part]


def _is_own_picture(writer: Writer, entity: Entity) -> bool:
    """An icon that is only ever seen beside its name needs no legend."""
    if isinstance(entity, Thing):
        return bool(hints.mark(entity, "cards")) or entity.kind.is_a(
            writer.program.standard["card"]
        )
    return not isinstance(entity, Kind | Field) and not hints.mark(entity, "reference")


def _challenges(writer: Writer) -> Iterator[Block]:
    lines = []
    for claim in writer.program.claims:
        if claim.role == "challenge" and claim.title and components.is_shown(writer.program, claim):
            said = [
                sentence(writer.speaker, writer.speaker.runs(p))
                for p in (claim.title, *claim.prose)
            ]
            lines.append(Line(merged([run for runs in said for run in (" ", *runs)][1:])))
    if lines:
        yield Steps(tuple(lines), None)


def _rulings(writer: Writer) -> Iterator[Block]:
    for role in ("ruling", "assumption"):
        passages = [p for p in writer.program.passages if p.role == role]
        lines = [
            Line(
                merged(
                    [
                        run
                        for b in entries.passage_entry(writer, p).blocks
                        if isinstance(b, Paragraph)
                        for run in (" ", *b.runs)
                    ][1:]
                )
            )
            for p in passages
            if components.is_shown(writer.program, p)
        ]
        if lines:
            about = Paragraph(words(writer, f"{role}s.about"), "story")
            blocks = (about, Steps(tuple(lines), None))
            yield Entry(words(writer, f"{role}s.title"), f"the-{role}s", blocks, "section")


def _glossary(writer: Writer) -> Iterator[Block]:
    speaker = writer.speaker
    terms = [p for p in writer.program.passages if p.role == "term"]

    def alphabetical(term: Entity) -> str:
        return unicodedata.normalize("NFD", plain(speaker.name(term).one).casefold())

    for term in sorted(terms, key=alphabetical):
        if components.is_shown(writer.program, term):
            yield entries.passage_entry(writer, term)
