"""A roll and what is made of it: a table of results, or a count of successes."""

from __future__ import annotations

import operator
from itertools import takewhile

from rulewright.compiler.wording import (
    block_statements,
    choices,
    clauses,
    loops,
    noun_phrases,
    simple_statements,
    stocks,
)
from rulewright.compiler.wording.interpolation import fixed, listed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import Icon, Runs, capitalised, merged, styled
from rulewright.compiler.wording.scope import Scope, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.value_classes import evolve

TESTS = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_SHORTEST_RANGE = 3


def table(scope: Scope, roll: s.Step, rest: s.Block) -> tuple[Line, int] | None:
    """A roll and what each face does; and how many of `rest` that words."""
    if not isinstance(roll, s.PickAtRandom) or not roll.die:
        return None
    die = next(die for die in scope.writer.program.dice if die.thing is roll.die)
    faces = list(dict.fromkeys(die.faces))

    def passing(step: s.Step) -> list[int] | None:
        return (
            _passing(scope, roll.local, faces, step.condition) if isinstance(step, s.If) else None
        )

    rows: list[tuple[list[int], s.Block]] = []
    others: s.Block = ()
    used = 0
    for step in takewhile(passing, rest):
        waiting: s.Block = (step,)
        earlier = {face for own, _ in rows for face in own}
        while len(waiting) == 1 and (own := passing(case := waiting[0])):
            assert isinstance(case, s.If)
            new = [face for face in own if not any(face in taken for taken, _ in rows)]
            if earlier & set(own) or not new:
                return None
            rows, waiting = [*rows, (new, case.then)], case.otherwise
        used, others = used + 1, waiting
        if others:
            break
    # The last case of a later `if` would be for the faces of the earlier ones too.
    bodies = (body for _, body in rows)
    if len(rows) < 2 or (others and used > 1) or uses(roll.local, *bodies, others, rest[used:]):
        return None
    left = [face for face in faces if not any(face in taken for taken, _ in rows)]
    rows += [(left, others)] * bool(left and others)
    lines = (
        choices.headed(
            scope,
            _head(scope, [x.Literal(face, die.type) for face in own]),
            block_statements.block(scope, body),
        )
        for own, body in rows
    )
    return Line(simple_statements.rolling(scope, roll), tuple(lines), options=True), used


def _passing(
    scope: Scope, result: x.Local, faces: list[int], test: x.Expression
) -> list[int] | None:
    """The faces for which `test` holds, if it only compares the result with figures."""
    match test:
        case x.Compare(sign, x.LocalValue(local), other) if local is result:
            if isinstance(figure := scope.resolved(other), x.Literal):
                return [face for face in faces if TESTS[sign](face, figure.value)]
        case x.Logic(word, left, right):
            one, two = (_passing(scope, result, faces, side) for side in (left, right))
            if one and two:
                keeps = all if word == "and" else any
                return [face for face in faces if keeps(face in side for side in (one, two))]
    return None


def _head(scope: Scope, faces: list[x.Literal]) -> Runs:
    values = sorted(face.value for face in faces)
    is_a_range = isinstance(faces[0].type, NumberType) and values[-1] - values[0] == len(values) - 1
    if is_a_range and len(values) >= _SHORTEST_RANGE:
        return styled(
            scope.localizer.phrase("sheet.span", low=values[0], high=values[-1]), "strong"
        )
    heads = []
    for name in (noun_phrases.term(scope, face) for face in faces):
        icons = [evolve(run, label="") for run in name.icon if isinstance(run, Icon)]
        words = styled(capitalised(name.plain), "strong")
        heads.append(merged((*icons, "\u00a0" * len(icons), *words)))
    return listed(scope.localizer.language, heads, "or")


def successes(scope: Scope, let: s.Let, rest: s.Block) -> tuple[Line, Scope] | None:
    """ "Roll the die 3 times. Each 6 is a success"; and the scope that names those."""
    match let.value, rest[:1]:
        case x.Literal(0), (
            s.Repeat(
                body=(
                    s.PickAtRandom() as roll,
                    s.If(
                        condition=test,
                        then=(
                            s.Assign(target=x.LocalValue(count), operator="+=", value=x.Literal(1)),
                        ),
                        otherwise=(),
                    ),
                )
            ) as loop,
        ) if roll.die and loop.times and count is let.local and not uses(count, test):
            name = stocks.tally(scope, scope.say("roll.success"), scope.say("roll.successes"))
            if scope.word(count) or scope.is_taken(name) or not scope.can_say("roll.count"):
                return None
            rolling, often = simple_statements.rolling(scope, roll), loops.how_long(scope, loop)
            key, holds = _success(simple_statements.pick(scope, roll)[1], roll.local, test)
            runs = scope.say(key, x=fixed(rolling), lead=fixed(often), n=fixed(holds))
            return Line(runs, closed=True), evolve(scope.naming(count, name), topic=None)
    return None


def _success(scope: Scope, result: x.Local, test: x.Expression) -> tuple[str, Runs]:
    """The key of the sentence that says which rolls count, and its figure or its condition."""
    match test:
        case x.Compare(">=" | ">" | "==" as sign, x.LocalValue(local), least) if local is result:
            if isinstance(face := scope.resolved(least), x.Literal):
                n = noun_phrases.term(scope, evolve(face, value=face.value + (sign == ">")))
                return "roll.count_equal" if sign == "==" else "roll.count", n.plain
    return "roll.count_if", clauses.joined(scope, clauses.conjuncts(scope, test), "if").plain
