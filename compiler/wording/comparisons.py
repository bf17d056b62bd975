"""Comparisons of two numbers or two things, as clauses: "you have at least 3 coins"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rulewright.compiler.wording import (
    arithmetic,
    clauses,
    control,
    flags,
    list_phrases,
    noun_phrases,
    piles,
    rankings,
    simple_statements,
    stocks,
    totals,
)
from rulewright.compiler.wording.interpolation import Name, fixed, listed
from rulewright.compiler.wording.rich_text import Runs, plain
from rulewright.compiler.wording.scope import Scope, plural
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.types import NumberType, ThingType, YesNoType
from rulewright.dsl.program.walk import walk

_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_KEYS = {"==": "exactly", "!=": "not", "<": "under", "<=": "at_most", ">": "over", ">=": "at_least"}
_THAN = {">": "more", "<": "fewer", "==": "as_many", ">=": "no_fewer"}


def comparison(scope: Scope, operator: str, left: x.Expression, right: x.Expression) -> Runs:
    item_first = _is_item(scope, right) and not _is_item(scope, left)
    you_first = scope.is_you(right) and not _is_item(scope, left) and not _is_mark(scope, left)
    stock_first = _is_a_stock(scope, right) and not (
        _is_a_stock(scope, left) or _is_item(scope, left)
    )
    stock_first = stock_first and operator in ("<", "<=") and not isinstance(left, x.Total)
    if isinstance(left, x.Literal) or item_first or you_first or stock_first:
        operator, left, right = _MIRRORED[operator], right, left
    equal = [x.Compare("==", left, right)]
    if operator in ("==", "!=") and (same := alike(scope, equal, operator == "==")):
        return same
    if isinstance(left.type, NumberType):
        return _numbers(scope, operator, left, right)
    verb = "is" if operator == "==" else "isnt"
    if isinstance(left.type, YesNoType) and isinstance(right, x.Literal):
        return clauses.clause(scope, left, (verb == "is") != bool(right.value)).plain
    nothing = isinstance(right, x.Literal) and not right.value
    if isinstance(left, x.FieldValue) and left.owner and _is_mark(scope, left):
        cell, who = noun_phrases.term(scope, left.owner), noun_phrases.term(scope, right)
        if (
            isinstance(right, x.FieldValue)
            and right.owner
            and _is_mark(scope, right)
            and scope.can_say("same_owner")
        ):
            owner, other = fixed(scope.say("same_owner")), noun_phrases.term(scope, right.owner)
            return scope.say(f"{verb}.alike", owner=cell, x=owner, other=other)
        if control.is_worded(scope) and not nothing:
            return scope.say(f"control.{verb}", x=cell, who=who)
        return scope.say(f"{verb}.{'free' if nothing else 'owned'}", x=cell, who=who)
    if nothing and isinstance(left, x.FieldValue) and left.owner and not left.index:
        noun = noun_phrases.field_name(scope, left.field)
        owner = noun_phrases.term(scope, left.owner)
        return scope.say(f"{verb}.without", owner=owner, x=noun, noun=fixed(noun.one))
    if nothing and isinstance(left, x.FieldValue) and not left.index:
        noun = noun_phrases.field_name(scope, left.field)
        return scope.say(f"{verb}.none", x=noun, noun=fixed(noun.one))
    if nothing and isinstance(left, x.LocalValue) and scope.can_say("is.no_such"):
        sort = scope.sort(left.type)
        if (
            scope.can_agree(sort)
            and sum(each.type == left.type for each in scope.names if each is not scope.you) == 1
        ):
            scope.writer.spoken.add(left.local)
            return scope.say(f"{verb}.no_such", x=sort, noun=fixed(sort.one))
    if nothing:
        return scope.say(f"{verb}.missing", x=noun_phrases.term(scope, left))
    for marker, place in ((left, right), (right, left)):
        if isinstance(marker, x.FieldValue) and is_marker(scope, marker):
            piece, spot = noun_phrases.field(scope, marker), noun_phrases.term(scope, place)
            if isinstance(place, x.FieldValue) and is_marker(scope, place):
                if not scope.can_say("list.same"):
                    break
                sort, other = scope.sort(marker.type), noun_phrases.field(scope, place)
                spot = fixed(scope.say("list.same_as", x=_same(scope, sort), other=other))
            return scope.say(
                f"{verb}.{'within' if is_enclosed(scope, place) else 'at'}", x=piece, place=spot
            )
    if isinstance(left, x.FieldValue) and left.owner and not left.index and scope.can_say("is.of"):
        noun, value = noun_phrases.field_name(scope, left.field), noun_phrases.term(scope, right)
        is_track = isinstance(right, x.FieldValue) and not right.owner
        if (
            is_track
            and plain(noun.one) in plain(value.plain)
            and not noun_phrases.is_player(scope, left)
        ):
            scope.writer.read.add(left.field)
            return scope.say(f"{verb}.of", x=noun_phrases.term(scope, left.owner), value=value)
    if isinstance(left, x.PlaceOf):
        thing = noun_phrases.term(scope, left.thing)
        return scope.say(f"{verb}.in", x=thing, zone=noun_phrases.term(scope, right))
    return scope.say(
        f"{verb}.same", left=noun_phrases.piece(scope, left), right=noun_phrases.piece(scope, right)
    )


def alike(scope: Scope, tests: Sequence[x.Expression], holds: bool = True) -> Runs:
    """ "The card has the same colour or the same value as the top card", if each of the
    alternatives `tests` compares one field of the same two owners."""
    owners: set[tuple[x.Expression, x.Expression]] = set()
    fields: list[Field] = []
    for test in tests:
        match test:
            case x.Compare(
                "==", x.FieldValue(field, one, None) as read, x.FieldValue(same, other, None)
            ) if one and other and field is same and _is_a_quality(scope, read):
                owners.add((one, other))
                fields.append(field)
            case _:
                return ()
    if len(owners) != 1 or not scope.can_say("list.same"):
        return ()
    scope.writer.read.update(fields)
    nouns = [_same(scope, noun_phrases.field_name(scope, field)).plain for field in fields]
    first, second = (noun_phrases.piece(scope, owner) for owner in owners.pop())
    what = fixed(listed(scope.localizer.language, nouns, "or"))
    return scope.say(f"{'is' if holds else 'isnt'}.alike", owner=first, x=what, other=second)


def _same(scope: Scope, noun: Name) -> Name:
    return fixed(scope.say("list.same", x=noun, noun=fixed(noun.one)))


def _is_a_quality(scope: Scope, read: x.FieldValue) -> bool:
    """Whether one can have "the same" of it as another: it is no stock, piece, mark or flag."""
    if is_marker(scope, read) or _is_mark(scope, read) or stocks.unit(scope, read.field):
        return False
    name = noun_phrases.field_name(scope, read.field)
    return scope.can_agree(name) and not isinstance(read.type, YesNoType)


def date(scope: Scope, e: x.Expression) -> Name | None:
    """The name of a track that numbers the parts of a game, such as its days."""
    if not isinstance(e, x.FieldValue) or e.owner or e.index or not scope.can_say("is.date"):
        return None
    name, grammar = scope.localizer.name(e.field), scope.localizer.language.grammar
    if (
        not (scope.can_agree(name) and re.fullmatch(grammar["calendar"], plain(name.one)))
        or name.form
    ):
        return None
    scope.writer.read.add(e.field)
    return name


def _is_a_stock(scope: Scope, e: x.Expression) -> bool:
    is_held = isinstance(e, x.FieldValue) and e.owner and noun_phrases.is_player(scope, e.owner)
    return bool(is_held and isinstance(e, x.FieldValue) and stocks.unit(scope, e.field))


def _is_mark(scope: Scope, e: x.Expression) -> bool:
    mark = scope.writer.program.standard_field("cell", "owner")
    return isinstance(e, x.FieldValue) and e.field is mark


def is_marker(scope: Scope, e: x.Expression) -> bool:
    """Whether it is a track or field that is titled as a piece, and says where that stands."""
    if not (isinstance(e, x.FieldValue) and isinstance(e.type, ThingType) and e.field.title):
        return False
    name = scope.localizer.name(e.field)
    title, kind = plain(name.one).lower(), e.type.kind
    standard = scope.writer.program.standard
    if kind.is_a(standard["player"]) or not scope.can_say("move.marker"):
        return False
    # "Your ship" may be a card that you hold, and not a piece that stands somewhere.
    is_itself = plain(scope.localizer.name(kind).one).lower() == title
    if re.search(scope.localizer.language.grammar["marker"], title) and not is_itself:
        return True
    if flags.is_introduced(scope.writer, e.field) and not e.field.axis:
        is_a_piece = not (is_itself or scope.is_such("spot", name)) and kind.is_a(standard["cell"])
        if is_a_pawn(scope, e.field) or (is_a_piece and e.owner is None and e.field.owner is None):
            return True
    has_cards = any(part.kind.is_a(standard["card"]) for t in kind.things for part in t.parts)
    names_it = plain(scope.localizer.name(kind).one).lower() in title
    return e.owner is None and e.field in scope.writer.changing and has_cards and not names_it


def is_enclosed(scope: Scope, place: x.Expression) -> bool:
    """Whether a pawn is in it and not on it: a room or a town that is not called by its name."""
    is_unnamed = scope.thing(place) is None and scope.can_say("is.within")
    return is_unnamed and scope.is_such("enclosed", scope.sort(place.type))


def is_a_pawn(scope: Scope, field: Field) -> bool:
    """Whether it is a player's field such as "Position", which says where their pawn stands."""
    standard = scope.writer.program.standard
    if not (field.owner is standard["player"] and isinstance(field.type, ThingType)) or field.axis:
        return False
    name, kind = scope.localizer.name(field), field.type.kind
    is_a_place = kind.is_a(standard["cell"]) and name.one == scope.localizer.name(kind).one
    is_named = is_a_place or scope.is_such("whereabouts", name)
    return is_named and flags.is_introduced(scope.writer, field) and scope.can_say("pawn")


