"""Going through a sweep's clauses, with as few branches as pays.

Random play defeats the processor's guesses. So where little work is left after a condition, that
work is done either way, and the condition goes on as a `guard` to whatever takes the item.
"""

from collections.abc import Callable

from attrs import frozen

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.wasm import code as c
from rulewright.compiler.wasm.code import NO, YES, Code
from rulewright.compiler.wasm.ranges import Range
from rulewright.compiler.wasm.scope import Scope
from rulewright.compiler.wasm.sizes import parts_of

GUARDED_WORK = 40
MOST_COPIES = 16

Clauses = tuple[e.Clause, ...]


@frozen
class Taker:
    """`take` writes what is done with one way, which counts only if its guard holds.

    `needs` is what it works out. If that is none, it is never given a guard.
    """

    take: Callable[[Scope, Code], str]
    needs: tuple[e.Expression, ...] | None


def sweep(clauses: Clauses, scope: Scope, taker: Taker) -> str:
    return _rest(clauses, scope, taker, YES, None)


def _rest(clauses: Clauses, scope: Scope, taker: Taker, guard: Code, stop: str | None) -> str:
    """`stop` is the label that ends the nearest `For`."""
    if not clauses:
        return taker.take(scope, guard)
    clause, rest = clauses[0], clauses[1:]
    if isinstance(clause, e.For):
        return _for(clause, rest, scope, taker)
    if isinstance(clause, e.Let):
        setup, inner = scope.bind(clause.name, clause.value)
        steps = _rest(rest, inner, taker, guard, stop)
        return setup + steps if steps else ""
    holds = c.truth(scope.value(clause.condition))
    if holds == YES:
        return _rest(rest, scope, taker, guard, stop)
    if isinstance(clause, e.While) and stop:
        leave = c.when(c.both(guard, c.negate(holds)), f"(br {stop})")
        if holds == NO:
            return leave
        inner = scope.assuming(holds.if_yes) if guard == YES else scope
        return leave + _rest(rest, inner, taker, guard, stop)
    if holds == NO:
        return ""
    if guard != YES or _is_light(rest, scope, taker):
        setup, guard = scope.scratch.keep(c.both(guard, holds))
        steps = _rest(rest, scope, taker, guard, stop)
        return setup + steps if steps else ""
    return c.when(holds, _rest(rest, scope.assuming(holds.if_yes), taker, YES, stop))


def _is_light(clauses: Clauses, scope: Scope, taker: Taker) -> bool:
    if taker.needs is None or any(isinstance(clause, e.For) for clause in clauses):
        return False
    return scope.is_light([*parts_of(clauses), *taker.needs], GUARDED_WORK)


def _for(clause: e.For, rest: Clauses, scope: Scope, taker: Taker) -> str:
    start, stop = scope.value(clause.start), scope.value(clause.stop)
    passes = stop.range.most - start.range.least
    if passes <= 0:
        return ""
    label = scope.scratch.take()
    if start.range.only is not None and stop.range.only is not None:
        shapes = scope.unit.shapes
        size = 3 + sum(shapes.of(part).size for part in (*parts_of(rest), *(taker.needs or ())))
        if passes == 1 or (passes <= MOST_COPIES and passes * size <= scope.allowance):
            inner = scope.looping(1, passes)
            steps = "".join(
                _rest(rest, inner.given(clause.name, c.constant(number)), taker, YES, label)
                for number in range(start.range.low, stop.range.low)
            )
            return _framed(inner, label, steps)
    inner = scope.looping(passes)
    setup, stop = scope.scratch.keep(stop)
    index = c.local(label, Range(start.range.least, stop.range.most - 1))
    steps = _rest(rest, inner.given(clause.name, index), taker, YES, label)
    if not steps:
        return ""
    again = f"(i32.lt_s (local.tee {label} (i32.add (local.get {label})(i32.const 1))){stop})"
    entered = c.compare("<", c.local(label, start.range), stop)
    loop = _framed(inner, label, f"(loop {steps}(br_if 0 {again}))")
    return f"{setup}(local.set {label} {start}){c.when(entered, loop)}"


def _framed(inner: Scope, label: str, steps: str) -> str:
    if not steps:
        return ""
    if f"(br {label})" in steps:
        steps = f"(block {label} {steps})"
    return "".join(inner.loops[-1].before) + steps


def direct(collection: e.Collection) -> tuple[e.For, e.Expression] | None:
    """If its items can be counted and reached without going through them: how."""
    if len(collection) != 1 or not collection[0].clauses:
        return None
    (head, *rest), item = collection[0].clauses, collection[0].item
    for clause in reversed(rest):
        if not isinstance(clause, e.Let):
            return None
        item = e.Bind(clause.name, clause.value, item)
    return (head, item) if isinstance(head, e.For) else None
