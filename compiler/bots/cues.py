"""Works out, before each choice, the figures that a player would glance at and no field holds.

They are how a comparison on the way to a victory stands, what a track names, and what lies in the
players' own zones. Each is read as a policy would read it, so none tells the chooser a secret.
"""

from collections.abc import Iterator, Mapping, Sequence

from rulewright.compiler.bots.graph_edits import ONWARD, with_nodes, with_variable
from rulewright.compiler.bots.observation_mask import ChoosersView
from rulewright.compiler.dataflow.hidden_information import Secrets
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Axis, Table, Zone
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.value_classes import frozen

MOST_CUES = 20
WIDEST = 8
"""A figure that is further from 0 than this counts as this."""
_SLOT = e.Bound(-1 << 20)


@frozen
class Cue:
    """A figure, or else a thing, which lies in a `slot` whenever the game waits for a choice."""

    name: str
    slot: int
    is_thing: bool


def with_cues(graph: Graph, margins: Mapping[str, e.Expression]) -> tuple[Graph, list[Cue]]:
    """`margins` are the comparisons, by name."""
    secrets = Secrets(graph)
    view, tracks = ChoosersView(secrets), dict(_tracks(secrets))

    def figures(seat: e.Expression) -> dict[str, e.Expression]:
        found = {**margins, **dict(_holdings(graph, seat))}
        within = (f.binary("min", one, e.Const(WIDEST)) for one in found.values())
        return dict(zip(found, (f.binary("max", v, e.Const(-WIDEST)) for v in within), strict=True))

    if not (names := [*tracks, *figures(f.ONE)][:MOST_CUES]):
        return graph, []
    cued, variable = with_variable(graph, "cues", [0] * len(names))

    def replacement(node: n.Node) -> Sequence[n.Node]:
        if not isinstance(node, n.Choose):
            return (node,)
        origin, values = n.Origin(node.origin.rule, node.origin.span), figures(node.seat or f.ZERO)
        seen = (view.of(node, (tracks | values)[name]) for name in names)
        noted = (n.Set(origin, variable, (e.Const(i),), v, ONWARD) for i, v in enumerate(seen))
        return *noted, node

    cues = [Cue(name, variable.offset + i, name in tracks) for i, name in enumerate(names)]
    return with_nodes(cued, replacement), cues


def _tracks(secrets: Secrets) -> Iterator[tuple[str, e.Expression]]:
    """Those that may name an unseen thing, and so cannot be read as they are."""
    for variable in sorted(secrets.graph.layout.variables, key=lambda variable: variable.name):
        is_track = variable.role == "field" and not variable.axes
        if is_track and isinstance(variable.type, ThingType) and secrets.hidden_in(variable):
            yield variable.name, e.Load(variable)


def _holdings(graph: Graph, seat: e.Expression) -> Iterator[tuple[str, e.Expression]]:
    """Of each zone that every player has: how much lies in the chooser's, how much in them all, and
    what each figure on the chooser's cards adds up to."""
    layout, players = graph.layout, graph.program.players
    slots = next((v for v in layout.variables if v.name == "zones" and v.role == "zone"), None)
    rows: dict[str, list[Zone]] = {}
    for zone in layout.zones.values():
        if zone.thing.parent in players:
            rows.setdefault(zone.thing.kind.name, []).append(zone)
    for name, zones in sorted(rows.items()):
        if not slots or len(zones) != graph.seats:
            continue
        own = f.lookup(Table(name, (Axis(1, graph.seats),), tuple(z.count for z in zones)), seat)
        yield f"own {name}", f.load(slots, own)
        if graph.seats > 1:
            yield f"all {name}", f.combined("+", [f.load(slots, e.Const(z.count)) for z in zones])
        first = f.plus(own, zones[0].start - zones[0].count)
        each = e.For(_SLOT, first, f.binary("+", first, f.load(slots, own)))
        for table in _figures(graph, zones[0].accepts):
            figure = f.lookup(table, f.load(slots, _SLOT))
            yield f"{table.name} in {name}", e.Fold("sum", (e.Comprehension((each,), figure),))


def _figures(graph: Graph, ids: range) -> Iterator[Table]:
    """The numbers that are printed on some things, where they are not the same on all."""
    changing = {variable.field for variable in graph.layout.variables}
    for field in graph.program.thing(ids.start).kind.all_fields() if ids else ():
        owner = field.owner
        is_plain = isinstance(field.type, NumberType) and not (field.axis or field.derived)
        if is_plain and owner and field not in changing:
            values = {id_: field.initial(id_) for id_ in owner.ids}
            numbers = tuple(one if isinstance(one, int) else 0 for one in values.values())
            if len({values.get(id_) for id_ in ids}) > 1:
                yield Table(field.name, (Axis(owner.ids.start, len(owner.ids)),), numbers, field)
