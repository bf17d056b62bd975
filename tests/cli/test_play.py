"""`rulewright play` lets people play at one terminal."""

import json
import os
import shlex
import subprocess
import sys
import time
from select import select

import pytest

from rulewright.dsl.diagnostics.message import Message
from support.messages import shows
from support.programs import ROOT
from support.tables import COUNCIL, MARKET, PARLOUR, rulewright, written

NOUGHTS = ROOT / "examples" / "tic_tac_toe.rules"
PILE = "extend tray:\n    look pile\n"


def test_choices_are_typed_by_number_or_by_their_words():
    result = rulewright("play", NOUGHTS, typed="1\nA2\nb1\nnonsense\n99\nb\nb2\nc1\n")
    assert "“nonsense” is not one of the choices" in result.stdout
    assert "“99” is not one of the choices" in result.stdout
    assert "“b” could be" in result.stdout
    assert "1 | X  X  X |" in result.stdout
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "Player 1 wins.")


def test_undo_save_and_replay(tmp_path):
    saved = tmp_path / "my game.json"
    rulewright("play", NOUGHTS, typed=f"a1\nb2\nundo\na2\nb1\nsave {saved}\nquit\nc1\n")
    # a1 is the first square; a2 the third of those left; b1 then the first.
    moves = [(move["seat"], *move["picks"]) for move in json.loads(saved.read_text())["moves"]]
    assert moves == [(1, "grid.a1"), (2, "grid.a2"), (1, "grid.b1")]
    result = rulewright("play", NOUGHTS, "--replay", saved, typed="c3\nc1\n")
    assert "Player 2 chooses: a2." in result.stdout
    assert "Player 1 wins." in result.stdout


def test_a_saved_game_brings_its_own_set_up(tmp_path):
    game, saved = ROOT / "examples" / "connect_four.rules", tmp_path / "s.json"
    rulewright("play", game, "--set", "columns=9", "--save", saved, typed="9\n")
    assert "Column 9" in rulewright("play", game, "--replay", saved).stdout
    for other, options, cause in [
        (game, ["--set", "columns=5"], "--set disagrees"),
        (NOUGHTS, [], "a game of `connect_four`"),
    ]:
        result = rulewright("play", other, "--replay", saved, *options)
        assert (result.exit_code, result.stdout) == (2, "")
        assert cause in result.stderr


def test_saving_never_replaces_the_rules(tmp_path):
    game = written(tmp_path)
    assert shows(rulewright("play", game, typed=f"save {game}\n").stderr, "saves.not-replaced")
    kept = rulewright("play", game, "--save", game)
    assert (kept.exit_code, kept.stdout, game.read_text()) == (2, "", PARLOUR)


def test_a_rule_fault_is_status_1(tmp_path):
    game = written(tmp_path, PARLOUR.replace("heat += pips", "heat += pips + 9"))
    result = rulewright("play", game, typed="gamble\n")
    assert result.exit_code == 1
    assert "error[rule-fault]" in result.stderr
    assert shows(result.stderr, "faults.out-of-range", name="heat")
    assert "1. Player 1 chooses: Gamble" in result.stderr


def test_look_shows_a_card_only_to_whoever_sees_it(tmp_path):
    said = rulewright("play", written(tmp_path), typed="look opal\nlook jade\n").stdout
    assert "Opal\n  Worth: 2\n" in said
    assert "Nothing that you can see is called “jade”" in said


def test_a_designer_cannot_steer_the_terminal(tmp_path, monkeypatch):
    words = tmp_path / "languages" / "en.toml"
    words.parent.mkdir()
    words.write_text('[play]\nempty = "\\u001b]0;owned\\u0007"\n')
    said = rulewright("play", written(tmp_path)).stdout
    assert "]0;owned" in said
    assert not {"\x1b", "\x07"} & set(said)


def test_a_few_words_of_a_choice_are_enough_and_an_order_does_not_swallow_one(tmp_path):
    game = written(tmp_path, PARLOUR.replace('"Plot"', '"Save the café"'))
    said = rulewright("play", game, typed="SAVE THE CAFE\n43\noff ony\n").stdout
    assert "Player 1 bids 43." in said
    assert "Player 2 offers Onyx." in said


def test_french_has_its_own_orders(tmp_path):
    typed = f"parier\nannuler\nregarder rubis\nenregistrer {tmp_path / 'partie'}\nquitter\n"
    said = rulewright("play", written(tmp_path), "--lang", "fr", typed=typed).stdout
    assert "Coup annulé." in said and "Rubis\n  Valeur" in said
    assert json.loads((tmp_path / "partie.json").read_text())["moves"] == []


def test_looking_at_a_pile_shows_what_lies_under_its_top(tmp_path):
    game = written(tmp_path, PARLOUR.replace("of tray is 2", "of tray is 3") + PILE)
    said = rulewright("play", game, typed="offer ruby\noffer jade\nlook tray\nlook hand\n").stdout
    assert "The tray: 2, with Jade on top" in said
    assert "The tray\n  Ruby, Jade\n" in said
    assert "Player 2's hand\n  A pouch\n" in said


def test_a_card_on_offer_can_be_read_before_it_is_chosen_and_an_ending_is_told(tmp_path):
    game = """
        game "Casting"
        card hero "Hero":
            text "Brave to a fault."
        ending cast "Cast":
            text "The curtain rises."
        play:
            player_1 chooses role from cards
            end with cast
    """
    said = rulewright("play", written(tmp_path, game), typed="look hero\n\n").stdout
    assert "Hero\n  Brave to a fault.\n" in said
    assert said.endswith("The end: Cast.\n  The curtain rises.\n")


