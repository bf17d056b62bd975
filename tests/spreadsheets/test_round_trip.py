"""A game whose cards are written out as a sheet, and read from it instead, is the same game."""

import csv
import io
import shutil

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from rulewright.dsl.driver import WrongCall, compile_game
from rulewright.dsl.source.encoding import tidy
from rulewright.dsl.spreadsheets.export import cards_as_sheet
from support.game_summary import game_summary, move_to_sheet
from support.messages import refused
from support.programs import ROOT, SAMPLES, compiled

FORMATS = (".csv", ".tsv", ".xlsx")
GAMES = [
    *((SAMPLES / "keepers_lamp.rules", suffix) for suffix in FORMATS),
    (ROOT / "examples" / "kuhn_poker.rules", ".tsv"),
    (ROOT / "examples" / "night_market.rules", ".xlsx"),
    (ROOT / "scenarios" / "drowned_observatory" / "drowned_observatory.rules", ".csv"),
    (ROOT / "scenarios" / "duel" / "duel.rules", ".csv"),
    (ROOT / "scenarios" / "chicken_island" / "chicken_island.rules", ".xlsx"),
    (ROOT / "scenarios" / "cluckthulhu" / "cluckthulhu.rules", ".csv"),
]


@pytest.mark.parametrize(("game", "suffix"), GAMES, ids=lambda value: getattr(value, "stem", value))
def test_a_game_reads_back_the_same(game, suffix, tmp_path):
    copy = shutil.copytree(game.parent, tmp_path / "copy") / game.name
    before = game_summary(copy)
    move_to_sheet(copy, suffix)
    assert any(name.endswith(f"out{suffix}") for name in compile_game(copy).sources)
    after = game_summary(copy)
    assert after[1] == before[1]
    assert after[0] == before[0]


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_rows_of_event_cards_declare_nothing(suffix, tmp_path):
    written = compiled(NOTES + 'slip a "Ace"\n')
    events = [("Event 1", "When a slip is torn, turn this over.", "Lose 2 points.")]
    (tmp_path / f"deck{suffix}").write_bytes(cards_as_sheet(written, suffix, events))
    (tmp_path / "notes.rules").write_text(NOTES + f'slips from "deck{suffix}"\n')
    read = compile_game(tmp_path / "notes.rules")
    assert [thing.name for thing in read.program.standard["card"].things] == ["a"]
    assert not read.diagnostics


NOTES = """
game "Notes"
kind slip is a card:
    story: text
    worth: -9 to 9
play:
    end in a draw
"""


def with_story(text):
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("{", "\\{")
    escaped = escaped.replace("\n", "\\n")
    return NOTES + f'slip a "{escaped}":\n    story "{escaped}"\n    worth: -2\n'


AWKWARD = st.sampled_from(
    [
        *"=+-@'\",;\t\n \\{}|#é«»“”",
        "007",
        "1E3",
        "3-4",
        "NO",
        "4-Mar",
        "#REF!",
        "=1+1",
        "_x000D_",
        "n",
    ]
)


@pytest.mark.parametrize("suffix", FORMATS)
def test_any_text_reads_back_the_same(suffix, tmp_path, long):
    game = tmp_path / "notes.rules"

    @settings(max_examples=400 if long else 25, derandomize=True, deadline=None, database=None)
    @given(st.lists(AWKWARD, max_size=4).map("".join).map(tidy))
    @example("_x000D_")
    def holds(text):
        game.write_text(with_story(text), "utf-8")
        before = game_summary(game)
        move_to_sheet(game, suffix)
        assert game_summary(game) == before
        assert not compile_game(game).diagnostics

    holds()


FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)"]


@pytest.mark.parametrize("text", FORMULAS)
@pytest.mark.parametrize(("suffix", "separator"), [(".csv", ","), (".tsv", "\t")])
def test_a_formula_is_written_after_an_apostrophe(text, suffix, separator):
    written = cards_as_sheet(compiled(with_story(text)), suffix).decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(written), delimiter=separator)
    assert (row["title"], row["story"], row["worth"]) == (f"'{text}", f"'{text}", "-2")


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_is_a_cell_of_text_in_a_workbook(text):
    book = load_workbook(io.BytesIO(cards_as_sheet(compiled(with_story(text)), ".xlsx")))
    row = {heading.value: cell for heading, cell in zip(*book.active.rows, strict=True)}
    assert (row["story"].value, row["story"].data_type) == (text, "s")
    assert row["story"].quotePrefix
    assert row["worth"].value == -2


def test_the_same_cards_give_the_same_workbook():
    game = compiled(with_story("Once"))
    assert cards_as_sheet(game, ".xlsx") == cards_as_sheet(game, ".xlsx")


def test_a_game_with_no_cards_says_so():
    with refused(WrongCall, "spreadsheets.no-cards"):
        cards_as_sheet(compiled(NOTES), ".csv")
