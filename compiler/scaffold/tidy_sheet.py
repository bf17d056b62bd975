"""Makes a CSV copy of a sheet that a game cannot read as it is. It keeps every row."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape

from rulewright.compiler.scaffold.sheet_columns import are_pictures
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.spans import cell_name
from rulewright.dsl.spreadsheets.cells import Cell
from rulewright.dsl.spreadsheets.csv_writer import csv_bytes
from rulewright.dsl.spreadsheets.headings import Grid, header_row, heading_of, usual_meaning
from rulewright.dsl.spreadsheets.stray_rows import FULL_ROWS
from rulewright.dsl.value_classes import evolve, frozen

_RESERVED = ("name", "title", "kind", "in", "for each", "rules", "icon", "gender")
_LONGEST_TITLE = 50
_SHARE_OF_TITLES = 0.6
"""A column can be the titles if so many of the rows have a different one in it."""
_TIMES = re.compile(r"^(?:[x×] ?(\d+)|(\d+) ?[x×])$", re.I)
_ENTITY = re.compile(r"&(?:\w+|#\d+);")
_TAGS = (
    (re.compile(r"<br ?/?>|\\n", re.I), "\n"),
    (re.compile(r"</?(b|strong)>", re.I), "**"),
    (re.compile(r"</?(i|em)>", re.I), "*"),
)


def needs_tidying(grid: Grid) -> bool:
    """Whether it has what would be read, but would print badly: tags, or pictures as text."""
    first = header_row(grid) or 0
    has_tags = any(tag.search(cell.text) for row in grid for cell in row for tag, _ in _TAGS)
    has_tags |= any(_ENTITY.search(cell.text) for row in grid for cell in row)
    column = _picture_column(grid[first + 1 :])
    named = (heading_of(cell).words for cell in grid[first] if cell.span.column == column)
    return has_tags or next(named, "picture") != "picture"


def valueless(grid: Grid) -> Iterator[Diagnostic]:
    """A warning for each cell that the copy leaves empty, such as a formula that has failed."""
    for cell in (cell for row in grid for cell in row if not cell.is_struck):
        try:
            _ = cell.value
        except CompileError as error:
            yield evolve(
                error.diagnostic, severity="warning", hint=Message("real_sheets.left-empty")
            )


@frozen
class Tidied:
    """This is the copy, which lacks the `skipped` rows above the headings. `left_out` has a
    warning for each row that may have been meant as a card.
    """

    data: bytes
    skipped: int
    left_out: tuple[Diagnostic, ...]


def tidied(grid: Grid, noun: str) -> Tidied:
    """With a heading of its own for each column, a title in each row, and every text as text.

    A row with no title is called by `noun` and its number. Rows keep their places, and one that
    is struck out or is a sub-heading becomes a comment.
    """
    top, body = _parted(grid)
    header, skipped = {cell.span.column: cell for cell in top}, (top or body[0])[0].span.line - 1
    skipped -= not top
    title, picture = _title_column(header, body), _picture_column(body)
    columns = sorted({cell.span.column for row in (top, *body) for cell in row} - {title})
    names = ["title"]
    for column in columns:
        names.append(
            "picture" if column == picture else _heading(header.get(column), column, names)
        )
    counts = {c for c, cell in header.items() if usual_meaning(heading_of(cell)) == "copies"}
    are_full = sum(len(row) > 2 for row in body) >= FULL_ROWS * len(body)
    rows: list[list[str]] = [names]
    left_out = []
    if len(top) == 1 and header_row(grid) is None:
        left_out.append(_no_card(top[0], is_heading=True))
    for number, row in enumerate(body, 1):
        texts = {cell.span.column: _as_text(cell) for cell in row if not cell.is_struck}
        texts |= {c: _TIMES.sub(r"\1\2", texts[c]) for c in counts & texts.keys()}
        label = texts.get(title) or f"{noun} {number}"
        struck = (cell for cell in row if cell.is_struck and cell.span.column == title)
        if (gone := next(struck, None)) or (row[0].text.startswith("# ") and title not in texts):
            label = f"# {gone.text}" if gone else "#"
        elif title and are_full and len(row) == 1 and title not in texts:
            label = "#"
            left_out.append(_no_card(row[0], is_heading=False))
        if [cell.text for cell in row] != [cell.text for cell in top]:
            rows += [[]] * (row[0].span.line - skipped - 1 - len(rows))
            rows.append([label, *(texts.get(column, "") for column in columns)])
    return Tidied(csv_bytes(rows), skipped, tuple(left_out))


def _parted(grid: Grid) -> tuple[list[Cell], Grid]:
    """The headings and the rows under them. A first row of mostly numbers is a card already."""
    first = header_row(grid)
    if first is None:
        first = max(range(min(len(grid), 10)), key=lambda place: len(grid[place]))
        if 2 * sum(cell.text.isdecimal() for cell in grid[first]) >= len(grid[first]):
            return [], grid
    return grid[first], grid[first + 1 :]


def _no_card(cell: Cell, *, is_heading: bool) -> Diagnostic:
    name, typed = cell_name(cell.span), cell.text[:60]
    problem = Message("real_sheets.no-card", cell=name, typed=typed)
    if is_heading:
        problem = Message("real_sheets.as-heading", cell=name, typed=typed)
    return Diagnostic("sheet-cell", problem, cell.span, "warning", Message("real_sheets.add-card"))


def _heading(cell: Cell | None, column: int, taken: list[str]) -> str:
    if cell is None:
        return f"Column {column}"
    meant = usual_meaning(heading_of(cell))
    is_reserved = meant in _RESERVED or heading_of(cell).words == "picture"
    name = f"Card {cell.text.lower()}" if meant in ("rules", "kind") else cell.text
    is_taken = (is_reserved and name == cell.text) or name.casefold() in map(str.casefold, taken)
    return f"{cell.text} ({column})" if is_taken else name


def _title_column(header: dict[int, Cell], body: Grid) -> int:
    """The one that is headed so, or else the first of short words that differ. 0 if none is."""
    meanings = {column: usual_meaning(heading_of(cell)) for column, cell in header.items()}
    for wanted in ("title", "name"):
        exact = (c for c, cell in header.items() if heading_of(cell).words == wanted)
        if column := next(exact, 0):
            return column
    if column := next((c for c, meant in meanings.items() if meant == "title"), 0):
        return column
    named = [c for c, meant in meanings.items() if not re.search(r"\bid$|copies", meant)]
    for column in named if header else sorted({cell.span.column for row in body for cell in row}):
        texts = {cell.text for cell in _column(body, column)}
        are_words = all(len(t) <= _LONGEST_TITLE and any(map(str.isalpha, t)) for t in texts)
        are_sentences = 2 * sum(text.endswith(".") for text in texts) > len(texts)
        if are_words and not are_sentences and len(texts) >= _SHARE_OF_TITLES * len(body):
            return column
    return 0


def _picture_column(body: Grid) -> int | None:
    columns = sorted({cell.span.column for row in body for cell in row})
    return next((column for column in columns if are_pictures(_column(body, column))), None)


def _column(body: Grid, column: int) -> list[Cell]:
    return [cell for row in body for cell in row if cell.span.column == column]


def _as_text(cell: Cell) -> str:
    """A cell that has no value, such as `#REF!`, is left empty."""
    text = ""
    with suppress(CompileError):
        text = _ENTITY.sub(lambda found: unescape(found[0]), cell.value)
    for tag, mark in () if are_pictures([cell]) else _TAGS:
        text = tag.sub(mark, text)
    return re.sub(r"(?<!\\)\{", r"\\{", text)
