"""Makes one outcome of a chance out of all the cards that would do as well as each other."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulewright.compiler.dataflow.symmetry import slots_of, traits_of
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, Variable
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import Features
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.dsl.program.types import ListType, ThingType

_CELLS = 1 << 22
"""Of a state's slots that are compared at once."""


class LumpingEngine(Engine):
    """An engine whose chances come up as the first of the things that are alike, for all of them.

    Things are alike if they are in one of the `classes`, the state holds the same of each, they
    lie in no order, and nothing in the state names them. Each move is still a real one.
    """

    def __init__(self, graph: Graph, features: Features, classes: list[list[int]]) -> None:
        super().__init__(graph, features)
        layout, things = graph.layout, len(graph.program.things)
        traits = {id_: traits_of(graph, id_, with_secrets=True) for ids in classes for id_ in ids}
        self._class = np.zeros(things, np.int32)
        self._traits = np.zeros((things, max(map(len, traits.values()), default=0)), np.intp)
        for number, ids in enumerate(classes, 1):
            self._class[ids] = number
        for id_, slots in traits.items():
            self._traits[id_, : len(slots)] = slots
        self._place = np.array([layout.place.slot(id_) or 0 for id_ in range(things)])
        self._is_row = np.zeros(things, np.bool_)
        self._is_row[[id_ for id_, zone in layout.zones.items() if zone.ordered]] = True
        self._draws = np.array([_draws(node) for node in graph.nodes])
        self._naming = sorted({slot for one in layout.variables for slot in _naming_slots(one)})

    def moves(self, states: ArrayLike) -> Numbers:
        given = self._states(states)
        moves = super().moves(given)
        if not self._class.any():
            return moves
        rows = np.flatnonzero(self._draws[given[moves[:, 0], AT]])
        rows = rows[self._class[moves[rows, 1]] > 0]
        pieces = np.array_split(rows, len(rows) * len(self._naming) // _CELLS + 1)
        rows = np.concatenate([one[self._are_free(given, *moves[one, :2].T)] for one in pieces])
        parent, thing, weight = moves[rows].T
        traits = given[parent[:, None], self._traits[thing]]
        keys = np.column_stack([parent, self._class[thing], traits])
        _, first, group = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        moves[rows, 2] = 0
        moves[rows[first], 2] = np.bincount(group.ravel(), weight, len(first))
        return moves[moves[:, 2] > 0]

    def _are_free(self, states: States, parent: Numbers, thing: Numbers) -> NDArray[np.bool_]:
        place = self._place[thing]
        in_a_row = self._is_row[np.where(place, states[parent, place], 0)]
        named = (states[:, self._naming][parent] == thing[:, None]).any(axis=1)
        return np.asarray(~in_a_row & ~named)


def _draws(node: n.Node) -> bool:
    return isinstance(node, n.Chance) and isinstance(node.target.type, ThingType)


def _naming_slots(variable: Variable) -> range:
    """The slots in which it may name a thing. Only a register has no type to go by."""
    type_ = variable.type.item if isinstance(variable.type, ListType) else variable.type
    if variable.role == "local" and isinstance(type_, ThingType):
        return slots_of(variable)
    is_register = variable.role == "flow" and not variable.axes
    if is_register or (variable.role == "field" and isinstance(type_, ThingType)):
        return range(variable.offset, variable.offset + variable.size)
    return range(0)
