"""Whose a cell is. On a plain grid players put marks; a place with fields of its own, such as a
region with troops, is controlled."""

from __future__ import annotations

from rulewright.compiler.wording.scope import Scope, uses
from rulewright.dsl.program import expressions as x


def is_worded(scope: Scope) -> bool:
    """Whether this game's rules speak of control, and not of marks."""
    kind = scope.writer.cell_kind
    is_own = kind is not scope.writer.program.standard["cell"]
    return is_own and bool(kind.fields) and scope.can_say("control.is")


def holder_tested(
    scope: Scope, item: x.Local, test: x.Expression, sign: str
) -> x.Expression | None:
    """The player, or nothing, with whom `test` compares the owner of `item` by `sign`."""
    mark = scope.writer.program.standard_field("cell", "owner")
    match scope.resolved(test):
        case x.Compare(operator, x.FieldValue(field, cell), who) if cell and field is mark:
            is_item = scope.resolved(cell) == x.LocalValue(item, item.type)
            if operator == sign and is_item and not uses(item, who):
                return scope.resolved(who)
    return None


def controlled(scope: Scope, items: x.Expression) -> tuple[x.Expression, x.Expression] | None:
    """A list of cells and a player, if `items` are those of that list that the player controls."""
    found = scope.resolved(items)
    if not (isinstance(found, x.Filter) and not found.stops and is_worded(scope)):
        return None
    who = holder_tested(scope, found.local, found.condition, "==")
    return (found.source, who) if who and who != x.Literal(0, who.type) else None
