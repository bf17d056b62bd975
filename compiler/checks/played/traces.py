"""Turns a game that shows something into a record, a story, and an `example` to paste."""

from collections.abc import Sequence

from rulewright.compiler.checks.played.reproducer import as_example
from rulewright.compiler.checks.results import Trace
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.play.log import lines
from rulewright.compiler.play.session import Session
from rulewright.compiler.play.visibility import ALL_KNOWING
from rulewright.compiler.wording.localizer import Localizer

MOST_ENTRIES = 5000
"""A longer story, such as that of an endless loop, loses its beginning."""


def trace_of(graph: Graph, moves: Sequence[int], title: str) -> Trace:
    session = Session(graph, 0, moves)
    example = as_example(graph, moves, title)
    return Trace(session.record(), story_of(session), example)


def story_of(session: Session, language: str | None = None) -> tuple[str, ...]:
    localizer = Localizer(session.graph.program, language)
    told = lines(session.entries[-MOST_ENTRIES:], ALL_KNOWING, localizer)
    return tuple(line.text for line in told)
