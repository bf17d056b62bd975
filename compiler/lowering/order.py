"""Lowering a list whose order matters, where it comes from a zone that keeps none.

Most uses of a list, such as counting it or choosing from it, are the same in any order, and read a
zone's slots as they are. The others get their scope from `reading`. In that scope a shuffled pile
is read by depth, and `looks` sees to it that chance settles each depth before it is read.
"""

from collections.abc import Callable, Iterable

from rulewright.compiler.dataflow.call_graph import ids_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import Zone
from rulewright.compiler.lowering import lists, scalars
from rulewright.compiler.lowering.piles import shuffles_in
from rulewright.compiler.lowering.scope import Pending, Row, Scope
from rulewright.compiler.lowering.slot_allocation import table_of
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import ListType, ThingType
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve


def reading(scope: Scope, source: x.Expression, site: Span | None) -> Scope | None:
    """The scope that lists `source` in its true order; none if every scope does.

    `site` is the place in the rules that depends on the order.
    """
    needs, site = scope.game.order, site or scope.game.span
    zones = zones_behind(scope, source)
    orderless = any(not zone.ordered and not zone.shuffled and zone.capacity > 1 for zone in zones)
    if orderless:
        needs.unordered_reads[site] = None
    if any(zone.shuffled for zone in zones) or (orderless and site in needs.plan.reordered):
        return evolve(scope, order=site)
    return None


def no_order(site: Span) -> Diagnostic:
    """The warning for one of a graph's `unordered_reads` that has been seen to matter."""
    message, hint = Message("piles.no-order"), Message("piles.give-an-order")
    return Diagnostic("no-order", message, site, "warning", hint, (Message("piles.as-declared"),))


def spread_out(scope: Scope, source: x.Expression) -> None:
    """Notes that players go by the place of each card in the zones behind a list."""
    scope.game.order.spread.update(zone.thing.id for zone in zones_behind(scope, source))


def turn_up(scope: Scope, shown: x.Expression) -> None:
    """Notes the zones in which showing these may tell a place that nobody has looked for."""
    by_place = shown.source if isinstance(shown, x.Item | x.Slice) else None
    if _zone_read(by_place or shown) is None:
        ids = ids_of(scope.game.program, shown.type)
        for id_, zone in scope.game.store.zones.items():
            if max(zone.accepts.start, ids.start) < min(zone.accepts.stop, ids.stop):
                scope.game.order.spread.add(id_)
    elif by_place is None:
        spread_out(scope, shown)


def for_name(scope: Scope, local: x.Local, source: x.Expression) -> Scope:
    """The scope in which to lower a list that is to be kept under a name."""
    site = scope.game.order.plan.lists.get(local)
    return (site and reading(scope, source, site)) or scope


def by_position(scope: Scope, source: x.Expression, site: Span | None) -> Row | None:
    """`source` in its true order; none if that is the order of its usual listing.

    To learn its size, or its only item, is not to look at its order.
    """
    if (in_order := reading(scope, source, site)) is None:
        return None
    true = lists.row(lists.listing(in_order, source))
    if isinstance(source, x.Contents):
        return true
    usual = lists.row(lists.listing(scope.in_any_order(), source))

    def item(index: e.Expression) -> e.Expression:
        one, other = (row.at(f.binary("+", row.start, index)) for row in (true, usual))
        return f.select(has_several(lists.as_collection(scope, usual)), one, other)

    return Row(f.ZERO, usual.size, usual.size, item, "anything")


def has_several(items: e.Collection) -> e.Expression:
    return f.fold("first", f.ones(items), f.ONE)


def rest(scope: Scope, written: x.Slice, whole: Row, count: e.Expression) -> e.Collection | None:
    """All of a pile but its first `count`, in any order, from a look at the smaller part."""
    zone = _zone_read(written.source)
    if scope.order or zone is None or not all(one.shuffled for one in zones_of(scope, zone)):
        return None
    left, cut = f.binary("-", whole.size, count), f.binary("+", whole.start, count)
    first = lists.as_collection(scope, Row(whole.start, cut, count, whole.item, whole.reads))
    others = lists.as_collection(scope, Row(cut, whole.stop, left, whole.item, whole.reads))
    every, name = lists.collection(scope, written.source), scope.game.fresh()
    is_first = f.fold("any", tuple(evolve(p, item=f.binary("==", p.item, name)) for p in first))
    unlooked = tuple(
        e.Comprehension((*part.clauses, e.Let(name, part.item), e.When(f.negated(is_first))), name)
        for part in every
    )
    few = f.binary("<=", count, left)
    return f.prefixed([e.When(few)], unlooked) + f.prefixed([e.When(f.negated(few))], others)


