"""Find references: the name under the cursor, and every other place that uses it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from rulewright.compiler.lsp.definition import Symbol, symbol_in_cell, symbol_of
from rulewright.compiler.lsp.snapshot import Snapshot
from rulewright.compiler.lsp.words import NAME, Token
from rulewright.compiler.lsp.workspace import Workspace
from rulewright.dsl.resolve.kinds import plural_of
from rulewright.dsl.resolve.references import spellings
from rulewright.dsl.source.project import bundled_path
from rulewright.dsl.source.spans import Source, Span
from rulewright.dsl.value_classes import frozen

_NAMES_A_FILE = re.compile(
    rf'\s*(?:use\s+(?P<module>{NAME})|(?:use|include|{NAME}\s+from)\s*"(?P<file>[^"\0]+)")'
)


@frozen
class Use:
    """A word of a file. `start` and `stop` count the characters of its document."""

    path: Path
    start: int
    stop: int
    word: str
    span: Span
    reading: Snapshot
    symbol: Symbol | None

    @property
    def declares(self) -> bool:
        symbol, own = self.symbol, self.span
        if symbol is None or (symbol.path, symbol.line) != (self.path, own.line):
            return False
        return symbol.column <= own.column < symbol.span.end


def use_at(workspace: Workspace, path: Path, offset: int) -> Use | None:
    root, (line, column) = workspace.game_of(path), workspace.document(path).place(offset)
    file = workspace.reading(root).file_of(path) if root else None
    if root is None or file is None:
        return None
    for token in workspace.reading(root).declaration_at(file, line):
        if token.span.line == line and token.span.column <= column <= token.span.end:
            return _use(workspace, root, token)
    return None


def definition(workspace: Workspace, path: Path, offset: int) -> tuple[Path, int, int] | None:
    """A file, and where in it. In a line that names a file, it is that file."""
    if (use := use_at(workspace, path, offset)) and (symbol := use.symbol):
        source = use.reading.compiled.sources.get(symbol.span.file)
        return symbol.path, *workspace.document(symbol.path).extent(symbol.span, source)
    number = workspace.document(path).place(offset)[0]
    named = _NAMES_A_FILE.match(workspace.source(path).split("\n")[number - 1])
    if named is None:
        return None
    beside = (path.parent / (named["file"] or f"{named['module']}.rules")).resolve()
    is_there = beside != path and (beside in workspace.unsaved or os.path.isfile(beside))
    found = beside if is_there else bundled_path(named["module"] or "")
    return (found, 0, 0) if found else None


def once_a_use(uses: list[Use]) -> list[Use]:
    """A phrase or a flag may have several words: of each use, the first."""
    firsts: list[Use] = []
    seen: dict[tuple[str, int], list[str]] = {}
    for use in uses:
        words = seen.setdefault((use.span.file, use.span.line), [])
        several = use.symbol is not None and not use.symbol.is_one_word
        firsts += [use] if not (several and words) or use.word == words[0] else []
        words.append(use.word)
    return firsts


def uses_of(workspace: Workspace, of: Use) -> list[Use]:
    """In each game that reads its declaration, whichever set-up it takes to read a line."""
    symbol = of.symbol
    if symbol is None:
        return []
    words = {of.word, symbol.name, plural_of(symbol.name)}
    words.update(spellings(symbol.target) if symbol.target else ())
    found: dict[tuple[Path, int], Use] = {}
    for root in games_of(workspace, of):
        compiled = workspace.reading(root).compiled
        for file, source in compiled.sources.items():
            path = compiled.paths[file]
            if path in workspace.reach(root).own or (
                source.bundled and root == of.reading.program.root.path
            ):
                for use in _uses_in(workspace, root, source, words, symbol):
                    if use.symbol == symbol:
                        found.setdefault((path, use.start), use)
    return [found[place] for place in sorted(found)]


def games_of(workspace: Workspace, use: Use) -> list[Path]:
    """All that may name its symbol: its own game, and those beside it that read the same file."""
    own = use.reading.program.root.path
    used = [m.path for m in use.reading.program.modules.values() if not m.bundled]
    bundled = not use.symbol or use.reading.compiled.sources[use.symbol.span.file].bundled
    others = [] if bundled or not use.symbol else workspace.games_reading(use.symbol.path)
    return list(dict.fromkeys([own, *used, *others]))


def _uses_in(
    workspace: Workspace, root: Path, source: Source, words: set[str], symbol: Symbol
) -> Iterator[Use]:
    usual = workspace.reading(root)
    if source.cells is None:
        yield from (_use(workspace, root, t) for t in usual.tokens(source.file) if t.word in words)
        return
    path = usual.compiled.paths[source.file]
    for (row, column), text in source.cells.items():
        cell = Span(source.file, row, column, column + 1)
        for word in words.intersection(re.findall(NAME, text)):
            named = symbol_in_cell(usual, cell, word)
            start, stop = workspace.document(path).extent(cell, source)
            written = workspace.document(path).text[start:stop]
            holes = [hole.span() for hole in re.finditer(r"\{[^{}:]*", written)]
            for match in re.finditer(rf"\b{word}\b", written):
                if not holes or any(low < match.start() < high for low, high in holes):
                    yield Use(
                        path, start + match.start(), start + match.end(), word, cell, usual, named
                    )


def _use(workspace: Workspace, root: Path, token: Token) -> Use:
    reading = workspace.reading_for(root, token.lines)
    path = reading.compiled.paths[token.span.file]
    start, stop = workspace.document(path).extent(token.span)
    symbol = symbol_of(reading, token) if reading.whole else None
    return Use(path, start, stop, token.word, token.span, reading, symbol)
