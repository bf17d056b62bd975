"""Trying one at a time the values of what a node reads, so that two readings of it agree."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rulewright.compiler.checks.reach import values as v
from rulewright.compiler.checks.reach.reading import Pins, Reading
from rulewright.compiler.checks.reach.store import holds_things
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.storage import Variable
from rulewright.compiler.graph.walk import walk

MOST_NUMBERS = 16


class Cases:
    """Read `parts` with `pins`, once for each pass of iterating over this.

    It settles each thing that is read twice and, for a `test`, each of the rule's own names, of
    which `names` then says where `Reading.bound` has them.
    """

    def __init__(self, reading: Reading, parts: Iterable[e.Expression], test: bool = False) -> None:
        loads = Counter(part for part in walk(parts) if isinstance(part, e.Load))
        chosen = [
            load
            for load, uses in loads.items()
            if (test and _is_name(load)) or (uses > 1 and _is_one_thing(load))
        ]
        # Whatever stands in an index is settled before the load that it is an index of.
        chosen.sort(key=lambda load: sum(1 for _ in walk([load])))
        self._reading = reading
        self.pins: Pins = {load: -1 - number for number, load in enumerate(chosen)}
        self.names: dict[Variable, int] = {
            load.variable: key for load, key in self.pins.items() if _is_name(load)
        }
        self._loads = [
            (key, reading.load(load, self.pins), holds_things(load.variable))
            for load, key in self.pins.items()
        ]

    def __iter__(self) -> Iterator[None]:
        return self._settle(0, 1) if self._loads else iter((None,))

    def _settle(self, depth: int, cases: int) -> Iterator[None]:
        key, load, is_thing = self._loads[depth]
        reading, values = self._reading, load()
        count = v.count(values)
        worth_it = count > 1 and (is_thing or count * cases <= MOST_NUMBERS)
        splits = worth_it and reading.affords(count)
        for reading.bound[key] in v.each(values) if splits else (values,):
            if depth + 1 == len(self._loads):
                yield
            else:
                yield from self._settle(depth + 1, cases * count if splits else cases)


def _is_name(load: e.Load) -> bool:
    return load.variable.role == "local" and not load.indices


def _is_one_thing(load: e.Load) -> bool:
    is_closed = not any(isinstance(part, e.Bound) for part in walk(load.indices))
    return is_closed and holds_things(load.variable)
