"""Keeps results between runs, in the user's cache folder.

An entry is compressed JSON, found by a hash of all that the result depends on and of this very
installation. One that is missing or damaged is passed over, and so is a folder that is read-only.
"""

import hashlib
import json
import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rulewright.compiler.runtime.file_stamp import stamp_of
from rulewright.grammar import user_cache

FORMAT = 1
MOST_BYTES = 50_000_000
"""Of all entries together. Those that were used longest ago make room."""

_OURS = ("rulewright.compiler", "rulewright.dsl", "rulewright.grammar")
_LIBRARIES = ("hypothesis", "numpy", "PIL", "pysat", "typst", "wasmtime")


def key_of(*parts: object) -> str:
    """Each part must have a `repr` that shows all of it."""
    return hashlib.sha256(ascii((FORMAT, _installation(), parts)).encode()).hexdigest()


def fetch(key: str) -> Any:
    """What was kept under that key, or else none."""
    if folder := _folder():
        with suppress(OSError, ValueError, zlib.error):
            held, _, value = zlib.decompress((folder / key).read_bytes()).partition(b"\n")
            with suppress(OSError):
                os.utime(folder / key)
            return json.loads(value) if held == key.encode() else None
    return None


def keep(key: str, value: object) -> None:
    content = zlib.compress(f"{key}\n{json.dumps(value, separators=(',', ':'))}".encode(), 1)
    if (folder := _folder()) and user_cache.store(folder / key, content):
        with suppress(OSError):
            entries = [(entry.stat(), entry.path) for entry in os.scandir(folder)]
            room = MOST_BYTES
            for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
                if (room := room - status.st_size) < 0:
                    os.remove(path)


def _folder() -> Path | None:
    folder = user_cache.folder()
    return folder and folder / "results"


@cache
def _installation() -> str:
    """It changes with any upgrade, and with any edit of a checkout, which keeps its version."""
    files = [str(spec.origin) for spec in map(find_spec, _LIBRARIES) if spec]
    for spec in filter(None, map(find_spec, _OURS)):
        for folder, inner, names in os.walk(Path(str(spec.origin)).parent):
            inner[:] = set(inner) - {"__pycache__"}
            files += (os.path.join(folder, name) for name in names)
    stamps = [(file, stamp_of(file)) for file in sorted(files)]
    return hashlib.sha256(ascii((sys.version, stamps)).encode()).hexdigest()
