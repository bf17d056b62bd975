"""Choices of several items at once: so many, up to so many, in an order, or an amount to split."""

from collections.abc import Callable
from typing import Literal

from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate import choices
from rulewright.dsl.elaborate.match_failure import miss
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.types import NUMBER, ListType
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import parser
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Tokens
from rulewright.dsl.value_classes import evolve

DONE = "done"
"""The name of the option to choose no more."""

_NONE = x.Literal(0, NUMBER)

Verb = Literal["chooses", "may choose", "may secretly choose", "splits"]


def of_one_line(verb: Verb) -> Callable[..., tuple[s.Block, Scope]]:
    """What builds such a choice with no block. Its name is known to the steps after it."""

    def build(
        scope: Scope, span: Span, who: Tokens, what: Tokens, source: Tokens
    ) -> tuple[s.Block, Scope]:
        chooser, so_many = parser.parse(who, n.Chooser), parser.parse(what, n.SoMany)
        pool = parser.parse(source, n.Pool)
        assert chooser is not None and pool is not None
        if verb == "splits" and not (so_many and so_many.number and not pool.in_order):
            raise miss("syntax", Message("steps.split-what"), what, Message("steps.form-of-split"))
        if so_many is None:
            raise miss("syntax", Message("steps.how-many"), what, Message("steps.form-of-several"))
        step, inner = _choice(scope, span, verb, chooser, so_many, pool)
        return (step,), inner

    return build


def with_block(line: Line, pick: n.PickSeveral, scope: Scope, body_of: choices.BodyOf) -> s.Choice:
    verb: Verb = "may secretly choose" if pick.secretly else "may choose" if pick.may else "chooses"
    step, inner = _choice(scope, line.span, verb, pick.chooser, pick.so_many, pick.pool)
    first, *others = step.options
    return evolve(step, options=(evolve(first, body=body_of(line, inner)), *others))


def _choice(
    scope: Scope, span: Span, verb: Verb, who: n.Chooser, so_many: n.SoMany, pool: n.Pool
) -> tuple[s.Choice, Scope]:
    chooser = choices.chooser_of(who, scope)
    option, _ = choices.picking(span, so_many.name, pool.list, chooser, scope)
    ((item, source),) = option.picks
    fewest, most = _limits(scope, so_many, source)
    several = s.Several(
        x.Local(item.name, ListType(item.type), item.span),
        fewest,
        most,
        "split" if verb == "splits" else "sequence" if pool.in_order else "set",
        verb.startswith("may"),
    )
    inner, options = scope.with_locals(several.local), [option]
    if several.may or fewest != most:
        scope.context.options.names.setdefault(DONE, True)
        options.append(
            s.Option(span, DONE, (), None, None, (), choices.scores_of(DONE, chooser, inner))
        )
    is_secret = who.secretly or verb == "may secretly choose"
    prompt = choices.prompt_of(pool.label, inner)
    return s.Choice(span, chooser, is_secret, prompt, tuple(options), several), inner


def _limits(
    scope: Scope, so_many: n.SoMany, source: x.Expression
) -> tuple[x.Expression, x.Expression | None]:
    """The fewest and the most that may be taken."""
    if so_many.all or so_many.number:
        count = x.Total("count", source) if so_many.all else scope.number(so_many.number)
        return count, count
    fewest = scope.number(so_many.low) if so_many.low else _NONE
    most = scope.number(so_many.high) if so_many.high else None
    if isinstance(fewest, x.Literal) and isinstance(most, x.Literal) and most.value < fewest.value:
        message = Message("steps.fewest-above-most", fewest=fewest.value, most=most.value)
        raise CompileError("syntax", message, so_many.span)
    return fewest, most
