"""Abstract evaluation: every value that an expression may have, from those that its slots may have.

Where a name may stand for several things, each is tried in turn: that is what keeps one card's lock
from being opened by another card's key.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count, product
from operator import itemgetter
from typing import assert_never, get_args

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import AbstractState, combinations, places
from rulewright.compiler.dataflow.case_split import Cases, Pins
from rulewright.compiler.dataflow.value_set import Values
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.graph.walk import of_clauses, walk
from rulewright.dsl.program.arithmetic import OPERATORS
from rulewright.dsl.program.types import LARGEST

Reader = Callable[[], Values]
Visit = Callable[[bool, int], None]
"""Called for each way through some clauses: whether it is sure to be taken, and how many times."""
Run = Callable[[Visit, bool, int], None]
Item = tuple[Values, bool, int]

MOST_CASES = 5000


class AbstractEvaluator:
    """Turns expressions into functions that give all their possible values.

    `work` counts the cases tried. Past `budget` none is tried alone: sound still, but vague.
    `settled` has what the cases of one node share, and must be cleared before a node's turn.
    """

    def __init__(self, store: AbstractState, budget: int) -> None:
        self.store = store
        self.budget = budget
        self.work = 0
        self.locals: dict[Variable, Values] = {}
        self.bound: dict[int, Values] = {}
        self.settled: dict[object, list[tuple[Values, ...]]] = {}
        self.keys = count(-1, -1)
        self._functions: dict[e.Function, Reader] = {}

    def affords(self, cases: int) -> bool:
        if cases > MOST_CASES or self.work > self.budget:
            return False
        self.work += cases
        return True

    def cases(self, alternatives: Sequence[Values]) -> Sequence[Sequence[Values]]:
        """Each way to settle the sets among `alternatives`. Ranges are numbers, and stay whole."""
        sets = [values for values in alternatives if isinstance(values, frozenset)]
        if not sets or not self.affords(combinations(sets)):
            return (alternatives,)
        return list(product(*(a if isinstance(a, frozenset) else (a,) for a in alternatives)))

    def case_of(self, names: Sequence[int]) -> Callable[[], tuple[Values, ...]]:
        """A function that gives the present values of these names."""
        bound = self.bound
        if len(names) > 1:
            return partial(itemgetter(*names), bound)
        if names:
            only = names[0]
            return lambda: (bound[only],)
        return tuple

    def reader(self, expression: e.Expression, pins: Pins) -> Reader:
        bound = self.bound
        match expression:
            case e.Const(value=constant):
                return lambda: constant
            case e.Bound(number=number):
                return lambda: bound[number]
            case e.Load():
                if (key := _key_of(expression, pins)) is not None:
                    return lambda: bound[key]
                return self.load(expression, pins)
            case e.Lookup():
                return self._lookup(expression, pins)
            case e.Binary():
                return self._binary(expression, pins)
            case e.Select():
                return self._select(expression, pins)
            case e.Narrow():
                return self._narrow(expression, pins)
            case e.Bind():
                return self._bind(expression, pins)
            case e.Apply():
                return self._apply(expression, pins)
            case e.Fold(operator=operator):
                items = self.items(expression.collection, pins)
                skip = self.reader(expression.skip, pins)
                return lambda: _folded(operator, items(), skip())
            case _:
                assert_never(expression)

    def row(self, parts: Sequence[e.Expression], pins: Pins) -> Callable[[], tuple[Values, ...]]:
        """One reader for several expressions."""
        keys = [key for part in parts if (key := _key_of(part, pins)) is not None]
        if len(keys) == len(parts):
            return self.case_of(keys)
        readers = [self.reader(part, pins) for part in parts]
        return lambda: tuple([read() for read in readers])

    def whole(self, expression: e.Expression) -> Reader:
        """Of one that stands inside no other."""
        cases = Cases(self, [expression], outer={})
        read = self.reader(expression, cases.pins)
        return (lambda: v.join_all([read() for _ in cases])) if cases.pins else read

    def load(self, load: e.Load, pins: Pins) -> Reader:
        variable, store = load.variable, self.store
        if not load.indices:
            if variable.role == "local":
                return lambda: self.locals.get(variable, v.ANY)
            return lambda: store.read_slot(variable.offset)
        indices = [self.reader(index, pins) for index in load.indices]
        if len(indices) > 1 or variable.role == "local":
            return lambda: store.read(variable, [index() for index in indices])
        (index,), first, size = indices, variable.axes[0].first, variable.axes[0].size

        def read() -> Values:
            if not isinstance(at := index(), int):
                return store.read(variable, (at,))
            return store.read_slot(variable.offset + at - first) if 0 <= at - first < size else 0

        return read

    def items(
        self, collection: e.Collection, pins: Pins, lasting: bool = False
    ) -> Callable[[], list[Item]]:
        parts = [
            (self.ways(s.clauses, pins, lasting), self.reader(s.item, pins)) for s in collection
        ]

        def gather() -> list[Item]:
            found: list[Item] = []
            for ways, item in parts:
                ways(lambda sure, times, item=item: found.append((item(), sure, times)))  # type: ignore[misc]
            return found

        return gather

    def ways(
        self,
        clauses: tuple[e.Clause, ...],
        pins: Pins,
        lasting: bool = False,
        results: Sequence[e.Expression] | None = None,
    ) -> Callable[[Visit], None]:
        """If `lasting`, a test that some names have passed is not put to them again, and so no
        way is sure. That loses nothing at a node, where what may happen only ever grows.

        `results` are all that a visit reads, which is then made once for ways that meet again, as
        when each of four seats may lead to the same agent. Only `lasting` ways may have them.
        """

        def rest(visit: Visit, sure: bool, times: int) -> None:
            visit(sure, times)

        first, live = _shared_start(clauses, pins, results) if results is not None else (0, [])
        run: Run = rest
        for place, clause in reversed(list(enumerate(clauses))[first:]):
            if not isinstance(clause, e.When | e.While):
                run = self._naming(clause, run, pins)
            elif lasting:
                names = [*live, *_names_of(clauses[first:place])]
                run = self._lasting_test(self.reader(clause.condition, pins), names, run)
            else:
                run = _test(self.reader(clause.condition, pins), run)
        if first:
            run = self._once_a_turn(self.ways(clauses[:first], pins, lasting), live, run)
            for clause in clauses[first:]:
                if isinstance(clause, e.For) and not _reads_a_name(clause):
                    run = self._unless_empty(clause, pins, run)
        # A `While` may cut a list short at any item, so that none is sure to be reached.
        is_sure = not lasting and not any(isinstance(clause, e.While) for clause in clauses)
        return lambda visit: run(visit, is_sure, 1)

    def _unless_empty(self, loop: e.For, pins: Pins, rest: Run) -> Run:
        """No way gets past an inner loop that has no item, so none need set out."""
        start, stop = self.reader(loop.start, pins), self.reader(loop.stop, pins)

        def unless_empty(visit: Visit, sure: bool, times: int) -> None:
            first, end = start(), stop()
            is_empty = first == end and isinstance(first, int)
            if not is_empty and v.bounds(first)[0] < v.bounds(end)[1]:
                rest(visit, sure, times)

        return unless_empty

    def _once_a_turn(self, ways: Callable[[Visit], None], names: list[int], rest: Run) -> Run:
        """Goes on from each of the values that `ways` leave in `names`."""
        bound, case_now = self.bound, self.case_of(names)

        def each(visit: Visit, sure: bool, times: int) -> None:
            if (found := self.settled.get(ways)) is None:
                met: dict[tuple[Values, ...], None] = {}
                ways(lambda sure, times: met.setdefault(case_now()))
                found = self.settled[ways] = list(met)
            self.work += len(found)
            for values in found:
                bound.update(zip(names, values, strict=True))
                rest(visit, False, times)

        return each

    def _lasting_test(self, condition: Reader, names: list[int], rest: Run) -> Run:
        case_now, passed = self.case_of(names), set[tuple[Values, ...]]()

        def test(visit: Visit, sure: bool, times: int) -> None:
            if (case := case_now()) not in passed:
                if condition() == 0:
                    return
                passed.add(case)
            rest(visit, False, times)

        return test

    def _naming(self, clause: e.For | e.Let, rest: Run, pins: Pins) -> Run:
        bound = self.bound
        name = clause.name.number
        if isinstance(clause, e.Let):
            value = self.reader(clause.value, pins)

            def let(visit: Visit, sure: bool, times: int) -> None:
                if isinstance(values := value(), frozenset) and self.affords(len(values)):
                    for bound[name] in values:
                        rest(visit, False, times)
                else:
                    bound[name] = values
                    rest(visit, sure, times)

            return let
        ends = Cases(self, (clause.start, clause.stop), outer=pins)
        start, stop = self.reader(clause.start, ends.pins), self.reader(clause.stop, ends.pins)

        def loop(visit: Visit, sure: bool, times: int) -> None:
            for cases in ends:
                starts, stops = start(), stop()
                if starts == stops and isinstance(starts, int):
                    continue
                (first, latest), (earliest, end) = v.bounds(starts), v.bounds(stops)
                if first == latest < earliest == end and self.affords(end - first):
                    for bound[name] in range(first, end):
                        rest(visit, sure and cases == 1, times)
                elif first < end:
                    bound[name] = v.between(first, end - 1)
                    rest(visit, False, times * (end - first))

        return loop

    def _lookup(self, lookup: e.Lookup, pins: Pins) -> Reader:
        axes, entries = lookup.table.axes, lookup.table.values
        indices = [self.reader(index, pins) for index in lookup.indices]

        def gather(at: list[Values]) -> Values:
            found, strays = places(axes, at)
            self.work += len(found) // 16
            return v.among([*(entries[place] for place in found), *([0] if strays else [])])

        if len(axes) != 1:
            return lambda: gather([index() for index in indices])
        only, first, size = indices[0], axes[0].first, axes[0].size

        def read() -> Values:
            """One thing's own field, which is most of all that is read."""
            if isinstance(at := only(), int):
                return entries[at - first] if 0 <= at - first < size else 0
            return gather([at])

        if (key := _key_of(lookup.indices[0], pins)) is None:
            return read
        bound = self.bound

        def read_named() -> Values:
            """The same with one call fewer, where the thing has a name."""
            if isinstance(at := bound[key], int):
                return entries[at - first] if 0 <= at - first < size else 0
            return gather([at])

        return read_named

    def _binary(self, binary: e.Binary, pins: Pins) -> Reader:
        left, right = self.reader(binary.left, pins), self.reader(binary.right, pins)
        operator, exactly = binary.operator, OPERATORS[binary.operator]

        def both() -> Values:
            if (a := left()) == 0 or (b := right()) == 0:
                return 0
            return v.EITHER if v.may_be_zero(a) or v.may_be_zero(b) else 1

        def either() -> Values:
            if not v.may_be_zero(a := left()) or not v.may_be_zero(b := right()):
                return 1
            return 0 if a == 0 and b == 0 else v.EITHER

        def work_out() -> Values:
            a, b = left(), right()
            if isinstance(a, int) and isinstance(b, int):
                return exactly(a, b)
            return v.operate(operator, a, b)

        if isinstance(binary.right, e.Const) and operator not in ("and", "or"):
            constant = binary.right.value
            return lambda: (
                exactly(a, constant)
                if isinstance(a := left(), int)
                else v.operate(operator, a, constant)
            )
        return both if operator == "and" else either if operator == "or" else work_out

    def _select(self, select: e.Select, pins: Pins) -> Reader:
        condition = self.reader(select.condition, pins)
        then, otherwise = self.reader(select.then, pins), self.reader(select.otherwise, pins)

        def read() -> Values:
            if (held := condition()) == 0:
                return otherwise()
            return v.join(then(), otherwise()) if v.may_be_zero(held) else then()

        return read

    def _narrow(self, narrow: e.Narrow, pins: Pins) -> Reader:
        value = self.reader(narrow.value, pins)

        def read() -> Values:
            kept = v.within(values := value(), narrow.low, narrow.high)
            return 0 if kept is None else kept if kept is values else v.united((kept, 0))

        return read

    def _bind(self, bind: e.Bind, pins: Pins) -> Reader:
        value, body = self.reader(bind.value, pins), self.reader(bind.body, pins)
        bound, name = self.bound, bind.name.number

        def read() -> Values:
            if not isinstance(values := value(), frozenset) or not self.affords(len(values)):
                bound[name] = values
                return body()
            found = []
            for bound[name] in values:
                found.append(body())
            return v.join_all(found)

        return read

    def _apply(self, apply: e.Apply, pins: Pins) -> Reader:
        function, store, bound = apply.function, self.store, self.bound
        arguments = [self.reader(argument, pins) for argument in apply.arguments]
        names = [parameter.number for parameter in function.parameters]

        def call(given: Sequence[Values]) -> Values:
            key, caller = (function, *given), store.reader
            store.readers[key].add(caller)
            if (known := store.calls.get(key)) is None:
                if function not in self._functions:
                    self._functions[function] = self.whole(function.body)
                self.work += 2
                store.reader = key
                bound.update(zip(names, given, strict=True))
                known = store.calls[key] = self._functions[function]()
                store.reader = caller
            return known

        def read() -> Values:
            cases = self.cases([argument() for argument in arguments])
            return call(cases[0]) if len(cases) == 1 else v.join_all(map(call, cases))

        return read


