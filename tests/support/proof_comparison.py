"""Holds each kind of proof, alone, to a search of every position of a generated game.

Each function of `METHODS` yields, for each question that it puts, whether the proof gave an answer
and whether the search contradicts it. A search that is cut short can still contradict a proof that
something never happens.
"""

from random import Random
from unittest.mock import patch

import numpy as np

from rulewright.compiler.checks.proved.plots import Plots
from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.dataflow.fixpoint import reach_of
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.layout import AT, ENDING, FAULT, WINNERS, FaultKind, Table
from rulewright.compiler.induction import abstraction, composition, proofs
from rulewright.compiler.induction.budget import Budget
from rulewright.compiler.induction.conservation import Shares
from rulewright.compiler.induction.execute import Executor, Observer
from rulewright.compiler.induction.invariants import Doubt
from rulewright.compiler.induction.loops import Loops
from rulewright.compiler.induction.proofs import Induction
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.search.goals import goals_of
from support.generated import program_text
from support.generated_copies import CopiesGame
from support.generated_events import eventful_text
from support.generated_pieces import pieces_text
from support.generated_piles import pile_game
from support.generated_puzzles import house
from support.generated_stories import small_story
from support.generated_tiles import random_tiles
from support.mazes import maze, rules_of
from support.programs import program
from support.small_games import BruteForceSearch, adventure

