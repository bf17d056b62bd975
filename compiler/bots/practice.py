"""Forms a group's habits for a game that is no story, by playing it over in imagination.

Such a game may have hundreds of choices, and its result says little of any one. So a critic shares
out the credit (`wasm/runtime/critic.wat`), and the habits follow it in small steps, by RMSProp.
"""

from statistics import fmean

import numpy as np

from rulewright.compiler.bots.model import Model
from rulewright.compiler.bots.traits import inventory_of
from rulewright.compiler.graph.rng import mix
from rulewright.compiler.wasm.habits import Floats, Table, blank_weights
from rulewright.compiler.wasm.results import Numbers
from rulewright.compiler.wasm.rollouts import Pace
from rulewright.dsl.value_classes import frozen

MOVES = 10_000_000
MOST_GAMES = 40_000
LONGEST_GAME = 3000
BATCH = (8, 5000, 64)
"""A step is taken after at least so many games, after about so many moves, or so many games."""
PATIENCE = 40
"""It stops once so many batches have come out no differently."""
STRETCH = 100
"""It keeps the habits that it had after its best stretch of so many batches."""
CRITIC_RATE = 0.01
FIRST_VARIANCE = 0.01
# Each of these goes from the one figure to the other, as practice goes on.
DOUBT = (0.03, 0.008)
"""Without any, habits settle on the first safe thing."""
MEMORY = (0.97, 0.985)
"""Good habits have more to lose by the critic's mistakes than by luck."""
STEP = (0.01, 0.002)
"""How far a weight moves."""
DECAY = 0.05
"""A weight shrinks by this share of a step for each unit of its size, so that none runs away."""
SMOOTHING = 0.99
DAMPING = 0.1
"""This share of the usual variance is added to each weight's, so that one seldom used stays put."""


@frozen(eq=False)
class Practised:
    """Some habits, and how many moves a game lasts by them."""

    habits: Floats
    length: float


def practise(model: Model, start: Numbers, agenda: Table) -> Practised:
    """Its dice are fixed, so all workers come to the same."""
    habits, critic, inventory = blank_weights(), blank_weights(), inventory_of(model.graph)
    variance, merits, lengths = np.zeros_like(habits), list[float](), list[float]()
    (fewest, batch_moves, most), made, played = BATCH, 0, 0
    best, best_merit, critic[-1] = habits, 0.0, FIRST_VARIANCE
    while (gone := max(made / MOVES, played / MOST_GAMES)) < 1:
        games = min(max(fewest, int(batch_moves / lengths[-1])), most) if lengths else fewest
        doubt, memory, step = (a + gone * (b - a) for a, b in (DOUBT, MEMORY, STEP))
        gradient = np.zeros_like(habits)
        done = model.engine.practise(
            *(start, agenda, inventory, habits, gradient, critic),
            games=games,
            dice=mix(made),
            pace=Pace(doubt, CRITIC_RATE, memory),
            most_moves=LONGEST_GAME,
        )
        made, played = made + done.moves + 1, played + games
        merits.append(float(done.worth.mean()))
        lengths.append(1 + done.moves / games)
        share = max(1 - SMOOTHING, 1 / len(merits))
        variance += np.float32(share) * (gradient * gradient - variance)
        spread = np.sqrt(variance + np.float32(DAMPING * variance.mean() + 1e-20))
        habits += np.float32(step) * (gradient / spread - np.float32(DECAY) * habits)
        if (merit := fmean(merits[-STRETCH:])) >= best_merit or len(merits) <= STRETCH:
            best, best_merit = habits.copy(), merit
        if len(merits) > PATIENCE and np.ptp(merits[-PATIENCE:]) <= 0.05 * abs(merits[-1]):
            break
    return Practised(best, fmean(lengths[-PATIENCE:]))
