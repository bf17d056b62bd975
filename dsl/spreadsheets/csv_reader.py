"""Reading a CSV or TSV file as the grid of text that its owner sees."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.encoding import Unreadable, decode
from rulewright.dsl.source.spans import Span
from rulewright.dsl.spreadsheets.cells import Cell
from rulewright.dsl.spreadsheets.headings import MOST_TITLE_ROWS, Grid, check_size, header_row

_SEPARATORS = ",;\t|"
_TOLD = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n')
_BARE_QUOTES = re.compile(r'(?:^|\t)"[^"\t\n]+"[^"\t\n]', re.MULTILINE)


def separated_grid(data: bytes, file: str) -> Grid:
    text = decode(data, save=Message("spreadsheets.save-as-sheet"))
    told = _TOLD.match(text)
    separator = told[1] if told else max(_SEPARATORS, key=lambda s: _headings_with(s, text, file))
    try:
        return _grid(_records(text, separator, file), file)
    except CompileError:
        # Some programs never quote between tabs, so that a quotation mark is only a character.
        if separator != "\t" or not _BARE_QUOTES.search(text):
            raise
    return _grid((line.split("\t") for line in text.split("\n")), file)


def _headings_with(separator: str, text: str, file: str) -> tuple[int, int]:
    """How many headings it gives and, for want of known ones, how many rows it divides."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        start = _grid(islice(reader, MOST_TITLE_ROWS), file)
    except (csv.Error, Unreadable):
        return int(separator in text.partition("\n")[0]), 0
    first = header_row(start)
    if first is None:
        return 0, sum(len(row) > 1 for row in start)
    return len(start[first]), 0


def _records(text: str, separator: str, file: str) -> Iterator[list[str]]:
    if '" ' in text:
        text = re.sub(rf'(?<=[^"]") ++(?={re.escape(separator)}|\n|$)', "", text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    row = 1
    try:
        for record in reader:
            yield record
            row += 1
    except csv.Error as error:
        message = Message("spreadsheets.unclosed-quote", row=row)
        if "field limit" in str(error):
            message = Message("spreadsheets.endless-cell", row=row)
        raise CompileError("sheet-cell", message, Span(file, row, 1, 2)) from None


def _grid(records: Iterator[list[str]], file: str) -> Grid:
    grid: Grid = []
    count = 0
    for row, record in enumerate(records, 1):
        if not "".join(record).strip():
            continue
        check_size(row, len(record) if any(record[limits.MOST_COLUMNS :]) else 0, count)
        texts = ((column, text.strip()) for column, text in enumerate(record, 1))
        grid.append([Cell(text, Span(file, row, at, at + 1)) for at, text in texts if text])
        count += len(grid[-1])
    return grid
