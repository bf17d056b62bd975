"""Keeps policies from cheating: what the chooser does not know reads as 0, `no` or `nothing`."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import assert_never

from rulewright.compiler.bots.graph_edits import with_operands
from rulewright.compiler.dataflow.hidden_information import Secrets, field_name
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Axis, Table, Variable
from rulewright.dsl.program.entities import Field
from rulewright.dsl.value_classes import evolve, frozen

_FIRST_NAME = 1 << 40
"""Past any name that lowering gave."""


def mask_policy_inputs(secrets: Secrets) -> Graph:
    """The same game, node for node. Only the scores of its options differ."""
    graph, tables = secrets.graph, _MaskTables(secrets)
    nodes = [
        evolve(node, options=tuple(_option(tables, node, option) for option in node.options))
        if isinstance(node, n.Choose)
        else node
        for node in graph.nodes
    ]
    return evolve(graph, nodes=tuple(nodes))


class ChoosersView:
    """Rewrites any value as a policy's scores are rewritten."""

    def __init__(self, secrets: Secrets) -> None:
        self._tables = _MaskTables(secrets)

    def of(self, node: n.Choose, value: e.Expression) -> e.Expression:
        return _masked(self._tables, node, {}, value)


class _MaskTables:
    def __init__(self, secrets: Secrets) -> None:
        self.secrets, self.layout = secrets, secrets.graph.layout
        self.names: Iterator[int] = count(_FIRST_NAME)
        self.functions: dict[e.Function, e.Function] = {}
        self.fields = [field for kind in secrets.graph.program.kinds for field in kind.fields]
        things = len(secrets.graph.program.things)
        self._ids = (Axis(0, things),)
        self._tables: dict[frozenset[int], Table] = {}
        self.owners = Table("owner", self._ids, tuple(map(secrets.owner, range(things))))
        seats = secrets.graph.seats
        self.masks = Table("seat mask", (Axis(1, seats),), tuple(1 << i for i in range(seats)))
        counts = {zone.count for zone in self.layout.zones.values()}
        items = tuple(int(slot not in counts) for slot in range(self.layout.size))
        self.items = Table("holds a thing", (Axis(0, self.layout.size),), items)

    def among(self, things: frozenset[int], thing: e.Expression) -> e.Expression:
        if things not in self._tables:
            marks = tuple(int(id_ in things) for id_ in range(self._ids[0].size))
            self._tables[things] = Table("hidden", self._ids, marks)
        return f.lookup(self._tables[things], thing)

    def named(
        self, value: e.Expression, use: Callable[[e.Expression], e.Expression]
    ) -> e.Expression:
        if f.is_plain(value):
            return use(value)
        name = e.Bound(next(self.names))
        return f.bound([e.Let(name, value)], use(name))


def _option(tables: _MaskTables, node: n.Choose, option: n.Option) -> n.Option:
    picks = {pick: variable for variable, pick in option.picks if isinstance(pick, e.Bound)}
    return evolve(option, scores=tuple(_masked(tables, node, picks, one) for one in option.scores))


def _masked(
    tables: _MaskTables, node: n.Choose, picks: dict[e.Bound, Variable], value: e.Expression
) -> e.Expression:
    everyone = e.Const(tables.secrets.graph.everyone)
    seats = everyone if node.seat is None else f.lookup(tables.masks, node.seat)
    return tables.named(seats, lambda mask: _Masker(tables, mask, node, picks).value(value))


