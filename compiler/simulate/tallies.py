"""Counts what some games came to. The counts are whole, so they add up alike in any grouping."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from attrs import Factory

from rulewright.compiler.simulate.observer import Counts, Observations
from rulewright.compiler.wasm.results import Numbers, Played, Status
from rulewright.dsl.value_classes import frozen

FaultSite = tuple[int, int]
"""A fault's node and kind."""


@frozen(eq=False)
class Tally:
    """A tally is the counts of some games. `winners`, `endings`, `lengths` and `challenges` are of
    the games that reached an ending.

    `first_faults` has the number of the first game with each fault.
    `seconds` has how long each worker played. `values` counts each gauge's last values, by the
    gauge's number and the value.
    """

    games: int = 0
    moves: int = 0
    unfinished: int = 0
    winners: Counter[int] = Factory(Counter)
    endings: Counter[int] = Factory(Counter)
    lengths: Counter[int] = Factory(Counter)
    challenges: Counter[int] = Factory(Counter)
    faults: Counter[FaultSite] = Factory(Counter)
    first_faults: Mapping[FaultSite, int] = Factory(dict)
    nodes: Counts = Factory(lambda: np.zeros(1, np.int64))
    things: Counts = Factory(lambda: np.zeros((1, 1), np.int64))
    seconds: Mapping[str, float] = Factory(dict)
    values: Counter[tuple[int, int]] = Factory(Counter)
    observations: Observations = Factory(Observations)

    def __add__(self, later: "Tally") -> "Tally":
        workers = {*self.seconds, *later.seconds}
        return Tally(
            self.games + later.games,
            self.moves + later.moves,
            self.unfinished + later.unfinished,
            self.winners + later.winners,
            self.endings + later.endings,
            self.lengths + later.lengths,
            self.challenges + later.challenges,
            self.faults + later.faults,
            {**later.first_faults, **self.first_faults},
            self.nodes + later.nodes,
            self.things + later.things,
            {name: self.seconds.get(name, 0) + later.seconds.get(name, 0) for name in workers},
            self.values + later.values,
            self.observations + later.observations,
        )


def tally_of(played: Played, first_game: int, gauges: Sequence[int] = ()) -> Tally:
    """The engine's readings must be those of the gauges, and then the challenges.

    `gauges` has the number of each one's readings.
    """
    ended = played.status == Status.ENDED
    faults, first_faults = Counter[FaultSite](), dict[FaultSite, int]()
    for game in np.flatnonzero(played.status == Status.FAULT).tolist():
        site = (int(played.at[game]), int(played.fault[game]))
        faults[site] += 1
        first_faults.setdefault(site, first_game + game)
    *values, challenges = np.split(played.readings[ended], np.cumsum(gauges, dtype=int), axis=1)
    return Tally(
        len(ended),
        int(played.moves.sum(dtype=np.int64)),
        len(ended) - int(ended.sum()) - faults.total(),
        _counted(played.winners[ended]),
        _counted(played.ending[ended]),
        _counted(played.decisions[ended]),
        Counter(dict(enumerate((challenges != 0).sum(axis=0).tolist()))),
        faults,
        first_faults,
        played.nodes,
        played.things,
        values=Counter(
            {(i, value): n for i, one in enumerate(values) for value, n in _counted(one).items()}
        ),
    )


def _counted(values: Numbers) -> Counter[int]:
    found, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(found.tolist(), counts.tolist(), strict=True)))
