"""Any text gives diagnostics and never a traceback, and what has no error is checked and worded."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright.compiler.checks.driver import check_compiled
from rulewright.compiler.errors import RulesError
from rulewright.compiler.print.sheets.rulebook import rulebook
from rulewright.compiler.print.sheets.theme import theme_of
from rulewright.compiler.web.setup_data import printers_of, setup_data
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.diagnostics.diagnostic import CompileError, render
from rulewright.dsl.driver import WrongCall, compile_game
from rulewright.dsl.source.encoding import Unreadable, decode
from support.mutations import ODD, damaged, fuzzing, mutated
from support.programs import ROOT, SAMPLES, UNSAVED

SMALL = sorted((ROOT / "examples").glob("*.rules"))
LARGE = [
    SAMPLES / "keepers_lamp.rules",
    *(
        ROOT / "scenarios" / name / f"{name}.rules"
        for name in ("drowned_observatory", "time_stories", "duel", "cluckthulhu")
    ),
]


def read(game, unsaved):
    result = compile_game(game, unsaved=unsaved, examples=True)
    for found in result.diagnostics:
        assert found.span.file in result.sources
        assert render(found, result.sources).startswith(f"{found.severity}[{found.code}]: ")
    return result


def slips(game):
    """Each value stands in for one of the game's files."""
    whole = compile_game(game)
    own = {
        path: whole.sources[name].text
        for name, path in whole.paths.items()
        if path.suffix == ".rules" and path.is_relative_to(game.parent)
    }
    files = st.sampled_from(sorted(own))
    return files.flatmap(lambda file: mutated(own[file]).map(lambda text: {file: text}))


@pytest.mark.parametrize("game", [*SMALL, *LARGE], ids=lambda game: game.stem)
def test_a_bundled_game_with_slips_in_it(game, long):
    @(fuzzing(long, 15, 1000) if game in SMALL else fuzzing(long, 2, 200))
    @given(slips(game))
    def holds(unsaved):
        result = read(game, unsaved)
        if result.ok and (long or game in SMALL):
            check_compiled(result)

    holds()


@pytest.mark.long
@pytest.mark.parametrize("game", [*SMALL, *LARGE], ids=lambda game: game.stem)
def test_a_game_with_slips_in_it_is_worded_or_refused(game):
    @fuzzing(True, 0, 100 if game in SMALL else 30)
    @given(slips(game))
    def holds(unsaved):
        if (result := compile_game(game, unsaved=unsaved)).ok:
            with suppress(CompileError, RulesError, WrongCall):
                word(result)

    holds()


def word(game):
    """All that goes to the typesetter and into the page, in both languages."""
    for language in ("en", "fr"):
        assert rulebook(Writer(Localizer(game.program, language)), theme_of(game.program)).sections
    if game.program.play and game.program.root.role != "ruleset":
        assert setup_data(game, printers_of(game, ["en", "fr"])).played


def test_any_text(long):
    words = "game kind card effect value play zone if for each in is of to x y xs player players"
    pieces = st.sampled_from([*ODD, *(f" {word} " for word in words.split())])

    @fuzzing(long, 100, 5000)
    @given(
        st.sampled_from(["", 'game "G"\n', 'game "G"\nplay:\n    ']), st.text() | st.lists(pieces)
    )
    def holds(start, rest):
        with suppress(WrongCall):
            read(UNSAVED, {UNSAVED: start + "".join(rest)})

    holds()


def test_any_bytes_are_text_or_have_a_reason(long):
    text = (ROOT / "examples" / "pig.rules").read_text("utf-8")
    saved = [text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252", "utf-16-be")]

    @fuzzing(long, 100, 5000)
    @given(st.binary() | st.sampled_from(saved).flatmap(damaged))
    def holds(data):
        with suppress(Unreadable):
            assert not set(decode(data)) & set("\r\0")

    holds()
