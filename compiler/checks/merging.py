"""Merges the results of several set-ups into one report."""

from collections.abc import Iterable

from attrs import Factory, define

from rulewright.compiler.checks.naming import as_options
from rulewright.compiler.checks.results import Finding, Judgement, Report
from rulewright.compiler.checks.scope import Scope
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.source.spans import Source, Span
from rulewright.dsl.value_classes import evolve


@define
class SetupResult:
    """This is the result of checking one set-up.

    `idle` is about what it leaves unused, which another set-up may yet use. `searched` is the part
    of `idle` that only a search shows. `lines` are those of the rules that apply in it; none if
    they could not be analysed. `missed` is about things that its search did not come to, and
    `reached` has those that it did. It has a `scope` if it was played.
    """

    findings: list[Finding]
    sources: dict[str, Source]
    idle: list[Diagnostic] = Factory(list)
    lines: set[tuple[str, int]] = Factory(set)
    missed: dict[str, Diagnostic] = Factory(dict)
    reached: set[str] = Factory(set)
    claims: list[Judgement] = Factory(list)
    games: int = 0
    states: int = 0
    searched: list[Diagnostic] = Factory(list)
    scope: Scope | None = None
    unguarded: frozenset[tuple[str, str]] = frozenset()


Outcomes = tuple[SetupResult, dict[Setup, SetupResult]]
"""Those of the main set-up and of the others."""


def merged(main: SetupResult, others: dict[Setup, SetupResult]) -> Report:
    idle = idle_everywhere(main, others)
    findings = [*main.findings, *(Finding(found) for found in main.idle if _key(found) in idle)]
    reached = {name for outcome in others.values() for name in outcome.reached}
    findings += [Finding(found) for name, found in main.missed.items() if name not in reached]
    told = {_key(finding.diagnostic) for finding in findings}
    claims, sources = {claim.statement: claim for claim in main.claims}, dict(main.sources)
    for setup, outcome in others.items():
        sources |= outcome.sources
        unused = (Finding(found) for found in outcome.idle if _key(found) in idle)
        for finding in (*outcome.findings, *unused):
            if (key := _key(found := finding.diagnostic)) not in told:
                told.add(key)
                notes = (Message("checks.with-setup", options=as_options(setup)), *found.notes)
                findings.append(evolve(finding, diagnostic=evolve(found, notes=notes)))
        for claim in outcome.claims:
            if claim.statement not in claims or claims[claim.statement].verdict != "refuted":
                reason = Message(
                    "checks.reason-with-setup", reason=claim.grounds, options=as_options(setup)
                )
                claims[claim.statement] = evolve(claim, grounds=reason)
    played = [outcome for outcome in (main, *others.values()) if outcome.games]
    return Report(
        tuple(_in_order(findings)),
        tuple(claims.values()),
        sources,
        len(played),
        sum(outcome.games for outcome in played),
        sum(outcome.states for outcome in played),
        len(main.unguarded.union(*(outcome.unguarded for outcome in others.values()))),
        main.scope,
        tuple(outcome.scope.setup for outcome in others.values() if outcome.scope),
    )


def idle_everywhere(main: SetupResult, others: dict[Setup, SetupResult]) -> set[tuple[str, Span]]:
    """What goes unused in every set-up that has its line."""
    analysed = [(one.lines, set(map(_key, one.idle))) for one in (main, *others.values())]
    return {
        (code, span)
        for _, keys in analysed
        for code, span in keys
        if all((code, span) in idle for lines, idle in analysed if (span.file, span.line) in lines)
    }


def _key(found: Diagnostic) -> tuple[str, Span]:
    return found.code, found.span


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    def place(finding: Finding) -> tuple[int, Span]:
        found = finding.diagnostic
        return ("error", "warning", "note").index(found.severity), found.span

    return sorted({finding.diagnostic: finding for finding in findings}.values(), key=place)
