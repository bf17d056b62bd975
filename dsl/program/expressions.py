"""Expressions. None changes anything, and none can fail: what is missing reads as 0 or nothing."""

from __future__ import annotations

import typing
from typing import TYPE_CHECKING

from attrs import define, field

from rulewright.dsl.program.entities import Field, Kind, Setting
from rulewright.dsl.program.text import Text
from rulewright.dsl.program.types import NUMBER, YES_NO, ListType, ThingType, Type
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

if TYPE_CHECKING:
    from rulewright.dsl.program.rules import Phrase


@define(eq=False)
class Local:
    """A hole of a phrase, or a name given by `let`, `for each`, a choice or a query.

    A query that names nothing, as in `cards where rank > 3`, has a local called `it`.
    One that the compiler makes, to hold a copy of a thing, is printed as what was `written`:
    as “the bomb” if it `is_found` by a condition, and otherwise as “a bomb”.
    """

    name: str
    type: Type
    span: Span
    written: Expression | None = None
    is_found: bool = False


@frozen
class Literal:
    """A number, yes or no, a text's index, a thing's id, or 0 for nothing.

    The name of a thing that has copies is the first of them, marked as `any_copy`.
    """

    value: int
    type: Type
    any_copy: bool = field(default=False, eq=False)


@frozen
class SettingValue:
    setting: Setting
    type: Type


@frozen
class LocalValue:
    local: Local
    type: Type


@frozen
class FieldValue:
    """`owner` may turn out to be nothing, or not of the field's kind: the value is then 0."""

    field: Field
    owner: Expression | None
    index: Expression | None
    type: Type


@frozen
class Arithmetic:
    """Wraps at 32 bits. `/` rounds down, `mod` goes with it, and both give 0 for a divisor of 0."""

    operator: typing.Literal["+", "-", "*", "/", "mod", "min", "max"]
    left: Expression
    right: Expression
    type: Type = NUMBER


Comparison = typing.Literal["==", "!=", "<", "<=", ">", ">="]
OPPOSITE: dict[str, Comparison] = {
    "==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"
}  # fmt: skip
"""For each comparison, the one that holds just when it does not."""


@frozen
class Compare:
    operator: Comparison
    left: Expression
    right: Expression
    type: Type = YES_NO


@frozen
class Logic:
    operator: typing.Literal["and", "or"]
    left: Expression
    right: Expression
    type: Type = YES_NO


@frozen
class Not:
    operand: Expression
    type: Type = YES_NO


@frozen
class IfElse:
    """Its two sides may be lists."""

    condition: Expression
    then: Expression
    otherwise: Expression
    type: Type


@frozen
class Use:
    """A condition or value phrase, with an argument for each of its parameters."""

    phrase: Phrase
    arguments: tuple[Expression, ...]
    type: Type


@frozen
class IsKind:
    thing: Expression
    kind: Kind
    type: Type = YES_NO


@frozen
class AsKind:
    """`thing` if it is of the kind that `type` names, else nothing."""

    thing: Expression
    type: ThingType


@frozen
class PlaceOf:
    """The zone that holds `thing`, or nothing."""

    thing: Expression
    type: Type


@frozen
class HasSeen:
    """Whether `player` sees the face of `thing`. With no player: whether all of them do."""

    player: Expression | None
    thing: Expression
    type: Type = YES_NO


@frozen
class Answers:
    """Whether `thing` has steps under the heading of `event`."""

    thing: Expression
    event: Phrase
    type: Type = YES_NO


@frozen
class Allowed:
    """Whether the requirements that an effect begins with hold."""

    phrase: Phrase
    arguments: tuple[Expression, ...]
    type: Type = YES_NO


@frozen
class TheEnding:
    """The ending that was reached, or nothing while the game goes on."""

    type: Type


@frozen
class HasWon:
    player: Expression
    type: Type = YES_NO


@frozen
class Contains:
    source: Expression
    item: Expression
    type: Type = YES_NO


@frozen
class Quantified:
    quantifier: typing.Literal["every", "some", "no"]
    source: Expression
    local: Local
    condition: Expression
    type: Type = YES_NO


