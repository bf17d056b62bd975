"""Proves what it can of a game's claims, following first little of the game and then more."""

from collections.abc import Iterable, Sequence

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import holds_things, places
from rulewright.compiler.dataflow.fixpoint import Reach
from rulewright.compiler.dataflow.slicing import deciding, variables_in
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.dataflow.work_charges import most_work
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import MOST_PASSES, MOST_WORK, Variable
from rulewright.compiler.graph.walk import walk
from rulewright.compiler.induction.abstraction import Abstraction, coarse, fine, read_by, whole
from rulewright.compiler.induction.budget import Budget
from rulewright.compiler.induction.candidates import Guess, Samples, guesses, lemmas_for
from rulewright.compiler.induction.changes import TotalOutOfRange
from rulewright.compiler.induction.composition import Composition
from rulewright.compiler.induction.invariants import Doubt, Invariants
from rulewright.compiler.induction.loops import Loops, Play
from rulewright.compiler.induction.store import keeps_total
from rulewright.compiler.induction.termination import most_passes
from rulewright.dsl.value_classes import evolve

WORK = 650_000
WORK_AT_ONCE = 300_000
LESS_IF_VAGUE = 2
"""A game that was too intricate to read closely yields only its simplest proofs, so gets less."""
WORK_AT_LAST = 100_000
"""For the whole game as one circuit, which pays only in a small game."""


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
        self._effort = effort
        self._never: set[int] = set()
        self._safe = set(range(len(self._graph.nodes))) - reach.names.keys()
        self._doubts: dict[n.NodeId, Doubt] = {}
        self._is_surveyed = False
        amounts = (x for x in self._graph.layout.variables if keeps_total(x))
        self._totals_in_range = frozenset(
            x
            for x in amounts
            if _is_added_up(self._graph, x)
            if sum(self._graph.initial[x.offset : x.offset + x.size]) <= x.high
        )

    def economize(self) -> None:
        """Keeps no more of the budget than is worth spending on the whole game at once."""
        self._budget.left = min(self._budget.left, WORK_AT_LAST * self._effort)

    def never(self, breach: int, closely: bool) -> Doubt | None:
        """Whether the breach with this number holds at no choice, and at no ending."""
        doubt = Doubt(too_hard=True)
        for abstraction in self._abstractions([self._breaches[breach]], closely):
            if breach not in self._never:
                doubt = self._attempt(abstraction, frozenset(), closely, breach)
        return None if breach in self._never else doubt

    def never_by_rules(self, breach: int, closely: bool, helped: bool = False) -> Doubt | None:
        """As `never`, but one rule at a time. It may be `helped` by the claims that are proved."""
        graph, condition = self._graph, self._breaches[breach]
        stated = [condition, *self._proved(read_by(graph, [condition]) if helped else frozenset())]
        if helped and len(stated) == 1:
            return Doubt(too_hard=True)
        lemmas = lemmas_for(self._story, self._samples, condition)
        read = {atom.variable for one in lemmas for atom, _ in one.clauses[0]}
        chosen = (fine if closely else coarse)(graph, stated)
        abstraction = evolve(chosen, variables=chosen.variables | read)
        if (doubt := self._compose(abstraction, frozenset(), stated, lemmas)) is None:
            self._never.add(breach)
        return doubt

    def no_fault_by_rules(self, nodes: Iterable[n.NodeId], helped: bool = False) -> Doubt | None:
        """As `no_fault`, but one rule at a time."""
        graph, reach, doubtful = self._graph, self._loops.reach, set(nodes) - self._safe
        self._safe.update(at for at in doubtful if _cannot_fault(reach, at))
        if not (watched := frozenset(doubtful - self._safe)):
            return None
        every = whole(graph).variables - {graph.layout.seen}
        stated = self._proved(every if helped else frozenset())
        if helped and not stated:
            return Doubt(too_hard=True)
        abstraction = Abstraction(every | read_by(graph, stated), fine(graph, []).loose)
        if (doubt := self._compose(abstraction, watched, stated, [])) is None:
            self._safe |= watched
        return doubt

    def _proved(self, about: frozenset[Variable]) -> list[e.Expression]:
        """The breaches that are known never to happen, and read one of these variables."""
        proved = (self._breaches[number] for number in sorted(self._never))
        return [one for one in proved if not about.isdisjoint(read_by(self._graph, [one]))]

    def _compose(
        self,
        abstraction: Abstraction,
        watched: frozenset[n.NodeId],
        breaches: list[e.Expression],
        guessed: list[Guess],
    ) -> Doubt | None:
        if self._budget.left <= 0:
            return Doubt(too_hard=True)
        with self._budget.attempt(self._graph, abstraction) as (values, solver):
            values.totals_in_range = self._totals_in_range
            try:
                return Composition(values, solver, self._loops, watched, breaches, guessed).prove()
            except TotalOutOfRange as error:
                self._totals_in_range -= set(error.args)
                return self._compose(abstraction, watched, breaches, guessed)
        return Doubt(too_hard=True)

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
            values.totals_in_range = self._totals_in_range
            try:
                known = Invariants(
                    values, solver, self._loops, watched, list(stated.values()), guessed
                )
                known.play()
            except TotalOutOfRange as error:
                self._totals_in_range -= set(error.args)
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


def _is_added_up(graph: Graph, variable: Variable) -> bool:
    """Whether a step that sets it goes by the sum of its slots, and may keep that in range."""
    steps = (x for x in graph.nodes if isinstance(x, n.Set) and x.variable is variable)
    sums = (x for x in walk([x.value for x in steps]) if isinstance(x, e.Fold | e.Apply))
    return variable in variables_in(sums)


def _cannot_fault(reach: Reach, at: n.NodeId) -> bool:
    """Whether that is plain from the values that a node may meet."""
    match node := reach.graph.nodes[at]:
        case n.Set(variable=variable):
            values = reach.values(node.value, at)
            fits = v.within(values, variable.low, variable.high) is values
            if holds_things(variable) and not isinstance(values, range):
                fits = all(x == 0 or variable.low <= x <= variable.high for x in v.each(values))
            return (
                fits and not places(variable.axes, [reach.values(x, at) for x in node.indices])[1]
            )
        case n.Choose():
            has_seat = node.seat is None or not v.may_be_zero(reach.values(node.seat, at))
            return has_seat and any(not option.clauses for option in node.options)
        case _:
            return isinstance(
                node, n.Say | n.Branch | n.Switch | n.Loop | n.Call | n.Return | n.Reveal
            )
