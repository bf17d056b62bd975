"""A shuffled pile is shuffled, however it is read."""

import json
from collections import defaultdict
from fractions import Fraction
from itertools import permutations
from textwrap import indent

import numpy as np
import pytest
from attrs import evolve

from rulewright.compiler.bots.bots import make_searcher
from rulewright.compiler.graph.nodes import Branch, Say
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.interpreter.zones import contents, depth_of
from rulewright.compiler.solve.best_play import solve
from rulewright.compiler.solve.perfect_information import HasSecrets
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import Features
from support.agreement import WAITING, assert_agrees, graph_of, successors_of
from support.generated import program_text
from support.generated_piles import pile_game
from support.programs import compiled
from support.tables import Seated, rulewright, written

TABLE = """\
game "Table"
players 2
extend card:
    worth "Worth": 0 to 9
card ant "Ant": worth: 1
card bee "Bee": worth: 2
card cow "Cow": worth: 3
card doe "Doe": worth: 4
zone deck "Deck": cards, shuffled
    starts with cards
zone tray "Tray": cards
track total "Total": 0 to 99
"""
PACK = """\
game "Pack"
players 2
use playing_cards
zone deck "Deck": cards, shuffled
    starts with cards
zone hand "Hand" for each player: cards
"""
WAIT = 'player_2 chooses: option wait "Wait"\nend in a draw'


def rules_of(steps, things=TABLE):
    return f"{things}play:\n{indent(steps, '    ')}\n"


def seeds(quick, long):
    return [*range(quick), *(pytest.param(n, marks=pytest.mark.long) for n in range(quick, long))]


def last_states(graph):
    """The chance of each state in which a game of random choices ends."""
    machine, ends = Machine(graph), defaultdict(Fraction)
    states = {tuple(machine.start()): Fraction(1)}
    while states:
        following = defaultdict(Fraction)
        for state, chance in states.items():
            if machine.status(state) not in WAITING:
                assert machine.status(state) == "ended"
                ends[state] += chance
            ways = successors_of(machine, state)
            for _, weight, after in ways:
                following[tuple(after)] += chance * weight / sum(way[1] for way in ways)
        states = following
    return ends


@pytest.mark.parametrize("seed", seeds(10, 100))
def test_the_odds_are_those_of_a_pile_that_is_really_shuffled(seed):
    rules, expected = pile_game(seed, stacked=seed % 3 == 2)
    graph, scores = graph_of(rules), defaultdict(Fraction)
    (score,) = (v.offset for v in graph.layout.variables if v.name == "score")
    for state, chance in last_states(graph).items():
        scores[state[score]] += chance
    assert scores == expected, rules


@pytest.mark.parametrize("seed", seeds(2, 20))
def test_both_back_ends_look_alike(seed):
    assert_agrees(Engine(graph_of(pile_game(seed, stacked=seed % 2)[0]), Features()), seed)


@pytest.mark.parametrize("seed", seeds(1, 30))
def test_both_back_ends_agree_on_any_expression_over_a_pile(seed):
    rules = program_text(seed)
    assert "zone bag: gems, face down" in rules
    graph = graph_of(rules.replace("zone bag: gems, face down", "zone bag: gems, shuffled"))
    assert_agrees(Engine(graph, Features()), seed, most_moves=60)


def test_a_loop_may_be_entered_by_a_jump_as_that_of_a_look_is():
    steps = "pick n at random from 1 to 2\nif n is 1: total = 1\nrepeat until total > 3: total += 2"
    graph = graph_of(rules_of(f"{steps}\nend in a draw"))
    nodes = list(graph.nodes)
    at = next(at for at, node in enumerate(nodes) if isinstance(node, Branch))
    # A written loop begins with a mark, which the `if` is here made to jump over.
    mark = nodes[nodes[at].otherwise]
    assert isinstance(mark, Say)
    nodes[at] = evolve(nodes[at], otherwise=mark.next)
    assert_agrees(Engine(evolve(graph, nodes=tuple(nodes)), Features()), 0, games=4)


