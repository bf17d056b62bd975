"""Lowering the steps that move things, turn them over or put them back as they were."""

from contextlib import ExitStack

from rulewright.compiler.dataflow.call_graph import ids_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import FaultKind
from rulewright.compiler.lowering import clues, lists, messages, order, pile_moves, scalars
from rulewright.compiler.lowering.builder import RuleBuilder
from rulewright.compiler.lowering.loops import between, counting, each_item
from rulewright.compiler.lowering.piles import keeps_arrivals
from rulewright.compiler.lowering.scope import Row
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.revealing import revealed_flag
from rulewright.dsl.program.types import ListType, ThingType, Type


def move(builder: RuleBuilder, step: s.MoveTo) -> None:
    zone = None if step.zone is None else scalars.value(builder.scope, step.zone)
    if step.zone is not None and zone is not None and isinstance(step.things.type, ListType):
        zone = builder.held(zone, "zone", step.zone.type)
    zones = order.zones_of(builder.scope, step.zone) if step.zone else []
    scope = None
    if any(keeps_arrivals(one, step.under) for one in zones):
        scope = order.reading(builder.scope, step.things, step.span)
    from_pile = pile_moves.may_lie_in_one(builder, ids_of(builder.game.program, step.things.type))
    with each_item(builder, "moved", step.things, scope=scope) as thing:
        if from_pile:
            thing = builder.held(thing, "moved", _any_thing(builder))
            zone = zone and builder.held(zone, "zone", _any_thing(builder))
            pile_moves.take_out(builder, thing)
        builder.add(n.Move(builder.origin, thing, zone, step.under, builder.next))
        if zone is not None and (from_pile or not builder.store.depth):
            pile_moves.put_in(builder, thing, zone, zones, step.under)


def draw(builder: RuleBuilder, step: s.Draw) -> None:
    count = builder.held(scalars.value(builder.scope, step.count), "count")
    source = builder.held(scalars.value(builder.scope, step.source), "zone", step.source.type)
    target = builder.held(
        scalars.value(builder.scope, step.destination), "zone", step.destination.type
    )
    held, ordered = lists.contents(builder.scope, source), _ordered(builder, step.source, source)
    drawn = (
        builder.declare(step.local)
        if step.local
        else builder.variable("drawn", _any_thing(builder))
    )
    if step.local and not (isinstance(count, e.Const) and count.value > 0):
        builder.set(drawn, f.ZERO)
    with counting(builder, Row(f.ZERO, count, count), "drawn so far", bounded=False):
        builder.insist(f.present(held.size), FaultKind.EMPTY_DRAW, source)
        by_chance, found = builder.label(), builder.label()
        builder.unless(ordered, by_chance)
        builder.set(drawn, held.at(f.plus(held.stop, -1)))
        builder.go_to(found)
        builder.place(by_chance)
        outcomes = lists.as_collection(builder.scope, held)
        if pile_moves.tracked(builder, order.zones_of(builder.scope, step.source)):
            outcomes = pile_moves.take_top(builder, source, drawn, found)
        builder.add(n.Chance(builder.origin, outcomes, drawn, None, True, builder.next))
        builder.place(found)
        builder.add(n.Move(builder.origin, e.Load(drawn), target, False, builder.next))
        targets = order.zones_of(builder.scope, step.destination)
        pile_moves.put_in(builder, e.Load(drawn), target, targets, under=False)


def shuffle(builder: RuleBuilder, step: s.Shuffle) -> None:
    """Lowers `shuffle`.

    Each thing is picked from those not yet picked and put under, so the first ends on top. A
    shuffled pile only forgets what was settled.
    """
    zone = builder.held(scalars.value(builder.scope, step.zone), "zone", step.zone.type)
    held = lists.contents(builder.scope, zone)
    slots = Row(held.start, builder.held(held.stop, "end"), held.size)
    with builder.block(), counting(builder, slots) as slot:
        pile_moves.hide(builder, held.at(slot))
    zones = order.zones_of(builder.scope, step.zone)
    builder.game.order.stackable.update(z.thing.id for z in zones if z.ordered and not z.viewers)
    pile_moves.reshuffle(builder, zone, zones, zones)
    with builder.when(_ordered(builder, step.zone, zone)), counting(builder, slots) as slot:
        left = Row(slot, slots.stop, f.binary("-", slots.stop, slot), held.item)
        outcomes, picked = (
            lists.as_collection(builder.scope, left),
            builder.variable("picked", _any_thing(builder)),
        )
        builder.add(n.Chance(builder.origin, outcomes, picked, None, True, builder.next))
        builder.add(n.Move(builder.origin, e.Load(picked), zone, True, builder.next))


