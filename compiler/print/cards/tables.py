"""Makes the tables of a card: from rows that are typed between bars, or from its fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rulewright.compiler.print.cards.faces import Table
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import Icon, Run, Runs, edited, merged, plain, stacked
from rulewright.compiler.wording.things import signed
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.types import NumberType

_RULE = re.compile(r"[\s|:]*-[\s|:-]*")


def with_tables(paragraphs: Iterable[Runs]) -> Iterator[Runs | Table]:
    """Lines that begin and end with a bar become a table, even across paragraphs."""
    lines = ((at, line) for at, runs in enumerate(paragraphs) for line in _split(runs, r"\n"))
    for is_table, some in groupby(lines, lambda pair: _is_row(pair[1])):
        if is_table:
            yield _table([line for _, line in some])
        else:
            parts = groupby(some, lambda pair: pair[0])
            yield from filter(None, (stacked(line for _, line in part) for _, part in parts))


def _is_row(line: Runs) -> bool:
    return re.fullmatch(r"\s*\|.*\|\s*", plain(line)) is not None


def _table(lines: list[Runs]) -> Table:
    """A second line of dashes makes the first a heading. Short rows get empty cells."""
    headed = len(lines) > 1 and _RULE.fullmatch(plain(lines[1])) is not None
    kept = [lines[0], *lines[1 + headed :]]
    rows = [[_trimmed(cell) for cell in _split(line, r"(?<!\\)\|")[1:-1]] for line in kept]
    width = max(1, *map(len, rows))
    return Table(tuple((*row, *[()] * (width - len(row))) for row in rows), headed)


def _split(runs: Runs, separator: str) -> list[Runs]:
    pieces: list[list[Run]] = [[]]
    for run in runs:
        if isinstance(run, Icon):
            pieces[-1].append(run)
            continue
        for place, text in enumerate(re.split(separator, plain((run,)))):
            pieces += [[]] if place else []
            pieces[-1] += [edited(run, lambda _, text=text: text)] if text else []  # type: ignore[misc]
    return [merged(piece) for piece in pieces]


def _trimmed(cell: Runs) -> Runs:
    runs = [edited(run, lambda text: text.replace("\\|", "|")) for run in cell]
    if runs:
        runs[0] = edited(runs[0], str.lstrip)
        runs[-1] = edited(runs[-1], str.rstrip)
    return merged(runs)


def field_table(localizer: Localizer, thing: Thing, fields: Sequence[Field]) -> Table:
    """A row for each field. Fields that are `for each` of a kind have a column each instead."""

    def label(entity: Field | Thing) -> Runs:
        name = localizer.runs(entity)
        return (Icon(entity.icon, ""), "\u00a0", *name) if entity.icon else name

    def cell(field: Field, index: int = 0) -> Runs:
        value = field.initial(thing.id, index)
        if isinstance(field.type, NumberType):
            return (signed(field, value),)
        if not value or not isinstance(value, int | tuple):
            return ("–",)
        return localizer.runs(spoken(localizer.program, value, field.type))

    if not (axis := fields[0].axis):
        return Table(tuple((label(field), cell(field)) for field in fields))
    rows = ((label(each), *(cell(field, each.id) for field in fields)) for each in axis.things)
    return Table((((), *map(label, fields)), *rows), headed=True)
