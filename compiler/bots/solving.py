"""How a group meets puzzles: with the clues that it has read or, as a veteran, with the answers."""

from collections.abc import Sequence

from rulewright.compiler.bots.graph_edits import ONWARD, with_nodes, with_variable
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, Variable
from rulewright.compiler.graph.puzzles import puzzle_at, solved_slot
from rulewright.compiler.interpreter.machine import GUESS
from rulewright.compiler.wasm.results import States
from rulewright.dsl.value_classes import evolve


def granted(graph: Graph, states: States, move: int) -> int:
    """As `Machine.granted`, for states that all wait at one node. It changes them."""
    if move != GUESS or not (puzzle := puzzle_at(graph, graph.nodes[states[0, AT]])):
        return move
    states[:, solved_slot(graph, puzzle)] = 1
    return 0


def with_insight(graph: Graph, *, has_answers: bool) -> tuple[Graph, Variable]:
    """The game, with a flag that is set while it is only being imagined.

    A puzzle that can be solved then is solved. With `has_answers` every one can be. Without, no
    card gives a clue then, since only one that is unread could give a new one.
    """
    graph, flag = with_variable(graph, "imagining", 0)
    imagining, clues = e.Load(flag), graph.program.clues

    def changed(node: n.Node) -> Sequence[n.Node]:
        if isinstance(node, n.Choose) and puzzle_at(graph, node) and len(node.options) == 2:
            solve, fail = node.options
            can = e.Fold("any", (e.Comprehension(solve.clauses, f.ONE),))
            will = f.binary("or", can, f.present(imagining)) if has_answers else can
            fails = f.negated(f.binary("and", will, f.present(imagining)))
            solve = evolve(solve, clauses=(e.When(will),))
            fail = evolve(fail, clauses=(*fail.clauses, e.When(fails)))
            return (evolve(node, options=(solve, fail)),)
        is_clue = clues and isinstance(node, n.Set) and node.variable.field is clues.known
        if is_clue and isinstance(node, n.Set) and not (has_answers or node.origin.step):
            return n.Branch(node.origin, imagining, node.next, ONWARD), node
        return (node,)

    return (with_nodes(graph, changed) if clues else graph), flag
