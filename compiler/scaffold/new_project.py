"""Writes the files of a new scenario or game. A scenario begins as its ruleset's
`starter.rules`."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rulewright.compiler.atomic_write import write_files
from rulewright.compiler.errors import without_error
from rulewright.compiler.scaffold.languages import only_in
from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall, compile_game
from rulewright.dsl.source.project import read_bytes
from rulewright.dsl.syntax import strings
from rulewright.dsl.syntax.formatter import formatted
from rulewright.dsl.value_classes import frozen

STARTER = "starter.rules"

_FROM_NOTHING = Path(__file__).with_name(STARTER)
_HEADING = re.compile(rf"^(game|scenario) *{strings.TEXT}(.*\n(?:[ \t].*\n)*)", re.M)


@frozen
class NewProject:
    """This is a new project. `game` is what to give the other commands, and `files` has the game's
    own file first. `warnings` are of the sheet that it was made from."""

    game: Path
    files: tuple[Path, ...]
    warnings: tuple[Diagnostic, ...] = ()


def create_project(
    path: Path,
    ruleset: str | Path | None = None,
    title: str | None = None,
    languages: Sequence[str] = (),
) -> NewProject:
    """`path` is a folder, or a `.rules` file. If one of the files is there, none is written.

    A game reads nothing outside its folder, so a ruleset of the designer's own is copied in.
    """
    file = _main_file(path)
    starter = (
        _starter(ruleset) if ruleset is not None else without_error(compile_game(_FROM_NOTHING))
    )
    root = starter.program.root
    spoken = [version.language for version in root.title.text.versions] if root.title else []
    wanted = list(dict.fromkeys(map(strings.language_code, languages))) or [root.language]
    if missing := [code for code in wanted if code not in spoken]:
        raise WrongCall(
            Message("commands.starter-lacks-language", language=missing[0], names=list(spoken))
        )
    texts = {
        starter.paths[name]: only_in(wanted, source.text, root.language)
        for name in root.files
        if (source := starter.sources[name]).cells is None
    }
    own = _with_title(texts.pop(root.path), title or _title_from(file.stem), wanted)
    contents: dict[str, str | bytes] = {file.name: formatted(own, file.name)}
    home = root.path.parent
    for needed in _needed(starter) if home != file.parent.resolve() else ():
        name = needed.relative_to(home).as_posix()
        if name.casefold() == file.name.casefold():
            raise WrongCall(Message("commands.starter-name-taken", name=name))
        contents[name] = texts.get(needed) or read_bytes(needed, limits.LARGEST_PICTURE)
    return NewProject(path, tuple(write_files(file.parent, contents, overwrite=False)))


def create_from_sheet(
    path: Path, sheet: Path, title: str | None = None, languages: Sequence[str] = ()
) -> NewProject:
    """A game whose cards are the rows of a spreadsheet, which is copied in beside it."""
    from rulewright.compiler.scaffold.from_sheet import files_from_sheet

    file = _main_file(path)
    language, *others = dict.fromkeys(map(strings.language_code, languages or ["en"]))
    if others:
        raise WrongCall(Message("real_sheets.one-language"))
    made = files_from_sheet(file, sheet, _quoted(title or _title_from(file.stem)), language)
    files = write_files(file.parent, made.files, overwrite=False)
    return NewProject(path, tuple(files), made.warnings)


def _main_file(path: Path) -> Path:
    return path if path.suffix == ".rules" else path / f"{path.resolve().name}.rules"


def _starter(ruleset: str | Path) -> Compiled:
    """With no starter of its own, it is the ruleset as it stands, if that can be played."""
    used = without_error(compile_game(ruleset)).program
    path = used.root.path.with_name(STARTER)
    if os.path.isfile(path) and path != used.root.path:
        starter = without_error(compile_game(path))
        if any(module.path == used.root.path for module in starter.program.modules.values()):
            return starter
    if used.play is None:
        raise WrongCall(Message("commands.no-starter", name=ruleset, file=STARTER))
    name = used.root.path.stem
    versions = used.root.title.text.versions if used.root.title else ()
    titles = " ".join(f'{version.language} "{name}"' for version in versions).partition(" ")[2]
    use = name if name.isidentifier() else _quoted(used.root.path.name)
    language = f"language {used.root.language}\n" * (used.root.language != "en")
    text = f"scenario {titles}\n{language}use {use}\n"
    return without_error(compile_game(path, unsaved={path: text}))


def _needed(starter: Compiled) -> Iterator[Path]:
    """The files that it reads or names, but for its own and those of bundled rulesets."""
    root = starter.program.root
    modules = [m for m in starter.program.modules.values() if m is root or not m.bundled]
    found: set[Path] = set()
    for module in modules:
        folder = module.path.parent
        if not module.bundled:
            found.update(folder.glob("icons/**/*.svg"), folder.glob("languages/*.*"))
        for name in module.files:
            found.add(starter.paths[name])
            for text in re.findall(strings.STRING, starter.sources[name].text):
                with suppress(OSError, ValueError):
                    found.add((starter.paths[name].parent / text[1:-1].strip()).resolve())
    for file in sorted(found - {root.path}):
        if os.path.isfile(file) and file.resolve().is_relative_to(root.path.parent):
            yield file


def _title_from(name: str) -> str:
    words = " ".join(re.sub("[_-]", " ", unicodedata.normalize("NFC", name)).split())
    return words[:1].upper() + words[1:] or "Untitled"


def _with_title(text: str, title: str, languages: list[str]) -> str:
    """With this title in each language, and a line that says which is the first."""
    titles = " ".join(f"{code} {_quoted(title)}" for code in languages).partition(" ")[2]
    language = f"language {languages[0]}\n" * (languages[0] != "en")
    text = re.sub(r"^language .*\n", "", text, flags=re.M)
    return _HEADING.sub(lambda found: f"{found[1]} {titles}{found[2]}{language}", text, count=1)


def _quoted(text: str) -> str:
    plain = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return '"' + re.sub(r'["\\{]', r"\\\g<0>", plain) + '"'
