"""The Cluck of Cluckthulhu, and the base game under it."""

import json
import os
from functools import cache
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from rulewright.compiler.cli import main
from rulewright.compiler.graph.dice import Dice
from rulewright.compiler.graph.storage import ENDING
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.wording.speaker import Speaker
from rulewright.dsl.compiling import WrongCall, compile_game
from rulewright.dsl.program.truths import Setup
from tests.support.programs import ROOT, sound

GAMES = int(os.environ.get("RULEWRIGHT_GAMES", "2"))
MOST_MOVES = 20_000
OTHER_READINGS = ("hallowed_crypt", "narrow_defeat", "waning_power", "brief_bonuses")


@cache
def scenario(players, *variants):
    return sound(compile_game("cluckthulhu", Setup(variants, players)))


def play_out(machine, dice, careful=False):
    """The ending's name. Every claim is tested at every choice."""
    state = machine.start()
    for _ in range(MOST_MOVES):
        status = machine.status(state)
        assert status in ("choice", "chance", "ended")
        if status != "chance":
            for claim, condition in machine.graph.claims.items():
                if claim.role in ("always", "never"):
                    assert bool(machine.read(condition, state)) == (claim.role == "always"), claim
        if status == "ended":
            return machine.graph.program.thing(state[ENDING]).name
        if careful and status == "choice":
            choices = machine.choices(state, described=True)
            machine.choose(state, max(choices, key=lambda choice: choice.scores))
        else:
            machine.advance_at_random(state, dice)
    pytest.fail("the game does not end")


def test_the_examples_pass_and_cover_the_rules():
    result = CliRunner().invoke(main, ["test", "cluckthulhu", "--json"])
    report = json.loads(result.stdout)
    assert (result.exit_code, report["failed"]) == (0, 0)
    assert report["coverage"] >= 0.9


@pytest.mark.parametrize(
    ("players", "variants"),
    [
        (1, ()),
        (2, ("easy", "dun_beak")),
        (3, OTHER_READINGS),
        (4, ("extreme",)),
    ],
)
def test_random_play_ends_with_no_fault_or_broken_claim(players, variants):
    machine = Machine(lower(scenario(players, *variants)))
    for game in range(GAMES):
        assert play_out(machine, Dice.for_game(1, game)) in ("banished", "humiliated", "sunk")


def test_the_policy_can_win_the_normal_game():
    machine = Machine(lower(scenario(1)))
    endings = (play_out(machine, Dice.for_game(1, game), careful=True) for game in range(40))
    assert "banished" in endings


def test_easy_and_extreme_do_not_combine():
    with pytest.raises(WrongCall, match="extreme"):
        scenario(1, "easy", "extreme")


def test_the_glossary_has_the_six_terms():
    terms = [passage for passage in scenario(1).passages if passage.role == "term"]
    speak = Speaker(scenario(1), "fr").text
    assert [speak(term) for term in terms] == [
        "Cluckthulhu",
        "Le Culte",
        "Cultiste",
        "Crypte",
        "Port",
        "Invocateur",
    ]


@pytest.mark.parametrize("folder", ["chicken_island", "cluckthulhu"])
def test_icons_are_plain_shapes_of_one_size(folder):
    icons = sorted((ROOT / "scenarios" / folder / "icons").glob("*.svg"))
    assert icons
    for icon in icons:
        drawing = ElementTree.parse(icon).getroot()
        assert drawing.get("viewBox") == "0 0 64 64"
        shapes = {element.tag.rpartition("}")[2] for element in drawing.iter()}
        assert shapes <= {"svg", "g", "path", "circle"}