def odds_of(folder, rules):
    result = rulewright("odds", written(folder, rules), "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize("order", ["shuffled", "shuffled, in order", "face down, in order"])
def test_high_card(tmp_path, order):
    """Of the 51 other cards 3 tie, and half of the rest are lower: 24 in 51."""
    steps = """\
shuffle deck
for each player: move top of deck to player.hand
if (first of player_1.hand).rank.height > (first of player_2.hand).rank.height: player_1 wins
player_2 wins"""
    rules = rules_of(steps, PACK.replace("shuffled", order))
    assert odds_of(tmp_path, rules)["wins"] == ["8/17", "9/17"]


@pytest.mark.parametrize(
    ("step", "orders"),
    [
        ("do nothing", 1),
        ("show top of deck", 4),
        ("show deck", 24),
        ("show ant", 24),
        ("player_1 chooses c from deck", 24),
    ],
)
def test_a_shuffle_lays_out_only_cards_that_players_go_by_the_place_of(step, orders):
    things = TABLE.replace("shuffled", "face down, in order")
    assert len(last_states(graph_of(rules_of(f"shuffle deck\n{step}\n{WAIT}", things)))) == orders


def test_a_question_looks_when_its_steps_are_done(tmp_path):
    asked = """\
question pair "A pair":
    draw from deck to player_1.hand as drawn
    chance paired: (top of deck).rank is drawn.rank
"""
    (found,) = odds_of(tmp_path, rules_of("end in a draw", PACK) + asked)["questions"]
    assert found["measures"] == {"paired": "1/17"}


@pytest.mark.parametrize(
    ("step", "looked_at"),
    [
        ("total = (top of deck).worth", {1}),
        ("total = (item 3 of deck).worth", {1}),
        ("total = sum of (the first 2 of deck).worth", {2}),
        ("total = sum of (deck after the first 1).worth", {1}),
        ("total = sum of (deck after the first 3).worth", {1}),
        ("total = (first of (deck where worth > 2)).worth", {1, 2, 3}),
        ("total = (first of (deck where worth > 3)).worth", {0}),
        ("total = (the c in deck with the highest c.worth).worth", {0}),
        ("total = number of (the first 3 of deck)", {0}),
        ("if total > 0 and top of deck is ant: total = 1", {0}),
        ("for each c in deck:\n    if c.worth > 2: stop repeating", {1, 2, 3}),
    ],
)
def test_only_the_cards_that_an_answer_needs_are_settled(step, looked_at):
    graph = graph_of(rules_of(f"{step}\nend in a draw"))
    cards = graph.program.standard["card"].ids
    settled = {sum(depth_of(graph, end, card) > 0 for card in cards) for end in last_states(graph)}
    assert settled == looked_at


@pytest.mark.parametrize(
    "step",
    [
        "draw 2 from deck to tray\nmove tray to deck\nshuffle deck",
        "total = number of deck + sum of deck.worth",
        "for each c in deck: total += c.worth",
        "player_1 chooses c from deck",
        "move 1 ant from deck to tray",
        "swap deck with tray",
    ],
)
def test_a_game_that_never_looks_keeps_no_depths(step):
    assert graph_of(rules_of(f"{step}\nend in a draw")).layout.depth is None


def test_a_policy_turns_no_card_over():
    policy = "policy sly:\n    prefer wait by (top of deck).worth\n"
    assert graph_of(rules_of(WAIT) + policy).layout.depth is None


def peeked(*cards):
    """The game in which player 1 has been shown these top cards, and player 2 is to choose."""
    graph = graph_of(rules_of(f"show the first {len(cards)} of deck to player_1\n{WAIT}"))
    ids = {thing.name: thing.id for thing in graph.program.things[1:]}
    machine = Machine(graph)
    state = machine.start()
    for card in cards:
        machine.settle(state, ids[card])
    return graph, ids, state


def test_a_bot_knows_a_settled_card_only_if_it_has_seen_it():
    def guessed(seats, *cards):
        graph, ids, state = peeked(*cards)
        determinizer = make_searcher(graph, policies=False).determinizer
        worlds = determinizer.worlds(state, seats, 200, np.random.default_rng(0)).tolist()
        cards = contents(graph, state, ids["deck"])
        return [tuple(depth_of(graph, world, card) for card in cards) for world in worlds]

    assert set(guessed(0b01, "cow", "ant")) == {(2, 0, 1, 0)}
    blind = guessed(0b10, "cow", "ant")
    assert set(blind) == set(permutations((1, 2, 0, 0)))
    assert blind == guessed(0b10, "bee", "doe")


def test_the_table_and_the_log_show_a_peek_to_its_seat_alone():
    rules = rules_of(f"show the first 2 of deck to player_1\ndraw from deck to tray\n{WAIT}")
    for seed in range(3):
        game = Seated(rules, seed)
        first, second = (game.session.graph.program.thing(id).name for id in game.session.moves)
        first, second = first.title(), second.title()
        assert f"with {second} on top" in " ".join(game.table(0b01))
        assert f"Tray: {first}" in " ".join(game.table(0b10))
        assert second in " ".join(game.log(0b01))
        assert second not in " ".join(game.table(0b10) + game.log(0b10))


def test_no_card_is_drawn_on_top_of_a_pile_until_it_is_settled():
    assert "on top" not in " ".join(Seated(rules_of(f"show deck\n{WAIT}")).table(0b01))


GUESS = """\
player_1 chooses:
    option take "Take":
        if (top of deck).worth > 2: player_1 wins
    option skip "Skip":
        if (item 2 of deck).worth > 2: player_1 wins
player_2 wins"""


@pytest.mark.parametrize(
    ("look", "wins"),
    [("do nothing", 1 / 2), ("show top of deck", 5 / 6), ("show the first 2 of deck", 5 / 6)],
)
def test_best_play_uses_what_all_have_seen(look, wins):
    """With a look, the game is lost only if both cards are low: 2/4 times 1/3."""
    assert solve(compiled(rules_of(f"{look}\n{GUESS}"))).wins[0] == pytest.approx(wins)


@pytest.mark.parametrize(
    "look",
    [
        "show top of deck to player_2",
        "let unseen = top of deck",
        "show last of (deck while worth > 0)",
        "let both = the first 2 of deck\nshow last of both",
    ],
)
def test_best_play_is_refused_if_a_look_is_not_shown_to_all(look):
    with pytest.raises(HasSecrets):
        solve(compiled(rules_of(f"{look}\n{GUESS}")))
