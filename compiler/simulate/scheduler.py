"""Hands out batches and adds up what comes back, in the order of the games' numbers.

However it is stopped, what is kept for each job is therefore its first so many games.
"""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from rulewright.compiler.simulate.batches import Job
from rulewright.compiler.simulate.executors import Executor, Pending
from rulewright.compiler.simulate.tallies import Tally

BATCH_SECONDS = 0.25
LARGEST_BATCH = 1 << 17
GROWTH = 8


class BatchScheduler:
    """Plays so many `games` of each job. That may be raised, for another `run` to go on."""

    def __init__(
        self, jobs: Sequence[Job], games: int, progress: Callable[[int, int], None]
    ) -> None:
        self.tallies = [Tally() for _ in jobs]
        self._jobs, self.games, self._progress = jobs, games, progress
        self._sizes = [1] * len(jobs)

    def run(
        self, opened: AbstractContextManager[Executor], enough: Callable[[], bool] = lambda: False
    ) -> None:
        """Until all is played, or it is `enough`. The job that is furthest behind goes next."""
        given = [tally.games for tally in self.tallies]
        waiting: deque[tuple[int, Pending]] = deque()
        with opened as executor:
            while waiting or (min(given) < self.games and not enough()):
                while len(waiting) < 3 * executor.size - 2 and min(given) < self.games:
                    number = given.index(min(given))
                    share = -(-(self.games - given[number]) // executor.size)
                    games = range(given[number], given[number] + min(self._sizes[number], share))
                    waiting.append((number, executor.submit(self._jobs[number], games)))
                    given[number] = games.stop
                number, wait = waiting.popleft()
                self._take(number, wait())

    def is_done(self) -> bool:
        return all(tally.games == self.games for tally in self.tallies)

    def seconds_left(self) -> float:
        """For one worker, by the pace so far. The first few games say too little of it."""
        return sum(
            seconds / tally.games * (self.games - tally.games)
            for tally in self.tallies
            if (seconds := sum(tally.seconds.values())) > BATCH_SECONDS / 5
        )

    def _take(self, number: int, batch: Tally) -> None:
        self.tallies[number] += batch
        fitting = int(batch.games * BATCH_SECONDS / max(1e-6, sum(batch.seconds.values())))
        self._sizes[number] = max(1, min(fitting, batch.games * GROWTH, LARGEST_BATCH))
        self._progress(sum(tally.games for tally in self.tallies), self.games * len(self._jobs))
