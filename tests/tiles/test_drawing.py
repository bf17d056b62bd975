"""Tiles as the terminal, the printer and the sheet draw them."""

import io
from textwrap import dedent

import pytest
from PIL import Image

from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.table import Viewer
from rulewright.compiler.play.table_layout import table_layout
from rulewright.compiler.play.text_table import TextTable
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.wording.localizer import Localizer
from support.agreement import graph_of
from support.programs import compiled, program
from support.worded import entry

GAME = """game "G"
use tiles
kind road is a feature "Road" fr "Route":
    gender fr feminine
    look line
    look colour "#ff0000"
kind lake is a feature "Lake" fr "Lac":
    look colour "#0000ff"
    look symbol "~"
extend tile:
    look colour "#00ff00"
tile bend "Bend":
    road to north, east
tile shore "Shore":
    road to north
    lake to east
play:
    start the map with bend
    lay shore on the space east of bend turned 270 degrees
    (first of shore.roads).owner = player_1
    player_1 chooses n from 1 to 2
    end in a draw
"""


def test_the_terminal_draws_a_tile_as_it_is_turned():
    graph = graph_of(GAME)
    viewer = Viewer(graph, table_layout(graph), Machine(graph).start(), 1, 0)
    lines = TextTable(viewer, Localizer(graph.program)).lines()
    assert dedent("\n".join(lines[1:10])).splitlines() == [
        "        (2)     (6)",
        "",
        "     · · | · · · · · ·",
        "     ·1  |   ·3~~~~~ ·",
        "(5)  ·   +-----X-    ·  (7)",
        "     ·       ·       ·",
        "     · · · · · · · · ·",
        "",
        "        (4)     (8)",
    ]


def test_a_tile_that_lies_face_down_shows_nothing():
    graph = graph_of(GAME.replace("extend tile:", "extend tile:\n    face down"))
    viewer = Viewer(graph, table_layout(graph), Machine(graph).start(), 1, 0)
    lines = TextTable(viewer, Localizer(graph.program)).lines()
    assert lines[5].strip() == "(5)  ·   +----   ?   ·  (7)"
    assert "Shore" not in "".join(lines) and "~" not in "".join(lines[:10])


def test_a_printed_tile_has_each_feature_at_its_edges():
    deck = Deck(compiled(GAME))
    shore = next(card.front for card in deck.cards if card.title == "Shore")
    (png,) = deck.drawn([shore], "png")
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    side = picture.width
    middles = [(side // 2, 3), (side - 4, side // 2), (side // 2, side - 4), (3, side // 2)]
    red, blue, green = (255, 0, 0), (0, 0, 255), (0, 255, 0)
    assert [picture.getpixel(point) for point in middles] == [red, blue, green, green]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "If it can be laid, lay it."),
        ("fr", "Si elle peut être posée, posez-la."),
    ],
)
def test_laying_reads_as_a_sentence(language, expected):
    turn = """phase turn of {p: player} "A turn" fr "Un tour":
    p chooses t from tiles
    if t can be laid:
        p lays t
"""
    assert expected in entry(program(GAME + turn), "turn of {p", language)
