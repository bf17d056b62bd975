"""Explains why a condition is not as an example expects."""

from collections.abc import Iterator

from rulewright.compiler.checks.examples.position import Names, Position, listed
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.expressions import OPPOSITE
from rulewright.dsl.program.types import ListType

_TOTALS = {"count": "number of", "sum": "sum of", "lowest": "lowest of", "highest": "highest of"}


def reasons(at: Position, condition: x.Expression, wanted: bool, names: Names) -> Iterator[Message]:
    """Goes down to the parts that are to blame, the broadest first."""
    if bool(at.value(condition, names)) == wanted:
        return
    match condition:
        case x.Not():
            yield from reasons(at, condition.operand, not wanted, names)
        case x.Logic():
            yield from reasons(at, condition.left, wanted, names)
            yield from reasons(at, condition.right, wanted, names)
        case x.Compare():
            yield _compared(at, condition, wanted, names)
        case x.Contains():
            item, source = at.shown(condition.item, names), _called(at, condition.source, names)
            held = at.shown(condition.source, names)
            yield Message(
                "examples.is-not-in" if wanted else "examples.is-in",
                item=item,
                list=source or Message("examples.the-list"),
                held=held,
            )
        case x.Quantified():
            yield from _quantified(at, condition, names)
        case x.Use(phrase=phrase):
            yield _holds(_called(at, condition, names), wanted)
            given = [at.value(argument, names) for argument in condition.arguments]
            numbers = [value for value in given if isinstance(value, int)]
            if phrase.expression and not phrase.modifiers and len(numbers) == len(given):
                inside = dict(zip(phrase.parameters, numbers, strict=True))
                yield from reasons(at, phrase.expression, wanted, inside)
        case x.FieldValue(field=field, owner=owner) if field.flag and owner is not None:
            yield Message(
                "examples.lacks-flag" if wanted else "examples.has-flag",
                name=at.shown(owner, names),
                flag=field.name,
            )
        case x.HasSeen(player=player, thing=thing):
            who = Message("examples.everybody") if player is None else at.shown(player, names)
            yield Message(
                "examples.not-seen" if wanted else "examples.seen",
                name=at.shown(thing, names),
                who=who,
            )
        case x.HasWon():
            ending = at.shown(x.TheEnding(condition.player.type), names)
            how = (
                Message("examples.not-over")
                if ending == "nothing"
                else Message("examples.the-ending", ending=ending)
            )
            yield Message(
                "examples.has-not-won" if wanted else "examples.has-won",
                name=at.shown(condition.player, names),
                how=how,
            )
        case x.IsKind():
            yield Message(
                "examples.is-not-kind" if wanted else "examples.is-kind",
                name=at.shown(condition.thing, names),
                kind=condition.kind.name,
            )
        case _ if called := _called(at, condition, names):
            yield _holds(called, wanted)
        case _:
            pass


def _holds(condition: str, wanted: bool) -> Message:
    return Message("examples.fails-to-hold" if wanted else "examples.holds", typed=condition)


def _compared(at: Position, compare: x.Compare, wanted: bool, names: Names) -> Message:
    left, right = at.shown(compare.left, names), at.shown(compare.right, names)
    source = "" if isinstance(compare.right, x.Literal) else _called(at, compare.right, names)
    if source not in ("", at.written(compare.right, names)):
        right = Message("examples.aside", value=right, aside=source)
    found = Message("examples.found", value=left)
    if (subject := _called(at, compare.left, names)) not in ("", at.written(compare.left, names)):
        found = Message("examples.value-is", name=subject, value=left)
    if isinstance(compare.left, x.Total) and at.items(compare.left.source, names):
        found = Message("examples.aside", value=found, aside=at.shown(compare.left.source, names))
    return {
        "!=": found,
        "==": Message("examples.expected", found=found, value=right),
        "<": Message("examples.expected-less", found=found, value=right),
        "<=": Message("examples.expected-at-most", found=found, value=right),
        ">": Message("examples.expected-more", found=found, value=right),
        ">=": Message("examples.expected-at-least", found=found, value=right),
    }[compare.operator if wanted else OPPOSITE[compare.operator]]


def _quantified(at: Position, query: x.Quantified, names: Names) -> Iterator[Message]:
    every = query.quantifier == "every"
    items = at.items(query.source, names)
    odd = [i for i in items if bool(at.value(query.condition, {**names, query.local: i})) != every]
    if not odd:
        among = at.shown(query.source, names)
        yield (
            Message("examples.true-of-all" if every else "examples.true-of-none", items=among)
            if items
            else Message("examples.list-is-empty")
        )
        return
    spelt = listed([at.spelt(item, query.source.type) for item in odd])
    yield Message("examples.not-true-of" if every else "examples.true-of", items=spelt)
    yield from reasons(at, query.condition, every, {**names, query.local: odd[0]})


def _called(at: Position, expression: x.Expression, names: Names) -> str:
    """How a rules file would write it, with its parts worked out; nothing if it has no name."""
    match expression:
        case x.FieldValue(field=field, owner=owner, index=index):
            name = field.name if owner is None else f"{at.written(owner, names)}.{field.name}"
            return name if index is None else f"{name}[{at.written(index, names)}]"
        case x.SettingValue():
            return expression.setting.name
        case x.Use(phrase=phrase) | x.Allowed(phrase=phrase):
            given = dict(zip(phrase.parameters, expression.arguments, strict=True))
            words = " ".join(
                word if isinstance(word, str) else _argument(at, given[word], names)
                for word in phrase.pattern
            )
            return words if isinstance(expression, x.Use) else f"({words}) is allowed"
        case x.Total():
            source = _called(at, expression.source, names)
            return f"the {_TOTALS[expression.operator]} {source or '…'}"
        case x.Contents():
            return at.written(expression.zone, names)
        case x.AllOf():
            return expression.kind.plural_name
        case x.PlaceOf():
            return f"the place of {at.written(expression.thing, names)}"
        case x.TheEnding():
            return "the ending"
        case x.AsKind():
            return _called(at, expression.thing, names)
        case _:
            return ""


def _argument(at: Position, argument: x.Expression, names: Names) -> str:
    shown = at.written(argument, names)
    return f"({shown})" if isinstance(argument.type, ListType) else shown
