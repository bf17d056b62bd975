"""Lists the numbers whose last values a simulation reports: the tracks, and each player's own."""

from collections.abc import Iterator

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Graph
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.value_classes import frozen

LONGEST_AXIS = 12
"""A track with a value for each of more things than this is left out."""


@frozen
class Gauge:
    """A gauge is a number field, for one `index` of its axis. A player's has a reading for each."""

    field: Field
    index: Thing | None
    readings: tuple[e.Expression, ...]

    @property
    def name(self) -> str:
        return f"{self.field.name}[{self.index.name}]" if self.index else self.field.name


def gauges_of(graph: Graph) -> list[Gauge]:
    program = graph.program
    own = (field for field in program.standard["player"].all_fields())
    numbers = (one for one in (*program.tracks, *own) if isinstance(one.type, NumberType))
    written = (one for one in numbers if not one.derived and one.home.module != STANDARD)
    return [gauge for field in written for gauge in _gauges(graph, field)]


def _gauges(graph: Graph, field: Field) -> Iterator[Gauge]:
    variable = next((one for one in graph.layout.variables if one.field is field), None)
    indices: list[Thing | None] = [*field.axis.things] if field.axis else [None]
    owners = [player.id for player in graph.program.players] if field.owner else [0]

    def reading(owner: int, index: int) -> e.Expression:
        if variable is not None:
            return f.load(variable, *(e.Const(one) for one in (owner, index) if one))
        return e.Const(first if isinstance(first := field.initial(owner, index), int) else 0)

    for index in indices if len(indices) <= LONGEST_AXIS else ():
        yield Gauge(field, index, tuple(reading(one, index.id if index else 0) for one in owners))
