"""Lets bots play many games of one set-up, or of several side by side."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Final, Literal

from rulewright.compiler.bots.bots import parse_bot
from rulewright.compiler.errors import without_error
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.rng import LARGEST_SEED
from rulewright.compiler.play.session import playable
from rulewright.compiler.runtime.cores import cores
from rulewright.compiler.runtime.worker_pool import WorkersLost
from rulewright.compiler.simulate import executors
from rulewright.compiler.simulate.batches import Job
from rulewright.compiler.simulate.cluster import cluster as cluster_executor
from rulewright.compiler.simulate.results import Simulation
from rulewright.compiler.simulate.scheduler import BatchScheduler
from rulewright.compiler.simulate.statistics import figures_of, typical_games
from rulewright.compiler.simulate.sweeps import setups
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.value_classes import evolve

GAMES = 10_000
SEARCHED_GAMES = 100
MOST_GAMES = 10**12
MOST_MOVES = 10_000
LONGEST_GAME = 10_000_000
MOST_WORKERS = 256
WORTH_WORKERS = 3.0
"""Seconds of play for which it pays to start other processes."""
INTERRUPTED: Final = "interrupted"


def simulate(
    compiled: Compiled,
    *,
    games: int | None = None,
    bot: str = "random",
    seats: Mapping[int, str] | None = None,
    seed: int = 0,
    sweep: Sequence[str] = (),
    compare: Sequence[str] = (),
    jobs: int | None = 1,
    cluster: str | None = None,
    most_moves: int = MOST_MOVES,
    language: str | None = None,
    typical: bool = False,
    progress: Callable[[int, int], None] = lambda played, total: None,
) -> Simulation:
    """Plays so many `games` of each set-up. Ctrl-C stops it, and what was played is given back.

    `seats` gives some seats, from 1, another bot than `bot`. Seat 0 is the group, which otherwise
    plays as the first seat does. With no `jobs`, a long run takes every core. With `typical`,
    each set-up's figures have a won and a lost game.
    """
    check_numbers(games, jobs, seed, most_moves)
    localizer = Localizer(compiled.program, language)
    asked = setups(compiled.program, _listed(sweep), _listed(compare))
    graphs = [_graph(compiled, setup) for setup in asked.values()]
    bots = _seated(graphs, bot, seats or {})
    work = [_job(graph, names, seed, most_moves) for graph, names in zip(graphs, bots, strict=True)]
    searching = any(config.thinks for job in work for config in job.bots)
    each = games or (SEARCHED_GAMES if searching else GAMES)
    scheduler = BatchScheduler(work, each, progress)
    stopped = _play(scheduler, jobs, cluster)
    runs = []
    for label, job, names, tally in zip(asked, work, bots, scheduler.tallies, strict=True):
        run = figures_of(label, job, names, tally, Localizer(job.graph.program, language))
        runs.append(evolve(run, typical=typical_games(job, tally)) if typical else run)
    return Simulation(localizer.text(compiled.program.root), seed, most_moves, tuple(runs), stopped)


def check_numbers(games: int | None, jobs: int | None, seed: int, most_moves: int) -> None:
    for name, value, least, most in (
        ("games", games, 1, MOST_GAMES),
        ("jobs", jobs, 1, MOST_WORKERS),
        ("seed", seed, 0, LARGEST_SEED),
        ("most-moves", most_moves, 1, LONGEST_GAME),
    ):
        if value is not None and not least <= value <= most:
            raise WrongCall(
                Message("simulate.out-of-range", option=name, least=least, most=most, value=value)
            )


def job_of(
    compiled: Compiled, setup: Setup, bot: str, seats: Mapping[int, str], seed: int, most_moves: int
) -> tuple[Job, list[str]]:
    """One set-up's job, and the names of its bots."""
    graph = _graph(compiled, setup)
    (names,) = _seated([graph], bot, seats)
    return _job(graph, names, seed, most_moves), names


def _job(graph: Graph, names: Sequence[str], seed: int, most_moves: int) -> Job:
    return Job(graph, tuple(parse_bot(graph, name) for name in names), seed, most_moves)


def executor(jobs: int | None, cluster: str | None) -> AbstractContextManager[executors.Executor]:
    """With no `jobs`, it has every core."""
    if cluster is not None:
        return cluster_executor(cluster)
    return executors.in_process() if (size := jobs or cores()) == 1 else executors.processes(size)


def _listed(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _graph(compiled: Compiled, setup: Setup) -> Graph:
    if setup != compiled.program.setup:
        compiled = compiled.again(setup)
    return playable(without_error(compiled).program)


def _seated(graphs: Sequence[Graph], bot: str, seats: Mapping[int, str]) -> list[list[str]]:
    most = max(graph.seats for graph in graphs)
    for seat in seats:
        if not 0 <= seat <= most:
            raise WrongCall(Message("simulate.no-seat", seat=seat, n=most))
    parse_bot(graphs[0], bot)
    group = seats.get(0, seats.get(1, bot))
    return [[group, *(seats.get(i + 1, bot) for i in range(graph.seats))] for graph in graphs]


def _play(
    scheduler: BatchScheduler, jobs: int | None, cluster: str | None
) -> Message | Literal["interrupted"] | None:
    """Gives why it stopped short, if it did."""
    try:
        if jobs is None and cluster is None and cores() > 1:
            scheduler.run(executors.in_process(), lambda: scheduler.seconds_left() > WORTH_WORKERS)
        if not scheduler.is_done():
            scheduler.run(executor(jobs, cluster))
    except KeyboardInterrupt:
        return INTERRUPTED
    except WorkersLost as reason:
        return reason.problem
    return None
