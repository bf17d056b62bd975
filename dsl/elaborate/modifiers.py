"""`modify`: for as long as a condition holds or, as a step, until a phase begins or ends."""

from bisect import insort
from functools import reduce
from typing import Literal, cast

from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.coercions import is_any_copy, read
from rulewright.dsl.elaborate.interpolation import wording, wording_lines
from rulewright.dsl.elaborate.match_failure import MatchFailure
from rulewright.dsl.elaborate.operators import same
from rulewright.dsl.elaborate.patterns import fits
from rulewright.dsl.elaborate.phrase_references import Target, phase_called, target
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.rules import OPERATORS, Expiry, Modifier, Operation, Phrase
from rulewright.dsl.program.steps import StartModifier
from rulewright.dsl.program.types import (
    LARGEST,
    NUMBER,
    SMALLEST,
    YES_NO,
    ListType,
    NumberType,
    ThingType,
    Type,
    ZoneType,
)
from rulewright.dsl.program.walk import walk
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Tokens, span_of
from rulewright.dsl.value_classes import evolve, frozen

_NEUTRAL = {"multiply": 1, "floor": SMALLEST, "ceiling": LARGEST}
"""The amount that changes nothing."""


def all_of(conditions: list[x.Expression]) -> x.Expression | None:
    return reduce(lambda a, b: x.Logic("and", a, b), conditions) if conditions else None


def cases_of(aimed: Target, scope: Scope) -> list[x.Expression]:
    fixed = [same(scope, read(local), value) for local, value in aimed.fixed]
    return [*aimed.narrowing, *fixed]


@frozen
class _Adjustment:
    """What is modified, in which way, and the words of the amount, which is of this `type`."""

    aimed: Target
    operation: Operation
    amount: Tokens
    type: Type


def _adjustment(said: n.Modifier, line: Line, scope: Scope) -> _Adjustment:
    """The first form of the grammar whose quantity is a phrase. A miss is told for the first."""
    ways, missed = list(fits("adjustment", said.adjustment)), None
    for name, (quantity, amount) in ways:
        try:
            aimed = target(quantity, ("value", "condition"), scope)
        except (MatchFailure, CompileError) as failure:
            missed = failure if name == ways[0][0] else missed
            continue
        result, span = aimed.phrase.result, span_of(quantity)
        if isinstance(result, NumberType):
            return _Adjustment(aimed, cast(Operation, name), amount, NUMBER)
        if result is None or isinstance(result, ListType | ZoneType):
            raise CompileError("wrong-type", Message("phrases.modifies-list"), span)
        if name != "set":
            hint = Message("phrases.grant-it") if result == YES_NO else Message("phrases.set-it")
            raise CompileError("wrong-type", Message("phrases.modifies-non-number"), span, hint)
        return _Adjustment(aimed, "set", amount, result)
    if missed:
        raise missed
    hint = Message("phrases.form-of-modifier")
    raise CompileError("syntax", Message("phrases.incomplete-modifier"), line.span, hint)


def stated_order(lines: list[Line], scope: Scope) -> tuple[int | None, list[Line]]:
    """The `order` that these lines begin with, if any, and the lines after it."""
    if lines and lines[0].begins(n.Order) and (ordered := lines[0].match(n.Order)):
        return scope.whole_number(ordered.rank), lines[1:]
    return None, lines


def _attach(modifier: Modifier, amount: x.Expression) -> None:
    modifier.denies = amount == x.Literal(0, YES_NO)
    insort(modifier.phrase.modifiers, modifier, key=lambda one: one.rank)


def modify(line: Line, scope: Scope, owner: Thing | None) -> None:
    said = line.parse(n.Modifier)
    change, condition, text = _adjustment(said, line, scope), said.condition, said.label
    aimed, inner = change.aimed, change.aimed.within(scope)
    pieces, rest = wording_lines(line.body, inner)
    order, rest = stated_order(rest, scope)
    more, rest = wording_lines(rest, inner)
    pieces = [*(text.pieces if text else ()), *pieces, *more]
    if rest:
        raise CompileError("syntax", Message("phrases.modifier-has-steps"), rest[0].span)
    modifier = Modifier(
        phrase=aimed.phrase,
        parameters=aimed.parameters,
        amount=inner.expect(change.amount, change.type),
        condition=all_of(
            cases_of(aimed, scope) + ([inner.condition(condition)] if condition else [])
        ),
        until=None,
        wording=wording(pieces, inner) if pieces else None,
        owner=owner,
        span=line.span,
        home=scope.home,
        operation=change.operation,
        order=order,
    )
    _attach(modifier, modifier.amount)


@frozen
class _Duration:
    """Until a phase begins or ends: any use of it, or one with the player `whose` in its `hole`."""

    phase: Phrase
    moment: Literal["begins", "ends"]
    hole: x.Local | None = None
    whose: x.Expression | None = None


def _duration(said: n.TimedModifier, scope: Scope) -> _Duration:
    moment: Literal["begins", "ends"] = "begins" if said.begins else "ends"
    try:
        return _Duration(phase_called(said.phase_name, scope), moment)
    except MatchFailure as failure:
        try:
            aimed = target(said.phase_name, ("phase",), scope)
        except (MatchFailure, CompileError):
            raise failure from None
    if not aimed.fixed and not aimed.narrowing:
        return _Duration(aimed.phrase, moment)
    match aimed.fixed:
        case [(local, whose)] if local.type == ThingType(scope.context.kind("player")):
            if not aimed.narrowing:
                hole = aimed.phrase.parameters[aimed.parameters.index(local)]
                return _Duration(aimed.phrase, moment, hole, whose)
    raise CompileError("wrong-type", Message("phrases.whose-phase"), span_of(said.phase_name))


