"""The highest and the lowest of a list: "the player with the most coins (in a tie, the first)"."""

from __future__ import annotations

from attrs import evolve

from rulewright.compiler.wording import (
    comparisons,
    list_phrases,
    noun_phrases,
    piles,
    relative_clauses,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.rich_text import Runs
from rulewright.compiler.wording.scope import Scope, plural, substituted, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.program.walk import walk


def best(scope: Scope, e: x.Best) -> Name:
    found, first = list_phrases.group(scope, e.source), None
    source = scope.resolved(e.source)
    if e.settled and isinstance(source, x.Use) and found.start and scope.can_say("list.first_from"):
        found, first = evolve(found, start=()), noun_phrases.term(scope, source.arguments[0])
    inner = relative_clauses.with_item(scope, found, e.local)
    ranks = [_rank(inner, found, e.local, up, key) for up, key in e.keys]
    if found.relatives and list_phrases.several(scope, found) and scope.can_say("list.best_among"):
        the_one = fixed(scope.say("list.the_one", x=found.noun, relative=fixed(ranks[0])))
        runs = scope.say("list.best_among", x=the_one, list=list_phrases.whole(scope, found))
        name = fixed(runs, gender=found.noun.gender)
    else:
        name = list_phrases.determined(
            scope, evolve(found, relatives=(*found.relatives, ranks[0]), members=()), "the"
        )
    ties = [scope.say("list.the_one", x=found.noun, relative=fixed(next_)) for next_ in ranks[1:]]
    if first:
        ties.append(scope.say("list.first_from", x=found.noun, first=first))
    elif e.settled:
        seated = found.personal and isinstance(scope.resolved(e.source), x.AllOf)
        ties.append(scope.say(f"list.{'first_seat' if seated else 'the_first'}", x=found.noun))
    if not ties:
        return name
    chain = ties[0]
    for tie in ties[1:]:
        chain = scope.say("then", first=fixed(chain), second=fixed(tie))
    return fixed(scope.say("list.tie", x=name, ties=fixed(chain)), gender=name.gender)


def leader(scope: Scope, winners: x.Expression) -> Name | None:
    """ "The player with the most coins", if `winners` are all who tie for the lead in something."""
    e = scope.resolved(winners)
    if not isinstance(e, x.Filter) or e.stops or not scope.can_say("end.best"):
        return None
    wide = list_phrases.group(scope, e.source)
    rank = superlative(relative_clauses.with_item(scope, wide, e.local), wide, e.local, e.condition)
    if not rank or wide.among or (wide.relatives and not scope.can_say("list.best_of")):
        return None
    if wide.relatives:
        the_one = fixed(scope.say("list.the_one", x=wide.noun, relative=fixed(rank)))
        among = list_phrases.whole(scope, wide)
        return fixed(scope.say("list.best_of", x=the_one, list=among), gender=wide.noun.gender)
    return list_phrases.determined(scope, evolve(wide, relatives=(rank,), members=()), "the")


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
    if (
        isinstance(key, x.FieldValue)
        and not key.index
        and relative_clauses.is_item(scope, item, key.owner)
    ):
        scope.writer.read.add(key.field)
        if comparisons.is_counted(key, unit := scope.localizer.name(key.field)):
            return scope.say(f"list.{'most' if up else 'fewest'}", noun=plural(unit))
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
    alike = (substituted(each.item, {each.local: owner}) == value for owner in owners)
    return scope.resolved(each.source) if any(alike) else None
