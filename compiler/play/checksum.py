"""Computes a position's checksum, by which a replay knows that it has come to the same place.

It is made of names and values, not of slots. So it stays the same when the compiler lays a state
out otherwise, or when a rule is changed that the game has not met. It leaves out the clues that
are known, which are no part of the table.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from zlib import crc32

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import ENDING, WINNERS, Variable
from rulewright.dsl.program.puzzles import knowledge_fields
from rulewright.dsl.program.types import TextType, ThingType
from rulewright.dsl.value_classes import frozen


@frozen
class Fact:
    """This is one slot that the rules themselves speak of."""

    slot: int
    label: str
    initial: int
    is_thing: bool


def checksum(graph: Graph, state: Sequence[int]) -> str:
    """The sum of the CRC-32s of `label=value`, over the facts that are not as they began."""
    things, total = graph.program.things, 0
    for fact in facts(graph, state):
        value = int(state[fact.slot])
        thing = things[value] if fact.is_thing else None
        total += crc32(f"{fact.label}={thing.name if thing else value}".encode())
    return f"{total % 2**32:08x}"


def facts(graph: Graph, changed_in: Sequence[int] | None = None) -> Iterator[Fact]:
    for slot, name, indices, is_thing in _slots(graph):
        if changed_in is None or changed_in[slot] != graph.initial[slot]:
            label = " ".join([name, *(graph.program.thing(index).name for index in indices)])
            yield Fact(slot, label, graph.initial[slot], is_thing)


def _slots(graph: Graph) -> Iterator[tuple[int, str, tuple[int, ...], bool]]:
    layout = graph.layout
    yield ENDING, "(ending)", (), True
    yield WINNERS, "(winners)", (), False
    named: list[tuple[str, Variable, bool]] = [
        ("(place)", layout.place, True),
        ("(seen)", layout.seen, False),
        *([("(depth)", layout.depth, False)] if layout.depth else []),
        *(
            (field.name, variable, isinstance(field.type, ThingType))
            for variable in layout.variables
            if variable.role == "field" and (field := variable.field)
            if not field.derived and not isinstance(field.type, TextType)
            if field not in knowledge_fields(graph.program)
        ),
    ]
    for name, variable, is_thing in named:
        axes = [range(axis.first, axis.first + axis.size) for axis in variable.axes]
        for slot, indices in enumerate(product(*axes), variable.offset):
            if all(indices):
                yield slot, name, indices, is_thing
    for id, zone in layout.zones.items():
        for place in range(zone.capacity if zone.ordered else 0):
            yield zone.start + place, f"({place + 1})", (id,), True
