"""Comprehensions as WebAssembly loops, with as few branches as pays.

Random play defeats the processor's guesses. So where little work is left after a condition, that
work is done either way, and the condition goes on as a `guard` to whatever takes the item.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile

from rulewright.compiler.dataflow.interval import Interval
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.wasm import code as c
from rulewright.compiler.wasm import simd
from rulewright.compiler.wasm.code import NO, YES, Code
from rulewright.compiler.wasm.cost_model import parts_of
from rulewright.compiler.wasm.length_bounds import longest
from rulewright.compiler.wasm.scope import Scope
from rulewright.dsl.program.expressions import OPPOSITE
from rulewright.dsl.value_classes import frozen

GUARDED_WORK = 40
MOST_COPIES = 16
SHORT = 5
"""A loop of at most so many passes makes them all, each under a guard."""
LIKELY = 3
"""A longer one that a `While` ends makes so many, since few runs are longer."""

Clauses = tuple[e.Clause, ...]


@frozen
class LoopBody:
    """What a loop does with each way through its clauses.

    `take` writes what is done with one way, which counts only if its guard holds. `needs` is what
    it works out. If that is none, it is never given a guard. If the items do not matter, `tally`
    writes what is done with so many ways at once.
    """

    take: Callable[[Scope, Code], str]
    needs: tuple[e.Expression, ...] | None
    tally: Callable[[Scope, Code], str] | None = None


Part = tuple[Clauses, LoopBody]


def emit_loop(clauses: Clauses, scope: Scope, body: LoopBody) -> str:
    """The code that runs `body` for each way through the clauses."""
    return _rest(clauses, scope, body, YES, None)


def emit_loops(parts: Sequence[Part], scope: Scope) -> str:
    """The code for several comprehensions in turn. A first clause that they share is run once."""
    text = ""
    while parts:
        head = next(iter(parts[0][0]), None)
        same = _beginning(parts, head) if isinstance(head, e.When | e.Let) else []
        denial = next((p[0][0] for p in parts[len(same) :][:1] if p[0]), None)
        others = _beginning(parts[len(same) :], denial) if _opposed(head, denial) else []
        shared = parts[: max(1, len(same) + len(others))]
        parts = parts[len(shared) :]
        if len(shared) == 1 or all(_is_light(clauses, scope, body) for clauses, body in shared):
            text += "".join(emit_loop(clauses, scope, body) for clauses, body in shared)
        elif isinstance(head, e.Let):
            setup, inner = scope.bind(head.name, head.value)
            steps = emit_loops(same, inner)
            text += setup + steps if steps else ""
        else:
            assert isinstance(head, e.When)
            holds = c.truth(scope.value(head.condition))
            then = "" if holds == NO else emit_loops(same, scope.assuming(holds.if_yes))
            otherwise = "" if holds == YES else emit_loops(others, scope.assuming(holds.if_no))
            text += c.when(holds, then, otherwise)
    return text


def _beginning(parts: Sequence[Part], head: e.Clause | None) -> list[Part]:
    """What is left of the first parts, for as long as they begin with this very clause."""
    alike = takewhile(lambda part: part[0] and part[0][0] is head, parts)
    return [(clauses[1:], body) for clauses, body in alike]


def _opposed(one: e.Clause | None, other: e.Clause | None) -> bool:
    match one, other:
        case e.When(first), e.When(e.Binary("==", second, e.Const(0))) if first is second:
            return True
        case e.When(e.Binary() as a), e.When(e.Binary() as b):
            same_sides = a.left is b.left and a.right is b.right
            return same_sides and OPPOSITE.get(a.operator) == b.operator
        case _:
            return False


def _rest(clauses: Clauses, scope: Scope, body: LoopBody, guard: Code, stop: str | None) -> str:
    """`stop` is the label that ends the nearest `For`."""
    if not clauses:
        return body.take(scope, guard)
    clause, rest = clauses[0], clauses[1:]
    if isinstance(clause, e.For):
        return _for(clause, rest, scope, body)
    if isinstance(clause, e.Let):
        setup, inner = scope.bind(clause.name, clause.value)
        steps = _rest(rest, inner, body, guard, stop)
        return setup + steps if steps else ""
    holds = c.truth(scope.value(clause.condition))
    if holds == YES:
        return _rest(rest, scope, body, guard, stop)
    if isinstance(clause, e.While) and stop:
        leave = c.when(c.both(guard, c.negate(holds)), f"(br {stop})")
        if holds == NO:
            return leave
        inner = scope.assuming(holds.if_yes) if guard == YES else scope
        return leave + _rest(rest, inner, body, guard, stop)
    if holds == NO:
        return ""
    if guard != YES or _is_light(rest, scope, body):
        setup, guard = scope.scratch.keep(c.both(guard, holds))
        steps = _rest(rest, scope, body, guard, stop)
        return setup + steps if steps else ""
    return c.when(holds, _rest(rest, scope.assuming(holds.if_yes), body, YES, stop))


def _is_light(clauses: Clauses, scope: Scope, body: LoopBody) -> bool:
    if body.needs is None or any(isinstance(clause, e.For) for clause in clauses):
        return False
    return scope.is_light([*parts_of(clauses), *body.needs], GUARDED_WORK)


def _for(clause: e.For, rest: Clauses, scope: Scope, body: LoopBody) -> str:
    start, stop = scope.value(clause.start), scope.value(clause.stop)
    if stop.range.most <= start.range.least:
        return ""
    if start.range.only is not None and stop.range.only is not None:
        return _counted(clause.name, range(start.range.low, stop.range.low), rest, scope, body)
    first, start = scope.scratch.keep(start)
    second, stop = scope.scratch.keep(stop)
    passes = min(stop.range.most - start.range.least, longest(clause, scope))
    tests = tuple(takewhile(lambda test: isinstance(test, e.Let | e.While), rest))
    stops = any(isinstance(test, e.While) for test in tests)
    copies = passes if passes <= SHORT else LIKELY if stops else 0
    if (
        any(isinstance(later, e.While) for later in rest[len(tests) :])
        or copies * _size(rest, scope, body) > scope.allowance
        or not _is_light(rest, scope.looping(1), body)
    ):
        copies = 0
    steps, going = "", YES
    if copies:
        inner, label = scope.looping(1, copies), scope.scratch.take()
        for number in range(copies):
            text, index = scope.scratch.keep(
                c.operate("+", start, c.constant(number), scope.scratch)
            )
            going = c.both(going, c.compare("<", index, stop))
            tested, going, named = _guarded(tests, inner.given(clause.name, index), going)
            if going != NO:
                steps += text + tested + _rest(rest[len(tests) :], named, body, going, None)
        steps = _framed(inner, label, steps)
    if copies < passes and going != NO:
        start = c.operate("+", start, c.constant(copies), scope.scratch)
        steps += c.when(going, _loop(clause.name, start, stop, passes - copies, rest, scope, body))
    return first + second + steps if steps else ""


def _guarded(tests: Clauses, scope: Scope, going: Code) -> tuple[str, Code, Scope]:
    """Works out some `Let`s and `While`s with no branch, and gives whether the loop is `going`."""
    text = ""
    for test in tests:
        if isinstance(test, e.Let):
            setup, scope = scope.bind(test.name, test.value)
            text += setup
        elif isinstance(test, e.While):
            going = c.both(going, c.truth(scope.value(test.condition)))
    setup, going = scope.scratch.keep(going)
    return text + setup, going, scope


def _counted(name: e.Bound, numbers: range, rest: Clauses, scope: Scope, body: LoopBody) -> str:
    """A loop whose ends are known."""
    tested = simd.vector_filter(name, numbers, rest, scope)
    numbers, label = tested.numbers, scope.scratch.take()
    few = len(numbers) <= MOST_COPIES and len(numbers) * _size(rest, scope, body) <= scope.allowance
    tally = None if tested.rest else body.tally
    if tested.tests and (tally or not few or not _is_light(rest, scope.looping(1), body)):
        if tally:
            return simd.counted(tested, scope, lambda count: tally(scope, count))
        inner = scope.looping(len(numbers))
        index = c.local(label, Interval(numbers[0], numbers[-1]))
        steps = _rest(tested.rest, inner.given(name, index), body, YES, label)
        return _framed(inner, label, simd.each(tested, scope, label, steps) if steps else "")
    if len(numbers) > 1 and not few:
        ends = c.constant(numbers.start), c.constant(numbers.stop)
        return _loop(name, *ends, len(numbers), rest, scope, body)
    inner = scope.looping(1, max(1, len(numbers)))
    copies = (_rest(rest, inner.given(name, c.constant(n)), body, YES, label) for n in numbers)
    return _framed(inner, label, "".join(copies))


def _loop(
    name: e.Bound,
    start: Code,
    stop: Code,
    passes: int,
    rest: Clauses,
    scope: Scope,
    body: LoopBody,
) -> str:
    """`stop` must be plain."""
    if stop.range.most <= start.range.least:
        return ""
    inner, label = scope.looping(passes), scope.scratch.take()
    index = c.local(label, Interval(start.range.least, stop.range.most - 1))
    steps = _rest(rest, inner.given(name, index), body, YES, label)
    if not steps:
        return ""
    again = f"(i32.lt_s (local.tee {label} (i32.add (local.get {label})(i32.const 1))){stop})"
    entered = c.compare("<", c.local(label, start.range), stop)
    loop = _framed(inner, label, f"(loop {steps}(br_if 0 {again}))")
    return f"(local.set {label} {start}){c.when(entered, loop)}"


def _size(rest: Clauses, scope: Scope, body: LoopBody) -> int:
    parts = (*parts_of(rest), *(body.needs or ()))
    return 3 + sum(scope.unit.costs.of(part).size for part in parts)


def _framed(inner: Scope, label: str, steps: str) -> str:
    if not steps:
        return ""
    if f"(br {label})" in steps:
        steps = f"(block {label} {steps})"
    return "".join(inner.loops[-1].before) + steps


def indexable(collection: e.Collection) -> tuple[e.For, e.Expression] | None:
    """The loop and the item of a collection, if its items can be reached by position."""
    if len(collection) != 1 or not collection[0].clauses:
        return None
    (head, *rest), item = collection[0].clauses, collection[0].item
    for clause in reversed(rest):
        if not isinstance(clause, e.Let):
            return None
        item = e.Bind(clause.name, clause.value, item)
    return (head, item) if isinstance(head, e.For) else None
