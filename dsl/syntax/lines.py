"""Layout: comments, continued lines and indentation, which make a file a tree of lines."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache

from attrs import Factory, define, evolve

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import Diagnostic
from rulewright.dsl.source import Span
from rulewright.dsl.syntax import quotes
from rulewright.dsl.syntax.parser import Written, parse_declaration, parse_run
from rulewright.dsl.syntax.tree import Declaration, Run

_CODE = re.compile(rf"(?:[^#{quotes.OPENING}]+|{quotes.STRING}|[{quotes.OPENING}].*)*")
_MARKS = re.compile(rf"{quotes.STRING}|[{quotes.OPENING}].*|[(\[{{}}\]):]")
_NAME = re.compile(r"[^\W\d]\w*")
_CONTINUES = re.compile(
    rf"(?:{quotes.LANGUAGE}\s*)?[{quotes.OPENING}]|(?:and|or|where|then)\b|[-+*/<>=)\],]"
)
_UNFINISHED = re.compile(r"(?:[-+*/<>=(\[,]|\s(?:and|or|where))$")


@define(eq=False, slots=False)
class Line:
    """One logical line, without its comments, and without the colon that `opens` a block."""

    written: Written
    opens: bool = False
    children: list[Line] = Factory(list)

    @cached_property
    def span(self) -> Span:
        first = self.written.text.lstrip("\n")
        line, first = len(self.written.text) - len(first) + 1, first.partition("\n")[0].rstrip()
        return self.written.span(line, len(first) - len(first.lstrip()) + 1, len(first.lstrip()))

    @cached_property
    def first(self) -> str:
        """The word that it begins with, known even if it cannot be parsed."""
        match = _NAME.match(self.written.text.lstrip())
        return match.group() if match else ""

    @cached_property
    def names(self) -> list[str]:
        """Its words outside quotes, known even if it cannot be parsed."""
        return _NAME.findall(re.sub(quotes.TEXT, " ", self.written.text))

    @cached_property
    def run(self) -> Run:
        return parse_run(self.written)

    @cached_property
    def head(self) -> Run:
        """What stands before its first colon."""
        return self.run if self._colon is None else parse_run(self._before_colon)

    @cached_property
    def declaration(self) -> Declaration:
        return parse_declaration(self._before_colon, "declaration")

    @cached_property
    def as_thing(self) -> Declaration:
        """Read with its first word as the name of a kind, whatever else that word may be."""
        return parse_declaration(self._before_colon, "thing")

    @cached_property
    def inline(self) -> Line | None:
        """What follows its first colon."""
        if self._colon is None:
            return None
        before, after = self.written.text[: self._colon + 1], self.written.text[self._colon + 1 :]
        text = re.sub(r"[^\n]", " ", before) + after
        return Line(evolve(self.written, text=text), self.opens, self.children)

    @property
    def body(self) -> list[Line]:
        return [self.inline] if self.inline else self.children

    @property
    def has_block(self) -> bool:
        return self.opens or self._colon is not None or bool(self.children)

    @cached_property
    def _colon(self) -> int | None:
        if ":" not in self.written.text:
            return None
        depth = 0
        for mark in _MARKS.finditer(self.written.text):
            depth += (mark.group() in "([{") - (mark.group() in ")]}")
            if mark.group() == ":" and depth == 0:
                return mark.start()
        return None

    @property
    def _before_colon(self) -> Written:
        if self._colon is None:
            return self.written
        return evolve(self.written, text=self.written.text[: self._colon])


def code_of(physical: str) -> str:
    """A physical line without its comment."""
    if "#" in physical and (match := _CODE.match(physical)):
        physical = match.group()
    return physical.rstrip()


@lru_cache(maxsize=64)
def layout(file: str, text: str) -> tuple[tuple[Line, ...], tuple[Diagnostic, ...]]:
    """The outermost lines. It never fails: a line that is out of step goes where it is nearest."""
    top: list[Line] = []
    mistakes: list[Diagnostic] = []
    open_lines: list[tuple[str, Line]] = []
    for number, physical in enumerate(text.split("\n"), 1):
        if len(physical) > limits.LONGEST_LINE:
            return (), (_too_long(file, number),)
        code = code_of(physical)
        if not code:
            continue
        stripped = code.lstrip()
        indent = re.sub(r"[^\t]", " ", code[: len(code) - len(stripped)])
        line = Line(Written(code, file, number))
        if open_lines and _continues(*open_lines[-1], indent, stripped):
            line = open_lines[-1][1]
            gap = "\n" * (number - line.written.number - line.written.text.count("\n"))
            line.written = evolve(line.written, text=line.written.text + gap + code)
            if len(line.written.text) > limits.LONGEST_LINE:
                return (), (_too_long(file, number),)
        else:
            mistakes += _close_blocks(open_lines, indent, Span(file, number, 1, len(indent) + 1))
            if len(open_lines) > limits.DEEPEST_BLOCKS:
                message = f"blocks are nested more than {limits.DEEPEST_BLOCKS} deep"
                return (), (Diagnostic("limit", message, line.span),)
            (open_lines[-1][1].children if open_lines else top).append(line)
            open_lines.append((indent, line))
        if code.endswith(":") and len(stripped) > 1:
            line.written, line.opens = evolve(line.written, text=line.written.text[:-1]), True
    return tuple(top), tuple(mistakes)


def _too_long(file: str, number: int) -> Diagnostic:
    message = f"this line is longer than {limits.LONGEST_LINE:,} characters"
    return Diagnostic("limit", message, Span(file, number, 1, 2))


def _continues(above: str, line: Line, indent: str, stripped: str) -> bool:
    if line.opens:
        return False
    if stripped[0] in ")]":
        return True
    deeper = len(indent) > len(above)
    return deeper and bool(_CONTINUES.match(stripped) or _UNFINISHED.search(line.written.text[-7:]))


def _close_blocks(open_lines: list[tuple[str, Line]], indent: str, span: Span) -> list[Diagnostic]:
    """Leaves open only the lines that one with this `indent` stands inside."""
    if not open_lines:
        return []
    above = open_lines[-1][0]
    mixed = not (indent.startswith(above) or above.startswith(indent))
    closed = None
    while open_lines and _width(open_lines[-1][0]) >= _width(indent):
        closed = open_lines.pop()[0]
    if mixed:
        message = "this line and the one above are indented with different characters"
        return [Diagnostic("indentation", message, span, hint="use either tabs or spaces")]
    if closed is not None and closed != indent:
        siblings = open_lines[-1][1].children if open_lines else []
        if any(sibling.span.column == span.end for sibling in siblings):
            return []
        message = "this line is not in line with any line above it"
        return [Diagnostic("indentation", message, span, hint="check its indentation")]
    return []


def _width(indent: str) -> int:
    return len(indent.expandtabs(4))
