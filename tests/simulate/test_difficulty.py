"""The bundled adventures are hard, but can be won, with any number of players."""

import pytest

from rulewright.compiler.simulate.simulation import simulate
from rulewright.dsl.driver import compile_game
from rulewright.dsl.program.claims import Setup


@pytest.mark.parametrize("game", ["drowned_observatory", "cluckthulhu"])
def test_a_careful_bot_wins_some_games_and_loses_most(game):
    compiled = compile_game(game)
    counts = compiled.program.player_counts
    sweep = [f"players={counts[0]}..{counts[-1]}"]
    runs = simulate(compiled, games=500, bot="investigator", sweep=sweep).runs
    assert [run.players for run in runs] == list(counts)
    for run in runs:
        assert 0.15 < run.wins[0].rate < 0.5, run.label
        assert not run.faults and not run.unfinished.count


@pytest.mark.parametrize(
    "players", [1, *(pytest.param(n, marks=pytest.mark.long) for n in (2, 3, 4))]
)
def test_the_levels_of_cluckthulhu_are_clearly_apart(players):
    game = compile_game("cluckthulhu", Setup(players=players))
    runs = simulate(game, games=300, bot="investigator", compare=["easy,extreme"]).runs
    normal, easy, extreme = (run.wins[0] for run in runs)
    assert extreme.high < normal.low and normal.high < easy.low
