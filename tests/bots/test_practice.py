"""How a group learns a game that is no story, and what it may go by."""

import pytest

from rulewright.compiler.bots.branch_distance import with_nearness
from rulewright.compiler.bots.cues import with_cues
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.session import playable
from rulewright.compiler.simulate.simulation import simulate
from rulewright.dsl.driver import compile_game
from rulewright.dsl.program.claims import Setup
from support.programs import program

TUG = """
    game "Tug"
    players 2 to 2
    kind weight is a card "Weight":
        pull: number
    weight light "Light":
        pull: 1
    weight middling "Middling":
        pull: 2
    weight heavy "Heavy":
        pull: 4
    zone deck "Deck": weights, shuffled
        starts with weights
    zone hand "Hand" for each player: weights, seen by owner
    ending across "Across": victory
    ending stuck "Stuck": defeat
    track tries "Tries": 0 to 1
    effect the rope is pulled:
        if sum of player_1.hand.pull + sum of player_2.hand.pull >= 6:
            if tries is 1: end with across
    play:
        for each p in players: draw 1 from deck to p.hand
        for each p in players:
            p chooses effort from 0 to 1
            tries = effort
        the rope is pulled
        end with stuck
"""
PULLS = {"light": 1, "middling": 2, "heavy": 4}


@pytest.mark.parametrize("seed", range(4))
def test_cues_tell_a_seat_of_its_own_cards_and_only_how_many_the_others_hold(seed):
    nearness = with_nearness(playable(program(TUG)).plain or playable(program(TUG)))
    graph, cues = with_cues(nearness.graph, nearness.margins)
    machine, rng, seats = Machine(graph), Rng.for_game(seed), []
    state = machine.start()
    while machine.status(state) != "ended":
        if machine.status(state) == "choice":
            seats.append(seat := machine.seat(state))
            player = graph.program.players[seat - 1]
            (hand,) = (z for z in graph.layout.zones.values() if z.thing.parent is player)
            own = PULLS[graph.program.thing(state[hand.start]).name]
            assert {cue.name: state[cue.slot] for cue in cues} == {
                "the rope is pulled 0": 6 - own,
                "own hand": 1,
                "all hand": 2,
                "pull in hand": own,
            }
        machine.advance_at_random(state, rng)
    assert seats == [1, 2]


@pytest.mark.long
def test_a_veteran_practises_a_long_game_until_it_beats_the_game_s_own_policy():
    game = compile_game("cluckthulhu", Setup(players=1))
    veteran, policy = (
        simulate(game, games=200, bot=bot).runs[0].wins[0].rate
        for bot in ("veteran", "investigator")
    )
    assert veteran > policy + 0.1
