"""The proved tier: a witness for all that has one, and a proof for all that can be given one."""

from collections.abc import Callable, Iterator

from attrs import evolve

from rulewright.compiler.checks.hints import asked_of
from rulewright.compiler.checks.naming import counted, listed, named
from rulewright.compiler.checks.played.goals import Goal
from rulewright.compiler.checks.played.hunting import hunt
from rulewright.compiler.checks.played.tier import title_of, traced
from rulewright.compiler.checks.proved.exhaustive import Swept, sweep
from rulewright.compiler.checks.proved.free_loops import FreeLoops
from rulewright.compiler.checks.proved.guide import Guide
from rulewright.compiler.checks.proved.no_return import NoReturn
from rulewright.compiler.checks.proved.seeking import Quest, seek
from rulewright.compiler.checks.proved.shortage import shortage
from rulewright.compiler.checks.proved.space import Space
from rulewright.compiler.checks.proved.walkthroughs import STATES_TO_FIND, find_way
from rulewright.compiler.checks.reach.parts import variables_in
from rulewright.compiler.checks.results import Finding
from rulewright.compiler.checks.static.tier import Study
from rulewright.compiler.checks.story.links import Link
from rulewright.dsl.diagnostics import Diagnostic, Related
from rulewright.dsl.program.truths import Claim

STATES_AT_FIRST = 10_000
STATES_FOR_A_VICTORY = 300_000
STATES_A_VISIT = 5000
MOST_VISITS = 10
STATES_FOR_THE_REST = 100_000
MOVES_BY_BOTS = 30_000
MOST_WALKTHROUGHS = 4
"""Endings past so many get a way if one is met, but no search for the shortest."""


