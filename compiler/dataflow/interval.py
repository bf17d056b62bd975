"""Intervals of 32-bit numbers, and what each operator gives for two of them.

This is the one arithmetic on ranges. Lowering uses it to bound lists and to see which sums may
overflow, the WebAssembly back end to leave out checks, and the checker for wide sets of values.
"""

from typing import Literal, assert_never

from rulewright.compiler.graph.expressions import Operator
from rulewright.dsl.program.types import LARGEST, SMALLEST
from rulewright.dsl.value_classes import frozen

Overflowing = Literal["+", "-", "*"]


@frozen(cache_hash=True)
class Interval:
    """The numbers from `low` to `high` and, if `or_zero`, a 0 that lies apart from them.

    The 0 is kept apart because most values are a thing of one kind, or nothing.
    """

    low: int
    high: int
    or_zero: bool = False

    @property
    def least(self) -> int:
        return min(self.low, 0) if self.or_zero else self.low

    @property
    def most(self) -> int:
        return max(self.high, 0) if self.or_zero else self.high

    @property
    def only(self) -> int | None:
        """The one value, if there is only one."""
        return self.low if self.low == self.high and not self.or_zero else None

    def __contains__(self, value: int) -> bool:
        return self.low <= value <= self.high or (value == 0 and self.or_zero)

    def within(self, low: int, high: int) -> bool:
        return low <= self.least and self.most <= high

    def with_zero(self) -> "Interval":
        if 0 in self:
            return self
        if self.low == 1 or self.high == -1:
            return Interval(min(self.low, 0), max(self.high, 0))
        return Interval(self.low, self.high, True)

    def without(self, value: int) -> "Interval":
        """As near as a range can say it. One that has no other value stays as it is."""
        if value == 0 and self.or_zero:
            return Interval(self.low, self.high)
        if self.low == self.high:
            return ZERO if self.or_zero and value == self.low else self
        low, high = self.low + (value == self.low), self.high - (value == self.high)
        return Interval(low, high, self.or_zero)

    def between(self, low: int, high: int) -> "Interval | None":
        """The part from `low` to `high`, if there is any."""
        zero = self.or_zero and low <= 0 <= high
        low, high = max(low, self.low), min(high, self.high)
        return Interval(low, high, zero) if low <= high else ZERO if zero else None

    def meet(self, other: "Interval") -> "Interval | None":
        shared = self.between(other.low, other.high)
        if other.or_zero and 0 in self:
            return shared.with_zero() if shared else ZERO
        return shared

    def join(self, other: "Interval") -> "Interval":
        if self == ZERO or other == ZERO:
            return (other if self == ZERO else self).with_zero()
        both = Interval(min(self.low, other.low), max(self.high, other.high))
        return both.with_zero() if self.or_zero or other.or_zero else both


ZERO = Interval(0, 0)
YES_OR_NO = Interval(0, 1)
ANY = Interval(SMALLEST, LARGEST)


def spanning(*values: int) -> Interval:
    """The narrowest range that has these values. One past 32 bits wraps, and may be anything."""
    low, high = min(values), max(values)
    return Interval(low, high) if low >= SMALLEST and high <= LARGEST else ANY


def declared(low: int, high: int) -> Interval:
    """What a variable with these limits may hold."""
    return Interval(low, high).with_zero() if low <= high else ZERO


def unwrapped(operator: Overflowing, left: Interval, right: Interval) -> tuple[int, int]:
    """The least and the greatest result, if numbers were not limited to 32 bits."""
    a, b, c, d = left.least, left.most, right.least, right.most
    match operator:
        case "+":
            return a + c, b + d
        case "-":
            return a - d, b - c
        case "*":
            corners = (a * c, a * d, b * c, b * d)
            return min(corners), max(corners)
        case _:
            assert_never(operator)


def arithmetic(operator: Operator, left: Interval, right: Interval) -> Interval:
    """A range that has every result of `operator` on a value of `left` and one of `right`."""
    a, b, c, d = left.least, left.most, right.least, right.most
    match operator:
        case "+" | "-" | "*":
            return spanning(*unwrapped(operator, left, right))
        case "min":
            return Interval(min(a, c), min(b, d))
        case "max":
            return Interval(max(a, c), max(b, d))
        case "/":
            return spanning(a // c, a // d, b // c, b // d) if c > 0 else spanning(a, b, -a, -b)
        case "mod":
            return Interval(min(0, c + 1), max(0, d - 1))
        case "&":
            masks = [most for least, most in ((a, b), (c, d)) if least >= 0]
            return Interval(0, min(masks)) if masks else ANY
        case "|":
            return Interval(0, (1 << max(b, d).bit_length()) - 1) if a >= 0 and c >= 0 else ANY
        case "<":
            return _truth(a < d, b >= c)
        case "<=":
            return _truth(a <= d, b > c)
        case ">":
            return _truth(b > c, a <= d)
        case ">=":
            return _truth(b >= c, a < d)
        case "==" | "!=" | "and" | "or":
            return YES_OR_NO
        case _:
            assert_never(operator)


def _truth(may_hold: bool, may_fail: bool) -> Interval:
    return Interval(int(not may_fail), int(may_hold))
