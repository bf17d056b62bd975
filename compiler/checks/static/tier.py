"""Runs the static tier for one set-up."""

from attrs import frozen

from rulewright.compiler.checks.directives import bad_hints
from rulewright.compiler.checks.static.dead_rules import (
    dead_rules,
    no_winner,
    past_an_ending,
    tested_twice,
)
from rulewright.compiler.checks.static.open_secrets import open_secrets
from rulewright.compiler.checks.static.ordering import unordered
from rulewright.compiler.checks.static.reachability import Reachability
from rulewright.compiler.checks.static.root_causes import Cause, causes
from rulewright.compiler.checks.static.unused import unused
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
from rulewright.compiler.dataflow.fixpoint import reach_of
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.lock.staleness import check_lock
from rulewright.compiler.wording import directives as print_hints
from rulewright.compiler.wording.placement import Placement
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.program.display_hints import check_looks


@frozen
class StaticResult:
    """This is what the static tier found. `idle` is about things that this set-up leaves unused,
    which another may yet use."""

    live: Reachability
    causes: tuple[Cause, ...]
    fatal: tuple[Diagnostic, ...]
    idle: tuple[Diagnostic, ...]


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


def run_static_checks(bodies: Bodies, graph: Graph, effort: int = 1) -> StaticResult:
    story = Story(bodies, graph)
    live = Reachability(story, reach_of(graph, effort))
    found = tuple(causes(live))
    lost = {entity for cause in found for entity in cause.lost}
    idle = [cause.diagnostic for cause in found if not cause.fatal]
    told = {cause.diagnostic.span for cause in found}
    twice = {found.span: found for found in tested_twice(bodies) if found.span not in told}
    idle += twice.values()
    told |= twice.keys()
    idle += [dead.diagnostic for dead in dead_rules(live, lost) if dead.diagnostic.span not in told]
    idle += [*unused(story), *no_winner(live)]
    return StaticResult(live, found, tuple(c.diagnostic for c in found if c.fatal), tuple(idle))
