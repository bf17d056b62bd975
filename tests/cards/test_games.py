"""The decks of the bundled games, and the commands that write them."""

import json
from functools import cache

import pytest
from click.testing import CliRunner

from rulewright.compiler.cli import main
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import plain
from rulewright.dsl.driver import compile_game
from support.decks import OPENING, middle, pages_of, printed, text_of
from support.messages import shows
from support.programs import ROOT, SAMPLES

LAMP = SAMPLES / "keepers_lamp.rules"
KUHN = ROOT / "examples" / "kuhn_poker.rules"
FILES = ["rules.pdf", "rules.html", "reference.pdf", "cards.pdf"]
GAMES = [
    *sorted(path.parent.name for path in ROOT.glob("scenarios/*/deck.rules")),
    *sorted(str(path) for path in ROOT.glob("examples/*.rules")),
]


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


bundled = cache(compile_game)


@pytest.fixture(scope="module")
def lamp():
    return printed(compile_game(LAMP))


def both_sides(pages, title):
    """The text of a tarot card that has this title, and of what is printed behind it."""
    place = next(n for n in range(0, len(pages) - 1, 2) if title in pages[n].text())
    x, y = middle(pages[place].find(title))
    left, top = (105 - 75.85 if x < 105 else 105), (148.5 - 126.65 if y < 148.5 else 148.5)
    front = pages[place].text((left, top, left + 75.85, top + 126.65))
    return front, pages[place + 1].text((210 - left - 75.85, top, 210 - left, top + 126.65))


def test_a_plain_scenario_has_its_rules_on_the_front_and_its_marks_on_the_back(lamp):
    front, back = both_sides(lamp, "The ferryman")
    assert all(words in front for words in ("Mandatory", "Combat test"))
    assert back.lower() == "b the jetty mandatory"
    assert "Sealed: needs" in both_sides(lamp, "The lamp")[1]
    assert "Trap" not in both_sides(lamp, "The hold")[1]


def test_a_rule_points_to_the_card_that_it_asks_for(lamp):
    assert "lighthouse (Plan 3)" in both_sides(lamp, "shed")[0]
    last = both_sides(lamp, "The lamp")[0]
    assert "the game ends. Read the card Ending 2" in last
    assert "burns again" not in last
    assert "won" not in last
    assert "Ending 2" in both_sides(lamp, "Victory")[1]
    assert "Plan 3" in text_of(lamp[1::2])


def test_no_page_names_a_state_token_and_each_has_its_own_symbol(lamp):
    assert not [name for name in ("Brass key", "Lamp oil") if name in text_of(lamp)]
    tokens = bundled("drowned_observatory").program.standard["token"].things
    assert {token.icon.parent.name for token in tokens} == {"token"}
    assert len({token.icon for token in tokens}) == len(tokens)
    assert len({symbol.read_bytes() for symbol in tokens[0].icon.parent.glob("*.svg")}) == 24


def test_the_packing_order_does_not_name_a_hidden_location(lamp):
    order = lamp[-1].text()
    assert "The jetty" in order and "Plan 3" in order and "The lighthouse" not in order


def test_the_packing_order_counts_every_card(lamp):
    order = lamp[-1].text()
    for row in ("1–2 Receptacles 2", "3–6 The jetty 4", "7–9 The cove 3", "State tokens 2"):
        assert row in order


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_card_of_the_observatory_is_printed_whole_and_no_back_gives_it_away(language):
    observatory = bundled("drowned_observatory")
    program, localizer = observatory.program, Localizer(observatory.program, language)
    *sheets, _ = printed(observatory, language)

    def squeezed(text):
        return "".join(letter for letter in text if letter.isalnum())

    fronts, backs = squeezed(text_of(sheets[::2])), squeezed(text_of(sheets[1::2]))
    for card in program.standard["card"].things:
        story = next(field for field in card.kind.all_fields() if field.name == "story")
        told = squeezed(localizer.text(program.texts[story.initial(card.id)]))
        assert squeezed(localizer.text(card)) in fronts
        assert told in fronts
        assert told not in backs


def test_the_observatorys_cards_have_all_that_its_players_need():
    cards = Deck(bundled("drowned_observatory"), "en").cards
    fronts = {card.source.name: card.front for card in cards}
    rings = [plain(line.runs) for line in fronts["engine.C"].rules[0].children[0].children]
    assert [ring.partition(":")[0] for ring in rings] == ["Moon", "Star", "Hour"]
    assert not any(map(str.isdigit, "".join(rings)))
    tests = [plain(row.label).strip() for row in fronts["chapel.F"].rows]
    assert tests == ["Brawn test:", "or", "Wits test:"]
    assert [plain(mark.label) for mark in fronts["last_words"].figures] == ["Kept between runs"]
    assert not fronts["crank"].figures


def test_a_special_shield_with_no_icon_is_named_on_its_card(lamp):
    assert "Tide shield" in both_sides(lamp, "The hold")[0]


