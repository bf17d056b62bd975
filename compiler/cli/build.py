"""`rulewright build` checks a game and writes all its files."""

from pathlib import Path

import click

from rulewright.compiler.building import build
from rulewright.compiler.checks.driver import check_game
from rulewright.compiler.cli import console
from rulewright.compiler.cli.check import (
    finding_json,
    show_findings,
    show_unguarded,
    shown_progress,
    strict_option,
)
from rulewright.compiler.cli.options import (
    GameArgument,
    game_options,
    json_option,
    lang_option,
    load,
    seed_option,
)
from rulewright.compiler.cli.print import press_options, say_written
from rulewright.compiler.print.cards.print_options import Press
from rulewright.compiler.runtime.cores import usual_jobs
from rulewright.dsl.diagnostics.message import Message


@click.command()
@game_options
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="build",
    show_default=True,
    metavar="DIR",
    help="The folder to write into.",
)
@click.option("--quick", is_flag=True, help="Check by reading the rules only.")
@strict_option
@press_options
@lang_option
@seed_option
@json_option
def command(
    named: GameArgument,
    out: Path,
    quick: bool,
    strict: bool,
    press: Press,
    language: str | None,
    seed: int | None,
    as_json: bool,
) -> int:
    """Check a game, then write rules.pdf, rules.html, reference.pdf, cards.pdf and play.html.

    A game that has boards, tracks or counters gets box.pdf too, one with puzzles lookup.pdf, and
    an episode campaign.pdf. If anything fails, nothing is written, and earlier files stay as they
    are.
    """
    from rulewright.compiler.print.cards.printing import Deck

    game = load(named, warnings=False)
    Deck(game, language, press)  # A wrong language, size or hint is refused before the long check.
    jobs = usual_jobs()
    with shown_progress() as progress:
        report = check_game(
            game,
            quick=quick,
            seed=seed or 0,
            jobs=jobs,
            progress=progress,
            remembers=True,
            records=False,
        )
    show_findings(report, err=True)
    findings = [finding_json(finding) for finding in report.findings]
    if not report.passes(strict):
        reason = Message("lock.strict") if report.ok else Message("commands.nothing-written")
        console.refuse(reason, as_json=False)
        if as_json:
            console.say_json({"error": str(reason), "files": [], "findings": findings})
        return 1
    with shown_progress() as progress:
        built = build(game, out, language, progress, press, jobs, remembers=True)
    console.show(built.warnings, game.sources)
    if as_json:
        findings += map(console.finding_json, built.warnings)
        console.say_json({"files": [str(file) for file in built.files], "findings": findings})
    else:
        say_written(built)
        show_unguarded(report)
    return 0
