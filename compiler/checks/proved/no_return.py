"""Finds points of no return: choices before which a win has a witness, and after which it provably
has none, however much time and luck remain.

Suspects come from the moves that the other searches make: those after which the story's own
account sees no way to win, and those that spend what a victory needs. In a game that is small
enough, they are simply all the choices that leave the positions from which it can be won.
"""

from collections.abc import Iterator

import numpy as np

from rulewright.compiler.checks.naming import named
from rulewright.compiler.checks.played.step_coverage import steps_run
from rulewright.compiler.checks.proved.plots import Plots
from rulewright.compiler.checks.proved.risky_steps import games_that_run
from rulewright.compiler.dataflow.fixpoint import Reach, budget_for
from rulewright.compiler.dataflow.preconditions import Fact
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.compiler.graph.layout import AT
from rulewright.compiler.graph.nodes import Choose
from rulewright.compiler.search.best_first import SearchProblem, best_first_search
from rulewright.compiler.search.breadth_first import breadth_first_search
from rulewright.compiler.search.harness import Truths
from rulewright.compiler.search.heuristic import Heuristic, Need, Task
from rulewright.compiler.search.relaxations import InsidePhase, confined_to_phase, unlimited_clocks
from rulewright.compiler.search.state_space import Batch, SearchSpace
from rulewright.compiler.search.traversal import Moves
from rulewright.compiler.wasm.results import States, Status
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.steps import DeadEnd
from rulewright.dsl.source.spans import Span

MOST_SUSPECTS = 12
MOST_RISKS = 16
MOST_SECOND_OPINIONS = 4
"""So many positions that the plot can win are searched too, for what the plot leaves out."""
MOST_MOVES_BACK = 8
SAMPLES = 3
STATES_TO_EXHAUST = 3000
STATES_TO_GRAPH = 5000
MOST_EDGES = 200
STATES_TO_SEEK = 40_000

Suspect = Fact | tuple[Thing, int] | Span
"""A fact that is taken away; a thing and the slot of its flag that changes; or just an option."""


