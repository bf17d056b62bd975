"""Symbolic execution: a whole game as one circuit, cut at the head of each loop.

A loop that is cut begins with any values at all in the slots that it may change. What is known of
them there is left to an `Observer`, which is shown each way into the loop and may assume things of
its head. So whatever a real game does, some values of the circuit's inputs do too.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import assert_never

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.fixpoint import Reach
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import ENDING, WINNERS, Variable
from rulewright.compiler.induction.changes import Changer
from rulewright.compiler.induction.circuit import FALSE, TRUE, Literal
from rulewright.compiler.induction.evaluate import SymbolicEvaluator
from rulewright.compiler.induction.loops import Loops, Writes
from rulewright.compiler.induction.numbers import Number, any_one, bounds
from rulewright.compiler.induction.schedule import (
    RETURNED,
    Flow,
    Frame,
    Onward,
    Path,
    Scheduler,
    Then,
)
from rulewright.compiler.induction.store import Listed, Row, Store, first_store, row_of, typed

MOST_UNROLLED = 700
"""How many nodes all the passes of a loop may have, if it is to be followed pass by pass."""
MOST_PASSES = 9
LARGE_RULE = 20
STEPS_A_NODE = 10


_Simple = (
    n.Say
    | n.Set
    | n.Gather
    | n.Move
    | n.Reveal
    | n.Branch
    | n.Switch
    | n.Return
    | n.Choose
    | n.Chance
    | n.End
    | n.Fault
)


class Observer:
    """Is told what a run of the rules comes to. This one takes no note of it."""

    def fault(self, at: n.NodeId, path: Path) -> None:
        """The node faults on this path."""

    def pause(self, flow: Flow) -> None:
        """The game waits for a choice, or has ended."""

    def change(self, at: n.NodeId, flow: Flow, after: Store) -> None:
        """The node sets, moves or shows something."""

    def enter(self, at: n.NodeId, flow: Flow, head: Store) -> Iterable[Literal]:
        """A loop is begun. Gives what may be assumed of `head`, which stands for any pass."""
        return ()

    def call(self, at: n.NodeId, node: n.Call, flow: Flow, given: Store) -> Flow | None:
        """How play goes on after a call with these parameters, if its rule need not be run."""
        return None

    def repeat(self, at: n.NodeId, flow: Flow) -> None:
        """The loop that was last begun at this node comes round again."""


class Executor:
    """Runs the rules on symbolic stores. It passes over each rule that changes
    nothing that is followed, and has no node that is `watched` for faults."""

    def __init__(
        self,
        values: SymbolicEvaluator,
        loops: Loops,
        observer: Observer,
        watched: frozenset[n.NodeId],
    ) -> None:
        self._watched = watched
        self._matters = loops.mattering(values.followed, values.zones.focus.ignored, watched)
        self.values, self.loops, self.observer = values, loops, observer
        self.reach: Reach = loops.reach
        self.graph, self.numbers, self.circuit = values.graph, values.numbers, values.circuit
        self.changer = Changer(values, self.reach, watched)
        self._actions: dict[n.NodeId, Callable[[Flow], Onward]] = {}
        self._arguments: dict[n.NodeId, list[Callable[[], Number]]] = {}
        self._scheduler = Scheduler(self.graph, self.numbers, self._step)

    def play(self) -> None:
        """Runs a whole game."""
        self.run(self.graph.rules[self.graph.play].entry, self.start())

    def set_up(self) -> Flow | None:
        """Runs a game as far as its `main` part, and says how it comes there, if it can."""
        first = self.graph.rules[self.graph.play].entry
        return self.joined(self.run(first, self.start(), [self.loops.main]))

    def run(self, first: n.NodeId, flow: Flow, stops: Iterable[n.NodeId] = ()) -> list[Flow]:
        """Runs a rule from one of its nodes, and gives each way to one of the nodes `stops`."""
        rule, left = self.graph.rules[self.graph.nodes[first].origin.rule], Onward()
        self._scheduler.begin(Frame(rule.nodes, first, frozenset(stops), left.extend), first, flow)
        self._scheduler.finish()
        return [flow for to, flow in left if to != RETURNED]

    def joined(self, flows: list[Flow]) -> Flow | None:
        return self._scheduler.joined(flows) if flows else None

    def start(self) -> Flow:
        focus = self.values.zones.focus
        return Flow((focus.is_loose,), first_store(self.graph, self.numbers, focus.things))

    def round_trip(self, at: n.NodeId, head: Flow) -> Flow | None:
        """How play comes back to the head of a loop, if it can."""
        found: list[Flow] = []
        self._pass(at, frozenset(), head, lambda back, out: found.extend(back))
        self._scheduler.finish()
        return self.joined(found)

    def after(self, nodes: frozenset[n.NodeId], at: n.NodeId, flow: Flow) -> Flow:
        """How play may come to the node `at` once any of some `nodes` have run, however often."""
        return self.any_values(
            at, flow, self.loops.writes(nodes), partial(self.loops.stored, nodes)
        )

    def any_values(
        self,
        at: n.NodeId,
        flow: Flow,
        writes: Writes,
        stored: Callable[[Variable], v.Values | None] = lambda variable: v.ANY,
    ) -> Flow:
        """Each slot that is written is as it was, or has one of the values that may be `stored` in
        it. A rule's own name has any value that it may have at this node."""
        store, known = dict(flow.store), list[Literal]()
        for variable, places in writes.items():
            if variable.role != "local" and variable not in self.values.followed:
                continue
            if variable.role != "local":
                if (values := stored(variable)) is not None:
                    old = row_of(store, variable)
                    store[variable], facts = self.changer.any_row(variable, old, places, values)
                    known += facts
            elif variable.axes:
                store[variable] = Listed(None)
            elif (values := self.reach.names[at].get(variable)) is not None:
                number, fits = self.numbers.unknown(typed(variable, values))
                store[variable] = Row((number,))
                known.append(fits)
        return Flow((*flow.path, self.circuit.all(known)), store)

    def _step(self, frame: Frame, at: n.NodeId, flow: Flow, then: Then) -> None:
        self.values.charge(STEPS_A_NODE)
        self.values.store, node = flow.store, self.graph.nodes[at]
        if at not in self.reach.names:
            then([])
        elif isinstance(node, n.Loop):
            self._loop(frame, at, node, flow, then)
        elif isinstance(node, n.Call) and at not in self._matters:
            if node.rule in self.loops.pausing:
                self.observer.pause(flow)
            then([(node.next, flow)])
        elif isinstance(node, n.Call):
            self._call(at, node, flow, then)
        else:
            if at not in self._actions:
                self._actions[at] = self._action(at, node)
            then(self._actions[at](flow))

    def _unless(self, at: n.NodeId, flow: Flow, fault: Literal) -> Flow:
        if fault != FALSE and at in self._watched:
            self.observer.fault(at, (*flow.path, fault))
        # To know that a move or a list had room is seldom worth what it costs.
        is_kept = isinstance(self.graph.nodes[at], n.Set | n.Fault | n.End)
        return flow.given(-fault) if is_kept else flow

    def _action(self, at: n.NodeId, node: _Simple) -> Callable[[Flow], Onward]:
        match node:
            case n.Say():
                return lambda flow: [(node.next, flow)]
            case n.Set() | n.Gather() | n.Move() | n.Reveal():
                change = self.changer.of(at, node)
                return lambda flow: [(node.next, self._changed(at, flow, *change()))]
            case n.Branch():
                test = self.values.condition(node.condition)
                return lambda flow: [
                    (node.then, flow.given(held := test())),
                    (node.otherwise, flow.given(-held)),
                ]
            case n.Switch():
                return partial(self._switch, node, self._reader(at, node.value))
            case n.Return():
                return lambda flow: [(RETURNED, flow)]
            case n.Choose():
                return self._choose(at, node)
            case n.Chance():
                return self._chance(at, node)
            case n.End():
                return partial(
                    self._end, at, self._reader(at, node.ending), self._reader(at, node.winners)
                )
            case n.Fault():
                return lambda flow: [(at, self._unless(at, flow, TRUE))]
            case _:
                assert_never(node)

    def _reader(
        self, at: n.NodeId, expression: e.Expression, name: Variable | None = None
    ) -> Callable[[], Number]:
        return self.values.value(expression, lambda: typed(name, self.reach.values(expression, at)))

    def _changed(
        self, at: n.NodeId, flow: Flow, rows: Store, fault: Literal, known: Literal
    ) -> Flow:
        changed = Flow(flow.path, flow.store | rows)
        self.observer.change(at, flow, changed.store)
        if isinstance(self.graph.nodes[at], n.Move):
            return self._unless(at, changed, fault).given(known)
        return self._unless(at, changed.given(known), fault)

    def _switch(self, node: n.Switch, read: Callable[[], Number], flow: Flow) -> Onward:
        value = read()
        ways = [(to, self.numbers.equals(value, case)) for case, to in node.cases]
        ways.append((node.otherwise, -self.circuit.any([held for _, held in ways])))
        return [(to, flow.given(held)) for to, held in ways]

    def _call(self, at: n.NodeId, node: n.Call, flow: Flow, then: Then) -> None:
        if at not in self._arguments:
            given = zip(self.graph.rules[node.rule].parameters, node.arguments, strict=True)
            self._arguments[at] = [self._reader(at, argument, name) for name, argument in given]
        named = zip(self.graph.rules[node.rule].parameters, self._arguments[at], strict=True)
        parameters: Store = {name: Row((read(),)) for name, read in named}
        if after := self.observer.call(at, node, flow, parameters):
            return then([(node.next, after)])
        self._scheduler.call(
            node.rule,
            flow,
            parameters,
            lambda end: then([(node.next, end)] if end else []),
            now=self.loops.weights[node.rule] < LARGE_RULE,
        )

    def _choose(self, at: n.NodeId, node: n.Choose) -> Callable[[Flow], Onward]:
        values, circuit, options = self.values, self.circuit, self.loops.options(node)
        seat = values.condition((at in self._watched and node.seat) or e.Const(1))
        offers = [self._any_way(one.clauses) for one in options if at in self._watched]
        is_sure = at not in self._watched or any(not option.clauses for option in options)
        taking = [(one.next, self._taking(one.clauses, one.picks, one.next)) for one in options]

        def choose(flow: Flow) -> Onward:
            offered = TRUE if is_sure else circuit.any([offer() for offer in offers])
            flow = self._unless(at, flow, -circuit.both(seat(), offered))
            self.observer.pause(flow)
            picks = circuit.one_of(len(taking))
            return [(to, take(flow.given(x))) for (to, take), x in zip(taking, picks, strict=False)]

        return choose if self.loops.passes_pauses else lambda flow: []

    def _chance(self, at: n.NodeId, node: n.Chance) -> Callable[[Flow], Onward]:
        offers = [self._any_way(part.clauses) for part in node.outcomes]
        taking = [
            self._taking(x.clauses, ((node.target, x.item),), node.next) for x in node.outcomes
        ]

        def settle(flow: Flow) -> Onward:
            if at in self._watched:
                self._unless(at, flow, -self.circuit.any([offer() for offer in offers]))
            picks = self.circuit.one_of(len(taking))
            return [
                (node.next, take(flow.given(x))) for take, x in zip(taking, picks, strict=False)
            ]

        return settle if self.loops.passes_pauses else lambda flow: []

    def _any_way(self, clauses: tuple[e.Clause, ...]) -> Callable[[], Literal]:
        return self.values.condition(e.Fold("any", (e.Comprehension(clauses, e.Const(1)),)))

    def _taking(
        self,
        clauses: tuple[e.Clause, ...],
        picks: Sequence[tuple[Variable, e.Expression]],
        to: n.NodeId,
    ) -> Callable[[Flow], Flow]:
        """Takes any one of the ways through some clauses, and stores its picks."""
        values, numbers, picked = self.values, self.numbers, [value for _, value in picks]
        ways, readers = values.ways(clauses, picked, "one"), list(map(values.reader, picked))
        known = self.reach.names.get(to, {})

        def anything() -> list[tuple[Literal, list[Number]]]:
            return [
                (
                    TRUE,
                    [numbers.unknown(typed(name, known.get(name, v.ANY)))[0] for name, _ in picks],
                )
            ]

        rows = values.bounded(lambda: [(g, [r() for r in readers]) for g in ways(TRUE)], anything)

        def take(flow: Flow) -> Flow:
            values.store, store = flow.store, dict(flow.store)
            if not (found := rows()):
                return flow.given(FALSE)
            is_open, way = any_one(numbers, [(guard, k) for k, (guard, _) in enumerate(found)])
            for column, (name, _) in enumerate(picks):
                value = numbers.mapped(way, [row[column] for _, row in found].__getitem__)
                store[name] = Row((numbers.compact(value),))
            return Flow(flow.path, store).given(is_open)

        return take

    def _end(
        self, at: n.NodeId, ending: Callable[[], Number], winners: Callable[[], Number], flow: Flow
    ) -> Onward:
        header = {ENDING: ending(), WINNERS: winners()}
        rows: Store = {x: Row((header[x.offset],)) for x in flow.store if x.role == "header"}
        self.observer.pause(
            self._changed(at, flow, rows, self.numbers.equals(header[ENDING], 0), TRUE)
        )
        return []

    def _loop(self, frame: Frame, at: n.NodeId, node: n.Loop, flow: Flow, then: Then) -> None:
        if (sweep := self.loops.sweep(at)) and (moved := self.changer.sweep(sweep)):
            return then([(sweep.next, self._changed(sweep.move, flow, *moved))])
        left: Onward = []
        # A step that is watched may read what a loop adds up in one of the rule's own names.
        matters = self._watched or not self._matters.isdisjoint(self.loops.nodes[at])
        passes = self._passes(at, node, flow.store) if matters else 0

        def unroll(made: int, ways: list[Flow], out: Onward) -> None:
            left.extend(out)
            if 0 < made == node.most or (back := self.joined(ways)) is None:
                then(left)
            elif made < passes:
                self._pass(at, frame.heads, back, partial(unroll, made + 1))
            else:
                head = self.after(self.loops.cycle(at), at, back)
                assumed = self.circuit.all(self.observer.enter(at, back, head.store))
                self._pass(at, frame.heads, head.given(assumed), close)

        def close(ways: list[Flow], out: Onward) -> None:
            for back in ways:
                self.observer.repeat(at, back)
            then(left + out)

        unroll(0, [flow], [])

    def _pass(
        self,
        at: n.NodeId,
        heads: frozenset[n.NodeId],
        head: Flow,
        then: Callable[[list[Flow], Onward], None],
    ) -> None:
        """Runs one pass of a loop, and says how play comes back to its head and how it leaves."""

        def divide(left: Onward) -> None:
            then([flow for to, flow in left if to == at], [x for x in left if x[0] != at])

        frame = Frame(self.loops.nodes[at], at, heads | {at}, divide)
        self._scheduler.begin(frame, n.successors(self.graph.nodes[at])[0], head)

    def _passes(self, at: n.NodeId, node: n.Loop, store: Store) -> int:
        """How many passes to follow one by one: all that it can make, or else none."""
        most, is_certain = node.most if node.bounded else None, False
        if (left := self.loops.passes_left(at)) is not None:
            low, high = bounds(self.values.value(left)())
            most, is_certain = min(high, most or high), low == high
        if most is None or not 0 < most <= MOST_UNROLLED:
            return 0
        weight = most * self.loops.weight(at)
        if is_certain:
            return most if weight <= MOST_UNROLLED * MOST_PASSES else 0
        return most if most == 1 or (most <= MOST_PASSES and weight <= MOST_UNROLLED) else 0
