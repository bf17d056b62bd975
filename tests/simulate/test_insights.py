"""What happens within games, against small games that can be worked out on paper."""

import json
from functools import cache
from math import sqrt

import pytest

from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.save_file import parse_record, write_record
from rulewright.compiler.play.session import Session, playable, replay
from rulewright.compiler.simulate import summary
from rulewright.compiler.simulate.headlines import headlines
from rulewright.compiler.simulate.meters import Meters
from rulewright.compiler.simulate.simulation import simulate
from support.agreement import graph_of
from support.generated import program_text
from support.programs import compiled
from support.tables import rulewright, written

# Each day costs 1 hour at the gate. The lock opens half the time, and then the vault costs 3 more.
HEIST = """\
game "Heist"
players 2
kind room:
    reached when here is this
room gate "The gate"
room vault "The vault"
track here "Here": room
track hours "Hours": 0 to 9 = 9, clock
card lock "The lock"
kind paper is a card:
    face down
paper deed "The deed"
paper will "The will"
die coin:
    faces 0, 1
ending rich "Rich": victory
ending caught "Caught": defeat
effect try {door: card}:
    check attempt
    roll coin as side
    if side is 1: open door
effect open {door: card}:
    check success
    here = vault
    hours -= 3
    show deed
    end with rich
phase a day "A day":
    check count "on day"
    hours = 9
    here = gate
    hours -= 1
    group chooses: option go "Go"
    try lock
play:
    repeat 2 times: a day
    end with caught
"""
# One of three cards goes to each player. The ace wins, and without it the win is shared.
DEAL = """\
game "Deal"
players 2
card ace "Ace"
card two "Two": copies 2
extend player:
    points "Points": 0 to 5
zone deck: cards, shuffled
    starts with cards
zone hand for each player: cards
play:
    for each player:
        draw from deck to player.hand
        if ace is in player.hand: player.points = 5
    (the players with the highest points) win
"""
GAMES = 4_000


@cache
def run_of(text, bot="random", games=GAMES):
    return simulate(compiled(text), games=games, bot=bot, typical=True).runs[0]


def near(expected, deviation=0.5, games=GAMES):
    return pytest.approx(expected, abs=4 * deviation / sqrt(games))


def test_the_days_the_hours_the_lock_and_the_cards_are_as_worked_out():
    run = run_of(HEIST)
    found, won = run.insights, run.wins[0].count
    assert run.wins[0].rate == near(3 / 4)
    ((days,), (hours,), (lock,)) = found.won_in, found.drains, found.obstacles
    assert (days.words, sum(days.counts.values())) == ("on day", won)
    assert days.counts[1] / GAMES == near(1 / 2)
    second_days = GAMES - days.counts[1]
    losses = {loss.name: loss.mean * GAMES for loss in hours.losses}
    assert losses == pytest.approx({"vault": 3 * won, "gate": GAMES + second_days})
    assert (lock.name, lock.tried.count, lock.stopped.count) == ("lock", GAMES, GAMES - won)
    assert lock.attempts == pytest.approx(1 + second_days / GAMES)
    assert {one.name: one.rate.count for one in found.visited} == {"gate": GAMES, "vault": won}
    assert {one.name: one.rate.count for one in found.read} == {"will": 0, "deed": won}
    assert {t.name: t.values.counts for t in run.tracks} == {"hours": {5: won, 8: GAMES - won}}


def test_the_games_of_a_bot_that_thinks_are_observed_alike():
    run = run_of(HEIST, "search:2", 20)
    assert run.insights == run_of(HEIST, "random", 20).insights
    assert run.insights.games == 20


def test_the_opening_sentences_of_a_group_and_of_a_contest():
    def keys(text):
        return [sentence.key.removeprefix("headlines.") for sentence in headlines(run_of(text))]

    assert keys(HEIST) == ["win-mostly", "drain", "obstacle", "seldom-read"]
    assert dict(headlines(run_of(HEIST))[1].arguments)["place"] == "The vault"
    assert keys(DEAL) == ["first-even", "ties", "best-card", "worst-card"]
    twins = DEAL.replace("card two", 'card king "King"\ncard two').replace(
        "if ace is in player.hand", "if ace is in player.hand or king is in player.hand"
    )
    assert keys(twins)[2:4] == ["best-card", "too-close"]


