"""Reading what an episode hands on, and declaring what it receives from the one that it follows.

Of an earlier episode only the `hand on` lines are read, for their names, titles and types.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.interpolation import as_typed
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.campaigns import HANDED, EarlierEpisode, Handed
from rulewright.dsl.program.entities import Field, Sentence
from rulewright.dsl.program.types import YES_NO, NumberType, ThingType, Type, YesNoType
from rulewright.dsl.resolve.collect import DeclarationIndex, ScopedDeclaration
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.fields import add_field
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.resolve.typenames import type_named
from rulewright.dsl.source.encoding import Unreadable
from rulewright.dsl.source.modules import Loader, Unit
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import parser
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.strings import language_code
from rulewright.dsl.syntax.tree import Number, Tokens, keys, span_of
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class _SheetLine:
    """A `hand on` line of an earlier episode, with the language of its file."""

    said: n.HandOn
    language: str


def declare_received(declarations: DeclarationIndex) -> None:
    """Of several `follows` lines, that of the highest module counts."""
    context, lines = declarations.context, declarations.of(n.Follows)
    for placed in lines[-1:]:
        # Without the earlier episode, each name that it hands on would be a further mistake.
        context.log.incomplete, was_incomplete = True, context.log.incomplete
        with context.attempt(placed.line):
            if twin := next((p for p in lines[:-1] if p.scope.layer is placed.scope.layer), None):
                related = [Related(twin.line.span, Message("declarations.first-given"))]
                problem = Message("campaigns.follows-twice")
                raise CompileError("campaign", problem, placed.line.span, related=related)
            _follow(placed)
            context.log.incomplete = was_incomplete


def _follow(placed: ScopedDeclaration[n.Follows]) -> None:
    scope, context, program = placed.scope, placed.scope.context, placed.scope.context.program
    units = _episode(context, placed.line, [program.root.path])
    root = units[-1]
    sheet = dict(_sheet(context, units, [program.root.path, root.path]))
    if not sheet:
        problem = Message("campaigns.hands-nothing-on", name=root.name)
        raise CompileError("campaign", problem, placed.line.span, Message("campaigns.form"))
    heading = root.heading.match(n.Heading) if root.heading else None
    title = (
        Sentence(as_typed(heading.title, _language(root))) if heading and heading.title else None
    )
    program.campaign.earlier = EarlierEpisode(
        root.name, title, root.path, placed.line.span, context.compiler_of(root.path)
    )
    for name, line in sheet.items():
        track = add_field(None, name, _received_type(line.said, placed), line.said.span, scope)
        track.title, track.derived = _title(line.said, line.language), True
        program.campaign.received.append(track)


def _episode(context: CheckContext, line: Line, later: list[Path]) -> list[Unit]:
    """The modules of the episode that a `follows` line names. It must not be a `later` one."""
    line.refuse_block()
    mistakes: list[Diagnostic] = []
    loader = Loader(context.project, mistakes)
    path = loader.named_by(line, n.Follows)
    if path in later:
        names = [file.name for file in (*later[later.index(path) :], path)]
        raise CompileError("cycle", Message("campaigns.circle", names=names), line.span)
    try:
        units = loader.load_game(path)
    except Unreadable as reason:
        raise CompileError("unreadable", reason.of(path.name), line.span) from None
    if errors := [found for found in mistakes if found.severity == "error"]:
        raise has_mistakes(path.stem, line.span, errors[0])
    return units


def has_mistakes(name: str, span: Span, first: Diagnostic) -> CompileError:
    """The error at a `follows` line whose episode cannot be read."""
    related = [Related(first.span, first.problem)]
    return CompileError("campaign", Message("campaigns.mistakes", name=name), span, related=related)


def _sheet(
    context: CheckContext, units: list[Unit], later: list[Path]
) -> Iterator[tuple[str, _SheetLine]]:
    """The lines of an episode's campaign sheet: those that it received, and then its own."""
    lines = [(line, unit) for unit in units for line in _declarations(unit.lines)]
    for line in [line for line, _ in lines if line.match(n.Follows)][-1:]:
        earlier = _episode(context, line, later)
        yield from _sheet(context, earlier, [*later, earlier[-1].path])
    for line, unit in lines:
        if line.names[:2] == ["hand", "on"] and not line.match(n.HandOnAlways):
            said = line.parse(n.HandOn)
            yield said.name.key, _SheetLine(said, _language(unit))


