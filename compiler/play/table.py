"""Works out the table as some seats see it. `web/static/model/table.js` is its twin."""

from __future__ import annotations

from collections.abc import Iterable

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import State
from rulewright.compiler.graph.remarks import Figure
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.zones import contents, depth_of, place_of
from rulewright.compiler.play.table_layout import FieldDisplay, Piece, TableLayout, figure_display
from rulewright.compiler.play.trail import Remarked
from rulewright.compiler.play.visibility import sight
from rulewright.dsl.program.entities import Board, Field, Kind, Thing
from rulewright.dsl.value_classes import frozen


@frozen
class Reading:
    """A reading is the value of a field on the table, or none if that is a secret."""

    gauge: FieldDisplay
    value: int | None


@frozen
class Item:
    """An item is a thing, a cell or a player. One that is not `seen` must be drawn as its back."""

    thing: Thing
    seen: bool
    seat: int
    readings: tuple[Reading, ...]
    rows: tuple[Row, ...]
    pawns: tuple[Item, ...]


@frozen
class Row:
    """A row is a zone, a thing's parts, or things of one kind. A `pile` has only its top one."""

    about: Thing | Kind
    items: tuple[Item, ...]
    count: int
    pile: bool = False
    spread: bool = False


@frozen
class Table:
    tracks: tuple[Reading, ...]
    boards: tuple[tuple[Board, tuple[Item, ...]], ...]
    rows: tuple[Row, ...]
    seats: tuple[Item, ...]


