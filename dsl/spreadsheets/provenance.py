"""Telling a spreadsheet that Rulewright wrote, and may write again, from a designer's own."""

import csv
import datetime
import io
import re
import zipfile
import zlib
from pathlib import Path

from rulewright.dsl.spreadsheets.import_cells import COLUMNS

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
STAMP = datetime.datetime(2000, 1, 1)
"""When each of our workbooks says that it was last changed. Saving it puts the true time there."""

_MODIFIED = re.compile(rb":modified[^>]*>" + STAMP.isoformat().encode())


def may_replace(path: Path, content: bytes) -> bool:
    """Whether the spreadsheet at `path` looks like an earlier output of the same kind."""
    earlier = path.read_bytes()
    if path.suffix.lower() == ".xlsx":
        return _is_untouched_workbook(earlier)
    return _is_earlier_table(earlier, content, "\t" if path.suffix.lower() == ".tsv" else ",")


def _is_untouched_workbook(data: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            is_undated = all(part.date_time[0] == 1980 for part in archive.infolist())
            with archive.open("docProps/core.xml") as properties:
                return is_undated and bool(_MODIFIED.search(properties.read(10_000)))
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
        return False


def _is_earlier_table(earlier: bytes, content: bytes, delimiter: str) -> bool:
    """A CSV file has no place for a signature, so its form must tell.

    It has to be laid out byte for byte as we would, with our headings, and no column to lose.
    """
    try:
        rows, fresh = _rows(earlier, delimiter), _rows(content, delimiter)
    except (UnicodeError, csv.Error):
        return False
    again = io.StringIO()
    csv.writer(again, delimiter=delimiter).writerows(rows)
    if not rows or not fresh or again.getvalue().encode("utf-8-sig") != earlier:
        return False
    headings = rows[0]
    marks = [headings.index(mark) for mark in ("kind", "format") if mark in headings]
    return (
        headings[:2] == fresh[0][:2]
        and set(headings) <= {*fresh[0], *COLUMNS}
        and all(len(row) == len(headings) for row in rows)
        and any(all(row[mark] for row in rows) for mark in marks)
    )


def _rows(data: bytes, delimiter: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))
