"""Plays one game on an engine, with bots that think in some of its seats."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import AT, FAULT
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.play.session import Bot
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import WAIT
from rulewright.compiler.wasm.results import Played


def play_out(
    engine: Engine, bots: Sequence[Bot | int], rng: Rng, most_moves: int
) -> tuple[Played, list[int]]:
    """How the game went, and its moves. `bots` has the group's, and then each seat's.

    One that is a number is played by the engine itself. Every move takes one number from `rng`.
    """
    numbers = [bot if isinstance(bot, int) else WAIT for bot in bots]
    nodes, moves, decisions = engine.graph.nodes, list[int](), 0
    states = engine.play([0], most_moves=0, keep_states=True).states
    assert states is not None
    while len(moves) < most_moves and not states[0, FAULT]:
        node = nodes[states[0, AT]]
        if not isinstance(node, n.Choose | n.Chance):
            break
        decisions += isinstance(node, n.Choose)
        made, after, rolled = engine.advance([rng.state], states, numbers)
        move = int(made[0])
        if rolled[0] == rng.state:
            bot = bots[engine.pauses(states).seat[0]]
            assert not isinstance(bot, int)
            move = bot(states[0].tolist(), Rng(rng.state), moves)
            after = engine.step(states, [move])
        rng.below(1)
        moves.append(move)
        states = after
    ran, touched = (engine.ran(), engine.touched()) if engine.features.counting else (None, None)
    played = engine.play([rng.state], states, most_moves=0, keep_states=True)
    played = evolve(played, moves=played.moves + len(moves), decisions=played.decisions + decisions)
    if ran is not None and touched is not None:
        played = evolve(played, nodes=ran.astype(np.int64), things=touched.astype(np.int64))
    return played, moves
