"""Turning cells into lines of the rules. Whatever is wrong in such a line points at its cell."""

from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.spreadsheets.cells import Cell, quoted
from rulewright.dsl.spreadsheets.headings import Row
from rulewright.dsl.syntax.layout import Line, layout
from rulewright.dsl.syntax.strings import Piece, language_code
from rulewright.dsl.syntax.tokenizer import SourceFragment
from rulewright.dsl.syntax.tree import Quoted
from rulewright.dsl.value_classes import evolve


def take(row: Row, words: str) -> Cell | None:
    """Removes from `row` the cell under that heading."""
    for place, (heading, _) in enumerate(row):
        if heading.words == words:
            return row.pop(place)[1]
    return None


def take_text(row: Row, words: str, language: str) -> Quoted | None:
    """Removes the cell under that heading and those under its translations, as one text."""
    found = {language: cell} if (cell := take(row, words)) else {}
    for heading, cell in list(row):
        if heading.translates and heading.translates[0] == words:
            row.remove((heading, cell))
            code = language_code(heading.translates[1])
            if code in found:
                raise cell.mistake(
                    Message("spreadsheets.translated-twice", typed=words, language=code)
                )
            found[code] = cell
    pieces = [
        Piece(code, quoted(cell.value)[1:-1], cell.span, None) for code, cell in found.items()
    ]
    return Quoted(tuple(pieces), pieces[0].span) if pieces else None


def line_in(cell: Cell, text: str, number: int = 0) -> Line:
    """Steps are told apart by their spans, so each line of a cell ends somewhere else."""
    span = evolve(cell.span, end=cell.span.end + number)
    return Line(SourceFragment(text, span.file, span.line, span))


def lines_in(cell: Cell, text: str) -> list[Line]:
    """One or more lines, indented as in a rules file."""
    lines, mistakes = layout(cell.span.file, text)
    for mistake in mistakes:
        raise CompileError(mistake.code, mistake.problem, cell.span, mistake.hint)

    def placed(line: Line) -> Line:
        written = line_in(cell, line.written.text, line.written.number).written
        return Line(written, line.opens, [placed(child) for child in line.children])

    return [placed(line) for line in lines]
