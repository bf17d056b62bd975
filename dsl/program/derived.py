"""Keeps what has been worked out from a finished program for as long as the program lives."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

_T = TypeVar("_T")


class Derived:
    """Nothing may be kept while the program is still being compiled, and nothing that is kept is
    sent to another process."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def once(self, key: Hashable, work: Callable[[], _T]) -> _T:
        """What `work` gave when it was first asked for under that key."""
        if key not in self._results:
            self._results[key] = work()
        return cast(_T, self._results[key])

    def __reduce__(self) -> tuple[type["Derived"], tuple[()]]:
        return Derived, ()
