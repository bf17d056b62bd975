"""What the page needs to draw a map of tiles. A tile is 100 units across, and y grows downwards."""

import base64

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.play.tile_map import map_variables
from rulewright.compiler.print.sheets import tile_svg
from rulewright.compiler.print.sheets.svg_layout import drawing
from rulewright.compiler.web.lexicon import Json
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.tiles import Tiling


def map_json(graph: Graph) -> Json:
    """Nothing, unless the game lays tiles. Each slot is that of thing 0, to add an id to."""
    tiling = graph.program.tiling
    if tiling is None or not (variables := map_variables(graph, tiling)):
        return None
    pitch = tile_svg.centre_of(tiling, 1, 1)
    return {
        "zone": tiling.zone.id,
        "shape": tiling.shape,
        "side": round(tile_svg.side_of(tiling), 2),
        "pitch": [pitch.real, round(pitch.imag, 2)],
        "steps": tiling.steps,
        "spaces": list(tiling.space.ids),
        "slots": {name: one.offset - one.axes[0].first for name, one in variables.items()},
        "art": {
            tile.id: _art(tiling, tile)
            for tile in tiling.tile.things
            if tile.original in (None, tile)
        },
        "features": {
            tile.id: [_feature(tiling, feature) for feature in tiling.features(tile)]
            for tile in tiling.tile.things
        },
    }


def _art(tiling: Tiling, tile: Thing) -> str:
    """For a page that has no printed faces."""
    encoded = base64.b64encode(drawing(tile_svg.tile_art(tiling, tile)).encode())
    return f"data:image/svg+xml;base64,{encoded.decode()}"


def _feature(tiling: Tiling, feature: Thing) -> Json:
    spot = tile_svg.spot_of(tiling, feature)
    return {"id": feature.id, "at": [round(spot.real, 1), round(spot.imag, 1)]}
