"""The designer's files at one moment, saved or not, and the games that they make up."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from attrs import Factory, define

from rulewright.compiler.lsp.documents import Document
from rulewright.compiler.lsp.snapshot import Snapshot, read
from rulewright.compiler.runtime.file_stamp import Stamp, stamp_of
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.source.encoding import Unreadable, tidy
from rulewright.dsl.source.modules import Loader
from rulewright.dsl.source.project import Project
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.parser import first_words
from rulewright.dsl.value_classes import frozen

MOST_FOLDERS_UP = 3
"""How far above a chapter its game's own file is looked for."""
MOST_NEIGHBOURS = 200
"""How many files of each such folder are looked at."""

_HEADING = re.compile(rf"^\ufeff?(?:{'|'.join(first_words(n.Heading))})\b", re.M)
_SHEET = re.compile(r"^\s*\w+\s+from\s*[\"“«]\s*([^\"”»\n]+?)\s*[\"”»]", re.M)


class Superseded(Exception):
    """The files have changed since this work began."""


@frozen
class Reach:
    """The files of one module: its `own`, and `all` that it reads."""

    own: frozenset[Path]
    all: frozenset[Path]


@define(eq=False)
class Workspace:
    """It keeps all that it works out, until `superseded` makes any further work raise."""

    unsaved: Mapping[Path, str] = Factory(dict)
    superseded: bool = False
    _documents: dict[Path, Document] = Factory(dict)
    _reaches: dict[Path, Reach] = Factory(dict)
    _readings: dict[tuple[Path, Setup, bool], Snapshot] = Factory(dict)
    _games: dict[Path, list[Path]] = Factory(dict)
    _stamps: dict[Path, Stamp] = Factory(dict)

    def after(self, changes: Mapping[Path, str]) -> "Workspace":
        """With other text in these files. Games that read none of them are not read again."""
        kept = {root: r for root, r in self._reaches.copy().items() if r.all.isdisjoint(changes)}
        readings = {key: each for key, each in self._readings.copy().items() if key[0] in kept}
        stamps = self._stamps.copy()
        return Workspace(
            {**self.unsaved, **changes}, reaches=kept, readings=readings, stamps=stamps
        )

    @property
    def outdated(self) -> bool:
        """Whether another program has changed a file since it was read. Not every editor says."""
        stamps = self._stamps.copy().items()
        return any(stamp_of(path) != was for path, was in stamps if path not in self.unsaved)

    def pause(self, *_: object) -> None:
        if self.superseded:
            raise Superseded

    def document(self, path: Path) -> Document:
        if path not in self._documents:
            text = self.unsaved.get(path)
            self._documents[path] = Document.saved(path) if text is None else Document(text)
        return self._documents[path]

    def source(self, path: Path) -> str:
        """As the compiler reads it."""
        return tidy(self.document(path).text)

    def game_of(self, path: Path) -> Path | None:
        """The file with a heading that includes this one. If none does, a rules file itself."""
        if path.suffix == ".rules" and _HEADING.search(self.document(path).text):
            return path
        owners = (root for root in self.games_reading(path) if path in self.reach(root).own)
        return next(owners, path if path.suffix == ".rules" else None)

    def games_reading(self, path: Path) -> list[Path]:
        """The nearest first. A game reads nothing outside its folder, so none lies below."""
        if path not in self._games:
            roots = (
                root
                for folder in path.parents[: MOST_FOLDERS_UP + 1]
                for root in self._roots(folder)
            )
            self._games[path] = [root for root in roots if path in self.reach(root).all]
        return self._games[path]

    def _roots(self, folder: Path) -> Iterator[Path]:
        files = {path for path in self.unsaved if path.parent == folder and path.suffix == ".rules"}
        with suppress(OSError):
            files.update(file.resolve() for file in islice(folder.glob("*.rules"), MOST_NEIGHBOURS))
        return (file for file in sorted(files) if _HEADING.search(self.document(file).text))

    def reach(self, root: Path) -> Reach:
        if root not in self._reaches:
            self.pause()
            project = Project(root.parent, root.parent, self.unsaved)
            try:
                own = Loader(project, []).load_game(root)[-1].files
            except Unreadable:
                own = []
            files = {
                file: {path, *_sheets(path, project.sources[file].text)}
                for file, path in project.paths.items()
            }
            self._reaches[root] = Reach(
                frozenset({root}.union(*(files[file] for file in own))),
                frozenset({root}.union(*files.values())),
            )
            for path in self._reaches[root].all:
                self._stamps.setdefault(path, stamp_of(path))
        return self._reaches[root]

    def reading(self, root: Path, setup: Setup | None = None, examples: bool = False) -> Snapshot:
        """Raises `WrongCall` if the game cannot be read at all, or not set up like that."""
        key = (root, setup or Setup(), examples)
        if key not in self._readings:
            self.reach(root)
            self._readings[key] = read(*key, self.unsaved, self.pause)
        return self._readings[key]

    def reading_for(self, root: Path, lines: tuple[Line, ...]) -> Snapshot:
        """Set up so that the last of these lines, which stands in the others, is read."""
        usual = self.reading(root)
        with suppress(WrongCall):
            return self.reading(root, *setup_for(usual, lines))
        return usual


def setup_for(usual: Snapshot, lines: tuple[Line, ...]) -> tuple[Setup, bool]:
    """The set-up under which a line is read, and whether its game's examples must be."""
    program, variants, players = usual.program, tuple[str, ...](), None
    for line in lines[:-1]:
        written = line.written
        counts = [int(count) for count in re.findall(r"\b\d{1,2}\b", written.text)]
        if line.first == "variant":
            variants = tuple(line.names[1:2])
        elif line.first == "for" and counts and line.names[-1] in ("player", "players"):
            players = None if counts[0] == len(program.players) else counts[0]
        elif line.first == "props" and written.file in program.root.files:
            return Setup(), True
        elif line.first == "example" and written.file in program.root.files:
            for example in program.examples:
                if (example.span.file, example.span.line) == (written.file, written.number):
                    return example.setup, example.lines is None
            return Setup(variants, players), True
    return Setup(variants, players), False


def _sheets(path: Path, text: str) -> Iterator[Path]:
    for written in _SHEET.findall(text):
        with suppress(OSError, ValueError, RuntimeError):
            yield (path.parent / written.replace("\\", "/")).resolve()
