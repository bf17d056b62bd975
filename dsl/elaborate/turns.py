"""Loops over the players: those whose choices are made at the same time, and whom a loop skips."""

from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.coercions import read
from rulewright.dsl.elaborate.patterns import HOLE
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import YES_NO, ListType, ThingType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.value_classes import evolve

ELIMINATION = "elimination"
"""The bundled module that gives players the flag `eliminated`."""

_SIDES = {"left": "left", "rival": "left", "right": "right"}
_ALWAYS = x.Literal(1, YES_NO)


def at_the_same_time(loop: s.ForEach, scope: Scope) -> s.ForEach:
    """`loop`, with the choices that it begins with sealed until all the players have made them."""
    if not _is_over_players(loop, scope):
        raise CompileError("wrong-type", Message("steps.only-players-choose"), loop.local.span)
    body, count = list(loop.body), 0
    for step in loop.body:
        if not (isinstance(step, s.Choice) and step.chooser == read(loop.local)):
            break
        body[count], count = evolve(step, sealed=True), count + 1
        if any(option.body for option in step.options) or (step.options[1:] and not step.several):
            break
    if not count and not scope.context.log.has_errors:
        message = Message("steps.nothing-sealed", name=loop.local.name)
        hint = Message("steps.begin-with-choice", name=loop.local.name)
        raise CompileError("syntax", message, loop.span, hint)
    return evolve(loop, body=tuple(body), tests_late=False)


def skipping_the_eliminated(loop: s.ForEach, scope: Scope) -> s.ForEach:
    """`loop`, passing over each player who is eliminated by the time that their turn comes.

    A list that itself speaks of elimination, such as `eliminated players`, is taken as it is.
    """
    flag = _is_over_players(loop, scope) and _flag_to_skip(loop.source, scope)
    if not flag:
        return loop
    source = loop.source
    if not (isinstance(source, x.Filter) and loop.tests_late):
        item = x.Local("it", loop.local.type, loop.span)
        source = x.Filter(source, item, _ALWAYS, False, ListType(item.type), is_where=True)
    test: x.Expression = x.Not(x.FieldValue(flag, read(source.local), None, YES_NO))
    if source.condition is not _ALWAYS:
        test = x.Logic("and", test, source.condition)
    return evolve(loop, source=evolve(source, condition=test), tests_late=True)


def passing_over_the_eliminated(step: s.Do, scope: Scope) -> s.Do:
    """`step`, unless it passes each player's zone along: then only among those who remain."""
    if step.phrase.home.module != STANDARD or not step.phrase.name.startswith("pass "):
        return step
    (zones,) = step.arguments
    if not (isinstance(zones, x.Mapped) and _is_over_players(zones, scope)):
        return step
    if (flag := _flag_to_skip(zones.source, scope)) is None:
        return step
    item = x.Local("it", zones.local.type, step.span)
    test = x.Not(x.FieldValue(flag, read(item), None, YES_NO))
    remaining = x.Filter(zones.source, item, test, False, ListType(item.type), is_where=True)
    return evolve(step, arguments=(evolve(zones, source=remaining),))


def _flag_to_skip(players: x.Expression, scope: Scope) -> Field | None:
    """The flag `eliminated`, if the game has it and this list does not speak of it."""
    if not _has_elimination(scope):
        return None
    for part in walk(players):
        named = part.field if isinstance(part, x.FieldValue) else getattr(part, "phrase", None)
        if named is not None and named.home.module == ELIMINATION and not _is_a_side(part):
            return None
    fields = scope.context.kind("player").fields
    return next((field for field in fields if field.home.module == ELIMINATION), None)


def neighbour(scope: Scope, field: Field, player: x.Expression) -> x.Expression | None:
    """What `left`, `right` or `rival` means in a game where players can be eliminated."""
    side = _SIDES.get(field.name)
    if not (side and field.home.module == STANDARD and _has_elimination(scope)):
        return None
    entries = scope.context.phrases.entries
    entry = next(one for one in entries if one.shape == ("remaining", "player", side, "of", HOLE))
    entry.finish()
    return x.Use(entry.phrase, (player,), field.type)


def _is_a_side(part: object) -> bool:
    """Whether it is what `left` or `right` has become."""
    return isinstance(part, x.Use) and not isinstance(part.type, ListType)


def _has_elimination(scope: Scope) -> bool:
    module = scope.context.program.modules.get(ELIMINATION)
    return module is not None and module.bundled


def _is_over_players(loop: s.ForEach | x.Mapped, scope: Scope) -> bool:
    type_ = loop.local.type
    return isinstance(type_, ThingType) and type_.kind.is_a(scope.context.kind("player"))
