"""Finds rules, options and steps that can never run, where no missing thing already says why."""

from collections.abc import Iterator
from itertools import pairwise

from rulewright.compiler.checks.naming import named
from rulewright.compiler.checks.static.reachability import Reachability
from rulewright.compiler.dataflow.effects import InnerBlock, calls_in, effects_in, effects_of
from rulewright.compiler.dataflow.rule_index import Bodies, Body
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.rules import Answer, Phrase, Reaction
from rulewright.dsl.program.walk import walk
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen

_NOT_REACHED = Message("static.step-not-reached")
_ALL_STOPS = Message("static.ending-stops-all")


@frozen
class DeadCode:
    """This is a finding, with the steps that never run because of it."""

    diagnostic: Diagnostic
    steps: s.Block


def dead_rules(live: Reachability, lost: set[Entity]) -> Iterator[DeadCode]:
    story, bodies = live.story, live.story.bodies
    asked = walk(*(question.body for question in bodies.program.questions))
    parts = (*asked, *(part for body in bodies.all for part in body.parts))
    used = {call.phrase for call in calls_in(parts)} | {bodies.program.play}
    blocked = {k.span for k in story.links if k.verb == "needs" and k.fact.subject in lost}
    overridden = {b.source.replaces for b in bodies.all if isinstance(b.source, Phrase)}
    for body in bodies.all:
        source = body.source
        if not bodies.must_be_used(source.home) or source.span in blocked or source in overridden:
            continue
        if body.owners and all(_lies_in(owner, lost) for owner in body.owners):
            continue
        if isinstance(source, Phrase) and source not in used and not source.replaces:
            if body.steps:
                message = Message("static.unused-phrase", role=source.role, name=named(source))
                yield _never(message, source.span, body.steps)
        elif not live.never_runs(body.steps):
            yield from _dead_steps(live, body.steps, blocked)
        elif not isinstance(source, Phrase) and not _depends_on_settings(live, body.condition):
            yield from _dead_answer(body, bool(lost))


def past_an_ending(bodies: Bodies) -> Iterator[Diagnostic]:
    """What needs no game to be seen, for a ruleset that cannot be played alone."""
    for body in (body for body in bodies.all if bodies.is_own(body.source.home)):
        inner = (block.steps for effects in effects_in(body.parts) for block in effects.blocks)
        for before, step in (pair for block in (body.steps, *inner) for pair in pairwise(block)):
            if effects_of(before).leaves == "game":
                yield _never(_NOT_REACHED, step.span, (step,), _ALL_STOPS).diagnostic


def tested_twice(bodies: Bodies) -> Iterator[Diagnostic]:
    """An `else if` that asks what an earlier branch of its chain has asked."""
    own = (body for body in bodies.all if bodies.is_own(body.source.home))
    for first in (part for body in own for part in body.parts if isinstance(part, s.If)):
        later = first
        while later.otherwise and isinstance(following := later.otherwise[0], s.If):
            if (later := following).condition == first.condition:
                message, related = (
                    Message("static.never-holds"),
                    Related(first.span, Message("static.asked-here")),
                )
                hint = Message("static.same-as-earlier")
                found = _never(message, later.span, later.then, hint).diagnostic
                yield evolve(found, related=(related,))


def no_winner(live: Reachability) -> Iterator[Diagnostic]:
    """A contest that no step lets a player win. A victory that is lost is told by its name."""
    story, bodies, program = live.story, live.story.bodies, live.story.bodies.program
    play, parts = program.play, [part for body in bodies.all for part in body.parts]
    ends = [part for part in parts if isinstance(part, s.Finish)]
    has_own = any(bodies.must_be_used(victory.home) for victory in story.victories)
    if len(program.players) < 2 or not play or not ends or has_own:
        return
    victories, losers = {ending.id for ending in story.victories}, list(program.players)
    for end in ends:
        match end:
            case s.Finish(winners=x.Literal(value=winner)):
                losers = [player for player in losers if player.id != winner]
            case s.Finish(winners=None, ending=x.Literal(value=ending)) if ending not in victories:
                pass
            case _:
                return
    if losers and not _is_a_sketch(bodies, play, ends):
        message = Message("static.nobody-can-win")
        if len(losers) < len(program.players):
            message = Message("static.cannot-win", name=named(losers[0]))
        span, hint = play.span, Message("static.no-step-wins")
        if not bodies.is_own(play.home):
            span, hint = program.root.span, Message("static.no-victory")
        yield Diagnostic("unreachable", message, span, "warning", hint)


