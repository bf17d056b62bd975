"""Whom a rule speaks to. A rule that one player carries out says "you", and gives orders."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from rulewright.compiler.wording import (
    block_statements,
    definitions,
    directives,
    noun_phrases,
    second_person,
    topic,
)
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.rich_text import Runs
from rulewright.compiler.wording.scope import Scope, Writer, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.value_classes import evolve

T = TypeVar("T")


def speaking_to(scope: Scope, who: x.Local | None, word: Callable[[Scope], T]) -> T | None:
    """What `word` gives with `who` as "you"; none if some sentence of it cannot be put so."""
    if who is None or scope.you or not scope.can_say("you"):
        return None
    try:
        return word(scope.addressing(who))
    except second_person.NeedsThirdPerson:
        return None


def actor(scope: Scope, phrase: Phrase) -> x.Local | None:
    """The hole for whoever does a phrase: the person that it begins with, or its only one."""
    people = [hole for hole in phrase.parameters if _is_person(scope, hole)]
    if people and phrase.pattern[0] is people[0]:
        return people[0]
    return people[0] if len(people) == 1 and phrase.role not in ("effect", "event") else None


def _is_person(scope: Scope, hole: x.Local) -> bool:
    if not isinstance(hole.type, ThingType):
        return False
    kind = hole.type.kind
    return kind.is_a(scope.writer.program.standard["player"]) or bool(directives.mark(kind, "you"))


def reader(scope: Scope, event: Phrase) -> x.Local | None:
    """Whom a card's answer to `event` may call "you": the one player whom it is about.

    Whoever attacks a card is not its "you", since a reader would take that for its owner.
    """
    people = [hole for hole in event.parameters if _is_person(scope, hole)]
    if len(people) != 1 or people[0] is event.subject:
        return None
    assert isinstance(people[0].type, ThingType)
    if directives.mark(people[0].type.kind, "you"):
        return people[0]
    parts = scope.localizer.version(event.wording.text).parts if event.wording else ()
    words = " ".join(part for part in parts if isinstance(part, str))
    return None if re.search(scope.localizer.language.grammar["hostile"], words) else people[0]


def scope_of(writer: Writer, phrase: Phrase) -> Scope:
    """The scope for a phrase's own entry, so that its title and its steps have one voice."""
    if phrase not in writer.voices:
        start = writer.scope()
        with writer.rehearsal():
            who = actor(start, phrase) if _may_be_addressed(phrase) else None
            scope = speaking_to(start, who, lambda you: _tried(you.of_phrase(phrase), phrase))
        writer.voices[phrase] = _after_its_title(scope or start.of_phrase(phrase), phrase)
    return writer.voices[phrase]


def _after_its_title(scope: Scope, phrase: Phrase) -> Scope:
    """With the one thing that the title of a phrase's entry names as the topic."""
    is_retitled = phrase.title and phrase.role != "value"  # A value's words follow its title.
    if is_retitled or phrase.explanation or phrase.role == "phase" or not phrase.wording:
        return scope
    return evolve(scope, topic=topic.sole_thing(scope, *phrase.wording.values))


def _may_be_addressed(phrase: Phrase) -> bool:
    """Not where the designer's own text goes on from the title, or stands for the steps."""
    if directives.mark(phrase, "text"):
        return False
    if phrase.expression is not None:
        return not (phrase.title or phrase.explanation)
    return phrase.role == "phase" or bool(phrase.title) or not phrase.explanation


def _tried(scope: Scope, phrase: Phrase) -> Scope:
    """`scope`, once all of the phrase's entry has been worded in it."""
    assert scope.you is not None
    for text in phrase.explanation:
        if uses(scope.you, text):
            raise second_person.NeedsThirdPerson
        noun_phrases.worded(scope, text)
    if phrase.wording and not phrase.title:
        heading(scope, phrase)
    if phrase.expression is None:
        block_statements.rule_body(scope, phrase.body, phrase)
    else:
        definitions.definition(scope, phrase, fixed(()))
    return scope


def heading(scope: Scope, phrase: Phrase) -> Runs:
    """A phrase's wording as the title of its entry: "Draw X cards", or "A figure moves"."""
    assert phrase.wording is not None
    said = noun_phrases.worded(scope.indefinite(*phrase.parameters), phrase.wording)
    if phrase.expression is None:
        return second_person.as_order(scope.localizer.language, said)
    return said


def addressed(scope: Scope, who: x.Local | None, word: Callable[[Scope], T]) -> T:
    """What `word` gives with `who` as "you" if it can, and else in the third person."""
    said = speaking_to(scope, who, word)
    return word(scope) if said is None else said
