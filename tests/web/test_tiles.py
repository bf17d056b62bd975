"""Laying a tile in the page, by clicks on the map."""

from support.tables import written

GAME = """game "G"
use tiles
kind road is a feature "Road":
    look line
tile lane "Lane":
    road to east, west
tile bend "Bend":
    road to north, east
play:
    start the map with lane
    player_1 lays bend
    player_1 chooses way from roads
    way.owner = player_1
    player_1 chooses n from 1 to 2
    end in a draw
"""


def test_a_tile_is_laid_turned_and_claimed_by_clicks(opened, tmp_path):
    tab, _ = opened(written(tmp_path, GAME))
    page = tab.start().page
    assert tab.texts(".tiled .lit .number") == ["2", "3", "4", "5"]
    page.click('.tiled [aria-label="Space 3"]')
    # East of the lane, a bend must bring its road to the west.
    assert tab.texts(".turn") == ["180°", "270°"]
    page.locator(".turn").last.click()
    bend = page.locator('.tiled [aria-label="Bend, Space 3"]')
    assert bend.get_attribute("transform") == "translate(100,0)"
    assert bend.locator(".tile").get_attribute("transform") == "rotate(270)"
    assert tab.texts(".tiled .number") == ["2", "4", "5", "6", "7", "8"]
    bend.locator(".feature.lit").click()
    assert bend.locator(".feature .symbol").text_content() == "1"
