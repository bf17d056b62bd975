"""The choices that are waiting, labelled for whoever is to choose."""

from collections import Counter
from itertools import groupby, islice

from attrs import frozen

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.storage import AT, State
from rulewright.compiler.interpreter.machine import Choice, Machine
from rulewright.compiler.interpreter.zones import place_of
from rulewright.compiler.playing.sight import things_in, veiled
from rulewright.compiler.playing.table import Viewer
from rulewright.compiler.wording.speaker import Speaker
from rulewright.dsl.program.constants import spoken
from rulewright.dsl.program.entities import Spoken, Thing
from rulewright.dsl.program.types import NUMBER


@frozen
class Offer:
    """`number` is the move that takes it, and `things` are those that it picks in plain sight."""

    number: int
    label: str
    things: tuple[Thing, ...]


def label_of(
    machine: Machine, state: State, choices: list[Choice], number: int, viewers: int
) -> Spoken:
    """Its label or else what it picks; an empty list to pass."""
    option = choices[number].option
    if option.label is None:
        return picked(machine, choices[number])
    # A label reads the names that its option's clauses bind, so go through them as far as this way.
    earlier = sum(choice.option is option for choice in choices[:number])
    next(islice(machine.values.ways(option.clauses)(state), earlier, None))
    return machine.values.sentence(option.label, state, viewers)


def picked(machine: Machine, choice: Choice) -> tuple[Spoken, ...]:
    return tuple(
        spoken(machine.graph.program, value, variable.type or NUMBER)
        for (variable, _), value in zip(choice.option.picks, choice.picks, strict=True)
    )


def prompt(machine: Machine, viewer: Viewer, speaker: Speaker) -> str:
    node = machine.graph.nodes[viewer.state[AT]]
    if not isinstance(node, n.Choose) or node.prompt is None:
        return ""
    asked = machine.values.sentence(node.prompt, viewer.state, viewer.viewers)
    return speaker.text(veiled(speaker, asked, viewer.sees))


def offers(machine: Machine, viewer: Viewer, speaker: Speaker) -> list[Offer]:
    """Hidden things stand as they lie on the table, so that their order tells nothing."""
    choices = machine.choices(viewer.state, described=True)
    things = [things_in(picked(machine, choice)) for choice in choices]
    lying: dict[int, list[int]] = {}

    def where(thing: Thing) -> tuple[int, int]:
        zone = place_of(viewer.graph, viewer.state, thing.id)
        if zone and zone not in lying:
            lying[zone] = viewer.lying(zone)
        return (zone, lying[zone].index(thing.id) + 1) if zone else (0, thing.id)

    order: list[int] = []
    for _, run in groupby(range(len(choices)), lambda number: id(choices[number].option)):
        numbers = list(run)
        if not all(viewer.sees(thing) for number in numbers for thing in things[number]):
            numbers.sort(key=lambda number: [where(thing) for thing in things[number]])
        order += numbers

    def worded(choice: Choice) -> str:
        label = choice.label or picked(machine, choice)
        return speaker.text(
            veiled(speaker, label, viewer.sees) if label else speaker.say("play.pass")
        )

    labels = [worded(choice) for choice in choices]
    alike = Counter(labels)
    for number, label in enumerate(labels):
        hidden = [where(thing) for thing in things[number] if not viewer.sees(thing)]
        if alike[label] > 1 and hidden and hidden[0][0]:
            zone, place = viewer.graph.program.thing(hidden[0][0]), hidden[0][1]
            inside = veiled(speaker, zone, viewer.sees)
            labels[number] = speaker.say("play.placed", label=label, zone=inside, n=place)
    return [Offer(at, labels[at], tuple(filter(viewer.sees, things[at]))) for at in order]
