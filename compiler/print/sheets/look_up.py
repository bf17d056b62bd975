"""Look-up tables, with which players check an answer on paper without being able to read it off.

A table is a finite automaton. Each letter or digit of an answer leads from one row to another, and
the last row says whether it is right. Wrong answers end among rows that all say no. Decoy rows,
which nothing leads to from the first, also say yes, so that a yes is no sign of where to look.
"""

import zlib
from collections.abc import Iterator

from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.print.sheets import rulebook
from rulewright.compiler.print.sheets.document import Document, Entry, Paragraph, Table
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.wording.puzzles import looked_up
from rulewright.compiler.wording.rich_text import styled
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program.puzzles import DIGITS, LETTERS, Puzzle, candidates
from rulewright.dsl.value_classes import evolve, frozen

_DEAD_ENDS = 10
_FEWEST_DECOYS = 6
_FEWEST_ROWS = 20


@frozen
class LookUp:
    """`rows` has, for each row from 1, the row to which each of the `symbols` leads.

    An answer begins at row 1, and is right if it ends at one of the rows in `yes`.
    """

    symbols: str
    rows: tuple[tuple[int, ...], ...]
    yes: frozenset[int]


def look_up(puzzle: Puzzle) -> LookUp:
    """The same table at each printing, for as long as the answer stays the same."""
    dice = Rng.for_game(zlib.crc32(" ".join(puzzle.answers).encode()))
    symbols = _symbols(puzzle)
    prefixes = dict.fromkeys(a[:n] for a in puzzle.answers for n in range(len(a) + 1))
    count = max(_FEWEST_ROWS, len(prefixes) + _DEAD_ENDS + _FEWEST_DECOYS)
    numbers = [1, *_shuffled(list(range(2, count + 1)), dice)]
    on_the_way = dict(zip(prefixes, numbers, strict=False))
    dead_ends, decoys = numbers[len(prefixes) :][:_DEAD_ENDS], numbers[len(prefixes) + _DEAD_ENDS :]

    def astray() -> list[int]:
        rounds = range(-(-len(symbols) // _DEAD_ENDS))
        return [row for _ in rounds for row in _shuffled(dead_ends, dice)][: len(symbols)]

    rows = {number: astray() for number in numbers}
    for prefix, number in on_the_way.items():
        for column, symbol in enumerate(symbols):
            rows[number][column] = on_the_way.get(prefix + symbol, rows[number][column])
    for number in decoys:
        # These look like the rows of an answer, and make those as common a target as any other.
        for column in range(len(symbols)):
            rows[number][column] = numbers[dice.below(count)]
    yes = {*(on_the_way[answer] for answer in puzzle.answers), *decoys[1:]}
    return LookUp(symbols, tuple(tuple(rows[n]) for n in range(1, count + 1)), frozenset(yes))


def _symbols(puzzle: Puzzle) -> str:
    if puzzle.picks:
        return LETTERS[: max(len(candidates(pick)) for pick in puzzle.picks)]
    used = set("".join(puzzle.answers))
    return "".join(some for some in (LETTERS, DIGITS) if not used.isdisjoint(some))


def _shuffled(items: list[int], dice: Rng) -> list[int]:
    left = list(items)
    return [left.pop(dice.below(len(left))) for _ in items]


def look_up_sheet(writer: Writer) -> Document:
    """A table has a number and no title, since its puzzle's may be secret."""
    tables = (
        Entry(words(writer, "look_up.table", n=n), "", (*_parts(writer, look_up(puzzle)),), "box")
        for n, puzzle in enumerate(looked_up(writer.program), 1)
    )
    return evolve(
        rulebook.titled(writer, words(writer, "look_up.title")),
        opening=(Paragraph(words(writer, "look_up.how")), *tables),
    )


def _parts(writer: Writer, table: LookUp) -> Iterator[Table]:
    """Letters and digits would be too wide together, so each have their own rows."""
    verdicts = [words(writer, f"look_up.{key}") for key in ("no", "yes")]
    for first in range(0, len(table.symbols), len(LETTERS)):
        columns = slice(first, first + len(LETTERS))
        rows = tuple(
            (
                styled((str(number),), "strong"),
                *((str(target),) for target in row[columns]),
                verdicts[number in table.yes],
            )
            for number, row in enumerate(table.rows, 1)
        )
        heads = ((symbol,) for symbol in table.symbols[columns])
        yield Table((words(writer, "look_up.row"), *heads, words(writer, "look_up.right")), rows)
