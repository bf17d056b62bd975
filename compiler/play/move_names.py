"""Gives moves and things the names that a saved game has for them, so that it outlives edits.

A graph knows a choice by its number and a card by its id, and both shift when a card is added. A
name does not. What the designer gave no name goes by its title, in quotes.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from weakref import WeakKeyDictionary

from rulewright.compiler.export.graph_json import fingerprint
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, State
from rulewright.compiler.interpreter.machine import GUESS, Choice, Machine
from rulewright.dsl.program.entities import Sentence, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.text import Text
from rulewright.dsl.program.types import TextType, ThingType, Type, ZoneType
from rulewright.dsl.value_classes import frozen

Value = str | int | None
"""A thing or a text by its name, a number (1 for yes and 0 for no), or none for nothing."""
GUESSED = "guess"
"""The option's name for the right answer to a puzzle, given without its clues."""


@frozen
class Chosen:
    """This is a choice that a seat made, or the group if `seat` is 0.

    An option that goes by its label has a `place`, such as `2/3` for the second of three, by which
    it is found again if the label is reworded.
    """

    seat: int
    option: str
    picks: tuple[Value, ...] = ()
    place: str | None = None


@frozen
class Happened:
    """This is what a chance came up as: a die's face, or the card that was drawn."""

    outcome: Value


Move = Chosen | Happened


@frozen
class Names:
    """This has the name of each thing and text of a game, by its number.

    `places` has where each thing stands among those of its kind, such as `fruit 2/6`. `edition`
    is a short hash of the rules and the game's texts, which comments and layout do not change.
    """

    things: tuple[str | None, ...]
    texts: tuple[str | None, ...]
    places: Mapping[str, str]
    edition: str

    def value(self, number: int, type_: Type | None) -> Value:
        if isinstance(type_, TextType):
            return self.texts[number]
        return self.things[number] if isinstance(type_, ThingType | ZoneType) else number

    def renamed(self, saved: Mapping[str, str]) -> dict[str, str]:
        """Today's name for each thing that a saved game has under a name that is gone.

        It is the thing in the same place, if the kind has as many things as it had, and the saved
        game does not know that thing by its own name.
        """
        at = {place: name for name, place in self.places.items() if name not in saved}
        return {
            name: at[place]
            for name, place in saved.items()
            if name not in self.places and place in at
        }


_KNOWN: WeakKeyDictionary[Graph, Names] = WeakKeyDictionary()


def names_of(graph: Graph) -> Names:
    if graph not in _KNOWN:
        program = graph.program
        things = _thing_names(program)
        texts = (_quoted(text.text) if text else None for text in program.texts)
        _KNOWN[graph] = Names(
            (None, *things.values()), tuple(texts), _places(things), _edition(graph)
        )
    return _KNOWN[graph]


def _thing_names(program: Program) -> dict[Thing, str]:
    """In the order of their ids: `jetty.B`, `plum#2` for a second copy, `ware "Tea"`."""
    names: dict[Thing, str] = {}
    uses = Counter[str]()

    def name(thing: Thing) -> str:
        if thing not in names:
            own = thing.letter
            if own == thing.kind.name and thing.title:
                own += f" {_quoted(thing.title.text)}"
            names[thing] = _numbered(f"{name(thing.parent)}.{own}" if thing.parent else own, uses)
        return names[thing]

    return {thing: name(thing) for thing in program.things if thing}


def _numbered(name: str, uses: Counter[str]) -> str:
    uses[name] += 1
    return name if uses[name] == 1 else f"{name}#{uses[name]}"


def _places(things: Mapping[Thing, str]) -> dict[str, str]:
    totals, counts = Counter(thing.kind for thing in things), Counter[object]()
    places = {}
    for thing, name in things.items():
        counts[thing.kind] += 1
        places[name] = f"{thing.kind.name} {counts[thing.kind]}/{totals[thing.kind]}"
    return places


def _edition(graph: Graph) -> str:
    said: list[Sentence | None] = [*graph.program.texts]
    for thing in filter(None, graph.program.things):
        said += [thing.title, *thing.prose]
    words = [_quoted(sentence.text) for sentence in said if sentence]
    whole = "\n".join([fingerprint(graph.plain or graph), *words])
    return hashlib.sha256(whole.encode(errors="replace")).hexdigest()[:12]


def _quoted(text: Text) -> str:
    return f'"{text.versions[0].written}"'


def option_names(node: n.Choose) -> list[tuple[str, str | None]]:
    """The name of each of a node's options and, if that is its label, its place."""
    written = {id(option.written): option for option in node.options}
    uses, found = Counter[str](), dict[int, tuple[str, str | None]]()
    for count, (key, option) in enumerate(written.items(), 1):
        if option.written.name or option.label is None:
            found[key] = (_numbered(option.written.name or "pass", uses), None)
        else:
            found[key] = (_numbered(_quoted(option.label.text), uses), f"{count}/{len(written)}")
    return [found[id(option.written)] for option in node.options]


def named_choices(machine: Machine, state: State, choices: Iterable[Choice]) -> list[Chosen]:
    """These choices, which are waiting in `state`, as a saved game has them."""
    node = machine.graph.nodes[state[AT]]
    assert isinstance(node, n.Choose)
    names, seat = names_of(machine.graph), machine.seat(state)
    options = dict(zip(map(id, node.options), option_names(node), strict=True))

    def named(choice: Choice) -> Chosen:
        name, place = options[id(choice.option)]
        types = (variable.type for variable, _ in choice.option.picks)
        return Chosen(seat, name, tuple(map(names.value, choice.picks, types)), place)

    return list(map(named, choices))


def named_outcome(graph: Graph, state: State, outcome: int) -> Happened:
    """An outcome of the chance that is waiting in `state`, as a saved game has it."""
    node = graph.nodes[state[AT]]
    assert isinstance(node, n.Chance)
    return Happened(names_of(graph).value(outcome, node.target.type))


def number_of(machine: Machine, state: State, move: Move, renamed: Mapping[str, str]) -> int | None:
    """The number that makes this move in `state`, or none if it cannot be made there."""

    def today(value: Value) -> Value:
        return renamed.get(value, value) if isinstance(value, str) else value

    node, status = machine.graph.nodes[state[AT]], machine.status(state)
    if isinstance(move, Happened) and status == "chance":
        wanted, outcomes = Happened(today(move.outcome)), machine.outcomes(state)
        return next((o for o in outcomes if named_outcome(machine.graph, state, o) == wanted), None)
    if isinstance(move, Chosen) and status == "choice" and isinstance(node, n.Choose):
        if move.option == GUESSED and machine.puzzle(state) and move.seat == machine.seat(state):
            return GUESS
        known, option = option_names(node), move.option
        if move.place and all(name != option for name, _ in known):
            option = next((name for name, place in known if place == move.place), option)
        sought = (move.seat, option, tuple(map(today, move.picks)))
        for number, offer in enumerate(named_choices(machine, state, machine.choices(state))):
            if (offer.seat, offer.option, offer.picks) == sought:
                return number
    return None


def values_in(move: Move) -> tuple[Value, ...]:
    return move.picks if isinstance(move, Chosen) else (move.outcome,)
