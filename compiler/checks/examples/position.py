"""Reads the position that an example has reached, and words its values in the designer's names."""

from collections.abc import Mapping

from rulewright.compiler.dataflow.work import WorkEstimator
from rulewright.compiler.graph.expressions import Fold
from rulewright.compiler.graph.layout import MOST_WORK, State
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.lowering.game import Lowered
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import types as t
from rulewright.dsl.program.const_eval import TooMuchWork, Value
from rulewright.dsl.value_classes import frozen

Names = Mapping[x.Local, int]

MOST_LISTED = 12


@frozen
class Position:
    lowered: Lowered
    machine: Machine
    state: State

    def value(self, expression: x.Expression, names: Names | None = None) -> Value:
        found = self.lowered.told(expression, names or {}).value
        estimator = WorkEstimator(self.machine.graph.layout)
        plan = estimator.plan(Fold("sum", found) if isinstance(found, tuple) else found)
        if self.machine.meter.count(plan, self.state) > MOST_WORK:
            raise TooMuchWork
        if isinstance(found, tuple):
            return tuple(self.machine.values.items(found)(self.state))
        return self.machine.read(found, self.state)

    def items(self, expression: x.Expression, names: Names | None = None) -> tuple[int, ...]:
        found = self.value(expression, names)
        return found if isinstance(found, tuple) else (found,)

    def shown(self, expression: x.Expression, names: Names | None = None) -> Message | str:
        """Its value, for a message."""
        value = self.value(expression, names)
        if not isinstance(value, tuple):
            return self.spelt(value, expression.type)
        return listed([self.spelt(one, expression.type) for one in value])

    def written(self, expression: x.Expression, names: Names | None = None) -> str:
        """Its value, as it is typed in a rules file."""
        return self.spelt(self.value(expression, names), expression.type)

    def spelt(self, value: Value, type_: t.Type | None) -> str:
        """A value as it is typed in a rules file."""
        program = self.machine.graph.program
        item = type_.item if isinstance(type_, t.ListType) else type_
        if isinstance(value, tuple):
            items = [self.spelt(one, item) for one in value[:MOST_LISTED]]
            return ", ".join([*items, "…"] if value[MOST_LISTED:] else items) or "empty"
        if item is None or isinstance(item, t.NumberType):
            return str(value)
        if isinstance(item, t.YesNoType):
            return "yes" if value else "no"
        if isinstance(item, t.TextType):
            sentence = program.texts[value]
            return f'"{sentence.text.versions[0].written}"' if sentence else "nothing"
        return program.thing(value).name if value else "nothing"


def listed(items: list[str]) -> Message:
    if (more := len(items) - MOST_LISTED) > 0:
        return Message("examples.long-list", items=items[:MOST_LISTED], n=more)
    return Message("examples.list", items=items) if items else Message("examples.empty")
