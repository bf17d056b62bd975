"""Points of no return: a choice before which a win has a witness, and after which it has none,
provably, however much time and luck remain.

Suspects are gathered from the moves that the other searches make: those that take away a fact
which a victory may need, and those that change for good a thing that has yet to give one.
"""

from collections.abc import Iterator

import numpy as np
from attrs import frozen

from rulewright.compiler.checks.naming import listed, named
from rulewright.compiler.checks.played.goals import Goal
from rulewright.compiler.checks.played.steps import steps_run
from rulewright.compiler.checks.played.trial import Moves
from rulewright.compiler.checks.proved.exhaustive import sweep
from rulewright.compiler.checks.proved.guide import Guide
from rulewright.compiler.checks.proved.pretences import Inside, timeless
from rulewright.compiler.checks.proved.seeking import Quest, seek
from rulewright.compiler.checks.proved.space import Batch, Space
from rulewright.compiler.checks.reach.flow import Reach, budget_for
from rulewright.compiler.checks.story.reading import Fact
from rulewright.compiler.graph.nodes import Choose
from rulewright.compiler.graph.storage import AT, Variable
from rulewright.compiler.wasm.results import States, Status
from rulewright.dsl.diagnostics import Diagnostic, Related
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.steps import DeadEnd
from rulewright.dsl.source import Span

MOST_SUSPECTS = 24
SAMPLES = 2
STATES_TO_SWEEP = 4000
STATES_TO_SEEK = 60_000


@frozen
class _Spoiling:
    """`slot` is a field of `site`, which gives the fact in this `column` of the guide's levels."""

    site: Thing
    variable: Variable
    slot: int
    column: int


Suspect = Fact | _Spoiling


