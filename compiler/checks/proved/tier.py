"""Runs the proved tier, which seeks a witness for each goal or else a proof that it has none."""

from collections.abc import Iterator

import numpy as np

from rulewright.compiler.checks.directives import optional_checks
from rulewright.compiler.checks.naming import named
from rulewright.compiler.checks.played.fuzz import fuzz
from rulewright.compiler.checks.played.splitting import climb
from rulewright.compiler.checks.played.tier import title_of, traced
from rulewright.compiler.checks.proved.answering import answered
from rulewright.compiler.checks.proved.by_induction import Inductions, by_induction
from rulewright.compiler.checks.proved.dead_branches import dead_branches
from rulewright.compiler.checks.proved.free_loops import FreeLoops
from rulewright.compiler.checks.proved.no_return import NoReturn
from rulewright.compiler.checks.proved.plots import Plots
from rulewright.compiler.checks.proved.unpayable_costs import unpayable_costs
from rulewright.compiler.checks.proved.unreached import UnreachedGoals
from rulewright.compiler.checks.proved.walkthroughs import STATES_TO_FIND, find_way
from rulewright.compiler.checks.results import Finding, Progress
from rulewright.compiler.checks.static.dead_rules import dead_rules
from rulewright.compiler.checks.static.tier import StaticResult
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.compiler.search.best_first import GREEDY, THRIFTY, SearchProblem, best_first_search
from rulewright.compiler.search.breadth_first import SearchResult, breadth_first_search
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.heuristic import Heuristic
from rulewright.compiler.search.size_estimate import positions_at_least
from rulewright.compiler.search.state_space import SearchSpace
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.claims import Claim
from rulewright.dsl.value_classes import evolve

STATES_AT_FIRST = 10_000
STATES_FOR_A_VICTORY = 300_000
STATES_A_VISIT = 4000
MOST_VISITS = 10
STATES_FOR_THE_REST = 100_000
MOVES_BY_BOTS = 30_000
MOST_WALKTHROUGHS = 4
"""Endings past so many get a way if one is met, but no search for the shortest."""


