"""Designs the front of a tile. Its rules, if it has any, are on the rule sheet."""

from rulewright.compiler.print.cards.context import DeckContext
from rulewright.compiler.print.cards.faces import Front, Picture, Tile
from rulewright.compiler.print.sheets import tile_svg
from rulewright.compiler.print.sheets.svg_layout import drawing
from rulewright.compiler.wording.rich_text import Runs, merged, stacked
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.tiles import Tiling

_BLEED = 8
"""How far the art runs past an edge, as a percentage of the tile's width."""
_CORNERS = {"squares": (4, 4, 38, 36), "hexes": (31, 11, 38, 24)}
"""Where the caption may stand: its left, top, width and height, as percentages of the face."""


def tile_front(context: DeckContext, tiling: Tiling, thing: Thing, full: Front) -> Tile:
    """`full` is the front that it would have as an ordinary card."""
    art = tile_svg.tile_art(tiling, thing, _BLEED, white=context.save_ink)
    lines: list[Runs] = [] if "title" in context.style(thing).hidden else [full.title]
    lines += ((mark.icon,) if mark.icon else mark.label for mark in full.marks)
    for figure in (figure for group in full.stats for figure in group.figures):
        name = (figure.icon,) if figure.icon else figure.label
        lines.append(merged((*name, "\u00a0", figure.value)))
    lines += ((line,) for line in tile_svg.particulars(context.writer, tiling, thing))
    edges = []
    for feature in tiling.features(thing):
        sides = tuple(tiling.sides[at] for at in tiling.edges(feature))
        called = context.localizer.text(feature)
        edges.append(f"{called} ({context.localizer.text(sides)})" if sides else called)
    return Tile(
        size=full.size,
        palette=full.palette,
        smallest=context.smallest(thing),
        art=Picture(drawing(art, margin=0)),
        reach=art.width / tile_svg.side_of(tiling),
        caption=stacked(lines) if lines else (),
        corner=_CORNERS[tiling.shape],
        edges=", ".join(edges),
    )
