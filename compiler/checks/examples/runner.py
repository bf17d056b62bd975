"""Runs one example, line by line."""

from collections import deque
from collections.abc import Sequence
from typing import NoReturn, assert_never

from rulewright.compiler.checks.examples import choice_matching
from rulewright.compiler.checks.examples.explain_failure import reasons
from rulewright.compiler.checks.examples.position import Position, listed
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, DETAIL, ENDING, FAULT, MOST_WORK, FaultKind, State
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.events import Event
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.lowering.game import Lowered, lower_with
from rulewright.compiler.play.faults import fault_words
from rulewright.dsl.diagnostics.catalogue import LANGUAGE
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import claims as t
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.const_eval import TooMuchWork
from rulewright.dsl.program.game import Program
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

MOST_CHANCES = 10_000
"""How many chances in a row the seed may settle."""
_MOST_REASONS = 6


@frozen
class TraceSegment:
    """A segment is what happened from one pause to the next, because of `line`.

    `move` is the choice's number or the chance's outcome; none where the line's own steps began.
    """

    line: t.ExampleLine
    before: tuple[int, ...]
    move: int | None
    events: tuple[Event, ...]
    after: tuple[int, ...]


@frozen
class Result:
    """How an example went. With `lowered`, any expression can be read in a state of its `log`."""

    example: t.Example
    graph: Graph
    failure: Diagnostic | None
    log: tuple[TraceSegment, ...]
    lowered: Lowered


def run_all(program: Program, examples: list[t.Example]) -> tuple[list[Result], set[Span]]:
    """The results of examples that have their lines, and the written steps that they ran."""
    runs = [line for example in examples for line in example.lines or () if isinstance(line, t.Run)]
    lines = [line for example in examples for line in example.lines or ()]
    lowered = lower_with(program, runs, read=[one for line in lines for one in _read_by(line)])
    machine, rules = Machine(lowered.graph), dict(zip(map(id, runs), lowered.lines, strict=True))
    results = [_ExampleRun(lowered, machine, rules, example).result() for example in examples]
    reached = (node for node, ran in zip(lowered.graph.nodes, machine.visited, strict=True) if ran)
    return results, {node.origin.step.span for node in reached if node.origin.step}


def _read_by(line: t.ExampleLine) -> tuple[x.Expression, ...]:
    match line:
        case t.Run():
            return ()
        case t.Roll():
            return line.outcomes
        case t.ChooseLine() | t.ExpectOffer():
            return line.wanted.picks
        case t.Expect():
            return (line.condition,)
        case t.ExpectChooser():
            return (line.player,) if line.player else ()
        case _:
            assert_never(line)


