"""Lowering what a reaction does to the use that it reacts to: changing, cancelling, giving way.

A rule returns no value, so a reaction leaves its reply in a slot outside the frames, which the
phrase reads and clears at once. Only games that intervene have these slots.

The slot `waiting` speaks of the innermost use whose `before` reactions are running. Each such use
keeps the outer one's value in its frame meanwhile, so responses to responses unwind last in, first
out.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import FaultKind, Variable
from rulewright.compiler.lowering import knowers, messages, scalars
from rulewright.compiler.lowering.builder import Label, RuleBuilder
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.interventions import changed_holes, is_unprompted_response, may_give_way
from rulewright.dsl.program.rules import Phrase, Reaction

_WAITING, _CANCELLED = e.Const(1), e.Const(2)


def cancel(builder: RuleBuilder) -> None:
    """Lowers `cancel`."""
    waiting = builder.store.waiting
    assert waiting is not None
    builder.insist(f.present(e.Load(waiting)), FaultKind.NOTHING_TO_CANCEL, f.ZERO)
    builder.set(waiting, _CANCELLED)


def give_way(builder: RuleBuilder) -> None:
    """Lowers `as usual` in a replacement."""
    assert builder.store.giving_way is not None
    builder.set(builder.store.giving_way, f.ONE)
    builder.go_to(builder.leave)


def replace_unless_given_way(builder: RuleBuilder, reaction: Reaction, done: Label) -> None:
    """After the call of a replacement: the use is `done`, unless it is to go on as usual."""
    if not may_give_way(reaction):
        builder.go_to(done)
        return
    assert builder.store.giving_way is not None
    builder.unless(f.present(e.Load(builder.store.giving_way)), done)
    builder.set(builder.store.giving_way, f.ZERO)


def hand_back_holes(builder: RuleBuilder, reaction: Reaction) -> None:
    """Just before a reaction returns: replies with the holes that it may have changed."""
    for own, hole in changed_holes(reaction).items():
        value, mask = builder.store.replies[hole]
        builder.set(value, scalars.value(builder.scope, x.LocalValue(own, own.type)))
        if builder.game.knowledge.is_masked(hole):
            builder.set(mask, knowers.of_name(builder.scope, own))


def take_back_holes(
    builder: RuleBuilder,
    reaction: Reaction,
    checked: Callable[[RuleBuilder, x.Local, e.Expression], e.Expression],
) -> None:
    """Just after a reaction has returned: the phrase's holes take the values of its reply."""
    for hole in changed_holes(reaction).values():
        value, mask = builder.store.replies[hole]
        builder.set(_slot_of(builder, hole), checked(builder, hole, e.Load(value)))
        builder.set(value, f.ZERO)
        if builder.game.knowledge.is_masked(hole):
            builder.set(_slot_of(builder, builder.game.mask_name(hole)), e.Load(mask))
            builder.set(mask, f.ZERO)


@contextmanager
def waiting(
    builder: RuleBuilder, phrase: Phrase, done: Label
) -> Iterator[Callable[[Reaction], None]]:
    """Around the `before` reactions of a phrase. A use that is cancelled goes on at `done`.

    It gives the function that lowers the test after one of those reactions.
    """
    slot, cancelling = builder.store.waiting, builder.game.call_graph.cancelling
    if not any(one.timing == "before" and one in cancelling for one in phrase.reactions):
        yield lambda reaction: None
        return
    assert slot is not None
    leave, abandon = builder.leave, builder.abandon
    builder.leave, builder.abandon = builder.label(), builder.label()
    cancelled, goes_on = builder.label(), builder.label()
    stands = f.binary("!=", e.Load(slot), _CANCELLED)

    def restore_and_go_to(label: Label) -> None:
        builder.set(slot, e.Load(outer))
        builder.go_to(label)

    outer = builder.slot("waiting outside", 0, _CANCELLED.value)
    builder.set(outer, e.Load(slot))
    builder.set(slot, _WAITING)
    yield lambda reaction: builder.unless(stands if reaction in cancelling else f.ONE, cancelled)
    restore_and_go_to(goes_on)

    builder.place(builder.abandon)
    restore_and_go_to(abandon)
    builder.place(builder.leave)
    builder.unless(stands, cancelled)
    restore_and_go_to(leave)
    builder.leave, builder.abandon = leave, abandon

    builder.place(cancelled)
    told = messages.message(builder.scope, builder.game.knowledge.log_if_cancelled(phrase))
    if told is not None:
        audience = knowers.witnesses(builder.scope)
        builder.add(n.Say(builder.origin, told, audience, builder.next, cancelled=True))
    restore_and_go_to(done)
    builder.place(goes_on)


def announce(builder: RuleBuilder, phrase: Phrase, reaction: Reaction) -> None:
    """Tells what is about to happen, where a player is to answer it and no prompt says so."""
    if is_unprompted_response(reaction) and phrase.role != "phase":
        told = messages.message(builder.scope, builder.game.knowledge.log_if_cancelled(phrase))
        if told is not None:
            audience = knowers.witnesses(builder.scope)
            builder.add(n.Say(builder.origin, told, audience, builder.next, pending=True))


def _slot_of(builder: RuleBuilder, name: x.Local) -> Variable:
    kept = builder.scope.names[name]
    assert isinstance(kept, e.Load)
    return kept.variable
