"""Finding and reading a game's files, none of which may lie outside its folder."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from attrs import Factory, define

from rulewright import scenarios
from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.encoding import Unreadable, decode, guessed_encoding, tidy
from rulewright.dsl.source.spans import Source, Span
from rulewright.dsl.value_classes import evolve

if TYPE_CHECKING:
    from rulewright.dsl.spreadsheets.headings import Table

BUNDLED = Path(scenarios.__file__).parent.resolve()


def confined(path: Path, home: Path, written: str, span: Span) -> Path:
    """`path` with its links followed, which must then lie in `home`."""
    try:
        path = path.resolve()
    except (OSError, ValueError, RuntimeError):
        raise impossible_name(span) from None
    if not path.is_relative_to(home):
        hint = Message("files.copy-it-in")
        raise CompileError(
            "outside-folder", Message("files.outside-folder", name=written), span, hint
        )
    return path


def impossible_name(span: Span) -> CompileError:
    return CompileError("missing-file", Message("files.impossible-name"), span)


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob("*/*.rules") if _is_main(path))


def bundled_path(name: str) -> Path | None:
    """`GAME/FILE` is another file in a bundled game's folder, such as a later episode."""
    game, _, file = name.partition("/")
    path = BUNDLED / game / f"{file or game}.rules"
    is_plain = game.isidentifier() and (file or game).isidentifier() and len(name) < 100
    return path if is_plain and path.is_file() else None


def _is_main(path: Path) -> bool:
    return path.stem == path.parent.name


@define
class Project:
    """`folder` is the game's own, with links resolved; `shown_as` is how the designer named it.

    `paths` has the file behind each key of `sources`, and `warnings` what reading them gave.
    """

    folder: Path
    shown_as: Path
    unsaved: Mapping[Path, str]
    sources: dict[str, Source] = Factory(dict)
    paths: dict[str, Path] = Factory(dict)
    warnings: dict[Path, list[Diagnostic]] = Factory(dict)

    def exists(self, path: Path) -> bool:
        return path in self.unsaved or os.path.isfile(path)

    def locate(self, written: str, span: Span) -> Path:
        """The file that `written` names from the file of `span`. It need not exist."""
        beside = self.paths[span.file].parent
        home = BUNDLED if beside.is_relative_to(BUNDLED) else self.folder
        name = written.replace("\\", "/")
        # Files that come from a Mac have each accent of their names as a character of its own.
        if not self.exists(beside / name) and self.exists(beside / normalize("NFD", name)):
            name = normalize("NFD", name)
        return confined(beside / name, home, written, span)

    def find(self, written: str, span: Span) -> Path:
        path = self.locate(written, span)
        if not self.exists(path):
            hint = did_you_mean(path.name, _names_in(path.parent)) if path != self.folder else None
            raise CompileError("missing-file", Message("files.no-file", name=written), span, hint)
        return path

    def name_of(self, path: Path) -> str:
        if path.is_relative_to(self.folder):
            return (self.shown_as / path.relative_to(self.folder)).as_posix()
        return path.relative_to(BUNDLED).as_posix() if path.is_relative_to(BUNDLED) else path.name

    def read(self, path: Path) -> Source:
        text = tidy(self.unsaved[path]) if path in self.unsaved else decode(read_bytes(path))
        source = Source(self.name_of(path), text, path.is_relative_to(BUNDLED))
        self.sources[source.file], self.paths[source.file] = source, path
        self._warn_of_guess(path, source.file)
        return source

    def _warn_of_guess(self, path: Path, file: str) -> None:
        """Text that stands in for a file shares its warning, as long as it is that file's text."""
        if not path.is_relative_to(BUNDLED):
            with suppress(Unreadable):
                found = guessed_encoding(data := read_bytes(path), file)
                if found and (path not in self.unsaved or self.unsaved[path] == decode(data)):
                    self.warnings[path] = found

    def read_table(self, path: Path, page: str | None) -> "Table":
        # Most games have no spreadsheet, and should not wait for its readers to load.
        from rulewright.dsl.spreadsheets.csv_reader import separated_grid
        from rulewright.dsl.spreadsheets.headings import table_of

        is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
        if page is not None and not is_workbook:
            raise Unreadable(Message("files.not-xlsx"))
        file = self.name_of(path) + ("" if page is None else f"[{page}]")
        self.sources[file], self.paths[file] = Source(file, "", cells={}), path
        if is_workbook:
            from rulewright.dsl.spreadsheets.xlsx_reader import workbook_grid

            grid = workbook_grid(read_bytes(path, limits.LARGEST_WORKBOOK), file, page)
        else:
            unsaved = self.unsaved.get(path)
            grid = separated_grid(read_bytes(path) if unsaved is None else unsaved.encode(), file)
            self._warn_of_guess(path, file)
            # A sheet's columns count cells, and not characters.
            self.warnings[path] = [
                evolve(found, span=Span(file, found.span.line, 1, 2))
                for found in self.warnings.get(path, [])
            ]
        cells = {(cell.span.line, cell.span.column): cell.text for row in grid for cell in row}
        self.sources[file] = Source(file, "", path.is_relative_to(BUNDLED), cells)
        return table_of(grid, file)


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def read_bytes(path: Path, largest: int = limits.LARGEST_FILE) -> bytes:
    try:
        if not path.is_file():
            raise Unreadable(
                Message("files.not-a-file") if path.exists() else Message("files.does-not-exist")
            )
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise Unreadable(
            Message("files.system-error", reason=error.strerror or Message("files.no-reason"))
        ) from None
    if len(data) > largest:
        raise Unreadable(Message("files.too-large", most=largest // 1000000))
    return data
