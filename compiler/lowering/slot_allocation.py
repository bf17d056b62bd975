"""Where each value is kept: in slots of the state if it can change, else in a table."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate, product
from math import prod
from typing import Literal, assert_never

from rulewright.compiler.dataflow.call_graph import CallGraph
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import layout
from rulewright.compiler.graph.layout import Axis, Layout, Table, Variable, Zone
from rulewright.compiler.graph.simplify import load, lookup
from rulewright.compiler.lowering.limits import MOST_ENTRIES, MOST_SLOTS, too_large
from rulewright.compiler.lowering.piles import OrderPlan
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import types as t
from rulewright.dsl.program.entities import Constant, Field, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

SPARE_ITEMS = 8
"""After the last list of a field, so that a back end may read a little way past any of them."""


@frozen
class ListTables:
    """A field whose values are lists: each is the `items` from its `start`, up to its `stop`."""

    start: Table
    stop: Table
    size: Table
    items: Table


class SlotAllocation:
    """Gives each field and zone its place in the state, or a table if it never changes.

    Slots are handed out once, here. Tables are made when they are first asked for.
    """

    def __init__(self, program: Program, found: CallGraph, plan: OrderPlan) -> None:
        self.program = program
        self.everyone = (1 << len(program.players)) - 1
        self.things = [thing for thing in program.things if thing is not None]
        self.initial = [0] * layout.HEADER
        self._tables: dict[Field, Table] = {}
        self._lists: dict[Field, ListTables] = {}

        last = len(self.things)
        self.ending = Variable("ending", layout.ENDING, (), 0, last, "header")
        self.winners = Variable("winners", layout.WINNERS, (), 0, self.everyone, "header")
        self.variables = [self.ending, self.winners]
        declared = [*program.tracks, *(field for kind in program.kinds for field in kind.fields)]
        rank = {field: place for place, field in enumerate(declared)}
        assigned = sorted(found.assigned, key=lambda f: (rank.get(f, len(rank)), f.span, f.name))
        self.fields = {field: self._field(field) for field in assigned}
        self.zones, self.held = self._zones(plan.stacked)
        accepted = [zone.accepts for zone in self.zones.values()]
        self.place = self._add("place", (_covering(accepted),), (0, last), "zone", self.home_of)
        face_down = [kind.ids for kind in program.kinds if kind.face_down]
        self.keeps_side = frozenset(thing.id for thing in self.things if thing.kind.face_down)
        covered = [z.accepts for z in self.zones.values() if z.viewers != self.everyone]
        hidden = _covering([*face_down, *covered, *found.hidden])
        self.seen = self._add("seen", (hidden,), (0, self.everyone), "zone", self._first_seen)
        self._note_clues_in_sight()
        self._begin_with_a_legacy()
        self.unwinding = (
            self._add("stopping", (), (0, len(found.stops)), "flow", lambda: 0)
            if found.stops
            else None
        )
        self.waiting = self._register("waiting", 0, 2) if found.has_cancel else None
        self.giving_way = self._register("as usual", 0, 1) if found.gives_way else None
        self.replies = {
            hole: (
                self._register(f"changed {hole.name}", *_range_of_local(program, hole.type)),
                self._register(f"who knows changed {hole.name}", 0, self.everyone),
            )
            for hole in found.changed_holes
        }
        self.depth: Variable | None = None
        if piles := [self.zones[pile] for pile in plan.tracked]:
            cards, deepest = _covering(z.accepts for z in piles), max(z.capacity for z in piles)
            stacks = (reversed(z.thing.contents) for z in piles if z.is_stacked)
            depths = {card: depth for stack in stacks for depth, card in enumerate(stack, 1)}
            self.depth = self._add(
                "depth", (cards,), (0, deepest), "flow", lambda card: depths.get(card, 0)
            )

    def layout(self, frames: int, locals_: Iterable[Variable]) -> Layout:
        first, variables = len(self.initial), (*self.variables, *locals_)
        slots = range(first, first + frames)
        return Layout(
            slots.stop,
            variables,
            self.zones,
            self.place,
            self.seen,
            self.keeps_side,
            slots,
            self.depth,
        )

    def read(self, field: Field, *indices: e.Expression) -> e.Expression:
        if field in self.fields:
            return load(self.fields[field], *indices)
        return lookup(self.table(field), *indices)

    def table(self, field: Field) -> Table:
        """The values that a field begins with."""
        if field not in self._tables:
            values = tuple(v if isinstance(v, int) else 0 for v in initial_values(field))
            self._tables[field] = Table(field.name, axes_of(field), values, field)
        return self._tables[field]

    def lists(self, field: Field) -> ListTables:
        if field not in self._lists:
            lists = [v if isinstance(v, tuple) else () for v in initial_values(field)]
            distinct = list(dict.fromkeys(lists))
            starts = dict(zip(distinct, accumulate(map(len, distinct), initial=0), strict=False))
            items, axes = tuple(item for one in distinct for item in one), axes_of(field)
            items += items[-1:] * SPARE_ITEMS
            self._lists[field] = ListTables(
                Table(f"start of {field.name}", axes, tuple(starts[v] for v in lists)),
                Table(f"end of {field.name}", axes, tuple(starts[v] + len(v) for v in lists)),
                Table(f"length of {field.name}", axes, tuple(map(len, lists))),
                Table(field.name, (Axis(0, len(items)),), items, field),
            )
        return self._lists[field]

    def home_of(self, thing: int) -> int:
        """The zone where a thing begins."""
        return self._homes.get(thing, 0)

    @cached_property
    def homes(self) -> Table:
        return table_of("first place", self._homes)

    @cached_property
    def counts(self) -> Table:
        """The slot of each zone's count. Its things lie in the slots that follow."""
        return table_of("slot of zone", {id_: zone.count for id_, zone in self.zones.items()})

    @cached_property
    def ordered(self) -> Table:
        return table_of("in order", {id_: int(zone.ordered) for id_, zone in self.zones.items()})

    @cached_property
    def viewers(self) -> Table:
        return table_of("viewers", {id_: zone.viewers for id_, zone in self.zones.items()})

    @cached_property
    def turning(self) -> Table:
        """Whether a thing is seen as its zone is."""
        turns = {thing.id: int(thing.id not in self.keeps_side) for thing in self.things}
        return table_of("turns over", turns)

    @cached_property
    def seats(self) -> Table:
        return table_of("seat", {p.id: seat for seat, p in enumerate(self.program.players, 1)})

    @cached_property
    def masks(self) -> Table:
        return table_of("seat mask", self._masks)

    @cached_property
    def owners(self) -> Table:
        """The mask of the player whom a thing is or belongs to."""
        return table_of("owner", {thing.id: self._owner(thing) for thing in self.things})

    @cached_property
    def _homes(self) -> dict[int, int]:
        return {held: zone.id for zone in self.things for held in zone.contents}

    @cached_property
    def _masks(self) -> dict[int, int]:
        return {player.id: 1 << seat for seat, player in enumerate(self.program.players)}

    def _owner(self, thing: Thing | None) -> int:
        while thing is not None and thing.id not in self._masks:
            thing = thing.parent
        return 0 if thing is None else self._masks[thing.id]

    def _first_seen(self, thing: int) -> int:
        if thing in self.keeps_side:
            return 0
        return self.zones[home].viewers if (home := self.home_of(thing)) else self.everyone

    def _note_clues_in_sight(self) -> None:
        """A card that somebody sees from the start has given its clues already."""
        if clues := self.program.clues:
            for gift in (gift for gift in clues.gifts if self._first_seen(gift.card.id)):
                (axis,) = (known := self.fields[clues.known]).axes
                self.initial[known.offset + gift.clue.id - axis.first] = 1

    def _begin_with_a_legacy(self) -> None:
        """Until a received value is asked for, it holds one that the answer can be. An analysis
        that knows only which values a slot ever holds then sees no other."""
        campaign = self.program.campaign
        first = dict(campaign.legacies[0]) if campaign.legacies else {}
        for track in (track for track in campaign.asked if track.name in first):
            self.initial[self.fields[track].offset] = first[track.name]

    def _field(self, field: Field) -> Variable:
        axes, (low, high) = axes_of(field), range_of(self.program, field.type)
        self._make_room(prod(axis.size for axis in axes), field.name, field.span)
        variable = Variable(
            field.name, len(self.initial), axes, low, high, "field", field.type, field
        )
        self.initial += self.table(field).values
        self.variables.append(variable)
        return variable

    def _zones(self, stacked: frozenset[int]) -> tuple[dict[int, Zone], Variable]:
        first, zones = len(self.initial), {}
        for thing in self.things:
            if (holding := thing.kind.holding) is None:
                continue
            accepts, count = holding.kind.ids, len(self.initial)
            shuffled = holding.shuffled or thing.id in stacked
            ordered = holding.order == "ordered" and not shuffled
            room = len(accepts) if holding.capacity is None else min(holding.capacity, len(accepts))
            self._make_room(room + 1, thing.name, thing.span)
            viewers = {"up": self.everyone, "down": 0, "owner": self._owner(thing)}[holding.facing]
            zones[thing.id] = Zone(
                thing, accepts, count, count + 1, room, ordered, viewers, shuffled
            )
            held = thing.contents if ordered else sorted(thing.contents)
            self.initial += [len(held), *held] + [0] * (room - len(held))
        axis = Axis(first, len(self.initial) - first)
        self.variables.append(Variable("zones", first, (axis,), 0, len(self.things), "zone"))
        return zones, self.variables[-1]

    def _add(
        self,
        name: str,
        axes: tuple[Axis, ...],
        limits: tuple[int, int],
        role: Literal["zone", "flow"],
        first_value: Callable[..., int],
    ) -> Variable:
        self.variables.append(Variable(name, len(self.initial), axes, *limits, role))
        self.initial += [first_value(*at) for at in product(*map(indices_of, axes))]
        return self.variables[-1]

    def _register(self, name: str, low: int, high: int) -> Variable:
        """One slot by which a rule tells another something: see `interventions.py`."""
        return self._add(name, (), (min(low, 0), high), "flow", lambda: 0)

    def _make_room(self, size: int, name: str, span: Span) -> None:
        if len(self.initial) + size > MOST_SLOTS:
            raise too_large(
                Message("lowering.position-too-large", name=name, most=MOST_SLOTS),
                span,
                Message("lowering.zones-need-room"),
            )


