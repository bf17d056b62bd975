"""Shares a list of tasks between worker processes and the process that wants their results."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from typing import TYPE_CHECKING, Generic, TypeVar

from rulewright.compiler.runtime.interrupts import ctrl_c_put_off

if TYPE_CHECKING:
    from rulewright.compiler.runtime.worker_pool import Task, WorkerPool

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class SharedWork(Generic[_Item, _Result]):
    """Workers take items from the front, one at a time. The caller takes them from the back."""

    def __init__(self, work: Callable[[_Item], _Result], items: Sequence[_Item]) -> None:
        self._work, self._items = work, items
        self._waiting = deque(range(len(items)))
        self._tasks: dict[int, Task[_Result]] = {}
        self._feeders: list[threading.Thread] = []

    def results(
        self,
        begins: Callable[[_Item], None] = lambda item: None,
        here: Callable[[_Item], _Result] | None = None,
    ) -> list[_Result]:
        """Does what no worker has begun, then waits for the rest. `begins` is told of each item.

        `here` is a quicker way to the same result, which only this process has.
        """
        done = {}
        while (place := self._take(self._waiting.pop)) is not None:
            begins(self._items[place])
            done[place] = (here or self._work)(self._items[place])
        for place, item in enumerate(self._items):
            if place not in done:
                begins(item)
                done[place] = self._from_worker(place)
        return [done[place] for place in range(len(self._items))]

    def _from_worker(self, place: int) -> _Result:
        """If the worker was lost, the work is done here."""
        from rulewright.compiler.runtime.worker_pool import WorkersLost

        for feeder in self._feeders:
            # On Windows, Ctrl-C does not break into a wait that has no time limit.
            while place not in self._tasks and feeder.is_alive():
                feeder.join(0.01)
        with suppress(WorkersLost):
            if place in self._tasks:
                return self._tasks[place].result()
        return self._work(self._items[place])

    def _take(self, pop: Callable[[], int]) -> int | None:
        with suppress(IndexError):
            return pop()
        return None

    def _hand_out(self, pool: "WorkerPool") -> "Task[_Result] | None":
        from rulewright.compiler.runtime.worker_pool import WorkersLost

        # A pool that is being stopped refuses a task with `RuntimeError`.
        with suppress(WorkersLost, RuntimeError):
            if (place := self._take(self._waiting.popleft)) is not None:
                return self._tasks.setdefault(place, pool.submit(self._work, self._items[place]))
        return None

    def _feed(self, pool: "WorkerPool", task: "Task[_Result] | None") -> None:
        """A task that the pool had queued could not be taken back, so none is handed out early."""
        while task:
            task.wait()
            task = self._hand_out(pool)

    @contextmanager
    def _among(self, workers: int) -> Iterator[None]:
        from rulewright.compiler.runtime.worker_pool import worker_pool

        with worker_pool(workers) as pool:
            try:
                for first in [self._hand_out(pool) for _ in range(pool.size)]:
                    feeding = (self._feed, pool, first)
                    feeder = threading.Thread(target=copy_context().run, args=feeding, daemon=True)
                    self._feeders.append(feeder)
                    with ctrl_c_put_off():
                        feeder.start()
                yield
            finally:
                self._waiting.clear()


@contextmanager
def in_parallel(
    work: Callable[[_Item], _Result], items: Sequence[_Item], jobs: int
) -> Iterator[SharedWork[_Item, _Result]]:
    """With several `jobs`, workers begin at once, while the caller gets on with something else."""
    shared = SharedWork(work, items)
    if jobs < 2 or len(items) < 2:
        yield shared
        return
    with shared._among(min(jobs - 1, len(items))):
        yield shared
