"""Keeps an option from being offered when it would be paid for and do nothing.

Such an option begins with effects that have requirements, which are its price, and ends with one
effect that says `pointless if`. It gets one more requirement, which its card then prints.
"""

from collections.abc import Callable, Mapping
from typing import cast

from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.walk import P, Part, rebuilt
from rulewright.dsl.resolve.step_rewriting import rewrite_steps
from rulewright.dsl.value_classes import evolve


def withhold_pointless(program: Program) -> None:
    """An answer with no heading is an option too, as that of a card is."""
    if all(phrase.pointless is None for phrase in program.phrases):
        return
    for answer in {answer for thing in program.things if thing for answer in thing.answers}:
        if answer.event.heading and not answer.event.heading.words:
            answer.body = _guarded(answer.body)
    rewrite_steps(program, lambda part: isinstance(part, s.Choice), lambda step: (_within(step),))


def _within(part: P) -> P:
    inner: Part = rebuilt(part, cast(Callable[[Part], Part], _within))
    return cast(
        P, evolve(inner, body=_guarded(inner.body)) if isinstance(inner, s.Option) else inner
    )


def _guarded(steps: s.Block) -> s.Block:
    match steps:
        case (first, *others, s.Do(phrase=phrase) as last) if phrase.pointless:
            if all(map(_is_a_price, (first, *others))):
                given = dict(zip(phrase.parameters, last.arguments, strict=True))
                return s.Require(last.span, x.Not(_filled(phrase.pointless, given))), *steps
    return steps


def _is_a_price(step: s.Step) -> bool:
    body = step.phrase.body if isinstance(step, s.Do) else ()
    return bool(body) and isinstance(body[0], s.Require)


def _filled(part: P, given: Mapping[x.Local, x.Expression]) -> P:
    if isinstance(part, x.LocalValue) and part.local in given:
        return cast(P, given[part.local])
    return rebuilt(part, lambda inner: _filled(inner, given))
