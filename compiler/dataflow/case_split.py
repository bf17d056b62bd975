"""Case splitting: trying a variable's values one at a time, so that two reads of it agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.graph.walk import walk

if TYPE_CHECKING:
    from rulewright.compiler.dataflow.abstract_eval import AbstractEvaluator

Pins = dict[e.Load, int]
"""Loads whose value has been chosen, each with the key of that value in `evaluator.bound`."""

MOST_NUMBERS = 16
MOST_FOR_FREE = 200


class Cases:
    """The cases into which some expressions are split.

    Read `parts` with `pins`, once for each pass of iterating over this. It settles each thing that
    is read twice and, for a `test`, each of the rule's own names, of which `names` then has the
    keys. Parts that stand inside another expression have its `outer` pins, and may read the names
    that it has bound. A thing that is read only in the two ends of one of the `clauses` is left for
    that loop to settle, so that the rest is not gone through again for each of its values.
    """

    def __init__(
        self,
        evaluator: AbstractEvaluator,
        parts: Iterable[e.Expression],
        test: bool = False,
        outer: Pins | None = None,
        clauses: Iterable[e.Clause] = (),
    ) -> None:
        inside = list(walk(parts))
        all_bound = outer is not None and not any(isinstance(p, e.Bind | e.Fold) for p in inside)
        loads = Counter(part for part in inside if isinstance(part, e.Load))
        for loop in (clause for clause in clauses if isinstance(clause, e.For)):
            ends = Counter(p for p in walk((loop.start, loop.stop)) if isinstance(p, e.Load))
            for load, uses in ends.items():
                if loads[load] == uses and not load.indices:
                    del loads[load]
        chosen = [
            load
            for load, uses in loads.items()
            if (test and _is_name(load))
            or (uses > 1 and holds_things(load.variable) and (all_bound or _is_closed(load)))
            if not outer or load not in outer
        ]
        # Whatever stands in an index is settled before the load that it is an index of.
        chosen.sort(key=lambda load: sum(1 for _ in walk([load])))
        self._evaluator = evaluator
        # A test of one name against what is fixed before play is worth its cost on any budget.
        is_plain = len(loads) == 1 and not any(isinstance(p, e.Apply | e.Fold) for p in inside)
        self._most_for_free = MOST_FOR_FREE if test and is_plain else 0
        self.pins: Pins = (outer or {}) | {load: next(evaluator.keys) for load in chosen}
        self.names: dict[Variable, int] = {
            load.variable: self.pins[load] for load in chosen if _is_name(load)
        }
        self._loads = [
            (self.pins[load], evaluator.load(load, self.pins), holds_things(load.variable))
            for load in chosen
        ]

    def __iter__(self) -> Iterator[int]:
        """Gives, at each pass, how many cases there are side by side: 1 if this is the only one."""
        return self._settle(0, 1) if self._loads else iter((1,))

    def _settle(self, depth: int, cases: int) -> Iterator[int]:
        key, load, is_thing = self._loads[depth]
        evaluator, values = self._evaluator, load()
        count = v.count(values)
        worth_it = count > 1 and (is_thing or count * cases <= MOST_NUMBERS)
        splits = worth_it and (evaluator.affords(count) or count <= self._most_for_free)
        cases *= count if splits else 1
        bound, is_last = evaluator.bound, depth + 1 == len(self._loads)
        for bound[key] in v.each(values) if splits else (values,):
            if is_last:
                yield cases
            else:
                yield from self._settle(depth + 1, cases)


def _is_name(load: e.Load) -> bool:
    return load.variable.role == "local" and not load.indices


def _is_closed(load: e.Load) -> bool:
    return not any(isinstance(part, e.Bound) for part in walk(load.indices))
