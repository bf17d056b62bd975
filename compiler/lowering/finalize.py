"""Finishing a rule: its labels become node ids, and each pause learns which locals are live."""

from collections.abc import Callable, Iterable
from typing import assert_never

from rulewright.compiler.dataflow.call_graph import Routine
from rulewright.compiler.dataflow.effects import stores_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Rule
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.graph.walk import expressions_of, walk
from rulewright.compiler.lowering.builder import Callee, Label, RuleBuilder
from rulewright.dsl.value_classes import evolve

Slots = int
"""A set of the slots of one frame, as bits counted from its link."""


def finish(
    builder: RuleBuilder, name: str, source: Routine | None, holes: list[Variable]
) -> Callee:
    """Adds a built rule to the graph, without the nodes that nothing reaches."""
    graph_builder, first = builder.graph_builder, len(builder.graph_builder.nodes)

    def index(label: Label) -> int:
        while label not in builder.placed:
            label = builder.aliases[label]
        return builder.placed[label]

    entry = index(builder.entry)
    following: dict[int, list[int]] = {}
    waiting = [entry]
    while waiting:
        if (at := waiting.pop()) not in following:
            following[at] = [index(label) for label in n.successors(builder.nodes[at])]
            waiting += following[at]
    ids = {at: first + place for place, at in enumerate(sorted(following))}

    before = _liveness(builder, following)
    for at in ids:
        node = relinked(builder.nodes[at], lambda label: ids[index(label)])
        if isinstance(node, n.Call | n.Choose | n.Chance):
            live = before[following[at][0] if isinstance(node, n.Call) else at]
            slots = (builder.link + bit for bit in range(live.bit_length()) if live >> bit & 1)
            node = evolve(node, live=tuple(slots))
        graph_builder.nodes.append(node)

    parameters = tuple(hole for hole in holes if not hole.axes)
    nodes, span = range(first, len(graph_builder.nodes)), builder.origin.span
    rule = Rule(
        name, span, source, ids[entry], nodes, builder.link, parameters, tuple(builder.locals)
    )
    graph_builder.rules.append(rule)
    graph_builder.top = max(graph_builder.top, builder.top)
    read = tuple(hole if _slots(builder, [hole]) & before[entry] else None for hole in holes)
    return Callee(builder.id, rule, read, builder.top, frozenset(builder.raises))


def _liveness(builder: RuleBuilder, following: dict[int, list[int]]) -> dict[int, Slots]:
    """For each node, the slots that it or a later one may read before they are written."""
    order = sorted(following, reverse=True)
    read = {at: _slots(builder, _read(builder.nodes[at])) for at in order}
    kept = {
        at: [~_slots(builder, stored) for _, stored in stores_of(builder.nodes[at])] for at in order
    }
    before, changed = dict(read), True
    while changed:
        changed = False
        for at in order:
            live = read[at]
            for after, survives in zip(following[at], kept[at], strict=True):
                live |= before[after] & survives
            changed |= live != before[at]
            before[at] = live
    return before


def _read(node: n.Node) -> Iterable[Variable]:
    return (part.variable for part in walk(expressions_of(node)) if isinstance(part, e.Load))


def _slots(builder: RuleBuilder, variables: Iterable[Variable]) -> Slots:
    found = 0
    for variable in variables:
        if variable.offset > builder.link:
            found |= (1 << variable.size) - 1 << variable.offset - builder.link
    return found


def relinked(node: n.Node, target: Callable[[Label], n.NodeId]) -> n.Node:
    """The same node, with what `target` gives for each of its successors."""
    match node:
        case (
            n.Set()
            | n.Gather()
            | n.Move()
            | n.Reveal()
            | n.Say()
            | n.Loop()
            | n.Call()
            | n.Chance()
        ):
            return evolve(node, next=target(node.next))
        case n.Branch():
            return evolve(node, then=target(node.then), otherwise=target(node.otherwise))
        case n.Switch():
            cases = tuple((value, target(label)) for value, label in node.cases)
            return evolve(node, cases=cases, otherwise=target(node.otherwise))
        case n.Choose():
            return evolve(node, options=tuple(evolve(o, next=target(o.next)) for o in node.options))
        case n.Return() | n.End() | n.Fault():
            return node
        case _:
            assert_never(node)
