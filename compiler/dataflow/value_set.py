"""The values that something may have: one number, a few, or all those of a range."""

from collections.abc import Collection, Iterable

from rulewright.compiler.dataflow import interval
from rulewright.compiler.dataflow.interval import Interval
from rulewright.compiler.graph.expressions import Operator
from rulewright.dsl.program.arithmetic import OPERATORS
from rulewright.dsl.program.types import LARGEST, SMALLEST

Values = int | frozenset[int] | range
"""Never empty, and a plain number whenever there is only one."""

ANY = range(SMALLEST, LARGEST + 1)
EITHER = frozenset((0, 1))
MOST_PAIRS = 36
"""Arithmetic on more pairs of values than this is done on their bounds."""

MOST_LISTED = 200

_ORDERINGS = ("<", "<=", ">", ">=")


def among(numbers: Iterable[int]) -> Values:
    """The set of exactly these numbers. There must be at least one."""
    found = frozenset(numbers)
    return next(iter(found)) if len(found) == 1 else found


def between(low: int, high: int) -> Values:
    """The numbers from `low` to `high`, or any number if they do not fit in 32 bits."""
    if low < SMALLEST or high > LARGEST:
        return ANY
    return low if low == high else range(low, high + 1)


def each(values: Values) -> Collection[int]:
    return (values,) if isinstance(values, int) else values


def count(values: Values) -> int:
    if isinstance(values, range):
        return values.stop - values.start
    return 1 if isinstance(values, int) else len(values)


def bounds(values: Values) -> tuple[int, int]:
    if isinstance(values, int):
        return values, values
    if isinstance(values, range):
        return values.start, values.stop - 1
    return min(values), max(values)


def may_be_zero(values: Values) -> bool:
    return values == 0 if isinstance(values, int) else 0 in values


def truth(yes: bool, no: bool) -> Values:
    return EITHER if yes and no else int(yes)


def join(old: Values, new: Values) -> Values:
    """The values of both. It is `old` itself, the same object, if that has all of `new`."""
    if old is new or old == new:
        return old
    if isinstance(old, range) or isinstance(new, range):
        (a, b), (c, d) = bounds(old), bounds(new)
        return (
            old if isinstance(old, range) and a <= c and d <= b else between(min(a, c), max(b, d))
        )
    if isinstance(old, int):
        return frozenset((old, *each(new)))
    if isinstance(new, int):
        return old if new in old else old | {new}
    return old if new <= old else old | new


def join_all(alternatives: Iterable[Values]) -> Values:
    """The values of all the alternatives. There must be at least one."""
    numbers: set[int] = set()
    wide = False
    for values in alternatives:
        if isinstance(values, int):
            numbers.add(values)
        elif isinstance(values, range):
            numbers.update(bounds(values))
            wide = True
        else:
            numbers |= values
    return between(min(numbers), max(numbers)) if wide else among(numbers)


def united(alternatives: Iterable[Values]) -> Values:
    """As `join_all`, but short ranges are listed if there would be a gap between them. So "a card
    or nothing" does not take in all the things that are declared before the cards."""
    spans = sorted(set(alternatives), key=bounds)
    whole = join_all(spans)
    if isinstance(whole, range) and sum(map(count, spans)) < min(count(whole), MOST_LISTED):
        return among(value for one in spans for value in each(one))
    return whole


def within(values: Values, low: int, high: int) -> Values | None:
    """The values from `low` to `high`, or none if there are none."""
    least, most = bounds(values)
    if low <= least and most <= high:
        return values
    if most < low or high < least or high < low:
        return None
    if isinstance(values, range):
        return between(max(low, least), min(high, most))
    kept = [value for value in each(values) if low <= value <= high]
    return among(kept) if kept else None


def operate(operator: Operator, left: Values, right: Values) -> Values:
    """Every result of an operator on two sets, of which at least one has several values."""
    if operator in ("==", "!="):
        return EITHER if _overlap(left, right) else int(operator == "!=")
    if operator not in _ORDERINGS and count(left) * count(right) <= MOST_PAIRS:
        exactly = OPERATORS[operator]
        return among([exactly(a, b) for a in each(left) for b in each(right)])
    result = interval.arithmetic(operator, Interval(*bounds(left)), Interval(*bounds(right)))
    is_either = result == interval.YES_OR_NO and operator in (*_ORDERINGS, "and", "or")
    return EITHER if is_either else between(result.least, result.most)


def _overlap(left: Values, right: Values) -> bool:
    if isinstance(left, int):
        return left in each(right)
    if isinstance(right, int):
        return right in left
    if isinstance(left, range):
        return within(right, left.start, left.stop - 1) is not None
    return _overlap(right, left) if isinstance(right, range) else not left.isdisjoint(right)
