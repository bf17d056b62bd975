"""What a game says about itself: claims, examples and questions."""

from typing import Literal

from attrs import Factory, define

from rulewright.dsl.program.entities import Entity, Field, Sentence
from rulewright.dsl.program.expressions import Expression, Wording
from rulewright.dsl.program.steps import Block
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen


@frozen
class Setup:
    """How a game is set up. A setting's value is as it would be typed in a rules file."""

    variants: tuple[str, ...] = ()
    players: int | None = None
    settings: tuple[tuple[str, str], ...] = ()


@define(eq=False, kw_only=True, repr=False)
class Claim(Entity):
    """`always`, `never` and `possible` speak of every moment when a player is to choose, and of
    the end. A `challenge` is tested at the end. One with no condition is only printed."""

    role: Literal["always", "never", "possible", "challenge"]
    condition: Expression | None


@frozen
class Run:
    """A `given` or `when` line: steps that run until they end or wait for a choice."""

    span: Span
    word: Literal["given", "when"]
    body: Block


@frozen
class Roll:
    """What the next chances come up as: faces, cards drawn, things picked."""

    span: Span
    outcomes: tuple[Expression, ...]


@frozen
class ChoicePattern:
    """Picks out choices: by an option's name, by a label in any language, by what is picked."""

    name: str | None
    label: str | None
    picks: tuple[Expression, ...]


@frozen
class ChooseLine:
    """A `choose` line."""

    span: Span
    wanted: ChoicePattern


@frozen
class Expect:
    span: Span
    condition: Expression


@frozen
class ExpectOffer:
    span: Span
    wanted: ChoicePattern
    offered: bool


@frozen
class ExpectChooser:
    """With no `player`, it is the group that is to choose."""

    span: Span
    player: Expression | None


ExampleLine = Run | Roll | ChooseLine | Expect | ExpectOffer | ExpectChooser


@define(eq=False, kw_only=True, repr=False)
class Example(Entity):
    """`lines` is none unless the program was compiled for this example's module and `setup`.

    What its lines name with `let`, or with `as`, is kept in `tracks`.
    """

    setup: Setup
    seed: int = 0
    printed: bool = False
    lines: tuple[ExampleLine, ...] | None = None
    tracks: list[Field] = Factory(list)


@frozen
class Measure:
    """The chance that a condition holds, or the average of a number, when the steps are done."""

    span: Span
    role: Literal["chance", "average"]
    name: str
    label: Wording | None
    value: Expression


@frozen
class Case:
    """One asking of a question: a value for each of its `subjects`."""

    values: tuple[int, ...]
    title: Sentence


@define(eq=False, kw_only=True, repr=False)
class Question(Entity):
    """`body` runs from the game's initial state, with each subject set as a case says.

    `tracks` has the subjects, and what the body names with `let` outside any block.
    """

    subjects: tuple[Field, ...] = ()
    cases: tuple[Case, ...] = ()
    tracks: list[Field] = Factory(list)
    body: Block = ()
    measures: tuple[Measure, ...] = ()
