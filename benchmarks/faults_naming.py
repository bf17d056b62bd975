"""Judges whether a finding names the cause of a planted fault, and not just some result of it."""

import re

from faults_planting import Fault, Game

from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.source.spans import Span

ONLY_THAT_IT_CHANGED = ("stale-wording",)
"""A lock knows that a rule was edited, and nothing of whether the edit is a fault."""


def names_the_cause(game: Game, fault: Fault, finding: Diagnostic) -> bool:
    """It points at an edited or added line, or names a thing that the edit took out or put in.

    Where a whole line or step was taken out, any line of the same card or rule will do.
    """
    if finding.code in ONLY_THAT_IT_CHANGED:
        return False
    places = [finding.span, *(related.span for related in finding.related)]
    lines = {(span.file, line) for span, text in fault.edits for line in _lines(game, span, text)}
    main = game.program.root.span.file
    is_added = any(at.file == main and at.line > len(game.lines[main]) for at in places)
    if is_added or any((at.file, at.line) in lines for at in places):
        return True
    said = set(re.findall(r"`([^`]+)`", str(finding.problem)))
    return not said.isdisjoint(_changed_names(game, fault))


def _lines(game: Game, span: Span, text: str) -> range:
    if text not in ("", "do nothing"):
        return range(span.line, span.line + 1 + text.count("\n"))
    lines = game.lines[span.file]
    heads = [n for n, line in enumerate(lines, 1) if re.match(r"[a-z]| +card ", line)]
    first = max((head for head in heads if head <= span.line), default=1)
    return range(first, min((head for head in heads if head > span.line), default=len(lines) + 1))


def _changed_names(game: Game, fault: Fault) -> set[str]:
    """The things, fields and settings that stand on one side of the edit only."""
    program, word = game.program, re.compile(r"[A-Za-z_][\w.]*")
    fields = [*program.tracks, *(field for kind in program.kinds for field in kind.fields)]
    known = {one.name for one in (*filter(None, program.things), *fields, *program.settings)}
    changed = set(word.findall(fault.added)[:2])
    for span, text in fault.edits:
        changed |= set(word.findall(game.text(span))) ^ set(word.findall(text))
    return changed & (known | {"twin"})
