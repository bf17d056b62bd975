"""All commands share their help, their exit statuses and their way of refusing."""

import json
import os
import signal
import subprocess
import sys

import pytest

from rulewright.compiler.cli import COMMANDS
from support.messages import shows
from support.tables import PARLOUR, rulewright, written

PROGRAM = [sys.executable, "-m", "rulewright.compiler.cli"]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(name):
    result = rulewright(name, "--help")
    assert (result.exit_code, result.stdout.split()[:3]) == (0, ["Usage:", "rulewright", name])


def test_starting_up_imports_no_command_and_no_heavy_library():
    code = "import sys, rulewright.compiler.cli; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "click" in loaded
    assert not loaded & {"lark", "numpy", "typst", "rich", "rulewright.compiler.cli.check"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chek"], "did you mean `check`?"),
        (["test"], "GAME"),
        (["test", "nowhere.rules"], "nowhere.rules"),
        (["test", "duel", "--set", "goal"], "NAME=VALUE"),
        (["test", "duel", "--players", "many"], "many"),
    ],
)
def test_a_wrong_call_is_status_2_and_still_one_json_object(arguments, cause):
    result = rulewright(*arguments, "--json")
    assert result.exit_code == 2
    assert cause in json.loads(result.stdout)["error"]
    assert cause in result.stderr


def test_an_error_in_the_rules_is_status_1_with_its_place(tmp_path):
    game = written(tmp_path, 'game "G"\nplay:\n    end with nowhere\n')
    result = rulewright("test", game, "--json")
    (finding,) = json.loads(result.stdout)["findings"]
    assert (result.exit_code, finding["severity"], finding["line"]) == (1, "error", 3)
    assert "end with nowhere" in result.stderr


def test_any_console_encoding_will_do(tmp_path):
    game = written(tmp_path, PARLOUR.replace("Le Salon", "Cœur brisé ♥ 龍"))
    done = subprocess.run(
        [*PROGRAM, "play", game, "--lang", "fr"],
        input=b"\xff\xfe\n",
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii", "LC_ALL": "C"},
    )
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, b"Coeur brise H ?")


@pytest.mark.parametrize(("cut", "status"), [("interrupt", 130), ("pipe", 141)])
def test_being_cut_off_leaves_no_traceback(tmp_path, cut, status):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*PROGRAM, "play", written(tmp_path)],
        **pipes,
    ) as process:
        next(line for line in process.stdout if b"Gamble" in line)
        if cut == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            os.write(process.stdin.fileno(), b"table\n")
        assert process.wait(60) == status
        assert b"Traceback" not in process.stderr.read()


@pytest.mark.parametrize("name", ["play", "simulate", "solve"])
def test_a_ruleset_that_needs_a_scenario_is_not_played_alone(name):
    result = rulewright(name, "time_stories")
    assert result.exit_code == 2
    assert shows(result.stderr, "faults.not-alone")
