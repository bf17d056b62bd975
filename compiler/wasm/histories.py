"""The engine that plays guessed histories, and holds them to what a seat observed."""

import numpy as np
from numpy.typing import NDArray

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.wasm.constants import row_width
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import MOST_FOLLOWED, Features
from rulewright.compiler.wasm.host import Out, ScratchBuffer
from rulewright.compiler.wasm.memory import WORD, slot_address
from rulewright.compiler.wasm.results import Numbers, States

ANY, EXACTLY, RATHER = range(3)
"""How a step is to be taken: by any move that agrees, by its own row, or by that if it agrees."""


class HistoryEngine(Engine):
    """`observed` is the variable in which the graph adds up what is observed.

    A *step* is one of the three ways above, and then a *row*: a chance's outcome, or a choice's
    option and picks. Unlike a choice's number, a row means the same whatever else is on offer.
    """

    def __init__(self, graph: Graph, observed: Variable) -> None:
        super().__init__(graph, Features(histories=True))
        self.step_size = 1 + row_width(graph)
        self._sum = slot_address(observed.offset)
        self._rows = ScratchBuffer(MOST_FOLLOWED * self.step_size * WORD)

    def record(self, state: Numbers, move: int) -> Numbers:
        """Makes a move that is on offer in a state, which it changes. Gives the move's row."""
        row = np.zeros(self.step_size - 1, np.int32)
        self._host.call("record", 1, Out(state, updated=True), int(move), Out(row, updated=True))
        return row

    def follow(
        self, states: States, steps: Numbers, observations: Numbers, dice: int
    ) -> NDArray[np.float64]:
        """Takes a history of steps in each state, and changes both: each step becomes exact.

        Gives how likely each history was to bring these `observations`, or 0 if it did not.
        """
        likelihoods = np.empty(len(states), np.float64)
        self._host.call(
            *("follow", len(states), Out(states, updated=True), Out(steps, updated=True)),
            *(len(observations), observations, self._sum, dice, self._rows, Out(likelihoods)),
        )
        return likelihoods
