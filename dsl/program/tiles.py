"""The parts of a game that uses the bundled module `tiles`, for whatever draws them."""

from typing import Literal

from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.value_classes import frozen

TILES = "tiles"
"""The bundled module that has tiles, their features and the map."""

Shape = Literal["squares", "hexes"]


@frozen
class Tiling:
    """The kinds that the module declares, and the `zone` that holds the tiles on the map.

    `sides` are a tile's directions, clockwise. `steps` has the columns and rows that each leads
    across, counted as on a board of the same shape.
    """

    shape: Shape
    tile: Kind
    feature: Kind
    space: Kind
    zone: Thing
    sides: tuple[Thing, ...]
    steps: tuple[tuple[int, int], ...]

    def field(self, kind: Kind, name: str) -> Field:
        return next(field for field in kind.fields if field.name == name)

    def features(self, tile: Thing) -> list[Thing]:
        return [part for part in tile.parts if part.kind.is_a(self.feature)]

    def sort(self, feature: Kind) -> Kind:
        """The kind just below `feature` that it is of. Features of one sort match."""
        return next((kind for kind in feature.lineage() if kind.parent is self.feature), feature)

    def edges(self, feature: Thing) -> list[int]:
        """The places in `sides` of the edges that a feature reaches before its tile is turned."""
        reached = self.field(self.feature, "sides").initial(feature.id)
        assert isinstance(reached, tuple)
        return [place for place, side in enumerate(self.sides) if side.id in reached]

    def angles(self, tile: Thing) -> tuple[int, ...]:
        """The angles by which a tile can be turned, but for those that only repeat another."""
        angles = self.field(self.tile, "angles").initial(tile.id)
        assert isinstance(angles, tuple)
        return angles