def _is_item(scope: Scope, e: x.Expression) -> bool:
    """Whether it is the item that a relative clause is about, or a field of that item."""
    if isinstance(e, x.FieldValue) and e.owner:
        return _is_item(scope, scope.resolved(e.owner))
    if isinstance(e, x.Use) and e.arguments:
        return _is_item(scope, scope.resolved(e.arguments[0]))
    name = scope.names.get(e.local) if isinstance(e, x.LocalValue) else None
    return name is not None and name.plain == (list_phrases.ITEM,)


def _numbers(scope: Scope, operator: str, left: x.Expression, right: x.Expression) -> Runs:
    limit = right.value if isinstance(right, x.Literal) else None
    is_stock = isinstance(left, x.FieldValue) and left.owner and stocks.unit(scope, left.field)
    if (operator, limit) == ("!=", 0) and is_stock and _never_negative(left):
        operator = ">"
    if limit == 0 and operator in ("==", "!=") and (said := _divides(scope, operator, left)):
        return said
    if limit is not None and operator == "==" and (name := date(scope, left)):
        return scope.say("is.date", x=name, noun=fixed(name.one), n=limit)
    if limit and operator == "!=" and scope.can_say("isnt.date") and (name := date(scope, left)):
        return scope.say("isnt.date", x=name, noun=fixed(name.one), n=limit)
    if limit and operator in ("==", "!=") and (said := _in_line(scope, operator, left, limit)):
        return said
    if operator in ("==", "!=") and simple_statements.are_both_results(scope, left, right):
        return scope.say("is.double" if operator == "==" else "isnt.double")
    if limit and operator in (">", "<=") and (name := date(scope, left)):
        key = "is.past" if operator == ">" else "isnt.past"
        return scope.say(key, x=name, noun=fixed(name.one), n=limit)
    if (
        limit
        and operator in (">=", "<")
        and scope.can_say("is.since")
        and (name := date(scope, left))
    ):
        return scope.say(
            "is.since" if operator == ">=" else "isnt.since", x=name, noun=fixed(name.one), n=limit
        )
    if (
        limit
        and operator == "=="
        and isinstance(left, x.FieldValue)
        and left.field.clamped
        and not left.owner
    ):
        operator = ">=" if getattr(left.field.type, "high", None) == limit else operator
    if limit is not None and operator == ">":
        operator, limit = ">=", limit + 1
        right = x.Literal(limit, right.type)
    none = (operator, limit) in (("==", 0), ("<=", 0), ("<", 1))
    bound = noun_phrases.term(scope, right)
    # At the top of its range, a count needs no "exactly".
    is_full = isinstance(left, x.FieldValue) and getattr(left.field.type, "high", None) == limit
    so_many = (
        "all" if is_full and operator == "==" and scope.can_say("count.all") else _KEYS[operator]
    )
    if isinstance(left, x.Total) and left.operator == "count":
        if limit and limit > 1 and (said := _controls(scope, operator, left.source, bound)):
            return said
        if none or (operator, limit) in (("!=", 0), (">=", 1)):
            return clauses.existence(scope, scope.resolved(left.source), not none)
        found = totals.counted(scope, left.source)
        holder = piles.hand_owner(scope, left.source)
        if said := _hands(scope, operator, left, right):
            return said
        if holder and limit and operator != "!=":
            some = fixed(scope.say("amount", n=bound, noun=found.noun))
            count = fixed(scope.say(f"count.{_KEYS[operator]}", n=some))
            in_hand = fixed(scope.say("list.in_hand", x=count))
            return scope.say("is.having", owner=noun_phrases.term(scope, holder), x=in_hand)
        if (operator, limit) == ("==", 1) and not found.among and scope.can_say("is.only_one"):
            return scope.say("is.only_one", x=list_phrases.bare(scope, found))
        if (
            limit
            and limit > 1
            and operator != "!="
            and (bare := list_phrases.several(scope, found))
        ):
            count = fixed(scope.say(f"count.{_KEYS[operator]}", n=bound))
            return scope.say("is.counted", n=count, x=bare)
    if isinstance(left, x.FieldValue) and not left.index and operator != "!=":
        unit = stocks.unit(scope, left.field)
        is_figure = noun_phrases.is_figure(bound)
        if unit and is_figure and (owner := stocks.holder(scope, left)):
            scope.writer.read.add(left.field)
            if none and _never_negative(left):
                is_spent = _starts_full(left) and not scope.is_such("left", unit)
                key = "any_left" if is_spent and scope.can_say("isnt.any_left") else "any"
                return scope.say(f"isnt.{key}", owner=owner, noun=plural(unit))
            some = fixed(scope.say("amount", n=noun_phrases.as_number(bound), noun=unit))
            # One has "fewer coins", but "less gold".
            is_mass = unit.one == unit.many and not unit.form and scope.can_say("count.less")
            key = "less" if operator == "<" and is_mass else so_many
            count = fixed(scope.say(f"count.{key}", n=some))
            return scope.say("is.having", owner=owner, x=count)
    is_spent = none and _never_negative(left) and scope.can_say("is.none_left")
    if is_spent and (things := _counted_track(scope, left)) and _starts_full(left):
        return scope.say("isnt.left" if scope.is_such("left", things) else "is.none_left", x=things)
    if (
        (operator, limit) in (("==", 0), (">=", 1))
        and not isinstance(left, x.FieldValue)
        and (things := _counted_track(scope, left))
    ):
        return scope.say("isnt.left" if none else "is.left", x=things)
    if limit and limit > 1 and operator != "!=" and (things := _counted_track(scope, left)):
        count = fixed(scope.say(f"count.{so_many}", n=bound))
        return scope.say("is.counted", n=count, x=things)
    figure = noun_phrases.is_figure(bound) and operator != "!=" and not none
    goods = figure and stocks.of_one_sort(scope, left, right)
    if goods and isinstance(left, x.FieldValue) and left.owner:
        count = fixed(scope.say(f"count.{_KEYS[operator]}", n=goods))
        return scope.say("is.having", owner=noun_phrases.term(scope, left.owner), x=count)
    # Said of an item of a list, "highest" would mean among that list.
    if isinstance(right, x.Total) and not _mentions_item(scope, left):
        among = rankings.ranked(scope, left, right)
        if isinstance(among, x.AllOf) and (said := _leads(scope, operator, left, right.operator)):
            return said
    if more := _stocks(scope, operator, left, right) or _as_many(scope, operator, left, right):
        return more
    if (operator, limit) == ("!=", 0) and _never_negative(left):
        return scope.say("figure.positive", left=noun_phrases.term(scope, left))
    key = "exactly" if none and _never_negative(left) else _KEYS[operator]
    if key == "exactly" and none:
        bound = scope.localizer.name(0)
    table = "figure" if noun_phrases.is_figure(bound) else "compare"
    name = noun_phrases.term(scope, left)
    if isinstance(left, x.Arithmetic) and scope.localizer.language.grammar["genders"]:
        name = arithmetic.pair(scope, left) or name  # It has a gender for the verb to agree with.
    if name.gender and not name.form and scope.can_say(f"agreed.{table}.{key}"):
        table = f"agreed.{table}" if scope.localizer.language.grammar["genders"] else table
    is_a_track = isinstance(left, x.FieldValue) and not (
        left.owner or left.index or _counted_track(scope, left)
    )
    if (
        is_a_track
        and bound.numeric
        and key in ("exactly", "at_least", "at_most")
        and scope.can_say("level.exactly")
    ):
        table = table if date(scope, left) else "level"
    return scope.say(f"{table}.{key}", left=name, right=bound)


