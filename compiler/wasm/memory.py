"""Where things lie in a module's memory, and the code that reaches an entry of an array.

In order: the state being played, the marks of what has run, constant data, the rows of the choice
at hand, and then the arena, where the host puts what it passes in and gets back.
"""

from math import prod

import numpy as np
from attrs import Factory, define
from numpy.typing import ArrayLike, NDArray

from rulewright.compiler.dataflow.interval import ZERO, Interval
from rulewright.compiler.graph.layout import Axis, Table, Variable
from rulewright.compiler.wasm.code import (
    NO,
    YES,
    Code,
    Scratch,
    after,
    both,
    computed,
    constant,
    inside,
    select,
)
from rulewright.dsl.program.arithmetic import wrap
from rulewright.dsl.value_classes import frozen

STATE = 0x10000
"""Far enough up that an axis's first id can nearly always be taken off an instruction's offset."""
WORD = 4
VECTOR = 16
LINE = 64
MOST_WIDENED = 8_192
"""Entries of a table that is padded with zeros, so that its indices need no test."""


def slot_address(slot: int) -> int:
    return STATE + slot * WORD


@frozen
class Array:
    """Entries of `width` bytes from `address`. A 0 that nothing changes lies at `zero`."""

    address: int
    axes: tuple[Axis, ...]
    width: int
    zero: int


@frozen
class Entry:
    """The place of one entry of an array.

    It lies at `offset` plus `address`, once `setup` has run, if its indices are `valid`.
    """

    setup: str
    valid: Code
    offset: int
    address: Code


@define
class Memory:
    """The layout of a module's memory, and its constant data.

    `data` lies from `base`. `rows` is the most bytes that the rows of one choice may take.
    """

    base: int
    things: int
    data: bytearray = Factory(lambda: bytearray(LINE))
    rows: int = LINE
    merged_rows: int = 0
    """The most rows of a choice that may take a copy."""
    networks: dict[int, int] = Factory(dict)
    """The most entries of each network that is searched, by the `id` of its list."""
    _tables: dict[tuple[Table, tuple[Axis, ...]], Array] = Factory(dict)
    _arrays: dict[Table, NDArray[np.int64]] = Factory(dict)
    _ranges: dict[tuple[Table, tuple[Interval, ...]], Interval] = Factory(dict)

    @property
    def end(self) -> int:
        return self.base + len(self.data)

    def place(self, values: ArrayLike, width: int = WORD) -> int:
        """Adds constant data, with a 0 after it, and gives its address."""
        address = self.end
        self.data += np.asarray(values, np.int64).astype(f"<i{width}").tobytes()
        self.data += bytes(VECTOR - len(self.data) % VECTOR + VECTOR)
        return address

    def variable(self, variable: Variable) -> Array:
        return Array(slot_address(variable.offset), variable.axes, WORD, self.base)

    def table(self, table: Table, indices: tuple[Interval, ...] = ()) -> Array:
        """Where it pays, with zeros for those of these indices that are off its axes."""
        axes = tuple(map(self._widened, table.axes, indices))
        if not indices or prod(axis.size for axis in axes) > MOST_WIDENED:
            axes = table.axes
        if (table, axes) not in self._tables:
            values = np.zeros([axis.size for axis in axes], np.int64)
            cuts = (
                slice(own.first - wide.first, own.first - wide.first + own.size)
                for own, wide in zip(table.axes, axes, strict=True)
            )
            values[tuple(cuts)] = self._values(table)
            width = 1 if values.size and values.min() >= 0 and values.max() < 256 else WORD
            address = self.place(values, width)
            self._tables[table, axes] = Array(address, axes, width, address + values.size * width)
        return self._tables[table, axes]

    def table_range(self, table: Table, indices: tuple[Interval, ...]) -> Interval:
        """What a lookup may give, if its indices lie in these ranges."""
        if (table, indices) not in self._ranges:
            self._ranges[table, indices] = _reachable(self._values(table), table.axes, indices)
        return self._ranges[table, indices]

    def widest_gap(self, starts: Table, stops: Table) -> int:
        return int((self._values(stops) - self._values(starts)).max(initial=0))

    def _values(self, table: Table) -> NDArray[np.int64]:
        if table not in self._arrays:
            shape = [axis.size for axis in table.axes]
            self._arrays[table] = np.array(table.values, np.int64).reshape(shape)
        return self._arrays[table]

    def _widened(self, axis: Axis, index: Interval) -> Axis:
        """Down to nothing, and perhaps up to the last thing: so each table has few forms."""
        stop = axis.first + axis.size
        if index.within(axis.first, stop - 1) or min(axis.first, index.least) < 0:
            return axis
        return next((Axis(0, end) for end in (stop, self.things) if index.most < end >= stop), axis)


def _reachable(
    values: NDArray[np.int64], axes: tuple[Axis, ...], indices: tuple[Interval, ...]
) -> Interval:
    cuts, may_miss = [], False
    for axis, index in zip(axes, indices, strict=True):
        part = index.between(axis.first, axis.first + axis.size - 1)
        if part is None:
            return ZERO
        may_miss |= part != index
        cuts.append(slice(part.least - axis.first, part.most - axis.first + 1))
    reached = np.atleast_1d(values[tuple(cuts)])
    others = reached[reached != 0]
    if not others.size:
        return ZERO
    found = Interval(int(others.min()), int(others.max()))
    return found.with_zero() if may_miss or others.size < reached.size else found


def entry(array: Array, indices: list[Code], scratch: Scratch) -> Entry:
    setup, valid, offset, terms, signed = "", YES, array.address, [], False
    for number, (axis, index) in enumerate(zip(array.axes, indices, strict=True)):
        last = axis.first + axis.size - 1
        if not index.range.within(axis.first, last):
            keeping, index = scratch.keep(index)
            setup, valid = setup + keeping, both(valid, inside(index, axis.first, last))
        stride = array.width * prod(later.size for later in array.axes[number + 1 :])
        offset += stride * ((index.range.only or 0) - axis.first)
        if index.range.only is None:
            terms.append(index.text if stride == 1 else f"(i32.mul {index}{constant(stride)})")
            signed |= axis.first < 0
    # An instruction's offset has no sign, and adding it to the address does not wrap.
    if offset < 0 or signed:
        terms.append(constant(wrap(offset)).text)
        offset = 0
    address = Code("".join(terms) + "(i32.add)" * (len(terms) - 1)) if terms else NO
    return Entry(setup, valid, offset, address)


def fetch(array: Array, indices: list[Code], range_: Interval, scratch: Scratch) -> Code:
    """The entry, or 0 if an index is off its axis."""
    if range_.only is not None:
        return constant(range_.low)
    found = entry(array, indices, scratch)
    if found.valid == NO:
        return NO
    address = select(found.valid, found.address, constant(array.zero - found.offset))
    load = "i32.load8_u" if array.width == 1 else "i32.load"
    return after(found.setup, computed(f"({load} offset={found.offset} {address})", range_))


def store_slot(slot: int, value: Code | str) -> str:
    return f"(i32.store (i32.const {slot_address(slot)}){value})"
