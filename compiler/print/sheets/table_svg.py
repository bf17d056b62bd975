"""A position of a game drawn as SVG: its boards, piles, cards and counts.

It draws the same `Table` as the terminal and the play page, and follows the same `look` hints.
"""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from rulewright.compiler.play.table import Item, Reading, Row, Table, Viewer
from rulewright.compiler.play.text_table import heading_of, seat_symbol
from rulewright.compiler.play.tile_map import plots_of, standing_on
from rulewright.compiler.print.sheets import board_svg, tile_svg
from rulewright.compiler.print.sheets.components import is_shown
from rulewright.compiler.print.sheets.svg_layout import (
    COLUMN,
    Box,
    column,
    flow,
    framed,
    icon,
    label,
    overlaid,
    row,
)
from rulewright.compiler.print.sheets.theme import Theme, mixed
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.rich_text import Icon
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import icon_of, thing_text
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Entity, Kind, Thing
from rulewright.dsl.program.tiles import Tiling
from rulewright.dsl.program.types import NumberType, ThingType, YesNoType
from rulewright.dsl.value_classes import evolve

SEAT_COLOURS = ("#c8402f", "#2765b8", "#c98a00", "#7b4bb3", "#1f8a70", "#c2478f", "#6b7280")
"""Those of the play page."""
_CARD = (40, 54)
_PILE = (28, 38)
_TYPE = 9
_MOST_FACES = 12
"""A zone with more different cards than this is drawn as a pile."""


def changed_counts(cell: Item) -> list[int]:
    """The numbers on a cell that are no longer what the picture of its board began with."""
    readings = (r for r in cell.readings if isinstance(r.gauge.field.type, NumberType))
    return [
        r.value for r in readings if r.value and r.value != r.gauge.field.initial(cell.thing.id)
    ]


