"""The same game compiled again: in other set-ups, and for its printed examples.

This is most of what printing costs, so each is done once for all languages and formats.
"""

from rulewright.compiler.checks.examples.runner import Result
from rulewright.compiler.checks.examples.suite import run_examples
from rulewright.compiler.errors import RulesError
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import evolve


def recompiled(game: Compiled, setup: Setup) -> Program | None:
    """The very text that was compiled; none if it cannot be set up so."""
    known, unstated = _others(game), evolve(setup, players=game.program.setup.players)
    if setup != unstated and setup.players == len(game.program.players):
        # The rule sheet asks for a variant without a number of players, and a check with one.
        other = recompiled(game, unstated)
        if other and len(other.players) == setup.players:
            return other
    if setup not in known:
        try:
            again = game.again(setup)
            known[setup] = again if again.ok else None
        except WrongCall:
            known[setup] = None
    return found.program if (found := known[setup]) else None


def kept_or_compiled(game: Compiled, setup: Setup) -> Compiled:
    """As `game.again`, but it takes a set-up that was compiled for print, which is then let go."""
    for asked, other in (known := _others(game)).items():
        if other and evolve(asked, players=len(other.program.players)) == setup:
            del known[asked]
            other.program.setup = setup  # It may have been asked for with no number of players.
            return other
    return game.again(setup)


def _others(game: Compiled) -> dict[Setup, Compiled | None]:
    return game.program.derived.once(_others, dict)


def printed_examples(game: Compiled) -> tuple[Result, ...]:
    """Raises `RulesError` if one of them fails: a sheet never shows what the rules do not do."""

    def run() -> tuple[Result, ...]:
        suite = run_examples(game, lambda example: example.printed)
        if suite.failures:
            raise RulesError(suite.failures, suite.sources)
        return suite.results

    return game.program.derived.once(printed_examples, run)
