"""Quoted text: the marks that may enclose it, its language labels, its escapes and its holes."""

import re
from collections.abc import Iterator

from rulewright import grammar
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

WORD = grammar.pattern("WORD")
STRING = grammar.pattern("STRING")
OPENING = '"“”„«'
LANGUAGE = grammar.pattern("LANGUAGE")
COMMON_LANGUAGES = ("fr", "en", "de", "es")
"""Labels that are taken for one even where the text after them has lost its marks."""
TEXT = rf"(?:{STRING})(?:\s*(?:{LANGUAGE}\s*)?(?:{STRING}))*"

_PIECE = re.compile(rf"(?:({LANGUAGE})\s*)?({STRING})")
_INSIDE = re.compile(r"\\(.)|(\{\{.*?\}\})|\{(?=[\w(])([^{}]*)(\}?)")
_ESCAPES = {"n": "\n", "\\": "\\", '"': '"', "{": "{", "}": "}"} | {q: q for q in "“”«»"}


@frozen
class Piece:
    """What stands between one pair of quotes. `span` takes in the quotes; `column` does not.

    Text that stands in a cell, or that the compiler wrote, has no `column` of its own.
    """

    language: str | None
    written: str
    span: Span
    column: int | None


@frozen
class Gap:
    """What stands between the braces of a hole."""

    written: str
    span: Span


def language_code(label: str) -> str:
    """`fr_ca` and `fr-CA` are one language."""
    language, *rest = label.replace("_", "-").split("-")
    return "-".join([language.lower(), *(p.upper() if len(p) < 4 else p.title() for p in rest)])


def quote_in_text(span: Span) -> CompileError:
    hint = Message("syntax.escape-quote")
    return CompileError("syntax", Message("syntax.quote-in-text"), span, hint)


def pieces(text: str, start: Span) -> tuple[Piece, ...]:
    found: list[Piece] = []
    for match in _PIECE.finditer(text):
        label, quoted = match.groups()
        offset = match.start(2)
        if label and text[: match.start()].endswith(' "'):
            raise quote_in_text(found[-1].span)
        breaks = text.count("\n", 0, offset)
        column = offset - text.rfind("\n", 0, offset) if breaks else start.column + offset
        span = Span(start.file, start.line + breaks, column, column + len(quoted))
        written, column = quoted[1:-1], column + 1
        if quoted[0] == "«":
            column += len(written) - len(written.lstrip())
            written = written.strip()
        found.append(Piece(label and language_code(label), written, span, column))
    return tuple(found)


def parts(piece: Piece) -> Iterator[str | Gap]:
    """A backslash before anything else, and whatever is in double braces, stay as they are."""
    done = 0
    for match in _INSIDE.finditer(piece.written):
        yield piece.written[done : match.start()]
        done = match.end()
        escaped, doubled, hole, closed = match.groups()
        if hole is None:
            yield doubled or _ESCAPES.get(escaped, match.group())
            continue
        span = piece.span
        if piece.column is not None:
            column = piece.column + match.start(3)
            span = Span(span.file, span.line, column, column + len(hole))
        if not closed:
            hint = Message("syntax.close-hole")
            raise CompileError("syntax", Message("syntax.unclosed-hole"), span, hint)
        yield Gap(hole, span)
    yield piece.written[done:]
