"""What one rule sheet says that another does not, told to a reader who has the other."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby
from string import ascii_lowercase

from attrs import field

from rulewright.compiler.print.sheets.document import (
    Block,
    Document,
    Entry,
    Paragraph,
    Section,
    Steps,
    Table,
)
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.lines import Line, sentence
from rulewright.compiler.wording.rich_text import Runs, merged, plain, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.value_classes import evolve, frozen

_ALIKE = 0.6
"""How much of its words a step must keep to be the same step, changed."""


@frozen
class Unit:
    """The blocks that stand directly under one title. If it `runs_on`, they finish its sentence."""

    title: Runs
    blocks: tuple[Block, ...]
    runs_on: bool = False
    assumed: bool = field(default=False, eq=False)


def units(document: Document) -> dict[str, Unit]:
    """By anchor. What has no title of its own is known by the title above it."""
    found: dict[str, Unit] = {}

    def gather(part: Entry | Section, title: Runs, runs_on: bool = False) -> None:
        own = tuple(block for block in part.blocks if not isinstance(block, Entry))
        found[part.anchor] = Unit(title, own, runs_on, part.assumed)
        for block in part.blocks:
            if isinstance(block, Entry) and block.title:
                opens = block.style == "run-in" and plain(block.title)[-1:] not in ".!?…:"
                gather(block, block.title, opens)
            elif isinstance(block, Entry):
                gather(block, title if block is part.blocks[0] else ())

    for section in document.sections:
        gather(section, section.title)
    # These only repeat what the other sections say.
    return {key: unit for key, unit in found.items() if key not in ("aim", "icons")}


def changes(
    writer: Writer, old: dict[str, Unit], new: dict[str, Unit], *, only_new: bool = False
) -> list[Block]:
    """With `only_new`, the designer's own text says what changes, and only what is added, such as
    a rule or a ruling, is taken."""
    blocks: list[Block] = []
    for key, unit in new.items():
        before = old[key].blocks if key in old else ()
        if key not in old or (unit.runs_on and unit != old[key] and not only_new):
            changed = list(unit.blocks)
        else:
            changed = [] if only_new else list(_changed(writer, before, unit.blocks))
        if changed:
            title = (
                unit.title
                if unit.runs_on or not unit.title
                else sentence(writer.localizer, unit.title)
            )
            # A table's head says what it is.
            title = () if isinstance(changed[0], Table) and changed[0].head else title
            assumed = unit.assumed and not (key in old and old[key].assumed)
            blocks.append(Entry(title, "" if key in old else key, tuple(changed), assumed=assumed))
    for key, unit in old.items():
        if key not in new and unit.blocks and not only_new:
            first = (block.runs for block in unit.blocks if isinstance(block, Paragraph))
            if said := unit.title or next(first, ()):
                blocks.append(Paragraph(_dropped(writer, said)))
    return blocks


def _dropped(writer: Writer, said: Runs) -> Runs:
    quoted = fixed(styled((plain(said).rstrip(".:\u00a0"),), "emphasis"))
    return words(writer, "variant.dropped", x=quoted)


def _lines(blocks: Sequence[Block]) -> list[Line]:
    return [line for block in blocks if isinstance(block, Steps) for line in block.lines]


def _paragraphs(blocks: Sequence[Block]) -> list[Paragraph]:
    return [block for block in blocks if isinstance(block, Paragraph)]


def _changed(writer: Writer, old: Sequence[Block], new: Sequence[Block]) -> Iterator[Block]:
    old_rows = {row for block in old if isinstance(block, Table) for row in block.rows}
    for block in new:
        if block in old:
            continue
        if isinstance(block, Table):
            rows = tuple(row for row in block.rows if row not in old_rows)
            yield from [evolve(block, rows=rows)] if rows else []
        elif isinstance(block, Steps) and _lines(old):
            prefix = "" if block.start else None
            lines = tuple(_changed_steps(writer, _lines(old), block.lines, prefix))
            alone = len(lines) == 1 and not lines[0].children
            yield from [Paragraph(lines[0].runs) if alone else Steps(lines, None)] if lines else []
        elif isinstance(block, Paragraph) and (told := _paragraphs(old)):
            # The reader must know whether the old words still hold.
            adds = all(any(plain(p.runs) in plain(n.runs) for n in _paragraphs(new)) for p in told)
            lead = styled(words(writer, "change.also" if adds else "change.now"), "emphasis")
            yield evolve(block, runs=merged((*lead, " ", *block.runs)))
        else:
            yield block
    if len(new) < len(old):
        kept = [Line(block.runs) for block in new if isinstance(block, Paragraph)]
        for block in old:
            if isinstance(block, Paragraph) and not _partner(Line(block.runs), kept):
                yield Paragraph(_dropped(writer, block.runs))


def _changed_steps(
    writer: Writer, old: Sequence[Line], new: Sequence[Line], prefix: str | None
) -> Iterator[Line]:
    """A step is called by the number that the reader has, such as `4` or `4b`. With no `prefix`
    the lines have no numbers."""
    places = accumulate(int(not line.continues) for line in old)
    labels = [_label(prefix, place) for place in places]

    def told(key: str, label: str, line: Line) -> Line:
        lead = styled(words(writer, f"change.{key}", n=label), "emphasis")
        return evolve(line, runs=merged((*lead, " ", *line.runs)), continues=False)

    last = None
    for place, line in _paired(old, new):
        label = labels[place] if place is not None else ""
        if place is None:
            assert line is not None
            key = "also" if prefix is None else "first" if last is None else "after"
            yield told(key, labels[last or 0] if labels else "", line)
            continue
        last, before = place, old[place]
        if line is None:
            skipped = label and not before.continues
            yield Line(
                words(writer, "change.skip", n=label) if skipped else _dropped(writer, before.runs)
            )
        elif line.runs == before.runs and line.children and before.children and line != before:
            numbered = label.isdigit() and not line.options and len(before.children) > 1
            inner = _changed_steps(
                writer, before.children, line.children, label if numbered else None
            )
            if numbered:
                yield from inner
            else:
                part = evolve(line, children=tuple(inner), options=True)
                yield told("within", label, part) if label else part
        elif line != before:
            stressed = evolve(line, runs=_stressed(before.runs, line.runs))
            yield told("step" if label and not before.continues else "now", label, stressed)


def _label(prefix: str | None, place: int) -> str:
    if prefix is None:
        return ""
    return prefix + ascii_lowercase[(place - 1) % 26] if prefix else str(place)


def _paired(old: Sequence[Line], new: Sequence[Line]) -> Iterator[tuple[int | None, Line | None]]:
    """Each old line's place with what it has become, and between them the lines that are new."""
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for _, start, stop, first, last in matcher.get_opcodes():
        waiting = list(new[first:last])
        if stop - start == len(waiting):
            yield from zip(range(start, stop), waiting, strict=True)
            continue
        for place in range(start, stop):
            rivals = [_likeness(later, line) for later in old[place + 1 : stop] for line in waiting]
            partner = _partner(old[place], waiting)
            if partner and len(waiting) < stop - place:
                partner = partner if _likeness(old[place], partner) >= max(rivals) else None
            at = waiting.index(partner) if partner else -1
            yield from ((None, line) for line in waiting[: max(at, 0)])
            yield place, partner
            waiting = waiting[at + 1 :]
        yield from ((None, line) for line in waiting)


def _partner(line: Line, among: Sequence[Line]) -> Line | None:
    return next((other for other in among if _likeness(line, other) >= _ALIKE), None)


def _likeness(one: Line, other: Line) -> float:
    stems = [re.findall(r"([^\W\d]{1,4})\w*", plain(line.runs)) for line in (one, other)]
    return SequenceMatcher(None, stems[0], stems[1], autojunk=False).ratio()


def _stressed(old: Runs, new: Runs) -> Runs:
    """With the figures that have changed in bold."""
    figures = iter(re.findall(r"\d+", plain(old)))
    runs: Runs = ()
    for run in new:
        if not isinstance(run, str):
            figures = iter(list(figures)[len(re.findall(r"\d+", plain((run,)))) :])
            runs += (run,)
            continue
        for is_figure, characters in groupby(run, str.isdigit):
            piece = "".join(characters)
            changed = is_figure and piece != next(figures, piece)
            runs += styled((piece,), "strong") if changed else (piece,)
    return merged(runs)
