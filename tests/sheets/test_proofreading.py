"""What a proofreader would mark on a sheet."""

import pytest

from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.print.sheets.worked_examples import narrator
from rulewright.compiler.wording.rich_text import curled
from rulewright.dsl.driver import compile_game
from support.programs import SAMPLES
from support.sheets import Page, read, rules, sheets

RACE = """
game "Race" fr "Course"
players 2
kind square is a cell "Square" fr "Case":
    ladder: square
board lane "The lane" fr "La piste" of squares:
    squares
    row "...."
extend lane.b1: ladder: d1
extend player:
    spot "Position" fr "Position": square = a1
    matches "Matches" fr "Allumettes": 0 to 9 = 1
phase {p: player} climbs "Climbing" fr "L'ascension":
    fr "{p} grimpe"
    p chooses n from 1 to 2 "How far?" fr "Jusqu'où ?"
    if p.spot.ladder is not nothing:
        p.spot = p.spot.ladder
        p.matches -= 1
play:
    for each player:
        player climbs
    end in a draw
"""


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("l'île d'Aurore", "l’île d’Aurore"),
        ("the players' and Player 1's", "the players’ and Player 1’s"),
        ("jusqu'", "jusqu’"),
        ("'s hand", "’s hand"),
        ("alert('x') {{ 'y' }} 5' 3", "alert('x') {{ 'y' }} 5' 3"),
    ],
)
def test_an_apostrophe_is_curled_and_nothing_else_is(typed, printed):
    assert curled(typed) == printed


def test_a_sheet_has_no_straight_apostrophe():
    text = Page(sheets(RACE, "fr").rules("html").decode()).text
    assert "L’ascension" in text
    assert "'" not in text


def test_a_race_can_be_played_from_its_sheet():
    text = rules(RACE)
    assert "Square Ladder b1 d1" in text
    assert "Put each player's pawn on a1" in text
    assert "begins with 1 match." in text
    assert "In turn order, each player climbs." in text
    assert "Choose a first player." in text
    assert "to the left" not in text


def test_an_event_of_one_step_is_explained():
    text = rules("""
        game "Court"
        card king "King"
        zone heap "The heap": cards
        event {c: card} is played:
            heading for c
            move c to heap
        play:
            group chooses c from cards
            c is played
            end in a draw
    """)
    assert "When a card is played, move it to the heap." in text


def test_a_bonus_has_its_sign():
    text = rules("""
        game "Forge"
        kind ore "Ore": one of tin "Tin"
        kind tool "Tool":
            edge "Edge": 0 to 3
                print signed
            gift "Gift": 0 to 3 for each ore
                print signed
            cost "Cost": 0 to 3
        tool axe "Axe":
            edge: 2
            gift: 1 tin
            cost: 3
    """)
    assert "Axe +2 +1 Tin 3" in text


def test_what_only_a_bot_uses_needs_no_translation():
    bot = "value the urge: 2\npolicy keen:\n    prefer n by the urge\n"
    assert not sheets(RACE + bot, "fr").warnings()


def test_public_endings_are_no_secret_of_a_guide():
    game = 'game "Dusk"\nending night "Night":\n    text "It is dark."\nplay: end with night\n'
    assert "keeps nothing" in read(sheets(game).guide("html"), "html")


def test_a_walkthrough_puts_a_change_down_to_the_card_that_makes_it():
    guide = read(Sheets(compile_game(SAMPLES / "keepers_lamp.rules")).guide("html"), "html")
    for cause, change in (("stairs", "State token lost"), ("keeper's shed", "Now on the plan")):
        assert guide.count(change) == guide.count(f"{cause} in secret. {change}")
    assert "Now on the plan" in guide


def test_a_roll_of_several_dice_is_one_sentence():
    game = 'game "Gale"\ndie wind "Wind die": faces 1, 2\ntrack miles "Miles": 0 to 9\n'
    text = rules(game + "play:\n    roll 3 wind as gust\n    miles = gust\n    end in a draw\n")
    assert "Roll the wind die 3 times and add up the results." in text


def test_the_guide_names_each_ending_that_has_no_walkthrough():
    game = """
        game "Ford"
        track depth "Depth": 0 to 9
        ending across "Across": victory
        ending afloat "Afloat": victory
        ending drowned "Drowned": defeat
        play:
            group chooses n from 1 to 2
            depth = n
            if depth is 1: end with across
            if depth is 3: end with afloat
            end with drowned
    """
    guide = read(sheets(game).guide("html"), "html")
    assert "The search found no way to Afloat. That does not prove" in guide
    assert "No way is given to Drowned, since no card brings it about" in guide
    assert "Across One way there" in guide


def test_an_example_and_the_log_each_keep_their_own_name_for_a_seat():
    log = sheets('game "Duo" fr "Duo"\nplayers 2\n', "fr").localizer
    first, second = log.program.players
    assert (log.text(first), narrator(log).text(first)) == ("Joueur 1", "Le joueur 1")
    assert (narrator(log).text(second), log.text(second)) == ("Le joueur 2", "Joueur 2")
