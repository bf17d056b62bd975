"""Reading an xlsx file as the grid of text that its owner sees."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import column_index_from_string

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.encoding import Unreadable, tidy
from rulewright.dsl.source.spans import Span
from rulewright.dsl.spreadsheets.cells import Cell
from rulewright.dsl.spreadsheets.headings import Grid, check_size, header_row
from rulewright.dsl.spreadsheets.number_formats import shown
from rulewright.dsl.value_classes import evolve

_GONE = "\ufdd0"
"""Unicode keeps this for a program's own use, so no text has it."""
_LAST_ROW = 1_048_576
_FILLED = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>')
_ESCAPE = re.compile(r"_x00(0[9ABD]|5F)_", re.IGNORECASE)
_VALUE = re.compile(rb"</(?:\w+:)?(?:v|is)>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})"')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^<>]*hidden="(?:1|true)")[^<>]*?\br="(\d{1,7})"')
_RUN = re.compile(rb"<(?:\w+:)?r>(?:(?!</?(?:\w+:)?r>).)*+</(?:\w+:)?r>", re.DOTALL)
_STRIKE = re.compile(rb'<(?:\w+:)?strike(?: val="(?:1|true)")? ?/>')


def workbook_grid(data: bytes, file: str, page: str | None, or_first: bool = False) -> Grid:
    """Of the sheet called `page` or, with none named, of the only one that has headings.

    If none has the headings that we know, then `or_first` gives the first that has cells.
    """
    with _or_damaged():
        parts = _unpacked(data)
        _count(parts)
        reader = _open({name: _unstruck(content) for name, content in parts.items()}, values=True)
        contents = {sheet.name: parts[link.target] for sheet, link in reader.parser.find_sheets()}
        sheets = {sheet.title: sheet for sheet in reader.wb.worksheets}
        named = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
        if page is not None:
            named = [t for t in sheets if t.strip().casefold() == page.strip().casefold()][:1]
            if not named:
                raise Unreadable(
                    Message("spreadsheets.no-such-sheet", name=page, names=list(sheets))
                )
        grids = {}
        for title in named:
            _measure(contents[title])
            cells = _cells(sheets[title], file)
            if _FORMULA.search(contents[title]):
                cells = _unworked(_open(parts, values=False).wb[title], file) | cells
            grids[title] = _in_rows(_hidden(_merged(cells, contents[title]), contents[title]))
    headed = [title for title, grid in grids.items() if header_row(grid) is not None]
    if len(headed) > 1:
        raise Unreadable(Message("spreadsheets.several-sheets", example=headed[0]))
    return grids[headed[0]] if headed else next(filter(None, grids.values()), []) * or_first


@contextmanager
def _or_damaged() -> Iterator[None]:
    """openpyxl has no one error for a damaged file: it lets through whatever its parsers raise."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Unreadable:
        raise
    except Exception:
        raise Unreadable(Message("spreadsheets.damaged")) from None


def _unpacked(data: bytes) -> dict[str, bytes]:
    """All but its pictures. What is too large is refused before it is unpacked."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        listed = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
        if sum(part.file_size for part in listed) > limits.LARGEST_UNPACKED:
            most = limits.LARGEST_UNPACKED // 1_000_000
            raise Unreadable(Message("spreadsheets.unpacks-too-large", most=most))
        # With no size to read, zipfile would unpack all there is before it believed the listing.
        parts = {part.filename: archive.open(part).read(part.file_size) for part in listed}
    if any(b"<!ENTITY" in content.replace(b"\0", b"") for content in parts.values()):
        raise Unreadable(Message("spreadsheets.xml-entities"))
    return parts


def _open(parts: dict[str, bytes], values: bool) -> Any:
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    reader = ExcelReader(copy, read_only=True, data_only=values, keep_links=False)
    reader.read()
    return reader


def _count(parts: dict[str, bytes]) -> None:
    """Before the workbook is opened, since opening it may go through every cell."""
    values = (value for content in parts.values() for value in _VALUE.finditer(content))
    check_size(0, 0, sum(1 for _ in islice(values, limits.MOST_FILLED + 1)))


