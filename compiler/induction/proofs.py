"""Proves what it can of a game's claims, following first little of the game and then more."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from rulewright.compiler.dataflow.fixpoint import Reach
from rulewright.compiler.dataflow.slicing import deciding
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.dataflow.work_charges import most_work
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import MOST_PASSES, MOST_WORK
from rulewright.compiler.induction.abstraction import Abstraction, coarse, fine, read_by
from rulewright.compiler.induction.budget import Budget
from rulewright.compiler.induction.candidates import Samples, guesses
from rulewright.compiler.induction.changes import TotalOutOfRange
from rulewright.compiler.induction.invariants import Doubt, Invariants
from rulewright.compiler.induction.loops import Loops, Play
from rulewright.compiler.induction.store import keeps_total
from rulewright.compiler.induction.termination import most_passes

WORK = 450_000
WORK_AT_ONCE = 200_000
LESS_IF_VAGUE = 4
"""A game that was too intricate to read closely yields only its simplest proofs, so gets less."""


class Induction:
    """Each method gives none if it has a proof, and else its doubt. `samples` are positions at
    which real games waited for a choice."""

    def __init__(
        self,
        story: Story,
        reach: Reach,
        samples: Samples,
        breaches: Sequence[e.Expression],
        effort: int,
    ) -> None:
        self._story, self._graph, self._samples = story, story.graph, samples
        self._loops, self._breaches = Loops(reach), list(breaches)
        self._budget = Budget(
            WORK * effort // (LESS_IF_VAGUE if reach.is_vague else 1), WORK_AT_ONCE * effort
        )
        self._never: set[int] = set()
        self._safe = set(range(len(self._graph.nodes))) - reach.names.keys()
        self._doubts: dict[n.NodeId, Doubt] = {}
        self._is_surveyed = False
        amounts = (x for x in self._graph.layout.variables if keeps_total(x))
        self._are_totals_in_range = all(
            sum(self._graph.initial[x.offset : x.offset + x.size]) <= x.high for x in amounts
        )

    def never(self, breach: int, closely: bool) -> Doubt | None:
        """Whether the breach with this number holds at no choice, and at no ending."""
        doubt = Doubt(too_hard=True)
        for abstraction in self._abstractions([self._breaches[breach]], closely):
            if breach not in self._never:
                doubt = self._attempt(abstraction, frozenset(), closely, breach)
        return None if breach in self._never else doubt

    def no_fault(self, nodes: Iterable[n.NodeId], closely: bool) -> Doubt | None:
        """Whether these nodes never fault, except by taking too long."""
        graph = self._graph
        if not self._is_surveyed:
            self._is_surveyed = True
            every = frozenset(range(len(graph.nodes))) - self._safe
            self._attempt(coarse(graph, []), every, guessing=False)
        nodes = list(nodes)
        for at in nodes:
            if at not in self._safe:
                read = self._around(at)
                for abstraction in self._abstractions(read, closely):
                    followed = abstraction.variables
                    alike = (x for x in nodes if x not in self._safe)
                    watched = frozenset(
                        x for x in alike if read_by(graph, self._around(x)) <= followed
                    )
                    if at not in self._safe:
                        self._attempt(abstraction, watched, guessing=closely, first=at)
            if at not in self._safe:
                return self._doubts.get(at, Doubt(at, too_hard=True))
        return None

    def always_can_stop(self) -> Doubt | None:
        """Whether there is a way to the end from every position."""
        return self._passes("way out")[1]

    def never_too_long(self) -> Doubt | None:
        """Whether play always comes to its next choice or chance within the limits of work."""
        passes, doubt = self._passes("no pause")
        if doubt is not None:
            return doubt
        # Play may begin in the middle of a pass, and end in the middle of another.
        work, turns = most_work(self._graph, {at: count + 2 for at, count in passes.items()})
        return (
            None
            if work <= MOST_WORK and turns <= MOST_PASSES
            else Doubt(max(passes, key=passes.__getitem__, default=None))
        )

    def _passes(self, play: Play) -> tuple[dict[n.NodeId, int], Doubt | None]:
        found = {}
        for at, passes in most_passes(Loops(self._loops.reach, play), self._budget):
            if passes is None:
                return {}, Doubt(at, self._budget.ran_out)
            found[at] = passes
        return found, None

    def _around(self, at: n.NodeId) -> list[e.Expression]:
        """What a node works out and, for a fault, the tests that lead to it."""
        graph = self._graph
        if not isinstance(node := graph.nodes[at], n.Fault):
            own = [e.Load(node.variable)] if isinstance(node, n.Set) else []
            return [*deciding(node), *own]
        before = (graph.nodes[one] for one in graph.rules[node.origin.rule].nodes)
        return [x for one in before if at in n.successors(one) for x in deciding(one)]

    def _abstractions(self, read: list[e.Expression], closely: bool) -> Iterable[Abstraction]:
        return [(fine if closely else coarse)(self._graph, read)]

    def _attempt(
        self,
        abstraction: Abstraction,
        watched: frozenset[n.NodeId],
        guessing: bool,
        breach: int | None = None,
        first: n.NodeId | None = None,
    ) -> Doubt:
        """Notes all that it proves, and gives its doubt about the `breach`."""
        graph, doubt = self._graph, Doubt(too_hard=True)
        stated = {
            number: one
            for number, one in enumerate(self._breaches)
            if read_by(graph, [one]) <= abstraction.variables
            if number == breach or ((guessing or first is not None) and number in self._never)
        }
        guessed = guesses(self._story, abstraction, self._samples, guessing)
        with self._budget.attempt(graph, abstraction) as (values, solver):
            values.are_totals_in_range = self._are_totals_in_range
            try:
                known = Invariants(
                    values, solver, self._loops, watched, list(stated.values()), guessed
                )
            except TotalOutOfRange:
                self._are_totals_in_range = False
                return self._attempt(abstraction, watched, guessing, breach, first)
            for place, number in enumerate(stated):
                if number not in self._never:
                    if (found := known.doubt_about(place)) is None:
                        self._never.add(number)
                    elif number == breach:
                        doubt = found
            for at in sorted(watched, key=lambda at: (at != first, at)):
                if (found := known.doubt_at(at)) is None:
                    self._safe.add(at)
                else:
                    self._doubts[at] = evolve(found, at=at)
                    if at == first:
                        break
        return doubt
