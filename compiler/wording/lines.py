"""Lines of a rule, and how short ones are run together into a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from rulewright.compiler.wording.filling import fixed
from rulewright.compiler.wording.runs import Runs, capitalised, plain
from rulewright.compiler.wording.scope import Scope
from rulewright.compiler.wording.speaker import Speaker

_LONGEST_SENTENCE = 170
_STOPPED = re.compile(r"[.!?…:]\W*$")


@frozen
class Line:
    """A sentence, and the lines under it: steps in order or, if they are `options`, a choice.

    A line that `continues` the one before, as "Otherwise" does, takes no number of its own.
    A `closed` line cannot become part of a longer sentence.
    """

    runs: Runs
    children: tuple[Line, ...] = ()
    options: bool = False
    continues: bool = False
    closed: bool = False


def run_together(scope: Scope, lines: Sequence[Line]) -> Runs | None:
    """One or two plain lines as "this, then that"; or none, if they need a list."""
    if not 0 < len(lines) <= 2 or any(line.children or line.closed for line in lines):
        return None
    if len(lines) == 1:
        return lines[0].runs
    return scope.say("then", first=fixed(lines[0].runs), second=fixed(lines[1].runs))


def led(scope: Scope, lead: Runs, body: Sequence[Line]) -> list[Line]:
    """`lead`, such as "if the pot is empty", with its body in the same sentence or under it."""
    if not body:
        return []
    said = run_together(scope, body)
    if said and len(plain(lead)) + len(plain(said)) <= _LONGEST_SENTENCE:
        return [Line(scope.say("led", lead=fixed(lead), x=fixed(said)), closed=True)]
    return [Line(lead, tuple(body))]


def finished(speaker: Speaker, lines: Iterable[Line]) -> tuple[Line, ...]:
    """With capitals, closing punctuation and the language's spacing."""
    return tuple(
        evolve(
            line,
            runs=sentence(speaker, line.runs, ":" if line.children else "."),
            children=finished(speaker, line.children),
        )
        for line in lines
    )


def sentence(speaker: Speaker, runs: Runs, stop: str = ".") -> Runs:
    if runs and not _STOPPED.search(plain(runs)[-4:]):
        runs = (*runs, speaker.language.words["rules.colon"] if stop == ":" else stop)
    return speaker.language.spaced(capitalised(runs))
