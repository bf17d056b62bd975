"""Writes what is made from a game, without ever replacing the designer's own work."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from rulewright.compiler import written_tables
from rulewright.compiler.atomic_write import Guard, name_of, refuse_to_replace, write_files
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.entities import Entity

_FILE_NAME = re.compile(r'["“«]\s*([^"“”«»\n]{1,250}\.(?!pdf)\w{2,5})\s*["”»]')
_FONTS = re.compile(r'\bfonts\s+["“«]\s*([^"“”«»\n]{1,250}?)\s*["”»]')


def write_output(game: Compiled, path: Path, content: str | bytes) -> Path:
    return write_outputs(game, path.parent, {name_of(path): content})[0]


def write_outputs(game: Compiled, folder: Path, contents: Mapping[str, str | bytes]) -> list[Path]:
    """Writes all or none, and none if one would replace an input or a designer's spreadsheet."""
    written = write_files(folder, contents, guard=_guard(game))
    written_tables.remember(written)
    return written


def check_output(game: Compiled, path: Path, beginning: bytes = b"") -> None:
    """Refuses, before a long job, what `write_output` would refuse after it.

    `beginning` is how the output will begin, which for a table is its row of headings.
    """
    refuse_to_replace(Path(os.path.realpath(path.parent), path.name), beginning, guard=_guard(game))


def used_files(game: Compiled) -> set[Path]:
    """The rules, sheets and pictures of a game in its present set-up, wherever they lie."""
    program = game.program
    bearers: list[Entity] = [
        *program.modules.values(),
        *program.kinds,
        *(field for kind in program.kinds for field in kind.fields),
        *program.tracks,
        *filter(None, program.things),
    ]
    pictures = (layer.file for bearer in bearers for layer in bearer.layers if layer.exists)
    return {*game.paths.values(), *pictures, *(bearer.icon for bearer in bearers if bearer.icon)}


def input_files(game: Compiled) -> set[Path]:
    """Every file that some job may read for this game, in any variant and any language."""
    folders = {module.path.parent for module in game.program.modules.values()}
    patterns = ("icons/*.svg", "languages/*.po", "languages/*.toml")
    found = (file for folder in folders for pattern in patterns for file in folder.glob(pattern))
    return {*used_files(game), *filter(os.path.isfile, (*found, *_named_files(game)))}


def _named_files(game: Compiled) -> Iterator[Path]:
    """What the rules name in quotes. A variant that is not chosen has been read no further."""
    homes = {file: one.path.parent for one in game.program.modules.values() for file in one.files}
    for file, source in game.sources.items():
        if source.bundled and file not in game.program.root.files:
            continue
        text = re.sub(r"(?m)^\s*#.*", "", source.text).replace("\\", "/")
        beside = game.paths[file].parent
        for folder in {beside, homes.get(file, beside)}:
            yield from (folder / name for name in _FILE_NAME.findall(text))
            for name in _FONTS.findall(text):
                with suppress(OSError, ValueError):
                    yield from (folder / name).glob("*.[oOtT][tT][fFcC]")


def _guard(game: Compiled) -> Guard:
    # A check asks this module only for the inputs, and need not load the spreadsheets' readers.
    from rulewright.dsl.spreadsheets.provenance import SUFFIXES, may_replace

    @cache
    def inputs() -> set[object]:
        return {_identity(file) for file in input_files(game) if file.exists()}

    def guard(path: Path, content: bytes) -> None:
        if _identity(path) in inputs():
            raise WrongCall(Message("writing.input", path=path))
        if path.is_symlink():
            return  # What it leads to stays.
        if path.suffix.lower() == ".rules":
            raise WrongCall(Message("writing.rules-file", path=path))
        if path.suffix.lower() not in SUFFIXES or path.read_bytes() in (b"", content):
            return
        if written_tables.was_edited(path) or not may_replace(path, content):
            raise WrongCall(Message("writing.foreign-spreadsheet", path=path))

    return guard


def _identity(path: Path) -> object:
    """The same for each spelling of a path. Some network drives give their files no number."""
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
