"""Reads and writes records. A saved game, a browser's save and a trace all have this one format."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, assert_never

from attrs import Factory, asdict, field

from rulewright.compiler.atomic_write import write_file
from rulewright.compiler.graph.campaigns import handed_values
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.rng import LARGEST_SEED
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.checksum import checksum
from rulewright.compiler.play.move_names import (
    Chosen,
    Happened,
    Move,
    Value,
    named_choices,
    named_outcome,
    names_of,
    values_in,
)
from rulewright.dsl.diagnostics.message import Message, verbatim
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.value_classes import frozen

FORMAT = "rulewright-record"
VERSION = 2
MOST_MOVES = 100_000
LONGEST_NOTE = 2000
MOST_BYTES = 16_000_000

_MARK = re.compile(rb'\A\W*?\{[^{]*"format"\s*:\s*"' + FORMAT.encode())


class BadRecord(WrongCall):
    """The record is damaged, outdated, or of another game."""


@frozen
class Note:
    """What a playtester wrote `after` so many moves.

    It has a `seat` if it was written while that seat's secrets were on the screen, or else 0.
    """

    after: int
    seat: int
    text: str


@frozen
class Record:
    """A record is a game's set-up and moves. `seed` settles the chances that are still to come.

    `state` is the checksum of where the moves led, and `edition` that of the rules. `places` has
    where each thing that a move names stood in its kind, to find it again if it is renamed.
    In `version` 1 there is no edition, and a move is a choice's number or a chance's outcome.
    """

    game: str
    setup: Setup
    seed: int
    moves: tuple[Move | int, ...]
    state: str | None = None
    edition: str | None = None
    places: tuple[tuple[str, str], ...] = ()
    version: int = VERSION
    notes: tuple[Note, ...] = ()
    handed_on: tuple[tuple[str, Value], ...] = field(default=(), eq=False)
    """What a finished game leaves to the next episode. It is only written, for that one's page."""


def record_of(graph: Graph, moves: Iterable[int], seed: int = 0) -> Record:
    """The record of the game that these numbered moves play."""
    return Recorder(graph).record(moves, seed)


@frozen(eq=False)
class _Stretch:
    """Some moves by name, the state after them, and the stretches that have followed, by number."""

    named: tuple[Move, ...]
    state: tuple[int, ...]
    following: dict[tuple[int, ...], "_Stretch"] = Factory(dict)


class Recorder:
    """Makes the records of many games of one graph. What they begin with alike is played once."""

    _STRETCH = 16

    def __init__(self, graph: Graph) -> None:
        self._machine = Machine(graph)
        self._start = _Stretch((), tuple(self._machine.start()))

    def record(self, moves: Iterable[int], seed: int = 0) -> Record:
        numbers, last, named = tuple(map(int, moves)), self._start, list[Move]()
        for first in range(0, len(numbers), self._STRETCH):
            if (some := numbers[first : first + self._STRETCH]) not in last.following:
                last.following[some] = self._played(list(last.state), some)
            last = last.following[some]
            named += last.named
        return record_at(self._machine.graph, named, seed, list(last.state))

    def _played(self, state: list[int], moves: tuple[int, ...]) -> _Stretch:
        machine, named = self._machine, list[Move]()
        for move in moves:
            if machine.status(state) == "choice":
                choice = machine.choices(state)[move]
                named += named_choices(machine, state, [choice])
                machine.choose(state, choice)
            else:
                named.append(named_outcome(machine.graph, state, move))
                machine.settle(state, move)
        return _Stretch(tuple(named), tuple(state))


def record_at(graph: Graph, moves: Sequence[Move], seed: int, state: Sequence[int]) -> Record:
    """The record of a game whose moves have led to `state`."""
    setup, names = graph.program.setup, names_of(graph)
    handed = handed_values(graph, state)
    used = dict.fromkeys(v for move in moves for v in values_in(move) if isinstance(v, str))
    return Record(
        graph.program.root.name,
        Setup(setup.variants, graph.seats, setup.settings),
        seed,
        tuple(moves),
        checksum(graph, state),
        names.edition,
        tuple((name, names.places[name]) for name in used if name in names.places),
        handed_on=tuple((one.name, names.value(value, one.type)) for one, value in handed.items()),
    )


def as_json(record: Record) -> dict[str, object]:
    return {
        "format": FORMAT,
        "version": record.version,
        "game": record.game,
        "edition": record.edition,
        "variants": list(record.setup.variants),
        "players": record.setup.players,
        "settings": dict(record.setup.settings),
        "seed": record.seed,
        "moves": [_move_as_json(move) for move in record.moves],
        "places": dict(record.places),
        "state": record.state,
        **({"handed_on": dict(record.handed_on)} if record.handed_on else {}),
        **({"notes": [asdict(note) for note in record.notes]} if record.notes else {}),
    }


def _move_as_json(move: Move | int) -> object:
    match move:
        case Chosen():
            details = {"picks": list(move.picks), "place": move.place}
            given = {key: value for key, value in details.items() if value}
            return {"seat": move.seat, "option": move.option, **given}
        case Happened():
            return {"chance": move.outcome}
        case int():
            return move
        case _:
            assert_never(move)


def as_text(record: Record) -> str:
    """JSON with one move to a line, so that people can read it and compare two games."""
    entries = {key: json.dumps(value) for key, value in as_json(record).items()}
    if record.moves:
        moves = ",\n".join(f"    {json.dumps(_move_as_json(move))}" for move in record.moves)
        entries["moves"] = f"[\n{moves}\n  ]"
    return "{\n" + ",\n".join(f'  "{key}": {value}' for key, value in entries.items()) + "\n}\n"


