"""What narrows a list, as adjectives and relative clauses: "each tired player who has 3 coins"."""

from __future__ import annotations

import re
from functools import partial

from rulewright.compiler.wording import (
    clauses,
    control,
    list_phrases,
    noun_phrases,
    rankings,
)
from rulewright.compiler.wording.interpolation import Name, fixed, listed, together
from rulewright.compiler.wording.rich_text import Runs, edited, merged, plain, without_start
from rulewright.compiler.wording.scope import Scope, kind_of, substituted, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import ThingType, YesNoType
from rulewright.dsl.value_classes import evolve


def that(scope: Scope, noun: Name) -> Name:
    runs = (
        scope.say("list.that", x=noun, noun=fixed(noun.one)) if scope.can_agree(noun) else noun.the
    )
    return fixed(runs, gender=noun.gender)


def narrowed(
    scope: Scope, wide: list_phrases.Group, local: x.Local, condition: x.Expression
) -> list_phrases.Group:
    """The items of `wide` for which `condition` holds."""
    inner = with_item(scope, wide, local)
    narrow, tests = (
        evolve(wide, name=None, members=(), source=None),
        [_item_first(inner, local, test) for test in clauses.conjuncts(inner, condition)],
    )
    left_out = [name for test in tests if (name := _thing_left_out(inner, local, test))]
    if len(left_out) > 1 and scope.can_say("list.other_than"):
        tests = [test for test in tests if not _thing_left_out(inner, local, test)]
        others = scope.say("list.other_than", x=together(scope.localizer.language, left_out))
        narrow = evolve(narrow, relatives=(*narrow.relatives, others))
    if control.is_worded(scope):
        tested = {
            test: control.holder_tested(inner, local, _plainly(inner, test), "!=") for test in tests
        }
        yours = [test for test, who in tested.items() if scope.is_you(who)]
        free = [
            test for test, who in tested.items() if isinstance(who, x.Literal) and not who.value
        ]
        if yours and free:
            tests = [test for test in tests if test not in (*yours, *free)]
            narrow = evolve(narrow, relatives=(*narrow.relatives, scope.say("control.rival")))
    for test in tests:
        if narrow.noun == wide.noun and not (wide.among or wide.apart):
            if _sets_apart(inner, local, test):
                narrow = evolve(narrow, noun=_other(scope, wide.noun), apart=True)
                continue
            if noun := _narrower_noun(inner, local, test):
                narrow = evolve(narrow, noun=noun)
                continue
        if not (narrow.place or narrow.among) and (zone := _zone_holding(inner, local, test)):
            narrow = evolve(narrow, place=list_phrases.inside(scope, zone), zone=zone)
            continue
        leading = len(tests) == 1 and not (narrow.relatives or wide.adjectives)
        if short := (leading and rankings.superlative(inner, wide, local, test)) or _short_relative(
            inner, wide, local, test
        ):
            narrow = evolve(narrow, relatives=(*narrow.relatives, short))
            continue
        said = clauses.clause(inner, test).plain
        adjective = re.fullmatch(scope.localizer.language.grammar["adjective"], plain(said))
        has_room = len(narrow.adjectives) <= (narrow.beside and not narrow.place)
        is_other = narrow.apart or any(_sets_apart(inner, local, other) for other in tests)
        if (
            adjective
            and has_room
            and not is_other
            and not (isinstance(test, x.Compare) or wide.among)
        ):
            narrow = evolve(narrow, adjectives=(*narrow.adjectives, adjective[1]))
        else:
            narrow = evolve(narrow, relatives=(*narrow.relatives, relative(scope, wide, said)))
    return narrow


def _plainly(scope: Scope, test: x.Expression) -> x.Expression:
    """A denied comparison as one with "is not", and "is free" as the comparison that it means."""
    inner = scope.resolved(test.operand) if isinstance(test, x.Not) else None
    if (
        isinstance(inner, x.Use)
        and inner.phrase.home.module == STANDARD
        and inner.phrase.expression
    ):
        given = dict(zip(inner.phrase.parameters, inner.arguments, strict=True))
        inner = substituted(inner.phrase.expression, given)
    is_denial = isinstance(inner, x.Compare) and inner.operator == "=="
    return evolve(inner, operator="!=") if is_denial and isinstance(inner, x.Compare) else test


def is_item(scope: Scope, item: x.Local, e: x.Expression | None) -> bool:
    found = e and scope.resolved(e)
    return isinstance(found, x.LocalValue) and found.local is item


def _item_first(scope: Scope, item: x.Local, test: x.Expression) -> x.Expression:
    """Two cells are next to each other whichever is named first."""
    match test:
        case x.Not(inner):
            return x.Not(_item_first(scope, item, inner))
        case x.Use(phrase, (one, other), YesNoType()) if phrase.home.module == STANDARD:
            if (
                is_item(scope, item, other)
                and phrase.parameters[0].type == phrase.parameters[1].type
            ):
                return evolve(test, arguments=(other, one))
    return test


def _thing_left_out(scope: Scope, item: x.Local, test: x.Expression) -> Name | None:
    """The one named thing that `test` says the item is not."""
    match test:
        case x.Compare("!=", one, other) if is_item(scope, item, one) and scope.thing(other):
            return noun_phrases.piece(scope, other)
    return None


