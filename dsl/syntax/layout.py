"""Layout: comments, continued lines and indentation, which make a file a tree of lines."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any, Generic, TypeVar, cast

from attrs import Factory, define

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.fixes import Delete, Reindent
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import parser, strings, syntax_errors
from rulewright.dsl.syntax.nodes import OneOf
from rulewright.dsl.syntax.rules import Rule
from rulewright.dsl.syntax.tokenizer import (
    SourceFragment,
    lost_quote,
    parse_run,
    unquoted_translation,
)
from rulewright.dsl.syntax.tree import Tokens, cut
from rulewright.dsl.value_classes import evolve, frozen

T = TypeVar("T")

_CODE = re.compile(rf"(?:[^#{strings.OPENING}]+|{strings.STRING}|[{strings.OPENING}].*)*")
_MARKS = re.compile(rf"{strings.STRING}|[{strings.OPENING}].*|[(\[{{}}\]):]")
_NOT_A_TAB = re.compile(r"[^\t ]")
_NAME = re.compile(strings.WORD)
_CONTINUES = re.compile(
    rf"(?:{strings.LANGUAGE}\s*)?[{strings.OPENING}]|(?:and|or|where)\b|[-+*/<>=)\],]"
)
_UNFINISHED = re.compile(r"(?:[-+*/<>=(\[,]|\s(?:and|or|where))$")


class _once(Generic[T]):
    """`functools.cached_property` without its lock, which in Python 3.11 costs more than most of
    these take to work out."""

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out, self._name = work_out, work_out.__name__

    def __get__(self, line: Line, owner: type) -> T:
        found = line.__dict__[self._name] = self._work_out(line)
        return found


@define(eq=False, slots=False)
class Line:
    """One logical line, without its comments, and without the colon that `opens` a block."""

    written: SourceFragment
    opens: bool = False
    children: list[Line] = Factory(list)

    @_once
    def span(self) -> Span:
        first = self.written.text.lstrip("\n")
        line, first = len(self.written.text) - len(first) + 1, first.partition("\n")[0].rstrip()
        return self.written.span(line, len(first) - len(first.lstrip()) + 1, len(first.lstrip()))

    @_once
    def first(self) -> str:
        """The word that it begins with, known even if it cannot be parsed."""
        match = _NAME.match(self.written.text.lstrip())
        return match.group() if match else ""

    @_once
    def names(self) -> list[str]:
        """Its words outside quotes, known even if it cannot be parsed."""
        return _NAME.findall(re.sub(strings.TEXT, " ", self.written.text))

    @_once
    def run(self) -> Tokens:
        return parse_run(self.written)

    @_once
    def head(self) -> Tokens:
        """What stands before its first colon."""
        if self._colon is None:
            return self.run
        with suppress(CompileError):
            if head := cut(self.run, ":")[0]:
                return head
        return parse_run(evolve(self.written, text=self.written.text[: self._colon]))

    def begins(self, *rules: Rule) -> bool:
        """Whether its first word is a keyword with which one of those rules may begin."""
        return self.first in parser.first_words(*rules)

    def match(self, rule: type[T] | OneOf[T]) -> T | None:
        """Its syntax tree by that rule of the grammar, if it has one."""
        return self._parsed(rule, False)

    def parse(self, rule: type[T] | OneOf[T], problem: Message | None = None) -> T:
        """Like `match`, where nothing else may stand. A keyword at its start is never a name.

        `problem` is what to say if it does not fit, in place of naming the item that does not.
        """
        if (node := self._parsed(rule, True)) is None:
            raise syntax_errors.misfit(self, rule, problem)
        return node

    @_once
    def _nodes(self) -> dict[tuple[Rule, bool], Any]:
        """A game is compiled once for each set-up, and its lines are parsed only once."""
        return {}

    def _parsed(self, rule: type[T] | OneOf[T], strictly: bool) -> T | None:
        if (rule, strictly) not in self._nodes:
            self._nodes[rule, strictly] = self._parse_anew(rule, strictly)
        return cast("T | None", self._nodes[rule, strictly])

    def _parse_anew(self, rule: type[T] | OneOf[T], strictly: bool) -> T | None:
        colon = None if self._colon is None else len(self.head)
        try:
            run = self.run
        except CompileError:
            # What is wrong after the colon may be in a block, and is then told when that is read.
            node = parser.parse(self.head, rule, self.body, self.body, None, strictly)
            if not getattr(node, "body", None):
                raise
            return node
        return parser.parse(run, rule, self.body, self.children, colon, strictly)

    @_once
    def inline(self) -> Line | None:
        """What follows its first colon."""
        if self._colon is None:
            return None
        before, after = self.written.text[: self._colon + 1], self.written.text[self._colon + 1 :]
        text = "\n".join([" " * len(part) for part in before.split("\n")]) + after
        return Line(evolve(self.written, text=text), self.opens, self.children)

    @property
    def after_first(self) -> Line:
        """What follows its first word, as a line of its own."""
        text = self.written.text.replace(self.first, " " * len(self.first), 1)
        return Line(evolve(self.written, text=text), self.opens, self.children)

    @property
    def body(self) -> list[Line]:
        return [self.inline] if self.inline else self.children

    @property
    def has_block(self) -> bool:
        return self.opens or self._colon is not None or bool(self.children)

    @property
    def last_number(self) -> int:
        """Of the last line of the file that it takes up, its block included."""
        own = self.written.number + self.written.text.count("\n")
        return self.children[-1].last_number if self.children else own

    def refuse_block(self) -> None:
        if self.children and self.children[0].first in strings.COMMON_LANGUAGES:
            raise unquoted_translation(self.children[0].first, self.children[0].span)
        if self.children:
            message = Message("syntax.opens-no-block")
            raise CompileError("indentation", message, self.children[0].span)

    @_once
    def _colon(self) -> int | None:
        if ":" not in self.written.text:
            return None
        depth = 0
        for mark in _MARKS.finditer(self.written.text):
            depth += (mark.group() in "([{") - (mark.group() in ")]}")
            if mark.group() == ":" and depth == 0:
                return mark.start()
        return None


def code_of(physical: str) -> str:
    """A physical line without its comment."""
    if "#" in physical and (match := _CODE.match(physical)):
        physical = match.group()
    return physical.rstrip()


@frozen
class _Physical:
    """A line of the file that has code. It is taken to be `width` spaces in."""

    number: int
    code: str
    indent: str
    width: int


@lru_cache(maxsize=64)
def layout(file: str, text: str) -> tuple[tuple[Line, ...], tuple[Diagnostic, ...]]:
    """The outermost lines. It never fails: a line that is out of step goes where it is nearest."""
    physicals, stops = [], []
    for number, physical in enumerate(text.split("\n"), 1):
        if len(physical) > limits.LONGEST_LINE:
            return (), (_too_long(file, number),)
        code = code_of(physical)
        if _ends_in_stop(code):
            span, code = Span(file, number, len(code), len(code) + 1), code[:-1].rstrip()
            stops.append(
                Diagnostic(
                    "syntax",
                    Message("syntax.full-stop"),
                    span,
                    hint=Message("syntax.delete-it", Delete()),
                )
            )
        if code:
            indent = _NOT_A_TAB.sub(" ", code[: len(code) - len(code.lstrip())])
            physicals.append(_Physical(number, code, indent, len(indent.expandtabs(4))))
    step = _usual_step(physicals)
    lines, mistakes, is_ragged = _nested(file, physicals, step)
    if is_ragged and step > 2:
        # A line that is one space out is mended first, or those around it would get the blame.
        near = [evolve(p, width=_nearest(p.width, step)) for p in physicals]
        mended, others, is_ragged = _nested(file, near, step)
        if not is_ragged:
            lines, mistakes = mended, others
    return tuple(lines), (*mistakes, *stops)


def _ends_in_stop(code: str) -> bool:
    return code.endswith(".") and not set(re.sub(strings.STRING, "", code)) & set(strings.OPENING)


def _usual_step(physicals: list[_Physical]) -> int:
    steps = Counter(b.width - a.width for a, b in pairwise(physicals) if a.code.endswith(":"))
    return next((step for step, _ in steps.most_common() if step > 0), 4)


def _nearest(width: int, step: int) -> int:
    return next((near for near in (width - 1, width + 1) if near % step == 0), width)


def _nested(
    file: str, physicals: list[_Physical], step: int
) -> tuple[list[Line], list[Diagnostic], bool]:
    """Also says whether some line is out of step with those around it."""
    top: list[Line] = []
    mistakes: list[Diagnostic] = []
    open_lines: list[tuple[_Physical, Line]] = []
    is_ragged = False
    for physical in physicals:
        number, code = physical.number, physical.code
        if open_lines and _continues(*open_lines[-1], physical):
            line = open_lines[-1][1]
            gap = "\n" * (number - line.written.number - line.written.text.count("\n"))
            line.written = evolve(line.written, text=line.written.text + gap + code)
            if len(line.written.text) > limits.LONGEST_LINE:
                return [], [_too_long(file, number)], False
        else:
            line = Line(SourceFragment(code, file, number))
            above_is_blamed = bool(mistakes) and mistakes[-1].span.line == open_lines[-1][0].number
            out_of_step = _close_blocks(open_lines, physical, file, step)
            if above_is_blamed and out_of_step and out_of_step[0].problem == mistakes[-1].problem:
                out_of_step = []
            barely_in = bool(open_lines) and physical.width == open_lines[-1][0].width + 1
            is_ragged |= bool(out_of_step) or barely_in
            mistakes += out_of_step or _one_space_out(physical, file)
            if len(open_lines) > limits.DEEPEST_BLOCKS:
                message = Message("syntax.blocks-too-deep", most=limits.DEEPEST_BLOCKS)
                return [], [Diagnostic("limit", message, line.span)], False
            (open_lines[-1][1].children if open_lines else top).append(line)
            open_lines.append((physical, line))
        if code.endswith(":") and len(code.lstrip()) > 1:
            line.written, line.opens = evolve(line.written, text=line.written.text[:-1]), True
            mistakes += _mend_title(line)
    return top, mistakes, is_ragged


def _mend_title(line: Line) -> list[Diagnostic]:
    """A title that has lost a quotation mark is put aside, so that its block is still checked."""
    before, _, title = line.written.text.partition('"')
    if line.written.text.count('"') % 2 == 0 or re.search(
        r"\bfor each\b|\bis an? |\bof \w+$", title
    ):
        return []
    is_unbalanced = set(re.sub(strings.STRING, "", line.written.text)) & {'"'}
    if not (is_unbalanced and before.endswith(" ")) or (error := lost_quote(line.written)) is None:
        return []
    line.written = evolve(line.written, text=f'{before}"…"')
    return [error.diagnostic]


def _too_long(file: str, number: int) -> Diagnostic:
    message = Message("syntax.line-too-long", most=limits.LONGEST_LINE)
    return Diagnostic("limit", message, Span(file, number, 1, 2))


def _continues(above: _Physical, line: Line, physical: _Physical) -> bool:
    if line.opens:
        return False
    text, stripped = line.written.text, physical.code.lstrip()
    if stripped[0] in ")]":
        return True
    return physical.width > above.width and bool(
        _CONTINUES.match(stripped)
        or _UNFINISHED.search(text[-7:])
        or (stripped.startswith("then ") and re.search(r"\bwith\s+the\b", text))
    )


def _close_blocks(
    open_lines: list[tuple[_Physical, Line]], physical: _Physical, file: str, step: int
) -> list[Diagnostic]:
    """Leaves open only the lines that this one stands inside."""
    if not open_lines:
        return []
    above, indent = open_lines[-1][0].indent, physical.indent
    closed = None
    while open_lines and open_lines[-1][0].width >= physical.width:
        closed = open_lines.pop()[0]
    if not (indent.startswith(above) or above.startswith(indent)):
        message = Message("syntax.mixed-indentation")
        return [_misplaced(physical, file, message, Message("syntax.tabs-or-spaces"))]
    if closed is None or closed.width == physical.width:
        return []
    outer, siblings = (
        (open_lines[-1][0].width, open_lines[-1][1].children) if open_lines else (-step, [])
    )
    if any(sibling.span.column == len(indent) + 1 for sibling in siblings):
        return []
    if len(siblings) <= 1 and physical.width == outer + step:
        message = Message("syntax.indented-further")
        return [
            _misplaced(closed, file, message, Message("syntax.line-it-up", line=physical.number))
        ]
    message = Message("syntax.out-of-line")
    return [_misplaced(physical, file, message, Message("syntax.check-indentation"))]


def _one_space_out(physical: _Physical, file: str) -> list[Diagnostic]:
    extra = len(physical.indent.expandtabs(4)) - physical.width
    hint = (
        Message("syntax.remove-space", Reindent(-1))
        if extra > 0
        else Message("syntax.add-space", Reindent(1))
    )
    message = Message("syntax.one-space-out")
    return [_misplaced(physical, file, message, hint)] if extra else []


def _misplaced(physical: _Physical, file: str, message: Message, hint: Message) -> Diagnostic:
    span = Span(file, physical.number, 1, max(2, len(physical.indent) + 1))
    return Diagnostic("indentation", message, span, hint=hint)
