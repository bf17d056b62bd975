"""Tests whether a waiting choice would read differently if the position had another secret.

This changes a position, so it also finds a secret that no move made, such as a card that begins
face down. `twin_games.py` changes a move.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from random import Random

from rulewright.compiler.checks.naming import named
from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.dataflow.concealment import keeper_of
from rulewright.compiler.dataflow.disclosure import Secrecy
from rulewright.compiler.dataflow.knowledge import Knowledge
from rulewright.compiler.graph.layout import AT, State, Variable
from rulewright.compiler.graph.nodes import Choose, NodeId
from rulewright.compiler.interpreter import zones
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.play.choice_labels import picked
from rulewright.compiler.play.visibility import back_of, mask_of, redacted, sight
from rulewright.compiler.search.traversal import Moves
from rulewright.compiler.wasm.results import States
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.revealing import revealed_flag
from rulewright.dsl.value_classes import frozen

TRIES = 4
"""How many other worlds are tried at one choice."""
FIRST_VISITS = 6


@frozen
class LeakingChoice:
    """After `moves`, whether `label` is on offer depends on `secret`."""

    secret: Message
    label: str
    moves: Moves


class ChoiceProbe:
    """Tries each step that offers a choice at its first few visits, then ever more rarely."""

    def __init__(self, machine: Machine, knowledge: Knowledge) -> None:
        self.machine, self.graph = machine, machine.graph
        self.shown: dict[NodeId, LeakingChoice] = {}
        self._visits: Counter[NodeId] = Counter()
        self._random = Random(0)
        # What a secret move puts into a field may have been revealed since: twin games can tell.
        self._fields = [
            variable
            for variable in self.graph.layout.variables
            if variable.field and variable.field.secret
            if knowledge.fields.get(variable.field, Secrecy.OPEN) < Secrecy.FACE
        ]

    @cached_property
    def _localizer(self) -> Localizer:
        return Localizer(self.graph.program)

    def probe(self, met: State | States, moves: Callable[[], Moves]) -> None:
        """`moves` gives those that led to it."""
        at = int(met[AT])
        self._visits[at] += 1
        if at in self.shown or not _is_due(self._visits[at]):
            return
        state = list(map(int, met))
        seat = self.machine.seat(state)
        viewers = mask_of(seat) if seat else self.graph.everyone
        shown = None
        for secret, other in (*self._swaps(state, seat), *self._changes(state, seat)):
            shown = shown or self._labels(state, viewers)
            if (instead := self._labels(other, viewers)) != shown:
                label = min((shown - instead) or (instead - shown))
                self.shown[at] = LeakingChoice(secret, label, moves())
                return

    def _labels(self, state: State, viewers: int) -> Counter[str]:
        machine, sees = self.machine, sight(self.graph, state, viewers)
        node = self.graph.nodes[state[AT]]
        assert isinstance(node, Choose)
        labels = [c.label or picked(machine, c) for c in machine.choices(state, described=True)]
        labels += [machine.values.sentence(node.prompt, state, viewers)] if node.prompt else []
        return Counter(self._localizer.text(redacted(self._localizer, one, sees)) for one in labels)

    def _swaps(self, state: State, seat: int) -> Iterator[tuple[Message, State]]:
        """Two things that the chooser cannot tell apart change places."""
        graph, asker = self.graph, mask_of(seat) if seat else self.graph.everyone
        piles = [
            [graph.program.thing(id) for id in ids if not zones.seen_by(graph, state, id) & asker]
            for ids in (zones.contents(graph, state, zone) for zone in graph.layout.zones)
        ]
        hidden = [thing for pile in piles for thing in pile]
        piles = [pile for pile in piles if pile]
        for _ in range(TRIES if len(hidden) > 1 else 0):
            one = self._random.choice(self._random.choice(piles))
            other = self._random.choice(hidden)
            if one is not other and self._look_alike(one, other):
                yield (
                    Message("played.which-thing", name=named(one)),
                    self._swapped(state, one.id, other.id),
                )

    def _look_alike(self, one: Thing, other: Thing) -> bool:
        backs = {self._localizer.text(back_of(self._localizer, thing)) for thing in (one, other)}
        return one.kind is other.kind and len(backs) == 1 and one.id not in self.graph.layout.zones

    def _swapped(self, state: State, one: int, other: int) -> State:
        """All that has happened to either has happened to the other."""
        graph, twin, swapped = self.graph, {one: other, other: one}, list(state)
        for variable in graph.layout.variables:
            if variable.role != "local" and (variable.field or variable in self._of_things):
                _swap_rows(swapped, variable, one, other)
        for slot in self._slots_of_things(state):
            swapped[slot] = twin.get(swapped[slot], swapped[slot])
        for zone in graph.layout.zones.values():
            held = [twin.get(id, id) for id in zones.contents(graph, state, zone.thing.id)]
            swapped[zone.start : zone.start + len(held)] = held if zone.ordered else sorted(held)
        return swapped

    @property
    def _of_things(self) -> tuple[Variable | None, ...]:
        return self.graph.layout.place, self.graph.layout.seen, self.graph.layout.depth

    def _slots_of_things(self, state: State) -> set[int]:
        graph = self.graph
        under_way = [graph.nodes[state[AT]], *self.machine.calls(state)]
        names = [name for node in under_way for name in graph.rules[node.origin.rule].locals]
        return {
            slot
            for variable in (*names, *(v for v in graph.layout.variables if v.field))
            if holds_things(variable)
            for slot in range(variable.offset, variable.offset + variable.size)
            if not (variable.role == "local" and variable.axes and slot == variable.offset)
        }

    def _changes(self, state: State, seat: int) -> Iterator[tuple[Message, State]]:
        """A secret field of somebody else's takes another value."""
        seats = (seat,) if seat else range(1, self.graph.seats + 1)
        for variable in self._fields:
            assert variable.field
            slots = [slot for slot, keeper in self._keepers(variable) if keeper not in seats]
            if flag := self._revealing(variable.field):
                slots = [at for at in slots if not state[flag.offset + at - variable.offset]]
            for _ in range(TRIES if slots else 0):
                other, high = list(state), min(variable.high, variable.low + 100)
                other[self._random.choice(slots)] = self._random.randint(variable.low, high)
                yield Message("played.secret-field", name=named(variable.field)), other

    def _revealing(self, field: Field) -> Variable | None:
        flag = revealed_flag(self.graph.program, field)
        return next(
            (one for one in self.graph.layout.variables if flag and one.field is flag), None
        )

    def _keepers(self, variable: Variable) -> Iterator[tuple[int, int]]:
        """Each slot, and the seat that knows it: 0 for none."""
        program, axis = self.graph.program, variable.axes[0] if variable.axes else None
        for place in range(variable.size):
            id = axis.first + place * axis.size // variable.size if axis else 0
            yield variable.offset + place, keeper_of(program, program.things[id]).bit_length()


def _is_due(visit: int) -> bool:
    return visit <= FIRST_VISITS or visit.bit_count() == 1


def _swap_rows(state: State, variable: Variable, one: int, other: int) -> None:
    if variable.axes and one in (axis := variable.axes[0]) and other in axis:
        width = variable.size // axis.size
        a, b = (variable.offset + (id - axis.first) * width for id in (one, other))
        state[a : a + width], state[b : b + width] = state[b : b + width], state[a : a + width]
