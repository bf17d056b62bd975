"""A goal is a condition that games are watched for, as one expression of the graph."""

from functools import reduce
from typing import Literal

from rulewright.compiler.dataflow.concealment import first_in_sight, keeper_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import ENDING, WINNERS
from rulewright.dsl.program.claims import Claim
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.value_classes import frozen


@frozen(eq=False)
class Goal:
    """A `breach` is an `always` or a `never` failing, and a `wish` a `possible` or a challenge.

    A thing whose kind does not say when it is `reached` is watched for coming `into play`.
    One goal stands for all the copies of a thing, and any of them meets it.
    """

    sort: Literal["ending", "win", "breach", "wish", "reached", "into play"]
    subject: Entity
    condition: e.Expression


def goals_of(graph: Graph, things: bool) -> list[Goal]:
    program = graph.program
    ending, winners = _header(graph, ENDING), _header(graph, WINNERS)
    goals = [Goal("win", program.root, e.Binary("!=", winners, e.Const(0)))]
    for thing in program.standard["ending"].things:
        goals.append(Goal("ending", thing, e.Binary("==", ending, e.Const(thing.id))))
    goals += [_stated(claim, condition, ending) for claim, condition in graph.claims.items()]
    pieces = (program.standard["card"], program.standard["token"])
    copies: dict[object, list[Thing]] = {}
    for one in filter(None, program.things if things else ()):
        copies.setdefault(_declaration(one), []).append(one)
    for alike in copies.values():
        first = alike[0]
        if first.id in graph.reached:
            goals.append(Goal("reached", first, _any([graph.reached[one.id] for one in alike])))
        elif any(map(first.kind.is_a, pieces)):
            touched = [found for one in alike if (found := _touched(graph, one))]
            goals += [Goal("into play", first, _any(touched))] if touched else []
    return goals


def _declaration(thing: Thing) -> object:
    """The same for the copies of a thing, and for the same part of each."""
    whole = thing.parent
    while whole is not None and whole.original is None:
        whole = whole.parent
    if whole is None or thing.parent is None:
        return thing.original or thing
    return thing.span, thing.letter, _declaration(thing.parent)


def _any(conditions: list[e.Expression]) -> e.Expression:
    if len(conditions) == 1:
        return conditions[0]
    half = len(conditions) // 2
    return e.Binary("or", _any(conditions[:half]), _any(conditions[half:]))


def _header(graph: Graph, slot: int) -> e.Expression:
    return e.Load(
        next(v for v in graph.layout.variables if v.role == "header" and v.offset == slot)
    )


def _stated(claim: Claim, condition: e.Expression, ending: e.Expression) -> Goal:
    if claim.role == "always":
        return Goal("breach", claim, e.Binary("==", condition, e.Const(0)))
    if claim.role == "challenge":
        return Goal("wish", claim, e.Binary("and", e.Binary("!=", ending, e.Const(0)), condition))
    return Goal("breach" if claim.role == "never" else "wish", claim, condition)


def _touched(graph: Graph, thing: Thing) -> e.Expression | None:
    """It has been moved, shown or changed, or a player has had it from the start."""
    layout, zone = graph.layout, first_in_sight(graph.program).get(thing)
    if zone and keeper_of(graph.program, zone):
        return e.Const(1)
    own = [v for v in layout.variables if v.field and v.field.owner and len(v.axes) == 1]
    changes: list[e.Expression] = [
        e.Binary("!=", e.Load(variable, (e.Const(thing.id),)), e.Const(graph.initial[slot]))
        for variable in (layout.place, layout.seen, *own)
        if (slot := variable.slot(thing.id)) is not None
    ]
    return reduce(lambda a, b: e.Binary("or", a, b), changes) if changes else None