@frozen
class _Masker:
    """Rewrites a score to read only what one of the `seats`, a mask, knows at `pause`."""

    tables: _MaskTables
    seats: e.Expression
    pause: n.Choose
    picks: dict[e.Bound, Variable]

    def value(self, value: e.Expression) -> e.Expression:
        match value:
            case e.Bound() if value in self.picks:
                return self._thing(value, self.tables.secrets.hidden_in(self.picks[value]))
            case e.Load():
                return self._load(value.variable, self._all(value.indices))
            case e.Lookup(table=table):
                field, indices = self._field_of(table), self._all(value.indices)
                if field is None:
                    return e.Lookup(table, indices)
                return self._of_field(field, indices, lambda *at: e.Lookup(table, at))
            case e.Apply():
                given = (self.seats, *self._all(value.arguments))
                return e.Apply(self._function(value.function), given)
            case e.Const() | e.Bound() | e.Binary() | e.Select() | e.Narrow() | e.Bind() | e.Fold():
                return with_operands(value, self.value)
            case _:
                assert_never(value)

    def _all(self, values: Iterable[e.Expression]) -> tuple[e.Expression, ...]:
        return tuple(map(self.value, values))

    def _function(self, function: e.Function) -> e.Function:
        """The same, with the mask of seats as its first parameter."""
        if function not in self.tables.functions:
            seats = e.Bound(next(self.tables.names))
            body = evolve(self, seats=seats, picks={}).value(function.body)
            parameters = (seats, *function.parameters)
            self.tables.functions[function] = e.Function(function.name, parameters, body)
        return self.tables.functions[function]

    def _load(self, variable: Variable, indices: tuple[e.Expression, ...]) -> e.Expression:
        tables, secrets = self.tables, self.tables.secrets

        def read(*at: e.Expression) -> e.Expression:
            return self._thing(e.Load(variable, at), secrets.hidden_in(variable))

        def of_zone(slot: e.Expression) -> e.Expression:
            held = e.Load(variable, (slot,))
            return f.select(f.lookup(tables.items, slot), self._thing(held, secrets.loose), held)

        if variable in (tables.layout.place, tables.layout.seen):
            return tables.named(
                indices[0], lambda thing: self._unless_unseen(thing, secrets.loose, read(thing))
            )
        if variable.role == "zone":
            return tables.named(indices[0], of_zone)
        if variable.field:
            return self._of_field(variable.field, indices, read)
        return f.ZERO if secrets.is_secret_local(variable, self.pause) else read(*indices)

    def _of_field(
        self, field: Field, indices: tuple[e.Expression, ...], read: Callable[..., e.Expression]
    ) -> e.Expression:
        tables, secrets = self.tables, self.tables.secrets
        flag = secrets.revealing(field)
        if secrets.is_secret(field) and not (field.secret and indices):
            return f.select(e.Load(flag), read(), f.ZERO) if flag else f.ZERO
        if not field.secret and not secrets.is_on_face(field):
            return read(*indices)

        def of(owner: e.Expression) -> e.Expression:
            found = read(owner, *indices[1:])
            if field.secret:
                own = f.binary("&", f.lookup(tables.owners, owner), self.seats)
                if flag:
                    own = f.binary("|", own, e.Load(flag, (owner, *indices[1:])))
                found = f.select(f.present(own), found, f.ZERO)
            return self._unless_unseen(owner, secrets.hideable, found)

        return tables.named(indices[0], of)

    def _field_of(self, table: Table) -> Field | None:
        """The field of which this table has a value for each owner."""
        for field in [table.field] if table.field else self.tables.fields:
            ids = kind.ids if (kind := field.owner or field.axis) else range(0)
            by_owner = table.axes[:1] == (Axis(ids.start, len(ids)),)
            if by_owner and field.name == field_name(table.name):
                return field
        return None

    def _thing(self, thing: e.Expression, hidden: frozenset[int]) -> e.Expression:
        if not hidden:
            return thing
        return self.tables.named(thing, lambda it: self._unless_unseen(it, hidden, it))

    def _unless_unseen(
        self, thing: e.Expression, among: frozenset[int], value: e.Expression
    ) -> e.Expression:
        if not among:
            return value
        seen = f.binary("&", f.load(self.tables.layout.seen, thing), self.seats)
        unseen = f.binary("and", self.tables.among(among, thing), f.negated(f.present(seen)))
        return f.select(unseen, f.ZERO, value)
