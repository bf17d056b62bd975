"""`check` and the story map, as a designer calls them."""

import json
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from rulewright.compiler.checks.driver import check_game
from rulewright.compiler.checks.setups import other_setups
from rulewright.compiler.cli import main
from rulewright.dsl.program.claims import Setup
from support.messages import shows
from support.programs import SAMPLES, program

GATEHOUSE = """
token day_pass "Pass"
location gatehouse "The gatehouse":
    card A "The arch":
        on reading: gain day_pass
    card B "The gate":
        option "Show the pass":
            spend day_pass
            reveal vault
        option "Bribe the guard":
            reader pays 2 of any colour
            reveal vault
location vault "The vault":
    hidden
    card A "The dark"
"""
GAME = """\
game "Dice"
players 2 to 4
track score "Score": 0 to 9
die bone "Die": faces 1, 2, 3
play:
    for each player:
        roll bone as pips
        score += pips
    player_1 wins
"""


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)), input="")


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dice.rules").write_text(GAME, "utf-8")
    return "dice.rules"


def test_a_finding_is_told_with_its_set_up_and_its_game(game, few_games):
    result = run("check", game, "--jobs", 1)
    assert result.exit_code == 1
    assert "error[rule-fault]" in result.stdout
    assert shows(result.stdout, "faults.out-of-range", name="score")
    assert "with --players 4" in result.stdout and "Die: 3." in result.stdout
    assert result.stderr == ""


def test_a_set_up_that_is_named_is_the_only_one(game, few_games):
    result = run("check", game, "--players", 3, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["findings"], report["setups"]) == (0, [], 1)
    assert {claim["verdict"] for claim in report["claims"]} == {"proved"}


def test_traces_replay_and_paste(game, few_games, tmp_path):
    report = json.loads(run("check", game, "--jobs", 1, "--traces", "out", "--json").stdout)
    (finding,) = report["findings"]
    assert (finding["code"], finding["line"], finding["column"]) == ("rule-fault", 8, 9)
    (tmp_path / "from_json.json").write_text(json.dumps(finding["trace"]), "utf-8")
    for record in ("out/1-rule-fault.json", "from_json.json"):
        assert shows(
            run("play", game, "--replay", record).output, "faults.out-of-range", name="score"
        )
    assert run("play", game, "--replay", "out/ending-won.json").exit_code == 0
    assert (tmp_path / "out/1-rule-fault.txt").read_text().endswith(finding["trace"]["example"])
    (tmp_path / game).write_text(GAME + finding["trace"]["example"], "utf-8")
    assert run("test", game).exit_code == 1
    (tmp_path / game).write_text(GAME.replace("to 9", "to 12") + finding["trace"]["example"])
    assert run("test", game).exit_code == 0


def test_the_report_is_the_same_for_any_number_of_jobs(game):
    assert check_game(game, jobs=2) == check_game(game, jobs=1)


def test_effort_buys_more(game, few_games):
    assert check_game(game, effort=4).games > check_game(game).games
    assert run("check", game, "--effort", 0).exit_code == 2


def test_among_many_set_ups_each_variant_still_meets_each_number_of_players():
    variants = "".join(f'variant v{n} "V{n}"\n' for n in range(6))
    setups = other_setups(program(GAME + variants + 'variant odd "Odd": excludes v0\n'), Setup())
    met = {(name, setup.players) for setup in setups for name in setup.variants}
    assert met == {(name, n) for name in ("odd", *(f"v{n}" for n in range(6))) for n in (2, 3, 4)}
    assert len(setups) < 7 * 3


def test_a_text_that_a_catalogue_translates_is_not_missing(tmp_path):
    game = tmp_path / "port.rules"
    game.write_text('game "Port" fr "Le Port"\ntoken key "Key"\nplay: end in a draw\n', "utf-8")
    assert "missing-translation" in run("check", game, "--quick").output
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages" / "fr.po").write_text('msgid "Key"\nmsgstr "Clef"\n', "utf-8")
    assert shows(run("check", game, "--quick").output, "checks.no-findings")


def story(sample, *words):
    result = run("graph", SAMPLES / sample, "--story", "--quick", "--json", *words)
    (panel,) = json.loads(result.stdout)["story"]["panels"]
    labels = {box["id"]: box["label"] for box in panel["boxes"]}
    arrows = {(labels[arrow["source"]], labels[arrow["target"]]) for arrow in panel["arrows"]}
    return {box["label"]: box for box in panel["boxes"]}, arrows


