"""What is at hand while an expression is lowered."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import Literal

from rulewright.compiler.dataflow.call_graph import CallGraph
from rulewright.compiler.dataflow.dependencies import DependencyAnalysis
from rulewright.compiler.dataflow.knowledge import Knowledge
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.layout import Axis, Table
from rulewright.compiler.graph.remarks import Figure
from rulewright.compiler.graph.simplify import is_plain
from rulewright.compiler.lowering.limits import MOST_WORK, too_large
from rulewright.compiler.lowering.list_bounds import BoundsAnalysis
from rulewright.compiler.lowering.piles import OrderNeeds, OrderPlan
from rulewright.compiler.lowering.slot_allocation import SlotAllocation, table_of
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import NUMBER
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Row:
    """A list that is read by position: `item` of each index from `start` up to `stop`.

    With no `item`, the indices are the items. `reads` is what an item may change with.
    """

    start: e.Expression
    stop: e.Expression
    size: e.Expression
    item: Callable[[e.Expression], e.Expression] | None = None
    reads: Literal["nothing", "zones", "anything"] = "nothing"

    def at(self, index: e.Expression) -> e.Expression:
        return index if self.item is None else self.item(index)


@frozen
class Pending:
    """A list that is lowered anew at each use, since one use may lie within another's loop."""

    source: x.Expression
    scope: Scope


Meaning = e.Expression | Row | Pending


class Context:
    """All that the rules of one game share. `span` is the line that is being lowered."""

    def __init__(
        self, program: Program, found: CallGraph, last_of_ties: frozenset[Span], plan: OrderPlan
    ) -> None:
        self.program = program
        self.call_graph = found
        self.last_of_ties = last_of_ties
        self.store = SlotAllocation(program, found, plan)
        self.order = OrderNeeds(plan)
        self.bounds = BoundsAnalysis(self.store, found)
        self.dependencies = DependencyAnalysis(found.assigned, bool(last_of_ties))
        self.knowledge = Knowledge(program, found)
        self.span = program.root.span
        self.explained = False
        self.cards_of_parts: Table | None = None
        self.in_force: Table | None = None
        self.shown_values: list[tuple[x.Use, Figure | None]] = []
        self._mask_names: dict[tuple[x.Local, str], x.Local] = {}
        self.witnesses = x.Local("witnesses", NUMBER, self.span)
        self.outlines: dict[Phrase, tuple[bool, bool]] = {}
        self._numbers = count()
        self._work = 0
        self._functions: dict[Hashable, e.Function | None] = {}
        self._lists: dict[tuple[int, ...], Table] = {}

    def explain(self, shown_values: Iterable[tuple[x.Use, Figure | None]]) -> None:
        """Asks for a graph with remarks, in which the table shows these values."""
        self.explained, self.shown_values = True, list(shown_values)
        card, wholes = self.program.standard["card"], dict[int, int]()
        for thing in filter(None, self.program.things):
            whole = thing.parent
            while whole and not whole.kind.is_a(card):
                whole = whole.parent
            if whole and not thing.kind.is_a(card):
                wholes[thing.id] = whole.id
        self.cards_of_parts = table_of("card of part", wholes) if wholes else None
        self.knowledge.mask_every_name(use for use, _ in self.shown_values)

    def if_in_force(self, owner: Thing | None, applies: e.Expression) -> e.Expression:
        """When a reaction or a modifier that is written in a thing applies."""
        if owner is None or self.in_force is None:
            return applies
        return e.Binary("and", e.Lookup(self.in_force, (e.Const(owner.id),)), applies)

    def fresh(self) -> e.Bound:
        return e.Bound(next(self._numbers))

    def mask_name(self, local: x.Local, verb: Literal["knows", "will see"] = "knows") -> x.Local:
        """The name under which a scope has the mask of who knows a name, or will see it."""
        if (local, verb) not in self._mask_names:
            self._mask_names[local, verb] = x.Local(f"who {verb} {local.name}", NUMBER, local.span)
        return self._mask_names[local, verb]

    def spend(self, work: int = 1) -> None:
        self._work += work
        if self._work > MOST_WORK:
            advice = Message("lowering.lists-are-inlined")
            raise too_large(Message("lowering.rule-too-large"), self.span, advice)

    def function(
        self, key: Hashable, name: str, arity: int, body: Callable[..., e.Expression]
    ) -> e.Function:
        """Made once for each `key`, by giving `body` the parameters."""
        if key not in self._functions:
            self._functions[key] = None
            parameters = tuple(self.fresh() for _ in range(arity))
            self._functions[key] = e.Function(name, parameters, body(*parameters))
        if (function := self._functions[key]) is None:
            raise CompileError("cycle", Message("lowering.depends-on-itself", name=name), self.span)
        return function

    def table(self, items: tuple[int, ...]) -> Table:
        if items not in self._lists:
            self._lists[items] = Table("list", (Axis(0, len(items)),), items)
        return self._lists[items]


@frozen
class Scope:
    """What each of the program's names stands for at one place in a rule."""

    game: Context
    names: dict[x.Local, Meaning]
    order: Span | None = None
    """The place in the rules that needs the list at hand in its true order, if any does."""
    inlined: bool = False
    """Whether `names` are the holes of a phrase that is written out, not the rule's own."""

    def giving(self, names: Iterable[tuple[x.Local, Meaning]]) -> Scope:
        return evolve(self, names=self.names | dict(names))

    def only(self, names: Iterable[tuple[x.Local, Meaning]]) -> Scope:
        return evolve(self, names=dict(names), inlined=True)

    def in_any_order(self) -> Scope:
        return evolve(self, order=None) if self.order else self

    def named(self, value: e.Expression, lets: list[e.Let]) -> e.Expression:
        """`value` in a form that can be read often. Whatever that needs is added to `lets`."""
        if is_plain(value):
            return value
        lets.append(e.Let(self.game.fresh(), value))
        return lets[-1].name
