"""Matching a run to the phrases that the game declares."""

from collections.abc import Iterator

from rulewright.dsl.elaborate.match_failure import MatchFailure, closer
from rulewright.dsl.elaborate.patterns import HOLE, Pattern, splits
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.resolve.context import CheckContext, PhraseEntry, Spelling
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax.tree import Tokens
from rulewright.dsl.value_classes import frozen

STEP_ROLES = ("effect", "event", "phase")
VALUE_ROLES = ("condition", "value")

_DENIALS: dict[str, list[Pattern]] = {
    "is": [("is", "not")],
    "are": [("are", "not")],
    "has": [("does", "not", "have"), ("has", "not"), ("has", "no")],
    "have": [("do", "not", "have"), ("have", "no")],
    "can": [("cannot",)],
    "may": [("may", "not")],
}


@frozen
class Match:
    entry: PhraseEntry
    arguments: tuple[x.Expression, ...]
    denied: bool


def without_article(run: Tokens) -> Tokens:
    return run[1:] if len(run) > 1 and run[0].key == "the" else run


def register_phrase(context: CheckContext, entry: PhraseEntry) -> None:
    shape, phrase = entry.shape, entry.phrase
    spelt: list[tuple[Pattern, bool]] = [(shape, False)]
    counts = iter([isinstance(local.type, NumberType) for local in phrase.parameters])
    after_count = False
    for place, word in enumerate(shape):
        if word == HOLE:
            after_count = next(counts)
        elif after_count and word.endswith("s") and len(word) > 3:
            spelt.append(((*shape[:place], word[:-1], *shape[place + 1 :]), False))
    verb = next((place for place, word in enumerate(shape) if word in _DENIALS), None)
    if phrase.role == "condition" and verb is not None:
        spelt += [
            ((*form[:verb], *denial, *form[verb + 1 :]), True)
            for form, _ in spelt
            for denial in _DENIALS[shape[verb]]
        ]
    context.phrases.entries.append(entry)
    context.phrases.events += [entry] if phrase.role == "event" else []
    for form, denied in spelt:
        words = frozenset(form) - {HOLE}
        context.phrases.words |= words
        anchor = max(sorted(words), key=len)
        context.phrases.spellings.setdefault(anchor, []).append(
            Spelling(entry, form, words, denied)
        )


def candidates(
    scope: Scope, run: Tokens, roles: tuple[str, ...]
) -> Iterator[tuple[Spelling, tuple[Tokens, ...]]]:
    """Each phrase whose words are those of `run`, with what would then stand in its holes."""
    words = {item.key: None for item in run}
    for word in words:
        for spelling in scope.context.phrases.spellings.get(word, ()):
            entry = spelling.entry
            if entry.phrase.role not in roles or not scope.layer.sees(entry.layer):
                continue
            if spelling.words <= words.keys():
                yield from ((spelling, holes) for holes in splits(spelling.shape, run))


def matches(
    scope: Scope, run: Tokens, roles: tuple[str, ...]
) -> tuple[list[Match], MatchFailure | None]:
    """The best first: that with most words of its own, then the closest types, then the newest."""
    found, nearest = [], None
    for spelling, holes in candidates(scope, run, roles):
        entry = spelling.entry
        try:
            fits = [
                scope.best_fit(hole, local.type)
                for hole, local in zip(holes, entry.phrase.parameters, strict=True)
            ]
        except MatchFailure as failure:
            nearest = closer(nearest, failure)
            continue
        cost = sum(cost for _, cost in fits)
        rank = (len(holes) - len(spelling.shape), spelling.denied, cost, -entry.layer.rank)
        found.append((rank, Match(entry, tuple(value for value, _ in fits), spelling.denied)))
    return [match for _, match in sorted(found, key=lambda pair: pair[0])], nearest


def best_use(scope: Scope, run: Tokens, roles: tuple[str, ...]) -> Match | None:
    """None if no phrase has these words; a miss if one has, and its holes cannot be filled."""
    found, nearest = matches(scope, without_article(run), roles)
    if nearest and not found:
        raise nearest
    return found[0] if found else None
