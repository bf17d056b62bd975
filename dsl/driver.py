"""From files to a checked program: the one way into this package."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from attrs import field

from rulewright.dsl.diagnostics.diagnostic import Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.elaborate.mixfix import elaborate
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.resolve.cascades import drop_cascading_errors
from rulewright.dsl.resolve.collect import module_of
from rulewright.dsl.resolve.context import AlreadyReported, CheckContext, ErrorLog, PastLimit
from rulewright.dsl.resolve.instances import Declared
from rulewright.dsl.resolve.passes import check
from rulewright.dsl.source.encoding import Unreadable
from rulewright.dsl.source.modules import Loader
from rulewright.dsl.source.project import Project, bundled_names, bundled_path
from rulewright.dsl.source.spans import Source
from rulewright.dsl.stack_room import with_room
from rulewright.dsl.value_classes import frozen

__all__ = ["Compiled", "WrongCall", "compile_game"]


@frozen
class Compiled:
    """With errors, `program` has whatever could be understood, and must not be lowered.

    `paths` has the file behind each key of `sources`, and `declared` the lines behind each thing.
    """

    program: Program
    diagnostics: tuple[Diagnostic, ...]
    sources: dict[str, Source]
    paths: dict[str, Path]
    declared: dict[Thing, Declared]
    _project: Project = field(repr=False, eq=False)
    _path: Path = field(repr=False, eq=False)

    @property
    def ok(self) -> bool:
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)

    @property
    def texts(self) -> dict[Path, str]:
        """The designer's rules files as they were read, and whatever else stood in for a file."""
        own = (s for s in self.sources.values() if not s.bundled and s.cells is None)
        return {**self._project.unsaved, **{self.paths[s.file]: s.text for s in own}}

    def again(
        self, setup: Setup | None = None, *, examples: bool = False, module: Path | None = None
    ) -> "Compiled":
        """The very same texts under the same names, in another set-up. Sheets are read anew."""
        return self.recompiler()(setup, examples, module)

    def earlier_episode(self, setup: Setup | None = None) -> "Compiled":
        """The game that this one `follows`."""
        episode = self.program.campaign.earlier
        assert episode is not None
        compiled = episode.compile_in(setup) if setup else episode.compiled
        assert isinstance(compiled, Compiled)
        return compiled

    def recompiler(self) -> Callable[..., "Compiled"]:
        """`again` as a function that holds only the texts, to be sent to another process."""
        return partial(_again, self._project.folder, self._project.shown_as, self.texts, self._path)


def _again(
    folder: Path,
    shown_as: Path,
    texts: dict[Path, str],
    path: Path,
    setup: Setup | None,
    examples: bool = False,
    module: Path | None = None,
) -> Compiled:
    return _compile(Project(folder, shown_as, texts), path, setup, examples, None, module)


def compile_game(
    game: str | Path,
    setup: Setup | None = None,
    *,
    examples: bool = False,
    listen: Callable[[CheckContext], None] | None = None,
    module: Path | None = None,
    unsaved: Mapping[Path, str] | None = None,
) -> Compiled:
    """`game` is a path or a bundled name. `unsaved` has text that stands in for files.

    With `examples`, the game's `props` are declared, and each of its own examples whose set-up
    equals `setup` has its lines.
    `listen` is handed the context before it is checked, to follow what each word is read as.
    With `module`, a file that the game uses is compiled in its place, from the game's folder.
    """
    project, path = _open(game, {file.resolve(): text for file, text in (unsaved or {}).items()})
    return _compile(project, path, setup, examples, listen, module)


@with_room
def _compile(
    project: Project,
    path: Path,
    setup: Setup | None,
    examples: bool,
    listen: Callable[[CheckContext], None] | None,
    module: Path | None,
) -> Compiled:
    diagnostics: list[Diagnostic] = []
    loader = Loader(project, diagnostics)
    try:
        units = loader.load_game(module or path)
    except Unreadable as reason:
        raise WrongCall(reason.of(project.name_of(module or path))) from None
    of_layout = set(diagnostics)
    program = Program(module_of(units[-1]), setup or Setup())

    def compiler_of(other: Path) -> Callable[[Setup], Compiled]:
        return partial(_again, project.folder, project.shown_as, dict(project.unsaved), other)

    context = CheckContext(program, project, elaborate, ErrorLog(diagnostics), compiler_of)
    if listen:
        listen(context)
    declared: dict[Thing, Declared] = {}
    try:
        if loader.whole:
            declared = check(context, units, examples)
    except PastLimit as stopped:
        diagnostics.append(stopped.diagnostic)
    except AlreadyReported:
        # A pass needed a value whose mistake has been told, and could not go on without it.
        if not context.log.has_errors:
            raise
    except RecursionError:
        message = Message("files.nested-too-deeply")
        diagnostics.append(Diagnostic("limit", message, program.root.span))
    diagnostics += (found for warnings in project.warnings.values() for found in warnings)
    files = {file: place for place, file in enumerate(project.sources)}
    ordered = sorted(
        drop_cascading_errors(context, units, of_layout),
        key=lambda f: (files.get(f.span.file, 0), f.span),
    )
    return Compiled(
        program, tuple(ordered), project.sources, project.paths, declared, project, path
    )


def _open(game: str | Path, unsaved: dict[Path, str]) -> tuple[Project, Path]:
    """A folder stands for the file in it that has its name."""
    given = Path(game)
    if os.path.isdir(given) and os.path.isfile(given / f"{given.resolve().name}.rules"):
        given /= f"{given.resolve().name}.rules"
    if "\0" not in str(game) and (os.path.isfile(given) or given.resolve() in unsaved):
        path = given.resolve()
        return Project(path.parent, given.parent, unsaved), path
    if bundled := bundled_path(str(game)):
        return Project(bundled.parent, Path(bundled.parent.name), unsaved), bundled
    if os.path.isdir(given):
        raise WrongCall(Message("files.game-is-folder", name=game))
    names = [
        name for name in bundled_names() if name not in ("standard", "playing_cards", "puzzles")
    ]
    near = did_you_mean(str(game), [*names, *map(str, Path().glob("*.rules"))])
    known = near or Message("files.bundled-games", names=list(names))
    raise WrongCall(Message("files.no-game", name=game, hint=known))
