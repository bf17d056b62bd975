"""Describes what a face of a card shows. Two faces that print alike are equal."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from attrs import Factory, astuple, has

from rulewright.compiler.print.cards.print_options import Size
from rulewright.compiler.print.cards.style import Palette
from rulewright.compiler.wording.card_style import CENTRE
from rulewright.compiler.wording.lines import Line, indented
from rulewright.compiler.wording.rich_text import Icon, Runs, plain
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.value_classes import frozen


@frozen
class Picture:
    """A picture is a file or a drawing as SVG text, or one of its `count` slices.

    `over` has the layers that lie on it. Cropping keeps its `focus`, in percent across and down.
    `missing` names art that is not drawn yet.
    """

    image: Path | str
    slice: int = 0
    count: int = 1
    over: tuple[Path, ...] = ()
    focus: tuple[float, float] = CENTRE
    missing: Runs = ()

    @property
    def files(self) -> list[Path]:
        return [layer for layer in (self.image, *self.over) if isinstance(layer, Path)]


@frozen
class Mark:
    """A mark is an icon with a label, such as a flag that is set on the card."""

    icon: Icon | None
    label: Runs


@frozen
class Figure:
    """A figure is a number that a player looks for at a glance."""

    icon: Icon | None
    value: str
    label: Runs


@frozen
class Figures:
    label: Runs
    figures: tuple[Figure, ...]


@frozen
class Row:
    """A row is a line that may end in large icons, such as those of a test."""

    label: Runs
    icons: tuple[Icon, ...] = ()
    key: tuple[Mark, ...] = ()


@frozen
class Table:
    """A table is rows of cells. If it is `headed`, the first row names the columns."""

    rows: tuple[tuple[Runs, ...], ...]
    headed: bool = False


@frozen
class Frame:
    """A frame is a picture of the whole card, with so much `bleed` around it. It lies over the
    art if it is `open`, that is if it can be seen through, and else under it."""

    image: Path
    bleed: float
    open: bool


@frozen
class Layout:
    """A layout says where the parts of a front go. `order` has the parts that show, and `type` is
    the largest size of type and the smallest, in points. `fonts` and `inks` are by part."""

    type: tuple[float, float]
    order: tuple[str, ...]
    aligned: tuple[tuple[str, str], ...]
    places: tuple[tuple[str, tuple[float, ...]], ...]
    look: str = "classic"
    fonts: tuple[tuple[str, str], ...] = ()
    inks: tuple[tuple[str, str], ...] = ()


@frozen(kw_only=True, cache_hash=True)
class Front:
    """This is the front of an ordinary card. `badge` is its letter or number, and `kicker` says
    what sort of card it is.

    The `emblem` stands where there is no `picture`. One that is `turned` is laid out across its
    `size`, as a landscape card in an upright deck is.
    """

    size: Size
    palette: Palette
    layout: Layout
    title: Runs
    kicker: Runs = ()
    badge: Runs = ()
    picture: Picture | None = None
    emblem: Icon | None = None
    marks: tuple[Mark, ...] = ()
    stats: tuple[Figures, ...] = ()
    facts: tuple[Runs | Table, ...] = ()
    story: tuple[Runs | Table, ...] = ()
    rows: tuple[Row, ...] = ()
    rules: tuple[Line | Table, ...] = ()
    footer: Runs = ()
    number: str = ""
    frame: Frame | None = None
    turned: bool = False


@frozen(kw_only=True, cache_hash=True)
class PlayingCard:
    """This is the front of a card that has a suit or a rank and no text. With no `pips` it is a
    court card, which has its `figure` both ways up and a `caption`."""

    size: Size
    palette: Palette
    smallest: float
    index: Runs
    suits: tuple[Runs, ...]
    pips: int
    figure: Picture | None
    caption: Runs


@frozen(kw_only=True, cache_hash=True)
class Token:
    """This is a face of a token. `groups` are figures under a label, such as a cost. Those of
    `further` have no icon. These two and the `note` are left off if they do not fit."""

    size: Size
    palette: Palette
    smallest: float
    title: Runs
    emblem: Icon | None
    figures: tuple[Figure, ...] = ()
    groups: tuple[Figures, ...] = ()
    further: tuple[Figure, ...] = ()
    shape: str = "square"
    note: Runs = ()
    picture: Picture | None = None


@frozen(kw_only=True, cache_hash=True)
class Back:
    """This is the back of a card. With no `picture` it has a pattern. `heading` names the thing
    that the card is a part of."""

    size: Size
    palette: Palette
    smallest: float
    picture: Picture | None = None
    emblem: Icon | None = None
    badge: Runs = ()
    heading: Runs = ()
    title: Runs = ()
    marks: tuple[Mark, ...] = ()
    footer: Runs = ()
    look: str = "classic"
    font: str = ""


def lines_of(said: Iterable[Runs | Line | Table]) -> Iterator[str]:
    """Paragraphs, rules and tables as plain lines."""
    for each in said:
        if isinstance(each, Table):
            yield from (" | ".join(map(plain, row)) for row in each.rows)
        else:
            yield from indented((each,)) if isinstance(each, Line) else (plain(each),)


@frozen
class Label:
    """A label is the name of a place on a map. Its `middle` is in millimetres on the picture."""

    middle: tuple[float, float]
    palette: Palette
    badge: Runs
    title: Runs
    signs: tuple[Icon, ...]


@frozen(kw_only=True, cache_hash=True)
class MapPiece:
    """This face is a window on a picture of size `extent`, with its top left at `corner`.

    A piece of the map itself has the grid's columns and rows as `squares`. A patch has the name of
    the `square` that it is laid on.
    """

    size: Size
    palette: Palette
    smallest: float
    picture: Picture
    extent: Size
    corner: tuple[float, float]
    labels: tuple[Label, ...]
    squares: tuple[int, ...] = ()
    square: str = ""


@frozen(kw_only=True, cache_hash=True)
class Tile:
    """This is the front of a tile. Its `art` is `reach` times as wide as the face, for the bleed.

    `corner` is the box for its `caption`, and `edges` says in words what the art shows.
    """

    size: Size
    palette: Palette
    smallest: float
    art: Picture
    reach: float
    caption: Runs
    corner: tuple[float, ...]
    edges: str


Face = Front | PlayingCard | Token | Tile | Back | MapPiece


@frozen
class Card:
    """A card is one design, with the `things` that are copies of it. A blank card has none.

    `number` stands in its footer, and `pile` is what it is listed under in the packing order.
    `name` is what a lock knows it by.
    """

    source: Thing | Kind
    things: tuple[Thing, ...]
    title: str
    pile: str
    number: int
    copies: int
    front: Face
    back: Face
    name: str = Factory(lambda card: card.source.name, takes_self=True)


def files_in(part: object) -> Iterator[Path]:
    """Every picture and icon of a face, or of any other part that is printed."""
    waiting: list[Any] = [part]
    for value in waiting:
        if isinstance(value, tuple | list):
            waiting += value
        elif isinstance(value, Path):
            yield value
        elif not isinstance(value, str | int | float | None) and has(type(value)):
            waiting += astuple(value, recurse=False)
