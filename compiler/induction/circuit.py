"""A Boolean circuit whose gates are shared and simplified as they are made.

A literal is a gate's number, or its negative for the gate's opposite, as in the DIMACS format.
"""

from collections.abc import Iterable
from operator import neg

Literal = int
TRUE, FALSE = 1, -1

Gate = tuple[Literal, ...]
"""The literals that must all hold; or 0, then a condition and the two literals that it picks."""


class TooLarge(Exception):
    """The reasoning has used up its budget."""


class Circuit:
    """Makes gates, at `most` so many. An input has no entry but `()` among the `gates`.

    `inputs` counts those, and `steps` the other work that has gone into making it.
    """

    def __init__(self, most: int) -> None:
        self.gates: list[Gate] = [(), ()]
        self.most, self.steps, self.inputs = most, 0, 0
        self._numbers: dict[Gate, Literal] = {}

    @property
    def work(self) -> int:
        return len(self.gates) + self.steps

    def input(self) -> Literal:
        self.inputs += 1
        self.gates.append(())
        return len(self.gates) - 1

    def both(self, a: Literal, b: Literal) -> Literal:
        if a in (TRUE, b):
            return b
        if b == TRUE:
            return a
        if a in (FALSE, -b) or b == FALSE:
            return FALSE
        return self._gate((a, b) if a < b else (b, a))

    def either(self, a: Literal, b: Literal) -> Literal:
        return -self.both(-a, -b)

    def all(self, literals: Iterable[Literal]) -> Literal:
        parts = set(literals)
        parts.discard(TRUE)
        if len(parts) < 2:
            return parts.pop() if parts else TRUE
        if FALSE in parts or not parts.isdisjoint(map(neg, parts)):
            return FALSE
        return self._gate(tuple(sorted(parts)))

    def any(self, literals: Iterable[Literal]) -> Literal:
        return -self.all(map(neg, literals))

    def select(self, condition: Literal, then: Literal, otherwise: Literal) -> Literal:
        if condition < 0:
            condition, then, otherwise = -condition, otherwise, then
        if condition == TRUE or then == otherwise:
            return then
        if then in (TRUE, condition):
            return -self.both(-condition, -otherwise)
        if then in (FALSE, -condition):
            return self.both(-condition, otherwise)
        if otherwise in (TRUE, -condition):
            return -self.both(condition, -then)
        if otherwise in (FALSE, condition):
            return self.both(condition, then)
        if then < 0:
            return -self._gate((0, condition, -then, -otherwise))
        return self._gate((0, condition, then, otherwise))

    def differ(self, a: Literal, b: Literal) -> Literal:
        return self.select(a, -b, b) if abs(a) < abs(b) else self.select(b, -a, a)

    def one_of(self, count: int) -> list[Literal]:
        """So many new literals, of which exactly one holds."""
        found, none_yet = [], TRUE
        for _ in range(count - 1):
            this = self.input()
            found.append(self.both(none_yet, this))
            none_yet = self.both(none_yet, -this)
        return [*found, none_yet]

    def inputs_of(self, literals: Iterable[Literal]) -> set[Literal]:
        """The inputs on which they depend."""
        met, waiting = {0, TRUE}, list(literals)
        while waiting:
            if (gate := abs(waiting.pop())) not in met:
                met.add(gate)
                waiting += self.gates[gate]
        return {gate for gate in met if gate > TRUE and not self.gates[gate]}

    def _gate(self, gate: Gate) -> Literal:
        number = self._numbers.get(gate)
        if number is None:
            number = self._numbers[gate] = len(self.gates)
            if number > self.most:
                raise TooLarge
            self.gates.append(gate)
        return number
