"""Declaring fields and tracks, and those that follow from how things are nested."""

from collections.abc import Iterable
from functools import partial

from rulewright.dsl.diagnostics.diagnostic import CompileError, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.coercions import below, plain
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import YES_NO, ListType, NumberType, ThingType, Type
from rulewright.dsl.resolve.collect import DeclarationIndex
from rulewright.dsl.resolve.initial_values import LazyInitialValues, first_value
from rulewright.dsl.resolve.instances import InstanceBuilder
from rulewright.dsl.resolve.kinds import KindSheet, plural_of
from rulewright.dsl.resolve.metadata import describe, describing_words, set_title
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.resolve.typenames import looks_like_type, type_named
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import parser
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Tokens, Word, cut, keys, span_of
from rulewright.dsl.value_classes import frozen

_CHANGED_IN_PLAY = ("owner", "victory", "defeat")


@frozen
class Default:
    """A first value for each thing of `kind`, or for a track."""

    field: Field
    kind: Kind | None
    value: Tokens
    scope: Scope


def add_field(kind: Kind | None, name: str, type_: Type, span: Span, scope: Scope) -> Field:
    context = scope.context
    field = Field(
        name=name, span=span, home=scope.home, owner=kind, type=type_, values=LazyInitialValues()
    )
    field.default = first_value(type_)
    if kind is None:
        context.names.declare(name, field, scope.layer, span)
        context.program.tracks.append(field)
        return field
    for other in [*kind.all_fields(), *(f for lower in below(kind) for f in lower.fields)]:
        if other.name == name:
            related = [Related(other.span, Message("declarations.first-declared"))]
            hint = Message("things.give-first-value", name=name)
            message = Message(
                "things.field-twice", kind=other.owner.name if other.owner else "", name=name
            )
            raise CompileError("duplicate-name", message, span, hint, related=related)
    kind.fields.append(field)
    field.derived = scope.home.module == STANDARD and name not in _CHANGED_IN_PLAY
    context.names.field_words.add(name.split()[0])
    return field


def field_called(kind: Kind, name: str) -> Field | None:
    return next((f for upper in kind.lineage() for f in upper.fields if f.name == name), None)


def declare_fields(declarations: DeclarationIndex, builder: InstanceBuilder) -> list[Default]:
    context, defaults = declarations.context, []
    for placed in declarations.of(n.Track):
        with context.attempt(placed.line):
            field, value = _stored(None, placed.declared, placed.scope), placed.declared.value
            set_title(field, placed.declared.title, placed.scope)
            _describe(field, placed.declared.body, placed.scope)
            defaults += [Default(field, None, value, placed.scope)] if value else []
    for sheet in sorted(builder.kinds.values(), key=lambda sheet: len(list(sheet.kind.lineage()))):
        lines, sheet.lines = sheet.lines, []
        for line, scope in lines:
            with context.attempt(line):
                if not _declares_field(sheet, line, scope, defaults):
                    sheet.lines.append((line, scope))
        _written_fields(sheet)
    for sheet in builder.kinds.values():
        _nesting_fields(sheet)
    _binding_fields(builder)
    return defaults


def _declares_field(sheet: KindSheet, line: Line, scope: Scope, defaults: list[Default]) -> bool:
    said: n.FlagDeclaration | n.FieldDeclaration | None
    if said := line.match(n.FlagDeclaration):
        field = add_field(sheet.kind, " ".join(keys(said.flag)), YES_NO, span_of(said.flag), scope)
        field.flag, field.secret = True, said.secret
    elif said := line.match(n.FieldDeclaration):
        is_taken = said.name.key in describing_words() or field_called(sheet.kind, said.name.key)
        if is_taken and not looks_like_type(cut(cut(said.type, ",")[0], "for")[0], scope):
            return False
        field = _stored(sheet.kind, said, scope)
        defaults += [Default(field, sheet.kind, said.value, scope)] if said.value else []
    else:
        return False
    set_title(field, said.label, scope)
    _describe(field, said.body, scope)
    return True


def _describe(field: Field, lines: Iterable[Line], scope: Scope) -> None:
    """Besides a description, it may be marked with a flag that `thing` has or is yet to get."""

    def mark(line: Line) -> None:
        flag = field_called(scope.context.kind("thing"), " ".join(keys(line.run)))
        if flag is None or not flag.flag:
            describe(field, [line], scope)
            return
        with scope.context.attempt(line):
            line.refuse_block()
        field.marks.append(flag)
        field.prose += filter(None, [flag.title])

    others = describe(field, lines, scope, strict=False)
    scope.context.agenda.postponed += (partial(mark, line) for line in others)


