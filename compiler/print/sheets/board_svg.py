"""A board drawn as SVG in the colours of the play page, with its key; and numbered directions."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.print.sheets.document import Block, Figure, Paragraph, Table
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.print.sheets.svg_layout import (
    COLUMN,
    Box,
    column,
    figure,
    flow,
    icon,
    label,
    overlaid,
    row,
)
from rulewright.compiler.print.sheets.theme import Theme, mixed
from rulewright.compiler.wording import directives, noun_phrases
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.rich_text import Runs, capitalised, plain
from rulewright.compiler.wording.scope import Writer, plural
from rulewright.compiler.wording.things import icon_of
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Board, Entity, Field, Thing
from rulewright.dsl.program.expressions import FieldValue, Literal, Use
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.value_classes import evolve, frozen

_CELL = 36
GROUND, DARK_GROUND, _EDGE = "#f1e7cf", "#dfcca4", "#5b4b33"
"""The play page's colours for a cell that has none of its own."""
_SMALL_WORD = re.compile(r"^\w{1,2} (?=\w{3})")
_COMPASS = (
    "north",
    "north_east",
    "east",
    "south_east",
    "south",
    "south_west",
    "west",
    "north_west",
)


@frozen
class Counter:
    """A piece on a cell, or `count` that are alike. It shows its icon, or else its symbol."""

    colour: str
    icon: Path | None
    symbol: str
    count: int = 1


@frozen
class Cell:
    """How a cell is drawn. `mark` has a letter for each flag that no colour or icon shows, and
    `figures` the counts that play has put on it."""

    colour: str | None = None
    icon: Path | None = None
    mark: str = ""
    counters: tuple[Counter, ...] = ()
    figures: str = ""


def can_be_drawn(board: Board) -> bool:
    return board.shape != "free" and bool(board.places)


def board_blocks(writer: Writer, board: Board, theme: Theme) -> list[Block]:
    """The board before the set-up. One with no shape is a table of neighbours."""
    localizer = writer.localizer
    if not can_be_drawn(board):
        head = (localizer.runs(board.thing), localizer.runs(localizer.say("sheet.neighbours")))
        rows = tuple((localizer.runs(c), localizer.runs(board.neighbours[c])) for c in board.cells)
        return [Table(head, rows), *_particulars(writer, board)] if rows else []
    flags = {cell: [f for f in _flags(writer, cell) if f.initial(cell.id)] for cell in board.cells}
    cells = {cell: cell_look(writer, cell, flags[cell]) for cell in board.cells}
    meanings: dict[str, Cell] = {}
    for cell, look in cells.items():
        named = [*filter(None, [_special(board, cell)]), *flags[cell]]
        if said := localizer.say("names.comma").join(
            localizer.text(n, capital=False) for n in named
        ):
            meanings.setdefault(localizer.text(said), look)
    key = (
        row([_cell(look, board.shape == "hexes", theme, 17), label(said, 10, theme.ink, 200)])
        for said, look in meanings.items()
    )
    box = drawn(board, cells, theme)
    box = column([box, flow(key, max(box.width, COLUMN), 8)], 6)
    drawing = figure(box, localizer.runs(board.thing))
    return [drawing, *_adjacency(writer, board), *_particulars(writer, board)]


def _adjacency(writer: Writer, board: Board) -> list[Block]:
    """Whether squares that share only a corner are neighbours, if a rule depends on that."""
    program, ways = writer.program, ("neighbours", "distance")
    asked = {program.standard_field("cell", name) for name in ways}
    rules = bodies_of(program)
    own = (part for body in rules.all if body.source.home.module != STANDARD for part in body.parts)
    parts = rules.behind(tuple(own), (Use,))
    is_asked = any(isinstance(part, FieldValue) and part.field in asked for part in parts)
    if board.shape != "squares" or not is_asked or not writer.localizer.language.has("sheet.edges"):
        return []
    places = board.places
    has_diagonals = any(
        places[cell][0] != places[other][0] and places[cell][1] != places[other][1]
        for cell, others in board.neighbours.items()
        for other in others
    )
    name = writer.localizer.name(writer.cell_kind)
    key = "corners" if has_diagonals else "edges"
    return [Paragraph(words(writer, key, x=name, noun=plural(name)))]


