"""Works out where each face lies on each sheet of paper. Distances are from the top left corner."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from rulewright.compiler.print.cards.faces import Card, Face, Token
from rulewright.compiler.print.cards.print_options import Press, Size
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.value_classes import evolve, frozen

MARGIN = 6.0
"""What a desktop printer cannot reach."""
USUAL_BLEED, TOKEN_BLEED = 3.0, 1.5

_MARK_GAP, _MARK_LENGTH = 0.8, 3.2
_GUTTER, _BELOW_CARDS, _TOP_OF_TOKENS = 3.0, 6.0, 14.0

Segment = tuple[float, float, float, float]


@frozen
class PlacedFace:
    """This is a face on a page. `x` and `y` are the corner of the cut; `turned` is upside down."""

    face: Face
    x: float
    y: float
    bleed: float
    turned: bool = False


@frozen
class Page:
    """A page is one side of a sheet. Faces and bleed fill `used`: left, top, right, bottom."""

    size: Size
    sheet: int
    side: Literal["fronts", "backs", "sheet"]
    faces: tuple[PlacedFace, ...]
    marks: tuple[Segment, ...]
    used: Segment


@frozen
class _Grid:
    """A grid holds the fronts of a sheet, in its left half if the sheet is to be folded."""

    paper: Size
    card: Size
    bleed: float
    fold: bool

    @property
    def cell(self) -> Size:
        return self.card[0] + 2 * self.bleed, self.card[1] + 2 * self.bleed

    @property
    def shape(self) -> tuple[int, int]:
        width, height = self.paper
        across = width / 2 - MARGIN - _GUTTER if self.fold else width - 2 * MARGIN
        down = height - 2 * MARGIN
        return int(across / self.cell[0] + 1e-9), int(down / self.cell[1] + 1e-9)

    @property
    def count(self) -> int:
        return self.shape[0] * self.shape[1]

    def corner(self, place: int) -> tuple[float, float]:
        (columns, rows), (width, height) = self.shape, self.cell
        spare = self.paper[0] - columns * width
        left = spare - self.paper[0] / 2 - _GUTTER if self.fold else spare / 2
        top = (self.paper[1] - rows * height) / 2
        row, column = divmod(place, columns)
        return left + column * width + self.bleed, top + row * height + self.bleed


Placed = list[tuple[PlacedFace, Face]]
"""The fronts of a sheet, each with its back."""


def impose(cards: Sequence[Card], paper: Size, press: Press) -> list[Page]:
    """Each size of card has sheets of its own, and tokens of all sizes share theirs.

    Raises `WrongCall` if a card is too large for the paper.
    """
    copies = [card for card in cards for _ in range(card.copies)]
    tokens = [card for card in copies if isinstance(card.front, Token)]
    by_size: dict[Size, list[Card]] = {}
    for card in (card for card in copies if not isinstance(card.front, Token)):
        by_size.setdefault(card.front.size, []).append(card)
    sheets: list[tuple[Size, Placed]] = []
    for size, alike in by_size.items():
        grid = _grid(size, len(alike), paper, press)
        for start in range(0, len(alike), grid.count):
            some = enumerate(alike[start : start + grid.count])
            placed = [(PlacedFace(c.front, *grid.corner(n), grid.bleed), c.back) for n, c in some]
            sheets.append((grid.paper, placed))
    if tokens:
        _add_tokens(sheets, tokens, paper, press)
    return [page for n, sheet in enumerate(sheets, 1) for page in _sheet(*sheet, n, press)]


def _add_tokens(
    sheets: list[tuple[Size, Placed]], tokens: list[Card], paper: Size, press: Press
) -> None:
    """Under the last cards if they all fit there, and else on sheets of their own."""
    sizes = [card.front.size for card in tokens]
    bounds = max(width for width, _ in sizes), max(height for _, height in sizes)
    press = evolve(press, bleed=TOKEN_BLEED) if press.bleed is None and max(bounds) < 100 else press
    if sheets:
        way, placed = sheets[-1]
        top = max(at.y + at.face.size[1] + at.bleed for at, _ in placed) + _BELOW_CARDS
        grid = _Grid(way, bounds, press.bleed or 0, press.fold)
        rest = _in_rows(tokens, grid, top) if grid.count else []
        if len(rest) == 1:
            placed += rest[0]
            return
    grid = _grid(bounds, len(tokens), paper, press)
    top = min(_TOP_OF_TOKENS, grid.paper[1] - MARGIN - grid.cell[1])
    sheets += ((grid.paper, placed) for placed in _in_rows(tokens, grid, top))


def _in_rows(tokens: list[Card], grid: _Grid, top: float) -> list[Placed]:
    """A row holds tokens of one height, so that a straight cut runs along it."""
    (width, height), bleed = grid.paper, grid.bleed
    right = width / 2 - _GUTTER if grid.fold else width - MARGIN
    sheets: list[Placed] = [[]]
    x, y, row = math.inf, top, 0.0
    for card in sorted(tokens, key=lambda card: -card.front.size[1]):
        wide, high = (side + 2 * bleed for side in card.front.size)
        if high != row or x + wide > right + 1e-9:
            x, y, row = MARGIN, y + row, high
        if y + high > height - MARGIN + 1e-9:
            sheets.append([])
            y = min(_TOP_OF_TOKENS, height - MARGIN - high)
        sheets[-1].append((PlacedFace(card.front, x + bleed, y + bleed, bleed), card.back))
        x += wide
    return sheets


def _grid(card: Size, count: int, paper: Size, press: Press) -> _Grid:
    """Of those that `press` allows, the first that holds all the cards, or else the most."""
    papers = {"portrait": paper, "landscape": (paper[1], paper[0])}
    ways = [papers[press.orientation]] if press.orientation else list(papers.values())
    bleeds = [USUAL_BLEED, 0] if press.bleed is None else [press.bleed]
    grids = [_Grid(way, card, bleed, press.fold) for way in ways for bleed in bleeds]
    best = max(grids, key=lambda grid: min(grid.count, count))
    if not best.count:
        what = Message("printing.card", width=card[0], height=card[1])
        if press.bleed:
            what = Message("printing.card-with-bleed", card=what, bleed=press.bleed)
        where = Message(
            "printing.half-sheet" if press.fold else "printing.sheet",
            width=ways[0][0],
            height=ways[0][1],
        )
        raise WrongCall(Message("printing.card-too-large", card=what, paper=where))
    return best


def _sheet(paper: Size, placed: Placed, sheet: int, press: Press) -> Iterator[Page]:
    fronts = [front for front, _ in placed]
    backs = [_behind(front, back, paper, press) for front, back in placed]
    if press.fold:
        yield _page(paper, sheet, "sheet", [*fronts, *backs], press)
    else:
        yield _page(paper, sheet, "fronts", fronts, press)
        yield _page(paper, sheet, "backs", backs, press)


def _behind(front: PlacedFace, back: Face, paper: Size, press: Press) -> PlacedFace:
    """A sheet turns about its upright edge like a book, or about its level one like a calendar."""
    (width, height), (wide, high), (right, down) = paper, front.face.size, press.offset
    if press.fold or (press.flip == "long") == (height >= width):
        return PlacedFace(back, width - front.x - wide + right, front.y + down, front.bleed)
    return PlacedFace(back, front.x + right, height - front.y - high + down, front.bleed, True)


def _page(
    paper: Size,
    sheet: int,
    side: Literal["fronts", "backs", "sheet"],
    faces: list[PlacedFace],
    press: Press,
) -> Page:
    """A token has an outline in place of crop marks."""
    left, top, right, bottom = _bounds(faces, with_bleed=False)
    if min(left, top, paper[0] - right, paper[1] - bottom) < 0:
        raise WrongCall(Message("printing.offset-off-paper"))
    cards = [at for at in faces if not isinstance(at.face, Token)]
    xs = sorted({round(at.x + edge, 3) for at in cards for edge in (0, at.face.size[0])})
    ys = sorted({round(at.y + edge, 3) for at in cards for edge in (0, at.face.size[1])})
    marks = tuple(_marks(xs, ys, _bounds(cards))) if press.marks and cards else ()
    return Page(paper, sheet, side, tuple(faces), marks, _bounds(faces))


def _bounds(faces: list[PlacedFace], with_bleed: bool = True) -> Segment:
    boxes = (
        (at.x - by, at.y - by, at.x + at.face.size[0] + by, at.y + at.face.size[1] + by)
        for at in faces
        for by in [at.bleed * with_bleed]
    )
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _marks(xs: list[float], ys: list[float], used: Segment) -> Iterator[Segment]:
    """In line with each cut, and outside all the cards and their bleed."""
    left, top, right, bottom = used
    near, far = _MARK_GAP, _MARK_GAP + _MARK_LENGTH
    for x in xs:
        yield from ((x, top - far, x, top - near), (x, bottom + near, x, bottom + far))
    for y in ys:
        yield from ((left - far, y, left - near, y), (right + near, y, right + far, y))
