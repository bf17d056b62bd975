"""Forms the habits by which a search plays its games out, from games against itself.

Self-play can settle on a poor way to play that only its like cannot beat, such as buying points
before money. So several policies are learnt apart, and the one that beats the others is kept.
"""

from rulewright.compiler.graph.rng import mix
from rulewright.compiler.wasm.habits import Floats, SelfPlayEngine, blank_weights

RIVALS = 5
BATCH = 32
RATE = 0.2
DOUBT = 0.002
MEETINGS = 60
"""How many games each policy plays among each other's like."""


def best_habits(engine: SelfPlayEngine, moves: int) -> Floats:
    """The best weights that it finds in about so many moves. They are the same anywhere."""
    rivals = [blank_weights() for _ in range(RIVALS)]
    for number, weights in enumerate(rivals):
        _learn(engine, weights, moves // (RIVALS + 1), number)

    def merit(rival: Floats) -> float:
        return sum(engine.challenge(rival, others, MEETINGS, 0) for others in rivals)

    best = max(rivals, key=merit)
    _learn(engine, best, moves // (RIVALS + 1), RIVALS)
    return best


def _learn(engine: SelfPlayEngine, weights: Floats, moves: int, seed: int) -> None:
    made = 0
    while made < moves:
        made += BATCH + engine.self_play(weights, BATCH, mix(seed << 32 | made), RATE, DOUBT)
