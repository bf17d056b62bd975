"""Searches best first for a witness. It prefers the states nearest the goal, and the novel ones."""

from collections.abc import Callable, Sequence

import numpy as np

from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.heuristic import Heuristic
from rulewright.compiler.search.novelty import STALE, Novelty
from rulewright.compiler.search.packing import slots_of
from rulewright.compiler.search.state_space import Relaxation, SearchSpace
from rulewright.compiler.search.traversal import Moves, PriorityQueue, Rank
from rulewright.compiler.wasm.results import States, Status
from rulewright.dsl.value_classes import evolve, frozen

BATCH = 24
ASIDE = 1.5
"""How many tasks further off a state counts if all that is new in it is beside the point."""
GREEDY, BRISK, THRIFTY = 100.0, 3.0, 1.5
"""Degrees of greed. The first ignores the clock, and so often runs out of time."""
MOST_STALE = 5000
"""How many states that show nothing new are kept, for when those that do run out."""

_NO_PLAN = 1000
_TICK = 8
"""What a unit of a clock track costs, where a unit of any other clock costs 1."""


@frozen
class SearchPath:
    moves: Moves
    spent: int


@frozen
class SearchProblem:
    """This says what a search looks for, and how.

    `greed` is how many units of a clock one task of the plan is worth. Only a way that spends less
    than `under` counts. With no `goals` to stop at, it roams where `heuristic` leads, until it has
    had `enough`. With `patience`, it gives up after so many states that bring it no nearer.
    """

    heuristic: Heuristic
    goals: Sequence[Goal]
    budget: int
    greed: float = GREEDY
    under: int | None = None
    relaxation: Relaxation | None = None
    enough: Callable[[], bool] = lambda: False
    patience: int | None = None


def best_first_search(
    space: SearchSpace, problem: SearchProblem, start: States | None = None, prefix: Moves = ()
) -> SearchPath | None:
    harness, heuristic = space.harness, problem.heuristic
    start = harness.start if start is None else start
    if harness.engine.pauses(start).status[0] > Status.CHANCE:
        return None
    columns = [harness.column[goal] for goal in problem.goals]
    worn = slots_of([clock for clock in space.clocks if clock.axes])
    novelty, limit = Novelty(space, heuristic, problem.goals), harness.states + problem.budget
    costs, spent, depths = [0], [0], [0]
    ranks: dict[int, Rank] = {0: (False, 0.0, 0)}
    traversal = space.traversal(PriorityQueue(BATCH, ranks.pop), start, prefix)
    stale: set[bytes] = set()
    nearest, patience = _NO_PLAN, problem.patience or problem.budget
    hope = harness.states + patience

    def is_spent() -> bool:
        is_full = space.is_full(traversal, len(stale))
        return harness.states >= min(limit, hope) or is_full or problem.enough()

    for batch in space.batches(traversal, is_spent, problem.relaxation):
        parents, drop = batch.parents.tolist(), batch.drop.sum(axis=1)
        total = drop + [spent[parent] for parent in parents]
        in_time = total < problem.under if problem.under is not None else total >= 0
        if len(met := np.flatnonzero(batch.held[:, columns].any(axis=1) & in_time)):
            best = int(met[total[met].argmin()])
            return SearchPath(batch.moves(best), int(total[best]))
        wear = np.maximum(batch.before[:, worn] - batch.after[:, worn], 0).sum(axis=1)
        cost = drop * _TICK + wear + [costs[parent] for parent in parents]
        going = in_time & (batch.status <= Status.CHANCE)
        plans = heuristic.plans(heuristic.marks(batch.after, batch.held))
        grades = novelty.of(batch.after, plans, cost, going)
        rows = np.flatnonzero(going if len(stale) < MOST_STALE else grades < STALE)
        keys, kept = iter(space.packing.keys(batch.after[rows[grades[rows] == STALE]])), []
        for row in rows.tolist():
            if (grade := int(grades[row])) == STALE:
                if (key := next(keys)) in stale:
                    continue
                stale.add(key)
            kept.append(row)
            costs.append(int(cost[row]))
            spent.append(int(total[row]))
            depths.append(depths[parents[row]] + 1)
            left = _NO_PLAN if (plan := plans[row]) is None else plan.bit_count()
            if left < nearest:
                nearest, hope = left, harness.states + patience
            rank = costs[-1] / _TICK + problem.greed * (left + ASIDE * grade)
            ranks[len(costs) - 1] = (grade == STALE, rank, depths[-1])
        traversal.keep(batch.expansion, np.array(kept, np.intp))
    return None


def can_run(space: SearchSpace, problem: SearchProblem, nodes: list[int]) -> bool:
    """Whether the search runs one of these nodes."""
    engine = space.harness.engine
    engine.play([0], space.harness.start, most_moves=0)  # To begin a game clears the marks.

    def has_run() -> bool:
        return bool(engine.ran()[nodes].any())

    best_first_search(space, evolve(problem, enough=has_run))
    return has_run()
