"""Lowering the steps of a rule."""

from contextlib import AbstractContextManager
from typing import assert_never

from rulewright.compiler.dataflow.call_graph import moves_things
from rulewright.compiler.dataflow.effects import effects_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import FaultKind, Variable
from rulewright.compiler.lowering import (
    calls,
    campaigns,
    choices,
    clues,
    interventions,
    knowers,
    lists,
    looks,
    loops,
    messages,
    moves,
    order,
    pile_moves,
    remarks,
    scalars,
    several,
    simultaneous,
)
from rulewright.compiler.lowering.assignments import assign
from rulewright.compiler.lowering.builder import RuleBuilder
from rulewright.compiler.lowering.demand import needed_by_option
from rulewright.compiler.lowering.loop_order import LoopBody
from rulewright.compiler.lowering.piles import shuffles_in
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.types import NUMBER, YES_NO, ListType
from rulewright.dsl.program.walk import Part, rebuilt


def write(builder: RuleBuilder, block: s.Block) -> None:
    """Lowers a block of steps into the rule that is being built."""
    for step in block:
        with builder.at(step.span, step):
            if effects_of(step).may_declare:
                _step(builder, step)
                continue
            with builder.block():
                _step(builder, step)
    remarks.after_block(builder, block)


def _step(builder: RuleBuilder, step: s.Step) -> None:
    remarks.before_step(builder, step)
    with knowers.deciding(builder, step):
        _nodes_of(builder, step)
    clues.after_moving(builder, step)


def _nodes_of(builder: RuleBuilder, step: s.Step) -> None:
    scope, origin = builder.scope, builder.origin
    match step:
        case s.Let() if isinstance(step.local.type, ListType):
            knowers.bind(builder, step.local, step.value)
            inside = order.for_name(scope, step.local, step.value)
            scope.names[step.local] = loops.snapshot(
                builder, step.local.name, step.value, scope=inside
            )
        case s.Let():
            knowers.bind(builder, step.local, step.value)
            _name(builder, step.local, scalars.value(scope, step.value))
        case s.Assign():
            if isinstance(step.target, x.LocalValue):
                knowers.narrow(builder, step.target.local, step.value)
            assign(builder, step.target, step.operator, step.value)
        case s.StartModifier():
            _start_modifier(builder, step)
        case s.ResetField(target=target):
            given = [part for part in (target.owner, target.index) if part is not None]
            at = [builder.held(scalars.value(scope, part), "thing", part.type) for part in given]
            moves.reset_field(builder, target.field, *at)
        case s.ResetThings():
            moves.reset_things(builder, step)
        case s.If():
            _if(builder, step)
        case s.ForEach() if s.sealed_choices(step):
            simultaneous.lower(builder, step, write)
        case s.ForEach():
            _for_each(builder, step)
        case s.Repeat():
            _repeat(builder, step)
        case s.Stop():
            calls.stop(builder, step)
        case s.StopRepeating():
            builder.go_to(builder.exits[-1])
        case s.Do():
            calls.call(builder, step.phrase, step.arguments)
        case s.AsUsual():
            interventions.give_way(builder)
        case s.Cancel():
            interventions.cancel(builder)
        case s.Require():
            builder.insist(scalars.value(scope, step.condition), FaultKind.REQUIREMENT, f.ZERO)
        case s.Choice(several=s.Several() as how):
            with several.choosing(builder, step, how):
                write(builder, step.options[0].body)
        case s.Choice():
            _choice(builder, step)
        case s.PickAtRandom():
            outcomes = lists.collection(scope, step.source)
            target_ = builder.declare(step.local)
            builder.add(n.Chance(origin, outcomes, target_, step.die, step.secret, builder.next))
            knowers.bind(builder, step.local, step)
        case s.Draw():
            moves.draw(builder, step)
            if step.local:
                knowers.bind(builder, step.local, step)
        case s.MoveTo():
            moves.move(builder, step)
        case s.Shuffle():
            moves.shuffle(builder, step)
        case s.Show(things=x.FieldValue() as secret, flag=x.FieldValue() as flag):
            _reveal_field(builder, secret, flag)
        case s.Show():
            moves.show(builder, step)
        case s.Hide():
            moves.hide(builder, step)
        case s.Say():
            audience = messages.seats(scope, step.audience)
            said = messages.message(scope, step.wording, said=True)
            remarks.before_saying(builder, step.wording)
            builder.add(n.Say(origin, said, audience, builder.next))
        case s.Described() | s.Quietly():
            write(builder, step.body)
        case s.DeadEnd():
            pass
        case s.Finish():
            _finish(builder, step)
        case _:
            assert_never(step)


