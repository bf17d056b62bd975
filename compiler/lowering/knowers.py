"""Lowering who knows a value: a mask of seats, which is worked out in play beside the value.

`dataflow/knowledge.py` says which values may be hidden, and only those get a mask. A name that a
wording may tell has a second name for its mask, and a hole has a second hole. So a phrase keeps
the secret of one use, and tells all the value of another.

The *witnesses* of a step are the seats that know that it runs. Only they are told of a covert rule.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rulewright.compiler.dataflow.call_graph import Routine, parameters_of
from rulewright.compiler.dataflow.dependencies import parts_of
from rulewright.compiler.dataflow.disclosure import Secrecy
from rulewright.compiler.dataflow.effects import effects_of, steps_in
from rulewright.compiler.dataflow.knowledge import definition_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.lowering import lists, scalars
from rulewright.compiler.lowering.builder import RuleBuilder
from rulewright.compiler.lowering.scope import Meaning, Scope
from rulewright.compiler.lowering.slot_allocation import indices_of
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.revealing import revealed_flag
from rulewright.dsl.program.rules import Phrase, Reaction
from rulewright.dsl.program.types import ListType

NOBODY = f.ZERO


def everyone(scope: Scope) -> e.Const:
    return e.Const(scope.game.store.everyone)


def of_value(scope: Scope, written: x.Expression, said: bool = False) -> e.Expression:
    """The seats that know all that a value is worked out from.

    What is `said` by a `say` or `tell` step is revealed on purpose, but for a secret field.
    """
    knowledge = scope.game.knowledge
    if knowledge.secrecy(written) < (Secrecy.SECRET if said else Secrecy.FACE):
        return everyone(scope)
    scope.game.spend()
    match written:
        case x.LocalValue():
            return everyone(scope) if said else of_name(scope, written.local)
        case x.Quantified() | x.Best() | x.Filter() | x.Mapped() | x.Network():
            return _of_query(scope, written, said)
        case x.IfElse():
            then, otherwise = (of_value(scope, v, said) for v in (written.then, written.otherwise))
            taken = f.select(scalars.value(scope, written.condition), then, otherwise)
            return in_all(scope, [of_value(scope, written.condition, said), taken])
        case _:
            parts = [of_value(scope, part, said) for part in parts_of(written)]
            return in_all(scope, [*parts, *_of_reading(scope, written, said)])


def of_name(scope: Scope, local: x.Local) -> e.Expression:
    return _mask_named(scope, scope.game.mask_name(local))


def of_chooser(scope: Scope, step: s.Choice) -> e.Expression:
    if step.chooser is None:
        return everyone(scope)
    return f.lookup(scope.game.store.masks, scalars.value(scope, step.chooser))


def witnesses(scope: Scope) -> e.Expression:
    return _mask_named(scope, scope.game.witnesses)


def for_the_log(scope: Scope, phrase: Phrase) -> Scope:
    """A wording comes before its steps, so it tells a face to those whom they show it at once."""
    game, soon = scope.game, dict[x.Local, e.Expression]()
    steady = set(phrase.parameters) - game.call_graph.changing
    opening = game.knowledge.disclosures.opening(phrase.body) if game.store.seen.size else ()
    for effects in map(effects_of, opening):
        shown = [(thing, who, game.store.masks) for thing, who in effects.shows]
        shown += [(move.things, move.destination, game.store.viewers) for move in effects.moves]
        for thing, target, seats in shown:
            if not (isinstance(thing, x.LocalValue) and thing.local in steady and target):
                continue
            traits = game.dependencies.of(target)
            if traits.fixed and traits.free <= steady and not isinstance(target.type, ListType):
                name = game.mask_name(thing.local, "will see")
                mask = f.lookup(seats, scalars.value(scope, target))
                soon[name] = f.binary("|", soon.get(name, NOBODY), mask)
    return scope.giving(soon.items())


def for_wordings(scope: Scope) -> Scope:
    """A wording tells the same whether or not the game explains itself."""
    masks = (
        scope.game.mask_name(local)
        for local in scope.game.knowledge.masked_to_explain & scope.names.keys()
    )
    return (
        scope.giving((mask, everyone(scope)) for mask in masks) if scope.game.explained else scope
    )


def bind(
    builder: RuleBuilder, local: x.Local, source: x.Expression | s.Choice | s.PickAtRandom | s.Draw
) -> None:
    """Keeps who knows a new name, given the value or the step that it comes from."""
    scope = builder.scope
    if not scope.game.knowledge.is_masked(local):
        return
    match source:
        case s.Choice(secret=True):
            mask = of_chooser(scope, source)
        case s.PickAtRandom(secret=True):
            mask = NOBODY
        case s.Choice() | s.PickAtRandom() | s.Draw():
            mask = everyone(scope)
        case _:
            mask = of_value(scope, source)
    changes = local in scope.game.call_graph.changing
    scope.names[scope.game.mask_name(local)] = _kept(builder, local.name, mask, changes)


def narrow(builder: RuleBuilder, local: x.Local, value: x.Expression) -> None:
    """Once a value has gone into a name, only those who know that value know the name."""
    if builder.game.knowledge.is_masked(local):
        _narrow(builder, [local], of_value(builder.scope, value))


@contextmanager
def deciding(builder: RuleBuilder, step: s.Step) -> Iterator[None]:
    """Around a step that may go one way or another according to a secret.

    Those who do not know which way it goes are no witnesses to the covert rules inside it, and
    do not know the names that it may change.
    """
    scope, knowledge = builder.scope, builder.game.knowledge
    # Each copy of a card has names of its own for the same step.
    masked = filter(knowledge.is_masked, knowledge.steered_by(step))
    own = (local for local in masked if scope.game.mask_name(local) in scope.names)
    steered = sorted(own, key=lambda local: local.span)
    if not (steered or _calls_covertly(scope, step)):
        yield
        return
    _narrow(builder, steered, mask := of_decision(scope, step))
    with _witnessed_by(builder, mask if _calls_covertly(scope, step) else everyone(scope)):
        yield
    if isinstance(step, s.Repeat):
        _narrow(builder, steered, of_decision(scope, step))


@contextmanager
def reacting(builder: RuleBuilder, routine: Routine, inside: Scope) -> Iterator[None]:
    """Around the call of a reaction or an answer, whose holes are named in the scope `inside`."""
    mask: e.Expression = everyone(inside)
    if _has_witnesses(inside, routine):
        if isinstance(routine, Reaction):
            mask = of_condition(builder, routine, inside)
        elif not isinstance(routine, Phrase) and (subject := routine.event.subject):
            thing = scalars.value(inside, x.LocalValue(subject, subject.type))
            mask = in_all(inside, [of_name(inside, subject), seers(inside, thing)])
    with _witnessed_by(builder, mask):
        yield


def steer_holes(builder: RuleBuilder, reaction: Reaction, inside: Scope) -> None:
    """Those who do not know whether a reaction applies do not know the holes that it may change."""
    knowledge = builder.game.knowledge
    steered = [hole for hole in knowledge.holes_steered_by(reaction) if knowledge.is_masked(hole)]
    if steered:
        _narrow(builder, steered, of_condition(builder, reaction, inside))


def of_condition(builder: RuleBuilder, reaction: Reaction, inside: Scope) -> e.Expression:
    """The seats that know whether a reaction applies."""
    if reaction.condition is None:
        return everyone(inside)
    pairs = zip(reaction.parameters, reaction.phrase.parameters, strict=True)
    masks = [(inside.game.mask_name(own), of_name(builder.scope, hole)) for own, hole in pairs]
    return of_value(inside.giving(masks), reaction.condition)


def holes(builder: RuleBuilder, routine: Routine) -> list[Variable]:
    """Declares the holes that a rule has for masks. They follow its own."""
    game = builder.game
    masked = [one for one in parameters_of(routine) if game.knowledge.is_masked(one)]
    names = [game.mask_name(local) for local in masked]
    names += [game.witnesses] if _has_witnesses(builder.scope, routine) else []
    found = [builder.slot(name.name, 0, game.store.everyone) for name in names]
    builder.scope.names.update(zip(names, map(e.Load, found), strict=True))
    builder.changing.update(
        hole for one, hole in zip(masked, found, strict=False) if one in game.call_graph.changing
    )
    return found


def arguments(scope: Scope, routine: Routine, given: Sequence[x.Expression]) -> list[e.Expression]:
    """A mask for each of those `holes`. A reaction or answer is given its phrase's own holes."""
    found = [
        of_name(scope, argument.local)
        if isinstance(argument, x.LocalValue) and not isinstance(routine, Phrase)
        else of_value(scope, argument)
        for hole, argument in zip(parameters_of(routine), given, strict=True)
        if scope.game.knowledge.is_masked(hole)
    ]
    return [*found, witnesses(scope)] if _has_witnesses(scope, routine) else found


