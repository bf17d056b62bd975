"""Labels the choices that are waiting, for whoever is to choose."""

import re
from collections import Counter
from itertools import groupby, islice

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import AT, State
from rulewright.compiler.interpreter.machine import Choice, Machine
from rulewright.compiler.interpreter.zones import place_of
from rulewright.compiler.play.table import Viewer
from rulewright.compiler.play.visibility import redacted, things_in
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.entities import Spoken, Thing
from rulewright.dsl.program.types import NUMBER
from rulewright.dsl.value_classes import frozen

MOST_TRIED = 30
"""With more choices than this, none is tried to see where it leads."""
_FIGURE = re.compile(r"-?[0-9]+")


@frozen
class Offer:
    """An offer is a labelled choice. Move `number` takes it, and it picks `things` in
    plain sight."""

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


def prompt(machine: Machine, viewer: Viewer, localizer: Localizer) -> str:
    node = machine.graph.nodes[viewer.state[AT]]
    if not isinstance(node, n.Choose) or node.prompt is None:
        return ""
    asked = machine.values.sentence(node.prompt, viewer.state, viewer.viewers)
    return localizer.text(redacted(localizer, asked, viewer.sees))


def offers(machine: Machine, viewer: Viewer, localizer: Localizer) -> list[Offer]:
    """Hidden things stand as they lie on the table, so that their order tells nothing.

    Choices that differ only in which copy they take are one, and so are those that read alike,
    pick the same things and lead to the very same state.
    """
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
        return localizer.text(
            redacted(localizer, label, viewer.sees) if label else localizer.say("play.pass")
        )

    labels = [worded(choice) for choice in choices]
    first_alike = machine.first_alike(viewer.state, choices)
    different: dict[int, int] = {}
    for number in order:
        different.setdefault(first_alike[number], first_alike[number])
    in_sight = [at for at in different.values() if all(map(viewer.sees, things[at]))]
    read_alike = (
        Counter(labels[at] for at in in_sight) if len(in_sight) <= MOST_TRIED else Counter()
    )
    outcomes: set[tuple[object, ...]] = set()
    for at in sorted(at for at in in_sight if read_alike[labels[at]] > 1):
        machine.choose(after := list(viewer.state), choices[at])
        if (outcome := (labels[at], *things[at], *after)) in outcomes:
            del different[at]
        outcomes.add(outcome)
    namesakes: dict[str, list[int]] = {}
    for number in different.values():
        namesakes.setdefault(labels[number], []).append(number)
    for label, numbers in namesakes.items():
        # Those that read alike are told apart by where the first thing that differs lies.
        shared = set.intersection(*(set(things[number]) for number in numbers))
        for number in numbers:
            zone, place = next((where(t) for t in things[number] if t not in shared), (0, 0))
            if zone:
                inside = redacted(localizer, viewer.graph.program.thing(zone), viewer.sees)
                labels[number] = localizer.say("play.placed", label=label, zone=inside, n=place)
    return [
        Offer(at, labels[at], tuple(filter(viewer.sees, things[at]))) for at in different.values()
    ]


def keys_of(offered: list[Offer]) -> list[str]:
    """What to type for each: its place or, in a choice of numbers, the number itself.

    Whoever types 3 to bid 3 must not bid 2. The others, such as passing, then have no key.
    """
    figures = [offer.label if _FIGURE.fullmatch(offer.label) else "" for offer in offered]
    found = list(filter(None, figures))
    if len(set(found)) == len(found) >= len(offered) / 2:
        return figures
    return [str(place) for place, _ in enumerate(offered, 1)]
