"""Rules that lead back to themselves.

Effects, events and phases may, if each way round has a *guard*: a condition, a choice or a card's
own answer, at which it may stop. They are then a `Circle`, whose depth is limited. Any other cycle
is an error. That is why every rule ends and every state has one size.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.effects import effects_in, effects_of, steps_in
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Answer, Circle, Phrase
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.resolve.context import CheckContext, too_deep
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

Rule = Phrase | Field
Answers = dict[Phrase, dict[Answer, int]]
"""The answers to each event, with how many things give each."""


@frozen
class _Use:
    """One rule's use of another: as a step, if it `is_call`, or else in an expression."""

    rule: Rule
    span: Span
    is_call: bool


def check_cycles(context: CheckContext) -> None:
    """Gives each phrase its circle, if it has one, and reports the cycles that are errors."""
    program, answers = context.program, Answers()
    for thing in program.things:
        for answer in thing.answers if thing else ():
            given = answers.setdefault(answer.event, {})
            given[answer] = given.get(answer, 0) + 1
    deferred = [field for kind in program.kinds for field in kind.fields if field.deferred]
    rules: list[Rule] = [*program.phrases, *deferred]
    uses = cache(lambda rule: list(_uses(rule, answers)))
    with context.attempt():
        rings = list(_rings(rules, uses))
        if not rings:
            return
        for members in _components(rings, uses):
            _make_circle(members, uses)
        cancels = _has_cancel(program, answers)

        def unguarded(rule: Rule) -> list[_Use]:
            if isinstance(rule, Field) or rule.circle is None:
                return uses(rule)
            sure = _sure_calls(rule, answers, cancels)
            onward = (use for use in uses(rule) if getattr(use.rule, "circle", None) != rule.circle)
            return [*onward, *(_Use(call.phrase, call.span, True) for call in sure)]

        for ring in _rings(rules, unguarded):
            context.log.report(_error(ring, context))


def _rings(rules: list[Rule], uses: Callable[[Rule], list[_Use]]) -> Iterator[dict[Rule, Span]]:
    """A depth-first search. It gives each cycle that it closes, with where each rule goes on."""
    depths: dict[Rule, int] = {}
    path: dict[Rule, Span] = {}

    def visit(rule: Rule) -> Iterator[dict[Rule, Span]]:
        if len(path) > limits.DEEPEST_CALLS:
            raise too_deep(rule.span)
        deepest, firsts = 0, dict[Rule, Span]()
        for use in uses(rule):
            firsts.setdefault(use.rule, use.span)
        for used, path[rule] in firsts.items():
            if used in path:
                yield dict(list(path.items())[list(path).index(used) :])
                continue
            if used not in depths:
                yield from visit(used)
            deepest = max(deepest, depths[used])
        path.pop(rule, None)
        depths[rule] = deepest + 1
        if deepest > limits.DEEPEST_CALLS:
            raise too_deep(rule.span)

    for rule in rules:
        if rule not in depths:
            yield from visit(rule)


def _components(
    rings: list[dict[Rule, Span]], uses: Callable[[Rule], list[_Use]]
) -> Iterator[set[Rule]]:
    """The strongly connected components that these cycles lie in."""
    placed: set[Rule] = set()
    for first in (next(iter(ring)) for ring in rings):
        if first not in placed:
            users: dict[Rule, list[Rule]] = {}
            for rule in _reached(first, lambda rule: (use.rule for use in uses(rule))):
                for use in uses(rule):
                    users.setdefault(use.rule, []).append(rule)
            placed |= (members := _reached(first, users.__getitem__))
            yield members


def _reached(first: Rule, following: Callable[[Rule], Iterable[Rule]]) -> set[Rule]:
    found, waiting = {first}, [first]
    while waiting:
        waiting += (new := set(following(waiting.pop())) - found)
        found |= new
    return found


def _make_circle(members: set[Rule], uses: Callable[[Rule], list[_Use]]) -> None:
    """An expression has no steps to count, so no cycle through one is a circle."""
    if all(use.is_call for rule in members for use in uses(rule) if use.rule in members):
        phrases = [rule for rule in members if isinstance(rule, Phrase)]
        stated = filter(None, (phrase.stated_depth for phrase in phrases))
        circle = Circle(min(stated, default=limits.USUAL_CIRCLE_DEPTH))
        for phrase in phrases:
            phrase.circle = circle


def _has_cancel(program: Program, answers: Answers) -> bool:
    blocks = [answer.body for given in answers.values() for answer in given]
    for phrase in program.phrases:
        blocks += (phrase.body, *(reaction.body for reaction in phrase.reactions))
    return any(effects.cancels for effects in effects_in(walk(*blocks)))


def _sure_calls(phrase: Phrase, answers: Answers, cancels: bool) -> Iterator[s.Do]:
    """The calls that every use of a phrase makes. The game may have a step that `cancels`."""
    for timing, cuts_short in (("before", cancels), ("instead", True)):
        for reaction in (one for one in phrase.reactions if one.timing == timing):
            yield from () if reaction.condition else _sure_calls_in(reaction.body)
            if cuts_short:
                return
    yield from _sure_calls_in(phrase.body)
    subject = phrase.subject and phrase.subject.type
    for answer, givers in answers.get(phrase, {}).items():
        if isinstance(subject, ThingType) and givers == len(subject.kind.ids):
            yield from _sure_calls_in(answer.body)
    for reaction in phrase.reactions:
        if reaction.timing == "after" and reaction.condition is None:
            yield from _sure_calls_in(reaction.body)


def _sure_calls_in(block: s.Block) -> Iterator[s.Do]:
    for step in block:
        yield from effects_of(step).calls
        if isinstance(step, s.Described | s.Quietly):
            yield from _sure_calls_in(step.body)
        if any(effects.leaves for effects in effects_in(steps_in((step,)))):
            return


def _error(path: dict[Rule, Span], context: CheckContext) -> CompileError:
    ring, sources = list(path), context.project.sources
    start = next((n for n, r in enumerate(ring) if not sources[path[r].file].bundled), 0)
    ring = ring[start:] + ring[:start]
    shown = [rule.name for rule in [*ring, ring[0]]]
    related = [
        Related(path[rule], Message("phrases.goes-on-here", name=rule.name)) for rule in ring[1:6]
    ]
    is_circle = isinstance(ring[0], Phrase) and ring[0].circle
    hint = Message("phrases.add-guard") if is_circle else Message("phrases.only-steps-recur")
    return CompileError(
        "cycle", Message("phrases.recursion", names=shown), path[ring[0]], hint, (), related
    )


def _uses(rule: Rule, answers: Answers) -> Iterator[_Use]:
    parts: list[tuple[Span, Part | s.Block | None]] = []
    if isinstance(rule, Field):
        parts += [(rule.span, v) for v in rule.values.values() if isinstance(v, x.Deferred)]
    else:
        parts += [(rule.span, rule.body), (rule.span, rule.expression), (rule.span, rule.log)]
        parts += [(answer.span, answer.body) for answer in answers.get(rule, ())]
        parts += [(r.span, part) for r in rule.reactions for part in (r.condition, r.body)]
        parts += [(m.span, part) for m in rule.modifiers for part in (m.condition, m.amount)]
    for span, root in parts:
        for part in walk(root):
            span = getattr(part, "span", span)
            if isinstance(part, s.Do | x.Use | x.Allowed):
                yield _Use(part.phrase, span, isinstance(part, s.Do))
            elif isinstance(part, x.FieldValue) and part.field.deferred:
                yield _Use(part.field, span, False)