def runs_downward(scope: Scope, source: x.Expression) -> e.Expression:
    """Whether a list has the top of a pile first."""
    if (zone := _zone_read(source)) is not None:
        return is_such(zones_of(scope, zone), scalars.value(scope, zone), shuffles_in)
    return e.Const(int(any(map(shuffles_in, zones_behind(scope, source)))))


def contents(scope: Scope, written: x.Contents) -> Row:
    """What a zone holds, in its true order."""
    zones, zone = zones_of(scope, written.zone), scalars.value(scope, written.zone)
    usual = lists.contents(scope, zone)
    piles = frozenset(one.thing.id for one in zones if one.shuffled)
    is_reordered = scope.order in scope.game.order.plan.reordered

    def item(index: e.Expression) -> e.Expression:
        found = usual.at(f.binary("+", usual.start, index))
        if is_reordered:
            ordered = is_such(zones, zone, lambda one: one.ordered)
            found = f.select(ordered, found, _reordered(scope, usual, index))
        if not piles:
            return found
        downward, upward = f.plus(index, 1), f.binary("-", usual.size, index)
        depth = f.select(is_such(zones, zone, shuffles_in), downward, upward)
        return f.select(
            is_such(zones, zone, lambda one: one.shuffled), look(scope, piles, zone, depth), found
        )

    return Row(f.ZERO, usual.size, usual.size, item, "anything")


def look(
    scope: Scope, piles: frozenset[int], pile: e.Expression, depth: e.Expression
) -> e.Expression:
    """The card at a depth of one of these piles. A node that reads this has it settled first."""
    reader = scope.game.function(
        ("pile", piles), "the card at a depth of a pile", 2, lambda *at: settled_at(scope, *at)
    )
    scope.game.order.readers[reader] = piles
    return e.Apply(reader, (pile, depth))


def settled_at(scope: Scope, pile: e.Expression, depth: e.Expression) -> e.Expression:
    """The card that is known to lie at a depth, or 0."""
    there = f.binary(">", depth, f.ZERO)
    found = f.fold("first", with_depth(scope, pile, "==", depth))
    return f.select(there, found, f.ZERO)


def with_depth(
    scope: Scope, pile: e.Expression, operator: e.Operator, depth: e.Expression
) -> e.Collection:
    """The cards of a pile whose depth compares so. Those that are not settled have 0."""
    variable, card = scope.game.store.depth, scope.game.fresh()
    own = f.ZERO if variable is None else f.load(variable, card)
    test = e.When(f.binary(operator, own, depth))
    return tuple(
        kept
        for part in lists.as_collection(scope, lists.contents(scope, pile))
        for kept in f.extended(part, [e.Let(card, part.item), test], card)
    )


def is_such(
    zones: Iterable[Zone], zone: e.Expression, test: Callable[[Zone], bool]
) -> e.Expression:
    """Whether `zone`, which is one of `zones`, passes a test."""
    passes = {one.thing.id: int(test(one)) for one in zones}
    if len(answers := set(passes.values())) <= 1:
        return e.Const(max(answers, default=0))
    return f.lookup(table_of("sort of zone", passes), zone)


def is_by_name(written: x.Filter) -> bool:
    """Whether it keeps only the copies of one thing, of which any will do as well as another."""
    match written.condition:
        case x.Compare("==", x.LocalValue(local), x.Literal()):
            return local is written.local and not written.stops
        case x.Contains(x.Listed(items), x.LocalValue(local)) if local is written.local:
            kind = local.type.kind if isinstance(local.type, ThingType) else None
            ids = {item.value if isinstance(item, x.Literal) else 0 for item in items}
            named = [thing for thing in kind.things if thing.id in ids] if kind else []
            alike = len({thing.original or thing for thing in named}) == 1
            return alike and 0 not in ids and not written.stops
        case _:
            return False


def keeps_all(written: x.Filter) -> bool:
    """Whether it only asks for a kind that every item has, as `move 2 cards from deck` does."""
    match written.condition, written.local.type:
        case x.IsKind(x.LocalValue(local), kind), ThingType(own):
            is_zone = isinstance(written.source, x.Contents)
            return is_zone and local is written.local and own.is_a(kind)
        case _:
            return False


def zones_of(scope: Scope, zone: x.Expression) -> list[Zone]:
    """The zones that an expression may stand for."""
    return _Origins(scope).zones(zone)


def zones_behind(scope: Scope, source: x.Expression) -> list[Zone]:
    """The zones from which a list may have its order."""
    return _Origins(scope).behind(source)


