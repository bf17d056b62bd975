"""Reactions and modifiers, each as a rule that says when it applies."""

import re
from collections.abc import Sequence
from functools import partial, reduce

from rulewright.compiler.wording import (
    block_statements,
    clauses,
    list_phrases,
    modifiers,
    noun_phrases,
    pronouns,
    relative_clauses,
    second_person,
    topic,
    voice,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.lines import Line, led, paragraph
from rulewright.compiler.wording.rich_text import Runs, edited, plain
from rulewright.compiler.wording.scope import Scope, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.rules import Modifier, Phrase, Reaction
from rulewright.dsl.program.types import YES_NO, NumberType, ThingType
from rulewright.dsl.value_classes import evolve


def rule(scope: Scope, written: Reaction | Modifier) -> list[Line]:
    """A wording that ends in a full stop is the whole rule. Any other is only for the log."""
    if isinstance(written, Modifier) and written.until:
        return []
    # On a card, "you" would be taken for the card's owner.
    actor = None if written.owner or written.wording else voice.actor(scope, written.phrase)
    who = actor and written.parameters[written.phrase.parameters.index(actor)]
    who = None if who in scope.writer.changing else who
    return voice.addressed(scope, who, lambda inner: _rule(inner, written))


def started(scope: Scope, step: s.StartModifier) -> Runs:
    """A modifier that a step starts, with how long it lasts."""
    if step.modifier.wording:
        return noun_phrases.worded(scope, step.modifier.wording)
    lines = _rule(*modifiers.as_standing(scope, step))
    return modifiers.until(scope, step, lines[0].runs) if lines else ()


def _rule(scope: Scope, written: Reaction | Modifier) -> list[Line]:
    scope, tests = _narrowed(scope, written)
    if any(isinstance(test, x.Literal) and not test.value for test in tests):
        return []
    first = scope.indefinite(*written.parameters)
    if written.wording:
        said = noun_phrases.worded(first, written.wording)
        if plain(said).endswith((".", "!")):
            return [Line(said, closed=True)]
    holes = tuple(x.LocalValue(hole, hole.type) for hole in written.parameters)
    held = [test for test in tests if not isinstance(test, x.Literal)]
    if isinstance(written, Modifier) and (each := _for_each_such(scope, written, held)):
        first, held = each, []
    who = pronouns.only_player(scope, holes, *held)
    condition = clauses.joined(scope.about(who), held, "if") if held else None
    condition = condition and fixed(pronouns.as_subject(scope, who, condition.plain))
    if isinstance(written, Modifier):
        runs = modifiers.change(first, written, written.amount)
        if held:
            runs = scope.say(
                "when.while" if scope.can_say("when.while") else "when.if",
                lead=fixed(runs),
                clause=condition,
            )
        return [Line(modifiers.in_its_place(scope, written, runs), closed=True)]
    lead = _ranked(scope, written, _moment(first, written, holes))
    if held:
        lead = scope.say("when.if", lead=fixed(lead), clause=condition)
    inner = evolve(
        scope,
        topic=topic.sole_thing(scope, *holes, *held),
        pending=None if written.phrase.role == "phase" else x.Use(written.phrase, holes, YES_NO),
    )
    body = block_statements.rule_body(inner, written.body)
    if written.timing != "instead":
        who = pronouns.only_player(scope, holes, *held, written.body)
        if who and len(body) == 1:
            body = [pronouns.shortened(scope, scope.names[who.local], body[0])]
        if condition and len(held) == 1:
            named = topic.named_first(scope, held[0], scope.say("if", clause=condition))
            body = topic.with_pronoun(scope, named, body)
        return led(scope, lead, body)
    if not body and any(isinstance(step, s.Quietly) and step.body for step in written.body):
        return []
    lead = scope.say("when.rather", lead=fixed(lead))
    if short := paragraph(body):
        return [Line(scope.say("option.headed", label=fixed(lead), x=fixed(short)), closed=True)]
    return [Line(lead, tuple(body or [Line(scope.say("option.nothing"))]))]


def _for_each_such(scope: Scope, modifier: Modifier, tests: Sequence[x.Expression]) -> Scope | None:
    """With a modifier's one hole named "each other card", if its `tests` are all about that."""
    holes = [hole for hole in modifier.parameters if hole not in scope.known]
    if len(holes) != 1 or not tests or scope.you or not isinstance(holes[0].type, ThingType):
        return None
    if not all(uses(holes[0], test) for test in tests) or uses(holes[0], modifier.amount):
        return None
    name = scope.names[holes[0]]
    found = list_phrases.Group(
        scope.localizer.noun(name.one, name.gender),
        personal=noun_phrases.is_player(scope, x.LocalValue(holes[0], holes[0].type)),
    )
    found = relative_clauses.narrowed(
        scope, found, holes[0], reduce(partial(x.Logic, "and"), tests)
    )
    return scope.naming(holes[0], list_phrases.determined(scope, found, "each"))


def _moment(scope: Scope, reaction: Reaction, holes: tuple[x.Expression, ...]) -> Runs:
    phrase = reaction.phrase
    if phrase.role == "phase" and not block_statements.has_own_words(scope, phrase):
        return scope.say(f"when.phase_{reaction.timing}", deed=phase_of(scope, phrase, holes))
    numbers = [hole for hole in reaction.parameters if isinstance(hole.type, NumberType)]
    is_any = len(numbers) == 1 and not uses(numbers[0], reaction.condition, reaction.body)
    said = of_any_number(scope, phrase, holes, numbers[0])[0] if is_any else ()
    said = said or noun_phrases.used(scope, phrase, holes)
    deed = second_person.as_statement(scope.localizer.language, said)
    if reaction.timing == "before" and (
        coming := second_person.about_to(scope.localizer.language, deed)
    ):
        return scope.say("when.instead", deed=fixed(coming))
    return scope.say(f"when.{reaction.timing}", deed=fixed(deed))


def of_any_number(
    scope: Scope, phrase: Phrase, holes: tuple[x.Expression, ...], number: x.Local
) -> tuple[Runs, str]:
    """ "A player draws cards", with no word of how many; and the noun that `number` counts."""
    language = scope.localizer.language
    if not phrase.wording or number in scope.known or not scope.can_say("any_number"):
        return (), ""
    some = fixed((pronouns.IT,), numeric=True, form=language.form(9))
    said = noun_phrases.used(scope.naming(number, some), phrase, holes)
    _, *after = plain(said).split(pronouns.IT)
    if len(after) != 1 or not re.match(language.grammar["counted"] + r"\w", after[0]):
        return (), ""
    if re.match(language.grammar["no_noun"], after[0][1:]):
        return (), ""
    word = plain(scope.say("any_number"))
    runs = tuple(edited(run, lambda text: text.replace(pronouns.IT, word)) for run in said)
    return runs, after[0].split()[0]


def phase_of(scope: Scope, phase: Phrase, holes: tuple[x.Expression, ...]) -> Name:
    """ "A player's turn", or "the upkeep" for a phase that is nobody's."""
    name = block_statements.phase_name(scope, phase)
    players = [hole for hole in holes if noun_phrases.is_player(scope, hole)]
    if len(players) == 1 and block_statements.is_a_turn(scope, phase):
        turn = scope.localizer.noun(scope.say("turns.one"))
        return fixed(
            noun_phrases.possessed(scope, scope.localizer.noun(turn.one, turn.gender), players[0])
        )
    if len(players) == 1 and block_statements.as_noun(scope, phase):
        noun = scope.localizer.noun(name.plain, scope.localizer.name(phase).gender)
        return fixed(noun_phrases.possessed(scope, noun, players[0]))
    return name


def _ranked(scope: Scope, reaction: Reaction, lead: Runs) -> Runs:
    """Says when a reaction with an `order` has its turn among the others of that moment."""
    alike = (other for other in reaction.phrase.reactions if other.timing == reaction.timing)
    others = [other.order or 0 for other in alike if other.span != reaction.span]
    if not reaction.order or set(others) <= {reaction.order}:
        return lead
    is_first, is_last = reaction.order < min(others), reaction.order > max(others)
    key = "earliest" if is_first else "latest" if is_last else "priority"
    return scope.say(f"when.{key}", lead=fixed(lead), n=reaction.order)


def _narrowed(scope: Scope, written: Reaction | Modifier) -> tuple[Scope, list[x.Expression]]:
    """A hole that must be one thing, or of one kind, is called so. The other tests are left."""
    kinds: dict[x.Local, ThingType] = {}
    left: list[x.Expression] = []
    for test in clauses.conjuncts(scope, written.condition) if written.condition else []:
        match test:
            case x.IsKind(thing=x.LocalValue(local=hole)) if hole in written.parameters:
                kinds[hole] = ThingType(test.kind)
            case x.Compare("==", x.LocalValue(local=hole)) if (
                hole in written.parameters
                and hole not in scope.writer.changing
                and isinstance(scope.resolved(test.right), x.Literal)
            ):
                scope = scope.knowing({hole: test.right})
            case _:
                left.append(test)
    if scope.you in scope.known or scope.you in kinds:
        raise second_person.NeedsThirdPerson
    for hole in written.parameters:
        if hole not in scope.known and hole is not scope.you:
            narrow = evolve(hole, type=kinds[hole], name="") if hole in kinds else hole
            name = scope.introducing(narrow).names[narrow]
            if isinstance(written, Modifier) and written.until:
                name = modifiers.anyone(scope, narrow, name)
            scope = scope.naming(hole, name)
    return scope, left
