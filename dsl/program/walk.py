"""Going through all of a block or an expression."""

from collections.abc import Iterator
from typing import cast, get_args

from rulewright.dsl.program.expressions import Deferred, Expression, Wording
from rulewright.dsl.program.steps import Option, Step

Part = Step | Option | Expression | Wording | Deferred

_SLOTS = {
    kind: tuple(attribute.name for attribute in kind.__attrs_attrs__) for kind in get_args(Part)
}


def walk(*roots: Part | tuple[Part, ...] | None) -> Iterator[Part]:
    """Each step, option, expression and wording in `roots`, outermost first, as written.

    It does not follow a use into its phrase.
    """
    waiting: list[object] = list(reversed(roots))
    while waiting:
        part = waiting.pop()
        if isinstance(part, tuple):
            waiting += reversed(part)
        elif (slots := _SLOTS.get(type(part))) is not None:
            yield cast(Part, part)
            waiting += [getattr(part, slot) for slot in reversed(slots)]
