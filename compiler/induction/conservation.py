"""Turns a claim that some zones always hold so many things into a claim about each thing.

"The deck and the hands have 52 cards" follows if each of 52 cards always lies in a zone that is
counted once. That is a claim about one card at a time, so one card can stand for all.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Zone, position
from rulewright.compiler.induction.lemmas import PIECE, holder_of
from rulewright.compiler.induction.store import is_contents
from rulewright.dsl.value_classes import frozen

THING = e.Bound(1 << 41)
"""The thing whose share of a total is tested. No name in a graph has this number."""
_PLACE = e.Bound(1 << 42)
MOST_PASSES = 5000

Names = dict[e.Bound, int]


class _NoSum(Exception):
    """An expression is not known to be a sum of the sizes of zones."""


class _Term(NamedTuple):
    """Each thing in the `zone` adds `share` to a total."""

    zone: Zone
    share: e.Expression


@frozen(eq=False)
class Shares:
    """A total is right if none of the `things` lies where it is `amiss`: in a zone, or with 0 in
    none, for which a condition holds."""

    things: range
    amiss: dict[int, e.Expression]

    def of_thing(self, graph: Graph, pieces: range = range(0)) -> e.Expression:
        """That the `THING` is amiss. Of the zones of some `pieces`, only the `PIECE`'s count."""
        ways = []
        for id, test in self.amiss.items():
            holder = holder_of(graph.layout.zones[id]) if id else 0
            tests = [(PIECE, holder)] * (holder in pieces) + [(_PLACE, id)]
            clauses = tuple(e.When(e.Binary("==", name, e.Const(x))) for name, x in tests)
            ways.append(e.Comprehension(clauses, test))
        is_one = f.present(e.Narrow(THING, self.things.start, self.things.stop - 1))
        place = e.Load(graph.layout.place, (THING,))
        return e.Binary("and", is_one, e.Bind(_PLACE, place, e.Fold("any", tuple(ways))))

    def of_any(self, graph: Graph) -> e.Expression:
        each = e.For(THING, e.Const(self.things.start), e.Const(self.things.stop))
        return e.Fold("any", (e.Comprehension((each,), self.of_thing(graph)),))


def by_shares(graph: Graph, breach: e.Expression) -> list[e.Expression | Shares]:
    """Conditions of which one holds whenever the breach does. In place of a total that is wrong,
    they have that some thing does not add its equal share to it."""
    parts = list(_alternatives(breach, True))
    restated = [_of_total(graph, part) or part for part in parts]
    return restated if any(isinstance(one, Shares) for one in restated) else [breach]


def _alternatives(condition: e.Expression, holds: bool) -> Iterator[e.Expression]:
    """The condition `holds`, or does not, just if one of these holds."""
    match condition:
        case e.Binary("==", e.Binary("and" | "or" | "==" | "!=") as inner, e.Const(0)):
            yield from _alternatives(inner, not holds)
        case e.Binary(operator, left, right) if operator == ("or" if holds else "and"):
            yield from (*_alternatives(left, holds), *_alternatives(right, holds))
        case e.Binary("==", left, right) if not holds:
            yield e.Binary("!=", left, right)
        case _:
            yield condition if holds else e.Binary("==", condition, f.ZERO)


def _of_total(graph: Graph, part: e.Expression) -> Shares | None:
    if not (
        isinstance(part, e.Binary) and part.operator == "!=" and isinstance(part.right, e.Const)
    ):
        return None
    try:
        terms = [term for term in _Terms(graph).of(part.left, {}) if term.zone.accepts]
    except _NoSum:
        return None
    things = {thing for term in terms for thing in term.zone.accepts}
    if not things or max(things) - min(things) >= len(things) or part.right.value % len(things):
        return None
    if (usual := e.Const(part.right.value // len(things))) == f.ZERO:
        return None
    zones = (id for id, zone in graph.layout.zones.items() if not things.isdisjoint(zone.accepts))
    shares: dict[int, e.Expression] = dict.fromkeys([0, *zones], f.ZERO)
    for zone, share in terms:
        shares[zone.thing.id] = f.binary("+", shares[zone.thing.id], share)
    # As a function, each test is worked out again only when what it reads has changed.
    tests = {id: f.binary("!=", share, usual) for id, share in shares.items() if share != usual}
    return Shares(
        range(min(things), max(things) + 1),
        {id: e.Apply(e.Function("amiss", (), test), ()) for id, test in tests.items()},
    )


class _Terms:
    """Spells out a sum, where the rules alone say which zones it counts."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._passes = graph, 0
        self._by_size = {zone.count: zone for zone in graph.layout.zones.values()}

    def of(self, total: e.Expression, names: Names) -> Iterator[_Term]:
        match total:
            case e.Load():
                yield _Term(self._sized(total, names), f.ONE)
            case e.Binary("+", left, right):
                yield from (*self.of(left, names), *self.of(right, names))
            case e.Apply(function, arguments):
                given = (_fixed(argument, names) for argument in arguments)
                yield from self.of(
                    function.body, dict(zip(function.parameters, given, strict=True))
                )
            case e.Fold("sum", parts):
                for part in parts:
                    yield from self._of_ways(part.clauses, part.item, names)
            case _:
                raise _NoSum

    def _of_ways(
        self, clauses: tuple[e.Clause, ...], item: e.Expression, names: Names
    ) -> Iterator[_Term]:
        rest = clauses[1:]
        match clauses[0] if clauses else None:
            case None:
                yield from self.of(item, names)
            case e.For(name, start, stop):
                passes = range(_fixed(start, names), _fixed(stop, names))
                self._passes += len(passes)
                if self._passes > MOST_PASSES:
                    raise _NoSum
                for value in passes:
                    yield from self._of_ways(rest, item, names | {name: value})
            case e.Let(name, value):
                yield from self._of_ways(rest, item, names | {name: _fixed(value, names)})
            case e.When(e.Binary("and", left, right)):
                yield from self._of_ways((e.When(left), e.When(right), *rest), item, names)
            case e.When(test) if all(x.role != "zone" for x in variables_in([test])):
                for name, fixed in names.items():
                    test = e.Bind(name, e.Const(fixed), test)
                for zone, share in self._of_ways(rest, item, names):
                    yield _Term(zone, e.Select(test, share, f.ZERO))
            case e.When(e.Binary("!=", e.Load() as size, e.Const(0))) if not rest and item == f.ONE:
                # To count a zone that is not empty is to count its one thing.
                if (zone := self._sized(size, names)).capacity > 1:
                    raise _NoSum
                yield _Term(zone, f.ONE)
            case _:
                raise _NoSum

    def _sized(self, size: e.Load, names: Names) -> Zone:
        """The zone whose size this reads."""
        if not is_contents(self._graph, size.variable):
            raise _NoSum
        if (zone := self._by_size.get(_fixed(size.indices[0], names))) is None:
            raise _NoSum
        return zone


def _fixed(expression: e.Expression, names: Names) -> int:
    """The value of an expression that play does not change."""
    match expression:
        case e.Const(value):
            return value
        case e.Bound():
            return names[expression]
        case e.Lookup(table, indices):
            place = position(table.axes, tuple(_fixed(index, names) for index in indices))
            return 0 if place is None else table.values[place]
        case _:
            raise _NoSum
