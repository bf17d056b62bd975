"""Lowering what is asked of a network, to a fold over its places and links.

A network is listed by going through the things of its kind and asking whether each belongs. So its
size is bounded by the kind's, and a thing that is listed twice counts once. Where the list is
itself found by a search, asking would search again for each thing, so a way `through` it goes down
the list instead.
"""

from typing import assert_never

from rulewright.compiler.dataflow.call_graph import ids_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.walk import walk
from rulewright.compiler.lowering import lists, queries, scalars
from rulewright.compiler.lowering.limits import too_large
from rulewright.compiler.lowering.scope import Scope
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.networks import HEAVIEST, NO_WAY

MOST_ENTRIES = 200_000
"""The most places and links that one network may have."""


def value(scope: Scope, written: x.Network) -> e.Expression:
    """Whether two things are joined, or the length of a way."""
    lets: list[e.Let] = []
    network = _Network(scope, written, lets)
    found: e.Expression
    match written.question:
        case "longest":
            found = network.fold("longest", e.Const(int(written.along)), f.ZERO)
        case "joined":
            found = f.binary(">=", network.fold("shortest", *network.ends), f.ZERO)
        case "shortest":
            length = scope.named(network.fold("shortest", *network.ends), lets)
            found = f.select(f.binary(">=", length, f.ZERO), length, e.Const(NO_WAY))
        case "group":
            raise TypeError("a group is not one value")
        case _:
            assert_never(written.question)
    return f.bound(lets, found)


def group(scope: Scope, written: x.Network) -> e.Collection:
    """The things that a way leads to. One search tells of `REACHED_AT_ONCE` of them."""
    lets: list[e.Let] = []
    network, width = _Network(scope.in_any_order(), written, lets), e.REACHED_AT_ONCE
    batch, mask, bit = (scope.game.fresh() for _ in range(3))
    first = f.binary("*", batch, e.Const(width))
    bits = scope.game.table(tuple(1 << place for place in range(width)))
    clauses: tuple[e.Clause, ...] = (
        *lets,
        e.For(batch, f.ZERO, e.Const(-(-len(network.places) // width))),
        e.Let(mask, network.fold("reached", network.ends[0], f.plus(first, 1))),
        e.For(bit, f.ZERO, e.Const(width)),
        e.When(f.present(f.binary("&", mask, f.lookup(bits, bit)))),
    )
    return (e.Comprehension(clauses, f.plus(f.binary("+", first, bit), network.places.start)),)


class _Network:
    """`places` are the ids that a way may lead to. In a fold they are numbered from 1."""

    def __init__(self, scope: Scope, written: x.Network, lets: list[e.Let]) -> None:
        self._scope, self._written = scope, written
        self.places = ids_of(scope.game.program, written.joins.type)
        given = (end for end in (written.start, written.goal) if end is not None)
        self._things = [scope.named(scalars.value(scope, end), lets) for end in given]
        self.ends = [self._number(thing) for thing in self._things]

    def fold(self, operator: e.Search, one: e.Expression, other: e.Expression) -> e.Fold:
        scope, count = self._scope, len(self.places)
        if self._written.along:
            entries, size = self._links(), count + len(self._members())
        else:
            entries, most = self._places()
            size = most * (1 + scope.game.bounds.most(self._written.joins))
        if size > MOST_ENTRIES:
            message = Message("lowering.network-too-large", most=MOST_ENTRIES)
            raise too_large(message, scope.game.span, Message("lowering.list-neighbours"))
        header = tuple(e.Comprehension((), item) for item in (e.Const(count), one, other))
        return e.Fold(operator, (*header, *entries), e.Const(size))

    def _members(self) -> range:
        return ids_of(self._scope.game.program, self._written.local.type)

    def _places(self) -> tuple[e.Collection, int]:
        """Each thing of the list is a place, and so are the ends. Neighbours are linked.

        It also gives the most times that a place is listed in all.
        """
        scope, written = self._scope, self._written
        place, other = scope.game.fresh(), scope.game.fresh()
        listings, most = self._listings(place)
        neighbours = lists.collection(self._about(place), written.joins)
        wanted = f.present(f.narrow(other, self.places))
        if written.question == "longest" or isinstance(written.joins, x.FieldValue):
            # A link that both of its ends list is given once, where that saves work.
            listed_back = queries.contains(self._about(other), written.joins, place)
            once = f.binary("or", f.binary("<", place, other), f.negated(listed_back))
            wanted = f.binary("and", wanted, once)
        found: e.Collection = ()
        for each in listings:
            found += self._entry(each, self._number(place), f.ZERO, self._weight(place))
            for way in neighbours:
                clauses = (*each, *way.clauses, e.Let(other, way.item), e.When(wanted))
                found += self._entry(clauses, self._number(place), self._number(other), f.ZERO)
        return found, most

    def _listings(self, place: e.Bound) -> tuple[list[tuple[e.Clause, ...]], int]:
        """Clauses that make `place` each thing of the list and each end, and how often at most."""
        scope, source = self._scope, self._written.source
        listed = queries.contains(scope, source, place)
        if not any(isinstance(one, e.Fold) and one.operator == "reached" for one in walk([listed])):
            belongs = [*(f.binary("==", place, end) for end in self._things), listed]
            each = (_over(place, self.places), e.When(f.combined("or", belongs)))
            return [each], len(self.places)
        ends = (e.Comprehension((), end) for end in self._things)
        there = e.When(f.present(f.narrow(place, self.places)))
        pieces = (*lists.collection(scope.in_any_order(), source), *ends)
        listings = [(*piece.clauses, e.Let(place, piece.item), there) for piece in pieces]
        return listings, scope.game.bounds.most(source) + len(self._things)

    def _links(self) -> e.Collection:
        """Every thing of the ends' kind is a place. Each thing of the list links its two ends."""
        scope, written = self._scope, self._written
        place, link, one, other = (scope.game.fresh() for _ in range(4))
        ends = lists.collection(self._about(link), written.joins)
        clauses = (
            _over(link, self._members()),
            e.When(queries.contains(scope, written.source, link)),
            e.Let(one, self._number(f.fold("first", ends))),
            e.Let(other, self._number(f.fold("first", ends, f.ONE))),
            e.When(f.binary("and", f.present(one), f.present(other))),
        )
        numbers = (_over(place, range(1, len(self.places) + 1)),)
        links = self._entry(clauses, one, other, self._weight(link))
        return self._entry(numbers, place, f.ZERO, f.ZERO) + links

    def _entry(self, clauses: tuple[e.Clause, ...], *three: e.Expression) -> e.Collection:
        part = self._scope.game.fresh()
        return f.prefixed(
            clauses, (e.Comprehension((_over(part, range(3)),), f.one_of(part, three)),)
        )

    def _about(self, thing: e.Expression) -> Scope:
        return self._scope.giving([(self._written.local, thing)])

    def _weight(self, thing: e.Expression) -> e.Expression:
        if self._written.weight is None:
            return f.ONE
        weight = scalars.value(self._about(thing), self._written.weight)
        return f.binary("min", f.binary("max", weight, f.ZERO), e.Const(HEAVIEST))

    def _number(self, thing: e.Expression) -> e.Expression:
        """Its number among the places, or 0 if it is none of them."""
        return f.narrow(f.plus(thing, 1 - self.places.start), range(1, len(self.places) + 1))


def _over(name: e.Bound, numbers: range) -> e.For:
    return e.For(name, e.Const(numbers.start), e.Const(numbers.start + len(numbers)))
