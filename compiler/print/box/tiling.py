"""Parts a board that is larger than the paper into pages that overlap, to be glued together."""

import math
from itertools import product

from rulewright.compiler.print.lengths import Size
from rulewright.dsl.source.spans import column_letters
from rulewright.dsl.value_classes import frozen

MARGIN = 10.0
"""Around what a page shows. It has room for the page's note and the marks for cutting."""
OVERLAP = 8.0
"""The strip on which the next page is glued."""


@frozen
class Sheet:
    """A sheet shows a `size` of the board from its `corner`. `right` and `below` name the pages
    that are glued on it. It is cut at the left or the top if it is glued on another there."""

    paper: Size
    name: str
    corner: Size
    size: Size
    right: str
    below: str


def sheets(board: Size, paper: Size, orientation: str | None) -> list[Sheet]:
    """As few as can be, all of one size."""
    ways = {"portrait": paper, "landscape": (paper[1], paper[0])}
    allowed = [ways[orientation]] if orientation else ways.values()
    way = min(allowed, key=lambda way: math.prod(map(_count, board, way)))
    columns, rows = map(_count, board, way)
    wide, high = board[0] / columns, board[1] / rows

    def name(column: int, row: int) -> str:
        return f"{column_letters(column + 1)}{row + 1}" if column < columns and row < rows else ""

    return [
        Sheet(way, name(c, r), (c * wide, r * high), (wide, high), name(c + 1, r), name(c, r + 1))
        for r, c in product(range(rows), range(columns))
    ]


def _count(length: float, paper: float) -> int:
    room = paper - 2 * MARGIN
    return 1 if length <= room else math.ceil(length / (room - OVERLAP))
