"""The sheets of the games that come with Rulewright."""

import re
from functools import cache

import pytest

from rulewright.compiler.print.sheets.document import entries
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.print.sheets.reference import reference
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.driver import compile_game
from support.programs import ROOT
from support.sheets import Page, pages, read, squeezed

BUNDLED = ["drowned_observatory", "duel", "cluckthulhu"]
CLASSICS = sorted(file.stem for file in (ROOT / "examples").glob("*.rules"))
CODE = re.compile(
    r"[_{}<>\[\]\ue000]|=(?!\u00a0\d+\.)|\w\.[a-z]{2,}\b|\bNone\b|\.\.(?!\.)| [,.]|\( | \)"
)
FAULTY_FRENCH = re.compile(
    r"\b(?:de les?|à les?) (?!\w+(?:er|ir|re)\b)"
    r"|(?<!-)\b(?:le|la|de|que) [aeéèêiou](?!nze|ui)\w|\(e\)|\bsi il|\w[;!?:](?: |$)"
)

game = cache(
    lambda name: compile_game(name if name in BUNDLED else ROOT / f"examples/{name}.rules")
)
printed = cache(lambda name, language: Sheets(game(name), language))


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("name", BUNDLED + CLASSICS)
def test_no_trace_of_code_and_no_link_to_nowhere(name, language):
    sheets = printed(name, language)
    for page in (Page(sheets.rules("html").decode()), Page(sheets.reference("html").decode())):
        text = re.sub("[ \n]+", " ", page.worded)
        assert not [text[max(0, m.start() - 30) : m.end() + 20] for m in CODE.finditer(text)]
        if language == "fr":
            assert not FAULTY_FRENCH.findall(text)
        ids = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
        assert len(ids) == len(set(ids))
        assert {a["href"][1:] for tag, a in page.tags if tag == "a"} <= set(ids)


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("name", BUNDLED)
def test_the_pdf_has_every_word_of_the_page(name, language):
    sheets = printed(name, language)
    for make in (sheets.rules, sheets.reference):
        in_pdf = re.sub(r"\W", "", read(make("pdf"), "pdf").casefold())
        words = set(re.findall(r"\w{4,}", read(make("html"), "html").casefold()))
        words -= set(re.findall(r"\w+", sheets.localizer.say("sheet.contents").casefold()))
        words -= set(re.findall(r"\w+", sheets.localizer.say("sheet.title.cards").casefold()))
        assert not [word for word in words if word not in in_pdf]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_scenarios_sheets_give_away_no_secret(language):
    sheets = printed("drowned_observatory", language)
    program, localizer = sheets.game.program, sheets.localizer
    words = (read(sheets.rules("html"), "html") + read(sheets.reference("html"), "html")).casefold()
    own = [t for t in program.things if t and t.title and t.home.module == program.root.name]
    sorts = {kind.name: kind for kind in program.kinds}
    secrets = [
        thing
        for thing in own
        if thing.kind in (sorts["token"], sorts["item"], sorts["ending"], sorts["scene"])
    ]
    assert len(secrets) > 60
    texts = [localizer.text(text) for text in program.texts if text]
    titles = [title for thing in secrets if len((title := localizer.text(thing)).split()) > 2]
    assert not [said for said in (*titles, *texts) if squeezed(said).casefold() in words]


def test_each_being_of_the_duel_has_a_card_with_its_suits():
    sheets = printed("duel", "en")
    assert len(pages(sheets.reference())) == 2 + 8
    knight = sheets.reference("html").decode().partition("Knight</h2>")[2].partition("</tr>")[0]
    assert re.findall(r'alt="(\w+)"', knight) == ["Hearts", "Spades", "Diamonds"]


@pytest.mark.parametrize("name", BUNDLED + CLASSICS)
def test_all_that_is_printed_is_translated(name):
    assert not printed(name, "fr").warnings()


@pytest.mark.parametrize(
    ("name", "limit"), [("drowned_observatory", 2000), ("duel", 1800), ("cluckthulhu", 2800)]
)
def test_a_french_sheet_is_short(name, limit):
    """A word is whatever stands between spaces, in the contents and the variants too."""
    assert len(read(printed(name, "fr").rules("html"), "html").split()) <= limit


def test_the_aim_comes_first_then_the_round_then_all_of_a_fight_in_one_chapter():
    sections = printed("cluckthulhu", "en").rules_document.sections
    titles = [plain(section.title) for section in sections]
    assert titles[:3] == ["How to win", "Components", "Setting up"]
    course, fights = (sections[titles.index(title)] for title in ("Course of play", "Fights"))
    assert titles.index("Course of play") < titles.index("Fights") < titles.index("The Cult")
    assert [plain(entry.title) for entry in entries(course.blocks)][:1] == ["A round"]
    in_a_fight = {plain(entry.title) for entry in entries(fights.blocks)}
    assert {"A fight", "A hit on Cluckthulhu.", "The Cult's scrolls."} <= in_a_fight


@pytest.mark.parametrize(
    ("name", "looked_up"),
    [
        ("drowned_observatory", ["A time unit", "Rolling for a characteristic", "Death"]),
        ("duel", ["Influence phase", "The Weapon", "An attack", "Losing a resource"]),
        ("cluckthulhu", ["Cluckthulhu's turn", "The rampage", "A hit on a Cultist"]),
    ],
)
def test_the_reference_cards_hold_what_is_looked_up_in_play(name, looked_up):
    faces = reference(Writer(printed(name, "en").localizer)).sections
    blocks = [block for face in faces for block in face.blocks]
    titles = " ".join(plain(entry.title) for entry in entries(blocks))
    assert not [title for title in looked_up if title not in titles]


def test_an_example_of_the_duel_adds_up_a_resource():
    text = read(printed("duel", "en").rules("html"), "html")
    assert "6 (Six of Hearts) + 2 (Queen of Hearts) + 1 (Child) = 9" in text
