"""Interpolation: checks the holes of a text, such as `{n}` and `{the card}`."""

import re
from collections.abc import Callable, Iterable
from typing import get_args

from rulewright.dsl.diagnostics.diagnostic import CompileError, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.match_failure import MatchFailure
from rulewright.dsl.elaborate.patterns import fits
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Field, Kind, Sentence
from rulewright.dsl.program.text import Form, Slot, Text, Version
from rulewright.dsl.program.types import TEXT, ListType, ThingType
from rulewright.dsl.resolve.icon_files import icon_file
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.stack_room import with_room
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import strings
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.strings import Gap, Piece
from rulewright.dsl.syntax.tokenizer import SourceFragment, parse_run
from rulewright.dsl.syntax.tree import Quoted, Tokens, Word, keys, name_in
from rulewright.dsl.value_classes import evolve

_WORDING = re.compile(rf"(?:{strings.LANGUAGE}\s*)?[{strings.OPENING}]")
_FORMS: dict[str, Form] = {form: form for form in get_args(Form)}


def wording(pieces: Iterable[Piece], scope: Scope) -> x.Wording:
    """A piece with no label goes on from the one before it."""
    values: list[x.Expression] = []
    versions: dict[str, Version] = {}
    language = scope.layer.module.language
    for piece in pieces:
        if piece.language in versions:
            message = Message("expressions.language-twice", language=piece.language)
            raise CompileError("duplicate-language", message, piece.span)
        language = piece.language or language
        parts: list[str | Slot] = [
            _slot(part, piece, scope, values) if isinstance(part, Gap) else part
            for part in strings.parts(piece)
        ]
        written, span = piece.written, piece.span
        if before := versions.get(language):
            parts = [*before.parts, " ", *parts]
            written, span = f"{before.written} {written}", before.span
        versions[language] = Version(language, _joined(parts), written, span)
    return x.Wording(Text(tuple(versions.values())), tuple(values))


def wording_lines(lines: list[Line], scope: Scope) -> tuple[list[Piece], list[Line]]:
    """The lines such as `"…"` and `fr "…"` that a body begins with, and the rest of the body."""
    pieces: list[Piece] = []
    for count, line in enumerate(lines):
        if not _WORDING.match(line.written.text.lstrip()):
            return pieces, lines[count:]
        with scope.context.attempt():
            if (said := line.match(n.Wording)) is None or not all(keys(said.code)):
                return pieces, lines[count:]
            text = said.text
            language = strings.language_code("".join(keys(said.code))) if said.code else None
            pieces += [evolve(text.pieces[0], language=language), *text.pieces[1:]]
            line.refuse_block()
    return pieces, []


def sentence(quoted: Quoted, scope: Scope) -> Sentence:
    """A text whose holes are filled before play."""
    worded = wording(quoted.pieces, scope)
    if not worded.values:
        return Sentence(worded.text)
    with scope.context.before_play(quoted.span) as constants:
        return constants.sentence(worded, {})


def later(quoted: Quoted, scope: Scope, keep: Callable[[Sentence], object]) -> None:
    """Hands `keep` the sentence, once everything that its holes could name is known."""
    scope.context.agenda.postponed.append(lambda: keep(sentence(quoted, scope)))


def text_value(quoted: Quoted, scope: Scope) -> x.Literal:
    texts = scope.context.program.texts
    index = len(texts)
    texts.append(Sentence(as_typed(quoted, scope.layer.module.language)))
    agenda = scope.context.agenda
    agenda.texts[index] = with_room(lambda: texts.__setitem__(index, sentence(quoted, scope)))
    agenda.postponed.append(lambda: agenda.fill_text(index))
    return x.Literal(index, TEXT)


def as_typed(quoted: Quoted, language: str) -> Text:
    """With no holes: braces are only braces."""
    versions: dict[str, Version] = {}
    for piece in quoted.pieces:
        language, written, span = piece.language or language, piece.written, piece.span
        if before := versions.get(language):
            written, span = f"{before.written} {written}", before.span
        versions[language] = Version(language, (written,), written, span)
    return Text(tuple(versions.values()))


