"""`accept` and `--strict`, as a designer runs them."""

import json

import pytest

from rulewright.compiler import load
from support.messages import shows
from support.tables import rulewright

WAGES = """\
game "Wages"
track gold "Gold": 0 to 50 = 9
play:
    step "Settle up with the bank.":
        gold += 2
    player_1 wins
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "wages.rules").write_text(WAGES, "utf-8")
    return tmp_path / "wages.rules"


def checked(game, *flags):
    result = rulewright("check", game, "--quick", "--json", *flags)
    report = json.loads(result.stdout)
    return result.exit_code, [found["code"] for found in report["findings"]], report["unguarded"]


def test_from_unguarded_to_guarded_to_stale_and_back(game):
    assert checked(game, "--strict") == (0, [], 1)
    assert json.loads(rulewright("accept", game, "--json").stdout)["files"] == [
        game.with_suffix(".lock").as_posix()
    ]
    assert checked(game, "--strict") == (0, [], 0)
    game.write_text(WAGES.replace("+=", "-="), "utf-8")
    assert checked(game) == (0, ["stale-wording"], 0)
    assert checked(game, "--strict") == (1, ["stale-wording"], 0)
    assert [found.code for found in load(game).check(quick=True).diagnostics] == ["stale-wording"]
    assert rulewright("accept", game).exit_code == 0
    assert checked(game, "--strict") == (0, [], 0)


def test_print_warns_and_a_strict_build_writes_nothing(game):
    rulewright("accept", game)
    game.write_text(WAGES.replace("+=", "-="), "utf-8")
    printed = rulewright("print", game, "rules", "--out", game.with_suffix(".md"))
    assert printed.exit_code == 0 and "[stale-wording]" in printed.output
    built = rulewright("build", game, "--quick", "--strict", "--out", game.parent / "out")
    assert built.exit_code == 1 and not (game.parent / "out").exists()


def test_a_build_with_no_lock_ends_by_naming_accept(game):
    built = rulewright("build", game, "--quick", "--out", game.parent / "out")
    assert shows(built.stdout.splitlines()[-1], "lock.unguarded")


def test_accepting_twice_gives_the_same_bytes_wherever_the_game_lies(game, tmp_path_factory):
    (other := tmp_path_factory.mktemp("other") / game.name).write_text("\n\n" + WAGES, "utf-8")
    for one in (game, other):
        rulewright("accept", one)
    assert game.with_suffix(".lock").read_bytes() == other.with_suffix(".lock").read_bytes()


def test_a_file_that_is_no_lock_is_not_written_over(game):
    game.with_suffix(".lock").write_text("my notes", "utf-8")
    assert rulewright("accept", game).exit_code == 2
    assert game.with_suffix(".lock").read_text("utf-8") == "my notes"


def test_rules_with_an_error_and_bundled_games_are_not_accepted(game):
    game.write_text(WAGES.replace("gold +=", "gould +="), "utf-8")
    assert rulewright("accept", game).exit_code == 1
    assert not game.with_suffix(".lock").exists()
    assert rulewright("accept", "playing_cards").exit_code == 2
