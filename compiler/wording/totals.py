"""Counts and sums of a list: "the total worth of the cards in your hand"."""

from __future__ import annotations

from rulewright.compiler.wording import (
    list_phrases,
    noun_phrases,
)
from rulewright.compiler.wording.interpolation import Name, fixed, together
from rulewright.compiler.wording.rich_text import Runs
from rulewright.compiler.wording.scope import Scope, plural, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.value_classes import evolve


def total(scope: Scope, e: x.Total) -> Name:
    if e.operator == "sum" and (added := _sum_of_field(scope, scope.resolved(e.source))):
        return added
    if sets := complete_sets(scope, e, "sets.count"):
        return sets
    if e.operator in ("highest", "lowest") and (most := _extreme(scope, e)):
        return most
    found = (
        counted(scope, e.source) if e.operator == "count" else list_phrases.group(scope, e.source)
    )
    if e.operator != "count":
        return fixed(
            scope.say(f"number.{e.operator}", x=list_phrases.whole(scope, found)),
            gender="masculine",
        )
    is_named = found.name and isinstance(found.source, x.LocalValue) and not found.among
    if not is_named and (bare := list_phrases.several(scope, found)):
        return fixed(scope.say("number.count", x=bare), gender="masculine")
    if found.name:
        return fixed(scope.say("number.count", x=found.name), gender="masculine")
    return fixed(
        scope.say("number.tally", x=list_phrases.determined(scope, found, "each")),
        gender="masculine",
    )


def complete_sets(scope: Scope, e: x.Total, key: str) -> Name | None:
    """The sentence `key` for the sets of one thing of each family, if `e` is how many there are:
    the lowest of the numbers of things that each family has in one zone."""
    each = scope.resolved(e.source)
    if not (e.operator == "lowest" and isinstance(each, x.Mapped) and scope.can_say(key)):
        return None
    match scope.resolved(each.source), scope.resolved(each.item):
        case x.AllOf(kind), x.Total(
            "count",
            x.Filter(
                x.Contents(zone),
                thing,
                x.Compare(
                    "==", x.FieldValue(field, x.LocalValue(owner), None), x.LocalValue(family)
                ),
            ),
        ):
            if (owner, family) == (thing, each.local) and not uses(family, zone):
                scope.writer.read.add(field)
                place = fixed(list_phrases.inside(scope, noun_phrases.term(scope, zone)))
                said = scope.say(
                    key,
                    x=scope.sort(thing.type),
                    family=fixed(noun_phrases.field_name(scope, field).one),
                    place=place,
                )
                return fixed(said, gender="masculine") if field.type == ThingType(kind) else None
    return None


def _extreme(scope: Scope, e: x.Total) -> Name | None:
    """ "The highest score among the players"."""
    match scope.resolved(e.source):
        case x.Mapped(owners, each, x.FieldValue(field, x.LocalValue(owner), None)) if (
            owner is each
        ):
            scope.writer.read.add(field)
            name = scope.localizer.name(field)
        case x.Mapped(owners, each, x.Use(phrase, (x.LocalValue(owner),))) if owner is each:
            if (had := noun_phrases.what_is_had(scope, phrase)) is None:
                return None
            name = had
        case _:
            return None
    if name.form:
        name = scope.localizer.noun(scope.say("number.count", x=plural(name)))
    if not (scope.can_agree(name) and scope.can_say("number.top.highest")):
        return None
    among = list_phrases.whole(scope, list_phrases.group(scope, owners))
    runs = scope.say(f"number.top.{e.operator}", x=name, noun=fixed(name.one), things=among)
    return fixed(runs, gender=name.gender)


def counted(scope: Scope, items: x.Expression) -> list_phrases.Group:
    """A list of which a rule asks how many items it has. "The cards in each player's hand" would
    be counted hand by hand, so those are "in all the players' hands"."""
    match scope.resolved(items):
        case x.Mapped(
            x.AllOf(kind), each, x.Contents(x.FieldValue(field, x.LocalValue(owner), None))
        ) if owner is each and kind is scope.writer.program.standard["player"]:
            zones = noun_phrases.field_name(scope, field)
            if zones.many and scope.can_agree(zones) and scope.can_say("list.in_all"):
                place = scope.say(
                    "list.in_all", noun=plural(zones), x=plural(scope.localizer.name(kind))
                )
                return list_phrases.Group(scope.sort(items.type), place)
    return list_phrases.group(scope, items)


def _summed_field(items: x.Expression) -> Field | None:
    match items:
        case x.Mapped(_, local, x.FieldValue(field, x.LocalValue(owner), None)) if owner is local:
            return field
    return None


def _sum_of_field(scope: Scope, items: x.Expression, things: Name | None = None) -> Name | None:
    """ "The total worth of the cards in your hand"."""
    match items:
        case x.Mapped(zones, zone, x.Mapped(x.Contents() as held) as inner) if not uses(
            zone, inner.item
        ):
            items = evolve(inner, source=x.Mapped(zones, zone, held, held.type))
    field = _summed_field(items)
    if not (field and isinstance(items, x.Mapped) and scope.can_say("number.total_of")):
        return None
    name, found = scope.localizer.name(field), list_phrases.group(scope, items.source)
    if not (found.name or list_phrases.several(scope, found)):
        return None
    scope.writer.read.add(field)
    if name.form:
        if found.personal or not scope.can_say("number.all_on"):
            return None
        bearers = things or list_phrases.whole(scope, found)
        return fixed(
            scope.say("number.all_on", noun=plural(name), things=bearers), gender="masculine"
        )
    if name.many and not scope.is_such("adds_up", name) and scope.can_say("number.sum_of"):
        bearers = things or list_phrases.whole(scope, found)
        return scope.localizer.noun(scope.say("number.sum_of", noun=plural(name), things=bearers))
    runs = scope.say(
        "number.total_of",
        x=name,
        noun=fixed(name.one),
        things=things or list_phrases.whole(scope, found),
    )
    return fixed(runs, gender=name.gender)


def sum_over_zones(scope: Scope, e: x.Arithmetic) -> Runs:
    """ "The total worth of the cards in your hand and your deck", for a sum of such totals."""
    added: list[x.Expression] = [e]
    while isinstance(first := scope.resolved(added[0]), x.Arithmetic) and first.operator == "+":
        added[:1] = first.left, first.right
    lists, zones = [], []
    for part in map(scope.resolved, added):
        match part:
            case x.Total("sum", x.Mapped(x.Contents(zone)) as items) if _summed_field(items):
                lists.append(items)
                zones.append(noun_phrases.term(scope, zone))
            case _:
                return ()
    if len({(_summed_field(items), items.source.type) for items in lists}) > 1:
        return ()
    places = together(scope.localizer.language, zones)
    found = list_phrases.Group(
        scope.sort(lists[0].source.type), scope.say("list.in", zone=places), zone=places
    )
    total = _sum_of_field(scope, lists[0], list_phrases.whole(scope, found))
    return total.plain if total else ()
