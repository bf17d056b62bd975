"""The slice of a rule: those of its nodes and names that may bear on the plot."""

from collections.abc import Callable

from rulewright.compiler.dataflow.slicing import deciding, variables_in
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.expressions import Expression
from rulewright.compiler.graph.graph import Graph, Rule
from rulewright.compiler.graph.layout import Variable
from rulewright.dsl.value_classes import frozen


@frozen
class Slice:
    """For each node: the node of the slice that play comes to `first` from it, if any, and the
    names that are `live` there."""

    first: dict[n.NodeId, n.NodeId | None]
    live: dict[n.NodeId, set[Variable]]


def slice_of(graph: Graph, rule: Rule, reads: Callable[[n.NodeId], set[Variable] | None]) -> Slice:
    """`reads` gives the names that a node needs, if it bears on the plot by itself.

    A node is in the slice too if it gives a live name its value, or decides between nodes that are.
    """
    nodes, kept = graph.nodes, dict[n.NodeId, set[Variable]]()
    for at in rule.nodes:
        own = set[Variable]() if isinstance(nodes[at], n.Return | n.Fault) else reads(at)
        kept |= {} if own is None else {at: own}
    while True:
        first = {at: {at} if at in kept else set[n.NodeId]() for at in rule.nodes}
        live = {at: set[Variable]() for at in rule.nodes}
        is_growing = True
        while is_growing:
            is_growing = False
            for at in reversed(rule.nodes):
                following = n.successors(node := nodes[at])
                after = set[Variable]().union(*(live[to] for to in following))
                now = kept.get(at, set()) | (
                    after if isinstance(node, n.Choose) else after - _given(node)
                )
                ahead = (
                    first[at]
                    if at in kept
                    else set[n.NodeId]().union(*(first[to] for to in following))
                )
                is_growing = is_growing or (now, ahead) != (live[at], first[at])
                live[at], first[at] = now, ahead
        forks = [at for at in rule.nodes if len(first[at]) > 1]
        more = [
            at for at in forks if any(len(first[to]) == 1 for to in n.successors(nodes[at]))
        ] or forks
        for at in rule.nodes:
            if at not in kept and any(
                _given(nodes[at]) & live[to] for to in n.successors(nodes[at])
            ):
                more.append(at)
        if not more:
            return Slice({at: min(ahead, default=None) for at, ahead in first.items()}, live)
        kept |= {at: names_in(deciding(nodes[at])) for at in more}


def names_in(expressions: list[Expression]) -> set[Variable]:
    return {variable for variable in variables_in(expressions) if variable.role == "local"}


def _given(node: n.Node) -> set[Variable]:
    match node:
        case n.Set(indices=()):
            return {node.variable}
        case n.Chance():
            return {node.target}
        case n.Choose():
            return {name for option in node.options for name, _ in option.picks}
        case _:
            return set()
