"""Finds best play for a game without secrets."""

import numpy as np
from numpy.typing import NDArray

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import WINNERS
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.choice_labels import label_of
from rulewright.compiler.play.session import playable
from rulewright.compiler.solve.orders import order_warnings
from rulewright.compiler.solve.perfect_information import PerfectInformationCheck
from rulewright.compiler.solve.state_graph import (
    StateGraph,
    TooMany,
    budget_hint,
    check_budget,
    explore,
)
from rulewright.compiler.solve.terminal_states import faults_reported, header
from rulewright.compiler.solve.value_iteration import sure_chances
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import Features
from rulewright.compiler.wasm.results import Status
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled
from rulewright.dsl.value_classes import evolve, frozen

STATES = 4_000_000
DIGITS = 9


@frozen
class Opening:
    """An opening is a first choice, with the chance of winning each seat is sure of after it."""

    label: str
    wins: tuple[float, ...]
    best: bool


@frozen
class Solution:
    """This is a solved game. `wins` has the chance that each seat can be sure of, whatever its
    rivals do.

    `openings` is empty unless the game begins with a choice. `warnings` has each rule that makes
    `wins` hang on the order of a zone that has none.
    """

    wins: tuple[float, ...]
    states: int
    openings: tuple[Opening, ...]
    warnings: tuple[Diagnostic, ...] = ()


def solve(game: Compiled, *, states: int = STATES, language: str | None = None) -> Solution:
    """Raises `WrongCall` for a game with secrets or too many `states`, `RulesError` for a fault."""
    check_budget(states)
    localizer, graph = Localizer(game.program, language), playable(game.program)
    found = _solved(game, graph, states, localizer)

    def differ(other: Graph) -> bool:
        return not np.allclose(_solved(game, other, states, localizer).wins, found.wins)

    return evolve(found, warnings=order_warnings(game, graph, differ))


def _solved(game: Compiled, graph: Graph, states: int, localizer: Localizer) -> Solution:
    engine = Engine(graph, Features(readings=(header(WINNERS),)))
    try:
        with faults_reported(game, graph):
            space = explore(engine, engine.start(), states, PerfectInformationCheck(graph).inspect)
        values = _values(graph, space)
    except TooMany as reason:
        raise TooMany(
            Message("solve.too-large", reason=reason.problem, advice=budget_hint(reason))
        ) from None
    return Solution(_at(values, 0), len(space.status), _openings(graph, space, values, localizer))


def _values(graph: Graph, space: StateGraph) -> list[NDArray[np.float64]]:
    """Seats that always win together are one side. The group is on it if all seats are."""
    won = [space.readings[:, 0] >> seat & 1 == 1 for seat in range(graph.seats)]
    sides = [
        tuple(seat for seat, theirs in enumerate(won, 1) if (theirs == own).all()) for own in won
    ]
    found = {
        side: sure_chances(space, won[side[0] - 1], (0, *side) if len(side) == len(won) else side)
        for side in dict.fromkeys(sides)
    }
    return [found[side] for side in sides]


def _at(values: list[NDArray[np.float64]], state: int) -> tuple[float, ...]:
    return tuple(round(float(chances[state]), DIGITS) for chances in values)


def _openings(
    graph: Graph, space: StateGraph, values: list[NDArray[np.float64]], localizer: Localizer
) -> tuple[Opening, ...]:
    if space.status[0] != Status.CHOICE:
        return ()
    machine = Machine(graph)
    state, chooser = machine.start(), max(0, int(space.seat[0]) - 1)
    choices, after = (
        machine.choices(state),
        [_at(values, to) for to in space.target[: space.first[1]]],
    )
    merits = [(wins[chooser], -sum(wins)) for wins in after]
    labels = (label_of(machine, state, choices, number, 0) for number in machine.offered(state))
    return tuple(
        Opening(localizer.text(label or localizer.say("play.pass")), wins, merit == max(merits))
        for label, wins, merit in zip(labels, after, merits, strict=True)
    )
