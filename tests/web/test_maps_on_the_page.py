"""The page draws a map with its places, and lays out a card that stands where the party is."""

import pytest

from support.tables import written

TREK = """
game "Trek"
kind chart
chart isle
kind site:
    contains views
    flag lost
    chart: chart = isle
    spot: list of numbers
    look unless lost
    look on chart at spot
kind view is a card
kind beast is a card:
    den: site
        look pawn
track camp: site = port
    look parts
site port "Port":
    spot: 0, 50
    view quay "Quay"
site cave "Cave":
    lost
    spot: 100, 20
    view pool "Pool"
beast bear "Bear": den: cave
play:
    repeat:
        player_1 chooses:
            option search if cave is lost "Search": cave is no longer lost
            option go for place in sites where not lost and it is not camp: camp = place
            option rest "Rest": end in a draw
"""


def test_a_place_appears_where_it_stands_and_is_chosen_there(opened, tmp_path):
    tab, _ = opened(written(tmp_path, TREK))
    page = tab.start().page
    assert tab.texts(".map .pin .token > span:not(.pawn)") == ["Port"]
    assert page.locator(".spread .card").count() == 1
    page.click("#asking .offer >> text=Search")
    whole, cave = page.locator(".map").bounding_box(), page.locator(".pin >> nth=1").bounding_box()
    assert cave["x"] + cave["width"] == pytest.approx(whole["x"] + whole["width"], abs=1)
    assert cave["y"] + cave["height"] / 2 == pytest.approx(whole["y"] + whole["height"] / 5, abs=1)
    page.click(".pin .token >> text=Cave")
    page.wait_for_function("document.querySelectorAll('.spread .card').length === 2")