def _stored(kind: Kind | None, said: n.Stored, scope: Scope) -> Field:
    """Declares a field of that kind or, with none, a track."""
    name, axis = said.name, scope.kind(said.axis) if said.axis else None
    if not (said.type or said.value):
        raise _untyped(name)
    type_ = type_named(said.type, scope) if said.type else plain(scope.meanings(said.value)[0].type)
    field = add_field(kind, name.key, type_, name.span, scope)
    field.axis, field.deferred = axis, keys(said.type) == ("condition",) and kind is not None
    qualifiers = {word.key for word in said.qualifiers}
    field.clamped, field.clock = "clamped" in qualifiers, "clock" in qualifiers
    field.secret = "secret" in qualifiers
    if field.clamped and not isinstance(type_, NumberType):
        raise CompileError("wrong-type", Message("things.clamped-non-number"), name.span)
    return field


def _untyped(name: Word) -> CompileError:
    hint = Message("things.form-of-field", name=name.key)
    return CompileError("syntax", Message("things.untyped-field", name=name.key), name.span, hint)


def _written_fields(sheet: KindSheet) -> None:
    for form in (form for form in sheet.forms if form.scope.is_in_force()):
        for hole in form.holes:
            with form.scope.context.attempt():
                if field_called(sheet.kind, hole.name.key) is None:
                    run = (hole.name, Word(":", hole.span), *hole.type)
                    if (said := parser.parse(run, n.FieldDeclaration)) is None:
                        raise _untyped(hole.name)
                    _stored(sheet.kind, said, form.scope)


def _derived(kind: Kind, name: str, type_: Type, span: Span, scope: Scope) -> Field:
    field = field_called(kind, name)
    if field is None:
        field = add_field(kind, name, type_, span, scope)
        field.derived = True
    elif type(field.type) is not type(type_):
        message = Message("things.field-name-taken", kind=kind.name, name=name)
        raise CompileError(
            "duplicate-name",
            message,
            span,
            related=[Related(field.span, Message("common.it-is-here"))],
        )
    return field


def _nesting_fields(sheet: KindSheet) -> None:
    outer = sheet.kind
    for inner, scope, word in (each for each in sheet.contains if each[1].is_in_force()):
        with scope.context.attempt():
            names = [inner.plural_name]
            if inner.parent and inner.parent.parent and len(sheet.contains) == 1:
                names.append(inner.parent.plural_name)
            entry = ListType(ThingType(inner))
            lists = [_derived(outer, name, entry, word.span, scope) for name in names]
            back = _derived(inner, outer.name, ThingType(outer), word.span, scope)
            for whole in outer.things:
                parts = tuple(part.id for part in whole.parts if part.kind.is_a(inner))
                back.values.update({(part, 0): whole.id for part in parts})
                for field in lists:
                    field.values[whole.id, 0] = parts


def _binding_fields(builder: InstanceBuilder) -> None:
    """A thing that is made for each of something knows which, and is known to it."""
    owned: dict[tuple[Kind, str], list[Thing]] = {}
    for thing, sheet in builder.sheets.items():
        for word, value in sheet.bindings:
            with builder.context.attempt():
                if isinstance(value, int):
                    if (field := field_called(thing.kind, word.key)) is not None:
                        field.values[thing.id, 0] = value
                    continue
                kind = sheet.scope.kind(word)
                _field_for(thing.kind, kind, word, sheet.scope).values[thing.id, 0] = value.id
                if thing.parent is value:
                    named = (
                        [thing.letter]
                        if thing.letter != thing.kind.name or thing.kind.holding
                        else []
                    )
                    for name in [
                        *named,
                        plural_of(thing.letter) if named else thing.kind.plural_name,
                    ]:
                        owned.setdefault((kind, name), []).append(thing)
    for (kind, name), things in owned.items():
        with builder.context.attempt():
            _owned_field(kind, name, things, builder.sheets[things[0]].scope)


def _field_for(kind: Kind, of: Kind, word: Word, scope: Scope) -> Field:
    fitting = [f for f in kind.all_fields() if f.type == ThingType(of) and f.axis is None]
    if field_called(kind, word.key) is None and len(fitting) == 1:
        return fitting[0]
    return _derived(kind, word.key, ThingType(of), word.span, scope)


def _owned_field(kind: Kind, name: str, things: list[Thing], scope: Scope) -> None:
    several = name != things[0].letter or any(thing.original for thing in things)
    if field_called(kind, name) and name != things[0].letter:
        return
    one = ThingType(things[0].kind)
    field = _derived(kind, name, ListType(one) if several else one, things[0].span, scope)
    for owner in kind.things:
        own = tuple(part.id for part in owner.parts if part in things)
        field.values[owner.id, 0] = own if several else sum(own[:1])
