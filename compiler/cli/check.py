"""`rulewright check` finds mistakes by reading the rules, playing them and searching them."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.compiler.checks.driver import MOST_EFFORT, check_game
from rulewright.compiler.checks.results import Finding, Judgement, Progress, Report, Verdict
from rulewright.compiler.cli import console
from rulewright.compiler.cli.options import (
    GameArgument,
    compiled_game,
    game_options,
    json_option,
    lang_option,
    seed_option,
)
from rulewright.compiler.cli.terminal import is_terminal
from rulewright.compiler.runtime.cores import usual_jobs
from rulewright.dsl.diagnostics.diagnostic import printable
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.claims import Setup

if TYPE_CHECKING:  # A quick check plays no game, and should not load the interpreter.
    from rulewright.compiler.play.save_file import Record

LINES_TOLD = 14

_VERDICTS: dict[Verdict, tuple[Message, console.Tone]] = {
    "refuted": (Message("claims.refuted"), "error"),
    "unknown": (Message("claims.unknown"), "faint"),
    "proved": (Message("claims.proved"), "good"),
}


strict_option = click.option("--strict", is_flag=True, help="Fail on a warning too.")


@click.command()
@game_options
@click.option("--quick", is_flag=True, help="Only read the rules: do not play or search them.")
@click.option(
    "--effort",
    type=click.IntRange(1, MOST_EFFORT),
    default=1,
    metavar="N",
    help="Play N times as many games, and search N times as far.",
)
@click.option(
    "--traces",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write each game that shows a finding or reaches an ending: to replay, read and paste.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    metavar="J",
    help="Check so many set-ups at once. The findings are the same.",
)
@click.option("--all-claims", is_flag=True, help="List each proved claim, with its grounds.")
@strict_option
@lang_option
@seed_option
@json_option
def command(
    named: GameArgument,
    quick: bool,
    effort: int,
    traces: Path | None,
    jobs: int | None,
    all_claims: bool,
    strict: bool,
    language: str | None,
    seed: int | None,
    as_json: bool,
) -> int:
    """Find mistakes by reading the rules, playing them and searching them.

    Every variant and number of players is played, unless you name one.
    `rulewright explain CODE` says what a finding means.
    """
    game = compiled_game(named)
    if language is not None and game.ok:
        from rulewright.compiler.wording.localizer import Localizer

        Localizer(game.program, language)  # An unknown language is refused before the long check.
    with shown_progress(quick) as progress:
        report = check_game(
            game,
            quick=quick,
            effort=effort,
            seed=seed or 0,
            jobs=jobs or usual_jobs(),
            progress=progress,
            remembers=True,
            records=bool(as_json or traces),
        )
    if language is not None and game.ok:
        from rulewright.compiler.checks.localize_traces import localized

        report = localized(report, game, language)
    written = []
    if traces:
        from rulewright.compiler.outputs import write_outputs

        written = write_outputs(game, traces, _files(report))
    if as_json:
        console.say_json(_as_json(report) | ({"files": list(map(str, written))} if traces else {}))
    else:
        show_findings(report)
        _show_scope(report)
        _show_claims(report.claims, all_claims)
        _show_summary(report, quick, traces)
        show_unguarded(report)
    return 0 if report.passes(strict) else 1


@contextmanager
def shown_progress(silent: bool = False) -> Iterator[Progress]:
    """On a terminal, one bar that moves, beside what is being done. Anywhere else, nothing."""
    if silent or not is_terminal(sys.stderr):
        yield lambda doing: None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(20), progress.TextColumn("{task.description}", markup=False)
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda doing: bar.update(task, description=printable(str(doing)))


def show_findings(report: Report, err: bool = False) -> None:
    for finding in report.findings:
        console.show([finding.told(LINES_TOLD)], report.sources, err=err)


def _show_scope(report: Report) -> None:
    """A game that can be set up in only one way needs no word of it."""
    if not (report.claims and report.scope and report.scope.options):
        return
    console.say(report.scope.described())
    if report.also_played:
        console.say((Message("scope.others-played", n=len(report.also_played)), "faint"))
    console.say((Message("scope.name-another", options=report.scope.options), "faint"))


def _show_claims(claims: Sequence[Judgement], unfolded: bool) -> None:
    """What is refuted or unknown comes first. Of the rest, only the endings get a line each."""
    things = [claim for claim in claims if claim.topic == "thing"]
    for verdict in _VERDICTS:
        judged = [claim for claim in claims if claim.verdict == verdict and claim.topic != "thing"]
        folded = [
            one for one in judged if verdict == "proved" and one.topic != "ending" and not unfolded
        ]
        for claim in (claim for claim in judged if claim not in folded):
            spent = list(claim.amounts)
            reason = Message("checks.shortest-found", spent=spent) if spent else claim.grounds
            _show_verdict(verdict, claim.statement, reason)
        if these := [claim for claim in things if claim.verdict == verdict]:
            words = Message("checks.things-reached", n=len(these), things=len(things))
            names = [f"`{claim.subject}`" for claim in these]
            which = Message("claims.these-reached", names=names)
            why = these[0].grounds if verdict == "unknown" else None
            _show_verdict(verdict, words if verdict == "proved" else which, why)
        if folded:
            _show_verdict(
                verdict, Message("claims.folded", n=len(folded)), Message("claims.unfold")
            )
    if claims:
        console.say()


def _show_verdict(verdict: Verdict, claim: Message, reason: Message | None = None) -> None:
    label, tone = _VERDICTS[verdict]
    width = max(len(str(each)) for each, _ in _VERDICTS.values())
    console.say((f"{label!s:{width}} ", tone), claim, (f" ({reason})" if reason else "", "faint"))


def _show_summary(report: Report, quick: bool, traces: Path | None) -> None:
    counts = Counter(found.severity for found in report.diagnostics)
    tallies = [_tally(severity, number) for severity, number in counts.items()]
    console.say(
        (Message("checks.findings", counts=tallies), "strong")
        if tallies
        else (Message("checks.no-findings"), "good"),
        end="",
    )
    if report.games:
        console.say(
            Message("checks.played", games=report.games, setups=report.setups, states=report.states)
        )
    else:
        console.say(Message("checks.only-read") if quick or report.ok else ".")
    if traces:
        console.say(Message("checks.games-written", folder=traces))
    elif any(finding.trace for finding in report.findings):
        console.say((Message("checks.traces-of-findings"), "faint"))
    elif any(claim.topic == "ending" and claim.moves is not None for claim in report.claims):
        console.say((Message("checks.traces-of-endings"), "faint"))


def show_unguarded(report: Report) -> None:
    if report.unguarded:
        console.say((Message("lock.unguarded", n=report.unguarded), "faint"))


def _tally(severity: str, n: int) -> Message:
    if severity == "error":
        return Message("checks.errors", n=n)
    return Message("checks.warnings" if severity == "warning" else "checks.notes", n=n)


def _files(report: Report) -> dict[str, str | bytes]:
    from rulewright.compiler.play import save_file

    files: dict[str, str | bytes] = {}
    for number, finding in enumerate(report.findings, 1):
        if trace := finding.trace:
            stem = f"{number}-{finding.diagnostic.code}"
            files[f"{stem}.json"] = save_file.as_text(trace.record)
            files[f"{stem}.txt"] = printable("\n".join((*trace.story, "", trace.example)))
    for claim in report.claims:
        if claim.topic == "ending" and claim.witness:
            files[f"ending-{claim.subject}.json"] = save_file.as_text(claim.witness)
            files[f"ending-{claim.subject}.txt"] = printable("\n".join((*claim.story, "")))
    return files


def _as_json(report: Report) -> dict[str, object]:
    return {
        "findings": [finding_json(finding) for finding in report.findings],
        "claims": [_claim_json(claim) for claim in report.claims],
        "setup": _setup_json(report.scope.setup) if report.scope else None,
        "also_played": [_setup_json(setup) for setup in report.also_played],
        "setups": report.setups,
        "games": report.games,
        "states": report.states,
        "unguarded": report.unguarded,
    }


def finding_json(finding: Finding) -> dict[str, object]:
    found = console.finding_json(finding.diagnostic) | {
        "notes": list(map(str, finding.diagnostic.notes))
    }
    if trace := finding.trace:
        found["trace"] = _record_json(trace.record, story=list(trace.story), example=trace.example)
    return found


def _record_json(record: "Record", **more: object) -> dict[str, object]:
    from rulewright.compiler.play import save_file

    return save_file.as_json(record) | more


def _setup_json(setup: Setup) -> dict[str, object]:
    variants, settings = list(setup.variants), dict(setup.settings)
    return {"variants": variants, "players": setup.players, "settings": settings}


def _claim_json(claim: Judgement) -> dict[str, object]:
    told = {"story": list(claim.story)} if claim.story else {}
    return {
        "claim": claim.claim,
        "verdict": claim.verdict,
        "reason": claim.reason,
        "subject": claim.subject,
        "setup": _setup_json(claim.setup),
        "spent": dict(claim.spent),
        "trace": _record_json(claim.witness, **told) if claim.witness else None,
    }
