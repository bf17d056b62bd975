"""Work that is shared with other processes is all done, and comes back in order."""

import os
from functools import partial

import pytest

from rulewright.compiler.runtime.in_parallel import in_parallel


def test_results_are_in_the_order_of_their_items():
    begun = []
    with in_parallel(partial(pow, 2), range(6), jobs=2) as shared:
        assert shared.results(begun.append) == [1, 2, 4, 8, 16, 32]
    assert sorted(begun) == list(range(6))


def test_what_a_worker_raises_is_raised_here():
    with in_parallel(int, ["one", "2"], jobs=2) as shared, pytest.raises(ValueError):
        shared.results()


def test_what_a_lost_worker_had_is_done_here():
    ends_any_other_process = f"(os := __import__('os')).getpid() == {os.getpid()} or os._exit(1)"
    with in_parallel(eval, [ends_any_other_process, "2"], jobs=2) as shared:
        assert shared.results() == [True, 2]
