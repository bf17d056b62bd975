"""The API leaves the program that calls it as it was."""

import sys
import threading

import pytest

from rulewright.compiler import RulesError, load
from support import deep_games

DEEP = ["values", "settings", "one_line", "blocks", "conditions", "cases"]


@pytest.fixture
def usual_limit():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(1_000)
    yield 1_000
    sys.setrecursionlimit(before)


def loaded(text, folder, frames_in_use=0):
    """Loads it so deep in the host's stack, and fails at any change of the host's settings."""
    if frames_in_use:
        return loaded(text, folder, frames_in_use - 1)
    (folder / "deep.rules").write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "setrecursionlimit", lambda limit: pytest.fail("the limit was set"))
        patch.setattr(threading, "stack_size", lambda size=0: pytest.fail("the size was set"))
        return load(folder / "deep.rules")


@pytest.mark.parametrize("shape", DEEP)
def test_a_deep_game_loads_under_the_hosts_limit_and_plays(shape, tmp_path, usual_limit):
    threads = threading.active_count()
    game = loaded(getattr(deep_games, shape)(), tmp_path)
    assert threading.active_count() == threads
    assert game.play().winners == (1,)
    assert sys.getrecursionlimit() == usual_limit


def test_a_host_that_has_used_most_of_its_stack_can_still_load(tmp_path, usual_limit):
    assert loaded(deep_games.values(), tmp_path, frames_in_use=800).players == 1


def test_a_mistake_at_the_bottom_of_a_deep_game_is_told_at_its_line(tmp_path, usual_limit):
    text = deep_games.values().replace("\n    0\n", "\n    nonsense\n")
    with pytest.raises(RulesError) as refused:
        loaded(text, tmp_path)
    (found,) = refused.value.diagnostics
    assert (found.code, text.split("\n")[found.span.line - 1]) == ("unknown-name", "    nonsense")


def test_a_game_that_is_deep_in_every_way_at_once_is_refused(tmp_path, usual_limit):
    with pytest.raises(RulesError) as refused:
        loaded(deep_games.values(terms=40), tmp_path)
    assert [found.problem.key for found in refused.value.diagnostics] == ["files.nested-too-deeply"]