def test_cards_of_one_title_are_told_apart_and_a_rule_with_none_goes_by_its_wording():
    found = run_of("""game "Stalls"
players 2
track hours "Hours": 0 to 9 = 9, clock
kind family "Family"
family clocks "Clocks"
family lamps "Lamps"
card relic "Relic" for each family
zone deck "Deck": cards, shuffled
    starts with cards
zone hand "Hand" for each player: cards
effect {p: player} haggles:
    hours -= 1
    draw from deck to p.hand
play:
    for each p in players: p haggles
    player_1 wins
""").insights
    assert {card.title for card in found.influences} == {"Clocks › Relic", "Lamps › Relic"}
    assert [loss.title for loss in found.drains[0].losses] == ["A player haggles"]


def test_a_group_is_not_listed_by_seat_even_if_it_never_wins_and_a_tie_is_no_group():
    def rows(text):
        return [row.rates[0].count for row in summary.sections([run_of(text, games=50)])[0].rows]

    assert rows(HEIST.replace("faces 0, 1", "faces 0, 0")) == [0]
    assert rows(DEAL.replace("points = 5", "points = 0")) == [50, 50, 50]


def test_a_card_is_worth_what_its_holders_win_more():
    """The ace always wins. A two wins a third of the games twice, of 4/3 holders in a game."""
    run = run_of(DEAL)
    ace, two = run.insights.influences
    assert (ace.name, ace.held.rate, two.without.rate) == ("ace", 1, 1)
    assert two.held.rate == ace.without.rate == near(1 / 2, deviation=0.6)
    assert run.tied.rate == near(1 / 3)
    # With p the share of ties, those without the ace win 2p/(1+p), whose slope is 2/(1+p)².
    deviation = 2 / (4 / 3) ** 2 * sqrt(2 / 9 / GAMES)
    assert (ace.high - ace.low) / 2 == pytest.approx(1.96 * deviation, rel=0.05)
    (points,) = run.tracks
    assert (points.score, points.values.counts[5]) == (True, GAMES - run.tied.count)


def test_the_first_players_edge():
    """The first player wins alone with the ace, in a third of the games, and else the second."""
    edge = run_of(DEAL.replace("(the players with the highest points) win", LAST)).edge
    assert edge.change == near(-1 / 3, deviation=1)
    assert (edge.high - edge.low) / 2 == pytest.approx(1.96 * sqrt(8 / 9 / GAMES), rel=0.05)


LAST = "if player_1.points is 5: player_1 wins\n    player_2 wins"


def test_typical_games_replay_to_their_ends():
    graph = playable(compiled(HEIST).program)
    ends = {
        name: replay(graph, parse_record(text.encode()))
        for name, text in run_of(HEIST).typical.items()
    }
    assert {name: len(end.moves) for name, end in ends.items()} == {"won": 2, "lost": 4}
    assert [end.moves[-1] for end in ends.values()] == [1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_meters_change_nothing_of_a_generated_game(seed, long):
    for number in range(seed, 90 if long else 3, 3):
        rules = program_text(number).replace("0 to 9, clamped", "0 to 9, clamped, clock")
        plain = Machine(graph_of(rules))
        metered, dice = Machine(Meters(plain.graph).graph), Rng.for_game(number)
        one, other, fields = (
            plain.start(),
            metered.start(),
            slice(1, plain.graph.layout.frames.start),
        )
        while plain.status(one) in ("choice", "chance"):
            metered.make_move(other, plain.advance_at_random(one, dice))
            assert one[fields] == other[fields]


def test_playtests_stand_beside_the_bots(tmp_path):
    game, folder = written(tmp_path, HEIST), tmp_path / "saves"
    graph = playable(compiled(HEIST).program)
    played = {"a": [0, 1], "b/c": [0, 0, 0, 1], "d": [0, 0, 0, 0], "half": [0, 0], "twice": [0, 1]}
    for name, moves in played.items():
        write_record(folder / f"{name}.json", Session(graph, 0, moves).record())
    (folder / "notes.json").write_text("[]")
    page = tmp_path / "report.html"
    options = ("--games", "20", "--playtests", folder, "--report", page, "--json")
    result = rulewright("simulate", game, *options)
    assert result.exit_code == 0, result.output
    found = json.loads(result.stdout)
    (people,) = found["playtests"]
    assert (found["games"], people["games"], people["wins"]) == (20, 3, [2, 2])
    assert people["won_in"] == {"a day": {"1": 1, "2": 1}}
    assert people["losses"] == {"hours": pytest.approx({"vault": 2, "gate": 5 / 3})}
    assert people["tracks"]["hours"]["counts"] == {"5": 2, "8": 1}
    assert people["tracks"]["hours"]["mean"] == 6
    left_out = {name for name in (*played, "notes") if f"{name}.json" in result.stderr}
    assert left_out == {"half", "twice", "notes"}
    assert people["summary"][0] in page.read_text("utf-8")
