"""A compiled game, run on many states at once. It agrees with the interpreter state for state."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.nodes import RuleId
from rulewright.compiler.graph.rng import GOLDEN, MASK, MIXERS, mix
from rulewright.compiler.wasm.constants import PLAIN_RESULT, marks_address
from rulewright.compiler.wasm.coverage import mark_count
from rulewright.compiler.wasm.features import RANDOM, WAIT, Features
from rulewright.compiler.wasm.host import Argument, Host, Out, ScratchBuffer
from rulewright.compiler.wasm.memory import WORD
from rulewright.compiler.wasm.module import text
from rulewright.compiler.wasm.results import (
    Numbers,
    Pauses,
    Played,
    Searched,
    States,
    Status,
    Successors,
    Touch,
    Words,
)
from rulewright.dsl.program.types import LARGEST
from rulewright.dsl.value_classes import evolve

BATCH_BYTES = 1 << 20
"""About how much one call is given. Between calls Python can hear Ctrl-C."""
EXPANSION_BYTES = 16 << 20
"""The most that the states of one piece of an expansion take."""
MOST_SIMULATIONS = 10_000_000
BRANCH_BYTES = 32


def seeded(seed: int, games: range) -> Words:
    """The state of `Rng.for_game` for each of these games."""
    numbers = np.arange(games.start + 1, games.stop + 1, games.step, dtype=np.uint64)
    states = numbers * np.uint64(GOLDEN) + np.uint64(mix((seed + GOLDEN) & MASK))
    for shift, mixer in zip((30, 27), MIXERS, strict=True):
        states ^= states >> np.uint64(shift)
        states *= np.uint64(mixer)
    states ^= states >> np.uint64(31)
    return states


class Engine:
    """A graph compiled to WebAssembly, which runs arrays of states.

    It serves one thread. It changes no array that it is given, and keeps none that it gives. `bots`
    has one for the group and then one for each seat: `RANDOM`, `WAIT` or a policy's number.
    """

    def __init__(self, graph: Graph, features: Features | None = None) -> None:
        self.graph = graph
        self.features = evolve(features or Features(), telling=False)
        self._size = graph.layout.size
        self._host = Host(text(graph, self.features))

    def start(self) -> States:
        return self.enter([self.graph.initial], self.graph.play)

    def enter(self, states: ArrayLike, rule: RuleId) -> States:
        """Runs `play`, or a question's rule, in place of whatever was under way."""
        if rule not in (self.graph.play, *(asked.rule for asked in self.graph.questions)):
            raise ValueError(f"rule {rule} is neither `play` nor a question")
        given, link = self._states(states), self.graph.rules[rule].link
        after = np.empty_like(given)
        for cut, count in _batches(len(given), self._size):
            self._host.call("enter", count, given[cut], int(rule), link, Out(after[cut]))
        return after

    def pauses(self, states: ArrayLike) -> Pauses:
        given = self._states(states)
        found = np.empty((len(given), 3), np.int32)
        for cut, count in _batches(len(given), self._size):
            self._host.call("pauses", count, given[cut], Out(found[cut]))
        return Pauses(*found.T)

    def read(self, states: ArrayLike) -> Numbers:
        given = self._states(states)
        found = np.empty((len(given), len(self.features.readings)), np.int32)
        for cut, count in _batches(len(given), self._size + found.shape[1]):
            self._host.call("read", count, given[cut], Out(found[cut]))
        return found

    def hashes(self, states: ArrayLike) -> Words:
        given = self._states(states)
        found = np.empty(len(given), np.uint64)
        for cut, count in _batches(len(given), self._size):
            self._host.call("hashes", count, given[cut], Out(found[cut]))
        return found

    def step(self, states: ArrayLike, moves: ArrayLike) -> States:
        """Each move is the number of a choice, or the value that a chance comes up as."""
        given = self._states(states)
        planned = np.zeros((len(given), 3), np.int32)
        planned[:, 0], planned[:, 1] = np.arange(len(given)), moves
        return self._follow(given, planned)[0]

    def replay(self, state: Numbers, moves: Sequence[int], *, to_a_choice: bool = False) -> int:
        """Makes moves in one state, which it does change. Gives how many: all, or those that lead
        `to_a_choice`."""
        given, updated = np.array(moves, np.int32), Out(state, updated=True)
        if not (made := self._host.call("replay", len(given), updated, given, int(to_a_choice))):
            raise ValueError("one of these moves is not on offer")
        return made

    def moves(self, states: ArrayLike) -> Numbers:
        """A row for each move that these states offer: the state's number, the move, its weight."""
        given = self._states(states)
        ways, found = self.pauses(given).ways, [np.empty((0, 3), np.int32)]
        for cut, count in _batches(len(given), self._size + 3 * int(ways.max(initial=0))):
            moves = np.empty((int(ways[cut].sum()), 3), np.int32)
            moves = moves[: self._host.call("moves", count, given[cut], Out(moves))]
            moves[:, 0] += cut.start
            found.append(moves)
        return np.concatenate(found)

    def expand(self, states: ArrayLike) -> Successors:
        """All the successors of a few states at once."""
        return self._successors(self._states(states), self.moves(states))

    def expansions(self, states: ArrayLike) -> Iterator[Successors]:
        """The successors of any number of states, in pieces that take a bounded amount of memory.

        A piece ends between two states, unless the successors of one alone are too many for it.
        """
        given, moves = self._states(states), self.moves(states)
        most = max(1, EXPANSION_BYTES // (self._size * WORD))
        while len(moves):
            whole = np.searchsorted(moves[:most, 0], moves[most, 0]) if most < len(moves) else 0
            piece, moves = np.split(moves, [int(whole) or most])
            yield self._successors(given, piece)

    def advance(
        self, dice: ArrayLike, states: ArrayLike, bots: Sequence[int] | None = None
    ) -> tuple[Numbers, States, Words]:
        """Makes the move that `play` would in each state. Gives the moves, the states and dice."""
        rolled, given = np.array(dice, np.uint64, ndmin=1), self._states(states)
        made, after = np.empty(len(rolled), np.int32), np.empty_like(given)
        for cut, count in _batches(len(rolled), self._size):
            inputs = Out(rolled[cut], updated=True), given[cut], self._bots(bots)
            self._host.call("advance", count, *inputs, Out(after[cut]), Out(made[cut]))
        return made, after, rolled

    def play(
        self,
        dice: ArrayLike,
        starts: ArrayLike | None = None,
        *,
        bots: Sequence[int] | None = None,
        most_moves: int = 10_000,
        keep_states: bool = False,
    ) -> Played:
        """One game for each state of the dice. Game `i` begins at `starts[i % len(starts)]`."""
        rolled, seated = np.array(dice, np.uint64, ndmin=1), self._bots(bots)
        given = None if starts is None else self._states(starts)
        if given is not None and len(rolled) and not len(given):
            raise ValueError("there is no state to start from")
        hits = PLAIN_RESULT + len(self.features.readings)
        results = np.empty((len(rolled), hits + len(self.features.watched)), np.int32)
        after = np.empty((len(rolled), self._size), np.int32) if keep_states else None
        counts = np.zeros(mark_count(self.graph) if self.features.counting else 0, np.int32)
        most = min(max(0, int(most_moves)), LARGEST)
        for cut, count in _batches(len(rolled), self._size + results.shape[1]):
            begun = None if given is None else _in_turn(given, cut)
            self._host.call(
                "play",
                count,
                Out(rolled[cut], updated=True),
                begun,
                0 if begun is None else len(begun),
                seated,
                most,
                Out(results[cut]),
                None if after is None else Out(after[cut]),
                Out(counts, updated=True),
            )
        status, ending, winners, fault, at, moves, decisions = results.T[:PLAIN_RESULT]
        nodes, things = np.split(counts.astype(np.int64), [len(self.graph.nodes)])
        return Played(
            *(status, ending, winners, fault, at, moves, decisions),
            dice=rolled,
            readings=results[:, PLAIN_RESULT:hits],
            hits=results[:, hits:],
            states=after,
            nodes=nodes,
            things=things.reshape(len(Touch), len(things) // len(Touch)),
        )

    def ran(self) -> NDArray[np.bool_]:
        """Whether each node has run in this engine, since `play` last began a game."""
        if not self.features.counting:
            raise ValueError("this engine was not compiled for counting")
        return self._host.peek(marks_address(self.graph), len(self.graph.nodes)).astype(np.bool_)

    def touched(self) -> NDArray[np.bool_]:
        """For each `Touch`, whether each thing has mattered so, since `play` last began a game."""
        nodes = len(self.ran())
        marks = self._host.peek(marks_address(self.graph), mark_count(self.graph))
        return marks[nodes:].reshape(len(Touch), -1).astype(np.bool_)

    def search(
        self,
        worlds: ArrayLike,
        dice: int,
        *,
        simulations: int,
        bots: Sequence[int] | None = None,
        most_moves: int = 1000,
        exploration: float = 1.0,
    ) -> Searched:
        """`worlds` are guesses at one position. The choices are in the order of the first."""
        given, seated = self._states(worlds), self._bots(bots)
        if not self.features.searching:
            raise ValueError("this engine was not compiled for searching")
        if not 0 < simulations <= MOST_SIMULATIONS:
            raise ValueError(f"a search takes from 1 to {MOST_SIMULATIONS:,} simulations")
        pause = self.pauses(given[:1])
        if list(pause.status) != [Status.CHOICE]:
            raise ValueError("a search begins at a choice")
        places = 2 << int(simulations).bit_length()
        results = np.empty((int(pause.ways[0]), 2), np.int32)
        self._search(
            *(int(simulations), given, len(given), int(np.uint64(dice).astype(np.int64))),
            *(seated, min(max(1, int(most_moves)), LARGEST), float(exploration)),
            *(ScratchBuffer(places * BRANCH_BYTES), places, Out(results)),
        )
        return Searched(results[:, 0], results[:, 1].view(np.float32))

    def _search(self, *arguments: Argument) -> None:
        self._host.call("search", *arguments)

    def _successors(self, states: States, moves: Numbers) -> Successors:
        after, pauses = self._follow(states, moves)
        parent, move, weight = moves.T
        status, seat, ways = pauses.T
        return Successors(parent, move, weight, after, status, seat, ways, self.hashes(after))

    def _follow(self, states: States, moves: Numbers) -> tuple[States, Numbers]:
        """Each of `moves` has the number of its state, and those never go down."""
        after = np.empty((len(moves), self._size), np.int32)
        pauses = np.empty((len(moves), 3), np.int32)
        for cut, count in _batches(len(moves), self._size):
            parents, numbers = np.unique(moves[cut, 0], return_inverse=True)
            planned = moves[cut].copy()
            planned[:, 0] = numbers
            outs = Out(after[cut]), Out(pauses[cut])
            made = self._host.call("step", count, states[parents], planned, *outs)
            if made < count:
                state, move, _ = moves[cut.start + made]
                raise ValueError(f"state {state} does not offer the move {move}")
        return after, pauses

    def _states(self, states: ArrayLike) -> States:
        found = np.atleast_2d(np.asarray(states, np.int32))
        if found.size and found.shape[1:] != (self._size,):
            raise ValueError(f"a state of this game has {self._size} slots")
        return found.reshape(-1, self._size)

    def _bots(self, bots: Sequence[int] | None) -> Numbers | None:
        if bots is None:
            return None
        policies = len(self.graph.program.policies) if self.features.policies else 0
        if len(bots) != self.graph.seats + 1:
            raise ValueError("there must be a bot for the group, and one for each seat")
        if any(bot not in (RANDOM, WAIT, *range(policies)) for bot in bots):
            raise ValueError(f"this engine was compiled with {policies} policies")
        return np.array(bots, np.int32)


def _batches(count: int, words: int) -> Iterator[tuple[slice, int]]:
    """Cuts up `count` rows of so many words."""
    most = max(1, BATCH_BYTES // (words * WORD))
    for start in range(0, count, most):
        stop = min(count, start + most)
        yield slice(start, stop), stop - start


def _in_turn(starts: States, games: slice) -> States:
    """The starts of these games, up to where they come round again."""
    numbers = np.arange(games.start, min(games.stop, games.start + len(starts)))
    return starts.take(numbers % len(starts), axis=0)
