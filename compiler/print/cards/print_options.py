"""Reads the options for printing cards: all that depends on the printer, and not on the game."""

import math
import re
from typing import Literal

from attrs import frozen

from rulewright.compiler.wording.card_directives import (
    CARD_SIZES,
    LONGEST_SIDE,
    SHORTEST_SIDE,
    WIDEST_BLEED,
    is_card_size,
)
from rulewright.dsl.diagnostics.diagnostic import did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall

Size = tuple[float, float]
"""Width and height. Every length in this package is in millimetres."""

DOTS_PER_INCH = 300
INCH = 25.4
FURTHEST_OFFSET = 10

_UNITS = {"": 1.0, "mm": 1.0, "cm": 10.0, "in": INCH, "px": INCH / DOTS_PER_INCH}
_LENGTH = re.compile(r"\s*([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+))\s*(mm|cm|in|px|)\s*")


@frozen(kw_only=True)
class Press:
    """These are the options for printing cards. Lengths are in millimetres. An option that is none
    is left to the game, or to what wastes least paper.

    `size` is a name such as `tarot`, or sides such as `70x120`. `offset` moves the backs to the
    right and down. `url` is where the pictures of a Tabletop Simulator deck will be hosted.
    `only` and `changed` pick some of the cards, and `faces` one side of them.
    """

    paper: str | None = None
    size: str | None = None
    orientation: Literal["portrait", "landscape"] | None = None
    bleed: float | None = None
    flip: Literal["long", "short"] = "long"
    offset: tuple[float, float] = (0, 0)
    fold: bool = False
    marks: bool = True
    save_ink: bool = False
    url: str | None = None
    only: tuple[str, ...] = ()
    changed: bool = False
    faces: Literal["fronts", "backs"] | None = None

    def __attrs_post_init__(self) -> None:
        for name, allowed in (
            ("paper", (None, "a4", "letter")),
            ("orientation", (None, "portrait", "landscape")),
            ("flip", ("long", "short")),
            ("faces", (None, "fronts", "backs")),
        ):
            if (given := getattr(self, name)) not in allowed:
                either = list(filter(None, allowed))
                raise WrongCall(
                    Message("printing.bad-option", option=name, allowed=either, typed=given)
                )
        if self.bleed is not None and not 0 <= self.bleed <= WIDEST_BLEED:
            raise WrongCall(Message("printing.bad-bleed", most=WIDEST_BLEED, bleed=self.bleed))
        if not all(math.isfinite(way) and abs(way) <= FURTHEST_OFFSET for way in self.offset):
            raise WrongCall(Message("printing.bad-offset", most=FURTHEST_OFFSET))
        if self.fold and self.faces:
            raise WrongCall(Message("editions.faces-of-fold"))
        if self.fold and (any(self.offset) or self.flip != "long"):
            raise WrongCall(Message("printing.fold-is-one-sided"))


def length(typed: str) -> float:
    """From `3`, `3mm`, `0.125in` or `36px`."""
    found = _LENGTH.fullmatch(typed.lower().replace("−", "-"))
    if found is None:
        raise WrongCall(Message("printing.bad-length", typed=typed))
    return float(found[1].replace(",", ".")) * _UNITS[found[2]]


def offset(typed: str) -> tuple[float, float]:
    ways = typed.split(",")
    if len(ways) != 2:
        raise WrongCall(Message("printing.form-of-offset", typed=typed))
    return length(ways[0]), length(ways[1])


def card_size(typed: str) -> Size:
    """From a name such as `tarot`, or from `70x120` or `2.5x3.5in`."""
    if typed.lower() in CARD_SIZES:
        return CARD_SIZES[typed.lower()]
    sides = re.split(r"(?<!p)x|×", typed.lower())
    if len(sides) != 2 or not all(found := [_LENGTH.fullmatch(side) for side in sides]):
        known = Message("printing.sizes", names=list(CARD_SIZES))
        hint = did_you_mean(typed, CARD_SIZES) or known
        raise WrongCall(Message("printing.bad-size", typed=typed, hint=hint))
    first, second = filter(None, found)
    size = length(first[1] + (first[2] or second[2])), length(second[0])
    if not is_card_size(size):
        raise WrongCall(
            Message("printing.sides-out-of-range", least=SHORTEST_SIDE, most=LONGEST_SIDE)
        )
    return size
