"""Turns the interpreter's events into log entries. `web/static/model/log.js` is its twin."""

from collections.abc import Iterator, Mapping, Sequence
from typing import assert_never

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, ENDING, FAULT, WINNERS, FaultKind, State
from rulewright.compiler.graph.remarks import remark_at
from rulewright.compiler.interpreter import events
from rulewright.compiler.interpreter.machine import Choice, Machine
from rulewright.compiler.interpreter.zones import place_of, seen_by
from rulewright.compiler.play.choice_labels import label_of
from rulewright.compiler.play.idle_effects import idle_effects
from rulewright.compiler.play.log_filter import tellings
from rulewright.compiler.play.reasons import sites_of
from rulewright.compiler.play.save_file import Note
from rulewright.compiler.play.table_layout import FieldDisplay, TableLayout
from rulewright.compiler.play.trail import Cause, Remarked, Trail
from rulewright.compiler.play.visibility import ALL_KNOWING, mask_of, things_in
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.entities import Spoken, Thing
from rulewright.dsl.program.types import NUMBER, NumberType, YesNoType
from rulewright.dsl.value_classes import evolve, frozen

MOST_OF_ENDLESS = 2000
"""Of rules that ran on until they were stopped, the log has only the first so many events."""

Values = Mapping[str, Spoken]


@frozen
class LogMessage:
    """This is a line of the log, unworded. `key` names a sentence under `log` in the file of words,
    and `values` fills its holes.

    `heard` has the values as each seat has them, or none for a seat that is not told.
    """

    key: str
    values: Values
    heard: tuple[Values | None, ...]
    cause: Cause | None = None
    sums: tuple[Remarked, ...] = ()
    idle: bool = False
    """Whether it is the wording of an effect that then did nothing."""


@frozen
class Entry:
    """An entry is a message, logged after so many `moves`. `seen` has, for each thing in it, the
    seats that saw it at any time from then to the next pause."""

    message: LogMessage
    moves: int
    seen: Mapping[int, int]
    note: str = ""


@frozen
class ChangeLine:
    """This says how the log tells a change of one slot. `keys` name its sentence: for 0, and for
    any other value. A change that has none, as when a field is emptied, is book-keeping.

    Unless it is `public`, it is told only to those who see its `owner`.
    """

    gauge: FieldDisplay
    owner: Thing | None
    keys: tuple[str, str]
    public: bool


def change_lines(plan: TableLayout) -> dict[int, ChangeLine]:
    """By slot, for all that is drawn on the table."""

    def line(gauge: FieldDisplay, owner: Thing | None) -> ChangeLine:
        usual = "counted" if isinstance(gauge.field.type, NumberType) else "set"
        is_flag = isinstance(gauge.field.type, YesNoType)
        zero, other = ("flag_off", "flag_on") if is_flag else (usual, usual)
        prefix = "" if owner else "track_"
        keys = ("" if gauge.names_a_thing else prefix + zero, prefix + other)
        return ChangeLine(gauge, owner, keys, owner is None)

    found = [line(gauge, None) for gauge in (*plan.tracks, *plan.spreads)]
    for piece in plan.pieces.values():
        found += [line(gauge, piece.thing) for gauge in piece.gauges]
        if piece.stands:
            found.append(ChangeLine(piece.stands, piece.thing, ("leaves", "stands"), True))
    return {line.gauge.slot: line for line in found if line.gauge.slot is not None}


def off_the_table(graph: Graph, plan: TableLayout) -> frozenset[int]:
    """Where a card that all see is not face up: in no zone, an unshown one, or a lone player's."""
    alone = graph.program.players[0].parts if graph.seats == 1 else ()
    return plan.unshown.union([0], (zone.id for zone in alone))


