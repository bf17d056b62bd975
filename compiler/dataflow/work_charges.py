"""Where play counts its work, so that it meets a rule fault in place of running for hours.

Between one choice or chance and the next, at most `MOST_WORK` may be counted. Counting takes time,
so little is counted where it happens: small loops and rules are added to what surrounds them, and
the smallest charges, as many as could not use up a budget together, are left out. Those are made
all the same once the loops that no list bounds have gone round `PATIENCE` times.
"""

from collections import Counter
from weakref import WeakKeyDictionary

from rulewright.compiler.dataflow.work import GRAIN, Plan, WorkEstimator, joined
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph, Rule
from rulewright.compiler.graph.layout import MOST_WORK, Overrun
from rulewright.compiler.graph.walk import expressions_of
from rulewright.dsl.value_classes import evolve, frozen

PATIENCE = 20
NODE = 5
"""The work of a node, apart from its expressions."""


@frozen
class Charge:
    """What is counted before a node runs. `blame` is the fault's detail if it is too much.

    If it is `late`, it is counted only after `PATIENCE` passes.
    """

    plan: Plan
    blame: Overrun
    late: bool = False


Charges = dict[n.NodeId, list[Charge]]

_known: WeakKeyDictionary[Graph, Charges] = WeakKeyDictionary()


def charges_of(graph: Graph) -> Charges:
    if graph not in _known:
        _known[graph] = _Planner(graph).charges()
    return _known[graph]


def most_work(graph: Graph, passes: dict[n.NodeId, int]) -> tuple[int, int]:
    """The most work between two pauses, and the most passes of loops that no list bounds, given
    how many `passes` each of those makes at most."""
    estimator, totals = WorkEstimator(graph.layout), list[tuple[int, int]]()
    for rule in graph.rules:
        times, work, turns = dict.fromkeys(rule.nodes, 1), 0, 0
        for members, at in cycles(graph, rule):
            loop = graph.nodes[at]
            assert isinstance(loop, n.Loop)
            length = (loop.most or len(graph.program.things)) if loop.bounded else passes.get(at, 1)
            times |= {member: times[member] * length for member in members}
        for at in rule.nodes:
            node = graph.nodes[at]
            inside = totals[node.rule] if isinstance(node, n.Call) else (0, 0)
            work += times[at] * (NODE + sum(map(estimator.most, _evaluated(node))) + inside[0])
            turns += times[at] * ((isinstance(node, n.Loop) and not node.bounded) + inside[1])
        totals.append((work, turns))
    watched = sum(map(estimator.most, (*graph.claims.values(), *graph.reached.values())))
    return totals[graph.play][0] + watched, totals[graph.play][1]


@frozen
class _Candidate:
    """A charge that may be needed: `work` is an amount, or what is worked out."""

    at: n.NodeId
    most: int
    work: int | list[e.Expression]
    blame: Overrun = Overrun.RULES


