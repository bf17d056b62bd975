"""Completion templates: the grammar's lines and a game's phrases, as words and slots."""

import re
from collections.abc import Iterable
from functools import cache

from rulewright.dsl.program.entities import Entity
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import (
    Type,
    spelling,
)
from rulewright.dsl.syntax import rules
from rulewright.dsl.value_classes import frozen

_JOINED = (",", ":")


@frozen
class Slot:
    """A hole. It `takes` a type, or what a rule of the grammar does, by that rule's name."""

    name: str
    takes: Type | str
    quoted: bool = False
    one_item: bool = False

    def __str__(self) -> str:
        return f'"{self.name}"' if self.quoted else f"{{{self.name}}}"


@frozen
class Template:
    """`about` is the game's declaration that it comes from."""

    parts: tuple[str | Slot, ...]
    about: Entity | None = None

    def __str__(self) -> str:
        return _spaced(map(str, self.parts))

    @property
    def words(self) -> str:
        return " ".join(
            part for part in self.parts if isinstance(part, str) and part.isidentifier()
        )

    def snippet(self) -> str:
        """With a tab stop at each hole and, if it opens a block, a last one there."""
        stops = iter(range(1, len(self.parts) + 1))

        def written(part: str | Slot) -> str:
            if isinstance(part, str):
                return part
            stop = f"${{{next(stops)}:{part.name}}}"
            return f'"{stop}"' if part.quoted else stop

        return _spaced(map(written, self.parts)) + "\n\t$0" * (self.parts[-1] == ":")

    def plain(self) -> str:
        """For an editor that has no snippets: each hole is its name."""
        return re.sub("[{}]", "", str(self))


def _spaced(parts: Iterable[str]) -> str:
    return "".join(part if part in _JOINED else f" {part}" for part in parts).lstrip()


@cache
def built_in(*names: str) -> list[Template]:
    """The usual ways to write those rules of the grammar."""
    outlines = (outline for name in names for outline in rules.usual_outlines(name))
    return [Template(tuple(map(_part, outline))) for outline in outlines]


def _part(part: str | rules.Blank) -> str | Slot:
    if isinstance(part, str):
        return part
    name = part.name.removesuffix("_name").replace("_", " ")
    name, takes = ("value", "value") if part.takes == "atom" else (name, part.takes)
    return Slot(name.capitalize() if part.quoted else name, takes, part.quoted, part.one_item)


def of_phrase(phrase: Phrase) -> Template:
    parts = (p if isinstance(p, str) else Slot(p.name, p.type) for p in phrase.pattern)
    return Template(tuple(parts), phrase)


def signature(phrase: Phrase) -> str:
    parts = (
        p if isinstance(p, str) else f"{{{p.name}: {spelling(p.type)}}}" for p in phrase.pattern
    )
    return _spaced(parts)
