"""A board drawn in characters."""

from collections.abc import Mapping

from rulewright.dsl.program.entities import Board, Thing


def drawn_board(board: Board, marks: Mapping[Thing, str], names: Mapping[Thing, str]) -> list[str]:
    """Each mark has at most seven characters. A hex has its name written in it too."""
    if board.shape == "hexes":
        return _hexes(board, marks, names)
    return _squares(board, marks)


def _squares(board: Board, marks: Mapping[Thing, str]) -> list[str]:
    at = {place: marks[cell] or "." for cell, place in board.places.items()}
    columns = range(min(c for c, _ in at), max(c for c, _ in at) + 1)
    rows = range(max(r for _, r in at), min(r for _, r in at) - 1, -1)
    width = max(map(len, [*at.values(), _column_name(columns[-1])])) + 2
    rule = "    +" + "-" * (width * len(columns)) + "+"
    return [
        rule,
        *(
            f"{row:>3} |" + "".join(at.get((c, row), "").center(width) for c in columns) + "|"
            for row in rows
        ),
        rule,
        ("     " + "".join(_column_name(column).center(width) for column in columns)).rstrip(),
    ]


def _column_name(column: int) -> str:
    name = ""
    while column > 0:
        column, letter = divmod(column - 1, 26)
        name = chr(ord("a") + letter) + name
    return name


def _hexes(board: Board, marks: Mapping[Thing, str], names: Mapping[Thing, str]) -> list[str]:
    """Neighbours share their edges: a half column is four characters, and a row three lines."""
    left = min(column for column, _ in board.places.values())
    top = max(row for _, row in board.places.values())
    canvas: dict[tuple[int, int], str] = {}
    for cell, (column, row) in board.places.items():
        inside = [f"|{text[:7]:^7}|" for text in (names[cell], marks[cell])]
        for down, text in enumerate(("  /   \\", *inside, "  \\   /"), (top - row) * 3):
            for along, character in enumerate(text, (column - left) * 4):
                if character != " ":
                    canvas[down, along] = character
    width, height = max(x for _, x in canvas) + 1, max(y for y, _ in canvas) + 1
    return ["".join(canvas.get((y, x), " ") for x in range(width)).rstrip() for y in range(height)]
