"""Symbolic evaluation: what an expression gives, as a circuit of what a store holds."""

import typing
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import assert_never, get_args

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Axis, Variable
from rulewright.compiler.graph.walk import of_clauses, walk
from rulewright.compiler.induction.circuit import FALSE, TRUE, Literal, TooLarge
from rulewright.compiler.induction.numbers import (
    MOST_CASES,
    MOST_COUNTED,
    Arithmetic,
    Cases,
    Guarded,
    Number,
    Opaque,
    Sum,
    any_one,
    bounds,
    of_literal,
)
from rulewright.compiler.induction.store import (
    Listed,
    Row,
    Store,
    is_contents,
    is_total_of,
    item_at,
    keeps_total,
    row_of,
)
from rulewright.compiler.induction.zones import Zones
from rulewright.dsl.program.types import LARGEST

Reader = Callable[[], Number]
Test = Callable[[], Literal]
Ways = Callable[[Literal], Iterator[Literal]]
"""Yields the guard of each way through some clauses, with their names bound."""

Manner = typing.Literal["in order", "each", "any", "one"]
"""How a list is gone through: as it is; in any order; with one item standing for several that are
not followed; or as just one of its items, which may be any."""

MOST_ITEMS = 300
MOST_FOR_ONE_STEP = 9000
"""An expression that takes more work than this is taken to have any value."""

T = typing.TypeVar("T")


class _TooCostly(Exception):
    """One expression has taken too much work."""


