"""Changes to a field, a track or a name: "gain 2 coins", "you become the host"."""

from __future__ import annotations

import re

from attrs import evolve

from rulewright.compiler.wording import (
    clauses,
    comparisons,
    noun_phrases,
    pronouns,
    stocks,
    topic,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.rich_text import Runs, plain
from rulewright.compiler.wording.scope import Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import NumberType, YesNoType


def assignment(scope: Scope, step: s.Assign) -> Runs:
    target, value = step.target, scope.resolved(step.value)
    owner = target.owner if isinstance(target, x.FieldValue) else None
    if isinstance(target.type, YesNoType):
        return _flag(scope, target, value)
    if isinstance(target.type, NumberType):
        if isinstance(value, x.Literal) and not value.value and step.operator != "=":
            return ()
        key = {"=": "set", "+=": "add", "-=": "subtract"}[step.operator]
        if key == "set" and (said := _scaled(scope, target, value)):
            return said
        if key != "set" and (said := _gain_or_loss(scope, target, key, value)):
            return said
        if key != "set" and owner and (goods := stocks.of_one_sort(scope, target, value)):
            return scope.say(f"stock.{key}", who=noun_phrases.term(scope, owner), x=goods)
        if key == "set" and value == x.Literal(0, value.type) and isinstance(target, x.FieldValue):
            is_stock = owner and not target.index and stocks.unit(scope, target.field)
            if owner and is_stock and scope.can_say("stock.all"):
                own = noun_phrases.field(_owning(scope, owner), target)
                return scope.say("stock.all", who=noun_phrases.term(scope, owner), x=own)
        if isinstance(target, x.FieldValue) and (said := _counting_on(scope, target, step)):
            return said
        return scope.say(
            f"change.{key}", x=_place(scope, target), n=noun_phrases.term(scope, value)
        )
    nothing = isinstance(value, x.Literal) and not value.value
    if isinstance(target, x.FieldValue) and owner and target.field.home.module == STANDARD:
        cell, who = noun_phrases.term(scope, owner), noun_phrases.term(scope, value)
        key = "mark.clear" if nothing else "mark.yours" if scope.is_you(value) else "mark.put"
        return scope.say(key, x=cell, who=who)
    if nothing:
        return _emptied(scope, target)
    if passes_left(step) and scope.can_say("change.passes"):
        role = (
            noun_phrases.field_name(scope, target.field)
            if isinstance(target, x.FieldValue)
            else None
        )
        if role and not owner:
            scope.writer.read.update([target.field] if isinstance(target, x.FieldValue) else [])
            of_two = scope.writer.program.player_counts[-1] == 2
            key = "passes_over" if of_two and scope.can_say("change.passes_over") else "passes"
            return scope.say(f"change.{key}", noun=fixed(role.one))
    if comparisons.is_marker(scope, target):
        return scope.say(
            "move.marker", x=_place(scope, target), place=noun_phrases.term(scope, value)
        )
    is_person = noun_phrases.is_player(scope, value) and not isinstance(value, x.IfElse)
    key = "becomes" if is_person or isinstance(value, x.LocalValue) else "is_now"
    return scope.say(
        f"change.{key}", x=_place(scope, target), value=noun_phrases.term(scope, value)
    )


def _gain_or_loss(scope: Scope, target: x.Expression, key: str, value: x.Expression) -> Runs:
    """ "Gain 2 coins", "the foe takes 2 wounds" or "move forward 2 spaces"."""
    if not isinstance(target, x.FieldValue) or target.index:
        return ()
    is_a_players = target.owner and noun_phrases.is_player(scope, target.owner)
    if target.owner and is_a_players and _is_progress(scope, target.field):
        scope.writer.read.add(target.field)
        n = noun_phrases.term(pronouns.about(scope, target.owner, value), value)
        how_far = "advance.spaces" if noun_phrases.is_figure(n) else "advance.as_many"
        spaces = fixed(scope.say(how_far, n=noun_phrases.as_number(n)))
        return scope.say(f"advance.{key}", who=noun_phrases.term(scope, target.owner), x=spaces)
    if not (unit := stocks.unit(scope, target.field)) or not (who := stocks.holder(scope, target)):
        return ()
    scope.writer.read.add(target.field)
    own, most = pronouns.about(scope, target.owner, value), _at_most_all(target, value)
    if key == "subtract" and most and scope.can_say("stock.or_all"):
        some = fixed(scope.say("stock.or_all", x=stocks.amount(own, most, unit)))
    else:
        some = stocks.amount(own, value, unit)
    if scope.is_such("harm", unit) and scope.can_say(f"harm.{key}"):
        return scope.say(f"harm.{key}", who=who, x=some)
    # What one gives up as a matter of course in one's turn, and cannot lack, is spent.
    is_due = scope.phase and scope.depth == 1 and scope.is_you(target.owner)
    if key == "subtract" and is_due and not target.field.clamped and scope.can_say("stock.spend"):
        key = "spend"
    return scope.say(f"stock.{key}", who=who, x=some)


def _at_most_all(stock: x.FieldValue, amount: x.Expression) -> x.Expression | None:
    """The other number, if `amount` is the lower of that and the whole `stock`."""
    if isinstance(amount, x.Arithmetic) and amount.operator == "min":
        return {amount.left: amount.right, amount.right: amount.left}.get(stock)
    return None


def _scaled(scope: Scope, target: x.FieldValue | x.LocalValue, value: x.Expression) -> Runs:
    """ "Double the pot" or "halve your points"."""
    match value:
        case x.Arithmetic("*" | "/" as operator, same, x.Literal(2)) if same == target:
            key = "modify.double" if operator == "*" else "change.halve"
            return scope.say(key, x=_place(scope, target)) if scope.can_say(key) else ()
    return ()


def _is_progress(scope: Scope, field: Field) -> bool:
    return scope.can_say("advance.add") and scope.is_such("progress", scope.localizer.name(field))


def _owning(scope: Scope, owner: x.Expression) -> Scope:
    """The scope in which what `owner` has is "their" or "its"."""
    named = scope.resolved(owner)
    if isinstance(named, x.LocalValue) and topic.can_be_it(scope, named.local):
        return evolve(scope, topic=named.local)
    return scope.about(owner)


def _counting_on(scope: Scope, target: x.FieldValue, step: s.Assign) -> Runs:
    """ "Move on to the next day", or "go back to 2 workers" for a stock that is set."""
    value = scope.resolved(step.value)
    if not isinstance(value, x.Literal) or target.index or not scope.can_say("change.next"):
        return ()
    if (step.operator, value.value) == ("+=", 1) and (date := comparisons.date(scope, target)):
        return scope.say("change.next", x=date, noun=fixed(date.one))
    field, owner, unit = target.field, target.owner, stocks.unit(scope, target.field)
    if not (owner and field.owner and unit and step.operator == "=" and value.value):
        return ()
    is_a_players = noun_phrases.is_player(scope, owner)
    if is_a_players and {field.initial(each.id) for each in field.owner.things} != {value.value}:
        return ()
    scope.writer.read.add(field)
    who, some = noun_phrases.term(scope, owner), stocks.amount(scope, value, unit)
    return scope.say("stock.again" if is_a_players else "stock.now", who=who, x=some)


def passes_left(step: s.Assign) -> bool:
    """Whether it gives a role, such as the dealer's, to the next player."""
    value = step.value
    if not isinstance(value, x.FieldValue) or value.field.home.module != STANDARD:
        return False
    return value.field.name in ("left", "rival") and value.owner == step.target


def is_adjective(scope: Scope, flag: Field) -> bool:
    """Whether a flag's title follows "is", and has no verb of its own as "has moved" does."""
    title = plain(scope.localizer.name(flag).plain)
    return not re.match(scope.localizer.language.grammar["flag_verb"], title)


def _place(scope: Scope, target: x.FieldValue | x.LocalValue) -> Name:
    return (
        noun_phrases.field(scope, target)
        if isinstance(target, x.FieldValue)
        else noun_phrases.term(scope, target)
    )


def _emptied(scope: Scope, target: x.FieldValue | x.LocalValue) -> Runs:
    if isinstance(target, x.LocalValue) or target.index:
        return scope.say("change.forget", x=_place(scope, target))
    noun = fixed(noun_phrases.field_name(scope, target.field).one)
    if target.owner:
        return scope.say("change.without", owner=noun_phrases.term(scope, target.owner), noun=noun)
    return scope.say("change.none", noun=noun)


def _flag(scope: Scope, target: x.FieldValue | x.LocalValue, value: x.Expression) -> Runs:
    def becoming(holds: bool) -> Name:
        key = "now" if holds else "no_longer"
        if isinstance(target, x.FieldValue) and target.owner and target.field.flag:
            flag = fixed(clauses.flag_of(scope, target))
            if is_adjective(scope, target.field):
                return fixed(
                    scope.say(f"flag.{key}", x=noun_phrases.term(scope, target.owner), flag=flag)
                )
        return fixed(scope.say("flag.note", clause=clauses.clause(scope, target, not holds)))

    if isinstance(value, x.Literal):
        return becoming(bool(value.value)).plain
    test = clauses.clause(scope, value)
    return scope.say("either", then=becoming(True), clause=test, otherwise=becoming(False))


def reset(scope: Scope, target: x.FieldValue) -> Runs:
    field = target.field
    starts = {*field.values.values()} or {field.default}
    owners = len(field.owner.things) if field.owner else 1
    if len(field.values) < owners:
        starts.add(field.default)
    start = starts.pop()
    if starts or not isinstance(start, int) or (field.axis and not target.index):
        return scope.say("reset.field", x=noun_phrases.field(scope, target))
    return assignment(scope, s.Assign(field.span, target, "=", x.Literal(start, field.type)))
