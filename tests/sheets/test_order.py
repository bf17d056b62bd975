"""A sheet has a rulebook's order, and says once what a player needs."""

import re
import shutil
from pathlib import Path

import pytest

from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.dsl.driver import compile_game
from support.sheets import pages, read, rules, sheets

ORCHARD = Path(__file__).with_name("orchard.rules")
RACE = """
game "Race"
die cube "Die": faces 1, 2
track square "Square": 0 to 20
phase turn "A turn":
    roll cube as n
    square += n
play:
    repeat until square >= 10:
        turn
    player_1 wins
"""
TOLLS = """
game "Tolls"
players 2
extend player:
    coins "Coins": 0 to 9 = 3
assumption toll "The toll never varies."{hint}
effect {{p: player}} pays the toll:
    title "The toll"
    p.coins -= 2
phase turn of {{p: player}} "A turn":
    p chooses n from 1 to 2
    p pays the toll
play:
    turn of player_1
    end in a draw
"""


def between(text, start, end):
    """The last such stretch, since the contents have the titles too."""
    return text.rpartition(start)[2].partition(end)[0].strip()


@pytest.fixture(scope="module")
def orchard():
    return Sheets(compile_game(ORCHARD), "en")


def test_a_turn_with_no_choice_stands_under_the_course_of_play():
    text = rules(RACE)
    assert "turn" not in between(text, "Setting up", "Course of play")
    assert "Roll the die" in text.rpartition("Course of play")[2]


def test_a_phase_told_in_its_own_words_comes_before_those_that_it_plays():
    day = 'phase day "A day":\n    text "Move twice."\n    print text\n    turn\n    turn\nplay:'
    text = rules(RACE.replace("        turn\n", "        day\n").replace("play:", day))
    assert text.index("Move twice.") < text.index("Roll the die")


def test_the_first_page_says_how_to_win_and_how_to_lose(orchard):
    first = pages(orchard.rules())[0]
    assert "Rules for 2 to 3 players" in first
    aim = between(read(orchard.rules("html"), "html"), "How to win", "Components")
    assert aim.index("at least 10 fruit, they win") < aim.index(
        "frost is at 8 or more, you all lose"
    )
    assert "they win" in first


def test_the_aim_follows_the_loop_that_ends_the_game():
    assert "square is at 10 or more" in between(rules(RACE), "How to win", "Components")


@pytest.mark.parametrize(
    ("verdict", "said"),
    [
        ("if square > 10:\n        player_1 wins", "At the end of the game, if the square"),
        ("judging", "During “Judging”, if the square"),
    ],
)
def test_a_victory_that_is_tested_once_says_when(verdict, said):
    judging = 'phase judging "Judging":\n    if square > 10:\n        player_1 wins\n'
    text = rules(RACE.replace("player_1 wins", f"{verdict}\n    end in a draw") + judging)
    assert said in between(text, "How to win", "Components")


def test_an_aim_that_needs_its_rule_points_to_it():
    game = RACE.replace("    square += n\n", "    if n is 2:\n        player_1 wins\n")
    assert "To win, see A turn." in rules(game)
    assert "To win, see A turn." in read(sheets(game).reference(), "pdf")


def test_the_aim_never_gives_the_win_to_the_wrong_player():
    game = TOLLS.format(hint="").replace(
        "    p.coins -= 2\n", "    p.coins -= 2\n    if p.coins is 1:\n        p.rival wins\n"
    )
    aim = between(rules(game), "How to win", "Setting up")
    assert "opponent wins" in aim
    assert "a player's opponent" not in aim


def test_the_aim_never_makes_two_players_of_one_that_a_rule_has_found():
    found = """    let richest = the player with the highest coins, then the first
    if richest.coins > 2:
        richest.coins -= 1
        if richest.coins is 5:
            richest wins
"""
    game = TOLLS.format(hint="").replace("    p pays the toll\n", found)
    assert "To win, see A turn." in between(rules(game), "How to win", "Setting up")


def test_a_round_from_any_player_says_which_way_it_goes():
    game = TOLLS.format(hint="").replace("players 2", 'players 3\ntrack host "Host": player')
    game = game.replace("turn of player_1", "for each p in players from host: turn of p")
    assert rules(game).count("Play goes clockwise.") == 1


def test_an_ending_may_say_itself_when_it_is_reached():
    ending = 'ending home "Home":\n    victory\n    text "Reach square 10."\n    print text\n'
    text = rules(RACE.replace("player_1 wins", "end with home") + ending)
    assert between(text, "How to win", "Components") == "Home (victory). Reach square 10."
    assert text.count("Reach square 10.") == 1


def test_a_procedure_and_its_reaction_are_told_once_and_together(orchard):
    text = read(orchard.rules("html"), "html")
    assert text.count("move the tree to your orchard") == 1
    places = [text.index(said) for said in ("move the tree", "Whenever you plant", "Roll the")]
    assert places == sorted(places)


