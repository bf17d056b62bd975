"""Lowering what a choice offers."""

from collections.abc import Iterator

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.lowering import guards, lists, messages, order, scalars
from rulewright.compiler.lowering.builder import Label
from rulewright.compiler.lowering.scope import Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s


def offered(
    scope: Scope, choice: s.Choice, option: s.Option, picked: list[Variable], body: Label
) -> list[n.Option]:
    """The options of the graph for one written option.

    Each part of the condition is tested as soon as the picks that it reads are made.
    """
    untested = list(conjuncts(option.condition))
    ways: e.Collection = (e.Comprehension((), f.ZERO),)
    for place in range(len(option.picks) + 1):
        to_come = {local for local, _ in option.picks[place:]}
        due = [
            part for part in untested if to_come.isdisjoint(scope.game.dependencies.of(part).free)
        ]
        untested = [part for part in untested if not any(part is done for done in due)]
        ways = lists.then(ways, [e.When(scalars.value(scope, part)) for part in due])
        if to_come:
            local, source = option.picks[place]
            order.spread_out(scope, source)
            items, scope = lists.each(scope, lists.within(scope, ways, source), local)
            ways = lists.nested(scope, ways, items)
    ways = lists.then(ways, [e.When(guards.guard(scope, option.body))])

    picks = tuple(
        (variable, scalars.value(scope, x.LocalValue(local, local.type)))
        for variable, (local, _) in zip(picked, option.picks, strict=True)
    )
    label = messages.label(scope, choice, option)
    scored = scores(scope, option)
    return [n.Option(option, way.clauses, picks, label, scored, body) for way in ways]


def seat(scope: Scope, choice: s.Choice) -> e.Expression | None:
    """The seat that chooses, or none for the group."""
    if choice.chooser is None:
        return None
    return f.lookup(scope.game.store.seats, scalars.value(scope, choice.chooser))


def scores(scope: Scope, option: s.Option) -> tuple[e.Expression, ...]:
    """What each policy thinks of an option."""
    return tuple(
        f.combined(
            "+", [scalars.value(scope, score) for by, score in option.scores if by == policy.name]
        )
        for policy in scope.game.program.policies
    )


def conjuncts(condition: x.Expression | None) -> Iterator[x.Expression]:
    """The parts of a condition that `and` joins."""
    if isinstance(condition, x.Logic) and condition.operator == "and":
        yield from conjuncts(condition.left)
        yield from conjuncts(condition.right)
    elif condition is not None:
        yield condition
