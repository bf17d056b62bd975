"""How much work an expression is, and which names it needs from outside."""

from collections.abc import Iterable

from attrs import Factory, define

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.walk import operands
from rulewright.dsl.value_classes import frozen


@frozen
class Cost:
    """The cost of an expression, and the names that it reads.

    `size` counts its operations, with those of each function that it applies.
    """

    size: int
    free: frozenset[int]
    loops: bool


_CONSTANT = Cost(0, frozenset(), False)


@define
class CostModel:
    """Works out each expression's cost once. It remembers by identity, since to hash is to walk."""

    _known: dict[int, tuple[e.Expression, Cost]] = Factory(dict)

    def of(self, expression: e.Expression) -> Cost:
        if isinstance(expression, e.Const):
            return _CONSTANT
        if id(expression) not in self._known:
            self._known[id(expression)] = (expression, self._measure(expression))
        return self._known[id(expression)][1]

    def _measure(self, expression: e.Expression) -> Cost:
        if isinstance(expression, e.Bound):
            return Cost(0, frozenset([expression.number]), False)
        parts = [self.of(operand) for operand in operands(expression)]
        size, loops = 1 + sum(part.size for part in parts), any(part.loops for part in parts)
        free = _CONSTANT.free.union(*(part.free for part in parts))
        match expression:
            case e.Load() | e.Lookup():
                size += len(parts)
            case e.Bind():
                free = parts[0].free | (parts[1].free - {expression.name.number})
            case e.Apply():
                body = self.of(expression.function.body)
                size, loops = size + body.size, loops or body.loops
            case e.Fold():
                free = self._free_in(expression)
                size, loops = size + 4 * len(expression.collection), True
            case _:
                pass
        return Cost(size, free, loops)

    def _free_in(self, fold: e.Fold) -> frozenset[int]:
        found = self.of(fold.skip).free
        for comprehension in fold.collection:
            free = self.of(comprehension.item).free
            for clause in reversed(comprehension.clauses):
                if isinstance(clause, e.For | e.Let):
                    free -= {clause.name.number}
                free = free.union(*(self.of(part).free for part in parts_of([clause])))
            found |= free
        return found


def parts_of(clauses: Iterable[e.Clause]) -> list[e.Expression]:
    """The expressions of some clauses."""
    found: list[e.Expression] = []
    for clause in clauses:
        if isinstance(clause, e.For):
            found += [clause.start, clause.stop]
        else:
            found.append(clause.value if isinstance(clause, e.Let) else clause.condition)
    return found
