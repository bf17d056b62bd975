"""Finds what the modifiers always add to a piece's figures, so that its token can show it."""

from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.const_eval import Locals, TooMuchWork
from rulewright.dsl.program.entities import Field


def standing_bonuses(writer: Writer, piece: int, named_by: Field | None = None) -> dict[Field, int]:
    """By field, for each value that is one field of its one hole, such as a total strength.

    `piece` is a thing's id. With the track `named_by`, it is what naming a piece there adds.
    """
    found: dict[Field, int] = {}
    for phrase in writer.anchors:
        match phrase.expression, phrase.parameters:
            case x.FieldValue(field=field, owner=x.LocalValue(), index=None), (_,):
                for modifier in phrase.modifiers:
                    names: Locals = {modifier.parameters[0]: piece}
                    condition = modifier.condition
                    holds = (
                        _always(writer, condition, names, named_by) if condition else not named_by
                    )
                    amount = _settled(writer, modifier.amount, names) if holds else None
                    if amount and modifier.operation == "add" and not modifier.owner:
                        found[field] = found.get(field, 0) + amount
    return found


def _always(writer: Writer, e: x.Expression, names: Locals, named_by: Field | None) -> bool:
    match e:
        case x.Logic():
            sides = (_always(writer, side, names, named_by) for side in (e.left, e.right))
            return any(sides) if e.operator == "or" else all(sides)
        case x.Use(phrase=phrase) if phrase.expression and not phrase.modifiers:
            given = [_settled(writer, argument, names) for argument in e.arguments]
            inner: Locals = {
                p: n for p, n in zip(phrase.parameters, given, strict=True) if n is not None
            }
            return None not in given and _always(writer, phrase.expression, inner, named_by)
        case x.Compare(operator="==") if named_by:
            tracks = {side.field for side in (e.left, e.right) if isinstance(side, x.FieldValue)}
            return named_by in tracks and x.LocalValue in (type(e.left), type(e.right))
    return not named_by and bool(_settled(writer, e, names))


def _settled(writer: Writer, e: x.Expression, names: Locals) -> int | None:
    """Its value, unless play can change that."""
    try:
        value = None if writer.can_change(e, {}) else writer.constants.value(e, names)
    except TooMuchWork:
        return None
    return value if isinstance(value, int) else None
