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
from rulewright.compiler.induction.abstraction import (
    Abstraction,
    coarse,
    fine,
    narrowed,
    read_by,
    whole,
)
from rulewright.compiler.induction.budget import Budget
from rulewright.compiler.induction.candidates import Guess, Samples, gate_lemmas, guesses
from rulewright.compiler.induction.changes import TotalOutOfRange
from rulewright.compiler.induction.composition import Composition
from rulewright.compiler.induction.conservation import Shares, by_shares
from rulewright.compiler.induction.invariants import Doubt, Invariants
from rulewright.compiler.induction.lemmas import Lemmas, placement_lemmas
from rulewright.compiler.induction.loops import Loops, Play
from rulewright.compiler.induction.store import keeps_total
from rulewright.compiler.induction.termination import most_passes
from rulewright.dsl.value_classes import evolve

WORK = 1_200_000
WORK_AT_ONCE = 400_000
WORK_AT_LAST = 100_000
SMALL_GAME = 300
"""The whole game as one circuit pays only if it has no more nodes than this."""
MOST_PIECES = 40
"""If a claim is about no more things than this, and each has fields, each of them is followed."""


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
        self._budget = Budget(WORK * effort, WORK_AT_ONCE * effort)
        self._slots = [reach.slots_read([breach]) for breach in breaches]
        self._restated = [by_shares(self._graph, breach) for breach in breaches]
        self._tried: dict[object, Doubt | None] = {}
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

    def economize(self) -> bool:
        """Keeps no more of the budget than is worth spending on the whole game at once, and says
        whether any is."""
        self._budget.left = min(self._budget.left, WORK_AT_LAST * self._effort)
        return len(self._loops.reach.names) <= SMALL_GAME * self._effort

    def never(self, breach: int, closely: bool) -> Doubt | None:
        """Whether the breach with this number holds at no choice, and at no ending."""
        doubt = Doubt(too_hard=True)
        for abstraction in self._abstractions([self._breaches[breach]], closely):
            if breach not in self._never:
                doubt = self._attempt(abstraction, frozenset(), closely, breach)
        return None if breach in self._never else doubt

    def never_by_rules(self, breach: int, closely: bool) -> Doubt | None:
        """As `never`, but one rule at a time, and with the lemmas that sample games suggest."""
        lemmas = placement_lemmas(self._graph, self._samples, self._slots[breach])
        return self._never_by_rules(breach, closely, self._restated[breach], lemmas)

    def never_with_help(self, breach: int) -> Doubt | None:
        """The same with the claims that are proved, in place of those lemmas."""
        numbers = (breach, *self._proved(self._slots[breach]))
        return self._never_by_rules(breach, True, [self._breaches[one] for one in numbers], None)

    def _never_by_rules(
        self,
        breach: int,
        closely: bool,
        stated: Sequence[e.Expression | Shares],
        lemmas: Lemmas | None,
    ) -> Doubt | None:
        """The breach can happen only if one of those `stated` does."""
        graph = self._graph
        tests = [one.of_any(graph) if isinstance(one, Shares) else one for one in stated]
        slots = self._loops.reach.slots_read([*tests, *([lemmas.of_any()] if lemmas else [])])
        gates = gate_lemmas(self._story, self._samples, self._breaches[breach])
        read = read_by(graph, [lemmas.breach] if lemmas else [])
        read |= {atom.variable for one in gates for atom, _ in one.clauses[0]}
        rough, close = (narrowed(graph, one(graph, tests), slots) for one in (coarse, fine))
        is_of_pieces = not close.loose and 0 < len(rough.loose) <= MOST_PIECES
        chosen = close if closely or is_of_pieces else rough
        if lemmas and len(lemmas.pieces) > 1 and chosen.loose.issuperset(lemmas.pieces):
            chosen = evolve(chosen, pieces=lemmas.pieces)
        chosen = evolve(chosen, variables=chosen.variables | read)
        if (key := (*map(id, stated), chosen, lemmas is None)) not in self._tried:
            self._tried[key] = self._compose(chosen, frozenset(), stated, gates, lemmas)
        if self._tried[key] is None:
            self._never.add(breach)
        return self._tried[key]

    def no_fault_by_rules(self, nodes: Iterable[n.NodeId]) -> Doubt | None:
        """As `no_fault`, but one rule at a time. A step that is in doubt is tried again with the
        proved claims that speak of what it reads."""
        graph, reach, doubtful = self._graph, self._loops.reach, set(nodes) - self._safe
        self._safe.update(at for at in doubtful if _cannot_fault(reach, at))
        if not (watched := frozenset(doubtful - self._safe)):
            return None
        every, helpers = whole(graph).variables - {graph.layout.seen}, list[int]()
        while True:
            stated = [self._breaches[number] for number in helpers]
            abstraction = Abstraction(every | read_by(graph, stated), fine(graph, []).loose)
            if (key := (watched, *helpers)) not in self._tried:
                self._tried[key] = self._compose(abstraction, watched, stated, [])
            if (doubt := self._tried[key]) is None:
                self._safe |= watched
            if doubt is None or doubt.at is None or doubt.too_hard or doubt.is_early:
                return doubt
            about = reach.slots_read(self._around(doubt.at), doubt.at)
            if not (more := [one for one in self._proved(about) if one not in helpers]):
                return doubt
            helpers += more

    def _proved(self, about: set[int]) -> list[int]:
        """The breaches that are known never to happen, and read one of these slots."""
        return [one for one in sorted(self._never) if not about.isdisjoint(self._slots[one])]

    def _compose(
        self,
        abstraction: Abstraction,
        watched: frozenset[n.NodeId],
        breaches: Sequence[e.Expression | Shares],
        guessed: list[Guess],
        lemmas: Lemmas | None = None,
    ) -> Doubt | None:
        if self._budget.left <= 0:
            return Doubt(too_hard=True)
        with self._budget.attempt(self._graph, abstraction) as (values, solver):
            values.totals_in_range = self._totals_in_range
            try:
                return Composition(
                    values, solver, self._loops, watched, breaches, guessed, lemmas
                ).prove()
            except TotalOutOfRange as error:
                self._totals_in_range -= set(error.args)
                return self._compose(abstraction, watched, breaches, guessed, lemmas)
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
        for at, passes in most_passes(self._loops, play, self._budget):
            if passes is None:
                return {}, Doubt(at, self._budget.ran_out)
            found[at] = passes
        return found, None

    def _around(self, at: n.NodeId) -> list[e.Expression]:
        """What a node works out and, for a fault, the tests that lead to it."""
        graph = self._graph
        if not isinstance(node := graph.nodes[at], n.Fault):
            own = [e.Load(node.variable, node.indices)] if isinstance(node, n.Set) else []
            return [*_worked_out(node), *own]
        before = (graph.nodes[one] for one in graph.rules[node.origin.rule].nodes)
        return [x for one in before if at in n.successors(one) for x in _worked_out(one)]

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


def _worked_out(node: n.Node) -> list[e.Expression]:
    """As `deciding`, but each list is whole, with the clauses that give its names."""
    match node:
        case n.Gather(items=items) | n.Chance(outcomes=items):
            return [e.Fold("sum", items)]
        case n.Choose():
            ways = tuple(e.Comprehension(option.clauses, e.Const(1)) for option in node.options)
            return [node.seat or e.Const(0), e.Fold("sum", ways)]
        case _:
            return deciding(node)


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
        case n.Gather():
            ways = tuple(e.Comprehension(part.clauses, e.Const(1)) for part in node.items)
            return 0 <= v.bounds(reach.values(e.Fold("sum", ways), at))[1] < node.target.size
        case n.Choose():
            has_seat = node.seat is None or not v.may_be_zero(reach.values(node.seat, at))
            return has_seat and any(not option.clauses for option in node.options)
        case _:
            return isinstance(
                node, n.Say | n.Branch | n.Switch | n.Loop | n.Call | n.Return | n.Reveal
            )
