"""Draws tiles in characters: on the map, and side by side as each can be turned."""

from collections.abc import Iterable, Mapping

from rulewright.compiler.play.tile_map import Plot
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.tiles import Shape, Tiling
from rulewright.dsl.value_classes import frozen

Point = tuple[int, int]
"""Characters to the right and lines down, from the middle of a tile."""
Canvas = dict[Point, str]

_ROW = 4
_COLUMN = {"squares": 8, "hexes": 4}
_APART = 12
_SYMBOLS = "@#%=&^:$"


@frozen
class _Side:
    """A line to this side is drawn with `stroke` along `arm`, from the middle out. An area fills
    `rim`."""

    stroke: str
    arm: tuple[Point, ...]
    rim: tuple[Point, ...]

    def opposite(self) -> "_Side":
        arm, rim = (tuple((-x, -y) for x, y in points) for points in (self.arm, self.rim))
        return _Side(self.stroke, arm, rim)


_EASTWARD = ((1, 0), (2, 0), (3, 0), (4, 0))
_HALVES = {
    "squares": (
        _Side("|", ((0, -1), (0, -2)), ((0, -1), (-1, -1), (1, -1), (-2, -1), (2, -1))),
        _Side("-", _EASTWARD, ((2, 0), (3, 0), (3, -1), (3, 1))),
    ),
    "hexes": (
        _Side("/", ((1, -1), (2, -2)), ((1, -1), (2, -1), (3, -1), (1, -2))),
        _Side("-", _EASTWARD, ((2, 0), (3, 0))),
        _Side("\\", ((1, 1), (2, 2)), ((1, 1), (2, 1), (3, 1), (1, 2))),
    ),
}
_SIDES = {shape: (*half, *(side.opposite() for side in half)) for shape, half in _HALVES.items()}
_OUTLINES: dict[Shape, list[Point]] = {
    "squares": [(x, y) for x in range(-4, 5, 2) for y in range(-2, 3) if 4 in (abs(x), abs(2 * y))],
    "hexes": [
        (x, y) for x in range(-4, 5, 2) for y in range(-3, 4) if abs(x) + 2 * max(abs(y), 1) == 6
    ],
}


class TileText:
    """Draws the tiles of one game."""

    def __init__(self, tiling: Tiling) -> None:
        self.tiling = tiling

    def symbol(self, feature: Thing) -> str | None:
        """The character that a feature is drawn with. The first sort of line has strokes."""
        look, sort, sorts = (
            look_of(feature),
            self.tiling.sort(feature.kind),
            self.tiling.feature.children,
        )
        if look.symbol:
            return look.symbol[0]
        if look.line and sort is next((kind for kind in sorts if look_of(kind).line), None):
            return None
        return _SYMBOLS[[*sorts, sort].index(sort) % len(_SYMBOLS)]

    def map(self, plots: Iterable[Plot], marks: Mapping[Thing, str]) -> list[str]:
        """An open space has its number in brackets. `marks` says what stands on things."""
        canvas: Canvas = {}
        for plot in plots:
            number, tile = plot.space.thing.letter, plot.tile
            if tile is None:
                own = _written(f"({number})", -1 - len(number) // 2, 0)
            else:
                own = self._tile(tile.thing if tile.seen else None, plot.angle, marks)
                own |= _written(number, *((-3, -1) if self.tiling.shape == "squares" else (-1, -2)))
            _paste(canvas, own, plot.column * _COLUMN[self.tiling.shape], -plot.row * _ROW)
        return _lines(canvas)

    def turns(self, tile: Thing) -> list[str]:
        """The tile at each of its angles, which are written under it."""
        canvas: Canvas = {}
        under = max(y for _, y in _OUTLINES[self.tiling.shape]) + 1
        for place, angle in enumerate(self.tiling.angles(tile)):
            own = self._tile(tile, angle, {}) | _written(f"{angle}°", -1, under)
            _paste(canvas, own, place * _APART, 0)
        return _lines(canvas)

    def _tile(self, tile: Thing | None, angle: int, marks: Mapping[Thing, str]) -> Canvas:
        """One that is not seen is none. A feature with several edges runs through the middle."""
        canvas, sides = dict.fromkeys(_OUTLINES[self.tiling.shape], "·"), _SIDES[self.tiling.shape]
        if tile is None:
            return canvas | {(0, 0): "?"}
        turns = angle * len(sides) // 360
        for feature in sorted(self.tiling.features(tile), key=lambda one: look_of(one).line):
            own = [sides[(place + turns) % len(sides)] for place in self.tiling.edges(feature)]
            symbol, is_line = self.symbol(feature), look_of(feature).line
            if len(own) != 1:
                canvas[0, 0] = symbol or "+"
            for side in own:
                points = side.arm if is_line else side.rim
                canvas |= dict.fromkeys(points, symbol or side.stroke)
                if len(feature.letter) == 1:
                    canvas[side.rim[0]] = feature.letter.lower()
            if feature in marks:
                canvas[own[0].rim[0] if own else (0, 0)] = marks[feature][0]
        return canvas | ({(0, 0): marks[tile][0]} if tile in marks else {})


def _written(text: str, x: int, y: int) -> Canvas:
    return {(along, y): character for along, character in enumerate(text, x)}


def _paste(canvas: Canvas, own: Canvas, across: int, down: int) -> None:
    """Neighbours share an outline, which never covers a line that crosses it."""
    for (x, y), character in own.items():
        if character != "·" or (x + across, y + down) not in canvas:
            canvas[x + across, y + down] = character


def _lines(canvas: Canvas) -> list[str]:
    xs, ys = ([point[axis] for point in canvas] or [0] for axis in (0, 1))
    columns, rows = range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)
    return ["".join(canvas.get((x, y), " ") for x in columns).rstrip() for y in rows]
