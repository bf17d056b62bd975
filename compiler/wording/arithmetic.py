"""Sums and products, in a rulebook's words: "your coins, plus 2 for each of your medals"."""

from __future__ import annotations

from rulewright.compiler.wording import clauses, noun_phrases, simple_statements, stocks, totals
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.rich_text import Runs, plain
from rulewright.compiler.wording.scope import LETTERS, Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.value_classes import evolve

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided"}
_LONGEST_TERM = 5
"""In words. After a longer one, a comma shows where it ends."""


def worked_out(scope: Scope, e: x.Arithmetic) -> Name:
    if e == scope.gap:
        return fixed(scope.say("number.the_gap"), gender="feminine")
    return fixed(_idiom(scope, e) or _with_a_bonus(scope, e) or _plainly(scope, e))


def terms(scope: Scope, e: x.Expression) -> list[tuple[str, x.Expression]]:
    """What a sum adds and takes away, each with its sign."""
    found = scope.resolved(e)
    if isinstance(found, x.Arithmetic) and found.operator in ("+", "-"):
        with scope.writer.rehearsal():
            is_one = totals.sum_over_zones(scope, found)
        if not is_one:
            later = terms(scope, found.right) if found.operator == "+" else [("-", found.right)]
            return [*terms(scope, found.left), *later]
    return [("+", found)]


def bonus(scope: Scope, e: x.Expression) -> Runs:
    """ "2 for each of your medals" or "3 if you are the host", as a part of a sum."""
    match scope.resolved(e):
        case x.IfElse(test, x.Literal() as extra, x.Literal(0)) if scope.can_say("number.only_if"):
            holds = clauses.clause(scope, test)
            return scope.say("number.only_if", n=noun_phrases.term(scope, extra), clause=holds)
    if each := stocks.rate(scope, e):
        return scope.say("per", x=noun_phrases.term(scope, each[0]), each=each[1])
    return ()


def _idiom(scope: Scope, e: x.Arithmetic) -> Runs:
    if together := totals.sum_over_zones(scope, e):
        return together
    if e.operator == "+" and simple_statements.are_both_results(scope, e.left, e.right):
        return scope.say("number.both_results")
    match e:
        case x.Arithmetic("max", x.Arithmetic("-", a, b), x.Arithmetic("-", c, d)):
            if (a, b) == (d, c) and scope.can_say("number.gap"):
                return scope.say("number.gap", left=_side(scope, a), right=_side(scope, b))
    if e.operator == "*" and e.left == e.right and scope.can_say("number.square"):
        return scope.say("number.square", x=_side(scope, e.left))
    for figure, other in ((e.right, e.left), (e.left, e.right)):
        if not isinstance(n := scope.resolved(figure), x.Literal):
            continue
        if (
            e.operator == "*"
            and plain((letter := noun_phrases.term(scope, other)).plain) in (*LETTERS,)
            and scope.can_say("number.by_letter")
        ):
            return scope.say("number.by_letter", n=n.value, x=letter)
        if e.operator == "*" and n.value == 2:
            return scope.say("number.twice", left=_side(scope, other, "*"))
        if e.operator in ("min", "max") and scope.can_say("number.at_most"):
            key = "number.at_most" if e.operator == "min" else "number.at_least"
            return scope.say(key, x=_side(scope, other, "+", "-", "*"), n=n.value)
    return ()


def _with_a_bonus(scope: Scope, e: x.Arithmetic) -> Runs:
    key = {"+": "number.bonus", "-": "number.malus"}.get(e.operator)
    if not (key and scope.can_say(key)) or isinstance(scope.resolved(e.left), x.IfElse):
        return ()
    if e.operator == "-" and isinstance(scope.resolved(e.right), x.FieldValue | x.Total):
        return ()  # "Minus the number of" is plainer than "minus 1 for each".
    extra = bonus(scope, e.right)
    return extra and scope.say(key, left=noun_phrases.term(scope, e.left), right=fixed(extra))


def pair(scope: Scope, e: x.Arithmetic) -> Name | None:
    """ "The sum of your wood and your stone", which needs no brackets."""
    sides = [scope.resolved(side) for side in (e.left, e.right)]
    is_plain = all(
        isinstance(side, x.FieldValue | x.LocalValue | x.Literal | x.Use) for side in sides
    )
    if not (e.operator == "+" and is_plain and scope.can_say("number.pair")):
        return None
    left, right = (noun_phrases.term(scope, side) for side in sides)
    return scope.localizer.noun(scope.say("number.pair", left=left, right=right))


def _side(scope: Scope, operand: x.Expression, *free: str) -> Name:
    """In brackets, unless it is plain or has one of the operators that are `free` of them."""
    found, name = scope.resolved(operand), noun_phrases.term(scope, operand)
    if isinstance(found, x.Arithmetic) and "+" not in free and (both := pair(scope, found)):
        return both
    if isinstance(found, x.Arithmetic):
        ends_open = isinstance(scope.resolved(found.right), x.IfElse)
        is_bracketed = found.operator not in free or (ends_open and "+" not in free)
    else:
        is_bracketed = isinstance(found, x.IfElse)
    return fixed(("(", *name.plain, ")")) if is_bracketed else name


def _plainly(scope: Scope, e: x.Arithmetic) -> Runs:
    is_a_sum = e.operator in ("+", "-")
    loose = (
        ("+", "-", "*", "/") if is_a_sum else ("*", "/") if e.operator in ("min", "max") else ("*",)
    )
    left = _side(scope, e.left, *loose)
    right = _side(
        scope, e.right, *(loose if e.operator in ("+", "min", "max") else ("*", "/") * is_a_sum)
    )
    key, first = _OPERATORS.get(e.operator, e.operator), scope.resolved(e.left)
    is_long = len(plain(left.plain).split()) > _LONGEST_TERM and not noun_phrases.is_figure(right)
    is_open = isinstance(first, x.Arithmetic) and (
        first.operator in ("*", "/") or "," in plain(left.plain)
    )
    if is_a_sum and (is_open or is_long) and scope.can_say("number.malus"):
        key = "bonus" if e.operator == "+" else "malus"
    if e.operator == "/" and plain(right.plain) == "2":
        key = "half"
    elif not is_a_sum and isinstance(first, x.Arithmetic) and pair(scope, first):
        left = evolve(left, plain=(*left.plain, ",")) if e.operator in ("*", "/") else left
    if e.operator == "*" and scope.can_say("number.multiplied"):
        left, right = (right, left) if noun_phrases.is_figure(left) else (left, right)
        key = "multiplied"
    agreeing = evolve(left, gender=left.gender or "masculine")
    return scope.say(f"number.{key}", left=agreeing, right=right)
