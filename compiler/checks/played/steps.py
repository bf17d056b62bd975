"""Which of the designer's steps one move runs."""

from rulewright.compiler.checks.played.trial import Trial
from rulewright.compiler.graph.storage import State
from rulewright.dsl.program.steps import Step
from rulewright.dsl.source import Span


def steps_run(trial: Trial, before: State, move: int) -> dict[Span, Step]:
    machine, state = trial.machine, list(before)
    machine.visited[:] = bytes(len(machine.visited))
    if machine.status(state) == "chance":
        machine.settle(state, move)
    else:
        machine.choose(state, machine.choices(state)[move])
    found: dict[Span, Step] = {}
    at = -1
    while (at := machine.visited.find(1, at + 1)) >= 0:
        if step := trial.graph.nodes[at].origin.step:
            found[step.span] = step
    return found
