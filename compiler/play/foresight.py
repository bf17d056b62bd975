"""What a choice would cost, and the chances of what it would lead to, found by trying it.

The trial goes through open rolls of dice. It stops where the choice's own steps end, and before
anything that the viewers could not have worked out for themselves: a step that reads a secret, a
card that comes into sight, a draw, or a passage that the rules say aloud. A choice that is made at
the same time as others is not tried, since what it leads to would give theirs away.
`web/static/model/foresight.js` is the page's twin.
"""

from collections import Counter
from fractions import Fraction
from functools import reduce
from typing import cast

from rulewright.compiler.dataflow.concealment import keeper_of
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import remarks as r
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, ENDING
from rulewright.compiler.interpreter import events
from rulewright.compiler.interpreter.machine import Choice
from rulewright.compiler.play.choice_labels import picked
from rulewright.compiler.play.log_entries import change_lines
from rulewright.compiler.play.log_filter import is_announcement, is_sealed, tellings
from rulewright.compiler.play.session import Session
from rulewright.compiler.play.trail import columns_of
from rulewright.compiler.play.visibility import in_common, redacted, sight, things_in
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Spoken, Thing
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.value_classes import evolve, frozen

ROLLS_FOR_A_COST = 40
ROLLS_FOR_THE_ODDS = 4000


@frozen
class Belongings:
    """These say what it is to give a thing up: it leaves one of the `zones` for no other of them,
    or one of the `flags` is cleared.

    `zones` are those of a player, with that seat's mask, and those that are pieces, with 0. `flags`
    has the slot of each titled flag of a token, such as `held`, with that token.
    """

    zones: dict[int, int]
    flags: dict[int, int]


def belongings_of(graph: Graph) -> Belongings:
    program, token = graph.program, graph.program.standard["token"]
    pieces = {*token.ids, *program.standard["card"].ids}
    keepers = {id_: keeper_of(program, zone.thing) for id_, zone in graph.layout.zones.items()}
    flags = (v for v in graph.layout.variables if v.field and v.field.flag and v.field.title)
    return Belongings(
        {id_: seat for id_, seat in keepers.items() if seat or id_ in pieces},
        {
            slot: id_
            for flag in flags
            if flag.field and flag.field.owner is token
            for id_ in token.ids
            if (slot := flag.slot(id_))
        },
    )


@frozen
class _Future:
    """One way that a choice may go. It has a `state` only while it waits for a roll.

    `changes` are by slot or, for a thing that is given up, by its id with a minus sign.
    """

    state: tuple[int, ...] | None
    changes: frozenset[tuple[int, int]] = frozenset()
    lines: tuple[str, ...] = ()


