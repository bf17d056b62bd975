"""Measures how near a game has come to a victory, by the tests on the way to each.

Their branch distances give a bot something to climb where no game that it imagines is won.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice

from rulewright.compiler.bots.graph_edits import ONWARD, is_closed, with_nodes, with_variable
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.distance import distance
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Variable
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.value_classes import frozen

FARTHEST = 1_000_000
NEAR_MISS = 200
"""What it is worth, of 1000, to have passed a test that comes before the last."""
MOST_EARLIER = 3

Names = tuple[tuple[e.Expression, e.Const], ...]
"""Which things some holes or tracks must name."""


@frozen
class _Guard:
    """A branch that must go one `way`. It is about the victory only while `names` hold."""

    at: n.NodeId
    way: bool
    names: Names


@frozen
class Nearness:
    """`value`, to about 1000, is read from `graph`. `misses` has its best near misses so far.

    `margins` tell, at any time, by how much each of the comparisons for those would be missed.
    """

    graph: Graph
    value: e.Expression
    misses: Variable
    margins: dict[str, e.Expression]


def with_nearness(graph: Graph) -> Nearness:
    """It goes by how the last test before a victory stood when it was last made. It adds a little
    for the nearest miss at each of the comparisons before that one, such as a blow's strength."""
    ends = (
        at for at, end in enumerate(graph.nodes) if isinstance(end, n.End) and end.winners != f.ZERO
    )
    lasts, earlier = dict[int, _Guard](), dict[int, _Guard]()
    for guards in (_guards(graph, at, ()) for at in ends):
        lasts |= {guard.at: guard for guard in islice(guards, 1)}
        compared = (guard for guard in guards if _compares(graph.nodes[guard.at]))
        earlier |= {guard.at: guard for guard in islice(compared, MOST_EARLIER)}
    noted, last = with_variable(graph, "last distance", [0] * len(lasts))
    noted, most = with_variable(noted, "greatest distance", [0] * len(lasts))
    noted, misses = with_variable(noted, "nearest miss", [0] * len(earlier))
    notes: dict[int, list[n.Node]] = {}

    def note(guard: _Guard, variable: Variable, place: int, value: e.Expression) -> None:
        node = graph.nodes[guard.at]
        origin = n.Origin(node.origin.rule, node.origin.span)
        stored = n.Set(origin, variable, (e.Const(place),), value, ONWARD)
        notes.setdefault(id(node), []).append(stored)

    def away(guard: _Guard) -> e.Expression:
        node = graph.nodes[guard.at]
        assert isinstance(node, n.Branch)
        return f.binary("min", distance(node.condition, guard.way), e.Const(FARTHEST))

    shares, extras = list[e.Expression](), list[e.Expression]()
    for place, guard in enumerate(lasts.values()):
        now, greatest = (f.load(variable, e.Const(place)) for variable in (last, most))
        note(guard, last, place, away(guard))
        note(guard, most, place, f.binary("max", greatest, f.plus(now, 1)))
        come = f.binary("*", f.binary("-", greatest, now), e.Const(1000))
        shares.append(f.binary("/", come, greatest))
    for place, guard in enumerate(earlier.values()):
        extras.append(f.load(misses, e.Const(place)))
        counts = f.combined("and", [f.binary("==", *pair) for pair in guard.names])
        close = f.binary("/", e.Const(3 * NEAR_MISS), f.plus(away(guard), 3))
        note(guard, misses, place, f.binary("max", extras[-1], f.select(counts, close, f.ZERO)))

    def replacement(node: n.Node) -> Sequence[n.Node]:
        return *notes.get(id(node), ()), node

    value = f.combined("+", [f.combined("max", [f.ZERO, *shares]), *extras])
    return Nearness(
        with_nodes(noted, replacement), value, misses, dict(_margins(graph, earlier.values()))
    )


def _margins(graph: Graph, guards: Iterable[_Guard]) -> Iterator[tuple[str, e.Expression]]:
    """None is taken from a card's own steps, since that would tell of the card, unread."""
    counts = defaultdict[str, Iterator[int]](count)
    for guard in guards:
        node = graph.nodes[guard.at]
        rule = graph.rules[node.origin.rule]
        assert isinstance(node, n.Branch)
        if isinstance(rule.source, Phrase) and is_closed(node.condition):
            short, over = (distance(node.condition, way) for way in (guard.way, not guard.way))
            yield f"{rule.name} {next(counts[rule.name])}", f.binary("-", short, over)


def _compares(node: n.Node) -> bool:
    condition = node.condition if isinstance(node, n.Branch) else None
    while isinstance(condition, e.Bind | e.Apply):
        condition = condition.body if isinstance(condition, e.Bind) else condition.function.body
    return isinstance(condition, e.Binary) and condition.operator in ("<", "<=", ">", ">=")


def _guards(graph: Graph, target: n.NodeId, names: Names) -> Iterator[_Guard]:
    """The branches that decide whether a node is reached, the last first, and then its callers'.

    It goes no further than a card's own steps: what leads to those would tell of the card, unread.
    """
    waiting, met = [(target, names)], set[n.RuleId]()
    for target, names in waiting:
        rule = graph.rules[number := graph.nodes[target].origin.rule]
        for at in reversed(range(rule.nodes.start, target)):
            if isinstance(node := graph.nodes[at], n.Branch):
                way, other = (target in _after(graph, to, at) for to in (node.then, node.otherwise))
                if way != other and not _only_counts(graph, at):
                    yield _Guard(at, way, names)
                    names += _named_by(node.condition, rule.parameters) if way else ()
        if isinstance(rule.source, Phrase) and number not in met:
            met.add(number)
            for at, call in enumerate(graph.nodes):
                if isinstance(call, n.Call) and call.rule == number:
                    given = dict[e.Expression, e.Expression](
                        zip(map(e.Load, rule.parameters), call.arguments, strict=False)
                    )
                    holes = graph.rules[call.origin.rule].parameters
                    asked = (e.Binary("==", given.get(one, one), id_) for one, id_ in names)
                    waiting.append((at, sum((_named_by(one, holes) for one in asked), ())))


def _named_by(condition: e.Expression, holes: Sequence[Variable]) -> Names:
    match condition:
        case e.Binary("==", e.Load(variable, ()) as read, e.Const() as thing):
            return ((read, thing),) if variable.role == "field" or variable in holes else ()
        case _:
            return ()


def _only_counts(graph: Graph, at: n.NodeId) -> bool:
    """Whether a branch goes round a loop that is over at once, such as one that shows a pile."""
    rounds = (_after(graph, to, at) for to in n.successors(graph.nodes[at]))
    return any(
        any(at in n.successors(graph.nodes[one]) for one in inside)
        and not any(isinstance(graph.nodes[one], n.Choose | n.Chance | n.Call) for one in inside)
        for inside in rounds
    )


def _after(graph: Graph, start: n.NodeId, avoided: n.NodeId) -> set[n.NodeId]:
    """The nodes of a rule that can be reached from one, without passing another."""
    waiting, met = [start], {start}
    while waiting:
        found = set(n.successors(graph.nodes[waiting.pop()])) - met - {avoided}
        waiting += found
        met |= found
    return met
