"""An estimate is a chance or an average, with how sure it is."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Literal

from rulewright.compiler.confidence import of_mean, of_share
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import frozen

Method = Literal["exact", "rounded", "sampled"]


@frozen
class Figure:
    """A figure's `value` is a fraction where it is exact. A sampled one has a 95% `interval`."""

    value: Fraction | float
    interval: tuple[float, float] | None = None


@frozen
class StopDistribution:
    """This says how play stopped: the chance of each row of readings or, if sampled, its count.

    `reason` says why it is not exact. `unfinished` is the part that never stopped.
    `moves` and `decisions` are averages, or none unless it always stops.
    """

    method: Method
    reason: Message | None
    stops: Mapping[tuple[int, ...], Fraction | float]
    unfinished: Fraction | float
    moves: Figure | None
    decisions: Figure | None

    def chance(self, column: int, wanted: Callable[[int], object] = bool) -> Figure:
        return self.share(sum(part for row, part in self.stops.items() if wanted(row[column])))

    def share(self, part: Fraction | float) -> Figure:
        whole = sum(self.stops.values()) + self.unfinished
        if self.method == "sampled":
            return Figure(part / whole, of_share(int(part), int(whole)))
        # Floats add up to nearly 1. Divided by their sum, what is certain is exactly so.
        return Figure(part / whole)

    def average(self, column: int) -> Figure | None:
        """Of the times that it stops, if there are any."""
        if not (whole := sum(self.stops.values())):
            return None
        total = sum(part * row[column] for row, part in self.stops.items())
        if self.method != "sampled":
            return Figure(total / whole)
        squares = sum(part * row[column] ** 2 for row, part in self.stops.items())
        return mean(int(total), int(squares), int(whole))


def mean(total: int, squares: int, count: int) -> Figure:
    return Figure(total / count, of_mean(total, squares, count))
