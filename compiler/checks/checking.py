"""Checking a game: the tiers in turn, in each of its set-ups."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from attrs import Factory, define, evolve, frozen

from rulewright.compiler.checks.bodies import Bodies
from rulewright.compiler.checks.naming import as_options
from rulewright.compiler.checks.results import Finding, Judgement, Report
from rulewright.compiler.checks.setups import combined, other_setups
from rulewright.compiler.checks.static.tier import proofread, study
from rulewright.compiler.lowering.game import lower
from rulewright.dsl.compiling import Compiled, WrongCall, compile_game
from rulewright.dsl.diagnostics import Diagnostic, Mistake
from rulewright.dsl.program.truths import Setup
from rulewright.dsl.source import Source, Span

Progress = Callable[[str], None]
"""Is told what is about to be done."""

MOST_EFFORT = 1000


@frozen
class Depth:
    """How far to go. `effort` multiplies every budget."""

    plays: bool = True
    proves: bool = True
    effort: int = 1
    seed: int = 0


@define
class _Outcome:
    """Of one set-up. `idle` is none if its rules could not be studied."""

    findings: list[Finding]
    sources: dict[str, Source]
    idle: list[Diagnostic] | None = None
    claims: list[Judgement] = Factory(list)
    games: int = 0
    states: int = 0


def check_game(
    game: str | Path,
    setup: Setup | None = None,
    *,
    quick: bool = False,
    effort: int = 1,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = lambda doing: None,
) -> Report:
    """All three tiers, or the static one if `quick`. The report does not depend on `jobs`."""
    if not 1 <= effort <= MOST_EFFORT:
        raise WrongCall(f"the effort is a whole number from 1 to {MOST_EFFORT:,}")
    asked, depth = setup or Setup(), Depth(not quick, not quick, effort, seed)
    progress("reading the rules")
    compiled = compile_game(game, asked)
    program = compiled.program
    if not compiled.ok or program.root.role == "ruleset":
        return _report(_examine(compiled, depth, progress), {})
    others = other_setups(program, asked)
    elsewhere = partial(_examine_setup, game, evolve(depth, proves=False))
    outcomes: dict[Setup, _Outcome] = {}
    if quick:
        main = _examine(compiled, depth, progress)
        own = [v for v in program.variants if program.modules[v.home.module] is program.root]
        for other in (*(combined(program, asked) if len(own) > 1 else ()), *others):
            if other not in outcomes and (
                len(other.variants) > 1 < len(own) or _idle(main, outcomes)
            ):
                outcomes[other] = elsewhere(other)
        return _report(main, outcomes)
    with _meanwhile(elsewhere, others, jobs) as results:
        main = _examine(compiled, depth, progress)
        for other in others:
            progress(f"playing with {as_options(other)}")
            outcomes[other] = next(results)
    return _report(main, outcomes)


def check_compiled(compiled: Compiled, *, quick: bool = True) -> Report:
    """Rules that are already compiled, in their own set-up alone."""
    return _report(_examine(compiled, Depth(not quick, not quick), lambda doing: None), {})


@contextmanager
def _meanwhile(
    work: Callable[[Setup], _Outcome], setups: list[Setup], jobs: int
) -> Iterator[Iterator[_Outcome]]:
    """Other processes begin at once. This one joins in, from the far end, when it asks."""
    if jobs < 2 or len(setups) < 2:
        yield map(work, setups)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context
    from signal import SIG_IGN, SIGINT, signal

    def results() -> Iterator[_Outcome]:
        taken = {s: work(s) for s, future in reversed(futures.items()) if future.cancel()}
        yield from (taken.get(setup) or futures[setup].result() for setup in setups)

    workers = min(jobs - 1, len(setups))
    pool = ProcessPoolExecutor(workers, get_context("spawn"), signal, (SIGINT, SIG_IGN))
    try:
        futures = {setup: pool.submit(work, setup) for setup in setups}
        yield results()
    finally:
        pool.shutdown(cancel_futures=True)


def _examine_setup(game: str | Path, depth: Depth, setup: Setup) -> _Outcome:
    try:
        compiled = compile_game(game, setup)
    except WrongCall:
        # A variant may be for other numbers of players than the game is.
        return _Outcome([], {})
    return _examine(compiled, depth, lambda doing: None)


def _examine(compiled: Compiled, depth: Depth, progress: Progress) -> _Outcome:
    outcome = _Outcome([Finding(found) for found in compiled.diagnostics], compiled.sources)
    if not compiled.ok:
        return outcome
    bodies = Bodies(compiled.program)
    outcome.findings += map(Finding, proofread(bodies))
    if compiled.program.root.role == "ruleset":
        return outcome
    try:
        studied = study(bodies, lower(compiled.program), depth.effort * (5 if depth.proves else 1))
        outcome.idle = list(studied.idle)
        outcome.findings += map(Finding, studied.fatal)
        if depth.plays:
            from rulewright.compiler.checks.playing import play_and_prove

            tried = play_and_prove(studied, depth.proves, depth.effort, depth.seed, progress)
            outcome.findings += tried.findings
            outcome.claims += tried.claims
            outcome.games, outcome.states = tried.games, tried.states
    except Mistake as mistake:
        outcome.findings.append(Finding(mistake.diagnostic))
    return outcome


def _idle(main: _Outcome, others: dict[Setup, _Outcome]) -> list[Diagnostic]:
    """What no set-up uses. Only a variant's own rules are judged by its set-ups alone."""
    studied = [o.idle for o in (main, *others.values()) if o.idle is not None]
    everywhere = [{_key(found) for found in idle} for idle in studied]
    return [found for found in main.idle or () if all(_key(found) in one for one in everywhere)]


def _report(main: _Outcome, others: dict[Setup, _Outcome]) -> Report:
    findings = [*main.findings, *map(Finding, _idle(main, others))]
    told = {_key(finding.diagnostic) for finding in findings}
    claims, sources = {claim.claim: claim for claim in main.claims}, dict(main.sources)
    for setup, outcome in others.items():
        sources |= outcome.sources
        for finding in outcome.findings:
            if (key := _key(found := finding.diagnostic)) not in told:
                told.add(key)
                notes = (f"with {as_options(setup)}", *found.notes)
                findings.append(evolve(finding, diagnostic=evolve(found, notes=notes)))
        for claim in outcome.claims:
            if claim.claim in claims and claims[claim.claim].verdict != "refuted":
                claims[claim.claim] = evolve(
                    claim, reason=f"{claim.reason}, with {as_options(setup)}"
                )
    played = [outcome for outcome in (main, *others.values()) if outcome.games]
    return Report(
        tuple(_in_order(findings)),
        tuple(claims.values()),
        sources,
        len(played),
        sum(outcome.games for outcome in played),
        sum(outcome.states for outcome in played),
    )


def _key(found: Diagnostic) -> tuple[str, Span]:
    return found.code, found.span


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    def place(finding: Finding) -> tuple[int, Span]:
        found = finding.diagnostic
        return ("error", "warning", "note").index(found.severity), found.span

    return sorted({finding.diagnostic: finding for finding in findings}.values(), key=place)
