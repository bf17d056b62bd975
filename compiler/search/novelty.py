"""Measures novelty: whether a state shows anything new.

It does if one of its slots has a value that has not been met so cheaply at the same step of the
rules and with the same things left to do. That turns a product of choices into their sum.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.graph.layout import AT
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.harness import Truths
from rulewright.compiler.search.heuristic import Heuristic
from rulewright.compiler.search.packing import slots_of
from rulewright.compiler.search.relaxed_plan import Plan
from rulewright.compiler.search.state_space import SearchSpace
from rulewright.compiler.wasm.results import States

TO_THE_POINT, BESIDE_THE_POINT, STALE = 0, 1, 2

_TABLE_BITS = 21


class Novelty:
    """Keeps the lowest cost at which each value was met, by a hash. A clash only hides a state."""

    def __init__(self, space: SearchSpace, heuristic: Heuristic, goals: Sequence[Goal]) -> None:
        graph, layout = space.graph, space.graph.layout
        asked = variables_in(goal.condition for goal in goals)
        dull = slots_of([v for v in (*space.inert, *space.clocks) if v not in asked])
        self._control = np.array([AT, *layout.frames])
        self._slots = np.setdiff1d(np.arange(layout.size), np.concatenate((dull, self._control)))
        self._first = np.array(graph.initial, np.int32)[self._slots]
        owners, names = np.zeros(layout.size, np.intp), np.zeros(layout.size, np.bool_)
        for v in (layout.place, *(v for v in layout.variables if v.field)):
            names[v.offset : v.offset + v.size] = holds_things(v) and v is not layout.place
            if v.axes and v.size:
                last = v.axes[-1]
                owners[v.offset : v.offset + v.size] = last.first + np.arange(v.size) % last.size
        self._owners, self._names = owners[self._slots], names[self._slots]
        self._heuristic = heuristic
        self._numbers: dict[Plan | None, int] = {}
        self._asides = np.zeros((64, len(graph.program.things)), np.bool_)
        self._lowest = np.full(1 << _TABLE_BITS, np.iinfo(np.int32).max, np.int32)
        self._salts = np.random.RandomState(0).randint(1, 2**62, layout.size + 2, np.int64) * 2 + 1

    def of(
        self, states: States, plans: list[Plan | None], cost: NDArray[np.int64], going: Truths
    ) -> NDArray[np.int8]:
        """What is new may be only about things that the state's plan has no use for."""
        plan = np.array([self._number(one) for one in plans])
        scene = states.take(self._control, axis=1) @ self._salts[: len(self._control)]
        scene += plan * self._salts[-2]
        values = states.take(self._slots, axis=1)
        changed = np.flatnonzero((values != self._first) & going[:, None])
        rows = changed // max(1, len(self._slots))
        columns, values = changed - rows * len(self._slots), values.ravel()[changed]
        atoms = scene[rows] + self._salts[columns + len(self._control)] * (2 * values + 1)
        rows, atoms = np.concatenate((rows, np.flatnonzero(going))), np.append(atoms, scene[going])
        places = (atoms * self._salts[-1]).view(np.uint64) >> np.uint64(64 - _TABLE_BITS)
        better = np.flatnonzero(cost[rows] < self._lowest[places])
        better = better[np.lexsort((rows[better], cost[rows[better]]))]
        winners = better[np.unique(places[better], return_index=True)[1]]
        self._lowest[places[winners]] = cost[rows[winners]]
        grades = np.full(len(states), STALE, np.int8)
        grades[rows[winners]] = BESIDE_THE_POINT
        # The last atoms are the scenes themselves, which are always to the point.
        grades[rows[winners[winners >= len(changed)]]] = TO_THE_POINT
        new = winners[winners < len(changed)]
        is_aside = self._asides[plan[rows[new]], self._owners[columns[new]]]
        is_aside |= self._asides[plan[rows[new]], values[new] * self._names[columns[new]]]
        grades[rows[new[~is_aside]]] = TO_THE_POINT
        return grades

    def _number(self, plan: Plan | None) -> int:
        if (number := self._numbers.get(plan)) is None:
            number = self._numbers[plan] = len(self._numbers)
            if number == len(self._asides):
                self._asides = np.concatenate((self._asides, np.zeros_like(self._asides)))
            self._asides[number] = self._heuristic.asides(plan)
        return number
