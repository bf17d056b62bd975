"""Saves of version 1 in which `shuffle` laid out a pile that is `in order`."""

import json
from random import Random

import pytest

from rulewright.compiler.lowering.game import lower
from rulewright.compiler.play.checksum import checksum
from rulewright.compiler.play.resume import resume
from rulewright.compiler.play.save_file import parse_record
from rulewright.compiler.play.session import Session
from support.generated_piles import pile_game
from support.programs import compiled

STACK = """\
game "Stack"
card ant "Ant"
card bee "Bee"
card cow "Cow"
card doe "Doe"
card elk "Elk"
zone deck "Deck": cards, shuffled, in order
    starts with cards
zone hand "Hand": cards
track spied "Spied": card
play:
    repeat 3 times:
        shuffle deck
        spied = item 2 of deck
        draw 2 from deck to hand
        player_1 chooses kept from hand
        move (hand except kept) to deck
        move kept under deck
        draw from deck to hand
        player_1 chooses lost from hand
        remove lost
    end in a draw
"""
# As the first release saved them, each with the cards that its log says left the game.
SAVES = [
    (3, [2, 5, 4, 3, 6, 1, 0, 6, 4, 3, 5, 0, 0, 4, 3, 5, 1, 0], "b79ccad4", {"ant", "elk", "bee"}),
    (4, [4, 2, 6, 3, 5, 1, 0, 4, 5, 3, 6, 0, 0, 3, 4, 6, 0, 0], "c05ceffb", {"ant", "doe", "cow"}),
]


def resumed(seed, moves, state, rules=STACK):
    setup = {"game": "game", "variants": [], "players": 1, "settings": {}, "seed": seed}
    saved = {"format": "rulewright-record", "version": 1, **setup, "moves": moves, "state": state}
    return resume(compiled(rules), parse_record(json.dumps(saved).encode()))


@pytest.mark.parametrize(("seed", "moves", "state", "removed"), SAVES)
def test_it_opens_whole_with_the_same_cards(seed, moves, state, removed):
    found = resumed(seed, moves, state)
    graph, session = found.session.graph, found.session
    assert (found.warning, found.whole, session.status) == (None, True, "ended")
    cards = graph.program.standard["card"].things
    assert {c.name for c in cards if not session.state[graph.layout.place.slot(c.id)]} == removed


def test_one_that_leads_elsewhere_is_not_passed_off_as_whole():
    seed, moves, _, _ = SAVES[0]
    assert resumed(seed, moves, "00000000").warning is not None


@pytest.mark.parametrize(("seed", "moves", "state", "removed"), SAVES)
def test_so_does_one_of_a_pile_that_only_a_rule_shuffles(seed, moves, state, removed):
    found = resumed(seed, moves, state, STACK.replace("shuffled", "face down"))
    assert (found.warning, found.whole, found.session.status) == (None, True, "ended")


@pytest.mark.parametrize("seed", range(8))
def test_any_game_with_laid_out_shuffles_is_played_again_to_the_same_end(seed, long):
    """Here the deck is never shuffled, since version 1 has no move for a look into it."""
    for number in range(seed, 200 if long else 8, 8):
        rules = pile_game(number, stacked=True)[0].replace("cards, shuffled", "cards, in order")
        rules = rules.replace("starts with a, b, c", "starts with a").replace("d, e", "b, c, d, e")
        program, dice = compiled(rules).program, Random(number)
        old = Session(lower(program, spread=frozenset(range(len(program.things)))), number)
        while old.status in ("choice", "chance"):
            is_choice = old.status == "choice"
            old.move(0 if is_choice else dice.choice(old.machine.outcomes(old.state)))
        found = resumed(number, old.moves, checksum(old.graph, old.state), rules)
        assert (found.warning, found.whole, found.session.status) == (None, True, "ended"), rules


def test_a_save_in_which_several_zones_were_shown_opens_and_names_that_fault():
    rules = 'game "Hands"\nplayers 2\ncard ant "Ant"\nzone hand for each player: cards, face down\n'
    rules += "play:\n    move ant to player_1.hand\n    show players.hand\n    end in a draw\n"
    saved = {"format": "rulewright-record", "version": 1, "game": "game", "variants": []}
    saved |= {"players": 2, "settings": {}, "seed": 0, "moves": [], "state": "00000000"}
    found = resume(compiled(rules), parse_record(json.dumps(saved).encode()))
    assert dict(found.warning.arguments)["fault"].key == "saves.corrected-zones"
