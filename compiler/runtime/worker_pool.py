"""The pool of worker processes on which `check`, `simulate` and `watch` run their tasks.

Workers are started afresh on every system, and tasks and results travel as flat data. Ctrl-C is
for the parent to answer, and no worker outlives it.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import parent_process
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, Generic, TypeVar, TypeVarTuple

from rulewright.compiler.runtime import flat_pickle
from rulewright.compiler.runtime.interrupts import ctrl_c_put_off
from rulewright.dsl.diagnostics.catalogue import LANGUAGE, speaking
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.value_classes import frozen

MOST_ON_WINDOWS = 61
"""`ProcessPoolExecutor` refuses more, since Windows can wait for only so many at once."""

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


class WorkersLost(WrongCall):
    """No more tasks can be run. Its text says why."""


@frozen
class Task(Generic[_Result]):
    """A call that has been handed to the pool."""

    _future: Future[bytes]

    def result(self) -> _Result:
        """Waits for the call to end. Raises what it raised, or `WorkersLost`."""
        with _unless_broken():
            # On Windows, Ctrl-C does not break into a wait that has no time limit.
            while not self.done():
                try:
                    self._future.exception(timeout=0.2)
                except TimeoutError:
                    continue
            result: _Result = flat_pickle.loads(self._future.result())
        return result

    def done(self) -> bool:
        return self._future.done()

    def wait(self) -> None:
        """Waits for the call to end, however it ends."""
        with suppress(CancelledError):
            self._future.exception()


@frozen
class WorkerPool:
    """`size` is how many tasks it runs at once."""

    size: int
    _executor: ProcessPoolExecutor

    def submit(
        self, function: Callable[[*_Arguments], _Result], *arguments: *_Arguments
    ) -> Task[_Result]:
        call = flat_pickle.dumps((function, arguments, LANGUAGE.get()))
        with _unless_broken(), ctrl_c_put_off():
            return Task(self._executor.submit(_run, call))


@contextmanager
def worker_pool(size: int) -> Iterator[WorkerPool]:
    """A pool of `size` workers, or of as many as the system allows. Leaving it stops them."""
    size = min(size, MOST_ON_WINDOWS) if sys.platform == "win32" else size
    context, settings = _RecordingContext(), (gc.get_threshold(), sys.getrecursionlimit())
    executor = ProcessPoolExecutor(size, context, _start_worker, settings)
    try:
        yield WorkerPool(size, executor)
    finally:
        with ctrl_c_put_off():
            for worker in context.workers:
                if worker.pid is not None:
                    worker.terminate()
            executor.shutdown(cancel_futures=True)


class _RecordingContext(SpawnContext):
    """Remembers the processes that it makes, since an executor cannot stop one that is busy."""

    def __init__(self) -> None:
        self.workers: list[SpawnProcess] = []

    def Process(self, *arguments: Any, **options: Any) -> SpawnProcess:  # type: ignore[override]
        self.workers.append(SpawnProcess(*arguments, **options))
        return self.workers[-1]


def _start_worker(gc_thresholds: tuple[int, int, int], recursion_limit: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*gc_thresholds)
    sys.setrecursionlimit(recursion_limit)

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _run(call: bytes) -> bytes:
    function, arguments, language = flat_pickle.loads(call)
    with speaking(language):
        return flat_pickle.dumps(function(*arguments))


@contextmanager
def _unless_broken() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise WorkersLost(Message("simulate.worker-stopped")) from error
