"""Splitting a line into items: words, signs, numbers, texts, and what brackets and dots join."""

import re
import unicodedata
from itertools import pairwise
from typing import Any

from lark import Token, Tree, UnexpectedCharacters, UnexpectedToken

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, suggest
from rulewright.dsl.diagnostics.fixes import Delete, Insert
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import strings
from rulewright.dsl.syntax.item_trees import Lexeme, item_tree
from rulewright.dsl.syntax.tree import (
    Group,
    Hole,
    Item,
    Member,
    Number,
    Quoted,
    Tokens,
    Word,
    span_of,
    split,
)
from rulewright.dsl.value_classes import evolve, frozen

_LABELS = "|".join(strings.COMMON_LANGUAGES)
_RUNS_ON = re.compile(rf'(?<!\S)("[^"\s][^"]*) ({strings.LANGUAGE}) "(?=[^\s:,])')
_BARE_TRANSLATION = re.compile(rf'(?:(?<=[^\s"]") +|^ *)({_LABELS}) +([^\s{strings.OPENING}=+-]+)')
_QUOTE_INSIDE = re.compile(r'[^"]*(?:"[^"]*"[^"]*)??"[^"]* "\w')
_NEVER_OPENED = re.compile(r'[^"]*[^\s"]"(?=[\s:,]|$)')
_TYPED_FOR = {
    "'": '"', "‘": '"', "’": '"', "–": "-", "—": "-", "−": "-", "×": "*", "÷": "/", ";": ",",
    "≥": ">=", "≤": "<=", "≠": "!=", "&": "and", "|": "or", "!": "not", "%": "mod",
}  # fmt: skip


@frozen
class SourceFragment:
    """Text to parse, whose first character stands at column 1 of line `number`.

    Text from a spreadsheet has a `cell`, which is then the span of everything in it.
    """

    text: str
    file: str
    number: int
    cell: Span | None = None

    def span(self, line: int, column: int, length: int) -> Span:
        return self.cell or Span(self.file, self.number + line - 1, column, column + length)


def parse_run(written: SourceFragment) -> Tokens:
    return _run(_parse(written), written, 0)


def _parse(written: SourceFragment) -> Tree[Lexeme]:
    try:
        return item_tree(written.text)
    except UnexpectedCharacters as error:
        span, at = written.span(error.line, error.column, 1), error.pos_in_stream or 0
        stray = _stray_character(error.char, span)
        if dice := re.match(r"([0-9]+)(d[0-9]+)", written.text[at:]):
            hint = Message("syntax.declare-die", die=dice[2], count=dice[1])
            stray = CompileError("syntax", Message("syntax.number-touches-die"), span, hint)
        if at and re.match(r"\w['’]s\b", written.text[at - 1 :]):
            stray = CompileError("syntax", Message("syntax.possessive"), span)
    except UnexpectedToken as error:
        stray = _stray_token(error.token, written)
    raise lost_quote(written) or stray


def lost_quote(written: SourceFragment) -> CompileError | None:
    """With one mark lost, the parser stumbles far from the place, over what was meant as text."""
    for number, text in enumerate(written.text.split("\n"), 1):
        bare = re.sub(strings.STRING, lambda found: '"'.ljust(len(found[0]) - 1, ".") + '"', text)
        is_odd = re.sub(r"\\.", "", text).count('"') % 2 and bare.count('"') % 2
        if is_odd and (found := _RUNS_ON.search(text)):
            hint = Message("syntax.close-before", word=found[2])
            span = written.span(number, found.start(1) + 1, len(found[1]))
            return CompileError("unclosed-text", Message("syntax.unclosed-text"), span, hint)
        if not is_odd and (found := _QUOTE_INSIDE.match(text)):
            return strings.quote_in_text(written.span(number, found.end() - 1, 1))
        if found := _BARE_TRANSLATION.search(text if is_odd else bare):
            span = written.span(number, found.start(2) + 1, len(found[2]))
            return unquoted_translation(found[1], span)
        if is_odd and (found := _NEVER_OPENED.match(text)):
            span = written.span(number, found.end(), 1)
            message = Message("syntax.unopened-text")
            return CompileError("unclosed-text", message, span, Message("syntax.add-quote"))
        if is_odd:
            return _stray_character('"', written.span(number, bare.rindex('"') + 1, 1))
    return None


def unquoted_translation(label: str, span: Span) -> CompileError:
    message = Message("syntax.unquoted-translation", language=label)
    return CompileError(
        "unclosed-text", message, span, Message("syntax.quote-translation", language=label)
    )


