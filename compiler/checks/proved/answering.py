"""Finds the cards whose own steps have run. They have come into play, though nothing shows it."""

from rulewright.compiler.dataflow.symmetry import first_copy_routines
from rulewright.compiler.graph.nodes import NodeId
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.harness import Harness, keep_shorter
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.rules import Answer


def answered(harness: Harness, ran: set[NodeId]) -> list[Goal]:
    """The goals of coming into play that have no witness, though the thing has given an answer.

    No position shows that, so the games that are witnesses already are replayed to find one.
    """
    graph, firsts = harness.graph, first_copy_routines(harness.graph.program)
    things = (thing for thing in graph.program.things if thing and thing.original in (None, thing))
    givers: dict[object, list[Thing]] = {}
    for thing in things:
        for answer in thing.answers:
            givers.setdefault(answer, []).append(thing)
    unmet = {
        goal.subject: goal
        for goal in harness.goals
        if goal.sort == "into play" and goal not in harness.witnesses
    }
    entries: dict[NodeId, Goal] = {}
    for rule in graph.rules:
        if isinstance(rule.source, Answer) and rule.entry in ran:
            own = givers.get(firsts.get(rule.source, rule.source), [])
            if len(own) == 1 and own[0] in unmet:
                entries[rule.entry] = unmet[own[0]]
    for moves in sorted(set(harness.witnesses.values()), key=len) if entries else ():
        machine = Machine(graph)
        state = machine.start()
        for made in range(len(moves) + 1):
            for goal in (goal for entry, goal in entries.items() if machine.visited[entry]):
                keep_shorter(harness.witnesses, goal, moves[:made])
            if made < len(moves):
                machine.make_move(state, moves[made])
        if all(goal in harness.witnesses for goal in entries.values()):
            break
    return list(entries.values())
