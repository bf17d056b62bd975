"""Reads the options for printing cards: all that depends on the printer, and not on the game."""

import math
from typing import Literal

from attrs import frozen

from rulewright.compiler.print.lengths import DOTS_PER_INCH, length, paper_size, sides
from rulewright.compiler.print.lengths import Size as Size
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

FURTHEST_OFFSET = 10
FEWEST_DOTS, MOST_DOTS = 72, 1200


@frozen(kw_only=True)
class Press:
    """These are the options for printing cards. Lengths are in millimetres. An option that is none
    is left to the game, or to what wastes least paper.

    `size` and `paper` are a name such as `tarot` or `a3`, or sides such as `70x120`. `offset` moves
    the backs to the right and down. `url` is where the pictures of a Tabletop Simulator deck will
    be hosted. `only` and `changed` pick some of the cards, and `faces` one side of them. `dpi` is
    the resolution of pictures. With `one_per_page`, each face is a page of its own size.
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
    dpi: int = DOTS_PER_INCH
    one_per_page: bool = False

    def __attrs_post_init__(self) -> None:
        for name, allowed in (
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
        if self.paper is not None:
            paper_size(self.paper)
        if not FEWEST_DOTS <= self.dpi <= MOST_DOTS:
            raise WrongCall(Message("printing.bad-dpi", least=FEWEST_DOTS, most=MOST_DOTS))
        if self.fold and self.faces:
            raise WrongCall(Message("editions.faces-of-fold"))
        if self.fold and (any(self.offset) or self.flip != "long"):
            raise WrongCall(Message("printing.fold-is-one-sided"))


def offset(typed: str) -> tuple[float, float]:
    ways = typed.split(",")
    if len(ways) != 2:
        raise WrongCall(Message("printing.form-of-offset", typed=typed))
    return length(ways[0]), length(ways[1])


def card_size(typed: str) -> Size:
    """From a name such as `tarot`, or from `70x120` or `2.5x3.5in`."""
    if typed.lower() in CARD_SIZES:
        return CARD_SIZES[typed.lower()]
    if (size := sides(typed)) is None:
        known = Message("printing.sizes", names=list(CARD_SIZES))
        hint = did_you_mean(typed, CARD_SIZES) or known
        raise WrongCall(Message("printing.bad-size", typed=typed, hint=hint))
    if not is_card_size(size):
        raise WrongCall(
            Message("printing.sides-out-of-range", least=SHORTEST_SIDE, most=LONGEST_SIDE)
        )
    return size
