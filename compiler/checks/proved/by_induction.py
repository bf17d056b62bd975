"""Settles by induction the claims that no game has broken, where there are too many positions."""

import numpy as np
from attrs import Factory, define

from rulewright.compiler.checks.played.fuzz import sample_states
from rulewright.compiler.dataflow.fixpoint import Reach
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.graph import nodes as n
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
    """Each claim is tried coarsely before any is tried closely, as they share a budget."""
    nodes, found = harness.graph.nodes, Inductions()
    met = [state for state, _ in sample_states(harness, seed, GAMES_TO_SAMPLE)]
    samples = np.array(met, np.int32).reshape(len(met), harness.graph.layout.size)
    induction = Induction(
        harness.story, reach, samples, [goal.condition for goal in breaches], effort
    )
    places = {
        CHOICE: [at for at, node in enumerate(nodes) if isinstance(node, n.Choose)],
        RANGE: [at for at, node in enumerate(nodes) if isinstance(node, n.Set)],
        FAULTS: list(range(len(nodes))),
    }
    # Where things are takes the most work to follow, so the claims about that come last.
    cheap_first = sorted(enumerate(breaches), key=lambda pair: _reads_zones(pair[1]))
    for closely in (False, True):
        for number, goal in cheap_first:
            if not found.proves(goal):
                found.doubts[goal] = _better(
                    found.doubts.get(goal), induction.never(number, closely)
                )
        if not closely:
            found.doubts[LOOP] = induction.always_can_stop()
        for name, watched in places.items():
            if found.proves(name) or not harness.faults.keys().isdisjoint(watched):
                continue
            doubt = found.doubts.get(CHOICE) or found.doubts.get(RANGE) if name == FAULTS else None
            doubt = doubt or induction.no_fault(watched, closely)
            if name == FAULTS and doubt is None:
                doubt = induction.never_too_long()
            found.doubts[name] = _better(found.doubts.get(name), doubt)
    return found


def _reads_zones(goal: Goal) -> bool:
    return any(variable.role == "zone" for variable in variables_in([goal.condition]))


def _better(old: Doubt | None, new: Doubt | None) -> Doubt | None:
    """A doubt that points at a step says more than one that only ran out of budget."""
    return old if old and new and new.too_hard and not old.too_hard else new