def _in_line(scope: Scope, operator: str, e: x.Expression, n: int) -> Runs:
    """ "Your pawn is in row 5"."""
    row = scope.writer.program.standard_field("cell", "row")
    if not (
        isinstance(e, x.FieldValue) and e.field is row and e.owner and scope.can_say("is.in_row")
    ):
        return ()
    cell = scope.resolved(e.owner)
    cell = cell.thing if isinstance(cell, x.PlaceOf) else cell
    is_a_pawn = isinstance(cell, x.FieldValue) and is_marker(scope, cell)
    name = (
        noun_phrases.field(scope, cell)
        if is_a_pawn and isinstance(cell, x.FieldValue)
        else noun_phrases.piece(scope, cell)
    )
    return scope.say("is.in_row" if operator == "==" else "isnt.in_row", x=name, n=n)


def _controls(scope: Scope, operator: str, items: x.Expression, bound: Name) -> Runs:
    """ "You control at least 9 regions", if `items` are the cells that one player controls."""
    held = control.controlled(scope, items) if operator != "!=" else None
    cells = held and list_phrases.several(scope, list_phrases.group(scope, held[0]))
    if not (held and cells):
        return ()
    count = scope.say(f"count.{_KEYS[operator]}", n=fixed((*bound.plain, " ", *cells.plain)))
    return scope.say("control.is", who=noun_phrases.term(scope, held[1]), x=fixed(count))


