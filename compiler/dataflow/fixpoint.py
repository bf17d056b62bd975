"""Relaxed reachability: the rules are run as if no field ever lost a value that it once had.

Whatever a real game can do, this does too. So a node that it never comes to never runs, and a
condition that it never finds true never holds. The converse is not so: it forgets order and cost.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from typing import assert_never

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_eval import AbstractEvaluator
from rulewright.compiler.dataflow.abstract_state import AbstractState, RecordingState, holds_things
from rulewright.compiler.dataflow.case_split import Cases
from rulewright.compiler.dataflow.slicing import deciding
from rulewright.compiler.dataflow.value_set import Values
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, ENDING, WINNERS, Variable
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import LARGEST, SMALLEST
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve

Names = dict[Variable, Values]
Transfer = Callable[[Names], None]

SHARES = 16
MOST_NAMED = 64
"""A track that can name no more things than this is followed even once the budget has run out."""
CHEAP = 5
"""Steps that tried fewer than 2 to this power of cases are taken in the graph's order."""


class Reach:
    """The nodes that may run and the values that slots may have, grown until nothing is added.

    `names` has an entry for each node that may run: what its rule's names may stand for. `offered`
    has the options that may be.
    """

    def __init__(self, graph: Graph, state: Sequence[int], budget: int) -> None:
        self.graph = graph
        self.store = AbstractState(graph, state)
        self.names: dict[n.NodeId, Names] = {}
        self.offered: set[Span] = set()
        self._evaluator = AbstractEvaluator(self.store, budget)
        self._transfers: dict[n.NodeId, Transfer] = {}
        self._waiting: list[tuple[int, n.NodeId]] = []
        self._costs: dict[n.NodeId, int] = {}
        self._queued: set[n.NodeId] = set()
        self._callers: defaultdict[n.RuleId, dict[n.NodeId, Names]] = defaultdict(dict)
        self._returning: set[n.RuleId] = set()
        self._counters: set[Variable] = set()

    @property
    def is_vague(self) -> bool:
        """Whether the budget ran out, so that it allows more than it would have."""
        return self._evaluator.work > self._evaluator.budget

    @property
    def endings(self) -> set[int]:
        ids = self.graph.program.standard["ending"].ids
        return {ending for ending in ids if ending in v.each(self.store.cells[ENDING])}

    @property
    def may_be_won(self) -> bool:
        return self.store.cells[WINNERS] != 0

    def values(self, expression: e.Expression, at: n.NodeId | None = None) -> Values:
        """Of an expression that is worked out `at` a node, or that reads no rule's names."""
        self.store.reader, self._evaluator.locals = None, {} if at is None else self.names[at]
        return self._evaluator.whole(expression)()

    def slots_read(
        self, expressions: Iterable[e.Expression], at: n.NodeId | None = None
    ) -> set[int]:
        """The slots of the game that some expressions may read. `at` is as for `values`."""
        evaluator = AbstractEvaluator(store := RecordingState(self.graph, self.store), budget=0)
        evaluator.locals = {} if at is None else self.names[at]
        for expression in expressions:
            evaluator.whole(expression)()
        return store.slots

    def free(self, variables: Iterable[Variable]) -> None:
        """Lets these have any value."""
        for variable in variables:
            values = v.between(variable.low, variable.high)
            # With 0 for nothing, a range would take in all the things that are declared earlier.
            values = v.among(v.each(values)) if holds_things(variable) else values
            for slot in range(variable.offset, variable.offset + variable.size):
                self.store.add(slot, values, variable)

    def begin(self) -> None:
        self._go(self.graph.rules[self.graph.play].entry, {})

    def resume(self, state: Sequence[int], within: Phrase | None = None) -> None:
        """Goes on from a choice or chance, but not past the end of the phase `within`."""
        graph, under_way = self.graph, [state[AT]]
        while link := state[graph.rules[graph.nodes[under_way[-1]].origin.rule].link]:
            under_way.append(link)
        rules = [graph.rules[graph.nodes[at].origin.rule] for at in under_way]
        inside = [depth for depth, rule in enumerate(rules) if within and rule.source is within]
        for at, rule in list(zip(under_way, rules, strict=True))[
            : inside[-1] + 1 if inside else None
        ]:
            names: Names = {}
            for local in rule.locals:
                first, *others = state[local.offset : local.offset + local.size]
                if local.axes:
                    self.store.keep(local, first, v.among([0, *others]))
                else:
                    names[local] = first
            if isinstance(node := graph.nodes[at], n.Call):
                self._callers[node.rule][at] = names
            else:
                self._go(at, names)

    def run(self, until_won: bool = False) -> None:
        store, evaluator, was_vague = self.store, self._evaluator, False
        budget = evaluator.budget
        while self._waiting and not (until_won and self.may_be_won):
            if self.is_vague and not was_vague:
                was_vague = True
                fields = (x for x in self.graph.layout.variables if x.role == "field")
                wide = (x for x in fields if x.size > 1 or x.high - x.low > MOST_NAMED)
                self.free(filter(holds_things, wide))
            _, at = heappop(self._waiting)
            self._queued.discard(at)
            if at not in self._transfers:
                self._transfers[at] = self._transfer(at, self.graph.nodes[at])
            store.reader, evaluator.locals = at, self.names[at]
            evaluator.settled.clear()
            before = evaluator.work = evaluator.work + 1
            # One step that takes a large share is a search of its own, as for a path on a board.
            evaluator.budget = 0 if was_vague else min(budget, before + budget // SHARES)
            self._transfers[at](evaluator.locals)
            self._costs[at] = (evaluator.work - before).bit_length()
            for woken in sorted(store.woken):
                self._queue(woken)
            store.woken.clear()
        evaluator.budget = 0 if self.is_vague else budget

    def _queue(self, at: n.NodeId) -> None:
        """A costly step waits for the cheap ones, so that it has more to take in at once."""
        if at not in self._queued:
            self._queued.add(at)
            heappush(self._waiting, (max(self._costs.get(at, 0), CHEAP), at))

    def _go(self, at: n.NodeId, names: Names) -> None:
        known = self.names.get(at)
        if known is not None:
            is_loop, grown = isinstance(self.graph.nodes[at], n.Loop), {}
            for name, more in names.items():
                if (old := known.get(name)) is None:
                    grown[name] = more
                elif old is not more and (new := v.join(old, more)) is not old:
                    counts = name in self._counters
                    grown[name] = (
                        self.store.grown((at, name), name, old, new, counts) if is_loop else new
                    )
            if not grown:
                return
            names = known | grown
        self.names[at] = names
        self._queue(at)

    def _go_with(self, at: n.NodeId, names: Names, given: dict[Variable, list[Values]]) -> None:
        names = dict(names)
        for variable, alternatives in given.items():
            if variable.role == "local":
                names[variable] = v.join_all(alternatives)
            else:
                self.store.write(variable, (), v.join_all(alternatives))
        self._go(at, names)

    def _transfer(self, at: n.NodeId, node: n.Node) -> Transfer:
        match node:
            case n.Say() | n.Loop():
                return lambda names: self._go(node.next, names)
            case n.Branch():
                return self._switch(node.condition, {0: node.otherwise}, node.then)
            case n.Switch():
                return self._switch(node.value, dict(node.cases), node.otherwise)
            case n.Set():
                return self._set(node)
            case n.Gather():
                return self._gather(node)
            case n.Move() | n.Reveal() | n.End():
                return self._change(node)
            case n.Call():
                return self._call(at, node)
            case n.Return():
                return lambda names: self._return(node.origin.rule)
            case n.Choose():
                return self._choose(node)
            case n.Chance():
                return self._chance(node)
            case n.Fault():
                return lambda names: None
            case _:
                assert_never(node)

    def _switch(self, on: e.Expression, targets: dict[int, n.NodeId], other: n.NodeId) -> Transfer:
        """A way once open to some values of the rule's names stays open, and is not tried again."""
        cases = Cases(self._evaluator, [on], test=True)
        read, every = self._evaluator.reader(on, cases.pins), len({other, *targets.values()})
        case_now = self._evaluator.case_of(list(cases.names.values()))
        opened: defaultdict[tuple[Values, ...], set[n.NodeId]] = defaultdict(set)
        carried: Names | None = None
        lesser = _lesser_in(on) if targets.keys() == {0} else None

        def transfer(names: Names) -> None:
            nonlocal carried
            others = {name: values for name, values in names.items() if name not in cases.names}
            fresh: defaultdict[n.NodeId, list[tuple[Values, ...]]] = defaultdict(list)
            for case, ways in opened.items() if others != carried else ():
                for way in ways:
                    fresh[way].append(case)
            carried = others
            for _ in cases if cases.names or len(opened[()]) < every else ():
                ways = opened[case := case_now()]
                if len(ways) == every:
                    continue
                if isinstance(values := read(), int):
                    if (way := targets.get(values, other)) in ways:
                        continue
                    now = {way}
                elif isinstance(values, range):
                    now = {other, *(to for value, to in targets.items() if value in values)}
                else:
                    now = {targets.get(value, other) for value in values}
                for way in now - ways:
                    fresh[way].append(case)
                ways |= now
            for way, found in sorted(fresh.items()):
                columns = map(list, zip(*found, strict=True))
                given = dict(zip(cases.names, columns, strict=True))
                if lesser in given and way == other and way not in targets.values():
                    # So a loop's index does not seem to wrap round when 1 is added to it.
                    given[lesser] = [v.within(x, SMALLEST, LARGEST - 1) or x for x in given[lesser]]
                self._go_with(way, names, given)

        return transfer

    def _set(self, node: n.Set) -> Transfer:
        variable, cases = node.variable, Cases(self._evaluator, deciding(node))
        *indices, read = [
            self._evaluator.reader(x, cases.pins) for x in (*node.indices, node.value)
        ]
        is_name = variable.role == "local" and not variable.axes
        if isinstance(node.value, e.Binary) and node.value.operator in "+-":
            self._counters.add(variable)

        def transfer(names: Names) -> None:
            stored = []
            for _ in cases:
                values = _fitting(variable, read())
                if values is not None and (
                    is_name or self.store.write(variable, [index() for index in indices], values)
                ):
                    stored.append(values)
            if stored:
                self._go_with(node.next, names, {variable: stored} if is_name else {})

        return transfer

    def _gather(self, node: n.Gather) -> Transfer:
        cases = Cases(self._evaluator, deciding(node))
        items = self._evaluator.items(node.items, cases.pins, lasting=True)

        def transfer(names: Names) -> None:
            if found := [values for _ in cases for values, _, _ in items()]:
                self.store.keep(node.target, v.between(0, node.target.size - 1), v.join_all(found))
            self._go(node.next, names)

        return transfer

    def _change(self, node: n.Move | n.Reveal | n.End) -> Transfer:
        store, layout = self.store, self.graph.layout
        pair = (
            (node.ending, node.winners)
            if isinstance(node, n.End)
            else (node.thing, (node.zone if isinstance(node, n.Move) else None) or e.Const(0))
        )
        cases = Cases(self._evaluator, pair)
        first, second = (self._evaluator.reader(part, cases.pins) for part in pair)

        def transfer(names: Names) -> None:
            for _ in cases:
                things, others = first(), second()
                if isinstance(node, n.End):
                    store.add(ENDING, things, None)
                    store.add(WINNERS, others, None)
                    continue
                store.write(layout.seen, (things,), v.between(0, self.graph.everyone))
                if isinstance(node, n.Move) and node.zone:
                    self._put(things, others)
                elif isinstance(node, n.Move):
                    store.write(layout.place, (things,), 0)
            if not isinstance(node, n.End):
                self._go(node.next, names)

        return transfer

    def _put(self, things: Values, zones: Values) -> None:
        """A thing comes only to a zone that accepts it."""
        layout, alike = self.graph.layout, defaultdict[range, list[int]](list)
        for id in (id for id in layout.zones if id in v.each(zones)):
            alike[layout.zones[id].accepts].append(id)
        for accepts, ids in alike.items():
            if (fitting := v.within(things, accepts.start, accepts.stop - 1)) is not None:
                self.store.write(layout.place, (fitting,), v.among(ids))
                for id in ids:
                    self.store.put(layout.zones[id], fitting)

    def _call(self, at: n.NodeId, node: n.Call) -> Transfer:
        rule, cases = self.graph.rules[node.rule], Cases(self._evaluator, node.arguments)
        arguments = self._evaluator.row(node.arguments, cases.pins)

        def transfer(names: Names) -> None:
            rows = {arguments() for _ in cases}
            given = dict(zip(rule.parameters, map(list, zip(*rows, strict=True)), strict=True))
            self._go_with(rule.entry, {}, given)
            if node.rule in self._returning:
                self._go(node.next, names)
            else:
                before = self._callers[node.rule].get(at, {})
                kept = {name: v.join(old, names.get(name, old)) for name, old in before.items()}
                self._callers[node.rule][at] = names | kept

        return transfer

    def _return(self, rule: n.RuleId) -> None:
        self._returning.add(rule)
        for at, names in self._callers.pop(rule, {}).items():
            self._go(n.successors(self.graph.nodes[at])[0], names)

    def _choose(self, node: n.Choose) -> Transfer:
        options = [self._option(node, option) for option in node.options]

        def transfer(names: Names) -> None:
            for option in options:
                option(names)

        return transfer

    def _option(self, node: n.Choose, option: n.Option) -> Transfer:
        parts = deciding(evolve(node, seat=None, options=(option,)))
        cases = Cases(self._evaluator, parts, clauses=option.clauses)
        picked = [value for _, value in option.picks]
        ways = self._evaluator.ways(option.clauses, cases.pins, lasting=True, results=picked)
        row_now = self._evaluator.row(picked, cases.pins)

        def transfer(names: Names) -> None:
            rows: set[tuple[Values, ...]] = set()
            for _ in cases:
                ways(lambda sure, times: rows.add(row_now()))
            if rows:
                self.offered.add(option.written.span)
                given = {name: [row[i] for row in rows] for i, (name, _) in enumerate(option.picks)}
                self._go_with(option.next, names, given)

        return transfer

    def _chance(self, node: n.Chance) -> Transfer:
        cases = Cases(self._evaluator, deciding(node))
        items = self._evaluator.items(node.outcomes, cases.pins, lasting=True)

        def transfer(names: Names) -> None:
            if outcomes := [values for _ in cases for values, _, _ in items()]:
                self._go_with(node.next, names, {node.target: outcomes})

        return transfer


def _lesser_in(test: e.Expression) -> Variable | None:
    match test:
        case e.Binary("<", e.Load(name, ())):
            return name
        case _:
            return None


def _fitting(variable: Variable, values: Values) -> Values | None:
    """Those that can be stored with no fault. To let 0 by always is to overestimate."""
    kept = v.within(values, variable.low, variable.high)
    if kept is values or not v.may_be_zero(values):
        return kept
    return 0 if kept is None else v.join(kept, 0)


def reach_of(graph: Graph, effort: int = 1) -> Reach:
    """All that may happen in a whole game."""
    reach = Reach(graph, graph.initial, budget_for(graph, effort))
    reach.begin()
    reach.run()
    return reach


def budget_for(graph: Graph, effort: int) -> int:
    return effort * (50_000 + 1200 * len(graph.program.things))
