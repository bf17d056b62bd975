"""The values that fields begin with, each worked out when it is first needed."""

from typing import Any

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.atoms import copies_of
from rulewright.dsl.elaborate.coercions import is_any_copy
from rulewright.dsl.elaborate.queries import amounts
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.const_eval import Value
from rulewright.dsl.program.entities import Constant, Field, Key
from rulewright.dsl.program.types import ListType, NumberType, ThingType, Type, YesNoType
from rulewright.dsl.resolve.context import AlreadyReported, Lazy, PastLimit, refuse_received
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax.tree import Tokens, span_of, split


class LazyInitialValues(dict[Key, Any]):
    """A field's values, some of them not yet worked out."""

    def get(self, key: Key, default: Any = None) -> Any:
        value = super().get(key, default)
        return value() if isinstance(value, Lazy) else value


def force_initial_values(field: Field) -> None:
    if isinstance(waiting := field.values, LazyInitialValues):
        values = {}
        for key in waiting:
            try:
                values[key] = waiting.get(key)
            except AlreadyReported:
                continue
        field.values = values


def first_value(type_: Type) -> Constant:
    if isinstance(type_, NumberType):
        return 0 if type_.low <= 0 <= type_.high else type_.low
    return () if isinstance(type_, ListType) else 0


def must_fit(name: str, value: Constant, type_: Type, span: Span) -> None:
    bounds = type_.item if isinstance(type_, ListType) else type_
    if isinstance(bounds, NumberType) and isinstance(value, int | tuple):
        for number in value if isinstance(value, tuple) else (value,):
            if not bounds.low <= number <= bounds.high:
                message = Message(
                    "things.out-of-range",
                    name=name,
                    low=bounds.low,
                    high=bounds.high,
                    number=number,
                )
                raise CompileError("range", message, span)


def set_initial_value(
    field: Field, owner: int, run: Tokens, scope: Scope, index: Tokens | None = None
) -> None:
    """`run` is the value. For a field with an axis it may be amounts: `2 salt, 3 silk`."""
    if field.axis is None:
        _put(field, (owner, 0), run, scope)
        return
    axis = ThingType(field.axis)
    entries: list[tuple[Tokens, Tokens]] = [(run, index)] if index else []
    alike = len(split(run, ",")) == 1 and any(
        isinstance(value.type, type(field.type)) for value in scope.readings(run)[0]
    )
    if not entries and alike:
        for each in field.axis.ids:
            _put(field, (owner, each), run, scope)
        return
    if not entries and isinstance(field.type, YesNoType):
        for each in ids_of(scope.expect(run, ListType(axis)), run, scope):
            field.values[owner, each], field.spans[owner, each] = 1, span_of(run)
        return
    for value, of in entries or amounts(scope, run):
        named = scope.expect(of, axis)
        for each in ids_of(copies_of(scope, named) if is_any_copy(named) else named, of, scope):
            _put(field, (owner, each), value, scope)


def ids_of(value: x.Expression, run: Tokens, scope: Scope) -> tuple[int, ...]:
    found = _before_play(value, span_of(run), scope)
    return found if isinstance(found, tuple) else (found,)


def _before_play(value: x.Expression, span: Span, scope: Scope) -> Value:
    """There is no chance before play, so a look into a shuffled pile gets a warning."""
    with scope.context.before_play(span) as constants:
        found = constants.value(value, {})
    refuse_received(constants, span)
    if pile := constants.looked_into:
        message, hint = Message("piles.before-play", name=pile.name), Message("piles.do-it-in-play")
        warning = Diagnostic("no-order", message, span, "warning", hint)
        if warning not in scope.context.log.findings:
            scope.context.log.findings.append(warning)
    return found


def _put(field: Field, key: Key, run: Tokens, scope: Scope) -> None:
    span = span_of(run)
    scope.context.budget.first_values += 1
    if scope.context.budget.first_values > limits.MOST_FIRST_VALUES:
        raise PastLimit(
            Message("things.too-many-first-values", most=limits.MOST_FIRST_VALUES), span
        )

    def work() -> Constant:
        value = scope.expect(run, field.type)
        if field.deferred:
            assert field.owner is not None
            return x.Deferred(x.Local("this", ThingType(field.owner), span), value)
        found = _before_play(value, span, scope)
        must_fit(field.name, found, field.type, span)
        return found

    assert isinstance(field.values, LazyInitialValues)
    field.values[key] = Lazy(scope.context, field.name, span, work)
    field.spans[key] = span
