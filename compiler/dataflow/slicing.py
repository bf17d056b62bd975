"""Which of a graph's expressions bear on what happens, and what they read."""

from collections.abc import Iterable

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.graph.walk import expressions_of, walk
from rulewright.dsl.value_classes import evolve


def deciding(node: n.Node) -> list[e.Expression]:
    """All that a node works out, except what is only told to players or bots."""
    if isinstance(node, n.Say):
        return []
    if isinstance(node, n.Choose):
        options = tuple(evolve(option, label=None, scores=()) for option in node.options)
        node = evolve(node, prompt=None, options=options)
    return list(expressions_of(node))


def variables_in(roots: Iterable[e.Expression]) -> set[Variable]:
    """The variables that some expressions read, through any number of functions."""
    found: set[Variable] = set()
    entered: set[e.Function] = set()
    waiting = list(roots)
    while waiting:
        for part in walk([waiting.pop()]):
            if isinstance(part, e.Load):
                found.add(part.variable)
            elif isinstance(part, e.Apply) and part.function not in entered:
                entered.add(part.function)
                waiting.append(part.function.body)
    return found
