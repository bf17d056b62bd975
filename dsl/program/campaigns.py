"""Campaigns: the values that an episode hands on when it ends, and those that it receives."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from attrs import Factory, define

from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.entities import Field, Sentence
from rulewright.dsl.program.expressions import Expression
from rulewright.dsl.program.types import NumberType, ThingType, Type
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

if TYPE_CHECKING:
    from rulewright.dsl.diagnostics.diagnostic import Diagnostic
    from rulewright.dsl.program.game import Program

Legacy = tuple[tuple[str, int], ...]
"""One state in which an episode may begin: a value for some of the names that it receives."""


@frozen(eq=False)
class Handed:
    """One line of the campaign sheet, which has `value` once the game has ended.

    That value is kept in the track `record`, which has its name and title. Until then, and after
    an ending that hands nothing on, the record is `blank`. A line that `passes_through` only
    copies what this episode received.
    """

    record: Field
    type: Type
    value: Expression
    title: int
    """The place of its title among the program's texts."""
    passes_through: bool = False

    @property
    def name(self) -> str:
        return self.record.name.removesuffix(HANDED)

    @property
    def blank(self) -> int:
        assert isinstance(self.record.default, int)
        return self.record.default


HANDED = " (handed on)"
"""Ends the name of each record. No designer's name has brackets."""


class Compilation(Protocol):
    """What a program needs to know of the driver's `Compiled`."""

    @property
    def program(self) -> Program: ...
    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]: ...
    @property
    def ok(self) -> bool: ...


@define(slots=False, eq=False)
class EarlierEpisode:
    """The episode that a game follows, at the line `span`. `compile_in` reads it in a set-up."""

    name: str
    title: Sentence | None
    path: Path
    span: Span
    compile_in: Callable[[Setup], Compilation]

    @cached_property
    def compiled(self) -> Compilation:
        """In its usual set-up. Only the checker and the printer need it."""
        return self.compile_in(Setup())


@define(eq=False)
class Campaign:
    """What one game hands on and receives.

    Each value that it has `received` is a track that no rule changes. The set-up gives some their
    values, and play begins by asking for those that are `asked`, each of which has there the
    place of its title among the program's texts. If `legacies` has any, the answers must agree
    with one of them.
    """

    handed: list[Handed] = Factory(list)
    after_defeat: bool = False
    earlier: EarlierEpisode | None = None
    received: list[Field] = Factory(list)
    asked: dict[Field, int] = Factory(dict)
    legacies: tuple[Legacy, ...] = ()

    @property
    def has_own_sheet(self) -> bool:
        """Whether it hands on anything but what it received."""
        return not all(line.passes_through for line in self.handed)


def values_of(type_: Type) -> list[int]:
    """Every value that a line of that type can have, the plainest first."""
    if isinstance(type_, NumberType):
        return list(range(type_.low, type_.high + 1))
    return [0, *type_.kind.ids] if isinstance(type_, ThingType) else [0, 1]
