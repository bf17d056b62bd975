"""Tiles drawn as SVG, from their features: for the deck, the sheets and the play page.

A tile is 100 units from one edge to the edge opposite. A point is a complex number, measured from
the middle of the tile, with y growing downwards.
"""

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from rulewright.compiler.print.sheets.document import Block
from rulewright.compiler.print.sheets.svg_layout import (
    COLUMN,
    Box,
    column,
    figure,
    flow,
    icon,
    label,
    overlaid,
    row,
)
from rulewright.compiler.print.sheets.theme import Theme, mixed
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.program.tiles import Tiling
from rulewright.dsl.value_classes import evolve

_GROUND, _INK = "#c3d9a4", "#4a4030"
_LINES = ("#f8f1de", "#6aa7d8", "#8d8d8d", "#d9734e")
_AREAS = ("#d2a56b", "#5f9a58", "#7fb2d6", "#e6d36a", "#a58fc0", "#9a9a94")
"""The colours of the sorts of feature that have none of their own, in the order declared."""
_SHOWN = 46
"""The width of a tile on a sheet."""


def side_of(tiling: Tiling) -> float:
    """The side of the square that a tile is drawn in. A hex has a point at its top and bottom."""
    return 100 if tiling.shape == "squares" else 200 / math.sqrt(3)


def centre_of(tiling: Tiling, across: int, up: int) -> complex:
    """Where the tile in that column and row has its middle."""
    return (
        complex(across, -up) * 100
        if tiling.shape == "squares"
        else complex(across, -up * 3**0.5) * 50
    )


def spot_of(tiling: Tiling, feature: Thing) -> complex:
    """Where a marker stands on a feature, before its tile is turned."""
    ends = [_middle(tiling, edge) for edge in tiling.edges(feature)]
    if look_of(feature).line and len(ends) == 2:
        return ends[0] * 0.55 + ends[1] * 0.07
    return sum(ends) / len(ends) * (0.62 if look_of(feature).line else 0.72) if ends else 0j


def turned(point: complex, angle: float) -> complex:
    """Clockwise about the middle, in degrees."""
    return point * cmath.rect(1, math.radians(angle))


def tile_art(tiling: Tiling, tile: Thing, bleed: float = 0, *, white: bool = False) -> Box:
    """A tile as it is written. Its ground and features run on for `bleed` units past its edges.

    Its own `picture` stands for all of that. A `white` ground saves ink.
    """
    side, over = side_of(tiling), 1 + bleed / 50
    if picture := next(filter(None, (one.picture for one in (tile, *tile.kind.lineage()))), None):
        square = [_at(icon(picture, size), 0j) for size in dict.fromkeys((side * over, side))]
        layers = [_at(_cut_out(tiling, overlaid(0, 0, square), over), 0j)]
    else:
        features = sorted(tiling.features(tile), key=lambda one: look_of(one).line)
        ground = "#ffffff" if white else look_of(tile).colour or _GROUND
        layers = [_at(_outline(tiling, f'fill="{ground}"', over), 0j)]
        layers += (_at(_feature(tiling, one, tiling.edges(one), over), 0j) for one in features)
        layers += (_at(_sign(one), spot_of(tiling, one)) for one in features)
        layers.append(_at(icon(tile.icon, 26), 0j))
    if tiling.shape == "hexes" or not bleed:
        layers.append(_at(_outline(tiling, f'fill="none" stroke="{_INK}" stroke-width="0.7"'), 0j))
    return _about_the_middle(side * over, layers)


def blank_art(tiling: Tiling, colour: str) -> Box:
    """A tile that shows nothing, such as one that lies face down."""
    paint = f'fill="{colour}" stroke="{_INK}" stroke-width="0.7"'
    return _about_the_middle(side_of(tiling), [_at(_outline(tiling, paint), 0j)])


def shown(art: Box, angle: int = 0, width: float = _SHOWN) -> Box:
    """At the size for a sheet, and turned clockwise."""
    scale, middle = width / 100, art.width / 2
    svg = (
        f'<g transform="scale({scale:.3f}) rotate({angle} {middle:.1f} {middle:.1f})">{art.svg}</g>'
    )
    return Box(art.width * scale, art.height * scale, svg, art.icons)


def map_of(placed: Iterable[tuple[Box, complex]]) -> Box:
    """Boxes at the size for a sheet, each with its middle at a point of the map."""
    boxes = [_at(box, point * _SHOWN / 100) for box, point in placed]
    left = min((x for _, x, _ in boxes), default=0)
    top = min((y for _, _, y in boxes), default=0)
    moved = [(box, x - left, y - top) for box, x, y in boxes]
    width = max((x + box.width for box, x, _ in moved), default=0)
    return overlaid(width, max((y + box.height for box, _, y in moved), default=0), moved)


def tile_blocks(writer: Writer, tiles: Sequence[Thing], theme: Theme) -> list[Block]:
    """Each of these tiles once, with how many there are, and a key to their features."""
    tiling, localizer = writer.program.tiling, writer.localizer
    if tiling is None or not tiles:
        return []
    counts = Counter(tile.original or tile for tile in tiles)
    boxes = []
    for tile, count in counts.items():
        name = label(localizer.text(tile) + f" ×{count}" * (count > 1), 9, theme.ink, _SHOWN + 12)
        notes = (
            label(line, 8, theme.ink, _SHOWN + 12) for line in particulars(writer, tiling, tile)
        )
        boxes.append(column([shown(tile_art(tiling, tile)), name, *notes], 2))
    samples = {feature.kind: feature for tile in counts for feature in tiling.features(tile)}
    key = (
        row([shown(_sample(tiling, feature), width=20), label(localizer.text(kind), 10, theme.ink)])
        for kind, feature in samples.items()
    )
    rows = [flow(boxes[at : at + 20], COLUMN, 8, 0) for at in range(0, len(boxes), 20)]
    rows[-1] = column([rows[-1], flow(key, COLUMN, 10)], 8)
    return [figure(box, ()) for box in rows]


