"""Counts how many positions a game has at each depth, and how many paths lead to them."""

from collections.abc import Iterator

import numpy as np

from rulewright.compiler.play.session import playable
from rulewright.compiler.search.traversal import Numbering
from rulewright.compiler.solve.best_play import STATES
from rulewright.compiler.solve.state_graph import (
    TooMany,
    TooManyStates,
    breadth_first,
    budget_hint,
    check_budget,
)
from rulewright.compiler.solve.terminal_states import faults_reported
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.results import Status, Words
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.value_classes import frozen

MOST_DEPTH = 1_000


@frozen
class Counts:
    """This has one count for each depth from 0. `states` counts all that differ, at any depth."""

    positions: tuple[int, ...]
    paths: tuple[int, ...]
    states: int


def count(game: Compiled, depth: int, *, states: int = STATES) -> Counts:
    """Each choice, and each different outcome of a chance, is one step deeper."""
    if not 0 <= depth <= MOST_DEPTH:
        raise WrongCall(Message("solve.bad-depth", most=MOST_DEPTH))
    check_budget(states)
    graph, known = playable(game.program), Numbering()
    positions, paths = list[int](), list[int]()
    try:
        with faults_reported(game, graph):
            for hashes, ways in _levels(Engine(graph), depth, states):
                known.add(hashes.tolist())
                positions.append(len(hashes))
                paths.append(ways)
    except TooMany as reason:
        raise TooMany(
            Message(
                "solve.too-deep",
                depth=len(positions) - 1,
                reason=reason.problem,
                advice=budget_hint(reason),
            )
        ) from None
    return Counts(tuple(positions), tuple(paths), len(known))


def _levels(engine: Engine, depth: int, most_states: int) -> Iterator[tuple[Words, int]]:
    """The hashes of the positions at each depth, and the number of paths to all of them."""
    traversal, queue, expansions = breadth_first(engine, start := engine.start())
    if depth == 0 and engine.pauses(start).status[0] != Status.FAULT:
        expansions = iter(())
    tree, level = traversal.tree, Numbering()
    hashes, paths, first, done = [engine.hashes(start)], np.ones(1, object), 0, 0
    for expansion in expansions:
        if queue.depth == done:
            yield np.concatenate(hashes), int(paths[first:].sum())
            hashes, level, first, done = [], Numbering(), len(tree), done + 1
        after = expansion.successors
        numbers, new = level.add(after.hashes.tolist())
        traversal.keep(expansion, new, expand=done < depth)
        if len(tree) > most_states:
            raise TooManyStates(Message("solve.too-many-positions", most=most_states))
        if len(tree) > len(paths):
            paths = np.concatenate([paths, np.zeros(len(tree), object)])
        np.add.at(paths, first + numbers, paths[expansion.parents])
        hashes.append(after.hashes[new])
    yield np.concatenate(hashes), int(paths[first:].sum())
    yield from [(np.empty(0, np.uint64), 0)] * (depth - done)
