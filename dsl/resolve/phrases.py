"""Declaring phrases and their overrides, and checking their bodies when they are needed."""

import re
from functools import partial

from attrs import Factory, define

from rulewright.dsl.diagnostics.diagnostic import CompileError, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate import match_errors, phrase_bodies
from rulewright.dsl.elaborate.coercions import plain
from rulewright.dsl.elaborate.overloads import register_phrase, without_article
from rulewright.dsl.elaborate.patterns import HOLE
from rulewright.dsl.program.expressions import Local
from rulewright.dsl.program.rules import Heading, Phrase, Role
from rulewright.dsl.program.types import ThingType, Type
from rulewright.dsl.resolve.collect import DeclarationIndex, ScopedDeclaration
from rulewright.dsl.resolve.context import Lazy, PhraseEntry
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.resolve.symbol_table import Layer
from rulewright.dsl.resolve.typenames import type_named
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Hole, Tokens, Word, keys, span_of

_ROLES: dict[str, Role] = {
    "effect": "effect",
    "event": "event",
    "phase": "phase",
    "play": "phase",
    "condition": "condition",
    "value": "value",
}


@define(eq=False)
class Chain:
    """A phrase as it was first declared, and then each override of it."""

    entry: PhraseEntry
    links: list[phrase_bodies.Definition] = Factory(list)


def declare_phrases(declarations: DeclarationIndex) -> list[Chain]:
    context = declarations.context
    chains: list[Chain] = []
    for placed in declarations.of(n.PhraseDeclaration):
        with context.attempt(placed.line):
            if placed.declared.override:
                _override(placed, chains)
            else:
                chains.append(_declare(placed, chains))
    for chain in chains:
        phrase = chain.entry.phrase
        chain.entry.finish = Lazy(context, phrase.name, phrase.span, partial(_finish, chain))
        if phrase.name == "play":
            context.program.play = phrase
    return chains


def _finish(chain: Chain) -> None:
    phrase_bodies.define(chain.links)


def _pattern_of(placed: ScopedDeclaration[n.PhraseDeclaration]) -> Tokens:
    run = placed.declared.pattern or (placed.declared.first,)
    for item in run:
        if not isinstance(item, Word | Hole):
            hint = Message("phrases.use-a-hole")
            raise CompileError("syntax", Message("phrases.words-and-holes"), item.span, hint)
    if not any(item.key for item in without_article(run)):
        raise CompileError("syntax", Message("phrases.no-word"), placed.line.span)
    return run


def _shape(run: Tokens) -> tuple[str, ...]:
    return tuple(item.key or HOLE for item in without_article(run))


def _new(placed: ScopedDeclaration[n.PhraseDeclaration], run: Tokens, types: list[Type]) -> Phrase:
    holes = [item for item in run if isinstance(item, Hole)]
    parameters = [Local(h.name.key, t, h.name.span) for h, t in zip(holes, types, strict=True)]
    for place, local in enumerate(parameters):
        if any(local.name == other.name for other in parameters[:place]):
            raise CompileError(
                "duplicate-name", Message("phrases.hole-twice", name=local.name), local.span
            )
    filled = iter(parameters)
    pattern = tuple(item.key or next(filled) for item in run)
    name = " ".join(part if isinstance(part, str) else f"{{{part.name}}}" for part in pattern)
    return Phrase(
        name=re.sub(r" ([,:])", r"\1", name),
        span=span_of(run),
        home=placed.scope.home,
        role=_ROLES[placed.declared.keyword],
        pattern=pattern,
        parameters=tuple(parameters),
    )


def _hole_type(hole: Hole, scope: Scope) -> Type:
    """`{card}` is short for `{card: card}`."""
    if not hole.type and scope.context.names.kind(hole.name.key, scope.layer) is None:
        hint = Message("phrases.form-of-hole", name=hole.name.key)
        raise CompileError("syntax", Message("phrases.untyped-hole"), hole.span, hint)
    return type_named(hole.type or (hole.name,), scope)


