"""What a modifier does, when it applies among the others, and how long it lasts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from rulewright.compiler.wording import block_statements, clauses, noun_phrases
from rulewright.compiler.wording.interpolation import Name, fixed, listed
from rulewright.compiler.wording.rich_text import Runs, plain
from rulewright.compiler.wording.scope import Scope, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.rules import Modifier
from rulewright.dsl.program.types import NUMBER, NumberType, ThingType, YesNoType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve


def change(scope: Scope, modifier: Modifier, by: x.Expression) -> Runs:
    """ "Add 1 to the price of a crate". The scope has a name for each of its holes."""
    holes = tuple(x.LocalValue(hole, hole.type) for hole in modifier.parameters)
    value = x.Use(modifier.phrase, holes, modifier.phrase.result or NUMBER)
    return _operation(scope, modifier, value, scope.resolved(by))


def _operation(scope: Scope, modifier: Modifier, value: x.Use, amount: x.Expression) -> Runs:
    figure = amount.value if isinstance(amount, x.Literal) else None
    if isinstance(value.type, YesNoType):
        holds = clauses.clause(scope, value, figure == 0)
        if figure is not None:
            return holds.plain
        return scope.say("modify.exactly_if", x=holds, clause=clauses.clause(scope, amount))
    name, key = noun_phrases.term(scope, value), str(modifier.operation)
    if key == "add" and figure is not None and figure < 0:
        return scope.say("modify.down", x=name, n=-figure)
    if key == "multiply" and figure == 2:
        return scope.say("modify.double", x=name)
    if not isinstance(value.type, NumberType):
        key = "replace"
    return scope.say(
        f"modify.{'up' if key == 'add' else key}", x=name, n=noun_phrases.term(scope, amount)
    )


def in_its_place(scope: Scope, modifier: Modifier, said: Runs) -> Runs:
    """Of two modifiers whose order matters, the one that applies later says so."""
    earlier = [other for other in modifier.phrase.modifiers if other.rank < modifier.rank]
    if modifier.operation == "set":
        return scope.say("modify.prevails", sentence=fixed(said)) if earlier else said
    others = dict.fromkeys(one.operation for one in earlier if one.operation != modifier.operation)
    # A limit that comes last is simply true, and needs no word of its order.
    later = (one.operation for one in modifier.phrase.modifiers if one.rank >= modifier.rank)
    if not others or set(later) <= {"floor", "ceiling"}:
        return said
    kinds = [scope.say(f"modify.kind.{operation}") for operation in others]
    return scope.say(
        "modify.after", sentence=fixed(said), x=fixed(listed(scope.localizer.language, kinds))
    )


def as_standing(scope: Scope, step: s.StartModifier) -> tuple[Scope, Modifier]:
    """The modifier that a step starts, with the step's own things and amount in it."""
    modifier, fields = step.modifier, (step.total.owner, step.total.index)
    things = [thing for thing in fields[bool(step.whose) :] if thing]
    flag = step.in_force and step.in_force.field
    tests = [
        test
        for test in _conjuncts(modifier.condition)
        if not any(uses(hole, test) for hole in modifier.filled)
        if not any(isinstance(part, x.FieldValue) and part.field is flag for part in walk(test))
    ]
    condition = reduce(partial(x.Logic, "and"), tests) if tests else None
    known = scope.knowing(dict(zip(modifier.filled, things, strict=True)))
    return known, evolve(modifier, amount=step.amount, condition=condition)


def anyone(scope: Scope, hole: x.Local, name: Name) -> Name:
    """The name of a hole that is left open. It is never "another player", which would leave out
    the one that the steps around it speak of."""
    sort = scope.sort(hole.type)
    if not isinstance(hole.type, ThingType):
        return name
    that, each = (
        scope.say(f"modify.{key}", x=sort, noun=fixed(sort.one)) for key in ("that", "any")
    )
    if plain(name.one) == plain(sort.one):
        return evolve(name, a=each) if scope.can_agree(sort) else name
    return evolve(fixed(that, gender=sort.gender), a=each, one=sort.one)


def _conjuncts(condition: x.Expression | None) -> Iterator[x.Expression]:
    if isinstance(condition, x.Logic) and condition.operator == "and":
        yield from (*_conjuncts(condition.left), *_conjuncts(condition.right))
    elif condition is not None:
        yield condition


def until(scope: Scope, step: s.StartModifier, sentence: Runs) -> Runs:
    """ "Until the start of your next turn", and the sentence."""
    phase, begins = step.modifier.until, step.moment == "begins"
    assert phase is not None
    name, title = block_statements.phase_name(scope, phase), scope.localizer.name(phase)
    if block_statements.as_noun(scope, phase) and not title.form:
        noun = scope.localizer.noun(title.one, title.gender)
        if begins:
            coming = scope.say("modify.next", x=noun, noun=fixed(noun.one))
            noun = scope.localizer.noun(coming, title.gender)
        name = fixed(noun_phrases.possessed(scope, noun, step.whose) if step.whose else noun.the)
    elif step.whose:
        name = fixed(scope.say("with", sentence=name, x=noun_phrases.term(scope, step.whose)))
    return scope.say(
        "modify.until_start" if begins else "until", sentence=fixed(sentence), phase=name
    )
