"""Lays out a directed graph in layers, after Sugiyama, Tagawa and Toda (1981).

Arrows run down the page. Boxes stand in even layers, and the labels of arrows in odd ones.
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from attrs import Factory, define

from rulewright.dsl.value_classes import frozen

Point = tuple[float, float]
Size = tuple[float, float]

_ACROSS = 22.0
_BETWEEN_LINES = 12.0
_DOWN = 20.0
_STUB = 7.0
_PASSES = 6


@frozen
class Link:
    """A link joins two different boxes, by number. `label` is the room that its words need."""

    source: int
    target: int
    label: Size = (0, 0)


@frozen
class Layout:
    """A layout has the points of each link from its source, and the centre of each label."""

    size: Size
    centres: list[Point]
    routes: list[list[Point]]
    labels: list[Point]


@define(eq=False)
class _Vertex:
    """A vertex is a box, or the place where a link crosses a layer."""

    layer: int
    size: Size
    solid: bool
    x: float = 0.0
    above: list["_Vertex"] = Factory(list)
    below: list["_Vertex"] = Factory(list)


def place(boxes: Sequence[Size], links: Sequence[Link]) -> Layout:
    rank = _order(len(boxes), links)
    downward = [sorted((link.source, link.target), key=rank.__getitem__) for link in links]
    vertices = [
        _Vertex(2 * n, size, True) for n, size in zip(_depths(rank, downward), boxes, strict=True)
    ]
    chains = [
        _chain(vertices[a], vertices[b], link.label)
        for (a, b), link in zip(downward, links, strict=True)
    ]
    layers: list[list[_Vertex]] = [
        [] for _ in range(max((s.layer for s in vertices), default=0) + 1)
    ]
    for vertex in [*vertices, *(vertex for chain in chains for vertex in chain[1:-1])]:
        layers[vertex.layer].append(vertex)
    _reduce_crossings(layers)
    _straighten(layers)

    everything = [vertex for layer in layers for vertex in layer]
    left = min((vertex.x - vertex.size[0] / 2 for vertex in everything), default=0)
    right = max((vertex.x + vertex.size[0] / 2 for vertex in everything), default=0)
    heights = [max((vertex.size[1] for vertex in layer), default=0) for layer in layers]
    middles, y = [], 0.0
    for height, layer in zip(heights, layers, strict=True):
        middles.append(y + height / 2)
        # Lines that run far sideways need more room to be told apart.
        slant = max(
            (abs(vertex.x - other.x) for vertex in layer for other in vertex.below), default=0
        )
        y += height + _DOWN + min(slant / 12, 4 * _DOWN)

    def at(vertex: _Vertex, down: float = 0, across: float = 0) -> Point:
        return vertex.x - left + across, middles[vertex.layer] + down

    routes = []
    for chain, link, (top, _) in zip(chains, links, downward, strict=True):
        first, last = chain[0], chain[-1]
        out, in_ = _port(first, first.below, chain[1]), _port(last, last.above, chain[-2])
        route = [
            at(first, first.size[1] / 2, out),
            at(first, heights[first.layer] / 2 + _STUB, out),
        ]
        route += (at(s, side * heights[s.layer] / 2) for s in chain[1:-1] for side in (-1, 1))
        route += [at(last, -heights[last.layer] / 2 - _STUB, in_), at(last, -last.size[1] / 2, in_)]
        routes.append(route if top == link.source else route[::-1])
    labels = [at(chain[1]) for chain in chains]
    return Layout((right - left, y - _DOWN), [at(vertex) for vertex in vertices], routes, labels)


def _order(count: int, links: Sequence[Link]) -> list[int]:
    """A rank for each box, such that only a link that closes a cycle goes against it."""
    following: list[list[int]] = [[] for _ in range(count)]
    for link in links:
        following[link.source].append(link.target)
    rank, seen, left = [0] * count, set(), count
    for root in range(count):
        if root in seen:
            continue
        seen.add(root)
        path = [(root, iter(following[root]))]
        while path:
            box, rest = path[-1]
            if (deeper := next((other for other in rest if other not in seen), None)) is None:
                path.pop()
                rank[box] = left = left - 1
            else:
                seen.add(deeper)
                path.append((deeper, iter(following[deeper])))
    return rank


def _depths(rank: list[int], downward: list[list[int]]) -> list[int]:
    above: list[list[int]] = [[] for _ in rank]
    below: list[list[int]] = [[] for _ in rank]
    for top, bottom in downward:
        above[bottom].append(top)
        below[top].append(bottom)
    order, depths = sorted(range(len(rank)), key=rank.__getitem__), [0] * len(rank)
    for box in order:
        depths[box] = max((depths[other] + 1 for other in above[box]), default=0)
    for box in reversed(order):
        if len(below[box]) > len(above[box]):
            depths[box] = min(depths[other] for other in below[box]) - 1
    return depths


def _chain(top: _Vertex, bottom: _Vertex, label: Size) -> list[_Vertex]:
    crossings = [_Vertex(layer, (0, 0), False) for layer in range(top.layer + 1, bottom.layer)]
    crossings[0].size = label
    chain = [top, *crossings, bottom]
    for upper, lower in pairwise(chain):
        upper.below.append(lower)
        lower.above.append(upper)
    return chain


def _reduce_crossings(layers: list[list[_Vertex]]) -> None:
    """Sorts each layer by where its neighbours are, down and up in turn, to lessen crossings."""
    for number in range(_PASSES + 1):
        for layer in layers[::-1] if number % 2 else layers:
            for vertex in layer:
                if others := vertex.below if number % 2 else vertex.above:
                    vertex.x = fmean(other.x for other in others)
            layer.sort(key=lambda vertex: vertex.x)
            for place_, vertex in enumerate(layer):
                vertex.x = place_ - (len(layer) - 1) / 2


def _straighten(layers: list[list[_Vertex]]) -> None:
    for layer in layers:
        _spread(layer, [0.0] * len(layer))
    for number in range(4 * _PASSES + 1):
        for layer in layers[::-1] if number % 2 else layers:
            wanted = []
            for vertex in layer:
                others = (
                    (vertex.below if number % 2 else vertex.above) or vertex.above or vertex.below
                )
                xs = sorted(other.x for other in others) or [vertex.x]
                wanted.append((xs[len(xs) // 2] + xs[(len(xs) - 1) // 2]) / 2)
            _spread(layer, wanted)


def _spread(layer: list[_Vertex], wanted: list[float]) -> None:
    """As near to `wanted` as can be, in order and apart: by pooling adjacent violators."""
    offsets = [0.0] * len(layer)
    for place_, (a, b) in enumerate(pairwise(layer), 1):
        gap = _ACROSS if a.solid or b.solid else _BETWEEN_LINES
        offsets[place_] = offsets[place_ - 1] + (a.size[0] + b.size[0]) / 2 + gap
    pools: list[tuple[float, int]] = []
    for x, offset in zip(wanted, offsets, strict=True):
        mean, count = x - offset, 1
        while pools and pools[-1][0] > mean:
            other, weight = pools.pop()
            mean, count = (mean * count + other * weight) / (count + weight), count + weight
        pools.append((mean, count))
    shifts = (mean for mean, count in pools for _ in range(count))
    for vertex, offset, shift in zip(layer, offsets, shifts, strict=True):
        vertex.x = offset + shift


def _port(box: _Vertex, others: list[_Vertex], other: _Vertex) -> float:
    """How far from the middle of a box's edge a link meets it."""
    step = min(14.0, box.size[0] * 0.6 / len(others))
    return step * (sum(vertex.x < other.x for vertex in others) - (len(others) - 1) / 2)
