"""Reads the map of tiles off a state. `web/static/model/tile_map.js` is its twin."""

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.play.table import Item, Viewer
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.tiles import Tiling
from rulewright.dsl.value_classes import frozen


@frozen
class Plot:
    """A plot is a space that has a tile, or that is open for one. Rows are counted upwards."""

    space: Item
    column: int
    row: int
    tile: Item | None = None
    angle: int = 0
    features: tuple[Item, ...] = ()


def map_variables(graph: Graph, tiling: Tiling) -> dict[str, Variable]:
    """The fields that say where things lie, by name. There are none if no rule lays a tile."""
    fields = [tiling.field(tiling.tile, name) for name in ("space", "angle")]
    fields += (tiling.field(tiling.space, name) for name in ("column", "row", "charted"))
    found = {v.name: v for v in graph.layout.variables if v.role == "field" and v.field in fields}
    return found if len(found) == len(fields) else {}


def plots_of(viewer: Viewer, tiling: Tiling) -> list[Plot]:
    """The tiles on the map, and then the open spaces."""
    variables = map_variables(viewer.graph, tiling)
    if not variables:
        return []

    def read(name: str, id: int) -> int:
        return viewer.state[variables[name].slot(id) or 0]

    def place(space: int) -> tuple[int, int]:
        return read("column", space), read("row", space)

    plots = []
    for tile in viewer.opened(tiling.zone.id).items:
        space, angle = read("space", tile.thing.id), read("angle", tile.thing.id)
        parts: list[Thing] = tiling.features(tile.thing) if tile.seen else []
        features = tuple(viewer.item(part.id) for part in parts)
        plots.append(Plot(viewer.item(space), *place(space), tile, angle * tile.seen, features))
    taken = {(plot.column, plot.row) for plot in plots}
    rim = {(x + across, y + up) for x, y in taken for across, up in tiling.steps} - taken
    spaces = [id for id in tiling.space.ids if read("charted", id) and place(id) in rim]
    return plots + [Plot(viewer.item(id), *place(id)) for id in spaces or tiling.space.ids[:1]]


def standing_on(item: Item) -> list[Item]:
    """The pawns on a space, a tile or a feature, and what it holds."""
    held = (one for row in item.rows if row.about is item.thing for one in row.items)
    return [*item.pawns, *held]
