"""`new --from`, on small sheets that have the habits of card lists that designers publish."""

import json

from openpyxl import Workbook
from openpyxl.styles import Font

from rulewright.compiler.print.cards.faces import lines_of
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.wording.rich_text import Styled, plain
from rulewright.dsl.driver import compile_game
from support.tables import rulewright


def started(folder, sheet):
    """The fronts of the new game by title, and the findings of `new`."""
    file = folder / ("cards.csv" if isinstance(sheet, str) else "cards.xlsx")
    file.write_text(sheet, "utf-8") if isinstance(sheet, str) else sheet.save(file)
    result = rulewright("new", folder / "game", "--from", file, "--json")
    assert result.exit_code == 0, result.output
    game = compile_game(folder / "game")
    assert game.ok, game.diagnostics
    return {c.title: c.front for c in Deck(game).cards}, json.loads(result.stdout)["findings"]


def figures(front):
    return {plain(f.label): f.value for group in front.stats for f in group.figures}


def test_an_effect_is_the_rules_a_type_stands_over_the_title_and_an_id_is_not_printed(tmp_path):
    fronts, _ = started(
        tmp_path,
        "id,name,card_type,time_cost,rules_text,flavor,border_color,artwork,fr_name\n"
        'SEA-01,Squall,Weather,3,"Lose a sail.\n\nDraw.",It came from the west.,#2F5DA8,'
        "https://example.org/squall.png,Grain\n",
    )
    front = fronts["Squall"]
    assert (plain(front.kicker), figures(front)) == ("Weather", {"Time cost": "3"})
    assert list(lines_of(front.story)) == ["It came from the west."] and front.facts == ()
    assert [plain(line.runs) for line in front.rules] == ["Lose a sail.\n\nDraw."]


def test_a_sheet_with_no_names_keeps_every_row_and_every_column(tmp_path):
    fronts, _ = started(
        tmp_path, "tier,dye,fame,c-wool\n1,red,,2\n1,red,1,\n,blue,2,4\n2,red,3,1\n"
    )
    assert list(fronts) == ["Card 1", "Card 2", "Card 3", "Card 4"]
    assert figures(fronts["Card 4"]) == {"Tier": "2", "Fame": "3", "C-wool": "1"}


def test_a_first_column_of_words_is_the_titles_whatever_its_heading(tmp_path):
    fronts, _ = started(tmp_path, "text,value\nSunny porch,15000\nLeaky roof,-10000\n")
    assert figures(fronts["Leaky roof"]) == {"Value": "-10000"}


def test_zeros_and_unticked_boxes_of_a_wide_sheet_do_not_fill_the_card(tmp_path):
    fronts, _ = started(
        tmp_path,
        "Card,Copies,Name,Cost,Heal,Bonus,Wild,Vanish\n"
        "Jab,3,Jab,0,0,0,FALSE,FALSE\nMend,1,Mend,1,2,0,TRUE,FALSE\nHook,1,Hook,2,0,0,FALSE,FALSE\n",
    )
    assert (figures(fronts["Jab"]), fronts["Jab"].facts, fronts["Jab"].marks) == (
        {"Cost": "0"},
        (),
        (),
    )
    assert figures(fronts["Mend"]) == {"Cost": "1", "Heal": "2"}
    assert [plain(mark.label) for mark in fronts["Mend"].marks] == ["Wild"]


def test_tags_become_bold_and_line_breaks_and_codes_for_icons_stay(tmp_path):
    fronts, _ = started(
        tmp_path, "name,count,body\nHex,1,<b>Curse:</b> pay {{M}}.<br>Then\\nrest.\n"
    )
    (line,) = fronts["Hex"].rules
    assert line.runs == (Styled("Curse:", "strong"), " pay {{M}}.\nThen\nrest.")


