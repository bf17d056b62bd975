"""Answers to events, and reactions to any effect or phase."""

from typing import Literal

from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate import modifiers
from rulewright.dsl.elaborate.block_statements import block
from rulewright.dsl.elaborate.coercions import read
from rulewright.dsl.elaborate.interpolation import wording, wording_lines
from rulewright.dsl.elaborate.overloads import STEP_ROLES, candidates, without_article
from rulewright.dsl.elaborate.phrase_references import target
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.effects import effects_of
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.program.rules import Answer, Phrase, Reaction
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.source.spans import Span
from rulewright.dsl.stack_room import with_room
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Hole, keys
from rulewright.dsl.value_classes import evolve

_TIMINGS: dict[str, Literal["before", "after", "instead"]] = {
    "before": "before",
    "after": "after",
    "on": "after",
    "instead": "instead",
}


def _events_for(scope: Scope, kind: Kind) -> list[Phrase]:
    return [
        event
        for entry in reversed(scope.context.phrases.events)
        if (event := entry.phrase).subject
        and isinstance(event.subject.type, ThingType)
        and kind.is_a(event.subject.type.kind)
        and scope.layer.sees(entry.layer)
    ]


def event_headed(scope: Scope, kind: Kind, words: tuple[str, ...]) -> Phrase | None:
    return next(
        (e for e in _events_for(scope, kind) if e.heading and e.heading.words == words), None
    )


def headings_of(scope: Scope, kind: Kind) -> list[str]:
    headings = [event.heading for event in _events_for(scope, kind)]
    return [" ".join(heading.words) for heading in headings if heading and heading.words]


def _knowing_holes(event: Phrase, scope: Scope) -> Scope:
    """The holes go by the names that the event was first declared with."""
    first = event
    while first.replaces is not None:
        first = first.replaces
    holes = zip(first.parameters, event.parameters, strict=True)
    return evolve(scope, names=scope.names | {old.name: read(new) for old, new in holes})


def answer(thing: Thing, event: Phrase, lines: list[Line], span: Span, scope: Scope) -> None:
    body = block(lines, _knowing_holes(event, scope))
    thing.answers.append(Answer(event=event, body=body, span=span, home=scope.home))


def answer_all(kind: Kind, event: Phrase, line: Line, scope: Scope) -> None:
    assert event.subject is not None
    this: x.Expression = read(event.subject)
    if this.type != ThingType(kind):
        this = x.AsKind(this, ThingType(kind))
    body = block(line.body, _knowing_holes(event, scope).about(this, "this"))
    shared = Answer(event=event, body=body, span=line.span, home=scope.home)
    for thing in kind.things:
        thing.answers.append(shared)


def is_reaction(line: Line, scope: Scope) -> bool:
    """In a thing, a line that is not one is more likely a heading with a slip in it."""
    if line.begins(n.Modifier):
        return "until" not in keys(line.head)
    if not line.begins(n.Reaction) or (said := line.match(n.Reaction)) is None:
        return False
    run = said.occasion
    if (line.first != "on" and line.first != "after") or any(isinstance(i, Hole) for i in run):
        return True
    phases = [e.shape for e in scope.context.phrases.entries if e.phrase.role == "phase"]
    known = any(shape[: len(run)] == keys(run) for shape in phases)
    return known or any(candidates(scope, without_article(run), STEP_ROLES))


def react(line: Line, scope: Scope, owner: Thing | None = None) -> None:
    if line.begins(n.Modifier):
        modifiers.modify(line, scope, owner)
        return
    said = line.parse(n.Reaction)
    run, condition = said.occasion, said.condition
    if not said.body:
        hint = Message("phrases.form-of-reaction")
        raise CompileError("syntax", Message("phrases.incomplete-reaction"), line.span, hint)
    aimed = target(run, STEP_ROLES, scope)
    inner = aimed.within(scope)
    pieces, lines = wording_lines(line.body, inner)
    order, lines = modifiers.stated_order(lines, scope)
    if order is not None:
        more, lines = wording_lines(lines, inner)
        pieces += more
    tests = modifiers.cases_of(aimed, scope)
    with scope.context.attempt(line):
        tests += [inner.condition(condition)] if condition else []
    reaction = Reaction(
        timing=_TIMINGS[line.first],
        phrase=aimed.phrase,
        parameters=aimed.parameters,
        condition=modifiers.all_of(tests),
        body=(),
        order=order,
        wording=wording(pieces, inner) if pieces else None,
        owner=owner,
        span=line.span,
        home=scope.home,
    )
    reaction.body = block(lines, evolve(inner, reaction=reaction))
    for step in _followed_by_more(reaction.body):
        message, hint = Message("steps.as-usual-not-last"), Message("steps.put-under-else")
        scope.context.log.report(CompileError("syntax", message, step.span, hint))
    aimed.phrase.reactions.append(reaction)


@with_room
def _followed_by_more(steps: s.Block, is_last: bool = True) -> list[s.AsUsual]:
    """Each `as usual` after which the replacement would still have something to do."""
    found = []
    for step in steps:
        ends = is_last and step is steps[-1] and not isinstance(step, s.ForEach | s.Repeat)
        if isinstance(step, s.AsUsual) and not ends:
            found.append(step)
        for inner in effects_of(step).blocks:
            found += _followed_by_more(inner.steps, ends)
    return found
