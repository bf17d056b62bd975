"""Estimates how many positions a game has, so that a search of them all is not begun in vain."""

from rulewright.compiler.search.state_space import SearchSpace
from rulewright.compiler.wasm.engine import seeded
from rulewright.compiler.wasm.results import Status

GAMES = 2000
MOVES = 60


def positions_at_least(space: SearchSpace) -> int:
    """By how seldom two random games are in the same position, as in the birthday problem.

    It is only a guess, and errs on the low side, since some positions are likelier than others.
    """
    played = space.harness.engine.play(seeded(0, range(GAMES)), most_moves=MOVES, keep_states=True)
    assert played.states is not None
    going = played.states[played.status <= Status.CHANCE]
    repeats = len(going) - len(set(space.relevant.keys(going))) if len(going) else 0
    return len(going) ** 2 // (2 * (repeats + 1))
