"""No command replaces a designer's own work, and each says what it could not write."""

import csv
import ctypes
import errno
import io
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from openpyxl import Workbook, load_workbook

from rulewright.compiler import WrongCall, load
from rulewright.compiler.cli import terminal
from rulewright.dsl.source.spans import Span
from rulewright.dsl.spreadsheets.cells import Cell, guarded
from support.messages import shows
from support.programs import ROOT
from support.tables import rulewright

NOUGHTS = ROOT / "examples" / "tic_tac_toe.rules"
GAME = """game "Deck"
cards from "deck.xlsx"
variant more "More":
    card moon "Moon":
        picture "moon.svg"
play: end in a draw
"""
TEA = 'game "Tea"\ncard tea "Tea;=1+1"\nending done "Tea;=1+1"\nplay: end with done\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("deck.rules").write_text(GAME)
    Path("tea.rules").write_text(TEA)
    Path("moon.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>')
    Path("budget.csv").write_text("name,title\nrent,Rent\n")
    Path("languages").mkdir()
    Path("languages/de.po").write_text('msgid "Moon"\nmsgstr "Mond"\n')
    book = Workbook()
    book.active.append(["name", "title"])
    book.active.append(["sun", "Sun"])
    book.save("deck.xlsx")
    book.save("notes.xlsx")
    os.symlink("deck.xlsx", "link.xlsx")
    os.link("deck.xlsx", "twin.xlsx")
    os.symlink(".", "here")


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        *(
            (f"print deck.rules cards --out {name}.xlsx", "the game reads")
            for name in ("deck", "new/../deck", "here/deck", "link", "twin")
        ),
        ("graph deck.rules --format json --out deck.rules", "the game reads"),
        ("graph deck.rules --out moon.svg", "the game reads"),
        ("graph deck.rules --format json --out languages/de.po", "the game reads"),
        ("graph deck.rules --format json --out tea.rules", "a rules file"),
        ("print deck.rules cards --out notes.xlsx", "not as Rulewright wrote it"),
        ("print deck.rules cards --out budget.csv", "not as Rulewright wrote it"),
        ("simulate deck.rules --games 1000000000 --csv budget.csv", "not as Rulewright wrote it"),
        ("play deck.rules --save new/../deck.rules", "not a saved game"),
    ],
)
def test_an_output_replaces_no_input_and_no_spreadsheet_of_another(command, cause):
    before, result = files(), rulewright(*command.split())
    assert (result.exit_code, files()) == (2, before)
    assert cause in result.stderr


def test_the_api_refuses_likewise():
    before = files()
    with pytest.raises(WrongCall):
        load("deck.rules").print("cards", "deck.xlsx")
    assert files() == before


@pytest.mark.parametrize("out", ["own.xlsx", "own.csv", "own.tsv"])
def test_an_earlier_output_is_replaced_until_the_designer_adds_to_it(out):
    load("tea.rules").print("cards", out)
    first = Path(out).read_bytes()
    load("deck.rules").print("cards", out)
    assert Path(out).read_bytes() != first
    if out.endswith(".xlsx"):
        book = load_workbook(out)
        book.create_sheet("Notes")
        book.save(out)
    else:
        separator = b"," if out.endswith(".csv") else b"\t"
        Path(out).write_bytes(Path(out).read_bytes().replace(b"\r\n", separator + b"notes\r\n"))
    with pytest.raises(WrongCall):
        load("deck.rules").print("cards", out)


def test_one_changed_cell_keeps_an_earlier_table_though_its_layout_is_ours():
    command = ("print", "deck.rules", "cards", "--out", "cards.csv")
    assert rulewright(*command).exit_code == 0
    written = Path("cards.csv").read_bytes()
    Path("cards.csv").write_bytes(edited := written.replace(b"Sun", b"The sun"))
    assert (rulewright(*command).exit_code, Path("cards.csv").read_bytes()) == (2, edited)
    Path("cards.csv").write_bytes(written)
    assert rulewright(*command, "--variant", "more").exit_code == 0


