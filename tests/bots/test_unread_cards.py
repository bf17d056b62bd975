"""`newcomer` cannot tell two unread cards apart: swap their faces, and no choice changes."""

from functools import cache
from itertools import combinations
from textwrap import dedent, indent

import pytest

from rulewright.compiler.bots.bots import make_bot
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.session import playable
from support.programs import program

MANOR = """
scenario "The manor"
use time_stories
run_length = 14
runs = 2
first_location = porch
characteristic might "Might"
receptacle maid "The maid":
    life: 3
    dice: 3 might
receptacle cook "The cook":
    life: 4
    dice: 2 might
token key "Key"
resource coin "Coin":
    colour: yellow
item glove "The glove":
    adds 1 to might
ending out "Out":
    victory
"""
FACES = {
    "porch.B": 'story "Nothing."',
    "porch.C": "on reading:\n    reveal cellar",
    "porch.D": "once\non reading:\n    reader gains 2 coin",
    "porch.E": "trap\ntest might: 3 neutral, skull",
    "hall.B": "on reading:\n    reader loses 1 life\n    group loses 2 time",
    "hall.C": 'option "Buy the key":\n    reader pays 2 coin\n    gain key',
    "hall.D": "once\ntest might: 2 neutral\non success:\n    reader takes glove",
    "cellar.B": 'story "Dust."',
    "cellar.C": 'option "Unlock the door":\n    spend key\n    end with out',
    "cellar.D": 'story "More dust."',
}
SWAPS = [("hall.B", "hall.C"), ("porch.E", "cellar.C"), ("hall.D", "cellar.B")]
GAMES = 6


def manor(*swapped):
    faces = FACES | {one: FACES[other] for one, other in zip(swapped, swapped[::-1], strict=True)}
    text = MANOR
    for place in ("porch", "hall", "cellar"):
        text += f'location {place} "{place}":\n' + "    hidden\n" * (place == "cellar")
        text += '    card A "View":\n        story "A view."\n'
        for name in (name for name in faces if name.startswith(place)):
            text += f'    card {name[-1]} "Card":\n{indent(faces[name], " " * 8)}\n'
    return text


@cache
def seated(text, bot):
    graph = playable(program(text))
    return Machine(graph), make_bot(graph, bot)


def choices_until(text, bot, seed, is_over):
    """The choices of one game, up to the first that is made once `is_over` holds."""
    (machine, choose), rng, moves, choices = seated(text, bot), Rng.for_game(seed), [], []
    state = machine.start()
    while machine.status(state) != "ended" and not is_over(machine.graph, state):
        if machine.status(state) == "chance":
            moves.append(machine.advance_at_random(state, rng))
            continue
        moves.append(choose(list(state), Rng(rng.state), moves))
        choices.append(moves[-1])
        machine.make_move(state, moves[-1])
        rng.below(1)
    return choices


def before_reading(text, bot, cards):
    def is_read(graph, state):
        things = (thing for thing in graph.program.things if thing and thing.name in cards)
        return any(state[graph.layout.seen.slot(thing.id)] for thing in things)

    return [choices_until(text, bot, seed, is_read) for seed in range(GAMES)]


def assert_makes_no_difference(cards):
    before = before_reading(manor(), "newcomer", cards)
    assert before == before_reading(manor(*cards), "newcomer", cards)
    return sum(map(len, before))


@pytest.mark.parametrize("cards", SWAPS)
def test_swapping_two_unread_cards_changes_no_choice_of_the_newcomer(cards):
    assert assert_makes_no_difference(cards) > 3 * GAMES


@pytest.mark.long
@pytest.mark.parametrize("cards", list(combinations(FACES, 2)))
def test_that_holds_for_every_two_cards(cards):
    assert assert_makes_no_difference(cards) > GAMES


@pytest.mark.long
def test_the_same_swap_changes_the_choices_of_the_veteran():
    cards = SWAPS[0]
    assert before_reading(manor(), "veteran", cards) != before_reading(
        manor(*cards), "veteran", cards
    )


FORK = """
    game "Fork"
    kind passage "Passage"
    track page: passage = start
    event you read {p: passage}:
        heading for p
    play:
        repeat:
            you read page
    passage start "Start":
        player_1 chooses way from left_door, right_door
        page = way
    passage left_door "Left":
        end with %s
    passage right_door "Right":
        end with %s
    ending safe "Safe":
        victory
    ending eaten "Eaten":
        defeat
"""


def test_a_passage_is_unread_until_it_is_turned_to():
    texts = [dedent(FORK) % ends for ends in (("safe", "eaten"), ("eaten", "safe"))]

    def doors(bot):
        return [
            [choices_until(text, bot, seed, lambda *_: False)[0] for seed in range(12)]
            for text in texts
        ]

    one, other = doors("newcomer")
    assert one == other and set(one) == {0, 1}
    assert doors("veteran") == [[0] * 12, [1] * 12]
