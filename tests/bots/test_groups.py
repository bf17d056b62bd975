"""The two built-in groups, in games small enough to know the best play."""

from functools import cache
from textwrap import dedent

import pytest

from rulewright.compiler.bots.bots import make_bot, parse_bot
from rulewright.compiler.interpreter.machine import GUESS
from rulewright.compiler.play.session import Session, playable
from rulewright.compiler.simulate.simulation import simulate
from rulewright.dsl.driver import WrongCall, compile_game
from support.messages import refused
from support.programs import ROOT, compiled, program

VAULT = """
    scenario "The vault"
    use time_stories
    run_length = 22
    runs = 1
    first_location = street
    characteristic wits "Wits"
    receptacle thief "The thief":
        dice: 3 wits
    receptacle clerk "The clerk":
        dice: 3 wits
    token key "Key"
    resource coin "Coin":
        colour: yellow
    clue scrawl "A scrawl"
    puzzle dial "The dial":
        answer 427
        needs scrawl
    location street "The street":
        card A "Rain"
        card B "The locksmith":
            option "Buy the key":
                reader pays 2 coin
                gain key
        card C "The gutter":
            once
            on reading:
                reader gains 1 coin
    location bank "The bank":
        card A "Marble"
        card B "The till":
            once
            test wits: 2 neutral
            on success:
                reader gains 2 coin
        card C "The blotter":
            gives scrawl
        card D "The vault":
            sealed until key
            option "Turn the dial":
                if group solves dial:
                    end with rich
                else:
                    group loses 1 time
    ending rich "Rich":
        victory
"""


@cache
def seated(bot):
    graph = playable(program(VAULT))
    return graph, make_bot(graph, bot)


def played(bot, seed, moves=()):
    graph, choose = seated(bot)
    session = Session(graph, seed, moves)
    session.run(lambda seat: choose)
    return session


def ending(session):
    return session.graph.program.thing(session.state[1]).name


def test_a_newcomer_saves_goes_back_to_buy_and_reads_the_clue_before_it_answers():
    games = [played("newcomer", seed) for seed in range(6)]
    assert [ending(game) for game in games] == ["rich"] * 6
    assert not any(GUESS in game.moves for game in games)


def test_a_game_that_is_taken_up_again_goes_on_as_it_would_have():
    whole = played("newcomer", 1).moves
    played("newcomer", 2)
    assert played("newcomer", 1, whole[: len(whole) // 2]).moves == whole


def test_a_veteran_knows_the_answer_without_the_clue():
    (run,) = simulate(
        compiled(
            VAULT.replace('card C "The blotter":', 'card C "The blotter":\n            sealed')
        ),
        games=4,
        bot="veteran",
    ).runs
    assert run.wins[0].count == 4


@pytest.mark.long
def test_a_newcomer_never_solves_a_puzzle_whose_clue_it_cannot_read():
    text = VAULT.replace('card C "The blotter":', 'card C "The blotter":\n            sealed')
    assert simulate(compiled(text), games=20, bot="newcomer").runs[0].wins[0].count == 0


@pytest.mark.long
@pytest.mark.parametrize("bot", ["newcomer", "veteran"])
def test_workers_play_the_games_that_one_process_does(bot):
    one, two = (simulate(compiled(VAULT), games=12, bot=bot, jobs=n).runs[0] for n in (1, 2))
    assert (one.moves, one.length.counts) == (two.moves, two.length.counts)


CLIMB = """
    game "Climb"
    track height "Height": 0 to 99
    play:
        repeat 12 times:
            player_1 chooses step from 0 to 5
            height += step
            if height >= 58: player_1 wins
        end in a draw
"""


def test_a_group_climbs_toward_a_victory_that_random_play_never_finds():
    """Of the 6 ** 12 ways to play, 91 win."""
    assert simulate(compiled(CLIMB), games=3, bot="veteran").runs[0].wins[0].count == 3


def test_a_group_does_not_put_off_a_defeat_for_ever():
    text = """
        game "Corner"
        ending caught "Caught": defeat
        play:
            repeat:
                player_1 chooses:
                    option wait
                    option leave: end with caught
    """
    (run,) = simulate(compiled(text), games=1, bot="veteran", most_moves=200).runs
    assert not run.unfinished.count


def test_a_contest_has_no_groups():
    graph = playable(compile_game(ROOT / "examples" / "pig.rules").program)
    with refused(WrongCall, "play.group-in-a-contest", name="veteran"):
        parse_bot(graph, "veteran")


def test_a_policy_keeps_its_name_if_that_is_a_group_s():
    graph = playable(program(dedent(CLIMB) + 'policy veteran "Old":\n    prefer step by step\n'))
    assert parse_bot(graph, "veteran").policy == 0
