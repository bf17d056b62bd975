"""Where things are, in a symbolic store.

Following each of a deck's cards through each zone would make the circuit too large. So some things
are `loose`: all that is followed of them is one, the `focus`, which stands for any of them. Its
place, and who sees it, are kept after the last slot of their rows. A statement about a piece and
what it holds needs a second such thing.
"""

import typing
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar, cast

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Zone
from rulewright.compiler.induction.circuit import FALSE, TRUE, Literal
from rulewright.compiler.induction.numbers import (
    MOST_COUNTED,
    Arithmetic,
    Cases,
    Guarded,
    Number,
    Opaque,
    Sum,
    of_literal,
    possible,
)
from rulewright.compiler.induction.store import Row, item_at

T = TypeVar("T")

MOST_COMPARED = 150


Others = typing.Literal["anywhere", "at home", "nowhere"]
"""Where the loose things that are not followed are taken to be. Home is where they began."""


class Focus:
    """The `things` that are followed of those that are `loose`, the same all through a game.

    The first is any of them. If there are `pieces`, a second is any other one of those. `is_loose`
    says that this is so. Nothing stands for the things that are `ignored`.
    """

    def __init__(
        self,
        numbers: Arithmetic,
        loose: frozenset[int],
        ignored: frozenset[int] = frozenset(),
        pieces: range = range(0),
    ) -> None:
        self.loose, self.ignored, self._numbers = loose, ignored, numbers
        first, self.is_loose = numbers.unknown(v.among(loose or [0]))
        self.things, self.pieces = [first], pieces
        if pieces:
            second, fits = numbers.unknown(v.among(pieces))
            self.things.append(second)
            differs = numbers.compare("!=", first, second)
            self.is_loose = numbers.circuit.all((self.is_loose, fits, differs))

    def has(self, thing: Number) -> Literal:
        numbers = self._numbers
        return numbers.circuit.any([numbers.compare("==", thing, one) for one in self.things])


class Where(NamedTuple):
    """The zone whose id is `id`. It is made just as the zone `like` is."""

    id: Number
    like: Zone


