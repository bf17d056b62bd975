"""Generated games in which players drop out and are ranked, against a plain count of them."""

from random import Random

from rulewright.compiler.wasm.engine import Engine
from support.agreement import assert_agrees, graph_of

GAME = """game "Knockout"
use elimination
players {players}
extend player:
    points: 0 to 99
    rank: 0 to 9
    prize: 0 to 99
track round: 0 to 9
play:
    repeat 3 times:
        round += 1
        for each p in players:
            roll d as unused
            p.{helped}.points += item p.seat of ({gains})
            if (round + p.seat) mod {every} is 0 and number of the remaining players > 1:
                eliminate p.{struck}
    for each p in everybody:
        p.rank = the place of p.points among players.points
        p.prize = the prize for p.points among players.points from ({prizes})
    end in a draw
die d:
    faces 1, 2
"""
STEPS = {"left": 1, "rival": 1, "right": -1}


def counted(gains, prizes, every, helped, struck):
    """Each player's points, place and prize."""
    seats = range(len(gains))
    points, remaining = [0] * len(gains), set(seats)

    def beside(seat, side):
        others = ((seat + STEPS[side] * far) % len(gains) for far in seats[1:])
        return next((other for other in others if other in remaining), seat)

    for round_ in (1, 2, 3):
        for seat in (seat for seat in seats if seat in remaining):
            points[beside(seat, helped)] += gains[seat]
            if (round_ + seat + 1) % every == 0 and len(remaining) > 1:
                remaining.remove(beside(seat, struck))
    ranked = list(zip(sorted(points, reverse=True), [*prizes, *[0] * len(gains)], strict=False))
    places = [[score for score, _ in ranked].index(own) + 1 for own in points]
    shared = [[prize for score, prize in ranked if score == own] for own in points]
    return points, places, [sum(own) // len(own) for own in shared]


def test_both_back_ends_skip_the_eliminated_and_share_prizes(long):
    for seed in range(100 if long else 6):
        dice = Random(seed)
        gains = [dice.randint(0, 2) for _ in range(dice.randint(2, 5))]
        prizes = sorted((dice.randint(0, 9) for _ in range(dice.randint(2, 4))), reverse=True)
        rules = {"every": dice.randint(2, 5)}
        rules |= {role: dice.choice([*STEPS]) for role in ("helped", "struck")}
        lists = {"gains": str(gains)[1:-1], "prizes": str(prizes)[1:-1]}
        graph = graph_of(GAME.format(players=len(gains), **lists, **rules))
        (last,) = assert_agrees(Engine(graph), seed, games=1)
        values = {
            v.name: last[v.offset : v.offset + v.size] for v in graph.layout.variables if v.field
        }
        found = (values["points"], values["rank"], values["prize"])
        assert found == counted(gains, prizes, **rules), seed
