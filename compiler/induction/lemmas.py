"""Guesses how the fields of a piece go with its place, from the positions of some sample games.

"A being that has a sort is on a side" is such a lemma, and so is "a being that holds a card is on a
side". They are proved along with the claim that they are to help.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Axis, Table, Variable, Zone
from rulewright.compiler.induction.candidates import Samples
from rulewright.compiler.induction.store import is_contents
from rulewright.dsl.value_classes import frozen

PIECE = e.Bound(1 << 40)
"""The thing that a lemma is about. No name in a graph has this number."""


@frozen
class Lemmas:
    """No thing among `pieces`, taken as the `PIECE`, meets the condition `breach`."""

    pieces: range
    breach: e.Expression

    def of_any(self) -> e.Expression:
        """The condition that one of them meets it."""
        every = e.For(PIECE, e.Const(self.pieces.start), e.Const(self.pieces.stop))
        return e.Fold("any", (e.Comprehension((every,), self.breach),))


class _Trait(NamedTuple):
    """A `test` of the piece, and whether it `held`, for each sample and each piece."""

    test: e.Expression
    held: NDArray[np.bool_]
    is_field: bool


def placement_lemmas(graph: Graph, samples: Samples, slots: set[int]) -> Lemmas | None:
    """About the first kind of piece of which one of these slots is a field that play changes."""
    layout, axes = graph.layout, dict[Axis, list[Variable]]()
    for variable in layout.variables:
        if variable.field and len(variable.axes) == 1 and holds_things(variable):
            axes.setdefault(variable.axes[0], []).append(variable)
    changing = slots.intersection(np.flatnonzero((samples != samples[:1]).any(axis=0)).tolist())
    for axis, fields in axes.items():
        pieces = range(axis.first, axis.first + axis.size)
        places = [slot for id in pieces if (slot := layout.place.slot(id)) is not None]
        if len(places) == len(pieces) and any(
            x.slot(i) in changing for x in fields for i in pieces
        ):
            traits = _traits(graph, samples, axis, fields)
            if strays := [x for one in traits for x in _strays(graph, one, samples[:, places])]:
                return Lemmas(pieces, _any(strays))
    return None


def by_piece(breach: e.Expression, pieces: range) -> e.Expression | None:
    """If a breach is that one of the pieces meets a condition: that the `PIECE` does."""
    match breach:
        case e.Binary("==", e.Binary("==", inner, e.Const(0)), e.Const(0)):
            return by_piece(inner, pieces)
        case e.Fold("any", (e.Comprehension((e.For(name, start, stop), *rest), item),)) if (
            (start, stop) == (e.Const(pieces.start), e.Const(pieces.stop))
        ) and not any(isinstance(clause, e.While) for clause in rest):
            return e.Fold("any", (e.Comprehension((e.Let(name, PIECE), *rest), item),))
        case _:
            return None


def holder_of(zone: Zone) -> int:
    """The thing that has it as a part, or else the zone itself."""
    return (zone.thing.parent or zone.thing).id


def _traits(graph: Graph, samples: Samples, axis: Axis, fields: list[Variable]) -> Iterator[_Trait]:
    """That a field names something, and that a zone of the piece's own holds something."""
    for field in fields:
        held = samples[:, field.offset : field.offset + field.size] != 0
        yield _Trait(e.Load(field, (PIECE,)), held, is_field=True)
    sizes: list[list[int]] = [[] for _ in range(axis.size)]
    for zone in graph.layout.zones.values():
        if (holder := holder_of(zone)) in axis:
            sizes[holder - axis.first].append(zone.count)
    if most := max(map(len, sizes)):
        contents = next(x for x in graph.layout.variables if is_contents(graph, x))
        rows = ([own[k] if k < len(own) else 0 for own in sizes] for k in range(most))
        slots = (e.Lookup(Table("own zone", (axis,), tuple(row)), (PIECE,)) for row in rows)
        held = np.stack([samples[:, own].any(axis=1) for own in sizes], axis=1)
        yield _Trait(_any([e.Load(contents, (slot,)) for slot in slots]), held, is_field=False)


def _strays(graph: Graph, trait: _Trait, places: Samples) -> Iterator[e.Expression]:
    """That the piece has a trait, and is in a kind of zone in which no such piece was seen. And, if
    all that were seen in the other kinds had it, that it is in one of those and lacks it."""
    kinds = {0: None} | {id: zone.thing.kind for id, zone in graph.layout.zones.items()}
    seen, all_seen = ({kinds[id] for id in np.unique(x)} for x in (places[trait.held], places))
    if seen and seen != all_seen:
        place = e.Load(graph.layout.place, (PIECE,))
        there = _any([e.Binary("==", place, e.Const(id)) for id in kinds if kinds[id] in seen])
        has_it = e.Binary("!=", trait.test, e.Const(0))
        yield e.Binary("and", has_it, e.Binary("==", there, e.Const(0)))
        if trait.is_field and seen.isdisjoint(kinds[id] for id in np.unique(places[~trait.held])):
            yield e.Binary("and", there, e.Binary("==", trait.test, e.Const(0)))


def _any(tests: list[e.Expression]) -> e.Expression:
    return e.Fold("any", tuple(e.Comprehension((), test) for test in tests))