def _narrower_noun(scope: Scope, item: x.Local, test: x.Expression) -> Name | None:
    """ "An action" for a card that is an action, and "a Curse" for one that is a copy of Curse."""
    if isinstance(test, x.IsKind) and is_item(scope, item, test.thing):
        return scope.localizer.name(test.kind)
    if isinstance(test, x.Contains) and is_item(scope, item, test.item):
        copy = clauses.named_copies(scope, scope.resolved(test.source))
        return (
            noun_phrases.copies_name(scope, scope.writer.program.thing(copy.value))
            if copy
            else None
        )
    return None


def _zone_holding(scope: Scope, item: x.Local, test: x.Expression) -> Name | None:
    if isinstance(test, x.Contains) and is_item(scope, item, test.item):
        source = scope.resolved(test.source)
        if isinstance(source, x.Contents) and not uses(item, source):
            return noun_phrases.term(scope, source.zone)
    return None


def _short_relative(
    scope: Scope, wide: list_phrases.Group, item: x.Local, test: x.Expression
) -> Runs:
    """ "Of the suit led", "other than you", or "that is red or is wild"."""
    match test:
        case x.Compare("==", x.FieldValue(field, owner, None, ThingType()), value) if (
            is_item(scope, item, owner) and not uses(item, value) and field.home.module != STANDARD
        ):
            name, noun = noun_phrases.term(scope, value), noun_phrases.field_name(scope, field)
            is_track = isinstance(value, x.FieldValue) and not value.owner
            is_sort = isinstance(value, x.LocalValue) and not noun_phrases.is_player(scope, value)
            if (is_track or is_sort) and plain(noun.one) in plain(name.plain):
                scope.writer.read.add(field)
                return scope.say("list.of", x=name)
        case x.Compare("!=", owner, other) if is_item(scope, item, owner) and not uses(item, other):
            is_something = scope.thing(other) or not isinstance(scope.resolved(other), x.Literal)
            if kind_of(item.type) and is_something and scope.can_say("list.other_than"):
                return scope.say("list.other_than", x=noun_phrases.piece(scope, other))
    said = predicate(scope, wide, item, test)
    return said and relative(scope, wide, merged((list_phrases.ITEM, " ", *said)))


def predicate(scope: Scope, found: list_phrases.Group, item: x.Local, test: x.Expression) -> Runs:
    """ "Is out or is the host", if the item is the subject of each part of `test` and no more."""
    inner = with_item(scope, found, item)
    for word, other in (("or", "and"), ("and", "or")):
        parts = clauses.conjuncts(inner, test, word)
        if len(parts) < 2 or any(len(clauses.conjuncts(inner, part, other)) > 1 for part in parts):
            continue
        said = [
            without_start(clauses.clause(inner, part).plain, list_phrases.ITEM + " ") or ()
            for part in parts
        ]
        if all(said) and not any(list_phrases.ITEM in plain(runs) for runs in said):
            return listed(scope.localizer.language, said, word)
    return ()


def _sets_apart(scope: Scope, item: x.Local, test: x.Expression) -> bool:
    """Whether it only leaves out the one such thing that the rule has spoken of so far."""
    if not isinstance(test, x.Compare) or test.operator != "!=" or not kind_of(item.type):
        return False
    sides = {scope.resolved(test.left), scope.resolved(test.right)}
    alike = {x.LocalValue(local, local.type) for local in scope.names if local.type == item.type}
    is_this = scope.card is not None and scope.card in map(scope.thing, sides)
    return sides == alike or (is_this and len(alike) == 1 and alike < sides)


def _other(scope: Scope, noun: Name) -> Name:
    many = noun.many and scope.say("list.others", noun=fixed(noun.many))
    other = scope.localizer.noun(scope.say("list.other", noun=fixed(noun.one)), noun.gender)
    another = scope.say("another", noun=fixed(noun.one, gender=noun.gender))
    return evolve(other, a=another, many=many)


def with_item(scope: Scope, wide: list_phrases.Group, local: x.Local) -> Scope:
    """An item of an outer list that is still being worded is no longer the nearest one."""
    outer = {
        other: that(scope, scope.sort(other.type))
        for other, name in scope.names.items()
        if name.plain == (list_phrases.ITEM,) and other is not local
    }
    item = fixed((list_phrases.ITEM,), gender=wide.noun.gender)
    # "Their" could mean the item, if that is a player or the language has one word for "its".
    is_clear = not (wide.personal or scope.localizer.language.grammar["genders"])
    subject = scope.subject if is_clear else None
    return evolve(scope, names={**scope.names, **outer, local: item}, subject=subject, topic=None)


def relative(scope: Scope, wide: list_phrases.Group, said: Runs) -> Runs:
    """From "ITEM is free" to "that is free", or from "the row of ITEM is 6" to "whose row…"."""
    language, head = scope.localizer.language, said[0] if said else ""
    for pattern, replacement in language.grammar["relatives"]:
        if isinstance(head, str) and re.match(pattern, head):
            said = (re.sub(pattern, replacement, head, count=1), *said[1:])
            break
    else:
        said = scope.say("list.such_that", x=wide.noun, clause=fixed(said))
    for impersonal, personal in language.grammar["personal"].items() if wide.personal else ():
        if (rest := without_start(said, impersonal)) is not None:
            said = (personal, *rest)
    for pattern, replacement in language.grammar["owned_by_a_player"] if wide.personal else ():
        said = tuple(edited(run, partial(re.sub, pattern, replacement)) for run in said)
    runs: Runs = ()
    own = scope.localizer.noun(wide.noun.the) if wide.among else wide.noun
    for run in said:
        pieces = run.split(list_phrases.ITEM) if isinstance(run, str) else [run]
        for place, piece in enumerate(pieces):
            item = that(scope, own).plain if place else ()
            runs = merged((*language.join(runs, item), piece))
    return runs
