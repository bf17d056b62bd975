"""Checks an episode in each state that the one before it can hand on."""

from collections.abc import Callable

from rulewright.compiler.checks.legacies import Legacies, legacies_of, searched, setup_with
from rulewright.compiler.checks.merging import Outcomes, SetupResult
from rulewright.compiler.checks.results import Depth, Finding, Progress
from rulewright.compiler.wording.episodes import earlier_program
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.campaigns import Legacy
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import evolve

MOST_STATES_READ = 2
"""For each unit of effort, how many states a quick check reads one by one."""


def check_episode(
    program: Program,
    depth: Depth,
    check: Callable[[Depth, list[Setup]], Outcomes],
    progress: Progress,
) -> Outcomes:
    """`check` goes through the usual set-ups, and through those that it is given too.

    The earlier episode is only read, unless something goes wrong in this one. Then it is searched,
    so that no state is blamed that it cannot hand on.
    """
    earlier = program.campaign.earlier
    assert earlier is not None

    def one_by_one(legacies: Legacies) -> tuple[Legacy, ...]:
        return legacies.tried[: None if depth.plays else MOST_STATES_READ * depth.effort]

    def checked(legacies: Legacies) -> Outcomes:
        states = [setup_with(program, legacy) for legacy in one_by_one(legacies)]
        return check(evolve(depth, legacies=legacies.tried if legacies.complete else ()), states)

    try:
        legacies = legacies_of(program, depth)
        main, others = checked(legacies)
        if depth.plays and legacies.tried and _may_depend_on_the_state(main, others):
            progress(Message("campaigns.searching", name=earlier.name))
            read, legacies = legacies, searched(program, legacies, depth)
            main, others = checked(legacies) if legacies.tried != read.tried else (main, others)
    except CompileError as error:
        main, others = check(depth, [])
        return evolve(main, findings=[*main.findings, Finding(error.diagnostic)]), others
    # Of two states with the same finding, the first is told. That should be one that can arise.
    for legacy in sorted(one_by_one(legacies), key=lambda legacy: legacy not in legacies.shown):
        outcome = others.pop(setup := setup_with(program, legacy))
        findings = [
            _blamed(one, earlier.name, legacy in legacies.shown) for one in outcome.findings
        ]
        others[setup] = evolve(outcome, findings=findings)
    if depth.plays and not legacies.complete:
        problem = Message("campaigns.some-tried", n=len(legacies.tried), count=legacies.count)
        note = Diagnostic("campaign", problem, earlier.span, "note", Message("campaigns.try-more"))
        main = evolve(main, findings=[*main.findings, Finding(note)])
    return _without_what_is_shared(program, main, others)


def _without_what_is_shared(
    program: Program, main: SetupResult, others: dict[Setup, SetupResult]
) -> Outcomes:
    """A file that both episodes read may hold things that only the earlier one uses."""
    earlier = earlier_program(program)
    files = (
        {file for module in earlier.modules.values() for file in module.files} if earlier else ()
    )

    def own(outcome: SetupResult) -> SetupResult:
        idle = [found for found in outcome.idle if found.span.file not in files]
        missed = {n: found for n, found in outcome.missed.items() if found.span.file not in files}
        return evolve(outcome, idle=idle, missed=missed)

    return own(main), {setup: own(outcome) for setup, outcome in others.items()}


def _may_depend_on_the_state(main: SetupResult, others: dict[Setup, SetupResult]) -> bool:
    common = {finding.diagnostic for finding in main.findings if finding.trace is None}
    findings = (finding for one in (main, *others.values()) for finding in one.findings)
    return any(finding.diagnostic not in common for finding in findings)


def _blamed(finding: Finding, earlier: str, is_shown: bool) -> Finding:
    """It is an error only in a state that a game of the earlier episode is known to hand on."""
    found = finding.diagnostic
    if is_shown:
        note, severity = Message("campaigns.can-be-handed-on", name=earlier), found.severity
    else:
        note = Message("campaigns.may-be-handed-on", name=earlier)
        severity = "warning" if found.severity == "error" else found.severity
    return evolve(finding, diagnostic=evolve(found, severity=severity, notes=(note, *found.notes)))
