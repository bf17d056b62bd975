"""Figures, against games small enough to work out on paper, and against the interpreter."""

from collections import Counter
from functools import cache
from statistics import fmean, stdev

import pytest
from attrs import evolve

from rulewright.compiler.bots.bots import BotConfig, make_bot
from rulewright.compiler.graph.layout import WINNERS
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.session import Session, playable
from rulewright.compiler.simulate.batches import Job
from rulewright.compiler.simulate.executors import packed, play_packed
from rulewright.compiler.simulate.results import Rate
from rulewright.compiler.simulate.simulation import simulate
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall, compile_game
from support.messages import refused_with, suggesting
from support.programs import ROOT, compiled, sound

RAFFLE = """
    game "Raffle"
    players 2
    kind ticket is a card "Ticket"
    ticket gold "Gold"
    ticket blank "Blank": copies 3
    ticket spare "Spare"
    zone drum: tickets, shuffled
        starts with tickets except spare
    zone table: tickets
    ending jackpot "Jackpot": victory
    ending nothing_won "Nothing": defeat
    ending riot "Riot": defeat
    challenge lucky "Draw the gold": gold is in table
    effect the crowd cheers:
        say "Hurrah"
        if spare is in table:
            end with riot
    effect the crowd riots:
        end with riot
    play:
        draw from drum to table as drawn
        if drawn is gold:
            the crowd cheers
            end with jackpot won by player_2
        end with nothing_won
"""

ROUGH = """
    game "Rough"
    track heat: 0 to 1
    play:
        player_1 chooses way from 1 to 4
        if way is 1:
            heat += 2
        repeat while way is 2:
            player_1 chooses step from 1 to 2
        player_1 wins
"""


@cache
def example(name):
    return compile_game(ROOT / "examples" / f"{name}.rules")


def figures(game, **options):
    game = compiled(game) if isinstance(game, str) else game
    sound(game)
    (run,) = simulate(game, **options).runs
    return run


def near(rate, chance):
    return abs(rate.rate - chance) < 4 * (chance * (1 - chance) / rate.games) ** 0.5


