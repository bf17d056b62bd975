"""Says what some seats may know. Several at one screen know only what each of them does."""

from collections.abc import Callable, Iterable
from typing import cast

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import State
from rulewright.compiler.interpreter.zones import seen_by
from rulewright.compiler.wording.interpolation import Name, together
from rulewright.compiler.wording.localizer import Localizer, Value
from rulewright.dsl.program.entities import Sentence, Spoken, Thing, Unseen
from rulewright.dsl.program.text import Slot
from rulewright.dsl.value_classes import evolve

Sees = Callable[[Thing], bool]

ALL_KNOWING = 0
"""The viewers of a finding's trace: no seat, so nothing is kept from them."""


def mask_of(seat: int) -> int:
    return 1 << (seat - 1)


def sight(graph: Graph, state: State, viewers: int) -> Sees:
    return lambda thing: not viewers & ~seen_by(graph, state, thing.id)


def back_of(localizer: Localizer, thing: Thing) -> Name:
    """With no back of its own it goes by its widest kind: `a joker` would give it away."""
    if back := thing.back or thing.kind.back:
        # A number or a letter that is written on the back is no secret.
        slots = [part for part in localizer.version(back.text).parts if isinstance(part, Slot)]
        forms = {slot.form for slot in slots if back.values[slot.value] is thing}
        name, face = localizer.back(thing), localizer.name(thing)
        return evolve(
            name,
            reference=face.reference if "reference" in forms else name.reference,
            letter=face.letter if "letter" in forms else name.letter,
        )
    widest = [*thing.kind.lineage()][-2:][0]
    noun = localizer.name(widest)
    return evolve(localizer.back(widest), one=noun.one, many=noun.many)


def redacted(localizer: Localizer, value: Spoken, sees: Sees) -> Value:
    """`value` with each thing that is not seen turned into its back."""
    match value:
        case Thing() if not sees(value):
            return back_of(localizer, value)
        case Sentence():
            inside = tuple(redacted(localizer, inner, sees) for inner in value.values)
            return Sentence(value.text, cast(tuple[Spoken, ...], inside))
        case tuple():
            return listed(localizer, [redacted(localizer, item, sees) for item in value])
    return value


def listed(localizer: Localizer, values: Iterable[Value]) -> Name:
    return together(localizer.language, [localizer.name(value) for value in values])


def in_common(first: Spoken, second: Spoken) -> Spoken:
    """One value as two seats heard it, without the secrets that only one of them knows."""
    if isinstance(first, Sentence) and isinstance(second, Sentence):
        return Sentence(first.text, tuple(map(in_common, first.values, second.values)))
    return second if isinstance(second, Unseen) else first


def things_in(value: Spoken) -> list[Thing]:
    match value:
        case Thing():
            return [value]
        case Sentence():
            return things_in(value.values)
        case tuple():
            return [thing for item in value for thing in things_in(item)]
    return []
