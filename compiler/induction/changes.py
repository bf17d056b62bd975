"""What each step that changes a game does to a symbolic store, and when it faults."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import assert_never, cast

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.fixpoint import Reach
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.dataflow.value_set import Values
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import Variable, Zone
from rulewright.compiler.induction.circuit import FALSE, TRUE, Literal
from rulewright.compiler.induction.evaluate import SymbolicEvaluator
from rulewright.compiler.induction.loops import Sweep
from rulewright.compiler.induction.numbers import (
    MOST_CASES,
    MOST_LISTED,
    Guarded,
    Number,
    bounds,
    possible,
)
from rulewright.compiler.induction.store import Listed, Row, Store, as_amount, of_kind, row_of
from rulewright.compiler.induction.zones import MOST_COMPARED
from rulewright.dsl.program.types import NumberType

Change = tuple[Store, Literal, Literal]
"""The variables that a step changes, when it faults, and something that is true after it."""


class TotalOutOfRange(Exception):
    """The sum of a variable's slots was taken to be within the range of one, and may not be."""


class Changer:
    """Leaves out the values that `reach` rules out, and the variables that are not followed."""

    def __init__(
        self, values: SymbolicEvaluator, reach: Reach, watched: frozenset[n.NodeId]
    ) -> None:
        self._read, self._watched = values.followed, watched
        self._values, self._reach = values, reach
        self._numbers, self._circuit = values.numbers, values.circuit
        self._layout, self._focus = values.graph.layout, values.zones.focus
        self._values_of: dict[tuple[Variable, int], Values] = {}

    def of(self, at: n.NodeId, node: n.Set | n.Gather | n.Move | n.Reveal) -> Callable[[], Change]:
        values = self._values

        def reader(expression: e.Expression) -> Callable[[], Number]:
            return values.value(expression, lambda: self._reach.values(expression, at))

        match node:
            case n.Set():
                indices, value = list(map(reader, node.indices)), reader(node.value)
                limits = list(map(reader, _limits_of_gain(node)))
                return lambda: self._set(
                    node.variable,
                    [index() for index in indices],
                    value(),
                    [one() for one in limits],
                )
            case n.Gather():
                exact, vague = (values.items(node.items, how) for how in ("in order", "any"))
                roughly = values.bounded(
                    lambda: Listed(tuple(vague()), values.later(vague), self._is_selection(node)),
                    lambda: Listed(None),
                )
                listed = values.bounded(lambda: Listed(tuple(exact())), roughly)
                return lambda: self._gather(node.target, listed())
            case n.Move():
                thing, zone = reader(node.thing), reader(node.zone) if node.zone else lambda: None
                return lambda: self._move(at, [(TRUE, thing())], zone(), is_one=True)
            case n.Reveal() if self._layout.seen not in self._read:
                return lambda: ({}, FALSE, TRUE)
            case n.Reveal():
                thing, seats = reader(node.thing), reader(node.seats)
                return lambda: self._reveal(thing(), seats(), node.only)
            case _:
                assert_never(node)

    def sweep(self, sweep: Sweep) -> Change | None:
        """Moves all of a list at once, if the loop is at its first item."""
        store, move = self._values.store, self._values.graph.nodes[sweep.move]
        held = store.get(sweep.items)
        assert isinstance(move, n.Move)
        if not isinstance(held, Listed) or held.items is None or not held.is_selection:
            return None
        if row_of(store, sweep.index).slots != (1,):
            return None
        zone = self._values.value(move.zone)() if move.zone else None
        return self._move(sweep.move, held.items, zone, is_one=False)

    def _is_selection(self, node: n.Gather) -> bool:
        """Whether it only picks some of the things in zones, or in lists that were made so."""
        kept = (self._values.store.get(x) for x in variables_in([e.Fold("any", node.items)]))
        are_selections = all(x.is_selection for x in kept if isinstance(x, Listed))
        return are_selections and all(map(_gives_its_members, node.items))

    def any_row(
        self, variable: Variable, old: Row, places: Iterable[int], stored: Values
    ) -> tuple[Row, list[Literal]]:
        """A row in which each of `places` is as it was or has one of the values `stored`, and what
        is known of it."""
        numbers, slots, known = self._numbers, list(old.slots), list[Literal]()
        if not (changed := self._followed(variable, places)):
            return old, known
        for place in changed:
            slots[place], fits = self._any_value(
                slots[place], stored, self._possible(variable, place)
            )
            known.append(fits)
        if old.total is not None:
            slots = [as_amount(numbers, slot) for slot in slots]
            full = 1 if variable in self._values.totals_in_range else variable.size
            total, fits = numbers.unknown(v.between(0, variable.high * full))
            return Row(slots, total), [*known, fits]
        row = Row(slots)
        if variable is self._layout.place:
            rooms = (self._values.zones.has_room(row, zone) for zone in self._layout.zones.values())
            known += filter(None, rooms)
        return row, known

    def _any_value(self, old: Number, stored: Values, every: Values) -> tuple[Number, Literal]:
        numbers = self._numbers
        if v.count(every) > MOST_LISTED or (isinstance(every, range) and len(every) > MOST_CASES):
            return numbers.unknown(every)
        new = {one for one in v.each(every) if one in v.each(stored)}
        if not new:
            return old, TRUE
        if len(new) == v.count(every):
            return numbers.unknown(every)
        if isinstance(old, int):
            return numbers.unknown(v.among([old, *new]))
        number, fits = numbers.unknown(v.among(new))
        if v.count(before := possible(old)) <= len(new) and new.issuperset(v.each(before)):
            return number, fits
        return numbers.select(self._circuit.input(), old, number), fits

    def _followed(self, variable: Variable, places: Iterable[int]) -> list[int]:
        """With the slot of the focus in place of those of loose things."""
        if variable.role != "zone":
            return sorted(places)
        focus, first = self._focus, variable.axes[0].first
        things = {first + place for place in places} - focus.ignored
        own = (k for k, x in enumerate(focus.things) if not things.isdisjoint(v.each(possible(x))))
        kept = sorted(thing - first for thing in things - focus.loose)
        return [*kept, *(variable.size + k for k in own if focus.loose)]

    def _possible(self, variable: Variable, place: int) -> Values:
        if (found := self._values_of.get((variable, place))) is not None:
            return found
        if place >= variable.size:
            slots = map(variable.slot, v.each(possible(self._focus.things[place - variable.size])))
            places = [slot - variable.offset for slot in slots if slot is not None]
            found = v.join_all([self._possible(variable, one) for one in places] or [0])
        else:
            cell = self._reach.store.cells[variable.offset + place]
            found = v.within(cell, min(0, variable.low), max(0, variable.high)) or 0
            found = of_kind(variable, found) if variable.field else found
        if variable is self._layout.place and place < variable.size:
            thing, zones = variable.axes[0].first + place, self._layout.zones
            homes = [
                z for z in v.each(found) if z == 0 or (z in zones and thing in zones[z].accepts)
            ]
            found = v.among(homes or [0])
        self._values_of[variable, place] = found
        return found

    def _set(
        self, variable: Variable, indices: Sequence[Number], value: Number, limits: list[Number]
    ) -> Change:
        """`limits` are numbers that the slot rises by no more than."""
        numbers, circuit = self._numbers, self._circuit
        fits = numbers.within(value, variable.low, variable.high)
        total = self._total(variable, indices, value, limits)
        if total is not None and bounds(total)[1] <= variable.high:
            fits = numbers.compare(">=", value, 0)
        elif total is not None and variable in self._values.totals_in_range:
            raise TotalOutOfRange(variable)
        if not isinstance(variable.type, NumberType):
            fits = circuit.either(fits, numbers.equals(value, 0))
        places = self._values.positions(variable.axes, indices)
        fault = circuit.any([-fits, *(guard for guard, place in places if place is None)])
        if variable.role == "local":
            if fits != TRUE:
                value = numbers.narrowed(
                    value, v.between(min(0, variable.low), max(0, variable.high))
                )
            return {variable: Listed(None) if variable.axes else Row((value,))}, fault, TRUE
        old = row_of(self._values.store, variable)
        if variable not in self._read:
            return {}, fault, TRUE
        slots, known = list(old.slots), TRUE
        if old.total is not None:
            known = numbers.compare(
                "<=", self._values.entry(variable.axes, indices, slots), old.total
            )
        for guard, place in places:
            if place is not None:
                stored = numbers.narrowed(value, self._possible(variable, place))
                stored = numbers.select(guard, stored, slots[place])
                slots[place] = stored if total is None else as_amount(numbers, stored)
        row = Row(slots, total)
        row.known["total before"] = old.total
        return {variable: row}, fault, known

    def _total(
        self, variable: Variable, indices: Sequence[Number], value: Number, limits: list[Number]
    ) -> Number | None:
        """The sum of a row's slots once one of them has this value, if the row keeps its sum."""
        numbers, old = self._numbers, self._values.store.get(variable)
        if variable not in self._read or not isinstance(old, Row) or old.total is None:
            return None
        before = self._values.entry(variable.axes, indices, old.slots)
        gain = numbers.linear(((1, value), (-1, before)))
        total = numbers.linear(((1, old.total), (1, gain)))
        if isinstance(total, int):
            return total
        earlier = cast(Number | None, old.known.get("total before"))
        if earlier is not None and numbers.linear(((1, total), (-1, earlier))) == 0:
            return earlier
        highs = [bounds(numbers.linear(((1, old.total), (1, one))))[1] for one in limits]
        return total._replace(low=0, high=max(1, min([total.high, *highs])))

    def _gather(self, target: Variable, listed: Listed) -> Change:
        items, overflows = listed.items, FALSE
        if items is None or not listed.is_exact or len(items) * target.size > MOST_COMPARED:
            fits = items is not None and listed.is_exact and len(items) < target.size
            overflows = FALSE if fits else self._circuit.input()
        elif len(items) >= target.size:
            overflows = self._numbers.at_least(tuple(g for g, _ in items), target.size)
        return {target: listed}, overflows, TRUE

    def _move(
        self, at: n.NodeId, things: Sequence[Guarded], zone: Number | None, is_one: bool
    ) -> Change:
        numbers, circuit, layout = self._numbers, self._circuit, self._layout
        zone = None if zone is None else numbers.compact(zone)
        targets = [
            (g, layout.zones.get(id)) for g, id in ([] if zone is None else self._zones(zone))
        ]
        by_kind = defaultdict[range, list[Literal]](list)
        for guard, target in targets:
            by_kind[target.accepts if target else range(0)].append(guard)
        faults = [circuit.both(guard, numbers.equals(thing, 0)) for guard, thing in things]
        for accepts, guards in by_kind.items():
            refused = [
                circuit.both(guard, -numbers.within(thing, accepts.start, accepts.stop - 1))
                for guard, thing in things
            ]
            faults.append(circuit.both(circuit.any(guards), circuit.any(refused)))

        def there(place: int, old: Number) -> Number:
            return numbers.narrowed(zone or 0, self._possible(layout.place, place))

        rows: Store = {}
        is_allowed = -circuit.any(faults)
        if layout.place in self._read:
            rows[layout.place] = places = self._stored(layout.place, things, there)
            filled = [(g, one) for g, one in targets if one and at in self._watched]
            rooms = [(g, self._room(places, one, is_one)) for g, one in filled]
        else:
            rooms = [(g, None) for g, one in targets if one and one.capacity < len(one.accepts)]
        faults += [circuit.both(guard, -room) for guard, room in rooms if room]
        faults += [circuit.input()] if any(room is None for _, room in rooms) else []
        if zone is not None and layout.seen in self._read:
            viewers = numbers.one_of([(guard, one.viewers if one else 0) for guard, one in targets])
            turned = [(circuit.both(g, -numbers.among(x, layout.keeps_side)), x) for g, x in things]
            rows[layout.seen] = self._stored(layout.seen, turned, lambda place, old: viewers)
        return rows, circuit.any(faults), is_allowed if layout.place in self._read else TRUE

    def _room(self, places: Row, zone: Zone, is_one: bool) -> Literal | None:
        """Whether a zone had room for a move that has led to these places, if that can be told."""
        zones = self._values.zones
        if (room := zones.has_room(places, zone)) is None and is_one:
            return zones.takes_one_more(row_of(self._values.store, self._layout.place), zone)
        return room

    def _zones(self, zone: Number) -> list[tuple[Literal, int]]:
        """The zones that a number may be, and 0 for whatever else."""
        may_be, equals = v.each(possible(zone)), self._numbers.equals
        found = [(equals(zone, id), id) for id in self._layout.zones if id in may_be]
        if len(found) < len(may_be):
            found.append((-self._circuit.any([guard for guard, _ in found]), 0))
        return found

    def _reveal(self, thing: Number, seats: Number, only: bool) -> Change:
        def now(place: int, old: Number) -> Number:
            return seats if only else self._numbers.operate("|", seats, old)

        return (
            {self._layout.seen: self._stored(self._layout.seen, [(TRUE, thing)], now)},
            FALSE,
            TRUE,
        )

    def _stored(
        self, variable: Variable, things: Sequence[Guarded], new: Callable[[int, Number], Number]
    ) -> Row:
        """A row of places or of viewers, with a `new` value for each of the things."""
        numbers, circuit, focus, axis = self._numbers, self._circuit, self._focus, variable.axes[0]
        slots = list(row_of(self._values.store, variable).slots)
        guards = defaultdict[int, list[Literal]](list)
        for guard, thing in things:
            ids = v.within(possible(thing), axis.first, axis.first + axis.size - 1)
            for place in self._followed(
                variable, (id - axis.first for id in (() if ids is None else v.each(ids)))
            ):
                it = focus.things[place - axis.size] if place >= axis.size else axis.first + place
                guards[place].append(circuit.both(guard, numbers.compare("==", thing, it)))
        if not guards:
            return row_of(self._values.store, variable)
        self._values.charge(len(guards))
        for place, held in guards.items():
            slots[place] = numbers.select(circuit.any(held), new(place, slots[place]), slots[place])
        return Row(slots)


def _gives_its_members(part: e.Comprehension) -> bool:
    """Whether it goes through no zone or list, or through one only, and gives that one's items."""
    members: list[list[e.Expression]] = []
    for clause in part.clauses:
        match clause:
            case e.For(name, _, e.Binary("+", e.Load(variable, (_,)))):
                members.append([e.Load(variable, (name,))])
            case e.Let(name, value) if members and value in members[-1]:
                members[-1].append(name)
    return not members or (len(members) == 1 and part.item in members[0])


def _limits_of_gain(node: n.Set) -> tuple[e.Expression, ...]:
    match node.value:
        case e.Binary("+", own, e.Binary("min", left, right)) if own == e.Load(
            node.variable, node.indices
        ):
            return left, right
        case _:
            return ()
