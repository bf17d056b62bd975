"""Variants and other numbers of players, told as the sentences of the sheet that they change."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from attrs import evolve

from rulewright.compiler.sheets import entries
from rulewright.compiler.sheets.document import Block, Document, Entry, Paragraph, Steps, Table
from rulewright.compiler.sheets.entries import words
from rulewright.compiler.sheets.rulebook import rulebook
from rulewright.compiler.sheets.theme import Theme
from rulewright.compiler.wording import hints
from rulewright.compiler.wording.filling import fixed
from rulewright.compiler.wording.lines import Line, sentence
from rulewright.compiler.wording.runs import Runs, plain, styled
from rulewright.compiler.wording.scope import Writer, anchor
from rulewright.compiler.wording.speaker import Speaker
from rulewright.dsl.program.game import Program, Variant
from rulewright.dsl.program.truths import Setup

Recompile = Callable[[Setup], Program | None]
"""The same game in another set-up, or none if it cannot be set up so."""

_Units = dict[str, tuple[Runs, list[Block]]]


def variants(writer: Writer, base: Document, theme: Theme, recompile: Recompile) -> Iterator[Block]:
    program, sheets = writer.program, dict[str, Document]()
    for variant in program.variants:
        if hints.mark(variant, "nothing"):
            continue
        setup = evolve(program.setup, variants=(*program.setup.variants, variant.name))
        other = program if variant.active else recompile(setup)
        if other is None:
            continue
        there = Writer(Speaker(other, writer.speaker.code))
        own = next(each for each in other.variants if each.name == variant.name)
        blocks = [*entries.prose(there, own), *_relations(there, own)]
        if variant.active:
            blocks.append(Paragraph(words(writer, "variant.in_play"), "story"))
        else:
            sheets[variant.name] = rulebook(there, theme)
            before = next((sheets[name] for name in variant.includes if name in sheets), base)
            only_notes = bool(hints.mark(variant, "text"))
            blocks += changes(writer, before, sheets[variant.name], only_notes=only_notes)
        icon = entries.own_icon(variant)
        yield Entry(writer.speaker.runs(variant), anchor(variant), tuple(blocks), "section", icon)


def _relations(writer: Writer, variant: Variant) -> Iterator[Block]:
    titles = {other.name: writer.speaker.text(other) for other in writer.program.variants}
    for key, names in (("includes", variant.includes), ("excludes", variant.excludes)):
        if names and not (key == "includes" and hints.mark(variant, "text")):
            said = tuple(titles[name] for name in names if name in titles)
            yield Paragraph(words(writer, f"variant.{key}", x=said), "story")


def player_counts(
    writer: Writer, base: Document, theme: Theme, recompile: Recompile
) -> Iterator[Block]:
    program = writer.program
    groups: list[tuple[list[int], list[Block]]] = []
    for count in program.player_counts:
        other = (
            None
            if count == len(program.players)
            else recompile(evolve(program.setup, players=count))
        )
        if other is None:
            continue
        sheet = rulebook(Writer(Speaker(other, writer.speaker.code)), theme)
        blocks = changes(writer, base, sheet)
        if groups and groups[-1][1] == blocks:
            groups[-1][0].append(count)
        elif blocks:
            groups.append(([count], blocks))
    if groups:
        yield Paragraph(words(writer, "counts.about", n=len(program.players)))
    for counts, blocks in groups:
        said = writer.speaker.say("names.or").join(map(str, counts))
        title = words(writer, "counts.with", x=said, n=counts[-1])
        yield Entry(title, f"players-{counts[0]}", tuple(blocks), "section")


def changes(
    writer: Writer, before: Document, after: Document, *, only_notes: bool = False
) -> list[Block]:
    """With `only_notes`, the designer's own text says what changes, and only what is added to it,
    such as a ruling, is taken."""
    old, new = _units(before), _units(after)
    blocks: list[Block] = []
    for key, (title, own) in new.items():
        is_note = key in ("the-rulings", "the-assumptions")
        if key not in old and not is_note:
            changed = own
        else:
            changed = list(_changed(writer, old.get(key, ((), []))[1], own, is_note))
        if changed and (not only_notes or is_note or key not in old):
            heading = sentence(writer.speaker, title, ":" if key in old else ".")
            blocks.append(Entry(heading, "" if key in old else key, tuple(changed)))
    for key, (title, own) in old.items():
        if key not in new and own and not only_notes:
            said = title or next((b.runs for b in own if isinstance(b, Paragraph)), ())
            blocks += [_dropped(writer, said)] if said else []
    return blocks


def _dropped(writer: Writer, said: Runs) -> Paragraph:
    quoted = fixed(styled((plain(said).rstrip(".:\u00a0"),), "emphasis"))
    return Paragraph(words(writer, "variant.dropped", x=quoted))


def _units(document: Document) -> _Units:
    """The blocks that stand directly under each title, by its anchor."""
    units: _Units = {}

    def gather(key: str, title: Runs, blocks: Sequence[Block]) -> None:
        units[key] = (title, [block for block in blocks if not isinstance(block, Entry)])
        for block in blocks:
            if isinstance(block, Entry):
                gather(block.anchor, block.title, block.blocks)

    for section in document.sections:
        if section.anchor != "icons":
            gather(section.anchor, section.title, section.blocks)
    return units


def _changed(writer: Writer, old: list[Block], new: list[Block], is_note: bool) -> Iterator[Block]:
    old_lines = [line for block in old if isinstance(block, Steps) for line in block.lines]
    old_rows = {row for block in old if isinstance(block, Table) for row in block.rows}
    for block in new:
        if block in old or (is_note and not isinstance(block, Steps)):
            continue
        if isinstance(block, Table):
            rows = tuple(row for row in block.rows if row not in old_rows)
            yield from [evolve(block, rows=rows)] if rows else []
        elif isinstance(block, Steps) and is_note:
            said = {_shape(line) for line in old_lines}
            lines = tuple(line for line in block.lines if _shape(line) not in said)
            yield from [Steps(lines, None)] if lines else []
        elif isinstance(block, Steps):
            yield from _changed_steps(writer, old_lines, block)
        else:
            yield block


def _shape(line: Line) -> str:
    """An assumption that only quotes a figure anew is no new assumption."""
    return "".join(character for character in plain(line.runs) if character.isalpha())[:40]


def _changed_steps(writer: Writer, old: list[Line], new: Steps) -> Iterator[Block]:
    """Each keeps the number that it has in the changed rule."""
    matcher = SequenceMatcher(None, old, list(new.lines), autojunk=False)
    for change, start, stop, first, last in matcher.get_opcodes():
        if change == "delete":
            yield from (_dropped(writer, line.runs) for line in old[start:stop])
        elif change != "equal":
            number = 1 + sum(not line.continues for line in new.lines[:first])
            if change == "insert" and new.start and old:
                yield Paragraph(words(writer, "variant.added"))
            yield Steps(_pruned(old[start:stop], new.lines[first:last]), new.start and number)


def _pruned(old: Sequence[Line], new: Sequence[Line]) -> tuple[Line, ...]:
    """Under a line that still reads the same, only the lines that have changed."""
    before = {line.runs: line.children for line in old}
    kept = []
    for line in new:
        same = before.get(line.runs, ())
        changed = [child for child in line.children if child not in same]
        if same and changed and len(same) == len(line.children):
            line = evolve(line, children=_pruned(same, changed), options=True)
        kept.append(line)
    return tuple(kept)
