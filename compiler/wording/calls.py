"""One use of an effect, an event or a phase: in its own words, or with its steps in its place."""

from __future__ import annotations

import re

from rulewright.compiler.wording import (
    block_statements,
    directives,
    noun_phrases,
    rewrites,
    second_person,
)
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.lines import Line, under
from rulewright.compiler.wording.printed_parts import is_self_evident, is_spelt_out
from rulewright.compiler.wording.rich_text import Runs, Style, capitalised, plain, styled
from rulewright.compiler.wording.scope import Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.text import Slot
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve

_DEEPEST_EXPLANATION = 2


def call(scope: Scope, step: s.Do) -> list[Line]:
    phrase, writer = step.phrase, scope.writer
    if directives.mark(phrase, "nothing"):
        return []
    if _is_replaced_by_its_steps(scope, phrase):
        body = _steps_in_place(scope, step)
        # A reaction speaks of the phrase by its words, so those must be there to be read.
        return _under_its_words(scope, step, body) if phrase.reactions else body
    if _is_explained_in_place(scope, step) and (inlined := _explained_in_place(scope, step)):
        return inlined
    heading = phrase.heading and phrase.heading.wording
    if heading and phrase.subject and not phrase.body and block_statements.reads_as_written(phrase):
        subject = noun_phrases.term(scope, step.arguments[phrase.parameters.index(phrase.subject)])
        words = fixed(noun_phrases.worded(scope, heading))
        answer = [Line(scope.say("answer", x=subject, heading=words))]
        return _under_its_words(scope, step, answer) if phrase.reactions else answer
    if phrase.role != "phase" or block_statements.has_own_words(scope, phrase):
        runs = noun_phrases.used(scope, phrase, step.arguments)
        return [Line(styled(runs, "link", writer.anchors[phrase]), subject=_subject(scope, step))]
    return [_phase(scope, step)]


def answered(scope: Scope, event: Phrase) -> list[Line]:
    """What follows an event's own steps: "do what it says under “When played”"."""
    things = filter(None, scope.writer.program.things)
    is_answered = any(answer.event is event for thing in things for answer in thing.answers)
    if not (is_answered and event.heading and event.subject) or event.explanation:
        return []
    wording, bare = event.heading.wording, " ".join(event.heading.words)
    heading = noun_phrases.worded(scope, wording) if wording else (bare,) if bare else ()
    if scope.topic is event.subject:
        adds = plain(heading).lower() not in plain(scope.say("answer_all")).split()
        key = "answer_own" if heading and adds else "answer_all"
        return [Line(scope.say(key, heading=fixed(heading)))]
    thing = noun_phrases.term(scope, x.LocalValue(event.subject, event.subject.type))
    key = "answer" if heading else "answer_of"
    return [Line(scope.say(key, x=thing, heading=fixed(heading)))] * scope.can_say("answer_of")


def _is_replaced_by_its_steps(scope: Scope, phrase: Phrase) -> bool:
    spelt_out = bool(scope.card) and is_spelt_out(scope.writer.program, phrase)
    return spelt_out or phrase not in scope.writer.anchors


def _steps_in_place(scope: Scope, step: s.Do) -> list[Line]:
    """An argument is worked out once, so one that the steps might change is given a name."""
    given = dict(zip(step.phrase.parameters, step.arguments, strict=True))
    unsteady = {
        hole: value
        for hole, value in given.items()
        if scope.writer.can_change(value, scope.known) and hole not in scope.names
    }
    lets = tuple(s.Let(step.span, hole, value) for hole, value in unsteady.items())
    known = {hole: value for hole, value in given.items() if hole not in unsteady}
    body = rewrites.without_jumps(step.phrase.body)
    return block_statements.block(evolve(scope.knowing(known), phase=None), (*lets, *body))


def _under_its_words(scope: Scope, step: s.Do, body: list[Line]) -> list[Line]:
    if step.phrase.wording is None:
        return body
    given = dict(zip(step.phrase.parameters, step.arguments, strict=True))
    said = noun_phrases.worded(scope, step.phrase.wording, given)
    said = second_person.as_order(scope.localizer.language, said)
    return [under(scope, said, body)] if body else [Line(said)]


def _is_explained_in_place(scope: Scope, step: s.Do) -> bool:
    """An effect that has one use and nothing else to say stands there, and needs no entry."""
    phrase = step.phrase
    busy = phrase.title or phrase.explanation or phrase.icon or phrase.hints
    simple = all(isinstance(scope.resolved(e), x.Literal | x.LocalValue) for e in step.arguments)
    if busy or not simple or phrase.role != "effect" or scope.writer.calls[phrase] > 1:
        return False
    if scope.depth > _DEEPEST_EXPLANATION or scope.card or phrase.home.module == STANDARD:
        return False
    # Among its caller's steps, a `stop` would seem to stop those too.
    steps = walk(rewrites.without_jumps(phrase.body))
    if any(isinstance(part, s.Stop) and part.phase is None for part in steps):
        return False
    described = any(isinstance(first, s.Described) for first in phrase.body[:1])
    return described or not is_self_evident(scope.writer.program, phrase)


