"""Ways to make a changed copy of a graph, for a bot to think with."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import assert_never

import numpy as np

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, Axis, Variable
from rulewright.compiler.graph.walk import walk
from rulewright.compiler.lowering.finalize import relinked
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.dsl.program.types import LARGEST
from rulewright.dsl.value_classes import evolve

Change = Callable[[e.Expression], e.Expression]

ONWARD = -1
"""As a successor in what `with_nodes` is given: the next node of the same row. Twice this is the
one after, and so on."""


def with_variable(graph: Graph, name: str, initial: int | Sequence[int]) -> tuple[Graph, Variable]:
    """Adds a variable at the end of the state: one slot, or one for each of `initial`."""
    values = (initial,) if isinstance(initial, int) else tuple(initial)
    axes = () if isinstance(initial, int) else (Axis(0, len(values)),)
    old = graph.layout
    variable = Variable(name, old.size, axes, -LARGEST - 1, LARGEST, "flow")
    layout = evolve(old, size=old.size + len(values), variables=(*old.variables, variable))
    return evolve(graph, layout=layout, initial=graph.initial + values), variable


def with_nodes(graph: Graph, replace: Callable[[n.Node], Sequence[n.Node]]) -> Graph:
    """Puts a row of nodes in the place of each. Whatever led to a node leads to its row's first."""
    rows = [replace(node) for node in graph.nodes]
    starts = list(accumulate(map(len, rows), initial=0))
    nodes: list[n.Node] = []

    def target(old: n.NodeId) -> n.NodeId:
        return len(nodes) + old // ONWARD if old < 0 else starts[old]

    for row in rows:
        for node in row:
            nodes.append(relinked(node, target))
    rules = (
        evolve(r, entry=starts[r.entry], nodes=range(starts[r.nodes.start], starts[r.nodes.stop]))
        for r in graph.rules
    )
    return evolve(graph, nodes=tuple(nodes), rules=tuple(rules))


def is_closed(value: e.Expression) -> bool:
    """Whether it reads no local, and no name that it does not give itself."""
    parts = list(walk([value]))
    folds = (one for part in parts if isinstance(part, e.Fold) for one in part.collection)
    given = {c.name for one in folds for c in one.clauses if isinstance(c, e.For | e.Let)}
    given |= {part.name for part in parts if isinstance(part, e.Bind)}
    return not any(
        (isinstance(part, e.Bound) and part not in given)
        or (isinstance(part, e.Load) and part.variable.role == "local")
        for part in parts
    )


class Translation:
    """Carries states between a graph and one that was made from it, in either direction."""

    def __init__(self, source: Graph, target: Graph) -> None:
        def waits(graph: Graph) -> list[int]:
            kinds = n.Choose | n.Chance | n.Call
            return [at for at, node in enumerate(graph.nodes) if isinstance(node, kinds)]

        self._nodes = np.zeros(len(source.nodes), np.int32)
        self._nodes[waits(source)] = waits(target)
        self._links = np.array([source.rules[node.origin.rule].link for node in source.nodes])
        self._size = target.layout.size

    def states(self, states: States, rest: Numbers | None = None) -> States:
        """States that wait for a move. The slots that only the target has are taken from `rest`."""
        found = states[:, : self._size].copy()
        rows, slots = np.arange(len(found)), np.full(len(found), AT)
        while len(rows):
            at = found[rows, slots]
            found[rows, slots] = self._nodes[at]
            is_called = states[rows, self._links[at]] != 0
            rows, slots = rows[is_called], self._links[at][is_called]
        if rest is None:
            return found
        return np.hstack((found, np.tile(rest[found.shape[1] :], (len(found), 1))))


class Rewriter:
    """Passes each part of an expression through `change`, the innermost first."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._functions: dict[e.Function, e.Function] = {}

    def node(self, node: n.Node) -> n.Node:
        """Messages and policies' scores are left as they are."""
        value = self.value
        match node:
            case n.Set():
                return evolve(node, indices=self._all(node.indices), value=value(node.value))
            case n.Gather():
                return evolve(node, items=_with_items(node.items, value))
            case n.Move():
                return evolve(node, thing=value(node.thing), zone=node.zone and value(node.zone))
            case n.Reveal():
                return evolve(node, thing=value(node.thing), seats=value(node.seats))
            case n.Branch():
                return evolve(node, condition=value(node.condition))
            case n.Switch():
                return evolve(node, value=value(node.value))
            case n.Call():
                return evolve(node, arguments=self._all(node.arguments))
            case n.Choose():
                options = tuple(map(self._option, node.options))
                return evolve(node, seat=node.seat and value(node.seat), options=options)
            case n.Chance():
                return evolve(node, outcomes=_with_items(node.outcomes, value))
            case n.End():
                return evolve(node, ending=value(node.ending), winners=value(node.winners))
            case n.Say() | n.Loop() | n.Return() | n.Fault():
                return node
            case _:
                assert_never(node)

    def value(self, value: e.Expression) -> e.Expression:
        if isinstance(value, e.Apply):
            if (function := value.function) not in self._functions:
                self._functions[function] = evolve(function, body=self.value(function.body))
            value = evolve(value, function=self._functions[function])
        return self._change(with_operands(value, self.value))

    def _all(self, values: Sequence[e.Expression]) -> tuple[e.Expression, ...]:
        return tuple(map(self.value, values))

    def _option(self, option: n.Option) -> n.Option:
        picks = tuple((variable, self.value(pick)) for variable, pick in option.picks)
        return evolve(option, clauses=_with_clauses(option.clauses, self.value), picks=picks)


def with_operands(value: e.Expression, change: Change) -> e.Expression:
    """The same expression, with `change` made to each that is directly inside it."""
    match value:
        case e.Const() | e.Bound():
            return value
        case e.Load() | e.Lookup():
            return evolve(value, indices=tuple(map(change, value.indices)))
        case e.Binary():
            return e.Binary(value.operator, change(value.left), change(value.right))
        case e.Select():
            return e.Select(change(value.condition), change(value.then), change(value.otherwise))
        case e.Narrow():
            return evolve(value, value=change(value.value))
        case e.Bind():
            return e.Bind(value.name, change(value.value), change(value.body))
        case e.Apply():
            return e.Apply(value.function, tuple(map(change, value.arguments)))
        case e.Fold():
            return e.Fold(value.operator, _with_items(value.collection, change), change(value.skip))
        case _:
            assert_never(value)


def _with_items(collection: e.Collection, change: Change) -> e.Collection:
    return tuple(
        e.Comprehension(_with_clauses(part.clauses, change), change(part.item))
        for part in collection
    )


def _with_clauses(clauses: Sequence[e.Clause], change: Change) -> tuple[e.Clause, ...]:
    def changed(clause: e.Clause) -> e.Clause:
        match clause:
            case e.For():
                return e.For(clause.name, change(clause.start), change(clause.stop))
            case e.Let():
                return e.Let(clause.name, change(clause.value))
            case e.When() | e.While():
                return type(clause)(change(clause.condition))
            case _:
                assert_never(clause)

    return tuple(map(changed, clauses))
