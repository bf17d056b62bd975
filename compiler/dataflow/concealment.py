"""What a game's declarations keep out of sight: things, zones and fields.

This reads no step but `hide`. `knowledge.py` follows these secrets through the rules.
"""

from functools import cache, cached_property

from rulewright.compiler.dataflow.call_graph import CallGraph
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.types import ListType, ThingType, Type


class Concealment:
    """`hideable` has the ids of the things whose faces may go unseen.

    The `loose` ones among them can lie in zones, so a seat that does not see one cannot tell which
    it is. The others have places of their own.
    """

    def __init__(self, program: Program, call_graph: CallGraph) -> None:
        self.program = program
        things = [thing for thing in program.things if thing]
        face_down = frozenset(thing.id for thing in things if thing.kind.face_down)
        accepted = {zone: zone.kind.holding.kind.ids for zone in things if zone.kind.holding}
        self._zones = frozenset(zone.id for zone in accepted)
        closed = {zone.id: ids for zone, ids in accepted.items() if self._is_closed(zone)}
        taking = {ids: not face_down.isdisjoint(ids) for ids in set(accepted.values())}
        self._covering = {*closed, *(zone.id for zone, ids in accepted.items() if taking[ids])}
        self.hideable = face_down.union(*set(closed.values()), *call_graph.hidden)
        self.loose = self.hideable & frozenset[int]().union(*taking)
        self._hiding: dict[Type, bool] = {}
        self._public: dict[Field, bool] = {}
        self._look = cache(look_of)

    @cached_property
    def secret_fields(self) -> tuple[Field, ...]:
        return tuple(field for field in _all_fields(self.program) if field.secret)

    def may_hide(self, type_: Type) -> bool:
        """Whether a value of this type, or an item of it, may be a thing that goes unseen."""
        if type_ not in self._hiding:
            item = type_.item if isinstance(type_, ListType) else type_
            ids = item.kind.ids if isinstance(item, ThingType) else ()
            self._hiding[type_] = not self.hideable.isdisjoint(ids)
        return self._hiding[type_]

    def covers(self, zone: x.Expression) -> bool:
        """Whether something that lies in this zone may go unseen."""
        if isinstance(zone, x.Literal):
            return zone.value in self._covering
        ids = zone.type.kind.ids if isinstance(zone.type, ThingType) else self._zones
        return not self._covering.isdisjoint(ids)

    def is_public(self, field: Field) -> bool:
        """Whether the table shows its value to everybody who sees its owner."""
        if field not in self._public:
            # An owner is drawn as a colour and a cell as a pawn's place, with or without a title.
            named = field.type.kind.lineage() if isinstance(field.type, ThingType) else ()
            marks = {self.program.standard["player"], self.program.standard["cell"]}
            is_marked = field.owner and not field.axis and not marks.isdisjoint(named)
            is_shown = is_drawn(field, self._titled) or (
                is_marked and self._look(field).shown is not False
            )
            self._public[field] = bool(is_shown) and not field.secret
        return self._public[field]

    def is_kept_back(self, field: Field) -> bool:
        """Whether the designer says that others do not see it, with `secret` or `look hidden`."""
        return field.secret or (not self.is_public(field) and self._look(field).shown is False)

    @cached_property
    def _titled(self) -> frozenset[str]:
        return titled_modules(self.program)

    def _is_closed(self, zone: Thing) -> bool:
        assert zone.kind.holding
        everyone = (1 << len(self.program.players)) - 1
        viewers = {"up": everyone, "down": 0, "owner": keeper_of(self.program, zone)}
        return viewers[zone.kind.holding.facing] != everyone


def keeper_of(program: Program, thing: Thing | None) -> int:
    """The mask of the player whom a thing is or belongs to, who knows its secret fields."""
    while thing is not None and thing not in program.players:
        thing = thing.parent
    return 1 << program.players.index(thing) if thing else 0


def first_in_sight(program: Program) -> dict[Thing, Thing]:
    """The things that begin in a zone where somebody sees them, each with that zone."""

    def found() -> dict[Thing, Thing]:
        zones = (t for t in program.things if t and t.kind.holding)
        in_sight = (z for z in zones if z.kind.holding and z.kind.holding.facing != "down")
        held = ((program.thing(id), zone) for zone in in_sight for id in zone.contents)
        return {thing: zone for thing, zone in held if not thing.kind.face_down}

    return program.derived.once(first_in_sight, found)


def titled_modules(program: Program) -> frozenset[str]:
    """The modules that give their fields titles. In those, what has no title is book-keeping."""
    return frozenset(f.home.module for f in _all_fields(program) if f.title and not f.derived)


def is_drawn(field: Field, titled: frozenset[str]) -> bool:
    """Whether the table has a place for a field. `titled` comes from `titled_modules`."""
    if field.deferred or field.derived or isinstance(field.type, ListType):
        return False
    look = look_of(field)
    if look.shown is not None:
        return look.shown
    marked = look.parts or look.colour or look.symbol or field.title or field.icon
    return bool(marked) or field.home.module not in titled


def _all_fields(program: Program) -> list[Field]:
    return [*program.tracks, *(field for kind in program.kinds for field in kind.fields)]
