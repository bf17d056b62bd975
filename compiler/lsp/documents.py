"""An open document, and conversion between the editor's positions and the compiler's spans."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from attrs import define

from rulewright.dsl.source.encoding import Unreadable, decode, tidy
from rulewright.dsl.source.project import read_bytes
from rulewright.dsl.source.spans import Source, Span
from rulewright.dsl.value_classes import frozen

# The compiler ends a line at each of these, and an editor at the first three alone.
_LINE_END = re.compile("\r\n|[\r\n\x0b\x0c\x85\u2028\u2029]")
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@frozen
class Edit:
    """`start` and `stop` count the characters of a document."""

    start: int
    stop: int
    text: str


@define(slots=False)
class Document:
    """An offset counts the characters of `text`. The compiler's lines and columns count those of
    its own tidied copy, and an editor's count the units of an encoding."""

    text: str

    @classmethod
    def saved(cls, path: Path) -> "Document":
        """Empty if it cannot be read as text."""
        try:
            data = read_bytes(path)
            tidied, plain = decode(data), data.decode("utf-8-sig", "replace")
        except Unreadable:
            return cls("")
        return cls(plain if tidy(plain) == tidied else tidied)

    @cached_property
    def _starts(self) -> list[int]:
        first = len(self.text) - len(self.text.lstrip("\ufeff"))
        return [first, *(end.end() for end in _LINE_END.finditer(self.text))]

    @cached_property
    def _editors_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\r\n|[\r\n]", self.text))]

    def offset(self, line: int, column: int) -> int:
        if line > len(self._starts):
            return len(self.text)
        start = self._starts[line - 1]
        end = _LINE_END.search(self.text, start)
        typed = self.text[start : end.start() if end else None]
        if unicodedata.is_normalized("NFC", typed):
            return start + min(column - 1, len(typed))
        lengths = range(len(typed) + 1)
        return start + bisect_right(lengths, column - 1, key=lambda n: _composed(typed[:n])) - 1

    def place(self, offset: int) -> tuple[int, int]:
        """The compiler's line and column."""
        line = max(1, bisect_right(self._starts, offset))
        return line, _composed(self.text[self._starts[line - 1] : offset]) + 1

    def position(self, offset: int, encoding: str) -> tuple[int, int]:
        """The editor's line and character."""
        line = bisect_right(self._editors_starts, offset) - 1
        return line, _units(self.text[self._editors_starts[line] : offset], encoding)

    def offset_at(self, line: int, character: int, encoding: str) -> int:
        """A position past the end of a line stands at that end."""
        if line >= len(self._editors_starts):
            return len(self.text)
        offset = self._editors_starts[line]
        while character > 0 and offset < len(self.text) and self.text[offset] not in "\r\n":
            character -= _units(self.text[offset], encoding)
            offset += 1
        return offset

    def extent(self, span: Span, source: Source | None = None) -> tuple[int, int]:
        """Where `span` starts and stops. In the `source` of a sheet, it is a cell."""
        if source is None or source.cells is None:
            return self.offset(span.line, span.column), self.offset(span.line, span.end)
        cell = source.cells.get((span.line, span.column), "")
        for separator in ",;\t|":
            for place, start, stop in _cells(self.text, separator):
                if place == (span.line, span.column) and _bare(self.text[start:stop]) == _bare(
                    cell
                ):
                    return start, stop
        return self.offset(span.line, 1), self.offset(span.line, len(self.text) + 1)

    def edited(self, edits: list[Edit]) -> str:
        text = self.text
        for edit in sorted(edits, key=lambda edit: -edit.start):
            text = text[: edit.start] + edit.text + text[edit.stop :]
        return text


def _composed(text: str) -> int:
    return len(unicodedata.normalize("NFC", text))


def _units(text: str, encoding: str) -> int:
    codec, size = _UNITS[encoding]
    return len(text.encode(codec, "surrogatepass")) // size


def _cells(text: str, separator: str) -> Iterator[tuple[tuple[int, int], int, int]]:
    row = column = 1
    for cell in re.finditer(rf'((?: *"(?:[^"]|"")*")?[^{separator}\r\n]*)(\r\n|.|$)', text, re.S):
        yield (row, column), *cell.span(1)
        row, column = (row, column + 1) if cell[2] == separator else (row + 1, 1)


def _bare(cell: str) -> str:
    return re.sub(r'["\s]', "", tidy(cell))


def moved(number: int, before: str, after: str) -> int | None:
    """The number that a line of `before` has in `after`, unless it was edited meanwhile."""
    old, new = before.split("\n"), after.split("\n")
    if old[:number] == new[:number]:
        return number
    shifted = number + len(new) - len(old)
    return shifted if shifted > 0 and old[number - 1 :] == new[shifted - 1 :] else None


def changes(before: str, after: str) -> list[Edit]:
    """Line by line where their number is the same, so that an editor keeps its cursor."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    starts = [0, *accumulate(map(len, old))]
    bare = [["".join(line.split()) for line in lines] for lines in (old, new)]
    edits = []
    for _, low, high, first, last in SequenceMatcher(None, bare[0], bare[1]).get_opcodes():
        if high - low != last - first:
            edits.append(Edit(starts[low], starts[high], "".join(new[first:last])))
            continue
        for at, line in enumerate(new[first:last], low):
            edits += [Edit(starts[at], starts[at + 1], line)] if line != old[at] else []
    return edits