def test_a_column_of_files_is_the_pictures_even_before_they_are_drawn(tmp_path):
    fronts, _ = started(tmp_path, "Name,art_file\nOwl,art/owl.png\nWren,\n")
    assert "owl.png" in plain(fronts["Owl"].picture.missing) and fronts["Wren"].picture is None


def test_cards_are_made_large_enough_for_their_text(tmp_path):
    fronts, _ = started(tmp_path, f"Name,Effect\nSaga,{'Each player draws a card. ' * 50}\n")
    assert fronts["Saga"].size == (69.85, 120.65)


def test_rows_that_a_tidied_copy_treats_otherwise_are_warned_of_by_their_cells(tmp_path):
    book = Workbook()
    for row in (("Name", "Cost"), ("Owl", "{G}"), ("Dodo", 1), ("Wren", 2), (None, 5)):
        book.active.append(row)
    book.active["A3"].font = Font(strike=True)
    book.active.row_dimensions[4].hidden = True
    fronts, findings = started(tmp_path, book)
    assert list(fronts) == ["Owl", "Wren", "Card 4"]
    assert sorted(found["line"] for found in findings) == [3, 4]


def test_a_failed_formula_is_named_and_never_printed(tmp_path):
    fronts, findings = started(tmp_path, "Name,Cost\nOwl,#REF!\nWren,−2\nTit&amp;Co,1 200\n")
    assert [figures(front) for front in fronts.values()] == [{}, {"Cost": "-2"}, {"Cost": "1200"}]
    assert list(fronts)[-1] == "Tit&Co"
    assert [(found["line"], found["column"]) for found in findings] == [(2, 2)]


def test_a_quantity_that_is_no_number_is_refused_and_nothing_is_written(tmp_path):
    (tmp_path / "cards.csv").write_text("Name,Qty\nOwl,about 3\n")
    result = rulewright("new", tmp_path / "game", "--from", tmp_path / "cards.csv", "--json")
    assert [found["code"] for found in json.loads(result.stdout)["findings"]] == ["sheet-cell"]
    assert result.exit_code == 1 and not (tmp_path / "game").exists()


def test_a_sub_heading_with_no_title_is_named_and_3x_is_three(tmp_path):
    sheet = "No,Name,Qty,Cost\n1,Owl,3x,2\nSPELLS\n2,Bolt,×2,1\n3,Fog,1,1\n"
    fronts, findings = started(tmp_path, sheet)
    assert list(fronts) == ["Owl", "Bolt", "Fog"]
    assert [found["line"] for found in findings] == [3]
    copy = (tmp_path / "game" / "game-cards.csv").read_text("utf-8-sig").splitlines()
    assert (copy[1], copy[3]) == ("Owl,1,3,2", "Bolt,2,2,1")


def test_a_refusal_names_only_the_rows_that_tidying_cannot_mend(tmp_path):
    (tmp_path / "cards.csv").write_text("Deck\n\nName,Qty,Text\nOwl,1,{T}\nFox,about 3,Run\n")
    result = rulewright("new", tmp_path / "game", "--from", tmp_path / "cards.csv", "--json")
    assert [found["line"] for found in json.loads(result.stdout)["findings"]] == [5]


def test_the_separator_is_found_under_headings_that_are_not_known(tmp_path):
    fronts, _ = started(tmp_path, 'Question;Answer\n"What is 2+2?";Four\nRed, or blue?;Red\n')
    assert list(fronts) == ["What is 2+2?", "Red, or blue?"]


def test_a_first_row_of_numbers_is_a_card(tmp_path):
    fronts, _ = started(tmp_path, "Owl,2,3\nFox,1,4\n")
    assert list(fronts) == ["Owl", "Fox"]


def test_the_first_word_of_a_bare_list_is_not_dropped_in_silence(tmp_path):
    fronts, findings = started(tmp_path, "Apple\nBanana\nCherry\n")
    assert list(fronts) == ["Banana", "Cherry"] and "Apple" in findings[0]["message"]
