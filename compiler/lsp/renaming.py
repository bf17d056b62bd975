"""Rename: changes a name wherever it is used, and checks that nothing else changes meaning."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import attrs

from rulewright.compiler.checks.text.tier import run_text_checks
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.lsp.definition import Symbol
from rulewright.compiler.lsp.documents import Edit
from rulewright.compiler.lsp.references import Use, games_of, uses_of
from rulewright.compiler.lsp.snapshot import Snapshot
from rulewright.compiler.lsp.words import NAME, lines_at
from rulewright.compiler.lsp.workspace import Workspace, setup_for
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message, Refusal
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.entities import Field, Kind
from rulewright.dsl.program.game import Program
from rulewright.dsl.resolve.kinds import plural_of
from rulewright.dsl.source.spans import Span

Edits = dict[Path, list[Edit]]


class Refused(Refusal):
    """Its text tells the designer why."""


def renameable(use: Use | None) -> Symbol:
    if use is None or use.symbol is None:
        raise Refused(Message("editor.nothing-to-rename"))
    symbol = use.symbol
    source = use.reading.compiled.sources[symbol.span.file]
    if source.bundled:
        raise Refused(Message("editor.bundled-name", name=use.word, file=symbol.path.name))
    implied = symbol.name == "play" or use.word in ("it", "this")
    if implied or (symbol.is_one_word and use.word not in _forms(symbol.name)):
        raise Refused(Message("editor.not-a-given-name", name=use.word))
    return symbol


def rename(workspace: Workspace, use: Use | None, typed: str) -> Edits:
    """Of a phrase or a flag of several words, it is the word at `use` that changes."""
    symbol, new = renameable(use), unicodedata.normalize("NFC", typed.strip())
    assert use is not None
    if not re.fullmatch(NAME, new):
        raise Refused(Message("editor.bad-name", typed=new))
    spelt = _spellings(symbol, use.word, new)
    uses = [each for each in uses_of(workspace, use) if each.word in spelt]
    for each in uses:
        if each.reading.compiled.sources[each.span.file].bundled:
            raise Refused(Message("editor.used-in-bundled", name=use.word, file=each.path.name))
    first, folder = None, f"{use.reading.program.root.path.parent.as_posix()}/"
    while True:
        edits: Edits = {}
        for each in uses:
            edits.setdefault(each.path, []).append(Edit(each.start, each.stop, spelt[each.word]))
        if (
            trouble := _trouble(
                workspace, edits, games_of(workspace, use), {*spelt, *spelt.values()}
            )
        ) is None:
            return edits
        first, line = first or trouble, (trouble[0].file, trouble[0].line)
        # A word that was only guessed to be this name may be the language's own.
        there = (each for each in uses if (each.span.file, each.span.line) == line)
        if (guess := next((u for u in there if u.symbol and u.symbol.guess), None)) is None:
            place = Message(
                "editor.place", line=first[0].line, file=first[0].file.removeprefix(folder)
            )
            raise Refused(
                Message(
                    "editor.cannot-rename", name=use.word, new=new, place=place, problem=first[1]
                )
            )
        uses = [each for each in uses if each is not guess]


def _forms(name: str) -> tuple[str, ...]:
    return name, plural_of(name), f"{name}s"


def _spellings(symbol: Symbol, word: str, new: str) -> dict[str, str]:
    """What each form of the old name becomes. One who renames a plural types a plural."""
    if not symbol.is_one_word:
        counted = not isinstance(symbol.target, Field) and word.endswith("s") and new.endswith("s")
        return {word[:-1]: new[:-1], word: new} if counted else {word: new}
    old = symbol.name
    if word != old:
        singulars = (new[:-3] + "y", new[:-3] + "f", new[:-1], new[:-2])
        new = next((one for one in singulars if one and plural_of(one) == new), new)
    plural = plural_of if isinstance(symbol.target, Kind) else "{}s".format
    return {
        f"{old}s": f"{new}s",
        plural_of(old): plural_of(new),
        plural(old): plural(new),
        old: new,
    }


def _trouble(
    workspace: Workspace, edits: Edits, roots: list[Path], words: set[str]
) -> tuple[Span, Message] | None:
    """Compiles the games with the edits, in each set-up that reads one of these words."""
    after = workspace.after(
        {path: workspace.document(path).edited(own) for path, own in edits.items()}
    )
    for root in roots:
        usual = workspace.reading(root)
        tokens = (token for file in usual.program.root.files for token in usual.tokens(file))
        places = {setup_for(usual, t.lines): t.span for t in tokens if t.word in words}
        for span in ({(Setup(), False): usual.program.root.span} | places).values():
            old, new = (_reading_at(each, root, span) for each in (workspace, after))
            known = Counter(map(_key, _findings(old)))
            for found in _findings(new):
                known[_key(found)] -= 1
                if known[_key(found)] < 0:
                    return found.span, found.problem
            if changed := _difference(old.program, new.program):
                return changed, Message("editor.meaning-changes")
    return None


def _reading_at(workspace: Workspace, root: Path, span: Span) -> Snapshot:
    """A set-up is known by a line that needs it, since its own words may be those that change."""
    text = workspace.reading(root).compiled.sources[span.file].text
    return workspace.reading_for(root, lines_at(span.file, text, span.line))


def _findings(reading: Snapshot) -> list[Diagnostic]:
    compiled = reading.compiled
    return [
        *compiled.diagnostics,
        *(run_text_checks(bodies_of(compiled.program)).findings if compiled.ok else ()),
    ]


def _key(found: Diagnostic) -> tuple[str, str, int]:
    return found.code, found.span.file, found.span.line


def _difference(old: Program, new: Program) -> Span | None:
    """The rule in which two programs differ by more than their words, if there is one."""
    partners: dict[int, object] = {}
    waiting: list[tuple[object, object, Span]] = [(old, new, old.root.span)]
    while waiting:
        one, other, place = waiting.pop()
        if type(one) is not type(other):
            return place
        if isinstance(one, int | float | range):
            if one != other:
                return place
        elif isinstance(one, list | tuple | Mapping):
            ones, others = _items(one), _items(other)
            if len(ones) != len(others):
                return place
            waiting += [(a, b, place) for a, b in zip(ones, others, strict=True)]
        elif attrs.has(sort := type(one)) and not isinstance(one, Span):
            if id(one) in partners:
                if type(one).__eq__ is object.__eq__ and partners[id(one)] is not other:
                    return place
                continue
            partners[id(one)] = other
            place = getattr(one, "span", place)
            names = [field.name for field in attrs.fields(sort) if field.name != "references"]
            waiting += [(getattr(one, name), getattr(other, name), place) for name in names]
    return None


def _items(collection: object) -> list[object]:
    assert isinstance(collection, list | tuple | Mapping)
    return list(collection.items() if isinstance(collection, Mapping) else collection)
