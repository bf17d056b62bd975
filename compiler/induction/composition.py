"""Proves claims one rule at a time, so that no circuit is much larger than one rule's.

A rule is *safe* if, begun in any position in which the claims hold, it keeps them at each choice
and as it returns, and never faults where it is watched. A call to a safe rule then stands for any
change that keeps the claims. A rule that is not safe by itself is run as part of each of its
callers, which know more. The claims are proved if the whole of `play` is safe from the start.

Where faults are watched, a rule may take it that it is given no "nothing" for a thing, and each of
its callers must then show that.
"""

from collections import defaultdict
from collections.abc import Iterator

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.induction.budget import work_of
from rulewright.compiler.induction.circuit import FALSE, Literal
from rulewright.compiler.induction.execute import LARGE_RULE
from rulewright.compiler.induction.invariants import Doubt, Invariants
from rulewright.compiler.induction.loops import Writes
from rulewright.compiler.induction.numbers import Binary, Cases, Number
from rulewright.compiler.induction.schedule import Flow
from rulewright.compiler.induction.store import Store, row_of

WASTE = 5
"""A proof is given up once the rules that are not safe have taken one such part of its budget."""


class Composition(Invariants):
    """Its guesses are taken as claims too: all are proved together, or none is."""

    def prove(self) -> Doubt | None:
        graph, loops, wasted = self._graph, self._loops, 0
        self._safe: dict[n.RuleId, list[Variable]] = {}
        self._is_last = False
        self._begin()
        everything = {x: set(range(x.size)) for x in graph.layout.variables if x.role != "local"}
        anywhere = self._executor.any_values(0, self._executor.start(), everything)
        anywhere = anywhere.given(held := self._all(anywhere.store))
        if (read := self._read_by(held, anywhere.store)) is None:
            return Doubt(too_hard=True)
        for number, rule in enumerate(graph.rules):
            if number == graph.play or rule.entry not in loops.reach.names:
                continue
            if not any(self._is_risky(at, read) for at in rule.nodes):
                self._safe[number] = []
                continue
            before = self._spent()
            self._begin()
            names: Writes = {name: {0} for name in loops.reach.names[rule.entry]}
            entry = self._executor.any_values(rule.entry, anywhere, names)
            needed = [name for name in rule.parameters if self._is_doubtful(name, rule.entry)]
            given = (self._values.numbers.truth(row_of(entry.store, x).slots[0]) for x in needed)
            self._executor.run(number, entry.given(self._circuit.all(given)), self._keep)
            if (doubt := self._doubt()) is None:
                self._safe[number] = needed
            elif (wasted := wasted + self._spent() - before) > self._circuit.most // WASTE:
                return doubt
        self._is_last = True
        self._begin()
        self._executor.play()
        return self._doubt()

    def pause(self, flow: Flow) -> None:
        self._keep(flow)

    def call(self, at: n.NodeId, node: n.Call, flow: Flow, given: Store) -> Flow | None:
        is_large = self._loops.weights[node.rule] >= LARGE_RULE
        # What `play` does between its phases, such as to put things back, is worth following.
        is_large = is_large and (not self._is_last or node.rule in self._loops.pausing)
        # While the game is set up, a claim may have yet to come true.
        if node.rule not in self._safe or not is_large or self._all(flow.store) == FALSE:
            return None
        self._keep(flow)
        for name in self._safe[node.rule]:
            self.fault(at, (*flow.path, -self._values.numbers.truth(row_of(given, name).slots[0])))
        after = self._executor.any_values(at, flow, written := self._loops.written_at(at))
        # A track that names something still does, unless the rule may store "nothing" in it.
        for track in (x for x in written if x.field and x not in self._loops.clearing[node.rule]):
            was, now = (row_of(one.store, track).slots[0] for one in (flow, after))
            truth = self._values.numbers.truth
            after = after.given(self._circuit.either(-truth(was), truth(now)))
        return after.given(self._all(after.store))

    def _begin(self) -> None:
        super()._begin()
        self._lapses: list[Literal] = []
        self._solver.forget()

    def _spent(self) -> int:
        return work_of(self._values, self._solver)

    def _keep(self, flow: Flow) -> None:
        """The claims must hold here."""
        self._lapses.append(self._circuit.both(self._literal(flow.path), -self._all(flow.store)))

    def _all(self, store: Store) -> Literal:
        return self._circuit.all([statement(store) for _, statement, _ in self._everywhere])

    def _doubt(self) -> Doubt | None:
        self._switches = self._inductive()
        answer = self._can_hold(self._circuit.any(self._lapses))
        if answer is not False:
            return Doubt(too_hard=answer is None)
        return next(filter(None, map(self.doubt_at, list(self._faults))), None)

    def _is_risky(self, at: n.NodeId, read: Writes) -> bool:
        if at not in self._loops.reach.names:
            return False
        if isinstance(node := self._graph.nodes[at], n.Call):
            if (needed := self._safe.get(node.rule)) is None:
                return True
            given = zip(self._graph.rules[node.rule].parameters, node.arguments, strict=True)
            reach = self._loops.reach
            return any(name in needed and v.may_be_zero(reach.values(x, at)) for name, x in given)
        if isinstance(node, n.End) and any(variable.role == "header" for variable in read):
            return True
        written = self._loops.written_at(at).items()
        return at in self._watched or any(x in read and read[x] & places for x, places in written)

    def _is_doubtful(self, name: Variable, at: n.NodeId) -> bool:
        """Whether it names a thing and, for all that is known, may name nothing."""
        values = self._loops.reach.names[at].get(name, 0)
        is_either = values != 0 and v.may_be_zero(values)
        return bool(self._watched) and holds_things(name) and is_either

    def _read_by(self, claims: Literal, store: Store) -> Writes | None:
        """The slots on which the claims depend, and the amounts whose sum is taken on trust.

        There are none if the claims depend on something that is not followed closely.
        """
        values, circuit = self._values, self._circuit
        focus, left = values.zones.focus, circuit.inputs_of([claims])
        inputs, found = set(left), defaultdict[Variable, set[int]](set)
        left -= circuit.inputs_of(_literals(focus.thing))
        for variable in values.followed:
            row = row_of(store, variable)
            if row.total is not None and (own := circuit.inputs_of(_literals(row.total)) & inputs):
                left -= own
                found[variable].update(range(variable.size))
            for place, slot in enumerate(row.slots):
                if own := circuit.inputs_of(_literals(slot)) & inputs:
                    left -= own
                    loose = (thing - variable.axes[0].first for thing in focus.loose)
                    found[variable].update(loose if place == variable.size else [place])
        sums = {x: set(range(x.size)) for x in values.totals_in_range & values.followed}
        return None if left else found | sums


def _literals(number: Number) -> Iterator[Literal]:
    if isinstance(number, Cases):
        yield from number.guards
        yield from (literal for one in number.values for literal in _literals(one))
    elif isinstance(number, Binary):
        yield from number.bits
    elif not isinstance(number, int):
        yield from (literal for literal, _ in number.terms)
