"""Measures how the time and memory of each command grow with ten times the cards.

    python benchmarks/scaling.py [--shape NAME ...] [--cards 120] [WORD ...]

With words, only the commands that hold one of them are run. Times are of the processor, for the
command and its workers together, and every run has an empty cache.
"""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from cost import Cost, cost_of
from scenario import scenario

TIMES, MEGABYTES = 10, 1_000
COMMANDS = (
    "fmt --check game.rules",
    "check --quick game.rules",
    "check game.rules",
    "test game.rules",
    "graph game.rules --out graph.json",
    "graph game.rules --story --quick --out story.svg",
    "simulate game.rules --games 1000",
    "print game.rules rules --out rules.pdf",
    "print game.rules cards --out cards.pdf",
    "play game.rules --web page.html",
    "build --quick game.rules",
    "accept game.rules",
    "diff game.rules",
)

_DUEL = """\
game "Relics" fr "Reliques"
players 2

kind relic is a card:
    worth "Worth" fr "Valeur": 0 to 9

zone deck "Deck" fr "Pioche": relics, shuffled
    starts with relics
zone hand "Hand" fr "Main" for each player: relics, seen by owner
zone discards "Discards" fr "Défausse": relics

extend player:
    fame "Fame" fr "Renom": 0 to 99, clamped

event {p: player} plays {r: relic}:
    fr "{p} joue {r}"
    heading when played for r "When played" fr "Une fois jouée"
    move r to discards

play:
    repeat 10 times:
        for each p in players:
            repeat 2 times:
                draw from deck to p.hand
            p chooses r from p.hand
            p.fame += r.worth
            p plays r
    the players with the highest fame win
"""


def coins(cards: int) -> str:
    """The same scenario, in which every card that did nothing or took life gives a coin."""
    gift = "        once\n        on reading:\n            reader gains 1 coin\n"
    text = scenario(cards).replace("reader loses 1 life", "reader gains 1 coin")
    return re.sub(r'(            fr ".*"\n)(?=    card |\n)', rf"\1{gift}", text)


def plain_list(cards: int) -> str:
    """A contest with one deck, whose cards differ only in a title and a figure."""
    return _DUEL + "".join(map(_relic, range(cards)))


def abilities(cards: int) -> str:
    """The same contest, in which each card has a rule of its own."""
    rule = "    when played:\n        if p.fame > {}:\n            p.fame += {}\n"
    return _DUEL + "".join(_relic(n) + rule.format(n % 40, 1 + n // 40) for n in range(cards))


def _relic(n: int) -> str:
    return f'\nrelic r{n} "Relic {n}" fr "Relique {n}":\n    worth: {n % 10}\n'


SHAPES: dict[str, Callable[[int], str]] = {
    "story": scenario,
    "coins": coins,
    "list": plain_list,
    "abilities": abilities,
}


def measured(command: str, folder: Path) -> Cost:
    cost = cost_of(command.split(), folder)
    if cost.status:
        raise SystemExit(f"{command} failed in {folder.name}:\n{cost.output[:3000]}")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", action="append", choices=SHAPES)
    parser.add_argument("--cards", type=int, default=120, help="of the smaller game")
    parser.add_argument("words", nargs="*", default=[""])
    asked = parser.parse_args()
    commands = [one for one in COMMANDS if any(word in one for word in asked.words)]
    print(f"{'':52}{'small, s':>9}{'large, s':>9}{'times':>7}{'MB':>6}")
    for shape in asked.shape or SHAPES:
        with TemporaryDirectory() as scratch:
            folders = [Path(scratch, str(cards)) for cards in (asked.cards, TIMES * asked.cards)]
            for folder in folders:
                folder.mkdir()
                (folder / "game.rules").write_text(SHAPES[shape](int(folder.name)), "utf-8")
                measured("fmt game.rules", folder)
            for command in commands:
                small, large = (measured(command, folder) for folder in folders)
                ratio, name = large.processor / small.processor, command.replace(" game.rules", "")
                late = "  over" * (ratio > TIMES or large.megabytes > MEGABYTES)
                figures = f"{small.processor:9.1f}{large.processor:9.1f}{ratio:7.1f}"
                print(f"{shape:10}{name:42}{figures}{large.megabytes:6.0f}{late}", flush=True)


if __name__ == "__main__":
    main()
