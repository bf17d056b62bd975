"""One mistake gives one message: dropping the errors that only follow from another.

A line that fails takes with it whatever it was to declare. So an error about a missing word is
dropped if that word stands on a line that failed, or in the block that was lost with it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from attrs import define

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.fixes import Replace
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.source.modules import Unit
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import strings
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.value_classes import evolve

_MISSING = ("unknown-name", "unknown-field", "sheet-heading", "sheet-cell")
_MAY_FOLLOW = (*_MISSING, "no-phrase", "wrong-type", "not-constant", "no-play")
_OF_LAYOUT = ("indentation", "unclosed-text", "syntax", "heading")
_PHRASES = ("effect", "event", "condition", "value", "phase")
_WITH_DECLARATIONS = ("kind", "extend", "board", "variant", "for", "props", "chapter")
_TEXT = re.compile(rf"(?:\b{strings.LANGUAGE}\s*)?(?:{strings.STRING})")
_NAME = re.compile(strings.WORD)
_MOST_RELATED = 5


@define
class _Outline:
    """Each line by the places that it covers, and the line that it stands under."""

    lines: dict[tuple[str, int], Line]
    parents: dict[Line, Line]

    def at(self, span: Span) -> Line | None:
        return self.lines.get((span.file, span.line))

    def above(self, line: Line | None) -> Iterator[Line]:
        while line is not None and (line := self.parents.get(line)):
            yield line


@define(eq=False, slots=False)
class _Failure:
    """With no `error`, a line that was given up without a word. `said` is all of its text.

    A slip of layout `is_mended`: the line was read as it was meant, and nothing is lost.
    """

    error: Diagnostic | None
    line: Line | None
    said: str
    marked: str
    outline: _Outline
    context: CheckContext
    is_mended: bool = False

    @cached_property
    def words(self) -> set[str]:
        return _stems(_names(self.said))

    @cached_property
    def missing(self) -> set[str]:
        """The words that it wanted, and that the game does not have."""
        if self.error is None or self.error.code not in _MAY_FOLLOW:
            return set()
        if self.error.code == "no-play":
            return {"play"}
        marked = _names(self.marked)
        if self.error.code != "wrong-type" and self.marked.isidentifier():
            return _stems(marked)
        among = _names(self.said) if self.error.code == "no-phrase" else marked
        local = {name for outer in self.outline.above(self.line) for name in outer.names}
        return _stems(w for w in among if w not in local and not self._is_known(w))

    def _is_known(self, word: str) -> bool:
        context = self.context
        return (
            word in context.names
            or word in context.names.field_words
            or word in context.phrases.words
        )

    @cached_property
    def is_misread(self) -> bool:
        """Whether nothing of the line was understood, and not just one of its words."""
        if self.error is None or self.line is None:
            return False
        at_start = self.error.span.column <= self.line.span.column
        if self.error.code == "unknown-name":
            return at_start and self.line not in self.outline.parents
        whole_line = at_start and self.error.code == "unknown-field"
        return whole_line or self.error.code in (*_OF_LAYOUT, "no-phrase")

    @cached_property
    def gives(self) -> set[str]:
        """The words that it may have been about to declare."""
        is_step = self.line is not None and not _declares(self.line, self.outline)
        if self.is_mended or (is_step and not self.is_misread):
            return set()
        lines = [self.line] if self.line else []
        if self.error and self.error.code == "indentation":
            lines = [*self.outline.above(self.line)][:1] or lines
        texts, is_outermost = [self.said], self.line not in self.outline.parents
        if self.error and self.error.hint and self.line and is_outermost:
            texts += self.error.hint.names
        if self.is_misread or is_outermost:
            lost = (name for line in lines for inner in _within(line) for name in inner.names)
            texts += [name for name in lost if not self._is_known(name)]
        if any(line.first == "board" for line in (*lines, *self.outline.above(self.line))):
            texts.append("a1")
        # A quotation mark that is lost turns what is text and what is not inside out.
        broken = self.error is not None and self.error.code == "unclosed-text"
        names = [_NAME.findall(text) if broken else _names(text) for text in texts]
        joined = ["_".join(names[0][start : start + n]) for start in (0, 1) for n in (2, 3)]
        return _stems([*joined, *(name for each in names for name in each)])

    @cached_property
    def phrase(self) -> set[str]:
        """Its own words, if it looks like the first line of a phrase."""
        if self.line is None or self.is_mended or not (self.line.body or self.line.opens):
            return set()
        names = _names(re.sub(r'\{[^}]*\}?|["“«].*', " ", self.said).partition(":")[0])
        names = names[names[:1] == ["override"] :]
        is_outermost = self.line not in self.outline.parents
        if not (names[:1] and (names[0] in _PHRASES or (self.is_misread and is_outermost))):
            return set()
        return _stems([name for name in names[1:] if name != "the"][:3])

    def explains(self, other: "_Failure") -> bool:
        assert other.error is not None
        code = self.error.code if self.error else ""
        if other is self:
            return False
        if self.line is not None and other.line is self.line:
            return code in _OF_LAYOUT and other.error.code != code
        if self.line and self.line in self.outline.above(other.line):
            is_lost = code in ("no-phrase", "unknown-field") or other.error.code == "indentation"
            if self.is_misread and not self.is_mended and (is_lost or code == "indentation"):
                return other.error.code not in ("unclosed-text", "limit")
            return bool(other.missing & self.words - self.missing)
        if self.line and other.line and self._misleads(self.line, other.line, code):
            return other.is_misread or other.error.code == "duplicate-name"
        if other.error.code not in _MAY_FOLLOW:
            return False
        # The same slip may be made twice.
        is_declaration = self.is_misread and code != "no-phrase" and not other.is_misread
        gives = (
            self.words if other.is_misread and other.error.code == "unknown-field" else self.gives
        )
        if other.missing & (gives if is_declaration else gives - self.missing):
            return True
        return bool(self.phrase) and self.phrase <= other.words

    def _misleads(self, line: Line, later: Line, code: str) -> bool:
        """Whether `later` was meant to stand in its block, or to be its `else`."""
        if later.written.file != line.written.file or later.written.number <= line.last_number:
            return False
        is_sibling = self.outline.parents.get(later) is self.outline.parents.get(line)
        if is_sibling and line.opens and not line.children and line in self.outline.parents:
            return True
        is_next = later.written.number == line.last_number + 1
        return is_next and (code == "empty-block" or (later.first == "else" and self.is_misread))


def drop_cascading_errors(
    context: CheckContext, units: list[Unit], of_layout: set[Diagnostic]
) -> list[Diagnostic]:
    """The context's diagnostics and findings, without those that only follow from another."""
    every = list(
        {
            (d.span, d.code): d for d in reversed(context.log.diagnostics + context.log.findings)
        }.values()
    )
    if not any(found.severity == "error" for found in context.log.diagnostics):
        return every
    outline = _outline(units)
    failures = [_failure(found, outline, context) for found in reversed(every)]
    for failure in failures:
        failure.is_mended = failure.error in of_layout
    silent = [
        _Failure(None, line, line.written.text, "", outline, context)
        for line in context.log.abandoned[: limits.MOST_MISTAKES]
        if _declares(line, outline)
    ]
    causes = [each for each in failures if each.error and each.error.severity == "error"] + silent
    kept = []
    for place, failure in enumerate(failures):
        # Of two that explain each other, the one that was met first stays.
        reasons = (cause for cause in causes if cause.explains(failure))
        if all(r in failures[place:] and failure.explains(r) for r in reasons):
            kept.append(failure)
    if not any(failure in causes for failure in kept):
        kept.append(causes[0])
    return _folded(kept, context)


