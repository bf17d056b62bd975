"""Reads lengths and sizes of paper as a user types them. Lengths are in millimetres."""

import re

from rulewright.dsl.diagnostics.diagnostic import did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall

Size = tuple[float, float]
"""Width and height."""

DOTS_PER_INCH = 300
INCH = 25.4
PAPER_SIZES: dict[str, Size] = {
    "a3": (297.0, 420.0),
    "a4": (210.0, 297.0),
    "a5": (148.0, 210.0),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
    "tabloid": (279.4, 431.8),
}
SMALLEST_PAPER, LARGEST_PAPER = 100, 2000

_UNITS = {"": 1.0, "mm": 1.0, "cm": 10.0, "in": INCH, "px": INCH / DOTS_PER_INCH}
_LENGTH = re.compile(r"\s*([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+))\s*(mm|cm|in|px|)\s*")


def length(typed: str) -> float:
    """From `3`, `3mm`, `0.125in` or `36px`."""
    found = _LENGTH.fullmatch(typed.lower().replace("−", "-"))
    if found is None:
        raise WrongCall(Message("printing.bad-length", typed=typed))
    return float(found[1].replace(",", ".")) * _UNITS[found[2]]


def sides(typed: str) -> Size | None:
    """From `70x120` or `2.5x3.5in`. None if it has another form."""
    both = re.split(r"(?<!p)x|×", typed.lower())
    if len(both) != 2 or not all(found := [_LENGTH.fullmatch(side) for side in both]):
        return None
    first, second = filter(None, found)
    return length(first[1] + (first[2] or second[2])), length(second[0])


def paper_size(typed: str) -> Size:
    """Upright, from a name such as `a3`, or from its sides."""
    size = PAPER_SIZES.get(typed.lower()) or sides(typed)
    if size is None:
        known = Message("printing.papers", names=list(PAPER_SIZES))
        hint = did_you_mean(typed.lower(), PAPER_SIZES) if len(typed) > 2 else None
        raise WrongCall(Message("printing.bad-paper", typed=typed, hint=hint or known))
    if min(size) < SMALLEST_PAPER or max(size) > LARGEST_PAPER:
        raise WrongCall(
            Message("printing.paper-out-of-range", least=SMALLEST_PAPER, most=LARGEST_PAPER)
        )
    return min(size), max(size)
