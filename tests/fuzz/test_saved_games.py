"""A damaged or outdated saved game is replayed, or gets a clear message."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from rulewright.compiler.cli import main
from support.messages import shows
from support.mutations import damaged, fuzzing, mutated, with_a_value_replaced
from support.programs import ROOT

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("goal"), inner),
    max_leaves=4,
)


def play(game, *options, typed=""):
    return CliRunner().invoke(main, ["play", str(game), *map(str, options)], input=typed)


def saved(game, file):
    assert play(game, "--seed", 1, "--save", file, typed="1\n" * 6).exit_code == 0
    return json.loads(file.read_text("utf-8"))


@pytest.mark.parametrize(
    "name", ["pig", "night_market", pytest.param("herbarium", marks=pytest.mark.long)]
)
def test_a_saved_game_with_slips_in_it(name, tmp_path, long):
    game, file = ROOT / "examples" / f"{name}.rules", tmp_path / "saved.json"
    record = saved(game, file)
    assert len(record["moves"]) > 5
    text, unchecked = json.dumps(record, indent=1), record | {"state": None}
    moves = st.lists(st.integers(-2, 40), max_size=12)
    records = st.builds(
        lambda key, value: record | {key: value}, st.sampled_from([*record]), VALUES
    )
    records |= with_a_value_replaced(record)
    records |= with_a_value_replaced(unchecked | {"version": 1, "moves": [0, 0, 1, 0]})
    records |= moves.map(lambda moves: unchecked | {"moves": record["moves"][:3] + moves})
    records |= moves.map(lambda moves: unchecked | {"version": 1, "moves": moves})

    @fuzzing(long, 30, 1000)
    @given((records.map(json.dumps) | mutated(text)).map(str.encode) | damaged(text.encode()))
    def holds(content):
        file.write_bytes(content)
        result = play(game, "--replay", file)
        assert result.exit_code in (0, 2), result.output
        assert result.exit_code == 0 or result.stderr.startswith("error: ")

    holds()


def test_a_game_saved_under_other_rules_says_so(tmp_path):
    game, file = tmp_path / "pig.rules", tmp_path / "saved.json"
    rules = (ROOT / "examples" / "pig.rules").read_text("utf-8")
    game.write_text(rules, "utf-8")
    saved(game, file)
    game.write_text(rules.replace("pot += pips", "pot += pips + 1"), "utf-8")
    result = play(game, "--replay", file)
    assert result.exit_code == 0
    assert shows(result.stderr, "saves.other-edition")