def _of_reading(scope: Scope, written: x.Expression, said: bool) -> Iterator[e.Expression]:
    """Who knows what an expression itself reads, given that they know its operands."""
    knowledge = scope.game.knowledge
    match written:
        case x.FieldValue(field=field) if field.secret:
            owner = written.owner or written.index
            owners = scope.game.store.owners
            keeper = f.lookup(owners, scalars.value(scope, owner)) if owner else NOBODY
            flag = revealed_flag(scope.game.program, field)
            is_out = scope.game.store.read(flag, *scalars.indices(scope, written)) if flag else None
            yield keeper if is_out is None else f.select(is_out, everyone(scope), keeper)
        case x.FieldValue(field=field) if not said:
            if field.deferred or knowledge.holds_a_secret(field):
                yield NOBODY
        case x.Use():
            yield _of_use(scope, written, said)
        case x.PlaceOf(thing=x.Literal() as thing) | x.HasSeen(thing=x.Literal() as thing):
            yield everyone(scope) if said else seers(scope, scalars.value(scope, thing))
        case _:
            pass
    if not said and isinstance(written, _READING_A_FACE):
        for part in parts_of(written):
            if knowledge.secrecy(part) and knowledge.concealment.may_hide(part.type):
                yield _seers_of(scope, part)


