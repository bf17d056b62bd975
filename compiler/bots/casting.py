"""How a newcomer picks whom to play in a story: by the figures on their cards.

It cannot weigh them against tests that it has not met, so it likes the one that looks strongest.
"""

from rulewright.compiler.bots.faces import Truths
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import AT
from rulewright.compiler.graph.rng import mix
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.wasm.results import Numbers
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.types import NumberType, ThingType


class Casting:
    """A *character* is a thing that has a clock of its own, such as life."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._statures = machine, dict[int, float]()
        for kind in machine.graph.program.kinds:
            figures = [field for field in kind.fields if isinstance(field.type, NumberType)]
            for field in figures if any(field.clock for field in figures) else ():
                totals = {id_: _total(field, id_) for id_ in kind.ids}
                weight = (len(field.axis.ids) if field.axis else 1) / max([1, *totals.values()])
                for id_, total in totals.items():
                    self._statures[id_] = self._statures.get(id_, 0) + weight * total

    def choice(self, state: Numbers, known: Truths, dice: int) -> int | None:
        """The number of the choice to take, if this one gives a player a character."""
        graph = self._machine.graph
        node = graph.nodes[state[AT]]
        if not (isinstance(node, n.Choose) and len(node.options) == 1 and self._statures):
            return None
        if [type(variable.type) for variable, _ in node.options[0].picks] != [ThingType]:
            return None
        ids = [choice.picks[0] for choice in self._machine.choices(state.tolist())]
        if not all(id_ in self._statures and known[id_] for id_ in ids) or self._has_one(state):
            return None
        whims = (mix(dice + number) / 2**64 for number in range(len(ids)))
        likings = [self._statures[id_] + whim for id_, whim in zip(ids, whims, strict=True)]
        return likings.index(max(likings))

    def _has_one(self, state: Numbers) -> bool:
        """Whether the chooser has no field that is waiting for a character."""
        graph, seat = self._machine.graph, self._machine.seat(state.tolist())
        return not any(
            variable.field.owner is graph.program.standard["player"]
            and variable.type.kind.ids.start in self._statures
            and not state[variable.offset + seat - 1]
            for variable in graph.layout.variables
            if seat and variable.field and isinstance(variable.type, ThingType)
        )


def _total(field: Field, owner: int) -> int:
    values = (field.initial(owner, key) for key in (field.axis.ids if field.axis else (0,)))
    return sum(value for value in values if isinstance(value, int))
