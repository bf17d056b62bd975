"""The same game compiled again: in other set-ups, and for its printed examples.

This is most of what printing costs, so each is done once for all languages and formats.
"""

from pathlib import Path
from weakref import WeakKeyDictionary

from rulewright.compiler.examples.running import Result
from rulewright.compiler.examples.suite import run_examples
from rulewright.compiler.failure import RulesError
from rulewright.dsl.compiling import Compiled, WrongCall, compile_game
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.truths import Setup

_OTHERS: WeakKeyDictionary[Program, dict[Setup, Program | None]] = WeakKeyDictionary()
_EXAMPLES: WeakKeyDictionary[Program, tuple[Result, ...]] = WeakKeyDictionary()


def recompiled(game: Compiled, setup: Setup) -> Program | None:
    """The very text that was compiled; none if it cannot be set up so."""
    known, root = _OTHERS.setdefault(game.program, {}), game.program.root
    if setup not in known:
        try:
            named = root.name if root.bundled else root.path
            other = compile_game(named, setup, unsaved=_texts(game))
            known[setup] = other.program if other.ok else None
        except WrongCall:
            known[setup] = None
    return known[setup]


def printed_examples(game: Compiled) -> tuple[Result, ...]:
    """Raises `RulesError` if one of them fails: a sheet never shows what the rules do not do."""
    if game.program not in _EXAMPLES:
        suite = run_examples(game, lambda example: example.printed, _texts(game))
        if suite.failures:
            raise RulesError(suite.failures, suite.sources)
        _EXAMPLES[game.program] = suite.results
    return _EXAMPLES[game.program]


def _texts(game: Compiled) -> dict[Path, str]:
    """Its rules files as they were read, which may not be as they are on disk."""
    return {
        path: source.text
        for file, source in game.sources.items()
        if (path := game.paths.get(file)) and path.suffix == ".rules" and not source.bundled
    }
