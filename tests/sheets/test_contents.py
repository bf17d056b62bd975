"""What a sheet says of a game, and what it keeps back."""

from pathlib import Path

import pytest

from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.dsl.driver import compile_game
from rulewright.dsl.program.claims import Setup
from support.programs import SAMPLES
from support.sheets import read, rules, sheets

STAIRS = """
game "Stairs"
players 2 to 4
setting stock = 20
setting toll = 2
track gold "Gold": 0 to 90
track mood "Mood": 0 to 9
component "Pawns": 2 * number of players
phase climb "A climb":
    group chooses n from 1 to 2
    gold = stock
    step "ring the bell": mood = 1
    if toll > 0:
        gold -= toll
    step "open the door": mood = 2
play:
    climb
    end in a draw
"""


@pytest.fixture(scope="module")
def market():
    return read(
        Sheets(compile_game(Path(__file__).with_name("market.rules"))).rules("html"), "html"
    )


@pytest.mark.parametrize(
    "needed",
    [
        (
            "How to win At the end of a player's turn, if they have at least 12 victory "
            "points, they win. See “Player turn”."
        ),
        "17 Goods cards: Pepper ×6, Saffron ×6, Clove ×5 2 Event cards",
        "Do not show your hand to anyone.",
        "Shuffle the 17 goods cards and place them face down to form the deck.",
        "The price starts at 2 for Pepper, 3 for Saffron and 2 for Clove.",
        "Each player begins with 3 coins, and no victory points.",
        "Each player takes a turn, starting with the first player.",
        "Step 4 becomes: If you have at least 8 victory points, you win.",
    ],
)
def test_a_game_with_no_titles_or_wordings_can_be_set_up_and_played(market, needed):
    assert needed in market


def test_a_game_with_no_titles_shows_no_identifier(market):
    assert not set(market) & set("_={}<>[]")


def test_a_variant_names_the_steps_that_it_changes_by_the_numbers_that_the_reader_has():
    words = rules(STAIRS + 'variant free "Free":\n    toll = 0\n    stock = 30\n')
    changes = words.partition("Free")[2]
    assert "Step 2 becomes: Set the gold to 30." in changes
    assert "Skip step 4." in changes
    assert "bell" not in changes and "door" not in changes


def test_a_variant_that_adds_a_step_says_where():
    override = """variant late "Late":
    override phase climb:
        as usual
        mood += 3
"""
    assert "After step 5: Increase the mood by 3." in rules(STAIRS + override)


def test_figures_that_depend_on_the_players_make_one_table():
    words = rules(STAIRS + "for 3 players:\n    stock = 18\nfor 4 players:\n    stock = 15\n")
    assert "Players 2 3 4 Pawns 4 6 8 Set the gold to X. 20 18 15" in words
    assert "With 3" not in words


def test_any_other_change_with_the_players_is_told_once_for_those_that_share_it():
    words = rules(STAIRS + "for 3 to 4 players:\n    toll = 0\n")
    assert "With 3 or 4 players A climb. Skip step 4." in words


def test_a_worked_example_tells_what_happened():
    example = """example "Paying":
    printed
    when climb
    choose 2
    then gold is 18
"""
    words = rules(STAIRS + example).partition("Paying")[2]
    assert words.startswith(" 2 The gold goes from 0 to 20.")
    assert "The gold goes from 20 to 18." in words
    assert "The gold is now 18 (20 −\u00a02)." in words


@pytest.mark.parametrize(("setting", "kept"), [("toll", False), ("unused", True)])
def test_an_example_is_left_out_once_a_figure_that_it_uses_has_changed(setting, kept):
    text = (
        STAIRS
        + 'setting unused = 1\nexample "Paying":\n    printed\n    when climb\n    choose 2\n'
    )
    assert ("Paying" in rules(text, setup=Setup(settings=((setting, "5"),)))) == kept


def test_a_secret_rule_is_in_the_guide_alone():
    printed = sheets(
        STAIRS + 'rule "Trapdoor":\n    text "It is under the rug."\n    print secret\n'
    )
    assert "rug" in read(printed.guide("html"), "html")
    assert "rug" not in read(printed.rules("html"), "html") + read(
        printed.reference("html"), "html"
    )


def test_a_game_with_no_secrets_says_so_in_its_guide():
    assert "keeps nothing from its players" in read(sheets(STAIRS).guide("markdown"), "markdown")


def test_a_scenarios_guide_has_its_key_its_walkthrough_and_its_map():
    guide = read(Sheets(compile_game(SAMPLES / "keepers_lamp.rules")).guide(), "pdf")
    key, _, rest = guide.partition("One way there")
    walkthrough, _, story_map = rest.partition("Story")
    assert "Brass key The jetty, card B" in key
    assert walkthrough.index("Brass key") < walkthrough.rindex("The lighthouse")
    for place in ("The jetty", "The cove", "The lighthouse", "Lamp oil", "The lamp burns again"):
        assert place in story_map


def test_a_long_text_that_a_setting_holds_is_printed_whole():
    game = """
        game "Moor" fr "Lande"
        setting warning: text =
            "Keep to"
                "the path."
            fr "Restez sur"
                "le sentier."
        kind place "Place" fr "Lieu"
        place bog "Bog" fr "Marais":
            text "{warning}" fr "{warning}"
    """
    assert "Keep to the path." in rules(game)
    assert "Restez sur le sentier." in rules(game, "fr")


def test_a_text_that_another_shows_has_its_own_holes_filled():
    game = """
        game "Moor"
        kind place "Place"
        place bog "Bog":
            text "{warning}"
        setting toll = 3
        setting warning: text = "Pay {toll} at the gate."
    """
    assert "Pay 3 at the gate." in rules(game)


def test_a_count_of_several_words_is_yours_and_not_of_you():
    game = """
        game "Inn" fr "Auberge"
        extend player:
            fame "Fame" fr "Renommée": 0 to 99
        value the menus of {p: player}:
            "the number of full menus of {p}"
            fr "le nombre de menus complets de {p}"
            p.fame / 3
        play:
            for each p in players:
                p chooses:
                    option cook "Cook" fr "Cuisiner": p.fame += the menus of p
                    option rest "Rest" fr "Dormir": p.fame += 1
            end in a draw
    """
    assert "your number of full menus" in rules(game) and " of you" not in rules(game)
    assert "otre nombre de menus complets" in rules(game, "fr")