def test_declarations_give_only_what_a_player_must_do(orchard):
    setup = between(read(orchard.rules("html"), "html"), "Setting up", "The table after")
    assert "Do not show your hand" in setup
    # An orchard lies face up, coins have no real limit, and the game ends at the frost's.
    assert not [word for word in ("face up", "between", "never") if word in setup.casefold()]


@pytest.mark.parametrize(
    ("title", "step", "said"),
    [
        ("Coins", "+= 2", ["Nobody can have more than 9 coins: any excess is lost."]),
        ("Coins", "-= 2", ["If you must lose more coins than you have, you drop to 0."]),
        ("Height", "-= 2", ["A player's height never drops below 0."]),
    ],
)
def test_a_limit_is_stated_if_a_rule_can_meet_it(title, step, said):
    game = TOLLS.format(hint="").replace("= 3", "= 3, clamped").replace("-= 2", step)
    setup = between(rules(game.replace('"Coins"', f'"{title}"')), "Setting up", "Course of play")
    assert re.findall(r"(?:Nobody|A player's|If you must) [^.]*\.", setup) == said


@pytest.mark.parametrize(
    ("hint", "on_the_sheet"),
    [
        ("", "coins. The toll never varies.†"),
        (":\n    print obvious", "coins.†"),
        (":\n    print guide", "coins."),
    ],
)
def test_an_assumption_stands_at_its_rule_and_in_the_guides_list(hint, on_the_sheet):
    printed = sheets(TOLLS.format(hint=hint))
    text = read(printed.rules("html"), "html")
    assert text.partition(" † ")[0].endswith(on_the_sheet)
    assert ("† This is our own ruling" in text) == ("†" in on_the_sheet)
    assert "The toll never varies." in read(printed.guide("html"), "html")


def test_the_guide_lists_the_assumptions_of_variants():
    variant = 'variant dear "Dear":\n    ruling odd "Odd coins round up."\n'
    guide = read(sheets(TOLLS.format(hint="") + variant).guide("html"), "html")
    assert "Dear. Odd coins round up." in guide


def test_paragraphs_may_be_a_list():
    rule = (
        'rule "Ways":\n    print list\n    text "Choose one:"\n    text "Go."\n    text "Stay."\n'
    )
    assert "Choose one:\n\n- Go.\n- Stay." in sheets(RACE + rule).rules("markdown").decode()


def test_things_alike_are_a_table_with_their_long_rules_under_it():
    story = "It may cross water, but only when the wind is low and nobody else is there. " * 2
    beasts = f"""kind beast "Beast":
    legs "Legs": 0 to 9
beast ox "Ox":
    legs: 4
beast hen "Hen":
    legs: 2
    text "{story}"
"""
    assert "Beast Legs Ox 4 Hen 2 Hen. It may cross water" in rules(RACE + beasts)


def test_a_reference_card_with_no_hint_has_the_aim_and_the_prices(orchard):
    back = pages(orchard.reference())[1]
    assert "How to win" in back and "Ladder 3 1" in back


def test_a_file_of_words_of_the_first_release_leaves_no_english_note(tmp_path):
    words = """
[sheet]
title.setup = "Preparación"
zones.owner = "Solo la ve su dueño"
[rules]
colon = ":"
"""
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages" / "es.toml").write_text(words, "utf-8")
    game = compile_game(Path(shutil.copy(ORCHARD, tmp_path)))
    text = read(Sheets(game, "es").rules("html"), "html")
    assert "Solo la ve su dueño: hand." in text
    assert "an example for" not in text


CELLAR = """
game "Cellar"
players 2 to 3
setting stake "Opening stake" = 4
for 3 players: stake = 6
track pot "Pot": 0 to 20 = 5{hint}
card cask "Cask"
zone cellar "The cellar": cards, face down{hint}
play:
    pot += stake
    move cask to cellar
    group chooses n from 1 to 2
    end in a draw
"""


@pytest.mark.parametrize("said", ["starts at 5", "Keep the cellar face down"])
def test_an_obvious_zone_or_count_is_left_to_the_designers_words(said):
    assert said in rules(CELLAR.format(hint=""))
    assert said not in rules(CELLAR.format(hint="\n    print obvious"))


def test_a_figure_that_changes_with_the_players_goes_by_its_settings_title():
    assert "Opening stake 4 6" in rules(CELLAR.format(hint=""))
    assert "by X. 4 6" in rules(CELLAR.format(hint="").replace(' "Opening stake"', ""))


def test_a_rule_on_the_reference_card_has_its_modifiers():
    game = """
        game "Ferry"
        track fare "Fare": 0 to 20 = 2
        value the toll:
            title "Toll"
            print reference
            fare + 3
        modify the toll by 1 while fare > 5:
            "A high fare adds 1."
    """
    assert "A high fare adds 1." in read(sheets(game).reference("html"), "html")