def _explained_in_place(scope: Scope, step: s.Do) -> list[Line]:
    if any(reaction.wording is None and not reaction.owner for reaction in step.phrase.reactions):
        return []  # Its reactions name it, and stand with its entry.
    phrase, body = step.phrase, _steps_in_place(scope, step)
    described = len(body) == 1 and body[0].closed and isinstance(phrase.body[0], s.Described)
    # An effect that play never tells of only groups its steps, and its words would add nothing.
    only_groups = phrase.log is None and not is_self_evident(scope.writer.program, phrase)
    is_one_step = (
        len(body) == 1
        and not body[0].children
        and not is_self_evident(scope.writer.program, phrase)
    )
    if (described or only_groups or is_one_step) and not phrase.reactions:
        return body
    if phrase.wording is None or not body or is_self_evident(scope.writer.program, phrase):
        return []
    inner = scope.knowing(dict(zip(phrase.parameters, step.arguments, strict=True)))
    return _under_its_words(scope, step, block_statements.flowing(inner, phrase.body, body))


def _subject(scope: Scope, step: s.Do) -> str:
    """The name that the phrase's wording begins with, if a verb follows it."""
    wording, words = step.phrase.wording, scope.localizer.language.words
    match scope.localizer.version(wording.text).parts[:2] if wording else ():
        case (Slot(form="plain" | "the") as slot, str(after)) if wording and after.startswith(" "):
            value = wording.values[slot.value]
            if isinstance(value, x.LocalValue) and value.local in step.phrase.parameters:
                name = noun_phrases.term(
                    scope, step.arguments[step.phrase.parameters.index(value.local)]
                )
                compound = after.startswith((words["names.and"], words["names.or"]))
                return "" if compound else plain(getattr(name, slot.form))
    return ""


def _phase(scope: Scope, step: s.Do) -> Line:
    """A phase that has a title and no sentence: "the host plays a turn", "resolve Scoring"."""
    phrase = step.phrase
    scope.writer.mentioned.append(phrase)
    noun = block_statements.as_noun(scope, phrase)
    said = noun or block_statements.with_article(scope, phrase) or scope.localizer.runs(phrase)
    played = re.search(scope.localizer.language.grammar["played"], plain(noun), re.IGNORECASE)
    key = "phase" if noun and (played or not scope.can_say("you")) else "step"
    style: Style = "link" if noun else "title"
    is_doing = re.match(scope.localizer.language.grammar["doing"], plain(said), re.IGNORECASE)
    is_bare = not (noun or is_doing or block_statements.with_article(scope, phrase))
    if is_bare and scope.can_say("step.named"):
        is_sentence = scope.localizer.language.article(plain(said)) and scope.can_say(
            "step.sentence"
        )
        said, style = (
            scope.say("step.sentence" if is_sentence else "step.named", x=fixed(said)),
            "link",
        )
    is_held = re.search(scope.localizer.language.grammar["held"], plain(said), re.IGNORECASE)
    if is_held and key == "step" and not (is_bare or is_doing) and scope.can_say("held.all"):
        key = "held"
    elif noun and scope.is_such("taken", fixed(noun)) and scope.can_say("taken.all"):
        key = "taken"
    elif key == "step" and not (is_bare or is_doing or step.arguments) and _is_a_stage(scope, said):
        name = scope.localizer.name(phrase)
        said = scope.say(
            "step.named", x=fixed(capitalised(name.many if name.form and name.many else name.one))
        )
    title = fixed(styled(said, style, scope.writer.anchors[phrase]))
    others, subject = list(step.arguments), ""
    if others and noun_phrases.is_player(scope, others[0]):
        who = noun_phrases.term(scope, others.pop(0))
        runs, subject = scope.say(f"{key}.by", who=who, x=title), plain(who.plain)
        if block_statements.is_a_turn(scope, phrase):
            a_turn = fixed(styled(scope.say("turns.one"), "link", scope.writer.anchors[phrase]))
            runs = scope.say("turns.each", who=who, x=a_turn)
    else:
        runs = scope.say(f"{key}.all", x=title)
    # A title that is itself a deed, as "Opening a location" is, cannot be resolved.
    if is_doing and not noun and scope.can_say("step.doing"):
        if subject in ("", second_person.YOU):
            runs, subject = scope.say("step.doing", x=title), ""
        else:
            runs = scope.say("step.doing_by", who=who, x=title)
    if named := [e for e in others if not _goes_without_saying(scope, e)]:
        runs = scope.say(
            "with", sentence=fixed(runs), x=tuple(noun_phrases.term(scope, e) for e in named)
        )
    return Line(runs, subject=subject)


def _is_a_stage(scope: Scope, said: Runs) -> bool:
    """Whether a phase is a fixed part of the game, as "the evening" is and "a fight" is not."""
    noun = scope.localizer.noun(said)
    return (
        scope.can_say("step.named")
        and noun.the != noun.a
        and scope.phase is None
        and not scope.card
    )


def _goes_without_saying(scope: Scope, argument: x.Expression) -> bool:
    """Whether it is the only thing of its type that the rule has a name for."""
    value = scope.resolved(argument)
    if not isinstance(value, x.LocalValue) or noun_phrases.is_player(scope, value):
        return False
    return sum(local.type == value.local.type for local in scope.names) <= 1
