"""Measures how near a game has come to a victory, by the last test on the way to each.

A condition's *branch distance* is how far its numbers are from making it hold: `score >= 10` is 3
away at a score of 7. It gives a bot something to climb where no game that it imagines is won.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rulewright.compiler.bots.graph_edits import ONWARD, with_nodes, with_variable
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Graph
from rulewright.dsl.program.rules import Phrase

FARTHEST = 1_000_000


def with_nearness(graph: Graph) -> tuple[Graph, e.Expression]:
    """The same game, which notes each distance when it is tested; and the nearness, to 1000."""
    guards = dict(_guards_of_victories(graph))
    if not guards:
        return graph, f.ZERO
    number = {id(graph.nodes[at]): (e.Const(i), way) for i, (at, way) in enumerate(guards.items())}
    graph, last = with_variable(graph, "last distance", [0] * len(guards))
    graph, most = with_variable(graph, "greatest distance", [0] * len(guards))

    def noted(node: n.Node) -> Sequence[n.Node]:
        if id(node) not in number or not isinstance(node, n.Branch):
            return (node,)
        (which, way), origin = number[id(node)], n.Origin(node.origin.rule, node.origin.span)
        now = f.binary("min", distance(node.condition, way), e.Const(FARTHEST))
        greatest = f.binary("max", f.load(most, which), f.plus(f.load(last, which), 1))
        return (
            n.Set(origin, last, (which,), now, ONWARD),
            n.Set(origin, most, (which,), greatest, ONWARD),
            node,
        )

    def nearness(which: e.Expression) -> e.Expression:
        come = f.binary("-", f.load(most, which), f.load(last, which))
        return f.binary("/", f.binary("*", come, e.Const(1000)), f.load(most, which))

    return with_nodes(graph, noted), f.combined("max", [nearness(i) for i, _ in number.values()])


def distance(condition: e.Expression, way: bool) -> e.Expression:
    """0 if the condition goes that way, and else at least 1."""
    match condition:
        case e.Binary("and" | "or" as operator, left, right):
            joined: e.Operator = "+" if (operator == "and") == way else "min"
            return f.binary(joined, distance(left, way), distance(right, way))
        case e.Binary(
            "==" | "!=" as operator, e.Fold("any") | e.Binary("and" | "or") as inner, e.Const(0)
        ):
            return distance(inner, way == (operator == "!="))
        case e.Binary("==" | "!=" | "<" | "<=" | ">" | ">=") if not way:
            return distance(f.negated(condition), True)
        case e.Binary("==", left, right):
            return f.binary("max", f.binary("-", left, right), f.binary("-", right, left))
        case e.Binary("<" | "<=" | ">" | ">=" as operator, left, right):
            over = f.binary("-", *((left, right) if "<" in operator else (right, left)))
            return f.binary("max", f.plus(over, int("=" not in operator)), f.ZERO)
        case e.Fold("any", collection) if not way:
            counted = (e.Comprehension(one.clauses, f.present(one.item)) for one in collection)
            return e.Fold("sum", tuple(counted))
        case e.Bind():
            return e.Bind(condition.name, condition.value, distance(condition.body, way))
        case e.Apply(function, arguments):
            body = distance(function.body, way)
            return e.Apply(e.Function(function.name, function.parameters, body), arguments)
        case _:
            return f.binary("==" if way else "!=", condition, f.ZERO)


def _guards_of_victories(graph: Graph) -> Iterator[tuple[n.NodeId, bool]]:
    """The last branch on each way to a victory, and which way it must go."""
    before: defaultdict[n.NodeId, list[n.NodeId]] = defaultdict(list)
    for at, node in enumerate(graph.nodes):
        # What leads to a card's own steps would tell, unread, that a victory lies there.
        called = [graph.rules[node.rule]] if isinstance(node, n.Call) else []
        entered = [rule.entry for rule in called if isinstance(rule.source, Phrase)]
        for after in (*n.successors(node), *entered):
            before[after].append(at)
    ends = ((at, node) for at, node in enumerate(graph.nodes) if isinstance(node, n.End))
    met = {at for at, end in ends if end.winners != f.ZERO}
    waiting = sorted(met)
    while waiting:
        for at in before[after := waiting.pop()]:
            node = graph.nodes[at]
            if isinstance(node, n.Branch):
                yield at, node.then == after
            elif at not in met and not isinstance(node, n.Switch | n.Choose):
                met.add(at)
                waiting.append(at)
