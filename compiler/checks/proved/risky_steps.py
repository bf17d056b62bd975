"""Finds real games that run a given rule, by turning off from a game that is known to win."""

from collections.abc import Iterator

import numpy as np

from rulewright.compiler.dataflow.preconditions import Fact
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.compiler.graph.nodes import RuleId
from rulewright.compiler.search.best_first import SearchProblem, best_first_search
from rulewright.compiler.search.heuristic import Heuristic
from rulewright.compiler.search.state_space import Batch, SearchSpace
from rulewright.compiler.search.traversal import Moves
from rulewright.compiler.wasm.results import Status

STATES_TO_RUN = 4000
MOST_TIMES = 6


def games_that_run(space: SearchSpace, rule: RuleId, effort: int) -> Iterator[Moves]:
    """A game that has just run the rule, then one that goes on to run it again, and so on."""
    harness, story, written = space.harness, space.harness.story, space.graph.rules[rule]
    assert written.source
    owners = story.bodies.of[written.source].owners
    if not owners:
        return
    asked = (link.fact for link in story.at[owners[0]] if link.verb == "needs")
    aim = Link(owners[0], "gives", Fact(owners[0], None), written.span, tuple(asked))
    heuristic, winning = Heuristic(harness, [aim]), harness.witnesses[harness.win]
    states = harness.along(winning)[:-1]
    plans = heuristic.plans(
        heuristic.marks(states, harness.holding(states, harness.engine.pauses(states).status))
    )
    nearest = min(
        range(len(plans)),
        key=lambda made: (plans[made] is None, (plans[made] or 0).bit_count()),
        default=0,
    )
    moves: Moves | None = winning[:nearest]
    for times in range(MOST_TIMES):
        budget = STATES_TO_RUN * effort // (8 if times else 1)
        if (
            moves is None
            or (moves := _running(space, heuristic, written.entry, moves, budget)) is None
        ):
            return
        yield moves


def _running(
    space: SearchSpace, heuristic: Heuristic, node: int, prefix: Moves, budget: int
) -> Moves | None:
    harness, found = space.harness, list[Moves]()
    engine, start = harness.engine, harness.along(prefix)[-1:]

    def clear_marks() -> None:
        engine.play([0], harness.start, most_moves=0)

    def watch(batch: Batch) -> None:
        rows = np.flatnonzero(batch.status <= Status.CHANCE) if engine.ran()[node] else ()
        for row in rows:
            clear_marks()
            engine.step(batch.before[row : row + 1], batch.move[row : row + 1])
            if engine.ran()[node]:
                found.append(batch.moves(int(row)))
                return

    clear_marks()
    watchers, space.watchers = space.watchers, [watch]
    best_first_search(
        space, SearchProblem(heuristic, [], budget, enough=lambda: bool(found)), start, prefix
    )
    space.watchers = watchers
    return found[0] if found else None
