"""What each kind of step reads, changes, shows and hides.

This is the only such account. An analysis asks `effects_of(step)` and does not list kinds of step
for itself, so a new kind is described here once, and is a type error until it has been.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, assert_never, cast, get_args

from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.rules import OPERATORS
from rulewright.dsl.program.types import NUMBER, YES_NO, ListType, ThingType, ZoneType
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Move:
    """Things that go to `destination`, or leave the game if there is none.

    A draw has a `source`, and its `things` are all that it may take: whatever that zone holds.
    A thing that arrives in a zone is then seen by those who see into that zone.
    """

    things: x.Expression
    destination: x.Expression | None
    source: x.Expression | None = None


@frozen
class InnerBlock:
    """Steps inside another step, such as one branch of an `if` or the body of an option.

    They run only if `condition` has the value `holds`, and each of `lists` has an item.
    """

    steps: s.Block
    span: Span
    condition: x.Expression | None = None
    holds: bool = True
    lists: tuple[x.Expression, ...] = ()


@frozen
class Effects:
    """What one step does by itself, without the steps in its `blocks` or the phrases it `calls`.

    A change is given as the simplest steps that would make it: a step that swapped two tracks
    would have two `assigns`. Wherever an audience is `None`, it is everybody.
    """

    reads: tuple[x.Expression, ...] = ()
    """The expressions that decide what it does. A field that it only changes is not one."""
    binds: tuple[tuple[x.Local, x.Expression], ...] = ()
    """Each name that it gives, with its value or with the list that its value is taken from."""
    requires: tuple[x.Expression, ...] = ()

    assigns: tuple[s.Assign, ...] = ()
    starts_modifiers: tuple[s.Assign, ...] = ()
    """For each modifier that it starts, the changes to the modifier's own fields."""
    resets_fields: tuple[x.FieldValue, ...] = ()
    resets_things: tuple[x.Expression, ...] = ()
    """Things that go back to their first zone, with each field back at its first value."""
    moves: tuple[Move, ...] = ()
    shuffles: tuple[x.Expression, ...] = ()
    """Zones whose order is lost. All that they hold is hidden again."""

    shows: tuple[tuple[x.Expression, x.Expression | None], ...] = ()
    """Things, each with the audience that sees their faces."""
    hides: tuple[x.Expression, ...] = ()
    says: tuple[tuple[x.Wording, x.Expression | None], ...] = ()
    """Wordings, each with the audience that is told."""

    blocks: tuple[InnerBlock, ...] = ()
    calls: tuple[s.Do, ...] = ()
    waits_for: Literal["choice", "chance"] | None = None
    secret: bool = False
    """Whether the choice or chance that it may wait for is kept from the other players."""
    leaves: Literal["loop", "rule", "game"] | None = None
    ending: x.Expression | None = None
    cancels: bool = False
    """Whether it cancels the use that is waiting for its `before` reactions."""

    may_declare: bool = False
    """Whether a step of this kind can give a name that lasts for the rest of its block."""
    has_node: bool = False
    """Whether it is sure to have a node of its own in the graph, wherever it can run."""

    @property
    def changed(self) -> tuple[x.FieldValue | x.LocalValue, ...]:
        """The fields and names that it changes, but for the fields of `resets_things`."""
        additions = (*self.assigns, *self.starts_modifiers)
        return (*(assignment.target for assignment in additions), *self.resets_fields)

    @property
    def moves_things(self) -> bool:
        return bool(self.moves or self.shuffles or self.resets_things)


_STEPS = frozenset(get_args(s.Step))
_MOST_KNOWN = 4096
_known: dict[int, tuple[s.Step, Effects]] = {}
"""By the identity of the step, which is held so that no other can take that identity."""


def effects_of(step: s.Step) -> Effects:
    """Every analysis asks this of every step, so the latest answers are kept."""
    if (known := _known.get(id(step))) is None:
        if len(_known) >= _MOST_KNOWN:
            _known.clear()
        known = _known[id(step)] = step, _effects_of(step)
    return known[1]


def _effects_of(step: s.Step) -> Effects:
    match step:
        case s.Let():
            return Effects((step.value,), ((step.local, step.value),), may_declare=True)
        case s.Assign():
            return Effects((*_address(step.target), step.value), assigns=(step,), has_node=True)
        case s.StartModifier():
            return Effects((*_address(step.total), step.amount), starts_modifiers=_starting(step))
        case s.ResetField():
            return Effects(_address(step.target), resets_fields=(step.target,))
        case s.ResetThings():
            return Effects((step.things,), resets_things=(step.things,))
        case s.If():
            then = InnerBlock(step.then, step.span, step.condition)
            otherwise = InnerBlock(step.otherwise, step.span, step.condition, holds=False)
            return Effects((step.condition,), blocks=(then, otherwise))
        case s.ForEach():
            body = InnerBlock(step.body, step.span, lists=(step.source,))
            return Effects((step.source,), ((step.local, step.source),), blocks=(body,))
        case s.Repeat():
            body = InnerBlock(step.body, step.span)
            return Effects(_given(step.times, step.until), blocks=(body,))
        case s.Described() | s.Quietly():
            return Effects(blocks=(InnerBlock(step.body, step.span),), may_declare=True)
        case s.Stop() | s.AsUsual():
            return Effects(leaves="rule")
        case s.StopRepeating():
            return Effects(leaves="loop")
        case s.Finish():
            reads = _given(step.ending, step.winners)
            return Effects(reads, leaves="game", ending=step.ending, has_node=True)
        case s.Do():
            return Effects(step.arguments, calls=(step,), has_node=True)
        case s.Cancel():
            return Effects(cancels=True, has_node=True)
        case s.Require():
            return Effects((step.condition,), requires=(step.condition,))
        case s.Choice():
            choice = _of_several(step, step.several) if step.several else _of_choice(step)
            return _revealing(choice) if step.sealed and not step.secret else choice
        case s.PickAtRandom():
            return Effects(
                (step.source,),
                ((step.local, step.source),),
                waits_for="chance",
                secret=step.secret,
                may_declare=True,
                has_node=True,
            )
        case s.Draw():
            return _of_draw(step)
        case s.MoveTo():
            move = Move(step.things, step.zone)
            return Effects(_given(step.things, step.zone), moves=(move,), has_node=True)
        case s.Shuffle():
            return Effects((step.zone,), shuffles=(step.zone,), waits_for="chance", secret=True)
        case s.Show(flag=x.FieldValue() as flag):
            marking = s.Assign(step.span, flag, "=", x.Literal(1, YES_NO))
            return Effects((step.things,), assigns=(marking,), has_node=True)
        case s.Show():
            shown = (step.things, step.audience)
            return Effects(_given(*shown), shows=(shown,))
        case s.Hide():
            return Effects((step.things,), hides=(step.things,))
        case s.Say():
            said = (step.wording, step.audience)
            return Effects(_given(step.audience), says=(said,), has_node=True)
        case s.DeadEnd():
            return Effects()
        case _:
            assert_never(step)