def test_undo_skips_the_bots_move(tmp_path):
    saved = tmp_path / "s.json"
    rulewright("play", NOUGHTS, "--bot", "2=random", "--save", saved, typed="b2\n1\nundo\n")
    assert len(json.loads(saved.read_text())["moves"]) == 2


def test_saving_gives_the_command_that_goes_on_with_the_same_bots(tmp_path):
    typed = f"b2\nsave {tmp_path / 'my game'}\n"
    said = rulewright("play", NOUGHTS, "--bot", "2=random", typed=typed).stdout
    again = rulewright(*shlex.split(said.splitlines()[-2])[1:], typed="1\n").stdout
    assert again.count("Player 2 chooses") == 2 and "Player 2 to choose" not in again


def test_a_bots_secrets_are_not_shown_and_nobody_is_asked_to_look_away(tmp_path):
    typed = "plot\n41\nundo\n42\nlog\ntable\n"
    game = written(tmp_path, PARLOUR.replace("for g in p.hand ", "for g in p.hand if no "))
    said = rulewright("play", game, "--bot", "2=random", "--seed", 0, typed=typed).stdout
    assert "Player 1 bids 42." in said
    assert not any(secret in said for secret in ("Jade", "Onyx", "Pass to"))


def test_each_player_reads_their_own_secret_before_the_group_chooses(tmp_path):
    said = rulewright("play", written(tmp_path, COUNCIL), typed="listen\n").stdout
    order = ["Player 1 to choose", "is secret", "The butler", "Pass to Player 2", "The cook"]
    order += ["Everybody may look", "Choose together"]
    assert sorted(order, key=said.index) == order
    assert "butler" not in said.partition("Pass to Player 2")[2]


def test_a_number_that_is_typed_is_the_number_that_is_chosen(tmp_path):
    said = rulewright("play", written(tmp_path, MARKET), typed="1\n1\n3\n2\n").stdout
    assert "\n  0\n  1\n  2\n  Pass\n" in said
    assert "“3” is not one of the choices" in said and "Player 1 chooses: 2." in said


def test_what_a_player_is_shown_is_read_before_the_screen_changes_hands(tmp_path):
    said = rulewright("play", written(tmp_path, MARKET), typed="1\n1\npass\n").stdout
    assert "Shown to Player 1: Coin." in said.partition("Pass to Player 2")[0]


def test_what_came_of_a_move_is_told_to_all_while_the_screen_changes_hands(tmp_path):
    said = rulewright("play", written(tmp_path), typed="plot\n42\n").stdout
    between = said.partition("> 42")[2].partition("Pass to Player 2")[0]
    assert between.split("\n")[2:4] == [
        "  Player 1 makes a secret choice.",
        "  Player 1 bids something.",
    ]


def test_of_a_long_table_only_what_has_changed_is_drawn_again(tmp_path):
    game = written(tmp_path, PARLOUR.replace("players 2", "players 4"))
    said = rulewright("play", game, "--bot=2=random", "--bot=3=random", "--bot=4=random",
                      "--seed=1", typed="plot\n41\ntable\n").stdout  # fmt: skip
    _, _, after_the_bid, asked_for = said.split("\n> ")[:4]
    assert "Player 1 (Bid: 41)\n  Hand: Ruby, Opal" in after_the_bid
    assert "Player 4 (Bid: ?)" not in after_the_bid and "Player 4 (Bid: ?)" in asked_for


def test_a_page_whose_cards_cannot_be_printed_is_written_with_a_warning(tmp_path):
    game = written(tmp_path, PARLOUR.replace('"Ruby" fr "Rubis"', '"紅玉"'))
    result = rulewright("play", game, "--web", tmp_path / "play.html")
    assert (result.exit_code, (tmp_path / "play.html").exists()) == (0, True)
    assert result.stderr.count(str(Message("printing.drawn-plainly"))) == 1
    assert "parlour.rules:9" in result.stderr and "error" not in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminal")
@pytest.mark.parametrize(
    ("term", "cleared"),
    [("xterm", "\x1b[2J\x1b[3J"), ("dumb", "\r\n" * 100)],
    ids=["xterm", "dumb"],
)
def test_on_a_terminal_the_screen_is_cleared_before_it_changes_hands(tmp_path, term, cleared):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "rulewright.compiler.cli", "play", written(tmp_path)]

    def until(wanted, typed=b""):
        os.write(ours, typed)
        shown = b""
        while wanted not in shown:
            assert select([ours], [], [], 60)[0], shown
            shown += os.read(ours, 4096)
        return shown.decode()

    def lifted():
        time.sleep(0.7)
        return until(b"\n> ", b"\n")

    environment = os.environ | {"TERM": term}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment) as process:
        try:
            first = until(b"is looking. ")
            assert "Ruby" not in first and ("cannot be cleared" in first) == (term == "dumb")
            assert "Ruby" in lifted()
            # Enter is pressed twice, and so the curtain asks a second time.
            handing_over = until(b"is looking. ", b"gamble\n\n")
            while handing_over.count("is looking. ") < 2:
                handing_over += until(b"is looking. ")
            assert cleared in handing_over and "Jade" not in handing_over
            second = lifted()
            assert "Jade" in second and "Ruby" not in second
            taken_back = until(b"is looking. ", b"undo\n")
            assert cleared in taken_back and "Ruby" not in taken_back
            lifted()
            os.write(ours, b"quit\n")
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