def _declare(placed: ScopedDeclaration[n.PhraseDeclaration], chains: list[Chain]) -> Chain:
    run, scope = _pattern_of(placed), placed.scope
    phrase = _new(placed, run, [_hole_type(i, scope) for i in run if isinstance(i, Hole)])
    for other in _alike(chains, phrase.role, run, scope.layer):
        first = other.entry.phrase
        same = [plain(p.type) for p in first.parameters] == [
            plain(p.type) for p in phrase.parameters
        ]
        if same and (other.entry.layer.module is scope.layer.module or phrase.name == "play"):
            related = [Related(first.span, Message("declarations.first-declared"))]
            hint = None if other.entry.layer is scope.layer else Message("phrases.use-override")
            message = Message("declarations.twice", name=phrase.name)
            raise CompileError("duplicate-name", message, phrase.span, hint, related=related)
    entry = PhraseEntry(phrase, scope.layer, _shape(run), lambda: None)
    register_phrase(scope.context, entry)
    definition = phrase_bodies.Definition(phrase, placed.line, placed.declared.label, scope)
    for line in placed.line.body if phrase.role == "event" else ():
        if line.begins(n.EventHeading):
            with scope.context.attempt():
                _read_heading(phrase, line)
    return Chain(entry, [definition])


def _alike(chains: list[Chain], role: Role, run: Tokens, layer: Layer) -> list[Chain]:
    shape, gives_value = _shape(run), role in ("condition", "value")
    return [
        chain
        for chain in chains
        if chain.entry.shape == shape
        and layer.sees(chain.entry.layer)
        and (chain.entry.phrase.role in ("condition", "value")) == gives_value
    ]


def _read_heading(event: Phrase, line: Line) -> None:
    heading = line.parse(n.EventHeading)
    name = heading.name
    subject = next((p for p in event.parameters if name and p.name == name.key), None)
    if subject is None or not isinstance(subject.type, ThingType):
        hint = Message("phrases.form-of-heading")
        raise CompileError("syntax", Message("phrases.heading-without-thing"), line.span, hint)
    event.heading, event.subject = Heading(keys(heading.cue), None), subject


def _override(placed: ScopedDeclaration[n.PhraseDeclaration], chains: list[Chain]) -> None:
    run, scope = _pattern_of(placed), placed.scope
    chain = _overridden(placed, run, chains)
    last = chain.links[-1]
    is_own = last.scope.layer is scope.layer and scope.only_with in ((), last.scope.only_with)
    if is_own or not scope.layer.sees(last.scope.layer):
        twice = len(chain.links) > 1
        raise CompileError(
            "override-clash",
            Message("phrases.overridden-twice", name=last.phrase.name)
            if twice
            else Message("phrases.overrides-own-rule"),
            span_of(run),
            Message("phrases.keep-one") if twice else None,
            related=[Related(last.phrase.span, Message("common.other-is-here"))],
        )
    usual = last.phrase
    phrase = _new(placed, run, [local.type for local in usual.parameters])
    phrase.role, phrase.replaces = usual.role, usual
    if usual.subject is not None:
        phrase.subject = phrase.parameters[usual.parameters.index(usual.subject)]
        phrase.heading, usual.heading, usual.subject = usual.heading, None, None
    scope.context.refer(phrase.span, usual)
    chain.entry.phrase = phrase
    chain.links.append(phrase_bodies.Definition(phrase, placed.line, placed.declared.label, scope))


def _overridden(
    placed: ScopedDeclaration[n.PhraseDeclaration], run: Tokens, chains: list[Chain]
) -> Chain:
    scope, role = placed.scope, _ROLES[placed.declared.keyword]
    holes = [item for item in run if isinstance(item, Hole)]
    types = [plain(type_named(hole.type, scope)) if hole.type else None for hole in holes]
    found = [
        chain
        for chain in _alike(chains, role, run, scope.layer)
        if all(
            wanted in (None, plain(local.type))
            for wanted, local in zip(types, chain.entry.phrase.parameters, strict=True)
        )
    ]
    if not found:
        notes = match_errors.phrase_notes(
            match_errors.nearest_phrases(run, match_errors.phrases_for(scope, role))
        )
        message = Message("phrases.nothing-to-override", word=placed.declared.keyword)
        raise CompileError("no-phrase", message, span_of(run), notes=notes)
    if len(found) > 1 and found[-1].entry.layer is found[-2].entry.layer:
        related = [
            Related(chain.entry.phrase.span, Message("phrases.could-be-this")) for chain in found
        ]
        message = Message("phrases.ambiguous-override")
        raise CompileError("ambiguous", message, span_of(run), related=related)
    return found[-1]