def write_record(path: Path, record: Record) -> None:
    """It replaces another saved game, but no other file."""
    with suppress(OSError, ValueError):  # Writing meets the same trouble, and says what it is.
        if (real := path.parent.resolve() / path.name).is_file():
            with real.open("rb") as file:
                head = file.read(MOST_BYTES).replace(b"\0", b"")
            if head.strip() and not _MARK.search(head):
                raise WrongCall(Message("saves.not-replaced", path=path))
    if len(text := as_text(record)) > MOST_BYTES:
        raise WrongCall(Message("saves.too-long-to-save", most=MOST_BYTES))
    write_file(path, text)


def read_record(path: Path) -> Record:
    try:
        if path.exists() and not path.is_file():
            raise BadRecord(Message("saves.not-a-file"))
        with path.open("rb") as file:
            return parse_record(file.read(MOST_BYTES + 1))
    except OSError as error:
        reason = verbatim((error.strerror or "").lower())
        raise BadRecord(Message("saves.cannot-read", path=path, reason=reason)) from error
    except BadRecord as error:
        raise BadRecord(Message("saves.cannot-replay", path=path, reason=error.problem)) from error


def parse_record(content: bytes) -> Record:
    if len(content) > MOST_BYTES:
        raise BadRecord(Message("saves.too-large", most=MOST_BYTES))
    try:
        return from_json(json.loads(content))
    except json.JSONDecodeError as error:
        if FORMAT not in error.doc:
            raise BadRecord(Message("saves.not-a-save")) from error
        raise BadRecord(
            Message("saves.cut-short", line=error.lineno, column=error.colno)
        ) from error
    except (ValueError, RecursionError) as error:
        raise BadRecord(Message("saves.not-a-save")) from error


def from_json(data: object) -> Record:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise BadRecord(Message("saves.not-a-save"))

    def entry(key: str, wanted: Message, fits: Callable[[Any], bool]) -> Any:
        if not fits(data.get(key)):
            raise BadRecord(Message("saves.bad-entry", name=key, wanted=wanted))
        return data.get(key)

    version = entry("version", Message("saves.wanted-version"), partial(_whole, low=0, high=10**6))
    if version > VERSION:
        raise BadRecord(Message("saves.newer", version=version, latest=VERSION))
    if version < 1:
        raise BadRecord(Message("saves.older", version=version, latest=VERSION))
    variants = entry("variants", Message("saves.wanted-variants"), partial(_each, fits=_is_line))
    players = entry("players", Message("saves.wanted-players"), partial(_whole, low=1, high=1000))
    settings = entry(
        "settings",
        Message("saves.wanted-settings"),
        lambda found: isinstance(found, dict) and _each([*found, *found.values()], _is_line),
    )
    moves = entry(
        "moves",
        Message("saves.wanted-moves", most=MOST_MOVES),
        lambda found: isinstance(found, list) and len(found) <= MOST_MOVES,
    )
    places = entry(
        "places",
        Message("saves.wanted-places"),
        lambda found: (
            found is None or (isinstance(found, dict) and _each([*found.values()], _is_line))
        ),
    )
    notes = entry(
        "notes",
        Message("saves.wanted-notes", most=LONGEST_NOTE),
        lambda found: found is None or _each(found, _is_note),
    )
    return Record(
        entry("game", Message("saves.wanted-game"), _is_line),
        Setup(tuple(variants), players, tuple(settings.items())),
        entry("seed", Message("saves.wanted-seed"), partial(_whole, low=0, high=LARGEST_SEED)),
        tuple(_move(move, count, version) for count, move in enumerate(moves, 1)),
        entry("state", Message("saves.wanted-state"), _is_line_or_none),
        entry("edition", Message("saves.wanted-edition"), _is_line_or_none),
        tuple((places or {}).items()),
        version,
        tuple(Note(note["after"], note["seat"], note["text"]) for note in notes or ()),
    )


def _is_note(note: Any) -> bool:
    match note:
        case {"after": after, "seat": seat, "text": str(text)}:
            return _whole(after, 0) and _whole(seat, 0, 1000) and len(text) <= LONGEST_NOTE
    return False


def _move(data: Any, count: int, version: int) -> Move | int:
    """Keys that it does not know are passed over: a later release may add some to a move."""
    match data:
        case int() if version == 1 and _whole(data):
            return data
        case {"chance": outcome} if version > 1 and _is_value(outcome):
            return Happened(outcome)
        case {"seat": seat, "option": str(option)} if version > 1:
            picks, place = data.get("picks", []), data.get("place")
            if _whole(seat, 0) and _each(picks, _is_value) and _is_line_or_none(place):
                return Chosen(seat, option, tuple(picks), place)
    if version == 1:
        raise BadRecord(Message("saves.bad-number", count=count))
    raise BadRecord(Message("saves.bad-move", count=count))


def _is_value(value: object) -> bool:
    return value is None or isinstance(value, str) or _whole(value)


def _is_line_or_none(value: object) -> bool:
    return value is None or _is_line(value)


def _whole(value: object, low: int = -(2**31), high: int = 2**31 - 1) -> bool:
    return type(value) is int and low <= value <= high


def _is_line(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= 1000 and "\n" not in value


def _each(values: object, fits: Callable[[object], bool]) -> bool:
    return isinstance(values, list) and all(map(fits, values))
