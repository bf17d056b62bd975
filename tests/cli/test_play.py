import json
import os
import pty
import subprocess
import sys

import pytest

from support.programs import ROOT
from support.tables import PARLOUR, rulewright, written

NOUGHTS = ROOT / "examples" / "tic_tac_toe.rules"


def test_choices_are_typed_by_number_or_by_their_words():
    result = rulewright("play", NOUGHTS, typed="1\nA2\nb1\nnonsense\n99\nb\nb2\nc1\n")
    assert "“nonsense” is not one of the choices" in result.stdout
    assert "“99” is not one of the choices" in result.stdout
    assert "“b” could be" in result.stdout
    assert "1 | X  X  X |" in result.stdout
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "  Player 1 wins.")


def test_undo_save_and_replay(tmp_path):
    saved = tmp_path / "my game.json"
    rulewright("play", NOUGHTS, typed=f"a1\nb2\nundo\na2\nb1\nsave {saved}\nquit\nc1\n")
    # a1 is the first square; a2 the third of those left; b1 then the first.
    assert json.loads(saved.read_text())["moves"] == [0, 2, 0]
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
    assert "not a saved game" in rulewright("play", game, typed=f"save {game}\n").stderr
    assert game.read_text() == PARLOUR


def test_a_rule_fault_is_status_1(tmp_path):
    game = written(tmp_path, PARLOUR.replace("heat += pips", "heat += pips + 9"))
    result = rulewright("play", game, typed="gamble\n")
    assert result.exit_code == 1
    assert "error[rule-fault]: `heat` would become" in result.stderr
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


def test_on_a_terminal_the_screen_is_cleared_before_it_changes_hands(tmp_path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "rulewright.compiler.cli", "play", written(tmp_path)]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment):
        os.close(theirs)
        os.write(ours, b"\ngamble\n\nquit\n")
        shown = b""
        with pytest.raises((OSError, AssertionError)):
            while True:
                assert (more := os.read(ours, 4096))
                shown += more
    os.close(ours)
    _, first, second = shown.decode().split("\x1b[2J")
    assert "Ruby" in first and "Jade" not in first
    assert "Ruby" not in second
    assert second.index("Press Enter") < second.index("Jade")
