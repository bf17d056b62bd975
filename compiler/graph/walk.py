"""Going through the expressions of a node, and through all of an expression."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n


def walk(roots: Iterable[e.Expression]) -> Iterator[e.Expression]:
    """Each expression in `roots`, and all inside them. It does not go into a function's body."""
    waiting = list(roots)
    while waiting:
        expression = waiting.pop()
        yield expression
        waiting += operands(expression)


def operands(expression: e.Expression) -> Iterable[e.Expression]:
    """The expressions directly inside one."""
    match expression:
        case e.Const() | e.Bound():
            return ()
        case e.Load() | e.Lookup():
            return expression.indices
        case e.Binary():
            return (expression.left, expression.right)
        case e.Select():
            return (expression.condition, expression.then, expression.otherwise)
        case e.Narrow():
            return (expression.value,)
        case e.Bind():
            return (expression.value, expression.body)
        case e.Apply():
            return expression.arguments
        case e.Fold():
            return (*_of_collection(expression.collection), expression.skip)
        case _:
            assert_never(expression)


def expressions_of(node: n.Node) -> Iterable[e.Expression]:
    """All that a node works out, its messages included."""
    match node:
        case n.Set():
            return (*node.indices, node.value)
        case n.Gather():
            return _of_collection(node.items)
        case n.Move():
            return (node.thing,) if node.zone is None else (node.thing, node.zone)
        case n.Reveal():
            return (node.thing, node.seats)
        case n.Say():
            return (*_of_message(node.message), node.audience)
        case n.Branch():
            return (node.condition,)
        case n.Switch():
            return (node.value,)
        case n.Loop() | n.Return():
            return ()
        case n.Call():
            return node.arguments
        case n.Choose():
            return _of_choice(node)
        case n.Chance():
            return _of_collection(node.outcomes)
        case n.End():
            return (node.ending, node.winners)
        case n.Fault():
            return (node.detail,)
        case _:
            assert_never(node)


def _of_choice(node: n.Choose) -> Iterator[e.Expression]:
    if node.seat is not None:
        yield node.seat
    yield from _of_message(node.prompt)
    for option in node.options:
        yield from of_clauses(option.clauses)
        yield from (value for _, value in option.picks)
        yield from _of_message(option.label)
        yield from option.scores


def _of_message(message: n.Message | None) -> Iterator[e.Expression]:
    for told in message.values if message else ():
        if isinstance(told, n.MessageArgument):
            yield from _of_collection(told.value) if isinstance(told.value, tuple) else [told.value]
            if told.knowers is not None:
                yield told.knowers


def _of_collection(collection: e.Collection) -> Iterator[e.Expression]:
    for comprehension in collection:
        yield from of_clauses(comprehension.clauses)
        yield comprehension.item


def of_clauses(clauses: tuple[e.Clause, ...]) -> Iterator[e.Expression]:
    """The expressions directly inside some clauses."""
    for clause in clauses:
        match clause:
            case e.For():
                yield from (clause.start, clause.stop)
            case e.Let():
                yield clause.value
            case e.When() | e.While():
                yield clause.condition
            case _:
                assert_never(clause)


def conjuncts(condition: e.Expression) -> Iterator[e.Expression]:
    """The parts of a condition that `and` joins."""
    if isinstance(condition, e.Binary) and condition.operator == "and":
        yield from (*conjuncts(condition.left), *conjuncts(condition.right))
    else:
        yield condition
