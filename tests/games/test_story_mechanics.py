"""The mechanics that a T.I.M.E Stories scenario gets by using them. The ruleset's own examples
hold how they play. These tests hold what they print, and that they leave other scenarios alone."""

from functools import cache
from textwrap import dedent

import pytest
from click.testing import CliRunner

from rulewright.compiler.cli import main
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.wording.rich_text import plain
from support.programs import SAMPLES, compiled, sound
from support.sheets import read

LAMP = (SAMPLES / "keepers_lamp.rules").read_text(encoding="utf-8")
MORE = """
item hook "The hook"
receptacle medium "The medium":
    starts with hook
    power "Pray":
        once in a run
        group gains 2 time
incident curfew "Curfew":
    at time 9
    story "The ferryman drowns."
monster hound "The hound":
    roams cove, lighthouse
    test combat: neutral
location market "The market":
    card A "Noon"
    card B "The beggar"
    card B2 "An empty cap":
        replaces B after curfew
    card C "The wall":
        sealed until hook
"""


@cache
def cards():
    return {card.name: card for card in Deck(compiled(LAMP + MORE), "en").cards}


def marks(face):
    return [plain(mark.label) for mark in face.marks]


def test_a_receptacles_card_has_its_items_and_the_limit_of_its_power():
    start, power = (plain(line.runs) for line in cards()["medium"].front.rules)
    assert start == "Starts with the hook (Item 1)."
    assert power.startswith("Pray (once in a run)")


def test_a_back_says_when_its_card_applies_and_nothing_of_what_it_is():
    assert plain(cards()["curfew"].back.title) == "Event at time 9"
    assert marks(cards()["market.B2"].back) == ["Replaces B after the event at time 9"]
    assert marks(cards()["market.B"].back) == []
    assert marks(cards()["market.C"].back) == ["Sealed: needs item 1"]
    assert "Route on the plan: 2 and 3" in marks(cards()["hound"].back)


def test_a_seal_does_not_give_away_the_number_that_a_puzzle_leads_to():
    puzzle = 'puzzle riddle "Riddle":\n    answer 36\n    leads to hook\n'
    deck = {card.name: card for card in Deck(compiled(LAMP + MORE + puzzle), "en").cards}
    assert plain(deck["hook"].back.title) == "Item 36"
    assert marks(deck["market.C"].back) == ["Sealed: needs item “The hook”"]
    assert plain(deck["medium"].front.rules[0].runs) == "Starts with the hook."


def test_a_replacement_has_the_slice_of_the_card_that_it_replaces():
    pictures = [cards()[f"market.{letter}"].back.picture for letter in ("A", "B", "B2", "C")]
    assert [(each.slice, each.count) for each in pictures] == [(0, 3), (1, 3), (1, 3), (2, 3)]


def test_the_sheet_explains_the_mechanics_in_use_and_no_other():
    sheet = read(Sheets(compiled(LAMP + MORE), "en").rules("html"), "html")
    for title in ("Events.", "Wandering monsters.", "Powers.", "Cards that replace others."):
        assert title in sheet
    for untold in ("Shops", "Re-roll", "Secrets", "Score", "Combining", "drowns", "hound", "cap."):
        assert untold not in sheet


def test_a_scenario_may_use_the_mechanics_words_for_its_own_ends():
    own = """
        extend receptacle:
            power "Power": 0 to 9
            flag knows all
        extend scene:
            sales: 0 to 9
            contains bargains
        kind bargain:
            written sells {what: token} for {n: number} {goods: resource} "A bargain"
        extend cove.C:
            sells brass_key for 1 coin
        kind monster "Monster"
        monster troll "Troll"
        token secret "A secret"
        item plan "A plan"
        receptacle ogre "Ogre":
            power: 3
            knows all
        effect find the papers:
            gain secret
            ogre takes plan
        """
    sound(compiled(LAMP + dedent(own)))


@pytest.mark.parametrize(
    ("code", "old", "new", "at"),
    [
        ("incident-time", "    at time 9\n", "", "incident curfew"),
        ("incident-time", "at time 9", "at time 21", "incident curfew"),
        ("monster-route", "    roams cove, lighthouse\n", "", "monster hound"),
        ("bad-replacement", "replaces B", "replaces cove.B", "replaces cove.B"),
        (
            "pawn-at-first-card",
            "replaces B after curfew",
            "replaces A after curfew\n        trap",
            "B2",
        ),
    ],
)
def test_a_mistake_is_reported_at_the_writers_line(code, old, new, at):
    text = LAMP + MORE.replace(old, new)
    found = next(found for found in compiled(text).diagnostics if found.code == code)
    assert at in text.splitlines()[found.span.line - 1]


def test_a_position_with_no_plan_is_told_to_declare_one():
    (found,) = compiled(LAMP + MORE + "    position: 10, 10\n").diagnostics
    assert (found.hint.key, dict(found.hint.arguments)["kind"]) == ("optional.declare-one", "plan")


def test_the_odds_of_a_test_count_on_every_re_roll(tmp_path):
    # With a re-roll, one die gives 0, 1 or 2 hits as two coins give heads. Three rolls are then six
    # coins, and 42 of their 64 falls have 3 heads or more.
    (file := tmp_path / "luck.rules").write_text(
        dedent("""
            scenario "Luck"
            use time_stories
            first_location = yard
            run_length = 4
            characteristic wits "Wits"
            receptacle ann "Ann":
                dice: 1 wits
                rerolls 1
            receptacle bob "Bob"
            location yard "Yard":
                card A "Yard"
                card B "Lock":
                    test wits: 3 neutral
            """)
    )
    answered = CliRunner().invoke(main, ["odds", str(file), "--only", "passing"]).output
    assert "21/32" in answered
