"""From a CSV, TSV or xlsx file to its headings and rows."""

import csv
import io
import re
from collections.abc import Iterator

from attrs import frozen

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import Mistake, Related
from rulewright.dsl.reading.decoding import Unreadable, decode
from rulewright.dsl.source import Span, cell_name
from rulewright.dsl.tables.cells import Cell

Grid = list[list[Cell]]

_IN_FRENCH = {"nom": "name", "titre": "title", "exemplaires": "copies", "règles": "rules"}
_IGNORED = ("note", "notes", "comment", "comments", "commentaire", "commentaires")
_LANGUAGE = re.compile(r"(.+?)[ _]*(?:[(\[](\w\w(?:[-_]\w+)?)[)\]]|[ _.:](\w\w(?:-\w+)?))")
_MOST_TITLE_ROWS = 50


@frozen
class Heading:
    """`words` are in lower case. `translates` is another reading: other words, and a language."""

    cell: Cell
    words: str
    translates: tuple[str, str] | None


@frozen
class Table:
    """A row has only its cells that are not empty."""

    rows: list[list[tuple[Heading, Cell]]]


def plain_words(text: str) -> str:
    words = " ".join(text.replace("_", " ").casefold().split()).rstrip(" :*")
    return _IN_FRENCH.get(words, words)


def heading_of(cell: Cell) -> Heading:
    found = _LANGUAGE.fullmatch(" ".join(cell.text.split()))
    translates = (plain_words(found[1]), found[2] or found[3]) if found else None
    return Heading(cell, plain_words(cell.text), translates)


def header_row(grid: Grid) -> int | None:
    """The first row that says where the names or the titles are. Rows above it are a caption."""
    for number, row in enumerate(grid[:_MOST_TITLE_ROWS]):
        for heading in (heading_of(cell) for cell in row if len(cell.text) < 40):
            if {heading.words, (heading.translates or ("",))[0]} & {"name", "title"}:
                return number
    return None


def table_of(grid: Grid, file: str) -> Table:
    first = header_row(grid)
    if first is None:
        hint = "one row must head the columns, and have `name` or `title` in it"
        raise Mistake("sheet-heading", "this sheet has no headings", Span(file, 1, 1, 2), hint)
    headings: dict[int, Heading] = {}
    for cell in (cell for cell in grid[first] if cell.text):
        heading = heading_of(cell)
        for other in headings.values():
            if other.words == heading.words and not _is_ignored(heading):
                related = [Related(other.cell.span, "the first is here")]
                message = f"two columns are headed `{cell.text}`"
                raise Mistake("sheet-heading", message, cell.span, related=related)
        headings[cell.span.column] = heading
    header = [plain_words(cell.text) for cell in grid[first] if cell.text]
    rows = []
    for row in grid[first + 1 :]:
        filled = [cell for cell in row if cell.text or cell.trouble]
        comment = (
            filled and re.match(r"#(?![A-Z]{3}|N/A|#)", filled[0].text) and filled[0] is row[0]
        )
        if filled and not comment and [plain_words(cell.text) for cell in filled] != header:
            rows.append(list(_headed(filled, headings)))
    return Table([row for row in rows if row])


def _is_ignored(heading: Heading) -> bool:
    return heading.words in _IGNORED or heading.words.startswith("#")


def _headed(cells: list[Cell], headings: dict[int, Heading]) -> Iterator[tuple[Heading, Cell]]:
    for cell in cells:
        heading = headings.get(cell.span.column)
        if heading is None:
            hint = "give its column a heading (`notes` is passed over), or quote the cell before it"
            message = f"cell {cell_name(cell.span)} is under no heading"
            raise Mistake("sheet-heading", message, cell.span, hint)
        if not _is_ignored(heading):
            yield heading, cell


def separated_grid(data: bytes, file: str) -> Grid:
    """The separator is the one that gives a row of headings, and the widest."""
    text = decode(data)
    told = re.match(r'"?sep=(.)"?\s*\n', text)
    best: tuple[int, Grid] | None = None
    for separator in told[1] if told else ",;\t|":
        try:
            start = _parse(text, separator, file, _MOST_TITLE_ROWS, strict=False)
        except Mistake:
            continue
        first = header_row(start)
        width = 0 if first is None else sum(bool(cell.text) for cell in start[first])
        if best is None or width > best[0]:
            best, chosen = (width, start), separator
    return _parse(text, chosen if best else ",", file, None, strict=True)


def _parse(text: str, separator: str, file: str, most: int | None, strict: bool) -> Grid:
    quoting = csv.QUOTE_MINIMAL
    if separator == "\t" and re.search(r'(?:^|\t)"[^"\t\n]*"[^"\t\n]', text, re.MULTILINE):
        # Some programs never quote between tabs, so that a quotation mark is only a character.
        quoting = csv.QUOTE_NONE  # type: ignore[assignment]
    padded = (
        re.sub(rf'(?<=[^"]") +(?={re.escape(separator)}|\n|$)', "", text) if '" ' in text else text
    )
    reader = csv.reader(
        io.StringIO(padded),
        delimiter=separator,
        quoting=quoting,
        strict=strict,
        skipinitialspace=True,
    )
    records: list[list[str]] = []
    try:
        for record in reader:
            while record and not record[-1].strip():
                record.pop()
            records.append(record)
            check_size(len(records), len(record))
            if len(records) == most:
                break
    except csv.Error:
        message = "a quotation mark in this row is never closed, or stands in the middle of a cell"
        raise Mistake("sheet-cell", message, Span(file, len(records) + 1, 1, 2)) from None
    return [
        [Cell(v.strip(), Span(file, row, column, column + 1)) for column, v in enumerate(record, 1)]
        for row, record in enumerate(records, 1)
    ]


def check_size(rows: int, columns: int) -> None:
    if rows > limits.MOST_ROWS or columns > limits.MOST_COLUMNS:
        most = f"{limits.MOST_ROWS:,} rows and {limits.MOST_COLUMNS} columns"
        raise Unreadable(f"is past the limit of {most}")