def _key_of(expression: e.Expression, pins: Pins) -> int | None:
    """Where `bound` has its value, if it is a name or a pinned load."""
    if isinstance(expression, e.Bound):
        return expression.number
    return pins.get(expression) if pins and isinstance(expression, e.Load) else None


def _names_of(clauses: tuple[e.Clause, ...]) -> list[int]:
    return [clause.name.number for clause in clauses if isinstance(clause, e.For | e.Let)]


def _reads_a_name(loop: e.For) -> bool:
    return any(isinstance(part, e.Bound) for part in walk((loop.start, loop.stop)))


def _shared_start(
    clauses: tuple[e.Clause, ...], pins: Pins, results: Sequence[e.Expression]
) -> tuple[int, list[int]]:
    """How many of the first clauses are the same in every case, and which of their names are read
    after them. It is none of them unless their ways can meet: no two indexes of one list do."""
    first = 0
    while first < len(clauses) and isinstance(clauses[first], e.For | e.Let):
        inside = walk(of_clauses(clauses[first : first + 1]))
        if any(isinstance(part, e.Load) and part in pins for part in inside):
            break
        first += 1
    later = walk((*of_clauses(clauses[first:]), *results))
    read = {part.number for part in later if isinstance(part, e.Bound)}
    live = [name for name in _names_of(clauses[:first]) if name in read]
    return (first, live) if first > 2 * len(live) else (0, [])


def _test(condition: Reader, rest: Run) -> Run:
    def test(visit: Visit, sure: bool, times: int) -> None:
        if (held := condition()) != 0:
            rest(visit, sure and not v.may_be_zero(held), times)

    return test


def _folded(operator: str, items: list[Item], skip: Values) -> Values:
    if operator in get_args(e.Search):
        return v.between(-1, LARGEST)
    if operator == "any":
        surely = any(sure and not v.may_be_zero(values) for values, sure, _ in items)
        return v.truth(any(values != 0 for values, _, _ in items), not surely)
    if operator == "sum":
        low = high = 0
        for values, sure, times in items:
            least, most = v.bounds(values)
            low += least if sure else min(0, least) * times
            high += most if sure else max(0, most) * times
        return v.between(low, high)
    if operator == "first" and skip != 0:
        if isinstance(skip, int) and all(sure for _, sure, _ in items):
            return items[skip][0] if 0 <= skip < len(items) else 0
        return v.united([0, *(values for values, _, _ in items)])
    found: list[Values] = []
    for values, sure, _ in reversed(items) if operator == "last" else items:
        found.append(values)
        if sure and operator in ("first", "last"):
            break
    return v.united(found if any(sure for _, sure, _ in items) else [0, *found])
