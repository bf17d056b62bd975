"""One node's place in the function being written: how it goes on, faults and stops for a pause.

A rule's function gives 0 if the rule returned, and 1 if play has stopped.
"""

from collections.abc import Iterable, Mapping

from attrs import Factory, define

from rulewright.compiler.dataflow.interval import Interval
from rulewright.compiler.graph.layout import FaultKind, Variable
from rulewright.compiler.graph.nodes import NodeId, RuleId
from rulewright.compiler.wasm.code import NO, Code
from rulewright.compiler.wasm.emit_expressions import in_register, register
from rulewright.compiler.wasm.memory import store_slot
from rulewright.compiler.wasm.scope import Scope
from rulewright.dsl.value_classes import frozen

STOP = "(return (i32.const 1))"

Known = Mapping[str, Interval]
"""The range of each of a rule's registers that has surely been given a value."""


def reading(slot: int) -> str:
    """The text that reads the register of a slot."""
    return f"(local.get {register(slot)})"


@define
class Calls:
    """What the rules' functions must know of each other.

    `arguments` has the range of each parameter of each rule that is called. `resumed` has the node
    at which play goes on, for each node at which it may wait or be under way.
    """

    pausing: frozenset[RuleId]
    roots: frozenset[RuleId]
    counts_passes: bool
    arguments: dict[RuleId, list[Interval]]
    resumed: dict[NodeId, NodeId] = Factory(dict)


@define
class Flow:
    """The jumps of one function. `open` has the heads of the loops around the node at hand."""

    calls: Calls
    arriving: dict[NodeId, Known] = Factory(dict)
    labelled: set[NodeId] = Factory(set)
    open: list[NodeId] = Factory(list)
    entrances: set[NodeId] = Factory(set)
    registers: set[int] = Factory(set)

    def arrive(self, target: NodeId, known: Known) -> None:
        earlier = self.arriving.get(target)
        if earlier is None:
            self.arriving[target] = {text: r for text, r in known.items() if "$v" in text}
        else:
            self.arriving[target] = {t: r.join(known[t]) for t, r in earlier.items() if t in known}

    def label(self, target: NodeId, known: Known) -> str:
        if target in self.open:
            return f"$again{target}"
        self.arrive(target, known)
        self.labelled.add(target)
        return f"$to{target}"


@frozen
class NodeContext:
    """The node whose code is being written.

    `following` is the node whose code comes next, if it can be reached with no jump.
    """

    at: NodeId
    scope: Scope
    flow: Flow
    following: NodeId | None

    def jump(self, target: NodeId, scope: Scope) -> str:
        return f"(br {self.flow.label(target, scope.known)})"

    def go(self, target: NodeId, scope: Scope) -> str:
        """The last thing that a node does."""
        if target != self.following:
            return self.jump(target, scope)
        self.flow.arrive(target, scope.known)
        return ""

    def fault(self, kind: FaultKind, detail: Code = NO) -> str:
        return f"(return (call $fault (i32.const {self.at})(i32.const {kind.value}){detail}))"

    def assign(self, variable: Variable, value: Code, scope: Scope) -> tuple[str, Scope]:
        """Stores in a variable with no axes, unchecked."""
        if not in_register(variable):
            return store_slot(variable.offset, value), scope
        self.flow.registers.add(variable.offset)
        known = {**scope.known, reading(variable.offset): value.range}
        return f"(local.set {register(variable.offset)} {value})", scope.knowing(known)

    def suspend(self, live: Iterable[int], resume_at: NodeId) -> str:
        """Puts the registers that still matter in their slots, and stops."""
        self.flow.calls.resumed[self.at] = resume_at
        self.flow.entrances.add(resume_at)
        held = (slot for slot in live if reading(slot) in self.scope.known)
        return "".join(store_slot(slot, reading(slot)) for slot in held) + STOP


def overwritten(known: Known, array: Variable) -> Known:
    """What is still known after a list is stored, which may take the slots of dead values."""
    if array.role != "local":
        return known
    lost = {reading(slot) for slot in range(array.offset, array.offset + array.size)}
    return {text: range_ for text, range_ in known.items() if text not in lost}
