"""Choices, their options, and what each policy thinks of them."""

from collections.abc import Callable

from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate import queries
from rulewright.dsl.elaborate.interpolation import wording
from rulewright.dsl.elaborate.match_failure import MatchFailure, miss
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.types import NUMBER, ThingType
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import parser
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.strings import Piece
from rulewright.dsl.syntax.tree import Quoted, Tokens, Word, between, keys, name_in
from rulewright.dsl.value_classes import evolve

BodyOf = Callable[[Line, Scope], s.Block]

PASS = "pass"


def chooser_of(said: n.Chooser, scope: Scope) -> x.Expression | None:
    """None is the group."""
    return scope.a("player", said.player) if said.player else None


def prompt_of(text: Quoted | None, scope: Scope) -> x.Wording | None:
    return wording(text.pieces, scope) if text else None


def from_list(
    scope: Scope, span: Span, who: Tokens, name: Tokens, source: Tokens
) -> tuple[s.Block, Scope]:
    """`p chooses x from LIST`, whose name is known to the steps after it."""
    said, offer, word = parser.parse(who, n.Chooser), parser.parse(source, n.Offer), name_in(name)
    assert said is not None and offer is not None
    chooser = chooser_of(said, scope)
    if word is None:
        raise miss("syntax", Message("steps.pick-needs-name"), name, Message("steps.form-of-pick"))
    option, inner = picking(span, word, offer.list, chooser, scope)
    return (
        s.Choice(span, chooser, said.secretly, prompt_of(offer.label, scope), (option,)),
    ), inner


def picking(
    span: Span, word: Word, source: Tokens, chooser: x.Expression | None, scope: Scope
) -> tuple[s.Option, Scope]:
    local, items = scope.each(word, source)
    inner = scope.with_locals(local)
    scope.context.options.names.setdefault(word.key, False)
    scored = scores_of(word.key, chooser, inner)
    return s.Option(span, word.key, ((local, items),), None, None, (), scored), inner


def with_block(line: Line, pick: n.Pick, scope: Scope, body_of: BodyOf) -> s.Choice:
    """`p chooses x from LIST:` or `p may choose x from LIST:`."""
    chooser, is_secret = chooser_of(pick.chooser, scope), pick.secretly or pick.chooser.secretly
    option, inner = picking(line.span, pick.name, pick.list, chooser, scope)
    options = [evolve(option, body=body_of(line, inner))]
    if pick.may:
        options.append(
            s.Option(line.span, PASS, (), None, None, (), scores_of(PASS, chooser, scope))
        )
    return s.Choice(line.span, chooser, is_secret, prompt_of(pick.label, scope), tuple(options))


def among_options(line: Line, choice: n.Choice, scope: Scope, body_of: BodyOf) -> s.Choice:
    chooser, options = chooser_of(choice.chooser, scope), []
    if not choice.body:
        raise CompileError("empty-block", Message("steps.no-options"), line.span)
    for inner in choice.body:
        with scope.context.attempt(inner, scope.unknown):
            options.append(_option(inner, chooser, scope, body_of))
    prompt = prompt_of(choice.label, scope)
    return s.Choice(line.span, chooser, choice.chooser.secretly, prompt, tuple(options))


def _option(line: Line, chooser: x.Expression | None, scope: Scope, body_of: BodyOf) -> s.Option:
    said = line.parse(n.Option, None if line.begins(n.Option) else Message("steps.not-an-option"))
    picks = []
    for binder in said.binders:
        local, items = queries.bind(scope, binder)
        picks.append((local, items))
        scope = scope.with_locals(local)
    name = said.name.key if said.name else picks[0][0].name if picks else ""
    scope.context.options.names[name] = bool(said.name) or scope.context.options.names.get(
        name, False
    )
    test = scope.condition(said.condition) if said.condition else None
    body = body_of(line, scope) if line.has_block else ()
    label = prompt_of(said.label, scope)
    if label is None and said.name and name != PASS:
        label = _label_from(said.name, [local for local, _ in picks], scope)
    return s.Option(
        line.span, name, tuple(picks), test, label, body, scores_of(name, chooser, scope)
    )


def _label_from(name: Word, picks: list[x.Local], scope: Scope) -> x.Wording:
    written = " ".join([name.key.replace("_", " "), *(f"{{{local.name}}}" for local in picks)])
    return wording([Piece(None, written, name.span, None)], scope)


def scores_of(
    name: str, chooser: x.Expression | None, scope: Scope
) -> tuple[tuple[str, x.Expression], ...]:
    """Options that share a name may know different things: a line need fit only one of them."""
    scores: dict[str, x.Expression] = {}
    for preference in scope.context.options.preferences.get(name, ()):
        me = chooser or x.Literal(0, ThingType(scope.context.kind("player")))
        inner = evolve(scope, layer=preference.scope.layer, names={"me": me} | scope.names)
        try:
            score = _score(preference.said, inner)
        except MatchFailure as failure:
            preference.failure = preference.failure or failure
            continue
        preference.used = True
        before = scores.get(preference.policy)
        scores[preference.policy] = x.Arithmetic("+", before, score) if before else score
    return tuple(scores.items())


def _score(said: n.Preference, scope: Scope) -> x.Expression:
    if said.number and {"else", "otherwise"} & set(keys(said.condition)):
        return scope.number(between(said.run, said.number, said.condition))
    amount = scope.number(said.number) if said.number else x.Literal(1, NUMBER)
    if not said.condition:
        return amount
    return x.IfElse(scope.condition(said.condition), amount, x.Literal(0, NUMBER), NUMBER)
