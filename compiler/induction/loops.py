"""The loops of a graph: their nodes, their size, what they may change and how often they run."""

from functools import cached_property
from typing import Literal

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import holds_things, places
from rulewright.compiler.dataflow.fixpoint import Reach
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.dataflow.work_charges import cycles
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import Variable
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
        self.known_writes: dict[n.NodeId, Writes] = {}
        self._of_nodes: dict[n.NodeId, Writes] = {}
        self._of_rules: dict[n.RuleId, Writes] = {}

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
        self, followed: frozenset[Variable], watched: frozenset[n.NodeId]
    ) -> set[n.NodeId]:
        """The nodes that are watched or may change what is followed, and the calls to them."""
        found, rules, layout = set[n.NodeId](), set[n.RuleId](), self.graph.layout
        has_header = any(variable.role == "header" for variable in followed)
        for at, node in enumerate(self.graph.nodes):
            match node:
                case n.Set():
                    matters = node.variable in followed
                case n.Move():
                    matters = layout.place in followed or layout.seen in followed
                case n.Reveal():
                    matters = layout.seen in followed
                case n.Call():
                    matters = node.rule in rules
                case n.Choose() | n.Chance():
                    matters = not self.passes_pauses
                case _:
                    matters = has_header and isinstance(node, n.End)
            if (
                matters or (at in watched and not isinstance(node, n.Call | n.Say))
            ) and at in self.reach.names:
                found.add(at)
                rules.add(node.origin.rule)
        return found

    def writes(self, at: n.NodeId) -> Writes:
        """All that a pass may change, apart from the names of the rules that it calls."""
        if at not in self.known_writes:
            self.known_writes[at] = self._written_by(self.nodes[at])
        return self.known_writes[at]

    def written_at(self, at: n.NodeId) -> Writes:
        """The same of one node."""
        if at not in self._of_nodes:
            self._of_nodes[at] = self._written_at(at, self.graph.nodes[at])
        return self._of_nodes[at]

    @cached_property
    def clearing(self) -> list[set[Variable]]:
        """For each rule: the variables in which it, or one that it calls, may store 0."""
        found = [set[Variable]() for _ in self.graph.rules]
        for at, node in enumerate(self.graph.nodes):
            if at in self.reach.names and isinstance(node, n.Call):
                found[node.origin.rule] |= found[node.rule]
            elif at in self.reach.names and isinstance(node, n.Set):
                is_plain = node.variable.size == 1 and holds_things(node.variable)
                if not is_plain or v.may_be_zero(self.reach.values(node.value, at)):
                    found[node.origin.rule].add(node.variable)
        return found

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

    def _written_by(self, nodes: range) -> Writes:
        found: Writes = {}
        for at in (at for at in nodes if at in self.reach.names):
            for variable, written in self.written_at(at).items():
                found.setdefault(variable, set()).update(written)
        return found

    def _written_at(self, at: n.NodeId, node: n.Node) -> Writes:
        layout = self.graph.layout

        def where(variable: Variable, *indices: e.Expression) -> Writes:
            values = [self.reach.values(index, at) for index in indices]
            found = set(places(variable.axes, values)[0])
            return {variable: found} if found or variable.role == "zone" else {}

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
                if node.rule not in self._of_rules:
                    inside = self._written_by(self.graph.rules[node.rule].nodes)
                    self._of_rules[node.rule] = {
                        x: k for x, k in inside.items() if x.role != "local"
                    }
                return self._of_rules[node.rule]
            case _:
                return {}
