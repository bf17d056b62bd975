"""Going through all of a block or an expression."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any, TypeVar, cast, get_args

from rulewright.dsl.program.expressions import Deferred, Expression, Wording
from rulewright.dsl.program.steps import Option, Several, Step
from rulewright.dsl.value_classes import evolve

Part = Step | Option | Several | Expression | Wording | Deferred
P = TypeVar("P", bound=Part)

_SLOTS = {
    kind: tuple(attribute.name for attribute in kind.__attrs_attrs__) for kind in get_args(Part)
}


def _reader(slots: Sequence[str]) -> Callable[[Any], tuple[Any, ...]]:
    if len(slots) > 1:
        return attrgetter(*slots)
    return lambda part: (getattr(part, slots[0]),) if slots else ()


_BACKWARDS = {
    kind: _reader([slot for slot in reversed(slots) if slot not in ("span", "type")])
    for kind, slots in _SLOTS.items()
}
"""For each kind of part, what gives the fields that may hold other parts, the last first."""


def walk(*roots: Part | tuple[Part, ...] | None) -> Iterator[Part]:
    """Each step, option, expression and wording in `roots`, outermost first, as written.

    It does not follow a use into its phrase.
    """
    waiting: list[Any] = list(reversed(roots))
    while waiting:
        if (backwards := _BACKWARDS.get(type(part := waiting.pop()))) is not None:
            yield part
            waiting += backwards(part)
        elif isinstance(part, tuple):
            waiting += reversed(part)


def children(part: Part) -> list[Part]:
    """The steps, options, expressions and wordings directly inside `part`."""
    found: list[Part] = []
    waiting = [*_BACKWARDS[type(part)](part)]
    while waiting:
        if type(value := waiting.pop()) in _SLOTS:
            found.append(value)
        elif isinstance(value, tuple):
            waiting += reversed(value)
    return found


def rebuilt(part: P, change: Callable[[Part], Part]) -> P:
    """`part` with `change` made to each of its children. If none changes, it is `part` itself."""

    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            items = tuple(map(changed, value))
            return value if all(a is b for a, b in zip(items, value, strict=True)) else items
        return change(value) if type(value) in _SLOTS else value

    slots = ((slot, getattr(part, slot)) for slot in _SLOTS[type(part)])
    changes = {slot: new for slot, old in slots if (new := changed(old)) is not old}
    return cast(P, evolve(cast(Any, part), **changes)) if changes else part
