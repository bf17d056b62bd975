"""Any game, of any rules, can be pasted in as an example that plays it again move for move."""

import pytest

from rulewright.compiler.checks.examples.suite import run_examples
from rulewright.compiler.checks.played.reproducer import as_example
from rulewright.compiler.play.session import Session, playable
from rulewright.dsl.diagnostics.diagnostic import render
from rulewright.dsl.driver import compile_game
from support.generated import program_text
from support.messages import says
from support.programs import ROOT, UNSAVED, sound

MOST_MOVES = 150
GAMES = [
    "examples/hearts.rules",
    "examples/breakthrough.rules",
    "examples/gamebook.rules",
    "tests/samples/keepers_lamp.rules",
    pytest.param("scenarios/duel/duel.rules", marks=pytest.mark.long),
    pytest.param("scenarios/cluckthulhu/cluckthulhu.rules", marks=pytest.mark.long),
    pytest.param("scenarios/drowned_observatory/drowned_observatory.rules", marks=pytest.mark.long),
]


def assert_pastes(path, text, seed):
    graph = playable(sound(compile_game(path, unsaved={path: text})))
    session = Session(graph, seed)

    def bot(state, dice, moves):
        return dice.below(len(session.machine.choices(state)))

    session.run(lambda seat: bot if len(session.moves) < MOST_MOVES else None)
    example = as_example(graph, tuple(session.moves), "Pasted")
    unsaved = {path: f"{text}\n{example}"}
    suite = run_examples(
        compile_game(path, unsaved=unsaved),
        chosen=lambda one: one.title.text.versions[0].written == "Pasted",
    )
    (result,) = suite.results
    told = result.failure and render(result.failure, suite.sources)
    assert told is None or says(result.failure, "examples.rule-fault"), told
    assert (result.failure is not None) == (session.status == "fault"), told


@pytest.mark.parametrize("game", GAMES)
def test_a_random_game_of_each_bundled_game(game):
    assert_pastes(ROOT / game, (ROOT / game).read_text("utf-8"), seed=1)


def test_random_games_of_generated_rules(long):
    for seed in range(150 if long else 6):
        assert_pastes(UNSAVED, program_text(seed), seed)