class _Planner:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.estimator = graph, WorkEstimator(graph.layout)
        self.candidates: list[_Candidate] = []
        self.uncounted: list[int] = []
        """For each rule, the most work that it does and does not count itself."""
        self.passes = [1] * len(graph.nodes)
        """For each node, the product of the lengths of the lists that it is repeated for."""

    def charges(self) -> Charges:
        graph = self.graph
        for rule in graph.rules:
            self.uncounted.append(self._rule(rule))
        self._observations()
        times = self._times()
        loops = any(isinstance(node, n.Loop) and not node.bounded for node in graph.nodes)

        def is_last(one: _Candidate) -> bool:
            """Such a node runs once at most between two pauses."""
            waits = isinstance(graph.nodes[one.at], n.Choose | n.Chance | n.End)
            return waits or one.blame is not Overrun.RULES

        def worst(one: _Candidate) -> int:
            return one.most * (
                1 if is_last(one) else times[one.at] * (PATIENCE + 1 if loops else 1)
            )

        found: Charges = {}
        left_out = 0
        for one in sorted(self.candidates, key=worst):
            # Only one node can be the last, so those that are do not add up.
            left_out += 0 if is_last(one) else worst(one)
            is_small = (worst(one) if is_last(one) else left_out) <= MOST_WORK
            if not is_small or (loops and not is_last(one)):
                found.setdefault(one.at, []).append(evolve(self._charge(one), late=is_small))
        return found

    def _charge(self, one: _Candidate) -> Charge:
        plans = [(one.work,)] if isinstance(one.work, int) else map(self.estimator.plan, one.work)
        return Charge(joined(*plans), one.blame)

    def _rule(self, rule: Rule) -> int:
        weights = {at: self._weight(at) for at in rule.nodes}
        for members, at in cycles(self.graph, rule):
            loop, body = self.graph.nodes[at], self._longest_path(members, weights)
            assert isinstance(loop, n.Loop)
            length = (loop.most or len(self.graph.program.things)) if loop.bounded else 1
            for member in members:
                weights[member], self.passes[member] = 0, self.passes[member] * length
            if body * length <= GRAIN:
                weights[members.start] = body * length
            else:
                self.candidates.append(_Candidate(at, body, body))
        return self._longest_path(rule.nodes, weights)

    def _weight(self, at: n.NodeId) -> int:
        """The work of a node that is left for the loop or the call around it to count."""
        node = self.graph.nodes[at]
        values = _evaluated(node)
        weight = sum(map(self.estimator.most, values))
        if weight > GRAIN:
            self.candidates.append(_Candidate(at, weight, values))
            weight = 0
        called = self.uncounted[node.rule] if isinstance(node, n.Call) else 0
        if called > GRAIN:
            self.candidates.append(_Candidate(at, called, called))
            called = 0
        return NODE + weight + called

    def _longest_path(self, members: range, weights: dict[n.NodeId, int]) -> int:
        onward: dict[n.NodeId, int] = {}
        for at in reversed(members):
            following = (onward.get(to, 0) for to in n.successors(self.graph.nodes[at]))
            onward[at] = weights[at] + max(following, default=0)
        return max(onward.values(), default=0)

    def _observations(self) -> None:
        """Claims are tested at each choice and at the end, and a question's measures at its end."""
        graph = self.graph
        pauses = [at for at, node in enumerate(graph.nodes) if isinstance(node, n.Choose | n.End)]
        observed = [(pauses, [*graph.claims.values(), *graph.reached.values()], Overrun.CLAIMS)]
        for asked in graph.questions:
            own = graph.rules[asked.rule].nodes
            ends = [at for at in own if isinstance(graph.nodes[at], n.Return | n.End)]
            observed.append((ends, list(asked.measures), Overrun.MEASURES))
        for places, values, blame in observed:
            if (most := sum(map(self.estimator.most, values))) > GRAIN:
                self.candidates += (_Candidate(at, most, values, blame) for at in places)

    def _times(self) -> list[int]:
        """How often each node can run between two pauses, if only lists bound its loops."""
        calls, times = Counter[n.RuleId](), [0] * len(self.graph.nodes)
        for number, rule in reversed(list(enumerate(self.graph.rules))):
            for at in rule.nodes:
                times[at] = max(1, calls[number]) * self.passes[at]
                if isinstance(node := self.graph.nodes[at], n.Call):
                    calls[node.rule] += times[at]
        return times


def cycles(graph: Graph, rule: Rule) -> list[tuple[range, n.NodeId]]:
    """The nodes of each loop, and its `Loop` node, the inner ones first.

    A rule's nodes stand in the order of its text, so a loop runs from the target of a jump
    backward to the last such jump, or to the end of a loop within it.
    """
    ends: dict[n.NodeId, n.NodeId] = {}
    for at in rule.nodes:
        ends |= {to: at for to in n.successors(graph.nodes[at]) if to <= at}
    found = []
    for head in sorted(ends, reverse=True):
        ends[head] = max(end for inner, end in ends.items() if head <= inner <= ends[head])
        members = range(head, ends[head] + 1)
        marks = [at for at in members if isinstance(graph.nodes[at], n.Loop)]
        found += [(members, at) for at in marks[:1]]
    return found


def _evaluated(node: n.Node) -> list[e.Expression]:
    """All that a node works out, with a sum in place of each list that it goes through."""
    match node:
        case n.Gather(items=items) | n.Chance(outcomes=items):
            return [e.Fold("sum", items)]
        case n.Say():
            return [node.audience, *_told(node.message)]
        case n.Choose():
            ways = tuple(map(_ways_of, node.options))
            return [node.seat or e.Const(0), *_told(node.prompt), e.Fold("sum", ways)]
        case _:
            return list(expressions_of(node))


def _ways_of(option: n.Option) -> e.Comprehension:
    values = (*(value for _, value in option.picks), *_told(option.label), *option.scores)
    each = e.Fold("sum", tuple(e.Comprehension((), value) for value in values))
    return e.Comprehension(option.clauses, each)


def _told(message: n.Message | None) -> list[e.Expression]:
    found = []
    for told in message.values if message else ():
        if isinstance(told, n.MessageArgument):
            found.append(e.Fold("sum", told.value) if isinstance(told.value, tuple) else told.value)
            found += [] if told.knowers is None else [told.knowers]
    return found
