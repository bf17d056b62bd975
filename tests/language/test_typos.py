"""One slip in a sound game gives one message, and every code has a case."""

import re
from pathlib import Path
from random import Random

import pytest

from rulewright.dsl.diagnostics.diagnostic import did_you_mean, render, suggest
from rulewright.dsl.driver import compile_game
from support.programs import ROOT, SAMPLES, compiled
from support.typos import slipped

# A line that is moved a whole level, or that loses a word, may be sound where it then stands.
TOLD_ONCE = ("misspelt", '" left out', "full stop", "one space more", "one space less")


@pytest.mark.parametrize(
    ("game", "tries"),
    [(SAMPLES / "keepers_lamp.rules", 15), (ROOT / "examples" / "pig.rules", 60)],
)
def test_one_slip_gives_one_message_at_most(game, tries, long):
    slips = [slip for slip in slipped(game.read_text("utf-8")) if slip[0] in TOLD_ONCE]
    for name, number, text in slips if long else Random(0).sample(slips, tries):
        result = compile_game(game, unsaved={game: text})
        told = [render(found, result.sources) for found in result.diagnostics]
        assert len(told) <= 1, "\n".join([f"{name}, line {number}", *told])
        if name in ('" left out', "full stop"):
            assert [found.span.line for found in result.diagnostics] == [number]


def test_slips_in_several_lines_are_each_told():
    game = SAMPLES / "keepers_lamp.rules"
    text = game.read_text("utf-8")
    for right, typed in (
        ("runs = 2", "rnus = 2"),
        ('"Lamp oil"', '"Lamp oil'),
        ('"La crique":', '"La crique:'),
        ("test wits: neutral", "test wit: neutral"),
        ("reader pays", "reader pay"),
        ("    hidden", "   hidden"),
        ("lose brass_key", "lose bras_key"),
    ):
        text = text.replace(right, typed)
    found = compile_game(game, unsaved={game: text}).diagnostics
    assert [each.span.line for each in found] == [6, 23, 52, 58, 63, 68, 75]


def test_a_name_that_is_missed_twice_shows_both_places():
    [found] = compiled(
        """
        game "Twice"
        play:
            pot = 1
            pot = 2
        """
    ).diagnostics
    assert [found.span.line, *(other.span.line for other in found.related)] == [4, 5]


@pytest.mark.parametrize("line", ["", "    use time_stories\n", "Use time_stories\n"])
def test_a_scenario_without_its_ruleset_is_one_mistake(line):
    text = (SAMPLES / "keepers_lamp.rules").read_text("utf-8").replace("use time_stories\n", line)
    [found] = compiled(text).diagnostics
    assert (found.code, found.span.line) == ("no-play", 3 if line else 2)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("gan", "gain"), ("gian", "gain"), ("Gain", "gain"), ("bras_key", "brass_key"), ("on", None)],
)
def test_what_was_meant(typed, meant):
    hint = did_you_mean(typed, ["gain", "icon", "brass_key", "lamp_oil"])
    assert hint == (suggest(meant) if meant else None)


def test_every_code_has_a_case():
    raised = re.compile(r'(?:CompileError|Diagnostic|miss)\(\s*"([a-z-]+)",')
    sources = [path.read_text("utf-8") for path in (ROOT / "dsl").rglob("*.py")]
    codes = {code for source in sources for code in raised.findall(source)}
    cases = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("cases/*.rules"))
    assert len(codes) > 20
    assert (
        not codes
        - set(re.findall(r"# (?:error|warning)\[([\w-]+)\]", cases))
        - {
            # These point into a sheet, and are held in tests/spreadsheets.
            "sheet-cell",
            "sheet-heading",
            # These are held in tests/checks, tests/campaigns and tests/puzzles.
            "bad-look",
            "campaign",
            "card-number",
            "puzzle",
            "guessed-encoding",
        }
    )
