"""Proofs by the plot and by induction: never wrong, and worded in the designer's terms."""

from functools import cache
from itertools import product

import numpy as np
import pytest

from rulewright.compiler.checks.naming import amount_of
from rulewright.compiler.checks.proved.plots import Plots
from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.fixpoint import reach_of
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph.nodes import Set
from rulewright.compiler.induction.circuit import Circuit
from rulewright.compiler.induction.numbers import Arithmetic
from rulewright.compiler.induction.proofs import Induction
from rulewright.compiler.induction.solver import Solver
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.search.goals import goals_of
from rulewright.dsl.diagnostics.catalogue import LANGUAGE
from rulewright.dsl.program.arithmetic import OPERATORS
from support.generated_stories import figures_of, scenario
from support.programs import program
from support.proof_comparison import GENERATORS, METHODS, Case

SHED = """\
scenario "The shed"
use time_stories
runs = 2
run_length = {time}
first_location = quay
receptacle clerk "The clerk"
receptacle cook "The cook"
resource franc "Franc": colour: yellow
item crowbar "Crowbar"
location quay "The quay":
    card A "The quay"
    card B "The boat":
        once
        on reading: reader gains 2 franc
    card C "The porter":
        once
        on reading: reader gains 1 franc
    card D "The chandler":
        option "Buy the crowbar":
            reader pays {price}
            reader takes crowbar
            reveal yard
location yard "The yard":
    hidden
    red
    card A "The yard"
    card B "The shed":
        option "Force the door":
            requires reader carries crowbar
            end with inside
ending inside "Inside": victory
"""


def cause_in(text, timed=False):
    """The plot's cause for there being no victory, or none if it does not rule one out."""
    graph = lower(program(text))
    plots = Plots(Story(Bodies(graph.program), graph), reach_of(graph), 1)
    win = goals_of(graph, things=False)[0]
    return plots.cause(win) if plots.rules_out(win, timed) else None


@pytest.mark.parametrize("goods", ["franc", pytest.param("of any colour", marks=pytest.mark.long)])
def test_a_price_is_set_against_all_that_can_be_had_in_one_run(goods):
    assert cause_in(SHED.format(time=20, price=f"3 {goods}")) is None
    cause = cause_in(SHED.format(time=20, price=f"4 {goods}"))
    assert cause.span.line == 20
    assert dict(figures_of(cause.problem)) == {"price": 4, "had": 3}
    assert [related.span.line for related in cause.related] == [14, 17]


@pytest.mark.long
def test_a_price_on_a_line_that_the_ruleset_carries_out_is_blamed_at_that_line():
    bought = SHED[SHED.index('        option "Buy') : SHED.index("location yard")]
    text = SHED.replace(bought, "        sells crowbar for 4 franc\n").replace("    hidden\n", "")
    cause = cause_in(text.format(time=20))
    assert cause.span.line == 19
    assert dict(figures_of(cause.problem)) == {"price": 4, "had": 3}
    assert "`crowbar` costs 4" in str(cause.problem)


def test_too_little_time_is_blamed_on_the_length_of_a_run():
    """The trip takes at least 1, the red location 2 more, and nobody acts at 0."""
    cause = cause_in(SHED.format(time=3, price="3 franc"), timed=True)
    told = dict(dict(cause.problem.arguments)["cause"].arguments)
    assert (cause.span.line, told["has"]) == (4, 3)
    assert told["needed"] in (4, 5)  # In play it is 5: to walk to the chandler takes a time unit.
    assert cause_in(SHED.format(time=5, price="3 franc"), timed=True) is None


@pytest.mark.long
def test_time_is_blamed_even_if_no_budget_is_left_to_find_how_much_is_needed(monkeypatch):
    graph = lower(program(SHED.format(time=3, price="3 franc")))
    plots = Plots(Story(Bodies(graph.program), graph), reach_of(graph), 1)
    win = goals_of(graph, things=False)[0]
    assert plots.rules_out(win, timed=True)
    monkeypatch.setattr("rulewright.compiler.checks.proved.plots.WORK_A_QUESTION", 0)
    cause = plots.cause(win)
    told = dict(dict(cause.problem.arguments)["cause"].arguments)
    assert (cause.span.line, told["has"], told["needed"]) == (4, 3, 4)


@pytest.mark.long
def test_a_shortage_in_a_large_scenario_has_its_line_and_its_figures():
    for seed in range(20):
        story = scenario(seed, "shortage")
        cause = cause_in(story.text)
        assert cause.span.line in story.lines, seed
        assert story.figures.items() <= dict(figures_of(cause.problem)).items(), seed


@cache
def searched(generator, seed):
    return Case(generator, seed, most=400)


def answers_of(method, generator, seed):
    (case := searched(generator, seed)).random.seed(seed)
    return METHODS[method](case)


@pytest.mark.parametrize("method", METHODS)
def test_each_kind_of_proof_alone_agrees_with_exhaustive_search(method, long):
    games = [("adventures", seed) for seed in range(100 if long else 8)]
    games += [("whole language", seed) for seed in (range(50) if long else [1])]
    games += [("stories", 0)] * (method == "unrun_rules")
    games += [(name, seed) for name in GENERATORS for seed in range(100, 100 + 10 * long)]
    answers = [(game, *answer) for game in games for answer in answers_of(method, *game)]
    assert [game for game, _, is_wrong in answers if is_wrong] == []
    assert any(is_proved for _, is_proved, _ in answers)


