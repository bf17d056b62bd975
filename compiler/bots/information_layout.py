"""Says where a game's secrets lie in a state, as plain data that `ismcts.js` reads too."""

from rulewright.compiler.dataflow.effects import stores_of
from rulewright.compiler.dataflow.hidden_information import HiddenSlot, Secrets
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.graph.walk import expressions_of, walk
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import ListType, ThingType
from rulewright.dsl.value_classes import frozen


@frozen
class Hideable:
    """This is a thing that can be hidden, with the slots of who sees it and of its zone. The slot
    of its zone is 0 if it cannot move.

    `depth` is the slot of its place in a shuffled pile, or 0 if no rule can tell that.
    """

    id: int
    look: int
    seen: int
    place: int
    depth: int


@frozen
class ZoneLayout:
    """This is a zone, which takes the ids from `low` to `high`. They lie after the slot `count`."""

    id: int
    low: int
    high: int
    count: int
    ordered: bool


@frozen
class Pointer:
    """These slots name a thing. If it is one of `things`, only those who see it know which."""

    slots: list[int]
    things: list[int]


@frozen
class Local:
    """This is a slot of a secret local, with the values that it can hold."""

    slot: int
    low: int
    high: int


@frozen
class Offer:
    """This is an option: its place among those that were `written`, and which picks are things.

    Those that are `placed` are picked out of a zone, so all can see where they lie.
    """

    written: int
    things: list[bool]
    placed: list[bool]


@frozen
class Frame:
    """A frame is the locals that matter at a choice or call. Slot `link` has the call before."""

    link: int
    live: list[int]
    locals: list[Local]
    pointers: list[Pointer]
    options: list[Offer]


@frozen
class InformationLayout:
    """This is all that a search needs to know of a game's secrets. A seat compares positions by
    what it sees and by the `public` slots, which are those of fields."""

    things: list[Hideable]
    zones: list[ZoneLayout]
    kept: list[HiddenSlot]
    pointers: list[Pointer]
    frames: dict[int, Frame]
    public: list[int]
    initial: list[int]
    everyone: int


def information_layout(secrets: Secrets) -> InformationLayout:
    graph, layout = secrets.graph, secrets.graph.layout
    things = [
        Hideable(
            id_,
            look,
            layout.seen.slot(id_) or 0,
            layout.place.slot(id_) or 0 if id_ in secrets.loose else 0,
            (layout.depth and layout.depth.slot(id_)) or 0,
        )
        for id_, look in secrets.looks.items()
    ]
    zones = [
        ZoneLayout(id_, zone.accepts.start, zone.accepts.stop - 1, zone.count, zone.ordered)
        for id_, zone in layout.zones.items()
        if not secrets.loose.isdisjoint(zone.accepts)
    ]
    fields = [variable for variable in layout.variables if variable.role == "field"]
    frames = {
        at: _frame(secrets, node)
        for at, node in enumerate(graph.nodes)
        if isinstance(node, n.Choose | n.Call)
    }
    return InformationLayout(
        things,
        sorted(zones, key=lambda zone: zone.high - zone.low),
        list(secrets.kept_fields()),
        [pointer for field in fields if (pointer := _pointer(secrets, field))],
        frames,
        [slot for variable in (*fields, layout.place) for slot in _slots(variable)],
        list(graph.initial),
        graph.everyone,
    )


def _frame(secrets: Secrets, node: n.Choose | n.Call) -> Frame:
    rule, hidden, pointers = secrets.graph.rules[node.origin.rule], [], []
    for variable in rule.locals:
        if variable.offset not in node.live:
            continue
        secret, pointer = secrets.is_secret_local(variable, node), _pointer(secrets, variable)
        if not (secret or pointer) or not _is_read(secrets.graph, variable, node):
            continue
        if secret:
            high = 0 if isinstance(variable.type, ListType) else variable.high
            hidden += [Local(slot, min(variable.low, high), high) for slot in _slots(variable)]
        elif pointer:
            pointers.append(pointer)
    options = node.options if isinstance(node, n.Choose) else ()
    written = [id(option.written) for option in options]
    offers = [
        Offer(
            written.index(id(one.written)),
            [isinstance(variable.type, ThingType) for variable, _ in one.picks],
            [_is_from_zones(source) for _, source in one.written.picks],
        )
        for one in options
    ]
    return Frame(rule.link, list(node.live), hidden, pointers, offers)


def _is_from_zones(source: x.Expression) -> bool:
    match source:
        case x.Filter(source=inner) | x.Slice(source=inner) | x.Item(source=inner):
            return _is_from_zones(inner)
        case x.Mapped(item=x.LocalValue(), source=inner) | x.Mapped(item=inner):
            return _is_from_zones(inner)
        case x.Listed():
            return all(map(_is_from_zones, source.items))
        case x.IfElse():
            return _is_from_zones(source.then) and _is_from_zones(source.otherwise)
        case x.Use(phrase=phrase) if phrase.expression and not phrase.modifiers:
            return _is_from_zones(phrase.expression)
        case _:
            return isinstance(source, x.Contents)


def _is_read(graph: Graph, variable: Variable, start: n.Node) -> bool:
    """Locals share slots. The one that is there now is read before it is written."""
    waiting, met = [start], set[int]()
    while waiting:
        node = waiting.pop()
        read = walk(expressions_of(node))
        if any(isinstance(part, e.Load) and part.variable is variable for part in read):
            return True
        after = {at for at, stored in stores_of(node) if variable not in stored}
        waiting += [graph.nodes[at] for at in after - met]
        met |= after
    return False


def _pointer(secrets: Secrets, variable: Variable) -> Pointer | None:
    things = sorted(secrets.hidden_in(variable))
    size_first = isinstance(variable.type, ListType)
    return Pointer(list(_slots(variable))[size_first:], things) if things else None


def _slots(variable: Variable) -> range:
    return range(variable.offset, variable.offset + variable.size)
