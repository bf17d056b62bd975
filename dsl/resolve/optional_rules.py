"""Leaves out what stands under `only with KINDS:` in a game that has no thing of those kinds.

The kinds themselves stay, so that a game can declare such a thing and thereby get its rules.
"""

from rulewright.dsl.resolve.collect import DeclarationIndex
from rulewright.dsl.resolve.instances import InstanceBuilder, ThingSheet
from rulewright.dsl.resolve.kinds import KindSheet


def drop_unused(declarations: DeclarationIndex, builder: InstanceBuilder) -> None:
    """Call it once the things are numbered, and before any phrase or field is declared."""
    declarations.placed = [each for each in declarations.placed if each.scope.is_in_force()]
    for kind in builder.kinds.values():
        kind.dropped = [(line, scope) for line, scope in kind.lines if not scope.is_in_force()]
    sheets: list[KindSheet | ThingSheet] = [*builder.kinds.values(), *builder.sheets.values()]
    for sheet in sheets:
        sheet.lines = [(line, scope) for line, scope in sheet.lines if scope.is_in_force()]
