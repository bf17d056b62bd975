"""What the page needs in order to pose a puzzle, and to judge what a person answers."""

from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.puzzles import puzzle_at, solved_slot
from rulewright.compiler.web.lexicon import Json, Lexicon
from rulewright.dsl.program.puzzles import LETTERS, candidates


def puzzle_json(graph: Graph, node: n.Node, lexicon: Lexicon) -> dict[str, Json]:
    """What is added to the data of a node. That is nothing, unless it is an attempt at a puzzle."""
    if (puzzle := puzzle_at(graph, node)) is None:
        return {}
    parts = [
        {
            "kind": lexicon.spoken(pick.kind),
            "candidates": [[c, one.id] for c, one in zip(LETTERS, candidates(pick), strict=False)],
        }
        for pick in puzzle.picks
    ]
    solved = solved_slot(graph, puzzle)
    return {
        "puzzle": {"form": puzzle.form, "answers": puzzle.answers, "parts": parts, "solved": solved}
    }
