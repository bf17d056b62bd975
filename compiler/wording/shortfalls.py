"""Which steps may take more from a count than it holds.

A `clamped` count stops at 0, which the sheet must then say. Where a condition has just made sure
that there is enough, nothing is cut short, and what one player loses another can be given.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from rulewright.compiler.dataflow.effects import effects_in, effects_of
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.expressions import OPPOSITE
from rulewright.dsl.program.types import NUMBER
from rulewright.dsl.program.walk import Part, rebuilt, walk
from rulewright.dsl.value_classes import evolve

Bound = tuple[x.Expression, x.Expression]
"""A count, and an amount that it is known to reach."""

_PLAIN = x.FieldValue | x.LocalValue | x.Literal | x.SettingValue | x.Arithmetic


def shortfalls(blocks: Iterable[s.Block]) -> set[s.Assign]:
    """The subtractions from a count that no condition before them covers."""
    return {step for block in blocks for step in _uncovered(block, [])}


def asking_of_its_pick(option: s.Option) -> s.Option | None:
    """The same option with a condition on its one pick, if that is taken from a narrowed list."""
    match option.picks:
        case ((pick, x.Filter(source, item, test, False)),) if not option.condition:
            condition = _with(test, {item: x.LocalValue(pick, pick.type)})
            return evolve(option, picks=((pick, source),), condition=condition)
    return None


def _with(e: x.Expression, values: Mapping[x.Local, x.Expression]) -> x.Expression:
    def replaced(part: Part) -> Part:
        return (
            values.get(part.local, part)
            if isinstance(part, x.LocalValue)
            else rebuilt(part, replaced)
        )

    return cast(x.Expression, replaced(e))


def _uncovered(steps: s.Block, known: list[Bound]) -> Iterator[s.Assign]:
    for step in steps:
        match step:
            case s.Assign(target=x.FieldValue(), operator="-="):
                if not any(_covers(bound, step) for bound in known):
                    yield step
            case s.Require():
                known = [*known, *_bounds(step.condition, True)]
        is_loop = isinstance(step, s.Repeat | s.ForEach) or getattr(step, "several", None)
        if isinstance(step, s.Choice):
            options = tuple(asking_of_its_pick(option) or option for option in step.options)
            step = evolve(step, options=options)
        for inner in effects_of(step).blocks:
            own = _bounds(inner.condition, inner.holds) if inner.condition else ()
            going_on = (
                _bounds(step.until, False) if isinstance(step, s.Repeat) and step.until else ()
            )
            yield from _uncovered(inner.steps, [*going_on] if is_loop else [*known, *own])
        known = [*_left_after(step, known), *_chosen_within(step)]


def _chosen_within(step: s.Step) -> Iterator[Bound]:
    """What is known of a pick that outlasts its choice: the counts that a number is chosen up to,
    or what narrowed the list."""
    match step:
        case s.Choice(
            several=None, options=(s.Option(picks=((n, x.Counting(_, most)),), body=()),)
        ):
            is_lower = isinstance(most, x.Arithmetic) and most.operator == "min"
            for limit in (
                (most.left, most.right) if isinstance(most, x.Arithmetic) and is_lower else (most,)
            ):
                yield limit, x.LocalValue(n, n.type)
        case s.Choice(several=None, options=(s.Option(body=(), condition=test),)) if test:
            yield from _bounds(test, True)


def _covers(bound: Bound, step: s.Assign) -> bool:
    count, amount = bound
    if isinstance(amount, x.Literal) and isinstance(step.value, x.Literal):
        return count == step.target and amount.value >= step.value.value
    return bound == (step.target, step.value)


def _bounds(test: x.Expression, holds: bool) -> Iterator[Bound]:
    match test:
        case x.Not(inner):
            yield from _bounds(inner, not holds)
        case x.Use(phrase, arguments) if phrase.expression and not phrase.modifiers:
            given = dict(zip(phrase.parameters, arguments, strict=True))
            yield from _bounds(_with(phrase.expression, given), holds)
        case x.Logic(word, left, right) if (word == "and") == holds:
            yield from (*_bounds(left, holds), *_bounds(right, holds))
        case x.Compare(sign, left, right) if all(isinstance(p, _PLAIN) for p in walk(left, right)):
            operator = sign if holds else OPPOSITE[sign]
            more, less = (right, left) if operator in ("<", "<=") else (left, right)
            if operator in ("<", ">") and isinstance(less, x.Literal):
                yield more, x.Literal(less.value + 1, NUMBER)
            elif operator != "!=":
                yield more, less
            elif _is_least(left, right):
                yield left, x.Literal(1, NUMBER)


def _is_least(count: x.Expression, number: x.Expression) -> bool:
    """Whether `number` is 0, below which `count` cannot go."""
    low = getattr(count.field.type, "low", None) if isinstance(count, x.FieldValue) else None
    return isinstance(number, x.Literal) and number.value == low == 0


def _left_after(step: s.Step, known: list[Bound]) -> list[Bound]:
    """Those of `known` that `step` cannot make false."""
    if not known:
        return known
    changed: set[object] = set()
    for effects in effects_in(walk(step)):
        if effects.calls or effects.resets_things:
            return []
        changed.update(map(_variable, effects.changed))
    return [bound for bound in known if changed.isdisjoint(map(_variable, walk(bound)))]


def _variable(part: object) -> object:
    if isinstance(part, x.FieldValue):
        return part.field
    return part.local if isinstance(part, x.LocalValue) else None
