"""Following `use` and `include`, so that a game becomes a list of modules, lowest first."""

from pathlib import Path

from attrs import Factory, define

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.puzzles import PUZZLES
from rulewright.dsl.source.encoding import Unreadable
from rulewright.dsl.source.project import BUNDLED, Project, bundled_names, bundled_path
from rulewright.dsl.source.spans import Source, Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line, layout
from rulewright.dsl.syntax.parser import first_words

FORMAT = 1
PUZZLES_FILE = BUNDLED / PUZZLES / f"{PUZZLES}.rules"
_KINDS_OF_PUZZLES = ("clue", "puzzle")


@define(eq=False)
class Unit:
    """A module as text. `lines` has those of its included files in their place."""

    name: str
    path: Path
    source: Source
    heading: Line | None = None
    lines: list[Line] = Factory(list)
    uses: list["Unit"] = Factory(list)
    files: list[str] = Factory(list)


@define
class Loader:
    """`whole` is false once a file is missing, since all that it declared would then be missed."""

    project: Project
    diagnostics: list[Diagnostic]
    units: dict[Path, Unit] = Factory(dict)
    whole: bool = True
    _under_way: list[Path] = Factory(list)

    def load_game(self, path: Path) -> list[Unit]:
        self._load(BUNDLED / STANDARD / f"{STANDARD}.rules")
        self._load(path)
        standard, *others = self.units.values()
        if PUZZLES_FILE in self.units or not _has_puzzles(others):
            return [standard, *others]
        puzzles = self._load(PUZZLES_FILE)
        for unit in others:
            unit.uses.append(puzzles)
        return [standard, puzzles, *others]

    def _load(self, path: Path) -> Unit:
        if path in self.units:
            return self.units[path]
        unit = Unit(path.stem, path, self.project.read(path))
        unit.uses += list(self.units.values())[:1]
        self._take(unit, path, unit.source)
        if unit.heading is None and self.whole:
            hint = did_you_mean(unit.lines[0].first, first_words(n.Heading)) if unit.lines else None
            hint = hint or Message("files.add-heading")
            span = unit.lines[0].span if unit.lines else Span(unit.source.file, 1, 1, 2)
            self.diagnostics.append(
                Diagnostic("heading", Message("files.no-heading"), span, hint=hint)
            )
        self._must_have_rules(unit)
        while any(other.name == unit.name for other in self.units.values()):
            unit.name += "_"
        self.units[path] = unit
        return unit

    def _must_have_rules(self, unit: Unit) -> None:
        """Without its ruleset, nearly every line of a scenario would be a mistake."""
        heading = unit.heading
        if heading is None or heading.first != "scenario" or len(unit.uses) > 1 or not self.whole:
            return
        if not any(line.first in ("play", "kind") for line in unit.lines):
            slips = [line for line in (*heading.children, *unit.lines) if len(line.names) == 2]
            slip = next((line for line in slips if bundled_path(line.names[1])), None)
            hint = Message("files.add-use", name=slip.names[1] if slip else "NAME")
            span, self.whole = (slip or heading).span, False
            self.diagnostics.append(
                Diagnostic("no-play", Message("files.no-ruleset"), span, hint=hint)
            )

    def _take(self, unit: Unit, path: Path, source: Source) -> None:
        if too_much := self._past_limit():
            self.diagnostics.append(Diagnostic("limit", too_much, Span(source.file, 1, 1, 2)))
            self.whole = False
            return
        lines, mistakes = layout(source.file, source.text)
        self.diagnostics += mistakes
        self.whole &= bool(lines) or not mistakes
        unit.files.append(source.file)
        self._under_way.append(path)
        for line in lines:
            if line.begins(n.Heading) and unit.heading is None and path == unit.path:
                unit.heading = line
            elif line.begins(n.Use, n.Include, n.Format):
                if not self.whole and self._past_limit():
                    break
                self._follow(unit, line)
            else:
                unit.lines.append(line)
        self._under_way.pop()

    def _past_limit(self) -> Message | None:
        texts = [source.text for source in self.project.sources.values()]
        if sum(map(len, texts)) > limits.LARGEST_GAME:
            return Message("files.game-too-large", most=limits.LARGEST_GAME // 1000000)
        if sum(text.count("\n") for text in texts) > limits.MOST_LINES:
            return Message("files.too-many-lines", most=limits.MOST_LINES)
        return None

    def _follow(self, unit: Unit, line: Line) -> None:
        try:
            line.refuse_block()
            if line.begins(n.Format):
                _check_format(line)
                return
            path = self.named_by(line, n.Use if line.begins(n.Use) else n.Include)
            try:
                if line.begins(n.Use):
                    unit.uses.append(self._load(path))
                elif self.project.name_of(path) not in unit.files:
                    self._take(unit, path, self.project.read(path))
            except Unreadable as reason:
                raise CompileError(
                    "unreadable",
                    reason.of(path.name),
                    line.span,
                ) from None
        except CompileError as error:
            self.diagnostics.append(error.diagnostic)
            self.whole = False

    def named_by(self, line: Line, rule: type[n.Use]) -> Path:
        """The file that a `use`, `include` or `follows` line names."""
        problem = Message("files.one-module", word=line.first)
        said = line.parse(rule, problem)
        if said.file:
            path = self.project.find(said.file.pieces[0].written, said.file.span)
        else:
            name = said.module
            assert name is not None
            path = self.project.locate(f"{name.key}.rules", name.span)
            bundled = bundled_path(name.key)
            if bundled and (not self.project.exists(path) or path in self._under_way[-1:]):
                path = bundled
            if not self.project.exists(path):
                known = [*bundled_names(), *(other.stem for other in path.parent.glob("*.rules"))]
                message = Message("files.no-module", name=name.key)
                raise CompileError(
                    "missing-file", message, name.span, did_you_mean(name.key, known)
                )
        if path in self._under_way:
            ring = [*self._under_way[self._under_way.index(path) :], path]
            message = Message("files.cycle", names=[file.name for file in ring])
            raise CompileError("cycle", message, line.span)
        if len(self.project.sources) >= limits.MOST_MODULES:
            raise CompileError(
                "limit", Message("files.too-many-files", most=limits.MOST_MODULES), line.span
            )
        return path


def _has_puzzles(units: list[Unit]) -> bool:
    """Whether they declare a clue or a puzzle, and have no kind of that name of their own.

    Only such a game is given the bundled module, so that its words are free in every other.
    """
    lines = [line for unit in units for line in unit.lines]
    wanted, own = set[str](), set[str]()
    for line in lines:
        if line.first in _KINDS_OF_PUZZLES and "=" not in line.written.text.partition('"')[0]:
            wanted.add(line.first)
        elif line.begins(n.KindDeclaration, n.Extension):
            aliases = (inner.names[2:3] for inner in line.children if inner.begins(n.AlsoCalled))
            own.update(line.names[1:2] if line.first == "kind" else (), *aliases)
        elif line.begins(n.VariantDeclaration, n.ForPlayers, n.Props, n.Chapter):
            lines += line.children
    return bool(wanted - own)


def _check_format(line: Line) -> None:
    version = line.parse(n.Format).version.value
    if version > FORMAT:
        message = Message("files.newer-format", version=version, most=FORMAT)
        raise CompileError("format", message, line.span, Message("files.install-newer"))
    if version < 1:
        raise CompileError("syntax", Message("files.form-of-format", version=FORMAT), line.span)
