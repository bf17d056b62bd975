"""Lowering an expression that gives one value."""

from typing import assert_never

from rulewright.compiler.dataflow.call_graph import ids_of
from rulewright.compiler.dataflow.dependencies import SMALL
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import Table
from rulewright.compiler.lowering import guards, networks, queries
from rulewright.compiler.lowering.scope import Meaning, Pending, Row, Scope
from rulewright.compiler.lowering.slot_allocation import (
    axes_of,
    indices_of,
    initial_values,
    table_of,
)
from rulewright.dsl.program import const_eval
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Constant, Field
from rulewright.dsl.program.rules import Modifier, Phrase
from rulewright.dsl.program.types import ListType, ThingType

_EARLY_WORK = 50_000


def value(scope: Scope, written: x.Expression) -> e.Expression:
    """Lowers an expression that gives one value."""
    scope, store = scope.in_any_order(), scope.game.store
    scope.game.spend()
    match written:
        case x.Literal():
            return e.Const(written.value)
        case x.SettingValue():
            return _constant(scope, written.setting.value, f.ZERO)
        case x.LocalValue():
            found = scope.names[written.local]
            assert not isinstance(found, Row | Pending)
            return found
        case x.FieldValue() if written.field.deferred:
            return _deferred(scope, written.field, indices(scope, written))
        case x.FieldValue():
            return store.read(written.field, *indices(scope, written))
        case x.Compare(left=x.Total(operator="count")):
            return queries.compared_count(scope, written)
        case x.Arithmetic() | x.Compare() | x.Logic():
            left, right = value(scope, written.left), value(scope, written.right)
            return f.binary(written.operator, left, right)
        case x.Not():
            return f.negated(value(scope, written.operand))
        case x.IfElse():
            then, otherwise = value(scope, written.then), value(scope, written.otherwise)
            return f.select(value(scope, written.condition), then, otherwise)
        case x.IsKind():
            return f.present(_narrowed(scope, written.thing, written.kind.ids))
        case x.AsKind():
            return _narrowed(scope, written.thing, written.type.kind.ids)
        case x.PlaceOf():
            return f.load(store.place, value(scope, written.thing))
        case x.HasSeen():
            return _has_seen(scope, written)
        case x.Answers():
            return _answers(scope, written.event, value(scope, written.thing))
        case x.Allowed():
            return guards.allowed(scope, written.phrase, written.arguments)
        case x.TheEnding():
            return f.load(store.ending)
        case x.HasWon():
            mask = f.lookup(store.masks, value(scope, written.player))
            return f.present(f.binary("&", f.load(store.winners), mask))
        case x.Use() | x.Contains() | x.Quantified() | x.Total() | x.Item() | x.Best():
            if isinstance(known := known_early(scope, written), int):
                return e.Const(known)
            return (
                _use(scope, written)
                if isinstance(written, x.Use)
                else queries.query(scope, written)
            )
        case x.Network():
            known = known_early(scope, written)
            return e.Const(known) if isinstance(known, int) else networks.value(scope, written)
        case (
            x.AllOf() | x.Contents() | x.Listed() | x.Counting() | x.Filter() | x.Mapped()
            | x.Slice() | x.Mention()
        ):  # fmt: skip
            raise TypeError(f"{type(written).__name__} is not one value")
        case _:
            assert_never(written)


def indices(scope: Scope, read: x.FieldValue) -> list[e.Expression]:
    """The indices at which a field's value is kept: its owner and its index, where it has them."""
    sides = ((read.field.owner, read.owner), (read.field.axis, read.index))
    return [f.ZERO if given is None else value(scope, given) for kind, given in sides if kind]


