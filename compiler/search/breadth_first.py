"""Searches breadth first, which proves by exhaustion. It compares states, and not their hashes."""

import numpy as np

from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.harness import Truths
from rulewright.compiler.search.state_space import Relaxation, SearchSpace
from rulewright.compiler.search.traversal import Moves, Numbering, Queue, SearchTree
from rulewright.compiler.wasm.results import Numbers, States, Status
from rulewright.dsl.value_classes import frozen

BATCH = 256
STOP = -1
"""Where a move leads if the game ends with it, or meets a fault."""


@frozen(eq=False)
class TransitionGraph:
    """This has one row for each move between the states of `tree`, nearest first."""

    tree: SearchTree
    source: Numbers
    move: Numbers
    target: Numbers
    wins: Truths

    def leading_to(self, rows: Truths) -> Truths:
        """For each state: whether one of these moves can still be made."""
        order = np.argsort(self.target, kind="stable")
        starts = np.searchsorted(self.target[order], np.arange(len(self.tree) + 1)).tolist()
        sources, found = self.source[order].tolist(), [False] * len(self.tree)
        waiting = self.source[rows].tolist()
        while waiting:
            if not found[state := waiting.pop()]:
                found[state] = True
                waiting += sources[starts[state] : starts[state + 1]]
        return np.array(found, np.bool_)

    def moves(self, row: int) -> Moves:
        return (*self.tree.moves(int(self.source[row])), int(self.move[row]))


@frozen
class SearchResult:
    """This is what a breadth-first search found. If it is `complete`, what it did not meet cannot
    happen, and `transitions` has the rest."""

    complete: bool
    states: int
    stops: bool
    transitions: TransitionGraph | None = None

    def trap(self) -> Moves | None:
        """The shortest game after which it is known that play can never stop."""
        if (
            self.transitions is None
            or (can := self.transitions.leading_to(self.transitions.target == STOP)).all()
        ):
            return None
        return self.transitions.tree.moves(int(can.argmin()))


def breadth_first_search(
    space: SearchSpace,
    budget: int,
    start: States | None = None,
    prefix: Moves = (),
    until: Goal | None = None,
    relaxation: Relaxation | None = None,
) -> SearchResult:
    """It gives up, incomplete, past `budget` states or on meeting `until`."""
    harness = space.harness
    start = harness.start if start is None else start
    if harness.engine.pauses(start).status[0] > Status.CHANCE:
        return SearchResult(True, 1, True)
    traversal, seen = space.traversal(Queue(BATCH), start, prefix), Numbering()
    seen.add(space.relevant.keys(start))
    rows, stops = [], False

    def is_spent() -> bool:
        return len(seen) > budget or space.is_full(traversal, len(seen))

    for batch in space.batches(traversal, is_spent, relaxation):
        if until and batch.held[:, harness.column[until]].any():
            return SearchResult(False, len(seen), True)
        going = np.flatnonzero(batch.status <= Status.CHANCE)
        stops = stops or len(going) < len(batch.status)
        targets = np.full(len(batch.move), STOP)
        targets[going], new = seen.add(space.relevant.keys(batch.after[going]))
        traversal.keep(batch.expansion, going[new])
        wins = batch.held[:, harness.column[harness.win]]
        rows.append(np.array((batch.parents, batch.move, targets, wins), np.int32))
    if not traversal.complete:
        return SearchResult(False, len(seen), stops)
    source, move, target, won = np.concatenate(rows, axis=1)
    transitions = TransitionGraph(traversal.tree, source, move, target, won != 0)
    return SearchResult(True, len(seen), stops, transitions)
