"""Where each cell of a board is drawn. A cell is 100 units across, and y grows downwards."""

import math

from rulewright.dsl.program.entities import Board, Thing

Point = tuple[float, float]

SPACING = {"squares": (100, 100), "hexes": (50, 50 * math.sqrt(3)), "free": (140, 140)}
_LINK_LENGTH = 175
_ROUNDS = 100


def cell_points(board: Board) -> dict[Thing, Point]:
    across, up = SPACING[board.shape]
    if all(cell in board.places for cell in board.cells):
        return {cell: (c * across, -r * up) for cell, (c, r) in board.places.items()}
    return _by_stress_majorisation(board)


def _by_stress_majorisation(board: Board) -> dict[Thing, Point]:
    """Lays out cells that have only links, starting from a ring.

    Each cell goes again and again to where its distance from each other cell is nearest to the
    number of links between them.
    """
    cells, count = board.cells, len(board.cells)
    links = {cell: _distances(board, cell) for cell in cells}
    angles = {cell: place / count * math.tau for place, cell in enumerate(cells)}
    points = {cell: complex(math.sin(angle), math.cos(angle)) for cell, angle in angles.items()}
    for cell in [*cells] * (_ROUNDS if count > 1 else 0):
        total, weights = 0j, 0.0
        for other, there in points.items():
            if other is not cell:
                wanted, apart = links[cell].get(other, math.sqrt(count)), points[cell] - there
                total += (there + apart * wanted / (abs(apart) or 1)) / wanted**2
                weights += wanted**-2
        points[cell] = total / weights
    return {cell: (at.real * _LINK_LENGTH, -at.imag * _LINK_LENGTH) for cell, at in points.items()}


def _distances(board: Board, start: Thing) -> dict[Thing, float]:
    found, reached = {start: 0.0}, [start]
    for cell in reached:
        for other in board.neighbours.get(cell, ()):
            if other not in found:
                found[other] = found[cell] + 1
                reached.append(other)
    return found
