"""From files to a checked program: the one way into this package."""

from collections.abc import Mapping
from pathlib import Path

from attrs import frozen

from rulewright.dsl.diagnostics import Diagnostic
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.truths import Setup
from rulewright.dsl.source import Source


class WrongCall(Exception):
    """The game cannot be read, or has no such variant, setting or number of players."""


@frozen
class Compiled:
    """With errors, `program` has whatever could be understood, and must not be lowered."""

    program: Program
    diagnostics: tuple[Diagnostic, ...]
    sources: dict[str, Source]

    @property
    def ok(self) -> bool:
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)


def compile_game(
    game: str | Path,
    setup: Setup | None = None,
    *,
    examples: bool = False,
    unsaved: Mapping[Path, str] | None = None,
) -> Compiled:
    """`game` is a path or a bundled name. `unsaved` has text that stands in for files.

    With `examples`, the game's `props` are declared, and each of its own examples whose set-up
    equals `setup` has its lines.
    """
    raise NotImplementedError
