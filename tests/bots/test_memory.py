"""A seat keeps what it has seen, and its guesses agree with all that is public."""

from collections import Counter

import numpy as np
import pytest

from rulewright.compiler.bots.belief import Beliefs
from rulewright.compiler.bots.bots import make_bot
from rulewright.compiler.dataflow.hidden_information import Secrets
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.interpreter.zones import contents, seen_by
from rulewright.compiler.play.session import Session, playable
from rulewright.compiler.simulate.simulation import simulate
from rulewright.compiler.wasm.engine import Engine
from rulewright.dsl.driver import compile_game
from support.programs import ROOT, compiled, program, sound

COURT = """
game "Court"
players 2
kind role: one of a "A", b "B", c "C", d "D"
kind courtier is a card:
    role: role
courtier one "Card {role}" for each role
zone deck "Deck": courtiers, shuffled
    starts with courtiers
zone hand "Hand" for each player: courtiers, seen by owner
track told "Holds A or B": yes or no
play:
    %s
    player_1 chooses guess from roles
    if (first of player_2.hand).role is guess:
        %s
    %s
ending right "Right": victory
ending wrong "Wrong": defeat
"""
DEALT = "draw from deck to player_2.hand"
HELD = "(first of player_2.hand).role"
# What happens, and how many of the four cards the rival's may then be.
HISTORIES = {
    "nothing": ([DEALT], 4),
    "handed over": (
        ["draw from deck to player_1.hand", "swap player_1.hand with player_2.hand"],
        1,
    ),
    "turned back": ([DEALT, "show player_2.hand", "hide player_2.hand"], 1),
    "told": ([DEALT, f'tell player_1 "It is {{{HELD}}}."'], 1),
    "told to another": ([DEALT, f'tell player_2 "It is {{{HELD}}}."'], 4),
    "on a track": ([DEALT, f"told = {HELD} is in (a, b)"], 2),
    "once on a track": ([DEALT, f"told = {HELD} is in (a, b)", "told = no"], 2),
    "not what was put back": (
        [DEALT, "draw from deck to player_1.hand", "move player_1.hand to deck"],
        3,
    ),
}


def court(history, ends=("player_1 wins", "player_2 wins")):
    return COURT % ("\n    ".join(HISTORIES[history][0]), *ends)


def guesses(beliefs, session, count=64):
    rng, seats = Rng.for_game(session.seed).after(len(session.moves)), 1 << session.seat - 1
    state, generator = np.array(session.state, np.int32), np.random.default_rng(0)
    return beliefs.worlds(state, rng, session.moves, seats, count, generator).tolist()


def zone(graph, name):
    return next(thing.id for thing in graph.program.things if thing and thing.name == name)


@pytest.mark.parametrize("history", HISTORIES)
def test_a_seat_guesses_evenly_among_the_cards_that_it_cannot_rule_out(history):
    graph = playable(program(court(history)))
    beliefs, hand = Beliefs(Secrets(graph), Engine(graph)), zone(graph, "player_2.hand")
    for seed in range(4):
        session = Session(graph, seed)
        session.run()
        held = Counter(contents(graph, world, hand)[0] for world in guesses(beliefs, session, 96))
        assert contents(graph, session.state, hand)[0] in held
        assert len(held) == HISTORIES[history][1]
        assert max(held.values()) < 2 * 96 / len(held)


@pytest.mark.parametrize(
    ("bot", "ends"),
    [
        ("search:30", ("player_1 wins", "player_2 wins")),
        pytest.param("veteran", ("end with right", "end with wrong"), marks=pytest.mark.long),
    ],
)
def test_a_bot_names_the_card_that_it_handed_over(bot, ends):
    (run,) = simulate(compiled(court("handed over", ends)), games=20, seats={1: bot}).runs
    assert run.wins[0].count == 20


def test_a_number_that_few_guesses_hit_is_found_with_more():
    graph = playable(
        program("""
        game "Sums"
        track total "Total": 0 to 999
        play:
            secretly pick x at random from 0 to 9
            secretly pick y at random from 0 to 9
            secretly pick z at random from 0 to 9
            total = 100 * x + 10 * y + z
            player_1 chooses guess from 0 to 9
            if guess is x: player_1 wins
            end in a draw
        """)
    )
    bot = make_bot(graph, "search:40")
    for seed in range(4):
        session = Session(graph, seed)
        session.run(lambda seat: bot)
        assert session.moves[-1] == session.moves[0]


def test_no_guess_gives_a_player_the_suit_that_they_failed_to_follow():
    """A player who throws off must have no card of the suit that was led."""
    graph = playable(sound(compile_game(ROOT / "examples" / "hearts.rules")))
    suit = next(f for kind in graph.program.kinds for f in kind.fields if f.name == "suit")
    beliefs, machine = Beliefs(Secrets(graph), Engine(graph)), Machine(graph)
    hands = {seat: zone(graph, f"player_{seat}.hand") for seat in (1, 2, 3, 4)}
    session, trick, voids, tested, kinds = Session(graph, 3), [], set(), 0, set()
    session.run()
    while len(contents(graph, session.state, hands[1])) != 3:
        seat, choices = session.seat, machine.choices(session.state)
        if seat == 1 and any(void != 1 for void, _ in voids):
            for world in guesses(beliefs, session):
                assert contents(graph, world, hands[1]) == contents(graph, session.state, hands[1])
                for void, lacking in voids:
                    held = contents(graph, world, hands[void])
                    assert lacking not in map(suit.initial, held)
                kinds.add(tuple(world))
            tested += 1
        (card,) = choices[-1].picks
        session.move(len(choices) - 1)
        if seen_by(graph, session.state, card) == graph.everyone or len(trick) == 3:
            trick = [*trick, suit.initial(card)]
            voids |= {(seat, trick[0])} if trick[-1] != trick[0] else set()
            trick = trick if len(trick) < 4 else []
        session.run()
    assert tested >= 3 and len(kinds) > 20 * tested
