"""What odds and best play both need of a game: how it ended, and its rule faults in words."""

from collections.abc import Iterator
from contextlib import contextmanager

from rulewright.compiler.exact.space import Faulted
from rulewright.compiler.failure import RulesError
from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph.rules import Graph
from rulewright.compiler.graph.storage import Variable
from rulewright.compiler.playing.faults import NotAlone, fault_diagnostic
from rulewright.dsl.compiling import Compiled
from rulewright.dsl.program.types import LARGEST


def header(slot: int) -> e.Load:
    return e.Load(Variable("header", slot, (), 0, LARGEST, "header"))


@contextmanager
def faults_reported(game: Compiled, graph: Graph) -> Iterator[None]:
    """For work that begins at the start of the game."""
    try:
        yield
    except Faulted as fault:
        found = fault_diagnostic(graph, fault.state, fault.moves)
        if graph.program.root.role == "ruleset":
            raise NotAlone(graph, found) from None
        raise RulesError([found], game.sources) from None
