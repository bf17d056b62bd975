"""Room to recurse as deeply as a game needs, under whatever recursion limit the host has set.

Python counts frames for each thread. So a recursive function that finds its thread's stack nearly
full goes on in a new thread, and the old one waits for it. Only one of them ever runs.
"""

import sys
import threading
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from functools import wraps
from typing import ParamSpec, TypeVar

_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")

MOST_FRAMES = 4_200
"""In all threads together, without this module's own. A deeper recursion is refused."""
USUAL_SHARE = 0.2
"""How much of the limit a thread may use. Calls through C count too, but have no frame."""

_waiting_frames = ContextVar("waiting_frames", default=0)


def is_full(share: float = USUAL_SHARE) -> bool:
    """Whether this thread's frames are more than that share of the recursion limit."""
    try:
        sys._getframe(int(min(sys.getrecursionlimit(), MOST_FRAMES) * share))
    except ValueError:
        return False
    return True


def with_room(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """A decorator for a function that may be among its own callers any number of times."""

    @wraps(function)
    def roomy(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        if is_full():
            return on_new_stack(lambda: function(*args, **kwargs))
        return function(*args, **kwargs)

    return roomy


def on_new_stack(work: Callable[[], _Result]) -> _Result:
    """Gives what `work` gives, or raises what it raises. Past `MOST_FRAMES` it is not begun."""
    frames, frame = _waiting_frames.get(), sys._getframe()
    while frame.f_back:
        frames, frame = frames + (frame.f_globals is not globals()), frame.f_back
    if frames > MOST_FRAMES:
        raise RecursionError
    results: list[_Result] = []
    errors: list[BaseException] = []

    def run() -> None:
        _waiting_frames.set(frames)
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=copy_context().run, args=(run,), daemon=True)
    thread.start()
    # On Windows, Ctrl-C does not break into a wait that has no time limit.
    while thread.is_alive():
        thread.join(0.1)
    if errors:
        raise errors.pop()
    return results[0]
