"""Words rule faults in the designer's terms, with the moves that led there."""

from collections.abc import Sequence
from typing import assert_never

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import (
    AT,
    DETAIL,
    FAULT,
    MOST_PASSES,
    MOST_WORK,
    FaultKind,
    Overrun,
    State,
)
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.choice_labels import label_of
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.limits import DEEPEST_CIRCLE
from rulewright.dsl.program import steps
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.types import NUMBER

MOVES_SHOWN = 10


class NotAlone(WrongCall):
    """A ruleset is made to be used, so a fault in playing it alone is no error of its rules."""

    def __init__(self, graph: Graph, fault: Diagnostic) -> None:
        super().__init__(
            Message(
                "faults.not-alone",
                name=graph.program.root.name,
                problem=fault.problem,
                file=fault.span.file,
                line=fault.span.line,
            )
        )


def fault_diagnostic(graph: Graph, state: State, moves: Sequence[int] = ()) -> Diagnostic:
    """`state` has a fault, and `moves` lead to it from the start of the game."""
    node, kind = graph.nodes[state[AT]], FaultKind(state[FAULT])
    message, hint = fault_words(graph, node, kind, state[DETAIL])
    machine = Machine(graph)
    told = _retold(machine, moves, Localizer(graph.program, "en"), max(0, len(moves) - MOVES_SHOWN))
    notes = [
        Message("faults.move", number=number, move=words)
        for number, words in enumerate(told, len(moves) - len(told) + 1)
    ]
    if notes:
        notes.insert(0, Message("faults.last-moves" if len(told) < len(moves) else "faults.moves"))
    callers = dict.fromkeys(call.origin.span for call in machine.faulted_in if call.origin.step)
    callers.pop(node.origin.span, None)
    related = tuple(Related(span, Message("faults.reached-from")) for span in list(callers)[:3])
    return Diagnostic("rule-fault", message, node.origin.span, "error", hint, tuple(notes), related)


def _retold(
    machine: Machine, moves: Sequence[int], localizer: Localizer, skipped: int
) -> list[Message]:
    state, told = machine.start(), []
    for made, move in enumerate(moves):
        if made >= skipped:
            told.append(_move_words(machine, state, move, localizer))
        machine.make_move(state, move)
    return told


def _move_words(machine: Machine, state: State, move: int, localizer: Localizer) -> Message:
    node, program = machine.graph.nodes[state[AT]], machine.graph.program
    if isinstance(node, n.Chance):
        what = localizer.text(spoken(program, move, node.target.type or NUMBER), capital=False)
        if node.die:
            return Message("moves.rolled", die=localizer.text(node.die), what=what)
        if isinstance(node.origin.step, steps.Draw | steps.Shuffle):
            return Message("moves.drawn", what=what)
        is_look = node.origin.step is None and node.target.type is not None
        return Message("moves.found" if is_look else "moves.picked", what=what)
    move = machine.granted(state := list(state), move)
    seat, label = machine.seat(state), label_of(machine, state, machine.choices(state), move, 0)
    who = localizer.text(program.players[seat - 1]) if seat else Message("moves.the-group")
    if not label:
        return Message("moves.passes", who=who)
    return Message("moves.chooses", who=who, what=localizer.text(label, capital=False))


def fault_words(
    graph: Graph, node: n.Node, kind: FaultKind, detail: int
) -> tuple[Message, Message | None]:
    """The cause, and what to do about it."""
    things = graph.program.things
    zone = things[detail] if 0 < detail < len(things) else None
    named = Message("names.plain", name=zone.name) if zone else Message("faults.the-zone")
    match kind:
        case FaultKind.OUT_OF_RANGE if isinstance(node, n.Set):
            field, low, high = node.variable.field, node.variable.low, node.variable.high
            name = field.name if field else node.variable.name
            return (
                Message("faults.out-of-range", name=name, value=detail, low=low, high=high),
                Message("faults.widen-range"),
            )
        case FaultKind.OUT_OF_RANGE:
            return Message("faults.no-room"), None
        case FaultKind.NOTHING_THERE:
            what = {
                n.Move: Message("faults.what-is-moved"),
                n.Choose: Message("faults.who-chooses"),
                n.End: Message("faults.the-ending"),
                n.Set: Message("faults.what-is-changed"),
            }.get(type(node), Message("faults.what-is-acted-on"))
            return Message("faults.is-nothing", what=what), Message("faults.test-for-nothing")
        case FaultKind.EMPTY_DRAW if isinstance(node.origin.step, steps.PickAtRandom):
            return Message("faults.nothing-to-pick"), Message("faults.test-for-empty")
        case FaultKind.EMPTY_DRAW:
            return (
                Message("faults.nothing-to-draw", name=named),
                Message("faults.handle-running-out"),
            )
        case FaultKind.NO_OPTION if getattr(node.origin.step, "several", None):
            return Message("faults.too-few-to-choose"), Message("faults.choose-up-to")
        case FaultKind.NO_OPTION:
            return (
                Message("faults.no-option"),
                Message("faults.offer-way-out"),
            )
        case FaultKind.ENDLESS_LOOP if detail != Overrun.PASSES:
            causes = {
                Overrun.RULES: Message("work.rules", most=MOST_WORK),
                Overrun.CLAIMS: Message("work.claims", most=MOST_WORK),
                Overrun.MEASURES: Message("work.measures", most=MOST_WORK),
            }
            return causes[Overrun(detail)], Message("work.shorten")
        case FaultKind.ENDLESS_LOOP:
            return (
                Message("faults.endless-loop", most=MOST_PASSES),
                Message("faults.no-progress"),
            )
        case FaultKind.ZONE_FULL:
            return Message("faults.zone-full", name=named), Message("faults.hold-more")
        case FaultKind.WRONG_ZONE if detail == 0:
            return Message("faults.no-destination"), Message("faults.test-for-nothing")
        case FaultKind.WRONG_ZONE:
            return Message("faults.wrong-zone", name=named), None
        case FaultKind.REQUIREMENT:
            return Message("faults.requirement"), Message("faults.test-requirement")
        case FaultKind.NO_ENDING:
            return Message("faults.no-ending"), Message("faults.add-ending")
        case FaultKind.NOT_IN_PHASE:
            return Message("faults.not-in-phase"), None
        case FaultKind.TOO_DEEP:
            return Message("faults.too-deep", n=detail), _how_to_go_deeper(graph, node, detail)
        case FaultKind.NOTHING_TO_CANCEL:
            return Message("faults.nothing-to-cancel"), Message("faults.cancel-in-response")
        case _:
            assert_never(kind)


def _how_to_go_deeper(graph: Graph, node: n.Node, depth: int) -> Message:
    """It names the phrase that sets the limit or, if none does, the one that was to be used."""
    assert isinstance(node.origin.step, steps.Do)
    used = node.origin.step.phrase
    limiting = (
        p for p in graph.program.phrases if (p.circle, p.stated_depth) == (used.circle, depth)
    )
    if depth >= DEEPEST_CIRCLE:
        return Message("faults.chain-must-end")
    more = min(2 * depth, DEEPEST_CIRCLE)
    return Message("faults.end-the-chain", name=next(limiting, used).name, more=more)
