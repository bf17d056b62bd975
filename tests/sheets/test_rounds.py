"""The main loop of a game as so many rounds, and what "How to win" says of its end."""

import pytest

from support.sheets import rules

GAME = """
game "Fair"
players 2 to 3
track day "Day": 0 to 9 = {first}
track stock "Crates": 0 to 9 = 5, clamped
extend player:
    coins "Coins": 0 to 99
    monks "Monks": 0 to 2 = 2
phase turn of {{p: player}} "A turn":
    p chooses n from 0 to 2
    p.coins += n
    p.monks -= 1
play:
{loop}
    the players with the highest coins win
"""
TURNS = "        for each p in players: turn of p\n"
NEXT = "        day += 1\n"
SALE = "        stock -= 1\n"


@pytest.mark.parametrize(
    ("first", "loop", "said"),
    [
        (0, f"    repeat until day is 6:\n{NEXT}{TURNS}{SALE}", "The game ends after 6 days."),
        (1, f"    repeat until day is 6:\n{TURNS}{SALE}{NEXT}", "Play 5 days. Each day goes"),
        (1, f"    repeat while day <= 6:\n{TURNS}{SALE}{NEXT}", "Play 6 days. Each day goes"),
        (2, f"    repeat until day is 6:\n{TURNS}{SALE}{NEXT}", "Move on to the next day."),
        (
            0,
            f"    repeat until day is 6 or stock is 0:\n{NEXT}{TURNS}{SALE}",
            "after 6 days, or sooner if, at the end of a day, there are no crates left.",
        ),
        (0, f"    repeat 4 times:\n{TURNS}{SALE}", "Play 4 rounds. Each round goes as follows:"),
        (
            0,
            "    repeat while some p in players has monks > 0:\n"
            "        for each p in players where monks > 0: turn of p\n",
            "take turns until no player has any monks. Skip any player who has no monks left.",
        ),
        (
            0,
            "    repeat while stock > 0:\n"
            "        for each p in players where monks > 0: turn of p\n",
            "Check this only at the end of each round",
        ),
    ],
)
def test_the_main_loop_says_how_long_it_lasts(first, loop, said):
    assert said in rules(GAME.format(first=first, loop=loop.rstrip()))
