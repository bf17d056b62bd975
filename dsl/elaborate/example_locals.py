"""The local names of examples and questions, kept in tracks so that they outlive their line."""

from rulewright.dsl.elaborate.block_statements import block_and_scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.types import ListType
from rulewright.dsl.resolve.initial_values import first_value
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.value_classes import evolve


def new_track(local: x.Local, scope: Scope, tracks: list[Field]) -> Field:
    track = Field(name=local.name, span=local.span, home=scope.home, owner=None, type=local.type)
    track.default = first_value(local.type)
    tracks.append(track)
    return track


def kept_block(lines: list[Line], scope: Scope, tracks: list[Field]) -> tuple[s.Block, Scope]:
    """A list cannot be kept: its name stands for the expression instead. One that a player has
    chosen is known only to the end of these lines."""
    steps: list[s.Step] = []
    chosen: dict[str, x.Expression] = {}
    place = 0
    while place < len(lines):
        stop = place + 1
        while stop < len(lines) and lines[stop].begins(n.ElseStep):
            stop += 1
        own, after = block_and_scope(lines[place:stop], scope)
        steps += own
        for name, value in after.names.items():
            if isinstance(value, x.LocalValue) and scope.names.get(name) is not value:
                if isinstance(value.type, ListType) and isinstance(own[-1], s.Let):
                    scope = scope.naming(name, own[-1].value)
                    continue
                if isinstance(value.type, ListType):
                    scope, chosen[name] = scope.naming(name, value), value
                    continue
                track = new_track(value.local, scope, tracks)
                kept = x.FieldValue(track, None, None, track.type)
                span = lines[place].span
                steps.append(s.Quietly(span, (s.Assign(span, kept, "=", value),)))
                scope = scope.naming(name, kept)
        scope, place = evolve(scope, unknown=after.unknown), stop
    lasting = {name: value for name, value in scope.names.items() if chosen.get(name) is not value}
    return tuple(steps), evolve(scope, names=lasting)
