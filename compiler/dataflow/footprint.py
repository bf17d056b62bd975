"""The footprint of a rule: all that it may read and change, with the effects that it uses.

Two rules whose footprints do not meet give the same result in either order. A footprint is read
from the text of the rules, so it may hold more than any one game touches.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from attrs import Factory, define

from rulewright.compiler.dataflow.call_graph import ids_of
from rulewright.compiler.dataflow.effects import Effects, contents_of, effects_in
from rulewright.compiler.dataflow.rule_index import Bodies, Body
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.walk import Part
from rulewright.dsl.value_classes import frozen

Ids = frozenset[int]
NO_ZONE: Ids = frozenset({0})


@frozen
class Things:
    """Any of the things `ids`. With `zones`, only those of them that lie in one of these."""

    ids: Ids
    zones: Ids | None = None

    def meets(self, other: "Things") -> bool:
        apart = self.zones and other.zones and self.zones.isdisjoint(other.zones)
        return not (apart or self.ids.isdisjoint(other.ids))


@frozen
class Cells:
    """A field of any of the things `owners`, or a track if there are none."""

    field: Field
    owners: Ids | None = None

    def meets(self, other: "Cells") -> bool:
        apart = self.owners and other.owners and self.owners.isdisjoint(other.owners)
        return self.field is other.field and not apart


@frozen
class Transfer:
    """Things that go to one of `destinations`. A draw takes them by position or by chance."""

    things: Things
    destinations: Ids
    is_draw: bool = False

    @property
    def arrived(self) -> Things:
        return Things(self.things.ids, self.destinations)


@define
class Footprint:
    """Each of `changes` says how: `+=`, `-=`, `reset`, a fixed value, or `=` for any other value.

    The rule asks where the things in `located` are, whether those in `seen` have been seen, and
    what comes first in the zones `peeked`. The things in a shuffled zone are `hidden` too.
    """

    reads: set[Cells] = Factory(set)
    located: set[Things] = Factory(set)
    seen: set[Things] = Factory(set)
    peeked: set[int] = Factory(set)
    changes: set[tuple[Cells, str | int]] = Factory(set)
    transfers: set[Transfer] = Factory(set)
    shuffled: set[int] = Factory(set)
    shown: set[Things] = Factory(set)
    hidden: set[Things] = Factory(set)
    endings: set[x.Expression] = Factory(set)


Arguments = dict[x.Local, Things]


class Footprints:
    """Works out the footprints of one program's rules."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self.zones = {thing.id: thing.kind.holding for thing in bodies.things if thing.kind.holding}
        self._homes = {held: zone.id for zone in bodies.things for held in zone.contents}
        self._held = {zone.id: set(zone.contents) for zone in bodies.things if zone.kind.holding}
        self._every = [e for body in bodies.all for e in effects_in(body.parts)]
        self._follow_moves()

    def of(self, body: Body) -> Footprint:
        """What an effect reads for its own book-keeping, such as a limit, is passed over."""
        found = Footprint()
        found.endings = {effects.ending for effects in effects_in(body.parts) if effects.ending}
        self._add_reads(found, body.parts)
        for effects, arguments in self._reached([body]):
            self._add_changes(found, effects, arguments)
        return found

    def conceal(self, zones: Iterable[int]) -> bool:
        """Whether some player may not see a thing that lies in one of these zones, or in none."""
        return any(zone not in self.zones or self.zones[zone].facing != "up" for zone in zones)

    def _reached(self, roots: list[Body]) -> Iterator[tuple[Effects, Arguments]]:
        """Each step of these rules and of those that they call, with what its holes may hold."""
        waiting, entered = [(root, Arguments()) for root in roots], set[object]()
        while waiting:
            body, arguments = waiting.pop()
            for effects in effects_in(body.parts):
                yield effects, arguments
                for call in effects.calls:
                    given = tuple(self._things(argument, arguments) for argument in call.arguments)
                    if (call.phrase, given) not in entered and call.phrase in self._bodies.of:
                        entered.add((call.phrase, given))
                        holes = dict(zip(call.phrase.parameters, given, strict=True))
                        waiting.append((self._bodies.of[call.phrase], holes))

    def _add_reads(self, found: Footprint, parts: tuple[Part, ...]) -> None:
        bodies, values = self._bodies, (x.Use, x.Allowed)
        phrases = {p.phrase for p in bodies.behind(parts, values) if isinstance(p, x.Use)}
        modifiers = (bodies.of[m].parts for phrase in phrases for m in phrase.modifiers)
        asked = list(bodies.behind(sum(modifiers, parts), values))
        # A field that is only changed is not read, nor all of a zone that is asked for one thing.
        skipped = {id(target) for effects in effects_in(asked) for target in effects.changed}
        skipped |= {id(part.source) for part in asked if isinstance(part, x.Contains)}
        for part in asked:
            match part:
                case x.FieldValue() if id(part) not in skipped:
                    found.reads.add(self._cells(part, {}))
                case x.Contents() if id(part) not in skipped:
                    found.located.add(self._things(part, {}))
                case x.Contains(source=x.Contents(zone=zone)):
                    found.located.add(Things(self._things(part.item, {}).ids, self._in(zone, {})))
                case x.PlaceOf():
                    found.located.add(self._things(part.thing, {}))
                case x.HasSeen():
                    found.seen.add(self._things(part.thing, {}))
                case x.Item() | x.Slice():
                    found.peeked |= self._things(part.source, {}).zones or set()

    def _add_changes(self, found: Footprint, effects: Effects, arguments: Arguments) -> None:
        for step in (*effects.assigns, *effects.starts_modifiers):
            if isinstance(step.target, x.FieldValue):
                found.changes.add((self._cells(step.target, arguments), _how(step)))
        for target in effects.resets_fields:
            found.changes.add((self._cells(target, arguments), _how_reset(target.field)))
        for things in (self._things(one, arguments) for one in effects.resets_things):
            homes = frozenset(self._homes.get(thing, 0) for thing in things.ids)
            found.transfers.add(Transfer(things, homes))
            for field in self._bodies.assigned:
                if field.owner and (owners := things.ids.intersection(field.owner.ids)):
                    cells = Cells(field, None if field.axis else owners)
                    found.changes.add((cells, _how_reset(field)))
        for move in effects.moves:
            zones = self._in(move.destination, arguments) if move.destination else NO_ZONE
            things = self._things(move.things, arguments)
            found.transfers.add(Transfer(things, zones, move.source is not None))
        for zone in effects.shuffles:
            found.shuffled |= (zones := self._in(zone, arguments))
            if self.conceal(zones):
                found.hidden.add(self._things(contents_of(zone), arguments))
        found.shown.update(self._things(things, arguments) for things, _ in effects.shows)
        found.hidden.update(self._things(things, arguments) for things in effects.hides)

    def _cells(self, value: x.FieldValue, arguments: Arguments) -> Cells:
        about = value.index or value.owner
        return Cells(value.field, self._things(about, arguments).ids if about else None)

    def _in(self, zone: x.Expression, arguments: Arguments) -> Ids:
        """The zones that an expression may name."""
        return self._things(zone, arguments).ids.intersection(self.zones)

    def _things(self, value: x.Expression, arguments: Arguments) -> Things:
        """The things that a value may be, or that a list may hold."""
        match value:
            case x.Literal():
                return Things(frozenset({value.value}))
            case x.LocalValue(local=local) if local in arguments and local not in self._changing:
                return arguments[local]
            case x.LocalValue(local=local) if local in self._sources:
                return self._things(self._sources[local], arguments)
            case x.AsKind():
                inner = self._things(value.thing, arguments)
                return Things(inner.ids.intersection(value.type.kind.ids), inner.zones)
            case x.Filter() | x.Slice() | x.Item() | x.Best():
                return self._things(value.source, arguments)
            case x.Listed():
                return Things(Ids().union(*(self._things(i, arguments).ids for i in value.items)))
            case x.Contents():
                zones = self._in(value.zone, arguments)
                return Things(Ids().union(*(self._held[zone] for zone in zones)), zones)
            case _:
                return Things(Ids(ids_of(self._bodies.program, value.type)))

    @cached_property
    def _changing(self) -> set[x.Local]:
        targets = (target for effects in self._every for target in effects.changed)
        return {target.local for target in targets if isinstance(target, x.LocalValue)}

    @cached_property
    def _sources(self) -> dict[x.Local, x.Expression]:
        """Where each name that keeps one value gets it from."""
        given = defaultdict[x.Local, list[x.Expression]](list)
        for local, source in (bound for effects in self._every for bound in effects.binds):
            given[local].append(source)
        return {
            local: sources[0]
            for local, sources in given.items()
            if len(sources) == 1 and local not in self._changing
        }

    def _follow_moves(self) -> None:
        """Adds to `_held` all that some step may put in each zone, until no step adds more."""
        # A ruleset has no `play`, and a game may call any of its phrases.
        play, every, before = self._bodies.program.play, self._bodies.all, -1
        roots = [b for b in every if play in (None, b.source) or not isinstance(b.source, Phrase)]
        while before < (before := sum(map(len, self._held.values()))):
            for effects, arguments in self._reached(roots):
                for move in effects.moves:
                    things = self._things(move.things, arguments).ids
                    for zone in self._in(move.destination, arguments) if move.destination else ():
                        self._held[zone] |= things.intersection(self.zones[zone].kind.ids)


def _how(step: s.Assign) -> str | int:
    if step.operator == "=" and isinstance(step.value, x.Literal):
        return step.value.value
    return step.operator


def _how_reset(field: Field) -> str | int:
    """To reset a field that begins with one value everywhere is to give it that value."""
    usual = field.default if field.owner or field.axis else field.initial()
    first = {usual, *field.values.values()}
    return only if isinstance(only := first.pop(), int) and not first else "reset"
