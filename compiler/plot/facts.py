"""Which parts of a game's state make up its plot.

Flags, the places of a few things and the fields that name a thing are `Cell`s, and each value of a
cell is one bit of a mask. Amounts are `Counter`s. Who has what is left out: the purses of all the
players are one counter, and their pawns one cell. Dice and all else are not followed at all.
"""

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.dataflow.fixpoint import Reach
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.dataflow.value_set import Values
from rulewright.compiler.graph.layout import State, Variable
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.value_classes import frozen

MOST_PLACED = 60
"""With more things than this in its zones, a game's plot leaves out where they are."""
MOST_VALUES = 2000
MOST_AMOUNT = 1 << 29


@frozen(eq=False)
class Cell:
    """Some `slots` of a variable, and a bit for each value that one of them may have."""

    variable: Variable
    slots: tuple[int, ...]
    bits: dict[int, int]
    mask: int

    @property
    def is_pooled(self) -> bool:
        return len(self.slots) > 1

    @property
    def owner(self) -> int:
        """The thing that it is a field of, if its variable has an axis."""
        variable, axis = self.variable, self.variable.axes[0]
        return axis.first + (self.slots[0] - variable.offset) * axis.size // variable.size

    def mask_of(self, values: Values) -> int:
        if isinstance(values, int):
            return self.bits.get(values, 0)
        return sum(bit for value, bit in self.bits.items() if value in values)

    def values_of(self, mask: int) -> list[int]:
        return [value for value, bit in self.bits.items() if bit & mask]


@frozen(eq=False)
class Counter:
    """The sum of some `slots` above their lower limit or, for their `room`, below their upper one.

    More of either is never worse: a test for "at most" asks for so much room.
    """

    number: int
    variable: Variable
    slots: tuple[int, ...]
    room: bool = False

    @property
    def most(self) -> int:
        return (self.variable.high - self.variable.low) * len(self.slots)

    @property
    def is_clock(self) -> bool:
        return bool(self.variable.field and self.variable.field.clock)

    def level(self, value: int) -> int:
        """What one slot with this value counts for."""
        return self.variable.high - value if self.room else value - self.variable.low


class Facts:
    """`cell` and `counters` are by slot. The `actors` are the players and what acts for them."""

    def __init__(self, story: Story, reach: Reach, timed: bool) -> None:
        self.story, self.graph, self.reach = story, story.graph, reach
        self.cell: dict[int, Cell] = {}
        self.counters: dict[int, tuple[Counter, ...]] = {}
        self.all_cells: list[Cell] = []
        self.all_counters: list[Counter] = []
        self.bits = 0
        layout = self.graph.layout
        fields = [variable for variable in layout.variables if variable.field]
        owners = (x.axes[0] for x in fields if x.axes and holds_things(x))
        self.actors = frozenset(
            [*(player.id for player in self.graph.program.players)]
            + [
                id
                for axis in owners
                if axis.size <= 12
                for id in range(axis.first, axis.first + axis.size)
            ]
        )
        for variable in fields:
            if not isinstance(variable.type, NumberType):
                self._add_cells(variable)
            elif self._is_counted(variable, timed):
                self._add_counters(variable)
        if layout.place.size <= MOST_PLACED:
            for slot in range(layout.place.offset, layout.place.offset + layout.place.size):
                self._add_cell(layout.place, (slot,))
        self.variables = {one.variable for one in self.all_cells} | {
            one.variable for one in self.all_counters
        }

    def are_actors(self, values: Values) -> bool:
        """Whether they are several, and which of them it is is no part of the plot."""
        named = (
            [value for value in v.each(values) if value] if v.count(values) <= MOST_VALUES else []
        )
        return len(named) > 1 and self.actors.issuperset(named)

    def mask_in(self, state: State) -> int:
        mask = 0
        for cell in self.all_cells:
            for slot in cell.slots:
                mask |= cell.bits.get(state[slot], cell.mask)
        return mask

    def levels_in(self, state: State) -> tuple[int, ...]:
        return tuple(sum(one.level(state[slot]) for slot in one.slots) for one in self.all_counters)

    def _is_of_actors(self, variable: Variable) -> bool:
        axis = variable.axes[0] if variable.axes else None
        return axis is not None and self.are_actors(
            v.between(axis.first, axis.first + axis.size - 1)
        )

    def _groups(self, variable: Variable) -> list[tuple[int, ...]]:
        """Its slots, with those together that differ only in whose they are."""
        slots = range(variable.offset, variable.offset + variable.size)
        step = (
            variable.size // variable.axes[0].size if self._is_of_actors(variable) else len(slots)
        )
        return [tuple(slots[first::step]) for first in range(step)]

    def _is_counted(self, variable: Variable, timed: bool) -> bool:
        field, bodies = variable.field, self.story.bodies
        assert field
        if max(-variable.low, variable.high) > MOST_AMOUNT or (variable.axes and variable.low != 0):
            return False
        if field.clock or not variable.axes:
            return not variable.axes and (timed or not field.clock)
        own = (link for link in self.story.links if bodies.is_own(link.site.home))
        return any(link.fact.field is field and link.verb == "needs" for link in own)

    def _add_counters(self, variable: Variable) -> None:
        for slots in self._groups(variable):
            has_room = len(slots) == 1 and not (variable.field and variable.field.clock)
            first = len(self.all_counters)
            made = [
                Counter(first + room, variable, slots, bool(room)) for room in range(1 + has_room)
            ]
            self.all_counters += made
            self.counters |= dict.fromkeys(slots, tuple(made))

    def _add_cells(self, variable: Variable) -> None:
        if holds_things(variable):
            is_of_note = not self.are_actors(v.between(variable.low, variable.high))
        else:
            is_of_note = not self._is_of_actors(variable)
        if is_of_note and variable.high - variable.low < MOST_VALUES:
            for slots in self._groups(variable):
                self._add_cell(variable, slots)

    def _add_cell(self, variable: Variable, slots: tuple[int, ...]) -> None:
        may_be = v.join_all([self.reach.store.cells[slot] for slot in slots])
        kept = v.within(may_be, min(0, variable.low), max(0, variable.high)) or 0
        values = sorted({*v.each(kept), *(self.graph.initial[slot] for slot in slots)})
        bits = {value: 1 << self.bits + place for place, value in enumerate(values)}
        self.bits += len(values)
        self.all_cells.append(cell := Cell(variable, slots, bits, sum(bits.values())))
        self.cell |= dict.fromkeys(slots, cell)
