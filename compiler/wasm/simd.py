"""Testing a field of many things at once, four to an instruction, into a mask of those that pass.

A loop then visits only those, and a count needs no loop at all.
"""

from collections.abc import Callable

from rulewright.compiler.dataflow.interval import Interval
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.walk import conjuncts
from rulewright.compiler.wasm import code as c
from rulewright.compiler.wasm.code import NO, Code
from rulewright.compiler.wasm.memory import WORD, entry
from rulewright.compiler.wasm.scope import Scope
from rulewright.dsl.program.arithmetic import OPERATORS
from rulewright.dsl.value_classes import frozen

LANES = 4
BITS = 32
MOST_NUMBERS = 512

_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt_s", "<=": "le_s", ">": "gt_s", ">=": "ge_s"}


@frozen
class Test:
    """Compares the entry for each number with a `value` that is the same for all."""

    read: e.Load | e.Lookup
    operator: str
    value: e.Expression


@frozen
class VectorFilter:
    """What a loop's first conditions come to. The clauses in `rest` are still to be run.

    `passing` has the numbers that constant tables let through, and `numbers` spans them.
    """

    numbers: range
    passing: list[int]
    tests: list[Test]
    rest: tuple[e.Clause, ...]


def vector_filter(
    name: e.Bound, numbers: range, clauses: tuple[e.Clause, ...], scope: Scope
) -> VectorFilter:
    """Sorts a loop's first conditions into those that vectors can test, and the rest."""
    if not LANES <= len(numbers) <= MOST_NUMBERS:
        return VectorFilter(numbers, [], [], clauses)
    passing, tests, left = list(numbers), [], list[e.Clause]()
    while clauses and isinstance(clauses[0], e.When):
        for condition in conjuncts(clauses[0].condition):
            match _test(condition, name, numbers, scope):
                case Test(e.Lookup(table), operator, e.Const(value)):
                    holds, first = OPERATORS[operator], table.axes[0].first
                    passing = [n for n in passing if holds(table.values[n - first], value)]
                case Test() as test:
                    tests.append(test)
                case None:
                    left.append(e.When(condition))
        clauses = clauses[1:]
    spanned = range(passing[0], passing[-1] + 1) if passing else range(0)
    return VectorFilter(spanned, passing, tests if passing else [], (*left, *clauses))


def counted(found: VectorFilter, scope: Scope, take: Callable[[Code], str]) -> str:
    setup, masks = _masks(found, scope)
    count = "".join(f"(i32.popcnt {mask})" for mask in masks) + "(i32.add)" * (len(masks) - 1)
    return setup + take(Code(count, Interval(0, len(found.passing))))


def each(found: VectorFilter, scope: Scope, index: str, steps: str) -> str:
    """Runs `steps` with the local `index` at each number that passes."""
    setup, masks = _masks(found, scope)
    bits, first = scope.scratch.take(wide=True), c.constant(found.numbers.start)
    words = [f"(i64.extend_i32_u {mask})" for mask in (*masks, NO.text)]
    pairs = [
        f"(i64.or {low}(i64.shl {high}(i64.const {BITS})))"
        for low, high in zip(words[::2], words[1::2], strict=False)
    ]

    def visit(base: Code | str) -> str:
        lowest = f"(i32.wrap_i64 (i64.ctz (local.get {bits})))"
        without = f"(i64.and (local.get {bits})(i64.sub (local.get {bits})(i64.const 1)))"
        some = f"(i64.ne (local.get {bits})(i64.const 0))"
        took = f"(local.set {index} (i32.add {lowest}{base}))(local.set {bits} {without})"
        return f"(if {some}(then (loop {took}{steps}(br_if 0 {some}))))"

    if len(pairs) == 1:
        return f"{setup}(local.set {bits} {pairs[0]}){visit(first)}"
    base = scope.scratch.take()
    chosen = "".join(
        f"(if (i32.eq (local.get {base}){c.constant(number)})(then (local.set {bits} {pair})))"
        for number, pair in zip(found.numbers[:: 2 * BITS], pairs, strict=True)
    )
    onward = f"(local.tee {base} (i32.add (local.get {base}){c.constant(2 * BITS)}))"
    again = f"(br_if 0 (i32.lt_s {onward}{c.constant(found.numbers.stop)}))"
    return f"{setup}(local.set {base} {first})(loop {chosen}{visit(c.local(base))}{again})"


def _test(condition: e.Expression, name: e.Bound, numbers: range, scope: Scope) -> Test | None:
    match condition:
        case e.Binary(operator, e.Load() | e.Lookup() as read, value) if operator in _COMPARISONS:
            test = Test(read, operator, value)
        case e.Binary("==", e.Binary("==" | "!=" as operator, e.Load() as read, value), e.Const(0)):
            test = Test(read, "!=" if operator == "==" else "==", value)
        case e.Load() | e.Lookup():
            test = Test(condition, "!=", e.Const(0))
        case _:
            return None
    if test.read.indices != (name,) or name.number in scope.unit.costs.of(test.value).free:
        return None
    (axis,) = (test.read.variable if isinstance(test.read, e.Load) else test.read.table).axes
    return test if numbers[0] in axis and numbers[-1] in axis else None


def _masks(found: VectorFilter, scope: Scope) -> tuple[str, list[str]]:
    """One mask for each 32 numbers. Lanes past the last read what lies beyond, and are cleared."""
    kept = [scope.scratch.keep(scope.value(test.value)) for test in found.tests]
    values = [f"(i32x4.splat {value})" for _, value in kept]

    def lanes(first: int) -> str:
        compared = (
            f"(i32x4.{_COMPARISONS[test.operator]} {_four(test, first, scope)}{value})"
            for test, value in zip(found.tests, values, strict=True)
        )
        return "".join(compared) + "(v128.and)" * (len(kept) - 1)

    def sixteen(numbers: range) -> str:
        fours = [lanes(first) for first in numbers[::LANES]]
        if len(fours) == 1:
            return f"(i32x4.bitmask {fours[0]})"
        fours += ["(v128.const i64x2 0 0)"] * (LANES - len(fours))
        halves = (f"(i16x8.narrow_i32x4_s {fours[i]}{fours[i + 1]})" for i in (0, 2))
        return f"(i8x16.bitmask (i8x16.narrow_i16x8_s {''.join(halves)}))"

    masks = []
    for start in range(0, len(found.numbers), BITS):
        numbers = found.numbers[start : start + BITS]
        mask = sixteen(numbers[:16])
        if numbers[16:]:
            mask = f"(i32.or {mask}(i32.shl {sixteen(numbers[16:])}(i32.const 16)))"
        wanted = sum(1 << number - numbers.start for number in found.passing if number in numbers)
        masks.append(f"(i32.and {mask}(i32.const {wanted}))")
    return "".join(setup for setup, _ in kept), masks


def _four(test: Test, first: int, scope: Scope) -> str:
    memory, read = scope.unit.memory, test.read
    array = memory.variable(read.variable) if isinstance(read, e.Load) else memory.table(read.table)
    found = entry(array, [c.constant(first)], scope.scratch)
    where = f"offset={found.offset} {found.address}"
    if array.width == WORD:
        return f"(v128.load {where})"
    return f"(i32x4.extend_low_i16x8_u (v128.load8x8_u {where}))"
