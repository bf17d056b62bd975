"""Plays one game on an engine, with bots that think in some of its seats."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rulewright.compiler.bots.solving import granted
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import AT, FAULT
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import GUESS, Machine
from rulewright.compiler.play.session import Bot
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import WAIT
from rulewright.compiler.wasm.results import Played, States
from rulewright.dsl.value_classes import evolve


def play_out(
    engine: Engine, bots: Sequence[Bot | int], rng: Rng, most_moves: int
) -> tuple[Played, list[int]]:
    """How the game went, and its moves. `bots` has the group's, and then each seat's.

    One that is a number is played by the engine itself. Every move takes one number from `rng`.
    """
    numbers = [bot if isinstance(bot, int) else WAIT for bot in bots]
    graph, machine, moves, decisions = engine.graph, Machine(engine.graph), list[int](), 0
    states = engine.play([0], most_moves=0, keep_states=True).states  # This clears the marks.
    assert states is not None
    while len(moves) < most_moves and not states[0, FAULT]:
        node = graph.nodes[states[0, AT]]
        if not isinstance(node, n.Choose | n.Chance):
            break
        decisions += isinstance(node, n.Choose)
        state = states[0].tolist() if isinstance(node, n.Choose) else []
        bot = bots[machine.seat(state)] if isinstance(node, n.Choose) else WAIT
        if isinstance(bot, int):
            made, states, _ = engine.advance([rng.state], states, numbers)
            moves.append(int(made[0]))
        else:
            moves.append(bot(state, Rng(rng.state), moves))
            engine.replay(states[0], [granted(graph, states, moves[-1])])
        rng.below(1)
    marks = (engine.ran(), engine.touched()) if engine.features.counting else None
    played = engine.play([rng.state], states, most_moves=0, keep_states=True)
    played = evolve(played, moves=played.moves + len(moves), decisions=played.decisions + decisions)
    if marks:
        played = evolve(played, nodes=marks[0].astype(np.int64), things=marks[1].astype(np.int64))
    return played, moves


def replayed(engine: Engine, moves: Sequence[int]) -> States:
    """The one state after a game's moves, among which may be answers given with no clues."""
    states, guesses = engine.start(), (at for at, move in enumerate(moves) if move == GUESS)
    for start, stop in pairwise(sorted({0, *guesses, len(moves)})):
        first = granted(engine.graph, states, moves[start])
        engine.replay(states[0], [first, *moves[start + 1 : stop]])
    return states
