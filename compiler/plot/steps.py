"""What one node does to the plot, given what its rule's names stand for."""

from collections.abc import Iterator, Sequence

from rulewright.compiler.dataflow import value_set as v
from rulewright.compiler.dataflow.abstract_state import holds_things
from rulewright.compiler.dataflow.slicing import deciding, variables_in
from rulewright.compiler.dataflow.value_set import Values
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Rule
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.plot.actions import NOTHING, Action, Op, then
from rulewright.compiler.plot.conditions import ANY_WAY, Reader, Way
from rulewright.compiler.plot.facts import MOST_AMOUNT, Counter, Facts
from rulewright.compiler.plot.slices import names_in
from rulewright.dsl.program.steps import ResetThings

Names = dict[Variable, Values]
Edge = tuple[Action, n.NodeId, Names]
"""What is needed and done, the node that comes next, and the names that are given a new value."""

MOST_NUMBERS = 12
"""A number that may have more values than this is not followed value by value."""


class Steps:
    def __init__(self, facts: Facts, reader: Reader) -> None:
        self._facts, self._reader, self._nodes = facts, reader, facts.graph.nodes
        self._read: dict[n.NodeId, list[Variable]] = {}
        self._known: dict[tuple[object, ...], list[Edge]] = {}
        self._handed_over: set[n.NodeId] = set()
        for at in range(len(self._nodes)):
            # One loss makes up for only one of the gains on either side of it.
            if self._handed_over.isdisjoint(pair := self._transfer(at)):
                self._handed_over.update(pair)

    def changes_plot(self, at: n.NodeId) -> bool:
        match node := self._nodes[at]:
            case n.Set():
                return node.variable in self._facts.variables and at not in self._handed_over
            case n.Move():
                return self._facts.graph.layout.place in self._facts.variables
            case _:
                return isinstance(node, n.End)

    def settled(self, action: Action, rule: Rule) -> Action:
        """A pooled cell or counter whose every slot a rule has replaced has only what it was given.

        That holds unless the rule may also hand what one slot has to another.
        """
        facts, kills, adds, ops = self._facts, action.kills, action.adds, action.ops
        cells = {facts.cell[slot] for slot in action.written if slot in facts.cell}
        counters = {one for slot in action.written for one in facts.counters.get(slot, ())}
        for cell in cells:
            if action.written.issuperset(cell.slots) and self._only_replaces(rule, cell.variable):
                kills, adds = kills | cell.mask, adds | cell.bits.get(0, 0)
        for one in sorted(counters, key=lambda counter: counter.number):
            if action.written.issuperset(one.slots) and self._only_replaces(rule, one.variable):
                given = sum(
                    op.amount for op in ops if op.counter is one and op.verb in ("gain", "set")
                )
                ops += (Op(one, "set", given),)
        return action._replace(kills=kills, adds=adds, ops=ops, written=frozenset())

    def _only_replaces(self, rule: Rule, variable: Variable) -> bool:
        """Whether all that it stores there, and the rules that it calls, is fixed before play."""
        for node in (self._nodes[at] for at in rule.nodes):
            if isinstance(node, n.Call) and not self._only_replaces(
                self._facts.graph.rules[node.rule], variable
            ):
                return False
            if isinstance(node, n.Set) and node.variable is variable:
                is_fixed = (
                    isinstance(node.value, e.Lookup) and variable.offset in self._facts.counters
                )
                if node.value != e.Const(0) and not is_fixed:
                    return False
        return True

    def edges(self, at: n.NodeId) -> list[Edge]:
        """Of any node but a call, a return or an end."""
        if at not in self._read:
            self._read[at] = list(names_in(deciding(self._nodes[at])))
        key = (at, *map(self._reader.names.get, self._read[at]))
        if key not in self._known:
            every = {
                (action, to, frozenset(names.items())): names
                for action, to, names in self._edges(at)
            }
            self._known[key] = [(action, to, names) for (action, to, _), names in every.items()]
        return self._known[key]

    def _edges(self, at: n.NodeId) -> Iterator[Edge]:
        reader = self._reader
        match node := self._nodes[at]:
            case n.Branch() if self._puts_back(node):
                yield NOTHING, node.then, {}
            case n.Branch():
                for wanted, to in ((True, node.then), (False, node.otherwise)):
                    yield from (
                        (x.needs, to, {}) for x in reader.tests(node.condition, ANY_WAY, wanted)
                    )
            case n.Switch():
                for values, way in reader.values(node.value, ANY_WAY):
                    targets = [to for case, to in node.cases if case in v.each(values)]
                    targets += [node.otherwise] * (len(targets) < v.count(values))
                    yield from ((way.needs, to, {}) for to in targets)
            case n.Set() if node.variable.role == "local" and not node.indices:
                yield from self.naming([(node.variable, node.value)], [ANY_WAY], node.next)
            case n.Set() if self.changes_plot(at):
                yield from ((action, node.next, {}) for action in self._set(node))
            case n.Move() if self.changes_plot(at):
                for (thing, zone), way in reader.each(
                    (node.thing, node.zone or e.Const(0)), ANY_WAY
                ):
                    stored = self._stored(self._facts.graph.layout.place, (thing,), zone)
                    yield then(way.needs, stored) or stored, node.next, {}
            case n.Choose():
                for option in node.options:
                    yield from self.naming(
                        option.picks, reader.through(option.clauses, ANY_WAY), option.next
                    )
            case n.Chance():
                for part in node.outcomes:
                    ways = reader.through(part.clauses, ANY_WAY)
                    yield from self.naming([(node.target, part.item)], ways, node.next)
            case _:
                yield from ((NOTHING, to, {}) for to in n.successors(node))

    def naming(
        self, given: Sequence[tuple[Variable, e.Expression]], ways: list[Way], to: n.NodeId
    ) -> Iterator[Edge]:
        """Gives names their values, one by one where that may matter."""
        reader = self._reader
        for row, way in (
            x for one in ways for x in reader.each([value for _, value in given], one)
        ):
            named: list[Names] = [{}]
            for (name, _), values in zip(given, row, strict=True):
                is_thing = holds_things(name)
                parts = (
                    reader.split(values)
                    if is_thing or v.count(values) <= MOST_NUMBERS
                    else (values,)
                )
                named = [one | {name: part} for one in named for part in parts]
            yield from ((way.needs, to, one) for one in named)

    def _puts_back(self, node: n.Branch) -> bool:
        """To put a thing back only if it is elsewhere comes to the same as always doing so."""
        match node.condition:
            case e.Binary("!=", e.Load(variable), e.Lookup()):
                is_place = variable is self._facts.graph.layout.place
                return is_place and isinstance(node.origin.step, ResetThings)
            case _:
                return False

    def _set(self, node: n.Set) -> Iterator[Action]:
        variable, reader = node.variable, self._reader
        if variable.offset not in self._facts.counters:
            for row, way in reader.each((*node.indices, node.value), ANY_WAY):
                stored = self._stored(variable, row[:-1], row[-1])
                yield then(way.needs, stored) or stored
            return
        amount, sign, is_clamped = _change(node)
        for row, way in reader.each((*node.indices, amount), ANY_WAY):
            slots = reader.slots(variable, row[:-1])[0]
            counters = dict.fromkeys(one for slot in slots for one in self._facts.counters[slot])
            is_sure = len({counter.slots for counter in counters}) == 1
            if sign:
                ops = [_added(one, sign, row[-1], is_clamped, is_sure) for one in counters]
            else:
                ops = [_replaced(one, row[-1], is_sure) for one in counters]
            is_replaced = not sign and len(slots) == 1 and len(next(iter(counters)).slots) > 1
            written = frozenset(slots if is_replaced else ())
            done = Action(ops=tuple(filter(None, ops)), written=written)
            yield then(way.needs, done) or done

    def _stored(self, variable: Variable, indices: Sequence[Values], values: Values) -> Action:
        slots = self._reader.slots(variable, indices)[0]
        cells, strays = (
            {self._facts.cell[slot] for slot in slots},
            self._reader.slots(variable, indices)[1],
        )
        adds = sum(cell.mask_of(values) for cell in cells)
        if len(slots) != 1 or (strays and variable.role == "zone"):
            return (
                NOTHING
                if values == 0 and all(cell.is_pooled for cell in cells)
                else Action(adds=adds)
            )
        (cell,) = cells
        if cell.is_pooled:
            return Action(written=frozenset(slots)) if values == 0 else Action(adds=adds)
        return Action(kills=cell.mask, adds=adds)

    def _transfer(self, at: n.NodeId) -> tuple[n.NodeId, ...]:
        """The two nodes of a gift from one actor to another, which leaves their sum as it was."""
        first = self._nodes[at]
        if not isinstance(first, n.Set) or not isinstance(second := self._nodes[first.next], n.Set):
            return ()
        variable, counters = first.variable, self._facts.counters.get(first.variable.offset, ())
        if not counters or len(counters[0].slots) == 1 or second.variable is not variable:
            return ()
        entries = sum(first.next in n.successors(node) for node in self._nodes)
        (amount, sign, is_clamped), (other, other_sign, _) = _change(first), _change(second)
        names = variables_in([*first.indices, *second.indices])
        if entries > 1 or first.indices[1:] != second.indices[1:] or variable in names:
            return ()
        is_moved = (
            sign == -other_sign != 0 and amount == other and variable not in variables_in([amount])
        )
        is_moved = is_moved and not is_clamped and not _change(second)[2]
        is_emptied = (
            sign == 1 and amount == e.Load(variable, second.indices) and second.value == e.Const(0)
        )
        return (at, first.next) if is_moved or (is_emptied and variable.low == 0) else ()


