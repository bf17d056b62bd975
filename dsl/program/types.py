"""The types of values. At run time each is one whole number, apart from lists."""

from __future__ import annotations

from typing import TYPE_CHECKING, assert_never

from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.value_classes import frozen

if TYPE_CHECKING:
    from rulewright.dsl.program.entities import Kind

SMALLEST = -(2**31)
LARGEST = 2**31 - 1


@frozen
class NumberType:
    low: int = SMALLEST
    high: int = LARGEST


@frozen
class YesNoType:
    """1 or 0."""


@frozen
class TextType:
    """An index into `Program.texts`; 0 is no text."""


@frozen
class ThingType:
    """The id of a thing of this kind, or 0 for nothing."""

    kind: Kind


@frozen
class ZoneType:
    """The id of any thing that holds things of this kind, or 0 for nothing."""

    holds: Kind


@frozen
class ListType:
    """Never a list of lists."""

    item: Type


Type = NumberType | YesNoType | TextType | ThingType | ZoneType | ListType

NUMBER = NumberType()
YES_NO = YesNoType()
TEXT = TextType()


def describe(type_: Type) -> Message:
    """A type in the designer's words, with its article."""
    match type_:
        case NumberType():
            return Message("types.number")
        case YesNoType():
            return Message("types.condition")
        case TextType():
            return Message("types.text")
        case ThingType(kind=kind):
            return Message("types.thing", kind=kind.name)
        case ZoneType(holds=kind):
            return Message("types.zone", kinds=kind.plural_name)
        case ListType(item=ThingType(kind=kind)):
            return Message("types.list", kinds=kind.plural_name)
        case ListType(item=YesNoType()):
            return Message("types.list-of-conditions")
        case ListType(item=TextType()):
            return Message("types.list-of-texts")
        case ListType(item=ZoneType()):
            return Message("types.list-of-zones")
        case ListType():
            return Message("types.list-of-numbers")
        case _:
            assert_never(type_)


def spelling(type_: Type) -> str:
    """A type as a rules file writes it."""
    match type_:
        case NumberType():
            return "number" if type_.high == LARGEST else f"{type_.low} to {type_.high}"
        case YesNoType():
            return "yes or no"
        case TextType():
            return "text"
        case ThingType(kind=kind):
            return kind.name
        case ZoneType(holds=kind):
            return f"zone of {kind.plural_name}"
        case ListType(item=ThingType(kind=kind)):
            return f"list of {kind.plural_name}"
        case ListType(item=item):
            plurals = {YesNoType: "conditions", TextType: "texts", ZoneType: "zones"}
            return f"list of {plurals.get(type(item), 'numbers')}"
        case _:
            assert_never(type_)
