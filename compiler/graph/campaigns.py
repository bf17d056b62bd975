"""Reads from a finished game what it hands on to the next episode."""

from collections.abc import Sequence

from rulewright.compiler.graph.graph import Graph
from rulewright.dsl.program.campaigns import Handed


def record_slots(graph: Graph) -> dict[Handed, int]:
    """The slot in which each line of the campaign sheet is kept."""
    slots = {variable.field: variable.offset for variable in graph.layout.variables}
    return {line: slots[line.record] for line in graph.program.campaign.handed}


def handed_values(graph: Graph, state: Sequence[int]) -> dict[Handed, int]:
    """There are none while the game goes on, or after an ending that hands nothing on."""
    values = {line: int(state[slot]) for line, slot in record_slots(graph).items()}
    return {line: value for line, value in values.items() if value != line.blank}
