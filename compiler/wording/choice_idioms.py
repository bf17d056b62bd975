"""Choices that a rulebook says together with the step after them or the loop around them."""

from __future__ import annotations

from rulewright.compiler.wording import (
    choices,
    directives,
    list_phrases,
    noun_phrases,
    pronouns,
    stocks,
)
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Scope, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve


def with_its_use(scope: Scope, choice: s.Step, rest: s.Block) -> Line | None:
    """ "Choose your bid, from 0 to 5" or "gain 1 resource of your choice", for a choice that only
    the first step of `rest` uses."""
    match choice, rest[:1]:
        case (
            s.Choice(
                several=None, options=(s.Option(picks=((local, source),), condition=None, body=()),)
            ) as asked,
            (s.Assign(target=x.FieldValue(owner=owner) as target) as change,),
        ) if owner and asked.chooser and scope.resolved(owner) == scope.resolved(asked.chooser):
            if uses(local, rest) != 1 or directives.mark(target.field, "nothing"):
                return None
            # A secret choice would be given away by a count that everybody sees.
            if (asked.secret and not target.field.secret) or not scope.can_say("choose.value"):
                return None
            chosen, source = x.LocalValue(local, local.type), scope.resolved(source)
            if isinstance(source, x.Counting) and (change.operator, change.value) == ("=", chosen):
                return _value(scope, asked, target, source)
            is_any_sort = isinstance(source, x.AllOf) and source.kind is target.field.axis
            if is_any_sort and change.operator == "+=" and target.index == chosen:
                return None if asked.secret else _resource(scope, owner, change)
        case (
            s.Choice(
                secret=False,
                several=None,
                options=(s.Option(picks=((local, x.AllOf() as among),), condition=None, body=()),),
            ) as asked,
            (
                s.Assign(
                    target=x.FieldValue(owner=None, index=None) as track, value=x.LocalValue(picked)
                ),
            ),
        ) if (
            picked is local
            and uses(local, rest) == 1
            and not directives.mark(track.field, "nothing")
        ):
            if scope.can_say("choose.as"):
                one = list_phrases.determined(scope, list_phrases.group(scope, among), "a")
                what = scope.say("choose.as", x=one, role=noun_phrases.field(scope, track))
                return choices.chooses(scope, asked.chooser, fixed(what), "must", asked.sealed)
    return None


def _value(scope: Scope, choice: s.Choice, target: x.FieldValue, among: x.Counting) -> Line:
    own = pronouns.about(scope, choice.chooser, target, among)
    low, high = noun_phrases.term(own, among.low), noun_phrases.term(own, among.high)
    what = scope.say("choose.value", x=noun_phrases.field(own, target), low=low, high=high)
    return choices.chooses(
        scope, choice.chooser, fixed(what), "must", choice.secret or choice.sealed
    )


def _resource(scope: Scope, owner: x.Expression, change: s.Assign) -> Line | None:
    held, number = change.target, scope.resolved(change.value)
    if not (stocks.is_by_sort(held, scope) and held.index and isinstance(number, x.Literal)):
        return None
    scope.writer.read.add(held.field)
    sort, who = scope.sort(held.index.type), noun_phrases.term(scope, owner)
    some = noun_phrases.amount(scope, number, sort)
    if number.value != 1:
        some = fixed(scope.say("stock.alike", x=some))
    some = fixed(scope.say(f"stock.{'your' if scope.is_you(owner) else 'their'}_choice", x=some))
    return Line(scope.say("stock.add", who=who, x=some), subject=plain(who.plain))


def repeated(scope: Scope, loop: s.Repeat) -> list[Line]:
    """A loop of nothing but a choice of yours: "take 2 actions", "as often as you like"."""
    match loop:
        case s.Repeat(until=None, body=(s.Choice(several=None, secret=False) as choice,)) if (
            scope.is_you(choice.chooser) and not scope.listening and scope.can_say("repeat.any")
        ):
            if len(choice.options) > 1 and all(option.label for option in choice.options):
                return _counted(scope, loop.times, choice) if loop.times else _open(scope, choice)
    return []


def going_on(loop: s.Repeat) -> s.Option | None:
    """The option that does nothing in a choice that ends a pass, where its one other option ends
    the loop. To take it is to start again."""
    last = loop.body[-1:] if len(loop.body) > 1 and not (loop.times or loop.until) else ()
    while last and isinstance(last[0], s.If):
        last = (last[0].otherwise or last[0].then)[-1:]
    match last:
        case (s.Choice(several=None, options=(one, other)),):
            idle, ending = (one, other) if choices.is_idle(one) else (other, one)
            leaves = ending.body and isinstance(ending.body[-1], s.StopRepeating | s.Stop)
            return idle if leaves and choices.is_idle(idle) else None
    return None


def _leaves(option: s.Option) -> int:
    return sum(isinstance(part, s.Stop | s.StopRepeating) for part in walk(option.body))


def _listed(scope: Scope, choice: s.Choice, options: list[s.Option]) -> tuple[Line, ...]:
    offered = (option for option in options if choices.can_be_offered(scope, option))
    return tuple(choices.option(scope, option, choice.chooser, False) for option in offered)


def _counted(scope: Scope, times: x.Expression, choice: s.Choice) -> list[Line]:
    n = noun_phrases.term(scope, times)
    if not noun_phrases.is_figure(n) or any(map(_leaves, choice.options)):
        return []
    lines = _listed(scope, choice, list(choice.options))
    return [Line(scope.say("repeat.actions", n=n), lines, options=True)]


def _open(scope: Scope, choice: s.Choice) -> list[Line]:
    """The options that go on, then those that end the loop, unless that is all that one does."""
    going_on = [option for option in choice.options if not _leaves(option)]
    last = [option for option in choice.options if _leaves(option)]
    if not all(_leaves(o) == 1 and isinstance(o.body[-1], s.StopRepeating) for o in last):
        return []
    last = [evolve(option, body=option.body[:-1]) for option in last]
    only_stops = len(last) == 1 and not (last[0].body or last[0].picks or last[0].condition)
    if not going_on or not (only_stops or len(last) > 1):
        return []
    lines = _listed(scope, choice, going_on)
    free = Line(scope.say("repeat.any" if len(lines) > 1 else "repeat.freely"), lines, options=True)
    if only_stops:
        return [free]
    return [free, Line(scope.say("repeat.last"), _listed(scope, choice, last), options=True)]
