"""Reads an expression as the ways in which the plot's facts can give each of its values.

Whatever is no part of the plot may have any value, so each way that a real game can take is among
those that are found.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import places
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.dataflow.value_set import Values
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.layout import Axis, Variable
from rulewright.compiler.plot.actions import NOTHING, Action, Op, then
from rulewright.compiler.plot.facts import Cell, Counter, Facts
from rulewright.dsl.program.arithmetic import OPERATORS
from rulewright.dsl.program.expressions import OPPOSITE

MOST_WAYS = 400
MOST_ALTERNATIVES = 12
"""A test that can pass in more ways than this, none of which names a thing, is taken to pass."""

_MIRRORED: dict[str, e.Operator] = {
    "==": "==",
    "!=": "!=",
    "<": ">",
    ">": "<",
    "<=": ">=",
    ">=": "<=",
}


class TooIntricate(Exception):
    """The plot cannot be worked out within the budget."""


Index = e.Expression
Read = tuple[Variable, tuple[Index, ...]]


class Way(NamedTuple):
    """What has been needed so far, and what each name is `bound` to.

    `known` has the value that a pooled cell was found to have, by whose it was. For that, a name
    that only stands for another has that other as its `alias`.
    """

    needs: Action
    known: dict[Read, int]
    bound: dict[int, Values]
    alias: dict[int, Index]

    def needing(self, more: Action) -> "Way | None":
        both = then(self.needs, more)
        return None if both is None else Way(both, self.known, self.bound, self.alias)

    def naming(self, name: e.Bound, values: Values, source: e.Expression | None = None) -> "Way":
        known = (
            {key: x for key, x in self.known.items() if name not in key[1]} if self.known else {}
        )
        alias = self.alias | {name.number: (source and self.root(source)) or name}
        return Way(self.needs, known, self.bound | {name.number: values}, alias)

    def root(self, index: e.Expression) -> Index | None:
        """The name that an index stands for, if it is no more than a name."""
        if isinstance(index, e.Bound):
            return self.alias[index.number]
        return (
            index
            if isinstance(index, e.Const) or (isinstance(index, e.Load) and not index.indices)
            else None
        )

    def key(self, load: e.Load) -> Read | None:
        roots = tuple(root for index in load.indices if (root := self.root(index)))
        return (load.variable, roots) if len(roots) == len(load.indices) else None

    def knowing(self, load: e.Load, value: int) -> "Way":
        key = self.key(load)
        return Way(self.needs, self.known | {key: value}, self.bound, self.alias) if key else self


ANY_WAY = Way(NOTHING, {}, {}, {})


class Reader:
    """`names` has what the rule's own names may stand for. `work` counts down."""

    def __init__(self, facts: Facts, work: int) -> None:
        self.facts, self.work = facts, work
        self.names: dict[Variable, Values] = {}
        self._masks: dict[tuple[Cell, e.Operator, Values], int] = {}
        self._is_blind: dict[int, bool] = {}

    def charge(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise TooIntricate

    def values(self, expression: e.Expression, way: Way) -> list[tuple[Values, Way]]:
        self.charge(1)
        match expression:
            case e.Const(value):
                return [(value, way)]
            case e.Bound(number):
                return [(way.bound[number], way)]
            case e.Load():
                return [
                    x
                    for at, one in self.each(expression.indices, way)
                    for x in self._load(expression, at, one)
                ]
            case e.Lookup(table, indices):
                return [
                    (_entries(table.axes, at, table.values), one)
                    for at, one in self.each(indices, way)
                ]
            case e.Binary(operator, left, right) if operator not in (*OPPOSITE, "and", "or"):
                return [
                    (_operated(operator, *pair), one) for pair, one in self.each((left, right), way)
                ]
            case e.Binary() | e.Fold("any"):
                if self._sees_no_fact(expression) and isinstance(expression, e.Fold):
                    return [(v.EITHER, way)]
                return [
                    (int(x), one) for x in (True, False) for one in self.tests(expression, way, x)
                ]
            case e.Select(condition, yes, no):
                sides = (
                    (yes, self.tests(condition, way, True)),
                    (no, self.tests(condition, way, False)),
                )
                return [x for side, ways in sides for one in ways for x in self.values(side, one)]
            case e.Narrow(value, low, high):
                return [(_narrowed(x, low, high), one) for x, one in self.values(value, way)]
            case e.Bind() | e.Apply():
                body, ways = self._entered(expression, way)
                return [
                    (x, _left(one, way)) for inner in ways for x, one in self.values(body, inner)
                ]
            case e.Fold("first" | "last" | "min" | "max", collection):
                found = [(0, way), *self.items(collection, way)]
                is_of_note = len(found) <= MOST_WAYS and all(isinstance(x, int) for x, _ in found)
                return found if is_of_note else [(v.join_all([x for x, _ in found]), way)]
            case _:
                return [(v.ANY, way)]

    def each(
        self, expressions: Sequence[e.Expression], way: Way
    ) -> list[tuple[tuple[Values, ...], Way]]:
        found: list[tuple[tuple[Values, ...], Way]] = [((), way)]
        for expression in expressions:
            found = [
                ((*row, x), one) for row, was in found for x, one in self.values(expression, was)
            ]
        return found

    def items(self, collection: e.Collection, way: Way) -> list[tuple[Values, Way]]:
        ways = ((part, one) for part in collection for one in self.through(part.clauses, way))
        return [
            (x, _left(last, way)) for part, one in ways for x, last in self.values(part.item, one)
        ]

    def through(self, clauses: Sequence[e.Clause], way: Way) -> list[Way]:
        """The ways through some clauses, with their names bound."""
        ways = [way]
        for clause in clauses:
            if isinstance(clause, e.When | e.While):
                ways = [one for was in ways for one in self.tests(clause.condition, was, True)]
            else:
                ways = [one for was in ways for group in self._named(clause, was) for one in group]
        return ways

    def tests(self, expression: e.Expression, way: Way, wanted: bool) -> list[Way]:
        """The ways in which it may hold, if that is `wanted`, or else may fail."""
        self.charge(1)
        match expression:
            case e.Binary("and" | "or" as operator, left, right):
                if (operator == "and") == wanted:
                    ways = self.tests(left, way, wanted)
                    return [one for was in ways for one in self.tests(right, was, wanted)]
                return _fewest(way, (self.tests(side, way, wanted) for side in (left, right)))
            case e.Binary("==" | "!=" as operator, inner, e.Const(0)):
                return self.tests(inner, way, wanted == (operator == "!="))
            case e.Binary(operator, left, right) if operator in OPPOSITE:
                return self._compared(operator if wanted else OPPOSITE[operator], left, right, way)
            case e.Fold("any") | e.Apply() if self._sees_no_fact(expression):
                return [way]
            case e.Fold("any", collection) if wanted:
                begun = (
                    (part, one) for part in collection for one in self.through(part.clauses, way)
                )
                held = (
                    [_left(x, way) for x in self.tests(part.item, one, True)] for part, one in begun
                )
                return _fewest(way, held)
            case e.Fold("any", collection):
                ways = [way]
                for part in collection:
                    ways = [
                        _left(x, way)
                        for was in ways
                        for x in self._none(part.clauses, part.item, was)
                    ]
                return _fewest(way, [ways])
            case e.Select(condition, yes, no):
                sides = (
                    (yes, self.tests(condition, way, True)),
                    (no, self.tests(condition, way, False)),
                )
                return _fewest(
                    way, (self.tests(side, one, wanted) for side, ways in sides for one in ways)
                )
            case e.Bind() | e.Apply():
                body, ways = self._entered(expression, way)
                return _fewest(
                    way, ([_left(x, way) for x in self.tests(body, one, wanted)] for one in ways)
                )
            case _:
                return self._compared("!=" if wanted else "==", expression, e.Const(0), way)

    def slots(self, variable: Variable, indices: Sequence[Values]) -> tuple[list[int], bool]:
        """The slots at some indices, and whether one may be off its axis."""
        found, strays = places(variable.axes, indices)
        return [variable.offset + place for place in found], strays

    def split(self, values: Values) -> Iterable[Values]:
        """One by one, if which it is may matter to the plot."""
        is_few = v.count(values) <= MOST_WAYS and not self.facts.are_actors(values)
        return sorted(v.each(values)) if is_few else (values,)

    def _sees_no_fact(self, expression: e.Expression) -> bool:
        """Whether it reads the game's state, but nothing of the plot."""
        if (found := self._is_blind.get(id(expression))) is None:
            read = {x for x in variables_in([expression]) if x.role != "local"}
            found = self._is_blind[id(expression)] = bool(read) and read.isdisjoint(
                self.facts.variables
            )
        return found

    def _entered(self, call: e.Bind | e.Apply, way: Way) -> tuple[e.Expression, list[Way]]:
        if isinstance(call, e.Bind):
            ways = self.values(call.value, way)
            return call.body, [one.naming(call.name, x, call.value) for x, one in ways]
        found: list[Way] = []
        for row, one in self.each(call.arguments, way):
            for name, values, argument in zip(
                call.function.parameters, row, call.arguments, strict=True
            ):
                one = one.naming(name, values, argument)
            found.append(one)
        return call.function.body, found

    def _named(self, clause: e.For | e.Let, way: Way) -> Iterator[list[Way]]:
        """For each way to work out a clause's ends, the way for each of its passes."""
        if isinstance(clause, e.Let):
            yield from (
                [one.naming(clause.name, x, clause.value)]
                for x, one in self.values(clause.value, way)
            )
            return
        for (start, stop), one in self.each((clause.start, clause.stop), way):
            first, end = v.bounds(start)[0], v.bounds(stop)[1]
            if first >= end:
                yield []
            elif isinstance(start, int) and isinstance(stop, int) and end - first <= MOST_WAYS:
                yield [one.naming(clause.name, index) for index in range(first, end)]
            else:
                yield [one.naming(clause.name, v.between(first, end - 1))]

    def _none(self, clauses: Sequence[e.Clause], item: e.Expression, way: Way) -> list[Way]:
        """The ways in which no way through some clauses may give an item that holds."""
        if not clauses:
            return self.tests(item, way, False)
        clause, rest = clauses[0], clauses[1:]
        if isinstance(clause, e.When):
            failing = self.tests(clause.condition, way, False)
            return (
                failing if way in failing else _fewest(way, [failing, self._none(rest, item, way)])
            )
        if isinstance(clause, e.While) or any(isinstance(one, e.While) for one in rest):
            return [way]
        if isinstance(clause, e.Let):
            named = (
                one.naming(clause.name, x, clause.value)
                for x, one in self.values(clause.value, way)
            )
            return [last for one in named for last in self._none(rest, item, one)]
        found: list[Way] = []
        for (start, stop), begun in self.each((clause.start, clause.stop), way):
            ways, indices = [begun], range(v.bounds(start)[1], v.bounds(stop)[0])
            for index in indices[:MOST_WAYS]:
                more = [
                    _left(last, begun)
                    for one in ways
                    for last in self._none(rest, item, one.naming(clause.name, index))
                ]
                ways = more if len(more) <= 2 else ways
            found += ways
        return found

    def _load(self, load: e.Load, indices: Sequence[Values], way: Way) -> list[tuple[Values, Way]]:
        variable, reach = load.variable, self.facts.reach
        if variable.role == "local" and not indices:
            return [(self.names.get(variable, v.ANY), way)]
        if (cell := self._cell(variable, indices)) is None:
            reach.store.reader = None
            return [
                (v.ANY if variable.role == "header" else reach.store.read(variable, indices), way)
            ]
        if cell.is_pooled and (key := way.key(load)) in way.known:
            return [(way.known[key], way)]
        if variable.role == "zone":
            return [(v.among(cell.bits), way)]
        found: list[tuple[Values, Way]] = []
        if not cell.is_pooled:
            mask = next((mask for one, mask in way.needs.needs if one is cell), cell.mask)
            ways = ((x, self._needing(way, cell, cell.bits[x])) for x in cell.values_of(mask))
            return [(x, one) for x, one in ways if one]
        for value, bit in cell.bits.items():
            one = way if value == 0 else self._needing(way, cell, bit)
            assert one is not None
            found.append((value, one.knowing(load, value)))
        return found

    def _cell(self, variable: Variable, indices: Sequence[Values]) -> Cell | None:
        """The one cell in which a variable is read. Nothing, as an index, reads as 0."""
        if variable not in self.facts.variables:
            return None
        slots, strays = self.slots(variable, indices)
        cells = {self.facts.cell.get(slot) for slot in slots}
        cell = cells.pop() if len(cells) == 1 else None
        return cell if cell and (not strays or (cell.is_pooled and 0 in cell.bits)) else None

    def _needing(self, way: Way, cell: Cell, mask: int) -> Way | None:
        if mask == cell.mask:
            return way
        return way.needing(Action(frozenset([(cell, mask)]))) if mask else None

    def _compared(
        self, operator: e.Operator, left: e.Expression, right: e.Expression, way: Way
    ) -> list[Way]:
        for load, other, how in ((left, right, operator), (right, left, _MIRRORED[operator])):
            if isinstance(load, e.Load) and load.variable in self.facts.variables:
                rows = self.each((*load.indices, other), way)
                return _fewest(
                    way,
                    (self._bounded(load, row[:-1], how, row[-1], one) for row, one in rows),
                    True,
                )
        pairs = self.each((left, right), way)
        return _fewest(way, ([one] for pair, one in pairs if _operated(operator, *pair) != 0), True)

    def _bounded(
        self, load: e.Load, indices: Sequence[Values], operator: e.Operator, other: Values, way: Way
    ) -> list[Way]:
        """The ways in which a slot of the plot may stand so to `other`."""
        cell = self._cell(load.variable, indices)
        if cell and not (cell.is_pooled and way.key(load) in way.known):
            if (mask := self._masks.get((cell, operator, other))) is None:
                mask = sum(
                    bit for x, bit in cell.bits.items() if _operated(operator, x, other) != 0
                )
                self._masks[cell, operator, other] = mask
            one = (
                way
                if cell.is_pooled and mask & cell.bits.get(0, 0)
                else self._needing(way, cell, mask)
            )
            if one and cell.is_pooled and operator == "==" and isinstance(other, int):
                is_lasting = not isinstance(indices[0], int)
                return [one.knowing(load, other) if is_lasting else one]
            return [one] if one else []
        slots, strays = self.slots(load.variable, indices)
        counters = {self.facts.counters.get(slot, ()) for slot in slots}
        if cell or len(counters) != 1 or (strays and _operated(operator, 0, other) != 0):
            ways = self._load(load, indices, way)
            return [one for x, one in ways if _operated(operator, x, other) != 0]
        ops = tuple(
            op for counter in counters.pop() if (op := _threshold(counter, operator, other))
        )
        return [way.needing(Action(ops=ops)) or way] if ops else [way]


def _threshold(counter: Counter, operator: e.Operator, other: Values) -> Op | None:
    low, high = v.bounds(other)
    if counter.room:
        limits = {"<": high - 1, "<=": high, "==": high}
        limits |= {"!=": high - 1} if other == counter.variable.high else {}
    else:
        limits = {">": low + 1, ">=": low, "==": low}
        limits |= {"!=": low + 1} if other == counter.variable.low else {}
    level = counter.level(limits[operator]) if operator in limits else 0
    return Op(counter, "need", level) if level > 0 else None


def _fewest(way: Way, groups: Iterable[list[Way]], learning: bool = False) -> list[Way]:
    """Some alternatives, or just `way` if one of them needs no more than it does.

    While `learning`, one that has found whose pawn is where is kept all the same.
    """
    found: dict[tuple[Action, tuple[object, ...]], Way] = {}
    for one in (one for group in groups for one in group):
        if one.needs == way.needs and not (learning and len(one.known) > len(way.known)):
            return [way]
        found.setdefault((one.needs, tuple(one.known.items())), one)
    names_things = any(len(one.known) > len(way.known) for one in found.values())
    return (
        list(found.values())
        if len(found) <= (MOST_WAYS if names_things else MOST_ALTERNATIVES)
        else [way]
    )


def _left(inner: Way, outer: Way) -> Way:
    """What a way has come to need, with the names of the way that it set out from."""
    known = {key: x for key, x in inner.known.items() if all(_is_of(outer, one) for one in key[1])}
    return Way(inner.needs, outer.known | known, outer.bound, outer.alias)


def _is_of(way: Way, index: Index) -> bool:
    return not isinstance(index, e.Bound) or index.number in way.bound


def _operated(operator: e.Operator, left: Values, right: Values) -> Values:
    if isinstance(left, int) and isinstance(right, int):
        return OPERATORS[operator](left, right)
    return v.operate(operator, left, right)


def _narrowed(values: Values, low: int, high: int) -> Values:
    kept = v.within(values, low, high)
    return 0 if kept is None else kept if kept is values else v.join(kept, 0)


def _entries(axes: Sequence[Axis], indices: Sequence[Values], table: Sequence[int]) -> Values:
    found, strays = places(axes, indices)
    return v.among([*(table[place] for place in found), *([0] if strays else [])])