def _stray_character(character: str, span: Span) -> CompileError:
    if character in strings.OPENING:
        hint = Message("syntax.close-text")
        return CompileError("unclosed-text", Message("syntax.unclosed-text"), span, hint)
    if character.isdigit():
        return CompileError(
            "syntax", Message("syntax.digit-begins-name"), span, Message("syntax.space-missing")
        )
    if not character.isprintable():
        name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
        return CompileError(
            "syntax",
            Message("syntax.invisible-character", character=name),
            span,
            Message("syntax.delete-it", Delete()),
        )
    better = _TYPED_FOR.get(character)
    hint = suggest(better) if better else Message("syntax.quote-text")
    return CompileError("syntax", Message("syntax.stray-character", typed=character), span, hint)


def _stray_token(token: Token, written: SourceFragment) -> CompileError:
    if token.type != "$END":
        span = written.span(token.line or 1, token.column or 1, len(token.partition("\n")[0]))
        before = re.sub(strings.STRING, "", written.text[: token.start_pos])
        if before.count("{") > before.count("}"):
            inside = len(before.rpartition("{")[2])
            span = written.cell or evolve(span, column=max(1, span.column - inside))
            return CompileError("syntax", Message("syntax.form-of-hole"), span)
        if token.type == "TEXT":
            return CompileError("syntax", Message("syntax.stray-text"), span)
        return CompileError("syntax", Message("syntax.stray-word", typed=str(token)), span)
    lines = written.text.rstrip().split("\n")
    span = written.span(len(lines), len(lines[-1]) + 1, 1)
    for opening, closing in ("()", "[]", "{}"):
        if written.text.count(opening) > written.text.count(closing):
            return CompileError(
                "syntax",
                Message("syntax.unclosed-bracket", bracket=opening),
                span,
                Message("syntax.close-bracket", Insert(closing), bracket=closing),
            )
    return CompileError("syntax", Message("syntax.stops-too-soon"), span)


def _run(tree: Tree[Lexeme], written: SourceFragment, depth: int) -> Tokens:
    run = tuple([_item(child, written, depth) for child in tree.children])
    if len(run) > limits.MOST_WORDS_BETWEEN_COMMAS:
        _check_length(run)
    for text, label in pairwise(run):
        if label.key in strings.COMMON_LANGUAGES and isinstance(text, Quoted):
            raise unquoted_translation(label.key, label.span)
    return run


def _check_length(run: Tokens) -> None:
    most, between = limits.MOST_WORDS, limits.MOST_WORDS_BETWEEN_COMMAS
    if len(run) > most or max(map(len, split(run, ","))) > between:
        message = Message("syntax.too-many-words", most=most, between=between)
        raise CompileError("limit", message, run[0].span, Message("syntax.name-parts"))


def _item(node: Any, written: SourceFragment, depth: int) -> Item:
    if not isinstance(node, Tree):
        return _leaf(node, written)
    if depth >= limits.DEEPEST_BRACKETS:
        message = Message("syntax.brackets-too-deep", most=limits.DEEPEST_BRACKETS)
        raise CompileError("limit", message, written.span(1, 1, len(written.text.split("\n")[0])))
    parts: list[Any] = node.children
    if node.data in ("member", "indexed"):
        base, part = _item(parts[0], written, depth + 1), parts[1]
        if node.data == "member":
            name = _word(part, written)
            return Member(base, name, base.span.to(name.span))
        index = _run(part, written, depth + 1)
        return Member(base, index, base.span.to(_enclosing(index, written)))
    if node.data == "brackets":
        run = _run(parts[0], written, depth + 1)
        return Group(run, _enclosing(run, written))
    name = _word(parts[0], written)
    type_ = _run(parts[1], written, depth + 1) if parts[1:] else ()
    return Hole(name, type_, _enclosing((name, *type_), written))


def _enclosing(run: Tokens, written: SourceFragment) -> Span:
    inner = span_of(run)
    return written.cell or Span(inner.file, inner.line, max(1, inner.column - 1), inner.end + 1)


def _leaf(token: Lexeme, written: SourceFragment) -> Item:
    if token.type == "TEXT":
        return _quoted(token, written)
    word = _word(token, written)
    if token.type not in ("NUMBER", "DECIMAL"):
        return word
    if len(word.key) > 20 or float(word.key) > limits.LARGEST_NUMBER:
        message = Message("syntax.number-too-large", most=limits.LARGEST_NUMBER)
        raise CompileError("limit", message, word.span)
    return Number(int(word.key) if token.type == "NUMBER" else float(word.key), word.span)


def _word(token: Lexeme, written: SourceFragment) -> Word:
    return Word(token.value, written.span(token.line, token.column, len(token.value)))


def _quoted(token: Lexeme, written: SourceFragment) -> Quoted:
    found = strings.pieces(token.value, _word(token, written).span)
    if written.cell:
        found = tuple(evolve(piece, span=written.cell, column=None) for piece in found)
    return Quoted(found, found[0].span)
