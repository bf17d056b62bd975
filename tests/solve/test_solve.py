"""Best play and counts, against published figures and slower ways of working them out."""

import json
from collections import Counter
from textwrap import indent

import pytest

from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.solve import state_graph, value_iteration
from rulewright.compiler.solve.best_play import solve
from rulewright.compiler.solve.perfect_information import HasSecrets
from rulewright.compiler.solve.perft import count
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import compile_game
from support import mazes
from support.agreement import successors_of
from support.messages import refused, shows
from support.programs import ROOT, compiled, sound
from support.tables import rulewright, written

EXAMPLES = ROOT / "examples"


def answer(game, *arguments):
    result = rulewright("solve", EXAMPLES / f"{game}.rules", *arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_tic_tac_toe_is_a_draw():
    found = answer("tic_tac_toe")
    assert (found["wins"], found["states"], len(found["openings"])) == ([0, 0], 5478, 9)


@pytest.mark.parametrize(
    ("ending", "games"),
    [("p is player_1", 131_184), ("p is player_2", 77_904), ("no", 0)],
    ids=["first", "second", "all"],
)
def test_the_games_of_tic_tac_toe(ending, games):
    """A game that is made to linger once it is won adds one path at a depth that no other has."""
    rules = (EXAMPLES / "tic_tac_toe.rules").read_text().partition("example")[0]
    lingering = f"if {ending}:\n            repeat: p chooses again from 1 to 1\n        p wins"
    found = count(compiled(rules.replace("p wins", lingering)), 10)
    assert found.paths[10] == games
    if not games:
        # Each path either ends, or goes on into every free square.
        ended = [paths - found.paths[d + 1] // (9 - d) for d, paths in enumerate(found.paths[:9])]
        assert sum(ended) + found.paths[9] == 255_168 == 131_184 + 77_904 + 46_080
        assert sum(found.positions) == found.states == 5478


def test_connect_four_by_depth():
    found = answer("connect_four", "--depth", 8)
    assert found["positions"] == [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275]
    assert found["paths"] == [1, 7, 49, 343, 2401, 16807, 117649, 823536, 5673234]


@pytest.mark.parametrize(
    ("goal", "chance"),
    [(10, 0.7094243), (20, 0.6155585), pytest.param(100, 0.5305927, marks=pytest.mark.long)],
)
def test_pig(goal, chance):
    found = answer("pig", "--set", f"goal={goal}")
    assert found["wins"] == pytest.approx([chance, 1 - chance], abs=1e-7)
    assert [(each["label"], each["best"]) for each in found["openings"]] == [
        ("Roll", True),
        ("Hold", False),
    ]


@pytest.mark.parametrize("seed", range(25))
def test_any_cycles_give_what_trying_every_plan_gives(seed):
    rooms = mazes.maze(seed)
    expected = [float(mazes.best_chance(rooms, seat)) for seat in (1, 2)]
    assert solve(compiled(mazes.rules_of(rooms))).wins == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("game", "depth"), [("kuhn_poker", 6), ("pig", 7), ("breakthrough", 2)])
def test_counts_are_those_of_the_interpreter(game, depth, monkeypatch):
    monkeypatch.setattr(state_graph, "BATCH_BYTES", 500)
    found = count(rules := compile_game(EXAMPLES / f"{game}.rules"), depth)
    machine = Machine(lower(rules.program))
    level = Counter([tuple(machine.start())])
    for positions, paths in zip(found.positions, found.paths, strict=True):
        assert (positions, paths) == (len(level), level.total())
        before, level = level, Counter()
        for state, ways in before.items() if paths != found.paths[-1] else ():
            for *_, after in successors_of(machine, list(state)):
                level[tuple(after)] += ways


def test_paths_are_counted_past_64_bits():
    game = compiled('game "Dither"\nplay:\n    repeat: player_1 chooses x from 1 to 3\n')
    assert count(game, 50).paths[-1] == 3**50


TABLE = """\
game "Table"
players {players}
kind door is a card:
    one of oak, ash, elm
zone bag: doors, shuffled
    starts with doors
zone pile: doors, in order, face down
zone heap: doors, face down
zone open: doors
zone hand for each player: doors, seen by owner
die coin:
    faces 0, 1
ending out "Out":
    victory
ending shut "Shut":
    defeat
play:
"""


def game_of(steps, players=2):
    sound(game := compiled(TABLE.format(players=players) + indent(steps, "    ")))
    return game


GUESS = "\nplayer_1 chooses guess from 0 to 1\nif guess is 1: player_1 wins\nplayer_2 wins"


@pytest.mark.parametrize(
    "steps",
    [
        "draw from bag to player_2.hand",
        "draw from bag to heap",
        "move oak to player_2.hand",
        "move doors to pile\nshuffle pile\nplayer_2 chooses way from pile",
        "secretly roll coin as side",
        "player_2 secretly chooses side from 0 to 1",
        "player_2 chooses way from bag",
        "pick prize at random from bag",
    ],
)
def test_a_game_with_a_secret_is_refused(steps):
    game = game_of(steps + GUESS)
    with refused(HasSecrets, "solve.has-secrets", file=game.program.root.span.file):
        solve(game)


def test_a_secret_field_is_refused():
    text = TABLE.format(players=2).replace("play:", "track bid: 0 to 1, secret\nplay: end with out")
    with refused(HasSecrets, "solve.secret-field", name="bid"):
        solve(compiled(text))


@pytest.mark.parametrize(
    "steps",
    [
        "draw from bag to open as found",
        "draw from bag to open as found\nmove found to bag",
        "pick found at random from bag\nmove found to open",
        "move doors to pile\nshuffle pile\ndraw from pile to open as found",
    ],
)
def test_a_shuffled_pile_is_no_secret(steps):
    guessed = "player_1 chooses n from 1 to 2\n"
    won = "\nif found is oak or (n is 2 and found is ash): player_1 wins\nplayer_2 wins"
    assert solve(game_of(guessed + steps + won)).wins == pytest.approx([2 / 3, 1 / 3])


def test_players_who_win_together_help_each_other():
    steps = "player_2 chooses a from 0 to 1\ngroup chooses b from 0 to 1\nroll coin as c\n"
    steps += "if a + b + c is 3: end with out\nend with shut"
    assert solve(game_of(steps, 3)).wins == (0.5, 0.5, 0.5)


def test_a_kingmaker_leaves_nobody_sure():
    steps = "player_3 chooses friend from player_1, player_2\nfriend wins"
    assert solve(game_of(steps, 3)).wins == (0, 0, 0)


def test_it_stops_at_each_budget(monkeypatch):
    def refusal(*arguments):
        result = rulewright("solve", EXAMPLES / "pig.rules", "--set", "goal=10", *arguments)
        assert result.exit_code == 2
        return result.stderr

    assert shows(
        refusal("--states", 100),
        "solve.too-large",
        reason=Message("solve.too-many-states", most=100),
    )
    assert shows(
        refusal("--depth", 9, "--states", 3),
        "solve.too-deep",
        depth=1,
        reason=Message("solve.too-many-positions", most=3),
    )
    monkeypatch.setattr(value_iteration, "MOVES_A_CALL", 0)
    monkeypatch.setattr(value_iteration, "MOST_CALLS", 2)
    assert shows(refusal(), "solve.not-converged")
    monkeypatch.setattr(state_graph, "MOST_BYTES", 100)
    assert shows(refusal(), "solve.too-much-memory")


PATIENCE = """game "Patience"
die d: faces 1, 2, 3, 4, 5, 6
ending good "Good": victory
ending bad "Bad": defeat
play:
    repeat:
        player_1 chooses:
            option flip "Gamble":
                roll d as x
                if x > 3: end with good
                end with bad
            option try "Try for all sixes, at no risk":
                roll {dice} d as total
                if total is {dice} * 6:
                    roll d as x
                    if x <= {prize}: end with good
                    end with bad
"""


@pytest.mark.parametrize(("dice", "prize"), [(18, 6), (30, 6), (4, 5), (18, 2)])
def test_a_long_shot_that_may_be_tried_for_ever_counts_in_full(dice, prize):
    found = solve(compiled(PATIENCE.format(dice=dice, prize=prize)))
    assert found.wins[0] == pytest.approx(max(1 / 2, prize / 6), abs=1e-9)


@pytest.mark.parametrize("dice", [18, 30])
def test_values_that_only_seem_to_be_at_rest_are_no_answer(dice, monkeypatch):
    monkeypatch.setattr(value_iteration, "MOVES_A_CALL", 1_000_000)
    with pytest.raises(value_iteration.NotConverged):
        solve(compiled(PATIENCE.format(dice=dice, prize=5)))


@pytest.mark.parametrize("depth", [[], ["--depth", 3]], ids=["solving", "counting"])
def test_a_rule_fault_is_reported_with_its_moves(tmp_path, depth):
    text = TABLE.format(players=2) + "    player_1 chooses n from 1 to 2\n    requires n is 1\n"
    result = rulewright("solve", written(tmp_path, text + "    end with out\n"), *depth)
    assert result.exit_code == 1
    assert shows(result.stderr, "faults.requirement")
    assert "1. Player 1 chooses" in result.stderr


def test_the_answers_in_words():
    pig = rulewright("solve", EXAMPLES / "pig.rules", "--set", "goal=10").stdout
    assert "Player 1 can win 70.9424" in pig
    counted = rulewright("solve", EXAMPLES / "tic_tac_toe.rules", "--depth", 4).stdout
    assert counted.splitlines()[5].split() == ["4", "756", "3,024"]
