"""Visiting every state that can follow one, nearest first. States are compared, not hashed."""

from collections import deque

import numpy as np
from attrs import frozen

from rulewright.compiler.checks.played.goals import Goal
from rulewright.compiler.checks.played.trial import Moves
from rulewright.compiler.checks.proved.space import Pretence, Space, Tree
from rulewright.compiler.wasm.results import States, Status

BATCH = 256


@frozen
class Swept:
    """If it is `complete`, what it did not meet cannot happen. A game `stops` by ending or fault."""

    complete: bool
    states: int
    stops: bool


def sweep(
    space: Space,
    budget: int,
    start: States | None = None,
    prefix: Moves = (),
    until: Goal | None = None,
    pretence: Pretence | None = None,
) -> Swept:
    """It gives up, incomplete, past `budget` states or on meeting `until`."""
    trial = space.trial
    start = trial.start if start is None else start
    if trial.engine.pauses(start).status[0] > Status.CHANCE:
        return Swept(True, 1, True)
    tree, seen, stops = Tree(prefix), set(space.essence.pack(start)), False
    waiting = deque([(0, space.packing.pack(start)[0])])
    while waiting and len(seen) <= min(budget, space.room):
        numbers, packed = zip(
            *(waiting.popleft() for _ in range(min(BATCH, len(waiting)))), strict=True
        )
        batch = space.expand(tree, numbers, space.packing.unpack(packed), pretence)
        if until and batch.held[:, trial.column[until]].any():
            return Swept(False, len(seen), True)
        going = np.flatnonzero(batch.status <= Status.CHANCE)
        stops = stops or len(going) < len(batch.status)
        fresh = []
        for row, key in zip(going.tolist(), space.essence.pack(batch.after[going]), strict=True):
            if key not in seen:
                seen.add(key)
                fresh.append(row)
        steps = zip(batch.parents[fresh].tolist(), batch.move[fresh].tolist(), strict=True)
        added = [tree.add(parent, move) for parent, move in steps]
        waiting.extend(zip(added, space.packing.pack(batch.after[fresh]), strict=True))
    return Swept(not waiting, len(seen), stops)
