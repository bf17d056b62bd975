"""A sheet as people save it gives the things that lines of the rules would, or names the cell."""

import csv
import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook

from rulewright.dsl.driver import compile_game
from support.game_summary import game_summary, rendered_diagnostics, words
from support.messages import says
from support.programs import sound

RULES = """
game "Pantry"
track score: 0 to 99
kind shelf:
    one of high "Top shelf" fr "En haut", low
kind jar is a card:
    weight "Weight" fr "Poids": -9 to 2000
    label: text
    shelf: shelf
    spare: list of shelves
    flag best before
kind crock is a jar:
    flag cracked
event taste {j: jar}:
    heading on tasting for j
play:
    for each jar:
        taste jar
    end in a draw
"""
WRITTEN_OUT = """
jar plum "Plum, \\"dark\\"" fr "Prune d’été":
    copies 2
    weight: 1000
    label "One line;\\nanother"
    shelf: high
    spare: high, low
    best before
    on tasting:
        if score < 9:
            score += weight / 100
jar fig "Fig" fr "Figue":
    weight: -2
    label "007"
    on tasting:
        reset score
"""
HEADINGS = "name,title,title fr,copies,weight,label,shelf,spare,best before,on tasting".split(",")  # noqa: SIM905
STEPS = "if score < 9:\n    score += weight / 100"
PLUM = ["plum", 'Plum, "dark"', "Prune d’été", 2, 1000, "One line;\nanother", "high", "high, low"]
ROWS = [
    HEADINGS,
    [*PLUM, "yes", STEPS],
    ["fig", "Fig", "Figue", "", -2, "007", "", "", "", "reset score"],
]


