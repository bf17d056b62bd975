"""Lowering an expression that gives a list."""

from collections.abc import Callable, Sequence
from typing import Literal

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.lowering import networks, order, scalars
from rulewright.compiler.lowering.limits import MOST_NUMBERS, MOST_PIECES, too_large
from rulewright.compiler.lowering.scope import Meaning, Pending, Row, Scope
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import LARGEST, ListType, NumberType, YesNoType
from rulewright.dsl.value_classes import evolve

Listing = Row | e.Collection

_WRITTEN_OUT = 3
"""The most items of a list for which what is done with each is written out anew."""
_WORTH_TRYING = (x.Listed, x.Filter, x.Mapped, x.Slice, x.Use, x.FieldValue, x.Network)
"""The lists that may well be the same all game long."""


def listing(scope: Scope, written: x.Expression) -> Listing:
    """Lowers a list, to be read by position where it can be. One value alone is a list of it."""
    if not isinstance(written.type, ListType):
        return (e.Comprehension((), scalars.value(scope, written)),)
    scope.game.spend()
    if isinstance(written, _WORTH_TRYING) and isinstance(
        known := scalars.known_early(scope, written), tuple
    ):
        return _constants(scope, known)
    found = _listing(scope, written)
    if not isinstance(found, Row) and len(found) > MOST_PIECES:
        message = Message("lowering.too-many-pieces", most=MOST_PIECES)
        raise too_large(message, scope.game.span, Message("lowering.name-a-part"))
    return found


def collection(scope: Scope, written: x.Expression) -> e.Collection:
    """Lowers a list, to be gone through from first to last."""
    return as_collection(scope, listing(scope, written))


def as_collection(scope: Scope, found: Listing) -> e.Collection:
    if not isinstance(found, Row):
        return found
    if found.size in (f.ZERO, f.ONE):
        return (e.Comprehension((), found.at(found.start)),) if found.size == f.ONE else ()
    index = scope.game.fresh()
    return (e.Comprehension((e.For(index, found.start, found.stop),), found.at(index)),)


def row(found: Listing) -> Row:
    """A list as one that is read by position, if only by counting along from its start."""
    if isinstance(found, Row):
        return found
    size = f.fold("sum", f.ones(found))
    if found and not any(piece.clauses for piece in found):
        items = [piece.item for piece in found]
        return Row(f.ZERO, size, size, lambda index: f.one_of(index, items), "anything")
    return Row(f.ZERO, size, size, lambda index: f.fold("first", found, index), "anything")


def kept(array: Variable) -> Row:
    """The list that a `Gather` left in `array`."""
    size = f.load(array, f.ZERO)
    return Row(f.ONE, f.plus(size, 1), size, lambda index: f.load(array, index))


def contents(scope: Scope, zone: e.Expression) -> Row:
    """The list of what a zone holds, from the bottom up."""
    store = scope.game.store
    slot = f.lookup(store.counts, zone)
    start, size = f.plus(slot, 1), f.load(store.held, slot)
    stop = f.binary("+", size, start)
    return Row(start, stop, size, lambda index: f.load(store.held, index), "zones")


def each(scope: Scope, found: Listing, local: x.Local) -> tuple[e.Collection, Scope]:
    """The same list, in which every item has one name; and a scope where `local` is that name."""
    pieces = as_collection(scope, found)
    if len(pieces) > _WRITTEN_OUT and not any(piece.clauses for piece in pieces):
        pieces = as_collection(scope, row(pieces))
    if len(pieces) == 1 and f.is_plain(pieces[0].item):
        return pieces, scope.giving([(local, pieces[0].item)])
    name = scope.game.fresh()
    named = tuple(
        e.Comprehension((*piece.clauses, e.Let(name, piece.item)), name) for piece in pieces
    )
    return named, scope.giving([(local, name)])


def then(
    pieces: e.Collection, clauses: Sequence[e.Clause], item: e.Expression | None = None
) -> e.Collection:
    """A list with more clauses after its own, and perhaps another item."""
    return tuple(kept for piece in pieces for kept in f.extended(piece, clauses, item))