def _measure(content: bytes) -> None:
    """Far quicker than reading the cells, which would find the same."""
    places = _FILLED.findall(content)
    rows = max((int(digits) for _, digits in places), default=0)
    check_size(rows, max(map(_column, {letters for letters, _ in places}), default=0), 0)


def _column(letters: bytes) -> int:
    return column_index_from_string(letters.decode())


def _filled(sheet: Any) -> Iterator[Any]:
    # Some programs state the sheet's size wrongly.
    sheet.reset_dimensions()
    for row in islice(sheet.iter_rows(), _LAST_ROW):
        for cell in row[: limits.MOST_COLUMNS]:
            if cell.value is not None or cell.data_type == "str":
                check_size(cell.row, 0, 0)
                yield cell


def _cells(sheet: Any, file: str) -> dict[Span, Cell]:
    found = {}
    for cell in _filled(sheet):
        read = _cell(cell, _span(cell, file))
        found[read.span] = evolve(read, is_struck=True) if cell.font and cell.font.strike else read
    return found


def _unworked(sheet: Any, file: str) -> dict[Span, Cell]:
    """Each formula, as it reads if the file does not have its result."""
    spans = (_span(cell, file) for cell in _filled(sheet) if cell.data_type == "f")
    return {span: Cell("", span, Message("spreadsheets.unworked-formula")) for span in spans}


def _span(cell: Any, file: str) -> Span:
    return Span(file, cell.row, cell.column, cell.column + 1)


def _merged(cells: dict[Span, Cell], content: bytes) -> list[Cell]:
    """Cells that are merged downward each have the value, as they seem to."""
    found = {(span.line, span.column): cell for span, cell in cells.items()}
    last, count = max((row for row, _ in found), default=0), len(found)
    for letters, top, right, bottom in _MERGED.findall(content):
        if first := found.get((int(top), column := _column(letters))):
            found[int(top), column] = evolve(first, is_wide=right != letters)
            rows = range(int(top) + 1, min(int(bottom), last) + 1)
            check_size(0, 0, count := count + len(rows))
            for row in rows:
                found[row, column] = evolve(first, span=evolve(first.span, line=row))
    return [found[place] for place in sorted(found)]


def _hidden(cells: list[Cell], content: bytes) -> list[Cell]:
    rows = set(map(int, _HIDDEN_ROW.findall(content)))
    return [evolve(cell, is_hidden=True) if cell.span.line in rows else cell for cell in cells]


def _unstruck(content: bytes) -> bytes:
    """Words that are struck out within a cell are not meant. A mark stands in their place."""
    if not _STRIKE.search(content):
        return content

    def run(found: re.Match[bytes]) -> bytes:
        text = rb"(<(?:\w+:)?t(?: [^<>]*)?>)[^<]*"
        return (
            re.sub(text, rb"\1" + _GONE.encode(), found[0])
            if _STRIKE.search(found[0])
            else found[0]
        )

    return _RUN.sub(run, content)


def _in_rows(cells: list[Cell]) -> Grid:
    rows: dict[int, list[Cell]] = {}
    for cell in cells:
        if cell.text or cell.trouble:
            rows.setdefault(cell.span.line, []).append(cell)
    return list(rows.values())


def _cell(cell: Any, span: Span) -> Cell:
    match value := cell.value:
        case datetime.date() | datetime.time() | datetime.timedelta():
            text = str(value).removesuffix(" 00:00:00")
            trouble = Message("spreadsheets.has-date-or-time", text=text)
            return Cell(text, span, trouble)
        case bool():
            return Cell(str(value).upper(), span)
        case int() | float():
            text, number = shown(value, cell.number_format or "")
            return Cell(text or "0", span, number=number)
        case _:
            text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), str(value or ""))
            text = re.sub(f"( ?)(?:{_GONE} ?)+(?<= )|{_GONE}", r"\1", text)
            return Cell(tidy(text).strip(), span, is_text=cell.data_type != "e")
