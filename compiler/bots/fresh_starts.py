"""Finds out whether a story starts afresh when its clock runs out, and what is kept if it does."""

from collections.abc import Sequence

import numpy as np

from rulewright.compiler.bots.tasks import Tasks
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import AT, FAULT
from rulewright.compiler.graph.rng import mix
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.results import Numbers
from rulewright.dsl.value_classes import frozen

MOST_MOVES = 200


@frozen
class Attempt:
    """One winding of the clock. The game ends with it if it `is_last`, and the milestones that are
    `kept` outlast it. In it the group has `given_up` some that were too hard. Those that it has
    `put_off` are of the place where it still is."""

    is_last: bool = True
    kept: frozenset[int] = frozenset()
    given_up: frozenset[int] = frozenset()
    put_off: frozenset[int] = frozenset()


class FreshStarts:
    """It plays on from a copy of the position, with every flag set and the clock nearly out."""

    def __init__(self, engine: Engine, tasks: Tasks, clocks: Sequence[int]) -> None:
        """`clocks` are the slots of the game's own."""
        self._engine, self._tasks, self._clocks = engine, tasks, list(clocks)
        initial = np.array(engine.graph.initial, np.int32)
        self._full = initial[self._clocks]
        flags = [one for one in tasks.milestones if one.is_flag]
        self._flags = [test.slots[0] for one in flags for test in one.tests]
        self._set = 1 - initial[self._flags]

    def time_left(self, state: Numbers) -> int:
        return int(state[self._clocks].sum())

    def attempt(self, world: Numbers, before: Attempt) -> Attempt:
        """The one that begins in this position."""
        kept = self._kept(world)
        return Attempt(True, before.kept) if kept is None else Attempt(False, kept)

    def _kept(self, world: Numbers) -> frozenset[int] | None:
        """The flags that would outlast the clock, as milestones. None if the game would end."""
        state, is_running_out = world, False
        for move in range(MOST_MOVES if self._clocks else 0):
            node = self._engine.graph.nodes[state[AT]]
            if state[FAULT] or not isinstance(node, n.Choose | n.Chance):
                break
            is_full = (state[self._clocks] >= self._full).all()
            if is_running_out and is_full:
                held = np.flatnonzero(self._tasks.held(state)).tolist()
                return frozenset(one for one in held if self._tasks.milestones[one].is_flag)
            if not (is_running_out or is_full):
                state, is_running_out = state.copy(), True
                state[self._clocks], state[self._flags] = 1, self._set
            state = self._engine.advance([mix(move)], state[None])[1][0]
        return None
