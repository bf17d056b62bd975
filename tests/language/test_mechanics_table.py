"""The tables of docs/mechanics.md quote a game that compiles."""

import re
from pathlib import Path

from rulewright.compiler.lowering.game import lower
from rulewright.dsl.driver import compile_game
from support.programs import ROOT, sound

GAME = Path(__file__).parent / "mechanics.rules"


def test_each_line_of_the_table_is_in_a_game_that_compiles():
    lower(sound(compile_game(GAME)))
    page = (ROOT / "docs" / "mechanics.md").read_text("utf-8")
    written = (row.split(" | ")[1] for row in page.splitlines() if row.startswith("| "))
    lines = [line for cell in written for line in re.findall("`([^`]+)`", cell)]
    text = GAME.read_text("utf-8")
    assert lines and [line for line in lines if line not in text] == []
