"""A damaged lock is used as far as it can be, or gets a clear message. It is never lost."""

import shutil
import tomllib

import pytest
import tomli_w
from click.testing import CliRunner
from hypothesis import given

from rulewright.compiler.cli import main
from support.mutations import damaged, fuzzing, mutated, with_a_value_replaced
from support.programs import ROOT, SAMPLES


@pytest.mark.parametrize(
    "source",
    [
        ROOT / "examples" / "night_market.rules",
        pytest.param(SAMPLES / "keepers_lamp.rules", marks=pytest.mark.long),
    ],
    ids=lambda source: source.stem,
)
def test_a_lock_with_slips_in_it(source, tmp_path, long, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_TRACEBACK", "1")
    folder = shutil.copytree(source.parent, tmp_path / "game")
    game, lock = str(folder / source.name), folder / f"{source.stem}.lock"

    def run(*words):
        return CliRunner().invoke(main, [words[0], game, *words[1:]], catch_exceptions=False)

    assert run("accept").exit_code == 0
    text = lock.read_text("utf-8")
    locks = with_a_value_replaced(tomllib.loads(text), nulls=False).map(tomli_w.dumps)

    @fuzzing(long, 6, 100)
    @given((locks | locks | mutated(text)).map(str.encode) | damaged(text.encode()))
    def holds(content):
        lock.write_bytes(content)
        assert run("check", "--quick").exit_code == 0
        assert run("diff").exit_code in (0, 1, 2)
        assert lock.read_bytes() == content
        if long and (accepted := run("accept")).exit_code:
            assert accepted.stderr.startswith("error: ")
            assert lock.read_bytes() == content

    holds()