def test_pieces_that_are_shuffled_have_one_back():
    cards = Deck(bundled("cluckthulhu"), "en").cards
    for pile, count in (("Leaders", 9), ("Machines", 12)):
        pieces = [card for card in cards if card.pile == pile]
        assert sum(piece.copies for piece in pieces) == count
        assert len({piece.back for piece in pieces}) == 1


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(("name", "count", "backs"), [("duel", 54, 1), ("cluckthulhu", 70, 2)])
def test_a_shuffled_pack_fits_and_has_one_back(name, count, backs, language):
    deck = Deck(bundled(name), language)
    kind = deck.game.program.standard["card"]
    cards = [card for card in deck.cards if card.source.kind.is_a(kind)]
    assert sum(card.copies for card in cards) == count
    assert len({card.back for card in cards}) == backs
    assert deck.warnings == ()
    assert deck.pdf().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("time_stories", ["Life points", "blank ones"]),
        (ROOT / "examples" / "tic_tac_toe.rules", ["no cards of its own"]),
        (ROOT / "examples" / "gamebook.rules", ["30 × 30 mm"]),
    ],
)
def test_a_game_with_no_cards_gets_its_tokens_or_blanks(name, words):
    pages = printed(compile_game(name))
    assert len(pages) >= 3
    assert all(each in text_of(pages) for each in words)


def test_build_writes_all_its_files(tmp_path):
    result = run("build", KUHN, "--quick", "--paper", "letter", "--out", tmp_path, "--json")
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout)["files"] == [str(tmp_path / f) for f in [*FILES, "play.html"]]
    for name in ("rules.pdf", "cards.pdf"):
        first = pages_of((tmp_path / name).read_bytes())[0]
        assert first.size == pytest.approx((215.9, 279.4), abs=0.2)
    assert "Queen" in first.text()


@pytest.mark.long
@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("name", GAMES)
def test_every_game_builds(tmp_path, name, language):
    result = run("build", name, "--quick", "--lang", language, "--out", tmp_path)
    assert result.exit_code == 0, result.output
    assert all((tmp_path / file).stat().st_size > 1000 for file in FILES)


def test_a_build_whose_text_does_not_fit_leaves_earlier_files_alone(tmp_path):
    (tmp_path / "g.rules").write_text(OPENING + f'note a "Rain": story "{"It rains. " * 300}"')
    (tmp_path / "rules.pdf").write_text("earlier")
    result = run("build", tmp_path / "g.rules", "--quick", "--out", tmp_path)
    assert result.exit_code == 1
    assert shows(result.stderr, "printing.card-overflows", name="Rain")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["g.rules", "rules.pdf"]
    assert (tmp_path / "rules.pdf").read_text() == "earlier"


def test_the_printers_flags_reach_the_page(tmp_path):
    flags = "--paper Letter --orientation landscape --flip short --size mini --offset -1,2mm"
    result = run("print", KUHN, "cards", "--out", tmp_path / "c.pdf", *flags.split(), "--json")
    assert json.loads(result.stdout)["files"] == [str(tmp_path / "c.pdf")]
    fronts, _, order = pages_of((tmp_path / "c.pdf").read_bytes())
    assert fronts.size == pytest.approx((279.4, 215.9), abs=0.2)
    assert "short edge" in fronts.text()
    assert "44.45 × 63.5 mm" in order.text()


def test_reference_cards_take_a_size_in_millimetres(tmp_path):
    run("print", KUHN, "reference", "--out", tmp_path / "r.pdf", "--size", "70x120")
    size = pages_of((tmp_path / "r.pdf").read_bytes())[0].size
    assert size == pytest.approx((70, 120), abs=0.2)


def test_cards_in_a_language_that_their_text_lacks_get_a_warning(tmp_path):
    (game := tmp_path / "g.rules").write_text('game "G"\nplay: end in a draw\ncard a "Rain"')
    result = run("print", game, "cards", "--out", tmp_path / "c.pdf", "--lang", "fr", "--json")
    assert "missing-translation" in [f["code"] for f in json.loads(result.stdout)["findings"]]


def test_cards_go_to_a_spreadsheet(tmp_path):
    assert run("print", KUHN, "cards", "--out", tmp_path / "c.csv").exit_code == 0
    assert "Valet" in (tmp_path / "c.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("cards --out c.docx", "must end in .pdf, .png, .json, .csv, .tsv or .xlsx"),
        ("calibration --out c.png", "must end in .pdf,"),
        ("cards --out c.pdf --size tarrot", "did you mean `tarot`?"),
        ("cards --out c.pdf --size 2x3", "from 15 to 300 mm"),
        ("cards --out c.pdf --bleed wide", "`wide` is not a length"),
        ("cards --out c.pdf --bleed -1", "from 0 to 10 mm"),
        ("cards --out c.pdf --offset 1,5,2", "two lengths"),
        ("cards --out c.pdf --offset 30,0", "at most 10 mm"),
        ("cards --out c.pdf --fold --flip short", "no flip or offset"),
        ("cards --out c.png --fold", "--fold does nothing for cards as .png"),
        ("rules --out c.pdf --bleed 3", "--bleed does nothing for rules"),
    ],
)
def test_a_wrong_call_is_refused_with_its_reason(tmp_path, monkeypatch, call, message):
    monkeypatch.chdir(tmp_path)
    result = run("print", KUHN, *call.split())
    assert result.exit_code == 2
    assert message in " ".join(result.stderr.split())
    assert not list(tmp_path.iterdir())
