"""Measures what one run of the command line costs, in a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple


class Cost(NamedTuple):
    """`processor` counts the workers too, and `megabytes` is the peak of the largest process."""

    seconds: float
    processor: float
    megabytes: float
    status: int
    output: str


def cost_of(
    arguments: list[str], scratch: Path, source: Path | None = None, cache: Path | None = None
) -> Cost:
    """Runs the installed package, or the `rulewright` folder in `source`.

    Python's compiled modules are kept in `scratch`, so the first run there should not be counted.
    The user's cache folder is `cache`, or else a new and empty one.
    """
    settings = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    settings.setdefault("PYTHONPYCACHEPREFIX", str(scratch / "compiled"))
    settings["XDG_CACHE_HOME"] = str(cache or mkdtemp(dir=scratch))
    settings |= {"PYTHONPATH": str(source)} if source else {}
    command = [sys.executable, "-m", "rulewright.compiler.cli", *arguments]
    began = time.perf_counter()
    with subprocess.Popen(
        command,
        env=settings,
        cwd=scratch,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as child:
        assert child.stdout is not None
        output = child.stdout.read().decode(errors="replace")
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    seconds, processor = time.perf_counter() - began, used.ru_utime + used.ru_stime
    return Cost(seconds, processor, megabytes, child.returncode, output)
