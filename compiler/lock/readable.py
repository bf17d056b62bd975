"""Generates the wording of rules that a hand-written sentence hides, to show what has changed."""

from typing import Any

from attrs import fields

from rulewright.compiler.lock.sentences import Excerpt
from rulewright.compiler.wording import block_statements, clauses, noun_phrases, reactions
from rulewright.compiler.wording.lines import Line, finished, indented
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Answer, Modifier, Reaction
from rulewright.dsl.program.types import YesNoType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve


class Readable:
    """Words excerpts of one program in its own language, step by step."""

    def __init__(self, program: Program) -> None:
        self._writer = Writer(Localizer(program))

    def of(self, excerpt: Excerpt) -> tuple[str, ...]:
        return tuple(indented(finished(self._writer.localizer, self._lines(excerpt))))

    def _lines(self, excerpt: Excerpt) -> list[Line]:
        body, scope = excerpt.body, self._writer.scope()
        source, steps = body.source, _unhidden(excerpt.steps or body.steps)
        if excerpt.steps is None and isinstance(source, Reaction):
            return reactions.rule(scope, evolve(source, wording=None, body=steps))
        if isinstance(source, Modifier):
            return reactions.rule(scope, evolve(source, wording=None))
        lets = [p for p in body.parts if isinstance(p, s.Let) and p not in walk(steps)]
        steps = (*(lets if excerpt.steps else ()), *steps)
        parts = list(walk(steps, None if excerpt.steps else body.condition))
        given = {
            getattr(part, "local", None) for part in parts if not isinstance(part, x.LocalValue)
        }
        given |= {local for part in parts if isinstance(part, s.Option) for local, _ in part.picks}
        free = {
            p.local: None for p in parts if isinstance(p, x.LocalValue) and p.local not in given
        }
        parameters = (source.event if isinstance(source, Answer) else source).parameters
        scope = scope.introducing(*dict.fromkeys((*parameters, *free)))
        if steps or (value := body.condition) is None:
            return block_statements.block(scope, steps)
        is_condition = isinstance(value.type, YesNoType)
        return [Line((clauses.clause if is_condition else noun_phrases.term)(scope, value).plain)]


def _unhidden(steps: tuple[Any, ...]) -> tuple[Any, ...]:
    """Steps or options, with each `step "…"` and `quietly` replaced by what it holds."""
    found: list[Any] = []
    for step in steps:
        if isinstance(step, s.Described | s.Quietly):
            found += _unhidden(step.body)
            continue
        inner = {
            attribute.name: _unhidden(value)
            for attribute in fields(type(step))
            if isinstance(value := getattr(step, attribute.name), tuple)
            if value and isinstance(value[0], s.Step | s.Option)
        }
        found.append(evolve(step, **inner))
    return tuple(found)