class _ExampleRun:
    """This is one example under way. `paused` has the pauses that a `given` broke into, and whether
    play had begun in each."""

    def __init__(
        self, lowered: Lowered, machine: Machine, rules: dict[int, n.RuleId], example: t.Example
    ) -> None:
        self.graph, self.machine, self.rules, self.example = lowered.graph, machine, rules, example
        self.state: State = list(self.graph.initial)
        self.at = Position(lowered, machine, self.state)
        self.rng = Rng.for_game(example.seed)
        self.rolls: deque[tuple[int, x.Expression, t.Roll]] = deque()
        self.paused: list[tuple[State, bool]] = []
        self.log: list[TraceSegment] = []
        self.playing = False

    def result(self) -> Result:
        failure = None
        try:
            for line in self.example.lines or ():
                if not isinstance(line, t.Roll):
                    self._settle_by_seed()
                self._look(line)
                try:
                    self._line(line)
                except TooMuchWork:
                    self._fail(line.span, Message("work.example", most=MOST_WORK))
                self._settle_by_script()
            self._settle_by_seed()
            if self.rolls:
                self._fail(
                    self.rolls[0][2].span, Message("examples.roll-unused", rolls=self._unused())
                )
        except CompileError as error:
            failure = error.diagnostic
        return Result(self.example, self.graph, failure, tuple(self.log), self.at.lowered)

    @property
    def _status(self) -> str:
        return self.machine.status(self.state) if self.log else "returned"

    def _line(self, line: t.ExampleLine) -> None:
        match line:
            case t.Run():
                self._run(line)
            case t.Roll():
                self.rolls += ((v, one, line) for one in line.outcomes for v in self.at.items(one))
            case t.ChooseLine():
                self._take(line)
            case t.Expect():
                if not self.at.value(line.condition):
                    why = [*reasons(self.at, line.condition, True, {})] or [
                        Message("examples.does-not-hold")
                    ]
                    self._fail(line.span, *why[:_MOST_REASONS])
            case t.ExpectOffer():
                self._need_choice(line)
                if bool(found := choice_matching.matching(self.at, line.wanted)) != line.offered:
                    why_ = (
                        Message(
                            "examples.is-offered",
                            choices=choice_matching.as_written(self.at, found),
                        )
                        if found
                        else Message("examples.not-offered")
                    )
                    self._fail(line.span, why_, self._on_offer())
            case t.ExpectChooser():
                self._need_choice(line)
                expected = (
                    Message("examples.the-group")
                    if line.player is None
                    else self.at.shown(line.player)
                )
                if self._chooser() != expected:
                    self._fail(
                        line.span,
                        Message(
                            "examples.other-chooser", chooser=self._chooser(), expected=expected
                        ),
                    )
            case _:
                assert_never(line)

    def _look(self, line: t.ExampleLine) -> None:
        """Settles the places of a shuffled pile that a line reads, and leaves play where it was."""
        looks = self.at.lowered.looks
        for rule in (looks[id(one)] for one in _read_by(line) if id(one) in looks):
            if self._status != "returned":
                self.paused.append((list(self.state), self.playing))
            before = tuple(self.state)
            self.machine.enter(self.state, rule)
            self._arrive(line, before, None, [])
            self._settle_by_script()
            self._settle_by_seed()

    def _run(self, line: t.Run) -> None:
        if line.word == "when":
            if self.state[ENDING]:
                self._fail(line.span, self._standing())
            self.paused.clear()
        elif self._status != "returned":
            self.paused.append((list(self.state), self.playing))
        play = self.graph.program.play
        self.playing = any(isinstance(step, s.Do) and step.phrase is play for step in line.body)
        before, events = tuple(self.state), list[Event]()
        self.machine.enter(self.state, self.rules[id(line)], events.append)
        self._arrive(line, before, None, events)

    def _take(self, line: t.ChooseLine) -> None:
        self._need_choice(line)
        found = choice_matching.best_matches(self.at, line.wanted)
        if not found:
            self._fail(line.span, Message("examples.not-offered"), self._on_offer())
        if len(found) > 1:
            self._fail(
                line.span,
                Message(
                    "examples.ambiguous-choice", choices=choice_matching.as_written(self.at, found)
                ),
            )
        (choice,), before, events = found, tuple(self.state), list[Event]()
        offered = [(id(c.option), c.picks) for c in self.machine.choices(self.state)]
        self.machine.choose(self.state, choice, events.append)
        self._arrive(line, before, offered.index((id(choice.option), choice.picks)), events)

    def _settle_by_script(self) -> None:
        while self.rolls and self._status == "chance":
            (outcome, written, line), node = self.rolls.popleft(), self.graph.nodes[self.state[AT]]
            assert isinstance(node, n.Chance)
            possible = [
                self.at.spelt(v, node.target.type) for v in self.machine.outcomes(self.state)
            ]
            name = self.at.spelt(outcome, written.type)
            if isinstance(written, x.Literal) and written.any_copy:
                first = self.graph.program.thing(outcome)
                copies = (one.name for one in first.kind.things if one.original is first)
                name = next((copy for copy in copies if copy in possible), name)
            if name not in possible:
                notes = Message(
                    "examples.possible-outcomes", outcomes=listed([*dict.fromkeys(possible)])
                )
                related = [Related(node.origin.span, Message("examples.the-chance"))]
                self._fail(
                    line.span,
                    Message("examples.impossible-outcome", name=name),
                    notes,
                    related=related,
                )
            self._settle(line, self.machine.outcomes(self.state)[possible.index(name)])

    def _settle_by_seed(self) -> None:
        for _ in range(MOST_CHANCES):
            if self._status != "chance":
                return
            outcomes = self.machine.outcomes(self.state)
            self._settle(self.log[-1].line, outcomes[self.rng.below(len(outcomes))])
        self._fail(self.log[-1].line.span, Message("examples.endless-chances", most=MOST_CHANCES))

    def _settle(self, line: t.ExampleLine, outcome: int) -> None:
        before, events = tuple(self.state), list[Event]()
        self.machine.settle(self.state, outcome, events.append)
        self._arrive(line, before, outcome, events)

    def _arrive(
        self, line: t.ExampleLine, before: tuple[int, ...], move: int | None, events: list[Event]
    ) -> None:
        state, frames = self.state, self.graph.layout.frames
        self.log.append(TraceSegment(line, before, move, tuple(events), tuple(state)))
        if self._status == "fault":
            node = self.graph.nodes[state[AT]]
            cause, _ = fault_words(self.graph, node, FaultKind(state[FAULT]), state[DETAIL])
            callers = [call.origin.span for call in self.machine.faulted_in if call.origin.step]
            where = [Related(node.origin.span, Message("examples.here"))]
            where += (Related(span, Message("faults.reached-from")) for span in callers[:-1][:3])
            elsewhere = [
                one
                for one in where
                if one.span.line != line.span.line or one.span.file != line.span.file
            ]
            self._fail(line.span, Message("examples.rule-fault", cause=cause), related=elsewhere)
        elif self._status == "returned" and self.paused:
            pause, self.playing = self.paused.pop()
            state[AT] = pause[AT]
            state[frames.start : frames.stop] = pause[frames.start : frames.stop]
            before = tuple(state)
            if self.machine.look_again(state):
                self._arrive(line, before, None, [])
        elif self._status in ("choice", "ended") and self.playing:
            self._test_claims(line)

    def _test_claims(self, line: t.ExampleLine) -> None:
        for claim, condition in self.graph.claims.items():
            expected = claim.role == "always"
            if (
                claim.role in ("always", "never")
                and self.machine.read(condition, self.state) != expected
            ):
                assert claim.condition is not None
                why = [*reasons(self.at, claim.condition, expected, {})][:_MOST_REASONS]
                related = [Related(claim.span, Message("examples.this-one"))]
                self._fail(
                    line.span,
                    Message("examples.breaks-claim", role=claim.role),
                    *why,
                    related=related,
                )

    def _need_choice(self, line: t.ExampleLine) -> None:
        if self._status != "choice":
            self._fail(line.span, Message("examples.nobody-chooses", reason=self._standing()))

    def _standing(self) -> Message:
        if ending := self.state[ENDING]:
            return Message("examples.game-over", name=self.graph.program.thing(ending).name)
        return Message("examples.steps-ended")

    def _chooser(self) -> Message | str:
        seat = self.machine.seat(self.state)
        return self.graph.program.players[seat - 1].name if seat else Message("examples.the-group")

    def _on_offer(self) -> Message:
        if not (choices := self.machine.choices(self.state)):
            return Message("examples.nothing-on-offer", chooser=self._chooser())
        spelt = choice_matching.as_written(self.at, choices)
        return Message("examples.on-offer", chooser=self._chooser(), choices=spelt)

    def _unused(self) -> Message:
        return listed([self.at.spelt(value, one.type) for value, one, _ in self.rolls])

    def _fail(
        self, span: Span, hint: Message, *notes: Message, related: Sequence[Related] = ()
    ) -> NoReturn:
        others = list(related)
        if not related and self._status == "choice":
            waiting = self.graph.nodes[self.state[AT]].origin.span
            others.append(
                Related(waiting, Message("examples.chooses-here", chooser=self._chooser()))
            )
        if self.rolls and span != self.rolls[0][2].span:
            notes += (Message("examples.roll-pending", rolls=self._unused()),)
        message = Message("examples.fails", title=title_of(self.example))
        raise CompileError("example-failed", message, span, hint, notes, others)


def title_of(example: t.Example) -> str:
    return example.title.text.best(LANGUAGE.get()).written if example.title else example.name
