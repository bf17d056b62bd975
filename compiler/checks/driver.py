"""Checks a game: runs the tiers in turn, in each of its set-ups."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from rulewright.compiler.checks.merging import Outcomes, SetupResult, idle_everywhere, merged
from rulewright.compiler.checks.naming import as_options
from rulewright.compiler.checks.other_settings import without_what_settings_open
from rulewright.compiler.checks.remembering import remembered
from rulewright.compiler.checks.results import MORE_STATIC_EFFORT, Depth, Finding, Progress, Report
from rulewright.compiler.checks.setups import other_setups, own_setups, with_own_variants
from rulewright.compiler.checks.text.encodings import guessed_encodings
from rulewright.compiler.checks.text.tier import run_text_checks
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.runtime.in_parallel import in_parallel
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall, compile_game
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.value_classes import evolve

MOST_EFFORT = 1000


def check_game(
    game: str | Path | Compiled,
    setup: Setup | None = None,
    *,
    quick: bool = False,
    effort: int = 1,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = lambda doing: None,
    unsaved: Mapping[Path, str] | None = None,
    remembers: bool = False,
    records: bool = True,
) -> Report:
    """Runs all three tiers, or the static one if `quick`. The report does not depend on `jobs`.

    A game that is compiled already brings its own `setup` and `unsaved` texts. If it `remembers`,
    it uses the user's cache, which changes no result. Unless it `records`, no claim has a witness.
    """
    if not 1 <= effort <= MOST_EFFORT:
        raise WrongCall(Message("commands.bad-effort", most=MOST_EFFORT))
    progress(Message("progress.reading"))
    compiled = game if isinstance(game, Compiled) else compile_game(game, setup, unsaved=unsaved)
    program = compiled.program
    depth = Depth(not quick, not quick, effort, seed, (), remembers, records)
    if not compiled.ok or program.root.role == "ruleset":
        return merged(_check_setup(compiled, depth, progress), {})
    check = partial(_check_setups, compiled, jobs, progress)
    if program.campaign.earlier:
        from rulewright.compiler.checks.episodes import check_episode

        return merged(*check_episode(program, depth, check, progress))
    return merged(*check(depth, []))


def _check_setups(
    compiled: Compiled, jobs: int, progress: Progress, depth: Depth, further: list[Setup]
) -> Outcomes:
    """Checks the game's own set-up, the usual others, and some `further` ones."""
    program, effort, quick = compiled.program, depth.effort, not depth.plays
    asked, compile_in = program.setup, compiled.recompiler()
    check_other = partial(_compile_and_check, compile_in, evolve(depth, proves=False))
    outcomes: dict[Setup, SetupResult] = {}

    def with_settings(other: Setup, searches: bool) -> SetupResult:
        progress(Message("progress.reading-with", options=as_options(other)))
        # It must be read as closely as the first set-up was, or a finding would seem to be gone.
        reading = Depth(False, False, effort * (1 if quick else MORE_STATIC_EFFORT))
        if searches:
            return check_other(other)
        return _compile_and_check(compile_in, reading, other)

    if quick:
        main = _check_setup(compiled, depth, progress)
        # As in a full check, a variant that only opens old saves is read only if it is named.
        retired = {variant.name for variant in program.variants if not variant.is_playable}
        own = [one for one in with_own_variants(program, asked) if retired.isdisjoint(one.variants)]
        always = [*own, *further]
        for other in dict.fromkeys((*always, *own_setups(compiled, asked))):
            if other in always or idle_everywhere(main, outcomes):
                progress(Message("progress.reading-with", options=as_options(other)))
                outcomes[other] = check_other(other)
        main = without_what_settings_open(program, main, outcomes, with_settings, effort)
        return main, outcomes
    others = [*other_setups(program, asked, effort), *further]
    with in_parallel(check_other, others, jobs) as shared:
        main = _check_setup(compiled, depth, progress)
        played = shared.results(
            lambda other: progress(Message("progress.playing-with", options=as_options(other)))
        )
    outcomes.update(zip(others, played, strict=True))
    main = without_what_settings_open(program, main, outcomes, with_settings, effort)
    return main, {other: outcomes[other] for other in others}


def check_compiled(compiled: Compiled, *, quick: bool = True, remembers: bool = False) -> Report:
    """Rules that are already compiled, in their own set-up alone."""
    depth = Depth(not quick, not quick, remembers=remembers)
    return merged(_check_setup(compiled, depth, lambda doing: None), {})


def _compile_and_check(
    compile_in: Callable[[Setup], Compiled], depth: Depth, setup: Setup
) -> SetupResult:
    try:
        compiled = compile_in(setup)
    except WrongCall:
        # A variant may be for other numbers of players than the game is.
        return SetupResult([], {})
    return _check_setup(compiled, depth, lambda doing: None)


def _check_setup(compiled: Compiled, depth: Depth, progress: Progress) -> SetupResult:
    findings, program = list(map(Finding, compiled.diagnostics)), compiled.program
    if not compiled.ok:
        return SetupResult(findings, compiled.sources)
    bodies = bodies_of(program)
    read = run_text_checks(bodies)
    findings += map(Finding, (*guessed_encodings(compiled), *read.findings))

    def analyse() -> SetupResult:
        from rulewright.compiler.checks.graph_tiers import analysed

        return analysed(bodies, depth, progress)

    if program.root.role == "ruleset" or program.play is None:
        outcome = SetupResult([], {})
    elif depth.remembers and not program.campaign.earlier:
        outcome = remembered(compiled, bodies, depth, analyse)
    else:
        outcome = analyse()
    if depth.records and outcome.claims:
        from rulewright.compiler.checks.witnesses import with_witnesses

        outcome.claims = with_witnesses(outcome.claims, program, depth.legacies)
    findings += outcome.findings
    return evolve(outcome, findings=findings, sources=compiled.sources, unguarded=read.unguarded)