@pytest.mark.parametrize(
    ("count", "games", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_intervals_are_those_of_newcombes_table_for_the_score_method(count, games, low, high):
    rate = Rate(count, games)
    assert (round(rate.low, 4), round(rate.high, 4)) == (low, high)


def test_random_tic_tac_toe_has_its_known_chances():
    run = figures(example("tic_tac_toe"), games=100_000)
    assert near(run.wins[0], 737 / 1260) and near(run.wins[1], 121 / 420)
    assert near(run.no_winner, 8 / 63)
    assert (run.length.shortest, run.length.longest) == (5, 9)
    assert run.moves == sum(length * n for length, n in run.length.counts.items())


def test_endings_challenges_cards_and_rules_are_counted_by_game():
    run = figures(RAFFLE, games=4000)
    endings = {ending.name: ending.rate for ending in run.endings}
    gold = endings["jackpot"]
    assert near(gold, 1 / 4) and list(endings) == ["jackpot", "nothing_won", "riot"]
    assert run.wins == (Rate(0, 4000), gold) and endings["riot"].count == 0
    assert [(one.name, one.rate) for one in run.challenges] == [("lucky", gold)]
    assert {card.name: card.mattered for card in run.cards} == {
        "gold": gold,
        "blank": Rate(4000 - gold.count, 4000),
        "spare": Rate(0, 4000),
    }
    assert [(rule.name, rule.ran.count, rule.idle_lines) for rule in run.rules] == [
        ("the crowd cheers", gold.count, (18,)),
        ("the crowd riots", 0, ()),
        ("play", 4000, ()),
    ]


def test_a_rule_that_only_runs_deep_in_a_circle_is_counted():
    game = """
game "Echo"
track gold: 0 to 9
effect gain: gold += 1
after gain if gold < 3: gain
after gain if gold is 3:
    order 1
    gold += 1
    gain
play:
    gain
    end in a draw
"""
    assert [rule.ran.count for rule in figures(game, games=10).rules] == [10] * 4


def test_an_ending_that_hides_another_is_counted_apart():
    run = figures(ROUGH.replace("heat += 2", "end with won") + '    ending won "Mine"\n', games=40)
    assert len({ending.name for ending in run.endings if ending.rate.count}) == 2


def test_a_long_chain_of_things_travels_to_a_worker():
    cells = "".join(f"    cell c{number}\n" for number in range(400))
    links = ", ".join(f"c{number}" for number in range(400))
    text = f'game "Road"\nboard road of cells:\n{cells}    link {links}\nplay: player_1 wins\n'
    job = Job(playable(sound(compiled(text))), (BotConfig(), BotConfig()), 0, 10)
    assert play_packed(packed(job), range(3)).winners == {1: 3}


def test_faults_and_endless_games_are_no_wins_and_no_lengths():
    run = figures(ROUGH, games=2000, most_moves=50)
    (fault,) = run.faults
    assert near(fault.rate, 1 / 4) and near(run.unfinished, 1 / 4)
    assert run.wins[0].count == 2000 - fault.rate.count - run.unfinished.count
    assert run.length.counts == {1: run.wins[0].count}
    assert run.moves == 2000 + 49 * run.unfinished.count
    assert (fault.finding.span.line, fault.finding.lines[-1][-2:]) == (7, " 1")


def test_a_search_is_cut_short_too():
    endless = ROUGH.replace("way is 2", "way > 0").replace("+= 2", "= 1")
    run = figures(endless, games=2, bot="search:5", most_moves=7)
    assert (run.unfinished.count, run.moves, run.length) == (2, 14, None)


@pytest.mark.parametrize(
    ("name", "bots"),
    [
        ("pig", ("twenty", "random")),
        ("kuhn_poker", ("search:20", "random")),
        ("tic_tac_toe", ("random", "search:9")),
    ],
)
def test_the_interpreter_plays_the_same_games_with_the_same_bots(name, bots):
    graph = playable(example(name).program)
    machine, made = Machine(graph), [make_bot(graph, bot) for bot in bots]
    lengths, winners = [], Counter()
    for game in range(12):
        state, dice, choices, moves = machine.start(), Rng.for_game(3, game), 0, []
        while (status := machine.status(state)) != "ended":
            if status == "chance":
                moves.append(machine.advance_at_random(state, dice))
                continue
            moves.append(made[machine.seat(state) - 1](list(state), Rng(dice.state), moves))
            machine.make_move(state, moves[-1])
            dice.below(1)
            choices += 1
        lengths.append(choices)
        winners[state[WINNERS]] += 1
    run = figures(example(name), games=12, seed=3, seats=dict(enumerate(bots, 1)))
    assert [rate.count for rate in run.wins] == [winners[1], winners[2]]
    assert run.length.counts == Counter(lengths)
    assert run.length.median == sorted(lengths)[5]
    assert run.length.high == pytest.approx(fmean(lengths) + 1.96 * stdev(lengths) / 12**0.5, 1e-4)


def test_a_table_of_bots_plays_the_first_game_of_its_seed():
    session = Session(playable(example("connect_four").program), seed=5)
    bot = make_bot(session.graph, "search:30")
    session.run(lambda seat: bot)
    run = figures(example("connect_four"), games=1, seed=5, bot="search:30")
    assert run.moves == len(session.moves)


def test_what_follows_a_searched_choice_is_counted():
    text = RAFFLE.replace(
        "draw from drum to table as drawn", "player_2 chooses drawn from gold, spare"
    )
    run = figures(text, games=5, bot="search:20")
    assert run.wins[1].count == run.rules[0].ran.count == run.cards[0].chosen.count == 5


def test_search_beats_random_from_the_second_seat():
    run = figures(example("connect_four"), games=10, seats={2: "search"})
    assert run.wins[1].count == 10


def test_two_searches_draw_at_tic_tac_toe():
    assert figures(example("tic_tac_toe"), games=15, bot="search").no_winner.count == 15


def test_players_who_search_together_find_what_neither_could_alone():
    text = """
        game "Lock"
        players 2
        track code: 0 to 99999
        ending open "Open": victory
        ending shut "Shut": defeat
        play:
            repeat 2 times:
                for each player:
                    player chooses digit from 1 to 4
                    code = 10 * code + digit
            if code is 3142: end with open
            end with shut
    """
    assert near(figures(text, games=5000).wins[0], 1 / 256)
    run = figures(text, games=10, bot="search")
    assert run.together and run.wins[0].count == 10


def timeless(simulation):
    return [evolve(run, seconds=0) for run in simulation.runs]


def test_workers_give_the_same_figures():
    asked = {"games": 30, "seats": {1: "search:10:twenty"}, "sweep": ["goal=6,9"], "seed": 2}
    alone = timeless(simulate(example("pig"), **asked))
    assert timeless(simulate(example("pig"), jobs=2, **asked)) == alone
    assert timeless(simulate(example("pig"), **{**asked, "seed": 3})) != alone


def test_an_interrupted_run_is_its_first_games():
    def interrupt(played, total):
        if played > 50:
            raise KeyboardInterrupt

    stopped = simulate(example("tic_tac_toe"), games=10**9, progress=interrupt)
    assert stopped.stopped == "interrupted" and stopped.runs[0].games > 50
    assert timeless(stopped) == timeless(
        simulate(example("tic_tac_toe"), games=stopped.runs[0].games)
    )


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"games": 0}, Message("simulate.out-of-range", option="games", least=1)),
        ({"jobs": -1}, Message("simulate.out-of-range", option="jobs", least=1)),
        ({"bot": "twentty"}, suggesting("twenty")),
        ({"bot": "search:0"}, Message("play.bad-search-bot")),
        ({"bot": "search:5:6"}, Message("play.bad-search-bot")),
        (
            {"bot": "search:wise"},
            Message(
                "play.no-bot",
                name="wise",
                hint=Message("play.bots", names=["random", "search", "twenty"]),
            ),
        ),
        ({"seats": {3: "random"}}, Message("simulate.no-seat", seat=3)),
        ({"sweep": ["goal"]}, Message("simulate.form-of-sweep")),
        ({"sweep": ["goal=1..x"]}, Message("simulate.form-of-sweep")),
        ({"sweep": ["goal=1..1000000000"]}, Message("simulate.too-many-values", most=64)),
        ({"sweep": ["goal=1..40", "players=1..2"]}, Message("simulate.too-many-setups", count=80)),
        ({"sweep": ["goal=5", "goal=6"]}, Message("simulate.swept-twice")),
        ({"sweep": ["gaol=5..6"]}, suggesting("goal")),
        ({"sweep": ["players=two"]}, Message("simulate.not-players")),
        ({"sweep": ["players=2..3"]}, Message("setup.players-fixed", asked=3)),
        ({"compare": ["all"]}, Message("simulate.no-variant")),
        ({"compare": ["a+"]}, Message("simulate.form-of-comparison")),
    ],
)
def test_a_wrong_call_is_refused_before_play(options, said):
    with refused_with(WrongCall, said):
        simulate(example("pig"), progress=lambda *_: pytest.fail("it played"), **options)
