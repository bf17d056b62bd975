"""Searches the values of some settings for a share of wins, and confirms what it finds.

Each set-up is played only until its share is known to lie below, within or above what is wanted.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import cache
from math import prod

from rulewright.compiler.errors import RulesError
from rulewright.compiler.graph.rng import LARGEST_SEED
from rulewright.compiler.simulate import executors
from rulewright.compiler.simulate.batches import Job
from rulewright.compiler.simulate.grid_search import Band, GridSearch, Point
from rulewright.compiler.simulate.results import Rate
from rulewright.compiler.simulate.scheduler import BatchScheduler
from rulewright.compiler.simulate.simulation import MOST_MOVES, check_numbers, executor, job_of
from rulewright.compiler.simulate.statistics import faults_of
from rulewright.compiler.simulate.sweeps import swept, with_setting
from rulewright.compiler.simulate.tallies import Tally
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.driver import Compiled
from rulewright.dsl.value_classes import evolve, frozen

GAMES, THOUGHT_GAMES = 4_000, 200
"""The most for one set-up, and so many to confirm it. Fewer are played if a bot thinks."""
MOST_TRIALS = executors.MOST_JOBS
MOST_VALUES = 10_000
_FIRST_SHARE = 16
_WANTED = re.compile(
    r"\s*(\d{1,3}(?:[.,]\d{1,3})?)\s*%?\s*\.\.\s*(\d{1,3}(?:[.,]\d{1,3})?)\s*%?\s*"
)


@frozen
class Trial:
    """A trial is some `settings` with the first seat's `wins`. It is `fresh` on the second seed."""

    settings: Mapping[str, str]
    wins: Rate
    fresh: bool = False


@frozen
class Tuning:
    """`best` is on fresh seeds. Its wins lie in the `band`, or else it is the nearest.

    `trials` has every set-up as it was played, of the `possible` ones.
    """

    best: Trial
    band: Band
    trials: tuple[Trial, ...]
    possible: int
    bots: tuple[str, ...]

    @property
    def fits(self) -> bool:
        return self.band.holds(self.best.wins)


def tune(
    game: Compiled,
    vary: Sequence[str],
    wins: str,
    *,
    games: int | None = None,
    bot: str = "random",
    seats: Mapping[int, str] | None = None,
    seed: int = 0,
    jobs: int | None = 1,
    cluster: str | None = None,
    most_moves: int = MOST_MOVES,
    told: Callable[[Trial], None] = lambda trial: None,
) -> Tuning:
    """`vary` and `wins` are as they are typed. Raises `RulesError` on meeting a rule fault."""
    check_numbers(games, jobs, seed, most_moves)
    axes, band = _axes(game, vary), _wanted(wins)
    sizes, trials = [len(values) for values in axes.values()], list[Trial]()

    def settings_at(point: Point) -> dict[str, str]:
        return {name: axes[name][place] for name, place in zip(axes, point, strict=True)}

    @cache
    def job_at(point: Point) -> tuple[Job, list[str]]:
        setup = game.program.setup
        for name, value in settings_at(point).items():
            setup = with_setting(setup, name, value)
        job, names = job_of(game, setup, bot, seats or {}, seed, most_moves)
        return evolve(job, observed=0), names

    # A value that a setting refuses is most likely at an end of its range, and is told at once.
    job_at(tuple(size - 1 for size in sizes))
    first, names = job_at((0,) * len(sizes))
    most = games or (THOUGHT_GAMES if any(one.thinks for one in first.bots) else GAMES)
    with executor(jobs, cluster) as workers:

        def play(point: Point, fresh: bool) -> Rate:
            job = job_at(point)[0]
            job = evolve(job, seed=(seed + 1) % (LARGEST_SEED + 1)) if fresh else job
            for tally in _doubling(job, most if fresh else -(-most // _FIRST_SHARE), most, workers):
                for fault in faults_of(job, names, tally):
                    raise RulesError([fault.finding], game.sources)
                rate = Rate(sum(n for won, n in tally.winners.items() if won & 1), tally.games)
                if band.is_decided(rate):
                    break
            trials.append(Trial(settings_at(point), rate, fresh))
            told(trials[-1])
            return rate

        found = settings_at(GridSearch(sizes, band, play, MOST_TRIALS).run(_as_written(game, axes)))
    best = next(trial for trial in trials if trial.fresh and trial.settings == found)
    return Tuning(best, band, tuple(trials), prod(sizes), tuple(names[1:]))


def _doubling(job: Job, first: int, most: int, workers: executors.Executor) -> Iterator[Tally]:
    """The tally of the `first` games, then of twice as many, and so on up to the `most`."""
    scheduler = BatchScheduler([job], 0, lambda played, total: None)
    while scheduler.games < most:
        scheduler.games = min(max(first, 2 * scheduler.games), most)
        scheduler.run(nullcontext(workers))
        yield scheduler.tallies[0]


def _axes(game: Compiled, vary: Sequence[str]) -> dict[str, list[str]]:
    axes = dict(swept(typed, "--vary", MOST_VALUES) for typed in vary)
    if len(axes) < len(vary):
        raise WrongCall(Message("tuning.varied-twice"))
    if "players" in axes:
        raise WrongCall(Message("tuning.not-players"))
    if not axes:
        names = [one.name for one in game.program.settings if isinstance(one.value, int)]
        raise WrongCall(Message("tuning.nothing-varied", names=names or ["NAME"]))
    return axes


def _wanted(typed: str) -> Band:
    ends = _WANTED.fullmatch(typed)
    low, high = (float(end.replace(",", ".")) for end in ends.groups()) if ends else (1, 0)
    if not low < high <= 100:
        raise WrongCall(Message("tuning.form-of-wins", typed=typed))
    if high < 1:
        raise WrongCall(Message("tuning.not-percent", typed=typed))
    return Band(low / 100, high / 100)


def _as_written(game: Compiled, axes: Mapping[str, list[str]]) -> Point:
    """The values that are nearest to those of the rules, so that little need change."""
    written = {setting.name: setting.value for setting in game.program.settings}

    def nearest(value: object, values: list[str]) -> int:
        if not isinstance(value, int) or not all(one.lstrip("-").isdecimal() for one in values):
            return 0
        return min(range(len(values)), key=lambda place: abs(int(values[place]) - value))

    return tuple(nearest(written.get(name), values) for name, values in axes.items())