def within(scope: Scope, outer: e.Collection, written: x.Expression) -> e.Collection:
    """Lowers a list to be `nested` in `outer`. In a loop it is one comprehension, to keep its
    order.
    """
    inner = collection(scope, written)
    return as_collection(scope, row(inner)) if len(inner) > 1 and any(map(_loops, outer)) else inner


def nested(scope: Scope, outer: e.Collection, inner: e.Collection) -> e.Collection:
    """All of `inner` for each way through `outer`."""
    scope.game.spend(len(outer) * len(inner))
    return tuple(piece for around in outer for piece in f.prefixed(around.clauses, inner))


def _listing(scope: Scope, written: x.Expression) -> Listing:
    match written:
        case x.Literal():
            return ()
        case x.SettingValue():
            items = written.setting.value
            return _constants(scope, items if isinstance(items, tuple) else ())
        case x.LocalValue():
            meaning = scope.names[written.local]
            if isinstance(meaning, Pending):
                return listing(evolve(meaning.scope, order=scope.order), meaning.source)
            if scope.order:
                scope.game.order.lists.setdefault(written.local, scope.order)
            assert isinstance(meaning, Row)
            return meaning
        case x.FieldValue():
            tables, at = scope.game.store.lists(written.field), scalars.indices(scope, written)
            start, stop, size = (f.lookup(t, *at) for t in (tables.start, tables.stop, tables.size))
            return Row(start, stop, size, lambda index: f.lookup(tables.items, index))
        case x.IfElse():
            holds = scalars.value(scope, written.condition)
            if isinstance(holds, e.Const):
                return listing(scope, written.then if holds.value else written.otherwise)
            return _either(scope, holds, written)
        case x.Use():
            return _use(scope, written)
        case x.AllOf(kind=kind):
            return _numbers(scope, e.Const(kind.ids.start), e.Const(kind.ids.start + len(kind.ids)))
        case x.Contents() if scope.order:
            return order.contents(scope, written)
        case x.Contents():
            return contents(scope, scalars.value(scope, written.zone))
        case x.Listed():
            return tuple(piece for item in written.items for piece in collection(scope, item))
        case x.Counting():
            low, high = scalars.value(scope, written.low), scalars.value(scope, written.high)
            if reaches_the_edge(scope, written):
                return _numbers_by_position(scope, low, high)
            return _numbers(scope, low, f.plus(high, 1))
        case x.Filter():
            return _filter(scope, written)
        case x.Mapped():
            return _mapped(scope, written)
        case x.Slice():
            return _slice(scope, written)
        case x.Network():
            return networks.group(scope, written)
        case _:
            raise TypeError(f"{type(written).__name__} is not a list")


def _constants(scope: Scope, items: tuple[int, ...]) -> Row:
    size = e.Const(len(items))
    if items and items[-1] < LARGEST and items == tuple(range(items[0], items[0] + len(items))):
        return Row(e.Const(items[0]), e.Const(items[-1] + 1), size)
    table = scope.game.table(items)
    return Row(f.ZERO, size, size, lambda index: f.lookup(table, index))


def _either(scope: Scope, holds: e.Expression, written: x.IfElse) -> Listing:
    """Two constant lists of one length can still be read by position."""
    one, other = (scalars.known_early(scope, side) for side in (written.then, written.otherwise))
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other) > 1:
        table, size = scope.game.table(one + other), e.Const(len(one))
        start = f.select(holds, f.ZERO, size)
        return Row(
            f.ZERO, size, size, lambda i: f.lookup(table, f.binary("+", start, i)), "anything"
        )
    first = f.prefixed([e.When(holds)], collection(scope, written.then))
    return first + f.prefixed([e.When(f.negated(holds))], collection(scope, written.otherwise))


