"""Pieces of WebAssembly text that each leave one integer, and the operators between them."""

from attrs import Factory, define

from rulewright.compiler.dataflow.interval import ANY, YES_OR_NO, ZERO, Interval, arithmetic
from rulewright.compiler.graph.expressions import Operator
from rulewright.dsl.program.arithmetic import OPERATORS, wrap
from rulewright.dsl.program.types import LARGEST, SMALLEST
from rulewright.dsl.value_classes import frozen

Facts = tuple[tuple[str, Interval], ...]
"""The ranges of some locals, each by the text that reads it."""


@frozen
class Code:
    """WebAssembly text that leaves one integer, with the range of that integer.

    It changes no state, so it may be left out. If it is `plain` it may be repeated at no cost. A
    condition has what follows `if_yes` and `if_no`.
    """

    text: str
    range: Interval = ANY
    plain: bool = False
    if_yes: Facts = ()
    if_no: Facts = ()

    def __str__(self) -> str:
        return self.text


def constant(value: int) -> Code:
    return Code(f"(i32.const {value})", Interval(value, value), True)


NO, YES = constant(0), constant(1)


def computed(text: str, range_: Interval) -> Code:
    """Code with this text, or a constant if the range has only one value."""
    return Code(text, range_) if range_.only is None else constant(range_.low)


def local(name: str, range_: Interval = ANY) -> Code:
    return (
        Code(f"(local.get {name})", range_, True) if range_.only is None else constant(range_.low)
    )


def after(setup: str, code: Code) -> Code:
    """Code that first runs `setup`, which gives values to the locals that it reads."""
    if not setup or code.range.only is not None:
        return code
    return Code(setup + code.text, code.range, False, code.if_yes, code.if_no)


@define
class Scratch:
    """A function's spare locals. Each node uses the same ones again.

    Cranelift's time grows with a function's locals times its blocks.
    """

    used: int = 0
    most: int = 0
    wide: set[str] = Factory(set)

    def take(self, wide: bool = False) -> str:
        self.used += 1
        if wide:
            self.wide.add(name := f"$w{self.used}")
            return name
        self.most = max(self.most, self.used)
        return f"$t{self.used}"

    def release(self) -> None:
        self.used = 0

    def keep(self, code: Code) -> tuple[str, Code]:
        """The text that works it out once, and a plain way to read it after that."""
        if code.plain:
            return "", code
        name = self.take()
        kept = Code(f"(local.get {name})", code.range, True, code.if_yes, code.if_no)
        return f"(local.set {name} {code})", kept

    def declarations(self) -> str:
        narrow = "".join(f"(local $t{number + 1} i32)" for number in range(self.most))
        return narrow + "".join(f"(local {name} i64)" for name in sorted(self.wide))


_INSTRUCTIONS = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or"}
_NEUTRAL = {"+": 0, "-": 0, "*": 1, "/": 1, "&": -1, "|": 0}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def operate(operator: Operator, left: Code, right: Code, scratch: Scratch) -> Code:
    """An operator on two values, with the cheapest instructions that their ranges allow."""
    a, b = left.range, right.range
    if a.only is not None and b.only is not None:
        return constant(OPERATORS[operator](a.low, b.low))
    if operator in COMPARISONS:
        return compare(operator, left, right)
    if b.only is not None and b.only == _NEUTRAL.get(operator):
        return left
    if operator in ("+", "*", "&", "|") and a.only == _NEUTRAL[operator]:
        return right
    result = arithmetic(operator, a, b)
    if operator in _INSTRUCTIONS:
        return computed(f"(i32.{_INSTRUCTIONS[operator]} {left}{right})", result)
    if operator in ("/", "mod"):
        if a.least >= 0 and b.least > 0:
            return computed(f"(i32.{'div' if operator == '/' else 'rem'}_u {left}{right})", result)
        return computed(f"(call ${'divide' if operator == '/' else 'mod'} {left}{right})", result)
    (first, left), (second, right) = scratch.keep(left), scratch.keep(right)
    keeps_left = compare("<=" if operator == "min" else ">=", left, right)
    return computed(first + second + select(keeps_left, left, right).text, result)


