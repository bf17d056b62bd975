"""What the passes of the checker share while they build a program."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from attrs import Factory, define

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.match_failure import MatchFailure
from rulewright.dsl.elaborate.patterns import Pattern
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.const_eval import MOST_WORK, Constants, Locals, TooMuchWork, Value
from rulewright.dsl.program.entities import Entity, Field, Kind, Setting
from rulewright.dsl.program.game import Program, Reference
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.walk import Part
from rulewright.dsl.resolve.symbol_table import Layer, Names
from rulewright.dsl.source.project import Project
from rulewright.dsl.source.spans import Span
from rulewright.dsl.stack_room import with_room
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.syntax_errors import stray_sign
from rulewright.dsl.syntax.tree import Tokens

if TYPE_CHECKING:
    from pathlib import Path

    from rulewright.dsl.program.campaigns import Compilation
    from rulewright.dsl.program.claims import Setup
    from rulewright.dsl.resolve.scope import Readings, Scope

T = TypeVar("T")

_UNMATCHED = ("no-phrase", "unknown-name", "unknown-field", "wrong-type")
MOST_WORK_IN_ALL = 2 * MOST_WORK


class AlreadyReported(Exception):
    """Gives up on a line without a word, because what it needs has been reported already."""


class PastLimit(Exception):
    """Stops the check: with part of the game left out, nothing more could truly be said."""

    def __init__(self, message: Message, span: Span) -> None:
        self.diagnostic = Diagnostic("limit", message, span)


def too_deep(span: Span) -> PastLimit:
    return PastLimit(Message("declarations.calls-too-deep", most=limits.DEEPEST_CALLS), span)


def too_many_things(span: Span) -> PastLimit:
    return PastLimit(Message("things.too-many", most=limits.MOST_THINGS), span)


def refuse_received(constants: Constants, span: Span) -> None:
    """One printed game serves for all that an earlier episode may hand on."""
    if track := constants.received:
        problem = Message("campaigns.not-constant", name=track.name)
        hint = Message("campaigns.use-in-a-step", name=track.name)
        raise CompileError("not-constant", problem, span, hint)


@define
class Attempt:
    """A `with` block that logs the mistake that ends it, so that the check goes on after it."""

    context: CheckContext
    line: Line | None
    unknown: frozenset[str]

    def __enter__(self) -> None:
        return None

    def __exit__(self, _: object, failure: BaseException | None, __: object) -> bool:
        if not isinstance(failure, CompileError | MatchFailure | AlreadyReported):
            return False
        if isinstance(failure, AlreadyReported) or (
            self.line and self.unknown & set(self.line.names)
        ):
            self.context.log.abandoned += [self.line] if self.line else []
        else:
            mistake = failure.explain() if isinstance(failure, MatchFailure) else failure
            if self.line and mistake.diagnostic.code in _UNMATCHED:
                mistake = stray_sign(self.line) or mistake
            self.context.log.report(mistake)
        return True


class Lazy(Generic[T]):
    """Worked out when it is first needed, so that declarations may stand in any order."""

    def __init__(self, context: CheckContext, name: str, span: Span, work: Callable[[], T]) -> None:
        self.context, self.name, self.span, self._work = context, name, span, work
        self._result: list[T] | None = None

    def __call__(self) -> T:
        if self._result is None:
            self._result = self._worked_out()
        if not self._result:
            raise AlreadyReported
        return self._result[0]

    @with_room
    def _worked_out(self) -> list[T]:
        """It is empty if the work ended in a mistake."""
        waiting = self.context.agenda.under_way
        if self in waiting:
            ring = [lazy.name for lazy in [*waiting[waiting.index(self) :], self]]
            raise CompileError(
                "cycle", Message("declarations.circular-through", names=ring), self.span
            )
        if len(waiting) > limits.DEEPEST_CALLS:
            raise too_deep(self.span)
        waiting.append(self)
        with self.context.attempt():
            try:
                return [self._work()]
            finally:
                waiting.pop()
        return []


@define(eq=False)
class PhraseEntry:
    """A phrase that lines may use. An override takes the place of `phrase`."""

    phrase: Phrase
    layer: Layer
    shape: Pattern
    finish: Callable[[], object]


@define(eq=False)
class Spelling:
    """One way to write a phrase: as declared, denied, or with a word in the singular."""

    entry: PhraseEntry
    shape: Pattern
    words: frozenset[str]
    denied: bool


@define(eq=False)
class Preference:
    """A `prefer` line of a policy. It is checked at each option of its name."""

    policy: str
    said: n.Preference
    scope: Scope
    used: bool = False
    failure: MatchFailure | None = None


@define(eq=False)
class ErrorLog:
    """What has gone wrong so far. `findings`, unlike `diagnostics`, leave the program whole.

    `abandoned` has the lines that failed without a word, for want of something that had failed.
    The game is `incomplete` if a sheet could not be read, so that any name might be missing.
    """

    diagnostics: list[Diagnostic] = Factory(list)
    findings: list[Diagnostic] = Factory(list)
    abandoned: list[Line] = Factory(list)
    incomplete: bool = False

    def report(self, mistake: CompileError) -> None:
        self.diagnostics.append(mistake.diagnostic)
        if len(self.diagnostics) > limits.MOST_MISTAKES:
            message = Message("declarations.too-many-mistakes", most=limits.MOST_MISTAKES)
            raise PastLimit(message, mistake.diagnostic.span)

    @property
    def has_errors(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)


@define(eq=False)
class PhraseTable:
    """The game's phrases. `spellings` finds each by its longest word.

    `words` has all their words, and the language's own.
    """

    entries: list[PhraseEntry] = Factory(list)
    events: list[PhraseEntry] = Factory(list)
    spellings: dict[str, list[Spelling]] = Factory(dict)
    words: set[str] = Factory(set)


@define(eq=False)
class OptionTable:
    """The options of the game's choices, and what the policies prefer, by the option's name.

    `names` says of each whether an `option` line gives it, and not only a pick.
    """

    names: dict[str, bool] = Factory(lambda: {"pass": True})
    preferences: dict[str, list[Preference]] = Factory(dict)


@define(eq=False)
class Agenda:
    """Work that waits until it is needed, or is `postponed` until all that it may name is known.

    `resets` has the place of each `reset everything`, with the flag of what it leaves alone.
    `texts` has what fills the holes of each of the program's texts, until that is begun.
    """

    settings: dict[Setting, Lazy[None]] = Factory(dict)
    under_way: list[Lazy[Any]] = Factory(list)
    postponed: list[Callable[[], object]] = Factory(list)
    resets: dict[Span, Field | None] = Factory(dict)
    texts: dict[int, Callable[[], object]] = Factory(dict)
    is_finishing: bool = False

    def fill_text(self, index: int) -> None:
        """For a text that another one shows, and so cannot wait for its turn."""
        if self.is_finishing and (fill := self.texts.pop(index, None)):
            fill()


@define(eq=False)
class Budget:
    """What counts against the limits: the `readings` of one line, and the rest for the game."""

    readings: int = 0
    first_values: int = 0
    work: int = 0


@define(eq=False)
class CheckContext:
    """A program while it is being checked, and the tables that the check keeps.

    `elaborate` is the matcher, which an editor may wrap. `meanings` is kept only for an editor.
    `compiler_of` gives what compiles another game of the same folder, such as an earlier episode.
    """

    program: Program
    project: Project
    elaborate: Callable[[Tokens, Scope], Readings]
    log: ErrorLog
    compiler_of: Callable[[Path], Callable[[Setup], Compilation]]
    names: Names = Factory(Names)
    phrases: PhraseTable = Factory(PhraseTable)
    options: OptionTable = Factory(OptionTable)
    agenda: Agenda = Factory(Agenda)
    budget: Budget = Factory(Budget)
    meanings: list[tuple[Tokens, Part]] | None = None

    def kind(self, standard_name: str) -> Kind:
        return self.program.standard[standard_name]

    def attempt(self, line: Line | None = None, unknown: frozenset[str] = frozenset()) -> Attempt:
        """Keeps a mistake and goes on. `unknown` has local names that a failed line was to give."""
        self.budget.readings = 0
        return Attempt(self, line, unknown)

    def refer(self, span: Span, target: Entity | x.Local) -> None:
        if self.meanings is not None:
            self.program.references.append(Reference(span, target))

    def note(self, run: Tokens, meaning: Part) -> None:
        if self.meanings is not None:
            self.meanings.append((run, meaning))

    def constant(self, expression: x.Expression, span: Span, names: Locals | None = None) -> Value:
        with self.before_play(span) as constants:
            value = constants.value(expression, names or {})
        refuse_received(constants, span)
        return value

    @contextmanager
    def before_play(self, span: Span) -> Iterator[Constants]:
        constants = Constants(self.program, self.agenda.fill_text)
        try:
            yield constants
        except KeyError as missing:
            if not isinstance(local := missing.args[0], x.Local):
                raise
            message = Message("declarations.not-constant", name=local.name)
            raise CompileError("not-constant", message, span) from None
        except RecursionError:
            raise CompileError("cycle", Message("declarations.circular"), span) from None
        except TooMuchWork:
            raise PastLimit(Message("declarations.too-much-work", most=MOST_WORK), span) from None
        self.budget.work += constants.work
        if self.budget.work > MOST_WORK_IN_ALL:
            message = Message("declarations.too-much-work-in-all", most=MOST_WORK_IN_ALL)
            raise PastLimit(message, span)
