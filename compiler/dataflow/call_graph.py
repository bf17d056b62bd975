"""The call graph: which rules can run, which each one calls, and what their steps may change."""

from collections.abc import Iterable

from attrs import Factory, define

from rulewright.compiler.dataflow.effects import calls_in, effects_in, effects_of, steps_in
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.interventions import changed_holes
from rulewright.dsl.program.rules import Answer, Circle, Phrase, Reaction
from rulewright.dsl.program.types import ListType, ThingType, Type

Routine = Phrase | Answer | Reaction
"""Whatever becomes a rule of the graph."""


@define
class CallGraph:
    """What lowering must know of the whole program before it begins.

    `routines` has each one that can run, with those that it calls. It comes after all of them,
    unless they are in one of the `circles`, which has the routines that lead back to each other.
    `entering` has the phrases that are called from outside their circles.
    `answering` has the ids of the things that answer an event, by the answers that they give.
    `sources` has what each local may be given: a list stands for its items if the local is none.
    `stops` has the steps that stop a phase from outside its own body, and `moving` the routines
    that may move something. `arranged` has the lists whose order a player chooses.
    `cancelling` has the routines that may cancel a use that began outside them, and
    `changed_holes` the holes of phrases that a `before` reaction may change.
    """

    answering: dict[Phrase, dict[tuple[Answer, ...], list[int]]] = Factory(dict)
    routines: dict[Routine, list[Routine]] = Factory(dict)
    assigned: set[Field] = Factory(set)
    changing: set[x.Local] = Factory(set)
    sources: dict[x.Local, list[x.Expression]] = Factory(dict)
    stops: list[s.Stop] = Factory(list)
    moving: set[Routine] = Factory(set)
    hidden: list[range] = Factory(list)
    circles: dict[Circle, list[Routine]] = Factory(dict)
    entering: set[Phrase] = Factory(set)
    met: set[Routine] = Factory(set)
    cancelling: set[Routine] = Factory(set)
    changed_holes: dict[x.Local, Phrase] = Factory(dict)
    has_cancel: bool = False
    gives_way: bool = False
    arranged: set[x.Local] = Factory(set)


def build_call_graph(program: Program, entries: Iterable[s.Block]) -> CallGraph:
    """The call graph of `play` and of some other `entries`, such as the lines of examples."""
    found = CallGraph()
    found.assigned.update(program.campaign.asked, (one.record for one in program.campaign.handed))
    if program.clues and program.clues.gifts:
        found.assigned.add(program.clues.known)
    for thing in program.things:
        for event in dict.fromkeys(answer.event for answer in thing.answers) if thing else ():
            assert thing is not None
            answers = tuple(answer for answer in thing.answers if answer.event is event)
            found.answering.setdefault(event, {}).setdefault(answers, []).append(thing.id)
    if program.play is not None:
        _visit(program, found, program.play)
    for block in entries:
        _read(program, found, block, None)
    size = -1
    while found.circles and size < (size := len(found.moving) + len(found.cancelling)):
        for routine in found.routines:
            _summarize(found, routine)
    return found


def circle_of(routine: Routine) -> Circle | None:
    """A reaction or an answer is in its phrase's circle only if it calls back into it."""
    if isinstance(routine, Phrase):
        return routine.circle
    circle = (routine.event if isinstance(routine, Answer) else routine.phrase).circle
    calls = calls_in(steps_in(routine.body)) if circle else ()
    return circle if any(call.phrase.circle is circle for call in calls) else None


def called_in(block: s.Block) -> list[Routine]:
    return [call.phrase for call in calls_in(steps_in(block))]


def moves_things(found: CallGraph, block: s.Block) -> bool:
    """Whether a block, or a routine that it calls, may move something."""
    return any(
        effects.moves_things or any(call.phrase in found.moving for call in effects.calls)
        for effects in effects_in(steps_in(block))
    )


def parameters_of(routine: Routine) -> tuple[x.Local, ...]:
    return routine.event.parameters if isinstance(routine, Answer) else routine.parameters


def ids_of(program: Program, type_: Type) -> range:
    """The things that a value of this type, or an item of it, may be."""
    item = type_.item if isinstance(type_, ListType) else type_
    return item.kind.ids if isinstance(item, ThingType) else range(1, len(program.things))


def _visit(program: Program, found: CallGraph, routine: Routine) -> None:
    if routine in found.met:
        return
    found.met.add(routine)
    called = _read(program, found, routine.body, routine)
    if isinstance(routine, Phrase):
        for reaction in routine.reactions:
            for own, given in zip(reaction.parameters, routine.parameters, strict=True):
                found.sources[own] = [x.LocalValue(given, given.type)]
            found.changed_holes |= dict.fromkeys(changed_holes(reaction).values(), routine)
        answers = (answer for group in found.answering.get(routine, ()) for answer in group)
        attached: list[Routine] = [*routine.reactions, *answers]
        for other in attached:
            _visit(program, found, other)
        called += attached
    found.routines[routine] = called
    if circle := circle_of(routine):
        found.circles.setdefault(circle, []).append(routine)
    _summarize(found, routine)


def _summarize(found: CallGraph, routine: Routine) -> None:
    """Notes whether a routine may move or cancel, by what is known so far of those it calls."""
    called = found.routines[routine]
    if moves_things(found, routine.body) or not found.moving.isdisjoint(called):
        found.moving.add(routine)
    passed_on = (
        one for one in called if not (isinstance(one, Reaction) and one.timing == "before")
    )
    cancels = any(effects.cancels for effects in effects_in(steps_in(routine.body)))
    if cancels or not found.cancelling.isdisjoint(passed_on):
        found.cancelling.add(routine)


def _read(
    program: Program, found: CallGraph, block: s.Block, within: Routine | None
) -> list[Routine]:
    called: list[Routine] = []
    given: list[tuple[x.Local, x.Expression]] = []
    for step in steps_in(block):
        effects = effects_of(step)
        for target in effects.changed:
            if isinstance(target, x.LocalValue):
                found.changing.add(target.local)
            else:
                found.assigned.add(target.field)
        given += effects.binds
        found.has_cancel |= effects.cancels
        found.gives_way |= isinstance(step, s.AsUsual)
        found.hidden += (ids_of(program, things.type) for things in effects.hides)
        for call in effects.calls:
            given += zip(call.phrase.parameters, call.arguments, strict=True)
            called.append(call.phrase)
            if call.phrase.circle and call.phrase.circle is not (within and circle_of(within)):
                found.entering.add(call.phrase)
        if isinstance(step, s.Stop) and step.phase not in (None, within):
            found.stops.append(step)
        if isinstance(step, s.Choice) and step.several and step.several.manner == "sequence":
            found.arranged.add(step.several.local)
    for local, source in given:
        found.sources.setdefault(local, []).append(source)
    for routine in called:
        _visit(program, found, routine)
    return called
