"""Warns of rows that may not be what they are read as: footnotes, sub-headings, hidden rows."""

from collections.abc import Iterator
from itertools import pairwise

from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.spans import cell_name
from rulewright.dsl.spreadsheets.cells import Cell

FULL_ROWS = 0.6
"""A row with one cell stands out only if this share of the rows have more."""


def stray_rows(
    header: list[Cell], kept: list[list[Cell]], dropped: list[list[Cell]]
) -> Iterator[Diagnostic]:
    """`kept` are the rows that are read as things, and `dropped` those that are passed over."""
    mark = Message("real_sheets.mark-it")
    stands_out = sum(len(row) > 1 for row in kept) >= FULL_ROWS * len(kept)
    are_capitals = sum(row[0].text.isupper() for row in kept) > len(kept) / 2
    for above, row in pairwise((header, *kept)):
        cell = row[0]
        between = range(above[0].span.line + 1, cell.span.line)
        is_apart = len(between) > sum(other[0].span.line in between for other in dropped)
        is_heading = cell.text.endswith((":", ".")) or cell.text[:1] in "*(-=" or cell.is_wide
        is_heading |= not any(map(str.isalnum, cell.text))
        is_heading |= cell.text.isupper() and len(cell.text) > 3 and not are_capitals
        if cell.is_hidden:
            yield _warning(cell, Message("real_sheets.hidden", row=cell.span.line), mark)
        elif len(row) == 1 and stands_out and (is_apart or is_heading):
            name, typed = cell_name(cell.span), cell.text[:60]
            yield _warning(cell, Message("real_sheets.lone", cell=name, typed=typed), mark)
    for row in dropped:
        name, typed = cell_name(row[0].span), row[0].text[:60]
        if struck := next((cell for cell in row if cell.is_struck), None):
            problem = Message(
                "real_sheets.struck", cell=cell_name(struck.span), typed=struck.text[:60]
            )
            yield _warning(struck, problem, mark)
        elif len(row) > 1 and typed[1:2].isdigit():
            problem = Message("real_sheets.hash", cell=name, typed=typed)
            yield _warning(row[0], problem, Message("real_sheets.keep-or-space"))


def _warning(cell: Cell, problem: Message, hint: Message) -> Diagnostic:
    return Diagnostic("sheet-cell", problem, cell.span, "warning", hint)
