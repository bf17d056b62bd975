"""The types of values. At run time each is one whole number, apart from lists."""

from __future__ import annotations

from typing import TYPE_CHECKING, assert_never

from attrs import frozen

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


def describe(type_: Type) -> str:
    """A type in the designer's words, with its article."""
    match type_:
        case NumberType():
            return "a number"
        case YesNoType():
            return "a condition"
        case TextType():
            return "a text"
        case ThingType(kind=kind):
            return f"{'an' if kind.name[0] in 'aeio' else 'a'} {kind.name}"
        case ZoneType(holds=kind):
            return f"a zone of {kind.plural_name}"
        case ListType(item=ThingType(kind=kind)):
            return f"a list of {kind.plural_name}"
        case ListType(item=item):
            return f"a list of {describe(item).split()[1]}s"
        case _:
            assert_never(type_)
