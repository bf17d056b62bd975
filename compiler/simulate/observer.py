"""Plays games again on the metered graph, and adds up what its meters show."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from attrs import Factory
from numpy.typing import NDArray

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, FAULT, WINNERS, Variable
from rulewright.compiler.simulate.meters import Meters
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.value_classes import frozen

OBSERVED = 10_000
"""The first so many games of a set-up are observed. More would hardly move a figure."""

Counts = NDArray[np.int64]


def _nothing() -> Counts:
    return np.zeros(1, np.int64)


@frozen(eq=False)
class Observations:
    """These are sums over some `games` that reached an ending. Copies count as their first.

    `met`, `tried` and `stopped` count games, by thing, and `attempts` counts attempts. `lost` has
    a row for each clock. `won_in` counts won games by counted phase and how often that began.
    `lengths` counts games by whether the first seat won and by length, and `firsts` has the
    number of the first of each.

    A game gives each card four numbers: the seats that held it, those of them that won, the other
    seats, and those of them that won. `holders` has their sums, and `products` those of each pair.
    """

    games: int = 0
    met: Counts = Factory(_nothing)
    tried: Counts = Factory(_nothing)
    stopped: Counts = Factory(_nothing)
    attempts: Counts = Factory(_nothing)
    lost: Counts = Factory(_nothing)
    holders: Counts = Factory(_nothing)
    products: Counts = Factory(_nothing)
    won_in: Counter[tuple[int, int]] = Factory(Counter)
    lengths: Counter[tuple[bool, int]] = Factory(Counter)
    firsts: Mapping[tuple[bool, int], int] = Factory(dict)

    def __add__(self, later: "Observations") -> "Observations":
        return Observations(
            self.games + later.games,
            self.met + later.met,
            self.tried + later.tried,
            self.stopped + later.stopped,
            self.attempts + later.attempts,
            self.lost + later.lost,
            self.holders + later.holders,
            self.products + later.products,
            self.won_in + later.won_in,
            self.lengths + later.lengths,
            {**later.firsts, **self.firsts},
        )


def observed(
    meters: Meters, states: States, numbers: Sequence[int], lengths: Numbers
) -> Observations:
    """What the last `states` of the games with these `numbers` show."""
    graph = meters.graph
    is_end = np.array([isinstance(node, n.End) for node in graph.nodes])
    ended = is_end[states[:, AT]] & (states[:, FAULT] == 0)
    if not len(states := states[ended]):
        return Observations()

    def read(meter: Variable) -> Counts:
        return np.array(states[:, meter.offset : meter.offset + meter.size], np.int64)

    tried, passed, winners = read(meters.tried), read(meters.passed), states[:, WINNERS]
    for thing in filter(None, graph.program.things):
        passed[:, thing.id] += sum(passed[:, whole.id] for whole in _wholes(thing))
    tried, passed = (_by_name(graph, _on_wholes(graph, one), np.add) for one in (tried, passed))
    held = _by_name(graph, read(meters.held), np.bitwise_or)
    holding, winning = np.bitwise_count(held), np.bitwise_count(held & winners[:, None])
    others = graph.seats - holding, np.bitwise_count(winners)[:, None] - winning
    seats = np.stack([holding, winning, *others], axis=-1).astype(np.int64)
    began = read(meters.began)[winners != 0]
    keys = list(zip((winners & 1 != 0).tolist(), lengths[ended].tolist(), strict=True))
    return Observations(
        len(states),
        _by_name(graph, read(meters.met), np.maximum).sum(axis=0),
        (tried > 0).sum(axis=0),
        ((tried > 0) & (passed == 0)).sum(axis=0),
        tried.sum(axis=0),
        np.array([read(meter).sum(axis=0) for meter in meters.lost] or [[0]], np.int64),
        seats.sum(axis=0),
        np.einsum("gti,gtj->tij", seats, seats),
        Counter(pair for row in began.tolist() for pair in enumerate(row)),
        Counter(keys),
        dict(reversed(list(zip(keys, np.asarray(numbers)[ended].tolist(), strict=True)))),
    )


def _wholes(thing: Thing) -> list[Thing]:
    """To overcome a card is to overcome each test on it."""
    return [thing.parent, *_wholes(thing.parent)] if thing.parent else []


def _on_wholes(graph: Graph, values: Counts) -> Counts:
    """Moves the column of each part with no title, such as one of a card's tests, to its whole."""
    for part in graph.program.things:
        if part and part.parent and not part.title:
            *_, outermost = wholes = _wholes(part)
            whole = next((one for one in wholes if one.title), outermost)
            values[:, whole.id] += values[:, part.id]
            values[:, part.id] = 0
    return values


def _by_name(graph: Graph, values: Counts, join: np.ufunc) -> Counts:
    """Joins the column of each copy to that of the first."""
    for thing in graph.program.things:
        if thing and thing.original not in (None, thing):
            assert thing.original
            first = values[:, thing.original.id]
            join(first, values[:, thing.id], out=first)
    return values
