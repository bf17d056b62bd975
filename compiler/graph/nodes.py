"""The nodes of a rule's flow graph."""

from typing import assert_never

from rulewright.compiler.graph.expressions import Clause, Collection, Expression
from rulewright.compiler.graph.layout import FaultKind, Variable
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.steps import Option as WrittenOption
from rulewright.dsl.program.steps import Step
from rulewright.dsl.program.text import Text
from rulewright.dsl.program.types import Type
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

NodeId = int
"""An index into `Graph.nodes`. Node 0 is never a `Call`, so that a link of 0 means no caller."""
RuleId = int


@frozen(eq=False)
class Origin:
    """Where a node came from: its rule, which knows its phrase, and the step as it was written."""

    rule: RuleId
    span: Span
    step: Step | None = None


@frozen
class MessageArgument:
    """One value of a message. It is a collection exactly if `type` is a list.

    `knowers` is the mask of seats that may know a value that comes from a secret field.
    """

    value: Expression | Collection
    type: Type
    knowers: Expression | None = None


@frozen
class Message:
    """A text, with what fills each of its slots."""

    text: Text
    values: tuple[MessageArgument | Kind | Field, ...] = ()


@frozen
class Set:
    """Stores `value` in `variable`, at `indices`.

    Faults with `NOTHING_THERE` if an index is off its axis, then with `OUT_OF_RANGE`. 0 is in range
    for a variable that holds things.
    """

    origin: Origin
    variable: Variable
    indices: tuple[Expression, ...]
    value: Expression
    next: NodeId


@frozen
class Gather:
    """Keeps a list: index 0 of `target` gets the number of `items`, then come those, then zeros.

    `target` is a local with one axis from 0, of this rule or of the one that it is about to call.
    `items` never reads it. If they do not fit, it faults with `OUT_OF_RANGE` and the axis's size.
    """

    origin: Origin
    target: Variable
    items: Collection
    next: NodeId


@frozen
class Move:
    """Takes `thing` from its zone, if any, and puts it on top of `zone` or `under` what is there.

    Faults, before anything changes, with `NOTHING_THERE` if `thing` is 0; with `WRONG_ZONE` if
    `zone` is no zone that accepts it; with `ZONE_FULL`. With no `zone` it is left in none.
    Unless it keeps its side, a thing put in a zone is then seen by that zone's viewers alone.
    """

    origin: Origin
    thing: Expression
    zone: Expression | None
    under: bool
    next: NodeId


@frozen
class Reveal:
    """`thing` is now seen by `seats` too or, if `only`, by them alone. Nothing is passed over."""

    origin: Origin
    thing: Expression
    seats: Expression
    only: bool
    next: NodeId


@frozen
class Say:
    """Tells `message` to the mask of seats `audience`. It changes nothing.

    With no message it is only a mark that its step was reached. If it is `cancelled`, the message
    says what would have happened; if it is `pending`, what is about to.
    """

    origin: Origin
    message: Message | None
    audience: Expression
    next: NodeId
    cancelled: bool = False
    pending: bool = False


@frozen
class Branch:
    """Goes on at `then` if `condition` is not 0, else at `otherwise`."""

    origin: Origin
    condition: Expression
    then: NodeId
    otherwise: NodeId


@frozen
class Switch:
    """Goes on at the node that `cases` has for `value`, or else at `otherwise`."""

    origin: Origin
    value: Expression
    cases: tuple[tuple[int, NodeId], ...]
    otherwise: NodeId


@frozen
class Loop:
    """Stands on every cycle, and faults with `ENDLESS_LOOP` at pass `MOST_PASSES + 1`.

    If the cycle is `bounded` by a list, its passes are not counted. There are then at `most` so
    many or, if that is not known, no more than there are things.
    """

    origin: Origin
    next: NodeId
    bounded: bool = False
    most: int | None = None


@frozen
class Call:
    """Works out every argument, stores them in the rule's parameters unchecked, and runs it.

    `live` is the slots of the calling rule's locals that matter after the call.
    """

    origin: Origin
    rule: RuleId
    arguments: tuple[Expression, ...]
    next: NodeId
    live: tuple[int, ...] = ()


@frozen
class Return:
    """Goes on after the `Call` in the rule's link. With a link of 0 the run is over."""

    origin: Origin


@frozen
class Option:
    """One line of a `Choose`, which may offer many choices.

    One choice for each way through `clauses`. Taking it stores its `picks` unchecked. `label`,
    `picks` and `scores` may read the clauses' names. `scores` has one for each policy.
    """

    written: WrittenOption
    clauses: tuple[Clause, ...]
    picks: tuple[tuple[Variable, Expression], ...]
    label: Message | None
    scores: tuple[Expression, ...]
    next: NodeId


@frozen
class Choose:
    """Waits for a choice, even if there is only one. Choices are numbered in order from 0.

    `seat` counts from 1; with none, the group chooses. Faults with `NOTHING_THERE` if it is 0, then
    with `NO_OPTION`.
    """

    origin: Origin
    seat: Expression | None
    secret: bool
    prompt: Message | None
    options: tuple[Option, ...]
    live: tuple[int, ...] = ()


@frozen
class Chance:
    """Waits for one of `outcomes`, all equally likely, and stores it unchecked in `target`.

    A value's weight is how often it occurs. With no outcome it faults with `EMPTY_DRAW`.
    """

    origin: Origin
    outcomes: Collection
    target: Variable
    die: Thing | None
    secret: bool
    next: NodeId
    live: tuple[int, ...] = ()


@frozen
class End:
    """Ends the game.

    `winners` is a mask of seats. Faults with `NOTHING_THERE` if `ending` is 0.
    """

    origin: Origin
    ending: Expression
    winners: Expression


@frozen
class Fault:
    """Stops the game with a rule fault. `detail` is the value or the thing that is to blame."""

    origin: Origin
    kind: FaultKind
    detail: Expression


Node = (
    Set
    | Gather
    | Move
    | Reveal
    | Say
    | Branch
    | Switch
    | Loop
    | Call
    | Return
    | Choose
    | Chance
    | End
    | Fault
)


def successors(node: Node) -> tuple[NodeId, ...]:
    """The nodes of the same rule that can come next."""
    match node:
        case Set() | Gather() | Move() | Reveal() | Say() | Loop() | Call() | Chance():
            return (node.next,)
        case Branch():
            return (node.then, node.otherwise)
        case Switch():
            return (*(target for _, target in node.cases), node.otherwise)
        case Choose():
            return tuple(option.next for option in node.options)
        case Return() | End() | Fault():
            return ()
        case _:
            assert_never(node)
