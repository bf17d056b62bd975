"""Engines with a policy that learns, and the book of a game that `habits.wat` reads."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from struct import pack

import numpy as np
from numpy.typing import NDArray

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import MOST_WAYS, TRACE_BYTES, WEIGHTS, Features
from rulewright.compiler.wasm.host import Argument, Out, ScratchBuffer
from rulewright.compiler.wasm.memory import WORD, slot_address
from rulewright.compiler.wasm.results import Numbers
from rulewright.dsl.value_classes import evolve, frozen

Floats = NDArray[np.float32]
Table = NDArray[np.uint8]

NAME, PULL = 0, -1
"""What a `PositionTrait` may read of a thing, in place of a band of numbers."""

LONGEST_GAME = 1000
TRACE = ScratchBuffer(TRACE_BYTES + (1 << 15))
"""With room for one more step, which is written and not kept."""
_WAY = np.dtype([("number", np.int32), ("key", np.int32), ("chance", np.float32)])


@frozen
class PositionTrait:
    """A slot that a policy goes by. It lies `stride` further on for each seat after the first.

    Numbers that give the same when divided by `band` count as one.
    """

    name: int
    slot: int
    stride: int
    band: int


@frozen
class OptionTraits:
    """An option's name, and whether each of its picks is a thing."""

    name: int
    things: tuple[bool, ...]


@frozen
class ThingTraits:
    """A thing's name, and the one that its copies share. With a `back`, it can go unseen."""

    name: int
    family: int
    back: int = 0
    seen: int = 0
    place: int = 0


@frozen
class Clock:
    """A slot that runs down, with what a unit that is lost costs, and what one regained saves.

    If it goes back up to `full`, all that it had is lost.
    """

    slot: int
    full: int
    cost: float
    refund: float


def book_table(
    graph: Graph,
    choices: Mapping[int, tuple[Sequence[PositionTrait], Sequence[OptionTraits]]],
    things: Sequence[ThingTraits],
    pointers: Iterable[int],
    clocks: Iterable[Clock],
) -> Table:
    """All that is fixed for a game. `pointers` are the slots of the fields that name things."""
    records, places = b"", [0] * len(graph.nodes)
    for at, (traits, options) in choices.items():
        places[at] = 4 * WORD + len(records)
        records += pack("<2i", len(options) != 1, (2 + 4 * len(traits)) * WORD)
        for one in traits:
            records += pack("<3iI", slot_address(one.slot), one.stride * WORD, one.band, one.name)
        for option in options:
            mask = sum(is_thing << place for place, is_thing in enumerate(option.things[:31]))
            records += pack("<3I", option.name, len(option.things), mask)
    parts = [
        pack(f"<{len(places)}i", *places),
        b"".join(pack("<i", slot_address(slot)) for slot in pointers) + bytes(WORD),
        b"".join(
            pack("<3i2f", slot_address(one.slot), 0, one.full, one.cost, one.refund)
            for one in clocks
        )
        + bytes(WORD),
        b"".join(
            pack("<5I12x", t.name, t.family, t.back, slot_address(t.seen), slot_address(t.place))
            for t in things
        ),
    ]
    starts = accumulate(map(len, parts[:-1]), initial=4 * WORD + len(records))
    return np.frombuffer(pack("<4i", *starts) + records + b"".join(parts), np.uint8)


def blank_weights() -> Floats:
    """The weights of a policy that has learnt nothing, and then the variance of its rewards."""
    return np.append(np.zeros(WEIGHTS, np.float32), np.float32(1))


class HabitEngine(Engine):
    """An engine that can also play by some weights, which it learns."""

    def __init__(self, graph: Graph, features: Features, book: Table) -> None:
        super().__init__(graph, evolve(features, habits=True))
        self._book, self._most_ways = book, 64

    def ways(self, state: Numbers, weights: Floats, *more: Argument) -> NDArray[np.void]:
        """The `number` of each choice on offer, its `key` and the policy's `chance` of it.

        Choices that the chooser cannot tell apart have one key.
        """
        while True:
            found = np.empty(self._most_ways, _WAY)
            given = (state, self._book, weights, TRACE, len(found), Out(found), *more)
            if (count := self._host.call("ways", 1, *given)) <= len(found):
                return found[:count]
            self._most_ways = min(2 * count, MOST_WAYS)


class SelfPlayEngine(HabitEngine):
    """One that searches, and plays each game out by its `weights`."""

    def __init__(self, graph: Graph, features: Features, book: Table) -> None:
        super().__init__(graph, features, book)
        self.weights = blank_weights()
        self._start, self._means = self.start(), np.full(graph.seats + 1, 0.5, np.float32)

    def self_play(self, weights: Floats, games: int, dice: int, rate: float, doubt: float) -> int:
        """Improves some weights by games against themselves. Gives how many moves those took."""
        return self._host.call(
            *("self_play", games, self._start, dice % 2**63, LONGEST_GAME, rate, doubt, self._book),
            *(Out(weights, updated=True), TRACE, Out(self._means, updated=True)),
        )

    def challenge(self, rival: Floats, others: Floats, games: int, dice: int) -> float:
        """The mean reward of a seat that plays by some weights, against the rest."""
        total = np.zeros(1)
        self._host.call(
            *("challenge", games, self._start, dice % 2**63, LONGEST_GAME, self._book),
            *(others, rival, TRACE, Out(total)),
        )
        return float(total[0]) / games

    def _search(self, *arguments: Argument) -> None:
        self._host.call("search_by_habit", *arguments, self._book, self.weights, TRACE)
