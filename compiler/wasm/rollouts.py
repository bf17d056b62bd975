"""The engine that plays games on in imagination, and the tables that `rollouts.wat` reads."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from struct import pack

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from rulewright.compiler.graph.expressions import Expression
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import MOST_WAYS, TRACE_BYTES, WEIGHTS, Features
from rulewright.compiler.wasm.host import Out, ScratchBuffer
from rulewright.compiler.wasm.memory import WORD, slot_address
from rulewright.compiler.wasm.results import Numbers, States

Floats = NDArray[np.float32]
Table = NDArray[np.uint8]

MOST_FACTS = 64
NAME, PULL = 0, -1
"""What a `PositionTrait` may read of a thing, in place of a band of numbers."""

_TRACE = ScratchBuffer(TRACE_BYTES + (1 << 15))
"""With room for one more step, which is written and not kept."""
_FIRST = np.dtype([("key", np.int32), ("mean", np.float32), ("count", np.float32)])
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


@frozen
class SlotTest:
    """It passes if `slots` add up to something from `low` to `high`, which may wrap round."""

    slots: range
    low: int
    high: int


@frozen
class Reward:
    """A fact, which holds if any test passes. Those in the mask `implies` then count as done."""

    tests: tuple[SlotTest, ...]
    worth: float
    implies: int = 0


@frozen
class Pull:
    """Draws the policy to some things, while the facts of `needs` hold and `gives` do not."""

    things: tuple[int, ...]
    needs: int
    gives: int


@frozen
class Outlook:
    """How a rollout is scored. What comes after `half_life` is spent is worth half as much.

    It stops past its `horizon`, and what lies beyond is worth `rest`. Each choice costs `effort`.
    `eagerness` is the score of a choice that has a pull, before anything is learnt. `forfeit` is
    the share of its worth that a fact gives back if it is gained and then lost.
    """

    half_life: float
    horizon: float
    effort: float
    rest: float
    win: float
    loss: float
    eagerness: float = 3.0
    forfeit: float = 1.0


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


def agenda_table(rewards: Sequence[Reward], pulls: Iterable[Pull], outlook: Outlook) -> Table:
    """What rollouts strive for. A mask has a bit for each of `rewards`, up to `MOST_FACTS`."""
    tests = (
        pack(
            "<2i3I",
            *(slot_address(test.slots[0]), slot_address(test.slots[-1])),
            *(test.low % 2**32, (test.high - test.low) % 2**32, bit),
        )
        for bit, reward in enumerate(rewards)
        for test in reward.tests
    )
    parts = [
        b"".join(tests),
        b"".join(pack("<Qf4x", one.implies, one.worth) for one in rewards),
        b"".join(pack("<QQi4x", one.needs, one.gives, id_) for one in pulls for id_ in one.things),
    ]
    header = pack(
        "<4i8xQ8f",
        *accumulate(map(len, parts), initial=16 * WORD),
        (1 << len(rewards)) - 1,
        *(outlook.half_life, outlook.horizon, outlook.effort, outlook.rest),
        *(outlook.win, outlook.loss, outlook.eagerness, outlook.forfeit),
    )
    return np.frombuffer(header + b"".join(parts), np.uint8)


def blank_weights() -> Floats:
    """The weights of a policy that has learnt nothing, and then the variance of its rewards."""
    return np.append(np.zeros(WEIGHTS, np.float32), np.float32(1))


def first_moves(keys: Sequence[int] | Numbers) -> NDArray[np.void]:
    """The moves that rollouts begin with, each with a running mean. Key 0 is the policy's own."""
    firsts = np.zeros(len(keys), _FIRST)
    firsts["key"] = keys
    return firsts


@frozen(eq=False)
class Rollouts:
    """A row for each round and a column for each first move. `wins` are discounted.

    `worth` is not a number where the move was not on offer.
    """

    worth: Floats
    wins: Floats
    moves: int


class RolloutEngine(Engine):
    """An engine that also plays by a policy which it learns. `progress` adds to each reward."""

    def __init__(self, graph: Graph, book: Table, progress: Expression) -> None:
        super().__init__(graph, Features(rollouts=True, progress=progress))
        self._book, self._most_ways = book, 64

    def ways(self, state: Numbers, agenda: Table, weights: Floats) -> NDArray[np.void]:
        """The `number` of each choice on offer, its `key` and the policy's `chance` of it.

        Choices that the chooser cannot tell apart have one key.
        """
        while True:
            found = np.empty(self._most_ways, _WAY)
            count = self._host.call(
                "ways", 1, state, self._book, agenda, weights, _TRACE, len(found), Out(found)
            )
            if count <= len(found):
                return found[:count]
            self._most_ways = min(2 * count, MOST_WAYS)

    def rollouts(
        self,
        worlds: States,
        firsts: NDArray[np.void],
        agenda: Table,
        weights: Floats,
        *,
        rounds: int,
        dice: int,
        rate: float,
        most_moves: int,
    ) -> Rollouts:
        """Plays each first move out in each round. It changes `firsts`, and `weights` by `rate`."""
        results = np.empty((rounds, len(firsts), 2), np.float32)
        moves = self._host.call(
            *("rollouts", rounds, worlds, len(worlds), dice % 2**63),
            *(Out(firsts, updated=True), len(firsts), most_moves, float(rate), self._book, agenda),
            *(Out(weights, updated=True), _TRACE, Out(results)),
        )
        return Rollouts(results[..., 0], results[..., 1], moves)

    def replay(self, state: Numbers, moves: Sequence[int]) -> int:
        """Makes moves in a state, which it changes, up to the next choice. Gives how many."""
        given = np.array(moves, np.int32)
        if not (made := self._host.call("replay", len(given), Out(state, updated=True), given)):
            raise ValueError("one of these moves is not on offer")
        return made