class Viewer:
    """Reads the table off a state, for the seats in the mask `viewers`. `seed` settles the order in
    which hidden things lie where the rules give them none."""

    def __init__(
        self,
        graph: Graph,
        plan: TableLayout,
        state: State,
        viewers: int,
        seed: int,
        remarks: Iterable[Remarked] = (),
    ) -> None:
        self.graph, self.plan, self.state = graph, plan, state
        self.viewers, self.seed = viewers, seed
        self.sees = sight(graph, state, viewers)
        self._seats = {player.id: n for n, player in enumerate(graph.program.players, 1)}
        self._figures: dict[int, dict[Field, int]] = {}
        for remark in remarks:
            if isinstance(remark.about, Figure) and (field := remark.about.field):
                for id, value, mask in zip(*remark.columns, strict=True):
                    if not viewers & ~mask:
                        self._figures.setdefault(id, {})[field] = value
        self._pawns: dict[int, list[int]] = {}
        for id in plan.pawns:
            piece = plan.pieces[id]
            if piece.stands and self._knows(piece.stands) and self._present(piece):
                self._pawns.setdefault(piece.stands.read(state), []).append(id)

    def table(self) -> Table:
        plan = self.plan
        spreads = list(self._spreads())
        laid_out = {item.thing.id for row in spreads for item in row.items}
        loose = [id for id in plan.loose if self._appears(id) and id not in laid_out]

        def loose_rows(seat: int) -> list[Row]:
            return self._by_kind(id for id in loose if self._seat(plan.pieces[id]) == seat)

        return Table(
            tracks=self._readings(plan.tracks),
            boards=tuple((b, tuple(self.item(cell.id) for cell in b.cells)) for b in plan.boards),
            rows=(*spreads, *self._zones(plan.zones, empty=True), *loose_rows(0)),
            seats=tuple(self.item(id, more=loose_rows(n)) for id, n in self._seats.items()),
        )

    def item(self, id: int, within: tuple[int, ...] = (), more: Iterable[Row] = ()) -> Item:
        """`within` is what it is drawn in or on, since two things can hold each other."""
        piece = self.plan.pieces[id]
        seen, path = self.sees(piece.thing), (*within, id)
        rows: list[Row] = []
        if seen and id not in within:
            if id in self.graph.layout.zones:
                rows += [row for row in [self._zone(id, path)] if row.count]
            rows += self._zones(piece.zones, id in self._seats, path)
            rows += self._by_kind(filter(self._appears, piece.parts), path)
        rows += more
        pawns = [] if id in within else self._pawns.get(id, [])
        # A field that names a thing which lies right here would say it twice.
        here = {item.thing.id for row in rows for item in row.items if item.seen}
        readings = self._as_they_count(id, self._readings(piece.gauges)) if seen else ()
        return Item(
            piece.thing,
            seen,
            self._seat(piece),
            tuple(r for r in readings if not (r.gauge.names_a_thing and r.value in here)),
            tuple(rows),
            tuple(self.item(pawn, (*path, pawn)) for pawn in pawns),
        )

    def _as_they_count(self, id: int, own: tuple[Reading, ...]) -> tuple[Reading, ...]:
        """A thing's readings, with each field that the rules add to as it counts."""
        figures = self._figures.get(id, {})
        counted = (Reading(figure_display(field), value) for field, value in figures.items())
        return (*(reading for reading in own if reading.gauge.field not in figures), *counted)

    def opened(self, zone: int) -> Row:
        """All that a zone holds, even if it is a pile."""
        items = tuple(self.item(id) for id in self.lying(zone))
        return Row(self.plan.pieces[zone].thing, items, len(items))

    def lying(self, zone: int) -> list[int]:
        """A zone with no order is kept sorted, which would tell something of its hidden things.

        The settled cards of a shuffled pile lie at their depths, and the others fill the gaps.
        """
        held = contents(self.graph, self.state, zone)
        if self.graph.layout.zones[zone].ordered:
            return held
        pieces = self.plan.pieces
        hidden = [id for id in held if not self.sees(pieces[id].thing)]
        hidden.sort(key=lambda id: (pieces[id].back, Rng.for_game(self.seed, id).state))
        lying = [id for id in held if self.sees(pieces[id].thing)] + hidden
        settled = {depth: id for id in held if (depth := self._depth(id))}
        others = (id for id in lying if not self._depth(id))
        return [settled.get(depth) or next(others) for depth in range(len(held), 0, -1)]

    def _depth(self, id: int) -> int:
        return depth_of(self.graph, self.state, id)

    def _spreads(self) -> Iterable[Row]:
        """A card that stands as a pawn on the thing is laid out after the thing's own."""
        pieces, card = self.plan.pieces, self.graph.program.standard["card"]
        for gauge in self.plan.spreads:
            if (whole := gauge.read(self.state)) and self._knows(gauge):
                visitors = [id for id in self._pawns.get(whole, ()) if id in card.ids]
                parts = [*self.plan.laid_out[whole], *visitors]
                parts = [id for id in parts if self._lies_free(pieces[id])]
                items = tuple(map(self.item, parts))
                yield Row(pieces[whole].thing, items, len(items), spread=True)

    def _zones(self, ids: Iterable[int], empty: bool, within: tuple[int, ...] = ()) -> list[Row]:
        pieces = self.plan.pieces
        rows = {id: self._zone(id, within) for id in ids if self._present(pieces[id])}
        return [r for id, r in rows.items() if r.count or (empty and not pieces[id].look.passing)]

    def _zone(self, id: int, within: tuple[int, ...]) -> Row:
        piece, held = self.plan.pieces[id], self.lying(id)
        drawn = [found for found in held if self._present(self.plan.pieces[found])]
        items = tuple(self.item(found, within) for found in (drawn[-1:] if piece.pile else drawn))
        is_shuffled = self.graph.layout.zones[id].shuffled
        if is_shuffled and len(held) > 1 and items and not self._depth(drawn[-1]):
            # Nobody has looked at the top, so no face is drawn there, even if all are known.
            items = (Item(items[0].thing, False, 0, (), (), ()),) if items[0].seen else items
        return Row(piece.thing, items, len(held), piece.pile)

    def _by_kind(self, ids: Iterable[int], within: tuple[int, ...] = ()) -> list[Row]:
        groups: dict[Kind, list[Item]] = {}
        for item in (self.item(id, within) for id in ids):
            groups.setdefault(item.thing.kind, []).append(item)
        return [Row(kind, tuple(items), len(items)) for kind, items in groups.items()]

    def _appears(self, id: int) -> bool:
        """Whether a thing is drawn by itself, for want of a zone or a cell to draw it in."""
        piece, state = self.plan.pieces[id], self.state
        if not (self._lies_free(piece) and self.sees(piece.thing)):
            return False
        if piece.appears != "once used":
            return piece.appears == "always"
        gauges = [gauge for gauge in (*piece.gauges, piece.owner, piece.stands) if gauge]
        if any(self._knows(g) and g.read(state) != g.initial for g in gauges):
            return True
        zones = self.graph.layout.zones
        return any(state[zones[zone].count] for zone in (id, *piece.zones) if zone in zones)

    def _lies_free(self, piece: Piece) -> bool:
        return not place_of(self.graph, self.state, piece.thing.id) and self._present(piece)

    def _present(self, piece: Piece) -> bool:
        if piece.when and self._knows(piece.when):
            return bool(piece.when.read(self.state)) != piece.look.unless
        return piece.look.shown is not False

    def _readings(self, gauges: Iterable[FieldDisplay]) -> tuple[Reading, ...]:
        found = (Reading(g, g.read(self.state) if self._knows(g) else None) for g in gauges)
        return tuple(reading for reading in found if reading.value != 0 or reading.gauge.steady)

    def _knows(self, gauge: FieldDisplay) -> bool:
        is_revealed = gauge.revealed is not None and self.state[gauge.revealed]
        return bool(is_revealed) or not self.viewers & ~gauge.knowers

    def _seat(self, piece: Piece) -> int:
        if not piece.owner:
            return self._seats.get(piece.thing.id, 0)
        # An owner that never changes is printed on the face, so a back must not show it.
        shows = self.sees(piece.thing) or piece.owner.slot is not None
        known = shows and self._knows(piece.owner)
        return self._seats.get(piece.owner.read(self.state), 0) if known else 0
