"""Lowering a choice of several items, as a loop of choices of one.

No node ever offers a subset, so ten cards are ten choices and not 1,024. What has been taken so far
is kept in the order of the list that it comes from, unless the player's own order matters. So two
ways to take the same things lead to the same state.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.lowering import (
    choices,
    knowers,
    lists,
    loops,
    messages,
    order,
    remarks,
    scalars,
)
from rulewright.compiler.lowering.builder import Label, RuleBuilder
from rulewright.compiler.lowering.scope import Row, Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.types import NUMBER
from rulewright.dsl.value_classes import frozen


@frozen
class _Candidates:
    """The list that is chosen from. In each of its `ways`, `item` is the item at hand, and
    `earlier` is how many before it are equal to it."""

    ways: e.Collection
    item: e.Expression
    earlier: e.Expression


@contextmanager
def choosing(builder: RuleBuilder, step: s.Choice, several: s.Several) -> Iterator[None]:
    """Makes the choice. What is written inside runs afterwards, unless the chooser passed."""
    with ExitStack() as stack:
        if step.options[0].body:
            stack.enter_context(builder.block())
        taken = builder.array(several.local.name, several.local.type, room(builder, several))
        knowers.bind(builder, several.local, step)
        with builder.block():
            take(builder, step, several, taken)
        stack.enter_context(builder.when(f.present(_size(taken)) if several.may else f.ONE))
        yield


def room(builder: RuleBuilder, several: s.Several) -> int:
    """The most items that may be taken."""
    bounds = builder.game.bounds
    found = bounds.room(x.LocalValue(several.local, several.local.type))
    return min(found, max(0, bounds.values(several.most).most)) if several.most else found


def take(builder: RuleBuilder, step: s.Choice, several: s.Several, taken: Variable) -> None:
    """Asks for one item after another, and leaves them in the list `taken`."""
    scope, ((pick, source),) = builder.scope, step.options[0].picks
    scope.names[several.local] = lists.kept(taken)
    fewest = builder.held(scalars.value(scope, several.fewest), "fewest")
    most = fewest if several.most == several.fewest else None
    if several.most and most is None:
        most = builder.held(scalars.value(scope, several.most), "most")
    order.spread_out(scope, source)
    candidates = _candidates(builder, scope, pick, source)
    picked = builder.declare(pick)
    knowers.bind(builder, pick, step)
    again, took, done = builder.label(), builder.label(), builder.label()
    builder.add(n.Gather(builder.origin, taken, (), builder.next))
    builder.place(again)
    if most is not None:
        builder.unless(f.binary("<", _size(taken), f.binary("max", fewest, most)), done)
    builder.add(n.Loop(builder.origin, builder.next))
    scores = choices.scores(scope.giving([(pick, candidates.item)]), step.options[0])
    options = [
        n.Option(step.options[0], way.clauses, ((picked, candidates.item),), None, scores, took)
        for way in _may_pick(scope, several, candidates, taken, (fewest, most))
    ]
    options += _stopping(scope, step, taken, fewest, done)
    prompt = messages.message(scope, step.prompt) or _usual_prompt(scope, step, taken, most)
    seat, is_secret = choices.seat(scope, step), step.secret or step.sealed
    remarks.figures(builder)
    builder.add(n.Choose(builder.origin, seat, is_secret, prompt, tuple(options)))

    builder.place(took)
    longer = builder.array("chosen so far", several.local.type, taken.size - 1)
    items = (*lists.as_collection(scope, lists.kept(taken)), e.Comprehension((), e.Load(picked)))
    builder.add(n.Gather(builder.origin, longer, items, builder.next))
    builder.add(n.Gather(builder.origin, taken, _sorted(scope, several, candidates, longer), again))
    builder.place(done)

    in_order = order.for_name(scope, several.local, source)
    if in_order.order and several.manner != "sequence":
        kept = lists.as_collection(scope, lists.kept(taken))
        builder.add(n.Gather(builder.origin, longer, kept, builder.next))
        items = _sorted(scope, several, _candidates(builder, in_order, pick, source), longer)
        builder.add(n.Gather(builder.origin, taken, items, builder.next))


def _candidates(
    builder: RuleBuilder, scope: Scope, pick: x.Local, source: x.Expression
) -> _Candidates:
    item = scope.game.fresh()
    if _has_no_repeats(source):
        ways = (
            e.Comprehension((*way.clauses, e.Let(item, way.item)), item)
            for way in lists.collection(scope, source)
        )
        return _Candidates(tuple(ways), item, f.ZERO)
    row, place = loops.snapshot(builder, pick.name, source, False, scope), scope.game.fresh()
    clauses = (e.For(place, row.start, row.stop), e.Let(item, row.at(place)))
    before = Row(row.start, place, f.binary("-", place, row.start), row.item)
    return _Candidates((e.Comprehension(clauses, item),), item, _count(scope, before, item))


def _has_no_repeats(source: x.Expression) -> bool:
    while isinstance(source, x.Filter | x.Slice):
        source = source.source
    return isinstance(source, x.Contents | x.AllOf | x.Counting)


def _may_pick(
    scope: Scope,
    several: s.Several,
    candidates: _Candidates,
    taken: Variable,
    ends: tuple[e.Expression, e.Expression | None],
) -> e.Collection:
    """Each different item that is left, if there are enough to make up the `fewest`."""
    fewest, most = ends
    used: e.Expression = f.ZERO
    enough = (
        f.ONE if most is None or several.fewest == several.most else f.binary("<=", fewest, most)
    )
    if several.manner != "split":
        used = _count(scope, lists.kept(taken), candidates.item)
        if fewest not in (f.ZERO, f.ONE):
            there = f.fold("sum", f.ones(candidates.ways))
            enough = f.binary("and", enough, f.binary("<=", fewest, there))
    left = lists.then(candidates.ways, [e.When(f.binary("==", candidates.earlier, used))])
    return f.prefixed([e.When(enough)], left)


def _stopping(
    scope: Scope, step: s.Choice, taken: Variable, fewest: e.Expression, done: Label
) -> list[n.Option]:
    assert step.several is not None
    may_stop = f.binary(">=", _size(taken), fewest)
    if step.several.may:
        may_stop = f.binary("or", may_stop, f.negated(f.present(_size(taken))))
    label = n.Message(scope.game.program.words["several_done"].text)
    return [
        n.Option(option, way.clauses, (), label, choices.scores(scope, option), done)
        for option in step.options[1:]
        for way in f.extended(e.Comprehension((), f.ZERO), [e.When(may_stop)])
    ]


def _usual_prompt(
    scope: Scope, step: s.Choice, taken: Variable, most: e.Expression | None
) -> n.Message:
    """It says how many are still to be chosen."""
    assert step.several is not None
    words = scope.game.program.words
    if most is None:
        return n.Message(words["several_any"].text)
    word = "several_more" if step.several.fewest == step.several.most else "several_at_most"
    word = "several_to_split" if step.several.manner == "split" else word
    left = n.MessageArgument(f.binary("-", most, _size(taken)), NUMBER)
    return n.Message(words[word].text, (left,))


def _sorted(
    scope: Scope, several: s.Several, candidates: _Candidates, taken: Variable
) -> e.Collection:
    """The items of `taken`, in the order in which they are kept."""
    if several.manner == "sequence":
        return lists.as_collection(scope, lists.kept(taken))
    times = _count(scope, lists.kept(taken), candidates.item)
    if several.manner == "set":
        return lists.then(candidates.ways, [e.When(f.binary("<", candidates.earlier, times))])
    is_first = e.When(f.binary("==", candidates.earlier, f.ZERO))
    return lists.then(candidates.ways, [is_first, e.For(scope.game.fresh(), f.ZERO, times)])


def _count(scope: Scope, row: Row, item: e.Expression) -> e.Expression:
    """How many items of a list are equal to `item`."""
    ways = lists.as_collection(scope, row)
    return f.fold(
        "sum", tuple(e.Comprehension(w.clauses, f.binary("==", w.item, item)) for w in ways)
    )


def _size(taken: Variable) -> e.Expression:
    return lists.kept(taken).size
