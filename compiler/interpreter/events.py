"""What an observer is told while the rules run."""

from collections.abc import Callable

from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.graph.nodes import NodeId
from rulewright.dsl.program.entities import Sentence
from rulewright.dsl.value_classes import frozen


@frozen
class Spoke:
    """A rule said something.

    `heard` has the sentence for each seat in turn, or none for a seat that is not told. Secret
    values are already left out. Things are not: see `Moved` and `Shown` for who sees them.
    """

    node: NodeId
    sentence: Sentence
    heard: tuple[Sentence | None, ...]


@frozen
class Moved:
    """A thing went from one zone to another.

    `source` and `destination` are zones, or 0. The masks say who saw it before and after.
    """

    node: NodeId
    thing: int
    source: int
    destination: int
    seen_before: int
    seen: int


@frozen
class Shown:
    """The mask of seats that see a thing's face changed."""

    node: NodeId
    thing: int
    seen_before: int
    seen: int


@frozen
class Changed:
    """A field or track took another value."""

    node: NodeId
    variable: Variable
    indices: tuple[int, ...]
    before: int
    after: int


Event = Spoke | Moved | Shown | Changed
Observer = Callable[[Event], None]
