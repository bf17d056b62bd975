"""The parse tree of a line's items, as Lark gives it, in a fraction of Lark's time.

One regular expression, made of the grammar's terminals, finds the tokens. Lines that have the same
terminals in the same order share one parse. A line with a mistake is left to Lark, which says where
the mistake is.
"""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple, cast

from lark import Token, Tree, UnexpectedToken

from rulewright.dsl.syntax.rules import tables

_WHOLE_ITEMS = frozenset(("WORD", "NUMBER", "DECIMAL", "TEXT", "SIGN"))
_SIGN, _COLON, _STRAY = "SIGN", "COLON", "STRAY"
_LONGEST_SHARED = 200
"""A longer line shares its shape with no other, and may nest too deeply to be copied."""


class Lexeme(NamedTuple):
    """As much of Lark's `Token` as is read, which takes a fifth of the time to make."""

    type: str
    value: str
    line: int
    column: int


@lru_cache(maxsize=4096)
def item_tree(text: str) -> Tree[Any]:
    """The same as `tables().items.parse(text)`, and with the same exceptions."""
    tokens = _tokens(text)
    terminals = tuple([token.type for token in tokens])
    if tokens and _WHOLE_ITEMS.issuperset(terminals):
        return Tree("run", [*tokens])
    if len(tokens) > _LONGEST_SHARED:
        return tables().items.parse(text)
    shape = _shape(terminals, tuple([at for at, token in enumerate(tokens) if token.value == ":"]))
    return tables().items.parse(text) if shape is None else _filled(shape, tokens)


@cache
def _scanner() -> re.Pattern[str]:
    """A colon is always found as a sign. Only the parser can tell where it is a hole's own."""
    parser = tables().items
    terminals = (t for t in parser.terminals if t.name not in (*parser.lexer_conf.ignore, _COLON))
    ordered = sorted(terminals, key=lambda terminal: -terminal.priority)
    groups = (f"(?P<{terminal.name}>{terminal.pattern.to_regexp()})" for terminal in ordered)
    return re.compile("|".join((*groups, rf"(?P<{_STRAY}>\S)")))


def _tokens(text: str) -> list[Lexeme]:
    tokens, line, line_start, line_end = [], 1, 0, text.find("\n")
    for found in _scanner().finditer(text):
        start = found.start()
        while 0 <= line_end < start:
            line, line_start, line_end = line + 1, line_end + 1, text.find("\n", line_end + 1)
        tokens.append(Lexeme(found.lastgroup or "", found[0], line, start - line_start + 1))
    return tokens


@lru_cache(maxsize=4096)
def _shape(terminals: tuple[str, ...], colons: tuple[int, ...]) -> Tree[Token] | None:
    """The tree of those terminals, in which each token's `start_pos` is its place among them."""
    parser: Any = tables().items.parse_interactive()
    try:
        for place, terminal in enumerate(terminals):
            is_of_hole = place in colons and _SIGN not in parser.choices()
            parser.feed_token(Token(_COLON if is_of_hole else terminal, "", place))
        return cast("Tree[Token]", parser.feed_token(Token("$END", "")))
    except UnexpectedToken:
        return None


def _filled(shape: Tree[Token], tokens: list[Lexeme]) -> Tree[Lexeme]:
    return Tree(
        shape.data,
        [
            _filled(child, tokens) if isinstance(child, Tree) else tokens[child.start_pos or 0]
            for child in shape.children
        ],
    )
