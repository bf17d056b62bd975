import pytest

from rulewright.compiler.checks.played import tier


@pytest.fixture
def few_games(monkeypatch):
    """For a game that is so small that thousands of random ones would show nothing more."""
    monkeypatch.setattr(tier, "MOVES_AT_RANDOM", 2000)
    monkeypatch.setattr(tier, "MOVES_BY_HYPOTHESIS", 20)