VAULT = """\
game "The vault"
track coins: 0 to 9
track guard: 0 to 9
track rounds: 0 to 1000
effect take {{n: number}}:
    coins += n
    guard += n
play:
    repeat until rounds is 1000:
        rounds += 1
        player_1 chooses:
            option steal if coins {test} "Steal": take 2
            option rest "Rest":
                coins = 0
                guard = 0
    end in a draw
always "The guard counts every coin": guard is coins
"""


@pytest.mark.parametrize(("test", "is_safe"), [("<= 7", True), ("<= 8", False)])
def test_a_step_is_safe_by_its_callers_test_and_by_a_proved_claim(test, is_safe):
    """`guard` stays in range only because it equals `coins`, and 8 + 2 is too many."""
    graph = lower(program(VAULT.format(test=test)))
    breaches = [goal.condition for goal in goals_of(graph, things=False) if goal.sort == "breach"]
    samples = np.array([graph.initial], np.int32)
    story = Story(Bodies(graph.program), graph)
    induction = Induction(story, reach_of(graph), samples, breaches, 1)
    steps = [at for at, node in enumerate(graph.nodes) if isinstance(node, Set)]
    assert induction.no_fault_by_rules(steps) is not None
    assert induction.never_by_rules(0, closely=False) is None
    assert (induction.no_fault_by_rules(steps) is None) == is_safe


def is_win_ruled_out(text):
    graph = lower(program(text))
    plots = Plots(Story(Bodies(graph.program), graph), reach_of(graph), 1)
    return plots.rules_out(goals_of(graph, things=False)[0])


def test_one_loss_between_two_gains_leaves_a_gain():
    text = """\
    game "The bank"
    players 2
    ending out "Out": victory
    extend player:
        coins: 0 to 9 = 1
    play:
        player_1 chooses n from 0 to 1
        player_1.coins += n
        player_2.coins -= n
        player_1.coins += n
        player_1 chooses:
            option buy if player_1.coins >= 3 "Buy": end with out
            option rest "Rest"
        end in a draw
    """
    assert not is_win_ruled_out(text)


def test_a_pawn_that_is_put_back_after_all_have_left_is_there():
    text = """\
    game "The cellar"
    players 2
    kind room:
        one of hall, cellar, attic
    extend player:
        spot: room
    ending out "Out": victory
    effect everyone leaves:
        for each p in players: p.spot = nothing
    effect the cellar is cleared:
        requires some p in players where p.spot is cellar
        everyone leaves
        player_1.spot = cellar
    play:
        for each p in players:
            p chooses r from rooms
            p.spot = r
        player_1 chooses:
            option clear "Clear":
                the cellar is cleared
                if player_1.spot is cellar: end with out
            option rest "Rest"
        end in a draw
    """
    assert not is_win_ruled_out(text)


def test_an_amount_of_time_has_its_french_title_in_french():
    time = next(x for x in program(SHED.format(time=9, price="1 franc")).tracks if x.clock)
    assert str(amount_of(time, 75)) == "75 time"
    chosen = LANGUAGE.set("fr")
    try:
        assert str(amount_of(time, 75)) == "75 en «\u00a0Unités temporelles\u00a0»"
    finally:
        LANGUAGE.reset(chosen)


def test_a_thing_that_is_had_just_before_a_fault_is_not_ruled_out():
    assert not any(is_wrong for _, is_wrong in METHODS["plot"](Case("reactions", 1, most=200)))


def test_a_card_that_changes_nothing_of_the_plot_is_not_said_never_to_run():
    assert not any(is_wrong for _, is_wrong in METHODS["unrun_rules"](Case("stories", 0, most=400)))


def test_copies_whose_steps_depend_on_a_secret_can_be_reasoned_about():
    case = Case("no pieces", 661, most=50)
    assert not any(is_wrong for _, is_wrong in METHODS["plot"](case))


def test_a_choice_that_has_no_option_at_all_is_not_proved_safe():
    assert not any(is_wrong for _, is_wrong in METHODS["faults"](Case("adventures", 16)))


@pytest.mark.parametrize("operator", [one for one in OPERATORS if one not in ("and", "or")])
def test_a_circuit_can_give_what_an_operator_gives(operator):
    """For small numbers, wide ones, and those that wrap round. Where it is exact, only that."""
    ranges = [v.between(-2, 3), v.between(-40, 90), v.ANY]
    for left, right in product(ranges, repeat=2):
        numbers = Arithmetic(circuit := Circuit(100_000))
        (a, _), (b, _) = numbers.unknown(left), numbers.unknown(right)
        result, solver = numbers.operate(operator, a, b), Solver(circuit, 10**7)
        for x, y in product((*v.bounds(left), 1), (*v.bounds(right), 0)):
            given = [numbers.equals(a, x), numbers.equals(b, y)]
            is_right = numbers.equals(result, OPERATORS[operator](x, y))
            assert solver.can_hold([*given, is_right], 10**6), (x, y)
            if operator not in ("*", "/", "mod", "&", "|"):
                assert solver.can_hold([*given, -is_right], 10**6) is False, (x, y)