class NoReturn:
    def __init__(self, space: SearchSpace, within: Phrase | None, plots: Plots) -> None:
        self._plots, self._cleared = plots, 0
        self._blamed: dict[Moves, set[Span]] = {}
        self.space, self.win, self.within = space, space.harness.win, within
        self.heuristic = Heuristic(space.harness, [self.win])
        self._inside = InsidePhase(space, within)
        self._chooses = np.array([isinstance(node, Choose) for node in space.graph.nodes])
        self._is_need = np.array([isinstance(one, Need) for one in self.heuristic.marked], np.bool_)
        self._is_flag = np.array(
            [isinstance(one, tuple) for one in self.heuristic.marked], np.bool_
        )
        self._samples: dict[tuple[bool, Suspect], dict[object, Moves]] = {}
        space.watchers.append(self._watch)

    def risks(self) -> list[Link]:
        """The designer's steps that take away what a victory may need, where there is no plot."""
        if self._plots.is_built:
            return []
        story, facts = self.space.harness.story, set(self.heuristic.levels.facts)
        takers = (link for link in story.links if link.verb == "takes" and link.fact in facts)
        return [link for link in takers if story.bodies.is_own(link.site.home)]

    def _watch(self, batch: Batch) -> None:
        heuristic = self.heuristic
        chosen = (batch.status <= Status.CHANCE) & self._chooses[batch.before[:, AT]]
        moves = np.flatnonzero(chosen & self._inside(batch.after))
        before, after, harms = self._harms(batch.before[moves], batch.after[moves])
        rows = np.flatnonzero(harms.any(axis=1))
        plans = zip(
            heuristic.plans(before[rows], True), heuristic.plans(after[rows], True), strict=True
        )
        for row, (was, now) in zip(rows.tolist(), plans, strict=True):
            if was is None or (now is not None and now.bit_count() <= was.bit_count()):
                continue
            for column in np.flatnonzero(harms[row]).tolist():
                samples = self._samples.setdefault(
                    (now is not None, _suspect(heuristic.marked[column])), {}
                )
                if len(samples) < SAMPLES and (was, now) not in samples:
                    samples[was, now] = batch.moves(int(moves[row]))

    def _harms(self, before: States, after: States) -> tuple[Truths, Truths, Truths]:
        """The marks before and after some moves, and those whose change may do harm."""
        nowhere = np.zeros((len(before), len(self.space.harness.goals)), np.bool_)
        was, now = self.heuristic.marks(before, nowhere), self.heuristic.marks(after, nowhere)
        return was, now, (was & ~now & self._is_need) | (now & ~was & self._is_flag)

    def _losing_options(self, effort: int) -> Iterator[tuple[Suspect, Moves]]:
        """The designer's own options that give up every win, if all positions can be visited."""
        harness, relaxation = self.space.harness, unlimited_clocks(self.space, self.within)
        if (
            transitions := breadth_first_search(
                self.space, STATES_TO_GRAPH * effort, relaxation=relaxation
            ).transitions
        ) is None:
            return
        can_win = np.append(transitions.leading_to(transitions.wins), True)
        edges = np.flatnonzero(can_win[transitions.source] & ~can_win[transitions.target])
        for moves in map(transitions.moves, edges[: MOST_EDGES * effort].tolist()):
            if (states := harness.replays(moves)) is None or not self._chooses[states[-2, AT]]:
                continue
            rule = harness.graph.rules[harness.graph.nodes[states[-2, AT]].origin.rule]
            if rule.source and harness.story.bodies.is_own(rule.source.home):
                yield (
                    harness.machine.choices(states[-2].tolist())[moves[-1]].option.written.span,
                    moves,
                )

    def findings(self, effort: int) -> Iterator[tuple[Diagnostic, Moves]]:
        self.space.watchers.remove(self._watch)
        tries = [
            (is_doubtful, rank, suspect, moves)
            for (is_doubtful, suspect), samples in self._samples.items()
            for rank, moves in enumerate(samples.values())
        ]
        tries.sort(key=lambda one: (one[0], one[1], not isinstance(one[2], Fact)))
        suspects = [(suspect, moves) for _, _, suspect, moves in tries]
        settled: set[object] = set()
        told, made = set[Span](), set[tuple[Span, tuple[int, ...]]]()
        for group in (self._lost_in_plot(effort), suspects, self._losing_options(effort)):
            left = MOST_SUSPECTS * effort
            for suspect, moves in group:
                if suspect in settled or moves in settled or left == 0:
                    continue
                settled.add(moves)
                states = self.space.harness.along(moves)
                choice = self.space.harness.machine.choices(states[-2].tolist())[moves[-1]]
                if (choice.option.written.span, choice.picks) in made or self._is_meant(
                    states, moves
                ):
                    continue
                left -= 1
                if self._is_lost(states[-1:], effort) and self._was_open(states, effort):
                    made.add((choice.option.written.span, choice.picks))
                    settled.update((suspect, choice.option.written.span))
                    if (found := self._worded(suspect, states, moves)).span not in told:
                        told.add(found.span)
                        yield found, moves

    def _lost_in_plot(self, effort: int) -> Iterator[tuple[Suspect, Moves]]:
        """For each risky rule, a game that runs it, up to the choice that loses the plot."""
        harness, story = self.space.harness, self.space.harness.story

        def is_lost(states: States) -> bool:
            return bool(self._plots.is_lost(states[-1].tolist(), self.within))

        for rule in self._plots.risks()[: MOST_RISKS * effort]:
            for moves in games_that_run(self.space, rule, effort):
                states = harness.along(moves)
                if (
                    not self._inside(states[-1:])[0]
                    or harness.engine.pauses(states[-1:]).status[0] > Status.CHANCE
                ):
                    break
                if not is_lost(states):
                    continue
                ran = {
                    at.origin.step.span
                    for i in harness.graph.rules[rule].nodes
                    if (at := harness.graph.nodes[i]).origin.step
                }
                taken = [
                    k.fact
                    for k in story.links
                    if k.span in ran
                    and k.verb == "takes"
                    and not (k.fact.field and k.fact.field.clock)
                ]
                # A rule that needs nothing to be chosen runs some moves after the choice of it.
                made = len(moves)
                while made > max(1, len(moves) - MOST_MOVES_BACK) and is_lost(states[:made]):
                    made -= 1
                if self._chooses[states[made - 1, AT]]:
                    self._blamed[moves[:made]] = ran
                    yield taken[0] if taken else harness.graph.rules[rule].span, moves[:made]
                break

    def _is_lost(self, state: States, effort: int) -> bool:
        if is_lost := self._plots.is_lost(state[0].tolist(), self.within):
            return True
        if is_lost is None and self._is_beyond_reach(state, effort):
            return True
        self._cleared += is_lost is not None
        return self._cleared <= MOST_SECOND_OPINIONS * effort and self._is_exhausted(state, effort)

    def _is_beyond_reach(self, state: States, effort: int) -> bool:
        space, graph = self.space, self.space.graph
        reach = Reach(graph, state[0].tolist(), budget_for(graph, effort))
        reach.free(space.clocks)
        reach.resume(state[0].tolist(), self.within)
        reach.run(until_won=True)
        return not reach.may_be_won

    def _is_exhausted(self, state: States, effort: int) -> bool:
        space = self.space
        # With time held at its top, a rule that waits for it to run low would never fire: so the
        # game is gone through as it is, too.
        budget = STATES_TO_EXHAUST * effort
        return all(
            breadth_first_search(
                space, budget * more, state, until=self.win, relaxation=relaxation
            ).complete
            for more, relaxation in (
                (1, unlimited_clocks(space, self.within)),
                (30, confined_to_phase(space, self.within)),
            )
        )

    def _was_open(self, states: States, effort: int) -> bool:
        """Players who choose in turn, before anything comes of it, make one choice between them."""
        first = len(states) - 2
        earliest = max(0, len(states) - 1 - self.space.graph.seats)
        while first > earliest and states[first - 1, AT] == states[-2, AT]:
            first -= 1
        endless = unlimited_clocks(self.space, self.within)
        problem = SearchProblem(
            self.heuristic, [self.win], STATES_TO_SEEK * effort, relaxation=endless
        )
        return best_first_search(self.space, problem, states[first : first + 1]) is not None

    def _is_meant(self, states: States, moves: Moves) -> bool:
        return any(
            isinstance(step, DeadEnd)
            for state, move in zip(states.tolist(), moves, strict=False)
            for step in steps_run(self.space.harness, state, move).values()
        )

    def _worded(self, suspect: Suspect, states: States, moves: Moves) -> Diagnostic:
        story = self.space.harness.story
        ran = {
            *steps_run(self.space.harness, states[-2].tolist(), moves[-1]),
            *self._blamed.get(moves, ()),
        }
        own = [k for k in story.links if k.span in ran and story.bodies.is_own(k.site.home)]
        if isinstance(suspect, Span):
            lost, span, cause = list[Entity](), suspect, Message("proved.once-chosen")
        elif isinstance(suspect, Fact):
            assert isinstance(suspect.subject, Entity)
            lost = [suspect.subject]
            own.sort(key=lambda link: (link.fact.subject is not lost[0], link.verb != "takes"))
            span = own[0].span if own else self.space.graph.nodes[states[-2, AT]].origin.span
            cause = Message("proved.once-lost", name=named(lost[0]))
        else:
            site, slot = suspect
            facts = set(self.heuristic.levels.facts)
            gifts = [k for one in (site, *site.parts) for k in story.at[one] if k.span not in ran]
            subjects = [k.fact.subject for k in gifts if k.verb == "gives" and k.fact in facts]
            lost = [subject for subject in dict.fromkeys(subjects) if isinstance(subject, Entity)]
            flag = next(
                f for f, v in story.variables.items() if v.offset <= slot < v.offset + v.size
            )
            span = next((k.span for k in own if k.fact == Fact(site, flag)), site.span)
            cause = Message("proved.once-flagged", name=named(site), flag=flag.name)
            if lost:
                cause = Message("proved.before-giving", cause=cause, names=list(map(named, lost)))
        needs = [
            k for one in lost for k in story.about[one] if k.verb == "needs" and k.span != span
        ]
        needs = [k for k in needs if k.site in self.heuristic.sites and k.site not in lost]
        dear = self._plots.cause(tuple(states[-1].tolist()))
        related = [
            Related(k.span, Message("proved.needs-it", name=named(k.site))) for k in needs[:2]
        ]
        notes: tuple[Message, ...] = ()
        if dear and dear.hint and (paid := next((k for k in own if k.verb == "takes"), None)):
            span, cause = paid.span, Message("plot.after-paying-for", what=named(paid.site))
            related, notes = [Related(dear.span, Message("plot.never-bought"))], (dear.problem,)
        is_whole = self.within in (None, self.space.graph.program.play)
        message = Message("proved.no-return", cause=cause)
        if self.within and not is_whole:
            message = Message("proved.no-return-until", cause=cause, phase=named(self.within))
        return Diagnostic(
            "no-return",
            message,
            span,
            "warning",
            Message("proved.add-dead-end"),
            notes,
            tuple(related),
        )


def _suspect(mark: Task | tuple[Thing, int]) -> Suspect:
    assert isinstance(mark, Need | tuple)
    return mark.fact if isinstance(mark, Need) else mark
