"""By how much each seat is ahead, in a game that goes to the highest or the lowest score.

A win or a loss alone says little of the many choices that led to it. The margin says more.
"""

from rulewright.compiler.bots.graph_edits import is_closed
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.walk import walk


def standings(graph: Graph) -> tuple[e.Expression, ...]:
    """For each seat, from 0 if it is far behind to 1000 if far ahead. Empty with no such score."""
    ends = (node.winners for node in graph.nodes if isinstance(node, n.End))
    best = next((part for part in walk(ends) if _ranks_all(part, graph)), None)
    if not isinstance(best, e.Fold) or graph.seats < 2:
        return ()
    sign = e.Const(1 if best.operator == "max" else -1)
    names = [e.Bound(-2 - seat) for seat in range(graph.seats)]
    lets = [
        e.Let(name, f.binary("*", e.Fold("first", best.collection, e.Const(seat)), sign))
        for seat, name in enumerate(names)
    ]

    def standing(own: e.Bound) -> e.Expression:
        rival = f.combined("max", [name for name in names if name != own])
        margin = f.binary("-", own, rival)
        usual = f.plus(f.binary("/", f.binary("+", _size(own), _size(rival)), e.Const(4)), 1)
        share = f.binary(
            "/", f.binary("*", margin, e.Const(500)), f.binary("+", _size(margin), usual)
        )
        return f.bound(lets, f.plus(share, 500))

    return tuple(map(standing, names))


def _size(value: e.Expression) -> e.Expression:
    return f.binary("max", value, f.binary("-", f.ZERO, value))


def _ranks_all(part: e.Expression, graph: Graph) -> bool:
    """Whether it is the highest or lowest of one value for each player, read from the table."""
    if not (isinstance(part, e.Fold) and part.operator in ("max", "min")):
        return False
    first = graph.program.players[0].id
    match part.collection:
        case (e.Comprehension((e.For(_, e.Const(start), e.Const(stop)), *rest)),):
            is_of_all = (start, stop) == (first, first + graph.seats)
            return is_of_all and all(isinstance(one, e.Let) for one in rest) and is_closed(part)
        case _:
            return False
