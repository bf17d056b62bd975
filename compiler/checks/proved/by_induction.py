"""Settles by induction the claims that no game has broken, where there are too many positions."""

from collections.abc import Callable
from functools import partial

import numpy as np
from attrs import Factory, define

from rulewright.compiler.checks.played.fuzz import sample_states
from rulewright.compiler.dataflow.fixpoint import Reach
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.walk import walk
from rulewright.compiler.induction.invariants import Doubt
from rulewright.compiler.induction.proofs import Induction
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.harness import Harness

GAMES_TO_SAMPLE = 24

CHOICE, RANGE, FAULTS, LOOP = "choice", "range", "faults", "loop"


@define
class Inductions:
    """For each claim that was tried: none if it is proved, and else why it is not."""

    doubts: dict[Goal | str, Doubt | None] = Factory(dict)

    def proves(self, claim: Goal | str) -> bool:
        return claim in self.doubts and self.doubts[claim] is None


def by_induction(
    harness: Harness, reach: Reach, breaches: list[Goal], seed: int, effort: int
) -> Inductions:
    """Each claim is tried one rule at a time before any is tried on the whole game at once."""
    nodes, found = harness.graph.nodes, Inductions()
    met = [state for state, _ in sample_states(harness, seed, GAMES_TO_SAMPLE)]
    samples = np.array(met, np.int32).reshape(len(met), harness.graph.layout.size)
    induction = Induction(
        harness.story, reach, samples, [goal.condition for goal in breaches], effort
    )
    places = {
        RANGE: [at for at, node in enumerate(nodes) if isinstance(node, n.Set)],
        CHOICE: [at for at, node in enumerate(nodes) if isinstance(node, n.Choose)],
        FAULTS: list(range(len(nodes))),
    }
    cheap_first = sorted(enumerate(breaches), key=lambda pair: _effort_for(pair[1]))

    def settle(claim: Goal | str, proof: Callable[[], Doubt | None]) -> None:
        if not found.proves(claim):
            found.doubts[claim] = _better(found.doubts.get(claim), proof())

    def settle_faults(no_fault: Callable[[list[int]], Doubt | None]) -> None:
        def every_step() -> Doubt | None:
            doubt = found.doubts.get(CHOICE) or found.doubts.get(RANGE)
            return doubt or no_fault(places[FAULTS]) or induction.never_too_long()

        for name, watched in places.items():
            if harness.faults.keys().isdisjoint(watched):
                settle(name, every_step if name == FAULTS else partial(no_fault, watched))

    for closely in (False, True):
        for number, goal in cheap_first:
            settle(goal, partial(induction.never_by_rules, number, closely))
    settle(LOOP, induction.always_can_stop)
    for number, goal in cheap_first:
        if (doubt := found.doubts[goal]) and not (doubt.too_hard or doubt.is_early):
            settle(goal, partial(induction.never_with_help, number))
    settle_faults(induction.no_fault_by_rules)
    for closely in (False, True) if induction.economize() else ():
        for number, goal in cheap_first:
            settle(goal, partial(induction.never, number, closely))
        settle_faults(partial(induction.no_fault, closely=closely))
    return found


def _effort_for(goal: Goal) -> tuple[bool, int]:
    """Where things are takes the most work to follow, and a long claim more than a short one."""
    reads_zones = any(variable.role == "zone" for variable in variables_in([goal.condition]))
    return reads_zones, sum(1 for _ in walk([goal.condition]))


def _better(old: Doubt | None, new: Doubt | None) -> Doubt | None:
    """A doubt says more if it did not run out of budget, and then if it points at a step."""
    if old is None or new is None:
        return new
    return min(new, old, key=lambda doubt: (doubt.too_hard, doubt.at is None))
