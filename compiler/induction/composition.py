"""Proves claims one rule at a time, so that no circuit is much larger than one rule's.

The set-up is run first, step by step. What it has settled stays so in each later position, unless a
later step may change it. A rule is *safe* if, begun in any such position in which the claims hold,
it keeps them at each choice and as it returns, and never faults where it is watched. A call to a
safe rule then stands for any of its changes that keep the claims. A rule that is not safe by itself
is run as part of each of its callers, which know more. The claims are proved if `play` is safe.

A rule is *neutral* if it changes nothing that the claims read. It may be called while they are
false for a moment, in the middle of a change.

Where faults are watched, a rule may take it that it is given no "nothing" for a thing, and each of
its callers must then show that.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.induction.budget import work_of
from rulewright.compiler.induction.circuit import FALSE, TRUE, Literal
from rulewright.compiler.induction.execute import LARGE_RULE
from rulewright.compiler.induction.invariants import Doubt, Invariants
from rulewright.compiler.induction.loops import Writes
from rulewright.compiler.induction.numbers import Binary, Cases, Number
from rulewright.compiler.induction.schedule import Flow
from rulewright.compiler.induction.store import Store, row_of
from rulewright.dsl.value_classes import evolve

WASTE = {False: 5, True: 16}
"""A proof is given up once one such part of its budget has gone on rules that left an earlier doubt
as it was. It is less if faults are watched for, as each step is then a doubt of its own."""

MOST_STATED = 50
"""It is not begun unless its budget is enough to state its claims so many times."""


class Composition(Invariants):
    """Its guesses are taken as claims too: all are proved together, or none is."""

    def prove(self) -> Doubt | None:
        return (doubt := self._prove()) and self._blamed(doubt)

    def _prove(self) -> Doubt | None:
        main, later = self._loops.main, self._loops.later
        self._safe: dict[n.RuleId, list[Variable]] = {}
        self._neutral: set[n.RuleId] = set()
        self._read: Writes = {}
        self._is_last = False
        self._begin()
        begun = self._executor.set_up()
        if (doubt := self._doubt()) or begun is None:
            return doubt
        begun = begun.given(self._circuit.all(self._switches))
        if doubt := self._try_rules(later, self._executor.after(later, main, begun)):
            return doubt
        self._is_last = True
        self._begin()
        self._executor.run(main, begun)
        return self._doubt()

    def _try_rules(self, later: frozenset[n.NodeId], anywhere: Flow) -> Doubt | None:
        """Finds which of the rules that some nodes lead to are safe, unless it has to give up."""
        loops, wasted, doubted = self._loops, 0, set[Doubt]()
        # A claim is about the end of a game too, which `anywhere` never is.
        header = {x: {0} for x in self._graph.layout.variables if x.role == "header"}
        store, before = self._executor.any_values(loops.main, anywhere, header).store, self._spent()
        held = self._all(store)
        if self._spent() - before > self._circuit.most // MOST_STATED:
            return Doubt(too_hard=True)
        if (read := self._read_by(held, store)) is None:
            return Doubt(too_hard=True)
        self._read, anywhere = read, self._assuming(anywhere)
        for number in loops.called_by(later):
            nodes = loops.body(number)
            if not any(map(self._is_touching, nodes)):
                self._neutral.add(number)
            if not any(map(self._is_risky, nodes)):
                self._safe[number] = []
                continue
            before = self._spent()
            if (doubt := self._try_rule(number, anywhere)) is None:
                continue
            wasted += self._spent() - before if doubt in doubted else 0
            doubted.add(doubt)
            if doubt.too_hard or wasted > self._circuit.most // WASTE[bool(self._watched)]:
                return evolve(doubt, is_early=True)
        return None

    def _try_rule(self, number: n.RuleId, anywhere: Flow) -> Doubt | None:
        self._begin()
        rule, executor = self._graph.rules[number], self._executor
        names: Writes = {name: {0} for name in self._loops.reach.names[rule.entry]}
        entry = executor.any_values(rule.entry, anywhere, names)
        needed = [name for name in rule.parameters if self._is_doubtful(name, rule.entry)]
        given = (self._values.numbers.truth(row_of(entry.store, x).slots[0]) for x in needed)
        returns = (at for at in rule.nodes if isinstance(self._graph.nodes[at], n.Return))
        self._solver.take(entry.path)
        for end in executor.run(rule.entry, entry, returns):
            self._keep(end)
        if (doubt := self._doubt()) is None:
            self._safe[number] = []
        elif needed and not doubt.too_hard:
            self._granted = list(given)
            if (doubt := self._doubt()) is None:
                self._safe[number] = needed
        return doubt

    def pause(self, flow: Flow) -> None:
        self._keep(flow)

    def change(self, at: n.NodeId, flow: Flow, after: Store) -> None:
        if not self._watched and self._is_touching(at):
            self._changes.append((at, flow, after))

    def call(self, at: n.NodeId, node: n.Call, flow: Flow, given: Store) -> Flow | None:
        pauses = node.rule in self._loops.pausing
        # What `play` does between its phases, such as to put things back, is worth following.
        is_large = self._loops.weights[node.rule] >= LARGE_RULE and (pauses or not self._is_last)
        if node.rule not in self._safe or not is_large:
            return None
        # That a rule never faults may rest on the claims, even if it is neutral.
        if needs_claims := pauses or self._watched or node.rule not in self._neutral:
            held = self._all(flow.store)
            if held == FALSE or not (pauses or held in (TRUE, *flow.path)):
                return None
            self._keep(flow)
        for name in self._safe[node.rule]:
            self.fault(at, (*flow.path, -self._values.numbers.truth(row_of(given, name).slots[0])))
        after = self._executor.after(frozenset([at]), at, flow)
        return self._assuming(after) if needs_claims else after

    def _assuming(self, flow: Flow) -> Flow:
        held = self._circuit.all([claim.implied(flow.store) for claim in self._everywhere])
        return flow.given(held).given(self._all(flow.store))

    def _begin(self) -> None:
        super()._begin()
        self._lapses: list[Literal] = []
        self._changes: list[tuple[n.NodeId, Flow, Store]] = []
        self._failures: list[Callable[[Literal], bool]] = []
        self._solver.forget()

    def _spent(self) -> int:
        return work_of(self._values, self._solver)

    def _keep(self, flow: Flow) -> None:
        """The claims must hold here."""
        if (held := self._all(flow.store)) not in (TRUE, *flow.path):
            self._lapses.append(self._circuit.both(self._literal(flow.path), -held))

    def _all(self, store: Store) -> Literal:
        return self._circuit.all([claim.holds(store) for claim in self._everywhere])

    def _doubt(self) -> Doubt | None:
        self._switches = self._inductive()
        answer = self._can_hold(self._circuit.any(self._lapses))
        if answer:
            self._note_failure()
        if answer is not False:
            return Doubt(too_hard=answer is None)
        return next(filter(None, map(self.doubt_at, list(self._faults))), None)

    def _note_failure(self) -> None:
        self._failures.append(self._solver.example())

    def _blamed(self, doubt: Doubt) -> Doubt:
        """With the step that makes a claim false, in a way that the solver has found."""
        for holds in [] if doubt.too_hard else reversed(self._failures):
            for at, flow, after in reversed(self._changes):
                is_taken = all(map(holds, flow.path))
                if is_taken and not holds(self._all(after)) and holds(self._all(flow.store)):
                    return evolve(doubt, at=at)
        return doubt

    def _is_risky(self, at: n.NodeId) -> bool:
        if isinstance(node := self._graph.nodes[at], n.Call):
            if (needed := self._safe.get(node.rule)) is None:
                return True
            given = zip(self._graph.rules[node.rule].parameters, node.arguments, strict=True)
            reach = self._loops.reach
            return any(name in needed and v.may_be_zero(reach.values(x, at)) for name, x in given)
        return at in self._watched or self._is_touching(at)

    def _is_touching(self, at: n.NodeId) -> bool:
        """Whether a node may change what the claims read."""
        read = self._read
        if isinstance(node := self._graph.nodes[at], n.Call):
            return node.rule not in self._neutral
        if isinstance(node, n.End) and any(variable.role == "header" for variable in read):
            return True
        return any(x in read and read[x] & slots for x, slots in self._loops.written_at(at).items())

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
        left -= circuit.inputs_of(x for thing in focus.things for x in _literals(thing))
        for variable in values.followed:
            row = row_of(store, variable)
            if row.total is not None and (own := circuit.inputs_of(_literals(row.total)) & inputs):
                left -= own
                found[variable].update(range(variable.size))
            for place, slot in enumerate(row.slots):
                if own := circuit.inputs_of(_literals(slot)) & inputs:
                    left -= own
                    loose = (thing - variable.axes[0].first for thing in focus.loose)
                    found[variable].update(loose if place >= variable.size else [place])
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
