"""`rulewright simulate`, and the files that it writes."""

import csv
import json
import os
import pty
import re
import signal
import subprocess
import sys
from html import unescape

import pytest
from click.testing import CliRunner

from rulewright.compiler.cli import main
from rulewright.dsl.diagnostics.message import Message
from support.messages import shows
from support.programs import ROOT

TITLE = "=1+1;@SUM(A1) <script>alert(1)</script> [red]é"
DARTS = f"""game "<b>Darts</b>"
players 1 to 3
setting par: 0 to 5 = 2
die dart:
    faces 1, 2, 3, 4
ending hit "{TITLE}": victory
ending miss "-Miss" fr "Raté": defeat
card unused "+Spare"
variant easy "Easy":
    excludes hard
    par += 2
variant hard "Hard":
    par -= 2
variant wild "Wild":
    after the throw: end with nothing
effect the throw:
    say "Whoosh"
play:
    the throw
    for each player:
        player chooses aim from 1 to 2
    roll dart as score
    if score <= par: end with hit
    end with miss
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "darts.rules").write_text(DARTS, "utf-8")

    def run(arguments, status=0):
        result = CliRunner().invoke(main, ["simulate", "darts.rules", *arguments.split()])
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    return run


def test_json_has_the_fixed_keys(run):
    found = run("--games 50 --players 2 --set par=4 --json")
    assert (found["games"], found["moves"], found["wins"]) == (50, 150, [50, 50])
    assert found["endings"] == {"hit": 50, "miss": 0} and 0 < found["seconds"] < 60
    assert found["win_rates"][0]["high"] == 1 and found["stopped"] is None


def test_the_terminal_has_rates_and_what_never_mattered(run):
    said = run("--games 20 --players 2 --variant easy --lang fr").replace("\u00a0", " ")
    assert "20 parties, 2 joueurs, variante easy, jouées par random, graine 0" in said
    assert re.search(r"Gagnées +20 +100,0 % +\(83,9 % à 100,0 %\)", said)
    assert re.search(r"Raté +0 +0,0 % +\(0,0 % à 16,1 %\)", said)
    assert "toujours 2 choix" in said and "jamais compté\n  +Spare (unused)" in said


def test_sweeps_combine(run):
    found = run("--games 10 --sweep players=1..2 --sweep par=0,4 --json")
    assert {one["setup"]: one["wins"] for one in found["runs"]} == {
        "players=1, par=0": [0],
        "players=1, par=4": [10],
        "players=2, par=0": [0, 0],
        "players=2, par=4": [10, 10],
    }
    assert (found["games"], found["wins"], found["endings"]["hit"]) == (40, [20, 10], 20)


def test_variants_stand_beside_the_game_as_it_is(run):
    plain = run("--games 40 --json")["wins"]
    found = run("--games 40 --compare easy,hard --json")["runs"]
    assert [(one["setup"], one["wins"]) for one in found] == [
        (str(Message("figures.as-it-stands")), plain),
        ("easy", [40]),
        ("hard", [0]),
    ]


def test_a_bare_comparison_takes_each_variant_that_fits_and_a_fault_is_an_error(run):
    found = run("--games 10 --variant hard --compare --json", status=1)["runs"]
    assert [one["variants"] for one in found] == [["hard"], ["hard", "wild"]]
    assert [(fault["line"], fault["count"]) for fault in found[1]["faults"]] == [(15, 10)]
    said = run("--games 10 --variant wild --report faulty.html", status=1)
    assert (
        re.search(rf"{Message('figures.rule-fault')} +10 +100.0%", said)
        and "darts.rules:15" in said
    )


def test_no_text_is_a_formula_in_the_sheet(run, tmp_path):
    run("--games 10 --sweep par=0,4 --csv out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = file.readlines()
    for separator in ",;":
        cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    hits = [row for row in csv.DictReader(lines) if row["name"] == "hit"]
    assert [(row["setup"], row["count"], row["value"]) for row in hits] == [
        ("par=0", "0", "0"),
        ("par=4", "10", "1"),
    ]
    assert hits[0]["title"].replace("'", "") == TITLE


@pytest.mark.parametrize("arguments", ["", "--sweep par=0..4", "--compare easy"])
def test_the_report_keeps_text_as_text_and_fetches_nothing(run, tmp_path, arguments):
    run(f"--games 10 --report out.html {arguments}")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert TITLE in unescape(page) and "<script" not in page and "<b>Darts" not in page
    assert not re.search(r'(src|href)=(?!"data:)|url\(|@import', page)
    assert "<rect" in page and ("<polyline" in page) == ("sweep" in arguments)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--csv darts.rules", "should end in .csv"),
        ("--csv darts.rules/out.csv", "darts.rules is not a folder"),
        ("--report out.pdf", "should end in .html"),
        ("--bot 0=random", "a seat's number"),
        ("--bot random --bot search", "write --bot 1=random --bot 2=search"),
        ("--jobs 2 --cluster tcp://127.0.0.1:1", "cannot go with --cluster"),
        ("--compare eazy", "no variant `eazy`"),
        ("--sweep par=4..6", "`par` cannot be set to that"),
    ],
)
def test_a_wrong_call(run, arguments, words):
    assert words in run(f"{arguments} --json", status=2)["error"]


def test_ctrl_c_at_a_terminal_keeps_what_the_workers_played(tmp_path):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "rulewright.compiler.cli", "simulate", "--json", "--jobs", "2"]
    command += [ROOT / "examples" / "tic_tac_toe.rules", "--games", "100000000000"]
    process = subprocess.Popen(
        [*command, "--csv", tmp_path / "kept.csv"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        start_new_session=True,
    )
    os.close(terminal)
    try:
        shown = b""
        while b"Playing" not in shown:
            shown += os.read(screen, 4096)
        os.killpg(process.pid, signal.SIGINT)
        found = json.loads(process.communicate(timeout=60)[0])
        shown += os.read(screen, 65536)
    finally:
        process.kill()
        os.close(screen)
    assert process.returncode == 130 and b"Traceback" not in shown
    assert found["stopped"] == "interrupted"
    assert sum(found["endings"].values()) == found["games"] > 0
    assert f",{found['games']}," in (tmp_path / "kept.csv").read_text("utf-8")


def test_the_terminal_lists_a_games_own_rules_and_the_report_all(run, tmp_path):
    (tmp_path / "pub.rules").write_text('game "Pub"\nuse darts\neffect last orders: say "Time"\n')
    (tmp_path / "darts.rules").write_text(DARTS + 'effect a toast: say "Cheers"\n', "utf-8")
    said = CliRunner().invoke(main, ["simulate", "pub.rules", "--report", "pub.html"]).stdout
    page = (tmp_path / "pub.html").read_text("utf-8")
    assert ("last orders" in said, "a toast" in said) == (True, False)
    assert page.index("last orders") < page.index("a toast")
    assert shows(said, "figures.at-random")
