"""Puts the log into words, for the seats that are looking at it."""

from collections import Counter
from collections.abc import Iterable
from functools import reduce

from attrs import Factory, define, field

from rulewright.compiler.play.log_entries import Entry, LogMessage, Values
from rulewright.compiler.play.visibility import in_common, listed, redacted, things_in
from rulewright.compiler.wording.interpolation import Name
from rulewright.compiler.wording.localizer import Localizer, Value
from rulewright.compiler.wording.rich_text import TAKES_A_STOP
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.value_classes import frozen

GATHERED = (
    "moved",
    "given",
    "removed",
    "shown",
    "shown_to",
    "turned_up",
    "roll",
    "shuffle",
    "stands",
)
"""Entries of these sorts that follow each other make one line: a deal is not 52 lines."""

LINES_BEFORE_NOTE = 3
"""In a list of a playtester's notes, each stands under so many lines of the log."""


@frozen
class Line:
    """This is a line of the log. `key` is that of its `LogMessage`, and it names
    `things` openly. Its first `message` has what explains it."""

    key: str
    text: str
    moves: int
    things: tuple[Thing, ...]
    message: LogMessage = field(eq=False, repr=False)


@define
class _PendingLine:
    message: LogMessage
    key: str
    moves: int
    values: dict[str, Value]
    gathered: list[Name] = Factory(list)
    things: list[Thing] = Factory(list)


def lines(entries: Iterable[Entry], viewers: int, localizer: Localizer) -> list[Line]:
    gathering: list[_PendingLine] = []
    for entry in entries:
        if (values := _heard(entry, viewers)) is None:
            continue

        def sees(thing: Thing, entry: Entry = entry) -> bool:
            return not viewers & ~entry.seen[thing.id]

        key, known = entry.message.key, dict(values)
        what = known.pop("what", ()) if key in GATHERED else ()
        pending = _PendingLine(
            entry.message,
            key,
            entry.moves,
            {k: redacted(localizer, v, sees) for k, v in known.items()},
        )
        if key == "note":
            pending.values["what"] = entry.note
        if (same := _joinable(gathering, pending)) is None:
            gathering.append(same := pending)
        assert isinstance(what, tuple)
        same.gathered += [localizer.name(redacted(localizer, item, sees)) for item in what]
        same.things += filter(sees, things_in(tuple(values.values())))
    worded = (
        Line(d.key, _worded(d, localizer), d.moves, tuple(d.things), d.message) for d in gathering
    )
    return [line for line in worded if line.text]


def _heard(entry: Entry, viewers: int) -> Values | None:
    wanted = [values for seat, values in enumerate(entry.message.heard) if viewers >> seat & 1]
    heard = [values for values in wanted if values is not None]
    if not viewers:
        return None if entry.message.key == "secretly" else entry.message.values
    if len(heard) < len(wanted):
        return None
    if entry.message.key == "secretly" and viewers == entry.message.values["seat"]:
        return None
    return {key: reduce(in_common, (values[key] for values in heard)) for key in heard[0]}


def _joinable(gathering: list[_PendingLine], new: _PendingLine) -> _PendingLine | None:
    for pending in reversed(gathering if new.key in GATHERED else []):
        if pending.key != new.key:
            break
        if pending.values == new.values:
            return pending
    return None


def _worded(pending: _PendingLine, localizer: Localizer) -> str:
    values = dict(pending.values)
    if pending.key in ("said", "phase"):
        text = localizer.text(localizer.name(values["what"]))
        if values.get("who"):
            return localizer.say("play.valued", field=text, value=values["who"])
        if pending.message.idle:
            text = localizer.say("log.no_effect", what=text.removesuffix("."))
        return _stopped(text) if pending.key == "said" else text
    if pending.key == "note":
        return localizer.say("log.note", **values)
    if pending.key == "roll":
        values["what"] = localizer.say("names.comma").join(
            localizer.text(n) for n in pending.gathered
        )
    elif pending.key == "stands":
        values["after"] = " → ".join(localizer.text(n) for n in pending.gathered)
    elif pending.gathered:
        names = [
            localizer.say("log.several", n=count, what=name) if count > 1 else name
            for name, count in Counter(pending.gathered).items()
        ]
        values["what"] = listed(localizer, names)
    return _stopped(localizer.text(localizer.say(f"log.{pending.key}", **values)))


def _stopped(text: str) -> str:
    """A phrase's wording has no full stop, since it also stands inside longer sentences."""
    return f"{text}." if TAKES_A_STOP.match(text) else text
