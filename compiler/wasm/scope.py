"""What is known at one place in the code being written, and moving work out of loops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from attrs import Factory, define, field

from rulewright.compiler.dataflow.interval import Interval
from rulewright.compiler.dataflow.symmetry import Symmetry, symmetry_of
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.walk import operands
from rulewright.compiler.wasm.code import Code, Facts, Scratch, after, constant, local
from rulewright.compiler.wasm.cost_model import CostModel
from rulewright.compiler.wasm.features import Features
from rulewright.compiler.wasm.memory import Memory
from rulewright.dsl.value_classes import evolve, frozen

LONG_TEXT = 600
"""Code of more characters than this is not run before a loop merely in case the loop wants it."""


@define
class Unit:
    """The module being written. `translate` writes one expression where it stands.

    `allowance` is the most operations that one inlined function or unrolled loop may come to.
    """

    graph: Graph
    features: Features
    memory: Memory
    allowance: int
    translate: Callable[[e.Expression, Scope], Code]
    costs: CostModel = Factory(CostModel)
    functions: list[str] = Factory(list)
    applied: dict[e.Function, tuple[str, Interval]] = Factory(dict)
    meters: dict[e.Function, str] = Factory(dict)
    symmetry: Symmetry = Factory(lambda unit: symmetry_of(unit.graph), takes_self=True)
    capacities: dict[int, int] = field()
    """Of each zone, by the slot of its count."""

    originals: int | None = field()
    """The address of a table with the first copy of each thing, if counting needs one."""

    @originals.default
    def _originals(self) -> int | None:
        things = self.graph.program.things
        if not self.features.counting or not any(thing and thing.original for thing in things):
            return None
        return self.memory.place([(thing.original or thing).id if thing else 0 for thing in things])

    @capacities.default
    def _capacities(self) -> dict[int, int]:
        return {zone.count: zone.capacity for zone in self.graph.layout.zones.values()}

    def scope(self) -> Scope:
        """That of a new function."""
        return Scope(self, Scratch(), {}, {}, (), 1, self.allowance)


@define
class Loop:
    """A `For` being written. What does not change in it is worked out `before` it."""

    outer: Scope
    before: list[str] = Factory(list)
    moved: dict[object, Code] = Factory(dict)


@frozen
class Name:
    """The code that a bound name stands for.

    `depth` is how many of the loops around it must be under way for it to have its value.
    """

    code: Code
    depth: int


@frozen
class Scope:
    """What is known at one place in the code.

    `known` narrows the ranges of locals. Code here runs at most `times` times in its list.
    """

    unit: Unit
    scratch: Scratch
    names: Mapping[int, Name]
    known: Mapping[str, Interval]
    loops: tuple[Loop, ...]
    times: int
    allowance: int

    def value(self, expression: e.Expression) -> Code:
        if self.loops and not isinstance(expression, e.Const | e.Bound):
            depth = self.depth_of(expression)
            if depth < len(self.loops):
                return self.narrowed(self._moved(expression, self.loops[depth]))
        return self.unit.translate(expression, self)

    def narrowed(self, code: Code) -> Code:
        known = self.known.get(code.text) if code.plain else None
        if known is None:
            return code
        known = known.meet(code.range) or known
        return evolve(code, range=known) if known.only is None else constant(known.low)

    def assuming(self, facts: Facts) -> Scope:
        if not facts:
            return self
        known = dict(self.known)
        for text, range_ in facts:
            known[text] = known.get(text, range_).meet(range_) or range_
        return self.knowing(known)

    def knowing(self, known: Mapping[str, Interval]) -> Scope:
        return Scope(
            self.unit, self.scratch, self.names, known, self.loops, self.times, self.allowance
        )

    def naming(self, names: Mapping[int, Name]) -> Scope:
        return Scope(
            self.unit, self.scratch, names, self.known, self.loops, self.times, self.allowance
        )

    def given(self, bound: e.Bound, code: Code) -> Scope:
        """With a name for the plain `code`, which may change with each pass of the nearest loop."""
        return self.naming({**self.names, bound.number: Name(code, len(self.loops))})

    def name(self, expression: e.Expression) -> tuple[str, Name]:
        """The text that works it out, and a name for it."""
        depth = self.depth_of(expression) if self.loops else 0
        if depth < len(self.loops):
            code = self._moved(expression, self.loops[depth])
            if code.plain:
                return "", Name(code, depth)
        setup, code = self.scratch.keep(self.value(expression))
        return setup, Name(code, len(self.loops))

    def bind(self, bound: e.Bound, expression: e.Expression) -> tuple[str, Scope]:
        setup, name = self.name(expression)
        return setup, self.naming({**self.names, bound.number: name})

    def afresh(self) -> Scope:
        """Counting `times` from here."""
        return self if self.times == 1 else evolve(self, times=1)

    def looping(self, passes: int, copies: int = 1) -> Scope:
        """Inside a new loop, whose body is written `copies` times."""
        return evolve(
            self,
            loops=(*self.loops, Loop(self)),
            times=self.times * passes,
            allowance=self.allowance // copies,
        )

    def depth_of(self, expression: e.Expression) -> int:
        """A name that is not bound yet counts as changing in every loop."""
        depth = 0
        for number in self.unit.costs.of(expression).free:
            name = self.names.get(number)
            depth = max(depth, len(self.loops) if name is None else name.depth)
        return depth

    def is_light(self, expressions: Iterable[e.Expression], most: int) -> bool:
        """Whether they take at most `most` operations here, and no loop.

        A read that is repeated counts once, since the engine that runs the module makes it once.
        """
        waiting, read = list(expressions), set[e.Expression]()
        while waiting and most >= 0:
            expression = waiting.pop()
            cost = self.unit.costs.of(expression)
            if not cost.size or self.depth_of(expression) < len(self.loops):
                continue
            if isinstance(expression, e.Apply | e.Fold) and cost.loops:
                return False
            if isinstance(expression, e.Load | e.Lookup) and cost.size <= most:
                if expression in read:
                    continue
                read.add(expression)
            parts = list(operands(expression))
            most -= cost.size - sum(self.unit.costs.of(part).size for part in parts)
            waiting += parts
        return most >= 0

    def _moved(self, expression: e.Expression, loop: Loop) -> Code:
        """Written with only what is known before the loop, since that is where it may run."""
        free = self.unit.costs.of(expression).free
        key = (id(expression), *(self.names[number].code for number in free))
        if key not in loop.moved:
            code = loop.outer.naming(self.names).value(expression)
            if not code.plain and code.text not in loop.moved:
                loop.moved[code.text] = self._kept(code, loop)
            loop.moved[key] = code if code.plain else loop.moved[code.text]
        return loop.moved[key]

    def _kept(self, code: Code, loop: Loop) -> Code:
        if len(code.text) <= LONG_TEXT and "(loop" not in code.text and "$fn" not in code.text:
            setup, kept = self.scratch.keep(code)
            loop.before.append(setup)
            return kept
        stale, name = self.scratch.take(), self.scratch.take()
        loop.before.append(f"(local.set {stale} (i32.const 1))(local.set {name} (i32.const 0))")
        once = f"(local.set {name} {code})(local.set {stale} (i32.const 0))"
        return after(f"(if (local.get {stale})(then {once}))", local(name, code.range))
