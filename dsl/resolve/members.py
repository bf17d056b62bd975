"""The remaining lines of kinds and things: first values, starting places, faces and answers."""

from collections.abc import Callable
from functools import partial

from attrs import Factory, define

from rulewright.dsl.diagnostics.diagnostic import CompileError, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate import reactions
from rulewright.dsl.elaborate.coercions import below, literal
from rulewright.dsl.elaborate.interpolation import later
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.types import YesNoType
from rulewright.dsl.resolve.fields import Default, field_called
from rulewright.dsl.resolve.initial_values import set_initial_value
from rulewright.dsl.resolve.instances import InstanceBuilder, ThingSheet, with_numbers
from rulewright.dsl.resolve.kinds import is_clause
from rulewright.dsl.resolve.metadata import (
    describe_by,
    set_title,
    text_of,
)
from rulewright.dsl.resolve.misplaced_lines import no_such_line
from rulewright.dsl.resolve.puzzles import is_puzzle_line
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Quoted, Tokens, Word, keys, span_of, words_in
from rulewright.dsl.value_classes import evolve


@define
class DeferredMembers:
    """What can be read only once every first value is known or, for `rules`, waiting."""

    starts: list[tuple[Thing, Line, Scope]] = Factory(list)
    faces: dict[Thing, tuple[Line, Scope]] = Factory(dict)
    lints: list[tuple[Kind, Line, Scope]] = Factory(list)
    puzzles: list[tuple[Thing, Line, Scope]] = Factory(list)
    numbers: list[tuple[Thing, Line, Scope]] = Factory(list)
    rules: list[tuple[Line, Scope, Callable[[], object]]] = Factory(list)


def scope_of(builder: InstanceBuilder, thing: Thing, base: Scope) -> Scope:
    """Inside a thing it is `this`, and what it is made for goes by its kind's name."""
    bindings = builder.sheets[thing].bindings
    things = {word.key: literal(value) for word, value in bindings if isinstance(value, Thing)}
    this = literal(thing)
    names = {**with_numbers(base, bindings).names, **things, "this": this}
    return evolve(base, names=names, subjects=(this,), near=thing)


def read_bodies(builder: InstanceBuilder, defaults: list[Default]) -> DeferredMembers:
    context, left = builder.context, DeferredMembers()
    for default in defaults:
        _give_all(builder, default.field, default.kind, default.value, default.scope)
    for sheet in sorted(builder.kinds.values(), key=lambda sheet: len(list(sheet.kind.lineage()))):
        kind = sheet.kind
        kind.face_down = kind.parent is not None and kind.parent.face_down
        for line, scope in sheet.lines:
            with context.attempt(line):
                _kind_line(builder, kind, line, scope, left)
    for sheet_ in builder.sheets.values():
        _read_thing(builder, sheet_, left)
    return left


def _give_all(
    builder: InstanceBuilder, field: Field, kind: Kind | None, value: Tokens, scope: Scope
) -> None:
    """`spans` is left for what the designer wrote in a thing itself."""
    words = {word.key for word in words_in(value)}
    personal = (
        "this" in words or words & builder.context.names.field_words or isinstance(value[0], Quoted)
    )
    with builder.context.attempt():
        if kind is None:
            set_initial_value(field, 0, value, scope)
        elif not (kind.things or personal or field.axis):
            scope.expect(value, field.type)
        for thing in kind.things if kind else ():
            if all(word.key != field.name for word, _ in builder.sheets[thing].bindings):
                set_initial_value(
                    field, thing.id, value, scope_of(builder, thing, scope) if personal else scope
                )
    if kind is not None:
        field.spans.clear()


def _kind_line(
    builder: InstanceBuilder, kind: Kind, line: Line, scope: Scope, left: DeferredMembers
) -> None:
    words = keys(line.head)
    if line.match(n.FaceDown):
        line.refuse_block()
        kind.face_down = True
    elif is_clause(line, n.Lint) or line.match(n.ReachedWhen) is not None:
        line.refuse_block()
        left.lints.append((kind, line, scope))
    elif line.begins(n.Supply):
        line.refuse_block()
        kind.supply = scope.whole_number(line.parse(n.Supply).number)
    elif (setting := _field_line(kind, line)) is not None:
        field, value, _ = setting
        _give_all(builder, field, kind, value, scope)
    elif line.begins(n.Back):
        _back(builder, kind, line, scope)
    elif (event := reactions.event_headed(scope, kind, words)) and line.has_block:
        left.rules.append((line, scope, partial(reactions.answer_all, kind, event, line, scope)))
    elif not describe_by(kind, line, scope):
        raise no_such_line(builder, kind, line, scope, None)


def _back(builder: InstanceBuilder, kind: Kind, line: Line, scope: Scope) -> None:
    """A back with holes in it may differ from thing to thing."""
    text = text_of(line, line.parse(n.Back))
    if not any("{" in piece.written for piece in text.pieces):
        for each in (kind, *below(kind)):
            later(text, scope, partial(setattr, each, "back"))
        for thing in kind.things:
            builder.context.agenda.postponed.append(partial(setattr, thing, "back", None))
        return
    for thing in kind.things:
        later(text, scope_of(builder, thing, scope), partial(setattr, thing, "back"))