def separated(rows=ROWS, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(rows=ROWS, change=lambda sheet: None):
    book, saved = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([None if value == "" else value for value in row])
    change(book.active)
    book.save(saved)
    return saved.getvalue()


def changed(row, **cells):
    """`ROWS`, with some cells of one row changed."""
    own = {h: cells.get(h.replace(" ", "_"), v) for h, v in zip(HEADINGS, ROWS[row], strict=True)}
    return [*ROWS[:row], list(own.values()), *ROWS[row + 1 :]]


def game_with(folder, content, rules=RULES, sheet=""):
    name = "jars.xlsx" if content.startswith(b"PK") else "jars.csv"
    (folder / name).write_bytes(content)
    (folder / "pantry.rules").write_text(f'{rules}jars from "{name}" {sheet}\n', "utf-8")
    return folder / "pantry.rules"


def with_column(heading, *cells):
    return [[*row, cell] for row, cell in zip(ROWS, (heading, *cells), strict=True)]


CAPTION = [["The pantry, third draft"], ["Title", "Jars"], []]
SAVED = {
    "commas": separated(),
    "semicolons": separated(delimiter=";"),
    "tabs": separated(delimiter="\t"),
    "a sep line": b"sep=;\r\n" + separated(delimiter=";"),
    "all quoted": separated(quoting=csv.QUOTE_ALL),
    "CR": separated().replace(b"\r\n", b"\n").replace(b"\n", b"\r"),
    "a mark": separated(encoding="utf-8-sig"),
    "UTF-16": separated(encoding="utf-16", delimiter="\t"),
    "Windows-1252": separated(encoding="cp1252", delimiter=";"),
    "decimal commas": separated(changed(1, copies="2,0", weight="1\u202f000,00"), delimiter=";"),
    "decimal points": separated(changed(1, copies="2.0", weight="1.00E+03")),
    "a true minus": separated(changed(2, weight="−2")),
    "title rows": separated([*CAPTION, *ROWS], delimiter=";"),
    "empty rows": separated([ROWS[0], [], ROWS[1], [""] * 10, ROWS[2], [" "]]),
    "empty columns": separated([["", *row[:3], "", *row[3:], ""] for row in ROWS]),
    "headings in capitals": separated([[f" {h.upper()}\xa0" for h in HEADINGS], *ROWS[1:]]),
    "headings in French": separated(
        changed(0, name="Nom", title_fr="Titre (FR)", copies="Exemplaires", weight="Poids")
    ),
    "a language by name": separated(changed(0, title_fr="Title (French)")),
    "headings twice": separated([*ROWS[:2], HEADINGS, ROWS[2]]),
    "notes": separated(with_column("Notes", "too strong?", "")),
    "a column of one's own": separated(with_column("# artist", "", "me")),
    "a row put aside": separated([*ROWS, ["# quince", "Quince"]]),
    "totals": separated([*ROWS, ["Total", "", "", 2]]),
    "numbered rows": separated([["", *ROWS[0]], [0, *ROWS[1]], [1, *ROWS[2]]]),
    "ticks": separated([*changed(1, best_before="VRAI"), [""] * 8 + ["FALSE"]]),
    "ticks of another kind": separated(with_column("cracked", "FALSE", "FALSE")),
    "things by title": separated(changed(1, shelf="Top shelf", spare="En haut\nLOW")),
    "a sentence": separated(changed(2, name="fig ", on_tasting="Reset score.")),
    "xlsx": workbook(),
    "xlsx with a caption": workbook([*CAPTION, *ROWS], lambda s: s.merge_cells("A1:F1")),
    "xlsx with ticks": workbook(changed(1, best_before=True, copies=2.0)),
    "xlsx with zeros shown": workbook(
        changed(2, label=7), lambda sheet: setattr(sheet["F3"], "number_format", "000")
    ),
    "xlsx with another sheet": workbook(change=lambda s: s.parent.create_sheet().append(["Ideas"])),
    "xlsx formatted far down": workbook(
        change=lambda s: setattr(s["B30000"], "number_format", "@")
    ),
}


@pytest.fixture(scope="module")
def written_out(tmp_path_factory):
    game = tmp_path_factory.mktemp("lines") / "pantry.rules"
    game.write_text(RULES + WRITTEN_OUT, "utf-8")
    return game_summary(game)


@pytest.mark.parametrize("way", SAVED)
def test_it_is_the_same_game(way, written_out, tmp_path):
    game = game_with(tmp_path, SAVED[way])
    assert rendered_diagnostics(game) == []
    assert game_summary(game) == written_out


def things(game):
    program = sound(compile_game(game))
    return program, {thing.name: thing for thing in program.standard["card"].things}


@pytest.mark.parametrize("text", ["007", "1E3", "3-4", "NO", "1,5", "TRUE", "a\\b", "-"])
def test_text_stays_text(text, tmp_path):
    program, named = things(game_with(tmp_path, separated(changed(2, label=text, title=text))))
    label = next(field for field in named["fig"].kind.fields if field.name == "label")
    assert words(program.texts[label.initial(named["fig"].id)])[0] == {"en": (text,)}
    assert words(named["fig"].title)[0]["en"] == (text,)


@pytest.mark.parametrize("heading", ["Name", "Title"])
def test_one_column_gives_both_name_and_title(heading, tmp_path):
    rows = [[heading], ["Fire-eater's Jam"], ["007"]]
    _, named = things(game_with(tmp_path, separated(rows)))
    titles = {name: words(thing.title)[0]["en"] for name, thing in named.items()}
    assert titles == {"fire_eater_s_jam": ("Fire-eater's Jam",), "jar": ("007",)}


def test_quotation_marks_between_tabs_may_be_only_characters(tmp_path):
    _, named = things(game_with(tmp_path, b'name\ttitle\nfig\t"Best" fig\n'))
    assert words(named["fig"].title)[0]["en"] == ('"Best" fig',)


def test_cells_merged_downward_share_their_value(tmp_path):
    _, named = things(game_with(tmp_path, workbook(change=lambda s: s.merge_cells("D2:D3"))))
    assert list(named) == ["plum", "plum_2", "fig", "fig_2"]


def test_a_workbook_of_several_sheets_is_asked_which(tmp_path):
    def second(sheet):
        other = sheet.parent.create_sheet("Winter")
        other.append(["name", "weight"])
        other.append(["quince", "heavy"])

    content = workbook(change=second)
    assert says(compile_game(game_with(tmp_path, content)), "spreadsheets.several-sheets")
    fall = compile_game(game_with(tmp_path, content, sheet='sheet "Fall"'))
    assert says(fall, "spreadsheets.no-such-sheet", names=("Sheet", "Winter"))
    assert (
        "jars.xlsx[winter]:2:2"
        in rendered_diagnostics(game_with(tmp_path, content, sheet='sheet "winter"'))[0]
    )


def with_entities():
    result = io.BytesIO(workbook())
    with zipfile.ZipFile(result, "a") as archive:
        archive.writestr("xl/more.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')
    return result.getvalue()


MISTAKES = [
    (separated(changed(1, copies=-1)), "2:4", "cell D2 has -1: there can be from 0 to 1,000"),
    (separated(changed(1, copies=100234)), "2:4", "cell D2 has 100234"),
    (separated(changed(1, copies="2,5")), "2:4", "cell D2 has `2,5`, and numbers in the rules"),
    (separated(changed(1, copies="n/a")), "2:4", "cell D2 has `n/a`, where a number is needed"),
    (separated(changed(1, weight="1,000")), "2:5", "may be thousands or a fraction"),
    (separated(changed(1, weight="3-4")), "2:5", "where one number is needed"),
    (separated(changed(1, weight="$3")), "2:5", "where a number is needed"),
    (separated(changed(1, weight="04-Mar")), "2:5", "cell E2 has a date"),
    (separated(changed(1, weight="03/04/2024")), "2:5", "cell E2 has a date"),
    (separated(changed(1, weight=45355)), "2:5", "from -9 to 2000"),
    (separated(changed(1, weight="#REF!")), "2:5", "a formula that failed"),
    (separated(changed(2, label="4-Mar")), "3:6", "cell F3 has `4-Mar`: did the spreadsheet"),
    (separated(changed(2, title_fr="{wieght}")), "3:3", "did you mean `weight`?"),
    (separated(changed(2, shelf="hihg")), "3:7", "did you mean `high`?"),
    (separated(changed(2, best_before="maybe")), "3:9", "yes or no"),
    (separated(changed(2, on_tasting="rest score")), "3:10", "did you mean `reset`?"),
    (separated(changed(2, name="plum")), "3:1", "declared twice"),
    (separated(changed(2, name="2 figs")), "3:1", "cannot be a name"),
    (separated(changed(2, name="", title="", title_fr="")), "3:5", "no name and no title"),
    (separated(changed(0, weight="wieght")), "1:5", "did you mean `weight`?"),
    (separated(changed(0, label="Weight")), "1:6", "two columns are headed"),
    (separated(with_column("artist", "you", "me")), "1:11", "it is passed over"),
    (separated(with_column("cracked", "", "yes")), "3:11", "which jars do not have"),
    (separated(with_column("", "", "stray")), "3:11", "cell K3 is under no heading"),
    (separated(with_column("kind", "", "shelf")), "3:11", "not a kind of jar"),
    (separated(ROWS[1:]), "1:1", "no headings"),
    (separated() + b'quince,"Quince\n', "4:1", "row 4 is never closed"),
    (workbook(changed(2, label=datetime.date(2024, 3, 4))), "3:6", "cell F3 has a date"),
    (workbook(changed(1, copies="=1+1")), "2:4", "never worked out"),
]


@pytest.mark.parametrize(("content", "place", "cause"), MISTAKES, ids=[m[2] for m in MISTAKES])
def test_a_mistake_names_its_cell(content, place, cause, tmp_path):
    [message] = rendered_diagnostics(game_with(tmp_path, content))
    assert cause in message
    assert f".csv:{place} (row" in message or f".xlsx:{place} (row" in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (workbook()[:900], "is damaged"),
        (with_entities(), "XML entities"),
        (b"\xd0\xcf\x11\xe0" + bytes(40), "an old Office file"),
        (separated(ROWS[:1]), "no rows under them"),
    ],
    ids=["cut short", "entities", "xls", "empty"],
)
def test_a_file_that_gives_nothing_says_why(content, cause, tmp_path):
    [message] = rendered_diagnostics(game_with(tmp_path, content))
    assert cause in message


def test_a_row_that_fails_is_not_missed_again(tmp_path):
    rules = RULES + "effect snack:\n    taste plum\n"
    assert (
        len(rendered_diagnostics(game_with(tmp_path, separated(changed(1, copies=-1)), rules))) == 1
    )
