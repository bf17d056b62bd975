"""Works out what there is to draw of a game, and in which slots of a state to find it.

All that does not depend on the state is settled here, once, for the terminal and the web page.
"""

from collections.abc import Iterator
from functools import cache, partial
from typing import Literal

from rulewright.compiler.dataflow.concealment import is_drawn, keeper_of, titled_modules
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import State
from rulewright.compiler.graph.nodes import Choose
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import plain
from rulewright.dsl.program.display_hints import Look, look_of
from rulewright.dsl.program.entities import Board, Entity, Field, Kind, Thing
from rulewright.dsl.program.revealing import revealed_flag
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.value_classes import frozen

Appearance = Literal["always", "never", "once used"]
"""A thing is used once one of its values has changed, or once it holds something."""


@frozen
class FieldDisplay:
    """This says how one value of a field or track is drawn. With no `slot` it never changes.

    Unless it is `steady` it is drawn only while it is not 0. `knowers` is a mask of seats.
    All know it while the slot `revealed` is set.
    """

    field: Field
    index: Thing | None
    slot: int | None
    initial: int
    steady: bool
    knowers: int
    look: Look
    revealed: int | None = None

    @property
    def names_a_thing(self) -> bool:
        return isinstance(self.field.type, ThingType)

    def read(self, state: State) -> int:
        return self.initial if self.slot is None else state[self.slot]


def figure_display(field: Field) -> FieldDisplay:
    """For a field whose value is not read off the state, since the rules add to it."""
    return FieldDisplay(field, None, None, 0, True, -1, look_of(field))


@frozen
class Piece:
    """This says how one thing is drawn.

    `owner` names its player, and `stands` what it is a pawn on. `zones` are the plain zones that
    were declared for it, and `parts` its other parts. Things whose backs read alike have the same
    `back`. `appears` says whether it is drawn by itself while it lies in no zone. One that is
    `named`, such as a character who carries things, takes no article as a plain zone does.
    """

    thing: Thing
    look: Look
    pile: bool
    gauges: tuple[FieldDisplay, ...]
    owner: FieldDisplay | None
    stands: FieldDisplay | None
    when: FieldDisplay | None
    zones: tuple[int, ...]
    parts: tuple[int, ...]
    back: int
    appears: Appearance
    named: bool


@frozen
class TableLayout:
    """This says how a whole table is drawn. `zones` are the common ones, and `loose` the things
    that are drawn as part of nothing else.

    `spreads` are the tracks that lay out the parts of what they name: those in `laid_out`.
    `unshown` are the zones that are left off the table.
    """

    tracks: tuple[FieldDisplay, ...]
    spreads: tuple[FieldDisplay, ...]
    laid_out: dict[int, tuple[int, ...]]
    zones: tuple[int, ...]
    loose: tuple[int, ...]
    pawns: tuple[int, ...]
    unshown: frozenset[int]
    boards: tuple[Board, ...]
    pieces: dict[int, Piece]


def table_layout(graph: Graph) -> TableLayout:
    return _Planner(graph).plan()


