"""Points of no return: a choice before which a win has a witness, and after which it has none,
provably, however much time and luck remain.

Suspects come from the moves that the other searches make: those after which the story's own
account sees no way to win, and those that spend what a victory needs.
"""

from collections.abc import Iterator

import numpy as np

from rulewright.compiler.checks.naming import listed, named
from rulewright.compiler.checks.played.goals import Goal
from rulewright.compiler.checks.played.steps import steps_run
from rulewright.compiler.checks.played.trial import Moves
from rulewright.compiler.checks.proved.exhaustive import sweep
from rulewright.compiler.checks.proved.guide import Guide, Need, Task
from rulewright.compiler.checks.proved.pretences import Inside, confined, timeless
from rulewright.compiler.checks.proved.seeking import Quest, seek
from rulewright.compiler.checks.proved.space import Batch, Space
from rulewright.compiler.checks.reach.flow import Reach, budget_for
from rulewright.compiler.checks.story.links import Link
from rulewright.compiler.checks.story.reading import Fact
from rulewright.compiler.graph.nodes import Choose
from rulewright.compiler.graph.storage import AT
from rulewright.compiler.wasm.results import States, Status
from rulewright.dsl.diagnostics import Diagnostic, Related
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.steps import DeadEnd

MOST_SUSPECTS = 12
SAMPLES = 3
STATES_TO_SWEEP = 3000
STATES_TO_SEEK = 40_000

Suspect = Fact | tuple[Thing, int]
"""A fact that is taken away, or a thing and the slot of its flag that changes."""


