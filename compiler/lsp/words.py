"""The names in a file, found from its layout alone, so that a line with a mistake has them too."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import strings
from rulewright.dsl.syntax.layout import Line, layout
from rulewright.dsl.value_classes import frozen

NAME = strings.WORD

_TOKEN = re.compile(
    rf"(?P<text>(?:^\s*{strings.LANGUAGE}\s*)?(?:{strings.TEXT}|[{strings.OPENING}].*))"
    rf"|{NAME}|\w+|\S"
)
_HOLE = re.compile(r"\\.|\{\{.*?\}\}|\{(?=[\w(])([^{}:]*)")


@frozen(eq=False)
class Token:
    """`before` and `after` are the words or signs beside it. `lines` leads down to its own."""

    word: str
    span: Span
    before: str
    after: str
    in_text: bool
    lines: tuple[Line, ...]

    @property
    def is_first(self) -> bool:
        return not (self.before or self.in_text)


@lru_cache(maxsize=128)
def tokens_of(file: str, text: str) -> tuple[Token, ...]:
    """Those in the holes of its texts too."""
    chains = nested(layout(file, text)[0])
    return tuple(token for lines in chains for token in _tokens(lines))


def nested(lines: Iterable[Line], around: tuple[Line, ...] = ()) -> Iterator[tuple[Line, ...]]:
    """Each line, after those that it stands in."""
    for line in lines:
        yield (*around, line)
        yield from nested(line.children, (*around, line))


def lines_at(file: str, text: str, number: int) -> tuple[Line, ...]:
    """The last line that begins at or above this one, after those that it stands in."""
    found: tuple[Line, ...] = ()
    lines: Iterable[Line] = layout(file, text)[0]
    while above := [line for line in lines if line.written.number <= number]:
        found, lines = (*found, above[-1]), above[-1].children
    return found


def _tokens(lines: tuple[Line, ...]) -> Iterator[Token]:
    written = lines[-1].written
    text = written.text

    def among(start: int, stop: int, in_text: bool) -> Iterator[Token]:
        found = list(_TOKEN.finditer(text, start, stop))
        keys = ["", *('"' if match["text"] else match.group() for match in found), ""]
        for place, match in enumerate(found):
            if match["text"]:
                for hole in _HOLE.finditer(text, *match.span()) if not in_text else ():
                    yield from among(*hole.span(1), True) if hole[1] else ()
            elif match.group().isidentifier():
                at = match.start()
                line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
                span = written.span(line, column, len(match.group()))
                yield Token(match.group(), span, keys[place], keys[place + 2], in_text, lines)

    return among(0, len(text), False)
