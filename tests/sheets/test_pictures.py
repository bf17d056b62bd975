"""The pictures and the sums of a sheet come from the state of a game."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from rulewright.compiler.print.sheets.document import Entry, Figure
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.dsl.driver import compile_game
from support.sheets import read, sheets

SVG = "{http://www.w3.org/2000/svg}"
MARSH = """
game "Marsh"
kind tile is a cell "Tile":
    flag lava "lava"
        look colour "#e2673c"
board marsh "The marsh" of tiles:
    hexes
    row ". ~ ."
    key "~": lava
setting ways "Ways": list of directions = west, east, north_east
rule "Ties":
    text "Try {ways}."
"""


def drawings(blocks):
    for block in blocks:
        if isinstance(block, Entry):
            yield from drawings(block.blocks)
        elif isinstance(block, Figure):
            yield ElementTree.fromstring(block.image)


def drawn_in(printed, anchor=None):
    sections = [s for s in printed.rules_document.sections if anchor in (None, s.anchor)]
    return list(drawings(block for section in sections for block in section.blocks))


def texts(drawing):
    return [text.text for text in drawing.iter(f"{SVG}text")]


def places(element, x=0.0, y=0.0):
    """Each text of a drawing, with where it stands."""
    moved = element.get("transform", "")
    if moved.startswith("translate"):
        across, down = map(float, moved.removeprefix("translate(").rstrip(")").split())
        x, y = x + across, y + down
    if element.tag == f"{SVG}text":
        yield element.text, (x, y)
    for child in element:
        yield from places(child, x, y)


@pytest.fixture(scope="module")
def orchard():
    return Sheets(compile_game(Path(__file__).with_name("orchard.rules")), "en")


def test_the_table_after_setting_up_has_what_was_dealt_and_shows_no_hand(orchard):
    (table,) = drawn_in(orchard, "setup")
    said = texts(table)
    assert said[said.index("The nursery") - 1] == str(10 - 2 * 3)
    assert said.count("3") == said.count("Hand") == said.count("Coins: 4") == 2
    assert not [text for text in said if "Apple" in text or "Pear" in text]


def test_an_example_has_its_position_and_its_sums(orchard):
    (position,) = drawn_in(orchard, "examples")
    assert {"Apple tree", "Pear tree", "Ladder", "Fruit: 2"} <= set(texts(position))
    text = read(orchard.rules("html"), "html").rpartition("A good harvest")[2]
    assert "1 (Apple tree) + 3 (Pear tree) + 1 (Ladder) = 5." in text
    assert "now 7 (2 + 5)." in text
    assert "chooses" not in text


STALL = """
game "Stall"
kind ware is a card "Ware":
    cost "Cost": 0 to 9
ware fig "Fig": cost: 2
ware nut "Nut": cost: 3
zone stall "The stall": wares
value the price of {w: ware}:
    title "Price"
    w.cost + 1
example "Prices":
    printed
    text "The stall is open."
    given move fig to stall
    then the price of fig is 3
"""


def test_an_example_in_which_nothing_happens_is_a_picture_of_its_position():
    (position,) = drawn_in(sheets(STALL), "examples")
    assert "Fig" in texts(position)


def test_a_sum_goes_by_its_title_unless_another_would_share_it():
    assert "Price: 2 (Fig) + 1 = 3." in read(sheets(STALL).rules("html"), "html")
    both = read(sheets(STALL + "    then the price of nut is 4\n").rules("html"), "html")
    assert "The price of Fig: 2 (Fig) + 1 = 3. The price of Nut: 3 (Nut) + 1 = 4." in both


def test_a_board_has_the_colours_of_the_play_page():
    board = drawn_in(sheets(MARSH), "components")[0]
    fills = [shape.get("fill") for shape in board.iter(f"{SVG}polygon")]
    assert fills == ["#f1e7cf", "#e2673c", "#f1e7cf", "#e2673c"]
    assert texts(board)[-1] == "Lava" and "L" not in texts(board)


def test_the_key_of_a_board_gives_the_flags_of_a_named_cell():
    named = MARSH.replace('". ~ ."', '". ~ C"').replace(
        "setting", '    key "C" crater "Crater": lava\nsetting'
    )
    assert "Crater, lava" in texts(drawn_in(sheets(named), "components")[0])


def test_an_obvious_board_does_not_name_its_cells():
    (named,) = drawn_in(sheets(MARSH), "components")
    (bare,) = drawn_in(
        sheets(MARSH.replace("    hexes", "    print obvious\n    hexes")), "components"
    )
    assert "a1" in texts(named)
    assert "a1" not in texts(bare)


def test_a_list_of_directions_is_drawn_in_its_order():
    at = dict(places(drawn_in(sheets(MARSH))[-1]))
    assert at["1"][0] < at["3"][0] < at["2"][0]
    assert at["3"][1] < at["1"][1] == at["2"][1]


def test_a_name_in_a_picture_stays_text():
    game = 'game "G"\ncard odd "<a>&b"\nzone row "Row": cards\n    starts with cards\n'
    (table,) = drawn_in(sheets(game), "setup")
    assert "<a>&b" in texts(table)


def test_a_scenarios_picture_shows_no_secret_face():
    game = 'scenario "G"\ncard clue "Butler"\nzone row "Row": cards\n    starts with cards\n'
    (table,) = drawn_in(sheets(game), "setup")
    assert texts(table) == ["Row"]


def test_a_set_up_that_cannot_be_run_is_printed_with_no_picture():
    game = """game "G"
card ace "Ace"
zone pile "Pile": cards, shuffled
    starts with cards
zone row "Row": cards
play:
    draw 2 from pile to row
    end in a draw
"""
    assert not drawn_in(sheets(game))
