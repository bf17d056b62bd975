"""The requirements that a block begins with, as one condition that can be tested beforehand."""

from collections.abc import Iterator, Sequence

from rulewright.compiler.dataflow.call_graph import Routine, parameters_of
from rulewright.compiler.dataflow.disclosure import in_a_row
from rulewright.compiler.dataflow.effects import Effects, effects_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.lowering import scalars
from rulewright.compiler.lowering.scope import Meaning, Scope
from rulewright.compiler.lowering.slot_allocation import table_of
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.interventions import changed_holes
from rulewright.dsl.program.rules import Circle, Phrase, Reaction
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import frozen

_Guarding = s.Let | s.Require | s.Do | s.AsUsual


@frozen
class Opening:
    """The steps of a block that bear on its guard. It is `whole` if it runs to the block's end."""

    steps: tuple[_Guarding, ...]
    whole: bool

    @property
    def guarded(self) -> bool:
        return any(not isinstance(step, s.Let) for step in self.steps)


def guard(scope: Scope, block: s.Block, circle: Circle | None = None) -> e.Expression:
    """The condition under which the requirements that a block begins with hold.

    A step that leads back into `circle` is not looked into, or there would be no end to it.
    """
    opening = _opening(scope, block, circle)
    return _holds(scope, opening.steps) if opening.guarded else f.ONE


def requirements(scope: Scope, block: s.Block) -> Iterator[x.Expression]:
    """The conditions that make up a block's guard, as they would be written."""
    for step in _opening(scope, block, None).steps:
        if isinstance(step, s.Require):
            yield step.condition
        elif isinstance(step, s.Do):
            yield x.Allowed(step.phrase, step.arguments)


def allowed(scope: Scope, phrase: Phrase, arguments: tuple[x.Expression, ...]) -> e.Expression:
    """The condition under which the requirements that an effect begins with hold."""
    if not _outline(scope, phrase)[0]:
        return f.ONE
    if scalars.takes_lists(phrase):
        lets: list[e.Let] = []
        inlined = _of_phrase(scope, phrase, scalars.meanings(scope, arguments, lets))
        return f.bound(lets, inlined)
    function = scope.game.function(
        ("allowed", phrase),
        f"({phrase.name}) is allowed",
        len(arguments),
        lambda *given: _of_phrase(scope, phrase, given),
    )
    return f.applied(function, [scalars.value(scope, argument) for argument in arguments])


def _opening(scope: Scope, block: s.Block, circle: Circle | None) -> Opening:
    steps: list[_Guarding] = []
    has_shown = False
    for step in block:
        if has_shown and _comes_to((step,), x.HasSeen):
            return Opening(tuple(steps), False)
        goes_on = _leaves_guard_open(effects_of(step))
        if isinstance(step, s.Let | s.Require | s.AsUsual):
            steps.append(step)
        elif isinstance(step, s.Described | s.Quietly):
            inner = _opening(scope, step.body, circle)
            steps += inner.steps
            goes_on = inner.whole
        elif isinstance(step, s.Do) and not (circle and step.phrase.circle is circle):
            guarded, whole = _outline(scope, step.phrase)
            steps += [step] if guarded else []
            goes_on = guarded or whole
        if not goes_on:
            return Opening(tuple(steps), False)
        has_shown = has_shown or _comes_to((step,), s.Show)
    return Opening(tuple(steps), True)


def _comes_to(block: s.Block, sort: type[s.Show | x.HasSeen]) -> bool:
    """Whether these steps, or the phrases that they use, have such a part. What a player sees after
    a `show` cannot be tested before it."""
    waiting, entered = [walk(block)], set()
    while waiting:
        for part in waiting.pop():
            if isinstance(part, sort):
                return True
            if isinstance(part, s.Do | x.Use | x.Allowed) and part.phrase not in entered:
                entered.add(part.phrase)
                waiting.append(walk(part.phrase.body, part.phrase.expression))
    return False


def _leaves_guard_open(effects: Effects) -> bool:
    """Whether a requirement after the step is still one that its block begins with."""
    changes = effects.changed or effects.moves_things or effects.hides or effects.cancels
    return not (changes or effects.blocks or effects.calls or effects.waits_for or effects.leaves)


def _outline(scope: Scope, phrase: Phrase) -> tuple[bool, bool]:
    """Whether a phrase has a guard, and whether it changes nothing."""
    outlines = scope.game.outlines
    if phrase not in outlines:
        answers = [a for group in scope.game.call_graph.answering.get(phrase, ()) for a in group]
        early: list[Routine] = [phrase, *answers]
        early += (reaction for reaction in phrase.reactions if reaction.timing != "after")
        openings = [_opening(scope, routine.body, phrase.circle) for routine in early]
        whole = not phrase.reactions and all(opening.whole for opening in openings)
        outlines[phrase] = (any(opening.guarded for opening in openings), whole)
    return outlines[phrase]


