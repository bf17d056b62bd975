"""Keeping the depths of a tracked pile true while cards leave it and come to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import Variable, Zone
from rulewright.compiler.lowering import lists, order, scalars
from rulewright.compiler.lowering.builder import Label, RuleBuilder
from rulewright.compiler.lowering.loops import counting
from rulewright.compiler.lowering.piles import keeps_arrivals, shuffles_in
from rulewright.compiler.lowering.scope import Row
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.types import NUMBER


def tracked(builder: RuleBuilder, zones: list[Zone]) -> list[Zone]:
    return [zone for zone in zones if zone.thing.id in builder.game.order.plan.tracked]


def may_lie_in_one(builder: RuleBuilder, things: range) -> bool:
    """Whether one of these things may be in a tracked pile."""
    piles = tracked(builder, list(builder.store.zones.values()))
    return any(max(z.accepts.start, things.start) < min(z.accepts.stop, things.stop) for z in piles)


def take_out(builder: RuleBuilder, card: e.Expression) -> None:
    """Closes the gap that a card is about to leave. `card` must be steady.

    If it has no depth, and settled cards lie between the places where it may be, then chance says
    on which side of them it lay.
    """
    scope, depth = builder.scope, _depth(builder)
    with builder.bookkeeping():
        pile = builder.held(f.load(builder.store.place, card), "pile")
        with builder.when(_any(order.with_depth(scope, pile, ">", f.ZERO))):
            gap = builder.slot("depth", 0, depth.high)
            builder.set(gap, f.load(depth, card))
            with builder.when(f.negated(f.present(e.Load(gap)))):
                place, size = builder.game.fresh(), lists.contents(scope, pile).size
                is_free = e.When(f.negated(f.present(order.settled_at(scope, pile, place))))
                free = (e.Comprehension((e.For(place, f.ONE, f.plus(size, 1)), is_free), place),)
                builder.set(gap, f.fold("first", free))
                spread = f.binary("-", f.fold("last", free), e.Load(gap))
                with builder.when(f.binary(">=", spread, f.fold("sum", f.ones(free)))):
                    builder.add(n.Chance(builder.origin, free, gap, None, True, builder.next))
            builder.set(depth, f.ZERO, card)
            _shift(builder, pile, e.Load(gap), -1)


def take_top(
    builder: RuleBuilder, pile: e.Expression, drawn: Variable, found: Label
) -> e.Collection:
    """Goes to `found` if the top card is settled. Gives the cards that it may be if it is not."""
    with builder.bookkeeping():
        builder.set(drawn, order.settled_at(builder.scope, pile, f.ONE))
        _shift(builder, pile, f.ZERO, -1)
        builder.unless(f.negated(f.present(e.Load(drawn))), found)
    return order.with_depth(builder.scope, pile, "==", f.ZERO)


def put_in(
    builder: RuleBuilder, card: e.Expression, zone: e.Expression, zones: list[Zone], under: bool
) -> None:
    """Gives its place to a card that has just come to `zone`, which is one of `zones`."""
    placing = [one for one in zones if one.shuffled and keeps_arrivals(one, under)]
    builder.game.order.tracked.update(one.thing.id for one in placing)
    if not under:
        reshuffle(builder, zone, zones, [one for one in zones if shuffles_in(one)])
    place(builder, card, zone, zones, placing, under)


def place(
    builder: RuleBuilder,
    card: e.Expression,
    zone: e.Expression,
    zones: list[Zone],
    piles: list[Zone],
    under: bool = False,
) -> None:
    """If `zone` is one of `piles`, the card that has just come to it is on top, or `under` it."""
    if not (piles := tracked(builder, piles)):
        return
    with builder.bookkeeping(), builder.when(order.is_such(zones, zone, piles.__contains__)):
        if not under:
            _shift(builder, zone, f.ZERO, 1)
        builder.set(
            _depth(builder), lists.contents(builder.scope, zone).size if under else f.ONE, card
        )


def reshuffle(
    builder: RuleBuilder, zone: e.Expression, zones: list[Zone], piles: list[Zone]
) -> None:
    """If `zone` is one of `piles`, its order is forgotten and all its cards are hidden."""
    if not (piles := tracked(builder, piles)):
        return
    is_one = order.is_such(zones, zone, piles.__contains__)
    with builder.bookkeeping(), builder.when(is_one), _each_card(builder, zone) as card:
        builder.set(_depth(builder), f.ZERO, card)
        hide(builder, card)


def hide(builder: RuleBuilder, thing: e.Expression) -> None:
    """Afterwards a thing is seen only by those who see all that is in its zone."""
    store = builder.store
    seats = f.lookup(store.viewers, f.load(store.place, thing))
    if store.keeps_side:
        seats = f.select(f.lookup(store.turning, thing), seats, f.ZERO)
    builder.add(n.Reveal(builder.origin, thing, seats, True, builder.next))


@contextmanager
def dealing(builder: RuleBuilder, local: x.Local, source: x.Contents) -> Iterator[e.Expression]:
    """Runs what is written inside for each card from the top, settling each only in its turn.

    What is written may take that card away, but must leave the rest of the pile alone.
    """
    piles = frozenset(zone.thing.id for zone in order.zones_of(builder.scope, source.zone))
    pile = builder.held(scalars.value(builder.scope, source.zone), "zone", source.zone.type)
    size = builder.held(lists.contents(builder.scope, pile).size, "end")
    depth = builder.variable("depth", NUMBER)
    builder.set(depth, f.ONE)
    with counting(builder, Row(f.ZERO, size, size)):
        found = order.look(builder.scope, piles, pile, e.Load(depth))
        card = builder.held(found, local.name, local.type)
        yield card
        with (
            builder.bookkeeping(),
            builder.when(f.binary("==", f.load(builder.store.place, card), pile)),
        ):
            builder.set(depth, f.plus(e.Load(depth), 1))


def _shift(builder: RuleBuilder, pile: e.Expression, below: e.Expression, by: int) -> None:
    """Adds to the depth of each settled card that is deeper than `below`."""
    depth, deeper = _depth(builder), order.with_depth(builder.scope, pile, ">", below)
    with builder.when(_any(deeper)), _each_card(builder, pile) as card:
        own = f.load(depth, card)
        with builder.when(f.binary(">", own, below)):
            builder.set(depth, f.plus(own, by), card)


@contextmanager
def _each_card(builder: RuleBuilder, pile: e.Expression) -> Iterator[e.Expression]:
    held = lists.contents(builder.scope, pile)
    with counting(builder, Row(held.start, builder.held(held.stop, "end"), held.size)) as slot:
        yield held.at(slot)


def _any(cards: e.Collection) -> e.Expression:
    return f.fold("any", f.ones(cards))


def _depth(builder: RuleBuilder) -> Variable:
    assert builder.store.depth is not None
    return builder.store.depth
