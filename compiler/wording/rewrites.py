"""Rewrites of a rule's steps that keep their meaning and make them shorter to say.

A program guards against cases that a rulebook never mentions, and jumps where a rulebook says
"otherwise". Each step that is left keeps its span.
"""

from __future__ import annotations

from itertools import pairwise
from typing import cast

from rulewright.compiler.dataflow.effects import assignments_in
from rulewright.compiler.wording.scope import Scope, substituted, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.game import announces_the_end
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import ListType, NumberType
from rulewright.dsl.program.walk import Part, rebuilt, walk
from rulewright.dsl.value_classes import evolve

_MOST_STEPS_UNDER_A_GUARD = 3


def without_jumps(steps: s.Block, phrase: Phrase | None = None) -> s.Block:
    """The whole body of a rule, with no `stop` where an "otherwise" or the rule's end will do."""

    def leaves(step: s.Step) -> bool:
        return isinstance(step, s.Stop) and step.phase in (None, phrase)

    steps = _without_exit_flags(steps)
    for place, step in enumerate(steps):
        before, rest = steps[:place], steps[place + 1 :]
        if leaves(step):
            return before
        if isinstance(step, s.If) and _is_short(rest):
            then, otherwise = step.then, step.otherwise
            if then and leaves(then[-1]):
                otherwise += rest
            elif otherwise and leaves(otherwise[-1]):
                then += rest
            elif rest:
                continue
            then, otherwise = without_jumps(then, phrase), without_jumps(otherwise, phrase)
            return (*before, evolve(step, then=then, otherwise=otherwise))
        if isinstance(step, s.Repeat) and not rest and not (phrase and phrase.role == "phase"):
            return (*before, evolve(step, body=_leaving_the_loop(step.body)))
        if isinstance(step, s.Repeat) and not (
            rest or step.times or step.until or _is_a_menu(step)
        ):
            return (*before, evolve(step, body=_leaving_the_phase(step.body, phrase)))
    return steps


def _without_exit_flags(steps: s.Block) -> s.Block:
    """With "stop repeating" in place of a yes or no whose only use is to end the loop after it."""
    for place, (let, loop) in enumerate(pairwise(steps)):
        match let, loop:
            case s.Let(local=flag, value=x.Literal(first)), s.Repeat(
                times=None, until=until
            ) as repeat:
                read = x.LocalValue(flag, flag.type)
                is_the_test = until == (x.Not(read) if first else read)
                body = _stopping(repeat.body, read, first) if is_the_test else None
                if body and not uses(flag, body, steps[place + 2 :]):
                    return (
                        *steps[:place],
                        evolve(repeat, until=None, body=body),
                        *steps[place + 2 :],
                    )
    return steps


def _stopping(steps: s.Block, flag: x.LocalValue, first: int) -> s.Block:
    """The last steps of a pass, with `flag` turned over by none of them: they stop the loop."""
    kept = [
        step
        for step in steps
        if not (
            isinstance(step, s.Assign)
            and (step.target, step.value) == (flag, x.Literal(int(not first), flag.type))
        )
    ]
    if len(kept) < len(steps):
        return (*kept, s.StopRepeating(steps[-1].span))
    match steps[-1:]:
        case (s.If() as last,):
            then, otherwise = (_stopping(case, flag, first) for case in (last.then, last.otherwise))
            return (*steps[:-1], evolve(last, then=then, otherwise=otherwise))
        case (s.Choice(several=None) as choice,):
            options = (evolve(o, body=_stopping(o.body, flag, first)) for o in choice.options)
            return (*steps[:-1], evolve(choice, options=tuple(options)))
    return steps


def _leaving_the_loop(steps: s.Block) -> s.Block:
    """The body of a loop that ends its rule, where to stop the rule is to stop the loop."""

    def changed(step: s.Step) -> s.Step:
        if isinstance(step, s.If):
            return evolve(
                step, then=_leaving_the_loop(step.then), otherwise=_leaving_the_loop(step.otherwise)
            )
        return s.StopRepeating(step.span) if isinstance(step, s.Stop) and not step.phase else step

    return tuple(map(changed, steps))


def _is_a_menu(loop: s.Repeat) -> bool:
    return [type(step) for step in loop.body] == [s.Choice]


