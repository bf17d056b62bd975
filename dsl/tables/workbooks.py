"""Reading an xlsx file as the grid of text that its owner sees."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string

from rulewright.dsl import limits
from rulewright.dsl.reading.decoding import Unreadable, tidy
from rulewright.dsl.source import Span
from rulewright.dsl.tables.cells import Cell
from rulewright.dsl.tables.grids import Grid, check_size, header_row

_FILLED = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,8})"[^>]*(?<!/)>')
_RANGE = re.compile(rb'<(?:\w+:)?(?:mergeCell|hyperlink) [^>]*?ref="([A-Z]*)(\d*):([A-Z]*)(\d*)"')


def workbook_grid(data: bytes, file: str, page: str | None) -> Grid:
    """Of the sheet called `page` or, with none named, of the only one that has headings."""
    rows, columns, has_formulas = _measure(data)
    book = _load(data, values=True)
    formulas = _load(data, values=False) if has_formulas else book
    pages = {sheet.title: sheet for sheet in book.worksheets}
    if page is not None:
        named = [title for title in pages if title.strip().casefold() == page.strip().casefold()]
        if not named:
            raise Unreadable(f"has no sheet `{page}`: it has {', '.join(pages)}")
    else:
        named = [title for title, sheet in pages.items() if sheet.sheet_state == "visible"]
    grids = {t: _grid(pages[t], formulas[t], file, rows, columns) for t in named}
    headed = [title for title, grid in grids.items() if header_row(grid) is not None]
    if len(headed) > 1:
        raise Unreadable(f'has several sheets of things: say which, as in `sheet "{headed[0]}"`')
    return grids[headed[0]] if headed else []


def _measure(data: bytes) -> tuple[int, int, bool]:
    """How far its filled cells reach. What is too large is refused before it is unpacked."""
    rows = columns = 1
    has_formulas = False
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [p for p in archive.infolist() if not p.filename.startswith("xl/media/")]
            if sum(part.file_size for part in parts) > limits.LARGEST_WORKBOOK:
                most = limits.LARGEST_WORKBOOK // 1_000_000
                raise Unreadable(f"is larger, once unpacked, than the limit of {most} MB")
            for part in parts:
                content = archive.read(part)
                if b"<!ENTITY" in content or b"<\0!\0E\0N\0" in content:
                    raise Unreadable("declares XML entities, which no spreadsheet does")
                has_formulas |= bool(re.search(rb"<(?:\w+:)?f[ >]", content))
                for letters, digits in _FILLED.findall(content):
                    rows, columns = max(rows, int(digits)), max(columns, _column(letters))
                covered = sum(_area(*corners) for corners in _RANGE.findall(content))
                check_size(max(rows, covered // 10), columns)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        RuntimeError,
        ValueError,
    ):
        raise Unreadable(
            "is not an xlsx file, or is damaged: save it again as xlsx or CSV"
        ) from None
    return rows, columns, has_formulas


def _column(letters: bytes) -> int:
    return column_index_from_string(letters.decode())


def _area(left: bytes, top: bytes, right: bytes, bottom: bytes) -> int:
    width = _column(right) - _column(left) + 1 if left and right else 16_384
    return abs(width * (int(bottom) - int(top) + 1 if top and bottom else 1_048_576))


def _load(data: bytes, values: bool) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return load_workbook(io.BytesIO(data), data_only=values, keep_links=False)
    except Exception:
        # openpyxl has no one error for a damaged file: it lets through whatever its parsers raise.
        raise Unreadable("is damaged: save it again as xlsx or CSV") from None


def _grid(sheet: Any, formulas: Any, file: str, rows: int, columns: int) -> Grid:
    """Cells that are merged downward each have the value, as they seem to."""
    tops = {
        (row, merged.min_col): merged.min_row
        for merged in sheet.merged_cells.ranges
        for row in range(merged.min_row, min(merged.max_row, rows) + 1)
    }
    grid = []
    for row in range(1, min(rows, sheet.max_row) + 1):
        cells = []
        for column in range(1, min(columns, sheet.max_column) + 1):
            at = tops.get((row, column), row)
            span = Span(file, row, column, column + 1)
            cells.append(_cell(sheet.cell(at, column), formulas.cell(at, column), span))
        grid.append(cells)
    return grid


def _cell(cell: Any, formula: Any, span: Span) -> Cell:
    value = cell.value
    match value:
        case None:
            stale = formula.data_type == "f" and cell.data_type == "n"
            return Cell("", span, "has a formula that was never worked out" if stale else "")
        case datetime.date() | datetime.time() | datetime.timedelta():
            shown = str(value).removesuffix(" 00:00:00")
            return Cell(
                shown, span, f"has a date or a time, {shown}: did the spreadsheet change it?"
            )
        case bool():
            return Cell(str(value).upper(), span)
        case int() | float():
            return Cell(_as_shown(value, cell.number_format), span)
        case _:
            text = re.sub(r"_x000[dD]_\n?", "\n", str(value))
            return Cell(tidy(text).strip(), span)


def _as_shown(value: float, number_format: str) -> str:
    if number_format.endswith("%"):
        return f"{value * 100:.15g}%"
    text = f"{value:.15g}"
    return text.zfill(len(number_format)) if set(number_format) == {"0"} else text
