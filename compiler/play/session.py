"""A session is one game under way, with its moves, its log, undo, and replay from a record."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.campaigns import handed_values
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, State
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter.events import Event
from rulewright.compiler.interpreter.machine import Machine, Status
from rulewright.compiler.lowering.game import lower, with_remarks
from rulewright.compiler.play.answers import move_for
from rulewright.compiler.play.checksum import checksum
from rulewright.compiler.play.faults import NotAlone, fault_diagnostic
from rulewright.compiler.play.log_entries import Entry, LogBuilder, LogMessage
from rulewright.compiler.play.move_names import (
    GUESSED,
    Happened,
    Move,
    named_choices,
    named_outcome,
    names_of,
    number_of,
    values_in,
)
from rulewright.compiler.play.save_file import (
    LONGEST_NOTE,
    MOST_MOVES,
    BadRecord,
    Note,
    Record,
    record_at,
)
from rulewright.compiler.play.table import Viewer
from rulewright.compiler.play.table_layout import table_layout
from rulewright.compiler.play.trail import Remarked
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.program.const_eval import as_typed
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.value_classes import evolve

M = TypeVar("M")
Bot = Callable[[State, Rng, Sequence[int]], int]
"""Gives the number of a choice, from the position, the game's generator and the moves so far."""


class NotOffered(WrongCall):
    """The move cannot be made now."""


class Session:
    """Plays one game. Every move takes one number from the seed's generator, whoever makes it.

    So undoing a move and making it again gives the same roll, a saved game goes on as it would
    have, and random bots play the very game that `simulate` plays first with that seed.
    """

    def __init__(self, graph: Graph, seed: int = 0, moves: Iterable[int] = ()) -> None:
        self.graph, self.seed = graph, seed
        self.machine = Machine(graph)
        self.plan = table_layout(graph)
        self._log = LogBuilder(self.machine, self.plan)
        self._begin(moves)

    def _begin(self, moves: Iterable[int], notes: Iterable[Note] = ()) -> None:
        happened: list[Event] = []
        self._log.begin()
        self.state = self.machine.start(happened.append)
        self.moves: list[int] = []
        self.entries: list[Entry] = self._log.entries([], happened, self.state, 0)
        self._named: list[Move] = []
        self._choosers: list[int | None] = []
        self._rng = Rng.for_game(self.seed)
        self.notes: list[Note] = []
        self._replay(moves, self.move, notes)

    def _replay(self, moves: Iterable[M], make: Callable[[M], None], notes: Iterable[Note]) -> None:
        """Puts each note in its place. None is lost: those of moves that are not made come last."""
        waiting = deque(sorted(notes, key=lambda note: note.after))
        try:
            for move in moves:
                while waiting and waiting[0].after <= len(self.moves):
                    self.add_note(waiting[0].text, waiting.popleft().seat)
                make(move)
        finally:
            for note in waiting:
                self.add_note(note.text, note.seat)

    def add_note(self, text: str, seat: int = 0) -> None:
        """Adds a playtester's note to the log. With a `seat`, only that seat is told it."""
        self.notes.append(Note(len(self.moves), seat, text[:LONGEST_NOTE]))
        self.entries.append(self._log.of_note(self.notes[-1]))

    def explained(self) -> "Session":
        """The same game, played again on a graph that says why things happen."""
        again = Session(with_remarks(self.graph), self.seed)
        again._replay(self.moves, again.move, self.notes)
        return again

    @property
    def remarks(self) -> list[Remarked]:
        """Those that were made for the choice that is waiting."""
        return list(self._log.trail.standing.values())

    @property
    def status(self) -> Status:
        return self.machine.status(self.state)

    @property
    def seat(self) -> int:
        """Who is to choose, from 1; 0 for the group."""
        return self.machine.seat(self.state)

    @property
    def is_secret(self) -> bool:
        """Whether the choice that is waiting is to be told to nobody."""
        node = self.graph.nodes[self.state[AT]]
        return self.status == "choice" and isinstance(node, n.Choose) and node.secret

    def move(self, move: int) -> None:
        """Takes the choice with this number, or lets the waiting chance come up so."""
        if len(self.moves) >= MOST_MOVES:
            raise WrongCall(Message("saves.too-many-moves", most=MOST_MOVES))
        machine, state, status = self.machine, self.state, self.status
        happened: list[Event] = []
        first: list[LogMessage]
        number = machine.granted(state, move)
        if status == "choice" and 0 <= number < len(choices := machine.choices(state)):
            self._choosers.append(self.seat)
            (named,) = named_choices(machine, state, [choices[number]])
            self._named.append(named if number == move else evolve(named, option=GUESSED))
            first = self._log.of_choice(state, choices, number)
            machine.choose(state, choices[number], happened.append)
        elif status == "chance" and move in machine.outcomes(state):
            self._choosers.append(None)
            self._named.append(named_outcome(self.graph, state, move))
            first = self._log.of_chance(state, move)
            machine.settle(state, move, happened.append)
        else:
            raise self._not_offered(move)
        self.moves.append(move)
        self._rng.below(1)
        self.entries += self._log.entries(first, happened, state, len(self.moves))

    def answer(self, spelt: str) -> None:
        """Gives an answer, as `answers.understood` spells it, to the puzzle that is waiting."""
        puzzle = self.machine.puzzle(self.state)
        assert puzzle is not None
        self.move(move_for(self.machine, self.state, spelt in puzzle.answers))

    def follow(self, record: Record) -> None:
        """Makes a record's moves. At one that cannot be made it stays, and raises `NotOffered`."""
        renamed = names_of(self.graph).renamed(dict(record.places))

        def make(move: Move | int) -> None:
            if isinstance(move, int):
                self.move(move)
            elif (number := number_of(self.machine, self.state, move, renamed)) is not None:
                self.move(number)
            else:
                raise self._not_offered(move)

        self._replay(record.moves, make, record.notes)

    def has_reached(self, record: Record) -> bool:
        """Whether this is the position that the record was saved in, as far as it says."""
        return record.state in (None, checksum(self.graph, self.state))

    def _not_offered(self, move: Move | int) -> NotOffered:
        described = _described(move, len(self.moves) + 1)
        if self.status in ("choice", "chance"):
            return NotOffered(Message("saves.impossible", move=described))
        return NotOffered(Message("saves.after-the-end", move=described))

    def run(self, bot_for: Callable[[int], Bot | None] = lambda seat: None) -> None:
        """Rolls the dice and lets bots choose, until a person must or the game is over."""
        while True:
            rng = Rng(self._rng.state)
            if self.status == "chance":
                outcomes = self.machine.outcomes(self.state)
                self.move(outcomes[rng.below(len(outcomes))])
            elif self.status == "choice" and (bot := bot_for(self.seat)):
                self.move(bot(list(self.state), rng, self.moves))
            else:
                return

    def undo(self, is_person: Callable[[int], bool] = lambda seat: True) -> bool:
        """Goes back to the last choice that a person made, if there is one."""
        for made, seat in reversed(list(enumerate(self._choosers))):
            if seat is not None and is_person(seat):
                self._begin(self.moves[:made], self.notes)
                return True
        return False

    def viewer(self, viewers: int) -> Viewer:
        """Hidden things lie in a new order after each move, or one seen once could be followed."""
        return Viewer(self.graph, self.plan, self.state, viewers, self._rng.state, self.remarks)

    def phases(self) -> list[Phrase]:
        """The titled phases that are under way, the outermost first."""
        if self.status not in ("choice", "chance"):
            return []
        nodes: list[n.Node] = [self.graph.nodes[self.state[AT]], *self.machine.calls(self.state)]
        sources = [self.graph.rules[node.origin.rule].source for node in reversed(nodes)]
        return [
            s for s in dict.fromkeys(sources) if isinstance(s, Phrase) and is_heading(self.graph, s)
        ]

    def handed_on(self) -> dict[str, str]:
        """What the game hands on to the next episode, by name, as `--set` takes it."""
        program, values = self.graph.program, handed_values(self.graph, self.state)
        return {one.name: as_typed(program, value, one.type) or "" for one, value in values.items()}

    def record(self) -> Record:
        record = record_at(self.graph, self._named, self.seed, self.state)
        return evolve(record, notes=tuple(self.notes))


