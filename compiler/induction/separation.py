"""Tells whether a condition that holds can always be made to hold by one loose thing alone.

"Some card is in no zone" is such a condition, and "two cards are in the hand" is not. The first
kind is proved never to hold by following just the focus, with the other loose things at home.
"""

from collections.abc import Sequence

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.induction.circuit import Circuit, Literal
from rulewright.compiler.induction.evaluate import SymbolicEvaluator
from rulewright.compiler.induction.numbers import Arithmetic, Cases, Number, Opaque
from rulewright.compiler.induction.store import Row, Store, is_contents, of_kind
from rulewright.compiler.induction.zones import Focus, Zones

_NONE, _SEVERAL = 0, -1


def is_separable(values: SymbolicEvaluator, conditions: Sequence[e.Expression]) -> bool:
    """Each is worked out once with every thing followed, and the answer read from its circuit."""
    graph, loose = values.graph, values.zones.focus.loose
    read = variables_in(conditions)
    if not loose or not any(variable.role == "zone" for variable in read):
        return False
    circuit = Circuit(values.circuit.most)
    numbers, store, owners = Arithmetic(circuit), Store(), dict[Literal, int]()
    for variable in (x for x in graph.layout.variables if x in read or x is graph.layout.place):
        slots: list[Number] = []
        for place in range(0 if is_contents(graph, variable) else variable.size):
            first, thing = (
                len(circuit.gates),
                variable.axes[0].first + place if variable.axes else 0,
            )
            possible = v.between(min(0, variable.low), max(0, variable.high))
            possible = of_kind(variable, possible) if variable.field else possible
            if variable is graph.layout.place:
                homes = (id for id, zone in graph.layout.zones.items() if thing in zone.accepts)
                ids = (0, *homes)
                slots.append(Cases(tuple(circuit.input() for _ in ids), ids) if ids[1:] else 0)
            else:
                slots.append(numbers.unknown(possible)[0])
            if variable.role == "zone" and thing in loose:
                owners |= dict.fromkeys(range(first, len(circuit.gates)), thing)
        store[variable] = Row(slots)
    zones = Zones(graph, numbers, Focus(numbers, frozenset()), "anywhere")
    exact = SymbolicEvaluator(graph, numbers, zones, values.followed, values.most)
    exact.store, first_made = store, len(circuit.gates)
    try:
        roots = [exact.test(condition)() for condition in conditions]
    except Opaque:
        return False
    # An input that the evaluation has made stands for something that it could not follow.
    for number, gate in enumerate(circuit.gates):
        if number not in owners:
            parts = {owners[abs(part)] for part in gate if part} - {_NONE}
            several = len(parts) > 1 or (not gate and number >= first_made)
            owners[number] = _SEVERAL if several else min(parts, default=_NONE)
    return all(_needs_one(circuit, owners, root) for root in roots)


def _needs_one(circuit: Circuit, owners: dict[Literal, int], literal: Literal) -> bool:
    """Whether it is made of literals about one thing each, of which any one may be enough."""
    if owners[abs(literal)] != _SEVERAL:
        return True
    gate = circuit.gates[abs(literal)]
    if not gate or gate[0] == 0:
        return False
    if literal < 0:
        return all(_needs_one(circuit, owners, -part) for part in gate)
    about_some = [part for part in gate if owners[abs(part)] != _NONE]
    return len(about_some) == 1 and _needs_one(circuit, owners, about_some[0])
