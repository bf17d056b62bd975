"""The back end and the interpreter agree state for state, from the same seed."""

import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulewright.compiler.lowering.game import lower
from rulewright.compiler.wasm import module
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import Features
from rulewright.dsl.compiling import compile_game
from rulewright.dsl.program.truths import Setup
from support.agreement import assert_agrees, graph_of
from support.generated import programs
from support.programs import ROOT, SAMPLES, sound

EFFORT = int(os.environ.get("RULEWRIGHT_EFFORT", "1"))
BUNDLED = [path for path in ROOT.glob("scenarios/*/*.rules") if path.stem == path.parent.name]
GAMES = sorted([*BUNDLED, *ROOT.glob("examples/*.rules"), SAMPLES / "keepers_lamp.rules"])


def property_test(examples):
    return settings(
        max_examples=examples * EFFORT,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_each_bundled_game_and_example(path):
    engine = Engine(lower(sound(compile_game(path))))

    @property_test(2)
    @given(st.integers(0, 2**64 - 1))
    def agrees(seed):
        assert_agrees(engine, seed, games=1)

    agrees()


@pytest.mark.skipif(EFFORT == 1, reason="set RULEWRIGHT_EFFORT above 1")
@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_each_variant_and_number_of_players(path):
    plain = sound(compile_game(path))
    setups = [Setup(variants=(variant.name,)) for variant in plain.variants]
    for setup in setups + [Setup(players=count) for count in plain.player_counts]:
        compiled = compile_game(path, setup)
        if compiled.ok:
            assert_agrees(Engine(lower(compiled.program)), 1, games=EFFORT, most_moves=2000)


@property_test(30)
@given(programs(), st.integers(0, 2**64 - 1), st.booleans(), st.booleans())
def test_generated_programs(text, seed, as_if_large, every_feature):
    features = Features(policies=every_feature, counting=every_feature, searching=every_feature)
    with pytest.MonkeyPatch.context() as patch:
        if as_if_large:
            patch.setattr(module, "MOST_ALLOWANCE", 0)
        assert_agrees(Engine(graph_of(text), features), seed)
