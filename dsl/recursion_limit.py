"""Room on Python's stack for the deepest game that `limits` allows, while a job runs.

Compiling does without it: see `stack_room`.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

FRAMES = 4_000

_lock = Lock()
_jobs = 0
_hosts_limit = 0


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Raises the recursion limit, and puts the host's back once no thread is in such a job."""
    global _jobs, _hosts_limit
    with _lock:
        if not _jobs:
            _hosts_limit = sys.getrecursionlimit()
            sys.setrecursionlimit(max(_hosts_limit, FRAMES))
        _jobs += 1
    try:
        yield
    finally:
        with _lock:
            _jobs -= 1
            if not _jobs and sys.getrecursionlimit() == FRAMES:
                sys.setrecursionlimit(_hosts_limit)
