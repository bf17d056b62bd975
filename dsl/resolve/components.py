"""The last passes over things: dice, starting places, the supply, and a ruleset's own checks."""

from collections.abc import Mapping

from rulewright.dsl.diagnostics.catalogue import ENGLISH, languages
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, Related, Severity
from rulewright.dsl.diagnostics.message import Message, verbatim
from rulewright.dsl.elaborate import operators
from rulewright.dsl.elaborate.coercions import below, is_any_copy, item_type, plain, read, related
from rulewright.dsl.elaborate.interpolation import wording
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Die, Entity, Kind, Sentence, Spoken, Thing
from rulewright.dsl.program.types import ListType, NumberType, ThingType
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.initial_values import ids_of
from rulewright.dsl.resolve.members import DeferredMembers
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.resolve.symbol_table import Layer
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Number, Tokens, shown, span_of
from rulewright.dsl.value_classes import evolve


def seat_fields(context: CheckContext) -> None:
    players = [player.id for player in context.program.players]
    for place, player in enumerate(players):
        left, right = players[(place + 1) % len(players)], players[place - 1]
        onward = tuple(players[place:] + players[:place])
        values = {"seat": place + 1, "left": left, "rival": left, "right": right}
        for name, value in values.items():
            context.program.standard_field("player", name).values[player, 0] = value
        context.program.standard_field("player", "turn_order").values[player, 0] = onward


def read_dice(context: CheckContext, left: DeferredMembers) -> None:
    for thing in context.kind("die").things:
        with context.attempt():
            if thing not in left.faces:
                if any(found.span.file == thing.span.file for found in context.log.diagnostics):
                    continue
                hint = Message("things.add-faces")
                raise CompileError(
                    "syntax", Message("things.no-faces", name=thing.name), thing.span, hint
                )
            line, scope = left.faces[thing]
            run = line.parse(n.Faces).list
            faces = _things_or_numbers(run, scope)
            ids = ids_of(faces, run, scope)
            if not ids:
                raise CompileError("range", Message("things.empty-die"), span_of(run))
            context.program.dice.append(Die(thing, ids, plain(item_type(faces))))


def _things_or_numbers(run: Tokens, scope: Scope) -> x.Expression:
    found = scope.meanings(run)
    value = next((v for v in found if isinstance(v.type, ListType)), found[0])
    scope.context.note(run, value)
    return value


def read_starts(context: CheckContext, left: DeferredMembers) -> None:
    """A thing's own `starts in` comes last, and so takes it out of a zone that lists it.

    A `starts with` likewise takes it out of a zone that a module which it uses put it in, or
    that a variant's own module did.
    """
    placed: dict[int, tuple[Thing, Line]] = {}
    layers: dict[int, Layer] = {}
    for thing, line, scope in sorted(
        left.starts, key=lambda entry: bool(entry[1].match(n.StartsIn))
    ):
        with context.attempt(line):
            if starts_in := line.match(n.StartsIn):
                run = starts_in.zone
                zone = context.program.things[ids_of(operators.zone(scope, run), run, scope)[0]]
                ids: tuple[int, ...] = (thing.id,)
                placed.pop(thing.id, None)
            else:
                zone, held, run = thing, thing.kind.holding, line.parse(n.StartsWith).list
                wanted = ThingType(held.kind if held else context.kind("thing"))
                _refuse_amount(thing, wanted.kind, line, run, scope)
                taken = {id: _is_used(layer, scope.layer) for id, layer in layers.items()}
                ids = _dealt(scope.expect(run, ListType(wanted)), run, scope, taken)
                ids = tuple(i for i in ids if not (i in taken and _is_used(scope.layer, layers[i])))
                for id in filter(taken.get, ids):
                    placed.pop(id, None)
            _start(context, zone, ids, line, placed)
            layers |= dict.fromkeys(ids, scope.layer)
    for id, (zone, line) in placed.items():
        zone.contents += (id,)
        capacity = zone.kind.holding.capacity if zone.kind.holding else None
        if capacity is not None and len(zone.contents) == capacity + 1:
            context.log.report(
                CompileError(
                    "range",
                    Message("things.over-capacity", name=zone.name, capacity=capacity),
                    line.span,
                )
            )
    for zone in {zone for zone, _ in placed.values()}:
        if zone.kind.holding and zone.kind.holding.order != "ordered":
            zone.contents = tuple(sorted(zone.contents))


def _is_used(layer: Layer, by: Layer) -> bool:
    return layer is not by and by.sees(layer)


