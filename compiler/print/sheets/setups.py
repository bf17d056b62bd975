"""The same game compiled again: in other set-ups, and for its printed examples.

This is most of what printing costs, so each is done once for all languages and formats.
"""

from weakref import WeakKeyDictionary

from attrs import evolve

from rulewright.compiler.checks.examples.runner import Result
from rulewright.compiler.checks.examples.suite import run_examples
from rulewright.compiler.errors import RulesError
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.game import Program

_OTHERS: WeakKeyDictionary[Program, dict[Setup, Program | None]] = WeakKeyDictionary()
_EXAMPLES: WeakKeyDictionary[Program, tuple[Result, ...]] = WeakKeyDictionary()


def recompiled(game: Compiled, setup: Setup) -> Program | None:
    """The very text that was compiled; none if it cannot be set up so."""
    known = _OTHERS.setdefault(game.program, {})
    unstated = evolve(setup, players=game.program.setup.players)
    if setup != unstated and setup.players == len(game.program.players):
        # The rule sheet asks for a variant without a number of players, and a check with one.
        other = recompiled(game, unstated)
        if other and len(other.players) == setup.players:
            return other
    if setup not in known:
        try:
            again = game.again(setup)
            known[setup] = again.program if again.ok else None
        except WrongCall:
            known[setup] = None
    return known[setup]


def printed_examples(game: Compiled) -> tuple[Result, ...]:
    """Raises `RulesError` if one of them fails: a sheet never shows what the rules do not do."""
    if game.program not in _EXAMPLES:
        suite = run_examples(game, lambda example: example.printed)
        if suite.failures:
            raise RulesError(suite.failures, suite.sources)
        _EXAMPLES[game.program] = suite.results
    return _EXAMPLES[game.program]
