"""Runs a graph from one pause to the next. A pause is a choice, a chance, an ending or a fault."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from rulewright.compiler.dataflow.symmetry import Symmetry, symmetry_of
from rulewright.compiler.dataflow.work_charges import charges_of
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.expressions import Expression
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, DETAIL, FAULT, State
from rulewright.compiler.graph.puzzles import puzzle_at, solved_slot
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.evaluate import Evaluator, Reader, Ways
from rulewright.compiler.interpreter.events import Observer
from rulewright.compiler.interpreter.execute import HALT, Action, Run, action, charged
from rulewright.compiler.interpreter.meter import Meter
from rulewright.compiler.interpreter.symmetry import first_alike
from rulewright.compiler.interpreter.zones import RuleFault
from rulewright.dsl.program.entities import Sentence
from rulewright.dsl.program.puzzles import Puzzle
from rulewright.dsl.value_classes import frozen

Status = Literal["choice", "chance", "ended", "returned", "fault"]

GUESS = -1
"""The move of a person who gives a puzzle's answer without its clues. No bot is offered it."""


@frozen
class Choice:
    """One thing that may be chosen: an option, with a value for each of its picks.

    `label` and `scores` are worked out only for a described choice.
    """

    option: n.Option
    picks: tuple[int, ...]
    label: Sentence | None = None
    scores: tuple[int, ...] = ()