class NoReturn:
    def __init__(self, space: Space, win: Goal, within: Phrase | None) -> None:
        self.space, self.win, self.within = space, win, within
        self.guide = Guide(space.trial, [win])
        self._inside = Inside(space, within)
        self._chooses = np.array([isinstance(node, Choose) for node in space.graph.nodes])
        self._is_need = np.array([isinstance(one, Need) for one in self.guide.marked], np.bool_)
        self._is_flag = np.array([isinstance(one, tuple) for one in self.guide.marked], np.bool_)
        self._samples: dict[tuple[bool, Suspect], dict[object, Moves]] = {}
        space.watchers.append(self._watch)

    def risks(self) -> list[Link]:
        """The designer's steps that take away what a victory may need: worth a search each."""
        story, facts = self.space.trial.story, set(self.guide.levels.facts)
        takers = (link for link in story.links if link.verb == "takes" and link.fact in facts)
        return [link for link in takers if story.bodies.is_own(link.site.home)]

    def _watch(self, batch: Batch) -> None:
        guide, nowhere = self.guide, np.zeros_like(batch.held)
        before, after = guide.marks(batch.before, nowhere), guide.marks(batch.after, nowhere)
        harms = (before & ~after & self._is_need) | (after & ~before & self._is_flag)
        chosen = (batch.status <= Status.CHANCE) & self._chooses[batch.before[:, AT]]
        rows = np.flatnonzero(harms.any(axis=1) & chosen & self._inside(batch.after))
        plans = zip(guide.plans(before[rows], True), guide.plans(after[rows], True), strict=True)
        for row, (was, now) in zip(rows.tolist(), plans, strict=True):
            if was is None or (now is not None and now.bit_count() <= was.bit_count()):
                continue
            for column in np.flatnonzero(harms[row]).tolist():
                samples = self._samples.setdefault(
                    (now is not None, _suspect(guide.marked[column])), {}
                )
                if len(samples) < SAMPLES and (was, now) not in samples:
                    samples[was, now] = batch.moves(row)

    def findings(self, effort: int) -> Iterator[tuple[Diagnostic, Moves]]:
        self.space.watchers.remove(self._watch)
        tries = [
            (is_doubtful, rank, suspect, moves)
            for (is_doubtful, suspect), samples in self._samples.items()
            for rank, moves in enumerate(samples.values())
        ]
        tries.sort(key=lambda one: (one[0], one[1], not isinstance(one[2], Fact)))
        settled: set[object] = set()
        left = MOST_SUSPECTS * effort
        for _, _, suspect, moves in tries:
            if suspect in settled or moves in settled or (left := left - 1) < 0:
                continue
            settled.add(moves)
            states = self.space.trial.along(moves)
            if self._is_lost(states[-1:], effort) and self._was_open(states, effort):
                settled.add(suspect)
                if not self._is_meant(states, moves):
                    yield self._worded(suspect, states, moves), moves

    def _is_lost(self, state: States, effort: int) -> bool:
        space, graph = self.space, self.space.graph
        reach = Reach(graph, state[0].tolist(), budget_for(graph, effort))
        reach.free(space.clocks)
        reach.resume(state[0].tolist(), self.within)
        reach.run(until_won=True)
        if not reach.may_be_won:
            return True
        # With time held at its top, a rule that waits for it to run low would never fire: so the
        # game is gone through as it is, too.
        budget = STATES_TO_SWEEP * effort
        return all(
            sweep(space, budget * more, state, until=self.win, pretence=pretence).complete
            for more, pretence in (
                (1, timeless(space, self.within)),
                (30, confined(space, self.within)),
            )
        )

    def _was_open(self, states: States, effort: int) -> bool:
        """Players who choose in turn, before anything comes of it, make one choice between them."""
        first = len(states) - 2
        earliest = max(0, len(states) - 1 - self.space.graph.seats)
        while first > earliest and states[first - 1, AT] == states[-2, AT]:
            first -= 1
        endless = timeless(self.space, self.within)
        quest = Quest(self.guide, [self.win], STATES_TO_SEEK * effort, pretence=endless)
        return seek(self.space, quest, states[first : first + 1]) is not None

    def _is_meant(self, states: States, moves: Moves) -> bool:
        return any(
            isinstance(step, DeadEnd)
            for state, move in zip(states.tolist(), moves, strict=False)
            for step in steps_run(self.space.trial, state, move).values()
        )

    def _worded(self, suspect: Suspect, states: States, moves: Moves) -> Diagnostic:
        story = self.space.trial.story
        ran = steps_run(self.space.trial, states[-2].tolist(), moves[-1])
        own = [k for k in story.links if k.span in ran and story.bodies.is_own(k.site.home)]
        if isinstance(suspect, Fact):
            assert isinstance(suspect.subject, Entity)
            lost = [suspect.subject]
            own.sort(key=lambda link: (link.fact.subject is not lost[0], link.verb != "takes"))
            span = own[0].span if own else self.space.graph.nodes[states[-2, AT]].origin.span
            cause = f"once {named(lost[0])} is lost here"
        else:
            site, slot = suspect
            facts = set(self.guide.levels.facts)
            gifts = [k for one in (site, *site.parts) for k in story.at[one] if k.span not in ran]
            subjects = [k.fact.subject for k in gifts if k.verb == "gives" and k.fact in facts]
            lost = [subject for subject in dict.fromkeys(subjects) if isinstance(subject, Entity)]
            flag = next(
                f for f, v in story.variables.items() if v.offset <= slot < v.offset + v.size
            )
            span = next((k.span for k in own if k.fact == Fact(site, flag)), site.span)
            cause = f"once {named(site)} is `{flag.name}`"
            cause += f" before it has given {listed([named(one) for one in lost])}" * bool(lost)
        needs = [
            k for one in lost for k in story.about[one] if k.verb == "needs" and k.span != span
        ]
        needs = [k for k in needs if k.site in self.guide.sites and k.site not in lost]
        until = f" until {named(self.within)} is over" if self.within else ""
        return Diagnostic(
            "no-return",
            f"{cause}, the game cannot be won{until}, however much time and luck remain",
            span,
            "warning",
            "if that is meant, add the step `dead end`",
            related=tuple(Related(k.span, f"{named(k.site)} needs it") for k in needs[:2]),
        )


def _suspect(mark: Task | tuple[Thing, int]) -> Suspect:
    assert isinstance(mark, Need | tuple)
    return mark.fact if isinstance(mark, Need) else mark
