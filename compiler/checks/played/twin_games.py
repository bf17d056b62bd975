"""Plays twin games, which differ in one secret move, to see whether a seat can tell them apart.

After that move both games get the same choices and the same dice. Once the rules reveal to a seat
anything that differs, it is entitled to tell them apart. Until then all that it is shown must be
the same: the lines of the log, who is asked, and its own options and prompt.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from random import Random
from typing import Literal, assert_never

from attrs import Factory, define

from rulewright.compiler.dataflow.concealment import Concealment, keeper_of
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import AT, ENDING, WINNERS, State
from rulewright.compiler.interpreter import events
from rulewright.compiler.interpreter.machine import Choice, Machine
from rulewright.compiler.interpreter.zones import seen_by
from rulewright.compiler.play.choice_labels import offers, prompt
from rulewright.compiler.play.log import Line, lines
from rulewright.compiler.play.log_entries import Entry, LogBuilder
from rulewright.compiler.play.log_filter import is_announcement
from rulewright.compiler.play.table import Viewer
from rulewright.compiler.play.table_layout import table_layout
from rulewright.compiler.play.text_table import TextTable
from rulewright.compiler.play.visibility import back_of, mask_of
from rulewright.compiler.search.traversal import Moves
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.value_classes import evolve, frozen

WORK = 100_000
"""For each unit of effort: the moves that are made in twin games, times the size of a state."""
SMALLEST_STATE = 100
GAMES = 16
FORKS_AT_A_NODE = 24
"""For each unit of effort, how often each secret move of the rules is made in another way."""

_UNASKED_FOR = ("said", "phase", "roll", "pick", "shuffle", "secretly")
"""The sorts of line that the log adds by itself. The others report a choice or the table."""


@frozen
class Difference:
    """After `moves`, the node `at` shows what the twin game does not.

    The two games part at the node `fork`. `shown` is a line of the log, an option or a prompt.
    `field` is a secret field in which they differ by then.
    """

    at: n.NodeId
    fork: n.NodeId
    channel: Literal["log", "asked", "offered"]
    shown: str
    moves: Moves
    field: Field | None = None


@define
class _Game:
    """This is one of the twins, with what has happened since somebody last chose."""

    state: State
    moves: Moves
    happened: list[events.Event] = Factory(list)
    entries: list[Entry] = Factory(list)
    chances: dict[tuple[n.NodeId, int], int] = Factory(dict)
    logs: dict[int, list[Line]] = Factory(dict)


class TwinGames:
    def __init__(self, machine: Machine, concealment: Concealment, seed: int, effort: int) -> None:
        self._machine, self._graph, self._concealment = machine, machine.graph, concealment
        self._plan = table_layout(self._graph)
        self._log = LogBuilder(machine, self._plan)
        self._localizer = Localizer(self._graph.program)
        self._random, self._effort = Random(seed), effort
        self._budget = WORK * effort // max(SMALLEST_STATE, self._graph.layout.size)

    def differences(self) -> Iterator[Difference]:
        """Each secret move of the rules has its turn before any has another."""
        for forks in zip_longest(*self._forks().values()):
            for fork in filter(None, forks):
                if self._budget > 0 and (found := self._compare(fork)):
                    yield found

    def _forks(self) -> dict[n.NodeId, list[_Game]]:
        """Positions of random games at which a secret move is waiting."""
        machine, left, most = self._machine, 2 * self._budget, FORKS_AT_A_NODE * self._effort
        found: dict[n.NodeId, list[_Game]] = {}
        for _ in range(GAMES * self._effort):
            state, moves = machine.start(), Moves()
            while (left := left - 1) > 0 and machine.status(state) in ("choice", "chance"):
                possible = self._moves(state)
                if self._is_secret(state) and len(set(possible)) > 1:
                    found.setdefault(state[AT], []).append(_Game(list(state), moves))
                moves += (self._random.choice(possible),)
                machine.make_move(state, moves[-1])
        # A game with few secret moves has each of them tried in several ways.
        return {at: self._random.choices(forks, k=most) for at, forks in found.items()}

    def _compare(self, fork: _Game) -> Difference | None:
        machine, at = self._machine, fork.state[AT]
        one, twin = (_Game(list(fork.state), fork.moves) for _ in range(2))
        move, other = self._random.sample(sorted(set(self._moves(fork.state))), 2)
        if self._counts_differ(fork.state, move, other):
            return None
        # Two cards that are drawn in place of each other change places for the whole game.
        is_draw = not isinstance(self._graph.nodes[at].origin.step, s.Choice | s.PickAtRandom)
        swap = {move: other, other: move} if is_draw else {}
        watching = list(range(1, self._graph.seats + 1))
        while self._budget > 0:
            if not (self._play(one, move, None, swap) and self._play(twin, other, one, swap)):
                return None
            for seat in list(watching):
                if self._revealed(one, seat) != self._revealed(twin, seat):
                    watching.remove(seat)
                elif found := self._difference(at, one, twin, seat):
                    if self._table(one, seat) == self._table(twin, seat):
                        return evolve(found, field=self._field_apart(one.state, twin.state))
                    watching.remove(seat)
            if not watching or one.state == twin.state or machine.status(one.state) != "choice":
                return None
            choices, others = machine.choices(one.state), machine.choices(twin.state)
            move = self._random.randrange(len(choices))
            if (same := _same_choice(choices[move], others, swap)) is None:
                return None
            other = same
        return None

    def _counts_differ(self, state: State, *moves: int) -> bool:
        """Whether one of these moves ends a choice of several. All see how many are chosen."""
        step = self._graph.nodes[state[AT]].origin.step
        if not (isinstance(step, s.Choice) and step.several):
            return False
        return self._machine.status(state) == "choice" and not all(
            self._machine.choices(state)[move].picks for move in moves
        )

    def _play(self, game: _Game, move: int, model: _Game | None, swap: dict[int, int]) -> bool:
        """Makes a move, and settles chances as they fell in `model`. Gives whether it could."""
        machine, state = self._machine, game.state
        game.happened, game.entries, game.chances, game.logs = [], [], {}, {}
        visits: Counter[n.NodeId] = Counter()
        while True:
            self._budget -= 1
            happened: list[events.Event] = []
            if machine.status(state) == "choice":
                choices = machine.choices(state)
                first = self._log.of_choice(state, choices, move)
                machine.choose(state, choices[move], happened.append)
            else:
                first = self._log.of_chance(state, move)
                machine.settle(state, move, happened.append)
            game.moves += (move,)
            game.happened += happened
            game.entries += self._log.entries(first, happened, state, 0)
            node = self._graph.nodes[state[AT]]
            if machine.status(state) != "chance" or self._budget < -WORK // SMALLEST_STATE:
                return machine.status(state) in ("choice", "ended")
            assert isinstance(node, n.Chance)
            visits[state[AT]] += 1
            key, outcomes = (state[AT], visits[state[AT]]), machine.outcomes(state)
            move = self._random.choice(outcomes)
            if model and key in model.chances:
                fell = model.chances[key]
                fell = swap.get(fell, fell) if isinstance(node.target.type, ThingType) else fell
                if fell not in outcomes and not node.secret:
                    return False
                move = fell if fell in outcomes else move
            game.chances[key] = move

    def _revealed(self, game: _Game, seat: int) -> list[object]:
        """What the rules have just revealed to a seat on purpose."""
        told = self._lines(game, seat)
        chosen = [line.text for line in told if line.key.startswith(("chooses", "passes"))]
        seen = (self._seen_of(event, game.state, seat) for event in game.happened)
        return [game.state[ENDING], game.state[WINNERS], *chosen, *filter(None, seen)]

    def _seen_of(self, event: events.Event, state: State, seat: int) -> object:
        graph, mask = self._graph, mask_of(seat)
        match event:
            case events.Spoke():
                is_said = is_announcement(graph.nodes[event.node])
                return event.heard[seat - 1] if is_said else None
            case events.Moved() | events.Shown():
                thing = graph.program.thing(event.thing)
                is_seen = (event.seen_before | event.seen) & mask
                where = (event.source, event.destination) if isinstance(event, events.Moved) else ()
                return thing if is_seen else back_of(self._localizer, thing), event.seen, where
            case events.Changed(variable=variable, indices=indices):
                assert variable.field
                owner = graph.program.things[indices[0]] if indices else None
                if variable.field.secret:
                    known = keeper_of(graph.program, owner)
                else:
                    known = seen_by(graph, state, owner.id if owner else 0)
                    known *= self._concealment.is_public(variable.field)
                return (variable, indices, event.after) if known & mask else None
            case _:
                assert_never(event)

    def _difference(self, fork: n.NodeId, one: _Game, twin: _Game, seat: int) -> Difference | None:
        machine = self._machine
        for game, other in ((one, twin), (twin, one)):
            if extra := self._told(game, seat) - self._told(other, seat):
                at = self._source(game, other, seat)
                return Difference(at, fork, "log", next(iter(extra)), game.moves)
        if machine.status(one.state) != "choice":
            return None
        if (asked := machine.seat(one.state)) != machine.seat(twin.state):
            return Difference(one.state[AT], fork, "asked", "", one.moves)
        for game, other in ((one, twin), (twin, one)) if asked in (0, seat) else ():
            if extra := self._offered(game) - self._offered(other):
                return Difference(game.state[AT], fork, "offered", next(iter(extra)), game.moves)
        return None

    def _source(self, game: _Game, other: _Game, seat: int) -> n.NodeId:
        """The node of a line that one game has and the other lacks, or else where it waits."""

        def steps(of: _Game) -> list[tuple[n.NodeId, object]]:
            spoken = (event for event in of.happened if isinstance(event, events.Spoke))
            return [*((one.node, one.heard[seat - 1]) for one in spoken), *of.chances]

        own, others = steps(game), steps(other)
        more = (step[0] for step in own if own.count(step) > others.count(step))
        return next(more, game.state[AT])

    def _field_apart(self, one: State, twin: State) -> Field | None:
        for variable in self._graph.layout.variables:
            slots = slice(variable.offset, variable.offset + variable.size)
            if variable.field and variable.field.secret and one[slots] != twin[slots]:
                return variable.field
        return None

    def _lines(self, game: _Game, seat: int) -> list[Line]:
        if seat not in game.logs:
            game.logs[seat] = lines(game.entries, mask_of(seat), self._localizer)
        return game.logs[seat]

    def _told(self, game: _Game, seat: int) -> Counter[str]:
        told = self._lines(game, seat)
        return Counter(line.text for line in told if line.key in _UNASKED_FOR)

    def _offered(self, game: _Game) -> Counter[str]:
        seat = self._machine.seat(game.state)
        viewer = self._viewer(game, mask_of(seat) if seat else self._graph.everyone)
        labels = [offer.label for offer in offers(self._machine, viewer, self._localizer)]
        return Counter(filter(None, [*labels, prompt(self._machine, viewer, self._localizer)]))

    def _table(self, game: _Game, seat: int) -> list[str]:
        return list(TextTable(self._viewer(game, mask_of(seat)), self._localizer).lines())

    def _viewer(self, game: _Game, viewers: int) -> Viewer:
        return Viewer(self._graph, self._plan, game.state, viewers, 0)

    def _moves(self, state: State) -> list[int]:
        if self._machine.status(state) == "choice":
            return list(range(len(self._machine.choices(state))))
        return self._machine.outcomes(state)

    def _is_secret(self, state: State) -> bool:
        node = self._graph.nodes[state[AT]]
        return isinstance(node, n.Choose | n.Chance) and node.secret


def _same_choice(choice: Choice, others: list[Choice], swap: dict[int, int]) -> int | None:
    """The number of the choice among `others` that picks the same, under an option of that name."""
    picks = tuple(
        swap.get(value, value) if isinstance(variable.type, ThingType) else value
        for (variable, _), value in zip(choice.option.picks, choice.picks, strict=True)
    )
    written = choice.option.written
    alike = [
        number
        for number, other in enumerate(others)
        if (other.option.written.name, other.picks) == (written.name, picks)
    ]
    return min(alike, key=lambda number: others[number].option.written is not written, default=None)
