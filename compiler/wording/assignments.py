"""Changes to a field, a track or a name: "gain 2 coins", "you become the host"."""

from __future__ import annotations

import re
from itertools import takewhile

from rulewright.compiler.dataflow.effects import assignments_in, field_assignments_in
from rulewright.compiler.wording import (
    comparisons,
    control,
    directives,
    flags,
    list_phrases,
    noun_phrases,
    pronouns,
    stocks,
    topic,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.rich_text import Runs, plain
from rulewright.compiler.wording.scope import LETTERS, Scope, plural
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import NumberType, ThingType, YesNoType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve

_LONGEST_PLACE = 3
"""In words. Some languages put a figure before a longer name, where it is not lost."""


def assignment(scope: Scope, step: s.Assign) -> Runs:
    target, value = step.target, scope.resolved(step.value)
    owner = target.owner if isinstance(target, x.FieldValue) else None
    if isinstance(target.type, YesNoType):
        return flags.change(scope, target, value)
    if isinstance(target.type, NumberType):
        if isinstance(value, x.Literal) and not value.value and step.operator != "=":
            return ()
        key = {"=": "set", "+=": "add", "-=": "subtract"}[step.operator]
        if (
            key == "set"
            and _is_first_placing(scope, step)
            and (said := _gain_or_loss(scope, step, "place", value))
        ):
            return said
        is_a_stock = (
            isinstance(target, x.FieldValue)
            and stocks.unit(scope, target.field)
            and stocks.holder(scope, target)
        )
        if (key == "set" or not is_a_stock) and (cases := noun_phrases.two_figures(scope, value)):
            usual = assignment(scope, evolve(step, value=cases[0]))
            return scope.say("unless_so", x=fixed(usual), n=cases[1], clause=cases[2])
        if key == "set" and (said := _scaled(scope, target, value)):
            return said
        if key != "set" and (said := _gain_or_loss(scope, step, key, value)):
            return said
        if key != "set" and owner and (goods := stocks.of_one_sort(scope, target, value)):
            return scope.say(f"stock.{key}", who=noun_phrases.term(scope, owner), x=goods)
        if key == "set" and isinstance(target, x.FieldValue) and owner:
            is_zero = value == x.Literal(0, value.type)
            said = (
                _zeroed(scope, target, owner) if is_zero else _matched(scope, target, owner, value)
            )
            if said:
                return said
        if isinstance(target, x.FieldValue) and (said := _counting_on(scope, target, step)):
            return said
        return changed_by(scope, key, _place(scope, target), noun_phrases.term(scope, value))
    nothing = isinstance(value, x.Literal) and not value.value
    if isinstance(target, x.FieldValue) and owner and target.field.home.module == STANDARD:
        cell, who = noun_phrases.term(scope, owner), noun_phrases.term(scope, value)
        key = "mark.clear" if nothing else "mark.yours" if scope.is_you(value) else "mark.put"
        if control.is_worded(scope):
            key = "control.lost" if nothing else "control.taken"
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
    if isinstance(target, x.FieldValue) and owner and noun_phrases.is_player(scope, value):
        piece = noun_phrases.field_name(scope, target.field)
        if scope.is_such("placed", piece) and scope.can_say("mark.piece") and not target.index:
            scope.writer.read.add(target.field)
            own = fixed(noun_phrases.possessed(scope.about(value), piece, value))
            who, place = noun_phrases.term(scope, value), noun_phrases.term(scope, owner)
            return scope.say("mark.piece", who=who, x=own, place=place)
    if comparisons.is_marker(scope, target):
        return scope.say(
            "move.inside" if comparisons.is_enclosed(scope, value) else "move.marker",
            x=_place(scope, target),
            place=noun_phrases.term(scope, value),
        )
    is_person = noun_phrases.is_player(scope, value) and not isinstance(value, x.IfElse)
    thing, standard = scope.thing(value), scope.writer.program.standard
    is_piece = thing and any(thing.kind.is_a(standard[kind]) for kind in ("card", "token"))
    is_named = is_person or is_piece or isinstance(value, x.LocalValue | x.FieldValue)
    key = "becomes" if is_named else "is_now"
    return scope.say(
        f"change.{key}", x=_place(scope, target), value=noun_phrases.term(scope, value)
    )


def _is_first_placing(scope: Scope, step: s.Assign) -> bool:
    """Whether it is a step of the set-up that puts pieces on cells, where there are none yet."""
    play, target = scope.writer.program.play, step.target
    if not (play and isinstance(target, x.FieldValue) and stocks.is_a_place(scope, target.owner)):
        return False
    if (
        target.field.default
        or any(target.field.values.values())
        or not scope.can_say("on_place.place")
    ):
        return False
    opening = takewhile(
        lambda part: not isinstance(part, s.Do | s.Repeat | s.Choice), walk(play.body)
    )
    changes = [change for field, change in field_assignments_in(opening) if field is target.field]
    return changes[:1] == [step]


def changed_by(scope: Scope, key: str, number: Name, n: Name) -> Runs:
    """The plain sentence to `set` a number, to `add` to it or to `subtract` from it."""
    is_long = len(plain(number.plain).split()) > _LONGEST_PLACE and noun_phrases.is_figure(n)
    if (
        key == "add"
        and n.numeric
        and plain(number.plain) not in LETTERS
        and scope.can_say("change.raise")
    ):
        key = "raise"
    if key != "add" and is_long and scope.can_say("change.set_long"):
        key += "_long"
    return scope.say(f"change.{key}", x=number, n=n)


def bears_pieces(scope: Scope, count: x.FieldValue) -> bool:
    """Whether it counts pieces that are put on a cell or a card, which neither gains nor pays."""
    name, kind = scope.localizer.name(count.field), count.field.owner
    if (
        not (count.owner and kind)
        or noun_phrases.is_player(scope, count.owner)
        or directives.mark(kind, "you")
    ):
        return False
    is_its_own = scope.is_such("harm", name) or scope.is_such("vital", name)
    return stocks.is_a_place(scope, count.owner) or (bool(name.form) and not is_its_own)


def _zeroed(scope: Scope, count: x.FieldValue, owner: x.Expression) -> Runs:
    """ "Lose all your coins", for a stock that is set to 0."""
    if not scope.can_say("stock.all"):
        return ()
    who, theirs = noun_phrases.term(scope, owner), _owning(scope, owner)
    if stocks.is_by_sort(count, scope) and (sort := stocks.sort_of(scope, count)):
        if not scope.can_agree(sort):
            return ()
        scope.writer.read.add(count.field)
        goods = evolve(sort, form=int(sort.many != sort.one))
        own = fixed(
            noun_phrases.possessed(theirs, goods, owner), gender=goods.gender, form=goods.form
        )
        return scope.say("stock.all", who=who, x=own)
    if count.index or not stocks.unit(scope, count.field):
        return ()
    key = "stock.all"
    if bears_pieces(scope, count) and scope.can_say("on_place.all"):
        scope.writer.read.add(count.field)
        pieces = scope.localizer.name(count.field)
        return scope.say("on_place.all", who=who, x=pieces)
    if noun_phrases.is_player(scope, owner) and count.field not in scope.writer.spent:
        key = "stock.anew"  # A tally that no rule takes from, such as tricks, is not lost.
    key = key if scope.can_say(key) else "stock.all"
    return scope.say(key, who=who, x=noun_phrases.field(theirs, count))


def _matched(scope: Scope, count: x.FieldValue, owner: x.Expression, value: x.Expression) -> Runs:
    """ "Set your mana equal to your crystals", for a stock and a number that is no figure."""
    unit = None if count.index else stocks.unit(scope, count.field)
    if not (unit and noun_phrases.is_player(scope, owner) and scope.can_say("stock.match")):
        return ()
    inner = pronouns.about(scope, owner, value)
    if noun_phrases.is_figure(n := noun_phrases.term(inner, value)):
        return ()
    who, own = noun_phrases.term(scope, owner), noun_phrases.field(scope.about(owner), count)
    other = (
        stocks.unit(scope, value.field)
        if isinstance(value, x.FieldValue) and value.owner == owner and not value.index
        else None
    )
    if other and other.form and unit.form:
        key = "stock.as_many_you" if scope.is_you(owner) else "stock.as_many"
        return scope.say(key, who=who, noun=plural(unit), other=plural(other))
    return scope.say("stock.match", who=who, own=own, noun=plural(unit), n=n)


def _gain_or_loss(scope: Scope, step: s.Assign, key: str, value: x.Expression) -> Runs:
    """ "Gain 2 coins", "the foe takes 2 wounds" or "move forward 2 spaces"."""
    if not isinstance(target := step.target, x.FieldValue) or target.index:
        return ()
    is_a_players = target.owner and noun_phrases.is_player(scope, target.owner)
    if target.owner and is_a_players and _is_progress(scope, target.field):
        scope.writer.read.add(target.field)
        n = noun_phrases.term(pronouns.about(scope, target.owner, value), value)
        how_far = "advance.spaces" if noun_phrases.is_figure(n) else "advance.as_many"
        how_far = "advance.one" if plain(n.plain) == "1" else how_far
        spaces = fixed(scope.say(how_far, n=noun_phrases.as_number(n)))
        return scope.say(f"advance.{key}", who=noun_phrases.term(scope, target.owner), x=spaces)
    most = (
        _at_most_all(target, value) if key == "subtract" and scope.can_say("stock.floor") else None
    )
    own = pronouns.about(scope, target.owner, value)
    if target.owner and is_a_players and (points := _points(own, target.field, most or value)):
        points = fixed(scope.say("stock.floor", x=points)) if most else points
        who_ = noun_phrases.term(scope, target.owner)
        return scope.say("stock.score" if key == "add" else "stock.subtract", who=who_, x=points)
    if not (unit := stocks.unit(scope, target.field)) or not (who := stocks.holder(scope, target)):
        return ()
    scope.writer.read.add(target.field)
    some = stocks.amount(own, most or value, unit)
    some = fixed(scope.say("stock.floor", x=some)) if most else some
    if key != "place" and scope.is_such("harm", unit) and scope.can_say(f"harm.{key}"):
        return scope.say(f"harm.{key}", who=who, x=some)
    if bears_pieces(scope, target) and scope.can_say("on_place.add"):
        is_long = key != "place" and not isinstance(value, x.Literal)
        return scope.say(f"on_place.{key}{'_long' * is_long}", who=who, x=some)
    if key == "subtract":
        key, some = _giving_up(scope, step, unit, some)
    return scope.say(f"stock.{key}", who=who, x=some)


def _giving_up(scope: Scope, step: s.Assign, unit: Name, some: Name) -> tuple[str, Name]:
    """The verb for a loss, and its object. A price is paid; and what one gives up as a matter of
    course in one's turn, and cannot lack, is spent."""
    assert isinstance(step.target, x.FieldValue)
    field, may_lack = step.target.field, step in scope.writer.shortfalls
    if getattr(field.type, "low", None) == 0 and stocks.is_a_price(scope, step.value):
        some = stocks.to_pay(pronouns.about(scope, step.target.owner, step.value), step.value, unit)
        if may_lack and field.clamped:
            return "pay", fixed(scope.say("stock.or_all", x=some))
        return "owe" if may_lack else "pay", some
    owner = step.target.owner
    is_own_doing = scope.is_you(owner) and scope.tested is None and not scope.listening
    is_due = is_own_doing and scope.depth == 1 and not (field.clamped or scope.card) and scope.phase
    is_sure = scope.is_you(owner) and not may_lack
    if (
        (is_due or is_sure)
        and getattr(field.type, "low", None) == 0
        and scope.can_say("stock.spend")
    ):
        return "pay" if scope.is_such("paid", unit) else "spend", some
    return "subtract", some


def _points(scope: Scope, score: Field, value: x.Expression) -> Name | None:
    """ "10 points", for a figure that goes to a score, where no other count is called so."""
    if not scope.can_say("stock.score"):
        return None
    point = scope.localizer.noun(scope.say("stock.point"), common=True)
    others = (
        scope.localizer.name(f).one for f in (score.owner.all_fields() if score.owner else ())
    )
    if not scope.is_such("score", scope.localizer.name(score)) or point.one in others:
        return None
    scope.writer.read.add(score)
    return stocks.amount(scope, value, point)


def _at_most_all(stock: x.FieldValue, amount: x.Expression) -> x.Expression | None:
    """The other number, if `amount` is the lower of that and the whole `stock`."""
    if isinstance(amount, x.Arithmetic) and amount.operator == "min":
        return {amount.left: amount.right, amount.right: amount.left}.get(stock)
    return None


def _scaled(scope: Scope, target: x.FieldValue | x.LocalValue, value: x.Expression) -> Runs:
    """ "Double the pot", "halve your points", or a dial that goes round."""
    match value:
        case x.Arithmetic("*" | "/" as operator, same, x.Literal(2)) if same == target:
            key = "modify.double" if operator == "*" else "change.halve"
            return scope.say(key, x=_place(scope, target)) if scope.can_say(key) else ()
        case x.Arithmetic("mod", x.Arithmetic("+", same, x.Literal(1)), x.Literal(size)):
            range_ = target.field.type if isinstance(target, x.FieldValue) else None
            is_a_dial = isinstance(range_, NumberType) and (range_.low, range_.high) == (
                0,
                size - 1,
            )
            if same == target and is_a_dial and scope.can_say("change.cycle"):
                return scope.say("change.cycle", x=_place(scope, target), n=size - 1)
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
    date = comparisons.date(scope, target) if (step.operator, value.value) == ("+=", 1) else None
    # "Move on to the next turn" would be taken for an order to end this one.
    if date and not re.fullmatch(scope.localizer.language.grammar["turn"], plain(date.one)):
        return scope.say("change.next", x=date, noun=fixed(date.one))
    field, owner, unit = target.field, target.owner, stocks.unit(scope, target.field)
    if not (owner and field.owner and unit and step.operator == "=" and value.value):
        return ()
    is_a_players = noun_phrases.is_player(scope, owner)
    key = "stock.again" if is_a_players else "stock.now"
    if is_a_players and {field.initial(each.id) for each in field.owner.things} != {value.value}:
        key = "stock.set"
    match scope.tested:
        case x.Compare(">" | ">=", tested, x.Literal(limit)) if (
            tested == target and limit >= value.value
        ):
            key = "stock.keep" if is_a_players and scope.can_say("stock.keep") else key
    scope.writer.read.add(field)
    who, some = noun_phrases.term(scope, owner), stocks.amount(scope, value, unit)
    own = noun_phrases.field(_owning(scope, owner), target)
    if not scope.can_say(key):
        return ()
    total = scope.localizer.noun(scope.say("stock.total", noun=plural(unit)))
    total = fixed(noun_phrases.possessed(_owning(scope, owner), total, owner))
    return scope.say(key, who=who, x=some, own=own, total=total, n=value.value)


def passes_left(step: s.Assign) -> bool:
    """Whether it gives a role, such as the dealer's, to the next player."""
    value = step.value
    if not isinstance(value, x.FieldValue) or value.field.home.module != STANDARD:
        return False
    return value.field.name in ("left", "rival") and value.owner == step.target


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
    return scope.say(
        "change.none_yet" if _opens_a_phase(scope, target) else "change.none", noun=noun
    )


def _opens_a_phase(scope: Scope, track: x.FieldValue) -> bool:
    """Whether a phase empties a track before it makes any other use of it, and fills it later."""
    if not (scope.phase and scope.depth == 1 and scope.can_say("change.none_yet")):
        return False
    mentions = [part for part in walk(scope.phase.body) if part == track]
    changes = [step for step in assignments_in(walk(scope.phase.body)) if step.target == track]
    return len(changes) > 1 and mentions[0] is track


def reset(scope: Scope, target: x.FieldValue) -> Runs:
    field = target.field
    starts = {*field.values.values()} or {field.default}
    owners = len(field.owner.things) if field.owner else 1
    if len(field.values) < owners:
        starts.add(field.default)
    start = starts.pop()
    if field.axis and not (starts or start or target.index) and isinstance(field.type, NumberType):
        each = list_phrases.determined(
            scope, list_phrases.Group(scope.localizer.name(field.axis)), "each"
        )
        index = x.Local("", ThingType(field.axis), field.span)
        place = noun_phrases.field(
            scope.naming(index, each), evolve(target, index=x.LocalValue(index, index.type))
        )
        return changed_by(scope, "set", place, scope.localizer.name(0))
    if starts or not isinstance(start, int) or (field.axis and not target.index):
        return scope.say("reset.field", x=noun_phrases.field(scope, target))
    return assignment(scope, s.Assign(field.span, target, "=", x.Literal(start, field.type)))