def _of_choice(step: s.Choice) -> Effects:
    blocks = tuple(
        InnerBlock(o.body, o.span, o.condition, lists=tuple(source for _, source in o.picks))
        for o in step.options
    )
    return Effects(
        _given(step.chooser, *(part for b in blocks for part in (*b.lists, b.condition))),
        tuple(pick for option in step.options for pick in option.picks),
        blocks=blocks,
        waits_for="choice",
        secret=step.secret,
        may_declare=True,
        has_node=True,
    )


def _of_several(step: s.Choice, several: s.Several) -> Effects:
    one = _of_choice(step)
    sources = [source for _, source in one.binds]
    if several.manner == "split":
        # It is taken from the list said again for each point.
        points = x.Counting(x.Literal(1, NUMBER), several.fewest, ListType(NUMBER))
        point = x.Local("point", NUMBER, step.span)
        sources = [
            x.Mapped(points, point, each, ListType(one.binds[0][0].type)) for each in sources
        ]
    return evolve(
        one,
        reads=(*one.reads, *_given(several.fewest, several.most)),
        binds=(*one.binds, *((several.local, source) for source in sources)),
        blocks=one.blocks if several.may else tuple(evolve(b, lists=()) for b in one.blocks),
    )


def _revealing(choice: Effects) -> Effects:
    """The same choice, which also shows everybody the things that it takes."""
    names = (x.LocalValue(local, local.type) for local, _ in choice.binds)
    things = (one for one in names if isinstance(getattr(one.type, "item", one.type), ThingType))
    return evolve(choice, shows=tuple((one, None) for one in things))


def _starting(step: s.StartModifier) -> tuple[s.Assign, ...]:
    span, total, value = step.span, step.total, step.amount
    if step.in_force is None:
        return (s.Assign(span, total, "+=", value),)
    if step.operation != "set":
        combined = x.Arithmetic(OPERATORS[step.operation], total, value)
        value = x.IfElse(step.in_force, combined, value, total.type)
    return (
        s.Assign(span, total, "=", value),
        *(s.Assign(span, other, "=", total) for other in step.others),
        s.Assign(span, step.in_force, "=", x.Literal(1, YES_NO)),
    )


def _of_draw(step: s.Draw) -> Effects:
    held = contents_of(step.source)
    return Effects(
        (step.count, step.source, step.destination),
        ((step.local, held),) if step.local else (),
        moves=(Move(held, step.destination, step.source),),
        waits_for="chance",
        secret=True,
        may_declare=True,
        has_node=True,
    )


def contents_of(zone: x.Expression) -> x.Contents:
    """The list of all that a zone holds."""
    if isinstance(zone.type, ZoneType):
        held = zone.type.holds
    else:
        assert isinstance(zone.type, ThingType)
        kind = zone.type.kind
        held = kind.holding.kind if kind.holding else [*kind.lineage()][-1]
    return x.Contents(zone, ListType(ThingType(held)))


def _address(target: x.FieldValue | x.LocalValue) -> tuple[x.Expression, ...]:
    """The expressions that say whose field is meant."""
    return _given(target.owner, target.index) if isinstance(target, x.FieldValue) else ()


def _given(*expressions: x.Expression | None) -> tuple[x.Expression, ...]:
    return tuple(expression for expression in expressions if expression is not None)


def steps_in(block: s.Block) -> Iterator[s.Step]:
    """Each step of a block and of the blocks inside it, in the order in which they are written."""
    waiting = list(reversed(block))
    while waiting:
        yield (step := waiting.pop())
        for inner in reversed(effects_of(step).blocks):
            waiting += reversed(inner.steps)


def effects_in(parts: Iterable[object]) -> Iterator[Effects]:
    """The effects of each step among `parts`, which may be all that `walk` gives."""
    return (effects_of(cast("s.Step", part)) for part in parts if type(part) in _STEPS)


def assignments_in(parts: Iterable[object]) -> Iterator[s.Assign]:
    return (assignment for effects in effects_in(parts) for assignment in effects.assigns)


def field_assignments_in(parts: Iterable[object]) -> Iterator[tuple[Field, s.Assign]]:
    """Each assignment to a field or track, with that field."""
    for assignment in assignments_in(parts):
        if isinstance(assignment.target, x.FieldValue):
            yield assignment.target.field, assignment


def calls_in(parts: Iterable[object]) -> Iterator[s.Do]:
    return (call for effects in effects_in(parts) for call in effects.calls)
