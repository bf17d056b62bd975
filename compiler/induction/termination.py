"""Proves that loops end, by finding quantities that each pass uses up.

One pass is run from any values at all. If none of some quantities ever rises in it, and one of
them always falls, the loop can go round only so often. A quantity is a number, its opposite, the
set of things that have a flag or lack it, or the set of things in a zone.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.induction.abstraction import Abstraction, coarse, whole
from rulewright.compiler.induction.budget import Budget
from rulewright.compiler.induction.circuit import FALSE, Literal
from rulewright.compiler.induction.evaluate import SymbolicEvaluator
from rulewright.compiler.induction.execute import Executor, Observer
from rulewright.compiler.induction.loops import Loops, Play
from rulewright.compiler.induction.numbers import bounds
from rulewright.compiler.induction.schedule import Flow
from rulewright.compiler.induction.solver import Solver
from rulewright.compiler.induction.store import Row, row_of
from rulewright.dsl.program.types import NumberType

MOST_A_QUESTION = 2_000_000


class _Quantity(NamedTuple):
    """When it `rises` in a pass and when it `falls`, and how often it can fall."""

    rises: Literal
    falls: Literal
    steps: int


def most_passes(game: Loops, play: Play, budget: Budget) -> Iterator[tuple[n.NodeId, int | None]]:
    """Each loop that no list bounds, and how often it can come round; none if unproved."""
    graph, loops = game.graph, Loops(game.reach, play)
    for at in loops.nodes:
        node = graph.nodes[at]
        if isinstance(node, n.Loop) and not node.bounded and at in loops.reach.names:
            tests = [graph.nodes[one] for one in loops.nodes[at]]
            own = coarse(graph, [test.condition for test in tests if isinstance(test, n.Branch)])
            every = whole(graph)
            fields = Abstraction(
                every.variables - {graph.layout.place, graph.layout.seen}, own.loose
            )
            tries = (own, fields, Abstraction(own.variables | {graph.layout.place}, every.loose))
            found = (_passes(at, game, loops, one, budget) for one in dict.fromkeys(tries))
            yield at, next((passes for passes in found if passes is not None), None)


def _passes(
    at: n.NodeId, game: Loops, loops: Loops, abstraction: Abstraction, budget: Budget
) -> int | None:
    with budget.attempt(loops.graph, abstraction) as (values, solver):
        executor = Executor(values, loops, Observer(), watched=frozenset())
        free, head = {*abstraction.variables, *loops.reach.names[at]}, executor.start()
        if at == game.main:
            tracks = frozenset(x for x in abstraction.variables if not x.axes)
            free, head = free - tracks, _in_play(values.following(tracks), game) or head
        head = executor.any_values(
            at, head, {x: set(range(x.size)) for x in sorted(free, key=_order)}
        )
        if (back := executor.round_trip(at, head)) is None:
            return 0
        return _bound(solver, executor, back, list(_quantities(executor, head, back)))
    return None


def _in_play(values: SymbolicEvaluator, game: Loops) -> Flow | None:
    """Any position after the set-up, which may have settled a track, such as who begins."""
    executor = Executor(values, game, Observer(), watched=frozenset())
    return (begun := executor.set_up()) and executor.after(game.later, game.main, begun)


def _order(variable: Variable) -> tuple[int, str]:
    return variable.offset, variable.name


def _bound(solver: Solver, executor: Executor, back: Flow, known: list[_Quantity]) -> int | None:
    circuit = executor.circuit

    def can_hold(literal: Literal) -> bool:
        question = circuit.all((*back.path, literal))
        return question != FALSE and solver.can_hold([question], MOST_A_QUESTION) is not False

    if not can_hold(-FALSE):
        return 0
    kept: list[_Quantity] = []
    for quantity in sorted(known, key=lambda one: one.steps):
        if quantity.falls != FALSE and not can_hold(quantity.rises):
            kept.append(quantity)
            if not can_hold(-circuit.any([one.falls for one in kept])):
                return sum(one.steps for one in kept)
    return None


def _quantities(executor: Executor, head: Flow, back: Flow) -> Iterator[_Quantity]:
    numbers, circuit, layout = executor.numbers, executor.circuit, executor.graph.layout

    def of_set(before: list[Literal], after: list[Literal]) -> _Quantity:
        pairs = list(zip(before, after, strict=True))
        rises = circuit.any([circuit.both(-was, now) for was, now in pairs])
        return _Quantity(
            rises, circuit.any([circuit.both(was, -now) for was, now in pairs]), len(pairs)
        )

    for variable, old in head.store.items():
        if (
            not isinstance(old, Row)
            or not isinstance(new := back.store.get(variable), Row)
            or old is new
        ):
            continue
        if variable is layout.place:
            for id, zone in layout.zones.items() if not executor.values.zones.focus.loose else ():
                if zone.capacity > 1:
                    rows = (row_of(flow.store, variable).slots for flow in (head, back))
                    yield of_set(*([numbers.equals(x, id) for x in row] for row in rows))
        elif variable.size == 1 and (
            variable.role == "local" or isinstance(variable.type, NumberType)
        ):
            was, now = old.slots[0], new.slots[0]
            low, high = bounds(was)
            up, down = numbers.compare(">", now, was), numbers.compare("<", now, was)
            yield from (_Quantity(up, down, high - low + 1), _Quantity(down, up, high - low + 1))
        elif variable.role == "field":
            flags = of_set(*([numbers.truth(x) for x in row.slots] for row in (old, new)))
            yield from (flags, _Quantity(flags.falls, flags.rises, flags.steps))