def _holds(scope: Scope, steps: Sequence[_Guarding]) -> e.Expression:
    conditions: list[e.Expression] = []
    for place, step in enumerate(steps):
        if isinstance(step, s.Let):
            lets: list[e.Let] = []
            (meaning,) = scalars.meanings(scope, (step.value,), lets)
            rest = _holds(scope.giving([(step.local, meaning)]), steps[place + 1 :])
            return f.combined("and", [*conditions, f.bound(lets, rest)])
        if isinstance(step, s.Require):
            conditions.append(scalars.value(scope, step.condition))
        elif isinstance(step, s.AsUsual):
            replacement, phrase = step.reaction, step.reaction.phrase
            given = [scope.names[hole] for hole in replacement.parameters]
            later = phrase.reactions[phrase.reactions.index(replacement) + 1 :]
            rest_of_use = [reaction for reaction in later if reaction.timing == "instead"]
            conditions.append(_of_phrase(scope, phrase, given, rest_of_use))
        else:
            conditions.append(allowed(scope, step.phrase, step.arguments))
    return f.combined("and", conditions)


def _of_phrase(
    scope: Scope,
    phrase: Phrase,
    given: Sequence[Meaning],
    reactions: Sequence[Reaction] | None = None,
) -> e.Expression:
    """Each part of a use is tested with the holes as the `before` reactions ahead leave them."""
    reactions = phrase.reactions if reactions is None else reactions
    lets: list[e.Let] = []
    found: dict[Routine, Sequence[Meaning]] = {}
    for reaction in (reaction for reaction in reactions if reaction.timing == "before"):
        found[reaction], given = given, _holes_after(scope, reaction, given, lets)

    def inside(routine: Routine) -> Scope:
        return scope.only(zip(parameters_of(routine), found.get(routine, given), strict=True))

    own = inside(phrase)
    usual = f.binary("and", guard(own, phrase.body, phrase.circle), _of_answers(own, phrase))
    before = []
    for reaction in reversed(reactions):
        if reaction.timing == "after":
            continue
        there = inside(reaction)
        applies = scalars.value(there, reaction.condition) if reaction.condition else f.ONE
        if reaction.timing == "instead":
            usual = f.select(applies, guard(there, reaction.body, phrase.circle), usual)
        else:
            before.append(f.select(applies, guard(there, reaction.body, phrase.circle), f.ONE))
    return f.bound(lets, f.combined("and", [*before, usual]))


def _holes_after(
    scope: Scope, reaction: Reaction, given: Sequence[Meaning], lets: list[e.Let]
) -> Sequence[Meaning]:
    if not changed_holes(reaction):
        return given
    inside = scope.only(zip(reaction.parameters, given, strict=True))
    applies = scalars.value(inside, reaction.condition) if reaction.condition else f.ONE
    inside, _ = _foreseen(inside, reaction.body, scope.named(applies, lets), lets)
    return [inside.names[hole] for hole in reaction.parameters]


def _foreseen(
    scope: Scope, block: s.Block, runs: e.Expression, lets: list[e.Let]
) -> tuple[Scope, e.Expression]:
    """The names as a block leaves them if it `runs`, and whether it then runs to its end.

    What is in a loop, or hangs on a choice or a chance, is not foreseen.
    """
    for step in in_a_row(block):
        if isinstance(step, s.Stop):
            return scope, f.ZERO
        read = (scope.game.dependencies.of(value).free for value in effects_of(step).reads)
        if not all(name in scope.names for names in read for name in names):
            continue
        if isinstance(step, s.Let):
            (meaning,) = scalars.meanings(scope, (step.value,), lets)
            scope = scope.giving([(step.local, meaning)])
        elif isinstance(step, s.Assign) and isinstance(name := step.target, x.LocalValue):
            if name.local in scope.names:
                old, new = scalars.value(scope, name), scalars.value(scope, step.value)
                if step.operator != "=":
                    new = f.binary("+" if step.operator == "+=" else "-", old, new)
                scope = scope.giving([(name.local, scope.named(f.select(runs, new, old), lets))])
        elif isinstance(step, s.If):
            test, ends = scope.named(scalars.value(scope, step.condition), lets), []
            for branch, taken in ((step.then, test), (step.otherwise, f.negated(test))):
                scope, end = _foreseen(scope, branch, f.binary("and", runs, taken), lets)
                ends.append(end)
            runs = scope.named(f.combined("or", ends), lets)
    return scope, runs


def _of_answers(scope: Scope, event: Phrase) -> e.Expression:
    conditions: list[e.Expression] = [f.ONE]
    numbers: dict[int, int] = {}
    for answers, things in scope.game.call_graph.answering.get(event, {}).items():
        condition = f.combined(
            "and", [guard(scope, answer.body, event.circle) for answer in answers]
        )
        if condition != f.ONE:
            numbers |= dict.fromkeys(things, len(conditions))
            conditions.append(condition)
    if not numbers or event.subject is None:
        return f.ONE
    subject = scalars.value(scope, x.LocalValue(event.subject, event.subject.type))
    lets: list[e.Let] = []
    number = scope.named(f.lookup(table_of("guard of answer", numbers), subject), lets)
    return f.bound(lets, f.one_of(number, conditions))