def _refuse_amount(owner: Thing, held: Kind, line: Line, run: Tokens, scope: Scope) -> None:
    """What `owner` counts in a field, and cannot hold, is given to that field."""
    for value in scope.readings(run)[0][:1]:
        item = item_type(value)
        if not isinstance(item, ThingType) or related(item.kind, held):
            return
        for field in owner.kind.all_fields():
            if field.axis and item.kind.is_a(field.axis) and isinstance(field.type, NumberType):
                amounts = shown(run if isinstance(run[0], Number) else (Number(1, line.span), *run))
                message = Message(
                    "things.counted-not-held",
                    name=owner.name,
                    kinds=item.kind.plural_name,
                    field=field.name,
                )
                hint = Message("things.write-amounts", field=field.name, amounts=amounts)
                raise CompileError("wrong-type", message, line.span, hint)


def _dealt(
    things: x.Expression, run: Tokens, scope: Scope, taken: Mapping[int, bool]
) -> tuple[int, ...]:
    """`7 copper` is seven copies that start nowhere else, or else that `taken` says may move."""
    ids: list[int] = []
    for item in things.items if isinstance(things, x.Listed) else (things,):
        if is_any_copy(item):
            copies = scope.context.names.copies[scope.context.program.thing(item.value)]
            spare = [copy.id for copy in copies if taken.get(copy.id, True) and copy.id not in ids]
            ids.append(min(spare, key=taken.__contains__, default=item.value))
        else:
            ids += ids_of(item, run, scope)
    return tuple(ids)


def _start(
    context: CheckContext,
    zone: Thing | None,
    ids: tuple[int, ...],
    line: Line,
    placed: dict[int, tuple[Thing, Line]],
) -> None:
    if zone is None or zone.kind.holding is None:
        raise CompileError("wrong-type", Message("things.not-a-zone"), line.span)
    for thing in (context.program.thing(id) for id in ids if id):
        if not thing.kind.is_a(zone.kind.holding.kind):
            message = Message(
                "things.wrong-contents",
                name=zone.name,
                kinds=zone.kind.holding.kind.plural_name,
                thing=thing.name,
            )
            raise CompileError("wrong-type", message, line.span)
        if thing.id in placed:
            other = [Related(placed[thing.id][1].span, Message("common.and-here"))]
            message = Message("things.two-places", name=thing.name)
            hint = Message("things.one-place", name=thing.name)
            raise CompileError("two-places", message, line.span, hint, related=other)
        placed[thing.id] = (zone, line)


def check_supply(context: CheckContext) -> None:
    for kind in context.program.kinds:
        if kind.supply is not None and 0 <= kind.supply < len(kind.things):
            count, extra = len(kind.things), kind.things[kind.supply]
            message = Message(
                "things.over-supply", count=count, kinds=kind.plural_name, supply=kind.supply
            )
            context.log.report(
                CompileError("too-many", message, extra.span, Message("things.first-too-many"))
            )


def read_lint(kind: Kind, line: Line, scope: Scope) -> None:
    this = x.Local("this", ThingType(kind), line.span)
    scope = evolve(scope, subjects=(read(this),)).with_locals(this)
    if reached := line.match(n.ReachedWhen):
        deferred = x.Deferred(this, scope.condition(reached.condition))
        inherited = kind.reached
        for each in (kind, *below(kind)):
            each.reached = deferred if each.reached is inherited else each.reached
        return
    lint = line.parse(n.Lint, Message("things.incomplete-check"))
    code = "".join(item.key for item in lint.finding).replace("_", "-")
    condition, message = scope.condition(lint.condition), wording(lint.label.pieces, scope)
    if scope.context.log.has_errors:
        return
    for thing in kind.things:
        with scope.context.before_play(line.span) as constants:
            if constants.number(condition, {this: thing.id}):
                sentence = constants.sentence(message, {this: thing.id})
                said = {language: _in_names(sentence, language) for language in languages()}
                severity: Severity = "error" if line.first == "error" else "warning"
                scope.context.log.findings.append(
                    Diagnostic(code, verbatim(said.pop(ENGLISH), **said), thing.span, severity)
                )


def _in_names(value: Spoken, language: str) -> str:
    """For a message to the designer, who knows things by their names."""
    if isinstance(value, Sentence):
        return "".join(
            part
            if isinstance(part, str)
            else part.endings[value.values[part.value] != 1]
            if part.endings
            else _in_names(value.values[part.value], language)
            for part in value.text.best(language).parts
        )
    if isinstance(value, tuple):
        return ", ".join(_in_names(item, language) for item in value)
    return f"`{value.name}`" if isinstance(value, Entity) else str(value or 0)