def playable(program: Program) -> Graph:
    if program.play is None:
        raise WrongCall(Message("saves.no-play", name=program.root.name))
    graph = lower(program)
    if program.root.role == "ruleset":
        machine = Machine(graph)
        if machine.status(state := machine.start()) == "fault":
            raise NotAlone(graph, fault_diagnostic(graph, state))
    return graph


def has_group_choices(graph: Graph) -> bool:
    return any(isinstance(node, n.Choose) and node.seat is None for node in graph.nodes)


def is_heading(graph: Graph, phrase: Phrase) -> bool:
    return phrase.role == "phase" and phrase.title is not None and phrase is not graph.program.play


def replay(graph: Graph, record: Record, *, exactly: bool = True) -> Session:
    """Makes all of a record's moves, or raises `BadRecord`. `graph` has the record's own set-up.

    With `exactly`, the moves must also lead to the position that was saved.
    """
    session = Session(graph, record.seed)
    if record.edition is None:
        cause = Message("saves.changed-or-damaged")
    elif record.edition == names_of(graph).edition:
        cause = Message("saves.damaged")
    else:
        cause = Message("saves.changed")
    try:
        session.follow(record)
        if not exactly or session.has_reached(record):
            return session
        problem = Message("saves.elsewhere", cause=cause)
    except NotOffered as error:
        problem = Message("saves.stopped", trouble=error.problem, cause=cause)
    if record.game != (name := graph.program.root.name):
        problem = Message("saves.other-game", saved=record.game, name=name)
    raise BadRecord(problem)


def _described(move: Move | int, count: int) -> Message:
    """A move as an error names it: its number, and who chose what or what chance gave."""
    if isinstance(move, int):
        return Message("saves.move", count=count)
    values = ", ".join("nothing" if value is None else str(value) for value in values_in(move))
    if isinstance(move, Happened):
        return Message("saves.move-of-chance", count=count, made=values)
    made = f"{move.option} {values}".strip()
    if move.seat:
        return Message("saves.move-of-player", count=count, seat=move.seat, made=made)
    return Message("saves.move-of-group", count=count, made=made)
