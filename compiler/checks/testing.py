"""For a designer's own pytest file."""

from pathlib import Path

from rulewright.compiler.checks.checking import check_game
from rulewright.compiler.checks.results import Report
from rulewright.dsl.diagnostics import render
from rulewright.dsl.program.truths import Setup

LINES_TOLD = 60


def assert_checks(
    game: str | Path,
    setup: Setup | None = None,
    *,
    quick: bool = False,
    effort: int = 1,
    allow: tuple[str, ...] = (),
) -> Report:
    """Fails on any error or warning whose code is not in `allow`, and tells how it comes about."""
    __tracebackhide__ = True
    report = check_game(game, setup, quick=quick, effort=effort)
    told = [
        render(finding.told(LINES_TOLD), report.sources)
        for finding in report.findings
        if (found := finding.diagnostic).severity != "note" and found.code not in allow
    ]
    if told:
        raise AssertionError("\n\n".join(told))
    return report