def _joined(parts: list[str | Slot]) -> tuple[str | Slot, ...]:
    joined: list[str | Slot] = []
    for part in parts:
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] += part
        elif part:
            joined.append(part)
    return tuple(joined)


def _slot(gap: Gap, piece: Piece, scope: Scope, values: list[x.Expression]) -> Slot:
    def number_of(value: x.Expression) -> int:
        scope.context.note(run, value)
        if value not in values:
            values.append(value)
        return values.index(value)

    source, colon, endings = gap.written.partition(":")
    cell = piece.span if piece.column is None else None
    if source.isidentifier():
        run: Tokens = (Word(source, cell or gap.span),)
    else:
        padded = " " * (gap.span.column - 1) + source
        run = parse_run(SourceFragment(padded, gap.span.file, gap.span.line, cell))
    if colon:
        choices = tuple(re.sub(r"^\s", "", endings).split("|"))
        if len(choices) < 2:
            hint = Message("expressions.form-of-plural")
            raise CompileError("syntax", Message("expressions.bad-plural"), gap.span, hint)
        return Slot(number_of(_spoken(run, scope)), "agreement", endings=choices)
    match next(fits("text_hole", run)):
        case "amount", (count, of) if count[0].key != "of":
            return Slot(number_of(scope.number(count)), "amount", number_of(_named(of, scope)))
        case "name", (named,):
            return Slot(number_of(_named(named, scope)))
        case "icon", (named,):
            return Slot(number_of(_pictured(named, scope)), "icon")
        case form, (named,) if form:
            return Slot(number_of(_named(named, scope)), _FORMS[form])
    return Slot(number_of(_spoken(run, scope)))


def _spoken(run: Tokens, scope: Scope) -> x.Expression:
    """Its value or, if it has none, the kind or field of that name."""
    try:
        return scope.meanings(run)[0]
    except MatchFailure:
        if mentioned := _mention(run, scope):
            return mentioned
        raise


def _named(run: Tokens, scope: Scope) -> x.Expression:
    """What has the title or icon: a track or a field, and not the number in it."""
    found = scope.readings(run)[0]
    if found and run[0].key in scope.names:
        return found[0]
    for value in found:
        item = value.type.item if isinstance(value.type, ListType) else value.type
        if isinstance(value, x.FieldValue) and not isinstance(item, ThingType):
            return x.Mention(value.field)
        if isinstance(value, x.AllOf):
            return x.Mention(value.kind)
        if isinstance(item, ThingType):
            return value
    if mentioned := _mention(run, scope):
        return mentioned
    try:
        return scope.meanings(run)[0]
    except MatchFailure as failure:
        error = failure.explain()
    fields = (field.name for kind in scope.context.program.kinds for field in kind.fields)
    kinds = (kind.name for kind in scope.context.program.kinds)
    hint = error.diagnostic.hint or did_you_mean(" ".join(keys(run)), [*fields, *kinds])
    error.diagnostic = evolve(error.diagnostic, hint=hint)
    raise error


def _pictured(run: Tokens, scope: Scope) -> x.Expression:
    """What has the icon. A file of the folder `icons` needs nothing that it is the icon of."""
    try:
        return _named(run, scope)
    except CompileError as unknown:
        if (word := name_in(run)) is None:
            raise
        try:
            file = icon_file(word, scope)
        except CompileError:
            raise unknown from None
    home = scope.layer.home
    return x.Mention(
        Field(name=word.key, span=word.span, home=home, owner=None, type=TEXT, icon=file)
    )


def _mention(run: Tokens, scope: Scope) -> x.Mention | None:
    word = name_in(run)
    for named in scope.context.names.find(word.key, scope.layer) if word else ():
        if isinstance(named, Kind | Field):
            return x.Mention(named)
    name = " ".join(item.key for item in run)
    fields = (field for kind in scope.context.program.kinds for field in kind.fields)
    called = sorted((field for field in fields if field.name == name), key=lambda f: not f.title)
    return x.Mention(called[0]) if called else None