def _leaving_the_phase(steps: s.Block, phase: Phrase | None) -> s.Block:
    """The body of a loop that ends its phase, where to stop the loop is to end the phase."""

    def changed(part: Part) -> Part:
        if isinstance(part, s.StopRepeating):
            return s.Stop(part.span, phase)
        return rebuilt(part, changed) if isinstance(part, s.If | s.Choice | s.Option) else part

    return cast(s.Block, tuple(map(changed, steps)))


def with_bonuses(let: s.Let, rest: s.Block) -> tuple[s.Let, s.Block]:
    """A number that the next steps raise or lower in some cases, and that nothing changes after
    those, as one sum; and the steps that are left."""
    own, value, left = x.LocalValue(let.local, let.local.type), let.value, rest
    if value == x.Literal(0, value.type) and left and (total := _added_by(own, left[0])):
        value, left = total, left[1:]
    while left and isinstance(let.local.type, NumberType):
        match left[0]:
            case s.If(
                condition=test,
                then=(
                    s.Assign(target=target, operator="+=" | "-=" as sign, value=x.Literal() as n),
                ),
                otherwise=(),
            ) if target == own and not uses(let.local, test):
                extra = x.IfElse(test, n, x.Literal(0, n.type), n.type)
                value, left = x.Arithmetic("+" if sign == "+=" else "-", value, extra), left[1:]
            case _:
                break
    is_from_nothing = any(part is let.value for part in walk(value)) and let.value == x.Literal(
        0, value.type
    )
    if is_changed(let.local, left) or is_from_nothing:
        return let, rest
    return evolve(let, value=value), left


def _added_by(total: x.LocalValue, step: s.Step) -> x.Expression | None:
    """What a loop adds to `total`, if it does nothing else."""
    match step:
        case s.ForEach(body=(s.If(otherwise=()) as test,)) if not uses(total.local, test.condition):
            return _added_by(total, _filtered(step, test))
        case s.ForEach(body=(s.Assign(target=target, operator="+=", value=each),)) if (
            target == total
        ):
            if uses(total.local, step.source, each):
                return None
            if each == x.Literal(1, each.type):
                return x.Total("count", step.source)
            return x.Total("sum", x.Mapped(step.source, step.local, each, ListType(each.type)))
    return None


def is_changed(local: x.Local, steps: s.Block) -> bool:
    return any(
        step.target == x.LocalValue(local, local.type) for step in assignments_in(walk(steps))
    )


def _is_short(steps: s.Block) -> bool:
    parts = [part for part in walk(steps) if isinstance(part, s.Step | s.Option)]
    nested = any(isinstance(part, s.Option | s.Described | s.Repeat) for part in parts)
    return len(parts) <= _MOST_STEPS_UNDER_A_GUARD and not nested


def with_otherwise(steps: s.Block) -> s.Block:
    """The last step or two that an `if` before them can stop short of happen otherwise."""
    match steps[-3:]:
        case (
            s.If(then=(_, *_, s.Stop() | s.StopRepeating()), otherwise=()) as test,
            s.Assign() | s.Do() as one,
            s.Assign() | s.Do() as other,
        ):
            return (*steps[:-3], evolve(test, otherwise=(one, other)))
    match steps[-2:]:
        case (
            s.If(then=(*_, s.Stop() | s.StopRepeating()), otherwise=()) as test,
            s.Assign() | s.Do() | s.Draw() | s.MoveTo() as last,
        ):
            return (*steps[:-2], evolve(test, otherwise=(last,)))
        case (s.If() as test, s.Finish() as last) if whole := _or_else(test, last):
            return (*steps[:-2], whole)
    return steps


def _or_else(test: s.If, last: s.Finish) -> s.If | None:
    """`test` with `last` as its last case, if each of its own cases only ends the game."""
    match test.then, test.otherwise:
        case (s.Finish(),), ():
            return evolve(test, otherwise=(last,))
        case (s.Finish(),), (s.If() as inner,) if whole := _or_else(inner, last):
            return evolve(test, otherwise=(whole,))
    return None


def only_decides(steps: s.Block) -> bool:
    """Whether they change nothing, but for ending the game."""
    return all(
        isinstance(part, s.If | s.Finish | s.Let)
        or (isinstance(part, s.Do) and announces_the_end(part.phrase))
        for part in walk(steps)
        if isinstance(part, s.Step)
    )


