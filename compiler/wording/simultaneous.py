"""Choices that all players make at the same time, and what follows once they are revealed."""

from __future__ import annotations

from rulewright.compiler.wording import (
    block_statements,
    choice_idioms,
    choices,
    list_phrases,
    loops,
)
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.lines import Line, led, under
from rulewright.compiler.wording.rich_text import merged, plain, without_start
from rulewright.compiler.wording.scope import Scope, uses
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.value_classes import evolve


def at_the_same_time(scope: Scope, loop: s.ForEach) -> list[Line]:
    """Reads "At the same time, each player chooses in secret…", then what each does in turn."""
    asked = s.sealed_choices(loop)
    rest, last = loop.body[len(asked) :], asked[-1]
    if len(last.options) == 1:
        # The block of a choice that cannot be passed is only the start of the rest.
        rest = (*last.options[0].body, *rest)
        asked[-1] = evolve(last, options=(evolve(last.options[0], body=()),))
    found = list_phrases.group(scope, loop.source)
    inner, lines = list_phrases.introducing(scope, loop.local, found), list[Line]()
    if len(asked) == len(rest) == 1 and (both := choice_idioms.with_its_use(inner, asked[0], rest)):
        is_number = isinstance(asked[0].options[0].picks[0][0].type, NumberType)
        lines, rest = ([both], ()) if is_number else ([], rest)
    for choice in asked if not lines else ():
        more, inner = choices.choice(inner, evolve(choice, secret=True))
        lines += more
        inner = _as_chosen(inner, choice)
    each = list_phrases.determined(scope, evolve(found, start=()), "each")
    if len(lines) == 1 and (said := lines[0].predicate):
        runs = fixed(merged((*each.plain, " ", *said)))
        first = evolve(lines[0], runs=scope.say("together.lead", x=runs), closed=True, subject="")
    else:
        first = under(scope, scope.say("together.each", x=each), lines)
    reveal = Line(scope.say("together.revealed"), closed=True)
    opening = [first] if all(choice.secret for choice in asked) else [first, reveal]
    key = "such_in_turn" if found.relatives and scope.can_say("such_in_turn") else "in_turn"
    in_turn = fixed((*scope.say(key, x=each), *found.start), gender=each.gender)
    steps = block_statements.flowing(inner, rest, block_statements.block(inner, rest))
    if any(option.body for option in asked[-1].options):
        if not steps:
            who = fixed((*in_turn.plain, ",")) if "," in plain(in_turn.plain) else in_turn
            said_ = scope.say("together.carried_out", x=who)
            if scope.can_say("turns.from"):
                anyone = list_phrases.determined(scope, list_phrases.Group(found.noun), "each")
                lead = without_start(found.start, ", ") or scope.say("turns.from")
                said_ = scope.say(
                    "led", lead=fixed(lead), x=fixed(scope.say("together.carried_out", x=anyone))
                )
            return [*opening, Line(said_, closed=True)]
        steps.insert(0, Line(scope.say("together.carries_out", who=inner.names[loop.local])))
    elif steps and not uses(loop.local, rest) and scope.can_say("together.each_choice"):
        return [*opening, *led(inner, scope.say("together.each_choice"), steps)]
    elif (
        steps
        and not scope.card
        and (line := loops.each_does(inner, evolve(loop, body=rest), in_turn))
    ):
        return [*opening, line]
    lead = scope.say("for_each", x=list_phrases.called(inner, in_turn, loop.local))
    return [*opening, *led(inner, lead, steps)]


def _as_chosen(scope: Scope, choice: s.Choice) -> Scope:
    """With "the chosen card" for "the card", since other lines come before it is used."""
    for local, _ in choice.options[0].picks if len(choice.options) == 1 else ():
        scope = list_phrases.as_chosen(scope, local)
    return scope
