"""The lines that anything with a name may have: titles, pictures, prose and hints."""

from collections.abc import Iterable
from pathlib import Path
from typing import assert_never

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.interpolation import as_typed, later
from rulewright.dsl.program.entities import Entity, Hint, PictureLayer, Sentence
from rulewright.dsl.program.text import Text
from rulewright.dsl.resolve.icon_files import icon_file
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.parser import first_words
from rulewright.dsl.syntax.rules import keywords
from rulewright.dsl.syntax.strings import language_code
from rulewright.dsl.syntax.tree import (
    Member,
    Number,
    Quoted,
    Tokens,
    Word,
    shown,
    span_of,
)

_PICTURES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp")


def describing_words() -> list[str]:
    return sorted(first_words(n.DESCRIPTION))


def name_of(declared: n.Declaration) -> Word:
    if declared.name is None:
        hint = Message("declarations.form-of-name", word=declared.keyword)
        raise CompileError(
            "syntax", Message("declarations.no-name", word=declared.keyword), declared.span, hint
        )
    return declared.name


def set_title(entity: Entity, title: Quoted | None, scope: Scope) -> None:
    if title is not None:
        entity.title = Sentence(as_typed(title, scope.layer.module.language))
        later(title, scope, lambda filled: setattr(entity, "title", filled))


def text_of(line: Line, said: n.TextLine) -> Quoted:
    """The text of a line such as `back "…"`, even after a colon or on the line below."""
    if said.text or line.inline:
        line.refuse_block()
    match said.text or [inner.run for inner in said.body]:
        case (Quoted() as text) | [(Quoted() as text,)]:
            return text
    message = Message("declarations.takes-one-text", word=line.first)
    raise CompileError(
        "syntax", message, line.span, Message("declarations.form-of-text", word=line.first)
    )


def describe(
    entity: Entity, lines: Iterable[Line], scope: Scope, strict: bool = True
) -> list[Line]:
    """Gives back the lines that are about something else. If `strict`, those are mistakes."""
    others = []
    for line in lines:
        with scope.context.attempt(line):
            if describe_by(entity, line, scope):
                continue
            if strict:
                hint = did_you_mean(line.first, describing_words())
                hint = hint or Message("declarations.to-the-margin")
                raise CompileError(
                    "syntax", Message("declarations.meaningless-line"), line.span, hint
                )
            others.append(line)
    return others


def describe_by(entity: Entity, line: Line, scope: Scope) -> bool:
    """Whether `line` was such a line. A text alone is a paragraph."""
    is_bare_text = not line.first and line.match(n.Paragraph) is not None
    if not (is_bare_text or line.begins(n.DESCRIPTION)):
        return False
    match said := line.parse(n.DESCRIPTION):
        case n.TitleLine():
            set_title(entity, text_of(line, said), scope)
        case n.PluralLine():
            later(text_of(line, said), scope, lambda filled: setattr(entity, "plural", filled))
        case n.Paragraph():
            later(text_of(line, said), scope, entity.prose.append)
        case n.GenderLine():
            entity.genders.update(_genders(said, scope))
        case n.IconLine():
            entity.icon = (
                icon_file(said.icon, scope) if said.icon else _file(text_of(line, said), scope)
            )
        case n.Picture():
            _add_picture(entity, text_of(line, said), scope)
        case n.Hint():
            entity.hints += hints(said, scope)
        case _:
            assert_never(said)
    if len(line.head) > 1 or line.inline or not line.first:
        line.refuse_block()
    return True


def _genders(said: n.GenderLine, scope: Scope) -> dict[str, str]:
    language, found = scope.layer.module.language, {}
    form = Message("declarations.form-of-gender")
    for each in said.genderings:
        if (code := each.language_code) and not (code.key.isalpha() and len(code.key) <= 3):
            hint = did_you_mean(code.key, keywords("gender")) or form
            raise CompileError("syntax", Message("declarations.bad-gender"), code.span, hint)
        language = language_code(code.key) if code else language
        if each.gender:
            found[language] = each.gender
    if not found:
        raise CompileError("syntax", Message("declarations.no-gender"), span_of(said.run), form)
    return found


def _add_picture(entity: Entity, quoted: Quoted, scope: Scope) -> None:
    """It lies over the pictures that the same module gave, and replaces those of another."""
    home, context = scope.layer.home, scope.context
    try:
        layer = PictureLayer(_file(quoted, scope), home)
    except CompileError as error:
        found, file = (
            error.diagnostic,
            context.project.locate(quoted.pieces[0].written, quoted.span),
        )
        if found.code != "missing-file" or file.suffix.lower() not in _PICTURES:
            raise
        layer = PictureLayer(file, home, exists=False)
        problem = Message("card_looks.not-drawn", name=quoted.pieces[0].written)
        warning = Diagnostic("missing-picture", problem, quoted.span, "warning", found.hint)
        if warning not in context.log.findings:
            context.log.findings.append(warning)
    entity.layers = (*(under for under in entity.layers if under.home == home), layer)


def _file(quoted: Quoted, scope: Scope) -> Path:
    path = scope.context.project.find(quoted.pieces[0].written, quoted.span)
    if path.suffix.lower() not in _PICTURES:
        message = Message("declarations.picture-format", names=list(_PICTURES))
        raise CompileError("unreadable", message, quoted.span)
    if path.stat().st_size > limits.LARGEST_PICTURE:
        message = Message("declarations.picture-too-large", most=limits.LARGEST_PICTURE // 1000000)
        raise CompileError("limit", message, quoted.span)
    return path


def hints(said: n.Hint, scope: Scope) -> list[Hint]:
    """`print …` is one hint, and `print:` with a block is one for each line."""
    word = said.keyword
    runs = [said.hint_words] if said.hint_words else [inner.run for inner in said.body]
    if not runs:
        raise CompileError("syntax", Message("declarations.empty-hint", word=word), said.span)
    return [
        Hint(
            "look" if word == "look" else "print" if word == "print" else "check",
            _hint_words(run, scope),
            span_of(run),
        )
        for run in runs
    ]


def _hint_words(run: Tokens, scope: Scope) -> tuple[str | int | float | Text, ...]:
    found: list[str | int | float | Text] = []
    for item in run:
        match item:
            case Number(value=value) if found[-1:] == ["-"]:
                found[-1] = -value
            case Number(value=value):
                found.append(value)
            case Quoted():
                found.append(as_typed(item, scope.layer.module.language))
            case Word() | Member():
                found.append(item.key or shown((item,)))
            case _:
                raise CompileError("syntax", Message("declarations.hint-parts"), item.span)
    return tuple(found)