class SymbolicEvaluator:
    """Turns expressions into functions of `store`. The circuit may take `most` work in all."""

    def __init__(
        self,
        graph: Graph,
        numbers: Arithmetic,
        zones: Zones,
        followed: frozenset[Variable],
        most: int,
    ) -> None:
        self.followed, self.totals_in_range = followed, frozenset[Variable]()
        self.graph, self.numbers, self.circuit = graph, numbers, numbers.circuit
        self.zones = zones
        self.store: Store = {}
        self.most, self._limit = most, LARGEST
        self._bound: dict[int, Number] = {}
        self._members: dict[int, bool] = {}
        self._functions: dict[e.Function, Reader] = {}

    def following(
        self, followed: frozenset[Variable], zones: Zones | None = None
    ) -> "SymbolicEvaluator":
        """Another that adds to the same circuit."""
        return SymbolicEvaluator(self.graph, self.numbers, zones or self.zones, followed, self.most)

    def bind(self, name: e.Bound, value: Number) -> None:
        self._bound[name.number] = value

    def charge(self, steps: int) -> None:
        self.circuit.steps += steps
        if self.circuit.work > self.most:
            raise TooLarge
        if self.circuit.work > self._limit:
            raise _TooCostly

    def bounded(
        self, work: Callable[[], T], instead: Callable[[], T], times: int = 2
    ) -> Callable[[], T]:
        """Gives `instead` if the work reads what is not followed, or has cost too much:
        more than its limit at once, or so many `times` that in all."""
        is_costly, spent = False, 0

        def attempt() -> T:
            nonlocal is_costly, spent
            before = self.circuit.work
            self._limit = before + min(MOST_FOR_ONE_STEP, times * MOST_FOR_ONE_STEP - spent)
            try:
                if not is_costly:
                    return work()
            except _TooCostly:
                is_costly = True
            except Opaque:
                pass
            finally:
                self._limit, spent = LARGEST, spent + self.circuit.work - before
            return instead()

        return attempt

    def condition(self, expression: e.Expression) -> Test:
        """A step's test. Each side of an `and` or an `or` is `bounded` by itself."""
        match expression:
            case e.Binary("and" | "or" as operator, left, right):
                return self._junction(operator, self.condition(left), self.condition(right))
            case e.Binary("==", e.Binary("and" | "or") as denied, e.Const(0)):
                test = self.condition(denied)
                return lambda: -test()
            case _:
                return self.bounded(self.test(expression), self.circuit.input)

    def value(
        self, expression: e.Expression, values: Callable[[], v.Values] = lambda: v.ANY
    ) -> Reader:
        """A step's value, `bounded`. It is known to be one of `values`."""
        known = cache(values)
        return self.bounded(self.reader(expression), lambda: self.numbers.unknown(known())[0])

    def remembered(self, expression: e.Expression, names: Sequence[e.Bound] = ()) -> Reader:
        """It is worked out again only if its `names`, or a variable that it reads, have changed."""
        place, read = self.graph.layout.place, self.reader(expression)
        variables = [place if is_contents(self.graph, x) else x for x in variables_in([expression])]
        known: dict[tuple[object, ...], Number] = {}
        if not all(x.role != "local" and self._is_followed(x) for x in variables):
            return read

        def recall() -> Number:
            key = (*[self.store.get(x) for x in variables], *[self._bound[x.number] for x in names])
            if (found := known.get(key)) is None:
                inputs, found = self.circuit.inputs, read()
                # A new input may stand for ignored things, which move while the rows stay the same.
                if inputs == self.circuit.inputs or not self.zones.focus.ignored:
                    known[key] = found
            return found

        return recall

    def test(self, expression: e.Expression) -> Test:
        if isinstance(expression, e.Binary) and expression.operator in ("and", "or"):
            sides = self.test(expression.left), self.test(expression.right)
            return self._junction(expression.operator, *sides)
        exactly, anything = self._exact_test(expression), self.circuit.input
        if isinstance(expression, e.Fold | e.Apply) and self._reads_nothing_followed(expression):
            return anything

        def test() -> Literal:
            try:
                return exactly()
            except Opaque:
                return anything()

        return test

    def _reads_nothing_followed(self, expression: e.Expression) -> bool:
        """Whether it reads some of the game's state, and none of that is followed."""
        read = [x for x in variables_in([expression]) if x.role != "local"]
        return bool(read) and not any(map(self._is_followed, read))

    def _junction(self, operator: str, left: Test, right: Test) -> Test:
        circuit = self.circuit
        if operator == "and":
            return lambda: FALSE if (a := left()) == FALSE else circuit.both(a, right())
        return lambda: TRUE if (a := left()) == TRUE else circuit.either(a, right())

    def _exact_test(self, expression: e.Expression) -> Test:
        numbers, circuit = self.numbers, self.circuit
        match expression:
            case e.Binary(operator="==" | "!=" | "<" | "<=" | ">" | ">=" as comparison):
                one, other = self.reader(expression.left), self.reader(expression.right)
                return lambda: numbers.compare(comparison, self._counted(one()), other())
            case e.Fold("any", (e.Comprehension((e.For(_, start, stop),), e.Const(1)),)):
                return self._exact_test(e.Binary("<", start, stop))
            case e.Fold(operator="any"):
                parts = [
                    (self.ways(part.clauses, [part.item], "any"), self.test(part.item))
                    for part in expression.collection
                ]
                return lambda: circuit.any(
                    [circuit.both(guard, item()) for ways, item in parts for guard in ways(TRUE)]
                )
            case _:
                read = self.reader(expression)
                return lambda: numbers.truth(read())

    def reader(self, expression: e.Expression) -> Reader:
        numbers, bound = self.numbers, self._bound
        match expression:
            case e.Const(value=constant):
                return lambda: constant
            case e.Bound(number=name):
                return lambda: bound[name]
            case e.Load():
                return self._load(expression)
            case e.Lookup(table=table):
                indices = [self.reader(index) for index in expression.indices]
                return lambda: self.entry(table.axes, [index() for index in indices], table.values)
            case e.Binary(operator="and" | "or" | "==" | "!=" | "<" | "<=" | ">" | ">="):
                test = self.test(expression)
                return lambda: of_literal(test())
            case e.Binary(operator=operator):
                left, right = self.reader(expression.left), self.reader(expression.right)
                return lambda: numbers.operate(operator, left(), right())
            case e.Select():
                return self._select(expression)
            case e.Narrow():
                return self._narrow(expression)
            case e.Bind():
                body = self.reader(expression.body)
                return self._binding((expression.name,), (expression.value,), body)
            case e.Apply(function=function):
                if function not in self._functions:
                    self._functions[function] = self.remembered(function.body, function.parameters)
                body = self._functions[function]
                return self._binding(function.parameters, expression.arguments, body)
            case e.Fold():
                return self._fold(expression)
            case _:
                assert_never(expression)

    def entry(
        self, axes: Sequence[Axis], indices: Sequence[Number], slots: Sequence[Number]
    ) -> Number:
        """The slot at some indices, or 0 if one is off its axis."""
        if len(axes) == 1 and isinstance(index := indices[0], int):
            return slots[index - axes[0].first] if index in axes[0] else 0
        found = self.positions(axes, indices)
        guards = tuple(guard for guard, _ in found)
        values = tuple(0 if place is None else slots[place] for _, place in found)
        return values[0] if values.count(values[0]) == len(values) else Cases(guards, values)

    def positions(
        self, axes: Sequence[Axis], indices: Sequence[Number]
    ) -> list[tuple[Literal, int | None]]:
        """Where some indices may lie in a variable or table, and when. Off an axis is none."""
        numbers, both = self.numbers, self.circuit.both
        found: list[tuple[Literal, int | None]] = [(TRUE, 0)]
        for axis, index in zip(axes, indices, strict=True):
            low, high = bounds(index)
            if high - low > axis.size + MOST_ITEMS and not isinstance(index, Cases):
                last = axis.first + axis.size - 1
                cases = [(numbers.equals(index, i), i) for i in range(axis.first, last + 1)]
                cases.append((-numbers.within(index, axis.first, last), last + 1))
            else:
                cases = numbers.cases(index)
            found = [
                (
                    both(g, h),
                    None if at is None or i not in axis else at * axis.size + i - axis.first,
                )
                for g, at in found
                for h, i in cases
            ]
            self.charge(len(found) // 4)
        return found

    def items(self, collection: e.Collection, manner: Manner) -> Callable[[], list[Guarded]]:
        parts = [
            (self.ways(part.clauses, [part.item], manner), self.reader(part.item))
            for part in collection
        ]
        return lambda: [(guard, item()) for ways, item in parts for guard in ways(TRUE)]

    def later(self, work: Callable[[], T]) -> Callable[[], T]:
        """Does the work on the store as it is now, even in the middle of other work."""
        store = self.store

        def resume() -> T:
            interrupted = self.store, dict(self._bound), dict(self._members)
            self.store = store
            try:
                return work()
            finally:
                self.store = interrupted[0]
                self._bound.update(interrupted[1])
                self._members.update(interrupted[2])

        return resume

    def ways(
        self, clauses: tuple[e.Clause, ...], results: Sequence[e.Expression], manner: Manner
    ) -> Ways:
        """`results` are all that is worked out for each way."""
        if not clauses:
            return lambda guard: iter((guard,))
        clause, bound, both = clauses[0], self._bound, self.circuit.both
        if isinstance(clause, e.For):
            return self._loop(clause, clauses[1:], results, manner)
        rest = self.ways(clauses[1:], results, manner)
        if isinstance(clause, e.Let):
            name, value = clause.name.number, self.reader(clause.value)

            def let(guard: Literal) -> Iterator[Literal]:
                bound[name] = value()
                return rest(guard)

            return let
        test = self.test(clause.condition)
        return lambda guard: iter(()) if (held := both(guard, test())) == FALSE else rest(held)

    def _loop(
        self,
        loop: e.For,
        after: tuple[e.Clause, ...],
        results: Sequence[e.Expression],
        manner: Manner,
    ) -> Ways:
        start, stop, name = self.reader(loop.start), self.reader(loop.stop), loop.name.number
        rest, both = self.ways(after, results, manner), self.circuit.both
        own = next((i for i, c in enumerate(after) if isinstance(c, e.For)), len(after))
        stops = [i for i in range(own) if isinstance(after[i], e.While)]
        ends = [self._ending(after[: i + 1]) for i in stops]
        inside = list(walk((*of_clauses(after), *results)))
        held = self._held(loop, inside)

        def run(guard: Literal) -> Iterator[Literal]:
            how = "in order" if ends else manner
            members = held(how) if held else None
            passes = self._passes(start(), stop(), how) if members is None else members
            self.charge(len(passes))
            if how == "one" and len(passes) > 1:
                passes = [any_one(self.numbers, passes)]
            for is_made, value in passes:
                self._bound[name], self._members[name] = value, members is not None
                if (here := both(guard, is_made)) != FALSE:
                    yield from rest(here)
                    for ending in ends:
                        guard = both(guard, -self.circuit.any(list(ending(is_made))))

        return run

    def _ending(self, clauses: tuple[e.Clause, ...]) -> Ways:
        """The way through some clauses on which the last, a `While`, fails."""
        last = clauses[-1]
        assert isinstance(last, e.While)
        return self.ways(
            (*clauses[:-1], e.When(e.Binary("==", last.condition, e.Const(0)))), (), "each"
        )

    def _held(
        self, loop: e.For, inside: list[e.Expression]
    ) -> Callable[[Manner], list[Guarded] | None] | None:
        """If a loop only reads each item of a zone or of a kept list: a way to get those items.

        Its name then stands for an item, in place of an index.
        """
        match loop.stop:
            case e.Binary("+", e.Load(variable, (size_at,)), start) if start == loop.start:
                if not self._is_followed(variable):
                    return None
                if inside.count(e.Load(variable, (loop.name,))) != inside.count(loop.name):
                    return None
            case _:
                return None
        if variable.role == "local" and (size_at, start) == (e.Const(0), e.Const(1)):
            return partial(self._items_kept, variable)
        if is_contents(self.graph, variable) and loop.start == _after(size_at):
            return partial(self._items_in, self.reader(size_at))
        return None

    def _items_kept(self, variable: Variable, manner: Manner) -> list[Guarded]:
        held = self.store.get(variable)
        if not isinstance(held, Listed) or held.items is None:
            raise Opaque
        if not held.is_exact and manner in ("in order", "each"):
            raise Opaque
        return list(held.to_read())

    def _items_in(self, size_at: Reader, manner: Manner) -> list[Guarded] | None:
        zones, places = self.zones, row_of(self.store, self.graph.layout.place)
        found = defaultdict[Number, list[Literal]](list)
        for guard, where, height in zones.at(size_at()):
            if where is None:
                continue
            if height >= 0:
                return None
            is_known = zones.is_sorted(where.like) or (
                manner == "each" and not zones.is_vague(where.like)
            )
            if manner in ("in order", "each") and not is_known:
                raise Opaque
            for is_there, thing in zones.members(places, where):
                found[thing].append(self.circuit.both(guard, is_there))
        return [(self.circuit.any(found[thing]), thing) for thing in sorted(found, key=bounds)]

    def _passes(self, start: Number, stop: Number, manner: Manner) -> list[Guarded]:
        """The guard and the index of each pass of a loop."""
        numbers, circuit = self.numbers, self.circuit
        if isinstance(start, Cases) and isinstance(stop, Cases) and start.guards == stop.guards:
            ranges = list(zip(start.guards, start.values, stop.values, strict=True))
        else:
            ranges = [(TRUE, start, stop)]
        found = defaultdict[Number, list[Literal]](list)
        for guard, first, end in ranges:
            low, high = bounds(first)[0], bounds(end)[1]
            if manner == "one" and high - low > MOST_CASES:
                indices: Sequence[Number] = [numbers.unknown(v.between(low, high - 1))[0]]
            elif high - low > MOST_ITEMS:
                raise Opaque
            else:
                indices = range(low, high)
            for index in indices:
                inside = numbers.compare("<=", first, index), numbers.compare(">", end, index)
                found[index].append(circuit.all((guard, *inside)))
        return [(circuit.any(found[index]), index) for index in sorted(found, key=bounds)]

    def _load(self, load: e.Load) -> Reader:
        read = self._contents(load) if is_contents(self.graph, load.variable) else self._slot(load)
        if not self._is_followed(load.variable):
            return _opaque
        match load.indices:
            case (e.Bound(name),):
                return lambda: self._bound[name] if self._members.get(name) else read()
            case _:
                return read

    def _is_followed(self, variable: Variable) -> bool:
        row = self.graph.layout.place if is_contents(self.graph, variable) else variable
        return variable.role == "local" or row in self.followed

    def _contents(self, load: e.Load) -> Reader:
        zones, place, index = self.zones, self.graph.layout.place, self.reader(load.indices[0])
        match load.indices[0]:
            case e.Binary("+", e.Load(load.variable, (size_at,)), offset) if offset == size_at:
                zone = self.reader(size_at)
            case _:
                return lambda: zones.read(row_of(self.store, place), index())

        def top() -> Number:
            places, found = row_of(self.store, place), zones.at(zone())
            if any(where and height >= 0 for _, where, height in found):
                raise Opaque
            tops = [(g, zones.top(places, where) if where else 0) for g, where, _ in found]
            return self.numbers.one_of(tops)

        return top

    def _slot(self, load: e.Load) -> Reader:
        variable, indices = load.variable, [self.reader(index) for index in load.indices]

        def read() -> Number:
            held, at = self.store.get(variable), [index() for index in indices]
            if isinstance(held, Row):
                found = self.entry(variable.axes, at, held.slots)
                if variable.role == "zone":
                    return self.zones.own_slot(held, at[0], found, v.between(0, variable.high))
                return found
            if held is None or held.items is None or not held.is_exact:
                return self._vaguely_listed(variable, held, at[0] if at else 1)
            return self._listed(variable, held, at[0])

        def read_plain() -> Number:
            return held.slots[0] if isinstance(held := self.store.get(variable), Row) else read()

        return read if indices else read_plain

    def _vaguely_listed(self, variable: Variable, held: Listed | None, index: Number) -> Number:
        numbers, (first, last) = self.numbers, bounds(index)
        if held is None or held.items is None or first <= 0 < last:
            raise Opaque
        if first > 0:
            return numbers.select(*any_one(numbers, items), 0) if (items := held.to_read()) else 0
        is_any = self.circuit.any([guard for guard, _ in held.items])
        return numbers.some(is_any, max(1, variable.size - 1))

    def _listed(self, variable: Variable, held: Listed, index: Number) -> Number:
        numbers, items = self.numbers, held.items or ()

        def at(place: int) -> Number:
            if place == 0:
                return numbers.count(guard for guard, _ in items)
            return item_at(numbers, items, place - 1) if place <= len(items) else 0

        found = self.positions(variable.axes, (index,))
        if len(found) > MOST_CASES:
            picks = self.circuit.one_of(len(items) + 2)
            every = (at(0), 0, *(item for _, item in items))
            return numbers.one_of(list(zip(picks, every, strict=True)))
        return numbers.one_of([(g, 0 if place is None else at(place)) for g, place in found])

    def _counted(self, number: Number) -> Number:
        if not isinstance(number, Sum):
            return number
        return self.zones.regrouped(row_of(self.store, self.graph.layout.place), number)

    def _select(self, select: e.Select) -> Reader:
        test = self.test(select.condition)
        then, otherwise = self.reader(select.then), self.reader(select.otherwise)

        def read() -> Number:
            if abs(held := test()) == TRUE:
                return then() if held == TRUE else otherwise()
            return self.numbers.select(held, then(), otherwise())

        return read

    def _narrow(self, narrow: e.Narrow) -> Reader:
        numbers, value, low, high = self.numbers, self.reader(narrow.value), narrow.low, narrow.high

        def read() -> Number:
            if isinstance(number := numbers.compact(value()), int | Cases):
                return numbers.mapped(number, lambda one: one if low <= one <= high else 0)
            kept = numbers.narrowed(number, v.between(low, high))
            return numbers.select(numbers.within(number, low, high), kept, 0)

        return read

    def _binding(
        self, names: tuple[e.Bound, ...], values: tuple[e.Expression, ...], body: Reader
    ) -> Reader:
        keys, readers = [name.number for name in names], [self.reader(value) for value in values]

        def bind() -> Number:
            self._bound.update(zip(keys, [read() for read in readers], strict=True))
            return body()

        return bind

    def _fold(self, fold: e.Fold) -> Reader:
        numbers, operator = self.numbers, fold.operator
        if operator in get_args(e.Search):
            return lambda: numbers.unknown(v.between(-1, LARGEST))[0]
        if operator == "any":
            test = self.test(fold)
            return lambda: of_literal(test())
        is_count = all(isinstance(part.item, e.Const) for part in fold.collection) and (
            len({part.item for part in fold.collection}) == 1
        )
        is_ordered = operator in ("first", "last") and not is_count
        items = self.items(fold.collection, "in order" if is_ordered else "each")
        skip = self.reader(fold.skip)
        amounts = [x for x in variables_in([fold]) if keeps_total(x) and x in self.followed]

        def read() -> Number:
            found = items()
            if operator == "sum":
                return self._sum(found, amounts)
            if operator == "last":
                return item_at(numbers, reversed(found), 0)
            if operator == "first" and is_count and isinstance(fold.skip, e.Const) and found:
                guards, wanted = tuple(guard for guard, _ in found), fold.skip.value + 1
                if 0 < wanted <= MOST_COUNTED:
                    return numbers.select(numbers.at_least(guards, wanted), found[0][1], 0)
            if operator == "first":
                places = numbers.narrowed(skip(), v.ANY)
                last = len(found) - 1
                inside = [(numbers.equals(places, k), k) for k in range(last + 1)]
                picked = [(g, item_at(numbers, found, k)) for g, k in inside if g != FALSE]
                return numbers.one_of([*picked, (-numbers.within(places, 0, last), 0)])
            best: Number = 0
            begun = FALSE
            for guard, item in found:
                better = numbers.operate("min" if operator == "min" else "max", best, item)
                best = numbers.select(guard, numbers.select(begun, better, item), best)
                begun = self.circuit.either(begun, guard)
            return best

        return read

    def _sum(self, items: list[Guarded], amounts: list[Variable]) -> Number:
        numbers = self.numbers
        if all(item == 1 for _, item in items):
            return numbers.count(guard for guard, _ in items)
        total = numbers.total([numbers.select(guard, item, 0) for guard, item in items])
        for row in (row_of(self.store, variable) for variable in amounts):
            if row.total is not None and is_total_of(numbers, row, total):
                return row.total
        return total


def _after(index: e.Expression) -> e.Expression:
    return (
        e.Const(index.value + 1) if isinstance(index, e.Const) else e.Binary("+", index, e.Const(1))
    )


def _opaque() -> Number:
    raise Opaque