def axes_of(field: Field) -> tuple[Axis, ...]:
    kinds = (kind for kind in (field.owner, field.axis) if kind is not None)
    return tuple(Axis(kind.ids.start, len(kind.ids)) for kind in kinds)


def indices_of(axis: Axis) -> range:
    return range(axis.first, axis.first + axis.size)


def initial_values(field: Field) -> list[Constant]:
    owners, indices = (kind.ids if kind else range(1) for kind in (field.owner, field.axis))
    if len(owners) * len(indices) > MOST_ENTRIES:
        message = Message("lowering.field-too-large", name=field.name, most=MOST_ENTRIES)
        raise too_large(message, field.span, Message("lowering.one-for-each-pair"))
    return [field.initial(owner, index) for owner in owners for index in indices]


def range_of(program: Program, type_: t.Type) -> tuple[int, int]:
    """The least and the greatest value of a type."""
    match type_:
        case t.NumberType():
            return type_.low, type_.high
        case t.YesNoType():
            return 0, 1
        case t.TextType():
            return 0, len(program.texts) - 1
        case t.ThingType(kind=kind):
            return (kind.ids[0], kind.ids[-1]) if kind.ids else (0, 0)
        case t.ZoneType():
            return 0, len(program.things) - 1
        case t.ListType():
            return range_of(program, type_.item)
        case _:
            assert_never(type_)


def _range_of_local(program: Program, type_: t.Type) -> tuple[int, int]:
    return range_of(program, t.NUMBER if isinstance(type_, t.NumberType) else type_)


def table_of(name: str, values: dict[int, int]) -> Table:
    """A table with these values, and 0 at every other index."""
    axis = _covering(range(key, key + 1) for key, value in values.items() if value)
    return Table(name, (axis,), tuple(values.get(index, 0) for index in indices_of(axis)))


def _covering(ranges: Iterable[range]) -> Axis:
    ends = [end for ids in ranges if ids for end in (ids[0], ids[-1])]
    return Axis(min(ends), max(ends) - min(ends) + 1) if ends else Axis(1, 0)
