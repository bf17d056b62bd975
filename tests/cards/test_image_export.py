"""Pictures for a print service, for Tabletop Simulator and for a web page."""

import csv
import io
import json
from pathlib import Path

import pytest
from PIL import Image

from rulewright.compiler.building import print_output
from rulewright.compiler.errors import RulesError
from rulewright.compiler.print.cards import tabletop_simulator
from rulewright.compiler.print.cards.print_options import Press
from rulewright.compiler.print.cards.svg_export import svg_deck
from rulewright.compiler.print.lengths import length
from support.decks import back_colour, coloured, front_colour, game
from support.messages import refused

TOO_LONG = f'note long "Long": story "{"It rains on the town. " * 99}"\n'


def colour_at(picture, x, y):
    return "#" + bytes(picture.getpixel((x, y))).hex()


def quantities(folder):
    text = (folder / "deck-quantities.csv").read_text(encoding="utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("size", "bleed", "pixels"),
    [
        ("poker", None, (825, 1125)),
        ("bridge", None, (750, 1125)),
        ("tarot", None, (900, 1500)),
        ("mini", None, (600, 825)),
        ("poker", length("36px"), (822, 1122)),
        ("poker", 0, (750, 1050)),
    ],
)
def test_a_service_gets_rgb_pictures_whose_bleed_is_the_cards_own_colour(
    tmp_path, size, bleed, pixels
):
    press = Press(size=size, bleed=bleed)
    print_output(game(coloured(1)), "cards", tmp_path / "deck.png", press=press)
    (row,) = quantities(tmp_path)
    assert row["format"] == "1"
    for side, colour in (("front", front_colour(1)), ("back", back_colour(1))):
        picture = Image.open(tmp_path / row[side])
        assert (picture.mode, picture.size) == ("RGB", pixels)
        assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
        corners = [(x, y) for x in (0, pixels[0] - 1) for y in (0, pixels[1] - 1)]
        assert {colour_at(picture, *corner) for corner in corners} == {colour}


def test_copies_are_one_picture_and_a_quantity_and_a_shared_back_is_one_file(tmp_path):
    cards = game('note a "Œuf d\'été": copies 6\nnote b "=1+1/../x"')
    built = print_output(cards, "cards", tmp_path / "deck.png")
    assert [(r["title"], r["quantity"], r["front"], r["back"]) for r in quantities(tmp_path)] == [
        ("Œuf d'été", "6", "deck-001-front-oeuf-d-ete.png", "deck-001-back.png"),
        ("'=1+1/../x", "1", "deck-002-front-1-1-x.png", "deck-001-back.png"),
    ]
    assert sorted(built.files) == sorted(tmp_path.iterdir())
    assert len(built.files) == 4


@pytest.mark.parametrize("name", ["deck.png", "deck.json"])
def test_nothing_is_written_if_a_card_does_not_fit(tmp_path, name):
    with refused(RulesError, "printing.card-overflows", name="Long"):
        print_output(game(coloured(1) + TOO_LONG), "cards", tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["deck.png", "deck.json"])
def test_the_same_input_gives_the_same_pictures(tmp_path, name):
    def written():
        built = print_output(game(coloured(1)), "cards", tmp_path / name)
        return {file: file.read_bytes() for file in built.files}

    assert written() == written()


