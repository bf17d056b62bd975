"""Patterns of words and holes: the built-in ones, and the ways to lay one over a run."""

from collections.abc import Iterator
from functools import cache

from rulewright.dsl.syntax import rules
from rulewright.dsl.syntax.tree import Tokens, keys
from rulewright.dsl.value_classes import frozen

HOLE = ""
ONE_ITEM = "?"
Pattern = tuple[str, ...]


@frozen
class Form:
    """One alternative of a rule of the grammar. `name` is what follows its `->`.

    It groups `leftward` if its first hole is marked `longest`.
    """

    name: str
    shape: Pattern
    words: frozenset[str]
    leftward: bool


@cache
def forms(rule: str) -> tuple[Form, ...]:
    """In the grammar's order. Each rule that an alternative names is a hole."""
    found = []
    for name, symbols in rules.flattened(rule):
        shape = tuple(
            rules.keyword(symbol) or (ONE_ITEM if symbol in ("atom", "WORD") else HOLE)
            for symbol in symbols
        )
        words = frozenset(shape) - {HOLE, ONE_ITEM}
        found.append(Form(name, shape, words, symbols[0].startswith("longest{")))
    return tuple(found)


def fits(rule: str, run: Tokens) -> Iterator[tuple[str, tuple[Tokens, ...]]]:
    """Each form of that rule that can be laid over `run`, by name, with what is in its holes."""
    words = {item.key for item in run}
    for form in forms(rule):
        if form.words <= words:
            yield from ((form.name, holes) for holes in splits(form.shape, run))


def splits(shape: Pattern, run: Tokens) -> Iterator[tuple[Tokens, ...]]:
    """Each way to fill the holes with at least one item each, the shortest first hole first."""
    for holes in places(shape, keys(run)):
        yield tuple([run[hole] for hole in holes])


def places(
    shape: Pattern, words: tuple[str, ...], at: int = 0, start: int = 0
) -> Iterator[tuple[slice, ...]]:
    """As `splits`, for a run whose items have these keys."""
    while at < len(shape) and shape[at] not in (HOLE, ONE_ITEM):
        if start >= len(words) or words[start] != shape[at]:
            return
        at, start = at + 1, start + 1
    if at == len(shape):
        if start == len(words):
            yield ()
    elif at == len(shape) - 1:
        if start < len(words) and (shape[at] == HOLE or start == len(words) - 1):
            yield (slice(start, len(words)),)
    else:
        following = shape[at + 1]
        stops = range(start + 1, len(words) - (len(shape) - at - 1) + 1)
        for stop in stops if shape[at] == HOLE else stops[:1]:
            if following in (HOLE, ONE_ITEM) or words[stop] == following:
                for rest in places(shape, words, at + 1, stop):
                    yield (slice(start, stop), *rest)