def _declares(line: Line, outline: _Outline) -> bool:
    above = outline.parents.get(line)
    return above is None or above.first in _WITH_DECLARATIONS or line.first == "option"


def _failure(error: Diagnostic, outline: _Outline, context: CheckContext) -> _Failure:
    span, source = error.span, context.project.sources.get(error.span.file)
    if source and source.cells is not None:
        cell = source.cells.get((span.line, span.column), "")
        marked = error.subject if error.subject and error.code != "no-phrase" else cell
        return _Failure(error, None, cell, marked, outline, context)
    line = outline.at(span)
    marked = source.line(span.line)[span.column - 1 : span.end - 1] if source else ""
    return _Failure(error, line, line.written.text if line else "", marked, outline, context)


def _folded(failures: list[_Failure], context: CheckContext) -> list[Diagnostic]:
    """A name that is missed in several places is one mistake, which lies in its declaration."""
    groups: dict[object, list[Diagnostic]] = {}
    for failure in failures:
        assert failure.error is not None
        groups.setdefault(_cause(failure, context), []).append(failure.error)
    found = []
    for first, *others in (sorted(group, key=lambda e: e.span) for group in groups.values()):
        related = tuple(
            Related(other.span, Message("common.and-here")) for other in others[:_MOST_RELATED]
        )
        more = len(others) - _MOST_RELATED
        notes = (*first.notes, Message("common.and-more", n=more)) if more > 0 else first.notes
        found.append(evolve(first, related=first.related + related, notes=notes))
    return found


def _cause(failure: _Failure, context: CheckContext) -> object:
    error = failure.error
    assert error is not None
    meant = [f.text for f in error.fixes if isinstance(f, Replace) and f.text.isidentifier()]
    if error.code not in ("unknown-name", "unknown-field", "no-phrase", "no-play"):
        return failure
    if failure.is_misread and not meant and error.code == "unknown-field" and failure.line:
        return error.problem, failure.outline.parents.get(failure.line)
    if error.code == "no-phrase" and not failure.marked.isidentifier():
        return failure.marked if failure.missing else failure
    if len(failure.missing) != 1 or (meant and _is_used(meant[0], context)):
        return failure
    return frozenset(failure.missing)


def _is_used(word: str, context: CheckContext) -> bool:
    """Whether it stands anywhere but in its declaration, which is then unlikely to be the slip."""
    texts = (s.text for s in context.project.sources.values() if word in s.text)
    return sum(_names(text).count(word) for text in texts) > 1


def _outline(units: list[Unit]) -> _Outline:
    outline = _Outline({}, {})
    for top in (line for unit in units for line in (unit.heading, *unit.lines) if line):
        for line in (top, *_within(top)):
            outline.parents |= dict.fromkeys(line.children, line)
            for offset in range(line.written.text.count("\n") + 1):
                outline.lines[line.written.file, line.written.number + offset] = line
    return outline


def _within(line: Line) -> Iterator[Line]:
    for child in line.children:
        yield child
        yield from _within(child)


def _names(text: str) -> list[str]:
    return _NAME.findall(_TEXT.sub(" ", text))


def _stems(names: Iterable[str]) -> set[str]:
    """So that `Wares` is `ware`, `player_2` is `players`, and any cell of a board is `a1`."""
    cut = (re.sub(r"(?<=player)_\d+$|(?<=..)s$", "", name.casefold()) for name in names if name)
    return {re.sub(r"^[a-z]\d+$", "a1", name) for name in cut}