class Prover:
    """Searches one set-up. `impossible` has the reason for each goal that provably never holds.

    `missed` has the finding about each thing, that is out of reach while some victory is not.
    """

    def __init__(self, space: SearchSpace, static: StaticResult, effort: int, seed: int) -> None:
        self.space, self.harness, self.effort, self.seed = space, space.harness, effort, seed
        self.static = static
        self.asked = optional_checks(self.harness.story.bodies)
        self.exhaustive = SearchResult(False, 0, False)
        self._ran: list[int] = []
        self._dead_branches: list[Diagnostic] = []
        self.missed: dict[str, Diagnostic] = {}
        self.impossible: dict[Goal, Message] = {}
        reasons = {one: cause.reason for cause in reversed(static.causes) for one in cause.lost}
        for goal in self.open():
            if static.live.reach.values(goal.condition) == 0:
                reason = Message("proved.no-rule-makes-it")
                self.impossible[goal] = reasons.get(goal.subject, reason)
        self._ruled_out = False
        self._by_reading = set(self.impossible)
        self.plots = Plots(self.harness.story, static.live.reach, effort)
        self.inductions = Inductions()

    def open(self, *sorts: str) -> list[Goal]:
        settled = self.harness.witnesses.keys() | self.impossible
        return [
            g for g in self.harness.goals if g not in settled and (not sorts or g.sort in sorts)
        ]

    def everything(self, progress: Progress) -> list[Finding]:
        space, effort, win = self.space, self.effort, self.harness.win
        asks_more = self.asked.no_return and win not in self.impossible
        no_return = NoReturn(space, self.asked.within, self.plots) if asks_more else None
        loops = FreeLoops(space) if self.asked.free_loops else None
        progress(Message("progress.every-move"))
        self._search_exhaustively(STATES_AT_FIRST)
        self._bots("ending", "wish", "reached", "into play")
        if asks_more:
            progress(Message("progress.plot"))
            self._rule_out(self.open("win", "ending"))
        endings = [g for g in self.harness.goals if g.sort == "ending" and g not in self.impossible]
        endings.sort(key=lambda goal: goal.subject not in self.harness.story.victories)
        for goal in endings[: MOST_WALKTHROUGHS * effort]:
            progress(Message("progress.way-to", name=named(goal.subject)))
            find_way(space, goal, effort)
        progress(Message("progress.ways-to-the-rest"))
        if self._ruled_out:
            self._rule_out(self.open("win", "ending", "reached"))
        late = self.open("ending")
        climb(self.harness, self.open("wish"), self.seed, effort)
        self._rest()
        for goal in endings[: MOST_WALKTHROUGHS * effort]:
            if goal in late and goal in self.harness.witnesses:
                find_way(space, goal, effort)
        self._rule_out(self._own(self.open("win", "ending")), timed=True)
        self._rule_out(self._own(self.open("reached")))
        if self._own(self.open("ending", "reached", "wish")):
            progress(Message("progress.every-move-longer"))
            is_vital = any(g.subject in self.harness.story.victories for g in self.open("ending"))
            self._search_exhaustively(
                STATES_FOR_A_VICTORY if is_vital else STATES_FOR_THE_REST // 2
            )
        for goal in answered(
            self.harness, {*self._ran, *np.flatnonzero(self.harness.ran).tolist()}
        ):
            self.impossible.pop(goal, None)
        fatal, self.missed = self._unreached().of_everything()
        findings = [Finding(found) for found in (*fatal, *self._impossible_claims())]
        if not (self.exhaustive.complete or fatal or self.missed or self.static.causes):
            findings += map(Finding, unpayable_costs(space, self.plots, effort))
            self._dead_branches = list(dead_branches(space, self.static.live, effort))
        if no_return and win in self.harness.witnesses:
            progress(Message("progress.no-return"))
            self._visit(no_return.risks())
            findings += [traced(self.harness, *found) for found in no_return.findings(effort)]
        if loops:
            progress(Message("progress.free-loops"))
            self._visit(loops.unseen())
            findings += [traced(self.harness, *found) for found in loops.findings(effort)]
        if not self.exhaustive.complete:
            progress(Message("progress.induction"))
            reach, breaches = self.static.live.reach, self.open("breach")
            self.inductions = by_induction(self.harness, reach, breaches, self.seed, effort)
            proved = filter(self.inductions.proves, breaches)
            self.impossible |= dict.fromkeys(proved, Message("claims.by-induction"))
            climb(self.harness, self.open("breach"), self.seed, effort)
        return findings

    def a_victory(self) -> list[Finding]:
        """For the other set-ups: any one will do, by any way."""
        harness, effort = self.harness, self.effort
        self._search_exhaustively(STATES_AT_FIRST // 3)
        if self._own(self.open("win")):
            self._bots("win")
        for greed in (GREEDY, THRIFTY):
            if self.open("win") and self._victories():
                problem = SearchProblem(
                    Heuristic(harness, [harness.win]), [harness.win], STATES_TO_FIND * effort
                )
                best_first_search(self.space, evolve(problem, greed=greed))
        if self.open("win") and self._victories():
            self._rule_out([harness.win, *self._victories()], timed=True)
        if self.open("win") and self._victories():
            self._search_exhaustively(STATES_FOR_THE_REST)
        if not (self.exhaustive.complete or self.static.causes):
            self._dead_branches = list(dead_branches(self.space, self.static.live, effort))
        missed = [] if harness.win in harness.witnesses else self._victories()[:1]
        found = [self._unreached().of_victory(goal) for goal in missed]
        return [Finding(one) for one in found if one and one.severity != "note"]

    def dead_rules(self) -> list[Diagnostic]:
        """Those that only a search shows, if nothing else explains them."""
        misses = self._unreached().missed
        if not self.exhaustive.complete or self.static.causes or self.harness.faults or misses:
            return self._dead_branches
        known = {found.span for found in self.static.idle}
        found = (
            dead.diagnostic for dead in dead_rules(self.static.live.narrowed(self._ran), set())
        )
        every = (Message("proved.all-tried", positions=self.exhaustive.states),)
        return [evolve(one, notes=every) for one in found if one.span not in known]

    def _rule_out(self, goals: list[Goal], timed: bool = False) -> None:
        """Asks the plot about goals that no game has met."""
        for goal in [] if self.exhaustive.complete else goals:
            if self.plots.rules_out(goal) or (timed and self.plots.rules_out(goal, timed=True)):
                self.impossible[goal], self._ruled_out = Message("plot.no-order"), True

    def _own(self, goals: list[Goal]) -> list[Goal]:
        return [goal for goal in goals if self.harness.story.must_be_reached(goal.subject)]

    def _victories(self) -> list[Goal]:
        """Those that reading has not ruled out."""
        goals = [g for g in self.harness.goals if g.subject in self.harness.story.victories]
        return [goal for goal in self._own(goals) if goal not in self._by_reading]

    def _unreached(self) -> UnreachedGoals:
        goals = [g for g in self.harness.goals if g.sort in ("ending", "reached")]
        missed = [g for g in goals if g not in self.harness.witnesses and g not in self._by_reading]
        return UnreachedGoals(
            self.space, self._own(missed), self.impossible, self.effort, self.plots
        )

    def _bots(self, *wanted: str) -> None:
        for bot in range(len(self.harness.graph.program.policies)):
            if self.open(*wanted):
                fuzz(self.harness, self.seed, MOVES_BY_BOTS * self.effort, bot)

    def _search_exhaustively(self, budget: int) -> None:
        is_again = 0 < self.exhaustive.states < budget * self.effort
        if (
            is_again
            and not self.exhaustive.complete
            and positions_at_least(self.space) > budget * self.effort
        ):
            return
        if not self.exhaustive.complete:
            self.harness.engine.start()
            self.exhaustive = breadth_first_search(self.space, budget * self.effort)
            self._ran = np.flatnonzero(self.harness.engine.ran()).tolist()
        for goal in self.open() if self.exhaustive.complete else ():
            if variables_in([goal.condition]).isdisjoint(self.space.inert):
                self.impossible[goal] = Message(
                    "proved.all-tried", positions=self.exhaustive.states
                )

    def _rest(self) -> None:
        harness, space, effort = self.harness, self.space, self.effort
        wanted = ("ending", "wish", "reached", "into play")
        for goal in [goal for goal in harness.witnesses if goal.sort == "ending"][
            :MOST_WALKTHROUGHS
        ]:
            if self.open(*wanted):
                fuzz(harness, self.seed, MOVES_BY_BOTS * effort, prefix=harness.witnesses[goal])
        limit = harness.states + STATES_FOR_THE_REST * effort
        for goal in (*self.open("ending", "wish"), *reversed(self.open("reached"))):
            budget = min(STATES_TO_FIND * effort // 2, limit - harness.states)
            if goal not in harness.witnesses and budget > 0:
                greed = THRIFTY if goal.sort == "ending" else GREEDY
                problem = SearchProblem(Heuristic(harness, [goal]), [goal], budget, greed)
                best_first_search(space, problem)

    def _visit(self, links: list[Link]) -> None:
        """Makes for each of these steps, so that whoever watches the search sees it run."""
        for link in [] if self.exhaustive.complete else links[: MOST_VISITS * self.effort]:
            best_first_search(
                self.space,
                SearchProblem(Heuristic(self.harness, [link]), [], STATES_A_VISIT * self.effort),
            )

    def _impossible_claims(self) -> Iterator[Diagnostic]:
        for goal, reason in self.impossible.items():
            if goal.sort != "wish" or not isinstance(claim := goal.subject, Claim):
                continue
            message = Message(
                "proved.not-possible", title=title_of(self.harness, claim), reason=reason
            )
            if claim.role == "possible":
                yield Diagnostic("claim-fails", message, claim.span)
            elif self.harness.story.bodies.must_be_used(claim.home):
                yield Diagnostic("claim-fails", message, claim.span, "warning")