GENERATORS = {
    "whole language": pieces_text,
    "no pieces": program_text,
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
GAMES_BEYOND, MOVES_BEYOND = 12, 30


class Case:
    """A generated game, with what a search has seen of it."""

    def __init__(self, generator, seed, most=MOST_POSITIONS):
        self.random, self.text = Random(seed), GENERATORS[generator](seed)
        self.graph = lower(program(self.text))
        self.search = BruteForceSearch(self.graph, most=most)
        self.story = Story(Bodies(self.graph.program), self.graph)
        self.reach, self.goals = reach_of(self.graph), goals_of(self.graph, things=True)

        self.moments, self.faults = list(self.search.moments), list(self.search.faults)
        self._happens = {}
        for _ in range(0 if self.search.complete else GAMES_BEYOND):
            self._play_on(list(self.random.choice(self.search.states[-most // 2 :])))

    def _play_on(self, state):
        """A search that is cut short sees only how games begin, so some are played to the end."""
        machine = self.search.machine
        for _ in range(MOVES_BEYOND):
            match machine.status(state):
                case "choice":
                    machine.choose(state, self.random.choice(machine.choices(state)))
                case "chance":
                    machine.settle(state, self.random.choice(machine.outcomes(state)))
                case _:
                    return
            status = machine.status(state)
            self.moments += [tuple(state)] * (status in ("choice", "ended"))
            self.faults += [tuple(state)] * (status == "fault")

    def happens(self, condition):
        if condition not in self._happens:
            read = self.search.machine.read
            self._happens[condition] = any(read(condition, list(s)) for s in self.moments)
        return self._happens[condition]

    def is_trapped(self):
        """Whether some position leads only to others that were searched, and to no end."""
        before = self.search.before
        going_on = set().union(*before.values())
        free = [state for state in self.search.states if state not in going_on]
        known = set(free)
        for state in free:
            free += before[state] - known
            known |= before[state]
        return len(known) < len(self.search.states)

    def induction(self, breaches=(), samples=3):
        """It is given few samples, so that many of its guesses are wrong."""
        samples = np.array(self.moments[:samples], np.int32).reshape(-1, self.graph.layout.size)
        return Induction(self.story, self.reach, samples, breaches, 1)

    def conditions(self, zones_only=False):
        """Values that two slots have together only late, or never; and at times a claim."""
        layout, moments = self.graph.layout, self.moments
        kept = [x for x in layout.variables if x.field and not zones_only] + [
            layout.place,
            layout.seen,
        ]
        slots = [(x, place) for x in kept for place in range(x.size) if len(x.axes) < 2]
        slots = [(x, k) for x, k in slots if len({s[x.offset + k] for s in moments}) > 1] or slots
        own = [goal.condition for goal in self.goals if goal.sort in ("breach", "wish")]
        found = own[-1:] if self.random.random() < 0.3 else []
        for number in range(2 if moments and slots else 0):
            late = self.random.choice(moments[-20:])
            pair = [
                (*self.random.choice(slots), state)
                for state in (late, late if number % 2 else moments[0])
            ]
            found.append(
                e.Binary("and", *(_has(x, k, state[x.offset + k]) for x, k, state in pair))
            )
        if moments and slots:
            ended = self.random.choice([s for s in moments if s[ENDING]] or moments)
            ending, (x, k) = layout.variables[0], self.random.choice(slots)
            both = _has(ending, 0, ended[ENDING]), _has(x, k, ended[x.offset + k])
            found.append(e.Binary("and", *both))
        return found

    def claims(self):
        """The game's own, and that a zone holds something while a track, or a field of the piece
        that is that zone, has a value."""
        layout, found = self.graph.layout, []
        contents = next(x for x in layout.variables if x.name == "zones")
        late = self.random.choice(self.moments[-20:] or [self.graph.initial])
        for field in (x for x in layout.variables if x.field and holds_things(x)):
            place = self.random.randrange(field.size)
            value = self.random.choice([late[field.offset + place], field.low, field.high])
            ids = range(field.axes[0].first, field.axes[0].first + field.size) if field.axes else ()
            if ids and len(field.axes) == 1 and all(id in layout.zones for id in ids):
                piece, sizes = e.Bound(10**6), tuple(layout.zones[id].count for id in ids)
                size = e.Load(contents, (e.Lookup(Table("size", field.axes, sizes), (piece,)),))
                has = e.Binary("==", e.Load(field, (piece,)), e.Const(value))
                each = e.For(piece, e.Const(ids.start), e.Const(ids.stop)), e.When(has)
                found.append(e.Fold("any", (e.Comprehension(each, size),)))
            elif not field.axes and layout.zones:
                size = e.Const(self.random.choice(list(layout.zones.values())).count)
                is_held = e.Binary("!=", e.Load(contents, (size,)), e.Const(0))
                found.append(e.Binary("and", _has(field, 0, value), is_held))
        own = [goal.condition for goal in self.goals if goal.sort == "breach"]
        return [*own[-3:], *self.random.sample(found, min(2, len(found)))]

    def totals(self):
        """That all the zones of some sort do not hold all the things that they accept. The zones of
        a piece may count only while one of its fields is set, and a zone may be left out."""
        layout, found = self.graph.layout, []
        contents = next(x for x in layout.variables if x.name == "zones")
        for accepts in dict.fromkeys(zone.accepts for zone in layout.zones.values()):
            zones = [zone for zone in layout.zones.values() if zone.accepts == accepts]
            fields = [x for x in layout.variables if x.field and holds_things(x) and x.axes]
            field, ways = self.random.choice([None, *fields[-2:]]), []
            for zone in self.random.sample(zones, len(zones) - (self.random.random() < 0.15)):
                size, tests = e.Load(contents, (e.Const(zone.count),)), []
                if field and len(field.axes) == 1 and zone.thing.id in field.axes[0]:
                    tests.append(e.When(e.Load(field, (e.Const(zone.thing.id),))))
                    if self.random.random() < 0.3:
                        size, tests = e.Const(1), [*tests, e.When(e.Binary("!=", size, e.Const(0)))]
                ways.append(e.Comprehension(tuple(tests), size))
            found.append(e.Binary("!=", e.Fold("sum", tuple(ways)), e.Const(len(accepts))))
        return found[:2]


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
    if closely and number % 2:
        return induction.never_with_help(number)
    return induction.never_by_rules(number, closely)


def _by_one_idea(case, is_used, samples=3, conditions=None):
    """Counts only the proofs for which `is_used`, and holds their lemmas to the search too."""
    conditions = case.claims() if conditions is None else conditions
    compose, proved = Induction._compose, []

    def noting(self, followed, watched, stated, guessed, lemmas=None):
        if not is_used(followed, lemmas, stated):
            return Doubt(too_hard=True)
        if (doubt := compose(self, followed, watched, stated, guessed, lemmas)) is None and lemmas:
            proved.append(lemmas.of_any())
        return doubt

    induction, size = case.induction(conditions, samples), case.random.choice([0, 20])
    with patch.object(Induction, "_compose", noting), patch.object(composition, "LARGE_RULE", size):
        for number, condition in enumerate(conditions):
            is_proved = induction.never_by_rules(number, False) is None
            yield is_proved, is_proved and any(map(case.happens, [condition, *proved]))
            proved.clear()


def after_set_up(case):
    """Claims of every sort, with no lemma, from the positions that the set-up leaves possible."""
    with (
        patch.object(proofs, "placement_lemmas", lambda *_: None),
        patch.object(proofs, "narrowed", lambda graph, followed, slots: followed),
    ):
        yield from _by_one_idea(case, lambda *_: True)


def what_stays_settled(case):
    """Whether a position of real play is ruled out by what the set-up is taken to have settled."""
    graph, loops, machine = case.graph, Loops(case.reach), case.search.machine
    followed = abstraction.whole(graph)
    with Budget(10**5, 10**5).attempt(graph, followed) as (values, solver):
        executor = Executor(values, loops, Observer(), frozenset())
        later = (begun := executor.set_up()) and executor.after(loops.later, loops.main, begun)
        for state in case.random.sample(case.moments, min(6, len(case.moments))):
            under_way = (graph.nodes[state[AT]], *machine.calls(list(state)))
            if state[ENDING] or not any(graph.nodes[at] in under_way for at in loops.later):
                continue
            slots = [(x, k) for x in followed.variables if later for k in range(x.size)]
            same = [
                values.numbers.equals(later.store[x].slots[k], state[x.offset + k])
                for x, k in slots
            ]
            yield True, not later or solver.can_hold([*later.path, *same], 10**6) is False


def things_ignored(case):
    with patch.object(proofs, "placement_lemmas", lambda *_: None):
        yield from _by_one_idea(case, lambda followed, *_: followed.ignored)


def lemmas(case):
    samples = case.random.choice([6, 30, 1000])
    yield from _by_one_idea(case, lambda followed, lemmas, stated: lemmas, samples)


def one_piece_for_all(case):
    samples = case.random.choice([6, 30, 1000])
    with patch.object(abstraction, "MOST_FOLLOWED", 0), patch.object(proofs, "MOST_PIECES", 0):
        yield from _by_one_idea(case, lambda followed, *_: followed.pieces, samples)


def conservation(case):
    def is_used(followed, lemmas, stated):
        return any(isinstance(one, Shares) for one in stated)

    most = case.random.choice([0, 0, abstraction.MOST_FOLLOWED])
    with patch.object(abstraction, "MOST_FOLLOWED", most), patch.object(proofs, "MOST_PIECES", 0):
        yield from _by_one_idea(case, is_used, case.random.choice([0, 1000]), case.totals())


def one_card_by_rules(case):
    with patch.object(composition, "LARGE_RULE", 0):
        yield from one_card_for_all(case, Induction.never_by_rules)


def one_card_for_all(case, prove=Induction.never):
    """Invariants again, with the things in the zones stood for by one of them, however few."""
    with (
        patch.object(abstraction, "MOST_FOLLOWED", 0),
        patch.object(abstraction, "SMALL_STATE", 0),
        patch.object(proofs, "MOST_PIECES", 0),
    ):
        yield from invariants(case, zones_only=True, prove=prove)


def faults_by_rules(case):
    with patch.object(composition, "LARGE_RULE", case.random.choice([0, composition.LARGE_RULE])):
        yield from faults(case, lambda induction, nodes, _: induction.no_fault_by_rules(nodes))


def faults(case, prove=Induction.no_fault):
    faulty = {s[AT] for s in case.faults if s[FAULT] != FaultKind.ENDLESS_LOOP}
    induction, closely = case.induction(), case.random.random() < 0.5
    for nodes in (*([at] for at in sorted(faulty)[:3]), range(len(case.graph.nodes))):
        is_proved = prove(induction, nodes, closely) is None
        yield is_proved, is_proved and not faulty.isdisjoint(nodes)


def termination(case):
    induction = case.induction()
    is_proved = induction.always_can_stop() is None
    yield is_proved, is_proved and case.is_trapped()
    is_proved = induction.never_too_long() is None
    yield is_proved, is_proved and any(s[FAULT] == FaultKind.ENDLESS_LOOP for s in case.faults)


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
        after_set_up,
        what_stays_settled,
        things_ignored,
        lemmas,
        one_piece_for_all,
        conservation,
        termination,
        plot,
        plot_with_time,
        unrun_rules,
        lost_positions,
    )
}
