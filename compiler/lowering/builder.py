"""One rule while it is being written: its nodes, the labels that join them, and its frame."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from attrs import Factory, define

from rulewright.compiler.dataflow.call_graph import Routine
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Rule
from rulewright.compiler.graph.layout import Axis, FaultKind, Variable
from rulewright.compiler.lowering import looks
from rulewright.compiler.lowering.demand import Demands
from rulewright.compiler.lowering.limits import MOST_SLOTS, too_large
from rulewright.compiler.lowering.scope import Context, Scope
from rulewright.compiler.lowering.slot_allocation import range_of
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import NUMBER, NumberType, Type
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

Label = int
"""Stands for a node's id until the rule is finished."""


@frozen
class Callee:
    """A finished rule, as its callers see it.

    `holes` has a variable for each parameter, or none if it is never read. `top` is the slot
    after its frame. `raises` has the number of each `stop` that may be unwinding as it returns.
    """

    id: n.RuleId
    rule: Rule
    holes: tuple[Variable | None, ...]
    top: int
    raises: frozenset[int]


@define
class GraphBuilder:
    """The graph under construction: the rules that are finished, and their nodes."""

    game: Context
    demands: Demands
    read_at_choices: list[e.Expression] = Factory(list)
    read_at_the_end: list[e.Expression] = Factory(list)
    nodes: list[n.Node] = Factory(list)
    rules: list[Rule] = Factory(list)
    callees: dict[Routine, Callee] = Factory(dict)
    top: int = 0


class RuleBuilder:
    """Builds one rule, node by node.

    A frame lies above those of all the rules that this one calls, so they never overlap. `next` is
    the label of whatever follows the node that is about to be added. `leave` is where a `stop`
    goes, `abandon` where one of an outer phase goes, and `exits` has the end of each loop.
    """

    def __init__(
        self, graph_builder: GraphBuilder, span: Span, calls: list[Routine], phase: Phrase | None
    ) -> None:
        self.graph_builder, self.game, self.store = (
            graph_builder,
            graph_builder.game,
            graph_builder.game.store,
        )
        self.id = len(graph_builder.rules)
        self.phase = phase
        self.origin = n.Origin(self.id, span)
        self.scope = Scope(self.game, {})
        self.nodes: list[n.Node] = []
        self.placed: dict[Label, int] = {}
        self.aliases: dict[Label, Label] = {}
        self._labels = count()
        self._unmarked = self._in_bookkeeping = False
        self.entry = self._here = self.label()
        self.next, self.leave, self.abandon = self.label(), self.label(), self.label()
        self.exits: list[Label] = []
        self.options_open = 0
        self.raises: set[int] = set()
        written = (graph_builder.callees[c] for c in calls if c in graph_builder.callees)
        self.link = max((callee.top for callee in written), default=len(self.store.initial))
        self.top = self._free = self.link + 1
        self.locals: list[Variable] = []
        self.changing: set[Variable] = set()

    def label(self) -> Label:
        return next(self._labels)

    def add(self, node: n.Node) -> None:
        """Adds a node, after whatever settles the places of a shuffled pile that it reads."""
        if self.store.depth and not self._in_bookkeeping:
            following, self.next = self.next, self.label()
            looks.before(self, node)
            self.next = following
        self._unmarked = False
        self.placed[self._here] = len(self.nodes)
        self.nodes.append(node)
        self._here, self.next = self.next, self.label()

    def go_to(self, label: Label) -> None:
        self._mark()
        self.aliases[self._here] = label
        self._here = self.label()

    def place(self, label: Label) -> None:
        """What comes next is at `label`, and is also reached from what came last."""
        self._mark()
        self.aliases[self._here] = label
        self._here = label

    def set(self, variable: Variable, value: e.Expression, *indices: e.Expression) -> None:
        self.add(n.Set(self.origin, variable, indices, value, self.next))

    def unless(self, condition: e.Expression, label: Label) -> None:
        """Goes on if `condition` holds, and to `label` if not."""
        if not isinstance(condition, e.Const):
            self.add(n.Branch(self.origin, condition, self.next, label))
        elif not condition.value:
            self.go_to(label)

    def insist(self, condition: e.Expression, kind: FaultKind, detail: e.Expression) -> None:
        with self.when(f.negated(condition)):
            self.add(n.Fault(self.origin, kind, detail))

    @contextmanager
    def when(self, condition: e.Expression) -> Iterator[None]:
        after = self.label()
        self.unless(condition, after)
        yield
        self.place(after)

    @contextmanager
    def block(self) -> Iterator[None]:
        """The slots of what is named inside are free again afterwards."""
        free = self._free
        yield
        self._free = free

    @contextmanager
    def at(self, span: Span, step: s.Step | None = None) -> Iterator[None]:
        """Whoever reaches a `step` runs at least one node of it, if only a mark."""
        self._mark()
        outer, self.origin, self.game.span = self.origin, n.Origin(self.id, span, step), span
        self._unmarked = step is not None
        yield
        self._mark()
        self.origin, self.game.span = outer, outer.span

    @contextmanager
    def bookkeeping(self) -> Iterator[None]:
        """What is added inside belongs to no written step, and looks into no pile."""
        outer = self.origin, self._unmarked, self._in_bookkeeping
        self.origin = n.Origin(self.id, self.origin.span)
        self._unmarked, self._in_bookkeeping = False, True
        with self.block():
            yield
        self.origin, self._unmarked, self._in_bookkeeping = outer

    def slot(
        self, name: str, low: int, high: int, type_: Type | None = None, size: int | None = None
    ) -> Variable:
        axes = () if size is None else (Axis(0, size),)
        self.locals.append(Variable(name, self._free, axes, low, high, "local", type_))
        self._free += self.locals[-1].size
        self.top = max(self.top, self._free)
        if self.top > MOST_SLOTS:
            message = Message("lowering.rule-needs-room", most=MOST_SLOTS)
            raise too_large(message, self.origin.span, Message("lowering.lists-need-room"))
        return self.locals[-1]

    def variable(self, name: str, type_: Type) -> Variable:
        type_ = NUMBER if isinstance(type_, NumberType) else type_
        return self.slot(name, *range_of(self.game.program, type_), type_)

    def array(self, name: str, type_: Type, room: int) -> Variable:
        item = getattr(type_, "item", type_)
        low, high = range_of(self.game.program, NUMBER if isinstance(item, NumberType) else item)
        return self.slot(name, min(low, 0), max(high, room), type_, room + 1)

    def declare(self, local: x.Local) -> Variable:
        variable = self.variable(local.name, local.type)
        self.scope.names[local] = e.Load(variable)
        if local in self.game.call_graph.changing:
            self.changing.add(variable)
        return variable

    def is_steady(self, value: e.Expression) -> bool:
        """Whether it is cheap, and stays the same until its block ends."""
        match value:
            case e.Const():
                return True
            case e.Load(variable=variable):
                local = variable.role == "local" and variable not in self.changing
                return local and all(map(self.is_steady, value.indices))
            case e.Lookup():
                return all(map(self.is_steady, value.indices))
            case e.Narrow(value=inner) | e.Binary(left=inner, right=e.Const()):
                return self.is_steady(inner)
            case _:
                return False

    def held(self, value: e.Expression, name: str, type_: Type = NUMBER) -> e.Expression:
        """What `value` is now, whatever happens later in this block."""
        if self.is_steady(value):
            return value
        variable = self.variable(name, type_)
        self.set(variable, value)
        return e.Load(variable)

    def _mark(self) -> None:
        if self._unmarked:
            self.add(n.Say(self.origin, None, f.ZERO, self.next))
