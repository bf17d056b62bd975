"""A board as the page is given it."""

from rulewright.compiler.play.cell_points import SPACING, cell_points
from rulewright.compiler.web.lexicon import Json
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Board
from rulewright.dsl.source.spans import column_letters


def board_json(board: Board) -> Json:
    (across, up), points = SPACING[board.shape], cell_points(board)
    upright = look_of(board.thing).upright
    grid = board.places if board.shape == "squares" else {}
    return {
        "thing": board.thing.id,
        "shape": board.shape,
        "upright": upright,
        "cells": [
            {
                "id": cell.id,
                "name": cell.letter,
                "at": [round(along, 2) for along in points[cell]],
                "dark": cell in grid and not upright and sum(grid[cell]) % 2 == 0,
                "neighbours": [other.id for other in board.neighbours.get(cell, ())],
            }
            for cell in board.cells
        ],
        "columns": [
            [str(column) if upright else column_letters(column).lower(), column * across]
            for column in sorted({column for column, _ in grid.values()})
        ],
        "rows": [
            ["" if upright else str(row), -row * up]
            for row in sorted({row for _, row in grid.values()})
        ],
    }
