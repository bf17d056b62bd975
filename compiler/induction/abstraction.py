"""What one proof follows of a game. All else may have any value at any time."""

from collections.abc import Iterable

from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Axis, Variable
from rulewright.compiler.graph.walk import walk
from rulewright.compiler.induction.store import is_contents
from rulewright.dsl.value_classes import evolve, frozen

MOST_FOLLOWED = 16
"""With no more things than this in the zones, each is followed."""
SMALL_STATE = 120
"""A game with no more slots than this is followed whole, if nothing less will do."""
MOST_POINTERS = 8
MOST_VALUES = 12


@frozen
class Abstraction:
    """Of the things that are `loose`, only one is followed, which stands for any of them. Of those
    that are `ignored` none is, and they never share a zone with any others. Some loose things may
    be `pieces`, of which one more is followed."""

    variables: frozenset[Variable]
    loose: frozenset[int]
    ignored: frozenset[int] = frozenset()
    pieces: range = range(0)


def read_by(graph: Graph, expressions: Iterable[e.Expression]) -> frozenset[Variable]:
    """The variables of the game that they read. To read a zone is to read where things are."""
    read = (x for x in variables_in(expressions) if x.role != "local")
    return frozenset(graph.layout.place if is_contents(graph, x) else x for x in read)


def coarse(graph: Graph, expressions: list[e.Expression]) -> Abstraction:
    """What some expressions read and name, with the small tracks and the few that name things."""
    pointers = (x for x in _naming(graph) if x.size <= MOST_POINTERS)
    tracks = (
        x
        for x in graph.layout.variables
        if (x.field or x.role == "flow") and not x.axes and x.high - x.low < MOST_VALUES
    )
    loads = (x for x in walk(expressions) if isinstance(x, e.Load) and x.variable.role == "zone")
    named = {
        index.value
        for load in loads
        for index in load.indices
        if isinstance(index, e.Const) and not is_contents(graph, load.variable)
    }
    return Abstraction(read_by(graph, expressions).union(pointers, tracks), _loose(graph, named))


def fine(graph: Graph, expressions: list[e.Expression]) -> Abstraction:
    """With all that names a thing too, and each thing that has fields that change."""
    if graph.layout.size <= SMALL_STATE:
        return whole(graph)
    axes = [axis for variable in graph.layout.variables if variable.field for axis in variable.axes]
    stateful = {id for axis in axes for id in _ids(axis)}
    variables = coarse(graph, expressions).variables.union(_naming(graph), [graph.layout.place])
    return Abstraction(variables, _loose(graph, stateful))


def narrowed(graph: Graph, abstraction: Abstraction, slots: set[int]) -> Abstraction:
    """It ignores the things that can never meet, in a zone, one that these slots speak of."""
    layout = graph.layout
    rows = (layout.place, layout.seen)
    kept = {id for x in rows for id in _ids(x.axes[0]) if x.slot(id) in slots}
    for zone in layout.zones.values():
        if zone.count in slots or zone.start in slots:
            kept.update(zone.accepts)
    groups = {zone.accepts for zone in layout.zones.values()}
    while meeting := {group for group in groups if not kept.isdisjoint(group)}:
        kept.update(*meeting)
        groups -= meeting
    ignored = frozenset[int]().union(*groups)
    return evolve(abstraction, loose=abstraction.loose - ignored, ignored=ignored)


def whole(graph: Graph) -> Abstraction:
    every = (x for x in graph.layout.variables if x.role != "local" and not is_contents(graph, x))
    return Abstraction(frozenset(every), frozenset())


def _ids(axis: Axis) -> range:
    return range(axis.first, axis.first + axis.size)


def _naming(graph: Graph) -> list[Variable]:
    return [x for x in graph.layout.variables if x.field and holds_things(x)]


def _loose(graph: Graph, followed: set[int]) -> frozenset[int]:
    movable = {thing for zone in graph.layout.zones.values() for thing in zone.accepts}
    is_worth_it = len(movable) > MOST_FOLLOWED and len(movable - followed) > 1
    return frozenset(movable - followed if is_worth_it else ())
