"""The loop of `play` in which the players take their turns, as so many rounds or days."""

from __future__ import annotations

from functools import partial, reduce
from itertools import count

from rulewright.compiler.dataflow.effects import field_assignments_in
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.wording import (
    block_statements,
    clauses,
    comparisons,
    loops,
    noun_phrases,
    results,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.lines import Line, under
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Scope, plural
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.types import NUMBER
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve, frozen

_MOST_ROUNDS = 999
_ONE_MORE = ("+=", x.Literal(1, NUMBER))


@frozen
class Rounds:
    """The loop as it is `written`, and as it is `told`: without the step that moves on the
    `counter`, which is a track that always has the number of the round under way."""

    written: s.Repeat
    told: s.Repeat
    noun: Name
    counter: Field | None = None


def of_the_game(scope: Scope) -> Rounds | None:
    """The one loop of `play` that takes time, if one word can name each pass of it."""
    play = scope.writer.program.play
    repeats = (step for step in (play.body if play else ()) if isinstance(step, s.Repeat))
    long = [loop for loop in repeats if block_statements.takes_time(loop.body)]
    if len(long) != 1 or not scope.can_say("rounds.each"):
        return None
    loop = long[0]
    match loop.body:
        case (s.Do(phrase=phase, arguments=()),):
            title = scope.localizer.name(phase)
            return Rounds(loop, loop, title) if title.plain == title.a else None
    changes = (step for step in loop.body if isinstance(step, s.Assign))
    dates = [(step, name) for step in changes if (name := comparisons.date(scope, step.target))]
    if len(dates) == 1 and (counted := _counted(scope, loop, *dates[0])):
        return counted
    word = scope.say("rounds.noun" if len(loop.body) > 1 else "rounds.of_the_table")
    noun = scope.localizer.noun(word, "masculine" if len(loop.body) == 1 else None, common=True)
    program = scope.writer.program
    named = (*program.tracks, *(phrase for phrase in program.phrases if phrase.role == "phase"))
    words = {word for e in named for word in plain(scope.localizer.name(e).plain).lower().split()}
    if len(dates) == 1 and (dates[0][0].operator, dates[0][0].value) == _ONE_MORE:
        return Rounds(loop, loop, dates[0][1])
    titles = [scope.localizer.name(step.phrase) for step in loop.body if isinstance(step, s.Do)]
    has_a_name = any(scope.is_such("played", t) and not scope.is_such("stage", t) for t in titles)
    if (
        plain(noun.one) in words
        or (has_a_name and not any(isinstance(step, s.ForEach) for step in loop.body))
        or not _goes_round(scope, loop)
    ):
        return None
    return Rounds(loop, loop, noun)


def _goes_round(scope: Scope, loop: s.Repeat) -> bool:
    """Whether every player has a part in each pass."""
    parts = bodies_of(scope.writer.program).behind(tuple(walk(loop.body)), (s.Do,))
    return scope.writer.program.player_counts[-1] == 1 or any(
        isinstance(part, s.ForEach)
        and noun_phrases.is_player(scope, x.LocalValue(part.local, part.local.type))
        and block_statements.takes_time(part.body)
        for part in parts
    )


def _counted(scope: Scope, loop: s.Repeat, step: s.Assign, noun: Name) -> Rounds | None:
    """The rounds that `step` numbers from 1, if nothing else changes that number."""
    assert isinstance(step.target, x.FieldValue)
    play, field = scope.writer.program.play, step.target.field
    changes = [
        each for changed, each in field_assignments_in(scope.writer.parts) if changed is field
    ]
    first = field.initial(0)
    place = 0 if first == 0 else -1 if first == 1 else None
    if (step.operator, step.value) != _ONE_MORE or changes != [step] or place is None or not play:
        return None
    outside = bodies_of(scope.writer.program).behind(
        tuple(walk(*(other for other in play.body if other is not loop)))
    )
    resets = any(isinstance(part, s.ResetField) for part in scope.writer.parts)
    if loop.body[place] is not step or resets or step.target in outside:
        return None
    told = evolve(loop, body=tuple(other for other in loop.body if other is not step))
    ends = clauses.conjuncts(scope, loop.until, "or") if loop.until else []
    for end in ends:
        if times := _passes(scope, end, step.target, -place):
            others = [other for other in ends if other is not end]
            until = reduce(partial(x.Logic, "or"), others) if others else None
            told = evolve(told, times=x.Literal(times, NUMBER), until=until)
    times_ = told.times and scope.resolved(told.times)
    is_stuck = field.clamped and not (
        isinstance(times_, x.Literal) and times_.value <= getattr(field.type, "high", 0)
    )
    is_tested = told.until and step.target in walk(told.until)
    return None if is_tested or is_stuck else Rounds(loop, told, noun, field)


def _passes(scope: Scope, until: x.Expression, counter: x.FieldValue, first: int) -> int | None:
    """How often a loop runs if `until` only compares its `counter` with a figure."""
    is_denied = isinstance(until, x.Not)
    match until.operand if isinstance(until, x.Not) else until:
        case x.Compare(sign, left, right) if left == counter:
            if isinstance(limit := scope.resolved(right), x.Literal):
                last = min(getattr(counter.field.type, "high", _MOST_ROUNDS), _MOST_ROUNDS)
                for passes, value in zip(count(), range(first, last + 1)):
                    if results.TESTS[sign](value, limit.value) != is_denied:
                        return passes
    return None


def so_many(scope: Scope, rounds: Rounds) -> Name | None:
    """ "8 rounds", if that is how many there are."""
    n = rounds.told.times and noun_phrases.term(scope, rounds.told.times)
    if not (n and n.numeric and rounds.noun.many):
        return None
    return fixed(scope.say("amount", n=n, noun=rounds.noun))


def worded(scope: Scope, rounds: Rounds) -> list[Line]:
    """ "Play 8 rounds", and the steps of one. A loop of one step has better words elsewhere."""
    loop, noun = rounds.told, rounds.noun
    if len(rounds.written.body) == 1:
        return []
    if several := so_many(scope, rounds):
        lead = scope.say("phase.all", x=several)
        if loop.until:
            ends = block_statements.alternatives(scope, loop.until)
            lead = scope.say("rounds.or_fewer", n=several, noun=noun, clause=ends)
    elif loop.times or not noun.many:
        return []
    else:
        key = "rounds.whole" if loop.until else "rounds.endless"
        lead = scope.say(key, noun=plural(noun), lead=fixed(loops.how_long(scope, loop)))
    each = scope.say("rounds.each", lead=fixed(lead), x=noun, noun=fixed(noun.one))
    body = block_statements.flowing(scope, loop.body, block_statements.block(scope, loop.body))
    return [under(scope, each, body)]
