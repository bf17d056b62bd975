"""`rulewright test`: how examples run, what a failure says, and coverage."""

import json
from textwrap import dedent, indent

import pytest
from click.testing import CliRunner

from rulewright.compiler.checks.examples.suite import run_examples
from rulewright.compiler.cli import main
from rulewright.compiler.interpreter.events import Changed
from rulewright.dsl.diagnostics.diagnostic import render
from support.messages import shows
from support.programs import compiled, sound

SHOP = """\
game "Shop"
players 2 to 3
setting fee = 1
track purse: 0 to 9 = 3
kind ware:
    price: 0 to 9
    flag sold
ware nail:
    price: 1
ware rope:
    price: 2
die cube:
    faces 1, 2
condition the shop thrives:
    purse > 5
phase visit:
    player_2 chooses:
        option buy for w in wares "Buy {w}" fr "Acheter {w}":
            purse -= w.price
            w is now sold
        option gamble "Gamble":
            roll cube as luck
            purse += luck * fee
play:
    repeat:
        visit
always "Some money is left":
    purse > 0
"""


def result_of(lines):
    text = SHOP + 'example "Trial":\n' + indent(lines.replace("; ", "\n"), "    ")
    sound(game := compiled(text))
    suite = run_examples(game)
    (result,) = suite.results
    return result, result.failure and render(result.failure, suite.sources)


@pytest.mark.parametrize(
    "lines",
    [
        "when visit; choose buy rope; then purse is 1",
        "when visit; choose rope; then rope is sold",
        'when visit; choose "Buy Nail"; then purse is 2',
        'when visit; choose "acheter nail"; then purse is 2',
        "when visit; choose gamble; roll 2; then purse is 5",
        "roll 2; when visit; choose gamble; then purse is 5",
        "when visit; choose gamble; then purse > 3",
        "when visit; given purse = 9; then player_2 chooses; choose nail; then purse is 8",
        "with fee = 3; when visit; choose gamble; roll 2; then purse is 9",
        "with 3 players; then number of players is 3",
        "given purse = 1; when visit; choose nail; then purse is 0",
    ],
)
def test_an_example_that_is_true_passes(lines):
    assert result_of(lines)[1] is None


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("then purse is 4", ["purse is 3, but 4 was expected"]),
        ("then purse is 3 and purse < rope.price", ["less than 2 (rope.price) was expected"]),
        ("then not (purse is 3)", ["purse is 3"]),
        ("then rope is in (wares where price < 2)", ["rope is not in the list, which is nail"]),
        ("then number of wares is 3", ["the number of wares is 2 (nail, rope), but 3"]),
        ("then some ware is sold", ["true of none of nail, rope"]),
        ("then player_1 has won", ["player_1 has not won: the game is not over"]),
        ("then rope is face down", ["rope is seen by everybody"]),
        ("then the ending is not nothing", ["the ending is nothing"]),
        ("then nail is sold", ["nail is not sold"]),
        ("then every ware has price < 2", ["not true of rope", "rope.price is 2"]),
        ("then the shop thrives", ["shop thrives` does not hold", "purse is 3, but more than 5"]),
        ("when visit; then not offered buy", ["`buy nail`, `buy rope` is offered", "`gamble`"]),
        (
            'when visit; choose "Steal"',
            ["not offered", "player_2: `buy nail`, `buy rope`, `gamble`"],
        ),
        ("when visit; choose buy", ["could mean `buy nail`, `buy rope`"]),
        ("then not offered buy", ["nobody is to choose"]),
        ("when visit; then group chooses", ["player_2 is to choose, not the group"]),
        ("when visit; choose gamble; roll 3", ["cannot be 3", "come up as 1, 2"]),
        ("when visit; choose gamble; roll 1, 2", ["nothing was left to come up as 2"]),
        (
            "given purse = 1; when visit; choose rope",
            ["`purse` would become -1", "purse -= w.price"],
        ),
        ("when play begins; choose rope; choose nail", ["`always`", "Some money is left"]),
        ("when end in a draw; when visit", ["the game is over"]),
    ],
)
def test_a_failure_says_what_was_found(lines, said):
    result, message = result_of(lines)
    assert result.failure.span.line == SHOP.count("\n") + 1 + len(lines.split("; "))
    assert not [words for words in said if words not in message], message


def test_the_seed_settles_what_no_roll_does():
    def last_roll(seed):
        return result_of(f"with seed {seed}; when visit; choose gamble")[0].log[-1].move

    assert {last_roll(seed) for seed in range(6)} == {1, 2}


def test_the_log_has_what_each_line_did():
    result, _ = result_of("when visit; choose gamble; roll 2")
    changes = [(e.before, e.after) for e in result.log[-1].events if isinstance(e, Changed)]
    assert ([stretch.move for stretch in result.log], changes) == ([None, 2, 2], [(3, 5)])


@pytest.fixture
def project(tmp_path):
    files = {
        "base": """\
            ruleset "Base"
            track level: number
            effect climb:
                level += 1
                if level > 5:
                    level = 0
            props:
                effect prepare:
                    level = 2
            example "Climbing":
                given prepare
                when climb
                then level is 3
            """,
        "top": """\
            game "Top"
            use base
            override effect climb:
                level += 10
            variant steep:
                effect leap:
                    level += 100
            play:
                end in a draw
            example "Climbing fast":
                when climb
                then level is 10
            """,
    }
    for name, text in files.items():
        (tmp_path / f"{name}.rules").write_text(dedent(text))
    return tmp_path / "top.rules"


def run(*arguments):
    return CliRunner().invoke(main, ["test", *map(str, arguments)])


def test_a_module_is_tested_alone_and_every_written_step_is_counted(project):
    result = run(project, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["passed"], report["failed"]) == (0, 2, 0)
    assert report["coverage"] == 3 / 6
    assert [(step["rule"], step["line"]) for step in report["not_run"]] == [
        ("climb", 6),
        ("leap", 7),
        ("play", 9),
    ]


def test_the_steps_that_did_not_run_are_named(project):
    said = run(project).stdout
    assert "top.rules:7  leap" in said
    assert shows(said, "reports.passed", n=2)
    assert shows(said, "reports.coverage", percent=50, ran=3, steps=6)


def test_a_game_may_be_named_from_anywhere_and_keep_modules_in_folders(project, monkeypatch):
    (project.parent / "parts").mkdir()
    middle = 'ruleset "Middle"\nuse "../base.rules"\nexample "Start":\n    then level is 0\n'
    (project.parent / "parts" / "middle.rules").write_text(middle)
    project.write_text(project.read_text().replace("use base", 'use "parts/middle.rules"'))
    monkeypatch.chdir(project.parent / "parts")
    report = json.loads(run("../top.rules", "--json").stdout)
    assert (report["passed"], report["coverage"]) == (3, 3 / 6)


def test_examples_can_be_picked_out(project):
    assert json.loads(run(project, "--only", "FAST", "--json").stdout)["passed"] == 1
    assert run(project, "--only", "absent").exit_code == 2


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("then level is 11", "level is 10, but 11"),
        ("then levle is 10", "levle"),
        ("with variant flat", "flat"),
    ],
)
def test_a_failure_or_a_mistake_in_an_example_is_status_1(project, line, said):
    project.write_text(project.read_text().replace("then level is 10", line))
    result = run(project)
    assert result.exit_code == 1
    assert said in result.output
