"""Sheets as designers keep them: formats, stray rows, their own headings, and `new --from`."""

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from PIL import Image

from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.edition import printed_cards
from rulewright.dsl.driver import compile_game
from rulewright.dsl.spreadsheets.number_formats import shown
from support.tables import rulewright

RULES = """game "Trial"
play: end in a draw
kind ware is a card "Ware":
    story: text
    cost "Cost": 0 to 9
{more}
wares from "{file}"
"""


def read(folder, content, more=""):
    file = "deck.csv" if isinstance(content, str) else "deck.xlsx"
    content.save(folder / file) if file == "deck.xlsx" else (folder / file).write_text(
        content, "utf-8"
    )
    (folder / "game.rules").write_text(RULES.format(more=more, file=file), "utf-8")
    return compile_game(folder / "game.rules")


def cards(game):
    assert game.ok, game.diagnostics
    return {card.title: card for card in printed_cards(Deck(game).cards)}


def warned(game):
    return [(found.problem.key.partition(".")[2], found.span.line) for found in game.diagnostics]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1.5, '"$"0.00', "$1.50"),
        (1234.5, "#,##0.00\\ [$€-40C]", "1,234.50 €"),
        (-3, '"$"#,##0_);[Red]\\("$"#,##0\\)', "($3)"),
        (2, "+0;-0", "+2"),
        (-2, "+0;-0", "-2"),
        (-2, '0" gold"', "-2 gold"),
        (0.5, "# ?/?", "1/2"),
        (2.75, "# ??/??", "2 3/4"),
        (3, "# ?/?", "3"),
        (0.5, "?/8", "4/8"),
        (1 / 3, "0.00", "0.33"),
        (2.5, "0", "3"),
        (0.5, "#.##", ".5"),
        (25, "0\\%", "25%"),
        (0.256, "0%", "26%"),
        (7, "000", "007"),
        (12000, '0,"k"', "12k"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "@", "7"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(value, number_format, text):
    assert shown(value, number_format)[0] == text


def test_a_workbook_reads_as_it_is_seen(tmp_path):
    sheet = (book := Workbook()).active
    damage = CellRichText(["Deal ", TextBlock(InlineFont(strike=True), "3"), " 2 damage."])
    rows = [["Owl", 2, damage], ["Fox", 1, "Old words"], ["Bat", 1], ["Cat", 3], ["Night birds"]]
    for row in (["title", "cost", "story"], *rows, ["Wren", 1]):
        sheet.append(row)
    sheet["B2"].number_format = '"$"0.00'
    sheet["C3"].font = sheet["A4"].font = Font(strike=True)
    sheet.row_dimensions[5].hidden = True
    sheet.merge_cells("A6:C6")
    game = read(tmp_path, book)
    assert warned(game) == [("struck", 4), ("hidden", 5), ("lone", 6)]
    deck = cards(game)
    assert list(deck) == ["Owl", "Fox", "Cat", "Night birds", "Wren"]
    assert deck["Owl"].text[1:3] == ("Cost 2", "Deal 2 damage.")
    assert "Old words" not in deck["Fox"].text


def test_a_footnote_and_a_title_that_begins_with_a_hash_are_warned_of(tmp_path):
    sheet = "title,cost\nSpark,1\n#1 Fan,3\n# Old,2\nBare,\nStorm,4\nGale,2\n,\nChecked on 3 May,\n"
    assert warned(read(tmp_path, sheet)) == [("hash", 3), ("lone", 9)]


@pytest.mark.parametrize(
    "headings", ["Name,Qty", "Card Name,Count", "Carte,Quantité", "Card,No. of copies"]
)
def test_usual_headings_give_titles_and_copies(tmp_path, headings):
    game = read(tmp_path, f"{headings}\nOwl,3\nFox,2\n")
    assert {title: card.copies for title, card in cards(game).items()} == {"Owl": 3, "Fox": 2}
    assert not game.diagnostics


@pytest.mark.parametrize("field", ["count: 0 to 9", 'pips "Count": 0 to 9'])
def test_a_field_keeps_a_heading_that_usually_means_copies(tmp_path, field):
    assert cards(read(tmp_path, "Name,Count\nOwl,3\n", f"    {field}"))["Owl"].copies == 1


def test_a_column_beside_a_like_one_is_no_slip_and_apostrophes_are_alike(tmp_path):
    sheet = "title,bonus1,bonus2,exit\nKing’s hall,1,2,Yard\nYard,1,2,King's hall\n"
    game = read(tmp_path, sheet, "    bonus1: 0 to 9\n    exit: ware")
    assert game.ok and warned(game) == [("unknown-column", 1)]


def test_a_text_field_has_its_label_and_can_be_kept_to_the_back(tmp_path):
    more = '    day "By day": text\n    answer: text\n    print card hide answer\n'
    sheet = "title,day,answer\nQuiz,Gain 1.,The owl.\n"
    *front, _, back = cards(read(tmp_path, sheet, more + "    print card back shows answer"))[
        "Quiz"
    ].text
    assert front == ["Quiz", "By day: Gain 1."] and "The owl." in back


@pytest.mark.parametrize(
    ("sheet", "copy", "lines"),
    [
        (
            "Card Name;Qty;Cost;Power;Rare;Effect;Flavour\n"
            "Owl;3;X;2;yes;Draw 2.;It sees.\nWren;1;1;10;no;;\n",
            "deck.csv",
            ["Owl", "Rare", "Cost X, Power 2", "It sees.", "Draw 2."],
        ),
        (
            "Name,Count,Mana,Rules,Kind,,Image\nOwl,3,{2}{U},Flying,Bird,odd,owl.png\nWren,1,{G},,Bird,,\n",
            "aviary-cards.csv",
            ["Owl", "Mana: {2}{U}", "Column 6: Odd", "Flying"],
        ),
        (
            "Bird,Qty,Wingspan (cm)\nOwl,3,95\nWren,1,15\n",
            "aviary-cards.csv",
            ["Owl", "Wingspan (cm) 95"],
        ),
    ],
    ids=["as it is", "with braces and clashing headings", "with no heading for titles"],
)
def test_a_game_starts_from_a_sheet_and_prints_all_of_it(tmp_path, sheet, copy, lines):
    (tmp_path / "deck.csv").write_text(sheet, "utf-8")
    Image.new("RGB", (750, 600)).save(tmp_path / "owl.png")
    result = rulewright("new", tmp_path / "aviary", "--from", tmp_path / "deck.csv")
    assert result.exit_code == 0, result.output
    files = {"aviary.rules", copy, *["owl.png"] * ("owl.png" in sheet)}
    assert {file.name for file in (tmp_path / "aviary").iterdir()} == files
    deck = cards(compile_game(tmp_path / "aviary"))
    assert (deck["Owl"].copies, deck["Wren"].copies) == (3, 1)
    assert list(deck["Owl"].text[:-1]) == lines
    assert rulewright("check", tmp_path / "aviary", "--quick", "--strict").exit_code == 0
