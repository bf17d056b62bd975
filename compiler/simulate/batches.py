"""Plays a batch of numbered games. Game `n` of a seed is the same wherever it is played."""

import os
import platform
import threading
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from rulewright.compiler.bots.bots import BotConfig, bot_of, features, with_masked_policies
from rulewright.compiler.bots.seated import play_out, replayed
from rulewright.compiler.graph.expressions import Expression
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.simulate.gauges import gauges_of
from rulewright.compiler.simulate.meters import Meters
from rulewright.compiler.simulate.observer import OBSERVED, Observations, observed
from rulewright.compiler.simulate.tallies import Tally, tally_of
from rulewright.compiler.wasm.engine import Engine, seeded
from rulewright.compiler.wasm.features import RANDOM
from rulewright.compiler.wasm.results import Played
from rulewright.dsl.program.claims import Claim
from rulewright.dsl.value_classes import evolve, frozen

_AT_ONCE = 250
"""Games whose last states are kept at one time."""


@frozen(eq=False)
class Job:
    """A job is one set-up to be played many times. `bots` has the group's, and then each seat's.

    The games with a number below `observed` are played a second time, with meters.
    """

    graph: Graph
    bots: tuple[BotConfig, ...]
    seed: int
    most_moves: int
    observed: int = OBSERVED


def challenges_of(graph: Graph) -> list[Claim]:
    return [claim for claim in graph.claims if claim.role == "challenge"]


def readings_of(graph: Graph) -> tuple[tuple[Expression, ...], list[int]]:
    """What is read at the end of each game, and how many of those belong to each gauge."""
    gauges = [gauge.readings for gauge in gauges_of(graph)]
    challenges = (graph.claims[claim] for claim in challenges_of(graph))
    return (*chain(*gauges), *challenges), list(map(len, gauges))


class Runner:
    """A runner is a job compiled to WebAssembly. It serves one thread."""

    def __init__(self, job: Job) -> None:
        self._job, graph = job, job.graph
        policies = any(one.policy != RANDOM for one in job.bots)
        self._graph = with_masked_policies(graph) if policies else graph
        self._features = features(graph, searching=False, policies=policies)
        readings, self._gauges = readings_of(graph)
        self._engine = Engine(self._graph, evolve(self._features, readings=readings, counting=True))
        thinkers = {one: bot_of(graph, one) for one in set(job.bots) if one.thinks}
        self._policies = None if thinkers else [one.policy for one in job.bots]
        self._seated = [thinkers.get(one, one.policy) for one in job.bots]

    def play(self, games: range) -> Tally:
        """Its `seconds` leave out the time that it takes to observe."""
        job, began = self._job, time.perf_counter()
        if self._policies:
            dice = seeded(job.seed, games)
            played = self._engine.play(dice, bots=self._policies, most_moves=job.most_moves)
            tally, ways = tally_of(played, games.start, self._gauges), []
        else:
            ways = list(map(self.play_one, games))
            tallies = (tally_of(w[0], n, self._gauges) for n, w in zip(games, ways, strict=True))
            tally = sum(tallies, Tally())
        worker = f"{platform.node()} {os.getpid()} {threading.get_ident()}"
        seconds = {worker: time.perf_counter() - began}
        again = range(games.start, min(games.stop, job.observed))
        seen = self._by_seed(again) if self._policies else self._by_moves(again, ways)
        return evolve(tally, seconds=seconds, observations=sum(seen, Observations()))

    def play_one(self, game: int) -> tuple[Played, list[int]]:
        """How the game with this number goes, and its moves."""
        dice = Rng.for_game(self._job.seed, game)
        return play_out(self._engine, self._seated, dice, self._job.most_moves)

    def _by_seed(self, games: range) -> Iterator[Observations]:
        for first in range(0, len(games), _AT_ONCE):
            (meters, engine), some = self._metered, games[first : first + _AT_ONCE]
            dice, most = seeded(self._job.seed, some), self._job.most_moves
            played = engine.play(dice, bots=self._policies, most_moves=most, keep_states=True)
            assert played.states is not None
            yield observed(meters, played.states, some, played.decisions)

    def _by_moves(
        self, games: range, ways: Sequence[tuple[Played, list[int]]]
    ) -> Iterator[Observations]:
        for game, (played, moves) in zip(games, ways, strict=False):
            meters, engine = self._metered
            yield observed(meters, replayed(engine, moves), [game], played.decisions)

    @cached_property
    def _metered(self) -> tuple[Meters, Engine]:
        meters = Meters(self._graph)
        return meters, Engine(meters.graph, self._features if self._policies else None)
