"""What an expression depends on, which decides how early it can be worked out."""

from collections.abc import Iterable, Iterator
from typing import cast, get_args

from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.value_classes import frozen

_SLOTS = {
    kind: tuple(a.name for a in kind.__attrs_attrs__ if a.name != "type")
    for kind in get_args(x.Expression)
}
_OF_PLAY = (x.PlaceOf, x.HasSeen, x.Allowed, x.TheEnding, x.HasWon, x.Contents)
_QUERIES = (x.Quantified, x.Best, x.Filter, x.Mapped, x.Network)

SMALL = 16
"""The most parts of a phrase that is written out wherever it is used."""


@frozen
class Dependencies:
    """What one expression depends on.

    `free` has the locals that it reads and does not itself name. It is `fixed` if, given those, it
    has one value all game long. `size` counts its parts.
    """

    free: frozenset[x.Local]
    fixed: bool
    size: int


class DependencyAnalysis:
    """Works out what each expression and phrase depends on, and remembers it."""

    def __init__(self, assigned: set[Field], reversed_ties: bool) -> None:
        self._assigned = assigned
        self._varying = (*_OF_PLAY, x.Best) if reversed_ties else _OF_PLAY
        self._expressions: dict[int, tuple[x.Expression, Dependencies]] = {}
        self._phrases: dict[Phrase, Dependencies] = {}

    def of(self, expression: x.Expression) -> Dependencies:
        if id(expression) not in self._expressions:
            self._expressions[id(expression)] = (expression, self._examine(expression))
        return self._expressions[id(expression)][1]

    def of_phrase(self, phrase: Phrase) -> Dependencies:
        if phrase not in self._phrases:
            parts = [phrase.expression]
            parts += (part for m in phrase.modifiers for part in (m.condition, m.amount))
            self._phrases[phrase] = _joined([self.of(part) for part in parts if part is not None])
        return self._phrases[phrase]

    def _examine(self, expression: x.Expression) -> Dependencies:
        inner = _joined([self.of(part) for part in parts_of(expression)])
        free, fixed, size = inner.free, inner.fixed, inner.size + 1
        if isinstance(expression, x.LocalValue):
            free = frozenset({expression.local})
        elif isinstance(expression, x.FieldValue):
            field = expression.field
            fixed &= field not in self._assigned and not field.deferred
        elif isinstance(expression, x.Use):
            used = self.of_phrase(expression.phrase)
            fixed &= used.fixed
            size += used.size if used.size <= SMALL else 0
        elif isinstance(expression, _QUERIES):
            free -= {expression.local}
        return Dependencies(free, fixed and not isinstance(expression, self._varying), size)


def parts_of(expression: x.Expression) -> Iterator[x.Expression]:
    """The expressions directly inside one."""
    return _expressions(getattr(expression, slot) for slot in _SLOTS[type(expression)])


def _expressions(values: Iterable[object]) -> Iterator[x.Expression]:
    for value in values:
        if isinstance(value, tuple):
            yield from _expressions(value)
        elif type(value) in _SLOTS:
            yield cast(x.Expression, value)


def _joined(parts: list[Dependencies]) -> Dependencies:
    if len(parts) == 1:
        return parts[0]
    return Dependencies(
        frozenset().union(*(part.free for part in parts)),
        all(part.fixed for part in parts),
        sum(part.size for part in parts),
    )
