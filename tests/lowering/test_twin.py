"""The graph against a plain reading of the program, pause for pause."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright.compiler.graph.layout import AT, ENDING, FAULT, WINNERS
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter import events, zones
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.play.save_file import record_of
from rulewright.compiler.play.session import Session, replay
from rulewright.dsl.driver import compile_game
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.steps import Choice, Show
from support.direct import Direct
from support.generated import programs, tries
from support.generated_events import eventful_text
from support.programs import ROOT, SAMPLES, program, sound

GAMES = [
    *sorted((ROOT / "examples").glob("*.rules")),
    SAMPLES / "keepers_lamp.rules",
    "drowned_observatory",
    "duel",
    "cluckthulhu",
]


def pause_of(machine, state):
    match machine.status(state):
        case "choice":
            ways = [(choice.option.written.span, choice.picks) for choice in machine.choices(state)]
            return "choice", machine.seat(state), ways
        case "chance":
            return "chance", machine.outcomes(state)
        case "fault":
            return "fault", state[FAULT]
        case status:
            return (status,)


def assert_same_position(machine, state, twin):
    graph = machine.graph

    def mask(players):
        return sum(1 << twin.players.index(player) for player in players)

    for variable in graph.layout.variables:
        if field := variable.field:
            for key in product(*(kind.ids if kind else [0] for kind in (field.owner, field.axis))):
                found = state[variable.slot(*filter(None, key))]
                assert found == twin.fields.get((field, *key), field.initial(*key)), (field, key)
    for zone in twin.zones:
        assert tuple(zones.contents(graph, state, zone)) == twin.contents(zone)
    for thing, players in twin.seen.items():
        assert zones.seen_by(graph, state, thing) == mask(players)
    assert (state[ENDING], state[WINNERS]) == (twin.ending, mask(twin.winners))
    for claim, condition in graph.claims.items():
        assert machine.read(condition, state) == twin.value(claim.condition, {}), claim


def said_by_the_rules(graph, told):
    """Not the words with which play itself announces what is revealed, or about to happen."""
    spoken = (e for e in told if isinstance(e, events.Spoke) and not graph.nodes[e.node].pending)
    own = Choice | Show
    return [
        one.sentence for one in spoken if not isinstance(graph.nodes[one.node].origin.step, own)
    ]


def play_both(graph, seed, most=200):
    machine, twin, dice, told = Machine(graph), Direct(graph.program), Rng.for_game(seed), []
    state, game = machine.start(told.append), twin.play()
    expected = next(game)
    for _ in range(most):
        assert pause_of(machine, state) == expected, graph.nodes[state[AT]].origin.span
        if expected[0] == "fault":
            break
        assert said_by_the_rules(graph, told) == twin.said
        assert_same_position(machine, state, twin)
        if expected[0] == "ended":
            break
        told.clear()
        twin.said.clear()
        rolled = Rng(dice.state).below(len(expected[-1]))
        made = machine.advance_at_random(state, dice, told.append)
        expected = game.send(made if expected[0] == "choice" else rolled)
    return expected


def test_whatever_type_checks_lowers_and_runs_as_it_reads(long):
    @tries(80, long)
    @given(programs(), st.sampled_from([(), ("rich",)]))
    def runs(text, variants):
        graph = lower(program(text, Setup(variants)), questions=True)
        for seed in range(3):
            play_both(graph, seed)

    runs()


def test_reactions_that_intervene_run_as_they_read(long):
    for seed in range(300 if long else 12):
        graph = lower(program(eventful_text(seed)))
        for game in range(3):
            play_both(graph, game)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: getattr(game, "stem", game))
def test_each_game_runs_as_it_reads(game):
    assert play_both(lower(sound(compile_game(game))), seed=1, most=80)[0] != "fault"


def test_a_record_replays_to_the_same_state(long):
    tries(8, long)(given(programs(), st.integers(0, 99))(assert_replays))()


def assert_replays(text, seed):
    first = Session(lower(program(text)), seed)
    while first.status in ("choice", "chance") and len(first.moves) < 100:
        first.move(
            first.machine.advance_at_random(list(first.state), Rng.for_game(seed, len(first.moves)))
        )
    record = record_of(first.graph, first.moves, seed)
    assert record == first.record()
    assert replay(lower(program(text)), record).state == first.state
