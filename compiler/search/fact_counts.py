"""Reads the facts of the story off many states at once."""

from collections.abc import Sequence

import numpy as np

from rulewright.compiler.dataflow.preconditions import Fact
from rulewright.compiler.search.harness import Harness
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.dsl.program.types import NumberType


class FactCounts:
    """Counts each fact: the total of an amount, or else how many of its slots have been given.

    A price is mostly paid from one purse. So `by_purse`, all but the fullest count for half.
    """

    def __init__(self, harness: Harness, facts: Sequence[Fact], by_purse: bool = False) -> None:
        lying = {fact: harness.story.slots(fact) for fact in facts}
        self.facts = [fact for fact, (slots, _) in lying.items() if slots]
        self.is_amount = [
            bool(f.field and isinstance(f.field.type, NumberType)) for f in self.facts
        ]
        rows = [
            (slot, wanted or 0, is_amount)
            for fact, is_amount in zip(self.facts, self.is_amount, strict=True)
            for slots, wanted in [lying[fact]]
            for slot in slots
        ]
        self._slots, wanted, amounts = np.array(rows, np.intp).reshape(-1, 3).T.copy()
        first = np.array(harness.graph.initial)[self._slots]
        self._compared = np.where(wanted, wanted, first).astype(np.int32)
        self._wanted, self._amounts = wanted != 0, np.flatnonzero(amounts)
        self._starts = np.cumsum([0, *(len(lying[fact][0]) for fact in self.facts)])[:-1]
        self._purses = {
            column: slice(self._starts[column], self._starts[column] + len(lying[fact][0]))
            for column, fact in enumerate(self.facts)
            if by_purse and self.is_amount[column] and len(lying[fact][0]) > 1
        }

    def of(self, states: States) -> Numbers:
        if not self.facts:
            return np.zeros((len(states), 0), np.int32)
        values = states.take(self._slots, axis=1)
        given = ((values == self._compared) == self._wanted).astype(np.int32)
        given[:, self._amounts] = values[:, self._amounts]
        levels: Numbers = np.add.reduceat(given, self._starts, axis=1, dtype=np.int32)
        for column, purses in self._purses.items():
            levels[:, column] = (levels[:, column] + given[:, purses].max(axis=1)) // 2
        return levels
