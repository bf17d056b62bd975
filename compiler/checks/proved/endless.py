"""A game that went on too long: is it only slow, or can it no longer end?"""

from bisect import bisect_left

from rulewright.compiler.checks.played.trial import Moves, Trial
from rulewright.compiler.checks.proved.exhaustive import sweep
from rulewright.compiler.checks.proved.space import Space
from rulewright.compiler.checks.reach.flow import Reach, budget_for
from rulewright.compiler.graph.storage import AT
from rulewright.dsl.diagnostics import Diagnostic

STATES = 20_000


def endless(space: Space, moves: Moves, effort: int) -> Moves | None:
    """The game up to the first point from which it provably cannot end."""
    graph, states = space.graph, space.trial.along(moves)

    def is_trapped(made: int) -> bool:
        swept = sweep(space, STATES * effort, states[made : made + 1], moves[:made])
        if swept.complete or swept.stops:
            return not swept.stops
        reach = Reach(graph, state := states[made].tolist(), budget_for(graph, effort))
        reach.resume(state)
        reach.run()
        return not reach.endings

    if not is_trapped(len(moves)):
        return None
    return moves[: bisect_left(range(len(moves)), True, key=is_trapped)]


def cannot_end(trial: Trial, moves: Moves) -> Diagnostic:
    return Diagnostic(
        "cannot-end",
        "once play has come to this step, the game can never end",
        trial.graph.nodes[trial.along(moves)[-1, AT]].origin.span,
        hint="give it a way out",
    )
