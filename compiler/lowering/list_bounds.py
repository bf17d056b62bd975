"""Bounds on what an expression of the program can give: how large a number, how long a list.

Lowering makes room for a list by them before play, and guards only the sums that may overflow.
"""

from collections.abc import Iterable

from rulewright.compiler.dataflow import interval
from rulewright.compiler.dataflow.call_graph import CallGraph, ids_of
from rulewright.compiler.dataflow.interval import Interval
from rulewright.compiler.graph.layout import Zone
from rulewright.compiler.lowering.limits import LONGEST_KEPT
from rulewright.compiler.lowering.slot_allocation import SlotAllocation, range_of
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import types as t
from rulewright.dsl.program.entities import Constant, Field
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.value_classes import frozen


@frozen
class Bounds:
    """Bounds on a number or a list.

    At most `most` values, each from `low` to `high` or else 0. One value alone has 1.
    """

    low: int
    high: int
    most: int = 1

    @property
    def values(self) -> Interval:
        return interval.declared(self.low, self.high)


Known = dict[x.Local, Bounds]
ANY = Bounds(t.SMALLEST, t.LARGEST)


class BoundsAnalysis:
    """Works out the bounds of a program's expressions, from the declared ranges and capacities."""

    def __init__(self, store: SlotAllocation, found: CallGraph) -> None:
        self._store, self._found = store, found
        self._longest = max(LONGEST_KEPT, len(store.things))
        self._locals: Known = {}
        self._fields: dict[Field, Bounds] = {}
        self._uses: dict[tuple[Phrase, tuple[Bounds, ...]], Bounds] = {}

    def values(self, number: x.Expression) -> Interval:
        """Every value that it can have, as far as the declared ranges tell."""
        return self._of(number, {}).values

    def most(self, source: x.Expression) -> int:
        return self._of(source, {}).most

    def room(self, source: x.Expression) -> int:
        """A list that turns out longer than this is a rule fault."""
        return min(self.most(source), self._longest)

    def zones(self, type_: t.Type) -> list[Zone]:
        """The zones that a value of this type may be."""
        ids = ids_of(self._store.program, type_)
        return [
            zone
            for id_, zone in self._store.zones.items()
            if id_ in ids and not (isinstance(type_, t.ZoneType) and _apart(zone, type_))
        ]

    def _of(self, e: x.Expression, known: Known) -> Bounds:
        if not isinstance(e.type, t.NumberType | t.ListType):
            return Bounds(*range_of(self._store.program, e.type))
        match e:
            case x.Literal():
                return Bounds(e.value, e.value)
            case x.SettingValue():
                return _of_constants([e.setting.value])
            case x.LocalValue():
                return known.get(e.local) or self._local(e.local)
            case x.FieldValue():
                return self._field(e.field)
            case x.Arithmetic():
                left, right = self._of(e.left, known), self._of(e.right, known)
                return _number(interval.arithmetic(e.operator, left.values, right.values))
            case x.IfElse():
                return _hull([self._of(e.then, known), self._of(e.otherwise, known)])
            case x.Use():
                return self._use(e.phrase, tuple(self._of(a, known) for a in e.arguments))
            case x.Total(operator="count"):
                return _number(interval.spanning(0, self._of(e.source, known).most))
            case x.Total(operator="sum"):
                items = self._of(e.source, known)
                ends = (items.values.least * items.most, items.values.most * items.most)
                return _number(interval.spanning(*ends))
            case x.Total() | x.Item() | x.Best():
                items = self._of(e.source, known)
                return Bounds(items.low, items.high)
            case x.AllOf():
                return Bounds(*range_of(self._store.program, e.type), len(e.kind.ids))
            case x.Contents():
                most = max((zone.capacity for zone in self.zones(e.zone.type)), default=0)
                return Bounds(*range_of(self._store.program, e.type), most)
            case x.Listed():
                parts = [self._of(item, known) for item in e.items]
                return Bounds(_hull(parts).low, _hull(parts).high, sum(p.most for p in parts))
            case x.Counting():
                low = min(0, self._of(e.low, known).low)
                low = e.low.value if isinstance(e.low, x.Literal) else low
                high = max(0, self._of(e.high, known).high)
                return Bounds(low, max(low, high), max(0, high - low + 1))
            case x.Filter() | x.Slice(keeps=False):
                return self._of(e.source, known)
            case x.Slice():
                items, count = self._of(e.source, known), self._of(e.count, known)
                return Bounds(items.low, items.high, min(items.most, max(0, count.high)))
            case x.Mapped():
                items = self._of(e.source, known)
                each = self._of(e.item, known | {e.local: Bounds(items.low, items.high)})
                return Bounds(each.low, each.high, items.most * each.most)
            case x.Network(question="group"):
                program = self._store.program
                return Bounds(*range_of(program, e.type), len(ids_of(program, e.type)))
            case _:
                return ANY

    def _local(self, local: x.Local) -> Bounds:
        if local not in self._locals:
            sources = self._found.sources.get(local)
            changes = local in self._found.changing or local in self._found.changed_holes
            unknown = not sources or changes
            given = Bounds(ANY.low, ANY.high, self._longest)
            if sources and not unknown:
                # In a circle, a hole may be among its own sources.
                self._locals[local] = _fitted(local, given)
                given = _hull([self._of(source, {}) for source in sources])
            self._locals[local] = _fitted(local, given)
        return self._locals[local]

    def _field(self, field: Field) -> Bounds:
        if field not in self._fields:
            self._fields[field] = (
                Bounds(*range_of(self._store.program, field.type))
                if field in self._store.fields
                else _of_constants([field.default, *field.values.values()])
            )
        return self._fields[field]

    def _use(self, phrase: Phrase, arguments: tuple[Bounds, ...]) -> Bounds:
        if phrase.modifiers or phrase.expression is None:
            return ANY
        if (phrase, arguments) not in self._uses:
            known = dict(zip(phrase.parameters, arguments, strict=True))
            self._uses[phrase, arguments] = self._of(phrase.expression, known)
        return self._uses[phrase, arguments]


def _fitted(local: x.Local, given: Bounds) -> Bounds:
    return Bounds(given.low, given.high, given.most if isinstance(local.type, t.ListType) else 1)


def _apart(zone: Zone, type_: t.ZoneType) -> bool:
    wanted = type_.holds.ids
    return zone.accepts.stop <= wanted.start or wanted.stop <= zone.accepts.start


def _of_constants(constants: Iterable[Constant]) -> Bounds:
    lists = [c if isinstance(c, tuple) else (c,) for c in constants if isinstance(c, int | tuple)]
    return _hull([Bounds(min(items), max(items), len(items)) for items in lists if items])


def _hull(bounds: list[Bounds]) -> Bounds:
    return Bounds(
        min((one.low for one in bounds), default=0),
        max((one.high for one in bounds), default=0),
        max((one.most for one in bounds), default=0),
    )


def _number(values: Interval) -> Bounds:
    return Bounds(values.least, values.most)