def particulars(writer: Writer, tiling: Tiling, tile: Thing) -> list[str]:
    """What the art cannot show: a line for each feature that has flags or fields of its own."""
    localizer, lines = writer.localizer, []
    for feature in tiling.features(tile):
        text = thing_text(writer, feature)
        said = [
            *map(plain, text.traits),
            *(f"{plain(s.label)} {plain(s.value)}" for s in text.stats),
        ]
        if said:
            lines.append(
                localizer.say("play.valued", field=localizer.text(feature), value=", ".join(said))
            )
    return lines


def _sample(tiling: Tiling, feature: Thing) -> Box:
    """A tile that has only this feature, from edge to edge."""
    edges = [1, 1 + len(tiling.sides) // 2] if look_of(feature).line else range(len(tiling.sides))
    drawn = _feature(tiling, feature, list(edges) if tiling.edges(feature) else [], 1)
    layers = [blank_art(tiling, _GROUND), drawn, icon(_icon(feature), 60)]
    return _about_the_middle(side_of(tiling), [_at(layer, 0j) for layer in layers])


def _feature(tiling: Tiling, feature: Thing, edges: list[int], over: float) -> Box:
    colour = look_of(feature).colour or _usual_colour(tiling, feature.kind)
    paint = f'fill="{colour}" stroke="{mixed(colour, _INK, 0.45)}" stroke-width="1.2"'
    if not edges:
        return Box(svg=f'<circle r="17" {paint}/>')
    if not look_of(feature).line:
        return Box(svg=f'<path d="{_area(tiling, edges, over)}" {paint} stroke-linejoin="round"/>')
    ends = [_middle(tiling, edge) for edge in edges]
    if len(ends) == 2:
        one, other = ends
        path = f"M{_xy(one * over)}L{_xy(one)}Q0 0 {_xy(other)}L{_xy(other * over)}"
    else:
        inner = ends[0] * 0.34 if len(ends) == 1 else 0j
        path = "".join(f"M{_xy(end * over)}L{_xy(inner)}" for end in ends)
    strokes = ((_INK, 13), (colour, 10))
    svg = "".join(
        f'<path d="{path}" fill="none" stroke="{c}" stroke-width="{w}"/>' for c, w in strokes
    )
    if len(ends) == 1:
        svg += f'<circle transform="translate({_xy(ends[0] * 0.34)})" r="8" {paint}/>'
    return Box(svg=svg)


def _area(tiling: Tiling, edges: list[int], over: float) -> str:
    """It follows each of its edges, and curves by the middle of the tile from one to the next."""
    path = f"M{_xy(_corner(tiling, edges[0]))}"
    for edge, following in zip(edges, [*edges[1:], edges[0]], strict=True):
        start, end = _corner(tiling, edge), _corner(tiling, edge + 1)
        path += f"L{_xy(start * over)}L{_xy(end * over)}"
        if following != (edge + 1) % len(tiling.sides):
            path += f"L{_xy(end)}Q0 0 {_xy(_corner(tiling, following))}"
    return f"{path}Z"


def _sign(feature: Thing) -> Box:
    """Its icon or its symbol; and its letter, if it has one."""
    look = look_of(feature)
    symbol = "" if look.line or _icon(feature) else look.symbol or ""
    letter = feature.letter if len(feature.letter) == 1 else ""
    return row(
        [icon(_icon(feature), 20), label(symbol, 16, _INK), label(letter, 9, _INK, bold=True)], 1
    )


def _icon(feature: Thing) -> Path | None:
    return next(filter(None, (one.icon for one in (feature, *feature.kind.lineage()))), None)


def _usual_colour(tiling: Tiling, kind: Kind) -> str:
    sort = tiling.sort(kind)
    is_line = look_of(sort).line
    alike = [one for one in tiling.feature.children if look_of(one).line == is_line]
    colours = _LINES if is_line else _AREAS
    return colours[alike.index(sort) % len(colours) if sort in alike else -1]


def _cut_out(tiling: Tiling, box: Box, over: float) -> Box:
    """Only what lies inside a tile's outline."""
    clip = f'<clipPath id="tile-{over}">{_outline(tiling, "", over).svg}</clipPath>'
    return evolve(box, svg=f'{clip}<g clip-path="url(#tile-{over})">{box.svg}</g>')


def _outline(tiling: Tiling, paint: str, over: float = 1) -> Box:
    corners = " ".join(_xy(_corner(tiling, edge) * over) for edge in range(len(tiling.sides)))
    return Box(svg=f'<polygon points="{corners}" {paint}/>')


def _middle(tiling: Tiling, edge: int) -> complex:
    return centre_of(tiling, *tiling.steps[edge % len(tiling.steps)]) / 2


def _corner(tiling: Tiling, edge: int) -> complex:
    """The one that comes before an edge, going clockwise."""
    half = 180 / len(tiling.sides)
    return turned(_middle(tiling, edge), -half) / math.cos(math.radians(half))


def _at(box: Box, middle: complex) -> tuple[Box, float, float]:
    return box, middle.real - box.width / 2, middle.imag - box.height / 2


def _about_the_middle(side: float, layers: Iterable[tuple[Box, float, float]]) -> Box:
    return overlaid(side, side, ((box, x + side / 2, y + side / 2) for box, x, y in layers))


def _xy(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"
