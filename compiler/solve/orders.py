"""Finds the rules that make an answer hang on the order of a zone that has none."""

from collections.abc import Callable

from rulewright.compiler.dataflow.rule_index import is_own
from rulewright.compiler.errors import RulesError
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.lowering.game import lower
from rulewright.compiler.lowering.order import no_order
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.driver import Compiled
from rulewright.dsl.source.spans import Span


def order_warnings(
    game: Compiled, graph: Graph, answers_otherwise: Callable[[Graph], bool]
) -> tuple[Diagnostic, ...]:
    """The answer is worked out again for each such rule of the designer's, in another order."""
    program = game.program
    others = {f for m in program.modules.values() if not is_own(program, m.home) for f in m.files}

    def matters(site: Span) -> bool:
        other = lower(program, questions=bool(graph.questions), reordered=frozenset([site]))
        try:
            return answers_otherwise(other)
        except RulesError:
            return True

    sites = (site for site in graph.unordered_reads if site.file not in others)
    return tuple(map(no_order, filter(matters, sites)))