class Zones:
    """Reads the zones from a row of places."""

    def __init__(self, graph: Graph, numbers: Arithmetic, focus: Focus, others: Others) -> None:
        self._numbers, self._first = numbers, graph.layout.place.axes[0].first
        self.focus, self._others = focus, others
        zones = graph.layout.zones.values()
        self._of_slot = {z.count: (z, -1) for z in zones}
        self._of_slot |= {z.start + i: (z, i) for z in zones for i in range(z.capacity)}
        self._loose = {z.accepts: sorted(focus.loose.intersection(z.accepts)) for z in zones}

    def at(self, index: Number) -> list[tuple[Literal, Where | None, int]]:
        """The zones in which a slot of the contents may lie, and how high: -1 for the size."""
        cases = self._numbers.cases(index)
        groups = defaultdict[object, dict[int, Zone]](dict)
        for _, slot in cases:
            if found := self._of_slot.get(slot):
                zone, height = found
                if zone.accepts.start in self.focus.ignored:
                    raise Opaque
                shape = (
                    slot
                    if self._others == "at home"
                    else (zone.accepts, zone.capacity, zone.ordered, height)
                )
                groups[shape][slot] = zone
        places = []
        for group in groups.values():
            zone, height = self._of_slot[next(iter(group))]
            ids = defaultdict(int, {slot: one.thing.id for slot, one in group.items()})
            guard = self._numbers.circuit.any([g for g, slot in cases if slot in group])
            id = zone.thing.id if len(group) == 1 else self._numbers.mapped(index, ids.__getitem__)
            places.append((guard, Where(id, zone), height))
        if any(slot not in self._of_slot for _, slot in cases):
            return [*places, (-self._numbers.circuit.any([one[0] for one in places]), None, 0)]
        return [*places]

    def is_vague(self, zone: Zone) -> bool:
        """Whether it may hold things that are not followed."""
        return bool(self._loose[zone.accepts]) and self._others == "anywhere"

    def is_sorted(self, zone: Zone) -> bool:
        """Whether `members` has all that it holds, in order."""
        if self._loose[zone.accepts]:
            # A thing that is left at home may be in it beside the focus.
            return zone.capacity == 1 and self._others != "at home"
        return zone.capacity == 1 or not zone.ordered

    def members(self, places: Row, where: Where) -> list[Guarded]:
        """The things that it may hold, each with the literal that says that it does.

        If it `is_vague`, the last is any one of the things in it that are not followed.
        """
        numbers, focus, found = self._numbers, self.focus, self._followed(places, where)
        if self._others != "anywhere":
            return [*found, *((-focus.has(one), one) for one in self._still_there(places, where))]
        if not (loose := self._loose[where.like.accepts]):
            return found
        thing, fits = numbers.unknown(v.among(loose))
        is_other = fits, -focus.has(thing), self._has_others(places, where)
        return [*found, (numbers.circuit.all(is_other), thing)]

    def size(self, places: Row, where: Where) -> Number:
        def count() -> Number:
            numbers, zone = self._numbers, where.like
            if isinstance(where.id, Cases) and (
                len(where.id.values) <= MOST_COUNTED or not self._loose[zone.accepts]
            ):
                return numbers.mapped(where.id, lambda id: self.size(places, Where(id, zone)))
            guards = [guard for guard, _ in self._followed(places, where)]
            if home := self._still_there(places, where):
                gone = [(-1, of_literal(numbers.among(one, home))) for one in self.focus.things]
                return numbers.linear([(len(home), 1), (1, numbers.count(guards)), *gone])
            if not self.is_vague(zone):
                return numbers.count(guards)
            guards.append(self._has_others(places, where))
            if zone.capacity == 1:
                return of_literal(numbers.circuit.any(guards))
            return numbers.some(numbers.circuit.any(guards), zone.capacity)

        return self._kept(places, "size", where, count)

    def has_room(self, places: Row, zone: Zone) -> Literal | None:
        """Whether it holds no more than it can; none if that is not worth working out."""
        if zone.capacity >= len(zone.accepts):
            return TRUE
        if zone.accepts.start in self.focus.ignored:
            return None
        if self.is_vague(zone) or zone.capacity * len(zone.accepts) > MOST_COMPARED:
            return None
        return self._numbers.compare(
            "<=", self.size(places, Where(zone.thing.id, zone)), zone.capacity
        )

    def takes_one_more(self, places: Row, zone: Zone) -> Literal | None:
        """Whether it holds less than it can; none if its things are ignored."""
        if zone.accepts.start in self.focus.ignored:
            return None
        size = self.size(places, Where(zone.thing.id, zone))
        return self._numbers.compare("<", size, zone.capacity)

    def read(self, places: Row, index: Number) -> Number:
        """A slot of the contents: a zone's size, or the thing at some height in it."""
        found: list[Guarded] = []
        for guard, where, height in self.at(index):
            if where is None:
                found.append((guard, 0))
            elif height < 0:
                found.append((guard, self.size(places, where)))
            else:
                at_height = partial(self._at_height, places, where, height)
                found.append((guard, self._kept(places, height, where, at_height)))
        return found[0][1] if len(found) == 1 else Cases(*zip(*found, strict=True))

    def top(self, places: Row, where: Where) -> Number:
        def find() -> Number:
            if self.is_sorted(where.like) and not self.is_vague(where.like):
                return item_at(self._numbers, reversed(self.members(places, where)), 0)
            return self._some_member(places, where)

        return self._kept(places, "top", where, find)

    def regrouped(self, places: Row, number: Number) -> Number:
        """A sum of zones' sizes counts each thing once, in whichever of them it lies."""
        if not isinstance(number, Sum) or len(number.terms) <= len(places.slots):
            return number
        numbers, weights, constant = self._numbers, dict(number.terms), number.constant
        parts: list[tuple[int, Number]] = []
        for place in places.slots:
            guards = [guard for guard, _ in numbers.cases(place)]
            counted = {g for g in guards if weights.get(abs(g)) == (1 if g > 0 else -1)}
            if len(counted) > 1:
                for guard in counted:
                    weights.pop(abs(guard))
                    constant -= guard < 0
                elsewhere = numbers.circuit.any([g for g in guards if g not in counted])
                parts.append((1, numbers.count([-elsewhere])))
        rest = [(weight, numbers.count([literal])) for literal, weight in weights.items()]
        return numbers.linear([(constant, 1), *rest, *parts])

    def own_slot(self, row: Row, thing: Number, followed: Number, values: v.Values) -> Number:
        """A thing's slot in a row that has one for the focus. It is `followed` unless loose."""
        numbers, focus = self._numbers, self.focus
        may_be = v.each(possible(thing))
        if any(one in may_be for one in focus.ignored):
            if isinstance(thing, int):
                raise Opaque
            anywhere = numbers.unknown(values)[0]
            followed = numbers.select(numbers.among(thing, focus.ignored), anywhere, followed)
        if not any(one in may_be for one in focus.loose):
            return followed
        own = list(zip(focus.things, row.slots[-len(focus.things) :], strict=True))
        if self._others == "anywhere" and thing not in focus.things:
            if isinstance(thing, int):
                raise Opaque
            anywhere = numbers.unknown(values)[0]
            followed = numbers.select(numbers.among(thing, focus.loose), anywhere, followed)
        for one, slot in own:
            followed = numbers.select(numbers.compare("==", thing, one), slot, followed)
        return followed

    def _followed(self, places: Row, where: Where) -> list[Guarded]:
        def find() -> list[Guarded]:
            accepts, loose = where.like.accepts, self.focus.loose
            things: list[tuple[Number, Number]] = [
                (places.slots[one - self._first], one) for one in accepts if one not in loose
            ]
            numbers, focus = self._numbers, self.focus.things
            found = [(numbers.compare("==", at, where.id), one) for at, one in things]
            if self._loose[accepts]:
                for one, at in zip(focus, places.slots[-len(focus) :], strict=True):
                    is_there = numbers.compare("==", at, where.id)
                    fits = numbers.among(one, self._loose[accepts])
                    found.append((numbers.circuit.both(is_there, fits), one))
            return [pair for pair in found if pair[0] != FALSE]

        return self._kept(places, "followed", where, find)

    def _still_there(self, places: Row, where: Where) -> list[int]:
        """The loose things that are taken to be in it because they began there."""
        loose = self._loose[where.like.accepts] if self._others == "at home" else []
        return [one for one in loose if places.slots[one - self._first] == where.id]

    def _has_others(self, places: Row, where: Where) -> Literal:
        """Whether it holds a thing that is not followed."""
        circuit = self._numbers.circuit

        def find() -> Literal:
            if isinstance(where.id, int):
                return circuit.input()
            return circuit.any(
                circuit.both(guard, self._has_others(places, Where(id, where.like)))
                for guard, id in self._numbers.cases(where.id)
            )

        return self._kept(places, "others", where, find)

    def _at_height(self, places: Row, where: Where, height: int) -> Number:
        if self.is_sorted(where.like) and height <= MOST_COUNTED:
            return item_at(self._numbers, self.members(places, where), height)
        is_there = self._numbers.compare(">", self.size(places, where), height)
        return self._numbers.select(is_there, self._some_member(places, where), 0)

    def _some_member(self, places: Row, where: Where) -> Number:
        """Any one of the things that it holds, or 0 if it is empty."""
        circuit, members = self._numbers.circuit, self.members(places, where)
        liked = [(circuit.both(circuit.input(), guard), thing) for guard, thing in members]
        return item_at(self._numbers, [*liked, *members], 0)

    def _kept(self, places: Row, what: str | int, where: Where, find: Callable[[], T]) -> T:
        if (key := (what, where.id, self._others)) not in places.known:
            places.known[key] = find()
        return cast(T, places.known[key])
