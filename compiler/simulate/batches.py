"""Plays a batch of numbered games. Game `n` of a seed is the same wherever it is played."""

import os
import platform
import threading
import time

from attrs import evolve, frozen

from rulewright.compiler.bots.bots import BotConfig, bot_of, features, with_masked_policies
from rulewright.compiler.bots.seated import play_out
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.simulate.tallies import Tally, tally_of
from rulewright.compiler.wasm.engine import Engine, seeded
from rulewright.compiler.wasm.features import RANDOM
from rulewright.dsl.program.claims import Claim


@frozen(eq=False)
class Job:
    """A job is one set-up to be played many times. `bots` has the group's, and then each seat's."""

    graph: Graph
    bots: tuple[BotConfig, ...]
    seed: int
    most_moves: int


def challenges_of(graph: Graph) -> list[Claim]:
    return [claim for claim in graph.claims if claim.role == "challenge"]


class Runner:
    """A runner is a job compiled to WebAssembly. It serves one thread."""

    def __init__(self, job: Job) -> None:
        self._job, graph = job, job.graph
        policies = any(one.policy != RANDOM for one in job.bots)
        wanted = evolve(
            features(graph, searching=False, policies=policies),
            readings=tuple(graph.claims[claim] for claim in challenges_of(graph)),
            counting=True,
        )
        self._engine = Engine(with_masked_policies(graph) if policies else graph, wanted)
        thinkers = {one: bot_of(graph, one) for one in set(job.bots) if one.thinks}
        self._seated = [thinkers.get(one, one.policy) for one in job.bots] if thinkers else None

    def play(self, games: range) -> Tally:
        job, began = self._job, time.perf_counter()
        if self._seated:
            tally = Tally()
            for game in games:
                dice = Rng.for_game(job.seed, game)
                played, _ = play_out(self._engine, self._seated, dice, job.most_moves)
                tally += tally_of(played, game)
        else:
            rng, bots = seeded(job.seed, games), [one.policy for one in job.bots]
            played = self._engine.play(rng, bots=bots, most_moves=job.most_moves)
            tally = tally_of(played, games.start)
        worker = f"{platform.node()} {os.getpid()} {threading.get_ident()}"
        return evolve(tally, seconds={worker: time.perf_counter() - began})
