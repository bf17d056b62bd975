"""Blocks of steps, and the steps that have blocks of their own."""

from itertools import pairwise

from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.fixes import Insert
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate import choices, modifiers, queries, several, simple_statements, turns
from rulewright.dsl.elaborate.attempts import as_choice, attempt_in
from rulewright.dsl.elaborate.interpolation import wording
from rulewright.dsl.elaborate.match_failure import MatchFailure
from rulewright.dsl.elaborate.suggestions import title_for_name
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.types import YES_NO
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.stack_room import with_room
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.syntax_errors import misfit
from rulewright.dsl.syntax.tree import keys
from rulewright.dsl.value_classes import evolve

_NAMING = ("let", "each", "chooses", "choose", "as", "pick", "for")


def block(lines: list[Line], scope: Scope) -> s.Block:
    return block_and_scope(lines, scope)[0]


def block_and_scope(lines: list[Line], scope: Scope) -> tuple[s.Block, Scope]:
    """Also gives the names that are known after its last line."""
    steps: list[s.Step] = []
    place = 0
    while place < len(lines):
        line, stop = lines[place], place + 1
        is_if = line.begins(n.IfStep)
        while is_if and stop < len(lines) and lines[stop].begins(n.ElseStep):
            stop += 1
        failed = True
        with scope.context.attempt(line, scope.unknown):
            if is_if:
                steps.append(_if(lines[place:stop], scope))
            elif line.has_block and (only := line.match(n.OnlyWithStep)):
                steps += body_of(line, scope) if scope.under(only.kinds).is_in_force() else ()
            elif step := _with_block(line, scope):
                steps.append(step)
            else:
                more, scope = simple_statements.action(line, line.run, scope)
                steps += more
            failed = False
        if failed:
            scope = without_names_of(line, scope)
            if not is_if and "chooses" not in line.names:
                block(line.children, evolve(scope, in_loop=True))
        place = stop
    return tuple(steps), scope


def without_names_of(line: Line, scope: Scope) -> Scope:
    names = line.names
    given = {name for word, name in pairwise(names) if word in _NAMING}
    if not {"chooses", "choose", "splits"}.isdisjoint(names):
        given |= {name for name, word in pairwise(names) if word in ("from", "among")}
    return evolve(scope, unknown=scope.unknown | given - {"each"})


@with_room
def body_of(line: Line, scope: Scope) -> s.Block:
    if not line.body:
        hint = Message("steps.indent-steps") if line.opens else Message("steps.end-with-colon")
        raise CompileError("empty-block", Message("steps.empty-block"), line.span, hint)
    if not (line.opens or line.inline):
        end = evolve(line.span, column=line.span.end, end=line.span.end + 1)
        scope.context.log.report(
            CompileError("syntax", Message("steps.colon-missing", Insert(":")), end)
        )
    return block(line.body, scope)


@with_room
def _if(lines: list[Line], scope: Scope) -> s.Step:
    line, rest = lines[0], lines[1:]
    condition: x.Expression = x.Literal(1, YES_NO)
    then: s.Block = ()
    is_read, attempt = False, None
    with scope.context.attempt(line, scope.unknown):
        rule = n.IfStep if line.begins(n.IfStep) else n.ElseStep
        said = line.parse(rule, Message("steps.empty-if"))
        test = said.test
        try:
            attempt = attempt_in(said.solving, scope)
            condition, is_read = condition if attempt else scope.condition(test), True
        except MatchFailure as failure:
            raise title_for_name(test, scope) or failure from None
    with scope.context.attempt():
        then = body_of(line, scope) if line.body or line.opens or is_read else ()
    otherwise: s.Block = ()
    if rest and keys(rest[0].head)[1:2] == ("if",):
        otherwise = (_if(rest, scope),)
    elif rest:
        rest[0].parse(n.ElseStep, Message("steps.misplaced-else"))
        if rest[1:]:
            raise CompileError("syntax", Message("steps.misplaced-else"), rest[1].span)
        otherwise = body_of(rest[0], scope)
    if attempt:
        return as_choice(attempt, line.span, then, otherwise, scope)
    return s.If(line.span, condition, then, otherwise)


def _with_block(line: Line, scope: Scope) -> s.Step | None:
    """None for a step of one line. With no block, `repeat the spell` may be the game's own."""
    match line.match(n.BLOCK_STEP) if line.has_block or line.begins(n.BLOCK_STEP) else None:
        case n.ElseStep() if line.has_block:
            raise CompileError("syntax", Message("steps.no-if-above", word=line.first), line.span)
        case n.ForEach(binder=binder) as said:
            local, source = queries.bind(scope, binder)
            inner = evolve(scope.with_locals(local), in_loop=True)
            late = isinstance(source, x.Filter) and source.is_where
            loop = s.ForEach(line.span, local, source, body_of(line, inner), late)
            loop = turns.skipping_the_eliminated(loop, scope)
            return turns.at_the_same_time(loop, scope) if isinstance(said, n.AtOnce) else loop
        case n.Repeat() as repeat if line.has_block:
            return _repeat(line, repeat, scope)
        case n.Quietly():
            return s.Quietly(line.span, body_of(line, scope))
        case n.Described(text=text):
            return s.Described(line.span, wording(text.pieces, scope), body_of(line, scope))
        case n.TimedModifier() as modifier:
            return modifiers.start_modifier(line, modifier, scope)
        case n.Choice() as choice if line.has_block:
            return choices.among_options(line, choice, scope, body_of)
        case n.Pick() as pick if line.has_block:
            return choices.with_block(line, pick, scope, body_of)
        case n.PickSeveral() as pick if line.has_block:
            return several.with_block(line, pick, scope, body_of)
    if line.begins(n.TimedModifier):
        raise CompileError(
            "syntax", Message("phrases.no-duration"), line.span, Message("phrases.add-duration")
        )
    if line.has_block and line.begins(n.Repeat):
        raise misfit(line, n.Repeat, Message("steps.bad-repeat"))
    for rule in (n.ElseStep, n.Described, n.Quietly) if line.has_block else ():
        if line.begins(rule):
            raise misfit(line, rule, None)
    if keys(line.head[:2]) == ("for", "each") and line.head[2:]:
        raise misfit(line, n.ForEach, None)
    if line.has_block and keys(line.head[:4]) == ("at", "the", "same", "time"):
        raise misfit(line, n.AtOnce, None)
    if line.children or line.opens:
        simple_statements.action(line, line.head, scope)
        line.refuse_block()
        raise CompileError("syntax", Message("steps.takes-no-colon"), line.span)
    return None


def _repeat(line: Line, repeat: n.Repeat, scope: Scope) -> s.Step:
    times = scope.number(repeat.number) if repeat.number else None
    until = scope.condition(repeat.until) if repeat.until else None
    if repeat.condition:
        until = x.Not(scope.condition(repeat.condition))
    return s.Repeat(line.span, times, until, body_of(line, evolve(scope, in_loop=True)))
