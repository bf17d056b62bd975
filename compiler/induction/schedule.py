"""The order in which symbolic execution takes the nodes, so that ways that meet go on as one.

A rule is run afresh for each call. But the flows that wait at any moment are different ways that
play may have gone, so those that wait to call the same large rule share one run of it. This is the
DAG inlining of Lal and Qadeer (2015).
"""

from collections.abc import Callable
from typing import NamedTuple

from attrs import Factory, define

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph, Rule
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.induction.circuit import FALSE, TRUE, Literal
from rulewright.compiler.induction.numbers import Arithmetic
from rulewright.compiler.induction.store import Row, Store, merged

Path = tuple[Literal, ...]
RETURNED = -1


class Flow(NamedTuple):
    """Play comes here with `store` if all of `path` holds."""

    path: Path
    store: Store

    def given(self, literal: Literal) -> "Flow":
        return self if literal == TRUE else Flow((*self.path, literal), self.store)


Onward = list[tuple[n.NodeId, Flow]]
Then = Callable[[Onward], None]


@define(eq=False)
class Frame:
    """One run of a rule, or one pass of a loop: of its `nodes`, in order from `first`.

    A flow has `left` once it comes to another node, or to one of the loop `heads` that are under
    way. The nodes that are `busy` have begun a frame of their own.
    """

    nodes: range
    first: n.NodeId
    heads: frozenset[n.NodeId]
    then: Then
    waiting: dict[n.NodeId, list[Flow]] = Factory(dict)
    left: Onward = Factory(list)
    busy: list[n.NodeId] = Factory(list)


Step = Callable[[Frame, n.NodeId, Flow, Then], None]
"""Runs a node of a frame, and says where play goes on, at once or later."""


class Scheduler:
    def __init__(self, graph: Graph, numbers: Arithmetic, step: Step) -> None:
        self._graph, self._numbers, self._step = graph, numbers, step
        self._ready: dict[Frame, None] = {}
        self._calls: dict[n.RuleId, list[tuple[Flow, Store, Callable[[Flow | None], None]]]] = {}
        self._after: dict[tuple[n.NodeId, frozenset[n.NodeId]], set[n.NodeId]] = {}

    def begin(self, frame: Frame, at: n.NodeId, flow: Flow) -> None:
        self._arrive(frame, [(at, flow)])

    def call(
        self,
        rule: n.RuleId,
        flow: Flow,
        given: Store,
        then: Callable[[Flow | None], None],
        now: bool,
    ) -> None:
        """Runs a rule `now`, or else when no other flow can come to call it too."""
        if now:
            self._enter(self._graph.rules[rule], [(flow, given, then)])
        else:
            self._calls.setdefault(rule, []).append((flow, given, then))

    def finish(self) -> None:
        while self._ready or self._calls:
            if self._ready:
                self._advance(self._ready.popitem()[0])
            else:
                # A rule comes after all those that it calls.
                rule = max(self._calls)
                self._enter(self._graph.rules[rule], self._calls.pop(rule))

    def joined(self, flows: list[Flow]) -> Flow:
        if len(flows) == 1:
            return flows[0]
        circuit, shared, paths = self._numbers.circuit, 0, [flow.path for flow in flows]
        for column in zip(*paths, strict=False):
            if column.count(column[0]) < len(column):
                break
            shared += 1
        guards = [circuit.all(path[shared:]) for path in paths]
        ways = [(guard, flow.store) for guard, flow in zip(guards, flows, strict=True)]
        return Flow(paths[0][:shared], merged(self._numbers, ways)).given(circuit.any(guards))

    def _arrive(self, frame: Frame, onward: Onward) -> None:
        for to, flow in onward:
            if FALSE in flow.path[-3:]:
                continue
            if to not in frame.nodes or to in frame.heads:
                frame.left.append((to, flow))
            else:
                frame.waiting.setdefault(to, []).append(flow)
        self._ready[frame] = None

    def _advance(self, frame: Frame) -> None:
        later = [self._following(at, frame.heads) for at in frame.busy]
        free = [at for at in frame.waiting if not any(at in nodes for nodes in later)]
        if not free:
            if not frame.busy:
                frame.then(frame.left)
            return
        at = min(free, key=lambda at: (at < frame.first, at))

        def resume(onward: Onward) -> None:
            frame.busy.remove(at)
            self._arrive(frame, onward)

        frame.busy.append(at)
        self._ready[frame] = None
        self._step(frame, at, self.joined(frame.waiting.pop(at)), resume)

    def _following(self, at: n.NodeId, heads: frozenset[n.NodeId]) -> set[n.NodeId]:
        if (found := self._after.get((at, heads))) is None:
            found = self._after[at, heads] = set()
            waiting = [at]
            while waiting:
                new = set(n.successors(self._graph.nodes[waiting.pop()])) - found - heads
                found |= new
                waiting += new
        return found

    def _enter(
        self, rule: Rule, calls: list[tuple[Flow, Store, Callable[[Flow | None], None]]]
    ) -> None:
        own = set(rule.locals)

        def seen_by_rule(store: Store) -> Store:
            return {x: held for x, held in store.items() if x.role != "local" or x in own}

        entry = self.joined([Flow(f.path, seen_by_rule(f.store) | given) for f, given, _ in calls])

        def give_back(left: Onward) -> None:
            end = self.joined([flow for _, flow in left]) if left else None
            for flow, _, then in calls:
                then(end and _after_call(flow, entry, end, own))

        self.begin(Frame(rule.nodes, rule.entry, frozenset(), give_back), rule.entry, entry)


def _after_call(before: Flow, entry: Flow, end: Flow, own: set[Variable]) -> Flow:
    """One caller's part of a shared run: what the rule did not change is as that caller had it."""
    store = {variable: held for variable, held in before.store.items() if variable not in own}
    for variable, new in end.store.items():
        if variable.role == "local" or new is (old := entry.store[variable]):
            continue
        if (mine := store[variable]) is not old:
            assert isinstance(new, Row) and isinstance(old, Row) and isinstance(mine, Row)
            slots = zip(mine.slots, old.slots, new.slots, strict=True)
            new = Row([kept if was is now else now for kept, was, now in slots], new.total)
        store[variable] = new
    return Flow((*before.path, *end.path[len(entry.path) :]), store)
