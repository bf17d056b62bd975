"""This is the one loop that goes through a game's states, with the store of those it has met.

Every search is this loop with its own choice of frontier and of which successors to keep:
breadth-first and best-first search, the state graph of `odds` and `solve`, and position counts.
"""

from array import array
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rulewright.compiler.search.packing import Packed, Packing
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.results import Numbers, States, Successors
from rulewright.dsl.value_classes import frozen

Moves = tuple[int, ...]
Rows = NDArray[np.intp]
Rank = tuple[float, ...]

ROOT = -1
"""The parent of each state from which a search begins."""


class SearchTree:
    """Holds the parent of each state that a search has kept, and the move that led from it.

    States are numbered as they are kept. The starts come first, and `prefix` leads to them.
    """

    def __init__(self, prefix: Moves = ()) -> None:
        self.prefix = prefix
        self.parents, self._moves = array("i"), array("i")

    def __len__(self) -> int:
        return len(self.parents)

    def add(self, parents: Numbers, moves: Numbers) -> Numbers:
        """Gives the numbers of the new states."""
        self.parents.frombytes(parents.astype(np.intc).tobytes())
        self._moves.frombytes(moves.astype(np.intc).tobytes())
        return np.arange(len(self) - len(parents), len(self), dtype=np.int32)

    def path(self, number: int) -> tuple[int, Moves]:
        """The start from which a state was reached, and the moves that led to it."""
        backwards = []
        while self.parents[number] != ROOT:
            backwards.append(self._moves[number])
            number = self.parents[number]
        return number, self.prefix + tuple(reversed(backwards))

    def moves(self, number: int) -> Moves:
        return self.path(number)[1]


class Numbering:
    """Numbers the states that have been met, by a key: a hash, or their bytes."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, keys: Iterable[Hashable]) -> tuple[Numbers, Rows]:
        """Gives the number of each key, and the rows at which a new number first stands."""
        known, before = self._numbers, len(self._numbers)
        numbers = np.array([known.setdefault(key, len(known)) for key in keys], np.int32)
        highest = np.maximum.accumulate(np.concatenate([[before - 1], numbers]))
        return numbers, np.flatnonzero(numbers > highest[:-1])


class Frontier(Protocol):
    """A frontier holds the states that wait to be expanded, in `nbytes` of memory."""

    nbytes: int

    def push(self, numbers: Numbers, packed: Packed) -> None: ...

    def pop(self) -> tuple[Numbers, Packed]: ...


class Queue:
    """This frontier is first in, first out. The states of one batch all lie at one `depth`."""

    def __init__(self, batch: int) -> None:
        self.nbytes, self.depth, self._batch = 0, -1, batch
        self._runs: deque[tuple[int, Numbers, Packed]] = deque()

    def push(self, numbers: Numbers, packed: Packed) -> None:
        self.nbytes += packed.nbytes
        for start in range(0, len(numbers), self._batch):
            cut = slice(start, start + self._batch)
            self._runs.append((self.depth + 1, numbers[cut], packed[cut]))

    def pop(self) -> tuple[Numbers, Packed]:
        runs, taken, room = self._runs, [], self._batch
        self.depth = runs[0][0]
        while runs and runs[0][0] == self.depth and (room := room - len(runs[0][1])) >= 0:
            taken.append(runs.popleft())
        packed = np.concatenate([run[2] for run in taken])
        self.nbytes -= packed.nbytes
        return np.concatenate([run[1] for run in taken]), packed


class PriorityQueue:
    """This frontier gives the states of lowest `rank` first. Those of one batch all have the same
    first part of their rank."""

    def __init__(self, batch: int, rank: Callable[[int], Rank]) -> None:
        self.nbytes, self._batch, self._rank = 0, batch, rank
        self._heap: list[tuple[Rank, int, bytes]] = []

    def push(self, numbers: Numbers, packed: Packed) -> None:
        self.nbytes += packed.nbytes
        for number, row in zip(numbers.tolist(), packed, strict=True):
            heappush(self._heap, (self._rank(number), number, row.tobytes()))

    def pop(self) -> tuple[Numbers, Packed]:
        heap = self._heap
        taken = [heappop(heap)]
        while heap and len(taken) < self._batch and heap[0][0][0] == taken[0][0][0]:
            taken.append(heappop(heap))
        _, numbers, rows = zip(*taken, strict=True)
        packed = np.frombuffer(b"".join(rows), np.uint8).reshape(len(taken), -1)
        self.nbytes -= packed.nbytes
        return np.array(numbers, np.int32), packed


@frozen(eq=False)
class Expansion:
    """An expansion is some `states` of the frontier, with their `numbers` and successors."""

    numbers: Numbers
    states: States
    successors: Successors

    @property
    def parents(self) -> Numbers:
        """For each successor, the number of the state that it follows."""
        return self.numbers[self.successors.parent]


class Traversal:
    """A traversal is one search under way. It is `complete` once all it kept is expanded."""

    def __init__(
        self,
        engine: Engine,
        packing: Packing,
        frontier: Frontier,
        starts: States,
        prefix: Moves = (),
    ) -> None:
        self.tree, self.frontier, self.complete = SearchTree(prefix), frontier, False
        self._engine, self._packing = engine, packing
        roots = np.full(len(starts), ROOT, np.int32)
        frontier.push(self.tree.add(roots, roots), packing.pack(starts))

    def expansions(self, stop: Callable[[], bool] = lambda: False) -> Iterator[Expansion]:
        """Expands the frontier, a bounded piece at a time, until it is empty or `stop` holds."""
        while self.frontier.nbytes:
            if stop():
                return
            numbers, packed = self.frontier.pop()
            states = self._packing.unpack(packed)
            for piece, successors in enumerate(self._engine.expansions(states)):
                if piece and stop():
                    return
                yield Expansion(numbers, states, successors)
        self.complete = True

    def keep(self, expansion: Expansion, rows: Rows, expand: bool = True) -> None:
        """Adds these successors to the tree and, if they are to be expanded, to the frontier."""
        successors = expansion.successors
        numbers = self.tree.add(expansion.parents[rows], successors.move[rows])
        if expand:
            self.frontier.push(numbers, self._packing.pack(successors.states[rows]))
