"""What a rollout policy goes by: the traits of positions, of options and of things.

Each is named by a checksum of the designer's own names, and never by an id or a slot. So what a
bot learns does not depend on how the cards that it has not read happen to be numbered.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from zlib import crc32

from rulewright.compiler.bots.cues import Cue
from rulewright.compiler.dataflow.hidden_information import Secrets
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Axis, Variable
from rulewright.compiler.wasm.habits import (
    NAME,
    PULL,
    Clock,
    OptionTraits,
    PositionTrait,
    Table,
    ThingTraits,
    book_table,
)
from rulewright.compiler.wasm.rollouts import Item, inventory_table
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.types import ListType, ThingType

MOST_TRAITS = 20
MOST_WITH_CUES = 48
MOST_POINTERS = 24
MOST_ITEMS = 2000
BANDS = 6
"""Into how many bands the values of a wide number fall."""
WEAR = 0.4
"""What a unit of a thing's own clock costs, such as a life point, where a unit of time costs 1."""


def full_name(thing: Thing) -> str:
    """A name that only this thing has, which no other card can change."""
    if thing.parent:
        return f"{full_name(thing.parent)} {thing.parent.parts.index(thing)}"
    return f"{thing.name} {thing.id - (thing.original or thing).id}"


def book_of(
    secrets: Secrets, owners: Mapping[Any, Thing], cues: Sequence[Cue] | None = None
) -> Table:
    """`owners` has the thing in which each answer or reaction is written. A group has `cues`."""
    graph = secrets.graph
    shown = sorted(
        (v for v in graph.layout.variables if v.role == "field" and v.field),
        key=lambda variable: (variable.size, variable.name),
    )
    shown = [v for v in shown if v.field and not secrets.is_secret(v.field)]
    traits = [
        PositionTrait(_name(c.name), c.slot, 0, NAME if c.is_thing else 1) for c in cues or ()
    ]
    traits += [one for v in shown if not secrets.hidden_in(v) for one in _traits(graph, v)]
    traits += _heaps(graph)
    choices, most = {}, MOST_TRAITS if cues is None else MOST_WITH_CUES
    for rule in graph.rules:
        owner = owners.get(rule.source)
        nodes = ((at, node) for at in rule.nodes if isinstance(node := graph.nodes[at], n.Choose))
        for number, (at, node) in enumerate(nodes):
            place = (rule.name, owner and full_name(owner.original or owner), number)
            choices[at] = traits[:most], list(_options(node, place))
    pointers = [
        slot
        for variable in shown
        if isinstance(variable.type, ThingType) and not secrets.hidden_in(variable)
        if variable.size <= MOST_POINTERS
        for slot in range(variable.offset, variable.offset + variable.size)
    ]
    things = [_thing(secrets, thing) for thing in graph.program.things]
    return book_table(graph, choices, things, pointers[:MOST_POINTERS], _clocks(graph, shown))


def inventory_of(graph: Graph) -> Table:
    """Where each thing is, and each field of each thing. Copies have one name."""
    things, items = graph.program.things, list[Item]()
    for variable in graph.layout.variables:
        is_place = variable is graph.layout.place
        is_owned = variable.role == "field" and variable.field and variable.field.owner
        if variable.axes and (is_place or (is_owned and not isinstance(variable.type, ListType))):
            axis = variable.axes[0]
            each = variable.size // max(1, axis.size)
            is_thing = is_place or isinstance(variable.type, ThingType)
            for place, slot in enumerate(range(variable.offset, variable.offset + variable.size)):
                owner = things[axis.first + place // each]
                name = _name(
                    variable.name, owner and full_name(owner.original or owner), place % each
                )
                items.append(Item(name, slot, graph.initial[slot], is_thing))
    return inventory_table(sorted(items, key=lambda item: item.name)[:MOST_ITEMS])


def _name(*parts: object) -> int:
    return crc32(repr(parts).encode()) or 1


def _options(node: n.Choose, place: object) -> Iterator[OptionTraits]:
    written = list(dict.fromkeys(id(option.written) for option in node.options))
    for option in node.options:
        things = tuple(isinstance(variable.type, ThingType) for variable, _ in option.picks)
        yield OptionTraits(_name(place, written.index(id(option.written))), things)


def _traits(graph: Graph, variable: Variable) -> Iterator[PositionTrait]:
    """A track, or a field of whoever is choosing."""
    players = Axis(graph.program.players[0].id, graph.seats)
    if variable.axes and (variable.axes[0] != players or variable.size > BANDS * graph.seats):
        return
    each = variable.size // graph.seats if variable.axes else 1
    if isinstance(variable.type, ThingType):
        kind = variable.type.kind
        bands = [NAME, PULL] if kind.reached or any(t.answers for t in kind.things) else [NAME]
    else:
        bands = [max(1, min(variable.high - variable.low, 60) // BANDS)]
    for place in range(each):
        for band in bands:
            name = _name(variable.name, place, band)
            yield PositionTrait(name, variable.offset + place, each * bool(variable.axes), band)


def _heaps(graph: Graph) -> Iterator[PositionTrait]:
    """How much lies in each zone that is nobody's own, which often tells how late it is."""
    zones = (zone for zone in graph.layout.zones.values() if not zone.thing.parent)
    for zone in sorted(zones, key=lambda zone: (-zone.capacity, zone.thing.name)):
        if zone.thing.kind.ids == range(zone.thing.id, zone.thing.id + 1):
            band = max(1, zone.capacity // (3 * BANDS))
            yield PositionTrait(_name(zone.thing.name), zone.count, 0, band)


def _thing(secrets: Secrets, thing: Thing | None) -> ThingTraits:
    if thing is None:
        return ThingTraits(0, 0)
    name, family = _name(full_name(thing)), _name(full_name(thing.original or thing))
    layout = secrets.graph.layout
    seen, place = layout.seen.slot(thing.id), layout.place.slot(thing.id)
    if thing.id not in secrets.loose or seen is None or place is None:
        return ThingTraits(name, family)
    return ThingTraits(name, family, _name("back", secrets.looks[thing.id]), seen, place)


def _clocks(graph: Graph, variables: list[Variable]) -> Iterator[Clock]:
    for variable in variables:
        if variable.field and variable.field.clock:
            for slot in range(variable.offset, variable.offset + variable.size):
                if variable.axes:
                    yield Clock(slot, -1, WEAR, 0)
                else:
                    yield Clock(slot, graph.initial[slot], 1, 1)
