"""How many processes can work at once."""

import os
import sys

USUAL_JOBS = 4


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def usual_jobs() -> int:
    """For a command whose workers each hold a compiled game."""
    return min(USUAL_JOBS, cores())
