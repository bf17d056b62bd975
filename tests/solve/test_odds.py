"""Exact odds, against published figures and slower ways of working them out."""

import json
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import pytest

from rulewright.compiler.confidence import of_mean, of_share
from rulewright.compiler.errors import RulesError
from rulewright.compiler.solve import markov
from rulewright.compiler.solve.odds import odds
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import compile_game
from rulewright.dsl.program.claims import Setup
from support import mazes
from support.messages import refused, shows
from support.programs import ROOT, SAMPLES, compiled
from support.tables import rulewright, written

GAMES, EXAMPLES = Path(__file__).parent / "games", ROOT / "examples"


def answer(*arguments):
    result = rulewright("odds", *arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_tic_tac_toe():
    found = answer(EXAMPLES / "tic_tac_toe.rules")
    assert (found["method"], found["wins"]) == ("exact", ["737/1260", "121/420"])
    assert found["endings"] == {"won": "55/63", "drawn": "8/63"}
    assert (found["unfinished"], found["questions"], found["intervals"]) == ("0/1", [], None)


def test_kuhn_poker():
    assert answer(EXAMPLES / "kuhn_poker.rules")["wins"] == ["9/16", "7/16"]


def test_craps_has_loops():
    found = answer(GAMES / "craps.rules")
    assert found["endings"] == {"paid": "244/495", "lost": "251/495"}
    assert Fraction(found["moves"]) / 2 == Fraction(557, 165), "two dice make one roll"
    assert "49.29% = 244/495" in rulewright("odds", GAMES / "craps.rules").stdout


def test_risk_is_a_question_with_no_game():
    found = answer(GAMES / "risk.rules")
    (attack,) = found["questions"]
    rolls = {name: Fraction(value) * 7776 for name, value in attack["measures"].items()}
    assert rolls == {"two": 2890, "one": 2611, "none": 2275, "armies": 2 * 2890 + 2611}
    assert (found["wins"], found["method"]) == ([], None)
    assert "The defender loses two" in rulewright("odds", GAMES / "risk.rules").stdout


@pytest.mark.parametrize("seed", range(25))
def test_any_cycles_give_what_plain_elimination_gives(seed, monkeypatch):
    rooms = mazes.maze(seed)
    game, ways = compiled(mazes.rules_of(rooms)), [ways for _, ways in rooms]
    first, second, draw = (mazes.chance_of(ways, end) for end in mazes.ENDS)
    found = odds(game).game
    assert [figure.value for figure in found.wins] == [first, second]
    assert found.unfinished.value == 1 - first - second - draw
    if found.unfinished.value:
        assert found.moves is None
    else:
        assert found.moves.value == mazes.solved(ways, mazes.stuck(ways, mazes.ENDS), step=1)
    if seed < 5:
        monkeypatch.setattr(markov, "MOST_BITS", 0)
        rounded = odds(game).game
        assert rounded.method == "rounded"
        assert [figure.value for figure in rounded.wins] == pytest.approx(
            [first, second], abs=1e-12
        )


def test_with_too_many_states_it_says_so_and_samples():
    call = (GAMES / "craps.rules", "--states", 10, "--games", 20_000)
    found = answer(*call)
    (low, high), (fewest, most) = found["intervals"]["wins"][0], found["intervals"]["moves"]
    assert found["method"] == "sampled"
    assert low < 244 / 495 < high < low + 0.015
    assert fewest < 2 * 557 / 165 < most < fewest + 0.2
    assert answer(*call) == found != answer(*call, "--seed", 1)
    assert shows(
        rulewright("odds", *call).stdout,
        "reports.sampled",
        games=20_000,
        reason=Message("solve.too-many-states", most=10),
    )


def test_tangled_loops_are_sampled(monkeypatch):
    monkeypatch.setattr(markov, "MOST_WORK", 3)
    found = odds(compile_game(GAMES / "craps.rules"), games=100).game
    assert (found.method, found.reason) == ("sampled", Message("solve.tangled"))


def test_intervals():
    # Newcombe, Statistics in Medicine 17, 1998, table II.
    assert of_share(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert of_share(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    # Of 1, 2 and 3, whose standard deviation is 1.
    half = 1.96 / 3**0.5
    assert of_mean(6, 14, 3) == pytest.approx((2 - half, 2 + half), abs=1e-3)


STREAKS = """
    ruleset "Streaks"
    die coin:
        faces 0, 1
    question streak "{n} heads in a row" fr "{n} faces de suite" for each n in 1 to 20:
        let run = 0
        repeat n times:
            roll coin as side
            run += side
        chance all "All {n}": run is n
        average heads: run
    question stall "A game that may never end":
        roll coin as side
        repeat while side is 0:
            roll coin as again
        chance heads: side is 1
        average shown: side
    """


def test_each_case_has_its_own_budget_and_label():
    found = odds(compiled(STREAKS), only="streak", states=100, games=2000).questions
    assert [each.subjects for each in found] == [{"n": n} for n in range(1, 21)]
    assert [each.method for each in found] == ["exact"] * 12 + ["sampled"] * 8
    for n, each in enumerate(found, 1):
        all_, heads = each.measures
        assert all_.label == f"All {n}"
        if each.method == "exact":
            assert (all_.figure.value, heads.figure.value) == (Fraction(1, 2**n), Fraction(n, 2))
        else:
            assert heads.figure.value == pytest.approx(n / 2, abs=0.25)


def test_a_question_that_may_never_end_says_how_likely_that_is(tmp_path):
    path = written(tmp_path, STREAKS)
    (found,) = answer(path, "--only", "never end")["questions"]
    assert (found["unfinished"], found["measures"]) == ("1/2", {"heads": "1/2", "shown": "1/1"})
    assert shows(rulewright("odds", path, "--only", "stall").stdout, "reports.never-ends")
    assert "3 faces de suite" in rulewright("odds", path, "--lang", "fr").stdout


FAULTY = """
    game "Faulty"
    track height: 0 to 2
    die cube:
        faces 1, 2, 3
    play:
        roll cube as pips
        height = pips
        end in a draw
    """


@pytest.mark.parametrize("budget", [[], ["--states", 1]], ids=["exact", "sampled"])
def test_a_rule_fault_is_reported_with_its_line_and_moves(tmp_path, budget):
    wide = FAULTY.replace("    play:\n", "    play:\n        roll cube as early\n")
    result = rulewright("odds", written(tmp_path, wide), *budget)
    assert result.exit_code == 1
    assert shows(result.stderr, "faults.out-of-range", name="height", value=3)
    assert "height = pips" in result.stderr
    assert "3" in result.stderr.partition("2. ")[2]


def test_a_fault_in_a_question_names_its_case():
    text = FAULTY.replace("play:", 'question q "Up to {n}" for each n in -20 to 3:')
    text = text.replace("= pips", "= the higher of n and 0").replace(
        "end in a draw", "average h: height"
    )
    with refused(RulesError, "solve.in-question", name="q", case="Up to 3"):
        odds(compiled(text))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["playing_cards"], "no `play` and no `question`"),
        ([GAMES / "risk.rules", "--only", "defence"], "no question has `defence`"),
        (["time_stories"], "is a ruleset, and cannot be played alone"),
        ([GAMES / "risk.rules", "--states", 10**9], "from 1 to 15,000,000"),
        ([GAMES / "risk.rules", "--games", 0], "--games"),
    ],
)
def test_a_wrong_call_says_why(arguments, cause):
    result = rulewright("odds", *arguments)
    assert (result.exit_code, cause in result.stderr) == (2, True)


