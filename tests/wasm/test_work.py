"""Work between two choices is bounded, in both back ends alike."""

import pytest

from rulewright.compiler.dataflow import work, work_charges
from rulewright.compiler.dataflow.work_charges import charges_of
from rulewright.compiler.graph.layout import DETAIL, FAULT, FaultKind, Overrun
from rulewright.compiler.interpreter import execute, meter
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.log_entries import MOST_OF_ENDLESS
from rulewright.compiler.wasm import meter as wasm_meter
from rulewright.compiler.wasm.engine import Engine
from support.agreement import assert_agrees, graph_of
from support.generated import program_text
from support.messages import shows
from support.programs import ROOT
from support.tables import rulewright

HEAVY = "sum of (sum of (a * b * t for each b in 1 to 900000) for each a in 1 to 90000)"
DOUBLING_VALUES = ["value the x0 of {n: number}: n + t"] + [
    f"value the x{i + 1} of {{n: number}}: the x{i} of (n + 1) + the x{i} of (n + 2)"
    for i in range(40)
]
DOUBLING_CALLS = ["effect do0: t += 1"] + [
    f"effect do{i + 1}:\n    do{i}\n    do{i}" for i in range(40)
]


def game(*steps, rules=()):
    body = "".join(f"    {step}\n" for step in ("t = 1", *steps, "player_1 wins"))
    return graph_of("\n".join(['game "G"', "track t: number", *rules, f"play:\n{body}"]))


def start(graph):
    state = Machine(graph).start()
    assert Engine(graph).start().tolist() == [state]
    return state


ENDLESS = {
    "a value": ([f"t = {HEAVY}"], []),
    "a condition": ([f"if {HEAVY} > 0: t = 0"], []),
    "a text": ([f'say "{{{HEAVY}}}"'], []),
    "a choice": ([f"player_1 chooses n from (1 to 3 where it < {HEAVY})"], []),
    "a label": (["player_1 chooses:", f'    option go "{{{HEAVY}}}"'], []),
    "a chance": ([f"pick n at random from (1 to 3 where it < {HEAVY})"], []),
    "a range that play makes long": (["t = 2000000000", "t = sum of (1 to t)"], []),
    "a range within a range": (
        ["t = 900000", "t = sum of (sum of (1 to a) for each a in 800000 to t)"],
        [],
    ),
    "a range in a phrase": (
        ["t = the x of 2000000000"],
        ["value the x of {n: number}: sum of (b" + " + t * b" * 9 + " for each b in t to n)"],
    ),
    "values that use values": (["t = the x40 of t"], DOUBLING_VALUES),
}
# These must use up the whole budget, which takes the interpreter seconds.
SLOWLY_ENDLESS = {
    "loops": (["for each a in 1 to 90000:", "    for each b in 1 to 90000: t += 1"], []),
    "a list in a loop": (["repeat:", "    t += sum of (b * t for each b in 1 to 9000)"], []),
    "effects that use effects": (["do40"], DOUBLING_CALLS),
}


@pytest.mark.parametrize(
    ("steps", "rules"),
    [pytest.param(*case, id=name) for name, case in ENDLESS.items()]
    + [pytest.param(*c, id=name, marks=pytest.mark.long) for name, c in SLOWLY_ENDLESS.items()],
)
def test_hours_of_work_are_a_rule_fault(steps, rules):
    state = start(game(*steps, rules=rules))
    assert (state[FAULT], state[DETAIL]) == (FaultKind.ENDLESS_LOOP, Overrun.RULES)


@pytest.mark.parametrize("steps", [steps for steps, rules in SLOWLY_ENDLESS.values() if not rules])
def test_loops_within_loops_are_a_rule_fault_in_compiled_play(steps):
    assert Engine(game(*steps)).start()[0, DETAIL] == Overrun.RULES


def test_a_claim_that_would_take_hours_is_a_rule_fault():
    state = start(game(rules=[f'always "Heavy": {HEAVY} > 0']))
    assert (state[FAULT], state[DETAIL]) == (FaultKind.ENDLESS_LOOP, Overrun.CLAIMS)


@pytest.mark.parametrize(
    "step",
    [
        f"if t > 1 and {HEAVY} > 0: t = 0",
        f"t = {HEAVY} if t > 1 else 0",
        "t = sum of (sum of (1 to a) for each a in 1 to t + 9)",
    ],
)
def test_work_that_is_not_done_is_not_counted(step):
    assert start(game(step))[FAULT] == 0


def test_each_choice_begins_a_new_budget():
    graph = game(
        "repeat 12 times:",
        "    player_1 chooses n from 1 to 2",
        "    t = sum of (b * n for each b in t to t + 900000) mod 7",
    )
    played = Engine(graph).play([1])
    assert (played.fault[0], played.moves[0]) == (0, 12)


def test_a_small_game_counts_nothing():
    assert not charges_of(graph_of((ROOT / "examples" / "pig.rules").read_text("utf-8")))


def test_both_back_ends_count_alike_in_generated_games(monkeypatch, long):
    """With a tiny budget and grain, ordinary games follow every kind of plan, and overrun."""
    for module in (work, work_charges, meter, execute, wasm_meter):
        for name, value in (("MOST_WORK", 400), ("GRAIN", 12), ("PATIENCE", 1)):
            monkeypatch.setattr(module, name, value, raising=False)
    details = set()
    for seed in range(100 if long else 4):
        lasts = assert_agrees(Engine(graph_of(program_text(seed))), seed, games=3)
        details |= {(last[FAULT], last[DETAIL]) for last in lasts}
    assert (FaultKind.ENDLESS_LOOP, Overrun.RULES) in details


def test_a_line_of_an_example_that_would_take_hours_fails(tmp_path):
    text = f'ruleset "G"\ntrack t: number = 1\nexample "Heavy":\n    then {HEAVY} > 0\n'
    (tmp_path / "heavy.rules").write_text(text)
    result = rulewright("test", tmp_path / "heavy.rules")
    assert result.exit_code == 1
    assert shows(result.output, "work.example", most=20_000_000)


def test_play_and_simulate_give_up_on_calls_that_double(tmp_path, monkeypatch):
    for module in (work, work_charges, meter, execute, wasm_meter):
        monkeypatch.setattr(module, "MOST_WORK", 40_000, raising=False)
    lines = [
        'game "G"',
        "track t: number",
        *DOUBLING_CALLS,
        "play:",
        "    do40",
        "    end in a draw",
    ]
    (tmp_path / "g.rules").write_text("\n".join(lines))
    played = rulewright("play", tmp_path / "g.rules")
    assert played.exit_code == 1 and "rule-fault" in played.output
    assert len(played.output.splitlines()) < MOST_OF_ENDLESS + 100
    simulated = rulewright("simulate", tmp_path / "g.rules", "--jobs", "1")
    assert simulated.exit_code == 1 and "G: 100 games" in simulated.output
