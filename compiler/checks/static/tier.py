"""Runs the static tier for one set-up."""

from rulewright.compiler.checks.static.dead_rules import (
    dead_rules,
    no_winner,
    tested_twice,
)
from rulewright.compiler.checks.static.reachability import Reachability
from rulewright.compiler.checks.static.root_causes import Cause, causes
from rulewright.compiler.checks.static.unused import unused
from rulewright.compiler.dataflow.fixpoint import reach_of
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph.graph import Graph
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.value_classes import frozen


@frozen
class StaticResult:
    """This is what the static tier found. `idle` is about things that this set-up leaves unused,
    which another may yet use."""

    live: Reachability
    causes: tuple[Cause, ...]
    fatal: tuple[Diagnostic, ...]
    idle: tuple[Diagnostic, ...]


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
