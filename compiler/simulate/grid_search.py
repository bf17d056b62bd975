"""Searches a grid of settings for a point at which a noisy share lies within a band."""

from collections.abc import Callable, Iterator, Sequence

from rulewright.compiler.simulate.results import Rate
from rulewright.dsl.value_classes import frozen

Point = tuple[int, ...]
"""For each setting, the place of a value among those to be tried."""


@frozen
class Band:
    low: float
    high: float

    def holds(self, rate: Rate) -> bool:
        return self.low <= rate.rate <= self.high

    def surely_holds(self, rate: Rate) -> bool:
        return self.low <= rate.low and rate.high <= self.high

    def is_decided(self, rate: Rate) -> bool:
        """Whether the whole interval lies below it, within it or above it."""
        return rate.high < self.low or rate.low > self.high or self.surely_holds(rate)

    def offset(self, rate: Rate) -> float:
        return rate.rate - (self.low + self.high) / 2


class GridSearch:
    """Halves the range of one setting after another, then tries all that lies near the best.

    The halving counts on the share rising or falling with a setting. The rest does not.
    `play` gives the share at a point, and is told whether this is to confirm it.
    """

    def __init__(
        self, sizes: Sequence[int], band: Band, play: Callable[[Point, bool], Rate], most: int
    ) -> None:
        self._sizes, self._band, self._play, self._most = sizes, band, play, most
        self._rates: dict[Point, Rate] = {}
        self._confirmed: dict[Point, Rate] = {}

    def run(self, start: Point) -> Point:
        """A point that is confirmed to fit, or else the nearest of those that were confirmed."""
        for point in self._halving(start):
            if point not in self._rates and len(self._rates) < self._most:
                self._rates[point] = self._play(point, False)
                if self._band.surely_holds(self._rates[point]) and self._confirms(point):
                    return point
            if point not in self._rates:
                break
        while True:
            if self._band.holds(self._rates[best := self._by_nearness()[0]]):
                if self._confirms(best):
                    return best
            elif len(self._rates) < self._most and (near := next(self._around(), None)):
                self._rates[near] = self._play(near, False)
            else:
                self._confirms(best)
                return next(point for point in self._by_nearness() if point in self._confirmed)

    def _confirms(self, point: Point) -> bool:
        if point not in self._confirmed:
            self._rates[point] = self._confirmed[point] = self._play(point, True)
        return self._band.holds(self._confirmed[point])

    def _by_nearness(self) -> list[Point]:
        return sorted(self._rates, key=lambda point: abs(self._band.offset(self._rates[point])))

    def _halving(self, start: Point) -> Iterator[Point]:
        """Each point has been played by the time that the next is asked for."""
        yield start
        for axis in range(len(self._sizes)):
            yield from self._along(self._by_nearness()[0], axis)

    def _along(self, base: Point, axis: int) -> Iterator[Point]:
        def at(place: int) -> Point:
            return (*base[:axis], place, *base[axis + 1 :])

        def is_low(place: int) -> bool:
            return self._band.offset(self._rates[at(place)]) < 0

        for end in (0, self._sizes[axis] - 1):
            yield at(end)
            near, far = base[axis], end
            while abs(far - near) > 1 and is_low(near) != is_low(far):
                yield at(middle := (near + far) // 2)
                near, far = (middle, far) if is_low(middle) == is_low(near) else (near, middle)

    def _around(self) -> Iterator[Point]:
        """The neighbours of what has been tried, beginning with those of the nearest."""
        for point in self._by_nearness():
            for axis, size in enumerate(self._sizes):
                for place in (point[axis] - 1, point[axis] + 1):
                    near = (*point[:axis], place, *point[axis + 1 :])
                    if 0 <= place < size and near not in self._rates:
                        yield near