def simplified(scope: Scope, step: s.Step) -> s.Block:
    """The steps to word in place of `step`, given what is known before play."""
    match step:
        case s.If() if isinstance(test := scope.resolved(step.condition), x.Literal):
            return step.then if test.value else step.otherwise
        case s.If(then=(), otherwise=(_, *_)):
            return (s.If(step.span, x.Not(step.condition), step.otherwise, ()),)
        case s.If(then=(s.If(otherwise=()) as inner,), otherwise=()):
            return (evolve(inner, condition=x.Logic("and", step.condition, inner.condition)),)
        case s.If(then=(only,), otherwise=()) if _is_needless(scope, step.condition, only):
            return (only,)
        case s.Assign(value=x.IfElse() as either) if (
            _is_worked_out(scope, either) and step.operator != "-="
        ):
            then, otherwise = (
                evolve(step, value=value) for value in (either.then, either.otherwise)
            )
            return (s.If(step.span, either.condition, (then,), (otherwise,)),)
        case s.ForEach() if scope.is_empty(step.source):
            return ()
        case s.ForEach(body=(s.If(otherwise=()) as test,)) if uses(step.local, test.condition):
            return (_filtered(step, test),)
        case s.Repeat(times=times) if times and isinstance(n := scope.resolved(times), x.Literal):
            breaks = any(isinstance(part, s.StopRepeating) for part in walk(step.body))
            if n.value <= 0 or (n.value == 1 and not breaks):
                return step.body * max(n.value, 0)
        case s.Described(body=(_, *_)) if _does_nothing(scope, step.body):
            return ()
    return (step,)


def _is_worked_out(scope: Scope, either: x.IfElse) -> bool:
    """Whether its two cases are too long to stand in one sentence, as two figures can."""
    usual = scope.resolved(either.otherwise)
    are_figures = all(isinstance(scope.resolved(e), x.Literal) for e in (either.then, usual))
    return isinstance(either.type, NumberType) and not (
        are_figures and usual != x.Literal(0, usual.type)
    )


def _filtered(loop: s.ForEach, test: s.If) -> s.ForEach:
    item = x.Local(loop.local.name, loop.local.type, loop.local.span)
    condition = substituted(test.condition, {loop.local: x.LocalValue(item, item.type)})
    source = x.Filter(loop.source, item, condition, False, ListType(item.type), is_where=True)
    return evolve(loop, source=source, body=test.then, tests_late=True)


def _does_nothing(scope: Scope, steps: s.Block) -> bool:
    """Whether all of `steps` is for a case that this game does not have."""
    left = [simplified(scope, step) for step in steps if not isinstance(step, s.Let)]
    return bool(left) and not any(left)


def _is_needless(scope: Scope, guard: x.Expression, step: s.Step) -> bool:
    """Whether `step` would do nothing anyway where `guard` fails: to gain 0, to move no cards."""
    match scope.resolved(guard):
        case x.Compare(">" | "!=", amount, x.Literal(0)) if isinstance(amount.type, NumberType):
            if isinstance(amount, x.Total) and amount.operator == "count":
                return amount.source == _list_of(step)
            type_ = amount.field.type if isinstance(amount, x.FieldValue) else amount.type
            return isinstance(type_, NumberType) and type_.low >= 0 and amount == _amount_of(step)
        case x.Quantified("some", source, _, x.Literal(1)):
            return source == _list_of(step)
        case x.Not(x.Quantified("no", source, _, x.Literal(1))):
            return source == _list_of(step)
        case x.Not(x.Compare("==", x.Total("count", source), x.Literal(0))):
            return source == _list_of(step)
    return False


def _list_of(step: s.Step) -> x.Expression | None:
    """The list to each of whose items `step` does something, if that is all that it does."""
    if isinstance(step, s.MoveTo | s.Show | s.Hide):
        return step.things
    return step.source if isinstance(step, s.ForEach) else None


def _amount_of(step: s.Step) -> x.Expression | None:
    """The number that leaves `step` with nothing to do when it is 0."""
    match step:
        case s.Assign(operator="+=" | "-="):
            return step.value
        case s.Draw(local=None):
            return step.count
        case s.Repeat():
            return step.times
        case s.Do(phrase=Phrase(body=(only,), role="effect", reactions=[]) as phrase):
            inner = _amount_of(only)
            given = dict(zip(phrase.parameters, step.arguments, strict=True))
            return given.get(inner.local) if isinstance(inner, x.LocalValue) else None
    return None
