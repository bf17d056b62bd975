"""Naming a phrase without using it: in a reaction, a modifier or a `stop`."""

from rulewright.dsl.diagnostics.diagnostic import did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate import match_errors
from rulewright.dsl.elaborate.coercions import read
from rulewright.dsl.elaborate.match_failure import MatchFailure, closer, miss
from rulewright.dsl.elaborate.overloads import candidates, without_article
from rulewright.dsl.elaborate.patterns import HOLE
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import ThingType, Type, describe
from rulewright.dsl.resolve.context import PhraseEntry
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.resolve.typenames import type_named
from rulewright.dsl.syntax.tree import Hole, Tokens, keys, shown, span_of
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Target:
    """`names` has what its holes are called, `narrowing` what their own types ask, and `fixed`
    the expression that stands in place of a hole."""

    phrase: Phrase
    parameters: tuple[x.Local, ...]
    names: dict[str, x.Expression]
    narrowing: list[x.Expression]
    fixed: list[tuple[x.Local, x.Expression]]

    def within(self, scope: Scope) -> Scope:
        return evolve(scope, names=scope.names | self.names)


def target(run: Tokens, roles: tuple[str, ...], scope: Scope) -> Target:
    found, nearest = [], None
    for spelling, holes in candidates(scope, without_article(run), roles):
        try:
            found.append((spelling.entry, _aim(spelling.entry, holes, scope)))
        except MatchFailure as failure:
            nearest = closer(nearest, failure)
    if found:
        entry, aimed = max(
            found,
            key=lambda pair: (len(pair[0].shape), -len(pair[1].narrowing), pair[0].layer.rank),
        )
        entry.finish() if entry.phrase.role == "value" else None
        scope.context.refer(span_of(run), entry.phrase)
        return aimed
    if nearest:
        raise nearest
    if "phase" in roles and (phase := _phases_called(run, scope)):
        parameters = tuple(evolve(local) for local in phase[0].parameters)
        return Target(phase[0], parameters, {p.name: read(p) for p in parameters}, [], [])
    known = match_errors.phrases_for(scope, *roles)
    raise match_errors.no_phrase(
        scope, Message("expressions.no-phrase", typed=shown(run), role=roles[0]), run, known
    )


def _aim(entry: PhraseEntry, holes: tuple[Tokens, ...], scope: Scope) -> Target:
    aimed = Target(entry.phrase, (), {}, [], [])
    parameters = []
    for run, theirs in zip(holes, entry.phrase.parameters, strict=True):
        hole = run[0] if len(run) == 1 and isinstance(run[0], Hole) else None
        local = x.Local(hole.name.key if hole else theirs.name, theirs.type, span_of(run))
        parameters.append(local)
        if hole is None:
            aimed.fixed.append((local, scope.expect(run, theirs.type)))
            continue
        aimed.names[local.name] = read(local)
        wanted = type_named(hole.type, scope) if hole.type else theirs.type
        if isinstance(wanted, ThingType) and _is_below(wanted, theirs.type):
            aimed.names[local.name] = x.AsKind(read(local), wanted)
            aimed.narrowing.append(x.IsKind(read(local), wanted.kind))
        elif wanted != theirs.type and (
            isinstance(wanted, ThingType) or type(wanted) is not type(theirs.type)
        ):
            raise miss("wrong-type", Message("phrases.hole-type", type=describe(theirs.type)), run)
    return evolve(aimed, parameters=tuple(parameters))


def _is_below(lower: ThingType, upper: Type) -> bool:
    return isinstance(upper, ThingType) and lower != upper and lower.kind.is_a(upper.kind)


def _phases_called(run: Tokens, scope: Scope) -> list[Phrase]:
    """By all of its own words or, failing that, by the first of them."""
    said = keys(without_article(run))
    entries = [
        entry
        for entry in reversed(scope.context.phrases.entries)
        if entry.phrase.role == "phase" and scope.layer.sees(entry.layer)
    ]
    words = {e: tuple(word for word in e.shape if word != HOLE) for e in entries}
    exact = [e.phrase for e in entries if words[e] == said]
    return exact[:1] or [e.phrase for e in entries if words[e][: len(said)] == said]


def phase_called(run: Tokens, scope: Scope) -> Phrase:
    found = _phases_called(run, scope)
    if len(found) == 1:
        scope.context.refer(span_of(run), found[0])
        return found[0]
    if found:
        hint = Message("phrases.could-be", names=[phase.name for phase in found])
        raise miss("ambiguous", Message("phrases.ambiguous-phase", typed=shown(run)), run, hint)
    known = [name.split()[0] for name in match_errors.phrases_for(scope, "phase")]
    message = Message("names.no-phase", typed=shown(run))
    raise miss("unknown-name", message, run, did_you_mean(shown(run), known))
