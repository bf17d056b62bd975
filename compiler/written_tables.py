"""Checksums of the CSV and TSV files that we have written, to notice a designer's edit to one.

Such a file has no room for a mark of its own, and a spreadsheet program saves it again in just our
layout. The ledger is in the user's cache folder, with a line for each output, the latest last.
"""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rulewright.grammar import user_cache

_SUFFIXES = (".csv", ".tsv")
_LEDGER = "written-tables-1.txt"
_MOST_LINES = 2_000


def remember(paths: Iterable[Path]) -> None:
    """Notes each table among these files as it now stands."""
    tables = [path for path in paths if path.suffix.lower() in _SUFFIXES]
    if tables and (folder := user_cache.folder()):
        with suppress(OSError):
            lines = [*_lines(), *(_place(path) + _content(path) for path in tables)]
            user_cache.store(folder / _LEDGER, b"\n".join(lines[-_MOST_LINES:]))


def was_edited(path: Path) -> bool:
    """Whether we have written a table there, and it is now none of those that we wrote."""
    place = _place(path)
    written = {line.removeprefix(place) for line in _lines() if line.startswith(place)}
    return bool(written) and _content(path) not in written


def _lines() -> list[bytes]:
    with suppress(OSError):
        if folder := user_cache.folder():
            return (folder / _LEDGER).read_bytes().splitlines()
    return []


def _place(path: Path) -> bytes:
    return _checksum(os.fsencode(os.path.normcase(os.path.realpath(path)))) + b" "


def _content(path: Path) -> bytes:
    return _checksum(path.read_bytes())


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest()[:24].encode()
