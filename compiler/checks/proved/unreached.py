"""Reports what the search shows to be out of reach, or fails to reach, past what reading showed."""

from rulewright.compiler.checks.naming import named
from rulewright.compiler.checks.proved.plots import Plots
from rulewright.compiler.checks.proved.shortage import shortage
from rulewright.compiler.checks.proved.walkthroughs import STATES_TO_FIND
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.state_space import SearchSpace
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen

MOST_EXPLAINED = 2
"""Of how many things, other than victories, the cause is looked for."""

NO_PROOF = (Message("proved.no-proof"),)


@frozen
class UnreachedGoals:
    """Explains the `missed` goals, which have no witness. What it learns is added to
    `impossible`."""

    space: SearchSpace
    missed: list[Goal]
    impossible: dict[Goal, Message]
    effort: int
    plots: Plots

    def of_everything(self) -> tuple[list[Diagnostic], dict[str, Diagnostic]]:
        """The findings that leave no victory, and the others by the names of their things."""
        harness = self.space.harness
        victories = [goal for goal in self.missed if goal.subject in harness.story.victories]
        causes = {goal.subject.name: one for goal in victories if (one := self.of_victory(goal))}
        if not causes:
            return [], self._others([goal for goal in self._roots() if goal not in victories])
        if harness.win in harness.witnesses:
            return [], causes
        found = list({one.span: one for one in reversed(causes.values())}.values())[::-1]
        told = {goal for goal in victories if causes.get(goal.subject.name) in found}
        lost = [goal for goal in self.missed if goal in self.impossible and goal not in told]
        for goal in (goal for goal in lost if goal.sort == "ending" and goal not in victories):
            if cause := self.plots.cause(goal):
                self._because(goal, named(goal.subject), cause)
        if rest := [named(goal.subject) for goal in lost]:
            notes = (Message("static.also-lost", names=rest), *found[0].notes)
            found[0] = evolve(found[0], notes=notes)
        return found, {}

    def of_victory(self, goal: Goal) -> Diagnostic | None:
        name, cause = Message("static.the-victory", name=named(goal.subject)), self._cause(goal)
        if goal in self.space.harness.witnesses:
            return None
        if cause:
            found = self._because(goal, name, cause)
            related = (*cause.related, Related(self._place(goal), Message("proved.the-victory")))
            return evolve(found, related=related)
        if goal in self.impossible:
            return self._refuted(goal, name)
        message = Message("proved.unproved", name=name)
        return Diagnostic("unproved", message, self._place(goal), "note", notes=NO_PROOF)

    def _others(self, roots: list[Goal]) -> dict[str, Diagnostic]:
        found: dict[str, Diagnostic] = {}
        for number, goal in enumerate(roots):
            cause = self._cause(goal) if number < MOST_EXPLAINED * self.effort else None
            name = named(goal.subject)
            if cause:
                related = (
                    *cause.related,
                    Related(self._place(goal), Message("proved.out-of-reach")),
                )
                found[goal.subject.name] = evolve(self._because(goal, name, cause), related=related)
            elif goal in self.impossible:
                found[goal.subject.name] = self._refuted(goal, name)
        return {name: evolve(one, severity="warning") for name, one in found.items()}

    def _roots(self) -> list[Goal]:
        """A part is told with its whole, and a thing that is handed out before what it opens."""
        story, gone = self.space.harness.story, {goal.subject for goal in self.missed}

        def waits(thing: object) -> bool:
            if isinstance(thing, Thing) and thing.parent in gone:
                return True
            gates = {gate.fact.subject for gate in story.gates(thing)} - {thing}
            sites = [link.site for link in story.givers(thing)]
            return bool(gates & gone) or (bool(sites) and all(map(is_gone, sites)))

        def is_gone(site: object) -> bool:
            return site in gone or (isinstance(site, Thing) and is_gone(site.parent))

        return [goal for goal in self.missed if not waits(goal.subject)] or self.missed[:1]

    def _place(self, goal: Goal) -> Span:
        return self.space.harness.story.written_at(goal.subject)

    def _cause(self, goal: Goal) -> Diagnostic | None:
        is_timed = goal.sort == "ending"
        is_proved = goal in self.impossible and (
            self.plots.rules_out(goal) or self.plots.rules_out(goal, is_timed)
        )
        if is_proved and (cause := self.plots.cause(goal)):
            return cause
        is_victory = goal.subject in self.space.harness.story.victories
        # Where the plot has a way to it, a search that finds none is no ground for suspicion.
        is_unproved = goal not in self.impossible and self.plots.is_built
        if is_unproved and not is_victory:
            return None
        return shortage(self.space, goal, STATES_TO_FIND * self.effort // 2, goods=not is_unproved)

    def _because(self, goal: Goal, name: Message, cause: Diagnostic) -> Diagnostic:
        if goal in self.impossible:
            self.impossible[goal] = Message(
                "proved.cause-at", cause=cause.problem, place=cause.span
            )
            return evolve(
                cause, problem=Message("proved.unreachable", name=name, cause=cause.problem)
            )
        message = Message("proved.seems-unreachable", name=name, cause=cause.problem)
        return evolve(cause, problem=message, severity="warning", notes=NO_PROOF)

    def _refuted(self, goal: Goal, name: Message) -> Diagnostic:
        message = Message("proved.unreachable", name=name, cause=self.impossible[goal])
        return Diagnostic("unreachable", message, self._place(goal))