@frozen
class Total:
    """Of an empty list, each is 0."""

    operator: typing.Literal["count", "sum", "lowest", "highest"]
    source: Expression
    type: Type = NUMBER


@frozen
class Item:
    """The item at `position`, counted from 1; with no position, the last.

    `top of` is the last and `bottom of` the first, and each has that as its `end`: in a list that
    runs from the top of a shuffled pile down, they change places.
    """

    source: Expression
    position: Expression | None
    type: Type
    end: typing.Literal["top", "bottom"] | None = None
    span: Span | None = field(default=None, eq=False)


@frozen
class Best:
    """The item with the lowest or highest first key; later keys break ties, and then list order.

    Each key is whether highest is best, and its value. `settled` says that the designer wrote
    `then the first`, and so means list order to decide.
    """

    source: Expression
    local: Local
    keys: tuple[tuple[bool, Expression], ...]
    settled: bool
    span: Span
    type: Type


@frozen
class AllOf:
    kind: Kind
    type: ListType


@frozen
class Contents:
    """What a zone holds: from the bottom up if it is `in order`, else from the top down if it is
    shuffled, else in the order of declaration."""

    zone: Expression
    type: ListType


@frozen
class Listed:
    """Its items in turn. An item that is a list gives all of its own."""

    items: tuple[Expression, ...]
    type: ListType


@frozen
class Counting:
    """The numbers from `low` to `high`, both included."""

    low: Expression
    high: Expression
    type: ListType


@frozen
class Filter:
    """The items for which `condition` holds. If it `stops`, only until the first that fails.

    `is_where` says that it was written with `where`, and not with `except` or a flag.
    """

    source: Expression
    local: Local
    condition: Expression
    stops: bool
    type: ListType
    is_where: bool = field(default=False, eq=False)


@frozen
class Mapped:
    """`item` for each of `source`. A list gives all of its items; nothing is left out."""

    source: Expression
    local: Local
    item: Expression
    type: ListType


@frozen
class Slice:
    """The first `count` items if it `keeps` them, else all the others."""

    source: Expression
    count: Expression
    keeps: bool
    type: ListType
    span: Span | None = field(default=None, eq=False)


@frozen
class Network:
    """A question about the ways that lead through the things of `source`, or `along` them.

    `joins` and `weight` speak of one of those things as `local`. To go through things is to step
    from each to one of the neighbours that `joins` lists; `start` and `goal` need not be in
    `source`. To go along a thing is to go between its two ends, which `joins` lists.
    Each thing that a way enters or goes along adds its `weight` to the length, or else 1.
    """

    question: typing.Literal["joined", "group", "shortest", "longest"]
    source: Expression
    local: Local
    joins: Expression
    along: bool
    weight: Expression | None
    start: Expression | None
    goal: Expression | None
    type: Type

    @property
    def visited(self) -> Expression:
        """All that `local` may stand for."""
        ends = [end for end in (self.start, self.goal) if end and not self.along]
        return Listed((self.source, *ends), ListType(self.local.type))


@frozen
class Mention:
    """A kind, track or field that is spoken of, not read. It stands only in a wording."""

    entity: Kind | Field
    type: Type = NUMBER


Expression = (
    Literal
    | SettingValue
    | LocalValue
    | FieldValue
    | Arithmetic
    | Compare
    | Logic
    | Not
    | IfElse
    | Use
    | IsKind
    | AsKind
    | PlaceOf
    | HasSeen
    | Answers
    | Allowed
    | TheEnding
    | HasWon
    | Contains
    | Quantified
    | Total
    | Item
    | Best
    | AllOf
    | Contents
    | Listed
    | Counting
    | Filter
    | Mapped
    | Slice
    | Network
    | Mention
)


@frozen
class Wording:
    """A text, and an expression for each value that its slots count into."""

    text: Text
    values: tuple[Expression, ...] = ()


@frozen
class Deferred:
    """A condition that is kept to be tested in play, with `this` as the thing that has it."""

    this: Local
    condition: Expression
