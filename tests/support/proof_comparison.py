"""Holds each kind of proof, alone, to a search of every position of a generated game.

Each function of `METHODS` yields, for each question that it puts, whether the proof gave an answer
and whether the search contradicts it. A search that is cut short can still contradict a proof that
something never happens.
"""

from random import Random
from unittest.mock import patch

import numpy as np

from rulewright.compiler.checks.proved.plots import Plots
from rulewright.compiler.dataflow.fixpoint import reach_of
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.layout import AT, FAULT, WINNERS, FaultKind
from rulewright.compiler.induction import abstraction, composition
from rulewright.compiler.induction.proofs import Induction
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.search.goals import goals_of
from support.generated import program_text
from support.generated_copies import CopiesGame
from support.generated_events import eventful_text
from support.generated_piles import pile_game
from support.generated_puzzles import house
from support.generated_stories import small_story
from support.generated_tiles import random_tiles
from support.mazes import maze, rules_of
from support.programs import program
from support.small_games import BruteForceSearch, adventure

GENERATORS = {
    "whole language": program_text,
    "reactions": eventful_text,
    "adventures": adventure,
    "stories": small_story,
    "piles": lambda seed: pile_game(seed, steps=3, stacked=seed % 2 == 1)[0],
    "copies": lambda seed: CopiesGame(seed).text,
    "puzzles": lambda seed: house(seed).text(),
    "mazes": lambda seed: rules_of(maze(seed)),
    "tiles": lambda seed: random_tiles(seed).text,
}
MOST_POSITIONS = 1500


class Case:
    """A generated game, with what a search has seen of it."""

    def __init__(self, generator, seed, most=MOST_POSITIONS):
        self.random, self.text = Random(seed), GENERATORS[generator](seed)
        self.graph = lower(program(self.text))
        self.search = BruteForceSearch(self.graph, most=most)
        self.story = Story(Bodies(self.graph.program), self.graph)
        self.reach, self.goals = reach_of(self.graph), goals_of(self.graph, things=True)

    def happens(self, condition):
        return True in self.search.values(condition)

    def induction(self, breaches=()):
        """It is given few samples, so that many of its guesses are wrong."""
        samples = np.array(self.search.moments[:3], np.int32).reshape(-1, self.graph.layout.size)
        return Induction(self.story, self.reach, samples, breaches, 1)

    def conditions(self, zones_only=False):
        """The game's own claims, and values that two slots have together only late, or never."""
        layout, moments = self.graph.layout, self.search.moments
        kept = [x for x in layout.variables if x.field and not zones_only] + [
            layout.place,
            layout.seen,
        ]
        slots = [(x, place) for x in kept for place in range(x.size) if len(x.axes) < 2]
        slots = [(x, k) for x, k in slots if len({s[x.offset + k] for s in moments}) > 1] or slots
        found = [goal.condition for goal in self.goals if goal.sort in ("breach", "wish")]
        for number in range(4 if moments and slots else 0):
            late = self.random.choice(moments[-20:])
            pair = [
                (*self.random.choice(slots), state)
                for state in (late, late if number % 2 else moments[0])
            ]
            found.append(
                e.Binary("and", *(_has(x, k, state[x.offset + k]) for x, k, state in pair))
            )
        return found[-6:]


def _has(variable, place, value):
    indices = tuple(e.Const(axis.first + place) for axis in variable.axes)
    return e.Binary("==", e.Load(variable, indices), e.Const(value))


def invariants(case, zones_only=False, prove=Induction.never):
    conditions = case.conditions(zones_only)
    induction, closely = case.induction(conditions), case.random.random() < 0.5
    for number, condition in enumerate(conditions):
        is_proved = prove(induction, number, closely) is None
        yield is_proved, is_proved and case.happens(condition)


def invariants_by_rules(case):
    """With each safe rule standing for its calls, however small it is."""
    with patch.object(composition, "LARGE_RULE", case.random.choice([0, composition.LARGE_RULE])):
        yield from invariants(case, prove=_by_rules)


def _by_rules(induction, number, closely):
    doubt = induction.never_by_rules(number, closely)
    return doubt and induction.never_by_rules(number, closely, helped=True)


def one_card_by_rules(case):
    with patch.object(composition, "LARGE_RULE", 0):
        yield from one_card_for_all(case, Induction.never_by_rules)


def one_card_for_all(case, prove=Induction.never):
    """Invariants again, with the things in the zones stood for by one of them, however few."""
    with patch.object(abstraction, "MOST_FOLLOWED", 0), patch.object(abstraction, "SMALL_STATE", 0):
        yield from invariants(case, zones_only=True, prove=prove)


def faults_by_rules(case):
    with patch.object(composition, "LARGE_RULE", case.random.choice([0, composition.LARGE_RULE])):
        yield from faults(case, lambda induction, nodes, _: induction.no_fault_by_rules(nodes))


def faults(case, prove=Induction.no_fault):
    faulty = {s[AT] for s in case.search.faults if s[FAULT] != FaultKind.ENDLESS_LOOP}
    induction, closely = case.induction(), case.random.random() < 0.5
    for nodes in (*([at] for at in sorted(faulty)[:3]), range(len(case.graph.nodes))):
        is_proved = prove(induction, nodes, closely) is None
        yield is_proved, is_proved and not faulty.isdisjoint(nodes)


def termination(case):
    induction, search = case.induction(), case.search
    is_proved = induction.always_can_stop() is None
    yield is_proved, is_proved and search.complete and not search.can_always_stop()
    is_proved = induction.never_too_long() is None
    yield is_proved, is_proved and any(s[FAULT] == FaultKind.ENDLESS_LOOP for s in search.faults)


def plot(case, timed=False):
    plots = Plots(case.story, case.reach, 1)
    for goal in case.goals:
        is_proved = plots.rules_out(goal, timed)
        yield is_proved, is_proved and case.happens(goal.condition)


def plot_with_time(case):
    return plot(case, timed=True)


def unrun_rules(case):
    plots, visited = Plots(case.story, case.reach, 1), case.search.machine.visited
    for number, rule in enumerate(case.graph.rules):
        is_proved = plots.never_runs(number)
        yield is_proved, is_proved and bool(visited[rule.entry])


def lost_positions(case):
    search, plots = case.search, Plots(case.story, case.reach, 1)
    winning = [state for state in search.states if state[WINNERS]]
    known = set(winning)
    for state in winning:
        winning += search.before[state] - known
        known |= search.before[state]
    going = [s for s in search.states if search.machine.status(list(s)) in ("choice", "chance")]
    for group in ([s for s in going if s in known], [s for s in going if s not in known]):
        for state in case.random.sample(group, min(3, len(group))):
            is_proved = bool(plots.is_lost(list(state), None))
            yield is_proved, is_proved and state in known


METHODS = {
    one.__name__: one
    for one in (
        invariants,
        one_card_for_all,
        faults,
        invariants_by_rules,
        one_card_by_rules,
        faults_by_rules,
        termination,
        plot,
        plot_with_time,
        unrun_rules,
        lost_positions,
    )
}