def known_early(scope: Scope, written: x.Expression) -> const_eval.Value | None:
    """The value of an expression, if it is the same all game long and is quickly worked out."""
    dependencies = scope.game.dependencies.of(written)
    if not dependencies.fixed:
        return None
    names: const_eval.Locals = {}
    for local in dependencies.free:
        if not isinstance(given := scope.names[local], e.Const):
            return None
        names[local] = given.value
    evaluator = const_eval.Constants(scope.game.program)
    evaluator.work = const_eval.MOST_WORK - _EARLY_WORK
    try:
        return evaluator.value(written, names)
    except const_eval.TooMuchWork:
        scope.game.spend(_EARLY_WORK // 10)
        return None


def meanings(scope: Scope, arguments: tuple[x.Expression, ...], lets: list[e.Let]) -> list[Meaning]:
    """The arguments of a phrase that is written out where it is used."""
    return [
        Pending(argument, scope)
        if isinstance(argument.type, ListType)
        else scope.named(value(scope, argument), lets)
        for argument in arguments
    ]


def takes_lists(phrase: Phrase) -> bool:
    return any(isinstance(parameter.type, ListType) for parameter in phrase.parameters)


def applies(scope: Scope, modifier: Modifier) -> e.Expression:
    holds = value(scope, modifier.condition) if modifier.condition else f.ONE
    return scope.game.if_in_force(modifier.owner, holds)


def modified(scope: Scope, parts: list[e.Expression], modifier: Modifier) -> list[e.Expression]:
    """The parts that add up to a value once a modifier has had its turn."""
    holds, amount = applies(scope, modifier), value(scope, modifier.amount)
    if modifier.operation == "add":
        return [*parts, f.select(holds, amount, f.ZERO)]
    lets: list[e.Let] = []
    so_far = scope.named(f.combined("+", parts), lets)
    changed = f.binary(modifier.operator, so_far, amount) if modifier.operator else amount
    return [f.bound(lets, f.select(holds, changed, so_far))]


def _use(scope: Scope, use: x.Use) -> e.Expression:
    phrase = use.phrase

    def body(*given: Meaning) -> e.Expression:
        inside = scope.only(zip(phrase.parameters, given, strict=True))
        parts = [value(inside, phrase.expression)] if phrase.expression else []
        for modifier in phrase.modifiers:
            inside = scope.only(zip(modifier.parameters, given, strict=True))
            parts = modified(inside, parts, modifier)
        return f.combined("+", parts)

    if takes_lists(phrase) or scope.game.dependencies.of_phrase(phrase).size <= SMALL:
        lets: list[e.Let] = []
        inlined = body(*meanings(scope, use.arguments, lets))
        return f.bound(lets, inlined)
    function = scope.game.function(phrase, phrase.name, len(phrase.parameters), body)
    return f.applied(function, [value(scope, argument) for argument in use.arguments])


def _narrowed(scope: Scope, thing: x.Expression, ids: range) -> e.Expression:
    lowered = value(scope, thing)
    if isinstance(thing.type, ThingType) and _within(thing.type.kind.ids, ids):
        return lowered
    return f.narrow(lowered, ids)


def _within(some: range, others: range) -> bool:
    return not some or (some[0] in others and some[-1] in others)


def _has_seen(scope: Scope, written: x.HasSeen) -> e.Expression:
    store, lets = scope.game.store, list[e.Let]()
    thing, everyone = scope.named(value(scope, written.thing), lets), e.Const(store.everyone)
    seen, may_hide = f.load(store.seen, thing), indices_of(store.seen.axes[0])
    if not _within(ids_of(store.program, written.thing.type), may_hide):
        in_sight = f.select(f.present(thing), everyone, f.ZERO)
        seen = f.select(f.present(f.narrow(thing, may_hide)), seen, in_sight)
    if written.player is None:
        return f.bound(lets, f.binary("==", seen, everyone))
    mask = f.lookup(store.masks, value(scope, written.player))
    return f.bound(lets, f.present(f.binary("&", seen, mask)))


def _answers(scope: Scope, event: Phrase, thing: e.Expression) -> e.Expression:
    def body(asked: e.Expression) -> e.Expression:
        groups = scope.game.call_graph.answering.get(event, {}).values()
        return f.lookup(table_of("answers", {id_: 1 for ids in groups for id_ in ids}), asked)

    found = scope.game.function(("answers", event), event.name, 1, body).body
    return f.lookup(found.table, thing) if isinstance(found, e.Lookup) else found


def _deferred(scope: Scope, field: Field, at: list[e.Expression]) -> e.Expression:
    """Each thing has its own condition: a table says which, and that one alone is tested."""

    def body(*keys: e.Expression) -> e.Expression:
        written = initial_values(field)
        distinct = {id(c) if isinstance(c, x.Deferred) else c: c for c in (0, *written)}
        numbers = {key: number for number, key in enumerate(distinct)}
        which = tuple(numbers[id(c) if isinstance(c, x.Deferred) else c] for c in written)
        lets: list[e.Let] = []
        number = scope.named(f.lookup(Table(field.name, axes_of(field), which), *keys), lets)
        owner = keys[0] if field.owner else f.ZERO
        return f.bound(
            lets, f.one_of(number, [_constant(scope, c, owner) for c in distinct.values()])
        )

    if field.owner and not field.axis and isinstance(at[0], e.Const):
        # One thing's condition may well read another's, which the field as a whole may not.
        owner = at[0].value
        own = field.initial(owner) if owner in field.owner.ids else 0
        one = scope.game.function(
            (field, owner), field.name, 0, lambda: _constant(scope, own, at[0])
        )
        return f.applied(one, [])
    return f.applied(scope.game.function(field, field.name, len(at), body), at)


def _constant(scope: Scope, constant: Constant, owner: e.Expression) -> e.Expression:
    if isinstance(constant, x.Deferred):
        return value(scope.only([(constant.this, owner)]), constant.condition)
    return e.Const(constant if isinstance(constant, int) else 0)