class _Planner:
    def __init__(self, graph: Graph) -> None:
        program = self.program = graph.program
        self.graph = graph
        self.look = cache(look_of)
        self.variables = {
            v.field: v for v in graph.layout.variables if v.field and v.role == "field"
        }
        self.card, self.cell, self.player = (
            program.standard[name] for name in ("card", "cell", "player")
        )
        self.things = [thing for thing in program.things if thing]
        self.titled = titled_modules(program)
        self._drawn = cache(partial(is_drawn, titled=self.titled))
        self.gauges = {thing: tuple(self._gauges(thing)) for thing in self.things}
        choices = (node for node in graph.nodes if isinstance(node, Choose))
        picks = (pick for node in choices for option in node.options for pick, _ in option.picks)
        self.picked = {pick.type.kind for pick in picks if isinstance(pick.type, ThingType)}
        self.piles = {id for id, zone in graph.layout.zones.items() if zone.shuffled}
        self.accepted = {
            id for ids in {z.accepts for z in graph.layout.zones.values()} for id in ids
        }

    def plan(self) -> TableLayout:
        tracks = [
            gauge
            for track in self.program.tracks
            if self._drawn(track)
            for gauge in self._values(track, None)
        ]
        spreads = [gauge for gauge in tracks if gauge.look.parts]
        laid_out = {
            whole.id: self._cards_among(whole.parts)
            for gauge in spreads
            if isinstance(gauge.field.type, ThingType)
            for whole in gauge.field.type.kind.things
        }
        localizer = Localizer(self.program)
        backs: dict[str, int] = {}
        pieces = {}
        for thing in self.things:
            back = plain(localizer.back(thing).plain) if thing.back or thing.kind.back else ""
            pieces[thing.id] = self._piece(
                thing, backs.setdefault(back, len(backs)), laid_out.get(thing.id, ())
            )
        drawn = [thing for thing in self.things if self._on_table(thing)]
        apart = [thing for thing in drawn if not self._nested(thing, laid_out)]
        return TableLayout(
            tracks=tuple(gauge for gauge in tracks if not gauge.look.parts),
            spreads=tuple(spreads),
            laid_out=laid_out,
            zones=tuple(thing.id for thing in apart if self._is_plain_zone(thing)),
            loose=tuple(thing.id for thing in apart if self._may_appear(thing)),
            pawns=tuple(t.id for t in (*self.program.players, *drawn) if pieces[t.id].stands),
            unshown=frozenset(
                thing.id
                for thing in self.things
                if self._is_plain_zone(thing) and not self._on_table(thing)
            ),
            boards=tuple(b for b in self.program.boards if self.look(b.thing).shown is not False),
            pieces=pieces,
        )

    def _piece(self, thing: Thing, back: int, laid_out: tuple[int, ...]) -> Piece:
        look, fields = self.look(thing), thing.kind.all_fields()
        owner, stands = self._owner(thing), next(filter(self._is_pawn, fields), None)
        parts = [part for part in thing.parts if self._on_table(part) and part.id not in laid_out]
        return Piece(
            thing=thing,
            look=look,
            pile=look.pile or thing.id in self.piles,
            gauges=self.gauges[thing],
            owner=self._gauge(owner, thing) if owner else None,
            stands=self._gauge(stands, thing) if stands else None,
            when=self._gauge(look.when, thing) if look.when else None,
            zones=tuple(part.id for part in parts if self._is_plain_zone(part)),
            parts=tuple(part.id for part in parts if self._may_appear(part)),
            back=back,
            named=any(map(thing.kind.is_a, (self.card, self.cell, self.player))),
            appears=self._appearance(thing, stands),
        )

    def _appearance(self, thing: Thing, stands: Field | None) -> Appearance:
        look = self.look(thing)
        if look.shown or (look.when and not look.unless):
            return "always"
        belongs_in_a_zone = thing.id in self.accepted and thing.id not in self.graph.layout.zones
        if belongs_in_a_zone or (stands and not self.look(stands).pawn):
            return "never"
        return "always" if look.when or self._is_fixture(thing) else "once used"

    def _is_fixture(self, thing: Thing) -> bool:
        """Nobody should choose among things blindly. Others, such as a foe, may be a surprise."""
        changes = any(gauge.slot is not None for gauge in self.gauges[thing])
        is_picked = any(kind in self.picked for kind in thing.kind.lineage())
        is_part = thing.parent and not thing.parent.kind.is_a(self.player)
        comes_and_goes = thing.kind.is_a(self.card) or thing.id in self.accepted
        return changes and is_picked and not (is_part or comes_and_goes)

    def _gauges(self, thing: Thing) -> Iterator[FieldDisplay]:
        owner, is_cell = self._owner(thing), thing.kind.is_a(self.cell)
        if owner in self.variables and not self._is_on_a_board(thing):
            owner = None
        for field in thing.kind.all_fields():
            terrain = is_cell and field.flag and field.owner and field.owner.is_a(self.cell)
            marks = self.look(field).colour or self.look(field).symbol
            changes = field in self.variables or self.look(field).shown or terrain or marks
            if changes and field is not owner and self._drawn(field) and not self._is_pawn(field):
                yield from self._values(field, thing)

    def _is_on_a_board(self, thing: Thing) -> bool:
        """There a colour or a mark says who owns it. Elsewhere its owner is said in words."""
        whole, fields = thing.parent, thing.kind.all_fields()
        is_piece = any(thing.kind.is_a(self.program.standard[k]) for k in ("cell", "token"))
        is_feature = whole is not None and whole.kind.is_a(self.card)
        return is_piece or is_feature or any(map(self._is_pawn, fields))

    def _values(self, field: Field, thing: Thing | None) -> list[FieldDisplay]:
        indices: list[Thing | None] = [*field.axis.things] if field.axis else [None]
        return [self._gauge(field, thing, index) for index in indices]

    def _gauge(self, field: Field, thing: Thing | None, index: Thing | None = None) -> FieldDisplay:
        variable = self.variables.get(field)
        slot = variable.slot(*(found.id for found in (thing, index) if found)) if variable else None
        initial = field.initial(thing.id if thing else 0, index.id if index else 0)
        assert isinstance(initial, int)
        counts = isinstance(field.type, NumberType) and not index and not self.look(field).passing
        steady = counts and (thing is None or thing.kind.is_a(self.player) or initial != 0)
        knowers = keeper_of(self.program, thing or index) if field.secret else self.graph.everyone
        flag = revealed_flag(self.program, field)
        marks = self.variables.get(flag) if flag else None
        revealed = marks.slot(*(found.id for found in (thing, index) if found)) if marks else None
        look = self.look(field)
        return FieldDisplay(field, index, slot, initial, steady, knowers, look, revealed)

    def _meant_to_be_seen(self, entity: Entity, look: Look) -> bool:
        """Where a designer gives titles, what has none is book-keeping."""
        if look.shown is not None:
            return look.shown
        return bool(entity.title or entity.icon) or entity.home.module not in self.titled

    def _on_table(self, thing: Thing) -> bool:
        if self._is_plain_zone(thing) and not thing.kind.title:
            return self._meant_to_be_seen(thing, self.look(thing))
        elsewhere = thing.kind.is_a(self.cell) or thing.kind.is_a(self.player)
        return not elsewhere and self.look(thing).shown is not False

    def _is_plain_zone(self, thing: Thing) -> bool:
        standard = self.program.standard
        is_a_piece = any(thing.kind.is_a(standard[name]) for name in ("card", "cell", "player"))
        return bool(thing.kind.holding) and not (is_a_piece or self.gauges[thing])

    def _may_appear(self, thing: Thing) -> bool:
        look = self.look(thing)
        reason = self.gauges[thing] or thing.kind.holding or look.shown or look.when
        return bool(reason) and not self._is_plain_zone(thing)

    def _nested(self, thing: Thing, laid_out: dict[int, tuple[int, ...]]) -> bool:
        """A thing that was merely made for each of a kind, such as a colour, stands apart."""
        whole = thing.parent
        if whole is None:
            return False
        drawn = any(whole.kind.is_a(kind) for kind in (self.player, self.card, self.cell))
        return drawn or whole.id in laid_out or self._may_appear(whole)

    def _cards_among(self, parts: list[Thing]) -> tuple[int, ...]:
        drawn = [part for part in parts if self._on_table(part)]
        cards = [part for part in drawn if part.kind.is_a(self.card)]
        return tuple(part.id for part in cards or drawn)

    def _owner(self, thing: Thing) -> Field | None:
        if thing.kind.is_a(self.player):
            return None
        fields = [field for field in thing.kind.all_fields() if _names(field, self.player)]
        named = [field for field in fields if field.name in ("owner", "player")]
        return next((f for f in named + fields if self.look(f).shown is not False), None)

    def _is_pawn(self, field: Field) -> bool:
        look = self.look(field)
        moves = field in self.variables and _names(field, self.cell)
        return look.pawn or (moves and look.shown is None)


def _names(field: Field, kind: Kind) -> bool:
    return isinstance(field.type, ThingType) and field.type.kind.is_a(kind) and not field.axis
