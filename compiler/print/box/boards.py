"""Lays a board out at the size of the pieces that stand on it, with the tiles that change it."""

import math
from collections.abc import Iterator, Sequence

from rulewright.compiler.play.cell_points import cell_points
from rulewright.compiler.print.box import parts
from rulewright.compiler.print.box.counters import LARGE
from rulewright.compiler.print.box.inventory import Inventory, labelled
from rulewright.compiler.print.cards.context import icon
from rulewright.compiler.print.lengths import Size
from rulewright.compiler.print.sheets.board_svg import DARK_GROUND, GROUND, cell_look
from rulewright.compiler.print.sheets.theme import mixed
from rulewright.compiler.wording.rich_text import Icon, Runs, merged, styled
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Board, Field, Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.value_classes import evolve

_AROUND_A_PIECE, _BORDER = 4.0, 6.0
_SQUARE_IN_A_HEXAGON = 1.37
"""A hexagon holds a square if it is so many times as wide."""
_USUAL_TILES = 12
_SHAPES = {"squares": "square", "hexes": "hexagon", "free": "round"}


def laid_out(box: Inventory, board: Board) -> parts.Board:
    """As it is before the set-up."""
    (wide, high), points = _cell_size(box, board), cell_points(board)
    down = high if board.shape == "squares" else wide
    left, top = (min(point[axis] for point in points.values()) for axis in (0, 1))
    middles = {
        cell: (
            round((x - left) / 100 * wide + wide / 2 + _BORDER, 2),
            round((y - top) / 100 * down + high / 2 + _BORDER, 2),
        )
        for cell, (x, y) in points.items()
    }
    cells = tuple(
        evolve(_cell(box, board, (wide, high), cell, _flags(box, cell)), x=x, y=y)
        for cell, (x, y) in middles.items()
    )
    size = (
        max(cell.x for cell in cells) + wide / 2 + _BORDER,
        max(cell.y for cell in cells) + high / 2 + _BORDER,
    )
    links = tuple(_links(board, middles)) if board.shape == "free" else ()
    picture = None if box.context.save_ink else box.context.art(board.thing)
    return parts.Board(size, cells, links, picture)


def _cell_size(box: Inventory, board: Board) -> Size:
    """Large enough for the largest piece that a cell may hold, unless a line says otherwise."""
    context = box.context
    kinds = {cell.kind.holding.kind for cell in board.cells if cell.kind.holding}
    kinds |= {f.owner for f in box.kept if f.owner and box.names_a_cell(f)}
    pieces = (thing for kind in kinds for thing in kind.things if context.is_printed(thing))
    sizes = [(LARGE, LARGE), *map(context.size, pieces)]
    wide, high = (max(size[axis] for size in sizes) + _AROUND_A_PIECE for axis in (0, 1))
    if board.shape != "squares":
        wide = high = round((max(wide, high) - _AROUND_A_PIECE) * _SQUARE_IN_A_HEXAGON)
    if (wish := box.wish(board.thing, "space")) and wish.amount:
        wide = high = wish.amount
    return (wide, wide * 2 / math.sqrt(3)) if board.shape == "hexes" else (wide, high)


def _flags(box: Inventory, cell: Thing) -> list[Field]:
    fields = (f for f in cell.kind.all_fields() if f.flag and f.home.module != STANDARD)
    shown = (f for f in fields if box.context.writer.is_for_players(f) and not f.secret)
    return [field for field in shown if field.initial(cell.id) and box.is_wanted(field)]


def _cell(
    box: Inventory, board: Board, size: Size, cell: Thing, flags: Sequence[Field]
) -> parts.Cell:
    localizer, writer = box.localizer, box.context.writer
    look = cell_look(writer, cell, flags) if cell in board.places else None
    is_dark = board.shape == "squares" and sum(board.places[cell]) % 2 == 0
    colour = (look and look.colour) or look_of(cell).colour or (DARK_GROUND if is_dark else GROUND)
    sign = Icon(look.icon, "") if look and look.icon else icon(cell)
    return parts.Cell(
        shape=_SHAPES[board.shape],
        size=size,
        colour=mixed(colour, "#ffffff", 0.2) if box.context.save_ink else colour,
        icon=sign,
        name="" if cell.title or board.shape == "free" else cell.letter,
        lines=(*_names(box, board, cell), *map(localizer.runs, flags), *_facts(box, cell)),
    )


def _names(box: Inventory, board: Board, cell: Thing) -> Iterator[Runs]:
    """Its title, or its kind's if most cells are of another."""
    if cell.title or board.shape == "free":
        yield styled(box.localizer.runs(cell), "strong")
    elif 2 * len(cell.kind.things) < len(board.cells):
        yield styled(box.localizer.runs(cell.kind), "strong")


def _facts(box: Inventory, cell: Thing) -> Iterator[Runs]:
    """What its fields say, such as where a ladder leads, unless play changes or hides that."""
    for stat in thing_text(box.context.writer, cell).stats:
        if stat.field not in box.kept and not stat.field.secret:
            sign = Icon(stat.icon.file, "") if stat.icon else None
            yield labelled(sign, merged((*stat.label, " ", *styled(stat.value, "strong"))))


def _links(board: Board, middles: dict[Thing, Size]) -> Iterator[parts.Link]:
    for cell in board.cells:
        for other in board.neighbours.get(cell, ()):
            is_mutual = cell in board.neighbours.get(other, ())
            if other in middles and other is not cell and (not is_mutual or cell.id < other.id):
                yield parts.Link(middles[cell], middles[other], not is_mutual)


def tiles(box: Inventory, board: Board) -> Iterator[tuple[parts.Cell, int]]:
    """Tiles that cover a cell: to give it a flag that has a colour, or to clear one of its own."""
    size = _cell_size(box, board)
    for flag in box.kept:
        cells = [c for c in board.cells if flag.flag and flag.owner and c.kind.is_a(flag.owner)]
        if cells and (colour := look_of(flag).colour):
            tile = parts.Cell(
                shape=_SHAPES[board.shape],
                size=size,
                colour=colour,
                icon=icon(flag),
                lines=(box.localizer.runs(flag),),
            )
            clear = sum(not flag.initial(cell.id) for cell in cells)
            yield tile, box.count(flag, min(clear, _USUAL_TILES))
        for cell in (cell for cell in cells if flag.initial(cell.id)):
            others = [other for other in _flags(box, cell) if other is not flag]
            yield evolve(_cell(box, board, size, cell, others), name=""), 1