def _declarations(lines: Iterable[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        if line.begins(n.VariantDeclaration, n.ForPlayers, n.Chapter):
            yield from _declarations(line.body)


def _language(unit: Unit) -> str:
    stated = (said for line in unit.lines if (said := line.match(n.Language)))
    return next((language_code("".join(keys(said.code))) for said in stated), "en")


def _title(said: n.HandOn, language: str) -> Sentence:
    assert said.title is not None
    if any("{" in piece.written for piece in said.title.pieces):
        raise CompileError("campaign", Message("campaigns.title-has-hole"), said.title.span)
    return Sentence(as_typed(said.title, language))


def _received_type(said: n.HandOn, placed: ScopedDeclaration[n.Follows]) -> Type:
    written = parser.parse(said.type, n.TYPE) if said.value else None
    names = placed.scope.context.names
    if isinstance(written, n.KindType) and not names.kind(written.keyword, placed.scope.layer):
        problem = Message("campaigns.no-such-kind", name=said.name.key, kind=written.keyword)
        related = [Related(span_of(said.type), Message("common.it-is-here"))]
        hint = Message("campaigns.share-a-file")
        raise CompileError("campaign", problem, placed.line.span, hint, related=related)
    return _type(said, placed.scope)


def _type(said: n.HandOn, scope: Scope) -> Type:
    """A range is in figures, since the next episode reads it without this one's settings."""
    if not said.value:
        return YES_NO
    span, written = span_of(said.type), parser.parse(said.type, n.TYPE)
    is_range = (
        isinstance(written, n.RangeType) and _is_figure(written.low) and _is_figure(written.high)
    )
    if not (is_range or isinstance(written, n.YesOrNo | n.KindType)):
        raise CompileError(
            "campaign", Message("campaigns.bad-type"), span, Message("campaigns.form")
        )
    type_ = type_named(said.type, scope)
    if isinstance(type_, NumberType) and type_.high - type_.low >= limits.MOST_HANDED_VALUES:
        problem = Message("campaigns.range-too-wide", most=limits.MOST_HANDED_VALUES)
        raise CompileError("limit", problem, span)
    return type_


def _is_figure(run: Tokens) -> bool:
    return isinstance(run[-1], Number) and keys(run[:-1]) in ((), ("-",))


def read_handed(declarations: DeclarationIndex) -> None:
    """What was received is handed on in its turn, unless a line of that name takes its place."""
    context, campaign = declarations.context, declarations.context.program.campaign
    campaign.after_defeat = bool(declarations.of(n.HandOnAlways))
    sheet: dict[str, Handed] = {}
    firsts: dict[tuple[str, object], Span] = {}
    for track in campaign.received:
        copied = x.FieldValue(track, None, None, track.type)
        sheet[track.name] = evolve(_sheet_line(context, track, copied), passes_through=True)
    for placed in declarations.of(n.HandOn):
        said, scope = placed.declared, placed.scope
        with context.attempt(placed.line):
            placed.line.refuse_block()
            if (first := firsts.setdefault((said.name.key, scope.layer), said.span)) != said.span:
                related = [Related(first, Message("declarations.first-declared"))]
                problem = Message("declarations.twice", name=said.name.key)
                raise CompileError("duplicate-name", problem, said.span, related=related)
            sheet[said.name.key] = _handed(said, scope)
    campaign.handed = list(sheet.values())


def _handed(said: n.HandOn, scope: Scope) -> Handed:
    type_, run = _type(said, scope), said.value or said.type
    if not said.value and not any(isinstance(v.type, YesNoType) for v in scope.meanings(run)):
        problem = Message("campaigns.needs-type", name=said.name.key)
        raise CompileError("campaign", problem, span_of(run), Message("campaigns.form"))
    line = Field(name=said.name.key, span=said.span, home=scope.home, owner=None, type=type_)
    line.title = _title(said, scope.layer.module.language)
    return _sheet_line(scope.context, line, scope.expect(run, type_))


def _sheet_line(context: CheckContext, line: Field, value: x.Expression) -> Handed:
    """Its record has room for each value of `line`, and for one below them that means blank."""
    type_, texts = line.type, context.program.texts
    texts.append(line.title)
    low, high = (type_.low, type_.high) if isinstance(type_, NumberType) else (0, 1)
    high = type_.kind.ids.stop if isinstance(type_, ThingType) else high
    record = Field(
        name=line.name + HANDED,
        title=line.title,
        span=line.span,
        home=line.home,
        owner=None,
        type=NumberType(low - 1, high),
        default=low - 1,
        derived=True,
    )
    return Handed(record, type_, value, len(texts) - 1)
