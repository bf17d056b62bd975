"""The highest and the lowest of a list: "the player with the most coins (in a tie, the first)"."""

from __future__ import annotations

from functools import reduce

from rulewright.compiler.wording import (
    clauses,
    control,
    list_phrases,
    noun_phrases,
    piles,
    relative_clauses,
    stocks,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.rich_text import Runs, plain, without_start
from rulewright.compiler.wording.scope import Scope, plural, substituted, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve


def best(scope: Scope, e: x.Best) -> Name:
    name, ties = best_and_ties(scope, e)
    return fixed(scope.say("list.tie", x=name, ties=ties), gender=name.gender) if ties else name


def best_and_ties(scope: Scope, e: x.Best) -> tuple[Name, Name | None]:
    """The item by its first key, and which it is in a tie, if the rule says."""
    found, first = list_phrases.group(scope, e.source), None
    source = scope.resolved(e.source)
    if e.settled and isinstance(source, x.Use) and found.start and scope.can_say("list.first_from"):
        found, first = evolve(found, start=()), noun_phrases.term(scope, source.arguments[0])
    inner = relative_clauses.with_item(scope, found, e.local)
    ranks = [_rank(inner, found, e.local, up, key) for up, key in e.keys]
    if found.relatives and list_phrases.several(scope, found) and scope.can_say("list.best_among"):
        name = _among(scope, found, ranks[0])
    else:
        name = list_phrases.determined(
            scope, evolve(found, relatives=(*found.relatives, ranks[0]), members=()), "the"
        )
    ties = [_tied(scope, found.noun, rank) for rank in ranks[1:]]
    while isinstance(source, x.Filter):
        source = scope.resolved(source.source)
    if (
        e.settled
        and found.personal
        and isinstance(source, x.AllOf)
        and scope.can_say("list.first_from")
    ):
        first = noun_phrases.term(
            scope, x.Literal(source.kind.things[0].id, ThingType(source.kind))
        )
    if first:
        ties.append(scope.say("list.first_from", x=found.noun, first=first))
    elif e.settled:
        ties.append(scope.say("list.the_first", x=found.noun))
    return name, _in_a_row(scope, ties) if ties else None


def _tied(scope: Scope, noun: Name, rank: Runs) -> Runs:
    key = "list.the_tied" if scope.can_say("list.the_tied") else "list.the_one"
    return scope.say(key, x=noun, noun=fixed(noun.one), relative=fixed(rank))


def _in_a_row(scope: Scope, ties: list[Runs]) -> Name:
    key = "list.still_tied" if scope.can_say("list.still_tied") else "then"
    return fixed(reduce(lambda a, b: scope.say(key, first=fixed(a), second=fixed(b)), ties))


def _among(scope: Scope, found: list_phrases.Group, rank: Runs) -> Name:
    """ "The player with the most coins among those who are awake"."""
    noun, whole = found.noun, list_phrases.whole(scope, found)
    start = plain(scope.say("list.all", x=fixed(noun.many or ()))) + " "
    if (rest := without_start(whole.plain, start)) and scope.can_say("list.among_those"):
        one = list_phrases.determined(scope, list_phrases.Group(noun, relatives=(rank,)), "the")
        runs = scope.say("list.among_those", x=one, relative=fixed(rest))
    else:
        the_one = fixed(scope.say("list.the_one", x=noun, relative=fixed(rank)))
        runs = scope.say("list.best_among", x=the_one, list=whole)
    return fixed(runs, gender=noun.gender)


def leader(scope: Scope, winners: x.Expression) -> tuple[Name, Name | None] | None:
    """ "The player with the most coins", if `winners` are all who tie for the lead in something;
    and who it is in a tie, if further rankings say."""
    e, ranks = scope.resolved(winners), list[Runs]()
    while isinstance(e, x.Filter) and not e.stops and scope.can_say("end.best"):
        wide = list_phrases.group(scope, e.source)
        inner = relative_clauses.with_item(scope, wide, e.local)
        if not (rank := superlative(inner, wide, e.local, e.condition)):
            break
        e, ranks = scope.resolved(e.source), [rank, *ranks]
    if not ranks or (found := list_phrases.group(scope, e)).among:
        return None
    ties = [_tied(scope, found.noun, rank) for rank in ranks[1:]]
    if found.relatives:
        name = _among(scope, found, ranks[0])
    else:
        name = list_phrases.determined(
            scope, evolve(found, relatives=(ranks[0],), members=()), "the"
        )
    return name, _in_a_row(scope, ties) if ties else None


def majority(scope: Scope, players: x.Expression) -> tuple[Name, bool] | None:
    """ "The player with the most clocks", if `players` are those who have the most of something and
    at least one; and whether they must have more than each of the others."""
    e = scope.resolved(players)
    if not (isinstance(e, x.Filter) and isinstance(e.source, x.AllOf) and not e.stops):
        return None
    who, tests = x.LocalValue(e.local, e.local.type), clauses.conjuncts(scope, e.condition)
    found = [(test, *led) for test in tests if (led := _lead_tested(scope, who, e.source, test))]
    if len(found) != 1 or not scope.can_say("list.at_least_one"):
        return None
    test, key, is_alone = found[0]
    some = [
        x.Compare(">", key, x.Literal(0, key.type)),
        x.Compare(">=", key, x.Literal(1, key.type)),
    ]
    others = [other for other in tests if other is not test]
    is_some = [
        evolve(t, left=scope.resolved(t.left)) in some for t in others if isinstance(t, x.Compare)
    ]
    if len(is_some) != len(others) or not all(is_some) or not (is_alone or others):
        return None
    wide = list_phrases.group(scope, e.source)
    rank = _rank(relative_clauses.with_item(scope, wide, e.local), wide, e.local, True, key)
    is_implied = (
        is_alone
        and isinstance(key, x.Total)
        and key.operator == "count"
        and scope.writer.program.player_counts[0] > 1
    )
    rank = scope.say("list.at_least_one", x=fixed(rank)) if others and not is_implied else rank
    return list_phrases.determined(scope, evolve(wide, relatives=(rank,)), "the"), is_alone


def _lead_tested(
    scope: Scope, who: x.LocalValue, all_: x.AllOf, test: x.Expression
) -> tuple[x.Expression, bool] | None:
    """The number in which `test` says that `who` leads, and whether a tie is not enough."""
    match test:
        case x.Compare("==", key, x.Total("highest", x.Mapped(source, other, theirs))) if (
            source == all_
        ):
            is_alone = False
        case x.Quantified(
            "every",
            x.Filter(source, item, apart, False),
            other,
            x.Compare("<" | ">" as sign, one, two),
        ) if source == all_:
            key, theirs = (two, one) if sign == "<" else (one, two)
            sides = {getattr(apart, side, None) for side in ("left", "right")}
            is_alone = getattr(apart, "operator", "") == "!=" and sides == {
                who,
                x.LocalValue(item, item.type),
            }
            if not is_alone:
                return None
        case _:
            return None
    own = scope.resolved(key)
    is_one_number = _is_same(substituted(scope.resolved(theirs), {other: who}), own)
    return (own, is_alone) if is_one_number and uses(who.local, own) else None


def superlative(scope: Scope, wide: list_phrases.Group, item: x.Local, test: x.Expression) -> Runs:
    """ "With the most coins", if `test` keeps the items of `wide` that tie for the lead in it."""
    match test:
        case x.Compare("==", key, other) if isinstance(best := scope.resolved(other), x.Total):
            if uses(item, key) and wide.source and ranked(scope, key, best) == wide.source:
                return _rank(scope, wide, item, best.operator == "highest", key)
    return ()


def _rank(
    scope: Scope, found: list_phrases.Group, item: x.Local, up: bool, key: x.Expression
) -> Runs:
    """ "With the most coins", or "whose score is lowest"."""
    counted = key.source if isinstance(key, x.Total) and key.operator == "count" else None
    if counted and relative_clauses.is_item(scope, item, piles.hand_owner(scope, counted)):
        held = scope.say("list.in_hand", x=plural(scope.sort(counted.type)))
        return scope.say(f"list.{'most' if up else 'fewest'}", noun=fixed(held))
    if counted and found.personal and (said := _most_of(scope, item, up, counted)):
        return said
    if (
        isinstance(key, x.FieldValue)
        and not key.index
        and relative_clauses.is_item(scope, item, key.owner)
    ):
        scope.writer.read.add(key.field)
        if unit := stocks.unit(scope, key.field):
            is_mass = unit.one == unit.many and not unit.form and scope.can_say("list.least")
            which = "most" if up else "least" if is_mass else "fewest"
            return scope.say(f"list.{which}", noun=plural(unit))
    if (
        isinstance(key, x.FieldValue)
        and key.owner
        and not key.index
        and scope.can_say("list.has_highest")
    ):
        scope.writer.read.add(key.field)
        key = key.owner if _is_ordinal(key) and isinstance(key.owner, x.FieldValue) else key
        if key.owner and not relative_clauses.is_item(scope, item, key.owner):
            name, owner = (
                noun_phrases.field_name(scope, key.field),
                noun_phrases.term(scope, key.owner),
            )
            if not name.form:
                scope.writer.read.add(key.field)
                which = "list.has_highest" if up else "list.has_lowest"
                return relative_clauses.relative(
                    scope, found, scope.say(which, owner=owner, x=name, noun=fixed(name.one))
                )
    return relative_clauses.relative(
        scope, found, extreme(scope, "highest" if up else "lowest", key)
    )


def _most_of(scope: Scope, player: x.Local, up: bool, counted: x.Expression) -> Runs:
    """ "With the most gems in their bag", or "who controls the most regions"."""
    which, table = "most" if up else "fewest", "list"
    held = control.controlled(scope, counted)
    if held and relative_clauses.is_item(scope, player, held[1]):
        counted, table = held[0], "control"
    elif uses(player, counted) != 1 or not _is_in_a_zone_of(scope, player, counted):
        return ()
    own = scope.about(x.LocalValue(player, player.type))
    things = list_phrases.several(own, list_phrases.group(own, counted))
    if not things or list_phrases.ITEM in plain(things.plain):
        return ()
    return scope.say(f"{table}.{which}", noun=things)


def _is_in_a_zone_of(scope: Scope, player: x.Local, items: x.Expression) -> bool:
    while isinstance(items := scope.resolved(items), x.Filter):
        items = items.source
    zone = items.zone if isinstance(items, x.Contents) else None
    return isinstance(zone, x.FieldValue) and relative_clauses.is_item(scope, player, zone.owner)


def _is_ordinal(read: x.FieldValue) -> bool:
    """Whether it is the one number of a kind such as a rank, which is then itself high or low."""
    kind = read.field.owner
    numbers = [f for f in kind.all_fields() if isinstance(f.type, NumberType)] if kind else []
    return numbers == [read.field] and bool(kind and kind.parent and not kind.parent.parent)


def extreme(scope: Scope, which: str, value: x.Expression) -> Runs:
    """That `value` is the `highest` or the `lowest`."""
    name = noun_phrases.term(scope, value)
    return scope.say(f"list.{which}" if name.gender else f"list.neutral.{which}", x=name)


def ranked(scope: Scope, value: x.Expression, total: x.Total) -> x.Expression | None:
    """The list among whose items `total` is the highest or lowest that `value` is."""
    each = scope.resolved(total.source)
    if total.operator not in ("highest", "lowest") or not isinstance(each, x.Mapped):
        return None
    owners = (
        p for p in walk(value) if isinstance(p, x.Expression) and isinstance(p.type, ThingType)
    )
    alike = (_is_same(substituted(each.item, {each.local: owner}), value) for owner in owners)
    return scope.resolved(each.source) if any(alike) else None


def _is_same(one: x.Expression, other: x.Expression) -> bool:
    """Whether two expressions differ at most in the name of the item of a list that they count."""
    match one, other:
        case x.Total(operator, x.Filter() as first), x.Total(same, x.Filter() as second):
            test = substituted(
                second.condition, {second.local: x.LocalValue(first.local, first.local.type)}
            )
            return operator == same and evolve(second, local=first.local, condition=test) == first
    return one == other