def test_a_new_game_is_not_saved_over_an_earlier_one():
    rulewright("play", NOUGHTS, "--save", "my game.json", typed="a1\nsave\n")
    before, result = files(), rulewright("play", NOUGHTS, "--save", "my game.json")
    assert (result.exit_code, files()) == (2, before)
    assert "--replay 'my game.json' --save 'my game.json'" in result.stderr
    again = ["--replay", "my game.json", "--save", "here/my game.json"]
    assert rulewright("play", NOUGHTS, *again, typed="b2\n").exit_code == 0
    assert files() != before


def test_save_with_no_name_keeps_each_game_apart():
    for _ in range(2):
        rulewright("play", NOUGHTS, typed="a1\nsave\nb2\nsave\n")
    names = {path.name for path in Path().glob("*.json")}
    assert names == {"tic_tac_toe.save.json", "tic_tac_toe-2.save.json"}


def test_fmt_changes_nothing_if_a_file_is_read_only():
    for name in ("a.rules", "b.rules"):
        Path(name).write_text('game   "A"\n')
    Path("b.rules").chmod(0o444)
    before, result = files(), rulewright("fmt", "a.rules", "b.rules")
    assert (result.exit_code, files()) == (2, before)
    assert shows(result.stderr, "writing.read-only") and "b.rules" in result.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full disk")
@pytest.mark.parametrize("game", ["tea.rules", "missing.rules"])
def test_json_into_a_full_disk_is_refused_in_words(game):
    command = [sys.executable, "-m", "rulewright.compiler.cli", "graph", game, "--json"]
    with open("/dev/full", "w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert shows(
        result.stderr.splitlines()[-1],
        "writing.standard-output",
        reason=os.strerror(errno.ENOSPC).lower(),
    )


@pytest.mark.parametrize(
    ("command", "written"),
    [
        ("print tea.rules cards --out t.csv", "t.csv"),
        ("print tea.rules cards --size mini --out t.png", "t-quantities.csv"),
        ("simulate tea.rules --games 1 --csv t.csv", "t.csv"),
    ],
)
def test_each_table_guards_a_formula_after_a_semicolon_and_can_be_written_again(command, written):
    assert rulewright(*command.split()).exit_code == 0
    assert "Tea;'=1+1" in Path(written).read_text("utf-8")
    Path("tea.rules").write_text(TEA.replace("1+1", "2+2"))
    assert rulewright(*command.split()).exit_code == 0


@pytest.mark.parametrize("text", ["a;=1", "a;'=1", 'a; "@x', "a\n-b\t+c", "=1;=2", "a;'b", "';=1"])
def test_guarded_text_runs_nowhere_and_is_read_back_as_it_was(text):
    assert Cell(guarded(text), Span("a.csv", 1, 1, 2)).value == text
    for separator in ";\t":
        for row in csv.reader(io.StringIO(guarded(text)), delimiter=separator):
            assert not any(cell.lstrip(' "').startswith(tuple("=+-@")) for cell in row)


def test_a_command_is_quoted_as_windows_wants_it(monkeypatch):
    monkeypatch.setattr(terminal, "sys", SimpleNamespace(platform="win32"))
    words = ["play", r"C:\games\pig.rules", "My Games\\", "R&D.json", "it's"]
    expected = r'''play C:\games\pig.rules "My Games\\" "R&D.json" "it's"'''
    assert terminal.command_line(words) == expected


@pytest.mark.parametrize("obeys", [True, False])
def test_a_windows_console_is_asked_to_obey_escape_codes(monkeypatch, obeys):
    asked = []
    kernel = SimpleNamespace(
        GetConsoleMode=lambda handle, mode: setattr(mode._obj, "value", 2) or 1,
        SetConsoleMode=lambda handle, mode: asked.append(mode) or obeys,
    )
    monkeypatch.setattr(terminal, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: kernel, raising=False)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
    monkeypatch.delenv("TERM", raising=False)
    assert terminal.is_terminal(SimpleNamespace(isatty=lambda: True, fileno=lambda: 1)) == obeys
    assert asked == [7]
