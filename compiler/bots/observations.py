"""The game, with a running checksum of all that some seats have observed.

Two games look the same to those seats, up to now, if the checksum was the same after each move.
What is observed in one move is added up, since the order of it may depend on what is hidden.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from zlib import crc32

from rulewright.compiler.bots.graph_edits import ONWARD, with_nodes, with_variable
from rulewright.compiler.dataflow.hidden_information import Secrets
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import Axis, Table, Variable
from rulewright.dsl.program.arithmetic import wrap
from rulewright.dsl.program.steps import PickAtRandom
from rulewright.dsl.program.types import ListType, ThingType, Type
from rulewright.dsl.value_classes import evolve

_FIRST_NAME = 1 << 41
"""Past any name that lowering gave."""
_MIXER = e.Const(wrap(0x9E3779B1))


class Observations:
    """Has the `graph` in which `observed` is the checksum for the mask of seats in `watchers`."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets, self._layout, self._names = secrets, secrets.graph.layout, count(_FIRST_NAME)
        graph, self.watchers = with_variable(secrets.graph, "watchers", 0)
        graph, self.observed = with_variable(graph, "observed", 0)
        graph, self._held = with_variable(graph, "held", 0)
        things = range(len(graph.program.things))
        self._ids = (Axis(0, len(things)),)
        self._backs: dict[frozenset[int], Table] = {}
        self._keepers = Table("keeper", self._ids, tuple(map(secrets.owner, things)))
        self.graph = with_nodes(graph, self._nodes)

    def _nodes(self, node: n.Node) -> Sequence[n.Node]:
        origin, held = n.Origin(node.origin.rule, node.origin.span), e.Load(self._held)
        match node:
            case n.Move() | n.Reveal() if self._secrets.hideable:
                return (
                    n.Set(origin, self._held, (), node.thing, ONWARD),
                    self._note(origin, self._sighting("before", held), ONWARD),
                    evolve(node, thing=held, next=ONWARD),
                    self._note(origin, self._sighting("after", held), ONWARD),
                    n.Set(origin, self._held, (), f.ZERO, node.next),
                )
            case n.Move():
                moved = self._checksum("moved", node.thing, node.zone or f.ZERO)
                return self._note(origin, moved, ONWARD), node
            case n.Set() if node.variable.field and node.variable.role == "field":
                return self._note(origin, self._change(node), ONWARD), node
            case n.Say() if node.message:
                told = self._if_among(node.audience, self._message(node.message))
                return self._note(origin, told, ONWARD), node
            case n.Chance(secret=False) if isinstance(node.origin.step, PickAtRandom):
                came = self._checksum("came up", self._stored(node.target))
                return evolve(node, next=ONWARD), self._note(origin, came, node.next)
            case n.Choose():
                options = (evolve(o, next=i * ONWARD) for i, o in enumerate(node.options, 1))
                return (
                    self._note(origin, self._prospect(node), ONWARD),
                    evolve(node, options=tuple(options)),
                    *(self._on_taking(node, option) for option in node.options),
                )
            case _:
                return (node,)

    def _on_taking(self, node: n.Choose, option: n.Option) -> n.Node:
        """All see a choice, unless it is secret."""
        name = (option.written.name, _words(option.label))
        picks = (self._stored(variable) for variable, _ in option.picks)
        taken = self._checksum(name, *picks)
        if node.secret:
            taken = self._if_among(self._chooser(node), taken)
        return self._note(n.Origin(node.origin.rule, node.origin.span), taken, option.next)

    def _note(self, origin: n.Origin, checksum: e.Expression, following: n.NodeId) -> n.Node:
        total = f.binary("+", e.Load(self.observed), checksum)
        return n.Set(origin, self.observed, (), total, following)

    def _sighting(self, moment: str, thing: e.Expression) -> e.Expression:
        """A thing, or else its back, in its place. Of one that is not loose, only a face tells."""
        secrets, layout = self._secrets, self._layout
        shown = self._appearance(thing, secrets.hideable)
        return self._checksum(moment, shown, f.load(layout.place, thing))

    def _change(self, node: n.Set) -> e.Expression:
        secrets, field = self._secrets, node.variable.field
        assert field is not None
        value = self._appearance(node.value, secrets.hidden_in(node.variable))
        keys = (self._appearance(index, secrets.hideable) for index in node.indices)
        changed = self._checksum(field.name, value, *keys)
        owner = node.indices[0] if node.indices else f.ZERO
        if secrets.is_on_face(field) or (field.owner and secrets.loose & set(field.owner.ids)):
            changed = f.select(self._is_unseen(owner, secrets.hideable), f.ZERO, changed)
        if field.secret:
            return self._if_among(f.lookup(self._keepers, owner), changed)
        return f.ZERO if secrets.is_secret(field) else changed

    def _prospect(self, node: n.Choose) -> e.Expression:
        """What a chooser is asked and offered, and the order of what lies in ordered zones."""
        offers = (
            e.Comprehension(option.clauses, self._checksum("offer", *self._picks(option)))
            for option in node.options
        )
        asked = self._message(node.prompt) if node.prompt else f.ZERO
        own = f.binary("+", asked, e.Fold("sum", tuple(offers)))
        return f.combined("+", [self._if_among(self._chooser(node), own), *self._rows()])

    def _rows(self) -> Iterator[e.Expression]:
        layout = self._layout
        slots = next((v for v in layout.variables if v.name == "zones" and v.role == "zone"), None)
        for zone in layout.zones.values():
            if slots and zone.ordered and not self._secrets.loose.isdisjoint(zone.accepts):
                slot = e.Bound(next(self._names))
                stop = f.plus(f.load(slots, e.Const(zone.count)), zone.start)
                there = self._appearance(e.Load(slots, (slot,)), self._secrets.loose)
                clauses = (e.For(slot, e.Const(zone.start), stop),)
                yield e.Fold("sum", (e.Comprehension(clauses, self._checksum("row", there, slot)),))
        if layout.depth:
            card, axis = e.Bound(next(self._names)), layout.depth.axes[0]
            depth = e.Load(layout.depth, (card,))
            clauses_ = (
                e.For(card, e.Const(axis.first), e.Const(axis.first + axis.size)),
                e.When(f.present(depth)),
                e.When(f.negated(self._is_unseen(card, self._secrets.loose))),
            )
            yield e.Fold("sum", (e.Comprehension(clauses_, self._checksum("depth", card, depth)),))

    def _message(self, message: n.Message) -> e.Expression:
        values = []
        for told in message.values:
            if isinstance(told, n.MessageArgument):
                hidden = self._hideable_in(told.type)
                if isinstance(told.value, tuple):
                    items = (
                        evolve(part, item=self._checksum(0, self._appearance(part.item, hidden)))
                        for part in told.value
                    )
                    value: e.Expression = e.Fold("sum", tuple(items))
                else:
                    value = self._appearance(told.value, hidden)
                values.append(self._if_among(told.knowers, value) if told.knowers else value)
        return self._checksum(_words(message), *values)

    def _hideable_in(self, type_: Type) -> frozenset[int]:
        item = type_.item if isinstance(type_, ListType) else type_
        ids = item.kind.ids if isinstance(item, ThingType) else ()
        return self._secrets.hideable.intersection(ids)

    def _picks(self, option: n.Option) -> Iterator[e.Expression]:
        return (self._appearance(pick, self._secrets.hidden_in(v)) for v, pick in option.picks)

    def _stored(self, variable: Variable) -> e.Expression:
        return self._appearance(e.Load(variable), self._secrets.hidden_in(variable))

    def _chooser(self, node: n.Choose) -> e.Expression:
        graph = self._secrets.graph
        masks = Table(
            "seat mask", (Axis(1, graph.seats),), tuple(1 << i for i in range(graph.seats))
        )
        return e.Const(graph.everyone) if node.seat is None else f.lookup(masks, node.seat)

    def _if_among(self, seats: e.Expression, value: e.Expression) -> e.Expression:
        return f.select(f.present(f.binary("&", seats, e.Load(self.watchers))), value, f.ZERO)

    def _is_unseen(self, thing: e.Expression, among: frozenset[int]) -> e.Expression:
        seen = f.binary("&", f.load(self._layout.seen, thing), e.Load(self.watchers))
        is_among = f.present(f.lookup(self._back_table(among), thing))
        return f.binary("and", is_among, f.negated(f.present(seen)))

    def _appearance(self, value: e.Expression, hidden: frozenset[int]) -> e.Expression:
        """The value itself or, if it is one of `hidden` and is not seen, the number of its back."""
        if not hidden:
            return value
        name = e.Bound(next(self._names))
        back = f.lookup(self._back_table(hidden), name)
        return e.Bind(name, value, f.select(self._is_unseen(name, hidden), back, name))

    def _back_table(self, among: frozenset[int]) -> Table:
        if among not in self._backs:
            looks, ids = self._secrets.looks, range(self._ids[0].size)
            backs = tuple(-1 - looks[id_] if id_ in among else 0 for id_ in ids)
            self._backs[among] = Table("back", self._ids, backs)
        return self._backs[among]

    def _checksum(self, name: object, *values: e.Expression) -> e.Expression:
        """The graph has no shifts, so each value is mixed in by squaring."""
        total: e.Expression = e.Const(wrap(crc32(repr(name).encode())))
        for value in values:
            x = e.Bound(next(self._names))
            mixed = f.binary("*", f.binary("+", total, value), _MIXER)
            squared = e.Binary("*", x, e.Binary("|", x, f.ONE))
            total = e.Bind(x, mixed, e.Binary("+", squared, e.Binary("/", x, e.Const(1 << 15))))
        return total


def _words(message: n.Message | None) -> str:
    return message.text.versions[0].written if message else ""