class Foresight:
    """For the seats `viewers`, at the choice that is waiting in a session."""

    def __init__(self, session: Session, viewers: int, localizer: Localizer) -> None:
        self._session, self._viewers, self._localizer = session, viewers, localizer
        self._graph, self._machine = session.graph, session.machine
        self._sees = sight(session.graph, session.state, viewers)
        self._lines, self._tellings = change_lines(session.plan), tellings(session.graph)
        self._belongings = belongings_of(session.graph)
        self._choices: list[Choice] = session.machine.choices(session.state)

    def cost(self, number: int) -> str:
        """The things that may be given up and the numbers that may go down, as in `Time −1 to −3`.

        A thing that the choice picks is named by its label already.
        """
        first = self._first(number)
        futures = [dict(one.changes) for one in self._futures(first, ROLLS_FOR_A_COST) or [first]]
        said = []
        taken = things_in(picked(self._machine, self._choices[number]))
        named = {-(thing.original or thing).id for thing in taken}
        for slot in sorted({slot for changes in futures for slot in changes} - named):
            losses = [-changes.get(slot, 0) for changes in futures]
            least, most = max(min(losses), 0), max(losses)
            key = "cost" if least == most else "cost_between" if least else "cost_up_to"
            if most > 0:
                what = self._name(slot)
                said.append(self._localizer.say(f"play.{key}", what=what, least=least, most=most))
        return ", ".join(said)

    def odds(self, number: int) -> list[tuple[str, Fraction]] | None:
        """Each line and change that dice may or may not bring; none if there are too many rolls."""
        if (futures := self._futures(self._first(number), ROLLS_FOR_THE_ODDS)) is None:
            return None
        found: dict[str, Fraction] = {}
        for future, chance in futures.items():
            changes = (
                f"{self._name(slot)} {'+' if change > 0 else '−'}{abs(change)}"
                for slot, change in sorted(future.changes)
            )
            for text in (*future.lines, *changes):
                found[text] = found.get(text, Fraction()) + chance
        return sorted((text, chance) for text, chance in found.items() if chance < 1)

    def _name(self, slot: int) -> str:
        if slot < 0:
            return self._localizer.text(self._graph.program.thing(-slot))
        line, localizer = self._lines[slot], self._localizer
        name = localizer.text(line.gauge.index or line.gauge.field)
        chooser = (
            self._graph.program.players[self._session.seat - 1] if self._session.seat else None
        )
        return name if line.owner in (None, chooser) else f"{localizer.text(line.owner)} · {name}"

    def _first(self, number: int) -> _Future:
        state, happened = list(self._session.state), list[events.Event]()
        if not self._graph.plain or is_sealed(self._graph.nodes[state[AT]]):
            return _Future(None)
        self._machine.choose(state, self._choices[number], happened.append)
        return self._after(_Future(None), happened, state)

    def _futures(self, first: _Future, rolls: int) -> dict[_Future, Fraction] | None:
        futures = {first: Fraction(1)}
        while any(future.state for future in futures):
            earlier, futures = futures, {}
            for future, chance in earlier.items():
                faces = Counter(self._machine.outcomes(list(future.state))) if future.state else {}
                if (rolls := rolls - len(faces)) < 0:
                    return None
                ways = [(self._rolled(future, face), count) for face, count in faces.items()]
                for after, count in ways or [(future, 1)]:
                    share = chance * count / (sum(faces.values()) or 1)
                    futures[after] = futures.get(after, Fraction()) + share
        return futures

    def _rolled(self, future: _Future, face: int) -> _Future:
        state, happened = list(future.state or ()), list[events.Event]()
        self._machine.settle(state, face, happened.append)
        return self._after(future, happened, state)

    def _after(self, before: _Future, happened: list[events.Event], state: list[int]) -> _Future:
        changes, lines, goes_on = Counter(dict(before.changes)), [*before.lines], True
        for event in happened:
            if not (goes_on := self._is_foreseeable(event)):
                break
            if lost := self._given_up(event):
                changes[-(lost.original or lost).id] -= 1
            elif isinstance(event, events.Changed) and (slot := self._counted(event)):
                changes[slot] += event.after - event.before
            elif isinstance(event, events.Spoke) and self._tellings.get(event.node) == "said":
                heard = [one for seat, one in enumerate(event.heard) if self._viewers >> seat & 1]
                if all(heard):
                    common = reduce(in_common, cast(list[Spoken], heard))
                    lines.append(
                        self._localizer.text(redacted(self._localizer, common, self._sees))
                    )
        if goes_on and state[ENDING]:
            ending = self._graph.program.things[state[ENDING]]
            lines.append(self._localizer.say("log.ending", what=ending))
        kept = frozenset((slot, change) for slot, change in changes.items() if change)
        future = _Future(None, kept, tuple(sorted(set(lines))))
        node = self._graph.nodes[state[AT]]
        rolls = isinstance(node, n.Chance) and node.die and not node.secret
        waits = goes_on and rolls and self._machine.status(state) == "chance"
        return evolve(future, state=tuple(state)) if waits else future

    def _is_foreseeable(self, event: events.Event) -> bool:
        node = self._graph.nodes[event.node]
        if isinstance(event, events.Moved | events.Shown):
            return not self._viewers & event.seen & ~event.seen_before
        if isinstance(event, events.Changed):
            return True
        if isinstance(about := r.remark_at(node), r.Deciding):
            return not self._viewers & ~columns_of(event)[1][0]
        if isinstance(about, r.Entering):
            return not self._viewers & ~columns_of(event)[0][0]
        return not isinstance(about, r.Resolved) and not is_announcement(node)

    def _given_up(self, event: events.Event) -> Thing | None:
        zones, flags, id_ = self._belongings.zones, self._belongings.flags, 0
        step = self._graph.nodes[event.node].origin.step
        if isinstance(event, events.Moved) and event.destination not in zones:
            is_own = zones.get(event.source) in (0, 1 << self._session.seat >> 1)
            id_ = event.thing if is_own else 0
        elif isinstance(event, events.Changed) and not event.after and isinstance(step, s.Assign):
            id_ = flags.get(event.variable.slot(*event.indices) or 0, 0)
        thing = self._graph.program.things[id_]
        return thing if thing and self._sees(thing) else None

    def _counted(self, event: events.Changed) -> int:
        """The slot that changed, if it is a number that the viewers see, and was not just reset."""
        slot = event.variable.slot(*event.indices) or 0
        line = self._lines.get(slot)
        if not line or not isinstance(line.gauge.field.type, NumberType):
            return 0
        is_seen = line.owner is None or self._sees(line.owner)
        is_paid = isinstance(self._graph.nodes[event.node].origin.step, s.Assign)
        return slot if is_seen and is_paid and not self._viewers & ~line.gauge.knowers else 0


def percent(chance: Fraction) -> int:
    """What can happen is never shown as 0%, nor what can fail as 100%."""
    return max(1, min(99, int(chance * 100 + Fraction(1, 2))))
