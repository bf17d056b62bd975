"""Runs the played tier for one set-up, and reports what went wrong in any game that it met."""

from collections.abc import Iterator

from rulewright.compiler.checks.naming import plain
from rulewright.compiler.checks.played.fuzz import fuzz
from rulewright.compiler.checks.played.properties import run_property_tests, simplest
from rulewright.compiler.checks.played.shrinking import ROUNDS, shortened
from rulewright.compiler.checks.played.ties import ties, unordered_reads
from rulewright.compiler.checks.played.traces import trace_of
from rulewright.compiler.checks.results import Finding
from rulewright.compiler.graph.nodes import NodeId
from rulewright.compiler.lowering.order import no_order
from rulewright.compiler.play.faults import fault_diagnostic
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.harness import Harness
from rulewright.compiler.search.traversal import Moves
from rulewright.compiler.wasm.results import Words
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.claims import Claim
from rulewright.dsl.value_classes import evolve

MOVES_AT_RANDOM = 150_000
MOVES_BY_HYPOTHESIS = 1000
MOVES_TO_SHRINK = 2000
MOST_FAILURES = 6


def play(harness: Harness, seed: int, effort: int) -> Words | None:
    """Gives the dice of a game that did not end, if it met one."""
    run_property_tests(harness, seed, MOVES_BY_HYPOTHESIS * effort)
    return fuzz(harness, seed, MOVES_AT_RANDOM * effort)


def failures(harness: Harness, rounds: int) -> Iterator[Finding]:
    """Each is shrunk for at most so many `rounds`."""
    graph = harness.graph
    faults = {graph.nodes[at].origin.span: at for at in reversed(harness.faults)}
    for at in sorted(faults.values(), key=lambda at: len(harness.faults[at]))[:MOST_FAILURES]:
        moves = harness.faults[at] = _shrunk(harness, harness.faults[at], at, rounds)
        found = fault_diagnostic(graph, harness.along(moves)[-1].tolist(), moves)
        yield traced(harness, evolve(found, notes=()), moves)
    for goal in [goal for goal in harness.witnesses if goal.sort == "breach"]:
        claim = goal.subject
        assert isinstance(claim, Claim)
        moves = harness.witnesses[goal] = _shrunk(harness, harness.witnesses[goal], goal, rounds)
        message = Message(
            "played.does-not-hold" if claim.role == "always" else "played.can-happen",
            title=title_of(harness, claim),
        )
        yield traced(harness, Diagnostic("claim-fails", message, claim.span), moves)


def _shrunk(harness: Harness, moves: Moves, failure: Goal | NodeId, rounds: int) -> Moves:
    short = shortened(harness, moves, failure, rounds)
    return simplest(harness, short, failure, MOVES_TO_SHRINK * rounds // ROUNDS)


def open_ties(harness: Harness, seed: int, effort: int) -> Iterator[Finding]:
    for span, moves in ties(harness, seed, effort):
        message = Message("played.open-tie")
        hint = Message("played.add-tie-break")
        yield traced(harness, Diagnostic("open-tie", message, span, "warning", hint), moves)


def missing_orders(harness: Harness, seed: int, effort: int) -> Iterator[Finding]:
    for span, moves in unordered_reads(harness, seed, effort):
        yield traced(harness, no_order(span), moves)


def traced(harness: Harness, found: Diagnostic, moves: Moves) -> Finding:
    return Finding(found, trace_of(harness.graph, moves, f"{found.code}, line {found.span.line}"))


def title_of(harness: Harness, claim: Claim) -> str:
    return plain(claim.title) or Localizer(harness.graph.program).text(claim)
