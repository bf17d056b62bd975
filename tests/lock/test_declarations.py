"""What `print obvious` keeps off the sheet cannot change unnoticed."""

import json

import pytest

from support.tables import rulewright

GAME = """game "Purse"
track gold "Gold": 0 to 9 = 3
    print obvious
card coin "Coin"
zone bag "Bag": cards, face down
    print obvious
play:
    step "Start with three gold, and put the coin face down in the bag.": move coin to bag
    gold += 1
    end in a draw
"""


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [("= 3", "= 4", [2]), (", face down", "", [5]), ('"Gold"', '"Cash"', []), ("9", "8", [])],
)
def test_a_change_that_the_sheet_would_have_told_is_a_finding(tmp_path, old, new, lines):
    (file := tmp_path / "purse.rules").write_text(GAME)
    assert rulewright("accept", file).exit_code == 0
    file.write_text(GAME.replace(old, new, 1))
    found = json.loads(rulewright("check", file, "--quick", "--json").output)["findings"]
    assert [one["line"] for one in found if one["code"] == "stale-wording"] == lines
