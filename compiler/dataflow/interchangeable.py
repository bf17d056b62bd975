"""Finds the things that some steps cannot tell apart, such as two lands of different names.

Two things are *interchangeable* if swapping them throughout a position changes nothing that the
steps do, but for the swap. So they must be of one kind, be named together or not at all, and have
the same first value in each field that is read. Nothing may go by the order of their declaration.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import dropwhile
from typing import TypeGuard

from rulewright.compiler.dataflow.call_graph import ids_of
from rulewright.compiler.dataflow.uses import with_all_used
from rulewright.compiler.graph.graph import Graph
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.effects import effects_of
from rulewright.dsl.program.entities import Constant, Holding
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.types import ListType, ThingType, Type
from rulewright.dsl.program.walk import Part, walk

_BLIND_TO_ORDER = (
    *(x.Literal, x.SettingValue, x.LocalValue, x.FieldValue, x.Arithmetic, x.Logic, x.Not),
    *(x.IfElse, x.Use, x.IsKind, x.AsKind, x.PlaceOf, x.HasSeen, x.Answers, x.Allowed),
    *(x.TheEnding, x.HasWon, x.Contains, x.Quantified, x.AllOf, x.Contents, x.Listed),
    *(x.Counting, x.Mapped, x.Mention, x.Wording, x.Deferred),
    *(s.Let, s.Assign, s.ResetField, s.If, s.Repeat, s.Stop, s.StopRepeating, s.Do, s.AsUsual),
    *(s.Cancel, s.Require, s.Choice, s.Option, s.PickAtRandom, s.Draw, s.Shuffle, s.Show),
    *(s.Hide, s.Say, s.Described, s.Quietly, s.DeadEnd, s.Finish),
)
"""What is neither here nor in `_ordered_by` is taken to tell all things apart."""


def interchangeable(
    graph: Graph, steps: s.Block, read: Iterable[x.Expression] = ()
) -> list[list[int]]:
    """The ids in each class of two or more. `read` is what is asked when the steps are done."""
    program = graph.program
    # Where depths are kept, even a move may have to ask chance.
    later = dropwhile(lambda step: not (graph.layout.depth or _may_pause(program, step)), steps)
    parts = list(_reached(program, *later, *read))
    marks = _marks(program, parts)
    apart = {id_ for part in parts for ids in _ordered_by(program, part) for id_ in ids}
    chooses = any(isinstance(part, s.Choice) for part in parts)
    classes: defaultdict[Hashable, list[int]] = defaultdict(list)
    for thing in filter(None, program.things):
        if thing.id not in apart and not (thing.parts or thing.parent or thing.kind.holding):
            # Copies are offered as one choice, so a random choice tells them from their like.
            name = (thing.original or thing) if chooses else None
            classes[thing.kind, name, *marks[thing.id]].append(thing.id)
    players = {player.id for player in program.players}
    return [ids for ids in classes.values() if len(ids) > 1 and ids[0] not in players]


def _reached(program: Program, *roots: Part) -> Iterator[Part]:
    """Every part of these, and of the rules and conditions that they may use."""
    answers = dict.fromkeys(one for thing in program.things if thing for one in thing.answers)
    return with_all_used(walk(*roots), answers=answers)


def _may_pause(program: Program, step: s.Step) -> bool:
    """What runs before the first pause may tell things apart, since the position then shows it."""
    steps = (part for part in _reached(program, step) if isinstance(part, s.Step))
    return any(effects_of(one).waits_for for one in steps)


def _marks(program: Program, parts: list[Part]) -> defaultdict[int, list[Hashable]]:
    """For each thing, all that is said of it in particular."""
    marks: defaultdict[int, list[Hashable]] = defaultdict(list)

    def named(where: Hashable, ids: Iterable[int]) -> None:
        for id_, times in Counter(ids).items():
            marks[id_].append((where, times))

    lists = [part for part in parts if isinstance(part, x.Listed)]
    for listed in lists:
        named(id(listed), (item.value for item in listed.items if _is_name(item)))
    # One name may stand in several places, so its places in lists are counted off from all.
    alone = Counter(part.value for part in parts if _is_name(part))
    alone -= Counter(item.value for listed in lists for item in listed.items if _is_name(item))
    for id_ in alone:
        named(id_, [id_])
    for setting in {part.setting for part in parts if isinstance(part, x.SettingValue)}:
        named(setting, _things_in(setting.value, setting.type))
    for field in dict.fromkeys(part.field for part in parts if isinstance(part, x.FieldValue)):
        for owner in field.owner.ids if field.owner else [0]:
            for index in field.axis.ids if field.axis else [0]:
                value = field.initial(owner, index)
                key = id(value) if field.deferred else value
                marks[owner].append((field, index, key))
                marks[index].append((field, owner, key))
                named((field, owner, index), _things_in(value, field.type))
    events = {part.phrase for part in parts if isinstance(part, s.Do | x.Allowed)}
    events |= {part.event for part in parts if isinstance(part, x.Answers)}
    for thing in filter(None, program.things):
        marks[thing.id] += (answer for answer in thing.answers if answer.event in events)
    return marks


def _ordered_by(program: Program, part: Part) -> Iterator[range]:
    """The things on whose order of declaration this part may depend."""
    match part:
        case x.Item() | x.Slice() | x.Best() | s.ForEach() | x.Filter(stops=True):
            yield from _listed_in_order(program, part.source)
        case s.MoveTo(things=things, zone=zone):
            holdings = _holdings(program, zone) if zone else ()
            if any(h.order == "ordered" or (h.shuffled and part.under) for h in holdings):
                yield from _listed_in_order(program, things)
        case x.Compare(operator=operator, left=left):
            if operator not in ("==", "!=") and isinstance(left.type, ThingType):
                yield ids_of(program, left.type)
        case x.Total(operator=operator, source=source):
            if operator != "count" and isinstance(_item(source.type), ThingType):
                yield ids_of(program, source.type)
        case x.Filter():
            pass
        case _ if not isinstance(part, _BLIND_TO_ORDER):
            yield range(len(program.things))


def _listed_in_order(program: Program, source: x.Expression) -> Iterator[range]:
    """The things whose order of declaration may show in the order of a list."""
    match source:
        case _ if not isinstance(source.type, ListType) or isinstance(source, x.Counting):
            pass
        case x.Filter() | x.Slice():
            yield from _listed_in_order(program, source.source)
        case x.Mapped():
            yield from _listed_in_order(program, source.source)
            yield from _listed_in_order(program, source.item)
        case x.Contents():
            if any(one.order == "unordered" for one in _holdings(program, source.zone)):
                yield ids_of(program, source.type)
        case x.Listed():
            yield from (range(one.value, one.value + 1) for one in source.items if _is_name(one))
            yield from (ids for item in source.items for ids in _listed_in_order(program, item))
        case x.AllOf() | x.FieldValue():
            if isinstance(source.type.item, ThingType):
                yield ids_of(program, source.type)
        case _:
            yield range(len(program.things))


def _holdings(program: Program, zone: x.Expression) -> list[Holding]:
    """How each zone that this may stand for keeps its things."""
    ids = [zone.value] if isinstance(zone, x.Literal) else ids_of(program, zone.type)
    zones = filter(None, (program.things[id_] for id_ in ids))
    return [one.kind.holding for one in zones if one.kind.holding]


def _things_in(value: Constant, type_: Type) -> tuple[int, ...]:
    if not isinstance(_item(type_), ThingType):
        return ()
    return (value,) if isinstance(value, int) else value if isinstance(value, tuple) else ()


def _is_name(part: Part) -> TypeGuard[x.Literal]:
    return isinstance(part, x.Literal) and isinstance(part.type, ThingType)


def _item(type_: Type) -> Type:
    return type_.item if isinstance(type_, ListType) else type_