def cell_look(
    writer: Writer, cell: Thing, flags: Sequence[Field], counters: tuple[Counter, ...] = ()
) -> Cell:
    """A cell on which these flags are set. A flag's colour goes over the cell's."""
    colours = (look_of(entity).colour for entity in (*reversed(flags), cell))
    own = icon_of(writer, cell)
    picture = own.file if own else next((flag.icon for flag in flags if flag.icon), None)
    board = next(board for board in writer.program.boards if cell in board.places)
    unpictured: list[Entity] = [f for f in flags if not (f.icon or look_of(f).colour)]
    special = _special(board, cell)
    unpictured = [] if own else [*filter(None, [special]), *unpictured]
    mark = "".join(_letter(writer, entity) for entity in unpictured)
    return Cell(next(filter(None, colours), None), picture, mark, counters)


def _flags(writer: Writer, cell: Thing) -> list[Field]:
    return [
        field
        for field in cell.kind.all_fields()
        if field.flag and field.home.module != STANDARD and writer.is_for_players(field)
        if not (field.secret or directives.mark(field, "nothing"))
    ]


def _special(board: Board, cell: Thing) -> Entity | None:
    """What a cell is called if it is no ordinary one: its own title, or its kind's."""
    if cell.title:
        return cell
    common = max(dict.fromkeys(c.kind for c in board.cells), key=lambda kind: len(kind.things))
    return None if cell.kind is common else cell.kind


def _letter(writer: Writer, entity: Entity) -> str:
    """A letter of its name that no earlier flag, kind or named cell of the game has taken."""
    program, letters = writer.program, dict[Entity, str]()
    kinds = [kind for kind in program.kinds if kind.is_a(program.standard["cell"])]
    named = [cell for cell in program.standard["cell"].things if cell.title]
    flags = [field for kind in kinds for field in kind.fields if field.flag]
    for other in (*named, *flags, *reversed(kinds), entity):
        bare = plain(writer.localizer.noun(writer.localizer.runs(other)).one)
        initials = (c.upper() for c in _SMALL_WORD.sub("", bare) + "ABCDEFGH" if c.isalpha())
        letters[other] = next((c for c in initials if c not in letters.values()), "*")
        if other is entity:
            break
    return letters[entity]


def _particulars(writer: Writer, board: Board) -> list[Block]:
    """What cells have that a letter cannot show, such as where a ladder leads."""
    localizer, scope = writer.localizer, writer.scope()
    fields = [
        field
        for field in dict.fromkeys(f for cell in board.cells for f in cell.kind.all_fields())
        if isinstance(field.type, NumberType | ThingType) and not (field.derived or field.axis)
        if field.home.module != STANDARD and not (field.secret or directives.mark(field, "nothing"))
        if field.title or field in writer.read
        if any(field.initial(cell.id) for cell in board.cells)
    ]

    def said(cell: Thing, field: Field) -> Runs:
        value = field.initial(cell.id) if field in cell.kind.all_fields() else 0
        if not value or not isinstance(value, int):
            return ()
        return noun_phrases.term(scope, Literal(value, field.type)).plain

    def table(columns: list[Field], labels: Mapping[Thing, Runs]) -> list[Block]:
        values = {cell: [said(cell, field) for field in columns] for cell in labels}
        rows = tuple(
            (labels[cell], *(value or ("–",) for value in own))
            for cell, own in values.items()
            if any(own)
        )
        head = (board.cells[0].kind, *columns) if rows else ()
        return [Table(tuple(map(localizer.runs, head)), rows)] if rows else []

    if not fields:
        return []
    alike = [field for field in fields if len({said(cell, field) for cell in board.cells}) == 1]
    each = scope.say("list.each", noun=fixed(localizer.name(board.cells[0].kind).one))
    names = {cell: localizer.runs(cell) for cell in board.cells}
    return [
        *table(alike, {board.cells[0]: capitalised(each)}),
        *table([field for field in fields if field not in alike], names),
    ]