def _name(builder: RuleBuilder, local: x.Local, value: e.Expression) -> None:
    if (
        f.is_plain(value)
        and builder.is_steady(value)
        and local not in builder.game.call_graph.changing
    ):
        builder.scope.names[local] = value
    else:
        builder.set(builder.declare(local), value)


def _start_modifier(builder: RuleBuilder, step: s.StartModifier) -> None:
    """Its things are named once, since the first change may alter what their words would give."""
    changes = effects_of(step).starts_modifiers
    names: dict[int, x.LocalValue] = {}
    for thing in filter(None, (step.total.owner, step.total.index) if changes[1:] else ()):
        local = x.Local("thing", thing.type, step.span)
        value = scalars.value(builder.scope, thing)
        builder.scope.names[local] = builder.held(value, local.name, local.type)
        names[id(thing)] = x.LocalValue(local, local.type)

    def named(part: Part) -> Part:
        return names.get(id(part)) or rebuilt(part, named)

    for change in (rebuilt(change, named) for change in changes):
        assign(builder, change.target, change.operator, change.value)


def _if(builder: RuleBuilder, step: s.If) -> None:
    otherwise, after = builder.label(), builder.label()
    builder.unless(scalars.value(builder.scope, step.condition), otherwise)
    with builder.block():
        write(builder, step.then)
    builder.go_to(after)
    builder.place(otherwise)
    write(builder, step.otherwise)
    builder.place(after)


def _for_each(builder: RuleBuilder, step: s.ForEach) -> None:
    source, test, after = step.source, None, builder.label()
    if isinstance(source, x.Filter) and (step.tests_late or _is_steady_test(builder, source)):
        early = builder.game.dependencies.of(source).fixed and scalars.known_early(
            builder.scope, source
        )
        source, test = (source, None) if early else (source.source, source)
    knowers.bind(builder, step.local, step.source)
    with _items(builder, step, source) as item:
        _name(builder, step.local, item)
        holds: e.Expression = f.ONE
        if test is not None:
            inside = builder.scope.giving([(test.local, builder.scope.names[step.local])])
            holds = scalars.value(inside, test.condition)
        with builder.when(holds):
            _pass(builder, step.body, after)
    builder.place(after)


def _is_steady_test(builder: RuleBuilder, source: x.Filter) -> bool:
    """Whether no pass of a loop can change whom it lets through, so that no list need be kept."""
    dependencies = builder.game.dependencies.of(source.condition)
    return (
        not source.stops
        and dependencies.fixed
        and dependencies.free.isdisjoint(builder.game.call_graph.changing)
    )


def _items(
    builder: RuleBuilder, step: s.ForEach, source: x.Expression
) -> AbstractContextManager[e.Expression]:
    """The items of a loop, in their true order if the loop may depend on it."""
    zones, scope = order.zones_behind(builder.scope, source), None
    if not all(zone.ordered for zone in zones):
        body = LoopBody(builder.scope, step)
        # In another order the same dice fall to other items, which the checker would misread.
        comparable = body.stops_early or not body.waits
        if body.may_depend_on_order and (comparable or any(zone.shuffled for zone in zones)):
            scope = order.reading(builder.scope, source, step.span)
        is_dealt = scope and all(map(shuffles_in, zones)) and body.leaves_alone(zones)
        if is_dealt and isinstance(source, x.Contents):
            return pile_moves.dealing(builder, step.local, source)
    moving = moves_things(builder.game.call_graph, step.body)
    return loops.each_item(builder, step.local.name, source, moving, scope)


