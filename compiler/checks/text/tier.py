"""Runs the checks that need no graph, for one set-up."""

from rulewright.compiler.checks.directives import bad_hints
from rulewright.compiler.checks.static.dead_rules import (
    past_an_ending,
)
from rulewright.compiler.checks.static.open_secrets import open_secrets
from rulewright.compiler.checks.static.ordering import unordered
from rulewright.compiler.checks.text.card_numbers import typed_numbers
from rulewright.compiler.checks.text.frozen_values import frozen_values
from rulewright.compiler.checks.text.lexicon import Lexicons
from rulewright.compiler.checks.text.mismatch import wording_mismatches
from rulewright.compiler.checks.text.puzzles import puzzle_findings
from rulewright.compiler.checks.text.stand_ins import unplayed_values
from rulewright.compiler.checks.text.texts import texts_of
from rulewright.compiler.checks.text.titles import Titles
from rulewright.compiler.checks.text.translations import translations
from rulewright.compiler.checks.text.unprinted import unprinted_rules
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.lock.staleness import check_lock
from rulewright.compiler.wording import directives as print_hints
from rulewright.compiler.wording.placement import Placement
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.program.display_hints import check_looks
from rulewright.dsl.value_classes import frozen


@frozen
class TextResult:
    """These are the findings of the text alone, and the sentences that no lock guards."""

    findings: list[Diagnostic]
    unguarded: frozenset[tuple[str, str]]


def run_text_checks(bodies: Bodies) -> TextResult:
    """What shows in the text alone, and so in a ruleset that cannot be played by itself."""
    program = bodies.program
    texts, titles, lexicons = texts_of(bodies), Titles(bodies.things), Lexicons(program)
    placement = Placement(bodies)
    guarded = check_lock(bodies, [written.text for written in texts], placement)
    findings = [
        *bad_hints(bodies),
        *check_looks(program),
        *print_hints.findings(program),
        *unordered(bodies),
        *open_secrets(bodies),
        *(past_an_ending(bodies) if program.root.role == "ruleset" else ()),
        *translations(program, texts, titles, lexicons),
        *wording_mismatches(bodies, titles, lexicons),
        *typed_numbers(bodies, texts, lexicons),
        *unprinted_rules(placement),
        *puzzle_findings(placement),
        *frozen_values(bodies),
        *unplayed_values(bodies),
        *guarded.findings,
    ]
    return TextResult(findings, guarded.unguarded)