class Prover:
    """`impossible` has the reason for each goal that provably never holds."""

    def __init__(self, space: Space, studied: Study, effort: int, seed: int) -> None:
        self.space, self.trial, self.effort, self.seed = space, space.trial, effort, seed
        self.studied = studied
        self.asked = asked_of(self.trial.story.bodies)
        self.swept = Swept(False, 0, False)
        self.impossible: dict[Goal, str] = {}
        reasons = {one: cause.reason for cause in reversed(studied.causes) for one in cause.lost}
        for goal in self.open():
            if studied.live.reach.values(goal.condition) == 0:
                reason = "no rule that can run makes it so"
                self.impossible[goal] = reasons.get(goal.subject, reason)
        self._by_reading = set(self.impossible)

    def open(self, *sorts: str) -> list[Goal]:
        settled = self.trial.witnesses.keys() | self.impossible
        return [g for g in self.trial.goals if g not in settled and (not sorts or g.sort in sorts)]

    def run(self, progress: Callable[[str], None]) -> list[Finding]:
        space, effort, win = self.space, self.effort, self.trial.goals[0]
        asks_more = self.asked.no_return and win not in self.impossible
        no_return = NoReturn(space, win, self.asked.within) if asks_more else None
        loops = FreeLoops(space) if self.asked.free_loops else None
        progress("trying every move")
        self._sweep(STATES_AT_FIRST)
        endings = [g for g in self.trial.goals if g.sort == "ending" and g not in self.impossible]
        endings.sort(key=lambda goal: goal.subject not in self.trial.story.victories)
        for goal in endings[: MOST_WALKTHROUGHS * effort]:
            progress(f"looking for a way to {named(goal.subject)}")
            find_way(space, goal, effort)
        progress("looking for a way to everything else")
        self._rest()
        if any(goal.subject in self.trial.story.victories for goal in self.open("ending")):
            progress("trying every move, for longer")
            self._sweep(STATES_FOR_A_VICTORY)
        findings = [Finding(found) for found in (*self._out_of_reach(), *self._vain_wishes())]
        if no_return and win in self.trial.witnesses:
            progress("looking for points of no return")
            self._visit(no_return.risks())
            findings += [traced(self.trial, *found) for found in no_return.findings(effort)]
        if loops:
            progress("looking for free loops")
            self._visit(loops.unseen())
            findings += [traced(self.trial, *found) for found in loops.findings(effort)]
        return findings

    def _sweep(self, budget: int) -> None:
        if not self.swept.complete:
            self.swept = sweep(self.space, budget * self.effort)
        for goal in self.open() if self.swept.complete else ():
            if variables_in([goal.condition]).isdisjoint(self.space.inert):
                every = counted(self.swept.states, "position")
                self.impossible[goal] = f"it is so in none of the game's {every}"

    def _rest(self) -> None:
        trial, space, effort = self.trial, self.space, self.effort
        wanted = ("ending", "wish", "reached", "into play")
        for bot in range(len(trial.graph.program.policies)):
            if self.open(*wanted):
                hunt(trial, self.seed, MOVES_BY_BOTS * effort, bot)
        for goal in [goal for goal in trial.witnesses if goal.sort == "ending"][:MOST_WALKTHROUGHS]:
            if self.open(*wanted):
                hunt(trial, self.seed, MOVES_BY_BOTS * effort, prefix=trial.witnesses[goal])
        limit = trial.states + STATES_FOR_THE_REST * effort
        for goal in (*self.open("ending", "wish"), *reversed(self.open("reached"))):
            budget = min(STATES_TO_FIND * effort // 2, limit - trial.states)
            if goal not in trial.witnesses and budget > 0:
                seek(space, Quest(Guide(trial, [goal]), [goal], budget))

    def _visit(self, links: list[Link]) -> None:
        """Makes for each of these steps, so that whoever watches the search sees it run."""
        for link in [] if self.swept.complete else links[: MOST_VISITS * self.effort]:
            seek(self.space, Quest(Guide(self.trial, [link]), [], STATES_A_VISIT * self.effort))

    def _out_of_reach(self) -> Iterator[Diagnostic]:
        """What the search shows to be out of reach, or fails to reach, past what reading showed."""
        story = self.trial.story
        missed = [
            goal
            for goal in self.trial.goals
            if goal.sort in ("ending", "reached") and goal not in self.trial.witnesses
            if goal not in self._by_reading and story.bodies.must_be_used(goal.subject.home)
        ]
        lost = [goal for goal in missed if goal in self.impossible]
        told: set[object] = set()
        for goal in (goal for goal in missed if goal.subject in story.victories):
            found = self._victory(
                goal, shortage(self.space, goal, STATES_TO_FIND * self.effort // 2)
            )
            if found.span not in told:
                rest = [named(one.subject) for one in lost if one is not goal and one not in told]
                told.update((found.span, *lost))
                notes = (f"this also puts out of reach: {listed(rest)}",) if rest else ()
                yield evolve(found, notes=notes + found.notes)
        gone = {goal.subject for goal in lost}
        for goal in lost:
            if goal not in told and getattr(goal.subject, "parent", None) not in gone:
                message = f"{named(goal.subject)} cannot be reached: {self.impossible[goal]}"
                yield Diagnostic("unreachable", message, goal.subject.span, "warning")

    def _victory(self, goal: Goal, cause: Diagnostic | None) -> Diagnostic:
        name, is_sure = named(goal.subject), goal in self.impossible
        more = ("this is not a proof; `--effort` searches further",)
        if cause is None and is_sure:
            message = f"the victory {name} cannot be reached: {self.impossible[goal]}"
            return Diagnostic("unreachable", message, goal.subject.span)
        if cause is None:
            message = f"no way to the victory {name} was found, and no reason why there is none"
            return Diagnostic("unproved", message, goal.subject.span, "note", notes=more)
        related = (*cause.related, Related(goal.subject.span, "the victory"))
        if is_sure:
            self.impossible[goal] = f"{cause.message} ({cause.span})"
            message = f"the victory {name} cannot be reached: {cause.message}"
            return evolve(cause, message=message, related=related)
        message = f"no way to the victory {name} was found, and it seems that {cause.message}"
        return evolve(cause, message=message, severity="warning", related=related, notes=more)

    def _vain_wishes(self) -> Iterator[Diagnostic]:
        for goal, reason in self.impossible.items():
            if goal.sort != "wish" or not isinstance(claim := goal.subject, Claim):
                continue
            message = f'"{title_of(self.trial, claim)}" is not possible: {reason}'
            if claim.role == "possible":
                yield Diagnostic("claim-fails", message, claim.span)
            elif self.trial.story.bodies.must_be_used(claim.home):
                yield Diagnostic("claim-fails", message, claim.span, "warning")
