"""An executor plays the batches of a simulation, in this process or in several on this machine."""

import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

from rulewright.compiler.runtime import flat_pickle
from rulewright.compiler.runtime.worker_pool import worker_pool
from rulewright.compiler.simulate.batches import Job, Runner
from rulewright.compiler.simulate.tallies import Tally
from rulewright.dsl.value_classes import frozen

Pending = Callable[[], Tally]
"""Waits for a batch."""

MOST_JOBS = 64
_thread_state = threading.local()


@frozen
class Executor:
    """Plays the games of a job that are submitted to it, `size` batches at once."""

    size: int
    submit: Callable[[Job, range], Pending]


@contextmanager
def in_process() -> Iterator[Executor]:
    runner = cache(Runner)
    yield Executor(1, lambda job, games: lambda: runner(job).play(games))


@contextmanager
def processes(size: int) -> Iterator[Executor]:
    pack = cache(packed)
    with worker_pool(size) as pool:
        yield Executor(
            pool.size, lambda job, games: pool.submit(play_packed, pack(job), games).result
        )


def packed(job: Job) -> bytes:
    """A job as it travels: workers need none of the game's files."""
    return zlib.compress(flat_pickle.dumps(job), 1)


def play_packed(payload: bytes, games: range) -> Tally:
    """What a worker does. Each of its threads compiles a job once."""
    if not hasattr(_thread_state, "runner"):
        _thread_state.runner = lru_cache(MOST_JOBS)(_unpacked)
    runner: Runner = _thread_state.runner(payload)
    return runner.play(games)


def _unpacked(payload: bytes) -> Runner:
    return Runner(flat_pickle.loads(zlib.decompress(payload)))