class TableDrawing:
    """What the viewer's seats do not see, and what the sheet keeps secret, is drawn as a back."""

    def __init__(self, writer: Writer, viewer: Viewer, theme: Theme) -> None:
        self.writer, self.viewer, self.theme = writer, viewer, theme
        self.localizer, self.program = writer.localizer, writer.program

    def table(self, table: Table) -> Box:
        boards = (
            board_svg.drawn(board, {cell.thing: self._cell(cell) for cell in cells}, self.theme)
            for board, cells in table.boards
            if board_svg.can_be_drawn(board)
        )
        rows = flow((self._row(own, COLUMN) for own in table.rows), COLUMN, 8, 0)
        seats = flow(map(self._seat, table.seats), COLUMN, 6, 0)
        rest = flow([rows, seats], COLUMN, 10, 0)
        return column([self._readings(table.tracks, COLUMN), *boards, rest], 8)

    def _seat(self, seat: Item) -> Box:
        colour, room = self._seat_colour(seat.seat), COLUMN - 8
        rows = flow((self._row(own, room) for own in seat.rows if own.count), room, 8, 0)
        inside = column([self._readings(seat.readings, room), rows])
        if not inside.svg:
            return inside
        name = label(self.localizer.text(seat.thing), _TYPE + 1, colour, bold=True)
        return framed(column([name, inside]), mixed(colour, self.theme.paper, 0.06), colour)

    def _seat_colour(self, seat: int) -> str:
        own = look_of(self.program.players[seat - 1]).colour
        return own or SEAT_COLOURS[(seat - 1) % len(SEAT_COLOURS)]

    def _row(self, things: Row, room: float) -> Box:
        """A zone, or some things of one kind, under their heading."""
        about = things.about
        if isinstance(about, Thing) and directives.mark(about, "nothing") and not things.count:
            return Box()
        inside = self._contents(things, room)
        is_secret = directives.is_secret(self.program, about)
        is_own_name = isinstance(about, Kind) and any(map(self._is_open, things.items))
        named = about.kind if is_secret and isinstance(about, Thing) else about
        heading = "" if is_own_name else heading_of(self.localizer, named, things.count)
        return column([inside, label(heading, _TYPE, self.theme.ink, max(inside.width, 62))], 2)

    def _map(self, tiling: Tiling) -> Box:
        """Each tile as it lies, with a counter for each owner and for all that stands on it."""
        tiles, counters = [], []
        for plot in plots_of(self.viewer, tiling):
            if plot.tile is None:
                continue
            middle, thing = tile_svg.centre_of(tiling, plot.column, plot.row), plot.tile.thing
            is_open, back = self._is_open(plot.tile), tile_svg.blank_art(tiling, self.theme.accent)
            art = tile_svg.tile_art(tiling, thing) if is_open else back
            tiles.append((tile_svg.shown(art, plot.angle), middle))
            spots = [(one, tile_svg.spot_of(tiling, one.thing)) for one in plot.features]
            for item, spot in ((plot.tile, 0j), *spots):
                standing = [self._counter(one, 1) for one in standing_on(item)]
                owner = [board_svg.Counter(self._seat_colour(item.seat), None, str(item.seat))]
                discs = (board_svg.counter(c, 13) for c in owner * bool(item.seat) + standing)
                counters.append((row(discs, 0), middle + tile_svg.turned(spot, plot.angle)))
        return tile_svg.map_of([*tiles, *counters])

    def _contents(self, things: Row, room: float) -> Box:
        if (tiling := self.program.tiling) and things.about is tiling.zone and things.count:
            return self._map(tiling)
        if not things.count:
            return framed(Box(), "none", mixed(self.theme.accent, self.theme.paper, 0.4), _PILE)
        open_ = [item for item in things.items if self._is_open(item) or item.pawns]
        faces = [
            (box, len(list(same))) for box, same in groupby(self._item(i, room) for i in open_)
        ]
        if things.pile or len(faces) > _MOST_FACES:
            return self._stacked(faces[-1][0], things.count) if faces else self._backs(things.count)
        hidden = things.count - len(open_)
        boxes = [self._stacked(box, count) for box, count in faces]
        return flow([*boxes, *([self._backs(hidden)] if hidden else [])], room, 3, 0)

    def _is_open(self, item: Item) -> bool:
        return item.seen and not directives.is_secret(self.program, item.thing)

    def _backs(self, count: int) -> Box:
        number = label(str(count) * (count > 1), 12, self.theme.paper, bold=True)
        back = mixed(self.theme.accent, self.theme.paper, 0.8)
        return self._thick(framed(number, back, self.theme.accent, _PILE), count)

    def _stacked(self, face: Box, count: int) -> Box:
        number = label(f"×{count}" * (count > 1), _TYPE, self.theme.ink, bold=True)
        return row([self._thick(face, count), number], 1, 1)

    def _thick(self, top: Box, count: int) -> Box:
        """With the edges of the cards under it."""
        under = framed(Box(), self.theme.paper, self.theme.accent, (top.width, top.height))
        depth = 2 * min(count - 1, 2)
        layers = [(under, n, n) for n in range(depth, 0, -2)]
        return overlaid(top.width + depth, top.height + depth, [*layers, (top, 0, 0)])

    def _item(self, item: Item, room: float) -> Box:
        """A thing's face, with the pawns that stand on it and all that it holds."""
        thing, rows = item.thing, item.rows
        if rows and all(own.about is thing for own in rows) and not self._is_piece(thing):
            name = icon(thing.icon, 13) if thing.icon else self._name(thing, self.theme.ink, 62)
            marks = row([name, self._readings(item.readings, 62)], 2)
            return column([*(self._contents(own, room) for own in rows), marks], 2)
        face = self._face(item) if self._is_open(item) else self._backs(1)
        face = column([face, *map(self._pawn, item.pawns)], 2)
        left = max(room - face.width - 12, _CARD[0])
        held = [self._contents(r, left) if r.about is thing else self._row(r, left) for r in rows]
        if not held:
            return face
        tint = mixed(self.theme.accent, self.theme.paper, 0.1)
        return framed(row([face, flow(held, left, 4, 0)], 6, 0), tint, "none", pad=3)

    def _is_piece(self, thing: Thing) -> bool:
        return any(thing.kind.is_a(self.program.standard[kind]) for kind in ("card", "token"))

    def _face(self, item: Item) -> Box:
        thing = item.thing
        if (tiling := self.program.tiling) and thing.kind.is_a(tiling.tile):
            return tile_svg.shown(tile_svg.tile_art(tiling, thing))
        emblem = self._emblem(thing)
        ink = look_of(thing).colour or (emblem and look_of(emblem).colour) or self.theme.ink
        written = thing_text(self.writer, thing).parts if thing.parts else ()
        rows = ([icon(run.file, 13) for run in part if isinstance(run, Icon)] for part in written)
        inside = [
            self._name(thing, ink, _CARD[0] + 6),
            icon(self._icon(emblem or thing), 18),
            *(flow(icons, 2 * _CARD[0], 1) for icons in rows),
            self._readings(item.readings, 2 * _CARD[0]),
        ]
        stroke = self._seat_colour(item.seat) if item.seat else self.theme.ink
        least = _CARD if thing.kind.is_a(self.program.standard["card"]) else (_CARD[0], 0)
        return framed(column(inside, 2), self.theme.paper, stroke, least, 3)

    def _emblem(self, thing: Thing) -> Thing | None:
        """For a thing with no icon of its own, one that its fields name, such as its suit."""
        fields = (f for f in thing.kind.all_fields() if isinstance(f.type, ThingType))
        ids = (f.initial(thing.id) for f in fields if f not in self.writer.changing and not f.axis)
        named = (self.program.things[id_] for id_ in ids if isinstance(id_, int))
        return None if thing.icon else next((t for t in named if t and t.icon), None)

    def _icon(self, entity: Entity) -> Path | None:
        return found.file if (found := icon_of(self.writer, entity)) else None

    def _name(self, thing: Thing, colour: str, width: float) -> Box:
        return label(self.localizer.text(thing), _TYPE, colour, width)

    def _pawn(self, item: Item) -> Box:
        colour = self._seat_colour(item.seat) if item.seat else self.theme.ink
        name = self._name(item.thing, colour, 62) if self._is_open(item) else Box()
        return row([board_svg.counter(self._counter(item, 1), 12), name], 2)

    def _readings(self, readings: Iterable[Reading], room: float) -> Box:
        return flow(map(self._reading, readings), room, 5)

    def _reading(self, reading: Reading) -> Box:
        gauge, localizer = reading.gauge, self.localizer
        if reading.value is None or not is_shown(self.program, gauge.field):
            return Box()
        value, about = (
            spoken(self.program, reading.value, gauge.field.type),
            gauge.index or gauge.field,
        )
        if isinstance(value, Thing) and directives.is_secret(self.program, value):
            return Box()
        if isinstance(gauge.field.type, YesNoType):
            said = localizer.text(about)
        elif about.icon:
            said = localizer.text(value)
        elif isinstance(value, Thing) and value.kind.title and gauge.field.owner:
            return row([icon(value.icon, 11), self._name(value, self.theme.accent, 62)], 1)
        else:
            said = localizer.say(
                "play.valued", field=localizer.text(about), value=localizer.text(value)
            )
        return row([icon(about.icon, 12), label(said, _TYPE, self.theme.ink, 200)], 1)

    def _cell(self, cell: Item) -> board_svg.Cell:
        flags = [r.gauge.field for r in cell.readings if r.value and r.gauge.field.flag]
        standing = [*cell.pawns, *(item for own in cell.rows for item in own.items)]
        alike = groupby(standing, lambda item: self._counter(item, 1))
        counters = [self._counter(same[0], len(same)) for _, g in alike if (same := list(g))]
        if cell.seat and not counters and cell.thing.id not in self.viewer.graph.layout.zones:
            player = self.viewer.plan.pieces[self.program.players[cell.seat - 1].id]
            symbol = seat_symbol(player, cell.seat)
            counters = [board_svg.Counter(self._seat_colour(cell.seat), None, symbol)]
        look = board_svg.cell_look(self.writer, cell.thing, flags, tuple(counters))
        return evolve(look, figures=" ".join(map(str, changed_counts(cell))))

    def _counter(self, item: Item, count: int) -> board_svg.Counter:
        thing, is_open = item.thing, self._is_open(item)
        look = look_of(thing if is_open else thing.kind)
        colour = self._seat_colour(item.seat) if item.seat else look.colour or self.theme.ink
        if not is_open:
            return board_svg.Counter(colour, None, "?", count)
        initial = (
            str(item.seat) if thing in self.program.players else self.localizer.text(thing)[:1]
        )
        return board_svg.Counter(colour, self._icon(thing), look.symbol or initial, count)