class Machine:
    """The interpreter of one graph.

    States are changed in place: copy one to keep it. `visited` marks each node that has run.
    `faulted_in` has the calls that were under way at the last fault, the innermost first.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.values = Evaluator(graph.program)
        self.meter = Meter(self.values)
        self.visited = bytearray(len(graph.nodes))
        self.faulted_in: list[n.Call] = []
        self._actions: list[Action | None] = [None] * len(graph.nodes)
        self._readers: dict[int, tuple[Expression, Reader]] = {}
        self._ways: dict[int, Ways] = {}

    def start(self, observer: Observer | None = None) -> State:
        state = list(self.graph.initial)
        self.enter(state, self.graph.play, observer)
        return state

    def enter(self, state: State, rule: n.RuleId, observer: Observer | None = None) -> None:
        """Runs a rule that has no parameters, in place of whatever was under way."""
        state[self.graph.rules[rule].link] = 0
        self._run(state, self.graph.rules[rule].entry, observer)

    def look_again(self, state: State) -> bool:
        """Has a waiting choice settle what it reads of a shuffled pile, which may have changed.

        The nodes that do so stand just before it, and belong to no step. Gives whether it has any.
        """
        nodes, first = self.graph.nodes, state[AT]
        span, is_choice = nodes[first].origin.span, isinstance(nodes[first], n.Choose)
        while first and not (origin := nodes[first - 1].origin).step and origin.span == span:
            first -= 1
        if looks := is_choice and first != state[AT]:
            self._run(state, first, None)
        return looks

    def status(self, state: State) -> Status:
        if state[FAULT]:
            return "fault"
        match self.graph.nodes[state[AT]]:
            case n.Choose():
                return "choice"
            case n.Chance():
                return "chance"
            case n.End():
                return "ended"
            case _:
                return "returned"

    def read(self, expression: Expression, state: State) -> int:
        if id(expression) not in self._readers:
            self._readers[id(expression)] = (expression, self.values.reader(expression))
        return self._readers[id(expression)][1](state)

    def seat(self, state: State) -> int:
        """Who is to choose, from 1; 0 for the group."""
        seat = self._choosing(state).seat
        return 0 if seat is None else self.read(seat, state)

    def choices(self, state: State, described: bool = False) -> list[Choice]:
        found = []
        listeners = (1 << self.seat(state) >> 1 or self.graph.everyone) if described else 0
        for option in self._choosing(state).options:
            if id(option) not in self._ways:
                self._ways[id(option)] = self.values.ways(option.clauses)
            for _ in self._ways[id(option)](state):
                picks = tuple(self.read(value, state) for _, value in option.picks)
                if not described:
                    found.append(Choice(option, picks))
                    continue
                told = option.label
                label = self.values.sentence(told, state, listeners) if told else None
                scores = tuple(self.read(score, state) for score in option.scores)
                found.append(Choice(option, picks, label, scores))
        return found

    def first_alike(self, state: State, choices: list[Choice]) -> list[int]:
        """For each of `choices`, the number of the first that differs only in the copy it takes."""
        if state[AT] not in self._symmetry.picks:
            return list(range(len(choices)))
        seats = 1 << self.seat(state) >> 1 or self.graph.everyone
        taken = [(choice.option, choice.picks) for choice in choices]
        return first_alike(self.graph, self._symmetry, state, seats, taken)

    def offered(self, state: State, choices: list[Choice] | None = None) -> list[int]:
        """The numbers of the choices that a player or a bot is offered: none are alike."""
        return list(dict.fromkeys(self.first_alike(state, choices or self.choices(state))))

    @cached_property
    def _symmetry(self) -> Symmetry:
        return symmetry_of(self.graph)

    def choose(self, state: State, choice: Choice, observer: Observer | None = None) -> None:
        for (variable, _), value in zip(choice.option.picks, choice.picks, strict=True):
            state[variable.offset] = value
        self._run(state, choice.option.next, observer)

    def puzzle(self, state: State) -> Puzzle | None:
        """The puzzle that is waiting for an answer, if any."""
        return None if state[FAULT] else puzzle_at(self.graph, self.graph.nodes[state[AT]])

    def granted(self, state: State, move: int) -> int:
        """The number of the choice that a move takes. A `GUESS` marks the puzzle as solved, which
        puts the right answer on offer."""
        if move != GUESS or (puzzle := self.puzzle(state)) is None:
            return move
        state[solved_slot(self.graph, puzzle)] = 1
        return 0

    def outcomes(self, state: State) -> list[int]:
        """All equally likely: a value stands as often as its weight."""
        node = self._chancing(state)
        found = []
        for part in node.outcomes:
            if id(part) not in self._ways:
                self._ways[id(part)] = self.values.ways(part.clauses)
            found += [self.read(part.item, state) for _ in self._ways[id(part)](state)]
        return found

    def settle(self, state: State, outcome: int, observer: Observer | None = None) -> None:
        node = self._chancing(state)
        state[node.target.offset] = outcome
        self._run(state, node.next, observer)

    def make_move(self, state: State, move: int, observer: Observer | None = None) -> None:
        """Takes the choice with this number, or lets the waiting chance come up so."""
        if self.status(state) == "chance":
            self.settle(state, move, observer)
        else:
            number = self.granted(state, move)
            self.choose(state, self.choices(state)[number], observer)

    def advance_at_random(self, state: State, dice: Rng, observer: Observer | None = None) -> int:
        """Makes the pending choice or chance. Gives the choice's number, or the outcome."""
        if self.status(state) == "choice":
            choices = self.choices(state)
            offered = self.offered(state, choices)
            number = offered[dice.below(len(offered))]
            self.choose(state, choices[number], observer)
            return number
        outcomes = self.outcomes(state)
        outcome = outcomes[dice.below(len(outcomes))]
        self.settle(state, outcome, observer)
        return outcome

    def calls(self, state: State) -> Iterator[n.Call]:
        """The calls under way at a choice or chance, the innermost first."""
        node = self.graph.nodes[state[AT]]
        while link := state[self.graph.rules[node.origin.rule].link]:
            node = self.graph.nodes[link]
            assert isinstance(node, n.Call)
            yield node

    def _run(self, state: State, following: n.NodeId, observer: Observer | None) -> None:
        actions, visited, run = self._actions, self.visited, Run(observer)
        at = following
        try:
            while following != HALT:
                at = following
                visited[at] = 1
                perform = actions[at]
                if perform is None:
                    perform = actions[at] = self._action(at)
                following = perform(state, run)
        except RuleFault as fault:
            state[FAULT], state[DETAIL] = fault.kind.value, fault.detail
            state[AT] = at
            self.faulted_in = list(self.calls(state))
        state[AT] = at
        self._tidy(state)

    def _action(self, at: n.NodeId) -> Action:
        perform, charges = action(self.graph, self.values, at), charges_of(self.graph).get(at)
        return charged(perform, charges, self.meter) if charges else perform

    def _tidy(self, state: State) -> None:
        """Zeroes each local that no longer matters, so that equal positions are equal vectors."""
        node, kept = self.graph.nodes[state[AT]], []
        if isinstance(node, n.Choose | n.Chance) and not state[FAULT]:
            under_way: list[n.Choose | n.Chance | n.Call] = [node, *self.calls(state)]
            for waiting in under_way:
                link = self.graph.rules[waiting.origin.rule].link
                kept += [(slot, state[slot]) for slot in (link, *waiting.live)]
        frames = self.graph.layout.frames
        state[frames.start : frames.stop] = [0] * len(frames)
        for slot, value in kept:
            state[slot] = value

    def _choosing(self, state: State) -> n.Choose:
        node = self.graph.nodes[state[AT]]
        assert isinstance(node, n.Choose)
        return node

    def _chancing(self, state: State) -> n.Chance:
        node = self.graph.nodes[state[AT]]
        assert isinstance(node, n.Chance)
        return node
