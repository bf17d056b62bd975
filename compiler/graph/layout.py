"""A game state is a flat vector of 32-bit integers. This is what its slots mean."""

from enum import IntEnum
from math import prod
from typing import Literal

from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.types import Type
from rulewright.dsl.value_classes import frozen

State = list[int]

AT = 0
"""The node at which the game waits, ended, returned or met a fault."""
ENDING = 1
"""The ending's thing id, or 0 while the game goes on."""
WINNERS = 2
"""A mask of seats: bit 0 is the first."""
FAULT = 3
"""A `FaultKind`, or 0."""
DETAIL = 4
"""The value, thing or zone that the fault is about."""
HEADER = 5

MOST_PASSES = 100_000
"""How many `Loop` nodes may be passed between one choice or chance and the next."""


MOST_WORK = 20_000_000
"""How many operations may be counted between one choice or chance and the next."""


class Overrun(IntEnum):
    """The detail of an `ENDLESS_LOOP` fault: what has gone on for too long."""

    PASSES = 0
    RULES = 1
    CLAIMS = 2
    MEASURES = 3


class FaultKind(IntEnum):
    """The ways in which a rule can go wrong in play."""

    OUT_OF_RANGE = 1
    NOTHING_THERE = 2
    EMPTY_DRAW = 3
    NO_OPTION = 4
    ENDLESS_LOOP = 5
    ZONE_FULL = 6
    WRONG_ZONE = 7
    REQUIREMENT = 8
    NO_ENDING = 9
    NOT_IN_PHASE = 10
    NOTHING_TO_CANCEL = 11
    TOO_DEEP = 12


@frozen
class Axis:
    """The indices from `first` up to, but not including, `first + size`. Often a kind's ids."""

    first: int
    size: int

    def __contains__(self, index: int) -> bool:
        return self.first <= index < self.first + self.size


@frozen(eq=False)
class Variable:
    """A part of the state that the rules read and change.

    Slots from `offset`, one for each combination of its axes, the last axis running fastest. Each
    holds a value from `low` to `high`, or 0. `type` says what such a value stands for, and is none
    for book-keeping. A `local` lies in its rule's frame. Rules that can never be under way together
    share slots.
    """

    name: str
    offset: int
    axes: tuple[Axis, ...]
    low: int
    high: int
    role: Literal["header", "field", "zone", "flow", "local"]
    type: Type | None = None
    field: Field | None = None

    @property
    def size(self) -> int:
        return prod(axis.size for axis in self.axes)

    def slot(self, *indices: int) -> int | None:
        place = position(self.axes, indices)
        return None if place is None else self.offset + place


@frozen(eq=False)
class Table:
    """Values that never change, laid out as a variable's are."""

    name: str
    axes: tuple[Axis, ...]
    values: tuple[int, ...]
    field: Field | None = None


def position(axes: tuple[Axis, ...], indices: tuple[int, ...]) -> int | None:
    """The offset of these indices in a variable or table, or none if one is off its axis."""
    place = 0
    for axis, index in zip(axes, indices, strict=True):
        if index not in axis:
            return None
        place = place * axis.size + index - axis.first
    return place


@frozen
class Zone:
    """Where a zone's contents are kept in the state.

    Its things lie in the `capacity` slots from `start`, the bottom one first, then zeros. The slot
    `count` has their number. Unless it is `ordered` they are kept sorted by id. `viewers` is the
    mask of seats that see whatever is put here. If it is `shuffled` it is a pile, whose order
    chance settles as it is read.
    """

    thing: Thing
    accepts: range
    count: int
    start: int
    capacity: int
    ordered: bool
    viewers: int
    shuffled: bool

    @property
    def is_stacked(self) -> bool:
        """Whether it is a pile that begins in a known order, and waits for a rule to shuffle it."""
        holding = self.thing.kind.holding
        return self.shuffled and holding is not None and not holding.shuffled


@frozen
class Layout:
    """Where everything is kept in a state.

    `place` has each thing's zone, and `seen` the mask of seats that see its face. Each has one axis
    of thing ids. A thing off the axis of `seen` is seen by all. The things in `keeps_side` are as
    seen after a move as before it. `frames` is the slots of every rule's locals and link.

    A shuffled pile is a zone that is not `ordered`. If the rules can tell the order of one, `depth`
    has each card's place from its top, counted from 1, or 0 until chance has settled that.
    """

    size: int
    variables: tuple[Variable, ...]
    zones: dict[int, Zone]
    place: Variable
    seen: Variable
    keeps_side: frozenset[int]
    frames: range
    depth: Variable | None = None