def _change(node: n.Set) -> tuple[e.Expression, int, bool]:
    """What is added to a slot and its sign, or its new value and 0; and whether it is clamped."""
    value, variable, own = node.value, node.variable, e.Load(node.variable, node.indices)
    match value:
        case e.Binary("min", e.Binary("max", inner, e.Const(variable.low)), e.Const(variable.high)):
            is_clamped = True
        case _:
            inner, is_clamped = value, False
    match inner:
        case e.Binary("+" | "-" as operator, left, amount) if left == own:
            return amount, 1 if operator == "+" else -1, is_clamped
        case _:
            return value, 0, False


def _added(
    counter: Counter, sign: int, amounts: Values, is_clamped: bool, is_sure: bool
) -> Op | None:
    """The most that the counter may come out with."""
    low, high = v.bounds(amounts)
    if is_clamped and max(-low, high) > MOST_AMOUNT:
        return Op(counter, "gain", counter.most)  # The sum may wrap round.
    best = high if (sign > 0) != counter.room else -low
    if best > 0:
        return Op(counter, "gain", min(best, counter.most))
    if best == 0 or not is_sure or (is_clamped and len(counter.slots) > 1):
        return None
    return Op(counter, "lose" if is_clamped else "pay", -best)


def _replaced(counter: Counter, values: Values, is_sure: bool) -> Op | None:
    best = min(
        max(counter.level(end) for end in v.bounds(values)), counter.most // len(counter.slots)
    )
    if is_sure and len(counter.slots) == 1:
        return Op(counter, "set", max(0, best))
    return Op(counter, "gain", best) if best > 0 else None