def show(builder: RuleBuilder, step: s.Show) -> None:
    seats = messages.seats(builder.scope, step.audience)
    order.turn_up(builder.scope, step.things)
    if isinstance(step.things.type, ListType):
        seats = builder.held(seats, "audience")
    with each_item(builder, "shown", step.things, moving=False) as thing:
        builder.add(n.Reveal(builder.origin, thing, seats, False, builder.next))
        clues.on_showing(builder, step, thing, seats)


def hide(builder: RuleBuilder, step: s.Hide) -> None:
    with each_item(builder, "hidden", step.things, moving=False) as thing:
        pile_moves.hide(builder, thing)


def reset_field(builder: RuleBuilder, field: Field, *given: e.Expression) -> None:
    """Lowers `reset` of a field.

    Goes along the whole of each axis after those whose index is `given`.
    """
    if flag := revealed_flag(builder.game.program, field):
        reset_field(builder, flag, *given)
    if (variable := builder.store.fields.get(field)) is None:
        return
    with builder.block(), ExitStack() as loops:
        at = list(given)
        for axis in variable.axes[len(given) :]:
            at.append(
                loops.enter_context(counting(builder, between(axis.first, axis.first + axis.size)))
            )
        first = builder.store.table(field)
        alike = len(set(first.values)) == 1
        builder.set(variable, e.Const(first.values[0]) if alike else f.lookup(first, *at), *at)


def reset_things(builder: RuleBuilder, step: s.ResetThings) -> None:
    store, type_ = builder.store, step.things.type
    ids = ids_of(store.program, type_)
    running_totals = {one.field for phrase in store.program.phrases for one in phrase.expiring}
    homes = [store.zones[home] for home in sorted({store.home_of(id_) for id_ in ids} - {0})]
    scope = None
    if any(home.ordered or home.is_stacked for home in homes):
        scope = order.reading(builder.scope, step.things, step.span)
    with each_item(builder, "reset", step.things, scope=scope) as item:
        thing = builder.held(item, "thing", type_.item if isinstance(type_, ListType) else type_)
        builder.insist(f.present(thing), FaultKind.NOTHING_THERE, f.ZERO)
        for field in store.fields:
            owners = field.owner.ids if field.owner else range(0)
            shared = range(max(owners.start, ids.start), min(owners.stop, ids.stop))
            if shared and field not in running_totals:
                with builder.when(f.ONE if shared == ids else f.present(f.narrow(thing, owners))):
                    reset_field(builder, field, thing)
        home = f.lookup(store.homes, thing)
        with builder.when(f.binary("!=", f.load(store.place, thing), home)):
            if pile_moves.may_lie_in_one(builder, ids):
                pile_moves.take_out(builder, thing)
            with builder.when(f.negated(f.present(home))):
                builder.add(n.Move(builder.origin, thing, None, False, builder.next))
            with builder.when(f.present(home)):
                builder.add(n.Move(builder.origin, thing, home, False, builder.next))
                pile_moves.place(builder, thing, home, homes, [z for z in homes if z.is_stacked])
        pile_moves.reshuffle(builder, home, homes, [z for z in homes if not z.is_stacked])


def _ordered(builder: RuleBuilder, written: x.Expression, zone: e.Expression) -> e.Expression:
    orders = {candidate.ordered for candidate in builder.game.bounds.zones(written.type)}
    return e.Const(int(orders.pop())) if len(orders) == 1 else f.lookup(builder.store.ordered, zone)


def _any_thing(builder: RuleBuilder) -> Type:
    return ThingType(builder.game.program.standard["thing"])