def _numbers(scope: Scope, start: e.Expression, stop: e.Expression) -> Row:
    size = f.select(f.binary("<", start, stop), f.binary("-", stop, start), f.ZERO)
    if isinstance(size, e.Const) and not 0 <= size.value <= MOST_NUMBERS:
        message = Message("lowering.too-many-numbers", most=MOST_NUMBERS)
        raise too_large(message, scope.game.span, Message("lowering.count-fewer"))
    return Row(start, stop, size)


def reaches_the_edge(scope: Scope, numbers: x.Counting) -> bool:
    """Whether the number after its last, or its length, may be past 32 bits."""
    low, high = (scope.game.bounds.values(end) for end in (numbers.low, numbers.high))
    return max(high.most, high.most - low.least) >= LARGEST


def _numbers_by_position(scope: Scope, low: e.Expression, high: e.Expression) -> Row:
    """The numbers from `low` to `high`. A length that is past 32 bits stops at the largest."""
    length = f.plus(f.binary("-", high, low), 1)
    length = f.select(f.binary(">", length, f.ZERO), length, e.Const(LARGEST))
    size = _numbers(scope, f.ZERO, f.select(f.binary("<=", low, high), length, f.ZERO)).stop
    reads: Literal["nothing", "anything"] = "nothing" if isinstance(low, e.Const) else "anything"
    return Row(f.ZERO, size, size, lambda index: f.binary("+", low, index), reads)


def _use(scope: Scope, use: x.Use) -> Listing:
    phrase, lets = use.phrase, list[e.Let]()
    given = scalars.meanings(scope, use.arguments, lets)
    if all(f.is_cheap(let.value) for let in lets):
        # With no clause before it, the list may still be read by position.
        named: dict[Meaning, Meaning] = {let.name: let.value for let in lets}
        given = [named.get(one, one) if isinstance(one, e.Bound) else one for one in given]
        lets = []
    assert phrase.expression is not None
    found = listing(scope.only(zip(phrase.parameters, given, strict=True)), phrase.expression)
    return f.prefixed(lets, as_collection(scope, found)) if lets else found


def _filter(scope: Scope, written: x.Filter) -> Listing:
    if written.stops:
        scope = order.reading(scope, written.source, written.local.span) or scope
    elif scope.order and order.keeps_all(written):
        return listing(scope, written.source)
    elif scope.order and order.is_by_name(written):
        scope = scope.in_any_order()
    source = collection(scope, written.source)
    if written.stops and not (len(source) == 1 and _loops(source[0]) == 1):
        source = as_collection(scope, row(source))
    pieces, inside = each(scope, source, written.local)
    test: Callable[[e.Expression], e.Clause] = e.While if written.stops else e.When
    if not any(map(_loops, pieces)):
        test = e.When
    return then(pieces, [test(scalars.value(inside, written.condition))])


def _mapped(scope: Scope, written: x.Mapped) -> Listing:
    pieces, inside = each(scope, listing(scope, written.source), written.local)
    if isinstance(written.item.type, ListType):
        return nested(scope, pieces, within(inside, pieces, written.item))
    item, lets = scalars.value(inside, written.item), list[e.Let]()
    if isinstance(written.type.item, NumberType | YesNoType):
        return then(pieces, [], item)
    item = inside.named(item, lets)
    return then(pieces, [*lets, e.When(item)], item)


def _slice(scope: Scope, written: x.Slice) -> Listing:
    in_order = order.by_position(scope, written.source, written.span)
    whole = in_order or row(listing(scope, written.source))
    count = f.binary(
        "min", f.binary("max", scalars.value(scope, written.count), f.ZERO), whole.size
    )
    cut = f.binary("+", whole.start, count)
    if written.keeps:
        return Row(whole.start, cut, count, whole.item, whole.reads)
    if in_order and (rest := order.rest(scope, written, whole, count)) is not None:
        return rest
    return Row(cut, whole.stop, f.binary("-", whole.size, count), whole.item, whole.reads)


def _loops(piece: e.Comprehension) -> int:
    return sum(isinstance(clause, e.For) for clause in piece.clauses)
