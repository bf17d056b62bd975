"""Which set-ups a verdict covers, and findings that another value of a setting disproves."""

import json

import pytest

from rulewright.compiler.checks.driver import check_game
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.claims import Setup
from support.programs import UNSAVED
from support.tables import rulewright, written

COMBINATION = """
game "Combination"
setting trap: 0 to 1 = 0
variant lock "Lock": trap = 1
track n: 0 to 9
play:
    player_1 chooses x from 1 to 3
    n = x + 7 * trap
    player_1 wins
"""
LEVELS = """
game "Levels"
{settings}
track steps: 0 to 9
ending good "Good": victory
ending great "Great": victory
play:
    player_1 chooses n from 0 to 3
    steps = n
    if {condition}: end with great
    end with good
"""


def test_the_text_says_which_set_up_the_verdicts_cover(tmp_path, few_games):
    output = rulewright("check", written(tmp_path, COMBINATION), "--jobs", 1).output
    assert "These verdicts cover one set-up: 1 player, no variant and `trap` at 0." in output
    assert "1 other set-up was played" in output


def test_the_json_gives_each_verdict_its_set_up(tmp_path, few_games):
    game = written(tmp_path, COMBINATION)
    report = json.loads(rulewright("check", game, "--json", "--jobs", 1).stdout)
    usual = {"variants": [], "players": 1, "settings": {"trap": "0"}}
    locked = {"variants": ["lock"], "players": 1, "settings": {"trap": "1"}}
    judged = {claim["claim"]: (claim["verdict"], claim["setup"]) for claim in report["claims"]}
    assert (report["setup"], report["also_played"]) == (usual, [locked])
    assert judged[str(Message("claims.can-end"))] == ("proved", usual)
    assert judged[str(Message("claims.no-faults"))] == ("refuted", locked)


def codes(settings, condition, setup=None, quick=True):
    text = LEVELS.format(settings=settings, condition=condition)
    report = check_game(UNSAVED, setup, quick=quick, unsaved={UNSAVED: text})
    return [found.code for found in report.diagnostics]


@pytest.mark.parametrize(
    ("settings", "condition"),
    [
        ("setting level: 1 to 3 = 1", "steps > 0 and level is 3"),
        ("setting level: 1 to 3 = 1", "steps > 0 and level is 2"),
        ("setting level: 1 to 500 = 1", "steps > 0 and level is 77"),
        ("setting level = 1", "steps > 0 and level > 40"),
        ("setting hard: yes or no = no", "steps > 0 and hard"),
        (
            "kind mode:\n    one of calm, wild\nsetting way: mode = calm",
            "steps > 0 and way is wild",
        ),
        ("setting a: 1 to 3 = 2\nsetting b: 1 to 3 = 2", "steps > 0 and a is 3 and b is 1"),
    ],
)
def test_an_ending_that_a_setting_opens_is_not_unreachable(settings, condition):
    assert codes(settings, condition) == []


def test_an_ending_that_only_a_search_rules_out_is_sought_with_other_settings(few_games):
    settings, condition = "setting level: 0 to 1 = 0", "steps + level is n + 1"
    assert codes(settings, condition, quick=False) == []
    assert codes(settings, condition, Setup(settings=(("level", "0"),)), quick=False) != []


@pytest.mark.parametrize(
    ("condition", "setup"),
    [
        ("steps > 0 and level is 4", None),
        ("steps > 0 and level is 3", Setup(settings=(("level", "1"),))),
        ("level is 3:\n        if steps is 8", None),
    ],
)
def test_an_ending_that_no_setting_opens_is_still_unreachable(condition, setup):
    assert codes("setting level: 1 to 3 = 1", condition, setup) == ["unreachable"]


def test_a_quick_check_reads_a_variant_for_old_saves_only_if_it_is_named(tmp_path):
    (game := tmp_path / "old.rules").write_text(
        'game "Old"\nvariant before "Before":\n    replays version 1\n    print nothing\n'
        "    override play: nonsense\nplay: end in a draw\n"
    )
    assert check_game(game, quick=True).ok
    assert not check_game(game, Setup(("before",)), quick=True).ok
