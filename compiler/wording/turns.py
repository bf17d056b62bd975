"""Loops that go round the table: "take turns, starting with the dealer"."""

from __future__ import annotations

from rulewright.compiler.dataflow.effects import assignments_in, effects_in
from rulewright.compiler.wording import (
    assignments,
    block_statements,
    clauses,
    directives,
    list_phrases,
    loops,
    noun_phrases,
    relative_clauses,
    rewrites,
    voice,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.lines import Line, led, under
from rulewright.compiler.wording.rich_text import Runs, styled
from rulewright.compiler.wording.scope import Scope, substituted, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve


def turn_taken(scope: Scope, who: x.Local, steps: s.Block) -> Phrase | None:
    """The phase called "a turn", if `steps` do nothing but have a player play it."""
    match steps:
        case (s.Do(phrase=phase, arguments=(x.LocalValue(local) as player,)),) if (
            local is who and phase.role == "phase" and noun_phrases.is_player(scope, player)
        ):
            shown = phase in scope.writer.anchors and not directives.mark(phase, "nothing")
            return phase if shown and block_statements.is_a_turn(scope, phase) else None
    return None


def link(scope: Scope, phase: Phrase, words: Runs) -> Name:
    scope.writer.mentioned.append(phase)
    return fixed(styled(words, "link", scope.writer.anchors[phase]))


def _first(scope: Scope, players: x.Expression) -> x.Expression | None:
    """With whom a list begins, if it is all the players in their order."""
    match scope.resolved(players):
        case x.AllOf(kind) if kind is scope.writer.program.standard["player"]:
            return x.Literal(kind.things[0].id, ThingType(kind))
        case x.Use(phrase, (first,)) if phrase.home.module == STANDARD:
            return first
    return None


def _parts(scope: Scope, loop: s.ForEach) -> tuple[x.Expression, x.Expression | None] | None:
    """Who begins a round of the table, and what a player must meet when their turn comes."""
    source, test = scope.resolved(loop.source), None
    while isinstance(source, x.Filter) and loop.tests_late and source.is_where:
        own = substituted(
            source.condition, {source.local: x.LocalValue(loop.local, loop.local.type)}
        )
        source, test = scope.resolved(source.source), x.Logic("and", own, test) if test else own
    first = _first(scope, source)
    return (first, test) if first else None


def one_each(scope: Scope, loop: s.ForEach) -> list[Line]:
    """ "Each player takes a turn, starting with the dealer", and what follows each turn."""
    turn, found = turn_taken(scope, loop.local, loop.body[:1]), _parts(scope, loop)
    if not (turn and found):
        return []
    every = list_phrases.determined(
        scope, evolve(list_phrases.group(scope, loop.source), start=()), "each"
    )
    said = scope.say("turns.each", who=every, x=link(scope, turn, scope.say("turns.one")))
    if scope.writer.program.player_counts[-1] > 1:
        said = (*said, *scope.say("list.from", x=noun_phrases.term(scope, found[0])))
    return _then(scope, loop, said, turn)


def _then(scope: Scope, loop: s.ForEach, lead: Runs, turn: Phrase | None) -> list[Line]:
    """`lead`, and then what a player does: after their `turn`, or else as their turn."""
    steps = loop.body[1:] if turn else loop.body
    if not steps:
        return [Line(lead, closed=True, follows_a_comma=True)]
    if uses(loop.local, steps):
        key = "turns.after_yours" if turn else "turns.on_yours"
        lines = voice.speaking_to(scope, loop.local, lambda you: block_statements.block(you, steps))
    else:
        key, lines = "turns.after_each", block_statements.block(scope, steps) if turn else None
    if not (lines and scope.can_say(key)):
        return []
    then = led(scope, scope.say(key), lines)[0]
    both = scope.say("sentences", first=fixed(lead), second=fixed(then.runs))
    return [evolve(then, runs=both, closed=True, subject="")]


def round_and_round(scope: Scope, step: s.Repeat) -> list[Line]:
    """A loop that only goes round the table, passing over the players who fail a test."""
    inner = rewrites.simplified(scope, step.body[0]) if len(step.body) == 1 else ()
    loop = inner[0] if len(inner) == 1 else None
    if not isinstance(loop, s.ForEach) or s.sealed_choices(loop) or not scope.can_say("turns.skip"):
        return []
    found, turn = _parts(scope, loop), turn_taken(scope, loop.local, loop.body[:1])
    leaves = any(isinstance(part, s.StopRepeating) for part in walk(loop.body))
    if not found or leaves or not block_statements.takes_time(loop.body):
        return []
    first, test = found
    if scope.writer.can_change(first, scope.known) and may_pass_on(scope, first, loop.body):
        return []
    start, word = noun_phrases.term(scope, first), scope.say("turns.word")
    turns = link(scope, turn, word) if turn else fixed(word)
    if step.times:
        if not noun_phrases.is_figure(n := noun_phrases.term(scope, step.times)) or test:
            return []
        said = scope.say("turns.counted", x=turns, first=start, n=noun_phrases.as_number(n))
    else:
        is_whole = step.until and not (test and _nobody_meets(scope, step.until, loop.local, test))
        key, long = "turns.rounds" if is_whole else "turns.on", loops.how_long(scope, step)
        said = scope.say(key, x=turns, first=start, lead=fixed(long))
    if test:
        everyone = list_phrases.Group(scope.sort(loop.local.type), personal=True)
        idle = relative_clauses.narrowed(scope, everyone, loop.local, x.Not(test))
        skip = scope.say("turns.skip", x=list_phrases.bare(scope, idle))
        said = scope.say("sentences", first=fixed(said), second=fixed(skip))
    return _then(scope, loop, said, turn)


def _nobody_meets(scope: Scope, until: x.Expression, who: x.Local, test: x.Expression) -> bool:
    """Whether `until` holds just when no player meets `test`. The rest of a round then has no
    turn in it, so it makes no difference when that is asked."""
    match until:
        case x.Quantified("no", x.Filter(x.AllOf(), local, met, False), _, x.Literal(1)):
            pass
        case x.Quantified("no", x.AllOf(), local, met) | x.Not(
            x.Quantified("some", x.AllOf(), local, met)
        ):
            pass
        case x.Quantified("every", x.AllOf(), local, unmet):
            met = x.Not(unmet)
        case _:
            return False
    met = substituted(met, {local: x.LocalValue(who, who.type)})
    one, other = ({*map(clauses.plainly, clauses.conjuncts(scope, e))} for e in (met, test))
    return one == other


def rotation(scope: Scope, let: s.Let, rest: s.Block) -> list[Line] | None:
    """A name that is given to a player, and passed to the left at the end of each pass of the loop
    that follows it: "take turns"."""
    match rest:
        case (s.Repeat(times=None, body=(*body, s.Assign() as last)) as loop, *after) if (
            assignments.passes_left(last) and uses(let.local, last.target)
        ) and scope.can_say("turns.steps"):
            moved = any(uses(let.local, change.target) for change in assignments_in(walk(*body)))
            if moved or uses(let.local, loop.until, *after):
                return None
            steps, first = tuple(body), noun_phrases.term(scope, let.value)
            long = fixed(loops.how_long(scope, loop))
            if turn := turn_taken(scope, let.local, steps):
                turns = link(scope, turn, scope.say("turns.word"))
                return [Line(scope.say("turns.on", x=turns, first=first, lead=long), closed=True)]
            orders = voice.speaking_to(
                scope, let.local, lambda you: block_statements.block(you, steps)
            )
            if orders:
                return [under(scope, scope.say("turns.steps", first=first, lead=long), orders)]
    return None


def may_pass_on(scope: Scope, first: x.Expression, steps: s.Block) -> bool:
    """Whether `steps` may change who is `first`, unless that is a track that they cannot reach."""
    if not isinstance(first, x.FieldValue) or first.owner or first.index:
        return True
    answers = [answer for thing in scope.writer.program.things if thing for answer in thing.answers]
    blocks, reached = [steps], set[Phrase]()
    for block in blocks:
        for effects in effects_in(walk(block)):
            if any(isinstance(t, x.FieldValue) and t.field is first.field for t in effects.changed):
                return True
            for phrase in {call.phrase for call in effects.calls} - reached:
                own = [answer.body for answer in answers if answer.event is phrase]
                blocks += [phrase.body, *own, *(reaction.body for reaction in phrase.reactions)]
                reached.add(phrase)
    return False
