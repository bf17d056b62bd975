"""Asks a SAT solver whether some literals of a circuit can hold together."""

from collections.abc import Callable, Iterable, Sequence

from rulewright.compiler.induction.circuit import TRUE, Circuit, Literal, TooLarge

PROPAGATIONS_A_UNIT = 100
"""About as many as the solver makes in the time that it takes to make one gate."""


class Solver:
    """Gives the solver only the gates that a question depends on.

    Work is counted in propagations, which are the same on every machine. `most` is for all the
    questions together.
    """

    def __init__(self, circuit: Circuit, most: int) -> None:
        self._circuit, self._most, self._earlier = circuit, most, 0
        self._start()

    @property
    def work(self) -> int:
        return self._earlier + int(self._solver.accum_stats()["propagations"])

    def forget(self) -> None:
        """Drops the gates of earlier questions, as each answer must give every gate a value."""
        self._earlier = self.work + len(self._names) * PROPAGATIONS_A_UNIT // 4
        self._solver.delete()
        self._start()

    def _start(self) -> None:
        # Glucose looks at its budget only when it restarts, and may take ten times as much.
        from pysat.solvers import Minisat22

        self._solver, self._names = Minisat22(), {TRUE: 1, -TRUE: -1}
        self._solver.add_clause([1])
        self._model: list[int] = []

    def can_hold(self, literals: Sequence[Literal], most: int) -> bool | None:
        """The answer is none if it takes more than `most` propagations to tell."""
        if (left := self._most - self.work) <= 0:
            raise TooLarge
        self._load(literals)
        self._solver.prop_budget(min(most, left))
        answer: bool | None = self._solver.solve_limited([self._names[one] for one in literals])
        self._model = self._solver.get_model() if answer else []
        return answer

    def take(self, facts: Sequence[Literal]) -> None:
        """These hold in every question, until they are forgotten."""
        self._load(facts)
        for fact in facts:
            self._solver.add_clause([self._names[fact]])

    def held(self, literal: Literal) -> bool:
        """Whether a literal that the last question depended on held in its answer."""
        name = self._names.get(literal, 0)
        return 0 < abs(name) <= len(self._model) and self._model[abs(name) - 1] == name

    def example(self) -> Callable[[Literal], bool]:
        """The last answer, as the value of any literal. An input that it did not need is false."""
        gates, names, model = self._circuit.gates, self._names, self._model
        values = [False, True]

        def value(literal: Literal) -> bool:
            for gate in range(len(values), abs(literal) + 1):
                if not (parts := gates[gate]):
                    name = names.get(gate, 0)
                    values.append(0 < name <= len(model) and model[name - 1] > 0)
                else:
                    held = [values[abs(part)] == (part > 0) for part in parts]
                    values.append(all(held) if parts[0] else held[2 if held[1] else 3])
            return values[abs(literal)] == (literal > 0)

        return value

    def needed(self, literals: Iterable[Literal]) -> set[Literal]:
        """Those of the last question's literals that were enough to make its answer no."""
        core = set(self._solver.get_core() or ())
        return {literal for literal in literals if self._names[literal] in core}

    def _load(self, literals: Iterable[Literal]) -> None:
        """Adds the clauses of Tseitin's encoding for each gate that has none yet."""
        names, gates, new = self._names, self._circuit.gates, set[int]()
        waiting = list(literals)
        while waiting:
            if (gate := abs(waiting.pop())) and gate not in names and gate not in new:
                new.add(gate)
                waiting += gates[gate]
        add, name = self._solver.add_clause, len(names) // 2
        for gate in sorted(new):
            name += 1
            names[gate], names[-gate] = name, -name
            parts = gates[gate]
            if parts and parts[0] == 0:
                condition, then, otherwise = names[parts[1]], names[parts[2]], names[parts[3]]
                add((-condition, -then, name))
                add((-condition, then, -name))
                add((condition, -otherwise, name))
                add((condition, otherwise, -name))
            elif parts:
                for part in parts:
                    add((-name, names[part]))
                add([name, *[names[-part] for part in parts]])