def test_the_story_map_shows_what_unlocks_what():
    boxes, arrows = story("keepers_lamp.rules")
    way = ["The jetty", "The ferryman", "Brass key", "The keeper's shed", "The lighthouse"]
    assert set(pairwise(way)) <= arrows
    assert {("Coin", "The beachcomber"), ("The lamp", "The lamp burns again")} <= arrows
    assert {box["tone"] for box in boxes.values()} == {"plain", "accent", "good"}


def test_the_story_map_draws_an_optional_key_a_price_in_any_colour_and_the_start(tmp_path):
    game = (SAMPLES / "keepers_lamp.rules").read_text("utf-8") + GATEHOUSE
    (tmp_path / "lamp.rules").write_text(game, "utf-8")
    result = run("graph", tmp_path / "lamp.rules", "--story", "--quick", "--json")
    drawn = json.loads(result.stdout)["story"]
    labels = {box["id"]: box["label"] for box in drawn["panels"][0]["boxes"]}
    arrows = {
        (labels[arrow["source"]], labels[arrow["target"]], arrow["label"])
        for arrow in drawn["panels"][0]["arrows"]
    }
    assert {("Pass", "all of", "spent"), ("any mix", "all of", "costs 2")} <= arrows
    assert {("one of", "The vault", ""), ("Start", "The jetty", "begins here")} <= arrows
    assert not any(arrow[:2] == ("Pass", "The gate") for arrow in arrows)
    assert {"all of", "one of"} <= {box["label"] for box in drawn["legend"]["boxes"]}


def test_the_story_map_draws_the_price_of_what_a_shop_sells(tmp_path):
    shop = """
item scarf "Scarf"
location fair "The fair":
    card A "Bunting"
    card B "The pedlar":
        sells scarf for 2 coin
"""
    (tmp_path / "lamp.rules").write_text((SAMPLES / "keepers_lamp.rules").read_text("utf-8") + shop)
    result = run("graph", tmp_path / "lamp.rules", "--story", "--quick", "--json")
    (panel,) = json.loads(result.stdout)["story"]["panels"]
    labels = {box["id"]: box["label"] for box in panel["boxes"]}
    arrows = {(labels[a["source"]], labels[a["target"]], a["label"]) for a in panel["arrows"]}
    assert {("Coin", "The pedlar", "costs 2"), ("The pedlar", "Scarf", "")} <= arrows


def test_the_story_map_of_a_gamebook_starts_at_its_first_passage():
    _, arrows = story("../../examples/gamebook.rules")
    assert [arrow[1] for arrow in arrows if arrow[0] == "Start"] == ["The causeway"]


def test_the_story_map_marks_a_cause_and_what_it_puts_out_of_reach(tmp_path):
    boxes, _ = story("broken/keys_behind_each_other.rules")
    assert boxes["The shed"]["tone"] == "bad" and "deadlock, line 30" in boxes["The shed"]["note"]
    assert boxes["Out at last"]["note"] == "out of reach"
    boxes, _ = story("broken/keys_behind_each_other.rules", "--lang", "fr")
    assert boxes["Out at last"]["note"] == "hors d'atteinte"
    game = SAMPLES / "broken" / "never_revealed.rules"
    assert run("graph", game, "--story", "--quick", "--out", tmp_path / "map.svg").exit_code == 0
    assert "never-opened, line 28" in "".join(
        ElementTree.parse(tmp_path / "map.svg").getroot().itertext()
    )


def test_its_games_are_told_in_the_language_asked_for(game, tmp_path, few_games):
    (tmp_path / game).write_text(GAME.replace('"Die"', '"Die" fr "Osselet"'), "utf-8")
    report = json.loads(run("check", game, "--lang", "fr", "--jobs", 1, "--json").stdout)
    [fault] = [found for found in report["findings"] if found["code"] == "rule-fault"]
    [ending] = [claim for claim in report["claims"] if claim["subject"] == "won"]
    assert fault["trace"]["story"][0].startswith("Osselet")
    assert ending["trace"]["story"][0].startswith("Osselet")
    assert run("check", game, "--lang", "tlh").exit_code == 2
