"""The public API of Rulewright, which docs/api.md describes. All other modules are private."""

from rulewright.compiler.api.game import Game, load
from rulewright.compiler.api.testing import assert_checks
from rulewright.compiler.decks.press import Press
from rulewright.compiler.failure import RulesError
from rulewright.dsl.failures import WrongCall

__all__ = ["Game", "Press", "RulesError", "WrongCall", "assert_checks", "load"]