def _repeat(builder: RuleBuilder, step: s.Repeat) -> None:
    again, after, left = builder.label(), builder.label(), None
    if step.times is not None:
        left = builder.variable("passes left", NUMBER)
        builder.set(left, scalars.value(builder.scope, step.times))
    builder.place(again)
    remarks.before_deciding(builder, step)
    if left is not None:
        builder.unless(f.binary(">", e.Load(left), f.ZERO), after)
        builder.set(left, f.plus(e.Load(left), -1))
    if step.until is not None:
        builder.unless(f.negated(scalars.value(builder.scope, step.until)), after)
    builder.add(n.Loop(builder.origin, builder.next))
    _pass(builder, step.body, after)
    builder.go_to(again)
    builder.place(after)


def _pass(builder: RuleBuilder, body: s.Block, exit_: int) -> None:
    builder.exits.append(exit_)
    write(builder, body)
    builder.exits.pop()


def _choice(builder: RuleBuilder, step: s.Choice) -> None:
    scope, after = builder.scope, builder.label()
    seat, prompt = choices.seat(scope, step), messages.message(scope, step.prompt)
    lasting = {id(o): _picks(builder, o) for o in step.options if not o.body}
    for local in (local for option in step.options for local, _ in option.picks):
        knowers.bind(builder, local, step)
    options: list[n.Option] = []
    if builder.store.depth:
        _settle_offers(builder, step)
    remarks.before_choice(builder, step)
    # The node comes before its options' bodies, but can be made only after them.
    builder.add(n.Choose(builder.origin, seat, step.secret, prompt, ()))
    at = len(builder.nodes) - 1
    for option in step.options:
        with builder.block():
            body, picked = builder.label(), lasting.get(id(option)) or _picks(builder, option)
            options += choices.offered(scope, step, option, picked, body)
            builder.place(body)
            builder.options_open += 1
            write(builder, option.body)
            builder.options_open -= 1
            if any(other.body for other in step.options):
                remarks.resolved(builder)
            builder.go_to(after)
    builder.nodes[at] = n.Choose(builder.origin, seat, step.secret, prompt, tuple(options))
    builder.place(after)


def _settle_offers(builder: RuleBuilder, step: s.Choice) -> None:
    """Settles what the options read of a shuffled pile, before the choice waits."""
    assert builder.store.depth is not None
    offers = [
        offer
        for option in step.options
        for offer in choices.offered(
            builder.scope, step, option, [builder.store.depth] * len(option.picks), 0
        )
    ]
    looks.settle(builder, map(needed_by_option, offers))


def _picks(builder: RuleBuilder, option: s.Option) -> list[Variable]:
    return [builder.declare(local) for local, _ in option.picks]


def _reveal_field(builder: RuleBuilder, target: x.FieldValue, flag: x.FieldValue) -> None:
    scope, words = builder.scope, builder.game.program.words
    assign(builder, flag, "=", x.Literal(1, YES_NO))
    whose, value = target.owner or target.index, messages.told(scope, target)
    name = messages.told(scope, target.index) if target.owner and target.index else target.field
    said = n.Message(words["revealed_track"].text, (name, value))
    if whose is not None:
        said = n.Message(words["revealed_field"].text, (messages.told(scope, whose), name, value))
    builder.add(n.Say(builder.origin, said, knowers.everyone(scope), builder.next))


def _finish(builder: RuleBuilder, step: s.Finish) -> None:
    ending, winners = (
        scalars.value(builder.scope, step.ending),
        messages.seats(builder.scope, step.winners),
    )
    if step.winners is None:
        victory = builder.store.read(
            builder.game.program.standard_field("ending", "victory"), ending
        )
        winners = f.select(victory, winners, f.ZERO)
    campaigns.hand_on(builder, ending, winners)
    builder.add(n.End(builder.origin, ending, winners))
