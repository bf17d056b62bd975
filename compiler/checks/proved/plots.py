"""Asks a game's plot whether a goal is out of reach, and whether a position can still be won."""

from collections.abc import Callable, Hashable
from contextlib import suppress

from rulewright.compiler.checks.proved.shortfalls import Question, shortfall
from rulewright.compiler.dataflow.fixpoint import Reach
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph.layout import State
from rulewright.compiler.graph.nodes import RuleId
from rulewright.compiler.plot.actions import Wanted
from rulewright.compiler.plot.conditions import ANY_WAY, TooIntricate
from rulewright.compiler.plot.facts import Counter, Facts
from rulewright.compiler.plot.network import Ending, Networks
from rulewright.compiler.plot.search import Leeway, Move, Plot, Start
from rulewright.compiler.search.goals import Goal
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.rules import Answer, Phrase

WORK_TO_BUILD = 500_000
WORK_A_QUESTION = 250_000
WORK_FOR_ALL = 2_500_000


class Plots:
    """Each answer is a proof, or else says nothing. A plot is worked out when it is first asked
    for, and has time in it only if the question does."""

    def __init__(self, story: Story, reach: Reach, effort: int) -> None:
        self._story, self._reach, self._effort = story, reach, effort
        self._built: dict[bool, tuple[Networks, Plot] | None] = {}
        self._halfway: dict[bool, tuple[Wanted, Plot]] = {}
        self._left_for_halfway = WORK_TO_BUILD * effort
        self._refuted: dict[object, Question] = {}
        self._from_pauses: dict[Hashable, Plot] = {}
        self._choices: set[Hashable] = set()
        self._left, self._left_in_all = 0, WORK_FOR_ALL * effort

    @property
    def is_built(self) -> bool:
        return self._built.get(False) is not None

    def rules_out(self, goal: Goal, timed: bool = False) -> bool:
        has_clock = any(track.clock for track in self._story.graph.program.tracks)
        if goal in self._refuted or (timed and not has_clock) or not (built := self._plot(timed)):
            return goal in self._refuted
        if goal.sort == "win":
            self._ask(goal, built[1], _wins)
        elif goal.sort == "ending" and isinstance(ending := goal.subject, Thing):
            self._ask(goal, built[1], lambda x: isinstance(x.end, Ending) and x.end.id == ending.id)
        elif (wanted := _wanted_for(goal, built[0])) is not None:
            self._ask_halfway(goal, wanted, timed)
        return goal in self._refuted

    def never_runs(self, rule: RuleId) -> bool:
        """Of a rule of one of the designer's own cards."""
        source, bodies = self._story.graph.rules[rule].source, self._story.bodies
        if rule not in self._refuted and isinstance(source, Answer) and bodies.is_own(source.home):
            self._ask_halfway(rule, Wanted(rules=frozenset([rule])), timed=False)
        return rule in self._refuted

    def cause(self, goal: Goal | RuleId | tuple[int, ...]) -> Diagnostic | None:
        """Of a goal, a rule or a position that is ruled out. Its message is the cause alone."""
        self._left = 4 * WORK_A_QUESTION * self._effort
        with suppress(TooIntricate):
            return shortfall(self._story, self._refuted[goal]) if goal in self._refuted else None
        return None

    def is_lost(self, state: State, within: Phrase | None) -> bool | None:
        """Whether the game cannot be won before the phase `within` ends; none if that is not known.

        If the answer is no, it may still be lost for a reason that is no part of the plot.
        """
        if tuple(state) in self._refuted:
            return True
        if built := self._plot(False):
            networks, facts = built[0], built[0].facts
            networks.reader.work, self._left = (
                WORK_TO_BUILD * self._effort,
                WORK_A_QUESTION * self._effort,
            )
            with suppress(TooIntricate):
                if (pause := networks.under_way(state, within)) not in self._from_pauses:
                    links = networks.from_pause(pause)
                    self._from_pauses[pause] = Plot(facts, links, self._choices, self._charge)
                plot = self._from_pauses[pause]
                question = Question(plot, (facts.mask_in(state), facts.levels_in(state)), _wins)
                if question.plan(Leeway()) is None:
                    self._refuted[tuple(state)] = question
                return tuple(state) in self._refuted
        return None

    def risks(self) -> list[RuleId]:
        """The rules of the designer's cards that may use up what something else needs."""
        self._left = WORK_A_QUESTION * self._effort
        with suppress(TooIntricate):
            if (built := self._plot(False)) and (plan := built[1].plan(_start(built[1]), _wins)):
                return built[1].harmful(plan)
        return []

    def _plot(self, timed: bool) -> tuple[Networks, Plot] | None:
        if timed not in self._built:
            self._built[timed], self._left = None, WORK_TO_BUILD * self._effort
            with suppress(TooIntricate):
                facts = Facts(self._story, self._reach, timed)
                networks = Networks(facts, self._left, Wanted())
                choices = set(self._choices) if timed else self._choices
                self._built[timed] = (
                    networks,
                    Plot(facts, networks.of_game(), choices, self._charge),
                )
        return self._built[timed]

    def _ask_halfway(self, key: object, wanted: Wanted, timed: bool) -> None:
        """What is wanted may be had in a stretch of play that then faults, or takes it back.

        So what the plot rules out is asked again of one that may stop halfway. That is dear to work
        out, and is made at once for all that is known to be out of reach.
        """
        if not (built := self._plot(timed)):
            return
        self._ask(key, plain := built[1], is_goal := lambda move: wanted.is_met_by(move.action))
        if self._refuted.pop(key, None) is None:
            return
        covered, plot = self._halfway.get(timed, (Wanted(), None))
        if wanted.without(covered) != Wanted():
            covered = covered.joined(wanted).joined(plain.out_of_reach(_start(plain)))
            networks = Networks(plain.facts, self._left_for_halfway, covered)
            try:
                self._left = WORK_TO_BUILD * self._effort
                plot = Plot(plain.facts, networks.of_game(), plain.choices, self._charge)
            except TooIntricate:
                return
            finally:
                self._left_for_halfway = networks.reader.work
            self._halfway[timed] = covered, plot
        self._ask(key, plot or plain, is_goal)

    def _ask(self, key: object, plot: Plot, is_goal: Callable[[Move], bool]) -> None:
        """Each choice makes every later search longer, so only those of a proof are kept."""
        start, self._left, known = _start(plot), WORK_A_QUESTION * self._effort, set(plot.choices)
        with suppress(TooIntricate):
            if plot.plan(start, is_goal) is None:
                self._refuted[key] = Question(plot, start, is_goal)
        if key not in self._refuted:
            plot.choices &= known

    def _charge(self, work: int) -> None:
        self._left, self._left_in_all = self._left - work, self._left_in_all - work
        if min(self._left, self._left_in_all) < 0:
            raise TooIntricate


def _wanted_for(goal: Goal, networks: Networks) -> Wanted | None:
    """Some gifts, of which a game must have one if it is to meet a goal."""
    facts, bits, counters = networks.facts, 0, set[Counter]()
    initial = list(facts.graph.initial)
    mask, levels = facts.mask_in(initial), facts.levels_in(initial)
    networks.reader.names, networks.reader.work = {}, WORK_A_QUESTION
    try:
        ways = networks.reader.tests(goal.condition, ANY_WAY, True)
    except TooIntricate:
        return None
    for needs in (way.needs for way in ways):
        if lacking := [wanted for _, wanted in needs.needs if not wanted & mask]:
            bits |= max(lacking)
        elif short := [op.counter for op in needs.ops if op.amount > levels[op.counter.number]]:
            counters.add(short[0])
        else:
            return None
    return Wanted(bits, frozenset(counters))


def _start(plot: Plot) -> Start:
    initial = list(plot.facts.graph.initial)
    return plot.facts.mask_in(initial), plot.facts.levels_in(initial)


def _wins(move: Move) -> bool:
    return isinstance(move.end, Ending) and move.end.is_won