class _Origins:
    """Follows names and phrases back to the zones that they may stand for or be read from."""

    def __init__(self, scope: Scope) -> None:
        self._game, self._names = scope.game, scope.names
        # `is allowed` may ask about an effect with zones that no step ever gives it.
        self._open = scope.names if scope.inlined else {}
        self._given: dict[x.Local, list[x.Expression]] = {}

    def zones(self, zone: x.Expression) -> list[Zone]:
        game, ids = self._game, set[int]()
        waiting, met = [zone], set[x.Local]()
        while waiting:
            match part := waiting.pop():
                case x.Literal():
                    ids.add(part.value)
                case x.LocalValue(local) if isinstance(known := self._names.get(local), e.Const):
                    ids.add(known.value)
                case x.LocalValue(local) if local not in self._open and self._sources(local):
                    waiting += () if local in met else self._sources(local)
                    met.add(local)
                case x.IfElse():
                    waiting += (part.then, part.otherwise)
                case x.Listed():
                    waiting += part.items
                case _:
                    type_ = part.type.item if isinstance(part.type, ListType) else part.type
                    ids.update(one.thing.id for one in game.bounds.zones(type_))
        return [one for one in game.bounds.zones(zone.type) if one.thing.id in ids]

    def behind(self, source: x.Expression) -> list[Zone]:
        found: dict[int, Zone] = {}
        read: list[x.Expression] = []
        waiting, met = [source], set[int]()
        while waiting:
            if not isinstance((part := waiting.pop()).type, ListType) or id(part) in met:
                continue
            met.add(id(part))
            match part:
                case x.Contents():
                    read.append(part.zone)
                case x.LocalValue(local) if isinstance(later := self._names.get(local), Pending):
                    found |= {z.thing.id: z for z in zones_behind(later.scope, later.source)}
                case x.LocalValue(local) if local not in self._game.call_graph.arranged:
                    waiting += self._sources(local)
                case x.Filter() if is_by_name(part):
                    pass
                case x.Filter() | x.Slice():
                    waiting.append(part.source)
                case x.Mapped():
                    waiting += (part.source, part.item)
                case x.Listed():
                    waiting += part.items
                case x.IfElse():
                    waiting += (part.then, part.otherwise)
                case x.Use(phrase, arguments) if phrase.expression:
                    for hole, argument in zip(phrase.parameters, arguments, strict=True):
                        self._given.setdefault(hole, []).append(argument)
                    waiting += (phrase.expression, *arguments)
                case _:
                    pass
        found |= {one.thing.id: one for zone in read for one in self.zones(zone)}
        return list(found.values())

    def _sources(self, local: x.Local) -> list[x.Expression]:
        """All that a name may be given; nothing if that is not known."""
        survey = self._game.call_graph
        if local in survey.changing or local in survey.changed_holes:
            return []
        return self._given.get(local) or survey.sources.get(local, [])


def _zone_read(source: x.Expression) -> x.Expression | None:
    """The one zone that a list is a part of, if it plainly is."""
    while isinstance(source, x.Filter | x.Slice):
        source = source.source
    return source.zone if isinstance(source, x.Contents) else None


def _reordered(scope: Scope, held: Row, index: e.Expression) -> e.Expression:
    """An item of a zone in another order. Copies, being alike, keep theirs among themselves."""
    things = scope.game.store.things
    originals = table_of("original", {thing.id: (thing.original or thing).id for thing in things})

    def at(place: e.Expression) -> e.Expression:
        return held.at(f.binary("+", held.start, _elsewhere(place, held.size)))

    if not any(thing.original for thing in things):
        return at(index)
    wanted, earlier = scope.game.fresh(), scope.game.fresh()

    def is_copy(thing: e.Expression) -> e.Expression:
        return f.binary("==", f.lookup(originals, thing), wanted)

    before = f.fold(
        "sum", (e.Comprehension((e.For(earlier, f.ZERO, index),), is_copy(at(earlier))),)
    )
    copies = tuple(
        kept
        for part in lists.as_collection(scope, held)
        for kept in f.extended(part, [e.When(is_copy(part.item))])
    )
    return e.Bind(wanted, f.lookup(originals, at(index)), f.fold("first", copies, before))


def _elsewhere(index: e.Expression, size: e.Expression) -> e.Expression:
    """Another order, in which no item keeps its place: reversed, with the middle one moved on."""
    mirrored = f.binary("-", f.plus(size, -1), index)
    ahead = f.binary("-", index, mirrored)
    is_middle = f.binary("and", f.binary("==", ahead, f.ZERO), f.binary(">", index, f.ZERO))
    is_next = f.binary("==", ahead, e.Const(2))
    return f.binary("+", mirrored, f.binary("-", is_next, is_middle))