class LogBuilder:
    def __init__(self, machine: Machine, plan: TableLayout) -> None:
        self.machine, self.graph, self.plan = machine, machine.graph, plan
        self._tellings = tellings(self.graph)
        self._changes = change_lines(plan)
        self._idle, self._sites = idle_effects(self.graph), sites_of(self.graph)
        self._off_the_table = off_the_table(self.graph, plan)
        self.begin()

    def begin(self) -> None:
        """Forgets the game so far."""
        self.trail = Trail(self.graph, self._sites)

    def of_choice(self, state: State, choices: list[Choice], number: int) -> list[LogMessage]:
        self.trail.standing.clear()
        node, seat = self.graph.nodes[state[AT]], self.machine.seat(state)
        who = self.graph.program.players[seat - 1] if seat else None

        def values(viewers: int) -> Values:
            return {"who": who, "what": label_of(self.machine, state, choices, number, viewers)}

        told = values(ALL_KNOWING)
        key = ("chooses" if told["what"] else "passes") + ("" if seat else "_together")
        secret = isinstance(node, n.Choose) and node.secret and seat
        seats = range(1, self.graph.seats + 1)
        heard = tuple(None if secret and s != seat else values(mask_of(s)) for s in seats)
        if not secret:
            return [LogMessage(key, told, heard)]
        # That somebody has chosen is no secret, and seats that share a screen need to know it.
        return [self._to(-1, "secretly", who=who, seat=mask_of(seat)), LogMessage(key, told, heard)]

    def of_note(self, note: Note) -> Entry:
        """One that has a seat is told to that seat alone."""
        told = self._to(mask_of(note.seat) if note.seat else -1, "note")
        return Entry(told, note.after, {}, note.text)

    def of_chance(self, state: State, outcome: int) -> list[LogMessage]:
        node, telling = self.graph.nodes[state[AT]], self._tellings.get(state[AT])
        if telling is None or not isinstance(node, n.Chance):
            return []
        what = spoken(self.graph.program, outcome, node.target.type or NUMBER)
        told = self._to(0 if node.secret else -1, telling, die=node.die, what=(what,))
        return [evolve(told, cause=self.trail.cause_at(state[AT]))]

    def entries(
        self, first: list[LogMessage], happened: Sequence[events.Event], state: State, moves: int
    ) -> list[Entry]:
        """Of one stretch of play, which ended in `state`. `first` is the move that began it."""
        later: dict[int, int] = {}
        found: list[Entry] = []
        if state[FAULT] == FaultKind.ENDLESS_LOOP:
            happened = happened[:MOST_OF_ENDLESS]

        def note(message: LogMessage) -> None:
            things = things_in(tuple(message.values.values()))
            seen = {t.id: later.get(t.id, 0) | seen_by(self.graph, state, t.id) for t in things}
            found.append(Entry(message, moves, seen))

        causes, idle = [*map(self.trail.follow, happened)], self._idle_wordings(happened, state)
        for message in reversed(list(self._of_ending(state))):
            note(message)
        for place, event in reversed(list(enumerate(happened))):
            if isinstance(event, events.Moved | events.Shown):
                later[event.thing] = later.get(event.thing, 0) | event.seen_before | event.seen
            is_told = event.node in self._tellings and idle.get(place) != "drop"
            if is_told and (told := self._of_event(event, state)):
                cause, sums = causes[place]
                note(evolve(told, cause=cause, sums=sums, idle=place in idle))
        for message in reversed(first):
            note(message)
        return _without_repeats(found[::-1])

    def _idle_wordings(self, happened: Sequence[events.Event], state: State) -> dict[int, str]:
        """By their places, the wordings after which nothing happened, and what to do with each."""
        found, nodes, following = dict[int, str](), self.graph.nodes, state[AT]
        for place, event in reversed(list(enumerate(happened))):
            idle = self._idle.get(event.node)
            if idle and (following == event.node or nodes[following].origin.rule not in idle.rules):
                found[place] = idle.action
            if not remark_at(nodes[event.node]) and found.get(place) != "drop":
                following = event.node
        return found

    def _of_event(self, event: events.Event, state: State) -> LogMessage | None:
        things, telling = self.graph.program.things, self._tellings[event.node]
        match event:
            case events.Spoke() if telling == "turn":
                return self._to(-1, "phase", what=event.sentence, who=event.sentence.values[0])
            case events.Spoke():
                heard = tuple({"what": said} if said else None for said in event.heard)
                return LogMessage(telling, {"what": event.sentence}, heard)
            case events.Moved() | events.Shown() if telling == "turned_up":
                if isinstance(event, events.Moved) and event.destination in self._off_the_table:
                    return None
                is_new = event.seen == self.graph.everyone != event.seen_before
                return self._to(-1, telling, what=(things[event.thing],)) if is_new else None
            case events.Moved() | events.Shown() if telling == "shuffle":
                zone = event.source if isinstance(event, events.Moved) else 0
                zone = zone or place_of(self.graph, state, event.thing)
                return self._to(-1, "shuffle", zone=things[zone]) if zone else None
            case events.Moved():
                zone = event.destination or event.source
                if not zone or zone in self.plan.unshown:
                    return None
                what = (things[event.thing],)
                if not event.destination:
                    return self._to(-1, "removed", what=what)
                key = "given" if self.plan.pieces[zone].named else "moved"
                return self._to(-1, key, what=what, zone=things[zone])
            case events.Shown():
                if not event.seen & ~event.seen_before:
                    return None
                if event.seen == self.graph.everyone:
                    return self._to(-1, "shown", what=(things[event.thing],))
                who = _players(self.graph, event.seen & ~event.seen_before)
                return self._to(-1, "shown_to", what=(things[event.thing],), who=who)
            case events.Changed():
                return self._of_change(event, state)
            case _:
                assert_never(event)

    def _of_change(self, event: events.Changed, state: State) -> LogMessage | None:
        line = self._changes.get(event.variable.slot(*event.indices) or 0)
        if line is None:
            return None
        gauge, owner, key = line.gauge, line.owner, line.keys[bool(event.after)]
        if self._tellings[event.node] == "clock":
            name = gauge.index or gauge.field
            return None if event.after else self._to(gauge.knowers, "run_out", field=name)
        if not key:
            return None
        before, after = (
            spoken(self.graph.program, value, gauge.field.type)
            for value in (event.before, event.after)
        )
        audience = gauge.knowers
        if owner and not line.public:
            audience &= seen_by(self.graph, state, owner.id)
        if key == "stands":
            return self._to(audience, key, owner=owner, what=(after,))
        field = gauge.index or gauge.field
        return self._to(audience, key, owner=owner, field=field, before=before, after=after)

    def _of_ending(self, state: State) -> Iterator[LogMessage]:
        if state[ENDING]:
            told = self._to(-1, "ending", what=self.graph.program.things[state[ENDING]])
            yield evolve(told, cause=self.trail.cause_at(state[AT]))
            if winners := _players(self.graph, state[WINNERS]):
                yield self._to(-1, "winners", who=winners, n=len(winners))

    def _to(self, audience: int, key: str, **values: Spoken) -> LogMessage:
        heard = tuple(values if audience >> seat & 1 else None for seat in range(self.graph.seats))
        return LogMessage(key, values, heard)


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """A card that turns face up is named, unless another line has named it to all."""
    named: set[int] = set()
    for entry in entries if any(one.message.key == "turned_up" for one in entries) else ():
        if entry.message.key != "turned_up":
            each = (things_in(tuple((values or {}).values())) for values in entry.message.heard)
            named |= set.intersection(*({thing.id for thing in things} for things in each))
    return [one for one in entries if one.message.key != "turned_up" or named.isdisjoint(one.seen)]


def _players(graph: Graph, mask: int) -> tuple[Spoken, ...]:
    return tuple(player for seat, player in enumerate(graph.program.players) if mask >> seat & 1)
