"""A map is printed across four cards, and each place on it has a patch."""

import pytest

from rulewright.compiler.print.cards.faces import MapPiece
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.wording.rich_text import plain
from rulewright.dsl.driver import compile_game
from rulewright.dsl.program.display_hints import check_looks
from support.sheets import read

ISLAND = """
game "Island"
play: end in a draw
kind layer
kind chart:
    contains layers
    print card size 50 by 100
chart isle "Isle":
    picture "isle.svg"
    layer: picture "all.svg"
kind site:
    flag lost
    chart: chart = isle
    spot: list of numbers
    look unless lost
    look on chart at spot
    print card each
    print card size 40 by 30
site port "Port": spot: 25, 50
site cave "Cave":
    lost
    spot: 80, 30
card note "Note"
"""


def printed(folder, text=ISLAND, box="0 0 400 100"):
    for name in ("isle", "all"):
        drawing = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}"/>'
        (folder / f"{name}.svg").write_text(drawing)
    (folder / "island.rules").write_text(text)
    deck = Deck(compile_game(folder / "island.rules"), "en")
    return deck, {card.name: card.front for card in deck.cards}


def test_the_picture_is_whole_and_in_the_middle_of_four_cards(tmp_path):
    # Four cards on their sides are 200 by 100, and a picture of 4 to 1 is then 200 by 50.
    _, fronts = printed(tmp_path)
    pieces = [fronts[f"isle ({n})"] for n in (1, 2, 3, 4)]
    assert {(piece.size, piece.extent) for piece in pieces} == {((100, 50), (200, 50))}
    assert [piece.corner for piece in pieces] == [(0, -25), (100, -25), (0, 25), (100, 25)]


def test_a_tall_picture_stands_its_cards_up(tmp_path):
    piece = printed(tmp_path, box="0 0 10 20")[1]["isle (1)"]
    assert (piece.size, piece.extent) == ((50, 100), (100, 200))


def test_a_place_that_is_added_later_is_only_on_its_patch(tmp_path):
    deck, fronts = printed(tmp_path)
    whole, patch = fronts["isle (1)"], fronts["cave"]
    assert [(plain(each.title), each.middle) for each in whole.labels] == [("Port", (50, 25))]
    assert (whole.picture.image.name, patch.picture.image.name) == ("isle.svg", "all.svg")
    # 80% of 200 and 30% of 50, less half of the patch; the 7th of 8 columns, the 2nd of 5 rows.
    assert (patch.corner, patch.square) == ((140, 0), "G2")
    assert "G2" in read(deck.pdf(), "pdf")
    assert not deck.warnings


def test_a_place_with_more_to_say_keeps_its_front(tmp_path):
    _, fronts = printed(tmp_path, ISLAND.replace("    lost\n", '    text "Dark."\n'))
    assert not isinstance(fronts["cave"], MapPiece)


def test_places_that_would_hide_each_other_get_a_warning(tmp_path):
    deck, _ = printed(tmp_path, ISLAND.replace("80, 30", "35, 50"))
    assert [(w.code, w.problem.key) for w in deck.warnings] == [
        ("overlapping-places", "maps.crowded")
    ]


@pytest.mark.parametrize(
    "hint", ["look on chart", "look on spot at chart", "look on chart at lost"]
)
def test_the_hint_names_a_thing_and_a_list_of_numbers(tmp_path, hint):
    deck, _ = printed(tmp_path, ISLAND.replace("look on chart at spot", hint))
    assert [found.problem.key for found in check_looks(deck.game.program)] == ["maps.form"]
