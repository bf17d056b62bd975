"""Writes a game as an `example`, to paste among the rules."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rulewright.compiler.checks.naming import is_nameless
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, ENDING, State
from rulewright.compiler.interpreter.machine import Choice, Machine
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.types import ThingType, Type, YesNoType, ZoneType

_WIDEST = 72


def as_example(graph: Graph, moves: Sequence[int], title: str) -> str:
    return "\n    ".join([f"example {_quoted(title)}:", *_ExampleWriter(graph).lines(moves)]) + "\n"


class _ExampleWriter:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.program, self.machine = graph, graph.program, Machine(graph)
        self.localizer = Localizer(graph.program)
        things = filter(None, graph.program.things)
        self._made_at = Counter(thing.span for thing in things if thing.original in (None, thing))

    def lines(self, moves: Sequence[int]) -> Iterator[str]:
        program, machine = self.program, self.machine
        yield from (f"with variant {name}" for name in program.setup.variants)
        if len(program.player_counts) > 1:
            yield f"with {self.graph.seats} players"
        yield from (f"with {name} = {value}" for name, value in program.setup.settings)
        yield "when play begins"
        if not moves:
            return
        state, rolls = machine.start(), ""
        for move in moves:
            node = self.graph.nodes[state[AT]]
            if rolls and (len(rolls) > _WIDEST or not isinstance(node, n.Chance)):
                yield rolls
                rolls = ""
            if isinstance(node, n.Chance):
                rolls += f"{',' if rolls else 'roll'} {self._typed(move, node.target.type)}"
            else:
                yield f"choose {self._wanted(state, move)}"
            machine.make_move(state, move)
        if rolls:
            yield rolls
        if state[ENDING]:
            yield f"then the ending is {program.thing(state[ENDING]).name}"

    def _wanted(self, state: State, move: int) -> str:
        """By name and picks. What has no name, such as a card's option, goes by its label."""
        choices = self.machine.choices(state, described=True)
        choice = choices[move]
        types = [variable.type for variable, _ in choice.option.picks]
        picks = [self._typed(*pick) for pick in zip(choice.picks, types, strict=True)]
        name = choice.option.written.name
        if not (name or picks) or any(pick.startswith("(") for pick in picks):
            label = self._label(choice)
            if label and sum(self._label(other) == label for other in choices) == 1:
                return _quoted(label)
        is_bare = not choice.label and not choice.option.written.body
        return f"{'' if is_bare and picks else name} {', '.join(picks)}".strip() or "pass"

    def _label(self, choice: Choice) -> str:
        return self.localizer.text(choice.label) if choice.label else ""

    def _typed(self, value: int, type_: Type | None) -> str:
        if isinstance(type_, YesNoType):
            return "yes" if value else "no"
        if not isinstance(type_, ThingType | ZoneType):
            return str(value) if value >= 0 else f"(0 - {-value})"
        if (thing := self.program.things[value]) is None:
            return "nothing"
        if self._has_a_name(thing):
            if thing.original is None:
                return thing.name
            copies = [one for one in thing.kind.things if one.original is thing.original]
            return f"(item {copies.index(thing) + 1} of {thing.original.name})"
        return f"(item {thing.kind.things.index(thing) + 1} of {thing.kind.plural_name})"

    def _has_a_name(self, thing: Thing) -> bool:
        """The many things that one line makes have names only in messages."""
        standard = self.program.standard
        if any(thing.kind.is_a(standard[kind]) for kind in ("player", "cell", "direction")):
            return True
        if thing.parent is None:
            # To count into the copies of a zone would be to count into what they hold.
            return self._made_at[thing.span] == 1 and not (thing.original and thing.kind.holding)
        return self._has_a_name(thing.parent) and not (is_nameless(thing) or thing.original)


def _quoted(text: str) -> str:
    for character, escaped in (("\\", "\\\\"), ('"', '\\"'), ("{", "\\{"), ("\n", "\\n")):
        text = text.replace(character, escaped)
    return f'"{text}"'
