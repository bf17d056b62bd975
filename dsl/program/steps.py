"""Steps: the lines of a rule that do something. Each is known by its span."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.expressions import Expression, FieldValue, Local, LocalValue, Wording
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

if TYPE_CHECKING:
    from rulewright.dsl.program.rules import Modifier, Operation, Phrase, Reaction


@frozen
class Let:
    """A list is taken as it stands now."""

    span: Span
    local: Local
    value: Expression


@frozen
class Assign:
    """Outside its range a `clamped` field stops at the limit; any other is a rule fault."""

    span: Span
    target: FieldValue | LocalValue
    operator: Literal["=", "+=", "-="]
    value: Expression


@frozen
class ResetField:
    """Back to how it began. With no index, for the whole of the field's axis."""

    span: Span
    target: FieldValue


@frozen
class ResetThings:
    """Each field of a thing, or of a list of them, goes back to how it began, and the thing to
    the zone where it began. Who has seen it is kept, unless it moves."""

    span: Span
    things: Expression


@frozen
class If:
    span: Span
    condition: Expression
    then: Block
    otherwise: Block


@frozen
class ForEach:
    """The list is taken as it stands at the start, unless it `tests_late`: then it ends in a
    `where`, which is tested as each item's turn comes.

    If the body begins with `sealed` choices, all the players make those before any goes on.
    """

    span: Span
    local: Local
    source: Expression
    body: Block
    tests_late: bool = False


@frozen
class Repeat:
    """`times` is worked out once, and `until` is tested before each pass."""

    span: Span
    times: Expression | None
    until: Expression | None
    body: Block


@frozen
class Stop:
    """Leaves the rule that it stands in or, from any depth, `phase`."""

    span: Span
    phase: Phrase | None


@frozen
class StopRepeating:
    """Leaves the nearest `repeat` or `for each`."""

    span: Span


@frozen
class Do:
    """An effect, event or phase."""

    span: Span
    phrase: Phrase
    arguments: tuple[Expression, ...]


@frozen
class AsUsual:
    """Leaves an `instead of` reaction, and lets the use go on as if that had not applied."""

    span: Span
    reaction: Reaction


@frozen
class Cancel:
    """Cancels the innermost use whose `before` reactions are running. With none it is a rule fault.

    The reaction under way runs to its end, and nothing more of that use happens. The step is
    `direct` if it stands in that reaction itself, and not in a rule that it uses.
    """

    span: Span
    direct: bool


@frozen
class Require:
    """A rule fault unless it holds. An option that begins with it is offered only if it holds."""

    span: Span
    condition: Expression


@frozen
class Option:
    """One choice for each way to give its `picks` a value such that `condition` holds.

    With no label it is known by its picks, and with no picks either it is to pass.
    The picks of an option with no body stay known after the choice.
    `scores` has what each policy, by name, thinks of it.
    """

    span: Span
    name: str
    picks: tuple[tuple[Local, Expression], ...]
    condition: Expression | None
    label: Wording | None
    body: Block
    scores: tuple[tuple[str, Expression], ...] = ()


@frozen
class Several:
    """Makes a choice take several items of a list, one at a time. `local` names those taken.

    The choice's first option picks one item, and its body runs once, after the last. A second
    option, if there is one, is to stop early: with `fewest` or more, or with none if they `may`.
    With no `most` there is no limit.

    A `set` keeps the order of the list, and a `sequence` the order of choosing. In a `split` an
    item may be taken again, and is listed once for each time.
    """

    local: Local
    fewest: Expression
    most: Expression | None
    manner: Literal["set", "sequence", "split"] = "set"
    may: bool = False


@frozen
class Choice:
    """With no `chooser`, the group decides.

    One that is `sealed` is made by all the players of its loop at the same time. Nobody knows
    another's answer until all have given theirs. Then all are told, unless it is `secret` too.

    An attempt at a `puzzle` has two options: the right answer, and then a wrong one.
    """

    span: Span
    chooser: Expression | None
    secret: bool
    prompt: Wording | None
    options: tuple[Option, ...]
    several: Several | None = None
    sealed: bool = False
    puzzle: Thing | None = None


@frozen
class PickAtRandom:
    """Each item of `source` is as likely as any other. A roll has its `die`."""

    span: Span
    local: Local
    source: Expression
    die: Thing | None
    secret: bool = False


@frozen
class Draw:
    """`count` things, one by one, from the top of a zone or by chance from one with no order.

    `local` names the last of them. An empty zone is a rule fault.
    """

    span: Span
    count: Expression
    source: Expression
    destination: Expression
    local: Local | None


@frozen
class MoveTo:
    """A thing or a list of them, in order. With no zone they leave the game."""

    span: Span
    things: Expression
    zone: Expression | None
    under: bool


@frozen
class Shuffle:
    span: Span
    zone: Expression


@frozen
class Show:
    """A thing or a list of them, to a player or a list of players; with no audience, to all.

    With a `flag`, what is shown to all is the value of a secret field. The flag keeps it in sight,
    until whatever next gives that field a value clears it.
    """

    span: Span
    things: Expression
    audience: Expression | None
    flag: FieldValue | None = None


@frozen
class Hide:
    """Afterwards only those see it who see all that is in its zone."""

    span: Span
    things: Expression


@frozen
class Say:
    span: Span
    wording: Wording
    audience: Expression | None


@frozen
class Described:
    """Steps that are printed as `wording` and not one by one."""

    span: Span
    wording: Wording
    body: Block


@frozen
class Quietly:
    """Book-keeping: steps that are not printed."""

    span: Span
    body: Block


@frozen
class StartModifier:
    """Starts a modifier that lasts until a phase begins or ends: `amount` goes into its `total`.

    Unless it adds, a flag says whether it is `in_force`. If it waits for the phase of one player,
    `whose` that is, each player has a total; a value that is set then replaces the `others` too.
    """

    span: Span
    modifier: Modifier
    total: FieldValue
    amount: Expression
    operation: Operation = "add"
    moment: Literal["begins", "ends"] = "ends"
    whose: Expression | None = None
    in_force: FieldValue | None = None
    others: tuple[FieldValue, ...] = ()


@frozen
class DeadEnd:
    """Does nothing. It says that the designer means the game to be past winning from here."""

    span: Span


@frozen
class Finish:
    """`winners` is a player or a list of them. With none, all win if the ending is a victory."""

    span: Span
    ending: Expression
    winners: Expression | None


Step = (
    Let
    | Assign
    | ResetField
    | ResetThings
    | If
    | ForEach
    | Repeat
    | Stop
    | StopRepeating
    | Do
    | AsUsual
    | Cancel
    | Require
    | Choice
    | PickAtRandom
    | Draw
    | MoveTo
    | Shuffle
    | Show
    | Hide
    | Say
    | Described
    | Quietly
    | StartModifier
    | DeadEnd
    | Finish
)
Block = tuple[Step, ...]


def sealed_choices(loop: ForEach) -> list[Choice]:
    """The choices that a loop's players make at the same time. Most loops have none."""
    return [step for step in loop.body if isinstance(step, Choice) and step.sealed]
