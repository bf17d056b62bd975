"""The engine that plays games on in imagination, and the agenda that `rollouts.wat` reads."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from struct import pack

import numpy as np
from numpy.typing import NDArray

from rulewright.compiler.graph.expressions import Expression
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.wasm.features import Features
from rulewright.compiler.wasm.habits import TRACE, Floats, HabitEngine, Table
from rulewright.compiler.wasm.host import Out
from rulewright.compiler.wasm.memory import WORD, slot_address
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.dsl.value_classes import frozen

MOST_FACTS = 64
_FIRST = np.dtype([("key", np.int32), ("mean", np.float32), ("count", np.float32)])


@frozen
class SlotTest:
    """It passes if `slots` add up to something from `low` to `high`, which may wrap round."""

    slots: range
    low: int
    high: int


@frozen
class Reward:
    """A fact, which holds if any test passes. Those in the mask `implies` then count as done.

    A rollout stops once a fact that `is_final` is done, or every one that `is_needed`.
    """

    tests: tuple[SlotTest, ...]
    worth: float
    implies: int = 0
    is_final: bool = False
    is_needed: bool = False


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
    `forfeit` is the share of its worth that a fact gives back, if it is gained and then lost.
    One that `is_one_leg` of a longer way stops when a clock runs out, and counts that as no loss.
    """

    half_life: float
    horizon: float
    effort: float
    rest: float
    win: float
    loss: float
    forfeit: float = 1.0
    is_one_leg: bool = False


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
        "<4i2Q7fiQ",
        *accumulate(map(len, parts), initial=18 * WORD),
        sum(one.is_final << bit for bit, one in enumerate(rewards)),
        sum((not one.is_final) << bit for bit, one in enumerate(rewards)),
        *(outlook.half_life, outlook.horizon, outlook.effort, outlook.rest),
        *(outlook.win, outlook.loss, outlook.forfeit, outlook.is_one_leg),
        sum(one.is_needed << bit for bit, one in enumerate(rewards)),
    )
    return np.frombuffer(header + b"".join(parts), np.uint8)


@frozen
class Item:
    """A slot that a critic goes by, whenever it does not have its `first` value."""

    name: int
    slot: int
    first: int
    is_thing: bool


@frozen
class Pace:
    """How practice goes. `doubt` draws the policy toward even chances. `critic` is how fast the
    critic learns. A choice answers for `memory` times as much of a surprise as the next does."""

    doubt: float
    critic: float
    memory: float


def inventory_table(items: Iterable[Item]) -> Table:
    rows = (pack("<2iIi", slot_address(i.slot), i.first, i.name, i.is_thing) for i in items)
    return np.frombuffer(b"".join(rows) + bytes(WORD), np.uint8)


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


class RolloutEngine(HabitEngine):
    """Its rollouts learn, and `progress` adds to their rewards. `ways` takes an agenda too."""

    def __init__(self, graph: Graph, book: Table, progress: Expression) -> None:
        super().__init__(graph, Features(progress=progress), book)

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
            *(Out(weights, updated=True), TRACE, Out(results)),
        )
        return Rollouts(results[..., 0], results[..., 1], moves)

    def practise(
        self,
        start: Numbers,
        agenda: Table,
        inventory: Table,
        weights: Floats,
        gradient: Floats,
        critic: Floats,
        *,
        games: int,
        dice: int,
        pace: Pace,
        most_moves: int,
    ) -> Rollouts:
        """Plays whole games by `weights`. It adds to `gradient` how they should change, and itself
        changes those of a `critic`, which goes by the `inventory`."""
        results = np.empty((games, 1, 2), np.float32)
        moves = self._host.call(
            *("practise", games, start, dice % 2**63, most_moves),
            *(float(pace.doubt), float(pace.critic), float(pace.memory)),
            *(
                self._book,
                agenda,
                inventory,
                weights,
                Out(gradient, updated=True),
                Out(critic, updated=True),
            ),
            *(TRACE, TRACE, Out(results)),
        )
        return Rollouts(results[..., 0], results[..., 1], moves)
