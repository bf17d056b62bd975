"""Random games of tiles, and a plain account of their maps that shares nothing with the module."""

from dataclasses import dataclass
from random import Random

SQUARE = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
HEX = {
    "north_east": (1, 1), "east": (2, 0), "south_east": (1, -1),
    "south_west": (-1, -1), "west": (-2, 0), "north_west": (-1, 1),
}  # fmt: skip

_RULES = """
extend feature:
    size: number
    span: number
    area: number
    flag closed
zone pool: tiles
    starts with tiles
play:
    repeat 9 times:
        player_1 chooses:
            option put for t in pool, s in the open spaces, a in the angles of t on s:
                lay t on s turned a degrees
            option lift for t in the map:
                move t to pool
            option spin for t in the map:
                turn t by 360 / tile_sides degrees
        for each f in features where it.tile is on the map:
            f.size = number of the whole of f
            f.span = the longest way through the whole of f
            f.area = number of the tiles of f
            f.closed = f is complete
    end in a draw
"""


@dataclass
class Tiles:
    """Each tile is a list of features: a sort, and the places of its edges among `steps`."""

    steps: dict
    tiles: list

    @property
    def text(self):
        sides = list(self.steps)
        lines = ['game "G"', "use tiles", f"tile_sides = {len(sides)}"]
        lines += ["kind road is a feature", "kind wood is a feature"]
        for number, features in enumerate(self.tiles):
            lines.append(f"tile t{number}:")
            for sort, edges in features:
                lines.append(f"    {sort} to {', '.join(sides[edge] for edge in edges)}")
        return "\n".join(lines) + _RULES

    def around(self, place):
        return [(place[0] + across, place[1] + up) for across, up in self.steps.values()]

    def edges(self, tile, angle):
        """The number of the feature on each edge of a turned tile, or none."""
        count = len(self.steps)
        found = [None] * count
        for number, (_, edges) in enumerate(self.tiles[tile]):
            for edge in edges:
                found[(edge + angle * count // 360) % count] = number
        return found

    def sorts(self, tile, angle):
        return [None if at is None else self.tiles[tile][at][0] for at in self.edges(tile, angle)]

    def picture(self, tile, angle):
        """It is the same for two angles at which a tile cannot be told from itself."""
        edges = self.edges(tile, angle)
        return tuple(zip(self.sorts(tile, angle), map(edges.index, edges), strict=True))

    def facing(self, edge):
        return (edge + len(self.steps) // 2) % len(self.steps)

    def placements(self, laid):
        """Each tile, place and picture that fits. `laid` has a tile and an angle for each place."""
        rim = {near for place in laid for near in self.around(place)} - set(laid)
        return {
            (tile, place, self.picture(tile, angle))
            for tile in set(range(len(self.tiles))) - {tile for tile, _ in laid.values()}
            for place in rim or [(0, 0)]
            for angle in range(0, 360, 360 // len(self.steps))
            if all(
                self.sorts(tile, angle)[edge] == self.sorts(*laid[near])[self.facing(edge)]
                for edge, near in enumerate(self.around(place))
                if near in laid
            )
        }

    def ends(self, laid, place, feature):
        """What lies past each edge of a feature: another that matches, "open" or "blocked"."""
        for edge, near in enumerate(self.around(place)):
            if self.edges(*laid[place])[edge] != feature:
                continue
            if near not in laid:
                yield "open"
            elif self.sorts(*laid[near])[self.facing(edge)] == self.sorts(*laid[place])[edge]:
                yield near, self.edges(*laid[near])[self.facing(edge)]
            else:
                yield "blocked"

    def ways(self, laid, way):
        """Every way that begins as this one does, and enters no section twice."""
        yield way
        for end in self.ends(laid, *way[-1]):
            if isinstance(end, tuple) and end not in way:
                yield from self.ways(laid, (*way, end))

    def measures(self, laid, place, feature):
        """The size of a feature's whole, its longest way, its tiles, and whether it is complete."""
        whole = {way[-1] for way in self.ways(laid, ((place, feature),))}
        longest = max(len(way) for start in whole for way in self.ways(laid, (start,)))
        is_open = any("open" in self.ends(laid, *one) for one in whole)
        return len(whole), longest, len({place for place, _ in whole}), not is_open


def random_tiles(seed):
    dice = Random(seed)
    steps, tiles = (SQUARE, HEX)[seed % 2], []
    for _ in range(dice.randint(4, 6)):
        sorts = [dice.choice(("road", "road", "road", "wood")) for _ in range(2)]
        owners = [0, *(dice.choice((0, 0, 1, None)) for _ in range(len(steps) - 1))]
        dice.shuffle(owners)
        edges = [[at for at, owner in enumerate(owners) if owner == n] for n in range(2)]
        tiles.append([(sort, own) for sort, own in zip(sorts, edges, strict=True) if own])
    return Tiles(steps, tiles)
