"""Works out the shapes of the report's plots, in the units of an SVG picture."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, floor, gcd, log10

from rulewright.compiler.simulate.results import Length, Rate
from rulewright.compiler.simulate.summary import counted
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import frozen

WIDTH, HEIGHT = 640, 220
LEFT, RIGHT, TOP, BOTTOM = 46, 628, 10, 186
MOST_BARS = 48
MOST_LABELS = 12


@frozen
class Tick:
    at: float
    label: str


@frozen
class Bar:
    x: float
    width: float
    y: float
    note: str


@frozen
class Point:
    """This is a rate on a curve. Its confidence interval runs from `top` down to `bottom`."""

    x: float
    y: float
    top: float
    bottom: float
    rate: Rate


@frozen
class Line:
    label: str
    points: tuple[Point, ...]


@frozen
class Plot:
    across: tuple[Tick, ...]
    up: tuple[Tick, ...]
    bars: tuple[Bar, ...] = ()
    lines: tuple[Line, ...] = ()


def histogram(length: Length) -> Plot:
    """Bars are a whole number of choices wide, and the lengths that occur fall evenly in them."""
    first, games = length.shortest, sum(length.counts.values())
    gap = gcd(*(choices - first for choices in length.counts)) or 1
    step = gap * ceil(((length.longest - first) // gap + 1) / MOST_BARS)
    counts = Counter[int]()
    for choices, count in length.counts.items():
        counts[(choices - first) // step] += count
    places = max(counts) + 1
    width = (RIGHT - LEFT) / max(places, 6)
    top, up = _scale(max(counts.values()) / games)

    def words(bar: int) -> str:
        low = first + bar * step
        span = Message("reports.range", low=counted(low), high=counted(low + step - gap))
        return counted(low) if step == gap else str(span)

    bars = tuple(
        Bar(
            LEFT + bar * width,
            width,
            _height(n / games, top),
            str(Message("figures.bar", length=words(bar), n=n, games=games)),
        )
        for bar, n in sorted(counts.items())
    )
    middle = 0.5 if step == gap else 0
    across = tuple(
        Tick(LEFT + (bar + middle) * width, counted(first + bar * step))
        for bar in range(0, places, ceil(places / MOST_LABELS))
    )
    return Plot(across, up, bars=bars)


def curves(values: Sequence[int], rows: Sequence[tuple[str, Sequence[Rate | None]]]) -> Plot:
    """A line for each row, along the values that were swept."""
    least, most = min(values), max(values)
    xs = [LEFT + 24 + (RIGHT - LEFT - 48) * (value - least) / (most - least) for value in values]
    top, up = _scale(max(rate.high for _, rates in rows for rate in rates if rate))

    def point(x: float, rate: Rate) -> Point:
        y, high, low = (_height(share, top) for share in (rate.rate, rate.high, rate.low))
        return Point(x, y, high, low, rate)

    lines = []
    for label, rates in rows:
        points = [point(x, rate) for x, rate in zip(xs, rates, strict=True) if rate]
        lines.append(Line(label, tuple(sorted(points, key=lambda one: one.x))))
    across: list[Tick] = []
    for x, value in sorted(zip(xs, values, strict=True)):
        if not across or x - across[-1].at > (RIGHT - LEFT) / MOST_LABELS / 1.5:
            across.append(Tick(x, counted(value)))
    return Plot(tuple(across), up, lines=tuple(lines))


def _scale(most: float) -> tuple[float, tuple[Tick, ...]]:
    """A round share at or above `most`, and ticks up to it."""
    unit = 10 ** floor(log10(most / 5))
    step = next(unit * round_ for round_ in (1, 2, 5, 10) if unit * round_ * 5 >= most * 0.999999)
    steps = ceil(most / step - 1e-9)
    top = step * steps
    return top, tuple(
        Tick(_height(step * i, top), str(Message("figures.tick", percent=100 * step * i)))
        for i in range(steps + 1)
    )


def _height(share: float, top: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * share / top
