"""Finding the step that a writer meant, by trying small changes to the one that fails."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from rulewright.dsl.diagnostics import Mistake
from rulewright.dsl.matching.draft import Spoiled
from rulewright.dsl.matching.misses import Miss
from rulewright.dsl.matching.patterns import HOLE
from rulewright.dsl.matching.scope import Scope
from rulewright.dsl.matching.uses import STEP_ROLES, matches, without_article
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.syntax.tree import Run, Word, shown

_MOST_TRIES = 200
_MOST_OFFERED = 3


def repaired(run: Run, scope: Scope) -> str:
    """A hint with the nearest step that would do, if there is one."""
    run = without_article(run)
    for changed in _same_verb(run, scope):
        if _is_step(changed, scope):
            return f"did you mean `{shown(changed)}`?"
    tries = islice(_other_verbs(run, scope), _MOST_TRIES)
    others = dict.fromkeys(f"`{shown(other)}`" for other in tries if _is_step(other, scope))
    return f"you can write {' or '.join(list(others)[:_MOST_OFFERED])}" if others else ""


def _is_step(run: Run, scope: Scope) -> bool:
    """It must fit as it stands: a thing that only might be of the right kind is no good guess."""
    with suppress(Mistake, Miss, Spoiled):
        for match in matches(scope, run, STEP_ROLES)[0][:1]:
            return not any(isinstance(value, x.AsKind) for value in match.arguments)
    return False


def _subjects(run: Run, scope: Scope) -> list[Word]:
    """The names that are known only here, such as an event's holes, which nothing else tells of."""
    things = [name for name, value in scope.names.items() if isinstance(value.type, ThingType)]
    return [Word(name, run[0].span) for name in things if name not in ("this", "it")]


def _same_verb(run: Run, scope: Scope) -> Iterator[Run]:
    """With or without somebody to do it, and so with or without the `s` of its verb."""
    first, rest = run[0], run[1:]
    if not first.key.isidentifier():
        return
    verb = first.key.lower()
    if verb.endswith("s"):
        yield Word(verb[:-1], first.span), *rest
    for subject in _subjects(run, scope):
        for form in (verb, verb + "s", verb + "es"):
            yield subject, Word(form, first.span), *rest
        if scope.draft.names.kind(verb, scope.layer) and verb not in scope.names:
            yield subject, *rest


def _other_verbs(run: Run, scope: Scope) -> Iterator[Run]:
    """`gain oar` fails if only tokens are gained: what else can be done with an oar?"""
    known = scope.draft.phrase_words
    if len(run) != 2 or run[0].key not in known or not scope.readings(run[1:])[0]:
        return
    for listing in scope.draft.listings:
        if len(shape := listing.shape) == 3 and shape[0] == shape[2] == HOLE:
            verb = Word(shape[1], run[0].span)
            yield from ((subject, verb, run[1]) for subject in _subjects(run, scope))
