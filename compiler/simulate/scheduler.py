"""Hands out batches and adds up what comes back, in the order of the games' numbers.

However it is stopped, what is kept for each job is therefore its first so many games.
"""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from rulewright.compiler.graph.layout import FaultKind
from rulewright.compiler.simulate.batches import Job
from rulewright.compiler.simulate.executors import Executor, Pending
from rulewright.compiler.simulate.tallies import Tally

BATCH_SECONDS = 0.25
LARGEST_BATCH = 1 << 17
GROWTH = 8
HOPELESS = 100
"""If its first so many games all run out of work, a job plays no more: each is slow to fail."""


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
            while waiting or (self._behind(given) and not enough()):
                while len(waiting) < 3 * executor.size - 2 and (behind := self._behind(given)):
                    number = min(behind, key=given.__getitem__)
                    share = -(-(self._wanted(number) - given[number]) // executor.size)
                    games = range(given[number], given[number] + min(self._sizes[number], share))
                    waiting.append((number, executor.submit(self._jobs[number], games)))
                    given[number] = games.stop
                number, wait = waiting.popleft()
                self._take(number, wait())

    def is_done(self) -> bool:
        return not self._behind([tally.games for tally in self.tallies])

    def seconds_left(self) -> float:
        """For one worker, by the pace so far. The first few games say too little of it."""
        return sum(
            seconds / tally.games * (self.games - tally.games)
            for tally in self.tallies
            if (seconds := sum(tally.seconds.values())) > BATCH_SECONDS / 5
        )

    def _wanted(self, number: int) -> int:
        tally = self.tallies[number]
        overran = sum(n for (_, kind), n in tally.faults.items() if kind == FaultKind.ENDLESS_LOOP)
        return min(self.games, HOPELESS) if overran == tally.games else self.games

    def _behind(self, given: Sequence[int]) -> list[int]:
        return [number for number, games in enumerate(given) if games < self._wanted(number)]

    def _take(self, number: int, batch: Tally) -> None:
        self.tallies[number] += batch
        fitting = int(batch.games * BATCH_SECONDS / max(1e-6, sum(batch.seconds.values())))
        self._sizes[number] = max(1, min(fitting, batch.games * GROWTH, LARGEST_BATCH))
        self._progress(sum(tally.games for tally in self.tallies), self.games * len(self._jobs))
