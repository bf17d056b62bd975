"""Lowering `=`, `+=` and `-=`, with the limits of the field that they change.

Arithmetic wraps at 32 bits, but a field's limits apply to the true result of the sum, difference
or product that it is given. So where that may overflow, the overflow is tested for first.
"""

from typing import Literal

from rulewright.compiler.dataflow import interval
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import FaultKind, Variable
from rulewright.compiler.lowering import scalars
from rulewright.compiler.lowering.builder import RuleBuilder
from rulewright.compiler.lowering.scope import Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.revealing import revealed_flag
from rulewright.dsl.program.types import LARGEST, NUMBER, SMALLEST, NumberType
from rulewright.dsl.value_classes import frozen

_WRAP = 2**32


@frozen
class _Overflow:
    """A wrapped `result`, and whether the true one is past 32 bits. All three read `lets`."""

    lets: list[e.Let]
    result: e.Expression
    too_high: e.Expression
    too_low: e.Expression


def assign(
    builder: RuleBuilder,
    target: x.FieldValue | x.LocalValue,
    operator: Literal["=", "+=", "-="],
    written: x.Expression,
) -> None:
    value, at = scalars.value(builder.scope, written), []
    if isinstance(target, x.LocalValue):
        old = builder.scope.names[target.local]
        assert isinstance(old, e.Load)
        variable = old.variable
    else:
        variable, at = builder.store.fields[target.field], scalars.indices(builder.scope, target)
    if operator != "=":
        at = [index if f.is_cheap(index) else builder.held(index, "thing") for index in at]
        sign: interval.Overflowing = "+" if operator == "+=" else "-"
        value = f.binary(sign, f.load(variable, *at), value)
        written = x.Arithmetic(sign, target, written)
    if variable.field and isinstance(limits := variable.type, NumberType):
        if variable.field.clamped:
            value = _clamped(builder.scope, written, value, limits)
        elif limits != NUMBER and (overflow := _overflow(builder.scope, written, limits)):
            fits = f.negated(f.binary("or", overflow.too_high, overflow.too_low))
            builder.insist(f.bound(overflow.lets, fits), FaultKind.OUT_OF_RANGE, f.ZERO)
    store_value(builder, variable, value, *at)


def store_value(
    builder: RuleBuilder, variable: Variable, value: e.Expression, *at: e.Expression
) -> None:
    """Stores a value. A secret field that had been revealed is then a secret again."""
    flag = variable.field and revealed_flag(builder.game.program, variable.field)
    if not (flag and flag in builder.store.fields):
        builder.set(variable, value, *at)
        return
    with builder.block():
        at = tuple(builder.held(index, "thing") for index in at)
        builder.set(variable, value, *at)
        builder.set(builder.store.fields[flag], f.ZERO, *at)


def _clamped(
    scope: Scope, written: x.Expression, value: e.Expression, limits: NumberType
) -> e.Expression:
    low, high = e.Const(limits.low), e.Const(limits.high)
    if (overflow := _overflow(scope, written, NUMBER)) is None:
        return f.binary("min", f.binary("max", value, low), high)
    usual = f.binary("min", f.binary("max", overflow.result, low), high)
    return f.bound(
        overflow.lets, f.select(overflow.too_high, high, f.select(overflow.too_low, low, usual))
    )


def _overflow(scope: Scope, written: x.Expression, within: NumberType) -> _Overflow | None:
    """The tests for an overflow of its last operator, unless none can wrap to `within`."""
    match written:
        case x.Arithmetic(operator="+" | "-" | "*" as operator):
            bounds = scope.game.bounds
            sides = bounds.values(written.left), bounds.values(written.right)
            least, most = interval.unwrapped(operator, *sides)
        case _:
            return None
    may_rise, may_fall = most - _WRAP >= within.low, least + _WRAP <= within.high
    if not (may_rise or may_fall):
        return None
    lets: list[e.Let] = []
    a, b = (scope.named(scalars.value(scope, side), lets) for side in (written.left, written.right))
    too_high, too_low = _past_32_bits(operator, a, b)
    return _Overflow(
        lets,
        f.binary(operator, a, b),
        too_high if may_rise else f.ZERO,
        too_low if may_fall else f.ZERO,
    )


def _past_32_bits(
    operator: interval.Overflowing, a: e.Expression, b: e.Expression
) -> tuple[e.Expression, e.Expression]:
    """Whether the true result lies above 32 bits, and whether it lies below."""
    largest, smallest = e.Const(LARGEST), e.Const(SMALLEST)
    if operator == "*":
        # Division undoes a product unless it wrapped, but for the one case where both wrap.
        undone = f.binary("/", f.binary("*", a, b), b)
        lost = f.binary("and", f.present(b), f.binary("!=", undone, a))
        both = f.binary("and", f.binary("==", a, smallest), f.binary("==", b, e.Const(-1)))
        wraps = f.binary("or", lost, both)
        positive = f.binary("==", f.binary("<", a, f.ZERO), f.binary("<", b, f.ZERO))
        return f.binary("and", wraps, positive), f.binary("and", wraps, f.negated(positive))
    gain, loss = f.binary("max", b, f.ZERO), f.binary("min", b, f.ZERO)
    if operator == "+":
        ceiling, floor = f.binary("-", largest, gain), f.binary("-", smallest, loss)
    else:
        ceiling, floor = f.binary("+", largest, loss), f.binary("+", smallest, gain)
    return f.binary(">", a, ceiling), f.binary("<", a, floor)