_READING_A_FACE = (x.FieldValue, x.Compare, x.IsKind, x.Contains, x.Answers, x.Allowed)


def _of_use(scope: Scope, use: x.Use, said: bool) -> e.Expression:
    phrase = use.phrase

    def body(*given: Meaning) -> e.Expression:
        parts = definition_of(phrase)
        inside = ((scope.only(zip(own, given, strict=True)), part) for own, part in parts)
        return in_all(scope, [of_value(there, part, said) for there, part in inside])

    if scalars.takes_lists(phrase):
        lets: list[e.Let] = []
        inlined = body(*scalars.meanings(scope, use.arguments, lets))
        return f.bound(lets, inlined)
    name = f"who knows {phrase.name}"
    function = scope.game.function(("knowers", phrase, said), name, len(phrase.parameters), body)
    return f.applied(function, [scalars.value(scope, argument) for argument in use.arguments])


def _of_query(
    scope: Scope, query: x.Quantified | x.Best | x.Filter | x.Mapped | x.Network, said: bool
) -> e.Expression:
    source = query.visited if isinstance(query, x.Network) else query.source
    items, inside = lists.each(scope, lists.listing(scope, source), query.local)
    asked = [of_value(inside, part, said) for part in parts_of(query) if part is not query.source]
    of_each = _for_all(scope, lists.then(items, (), in_all(scope, asked)))
    return in_all(scope, [of_value(scope, query.source, said), of_each])


