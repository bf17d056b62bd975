"""The abstract state: every value that each slot has had so far, and which nodes read each slot."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import prod

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.value_set import Values
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Axis, Variable, Zone
from rulewright.compiler.graph.nodes import NodeId
from rulewright.dsl.program.types import LARGEST, SMALLEST, ListType, ThingType, ZoneType

PATIENCE = 3
"""How often a number may gain values before it is taken to run through its whole range."""

_ZONES = "zones"


class AbstractState:
    """The possible values of each slot. When one gains a value, its readers are `woken`.

    `reader` is the node, or the remembered call of a function, that is being worked out. A zone's
    slots are one cell, since order is not followed. `lists` has the length and the items of each
    list that a rule keeps.
    """

    def __init__(self, graph: Graph, state: Sequence[int]) -> None:
        self.cells: list[Values] = list(state)
        self.lists: dict[Variable, tuple[Values, Values]] = {}
        self.calls: dict[Hashable, Values] = {}
        self.reader: Hashable = None
        self.readers: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        self.woken: dict[NodeId, None] = {}
        self._growth: Counter[Hashable] = Counter()
        self._joined: defaultdict[Hashable, dict[Hashable, Values]] = defaultdict(dict)
        """What each read of several slots gave, until a slot of its group gains a value."""
        self._home = list(range(len(state)))
        for zone in graph.layout.zones.values():
            slots = range(zone.start, zone.start + zone.capacity)
            self._home[slots.start : slots.stop] = [zone.start] * zone.capacity
            if state[zone.count]:
                self.cells[zone.start] = v.among([0, *(state[slot] for slot in slots)])
                self.cells[zone.count] = v.between(0, zone.capacity)

    def read_slot(self, slot: int) -> Values:
        slot = self._home[slot]
        self.readers[slot].add(self.reader)
        return self.cells[slot]

    def read(self, variable: Variable, indices: Sequence[Values]) -> Values:
        if variable.role == "local":
            self.readers[variable].add(self.reader)
            length, items = self.lists.get(variable, (0, 0))
            if indices[0] == 0:
                return length
            if not v.may_be_zero(indices[0]):
                return items
            # As a range, the lengths would take in every thing between them and the items.
            return v.join(items, v.among(v.each(length)) if v.count(length) < 1000 else length)
        group = _ZONES if variable.role == "zone" else variable
        joined, key = self._joined[group], (variable, *indices)
        if key not in joined:
            found, strays = places(variable.axes, indices)
            if len(found) == 1 and not strays:
                return self.read_slot(variable.offset + found[0])
            held = {self.cells[self._home[variable.offset + place]] for place in found}
            joined[key] = v.join_all(held | {0} if strays else held)
        self.readers[group].add(self.reader)
        return joined[key]

    def write(self, variable: Variable, indices: Sequence[Values], values: Values) -> bool:
        """Whether the indices can lie on their axes."""
        found, _ = places(variable.axes, indices)
        if variable.role == "local":
            self.keep(variable, values if 0 in found else 0, values if any(found) else 0)
            return bool(found)
        for place in found:
            slot = self._home[variable.offset + place]
            old = self.cells[slot]
            if old != values and (new := self.grown(slot, variable, old, values)) is not old:
                self.add(slot, new, _ZONES if variable.role == "zone" else variable)
        return bool(found)

    def keep(self, variable: Variable, length: Values, items: Values) -> None:
        old = self.lists.get(variable, (0, 0))
        new = (v.join(old[0], length), self.grown(variable, variable, old[1], items))
        if new != old:
            self.lists[variable] = new
            self._wake(variable)

    def put(self, zone: Zone, things: Values) -> None:
        self.add(zone.start, things, _ZONES)
        self.add(zone.count, v.between(0, zone.capacity), _ZONES)

    def add(self, slot: int, values: Values, group: Hashable) -> None:
        old = self.cells[slot]
        if (new := v.join(old, values)) is not old:
            self.cells[slot] = new
            self._joined.pop(group, None)
            self._wake(slot)
            self._wake(group)

    def grown(
        self, key: Hashable, variable: Variable, old: Values, more: Values, counts: bool = False
    ) -> Values:
        """`old` with `more`. What keeps growing jumps to its limit, so that the analysis ends soon.

        Things do not jump, since which of them a variable can hold is the point, unless the
        variable `counts` through them.
        """
        new = v.join(old, more)
        if new is old or (holds_things(variable) and not counts):
            return new
        self._growth[key] += 1
        if self._growth[key] <= PATIENCE:
            return new
        (was_low, was_high), (low, high) = v.bounds(old), v.bounds(new)
        if low < was_low:
            low = variable.low if variable.low <= low else SMALLEST
        if high > was_high:
            high = variable.high if high <= variable.high else LARGEST
        whole = v.between(low, high)
        return v.among(v.each(whole)) if holds_things(variable) and v.count(whole) < 1e5 else whole

    def _wake(self, key: Hashable) -> None:
        for reader in self.readers.pop(key, ()):
            if isinstance(reader, int):
                self.woken[reader] = None
            elif self.calls.pop(reader, None) is not None:
                self._wake(reader)


class RecordingState(AbstractState):
    """Has the values of another state, and notes the `slots` that are read of it."""

    def __init__(self, graph: Graph, other: AbstractState) -> None:
        super().__init__(graph, graph.initial)
        self.cells, self.lists, self.slots = other.cells, other.lists, set[int]()

    def read_slot(self, slot: int) -> Values:
        self.slots.add(slot)
        return super().read_slot(slot)

    def read(self, variable: Variable, indices: Sequence[Values]) -> Values:
        if variable.role != "local":
            self.slots.update(variable.offset + k for k in places(variable.axes, indices)[0])
        return super().read(variable, indices)


def holds_things(variable: Variable) -> bool:
    held = variable.type.item if isinstance(variable.type, ListType) else variable.type
    return isinstance(held, ThingType | ZoneType)


def places(axes: Sequence[Axis], indices: Sequence[Values]) -> tuple[Sequence[int], bool]:
    """Where the indices may lie in a variable or table, and whether one may be off its axis."""
    found, strays = [0], False
    for axis, index in zip(axes, indices, strict=True):
        on_axis = v.within(index, axis.first, axis.first + axis.size - 1)
        if on_axis is None:
            return (), True
        strays = strays or on_axis is not index
        along = v.each(on_axis)
        found = [place * axis.size + i - axis.first for place in found for i in along]
    return found, strays


def combinations(alternatives: Sequence[Values]) -> int:
    return prod(v.count(values) for values in alternatives)