def _hands(scope: Scope, operator: str, held: x.Total, other: x.Expression) -> Runs:
    """ "You have fewer cards in hand than your opponent"."""
    if not (isinstance(other, x.Total) and other.operator == "count" and operator in _THAN):
        return ()
    one, two = (piles.hand_owner(scope, each.source) for each in (held, other))
    if not (one and two):
        return ()
    cards = fixed(scope.say("list.in_hand", x=plural(scope.sort(held.source.type))))
    owner, rival = noun_phrases.term(scope, one), noun_phrases.term(scope, two)
    return scope.say(f"compare.{_THAN[operator]}", owner=owner, other=rival, noun=cards)


def _counted_track(scope: Scope, e: x.Expression) -> Name | None:
    """The plural that a track is titled with, as "time units" is; or that a name counts."""
    if isinstance(e, x.LocalValue) and (name := scope.names.get(e.local)):
        return plural(name) if stocks.is_a_tally(scope, name) else None
    if not isinstance(e, x.FieldValue) or e.owner or e.index:
        return None
    scope.writer.read.add(e.field)
    name = scope.localizer.name(e.field)
    return plural(name) if name.form else None


def _starts_full(count: x.Expression) -> bool:
    """Whether it begins above 0, for whoever has it."""
    if not isinstance(count, x.FieldValue):
        return False
    owners = [thing.id for thing in count.field.owner.things] if count.field.owner else [0]
    return all(count.field.initial(owner) for owner in owners)


