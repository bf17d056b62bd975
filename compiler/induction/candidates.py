"""Guesses at invariants: simple statements that were true in every position of some sample games.

A claim is seldom inductive by itself. That no score is given to nobody may rest on "a piece that is
on the board has an owner". Each guess speaks of all the things of one kind, so a
few games are enough to drop most of the wrong ones. No verdict rests on a guess that is not proved.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.graph.walk import walk
from rulewright.compiler.induction.abstraction import Abstraction
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.value_classes import frozen

Samples = NDArray[np.int32]

MOST_CEILING = 100
MOST_PLACES = 8
"""A variable that has more slots than this is not asked which thing it names."""


class Atom(NamedTuple):
    """One of these places in a variable has one of the `values`."""

    variable: Variable
    places: tuple[int, ...]
    values: frozenset[int]


Clause = tuple[tuple[Atom, bool], ...]
"""At least one of the atoms holds or fails, as is said beside it."""


@frozen(eq=False)
class Guess:
    clauses: tuple[Clause, ...]


_Feature = dict[int, Atom]
"""The same question, asked of each of some things."""


def guesses(story: Story, abstraction: Abstraction, samples: Samples, many: bool) -> list[Guess]:
    """They speak only of what the abstraction follows. Unless `many`, only of gates."""
    read, loose = abstraction.variables, abstraction.loose
    graph, found = story.graph, list[Guess]()
    truths = _Truths(samples)
    features = list(_features(graph, loose, read))
    kinds = defaultdict[object, list[int]](list)
    for thing in filter(None, graph.program.things):
        kinds[thing.kind].append(thing.id)
    for things in kinds.values() if many else ():
        asked = [one for one in features if all(thing in one for thing in things)]
        found += _of_kind([[one[thing] for thing in things] for one in asked], truths)
    found += (one for one in _of_gates(story, features, read) if truths.bear_out(one))
    return [*found, *(_ceilings(graph, read, samples) if many else ())]


def gate_lemmas(story: Story, samples: Samples, claim: e.Expression) -> list[Guess]:
    """The few guesses that a claim most likely rests on: that the gates hold which need what it
    names."""
    graph, truths = story.graph, _Truths(samples)
    loads = [one for one in walk([claim]) if isinstance(one, e.Load)]
    named = {
        (load.variable, (load.indices[0].value - load.variable.axes[0].first,))
        for load in loads
        if len(load.indices) == 1 and isinstance(load.indices[0], e.Const)
    }
    fields = frozenset(x for x in graph.layout.variables if x.field)
    gates = _of_gates(story, list(_features(graph, frozenset(), fields)), fields) if named else ()
    found = [one for one in gates if any(atom[:2] in named for atom, _ in one.clauses[0])]
    return [one for one in found if truths.bear_out(one)]


class _Truths:
    """For each atom, the samples in which it holds, as the bits of a number."""

    def __init__(self, samples: Samples) -> None:
        self._samples, self.every = samples, (1 << len(samples)) - 1
        self._known: dict[Atom, int] = {}

    def of(self, atom: Atom) -> int:
        if atom not in self._known:
            columns = self._samples[:, [atom.variable.offset + place for place in atom.places]]
            held = (columns[:, :, None] == np.array(sorted(atom.values))).any(axis=(1, 2))
            self._known[atom] = int.from_bytes(np.packbits(held, bitorder="little"), "little")
        return self._known[atom]

    def holds(self, clause: Clause) -> bool:
        held = 0
        for atom, wanted in clause:
            held |= self.of(atom) if wanted else self.every ^ self.of(atom)
        return held == self.every

    def bear_out(self, guess: Guess) -> bool:
        return all(map(self.holds, guess.clauses))


def _features(graph: Graph, loose: frozenset[int], read: frozenset[Variable]) -> Iterator[_Feature]:
    layout, things = graph.layout, graph.program.things
    fields = [x for x in layout.variables if x.field and x in read]
    for variable in fields:
        if len(variable.axes) == 1:
            first = variable.axes[0].first
            yield {first + i: Atom(variable, (i,), frozenset([0])) for i in range(variable.size)}
        if holds_things(variable) and variable.size <= MOST_PLACES:
            places, ids = tuple(range(variable.size)), range(variable.low, variable.high + 1)
            yield {id: Atom(variable, places, frozenset([id])) for id in ids}
    place, axis = layout.place, layout.place.axes[0]
    followed = [id for id in range(axis.first, axis.first + axis.size) if id not in loose]
    if place not in read:
        return
    alike = defaultdict[object, set[int]](set, {None: {0}})
    for id, zone in layout.zones.items():
        alike[zone.thing.kind].add(id)
    for zones in alike.values():
        yield {id: Atom(place, (id - axis.first,), frozenset(zones)) for id in followed}
    # What a thing's own zones hold is a question about that thing.
    parts = defaultdict[int, set[int]](set)
    for id, zone in layout.zones.items():
        parts[id].add(id)
        if zone.thing.parent:
            parts[zone.thing.parent.id].add(id)
    places = tuple(id - axis.first for id in followed if things[id])
    yield {id: Atom(place, places, frozenset(zones)) for id, zones in parts.items() if places}


def _of_kind(features: list[list[Atom]], truths: _Truths) -> Iterator[Guess]:
    """What always has the same answer, and each answer that implies another."""
    varying = []
    for atoms in features:
        alike = [Guess(tuple(((one, wanted),) for one in atoms)) for wanted in (True, False)]
        fixed = [guess for guess in alike if truths.bear_out(guess)]
        yield from fixed
        varying += [] if fixed else [atoms]
    for (ones, others), signs in product(
        combinations(varying, 2), product((True, False), repeat=2)
    ):
        if ones[0][:2] != others[0][:2]:
            pairs = zip(ones, others, strict=True)
            guess = Guess(tuple(tuple(zip(pair, signs, strict=True)) for pair in pairs))
            yield from [guess] * truths.bear_out(guess)


def _of_gates(story: Story, features: list[_Feature], read: frozenset[Variable]) -> Iterator[Guess]:
    """While a variable names a thing, what that thing's gate needs has been given."""
    for link in story.links:
        site, field = link.site, link.fact.field
        if link.gate and isinstance(site, Thing) and field and story.variables.get(field) in read:
            variable, (slots, wanted) = story.variables[field], story.slots(link.fact)
            naming = [one[site.id] for one in features if site.id in one]
            for atom in (one for one in naming if one.values == {site.id}):
                if len(slots) == 1 and wanted is None:
                    at_first = frozenset([story.graph.initial[slots[0]]])
                    lacking = Atom(variable, (slots[0] - variable.offset,), at_first)
                    yield Guess((((atom, False), (lacking, False)),))


def _ceilings(graph: Graph, read: frozenset[Variable], samples: Samples) -> Iterator[Guess]:
    """A number never rises above its first value."""
    for variable in graph.layout.variables:
        if variable in read and variable.field and isinstance(variable.type, NumberType):
            slots = slice(variable.offset, variable.offset + variable.size)
            first = graph.initial[slots]
            is_low = 0 <= variable.low < max(first, default=0) < min(variable.high, MOST_CEILING)
            if is_low and (samples[:, slots] <= first).all():
                up_to = (frozenset(range(most + 1)) for most in first)
                atoms = (Atom(variable, (i,), values) for i, values in enumerate(up_to))
                yield Guess(tuple(((atom, True),) for atom in atoms))
