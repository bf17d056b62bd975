"""Phrases, and all that hangs on them: answers, reactions and modifiers."""

from __future__ import annotations

from typing import Literal, get_args

from attrs import Factory, define

from rulewright.dsl.program.entities import Entity, Field, Home, Thing
from rulewright.dsl.program.expressions import Expression, Local, Wording
from rulewright.dsl.program.steps import Block
from rulewright.dsl.program.types import Type
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

Role = Literal["effect", "event", "phase", "condition", "value"]
Operation = Literal["set", "add", "multiply", "floor", "ceiling"]
"""What a modifier does with its amount. Unless an `order` is stated, they apply in this order."""

OPERATORS: dict[Operation, Literal["+", "*", "max", "min"]] = {
    "add": "+",
    "multiply": "*",
    "floor": "max",
    "ceiling": "min",
}


@define(eq=False, kw_only=True, repr=False)
class Phrase(Entity):
    """A sentence with holes. `name` is that sentence, as in `{who} loses {n} life`.

    A condition or value has an `expression`, which its `modifiers` change in turn. The others
    have a `body`, and run in this order: the `before` reactions; the first `instead` reaction whose
    condition holds, or else the `log`, the body, the answers of the thing in `subject`, and the
    `after` reactions. A `before` may change the holes for all that follows, or cancel it, and an
    `instead` may give way with `as usual`. A `stop` in the body, or of this phase, goes on to the
    `after` reactions. The `expiring` fields are reset before or after all that.

    `wording` is how one use reads. `log` is what play tells: none if the phrase is silent.
    Every use is of the last override. That one `replaces` the phrase before it, which is what
    its `as usual` calls, and which has no reactions, modifiers, answers or log of its own.
    One that can lead back to itself is in a `circle`, for which it may have a `stated_depth`.
    An effect does nothing while its `pointless` holds.
    """

    role: Role
    pattern: tuple[str | Local, ...]
    parameters: tuple[Local, ...]
    result: Type | None = None
    wording: Wording | None = None
    negative: Wording | None = None
    log: Wording | None = None
    explanation: list[Wording] = Factory(list)
    body: Block = ()
    expression: Expression | None = None
    heading: Heading | None = None
    subject: Local | None = None
    replaces: Phrase | None = None
    circle: Circle | None = None
    stated_depth: int | None = None
    pointless: Expression | None = None
    reactions: list[Reaction] = Factory(list)
    modifiers: list[Modifier] = Factory(list)
    expiring: list[Expiry] = Factory(list)


@frozen
class Expiry:
    """A field of a timed modifier, which is reset when a phase begins or ends.

    With a `hole` of that phase, it is reset only for the player in the hole, who is its owner.
    """

    field: Field
    moment: Literal["begins", "ends"]
    hole: Local | None


@define(eq=False)
class Circle:
    """Stands for some effects, events and phases that can all lead to each other.

    At most `depth` uses of them may be under way at once. One more is a rule fault.
    """

    depth: int


@define(eq=False)
class Heading:
    """The words, such as `on reading`, under which a thing answers an event.

    With no words, the steps stand directly in the thing, as they do in a card's option.
    """

    words: tuple[str, ...]
    wording: Wording | None


@define(eq=False, kw_only=True, repr=False)
class Answer:
    """What a thing does when an event happens to it. It reads the event's own parameters.

    The things of a kind share the answers that the kind gives.
    """

    event: Phrase
    body: Block
    span: Span
    home: Home


@define(eq=False, kw_only=True, repr=False)
class Reaction:
    """Its `parameters` stand for the phrase's, one for one. `Phrase.reactions` is in running order.

    `order` is what the designer stated, if anything. `owner` is the thing that it was written in.
    """

    timing: Literal["before", "after", "instead"]
    phrase: Phrase
    parameters: tuple[Local, ...]
    condition: Expression | None
    body: Block
    order: int | None
    wording: Wording | None
    owner: Thing | None
    span: Span
    home: Home


@define(eq=False, kw_only=True, repr=False)
class Modifier:
    """Changes a value by `amount` while `condition` holds. Its `parameters` stand for the phrase's.

    One that a step starts lasts `until` a phase begins or ends, and its amount reads a running
    total. `order` is what the designer stated, if anything.
    """

    phrase: Phrase
    parameters: tuple[Local, ...]
    amount: Expression
    condition: Expression | None
    until: Phrase | None
    wording: Wording | None
    owner: Thing | None
    span: Span
    home: Home
    operation: Operation = "add"
    order: int | None = None
    filled: tuple[Local, ...] = ()
    """The parameters for which the step that starts it names a thing."""
    denies: bool = False
    """Whether it sets a condition to `no`, which prevails over what grants it."""

    @property
    def rank(self) -> tuple[int, int, bool]:
        """`Phrase.modifiers` is sorted by this, and then as they are written."""
        return self.order or 0, get_args(Operation).index(self.operation), self.denies

    @property
    def operator(self) -> Literal["+", "*", "max", "min"] | None:
        """What joins the value so far with `amount`. With none, the amount replaces it."""
        return OPERATORS.get(self.operation)