def dealt(file):
    """Each card as the simulator cuts it from its sheets: its name and its two colours."""
    (pile,) = json.loads(file.read_text(encoding="utf-8"))["ObjectStates"]
    cards = pile.get("ContainedObjects", [pile])
    assert pile["Name"] == ("Card" if len(cards) == 1 else "Deck")
    assert pile.get("DeckIDs", [pile.get("CardID")]) == [card["CardID"] for card in cards]
    pictures = {}
    for sheet in pile["CustomDeck"].values():
        assert 2 <= sheet["NumWidth"] <= 10
        assert 2 <= sheet["NumHeight"] <= 7
        assert sheet["BackIsHidden"]
        for address in (sheet["FaceURL"], sheet["BackURL"]):
            picture = pictures[address] = Image.open(Path(address.removeprefix("file://")))
            assert picture.mode == "RGB"
            assert max(picture.size) <= 4096
    for card in cards:
        key, cell = divmod(card["CardID"], 100)
        sheet = pile["CustomDeck"][str(key)]
        assert card["CustomDeck"] == {str(key): sheet}
        row, column = divmod(cell, sheet["NumWidth"])

        def cut(picture, row=row, column=column, sheet=sheet):
            width, height = picture.width // sheet["NumWidth"], picture.height // sheet["NumHeight"]
            return colour_at(picture, column * width + 2, row * height + 2)

        back = pictures[sheet["BackURL"]]
        back = cut(back) if sheet["UniqueBack"] else colour_at(back, 2, 2)
        yield card["Nickname"], cut(pictures[sheet["FaceURL"]]), back


def expected(count):
    return [(f"Front {n}", front_colour(n), back_colour(n)) for n in range(1, count + 1)]


@pytest.mark.parametrize("count", [1, 2, 69, 70, 71, 140])
def test_tabletop_simulator_gets_every_card_once_with_its_face_and_back(
    tmp_path, monkeypatch, count
):
    # With so few dots a sheet has all 10 by 7 cells, which is where cards go astray.
    monkeypatch.setattr(tabletop_simulator, "DOTS", 30)
    print_output(game(coloured(count)), "cards", tmp_path / "deck.json")
    assert list(dealt(tmp_path / "deck.json")) == expected(count)
    assert len(list(tmp_path.glob("*-fronts.png"))) == (1 if count <= 70 else 2)


def test_tall_cards_go_on_grids_with_fewer_rows(tmp_path):
    print_output(game(coloured(21)), "cards", tmp_path / "d.json", press=Press(size="40x180"))
    assert list(dealt(tmp_path / "d.json")) == expected(21)
    assert len(list(tmp_path.glob("*-fronts.png"))) == 2


def test_copies_share_a_cell_and_hosted_pictures_have_their_address(tmp_path):
    cards, press = game('note a "[b]A": copies 3'), Press(url="https://example.org/cards/")
    print_output(cards, "cards", tmp_path / "my deck.json", press=press)
    (pile,) = json.loads((tmp_path / "my deck.json").read_text())["ObjectStates"]
    assert pile["DeckIDs"] == [100, 100, 100]
    assert pile["ContainedObjects"][0]["Nickname"] == "(b)A"
    (fronts,) = tmp_path.glob("my deck-1-*-fronts.png")
    address = "https://example.org/cards/" + fronts.name.replace(" ", "%20")
    assert pile["CustomDeck"]["1"]["FaceURL"] == address
    assert not pile["CustomDeck"]["1"]["UniqueBack"]


def test_a_page_is_given_only_the_faces_that_have_changed(tmp_path):
    def version(story, colour, known=()):
        Image.new("RGB", (2000, 2000), colour).save(tmp_path / "c.jpg")
        text = f'note a "A": copies 2\nnote b "B": story "{story}"\nnote c "C": picture "c.jpg"'
        return svg_deck(game(text, tmp_path), known=known)

    first = version("One", "red")
    assert (len(first.sides), len(first.faces)) == (4, 4)
    assert all(face.startswith("<svg") for face in first.faces.values())
    assert sum("data:image/webp" in face for face in first.faces.values()) == 1
    for changed, name in ((("Two", "red"), "b"), (("One", "blue"), "c")):
        again = version(*changed, known=first.faces)
        assert [t.name for t, sides in again.sides.items() if sides.front in again.faces] == [name]
        assert len(again.faces) == 1


def test_a_page_shows_a_card_that_does_not_fit_and_warns_of_it():
    result = svg_deck(game(TOO_LONG))
    assert [warning.code for warning in result.warnings] == ["text-overflow"]
    assert len(result.faces) == 2
