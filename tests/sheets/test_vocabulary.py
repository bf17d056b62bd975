"""The pages in docs/vocabulary are what the bundled rulesets give. Run this file to write them."""

from pathlib import Path

import pytest

from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.dsl.driver import compile_game

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "docs" / "vocabulary"
RULESETS = sorted(
    file.stem
    for file in ROOT.glob("scenarios/*/*.rules")
    if any(line.startswith("ruleset ") for line in file.read_text("utf-8").splitlines())
)
STALE = "docs/vocabulary is out of date: run `python tests/sheets/test_vocabulary.py`"


def page(name):
    return Sheets(compile_game(name), "en").vocabulary()


@pytest.mark.parametrize("name", RULESETS)
def test_each_page_is_up_to_date(name):
    file = FOLDER / f"{name}.md"
    if not file.exists() or file.read_bytes() != page(name):
        pytest.fail(STALE, pytrace=False)


def test_no_page_has_lost_its_ruleset():
    assert sorted(file.stem for file in FOLDER.glob("*.md")) == RULESETS, STALE


def test_it_has_the_words_that_the_sample_scenario_uses():
    written = (FOLDER / "time_stories.md").read_text("utf-8")
    for words in ("receptacle", "location", "characteristic", "option", "on success:", "flag trap"):
        assert f"`{words}`" in written
    for start in ("sealed until {", "gain {", "run_length: "):
        assert f"`{start}" in written


def test_a_kind_in_an_indented_block_has_only_its_own_forms():
    written = (FOLDER / "time_stories.md").read_text("utf-8")
    assert written.count("`roams {stops: list of locations}`") == 1


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for old in FOLDER.glob("*.md"):
        old.unlink()
    for name in RULESETS:
        (FOLDER / f"{name}.md").write_bytes(page(name))
