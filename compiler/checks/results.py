"""These are the results of a check. They are plain data: nothing here points into a program."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from attrs import Factory

from rulewright.compiler.checks.scope import Scope
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.campaigns import Legacy
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.source.spans import Source, Span
from rulewright.dsl.value_classes import evolve, frozen

if TYPE_CHECKING:  # A quick check plays no game, and should not load the interpreter.
    from rulewright.compiler.play.save_file import Record

Verdict = Literal["proved", "refuted", "unknown"]

Progress = Callable[[Message], None]
"""Is told what is about to be done."""

MORE_STATIC_EFFORT = 3
"""How much longer a full check reads a set-up than a quick one does."""


@frozen
class Depth:
    """This says how far to go in one set-up. `effort` multiplies every budget.

    If there are `legacies`, play may begin only with one of them from an earlier episode. If it
    `remembers`, what the graph shows is kept in the user's cache. If it `records`, the game that
    settles each claim is given in full, and not only as its moves.
    """

    plays: bool = True
    proves: bool = True
    effort: int = 1
    seed: int = 0
    legacies: tuple[Legacy, ...] = ()
    remembers: bool = False
    records: bool = True


@frozen
class Trace:
    """A trace is one game, three ways: to replay, to read, and to paste among the examples."""

    record: Record
    story: tuple[str, ...]
    example: str


@frozen
class Finding:
    """A finding is a diagnostic, with a game that shows it if one was found."""

    diagnostic: Diagnostic
    trace: Trace | None = None

    def told(self, most_lines: int) -> Diagnostic:
        """With the end of its game's story among its notes."""
        if self.trace is None:
            return self.diagnostic
        story = self.trace.story
        heading = Message("checks.story-ends" if len(story) > most_lines else "checks.story")
        told = (Message("checks.story-line", line=line) for line in story[-most_lines:])
        lines = [heading, *told] if story else []
        return evolve(self.diagnostic, notes=(*self.diagnostic.notes, *lines))


@frozen
class Judgement:
    """A judgement is what became of one claim. `subject` names the thing it is about, if any.

    `moves` are those of a game that settles it, by their numbers, and `witness` is its record.
    `spent` is what that game used of each clock track, and `amounts` the same in words. The verdict
    holds for `setup`, and says nothing of any other.
    """

    statement: Message
    verdict: Verdict
    grounds: Message
    topic: Literal["ending", "thing", "stated", "built-in"]
    subject: str | None = None
    span: Span | None = None
    witness: Record | None = None
    spent: tuple[tuple[str, int], ...] = ()
    story: tuple[str, ...] = ()
    setup: Setup = Factory(Setup)
    amounts: tuple[Message, ...] = ()
    moves: tuple[int, ...] | None = None

    @property
    def claim(self) -> str:
        """The statement, in the reader's language."""
        return str(self.statement)

    @property
    def reason(self) -> str:
        """The grounds for the verdict, in the reader's language."""
        return str(self.grounds)


@frozen
class Report:
    """A report is all that a check found. `setups`, `games` and `states` count what was tried, and
    are 0 after a quick check.

    `unguarded` counts the hand-written sentences that no lock has.
    `scope` is the set-up whose claims were judged, and `also_played` has the others.
    """

    findings: tuple[Finding, ...]
    claims: tuple[Judgement, ...]
    sources: dict[str, Source]
    setups: int = 0
    games: int = 0
    states: int = 0
    unguarded: int = 0
    scope: Scope | None = None
    also_played: tuple[Setup, ...] = ()

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(finding.diagnostic for finding in self.findings)

    @property
    def ok(self) -> bool:
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)

    def passes(self, strict: bool) -> bool:
        """Whether it has no error and, if `strict`, no warning either."""
        return all(found.severity == "note" for found in self.diagnostics) if strict else self.ok