def drawn(board: Board, cells: Mapping[Thing, Cell], theme: Theme) -> Box:
    hexes = board.shape == "hexes"
    step = (_CELL / 2, _CELL * math.sqrt(3) / 2) if hexes else (_CELL, _CELL)
    left, top = min(c for c, _ in board.places.values()), max(r for _, r in board.places.values())
    placed, is_named = [], not directives.mark(board.thing, "obvious")
    for cell, (across, up) in board.places.items():
        look, is_dark = cells[cell], not hexes and (across + up) % 2 == 0
        look = evolve(look, colour=look.colour or (DARK_GROUND if is_dark else GROUND))
        box = _cell(look, hexes, theme, _CELL, cell.letter if is_named and not cell.title else "")
        placed.append((box, (across - left) * step[0], (top - up) * step[1]))
    width = max(x + box.width for box, x, _ in placed)
    return overlaid(width, max(y + box.height for box, _, y in placed), placed)


def direction_diagram(writer: Writer, directions: Sequence[Thing], theme: Theme) -> Figure | None:
    """A cell with its neighbours in these directions, numbered in this order."""
    board = next(filter(can_be_drawn, writer.program.boards), None)
    if board is None or not all(direction.letter in _COMPASS for direction in directions):
        return None
    hexes = board.shape == "hexes"
    placed = [(_cell(Cell(DARK_GROUND), hexes, theme, _CELL), _CELL * 1.0, _CELL * 1.0)]
    for number, direction in enumerate(directions, 1):
        angle = _COMPASS.index(direction.letter) * math.tau / len(_COMPASS)
        across, up = round(math.sin(angle)), round(math.cos(angle))
        x, y = (across / 2, up * math.sqrt(3) / 2) if hexes and up else (across, up)
        box = _cell(Cell(GROUND, None, str(number)), hexes, theme, _CELL)
        placed.append((box, _CELL * (1 + x), _CELL * (1 - y)))
    return figure(overlaid(3 * _CELL, 2 * _CELL + placed[0][0].height, placed), ())


def counter(piece: Counter, size: float) -> Box:
    """A disc in its player's colour."""
    radius, fill = size / 2, "#fffaf0" if piece.icon else piece.colour
    paint = f'fill="{fill}" stroke="{piece.colour}" stroke-width="{size / 10:.1f}"'
    disc = Box(size, size, f'<circle cx="{radius}" cy="{radius}" r="{radius * 0.9:.1f}" {paint}/>')
    face = icon(piece.icon, size * 0.68)
    face = face if piece.icon else label(piece.symbol, size * 0.6, "#ffffff", bold=True)
    number = label(str(piece.count) * (piece.count > 1), 9, "#000000", bold=True)
    corner = (number, size - number.width / 3, size - number.height * 0.8)
    return overlaid(size, size, [(disc, 0, 0), _centred(face, size, size), corner])


def _cell(look: Cell, hexes: bool, theme: Theme, width: float, name: str = "") -> Box:
    corners, radius = (6, width / math.sqrt(3)) if hexes else (4, width / math.sqrt(2))
    height = 2 * radius if hexes else width
    angles = ((n + 0.5) * math.tau / corners for n in range(corners))
    points = " ".join(
        f"{width / 2 + radius * math.cos(a):.1f},{height / 2 + radius * math.sin(a):.1f}"
        for a in angles
    )
    paint = f'fill="{look.colour or GROUND}" stroke="{_EDGE}" stroke-width="0.8"'
    outline = Box(svg=f'<polygon points="{points}" {paint}/>')
    size = width * (0.66 if len(look.counters) == 1 else 0.44)
    inside = flow((counter(piece, size) for piece in look.counters), width, 0)
    if not look.counters:
        inside = row([icon(look.icon, width * 0.55), label(look.mark, width * 0.42, theme.ink)], 0)
    is_bare = not inside.svg
    name = name if is_bare or not hexes else ""  # A hexagon has no room for it under a mark.
    named = label(name, 9 if is_bare else 6, mixed(_EDGE, GROUND, 0.85))
    low = (named, (width - named.width) / 2, height / 2 + width * 0.27)
    layers = [_centred(inside, width, height), _centred(named, width, height) if is_bare else low]
    if look.figures:
        figures = label(look.figures, 10, theme.ink, bold=True)
        layers.append((figures, (width - figures.width) / 2, height / 2 - width * 0.48))
    return overlaid(width, height, [(outline, 0, 0), *layers])


def _centred(box: Box, width: float, height: float) -> tuple[Box, float, float]:
    return box, (width - box.width) / 2, (height - box.height) / 2
