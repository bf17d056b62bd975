"""Remembers what the graph of a set-up showed, until more than its prose changes."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import get_args

from rulewright.compiler.checks.merging import SetupResult
from rulewright.compiler.checks.prose import without_prose
from rulewright.compiler.checks.results import Depth, Finding, Judgement, Trace
from rulewright.compiler.checks.scope import Scope
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.lock_format.lock_file import lock_path
from rulewright.compiler.outputs import input_files
from rulewright.compiler.runtime import cache
from rulewright.compiler.runtime.plain_data import PlainData
from rulewright.dsl.diagnostics.catalogue import LANGUAGE
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.fixes import Fix
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.source.encoding import Unreadable
from rulewright.dsl.source.project import read_bytes
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve

_WORDS = (".po", ".toml")
"""The other files that can change how a trace is told. Pictures and fonts cannot."""


def remembered(
    game: Compiled, bodies: Bodies, depth: Depth, analyse: Callable[[], SetupResult]
) -> SetupResult:
    """What `analyse` gives, or gave when it was last asked of a game that plays the same."""
    files = [lock_path(game.program), *sorted(input_files(game))]
    key = cache.key_of(
        without_prose(bodies, game.sources),
        [(file.name, _content(file)) for file in files if file.suffix in (".lock", *_WORDS)],
        game.program.setup,
        evolve(depth, records=False),
        LANGUAGE.get(),
    )
    # A finding that has a trace may quote the log, and so is kept only for the very same words.
    exact_key = cache.key_of(key, game.sources)
    plain = _plain_data(depth.plays)
    with suppress(LookupError, TypeError, ValueError, AttributeError, RecursionError):
        kept = plain.restored(cache.fetch(key) or cache.fetch(exact_key))
        if isinstance(kept, SetupResult):
            return kept
    result = analyse()
    with suppress(TypeError):
        has_traces = any(finding.trace for finding in result.findings)
        cache.keep(exact_key if has_traces else key, plain.of(result))
    return result


def _plain_data(has_games: bool) -> PlainData:
    classes = [SetupResult, Finding, Setup, Diagnostic, Related, Message, Span, *get_args(Fix)]
    if has_games:  # A quick check plays no game, and should not load the interpreter.
        from rulewright.compiler.play.move_names import Chosen, Happened
        from rulewright.compiler.play.save_file import Record

        classes += (Judgement, Trace, Scope, Record, Chosen, Happened)
    return PlainData(*classes)


def _content(file: Path) -> bytes | None:
    with suppress(Unreadable):
        return read_bytes(file)
    return None