def compare(operator: str, left: Code, right: Code) -> Code:
    match operator:
        case "==":
            return _equal(left, right)
        case "!=":
            return negate(_equal(left, right))
        case "<":
            return _less(left, right)
        case ">":
            return _less(right, left)
        case "<=":
            return negate(_less(right, left))
        case _:
            return negate(_less(left, right))


def truth(code: Code) -> Code:
    """A value as a condition: 1 if it is not 0."""
    return code if code.range == YES_OR_NO else compare("!=", code, NO)


def negate(condition: Code) -> Code:
    if condition.range.only is not None:
        return NO if condition.range.low else YES
    return Code(f"(i32.eqz {condition})", YES_OR_NO, False, condition.if_no, condition.if_yes)


def both(left: Code, right: Code) -> Code:
    """Whether two conditions hold. Each is worked out, whatever the other gives."""
    for one, other in ((left, right), (right, left)):
        if one.range.only is not None:
            return other if one.range.low else NO
    return Code(f"(i32.and {left}{right})", YES_OR_NO, False, left.if_yes + right.if_yes)


def either(left: Code, right: Code) -> Code:
    for one, other in ((left, right), (right, left)):
        if one.range.only is not None:
            return YES if one.range.low else other
    return Code(f"(i32.or {left}{right})", YES_OR_NO, False, (), left.if_no + right.if_no)


def select(condition: Code, then: Code, otherwise: Code) -> Code:
    """One of two values. It works out both, and so has no branch to mispredict."""
    if condition.range.only is not None:
        return then if condition.range.low else otherwise
    if otherwise.range == ZERO and then.range.within(0, 1) and condition.range == YES_OR_NO:
        return both(condition, then)
    return computed(f"(select {then}{otherwise}{condition})", then.range.join(otherwise.range))


def branch(condition: Code, then: Code, otherwise: Code) -> Code:
    """One of two values. It works out only the one that is wanted."""
    text = f"(if (result i32) {condition}(then {then})(else {otherwise}))"
    return computed(text, then.range.join(otherwise.range))


def when(condition: Code, steps: str, otherwise: str = "") -> str:
    if condition.range.only is not None:
        return steps if condition.range.low else otherwise
    if otherwise:
        return f"(if {condition}(then {steps})(else {otherwise}))"
    return f"(if {condition}(then {steps}))" if steps else ""


def inside(code: Code, low: int, high: int) -> Code:
    """Whether a value lies from `low` to `high`."""
    part = code.range.between(low, high)
    if part is None or part == code.range:
        return NO if part is None else YES
    if part == code.range.without(0):
        return compare("!=", code, NO)
    text = f"(i32.le_u (i32.sub {code}{constant(low)}){constant(wrap(high - low))})"
    return Code(text, YES_OR_NO, False, _facts((code, part)))


def _equal(left: Code, right: Code) -> Code:
    a, b = left.range, right.range
    shared = a.meet(b)
    if shared is None or (a.only is not None and b.only is not None):
        return NO if shared is None else YES
    if a.only is not None:
        return _equal(right, left)
    if a == YES_OR_NO and b.only is not None and not left.plain:
        return left if b.low else negate(left)
    if_no = () if b.only is None else _facts((left, a.without(b.low)))
    if_yes = _facts((left, shared), (right, shared))
    return Code(f"(i32.eq {left}{right})", YES_OR_NO, False, if_yes, if_no)


def _less(left: Code, right: Code) -> Code:
    a, b = left.range, right.range
    if a.most < b.least or a.least >= b.most:
        return YES if a.most < b.least else NO
    if_yes = _facts(
        (left, a.between(SMALLEST, b.most - 1)), (right, b.between(a.least + 1, LARGEST))
    )
    if_no = _facts((left, a.between(b.least, LARGEST)), (right, b.between(SMALLEST, a.most)))
    return Code(f"(i32.lt_s {left}{right})", YES_OR_NO, False, if_yes, if_no)


def _facts(*found: tuple[Code, Interval | None]) -> Facts:
    return tuple((c.text, known) for c, known in found if c.plain and known and known != c.range)
