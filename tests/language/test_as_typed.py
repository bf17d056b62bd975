"""A rules file as people type and save it is the same game, or gets a message with the cause."""

import os
import re
import subprocess
import sys
from unicodedata import normalize

import pytest

from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall, compile_game
from support.game_summary import game_summary, rendered_diagnostics
from support.messages import refused_with, says
from support.programs import ROOT

CLEAN = (ROOT / "examples" / "pig.rules").read_text("utf-8").replace("pot", "écuelle")
CLEAN = CLEAN.replace('"Pig"', '"Pig’s œuvre…"')


def quoted_with(opening, closing):
    return re.sub(r'"([^"]*)"', lambda text: opening + text[1] + closing, CLEAN).encode()


def indented_with(step):
    return re.sub(r"(?m)^(?:    )+", lambda found: step * (len(found[0]) // 4), CLEAN).encode()


def every_other(first, second):
    lines = CLEAN.split("\n")
    return "".join((first, second)[place % 2](line) for place, line in enumerate(lines)).encode()


SAVED = {
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "both line ends": every_other(lambda line: line + "\n", lambda line: line + "\r\n"),
    "a mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "tabs": indented_with("\t"),
    "two spaces": indented_with("  "),
    "three spaces": indented_with("   "),
    "no-break indentation": indented_with("\xa0 \xa0 "),
    "no last line end": CLEAN.rstrip().encode(),
    "trailing spaces": CLEAN.replace("\n", " \t\xa0\n").encode(),
    "no-break spaces": CLEAN.replace(" = ", "\xa0=\xa0").replace(":\n", "\u202f:\n").encode(),
    "curly quotes": quoted_with("“", "”"),
    "Swedish quotes": quoted_with("”", "”"),
    "German quotes": quoted_with("„", "“"),
    "guillemets": quoted_with("«\xa0", "\xa0»"),
    "accents apart": normalize("NFD", CLEAN).encode(),
    "accents both ways": every_other(lambda a: a + "\n", lambda b: normalize("NFD", b) + "\n"),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    game = tmp_path_factory.mktemp("clean") / "pig.rules"
    game.write_text(CLEAN, "utf-8")
    return game_summary(game)


@pytest.mark.parametrize("way", SAVED)
def test_it_is_the_same_game(way, clean, tmp_path):
    game = tmp_path / "pig.rules"
    game.write_bytes(SAVED[way])
    assert game_summary(game) == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04\x14\x00", Message("files.zipped-document")),
        (b"{\\rtf1\\ansi game}", Message("files.rich-text")),
        (CLEAN.encode() + "# déjà".encode("cp1252"), Message("files.mixed-encodings", line=74)),
        ("# 剣と盾のカード".encode("shift_jis"), Message("files.unknown-encoding")),
        (CLEAN.encode("utf-16")[:-1], Message("files.damaged", encoding="UTF-16")),
    ],
    ids=["docx", "rtf", "mixed", "japanese", "cut short"],
)
def test_what_cannot_be_read_names_the_cause(content, cause, tmp_path):
    (tmp_path / "pig.rules").write_bytes(content)
    with refused_with(WrongCall, cause):
        compile_game(tmp_path / "pig.rules")


@pytest.mark.parametrize(
    ("right", "typed", "cause"),
    [
        ("    écuelle = 0\n    if", "\técuelle = 0\n    if", "either tabs or spaces"),
        ("players 2", "players\u200b 2", "zero width space"),
        ('"Die"', '"Die”', "never closed"),
    ],
)
def test_what_is_unclear_names_the_cause(right, typed, cause, tmp_path):
    (tmp_path / "pig.rules").write_text(CLEAN.replace(right, typed), "utf-8")
    [message] = rendered_diagnostics(tmp_path / "pig.rules")
    assert cause in message


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_paths_have_spaces_accents_and_either_slash(form, clean, tmp_path):
    chapter = tmp_path / normalize(form, "mes jeux d'été/règles du jeu/le début.rules")
    chapter.parent.mkdir(parents=True)
    heading, _, rest = CLEAN.partition("\n")
    chapter.write_text(rest, "utf-8")
    game = chapter.parents[1] / "pig.rules"
    game.write_text(f'{heading}\ninclude "règles du jeu\\le début.rules"\n', "utf-8")
    assert game_summary(game) == clean


def test_a_file_named_in_another_case_is_suggested(tmp_path):
    (tmp_path / "Turn.rules").write_text("")
    if not (tmp_path / "turn.rules").exists():
        (tmp_path / "game.rules").write_text('game "Case"\ninclude "turn.rules"\n')
        assert says(
            compile_game(tmp_path / "game.rules"), "common.did-you-mean", names=("Turn.rules",)
        )


@pytest.mark.parametrize(
    "console",
    [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp437"}],
    ids=["ASCII", "DOS"],
)
def test_any_console_shows_a_mistake(console, tmp_path):
    game = tmp_path / "l'été.rules"
    game.write_text(CLEAN.replace("écuelle += pips", "écuele += pips  # 豚"), "utf-8")
    command = [sys.executable, "-m", "rulewright.compiler.cli", "check", "--quick", str(game)]
    result = subprocess.run(command, env=os.environ | console, capture_output=True, timeout=120)
    assert result.returncode == 1, result.stderr
    assert re.search(rb"`.cuelle`", result.stdout)
