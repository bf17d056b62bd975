"""A game that shows something, as a record, as a story, and as an `example` to paste."""

from collections.abc import Iterator

from rulewright.compiler.checks.played.trial import Moves
from rulewright.compiler.checks.results import Trace
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.rules import Graph
from rulewright.compiler.graph.storage import AT, ENDING, State
from rulewright.compiler.interpreter.machine import Choice, Machine
from rulewright.compiler.playing.log import lines
from rulewright.compiler.playing.session import Session
from rulewright.compiler.playing.sight import ALL_KNOWING
from rulewright.compiler.wording.speaker import Speaker
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.types import ThingType, Type, YesNoType, ZoneType

_ROLLS_A_LINE = 8


def trace_of(graph: Graph, moves: Moves, title: str) -> Trace:
    session = Session(graph, 0, moves)
    example = "\n    ".join([f"example {_quoted(title)}:", *_example(session.machine, moves)])
    return Trace(session.record(), story_of(session), example + "\n")


def story_of(session: Session) -> tuple[str, ...]:
    told = lines(session.entries, ALL_KNOWING, Speaker(session.graph.program))
    return tuple(line.text for line in told)


def _example(machine: Machine, moves: Moves) -> Iterator[str]:
    graph, program = machine.graph, machine.graph.program
    yield from (f"with variant {name}" for name in program.setup.variants)
    if len(program.player_counts) > 1:
        yield f"with {graph.seats} players"
    yield from (f"with {name} = {value}" for name, value in program.setup.settings)
    yield "when play begins"
    state, speaker = machine.start(), Speaker(program)
    rolls: list[str] = []
    for move in moves:
        node = graph.nodes[state[AT]]
        if rolls and (len(rolls) == _ROLLS_A_LINE or not isinstance(node, n.Chance)):
            yield f"roll {', '.join(rolls)}"
            rolls = []
        if isinstance(node, n.Chance):
            rolls.append(_typed(program, move, node.target.type) or "nothing")
            machine.settle(state, move)
        else:
            yield f"choose {_wanted(machine, state, move, speaker)}"
            machine.choose(state, machine.choices(state)[move])
    if rolls:
        yield f"roll {', '.join(rolls)}"
    if state[ENDING]:
        yield f"then the ending is {program.thing(state[ENDING]).name}"


def _wanted(machine: Machine, state: State, move: int, speaker: Speaker) -> str:
    """By name and picks. What has no name, such as a card's option, goes by its label."""
    choice: Choice = machine.choices(state, described=True)[move]
    picks = [
        _typed(machine.graph.program, value, variable.type)
        for (variable, _), value in zip(choice.option.picks, choice.picks, strict=True)
    ]
    name = choice.option.written.name
    if choice.label and not (all(picks) and (name or picks)):
        return _quoted(speaker.text(choice.label))
    is_bare = not choice.label and not choice.option.written.body and bool(picks)
    return f"{'' if is_bare else name} {', '.join(filter(None, picks))}".strip() or "pass"


def _typed(program: Program, value: int, type_: Type | None) -> str | None:
    if isinstance(type_, YesNoType):
        return "yes" if value else "no"
    if not isinstance(type_, ThingType | ZoneType):
        return str(value)
    if (thing := program.things[value]) is None:
        return "nothing"
    name = (thing.original or thing).name
    return name if all(part.isidentifier() for part in name.split(".")) else None


def _quoted(text: str) -> str:
    for character, escaped in (("\\", "\\\\"), ('"', '\\"'), ("{", "\\{"), ("\n", "\\n")):
        text = text.replace(character, escaped)
    return f'"{text}"'
