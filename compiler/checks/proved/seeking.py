"""Looking for a witness: best first, and of the best, only those that show something new.

A state is new if one of its slots has a value that has not been met so cheaply at the same step
of the rules and with the same story facts. That turns a product of choices into their sum.
"""

from collections.abc import Sequence
from heapq import heappop, heappush

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from rulewright.compiler.checks.played.goals import Goal
from rulewright.compiler.checks.played.trial import Moves, Truths
from rulewright.compiler.checks.proved.guide import Guide
from rulewright.compiler.checks.proved.packing import slots_of
from rulewright.compiler.checks.proved.space import Batch, Pretence, Space, Tree
from rulewright.compiler.checks.reach.parts import variables_in
from rulewright.compiler.graph.storage import AT
from rulewright.compiler.wasm.results import States, Status

BATCH = 32
GREEDY = 100.0
MOST_STALE = 5000
"""How many states that show nothing new are kept, for when those that do run out."""

_TABLE_BITS = 22
_TICK = 8
"""What a unit of a clock track costs, where a unit of any other clock costs 1."""


@frozen
class Way:
    moves: Moves
    spent: int


@frozen
class Quest:
    """`haste` is how many units of a clock one step of the story is worth. Only a way that spends
    less than `under` counts. With no `goals` to stop at, it roams where `guide` leads."""

    guide: Guide
    goals: Sequence[Goal]
    budget: int
    haste: float = GREEDY
    under: int | None = None
    pretence: Pretence | None = None


def seek(space: Space, quest: Quest, start: States | None = None, prefix: Moves = ()) -> Way | None:
    trial, guide = space.trial, quest.guide
    start = trial.start if start is None else start
    if trial.engine.pauses(start).status[0] > Status.CHANCE:
        return None
    columns = [trial.column[goal] for goal in quest.goals]
    tree, novelty = Tree(prefix), _Novelty(space, quest)
    costs, spent, marks, depths = [0], [0], [0], [0]
    waiting = [(False, 0.0, 0, 0, space.packing.pack(start)[0])]
    stale: set[bytes] = set()
    limit = trial.states + quest.budget
    while waiting and trial.states < limit and len(waiting) < space.room:
        taken = [heappop(waiting)]
        while waiting and len(taken) < BATCH and waiting[0][0] == taken[0][0]:
            taken.append(heappop(waiting))
        states = space.packing.unpack([entry[-1] for entry in taken])
        batch = space.expand(tree, [entry[-2] for entry in taken], states, quest.pretence)
        parents, drop = batch.parents.tolist(), batch.drop.sum(axis=1)
        total = drop + [spent[parent] for parent in parents]
        in_time = total < quest.under if quest.under is not None else total >= 0
        if len(met := np.flatnonzero(batch.held[:, columns].any(axis=1) & in_time)):
            best = int(met[total[met].argmin()])
            return Way(batch.moves(best), int(total[best]))
        cost = drop * _TICK + novelty.wear(batch) + [costs[parent] for parent in parents]
        facts, going = guide.facts(batch.after), in_time & (batch.status <= Status.CHANCE)
        is_new = novelty.of(batch.after, facts, cost, going)
        rows = np.flatnonzero(going if len(stale) < MOST_STALE else is_new)
        now = np.packbits(np.hstack((facts[rows], guide.places(batch.held[rows]))), axis=1)
        counts = facts[rows].sum(axis=1).tolist()
        for i, (row, packed) in enumerate(
            zip(rows.tolist(), space.packing.pack(batch.after[rows]), strict=True)
        ):
            if not is_new[row]:
                if packed in stale:
                    continue
                stale.add(packed)
            parent = parents[row]
            costs.append(int(cost[row]))
            spent.append(int(total[row]))
            marks.append(marks[parent] | int.from_bytes(now[i].tobytes(), "big"))
            depths.append(depths[parent] + 1)
            # A fact that was used up is still a step made, but one that holds is worth more.
            progress = marks[-1].bit_count() + counts[i] / 4
            rank = costs[-1] / _TICK - quest.haste * progress
            number = tree.add(parent, int(batch.move[row]))
            heappush(waiting, (not is_new[row], rank, depths[-1], number, packed))
    return None


class _Novelty:
    """The lowest cost at which each value was met, by a hash. A clash only hides a state."""

    def __init__(self, space: Space, quest: Quest) -> None:
        layout = space.graph.layout
        asked = variables_in(goal.condition for goal in quest.goals)
        dull = slots_of([v for v in (*space.inert, *space.clocks) if v not in asked])
        self._control = np.array([AT, *layout.frames])
        self._slots = np.setdiff1d(np.arange(layout.size), np.concatenate((dull, self._control)))
        self._first = np.array(space.graph.initial, np.int32)[self._slots]
        self._worn = slots_of([clock for clock in space.clocks if clock.axes])
        self._lowest = np.full(1 << _TABLE_BITS, np.iinfo(np.int32).max, np.int32)
        salts = np.random.RandomState(0).randint(1, 2**62, 2 * layout.size + 20_000, np.int64)
        self._salts = salts * 2 + 1

    def wear(self, batch: Batch) -> NDArray[np.int64]:
        lost = batch.before[:, self._worn] - batch.after[:, self._worn]
        worn: NDArray[np.int64] = np.maximum(lost, 0).sum(axis=1)
        return worn

    def of(self, states: States, facts: Truths, cost: NDArray[np.int64], going: Truths) -> Truths:
        context = np.hstack((states.take(self._control, axis=1), facts[:, :20_000]), dtype=np.int64)
        scene = context @ self._salts[len(self._slots) :][: context.shape[1]]
        values = states.take(self._slots, axis=1)
        rows, columns = np.nonzero((values != self._first) & going[:, None])
        atoms = scene[rows] + self._salts[columns] * (
            2 * values[rows, columns].astype(np.int64) + 1
        )
        rows = np.concatenate((rows, np.flatnonzero(going)))
        atoms = np.concatenate((atoms, scene[going]))
        places = (atoms * self._salts[-1]).view(np.uint64) >> np.uint64(64 - _TABLE_BITS)
        better = np.flatnonzero(cost[rows] < self._lowest[places])
        better = better[np.argsort(cost[rows[better]], kind="stable")]
        winners = better[np.unique(places[better], return_index=True)[1]]
        self._lowest[places[winners]] = cost[rows[winners]]
        is_new = np.zeros(len(states), np.bool_)
        is_new[rows[winners]] = True
        return is_new
