"""The broken samples each get their finding, and the bundled games get none."""

import pytest

from rulewright.compiler import assert_checks, load
from rulewright.compiler.checks.driver import check_game
from rulewright.compiler.play.session import playable, replay
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import compile_game
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.source.project import bundled_names
from support.messages import assert_says
from support.programs import ROOT, SAMPLES


def named(name):
    return Message("names.plain", name=name)


# Each file's first line says what is wrong: its code, the line to blame, and its messages.
BROKEN = {
    "keys_behind_each_other": (
        "deadlock",
        "sealed until shed_key",
        Message("static.deadlock"),
        named("shed_key"),
        named("gate_key"),
    ),
    "never_given": (
        "never-given",
        "sealed until gate_key",
        Message("static.never-given", name=named("gate_key")),
    ),
    "never_revealed": (
        "never-opened",
        "hidden",
        named("road"),
        Message("static.victory-lost", victories=[named("escaped")]),
    ),
    "one_coin_short": (
        "falls-short",
        "reader pays 1 coin",
        Message("plot.costs", price=1, goods=named("coin")),
        Message("plot.after-paying", total=4),
        Message("plot.at-most-from", n=3),
    ),
    "point_of_no_return": (
        "no-return",
        "lose gate_key",
        Message("proved.once-lost", name=named("gate_key")),
    ),
    "too_little_time": (
        "falls-short",
        "run_length = 5",
        # The way takes 6, and nobody acts once the marker is at 0.
        Message("plot.too-slow", name=named("time"), needed=7, has=5),
    ),
    "trap_without_dice": ("unpassable-test", "test climbing: 2 neutral"),
    "two_names": (
        "never-given",
        "sealed until gate_key",
        named("gate_key"),
        Message("static.namesake", name="iron_key"),
    ),
}
SMALL = [SAMPLES / "keepers_lamp.rules", *sorted((ROOT / "examples").glob("*.rules"))]


def test_every_broken_sample_is_listed():
    assert sorted(path.stem for path in (SAMPLES / "broken").iterdir()) == sorted(BROKEN)


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_sample_gets_its_cause_at_its_line(name, few_games):
    code, line, *said = BROKEN[name]
    report = check_game(SAMPLES / "broken" / f"{name}.rules")
    first = report.diagnostics[0]
    assert first.code == code
    assert report.sources[first.span.file].line(first.span.line).strip() == line
    assert_says(first, *said)
    assert said or "climbing" in first.message  # The ruleset words this one itself.
    assert first.severity == ("warning" if code == "no-return" else "error")
    assert len(report.findings) == (2 if name == "two_names" else 1)


@pytest.mark.parametrize("game", SMALL, ids=lambda path: path.stem)
def test_a_small_game_has_no_finding_and_each_ending_is_proved(game):
    report = assert_checks(game)
    assert {claim.verdict for claim in report.claims if claim.topic == "ending"} == {"proved"}


@pytest.mark.parametrize(
    "name", [*bundled_names(), pytest.param("balloon_post/atterrissage", marks=pytest.mark.long)]
)
def test_a_bundled_game_has_no_finding(name, long):
    # The observatory's full check is the next test's, and the main job's.
    report = assert_checks(name, quick=name in ("drowned_observatory", "balloon_post") and not long)
    assert report.passes(strict=True)
    assert report.unguarded == 0, "Read the new sentences, then run `rulewright accept` on it."


def test_every_ending_of_the_observatory_has_a_walkthrough():
    setup = Setup(("red_on_leaving",), players=2)
    report = assert_checks(load("drowned_observatory", variants=setup.variants, players=2))
    graph = playable(compile_game("drowned_observatory", setup).program)
    endings = {claim.subject: claim for claim in report.claims if claim.topic == "ending"}
    assert endings.keys() == {"one_minute", "broken_brass", "endless_tide", "mission_failed"}
    for name, claim in endings.items():
        session = replay(graph, claim.witness)
        assert graph.program.thing(session.state[1]).name == name
        assert claim.verdict == "proved" and claim.story
        # A run of two players has 29 time units, and these three are won within one.
        assert name == "mission_failed" or 0 < dict(claim.spent)["time"] < 29


def test_a_price_that_nobody_can_pay_is_told_though_the_game_is_too_large_to_go_through(few_games):
    game = SAMPLES / "keepers_lamp.rules"
    dearer = game.read_text("utf-8").replace("pays 2 coin", "pays 3 coin")
    report = check_game(game, Setup(("red_on_leaving",)), unsaved={game: dearer})
    (found,) = report.diagnostics
    assert (found.code, found.severity) == ("falls-short", "warning")
    assert report.sources[found.span.file].line(found.span.line).strip() == "reader pays 3 coin"


def test_the_helper_tells_the_game_and_can_allow_a_code(few_games):
    game = SAMPLES / "broken" / "point_of_no_return.rules"
    with pytest.raises(AssertionError, match=r"(?s)no-return.*Drop the key to sound the depth"):
        assert_checks(load(game, variants=["red_on_leaving"]))
    never_given = SAMPLES / "broken" / "never_given.rules"
    assert not assert_checks(never_given, quick=True, allow=("never-given",)).ok
