"""Remembers what playing and searching a set-up showed, until more than its prose changes."""

import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import get_args

from attrs import evolve

from rulewright.compiler.checks.merging import SetupResult
from rulewright.compiler.checks.played.traces import story_of
from rulewright.compiler.checks.prose import without_prose
from rulewright.compiler.checks.results import Depth, Finding, Judgement, Trace, with_each_game
from rulewright.compiler.checks.scope import Scope
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.lock_format.lock_file import lock_path
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.outputs import input_files
from rulewright.compiler.play.move_names import Chosen, Happened, names_of
from rulewright.compiler.play.save_file import Record
from rulewright.compiler.play.session import replay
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

_PLAIN = PlainData(
    *(SetupResult, Finding, Judgement, Trace, Scope, Setup, Record, Chosen, Happened),
    *(Diagnostic, Related, Message, Span, *get_args(Fix)),
)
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
        depth,
        LANGUAGE.get(),
    )
    # A finding that has a trace may quote the log, and so is kept only for the very same words.
    exact_key = cache.key_of(key, game.sources)
    with suppress(LookupError, TypeError, ValueError, AttributeError, RecursionError):
        kept = _PLAIN.restored(cache.fetch(key) or cache.fetch(exact_key))
        if isinstance(kept, SetupResult):
            return _retold(kept, game)
    result = analyse()
    with suppress(TypeError):
        has_traces = any(finding.trace for finding in result.findings)
        cache.keep(exact_key if has_traces else key, _PLAIN.of(result))
    return result


def _content(file: Path) -> bytes | None:
    with suppress(Unreadable):
        return read_bytes(file)
    return None


def _retold(result: SetupResult, game: Compiled) -> SetupResult:
    """A game's story has the prose that was said in it, and its record names the edition."""
    graph = functools.cache(lambda: lower(game.program))

    def today(record: Record, story: tuple[str, ...]) -> tuple[Record, tuple[str, ...]]:
        record = evolve(record, edition=names_of(graph()).edition)
        return record, story and story_of(replay(graph(), record))

    return evolve(result, claims=with_each_game((), result.claims, today)[1])
