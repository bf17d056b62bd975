"""Constructors for the graph's expressions, which fold constants and drop what has no effect."""

from collections.abc import Sequence
from typing import Literal

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.layout import Axis, Table, Variable, position
from rulewright.dsl.program.arithmetic import OPERATORS
from rulewright.dsl.program.expressions import OPPOSITE

ZERO = e.Const(0)
ONE = e.Const(1)

_NEUTRAL = {"+": 0, "*": 1, "and": 1, "or": 0, "|": 0, "&": -1}
_ABSORBING = {"*": 0, "and": 0, "or": 1, "&": 0}


def binary(operator: e.Operator, left: e.Expression, right: e.Expression) -> e.Expression:
    """An operator on two values, worked out at once where constants settle it."""
    if isinstance(left, e.Const) and isinstance(right, e.Const):
        return e.Const(OPERATORS[operator](left.value, right.value))
    for known, other in ((left, right), (right, left)):
        if isinstance(known, e.Const):
            if known.value == _NEUTRAL.get(operator):
                return other
            if known.value == _ABSORBING.get(operator):
                return known
    if isinstance(right, e.Const):
        if operator == "-":
            return binary("+", left, binary("*", right, e.Const(-1)))
        match operator, left:
            case "+", e.Binary("+", first, e.Const() as second):
                return binary("+", first, binary("+", second, right))
    return e.Binary(operator, left, right)


def plus(value: e.Expression, amount: int) -> e.Expression:
    return binary("+", value, e.Const(amount))


def combined(operator: e.Operator, values: Sequence[e.Expression]) -> e.Expression:
    """Joins values with one operator, in a balanced tree so that many values do not nest deeply."""
    if len(values) <= 1:
        return values[0] if values else e.Const(_NEUTRAL[operator])
    half = len(values) // 2
    return binary(operator, combined(operator, values[:half]), combined(operator, values[half:]))


def negated(condition: e.Expression) -> e.Expression:
    """The opposite of a condition."""
    if isinstance(condition, e.Binary) and condition.operator in OPPOSITE:
        return e.Binary(OPPOSITE[condition.operator], condition.left, condition.right)
    return binary("==", condition, ZERO)


def present(value: e.Expression) -> e.Expression:
    """Whether a value is not 0: for a thing, whether it is not nothing."""
    return binary("!=", value, ZERO)


def select(condition: e.Expression, then: e.Expression, otherwise: e.Expression) -> e.Expression:
    if isinstance(condition, e.Const):
        return then if condition.value else otherwise
    if isinstance(then, e.Const) and then == otherwise:
        return then
    return e.Select(condition, then, otherwise)


def one_of(index: e.Expression, values: Sequence[e.Expression], first: int = 0) -> e.Expression:
    """`values[index - first]`, found by halving. An index past either end gives that end."""
    if len(values) == 1:
        return values[0]
    half = len(values) // 2
    return select(
        binary("<", index, e.Const(first + half)),
        one_of(index, values[:half], first),
        one_of(index, values[half:], first + half),
    )


def narrow(value: e.Expression, ids: range) -> e.Expression:
    """`value` if it is one of `ids`, else 0."""
    if not ids:
        return ZERO
    if isinstance(value, e.Const):
        return value if value.value in ids else ZERO
    if isinstance(value, e.Load) and value.variable.low in ids and value.variable.high in ids:
        return value
    return e.Narrow(value, ids[0], ids[-1])


def load(variable: Variable, *indices: e.Expression) -> e.Expression:
    found = _on_axes(variable.axes, indices)
    return ZERO if found is None else e.Load(variable, found)


def lookup(table: Table, *indices: e.Expression) -> e.Expression:
    found = _on_axes(table.axes, indices)
    if found is None or not table.values:
        return ZERO
    known = tuple(index.value for index in found if isinstance(index, e.Const))
    if len(known) == len(found):
        return e.Const(table.values[position(table.axes, known) or 0])
    return e.Lookup(table, found)


def _on_axes(
    axes: tuple[Axis, ...], indices: tuple[e.Expression, ...]
) -> tuple[e.Expression, ...] | None:
    """None if an index is surely off its axis. An axis does the work of a `Narrow` around it."""
    found = []
    for axis, index in zip(axes, indices, strict=True):
        if not axis.size or (isinstance(index, e.Const) and index.value not in axis):
            return None
        covered = isinstance(index, e.Narrow) and (
            0 < index.low <= axis.first and axis.first + axis.size - 1 <= index.high
        )
        found.append(index.value if covered and isinstance(index, e.Narrow) else index)
    return tuple(found)


def is_plain(value: e.Expression) -> bool:
    """Whether a value is so simple that to repeat it costs no more than to name it."""
    return isinstance(value, e.Const | e.Bound) or (isinstance(value, e.Load) and not value.indices)


def is_cheap(value: e.Expression, depth: int = 3) -> bool:
    """Whether a value takes a few reads at most."""
    if isinstance(value, e.Load | e.Lookup):
        return depth > 0 and all(is_cheap(index, depth - 1) for index in value.indices)
    if isinstance(value, e.Narrow):
        return depth > 0 and is_cheap(value.value, depth - 1)
    return isinstance(value, e.Const | e.Bound)


def bound(lets: Sequence[e.Let], body: e.Expression) -> e.Expression:
    """`body`, with each of `lets` naming its value."""
    if not isinstance(body, e.Const):
        for let in reversed(lets):
            body = let.value if body == let.name else e.Bind(let.name, let.value, body)
    return body


def applied(function: e.Function, arguments: Sequence[e.Expression]) -> e.Expression:
    if isinstance(function.body, e.Const):
        return function.body
    return e.Apply(function, tuple(arguments))


def extended(
    part: e.Comprehension, clauses: Sequence[e.Clause], item: e.Expression | None = None
) -> e.Collection:
    """Adds clauses to a comprehension. The result is empty if one of them never passes."""
    kept = list(part.clauses)
    for clause in clauses:
        if not (isinstance(clause, e.When | e.While) and isinstance(clause.condition, e.Const)):
            kept.append(clause)
        elif not clause.condition.value:
            return ()
    return (e.Comprehension(tuple(kept), part.item if item is None else item),)


def prefixed(clauses: Sequence[e.Clause], collection: e.Collection) -> e.Collection:
    """A collection with `clauses` put before those of each of its comprehensions."""
    return tuple(
        kept
        for part in collection
        for kept in extended(e.Comprehension((), part.item), (*clauses, *part.clauses))
    )


def fold(
    operator: Literal["sum", "any", "min", "max", "first", "last"],
    collection: e.Collection,
    skip: e.Expression = ZERO,
) -> e.Expression:
    if operator in ("sum", "any"):
        collection = tuple(part for part in collection if part.item != ZERO)
        if not any(part.clauses for part in collection):
            items = [part.item for part in collection]
            return (
                combined("+", items)
                if operator == "sum"
                else combined("or", [*map(present, items)])
            )
    return e.Fold(operator, collection, skip) if collection else ZERO


def ones(collection: e.Collection) -> e.Collection:
    """A collection with a 1 in place of each item, whose sum is the number of items."""
    return tuple(e.Comprehension(part.clauses, ONE) for part in collection)
