"""Runs the tiers that need a graph, for one set-up. A result that is remembered needs none."""

import gc

from rulewright.compiler.checks.legacies import restricted
from rulewright.compiler.checks.merging import SetupResult
from rulewright.compiler.checks.results import MORE_STATIC_EFFORT, Depth, Finding, Progress
from rulewright.compiler.checks.scope import scope_of
from rulewright.compiler.checks.static.tier import run_static_checks
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.lowering.game import lower
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import evolve


def analysed(bodies: Bodies, depth: Depth, progress: Progress) -> SetupResult:
    outcome, program = SetupResult([], {}), bodies.program
    try:
        progress(Message("progress.unlocking"))
        effort = depth.effort * (MORE_STATIC_EFFORT if depth.plays else 1)
        static = run_static_checks(bodies, lower(restricted(program, depth.legacies)), effort)
        outcome.idle, outcome.lines = list(static.idle), bodies.lines()
        outcome.findings += map(Finding, static.fatal)
        if depth.plays:
            from rulewright.compiler.checks.dynamic_tiers import play_and_prove

            if not depth.proves:
                # The last set-up's engine is large, and no part of what the collector counts.
                gc.collect(1)
            dynamic = play_and_prove(static, depth, progress)
            outcome.findings += dynamic.findings
            outcome.idle += dynamic.idle
            outcome.missed, outcome.reached = dynamic.missed, dynamic.reached
            outcome.searched, outcome.scope = dynamic.idle, (scope := scope_of(program))
            outcome.claims += [evolve(claim, setup=scope.setup) for claim in dynamic.claims]
            outcome.games, outcome.states = dynamic.games, dynamic.states
    except CompileError as error:
        outcome.findings.append(Finding(error.diagnostic))
    return outcome
