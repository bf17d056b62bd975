"""The module `tiles`, against a plain account of the map, and in both back ends."""

from random import Random

import pytest

from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.table import Viewer
from rulewright.compiler.play.table_layout import table_layout
from rulewright.compiler.play.tile_map import plots_of
from rulewright.compiler.wasm.engine import Engine
from support.agreement import assert_agrees, graph_of
from support.generated_tiles import random_tiles
from support.playouts import play_out


def test_generated_games_offer_and_measure_what_the_map_shows(long):
    largest = 0
    for seed in range(20 if long else 4):
        game, dice = random_tiles(seed), Random(seed)
        graph = graph_of(game.text)
        machine, tiling, plan = Machine(graph), graph.program.tiling, table_layout(graph)
        fields = {v.name: v for v in graph.layout.variables if v.role == "field"}
        state, first = machine.start(), tiling.tile.ids.start
        while machine.status(state) == "choice":
            plots = plots_of(Viewer(graph, plan, state, 1, 0), tiling)
            places = {plot.space.thing.id: (plot.column, plot.row) for plot in plots}
            taken = {(plot.column, plot.row): plot for plot in plots if plot.tile}
            laid = {
                place: (plot.tile.thing.id - first, plot.angle) for place, plot in taken.items()
            }
            for place, plot in taken.items():
                for number, feature in enumerate(plot.features):
                    slots = (
                        fields[name].slot(feature.thing.id)
                        for name in ("size", "span", "area", "closed")
                    )
                    measures = game.measures(laid, place, number)
                    assert tuple(state[slot] for slot in slots) == measures, seed
                    largest = max(largest, measures[0])
            choices = machine.choices(state)
            puts = [choice for choice in choices if len(choice.picks) == 3]
            offered = [
                (tile - first, places[space], game.picture(tile - first, angle))
                for tile, space, angle in (choice.picks for choice in puts)
            ]
            assert len(set(offered)) == len(offered) and set(offered) == game.placements(laid), seed
            machine.choose(state, dice.choice(puts if puts and dice.random() < 0.7 else choices))
        assert machine.status(state) == "ended"
    assert largest >= 3


def test_generated_games_agree_in_both_back_ends(long):
    for seed in range(12 if long else 2):
        assert_agrees(Engine(graph_of(random_tiles(seed).text)), seed, games=1, expansions=1)


BLANKS = 'game "G"\nuse tiles\ntile_sides = {sides}\ntile blank:\n    copies {copies}\n'


@pytest.mark.parametrize("sides", [4, 6])
def test_there_is_room_for_all_the_tiles_in_one_line(sides):
    rules = """track last: tile
play:
    last = first of tiles
    start the map with last
    for each t in tiles after the first 1:
        lay t on the space east of last turned 0 degrees
        last = t
    if number of the open spaces is 2 * 12 + tile_sides - 2:
        player_1 wins
"""
    graph = graph_of(BLANKS.format(sides=sides, copies=12) + rules)
    assert play_out(Machine(graph), Rng.for_game(0, 0)) == "won"


def test_two_tiles_can_walk_for_ever_by_reusing_spaces():
    rules = """track ahead: tile
play:
    ahead = first of tiles
    start the map with ahead
    repeat 30 times:
        let behind = first of (tiles except ahead)
        remove behind
        lay behind on the space east of ahead turned 0 degrees
        ahead = behind
    if ahead.space.column is 30 and number of the open spaces is 6:
        player_1 wins
"""
    graph = graph_of(BLANKS.format(sides=4, copies=2) + rules)
    assert play_out(Machine(graph), Rng.for_game(0, 0)) == "won"
