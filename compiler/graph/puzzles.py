"""Where a graph keeps its puzzles: the choices that pose them, and the slots of their flags."""

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.puzzles import Puzzle


def puzzle_at(graph: Graph, node: n.Node) -> Puzzle | None:
    """The puzzle at which this node is an attempt, if it is one."""
    step = node.origin.step
    if isinstance(node, n.Choose) and isinstance(step, s.Choice) and step.puzzle:
        return graph.program.puzzles[step.puzzle]
    return None


def solved_slot(graph: Graph, puzzle: Puzzle) -> int:
    """The slot that says whether a puzzle has been solved. The graph has an attempt at it."""
    slot = flag_slot(graph, puzzle.solved, puzzle.thing)
    assert slot is not None
    return slot


def flag_slot(graph: Graph, flag: Field, thing: Thing) -> int | None:
    """The slot of a thing's flag, or none if no rule changes that flag."""
    variable = next((one for one in graph.layout.variables if one.field is flag), None)
    return variable.slot(thing.id) if variable else None
