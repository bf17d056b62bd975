"""A symbolic state: a number for each slot of the game, and for each name of the rules under way.

What a zone holds is not kept, but read from the place of each thing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.induction.circuit import FALSE, TRUE, Literal
from rulewright.compiler.induction.numbers import (
    MOST_CASES,
    Arithmetic,
    Binary,
    Guarded,
    Number,
    Sum,
    bounds,
    possible,
)


class Row:
    """The slots of one variable. It never changes, so what is read from it is kept in `known`.

    A row of wide amounts keeps its `total` too. A solver then need not add them up again to see
    that what one loses and another gains leaves their sum as it was.
    """

    __slots__ = ("known", "slots", "total")

    def __init__(self, slots: Sequence[Number], total: Number | None = None) -> None:
        self.slots, self.total = tuple(slots), total
        self.known: dict[object, object] = {}


class Listed(NamedTuple):
    """A list that a rule keeps: those of `items` whose guard holds. With none, it may be any.

    If it comes from a zone that is followed only in part, they may be in another order, and one
    may be just an example of several. Each read may need another example, so it gets its items
    `afresh`. It `is_selection` if each such example is itself a thing that is not followed.
    """

    items: tuple[Guarded, ...] | None
    afresh: Callable[[], Sequence[Guarded]] | None = None
    is_selection: bool = True

    @property
    def is_exact(self) -> bool:
        return self.afresh is None

    def to_read(self) -> Sequence[Guarded]:
        return self.afresh() if self.afresh else self.items or ()


Store = dict[Variable, Row | Listed]


def keeps_total(variable: Variable) -> bool:
    field = variable.field
    is_amount = field is not None and not field.clock and variable.low == 0
    return is_amount and variable.size > 1 and 2 * MOST_CASES < variable.high < 1 << 16


def first_store(graph: Graph, numbers: Arithmetic, focus: Sequence[Number]) -> Store:
    store: Store = {}
    for variable in graph.layout.variables:
        if variable.role != "local" and not is_contents(graph, variable):
            slots = graph.initial[variable.offset : variable.offset + variable.size]
            store[variable] = Row(slots, sum(slots) if keeps_total(variable) else None)
            if variable.role == "zone":
                own = defaultdict(int, enumerate(slots, variable.axes[0].first))
                of_focus = (numbers.compact(numbers.mapped(x, own.__getitem__)) for x in focus)
                store[variable] = Row((*slots, *of_focus))
    return store


def is_contents(graph: Graph, variable: Variable) -> bool:
    """Whether this is the variable that has what each zone holds."""
    return variable.role == "zone" and variable not in (graph.layout.place, graph.layout.seen)


def typed(name: Variable | None, values: v.Values) -> v.Values:
    """Those of some values that a name may have: a thing of its kind, or nothing."""
    return values if name is None or name.axes else of_kind(name, values)


def of_kind(variable: Variable, values: v.Values) -> v.Values:
    """The same for one slot of any variable."""
    if not holds_things(variable):
        return values
    kept = v.within(values, variable.low, variable.high)
    return v.among([*(() if kept is None else v.each(kept)), *[0] * v.may_be_zero(values)] or [0])


def row_of(store: Store, variable: Variable) -> Row:
    row = store[variable]
    assert isinstance(row, Row)
    return row


def merged(numbers: Arithmetic, ways: Sequence[tuple[Literal, Store]]) -> Store:
    """The store whose guard holds. A name that only some have is not read after the others."""
    store = dict(ways[0][1])
    for _, other in ways[1:]:
        for variable, held in other.items():
            if store.setdefault(variable, held) is not held:
                store[variable] = _DIFFERS
    for variable in [variable for variable, held in store.items() if held is _DIFFERS]:
        found = [(guard, other[variable]) for guard, other in ways if variable in other]
        rows = [(guard, held) for guard, held in found if isinstance(held, Row)]
        lists = [(guard, held) for guard, held in found if isinstance(held, Listed)]
        store[variable] = _merged_rows(numbers, rows) if rows else _merged_lists(numbers, lists)
    return store


_DIFFERS = Listed(None)


def _merged_rows(numbers: Arithmetic, rows: list[tuple[Literal, Row]]) -> Row:
    guards = [guard for guard, _ in rows]

    def merge(column: Sequence[Number]) -> Number:
        if column.count(column[0]) == len(column):
            return column[0]
        return numbers.one_of(list(zip(guards, column, strict=True)))

    totals = [row.total for _, row in rows if row.total is not None]
    columns = zip(*(row.slots for _, row in rows), strict=True)
    return Row(list(map(merge, columns)), merge(totals) if totals else None)


def _merged_lists(numbers: Arithmetic, lists: list[tuple[Literal, Listed]]) -> Listed:
    alike: dict[Listed, list[Literal]] = {}
    for guard, held in lists:
        if held.items is None:
            return Listed(None)
        alike.setdefault(held, []).append(guard)
    both, either = numbers.circuit.both, numbers.circuit.any

    def joined(items_of: Callable[[Listed], Sequence[Guarded]]) -> tuple[Guarded, ...]:
        return tuple((both(either(alike[x]), g), item) for x in alike for g, item in items_of(x))

    afresh = None if all(x.is_exact for x in alike) else lambda: joined(Listed.to_read)
    return Listed(joined(lambda x: x.items or ()), afresh, all(x.is_selection for x in alike))


def item_at(numbers: Arithmetic, items: Iterable[Guarded], skip: int) -> Number:
    """The first of the items whose guard holds, once so many of those are passed; or else 0."""
    circuit, found = numbers.circuit, list[Guarded]()
    passed = [TRUE] + [FALSE] * (skip + 1)
    for guard, item in items:
        found.append((circuit.all((guard, passed[skip], -passed[skip + 1])), item))
        for count in range(skip + 1, 0, -1):
            passed[count] = circuit.either(passed[count], circuit.both(passed[count - 1], guard))
    return numbers.one_of([*found, (-passed[skip + 1], 0)])


def is_total_of(numbers: Arithmetic, row: Row, number: Number) -> bool:
    """Whether a sum has just the terms of all the slots of a row."""
    if "sum" not in row.known:
        row.known["sum"] = numbers.total(row.slots)
    whole = row.known["sum"]
    return isinstance(whole, Sum) and isinstance(number, Sum) and whole[:2] == number[:2]


def as_amount(numbers: Arithmetic, number: Number) -> Number:
    """The form in which a row that keeps its total has each slot."""
    if isinstance(number, int | Binary):
        return number
    return numbers.binary(number) if v.count(possible(number)) > 1 else bounds(number)[0]