def _divides(scope: Scope, operator: str, remainder: x.Expression) -> Runs:
    """ "Your position is a multiple of 5", for a remainder that is compared with 0."""
    match remainder:
        case x.Arithmetic("mod", number, by) if scope.can_say("is.multiple"):
            by, name = scope.resolved(by), noun_phrases.term(scope, number)
            if isinstance(by, x.Literal) and by.value > 1 and not name.form:
                verb, key = (
                    "is" if operator == "==" else "isnt",
                    "even" if by.value == 2 else "multiple",
                )
                return scope.say(f"{verb}.{key}", x=name, n=by.value)
    return ()


def _leads(scope: Scope, operator: str, value: x.Expression, which: str) -> Runs:
    """That `value` is, or is not, the `highest` or `lowest` of all, ties included."""
    if (
        isinstance(value, x.FieldValue)
        and value.owner
        and not value.index
        and operator in ("==", "!=")
    ):
        unit, key = (
            scope.localizer.name(value.field),
            f"{'is' if operator == '==' else 'isnt'}.{which}",
        )
        if (
            is_counted(value, unit)
            and noun_phrases.is_player(scope, value.owner)
            and scope.can_say(key)
        ):
            scope.writer.read.add(value.field)
            return scope.say(key, owner=noun_phrases.term(scope, value.owner), noun=plural(unit))
    if operator != "==":
        return ()
    said = rankings.extreme(scope, which, value)
    return scope.say("list.even_tied", x=fixed(said)) if scope.can_say("list.even_tied") else said