def _is_a_sketch(bodies: Bodies, play: Phrase, ends: list[s.Finish]) -> bool:
    """Nobody takes turns yet, or all that they do is in `play`, whose last step is the only end."""
    loops = (p.body for body in bodies.all for p in body.parts if isinstance(p, s.Repeat))
    turns = {
        part.span
        for loop in loops
        for part in bodies.behind(tuple(walk(loop)))
        if isinstance(part, s.Choice)
    }
    in_play = {part.span for part in walk(play.body) if isinstance(part, s.Choice)}
    return not turns or (turns <= in_play and ends == list(play.body[-1:]))


def _dead_answer(body: Body, other_cause: bool) -> Iterator[DeadCode]:
    source, owners = body.source, body.owners
    owner = named(owners[0]) if len(owners) == 1 else None
    if isinstance(source, Reaction) and not other_cause:
        message = (
            Message("static.own-never-fires", name=owner)
            if owner
            else Message("static.never-fires")
        )
        hint = Message("static.never-as-asked", name=named(source.phrase))
        yield _never(message, source.span, body.steps, hint)
    elif isinstance(source, Answer) and not (other_cause and not owners[0].parent):
        heading = " ".join(source.event.heading.words) if source.event.heading else ""
        if not heading:
            message = Message("static.body-never-happens", name=named(owners[0]))
        elif owner:
            message = Message("static.own-heading-never-happens", heading=heading, name=owner)
        else:
            message = Message("static.heading-never-happens", heading=heading)
        yield _never(message, source.span, body.steps)


def _dead_steps(live: Reachability, steps: s.Block, blocked: set[Span]) -> Iterator[DeadCode]:
    for place, (before, step) in enumerate(pairwise(steps), 1):
        earlier = effects_of(before)
        never_returns = earlier.calls and before.span in live.ran - blocked
        is_skipped = effects_of(step).has_node and step.span not in live.ran
        if earlier.leaves or (never_returns and is_skipped):
            hint = _ALL_STOPS if earlier.leaves == "game" else None
            yield _never(_NOT_REACHED, step.span, steps[place:], hint)
            break
    for step in steps:
        for inner in effects_of(step).blocks:
            if isinstance(step, s.Choice):
                is_dead = len(step.options) > 1 and inner.span not in live.offered
            else:
                is_dead = live.never_runs(inner.steps)
            if not is_dead:
                yield from _dead_steps(live, inner.steps, blocked)
            elif inner.span in blocked or _depends_on_settings(live, inner.condition):
                continue
            elif (message := _why_skipped(step, inner)) and _is_tested(live, step, steps):
                yield _never(message, inner.span, inner.steps)


def _is_tested(live: Reachability, step: s.Step, steps: s.Block) -> bool:
    """A condition that is settled before play has no node: it is tested if what precedes runs."""
    if isinstance(step, s.Choice):
        return step.span in live.ran
    earlier = [one for one in steps[: steps.index(step)] if effects_of(one).has_node]
    return step.span in live.ran or not any(
        one.span not in live.ran or effects_of(one).leaves == "game" for one in earlier
    )


def _why_skipped(step: s.Step, inner: InnerBlock) -> Message | None:
    if isinstance(step, s.Choice):
        return Message("static.never-offered")
    if inner.condition is None:
        return None
    always = Message("static.always-holds")
    return Message("static.never-holds") if inner.holds else always


def _depends_on_settings(live: Reachability, condition: x.Expression | None) -> bool:
    """Another `--set` might bring it to life."""
    parts = live.story.bodies.behind(tuple(walk(condition)))
    return any(isinstance(part, x.SettingValue) for part in parts)


def _lies_in(thing: Thing | None, lost: set[Entity]) -> bool:
    return thing is not None and (thing in lost or _lies_in(thing.parent, lost))


def _never(message: Message, span: Span, steps: s.Block, hint: Message | None = None) -> DeadCode:
    return DeadCode(Diagnostic("never-happens", message, span, "warning", hint), steps)
