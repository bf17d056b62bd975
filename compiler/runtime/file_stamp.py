"""Tells whether a file has changed, without reading it."""

import os
from contextlib import suppress
from pathlib import Path

Stamp = tuple[int, int] | None


def stamp_of(file: str | Path) -> Stamp:
    """When it was last written, and its size. It is none for a file that is not there."""
    with suppress(OSError):
        status = os.stat(file)
        return status.st_mtime_ns, status.st_size
    return None