class NoReturn:
    def __init__(self, space: Space, win: Goal, within: Phrase | None) -> None:
        self.space, self.win, self.within = space, win, within
        self.guide = Guide(space.trial, [win])
        self._inside = Inside(space, within)
        self._spoilings = list(self._ways_to_spoil())
        self._slots = np.array([one.slot for one in self._spoilings], np.intp)
        self._columns = np.array([one.column for one in self._spoilings], np.intp)
        self._first = np.array(space.graph.initial)[self._slots]
        self._none = self.guide.levels.of(np.array([space.graph.initial], np.int32))[0]
        self._chooses = np.array([isinstance(node, Choose) for node in space.graph.nodes])
        self._samples: dict[Suspect, dict[int, Moves]] = {}
        self._undone: set[Variable] = set()
        space.watchers.append(self._watch)

    def _ways_to_spoil(self) -> Iterator[_Spoiling]:
        story, facts = self.space.trial.story, self.guide.levels.facts
        fields = [
            v for v in story.variables.values() if len(v.axes) == 1 and v not in self.space.clocks
        ]
        for column, fact in enumerate(facts):
            sites = [link.site for link in story.givers(fact.subject) if link.fact == fact]
            yield from self._of_sites(sites, fields, column)
        ends = [link.site for victory in story.victories for link in story.givers(victory)]
        yield from self._of_sites(ends, fields, -1)

    def _of_sites(
        self, sites: list[Entity], fields: list[Variable], column: int
    ) -> Iterator[_Spoiling]:
        needed = self.guide.levels.facts
        for site in dict.fromkeys(sites):
            thing = site if isinstance(site, Thing) else None
            while thing:
                for variable in fields:
                    slot = variable.slot(thing.id)
                    if slot is not None and Fact(thing, variable.field) not in needed:
                        yield _Spoiling(thing, variable, slot, column)
                thing = thing.parent

    def _watch(self, batch: Batch) -> None:
        levels = self.guide.levels
        before, after = levels.of(batch.before), levels.of(batch.after)
        was, now = batch.before[:, self._slots], batch.after[:, self._slots]
        tracks = [track.offset for track in self.space.tracks]
        same_round = (batch.after[:, tracks] <= batch.before[:, tracks]).all(axis=1)
        same_round &= (batch.status <= Status.CHANCE) & self._inside(batch.after)
        undone = ((was != now) & (now == self._first) & same_round[:, None]).any(axis=0)
        self._undone.update(self._spoilings[i].variable for i in np.flatnonzero(undone))
        chosen = (same_round & self._chooses[batch.before[:, AT]])[:, None]
        ungiven = np.hstack((after == self._none, np.ones((len(after), 1), np.bool_)))
        spoilt = (was == self._first) & (now != was) & ungiven[:, self._columns]
        progress = (after != self._none).sum(axis=1)
        suspects: list[Suspect] = [*levels.facts, *self._spoilings]
        hits = np.hstack((after < before, spoilt)) & chosen
        for column in np.flatnonzero(hits.any(axis=0)).tolist():
            # Early in the story, what is lost is most likely still to be needed.
            rows = np.flatnonzero(hits[:, column])
            row = int(rows[progress[rows].argmin()])
            samples, stage = self._samples.setdefault(suspects[column], {}), int(progress[row])
            if stage not in samples and sum(other < stage for other in samples) < SAMPLES:
                samples[stage] = batch.moves(row)

    def findings(self, effort: int) -> Iterator[tuple[Diagnostic, Moves]]:
        self.space.watchers.remove(self._watch)
        tries = sorted(
            (
                (rank, not isinstance(suspect, Fact), number, suspect, samples[stage])
                for number, (suspect, samples) in enumerate(self._samples.items())
                if isinstance(suspect, Fact) or suspect.variable not in self._undone
                for rank, stage in enumerate(sorted(samples)[:SAMPLES])
            ),
            key=lambda attempt: attempt[:3],
        )
        settled: set[object] = set()
        for *_, suspect, moves in tries[: MOST_SUSPECTS * effort]:
            if suspect in settled or moves in settled:
                continue
            settled.add(moves)
            states = self.space.trial.along(moves)
            if self._is_lost(states[-1:], suspect, effort) and self._was_open(states, effort):
                settled.add(suspect)
                if not self._is_meant(states, moves):
                    yield self._worded(suspect, states, moves), moves

    def _is_lost(self, state: States, suspect: Suspect, effort: int) -> bool:
        space, graph = self.space, self.space.graph
        reach = Reach(graph, state[0].tolist(), budget_for(graph, effort))
        reach.free(space.clocks)
        reach.resume(state[0].tolist(), self.within)
        reach.run(until_won=True)
        if not reach.may_be_won:
            return True
        budget, endless = STATES_TO_SWEEP * effort, timeless(space, self.within)
        if not sweep(space, budget, state, until=self.win, pretence=endless).complete:
            return False
        # With time held at its top, a rule that waits for it to run low would never fire.
        return not self._may_open_late(state, effort)

    def _may_open_late(self, state: States, effort: int) -> bool:
        def stop(before: States, after: States, status: np.typing.NDArray[np.int32]) -> None:
            status[(status <= Status.CHANCE) & ~self._inside(after)] = Status.RETURNED

        budget = 25 * STATES_TO_SWEEP * effort
        return not sweep(self.space, budget, state, until=self.win, pretence=stop).complete

    def _was_open(self, states: States, effort: int) -> bool:
        """Players who choose in turn, before anything comes of it, make one choice between them."""
        first = len(states) - 2
        while first > max(0, len(states) - 1 - self.space.graph.seats):
            if states[first - 1, AT] != states[-2, AT]:
                break
            first -= 1
        endless = timeless(self.space, self.within)
        quest = Quest(self.guide, [self.win], STATES_TO_SEEK * effort, pretence=endless)
        return seek(self.space, quest, states[first : first + 1]) is not None

    def _is_meant(self, states: States, moves: Moves) -> bool:
        trial = self.space.trial
        return any(
            isinstance(step, DeadEnd)
            for state, move in zip(states.tolist(), moves, strict=False)
            for step in steps_run(trial, state, move).values()
        )

    def _worded(self, suspect: Suspect, states: States, moves: Moves) -> Diagnostic:
        story = self.space.trial.story
        span: Span = self.space.graph.nodes[states[-2, AT]].origin.span
        if isinstance(suspect, Fact):
            assert isinstance(suspect.subject, Entity)
            lost: Entity | None = suspect.subject
            ran = steps_run(self.space.trial, states[-2].tolist(), moves[-1])
            takers = [k for k in story.links if k.span in ran and story.bodies.is_own(k.site.home)]
            takers.sort(key=lambda link: (link.fact.subject is not lost, link.verb != "takes"))
            span = takers[0].span if takers else span
            cause = f"once {named(suspect.subject)} is lost here"
        else:
            subject = (
                self.guide.levels.facts[suspect.column].subject if suspect.column >= 0 else None
            )
            lost, span = subject if isinstance(subject, Entity) else None, suspect.site.span
            field = suspect.variable.field
            cause = f"once {named(suspect.site)} is `{field.name if field else 'changed'}`"
            cause += f" before it has given {named(lost)}" if lost else ""
        needs = [k for k in story.about[lost] if k.verb == "needs" and k.span.line != span.line]
        needs = [
            k for k in needs if k.site in self.guide.sites and story.bodies.is_own(k.site.home)
        ]
        until = f" until {named(self.within)} is over" if self.within else ""
        users = listed(list(dict.fromkeys(named(link.site) for link in needs)))
        return Diagnostic(
            "no-return",
            f"{cause}, the game cannot be won{until}, however much time and luck remain",
            span,
            "warning",
            "if that is meant, add the step `dead end`",
            related=tuple(Related(k.span, f"needed by {users}") for k in needs[:1]),
        )
