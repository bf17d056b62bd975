"""`tune`, against games whose share of wins is known for every setting."""

import json

import pytest

from rulewright.compiler.simulate.grid_search import Band, GridSearch
from rulewright.compiler.simulate.results import Rate
from rulewright.compiler.simulate.tuning import tune
from rulewright.dsl.driver import WrongCall
from support.messages import refused
from support.programs import compiled
from support.tables import rulewright, written

LUCK = """\
game "Luck"
setting bar: 0 to 100 = 95
setting help: 0 to 9 = 0
ending won_it: victory
ending lost_it: defeat
play:
    pick n at random from 1 to 100
    if n + help > bar: end with won_it
    end with lost_it
"""


def test_it_halves_the_range_and_spends_few_games_on_what_is_far_off(tmp_path):
    game = written(tmp_path, LUCK)
    options = ("--vary", "bar=0..100", "--wins", "28..32", "--jobs", "1", "--json")
    result = rulewright("tune", game, *options)
    assert result.exit_code == 0, result.output
    found = json.loads(result.stdout)
    assert 68 <= found["settings"]["bar"] <= 72
    assert found["fits"] and 0.28 <= found["rate"] <= 0.32
    trials = found["trials"]
    assert len(trials) <= 12 and (trials[-1]["fresh"], trials[-1]["games"]) == (True, 4000)
    assert trials[0]["games"] == 250
    game.write_text(LUCK + "\n".join(found["lines"]) + "\n")
    again = json.loads(
        rulewright("simulate", game, "--games", "4000", "--seed", "1", "--json").stdout
    )
    assert again["wins"] == [found["count"]]


def test_if_none_fits_it_gives_the_nearest(tmp_path):
    options = ("--vary", "bar=70..73", "--vary", "help=0..2", "--wins", "60..70", "--games", "800")
    result = rulewright("tune", written(tmp_path, LUCK), *options, "--jobs", "1", "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["fits"]) == (1, False)
    assert found["settings"] == {"bar": 70, "help": 2}
    assert found["rate"] == pytest.approx(0.32, abs=0.06)


@pytest.mark.parametrize(
    ("shares", "sizes", "expected"),
    [
        (lambda a: 0.5 if a == 7 else 0.1, [20], (7,)),
        (lambda a, b: (a + b) / 36, [10, 10], (9, 9)),
        (lambda a: 0.9 - abs(a - 12) / 10 if 4 <= a <= 12 else 0.0, [30], (8,)),
    ],
    ids=["one value alone", "two settings at their ends", "a rise and a fall"],
)
def test_the_search_finds_what_halving_alone_would_miss(shares, sizes, expected):
    def play(point, fresh):
        return Rate(round(shares(*point) * 100_000), 100_000)

    assert GridSearch(sizes, Band(0.49, 0.51), play, 64).run((0,) * len(sizes)) == expected


def test_a_lucky_set_up_is_dropped_when_fresh_seeds_do_not_bear_it_out():
    def play(point, fresh):
        return Rate(500 if point == (3,) or (point == (0,) and not fresh) else 100, 1000)

    assert GridSearch([5], Band(0.4, 0.6), play, 64).run((0,)) == (3,)


@pytest.mark.parametrize(
    ("vary", "wins", "key"),
    [
        (["bar=1..9"], "60..40", "tuning.form-of-wins"),
        (["bar=1..9"], "0.4..0.6", "tuning.not-percent"),
        (["bar=1..9", "bar=3"], "40..60", "tuning.varied-twice"),
        (["players=1..2"], "40..60", "tuning.not-players"),
        ([], "40..60", "tuning.nothing-varied"),
        (["bar"], "40..60", "simulate.form-of-sweep"),
    ],
)
def test_a_wrong_call_is_refused(vary, wins, key):
    with refused(WrongCall, key):
        tune(compiled(LUCK), vary, wins)