def _field_line(kind: Kind, line: Line) -> tuple[Field, Tokens, Tokens | None] | None:
    """If the line gives a field its value: the field, that value, and any index in brackets."""
    if not line.opens and (named := line.match(n.FlagValue)):
        flag = field_called(kind, " ".join(keys(named.flag)))
        if flag is not None and isinstance(flag.type, YesNoType):
            line.refuse_block()
            return flag, (Word("no" if named.denied else "yes", span_of(line.run)),), None
    field = field_called(kind, line.first)
    said = line.match(n.FieldValue) if field else None
    if field is None or said is None or (field.flag and len(said.value) > 1):
        return None
    if said.value:
        line.refuse_block()
    elif len(said.body) != 1:
        return None
    index = said.indexed.part if said.indexed else None
    return field, said.value or said.body[0].run, (index,) if isinstance(index, Word) else index


def _read_thing(builder: InstanceBuilder, sheet: ThingSheet, left: DeferredMembers) -> None:
    thing, context = sheet.thing, builder.context
    if sheet.cells and sheet.declared:
        from rulewright.dsl.spreadsheets.import_cells import lines_of

        before, after = lines_of(builder, sheet)
        sheet.lines[:0] = [(line, sheet.scope) for line in before]
        sheet.lines += [(line, sheet.scope) for line in after]
        sheet.declared.body = [*before, *sheet.declared.body, *after]
    if not (sheet.lines or sheet.title or sheet.written):
        return
    scopes = {sheet.scope: scope_of(builder, thing, sheet.scope)}
    set_title(thing, sheet.title, scopes[sheet.scope])
    if sheet.written:
        form, holes = sheet.written
        for hole, run in zip(form.holes, holes, strict=True):
            with context.attempt():
                if field := field_called(thing.kind, hole.name.key):
                    set_initial_value(
                        field, thing.id, run, evolve(scopes[sheet.scope], subjects=())
                    )
        if form.wording:
            later(
                form.wording,
                scope_of(builder, thing, form.scope),
                partial(setattr, thing, "written"),
            )
    given: dict[tuple[Field, Scope], Line] = {}
    steps: list[tuple[Line, Scope]] = []
    for line, base in sheet.lines:
        scope = scopes.get(base) or scopes.setdefault(base, scope_of(builder, thing, base))
        with context.attempt(line):
            if (steps and steps[0][1] is scope) or not _thing_line(thing, line, scope, left, given):
                if reactions.event_headed(scope, thing.kind, ()) is None:
                    raise no_such_line(builder, thing.kind, line, scope, thing)
                steps.append((line, scope))
    for scope in scopes.values():
        own = [line for line, written_in in steps if written_in is scope]
        if own and (event := reactions.event_headed(scope, thing.kind, ())):
            answer = partial(reactions.answer, thing, event, own, thing.span, scope)
            left.rules.append((own[0], scope, answer))


def _thing_line(
    thing: Thing,
    line: Line,
    scope: Scope,
    left: DeferredMembers,
    given: dict[tuple[Field, Scope], Line],
) -> bool:
    words = keys(line.head)
    if words and line.has_block and (event := reactions.event_headed(scope, thing.kind, words)):
        if not line.body:
            raise CompileError("empty-block", Message("things.empty-block"), line.span)
        scope.context.refer(span_of(line.head), event)
        answer = partial(reactions.answer, thing, event, line.body, line.span, scope)
        left.rules.append((line, scope, answer))
    elif (setting := _field_line(thing.kind, line)) is not None:
        field, value, index = setting
        if (field, scope) in given and not index:
            related = [Related(given[field, scope].span, Message("declarations.first-given"))]
            raise CompileError(
                "duplicate-name",
                Message("things.given-twice", name=field.name),
                line.span,
                related=related,
            )
        given[field, scope] = line
        scope.context.refer(span_of(line.run if field.flag else line.run[:1]), field)
        set_initial_value(field, thing.id, value, scope, index)
    elif line.match(n.StartsIn) or line.match(n.StartsWith):
        line.refuse_block()
        left.starts.append((thing, line, scope))
    elif line.begins(n.Faces) and thing.kind.is_a(scope.context.kind("die")):
        line.refuse_block()
        left.faces[thing] = (line, scope)
    elif line.begins(n.Back):
        later(text_of(line, line.parse(n.Back)), scope, partial(setattr, thing, "back"))
    elif is_puzzle_line(thing, line, scope):
        left.puzzles.append((thing, line, scope))
    elif line.begins(n.CardNumber) and reactions.event_headed(scope, thing.kind, ()) is None:
        left.numbers.append((thing, line, scope))
    elif reactions.is_reaction(line, scope):
        left.rules.append((line, scope, partial(reactions.react, line, scope, thing)))
    else:
        return describe_by(thing, line, scope)
    return True
