"""Describes the parts of the box as they print. Two that print alike are equal.

Lengths are in millimetres, from the top left.
"""

from rulewright.compiler.print.cards.faces import Figure, Picture
from rulewright.compiler.print.cards.style import Palette
from rulewright.compiler.print.lengths import Size
from rulewright.compiler.wording.rich_text import Icon, Runs
from rulewright.dsl.value_classes import frozen


@frozen(kw_only=True)
class Counter:
    """A counter is a small one-sided piece. `value` is a figure on it, such as what it is worth."""

    side: float
    palette: Palette
    icon: Icon | None = None
    label: Runs = ()
    value: str = ""
    figures: tuple[Figure, ...] = ()
    shape: str = "rounded"


@frozen
class Track:
    """A track is a row of spaces for a marker, which begins on one of `starts`. Where that
    depends on the number of players, each says which numbers it is for."""

    label: Runs
    spaces: tuple[Runs, ...]
    starts: tuple[tuple[int, str], ...]


@frozen
class Space:
    """A space is a labelled place on a mat, where pieces of that size lie."""

    label: Runs
    size: Size


@frozen
class Panel:
    """A panel is a sheet to cut out: a player's mat, or the tracks that all share."""

    title: Runs
    palette: Palette
    tracks: tuple[Track, ...]
    spaces: tuple[Space, ...] = ()


@frozen
class DieKey:
    """A key says which face each number of an ordinary die stands for."""

    title: Runs
    about: str
    faces: tuple[tuple[str, Runs], ...]


@frozen(kw_only=True)
class Cell:
    """A cell has its middle at `x`, `y`. `name` is small, and `lines` say what is special there."""

    shape: str
    size: Size
    colour: str
    x: float = 0
    y: float = 0
    icon: Icon | None = None
    name: str = ""
    lines: tuple[Runs, ...] = ()


@frozen
class Link:
    """A link joins two cells of a board that is no grid. An `arrow` leads only one way."""

    start: Size
    end: Size
    arrow: bool


@frozen
class Board:
    size: Size
    cells: tuple[Cell, ...]
    links: tuple[Link, ...]
    picture: Picture | None
