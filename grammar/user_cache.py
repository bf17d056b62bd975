"""The user's cache folder, for files that are never needed: any may be missing or damaged."""

import os
from contextlib import suppress
from pathlib import Path


def folder() -> Path | None:
    """It is none for a user who has no home."""
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    found = Path(home or os.path.expanduser("~/.cache"))
    return found / "rulewright" if found.is_absolute() else None


def store(path: Path, content: bytes) -> bool:
    """Writes a file whole, or says that it could not."""
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        return False
    return True
