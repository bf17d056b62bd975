"""Places in a designer's files."""

from rulewright.dsl.value_classes import frozen


@frozen(order=True)
class Span:
    """Characters `column` up to, but not including, `end` on one line. All count from 1.

    In a spreadsheet, `line` is the row and `column` the column.
    """

    file: str
    line: int
    column: int
    end: int

    def to(self, last: "Span") -> "Span":
        """From here to the end of `last`, where that is on the same line."""
        if last.line != self.line or last.end < self.end:
            return self
        return Span(self.file, self.line, self.column, last.end)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@frozen
class Source:
    """One file that was read. `file` is the name that its spans carry.

    A spreadsheet has no text, but `cells` by row and column.
    """

    file: str
    text: str
    bundled: bool = False
    cells: dict[tuple[int, int], str] | None = None

    def line(self, number: int) -> str:
        lines = self.text.split("\n", number)
        return lines[number - 1] if 0 < number <= len(lines) else ""


def column_letters(number: int) -> str:
    """A, B, … Z, AA: as on a chessboard or in a spreadsheet."""
    more, last = divmod(number - 1, 26)
    return (column_letters(more) if more else "") + chr(ord("A") + last)


def cell_name(span: Span) -> str:
    return f"{column_letters(span.column)}{span.line}"
