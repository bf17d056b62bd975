"""Draws a board in characters."""

from collections.abc import Mapping

from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Board, Thing
from rulewright.dsl.source.spans import column_letters
from rulewright.dsl.value_classes import frozen

_INSIDE = 9


@frozen
class Marks:
    """These are the signs of whose a cell is and what stands on it, and those of the
    cell itself."""

    name: str
    pieces: tuple[str, ...]
    ground: str


def drawn_board(board: Board, marks: Mapping[Thing, Marks]) -> list[str]:
    return _hexes(board, marks) if board.shape == "hexes" else _squares(board, marks)


def _squares(board: Board, marks: Mapping[Thing, Marks]) -> list[str]:
    at = {
        place: ("".join(marks[cell].pieces) + marks[cell].ground)[:_INSIDE] or "."
        for cell, place in board.places.items()
    }
    columns = range(min(c for c, _ in at), max(c for c, _ in at) + 1)
    rows = range(max(r for _, r in at), min(r for _, r in at) - 1, -1)
    upright = look_of(board.thing).upright
    names = [str(column) if upright else column_letters(column).lower() for column in columns]
    width = max(map(len, [*at.values(), *names])) + 2
    rule = "    +" + "-" * (width * len(columns)) + "+"
    return [
        rule,
        *(
            f"{'' if upright else row:>3} |"
            + "".join(at.get((c, row), "").center(width) for c in columns)
            + "|"
            for row in rows
        ),
        rule,
        ("     " + "".join(name.center(width) for name in names)).rstrip(),
    ]


def _hexes(board: Board, marks: Mapping[Thing, Marks]) -> list[str]:
    """Neighbours share their edges: a half column is five characters, and a row three lines."""
    left = min(column for column, _ in board.places.values())
    top = max(row for _, row in board.places.values())
    canvas: dict[tuple[int, int], str] = {}
    for cell, (column, row) in board.places.items():
        name, pieces, ground = marks[cell].name, marks[cell].pieces, marks[cell].ground
        name = f"{name[: _INSIDE - len(ground) - 1]} {ground}" if ground else name
        spaced = " ".join(pieces)
        standing = spaced if len(spaced) <= _INSIDE else "".join(pieces)
        inside = [f"|{text[:_INSIDE]:^{_INSIDE}}|" for text in (name, standing)]
        for down, text in enumerate((" _.-' '-._", *inside, " '-._ _.-'"), (top - row) * 3):
            for along, character in enumerate(text, (column - left) * 5):
                if character != " ":
                    canvas[down, along] = character
    width, height = max(x for _, x in canvas) + 1, max(y for y, _ in canvas) + 1
    return ["".join(canvas.get((y, x), " ") for x in range(width)).rstrip() for y in range(height)]
