"""Measures how well the bots play, against the targets in docs/bots.md.

    python benchmarks/bots.py [contests] [groups] [speed] [--games N]

With no part named, it measures them all.
"""

import argparse
import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from scenario import scenario

from rulewright.compiler.simulate.results import Rate
from rulewright.compiler.simulate.simulation import simulate
from rulewright.compiler.simulate.summary import interval, percent
from rulewright.dsl.driver import Compiled, compile_game
from rulewright.dsl.program.claims import Setup

ROOT = Path(__file__).parents[1]
CARAVAN = ROOT / "examples" / "caravan.rules"
MONEY = """
policy money "Buys only money, and the best card that it can":
    prefer play by 20
    prefer buy by 10 if c is an oasis
    prefer buy by 5 if c is a purse
    prefer rest by 1
"""
NEWCOMER, VETERAN = 0.41, 0.8
"""The share of games that each group is to win, in a story."""
SPEED = (200, 60, 1 << 30)
"""So many games of 120 cards, in so many seconds on two cores, and so many bytes."""


def generated(cards: int, seed: int) -> Compiled:
    path = ROOT / "generated.rules"
    return compile_game(path, unsaved={path: scenario(cards, seed)})


def meets(label: str, won: Rate, target: float) -> bool:
    print(f"{label}: {percent(won.rate)} ({interval(won)}). Target: {target:.0%}.", flush=True)
    return won.rate >= target


def contests(games: int) -> Iterator[bool]:
    """`search` plays half the games from each seat. A win that is shared does not count."""
    with_money = compile_game(CARAVAN, unsaved={CARAVAN: CARAVAN.read_text("utf-8") + MONEY})
    for label, game, rival, target in (
        ("connect_four", compile_game(ROOT / "examples" / "connect_four.rules"), "random", 0.95),
        ("duel", compile_game("duel"), "random", 0.5),
        ("caravan", with_money, "money", 0.6),
    ):
        won = 0
        for seat in (1, 2):
            seats = {seat: "search"}
            (run,) = simulate(game, games=games // 2, bot=rival, seats=seats, seed=seat).runs
            won += run.games - run.wins[2 - seat].count - run.no_winner.count
        yield meets(f"{label}, search against {rival}", Rate(won, games // 2 * 2), target)


def groups(games: int) -> Iterator[bool]:
    """The groups never read a game's policies, so those need not be taken out."""

    def wins(game: Compiled, bot: str, count: int = games) -> Rate:
        return simulate(game, games=count, bot=bot, seed=1, jobs=None).runs[0].wins[0]

    stories = {
        f"drowned_observatory, {n} players": compile_game("drowned_observatory", Setup(players=n))
        for n in (2, 3, 4)
    }
    stories["keepers_lamp"] = compile_game(ROOT / "tests" / "samples" / "keepers_lamp.rules")
    stories |= {name: compile_game(name) for name in ("balloon_post", "balloon_post/atterrissage")}
    for cards, seed in ((120, 0), (64, 7), (120, 8)):
        stories[f"{cards} generated cards, seed {seed}"] = generated(cards, seed)
    for label, game in stories.items():
        yield meets(f"{label}, veteran", wins(game, "veteran"), VETERAN)
        yield meets(f"{label}, newcomer", wins(game, "newcomer"), NEWCOMER)
    for players in (1, 2, 3, 4):
        game = compile_game("cluckthulhu", Setup(players=players))
        policy = wins(game, "investigator", 2000).rate
        yield meets(f"cluckthulhu, {players} players, veteran", wins(game, "veteran"), policy)


def speed(_: int) -> Iterator[bool]:
    games, most_seconds, most_bytes = SPEED
    for bot in ("veteran", "newcomer"):
        began = time.perf_counter()
        simulate(generated(120, 0), games=games, bot=bot, jobs=2)
        seconds = time.perf_counter() - began
        own, worker = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        size = 1024 * (own.ru_maxrss + 2 * worker.ru_maxrss)
        print(f"{games} games of 120 cards, {bot}: {seconds:.0f} s, {size >> 20} MB.", flush=True)
        yield seconds < most_seconds and size < most_bytes


def main() -> int:
    parts = {part.__name__: part for part in (contests, groups, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--games", type=int, default=100)
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    results = [met for name in asked.parts or parts for met in parts[name](asked.games)]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
