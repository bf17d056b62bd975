"""This is the state space that the checker searches, in which every chance counts as a choice."""

from collections.abc import Callable, Iterator

import numpy as np

from rulewright.compiler.dataflow.slicing import deciding, variables_in
from rulewright.compiler.graph.layout import AT
from rulewright.compiler.search.harness import Harness, Truths, keep_shorter
from rulewright.compiler.search.packing import Packing, slots_of
from rulewright.compiler.search.traversal import Expansion, Frontier, Moves, SearchTree, Traversal
from rulewright.compiler.wasm.results import Numbers, States, Status
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

MOST_BYTES = 220_000_000
"""What one search may keep for each unit of effort, whatever its budget of states."""

OVERHEAD = 150
"""About how many bytes it takes to keep track of a state, beside the state itself."""

Relaxation = Callable[[States, States, Numbers], None]
"""An easier game: given the states before some moves, it changes those after, or their status."""


@frozen(eq=False)
class Batch:
    """A batch is an expansion as the checker reads it, with one row for each move.

    `parents` are numbers in `tree`; `held` has a column for each goal.
    `drop` is how far each clock track went down.
    """

    tree: SearchTree
    expansion: Expansion
    parents: Numbers
    move: Numbers
    before: States
    after: States
    status: Numbers
    held: Truths
    drop: Numbers

    def moves(self, row: int) -> Moves:
        return (*self.tree.moves(int(self.parents[row])), int(self.move[row]))


class SearchSpace:
    """Holds a game's states as the checker searches them.

    Nothing in `inert` is ever read by a rule, so states that differ only there play alike.
    Each real move that a search makes is shown to the `watchers`.
    """

    def __init__(self, harness: Harness, effort: int) -> None:
        self.harness, self.graph = harness, harness.graph
        layout = self.graph.layout
        stated = [goal.condition for goal in harness.goals if goal.sort in ("breach", "wish")]
        read = variables_in([*stated, *(x for node in self.graph.nodes for x in deciding(node))])
        fields = [variable for variable in layout.variables if variable.field]
        self.inert = [variable for variable in (*fields, layout.seen) if variable not in read]
        self.clocks = [v for v in fields if v.field and v.field.clock]
        self.tracks = [variable for variable in self.clocks if not variable.axes]
        self._track_slots = slots_of(self.tracks)
        self.packing = Packing(self.graph)
        self.relevant = Packing(self.graph, slots_of(self.inert))
        self._most_bytes = effort * MOST_BYTES
        self.watchers: list[Callable[[Batch], None]] = []
        self._unmet = np.ones(len(harness.goals), np.bool_)
        self._faults: set[int] = set()

    def nodes_of(self, spans: set[Span]) -> list[int]:
        """Those of the steps that are written there."""
        steps = (node.origin.step for node in self.graph.nodes)
        return [at for at, step in enumerate(steps) if step and step.span in spans]

    def traversal(self, frontier: Frontier, start: States, prefix: Moves) -> Traversal:
        return Traversal(self.harness.engine, self.packing, frontier, start, prefix)

    def is_full(self, traversal: Traversal, keys: int) -> bool:
        """Whether a search has used up its memory, if it also remembers so many states by key."""
        kept = len(traversal.tree) * OVERHEAD + keys * self.relevant.length
        return traversal.frontier.nbytes + kept > self._most_bytes

    def batches(
        self, traversal: Traversal, stop: Callable[[], bool], relaxation: Relaxation | None = None
    ) -> Iterator[Batch]:
        """The traversal's expansions. What they show is noted, unless the game is relaxed."""
        for expansion in traversal.expansions(stop):
            ways = expansion.successors
            self.harness.states += len(ways.move)
            before, after, status = expansion.states[ways.parent], ways.states, ways.status
            drop = np.maximum(0, before[:, self._track_slots] - after[:, self._track_slots])
            held = self.harness.holding(after, status)
            if relaxation:
                relaxation(before, after, status)
            rows = expansion.parents, ways.move, before, after, status, held, drop
            batch = Batch(traversal.tree, expansion, *rows)
            if not relaxation:
                self._note(batch)
            yield batch

    def _note(self, batch: Batch) -> None:
        """The first search goes nearest first, so what it meets may better a random game."""
        harness = self.harness
        for column in np.flatnonzero(batch.held.any(axis=0) & self._unmet):
            moves = batch.moves(int(batch.held[:, column].argmax()))
            keep_shorter(harness.witnesses, harness.goals[column], moves)
            self._unmet[column] = False
        for row in np.flatnonzero(batch.status == Status.FAULT).tolist():
            if (at := int(batch.after[row, AT])) not in self._faults:
                self._faults.add(at)
                keep_shorter(harness.faults, at, batch.moves(row))
        for watch in self.watchers:
            watch(batch)
