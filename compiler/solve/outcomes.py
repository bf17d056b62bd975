"""Finds how random play stops: exactly if it can be worked out, and by sampling if not."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.solve.estimate import Figure, Method, StopDistribution, mean
from rulewright.compiler.solve.markov import AbsorptionProbabilities, MarkovChain, Share, TooLong
from rulewright.compiler.solve.state_graph import Faulted, TooMany, explore
from rulewright.compiler.wasm.engine import Engine, seeded
from rulewright.compiler.wasm.results import States, Status
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import frozen

TOGETHER = 16
"""So many starts are explored at once, since a call of the engine costs more than a small state."""
BATCH = 5_000
MOST_MOVES = 10_000
"""A sampled game that is longer than this is unfinished."""


@frozen
class Budget:
    """Past so many `states` from one start, so many `games` are played from this `seed`."""

    states: int
    games: int
    seed: int


def stop_distributions(
    engine: Engine, starts: States, budget: Budget
) -> Iterator[StopDistribution]:
    """One for each start, of the engine's readings. Raises `Faulted`."""
    for first in range(0, len(starts), TOGETHER):
        try:
            yield from _together(engine, starts[first : first + TOGETHER], budget)
        except Faulted as fault:
            fault.start += first
            raise


def _together(engine: Engine, starts: States, budget: Budget) -> list[StopDistribution]:
    try:
        space = explore(engine, starts, budget.states)
        rows = dict(zip(space.stops.tolist(), map(tuple, space.readings.tolist()), strict=True))
        chain = MarkovChain(space)
        return [_worked_out(chain, start, rows) for start in space.starts.tolist()]
    except TooMany as reason:
        if len(starts) == 1:
            return [_sampled(engine, starts, budget, reason.problem)]
    found: list[StopDistribution] = []
    for number in range(len(starts)):
        try:
            found += _together(engine, starts[number : number + 1], budget)
        except Faulted as fault:
            fault.start = number
            raise
    return found


def _worked_out(
    chain: MarkovChain, start: int, rows: dict[int, tuple[int, ...]]
) -> StopDistribution:
    try:
        return _distribution("exact", None, chain.exact(start), rows)
    except TooLong:
        return _distribution("rounded", Message("solve.long-fractions"), chain.rounded(start), rows)


def _distribution(
    method: Method,
    reason: Message | None,
    absorbed: AbsorptionProbabilities[Share],
    rows: dict[int, tuple[int, ...]],
) -> StopDistribution:
    stops: dict[tuple[int, ...], Fraction | float] = defaultdict(int)
    for state, share in absorbed.stops.items():
        stops[rows[state]] += share
    if absorbed.never:
        return StopDistribution(method, reason, stops, absorbed.never, None, None)
    moves, decisions = Figure(absorbed.choices + absorbed.chances), Figure(absorbed.choices)
    return StopDistribution(method, reason, stops, absorbed.never, moves, decisions)


def _sampled(
    engine: Engine, start: States, budget: Budget, reason: Message | None
) -> StopDistribution:
    stops: Counter[tuple[int, ...]] = Counter()
    sums = np.zeros((2, 2), np.int64)
    for first in range(0, budget.games, BATCH):
        games = range(first, min(budget.games, first + BATCH))
        played = engine.play(seeded(budget.seed, games), start, most_moves=MOST_MOVES)
        if len(faults := np.flatnonzero(played.status == Status.FAULT)):
            raise _replayed(engine, start, Rng.for_game(budget.seed, games[faults[0]]))
        stops.update(map(tuple, played.readings[played.status > Status.CHANCE].tolist()))
        lengths = np.stack([played.moves, played.decisions]).astype(np.int64)
        sums += np.stack([lengths.sum(1), (lengths**2).sum(1)], 1)
    if unfinished := budget.games - stops.total():
        return StopDistribution("sampled", reason, stops, unfinished, None, None)
    moves, decisions = (mean(total, squares, budget.games) for total, squares in sums.tolist())
    return StopDistribution("sampled", reason, stops, 0, moves, decisions)


def _replayed(engine: Engine, start: States, rng: Rng) -> Faulted:
    machine, state, moves = Machine(engine.graph), start[0].tolist(), []
    while machine.status(state) != "fault":
        moves.append(machine.advance_at_random(state, rng))
    return Faulted(0, moves, state)
