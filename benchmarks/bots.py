"""Measures how well the bots play, against the targets in docs/bots.md.

    python benchmarks/bots.py [speed] [tuned] [untuned] [contests] [--games N] [--jobs N]

With no part named, it measures them all.
"""

import argparse
import os
import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from attrs import frozen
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


@frozen
class Asked:
    games: int
    contests: int
    seed: int
    jobs: int


def generated(cards: int, seed: int) -> Compiled:
    path = ROOT / "generated.rules"
    return compile_game(path, unsaved={path: scenario(cards, seed)})


def meets(label: str, won: Rate, target: float) -> bool:
    rate = f"{won.count} of {won.games}, {percent(won.rate)} ({interval(won)})"
    print(f"{label}: {rate}. Target: {target:.0%}.", flush=True)
    return won.rate >= target


def contests(asked: Asked) -> Iterator[bool]:
    """`search` plays half the games from each seat. A win that is shared does not count."""
    with_money = compile_game(CARAVAN, unsaved={CARAVAN: CARAVAN.read_text("utf-8") + MONEY})
    half = max(1, asked.contests // 2)
    for label, game, rival, target in (
        ("connect_four", compile_game(ROOT / "examples" / "connect_four.rules"), "random", 0.95),
        ("duel", compile_game("duel"), "random", 0.5),
        ("caravan", with_money, "money", 0.6),
    ):
        won = 0
        for seat in (1, 2):
            seats, seed = {seat: "search"}, asked.seed + seat
            (run,) = simulate(
                game, games=half, bot=rival, seats=seats, seed=seed, jobs=asked.jobs
            ).runs
            won += run.games - run.wins[2 - seat].count - run.no_winner.count
        yield meets(f"{label}, search against {rival}", Rate(won, 2 * half), target)


def wins(asked: Asked, game: Compiled, bot: str, games: int) -> Rate:
    """The groups never read a game's policies, so those need not be taken out."""
    return simulate(game, games=games, bot=bot, seed=asked.seed, jobs=asked.jobs).runs[0].wins[0]


def both_groups(asked: Asked, label: str, game: Compiled) -> Iterator[bool]:
    for bot, target in (("veteran", VETERAN), ("newcomer", NEWCOMER)):
        yield meets(f"{label}, {bot}", wins(asked, game, bot, asked.games), target)


def tuned(asked: Asked) -> Iterator[bool]:
    for players in (2, 3, 4):
        game = compile_game("drowned_observatory", Setup(players=players))
        yield from both_groups(asked, f"drowned_observatory, {players} players", game)
    for players in (1, 2, 3, 4):
        game = compile_game("cluckthulhu", Setup(players=players))
        policy = wins(asked, game, "investigator", 2000).rate
        won = wins(asked, game, "veteran", 2 * asked.games)
        yield meets(f"cluckthulhu, {players} players, veteran", won, policy)


def untuned(asked: Asked) -> Iterator[bool]:
    stories = {"keepers_lamp": compile_game(ROOT / "tests" / "samples" / "keepers_lamp.rules")}
    stories |= {name: compile_game(name) for name in ("balloon_post", "balloon_post/atterrissage")}
    for cards, seed in ((64, 7), (120, 8)):
        stories[f"{cards} generated cards, seed {seed}"] = generated(cards, seed)
    for label, game in stories.items():
        yield from both_groups(asked, label, game)


def speed(asked: Asked) -> Iterator[bool]:
    """It is timed from the text to the report. Its memory is three times its largest process's."""
    games, most_seconds, most_bytes = SPEED
    for bot, target in (("veteran", VETERAN), ("newcomer", NEWCOMER)):
        began, used = time.perf_counter(), sum(os.times()[:4])
        won = wins(asked, generated(120, 0), bot, games)
        seconds, used = time.perf_counter() - began, sum(os.times()[:4]) - used
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        size = 3 * 1024 * max(usage.ru_maxrss for usage in usages)
        yield meets(f"120 generated cards, seed 0, {bot}", won, target)
        print(f"    {seconds:.0f} s, {used:.0f} s of processor time, {size >> 20} MB.", flush=True)
        yield seconds < most_seconds and size < most_bytes


def main() -> int:
    parts = {part.__name__: part for part in (speed, tuned, untuned, contests)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--games", type=int, default=100, help="of each story, by each group")
    parser.add_argument("--contests", type=int, default=40, help="games of each contest")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    if unknown := set(given.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    asked = Asked(given.games, given.contests, given.seed, given.jobs)
    results = [met for name in given.parts or parts for met in parts[name](asked)]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
