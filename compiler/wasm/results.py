"""What an engine gives back. Each array has one row for each state or game that it was given."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from rulewright.dsl.value_classes import frozen

Numbers = NDArray[np.int32]
States = NDArray[np.int32]
"""Each row is a state, exactly as the interpreter has it."""
Words = NDArray[np.uint64]


class Status(IntEnum):
    """Why a state has stopped."""

    CHOICE = 0
    CHANCE = 1
    ENDED = 2
    RETURNED = 3
    FAULT = 4


class Touch(IntEnum):
    """How a thing can matter: `CHANGED` is of a field of its own, `USED` is in a rule's hole."""

    PICKED = 0
    MOVED = 1
    SHOWN = 2
    CHANGED = 3
    USED = 4
    ANY = 5


@frozen(eq=False)
class Pauses:
    """What each of some states is waiting for.

    `seat` is 0 unless one player is to choose. `ways` counts repeated outcomes too.
    """

    status: Numbers
    seat: Numbers
    ways: Numbers


@frozen(eq=False)
class Successors:
    """One row for each move from each state, in order. Equal outcomes are one row, by `weight`."""

    parent: Numbers
    move: Numbers
    weight: Numbers
    states: States
    status: Numbers
    seat: Numbers
    ways: Numbers
    hashes: Words


@frozen(eq=False)
class Played:
    """How each of some games went.

    A game that was cut short still has the status `CHOICE` or `CHANCE`. `moves` counts choices and
    chances, and `decisions` the choices alone. `hits` has how many moves had been made when each
    watched condition first held, or -1. `nodes`, and `things` for each `Touch`, count games, and
    are empty unless the engine counts.
    """

    status: Numbers
    ending: Numbers
    winners: Numbers
    fault: Numbers
    at: Numbers
    moves: Numbers
    decisions: Numbers
    dice: Words
    readings: Numbers
    hits: Numbers
    states: States | None
    nodes: NDArray[np.int64]
    things: NDArray[np.int64]


@frozen(eq=False)
class Searched:
    """For each choice, how often the search tried it and its mean reward, from 0 to 1."""

    visits: Numbers
    rewards: NDArray[np.float32]
