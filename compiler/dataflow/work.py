"""How much work an expression is: the most that it can be, and a plan to count it in play.

One operation is one unit, and a list counts at its full length even if it is left early. The count
is thus a matter of the graph and the state alone, whatever short cuts a back end takes.

A *plan* is a sequence of parts that add to a count. It works out a value only after the work of
doing so has been counted, so following a plan never takes much longer than the budget allows.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never, get_args

from rulewright.compiler.dataflow.interval import ANY, Interval, arithmetic, declared, spanning
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.layout import MOST_WORK, Layout, Table
from rulewright.compiler.graph.walk import operands, walk
from rulewright.dsl.program.networks import MOST_TRIES
from rulewright.dsl.value_classes import evolve, frozen

GRAIN = 1_000
"""Work that can never be more than this is counted at its most, with no look at the state."""
PASS = 2
"""The work of going on to the next item of a list."""
SEARCH = 20
"""The work of a search for each place and link of its network, and for each link that it tries."""


@frozen(eq=False)
class Each:
    """Follows `body` with `name` from `start` up to, but not including, `stop`.

    If the passes are `alike`, the body does not read the name, and need be followed only once.
    """

    name: e.Bound
    start: e.Expression
    stop: e.Expression
    body: Plan
    alike: bool


@frozen(eq=False)
class Naming:
    name: e.Bound
    value: e.Expression
    body: Plan


@frozen(eq=False)
class Either:
    condition: e.Expression
    then: Plan
    otherwise: Plan


@frozen(eq=False)
class Applying:
    """Follows `body`, which is the one plan of `function`, with these arguments."""

    function: e.Function
    arguments: tuple[e.Expression, ...]
    body: Plan


Plan = tuple[int | Each | Naming | Either | Applying, ...]


def fixed(plan: Plan) -> int | None:
    """Its count, if that is always the same."""
    match plan:
        case ():
            return 0
        case (int(amount),):
            return amount
        case _:
            return None


def joined(*plans: Plan) -> Plan:
    """One after the other. The fixed amounts come first, as one, and never far past the budget."""
    parts = [part for plan in plans for part in plan]
    amount = min(MOST_WORK + 1, sum(part for part in parts if isinstance(part, int)))
    return (*([amount] if amount else []), *(p for p in parts if not isinstance(p, int)))


class WorkEstimator:
    """It remembers expressions by identity, since to hash one is to walk it."""

    def __init__(self, layout: Layout) -> None:
        self._capacities = {zone.count: zone.capacity for zone in layout.zones.values()}
        self._most: dict[int, tuple[e.Expression, int]] = {}
        self._plans: dict[e.Function, Plan] = {}
        self._tables: dict[tuple[Table, Interval], Interval] = {}

    def most(self, expression: e.Expression) -> int:
        if isinstance(expression, e.Const | e.Bound):
            return 0
        if id(expression) not in self._most:
            self._most[id(expression)] = (expression, self._measure(expression))
        return self._most[id(expression)][1]

    def plan(self, expression: e.Expression) -> Plan:
        if (most := self.most(expression)) <= GRAIN:
            return joined((most,))
        match expression:
            case e.Fold():
                ways = (self._ways(one.clauses, one.item) for one in expression.collection)
                listing = joined((1 + _searching(expression),), self.plan(expression.skip), *ways)
                if expression.operator != "longest":
                    return listing
                # How many ways there are is known only by trying them, which stops at the budget.
                tries = evolve(expression, operator="tries")
                return joined(listing, (Each(_TRY, e.Const(0), tries, (SEARCH,), True),))
            case e.Select():
                sides = self.plan(expression.then), self.plan(expression.otherwise)
                return self._either(expression.condition, *sides)
            case e.Binary(operator="and"):
                return self._either(expression.left, self.plan(expression.right), ())
            case e.Binary(operator="or"):
                return self._either(expression.left, (), self.plan(expression.right))
            case e.Bind():
                return self._naming(expression.name, expression.value, self.plan(expression.body))
            case e.Apply(function=function, arguments=arguments):
                if function not in self._plans:
                    self._plans[function] = self.plan(function.body)
                body = self._plans[function]
                inside = body if fixed(body) is not None else (Applying(function, arguments, body),)
                return joined((1,), *map(self.plan, arguments), inside)
            case _:
                return joined((1,), *map(self.plan, operands(expression)))

    def _measure(self, expression: e.Expression) -> int:
        match expression:
            case e.Fold():
                ways = (self._most_of(one.clauses, one.item) for one in expression.collection)
                tried = SEARCH * (MOST_TRIES + 1) if expression.operator == "longest" else 0
                return 1 + self.most(expression.skip) + sum(ways) + _searching(expression) + tried
            case e.Select():
                longer = max(self.most(expression.then), self.most(expression.otherwise))
                return 1 + self.most(expression.condition) + longer
            case e.Apply():
                return 1 + sum(map(self.most, (*expression.arguments, expression.function.body)))
            case _:
                return 1 + sum(map(self.most, operands(expression)))

    def _most_of(self, clauses: Sequence[e.Clause], item: e.Expression) -> int:
        most = self.most(item)
        for clause in reversed(clauses):
            if isinstance(clause, e.For):
                most = self._length(clause) * (PASS + most)
                most += self.most(clause.start) + self.most(clause.stop)
            else:
                most += self.most(clause.value if isinstance(clause, e.Let) else clause.condition)
        return most

    def _ways(self, clauses: Sequence[e.Clause], item: e.Expression) -> Plan:
        plan = self.plan(item)
        for clause in reversed(clauses):
            match clause:
                case e.For(start=start, stop=stop):
                    each = Each(
                        clause.name,
                        start,
                        stop,
                        joined((PASS,), plan),
                        not _reads(plan, clause.name),
                    )
                    plan = joined(self.plan(start), self.plan(stop), (each,))
                case e.Let():
                    plan = self._naming(clause.name, clause.value, plan)
                case e.When() | e.While():
                    plan = self._either(clause.condition, plan, ())
                case _:
                    assert_never(clause)
        return plan

    def _either(self, condition: e.Expression, then: Plan, otherwise: Plan) -> Plan:
        one, other = fixed(then), fixed(otherwise)
        if one is not None and other is not None and max(one, other) <= GRAIN:
            return joined(self.plan(condition), (max(one, other),))
        return joined((1,), self.plan(condition), (Either(condition, then, otherwise),))

    def _naming(self, name: e.Bound, value: e.Expression, body: Plan) -> Plan:
        return joined(
            self.plan(value), (Naming(name, value, body),) if _reads(body, name) else body
        )

    def _length(self, loop: e.For) -> int:
        """The most passes. A stop is often its start plus a size, which is then all that counts."""
        match loop.start, loop.stop:
            case start, e.Binary("+", one, other) if start in (one, other):
                return max(0, self._size(other if one == start else one))
            case e.Lookup(starts, at), e.Lookup(stops, same) if (at, starts.axes) == (
                same,
                stops.axes,
            ):
                return max([0, *(b - a for a, b in zip(starts.values, stops.values, strict=True))])
            case e.Const(first), e.Binary("+", size, e.Const(offset)):
                return max(0, self._size(size) + offset - first)
            case start, stop:
                return max(0, self._interval(stop).most - self._interval(start).least)

    def _size(self, size: e.Expression) -> int:
        """The most that it can be. A zone holds no more than its capacity."""
        match size:
            case e.Load(variable, (slot,)) if variable.name == "zones" and variable.role == "zone":
                slots = self._interval(slot)
                return max((n for at, n in self._capacities.items() if at in slots), default=0)
            case _:
                return self._interval(size).most

    def _entries(self, table: Table, index: Interval) -> Interval:
        """What a lookup can give, if its first index lies in this interval."""
        if (table, index) not in self._tables:
            values = table.values
            if len(table.axes) == 1:
                values = tuple(v for at, v in enumerate(values, table.axes[0].first) if at in index)
            others = [value for value in values if value]
            self._tables[table, index] = declared(min(others, default=0), max(others, default=0))
        return self._tables[table, index]

    def _interval(self, expression: e.Expression) -> Interval:
        match expression:
            case e.Const():
                return spanning(expression.value)
            case e.Load(variable=variable):
                return declared(variable.low, variable.high)
            case e.Lookup(table=table, indices=indices):
                return self._entries(table, self._interval(indices[0]) if indices else ANY)
            case e.Binary():
                left, right = self._interval(expression.left), self._interval(expression.right)
                return arithmetic(expression.operator, left, right)
            case e.Select():
                return self._interval(expression.then).join(self._interval(expression.otherwise))
            case _:
                return ANY


_TRY = e.Bound(-1)


def _searching(fold: e.Fold) -> int:
    """The work that a search of a network does with its entries, once they are listed."""
    is_search = fold.operator in get_args(e.Search)
    return SEARCH * fold.skip.value if is_search and isinstance(fold.skip, e.Const) else 0


def _reads(plan: Plan, name: e.Bound) -> bool:
    """Whether the count depends on this name."""
    return any(isinstance(part, e.Bound) and part == name for part in walk(_values(plan)))


def _values(plan: Plan) -> Iterator[e.Expression]:
    for part in plan:
        found: Iterable[e.Expression]
        match part:
            case int():
                found = ()
            case Each():
                found = (part.start, part.stop, *_values(part.body))
            case Naming():
                found = (part.value, *_values(part.body))
            case Either():
                found = (part.condition, *_values(part.then), *_values(part.otherwise))
            case Applying():
                found = part.arguments
            case _:
                assert_never(part)
        yield from found
