"""The work that all the proofs about one set-up may do together."""

from collections.abc import Iterator
from contextlib import contextmanager

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.induction.abstraction import Abstraction
from rulewright.compiler.induction.circuit import Circuit, TooLarge
from rulewright.compiler.induction.evaluate import SymbolicEvaluator
from rulewright.compiler.induction.numbers import Arithmetic
from rulewright.compiler.induction.solver import PROPAGATIONS_A_UNIT, Solver
from rulewright.compiler.induction.zones import Focus, Zones


class Budget:
    """`left` counts gates, steps of evaluation, and the solver's work. One attempt may use
    `at_once` of it. `ran_out` says whether the last attempt was given up for lack of it."""

    def __init__(self, left: int, at_once: int) -> None:
        self.left, self._at_once, self.ran_out = left, at_once, False

    @contextmanager
    def attempt(
        self, graph: Graph, abstraction: Abstraction
    ) -> Iterator[tuple[SymbolicEvaluator, Solver]]:
        """A new circuit and its solver. The block is left quietly if they use up their share."""
        most, circuit = max(0, min(self.left, self._at_once)), Circuit(self._at_once)
        numbers = Arithmetic(circuit)
        focus = Focus(numbers, abstraction.loose, abstraction.ignored, abstraction.pieces)
        zones = Zones(graph, numbers, focus, "anywhere")
        values = SymbolicEvaluator(graph, numbers, zones, abstraction.variables, most)
        solver, self.ran_out = Solver(circuit, most * PROPAGATIONS_A_UNIT), False
        try:
            yield values, solver
        except (TooLarge, RecursionError):
            self.ran_out = True
        finally:
            self.left -= work_of(values, solver)
            # They lie in cycles of closures, which it would take a full collection to free.
            vars(circuit).clear()
            vars(numbers).clear()


def work_of(values: SymbolicEvaluator, solver: Solver) -> int:
    return values.circuit.work + solver.work // PROPAGATIONS_A_UNIT
