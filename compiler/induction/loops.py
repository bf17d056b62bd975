"""The loops of a graph: their nodes, their size, what they may change and how often they run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import places
from rulewright.compiler.dataflow.fixpoint import Reach
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.dataflow.work_charges import cycles
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.induction.store import of_kind
from rulewright.dsl.value_classes import frozen

Writes = dict[Variable, set[int]]
"""The places in each variable that may be written."""

Play = Literal["any", "way out", "no pause"]
"""Which games are followed: all; those in which each choice that has an option that is always on
offer takes the first such; or only as far as the next choice or chance."""


@frozen
class Sweep:
    """A loop that does nothing but `move` each of its `items`, by `index`, to the same zone."""

    items: Variable
    index: Variable
    move: n.NodeId
    next: n.NodeId


class Loops:
    """`nodes` has those of each loop, by its `Loop` node, with inner loops before outer ones."""

    def __init__(self, reach: Reach, play: Play = "any") -> None:
        self.reach, self.graph, self._play = reach, reach.graph, play
        self.nodes = {
            at: nodes for rule in self.graph.rules for nodes, at in cycles(self.graph, rule)
        }
        for at, node in enumerate(self.graph.nodes):
            if isinstance(node, n.Loop):
                self.nodes.setdefault(at, self.graph.rules[node.origin.rule].nodes)
        self.passes_pauses = play != "no pause"
        self._mattering: dict[object, set[n.NodeId]] = {}
        self._cycles: dict[n.NodeId, frozenset[n.NodeId]] = {}
        self._bodies: dict[n.RuleId, frozenset[n.NodeId]] = {}
        self._writes: dict[frozenset[n.NodeId], Writes] = {}
        self._of_nodes: dict[n.NodeId, Writes] = {}
        self._stored: dict[tuple[frozenset[n.NodeId], Variable], v.Values | None] = {}

    def options(self, node: n.Choose) -> tuple[n.Option, ...]:
        if self._play == "way out":
            return (
                tuple(option for option in node.options if not option.clauses)[:1] or node.options
            )
        return node.options if self.passes_pauses else ()

    @cached_property
    def pausing(self) -> set[n.RuleId]:
        """The rules in which the game may wait for a choice, or end."""
        found: set[n.RuleId] = set()
        for node in self.graph.nodes:
            if isinstance(node, n.Choose | n.End) or (
                isinstance(node, n.Call) and node.rule in found
            ):
                found.add(node.origin.rule)
        return found

    def mattering(
        self, followed: frozenset[Variable], ignored: frozenset[int], watched: frozenset[n.NodeId]
    ) -> set[n.NodeId]:
        """The nodes that are watched or may change what is followed, and the calls to them."""
        if (key := (followed, ignored, watched)) in self._mattering:
            return self._mattering[key]
        found = self._mattering[key] = set()
        rules = set[n.RuleId]()
        has_header = any(variable.role == "header" for variable in followed)
        for at in sorted(self.reach.names):
            match node := self.graph.nodes[at]:
                case n.Set():
                    matters = node.variable in followed
                case n.Move() | n.Reveal():
                    matters = any(
                        x in followed and not ignored.issuperset(x.axes[0].first + k for k in slots)
                        for x, slots in self.written_at(at).items()
                    )
                case n.Call():
                    matters = node.rule in rules
                case n.Choose() | n.Chance():
                    matters = not self.passes_pauses
                case _:
                    matters = has_header and isinstance(node, n.End)
            if matters or (at in watched and not isinstance(node, n.Call | n.Say)):
                found.add(at)
                rules.add(node.origin.rule)
        return found

    def reachable(self, first: n.NodeId, within: range) -> set[n.NodeId]:
        """Those of some nodes that play may come to from one of them, without leaving them."""
        found, waiting = set[n.NodeId](), [first]
        while waiting:
            if (at := waiting.pop()) in within and at in self.reach.names and at not in found:
                found.add(at)
                waiting += self._onward(at)
        return found

    def called_by(self, nodes: Iterable[n.NodeId]) -> list[n.RuleId]:
        """The rules that some nodes may lead to, each after those that it calls."""
        found, waiting = set[n.RuleId](), list(nodes)
        while waiting:
            if (
                isinstance(node := self.graph.nodes[waiting.pop()], n.Call)
                and node.rule not in found
            ):
                found.add(node.rule)
                waiting += self.body(node.rule)
        return sorted(found)

    @cached_property
    def main(self) -> n.NodeId:
        """Where the set-up ends: the loop or the call in `play` that has the most to it."""
        play = self.graph.rules[self.graph.play]
        loops = {at: self.nodes[at] for at in self.body(self.graph.play) if at in self.nodes}

        def weight(at: n.NodeId) -> int:
            if any(at in nodes for head, nodes in loops.items() if head != at):
                return 0
            return self._weight(loops.get(at, range(at, at + 1)), self.weights)

        return max([play.entry, *sorted(self.body(self.graph.play))], key=weight)

    @cached_property
    def later(self) -> frozenset[n.NodeId]:
        """The nodes of `play` that may run once the set-up is over."""
        return frozenset(self.reachable(self.main, self.graph.rules[self.graph.play].nodes))

    def cycle(self, at: n.NodeId) -> frozenset[n.NodeId]:
        """The nodes of a loop that play may pass on its way round."""
        if at not in self._cycles:
            before = defaultdict[n.NodeId, list[n.NodeId]](list)
            for one in self.reachable(at, self.nodes[at]):
                for to in self._onward(one):
                    before[to].append(one)
            found, waiting = set[n.NodeId](), [at]
            while waiting:
                found.update(sources := before.pop(waiting.pop(), []))
                waiting += sources
            self._cycles[at] = frozenset(found)
        return self._cycles[at]

    def body(self, rule: n.RuleId) -> frozenset[n.NodeId]:
        """The nodes of a rule that may run."""
        if rule not in self._bodies:
            written = self.graph.rules[rule]
            self._bodies[rule] = frozenset(self.reachable(written.entry, written.nodes))
        return self._bodies[rule]

    def writes(self, nodes: frozenset[n.NodeId]) -> Writes:
        """All that some nodes may change, apart from the names of the rules that they call."""
        if (found := self._writes.get(nodes)) is None:
            found = self._writes[nodes] = {}
            for at in sorted(nodes):
                for variable, written in self.written_at(at).items():
                    found.setdefault(variable, set()).update(written)
        return found

    def written_at(self, at: n.NodeId) -> Writes:
        """The same of one node."""
        if at not in self._of_nodes:
            self._of_nodes[at] = self._written_at(at, self.graph.nodes[at])
        return self._of_nodes[at]

    def stored(self, nodes: frozenset[n.NodeId], variable: Variable) -> v.Values | None:
        """The values that some nodes may store in a variable of the game, if they store any."""
        if (key := (nodes, variable)) not in self._stored:
            writing = (at for at in nodes if variable in self.written_at(at))
            found = [x for at in writing if (x := self._stored_at(at, variable)) is not None]
            self._stored[key] = v.united(found) if found else None
        return self._stored[key]

    def _stored_at(self, at: n.NodeId, variable: Variable) -> v.Values | None:
        match node := self.graph.nodes[at]:
            case n.Call():
                return self.stored(self.body(node.rule), variable)
            case n.Set():
                return self._values(node.value, at)
            case n.Move() if variable is self.graph.layout.place:
                return self._values(node.zone, at) if node.zone else 0
            case _:
                return v.ANY

    def _values(self, expression: e.Expression, at: n.NodeId) -> v.Values:
        values = self.reach.values(expression, at)
        match expression:
            case e.Load(variable, ()) if variable.role == "local":
                return of_kind(variable, values)
            case _:
                return values

    def _onward(self, at: n.NodeId) -> Sequence[n.NodeId]:
        match node := self.graph.nodes[at]:
            case n.Choose():
                return [option.next for option in self.options(node)]
            case n.Chance() if not self.passes_pauses:
                return ()
            case _:
                return n.successors(node)

    def weight(self, at: n.NodeId) -> int:
        """How many nodes a pass has, with those of the rules that it calls."""
        return self._weight(self.nodes[at], self.weights)

    def condition(self, at: n.NodeId) -> e.Expression | None:
        """The test that stands just before the loop's head, if it has one."""
        match self.graph.nodes[at - 1]:
            case n.Branch(condition=condition, then=then) if (
                then == at and at - 1 in self.nodes[at]
            ):
                return condition
            case _:
                return None

    def passes_left(self, at: n.NodeId) -> e.Expression | None:
        """A guess at how many passes a counting loop has yet to make. No proof rests on it."""
        nodes, stepped = self.graph.nodes, dict[e.Expression, int]()
        inner = [
            span for other, span in self.nodes.items() if other != at and other in self.nodes[at]
        ]
        own = [(i, nodes[i]) for i in self.nodes[at] if not any(i in span for span in inner)]
        for _, node in own:
            match node:
                case n.Set(
                    value=e.Binary("+", e.Load(name, ()) as own_value, e.Const(1 | -1 as step))
                ):
                    if name is node.variable and name.role == "local":
                        stepped[own_value] = step
        for _, node in own:
            match node:
                case n.Branch(condition=e.Binary("<", read, last)) if stepped.get(read) == 1:
                    return e.Binary("+", e.Binary("-", last, read), e.Const(1))
                case n.Branch(condition=e.Binary(">", read, e.Const(0))) if stepped.get(read) == -1:
                    return e.Binary("+", read, e.Const(1))
        return None

    def sweep(self, at: n.NodeId) -> Sweep | None:
        layout = self.graph.layout
        match self.graph.nodes[at : at + 4]:
            case (
                n.Loop(next=first),
                n.Move(thing=e.Load(items, (e.Load(index, ()) as read,))) as move,
                n.Branch(condition=e.Binary("<", tested, last)) as branch,
                n.Set(indices=(), value=e.Binary("+", raised, e.Const(1))) as step,
            ) if (
                (first, move.next, branch.then, step.next) == (at + 1, at + 2, at + 3, at)
                and tested == raised == read
                and step.variable is index
                and last == e.Load(items, (e.Const(0),))
                and items.role == "local"
            ):
                read_by_zone = variables_in([move.zone] if move.zone else [])
                if not any(x is index or x.role == layout.place.role for x in read_by_zone):
                    return Sweep(items, index, at + 1, branch.otherwise)
        return None

    @cached_property
    def weights(self) -> list[int]:
        weights: list[int] = []
        for rule in self.graph.rules:
            weights.append(self._weight(rule.nodes, weights))
        return weights

    def _weight(self, nodes: range, of_rules: list[int]) -> int:
        live = (self.graph.nodes[at] for at in nodes if at in self.reach.names)
        return sum(1 + (of_rules[one.rule] if isinstance(one, n.Call) else 0) for one in live)

    def _written_at(self, at: n.NodeId, node: n.Node) -> Writes:
        layout = self.graph.layout

        def where(variable: Variable, *indices: e.Expression) -> Writes:
            values = [self._values(index, at) for index in indices]
            found = set(places(variable.axes, values)[0])
            return {variable: found} if found else {}

        match node:
            case n.Set():
                return where(node.variable, *node.indices)
            case n.Gather() | n.Chance():
                return {node.target: {0}}
            case n.Move():
                return where(layout.place, node.thing) | where(layout.seen, node.thing)
            case n.Reveal():
                return where(layout.seen, node.thing)
            case n.Choose():
                return {name: {0} for option in node.options for name, _ in option.picks}
            case n.Call():
                inside = self.writes(self.body(node.rule))
                return {x: slots for x, slots in inside.items() if x.role != "local"}
            case _:
                return {}
