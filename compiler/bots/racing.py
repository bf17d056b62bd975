"""Finds the best of some choices by successive halving: rollouts go to those that still may be."""

from collections.abc import Callable, Sequence
from math import isnan, sqrt

import numpy as np
from numpy.typing import NDArray

from rulewright.compiler.wasm.habits import Floats
from rulewright.compiler.wasm.rollouts import Rollouts, first_moves

FIRST_ROUNDS = 4
MOST_ROUNDS = 128
BEHIND = 2.1
"""By how many standard errors a choice must trail the best, to be dropped at once."""
TRUST = 0.3
"""How many standard errors it is worth that the policy takes a choice twice as often."""

Play = Callable[[NDArray[np.void], int, int], Rollouts]
"""Plays some first moves for so many rounds, after so many that have been played."""


def race(keys: Sequence[int], chances: Floats, play: Play, budget: int) -> int:
    """The key of the best choice, found in about `budget` moves. `chances` are the policy's.

    Of choices that are equal in every way, it takes the first.
    """
    firsts, priors, rounds = first_moves(keys), np.log2(chances).tolist(), FIRST_ROUNDS
    worth = np.empty((0, len(keys)), np.float32)
    while len(firsts) > 1 and rounds > 1 and len(worth) <= MOST_ROUNDS:
        done = play(firsts, rounds, len(worth))
        worth = np.concatenate((worth, done.worth))
        if isnan(done.worth.sum()):
            worth = np.nan_to_num(worth, nan=np.nan_to_num(worth).min())
        means = worth.sum(axis=0) / len(worth)
        deviations = worth - means
        trust = TRUST * _standard_error(deviations)
        merits = [
            m + trust * p + 1e-4 * round(p) for m, p in zip(means.tolist(), priors, strict=True)
        ]
        order = sorted(range(len(merits)), key=merits.__getitem__, reverse=True)
        best, *others = order[: max(2, (len(firsts) + 1) // 2)]
        apart = deviations - deviations[:, best : best + 1]
        squares, pairs = (apart * apart).sum(axis=0).tolist(), len(worth) * (len(worth) - 1)
        near = (i for i in others if merits[best] - merits[i] < BEHIND * sqrt(squares[i] / pairs))
        if len(kept := [best, *near]) == 1:
            return int(firsts["key"][best])
        length = done.moves / done.worth.size
        firsts, worth, priors = firsts[kept], worth[:, kept], [priors[i] for i in kept]
        budget -= done.moves
        stages = max(1, (len(firsts) - 1).bit_length())
        rounds = min(int(budget / stages / (length * len(firsts) + 1)), MOST_ROUNDS)
    return int(firsts["key"][0])


def _standard_error(deviations: Floats) -> float:
    """Of one choice's mean. The choices of a round share their dice, and so their luck."""
    rounds, choices = deviations.shape
    own = deviations - deviations.sum(axis=1, keepdims=True) / choices
    return sqrt(float((own * own).sum()) / ((rounds - 1) * (choices - 1) * rounds))