def _seers_of(scope: Scope, things: x.Expression) -> e.Expression:
    if not isinstance(things.type, ListType):
        now = seers(scope, scalars.value(scope, things))
        if isinstance(things, x.LocalValue):
            soon = scope.game.mask_name(things.local, "will see")
            return f.binary("|", now, _mask_named(scope, soon)) if soon in scope.names else now
        return now
    items = lists.collection(scope, things)
    return _for_all(scope, tuple(e.Comprehension(c.clauses, seers(scope, c.item)) for c in items))


def seers(scope: Scope, thing: e.Expression) -> e.Expression:
    """The seats that see a thing's face."""
    seen, lets = scope.game.store.seen, list[e.Let]()
    thing = scope.named(thing, lets)
    may_hide = f.present(f.narrow(thing, indices_of(seen.axes[0])))
    return f.bound(lets, f.select(may_hide, f.load(seen, thing), everyone(scope)))


def _for_all(scope: Scope, masks: e.Collection) -> e.Expression:
    """The seats that are in every one of a list of masks."""
    if not (masks := tuple(one for one in masks if one.item != everyone(scope))):
        return everyone(scope)
    (axis,), player = scope.game.store.masks.axes, scope.game.fresh()
    seat = f.lookup(scope.game.store.masks, player)
    lacking = (e.Comprehension(m.clauses, f.negated(f.binary("&", m.item, seat))) for m in masks)
    players = e.For(player, e.Const(axis.first), e.Const(axis.first + axis.size))
    lacks_none = e.When(f.negated(f.fold("any", tuple(lacking))))
    return f.fold("sum", f.extended(e.Comprehension((players,), seat), [lacks_none]))


def in_all(scope: Scope, masks: Iterable[e.Expression]) -> e.Expression:
    """The seats that are in each of these masks."""
    narrower = [mask for mask in masks if mask != everyone(scope)]
    return f.combined("&", narrower) if narrower else everyone(scope)


def of_decision(scope: Scope, step: s.Step) -> e.Expression:
    """The seats that know all that a step reads."""
    if isinstance(step, s.Choice):
        return of_chooser(scope, step) if step.secret else everyone(scope)
    return in_all(scope, [of_value(scope, value) for value in effects_of(step).reads])


def _has_witnesses(scope: Scope, routine: Routine) -> bool:
    knowledge = scope.game.knowledge
    return bool(knowledge.concealment.secret_fields) and knowledge.disclosures.is_covert(routine)


def _calls_covertly(scope: Scope, step: s.Step) -> bool:
    if not scope.game.knowledge.concealment.secret_fields:
        return False
    inside = (inner for block in effects_of(step).blocks for inner in steps_in(block.steps))
    calls = (call for inner in inside for call in effects_of(inner).calls)
    return any(_has_witnesses(scope, call.phrase) for call in calls)


@contextmanager
def _witnessed_by(builder: RuleBuilder, mask: e.Expression) -> Iterator[None]:
    scope = builder.scope
    before = witnesses(scope)
    scope.names[scope.game.witnesses] = _kept(builder, "this step", in_all(scope, [before, mask]))
    yield
    scope.names[scope.game.witnesses] = before


def _narrow(builder: RuleBuilder, names: Iterable[x.Local], mask: e.Expression) -> None:
    for local in names if mask != everyone(builder.scope) else ():
        kept = of_name(builder.scope, local)
        assert isinstance(kept, e.Load)
        builder.set(kept.variable, f.binary("&", kept, mask))


def _kept(
    builder: RuleBuilder, name: str, mask: e.Expression, changes: bool = False
) -> e.Expression:
    if builder.is_steady(mask) and not changes:
        return mask
    variable = builder.slot(f"who knows {name}", 0, builder.store.everyone)
    builder.set(variable, mask)
    if changes:
        builder.changing.add(variable)
    return e.Load(variable)


def _mask_named(scope: Scope, name: x.Local) -> e.Expression:
    found = scope.names.get(name)
    return found if isinstance(found, e.Expression) else everyone(scope)
