"""The editor's diagnostics: the compiler's come first, and those of the slower checks after."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from rulewright.compiler.checks.driver import check_game
from rulewright.compiler.lsp.documents import Document, moved
from rulewright.compiler.lsp.snapshot import Snapshot
from rulewright.compiler.lsp.words import lines_at, nested
from rulewright.compiler.lsp.workspace import Workspace, setup_for
from rulewright.compiler.reader_language import game_language, in_language
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.source.spans import Source, Span, cell_name
from rulewright.dsl.syntax.layout import layout
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Place:
    """`start` and `stop` count the characters of `document`."""

    path: Path
    document: Document
    start: int
    stop: int


@frozen
class Finding:
    """`related` has a place for each of the diagnostic's own."""

    diagnostic: Diagnostic
    place: Place
    related: tuple[Place, ...] = ()


def at_once(workspace: Workspace, root: Path, edited: tuple[Path, int] | None) -> list[Finding]:
    """In the usual set-up, and in the one under which the line that was `edited` is read."""
    try:
        readings = [workspace.reading(root)]
    except WrongCall as wrong:
        span, document = Span(root.name, 1, 1, 1), workspace.document(root)
        return [Finding(Diagnostic("unreadable", wrong.problem, span), Place(root, document, 0, 0))]
    if edited and (file := readings[0].file_of(edited[0])) and edited[0].suffix == ".rules":
        lines = lines_at(file, readings[0].compiled.sources[file].text, edited[1])
        readings.append(workspace.reading_for(root, lines))
    found = (each for reading in readings for each in reading.compiled.diagnostics)
    return _placed(workspace, readings[0], found)


def checked(workspace: Workspace, root: Path) -> list[Finding]:
    """What `check --quick` finds."""
    reading = workspace.reading(root)
    if not reading.compiled.ok:
        return []
    report = check_game(root, quick=True, unsaved=workspace.unsaved, progress=workspace.pause)
    return _placed(workspace, reading, (finding.diagnostic for finding in report.findings))


def in_examples(workspace: Workspace, root: Path) -> list[Finding]:
    """The mistakes in the lines of examples, each read with the set-up that it asks for."""
    usual, found = workspace.reading(root), list[Diagnostic]()
    sources = [usual.compiled.sources[file] for file in usual.program.root.files]
    for source in sources if usual.whole else ():
        for lines in nested(layout(source.file, source.text)[0]):
            if lines[-1].first == "example" and lines[-1].children:
                try:
                    setup = setup_for(usual, (*lines, lines[-1].children[0]))
                    found += workspace.reading(root, *setup).compiled.diagnostics
                except WrongCall as wrong:
                    found.append(Diagnostic("example-setup", wrong.problem, lines[-1].span))
    return _placed(workspace, usual, dict.fromkeys(found))


ROUNDS = (checked, in_examples)


def carried(findings: Iterable[Finding], workspace: Workspace) -> list[Finding]:
    """Those of an earlier text whose lines are still there, to stand until they are found anew."""
    kept = []
    for finding in findings:
        place, span = finding.place, finding.diagnostic.span
        now = workspace.document(place.path)
        if now.text != place.document.text:
            line = place.document.position(place.start, "utf-32")[0] + 1
            if span.line != line or (there := moved(line, place.document.text, now.text)) is None:
                continue
            span = evolve(span, line=there)
            place = Place(place.path, now, *now.extent(span))
        kept.append(evolve(finding, diagnostic=evolve(finding.diagnostic, span=span), place=place))
    return kept


def _placed(
    workspace: Workspace, reading: Snapshot, diagnostics: Iterable[Diagnostic]
) -> list[Finding]:
    sources, paths = reading.compiled.sources, reading.compiled.paths
    language = game_language(reading.program)

    def place(span: Span) -> Place:
        path = paths.get(span.file) or Path(span.file)
        document = workspace.document(path)
        return Place(path, document, *document.extent(span, sources.get(span.file)))

    return [
        Finding(found, place(found.span), tuple(place(other.span) for other in found.related))
        for diagnostic in diagnostics
        for found in in_language(tuple(_where_seen(diagnostic, reading, sources)), language)
    ]


def _where_seen(
    found: Diagnostic, reading: Snapshot, sources: Mapping[str, Source]
) -> Iterator[Diagnostic]:
    """One in a sheet shows at the line that reads the sheet too, since that may not be open.

    One that a game causes in a bundled file shows at the game's heading.
    """
    source, root = sources.get(found.span.file), reading.program.root
    there = (Related(found.span, Message("common.it-is-here")), *found.related)
    if source is None and Path(found.span.file).is_file():
        yield found
    elif source is None or (source.bundled and not root.bundled):
        yield evolve(found, span=root.span, related=there if source else ())
    elif source.cells is None:
        yield found
    else:
        path = reading.compiled.paths[source.file]
        is_text = path.suffix.lower() not in (".xlsx", ".xlsm")
        yield from [found] if is_text else []
        message = Message(
            "editor.in-cell",
            file=Path(source.file).name,
            cell=cell_name(found.span),
            problem=found.problem,
        )
        with suppress(StopIteration):
            span = next(_lines_naming(path, sources))
            yield evolve(found, problem=message, span=span, related=there if is_text else ())


def _lines_naming(sheet: Path, sources: Mapping[str, Source]) -> Iterator[Span]:
    for source in sources.values():
        for *_, line in nested(layout(source.file, source.text)[0]):
            if line.names[1:2] == ["from"] and sheet.name in line.written.text:
                yield line.span