def start_modifier(line: Line, said: n.TimedModifier, scope: Scope) -> StartModifier:
    """`modify` as a step. It keeps its amount in a hidden field, which the phase resets."""
    until = _duration(said, scope)
    change, condition, text = _adjustment(said, line, scope), said.condition, said.label
    aimed, (order, rest) = change.aimed, stated_order(line.body, scope)
    if rest:
        raise CompileError("syntax", Message("phrases.modifier-has-steps"), rest[0].span)
    keys = [
        (local, local.type.kind, v) for local, v in aimed.fixed if isinstance(local.type, ThingType)
    ]
    kinds = [scope.context.kind("player")] * bool(until.whose) + [kind for _, kind, _ in keys]
    if len(keys) < len(aimed.fixed) or len(kinds) > 2:
        hint = Message("phrases.player-counts") if until.whose else None
        raise CompileError("wrong-type", Message("phrases.too-many-holes-filled"), line.span, hint)
    name = f"{aimed.phrase.name} until {until.phase.name} {until.moment}"
    total = _expiring(name, change.type, kinds, until, line, scope)
    flag = None
    if change.operation != "add":
        flag = _expiring(f"{name}, in force", YES_NO, kinds, until, line, scope)

    seats: list[list[x.Expression]] = [[]]
    if until.whose:
        seats = [[x.Literal(p.id, ThingType(kinds[0]))] for p in scope.context.program.players]
    # All the copies of a thing share one total, which is kept with the first of them.
    asked = [v if is_any_copy(v) else read(local) for local, _, v in keys]
    totals: list[x.Expression] = [_at(total, [*seat, *asked]) for seat in seats]
    flags: list[x.Expression] = [_at(flag, [*seat, *asked]) for seat in seats] if flag else []
    tests = [*aimed.narrowing, *([_lasting(aimed, condition, scope)] if condition else [])]
    tests += [same(scope, read(local), value) for local, _, value in keys if is_any_copy(value)]
    tests += [reduce(lambda a, b: x.Logic("or", a, b), flags)] if flags else []
    modifier = Modifier(
        phrase=aimed.phrase,
        parameters=aimed.parameters,
        amount=_together(change.operation, totals, flags),
        condition=all_of(tests),
        until=until.phase,
        wording=wording(text.pieces, aimed.within(scope)) if text else None,
        owner=scope.near,
        span=line.span,
        home=scope.home,
        operation=change.operation,
        order=order,
        filled=tuple(local for local, _, _ in keys),
    )
    amount, things = scope.expect(change.amount, change.type), [value for _, _, value in keys]
    _attach(modifier, amount)
    given = [until.whose, *things] if until.whose else things
    replaces = until.whose and change.operation == "set" and not isinstance(amount, x.Literal)
    return StartModifier(
        line.span,
        modifier,
        _at(total, given),
        amount,
        change.operation,
        until.moment,
        until.whose,
        _at(flag, given) if flag else None,
        tuple(_at(total, [*seat, *things]) for seat in seats if replaces),
    )


def _expiring(
    name: str, type_: Type, kinds: list[Kind], until: _Duration, line: Line, scope: Scope
) -> Field:
    """Declares a hidden field, with a value for each thing or pair of things of these kinds."""
    owner, axis, *_ = *kinds, None, None
    field = Field(name=name, span=line.span, home=scope.home, owner=owner, type=type_)
    field.axis, field.derived = axis, True
    (owner.fields if owner else scope.context.program.tracks).append(field)
    until.phase.expiring.append(Expiry(field, until.moment, until.hole))
    return field


def _at(field: Field, things: list[x.Expression]) -> x.FieldValue:
    owner, index, *_ = *things, None, None
    return x.FieldValue(field, owner, index, field.type)


def _together(
    operation: Operation, totals: list[x.Expression], flags: list[x.Expression]
) -> x.Expression:
    """The one amount that the totals of all the players come to, given that one is in force."""
    if operation == "set":
        cases = zip(flags[:-1], totals, strict=False)
        return reduce(
            lambda rest, case: x.IfElse(case[0], case[1], rest, rest.type), cases, totals[-1]
        )
    if len(flags) > 1:
        neutral = x.Literal(_NEUTRAL[operation], NUMBER)
        pairs = zip(flags, totals, strict=True)
        totals = [x.IfElse(flag, total, neutral, NUMBER) for flag, total in pairs]
    return reduce(lambda a, b: x.Arithmetic(OPERATORS[operation], a, b), totals)


def _lasting(aimed: Target, condition: Tokens, scope: Scope) -> x.Expression:
    """It is tested long after this rule has ended, when the rule's own names are gone."""
    kept = {
        name: value
        for name, value in scope.names.items()
        if not any(isinstance(part, x.LocalValue) for part in walk(value))
    }
    subjects = tuple(subject for subject in scope.subjects if isinstance(subject, x.Literal))
    return aimed.within(evolve(scope, names=kept, subjects=subjects)).condition(condition)