HITS_AND_SKULLS = [(1, 0), (1, 0), (2, 0), (0, 1), (0, 1), (0, 0)]


def by_the_rulebook(dice, life, resistance, row, run_length, patience):
    """Passed in time, passed at all, time spent and life lost: from every roll of every attempt."""
    rolls = [
        tuple(map(sum, zip(*roll, strict=True))) for roll in product(HITS_AND_SKULLS, repeat=dice)
    ]

    @cache
    def onward(standing, left, time):
        if not standing or not left or time <= 1:
            spent = run_length - (time if not standing or not left else 0)
            return not standing and spent <= patience, not standing, spent, life - left
        totals = [0] * 4
        for hits, skulls in set(rolls):
            rest = standing[hits:]
            struck = skulls and "skull" in rest and skulls + rest.count("skull") > resistance
            lost = struck + rest.count("heart")
            delay = 1 + rest.count("time") + (rest.count("tide") if skulls else 0)
            after = onward(rest, max(0, left - lost), max(0, time - delay))
            share = Fraction(rolls.count((hits, skulls)), len(rolls))
            totals = [total + share * part for total, part in zip(totals, after, strict=True)]
        return totals

    return onward(tuple(row.split()), life, run_length)


def test_each_test_and_receptacle_of_a_scenario():
    game = compile_game(SAMPLES / "keepers_lamp.rules", Setup(settings=(("patience", "2"),)))
    tests = [
        ("combat", "neutral neutral skull heart"),
        ("wits", "neutral tide tide"),
        ("wits", "neutral neutral neutral time"),
    ]
    bodies = [({"combat": 2, "wits": 4}, 4, 1), ({"combat": 4, "wits": 2}, 5, 2)]
    expected = [
        by_the_rulebook(dice[skill], life, resistance, row, 20, 2)
        for (skill, row), (dice, life, resistance) in product(tests, bodies)
    ]
    found = odds(game, only="passing").questions
    assert [[each.figure.value for each in case.measures] for case in found] == expected
    assert [case.subjects["agent"] for case in found] == ["nurse", "docker"] * 3


@pytest.mark.parametrize(
    ("drawn", "lines"),
    [("move 2 cards from deck to hand", []), ("move deck to hand", [10])],
    ids=["the cards in hand are alike", "they are not"],
)
@pytest.mark.parametrize("command", ["odds", "solve"])
def test_an_answer_that_hangs_on_the_order_of_a_hand_has_a_warning(tmp_path, command, drawn, lines):
    game = tmp_path / "hand.rules"
    game.write_text(
        'game "Hand"\ncard ant:\n    copies 2\ncard bee\nzone deck: cards, in order\n'
        "    starts with cards\nzone hand: cards\nplay:\n"
        f"    {drawn}\n    if first of hand is ant: player_1 wins\n    end in a draw\n",
        "utf-8",
    )
    found = json.loads(rulewright(command, game, "--json").stdout)["findings"]
    assert [(one["code"], one["line"]) for one in found] == [("no-order", n) for n in lines]