def _mentions_item(scope: Scope, e: x.Expression) -> bool:
    return any(isinstance(part, x.LocalValue) and _is_item(scope, part) for part in walk(e))


def _stocks(scope: Scope, operator: str, left: x.Expression, right: x.Expression) -> Runs:
    """ "Has more coins than", followed by another owner or by a number that takes words to say."""
    key = _THAN.get(operator)
    if not key or not isinstance(left, x.FieldValue) or not left.owner:
        return ()
    unit = scope.localizer.name(left.field)
    if left.index and stocks.is_by_sort(left, scope) and (sort := stocks.sort_of(scope, left)):
        unit = sort
    elif left.index or not (counted := stocks.unit(scope, left.field)):
        return ()
    else:
        unit = counted
    if unit.one == unit.many and not unit.form and scope.can_say(f"compare.mass.{key}"):
        key = f"mass.{key}"
    if (
        isinstance(right, x.FieldValue)
        and (right.field, right.index) == (left.field, left.index)
        and right.owner
    ):
        right = right.owner
    scope.writer.read.add(left.field)
    owner, other = noun_phrases.term(scope, left.owner), noun_phrases.term(scope, right)
    if isinstance(right, x.FieldValue) and right.owner == left.owner and not right.index:
        counted_too = scope.localizer.name(right.field)
        whose = (
            "yours"
            if scope.is_you(left.owner)
            else "theirs"
            if noun_phrases.is_player(scope, left.owner)
            else "its"
        )
        if counted_too.form and scope.can_say("than.yours"):
            other = fixed(scope.say(f"than.{whose}", noun=plural(counted_too)))
    if operator in (">=", "<") and stocks.is_a_price(scope, right):
        verb = "is" if operator == ">=" else "isnt"
        return scope.say(f"{verb}.enough", owner=owner, x=other, noun=left.field)
    return scope.say(f"compare.{key}", owner=owner, other=other, noun=plural(unit))


def _as_many(scope: Scope, operator: str, left: x.Expression, right: x.Expression) -> Runs:
    """ "There are at least as many fish in the sea as you have nets"."""
    match left, right:
        case x.Total("count", items), x.FieldValue(field, owner, None) if (
            owner and operator in _THAN
        ):
            things, unit = (
                list_phrases.several(scope, totals.counted(scope, items)),
                stocks.unit(scope, field),
            )
            if things and unit and scope.is_you(owner) and scope.can_say("there.more"):
                scope.writer.read.add(field)
                return scope.say(f"there.{_THAN[operator]}", x=things, noun=plural(unit))
    return ()


def _never_negative(e: x.Expression) -> bool:
    type_ = e.field.type if isinstance(e, x.FieldValue) else e.type
    return isinstance(type_, NumberType) and type_.low >= 0


def is_counted(read: x.FieldValue, name: Name) -> bool:
    """Whether a field is a stock, of which one has "3 coins", and no measure such as a height."""
    return bool(name.form or read.field.plural)
