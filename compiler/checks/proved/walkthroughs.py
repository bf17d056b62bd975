"""Finds a way to each ending, in as little of the game's time as it can."""

from rulewright.compiler.checks.played.fuzz import fuzz
from rulewright.compiler.checks.played.shrinking import shortened
from rulewright.compiler.dataflow.fixpoint import reach_of
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.dataflow.slicing import deciding, variables_in
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.interpreter.events import Changed, Event
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.search.best_first import BRISK, GREEDY, SearchProblem, best_first_search
from rulewright.compiler.search.goals import Goal, goals_of
from rulewright.compiler.search.harness import Harness
from rulewright.compiler.search.heuristic import Heuristic
from rulewright.compiler.search.state_space import SearchSpace
from rulewright.compiler.search.traversal import Moves
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.value_classes import evolve, frozen

STATES_TO_FIND = 50_000
STATES_TO_BETTER = 6000
PATIENCE = 14_000
MOVES_AT_RANDOM = 200_000


@frozen
class Walkthrough:
    """A walkthrough is a game that reaches an ending. `spent` is what its moves use of each clock
    track, with the luckiest dice that were found."""

    ending: Thing
    moves: Moves
    spent: tuple[tuple[Field, int], ...]


def walkthroughs(graph: Graph, effort: int = 1, seed: int = 0) -> list[Walkthrough]:
    """For each ending to which a way is found."""
    harness = Harness(Story(bodies_of(graph.program), graph), goals_of(graph, things=True))
    possible = reach_of(graph, effort).endings
    endings = [
        g for g in harness.goals if g.sort == "ending" and getattr(g.subject, "id", 0) in possible
    ]
    fuzz(harness, seed, MOVES_AT_RANDOM * effort)
    space = SearchSpace(harness, effort)
    for goal in endings:
        find_way(space, goal, effort)
    return [
        Walkthrough(goal.subject, moves, spent_by(harness.machine, moves))
        for goal in endings
        if (moves := harness.witnesses.get(goal)) is not None and isinstance(goal.subject, Thing)
    ]


def find_way(space: SearchSpace, goal: Goal, effort: int) -> None:
    """Leaves the best way that it finds among the harness's witnesses: the best in time where there
    is a clock, or else in moves."""
    harness, witnesses = space.harness, space.harness.witnesses
    problem = SearchProblem(Heuristic(harness, [goal]), [goal], STATES_TO_FIND * effort)
    is_timed, begun = _is_timed(space, problem), harness.states

    def better(greed: float, budget: int) -> None:
        known = sum(amount for _, amount in spent_by(harness.machine, witnesses[goal]))
        quicker = evolve(problem, budget=budget, greed=greed, under=known)
        if way := best_first_search(space, evolve(quicker, patience=PATIENCE * effort)):
            witnesses[goal] = way.moves

    if goal in witnesses and is_timed:
        better(BRISK, problem.budget)
    for greed in (BRISK, GREEDY) if is_timed else (GREEDY,):
        if goal not in witnesses:
            best_first_search(space, evolve(problem, greed=greed))
    if goal in witnesses and is_timed:
        # A search with no greed needs more states than one with some.
        if harness.states - begun <= 2 * STATES_TO_BETTER * effort:
            better(1.0, STATES_TO_BETTER * effort)
    elif goal in witnesses and not space.tracks:
        witnesses[goal] = shortened(harness, witnesses[goal], goal)


def _is_timed(space: SearchSpace, problem: SearchProblem) -> bool:
    """A defeat that needs nothing is only a matter of waiting."""
    is_victory = problem.goals[0].subject in space.harness.story.victories
    return bool(space.tracks and (problem.heuristic.levels.facts or is_victory))


def spending(graph: Graph, change: Changed) -> int:
    """To set a clock afresh is not to spend it, even if that turns it back."""
    counts_down = change.variable in variables_in(deciding(graph.nodes[change.node]))
    return max(0, change.before - change.after) if counts_down else 0


def spent_by(machine: Machine, moves: Moves) -> tuple[tuple[Field, int], ...]:
    spent = {track: 0 for track in machine.graph.program.tracks if track.clock}

    def count(event: Event) -> None:
        if isinstance(event, Changed) and (track := event.variable.field) and track in spent:
            spent[track] += spending(machine.graph, event)

    state = machine.start(count)
    for move in moves if spent else ():
        machine.make_move(state, move, count)
    return tuple(spent.items())
