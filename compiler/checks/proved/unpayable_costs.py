"""Finds prices that nobody seems able to pay, though nothing that is claimed depends on them."""

from collections.abc import Iterator

import numpy as np

from rulewright.compiler.checks.naming import named
from rulewright.compiler.checks.proved.plots import Plots
from rulewright.compiler.checks.proved.shortage import AMPLE
from rulewright.compiler.checks.proved.unreached import NO_PROOF
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.compiler.search.best_first import GREEDY, THRIFTY, SearchProblem, can_run
from rulewright.compiler.search.heuristic import Heuristic
from rulewright.compiler.search.relaxations import held_at
from rulewright.compiler.search.state_space import SearchSpace
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.rules import Answer
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.value_classes import evolve

MOST_PRICES = 4
STATES_TO_PAY = 20_000


def unpayable_costs(space: SearchSpace, plots: Plots, effort: int) -> Iterator[Diagnostic]:
    """The plot rules each out, or else only a search with plenty to spend could pay it."""
    harness, story = space.harness, space.harness.story
    ran = harness.ran | harness.engine.ran()
    asked = {(link.span, link.fact) for link in story.links if link.verb == "needs" and link.gate}
    prices = [
        (link, nodes)
        for link in story.links
        if link.verb == "takes" and (link.span, link.fact) in asked and _is_an_amount(space, link)
        if (nodes := space.nodes_of({link.span})) and not ran[nodes].any()
    ]
    for link, nodes in prices[: MOST_PRICES * effort]:
        rule = harness.graph.nodes[nodes[0]].origin.rule
        if plots.never_runs(rule) and (cause := plots.cause(rule)):
            yield evolve(
                cause, problem=Message("plot.never-paid", cause=cause.problem), severity="warning"
            )
            continue
        if (
            plots.is_built
            and not plots.never_runs(rule)
            and isinstance(harness.graph.rules[rule].source, Answer)
        ):
            continue
        problem = SearchProblem(Heuristic(harness, [link]), [], STATES_TO_PAY * effort)
        if any(can_run(space, evolve(problem, greed=greed), nodes) for greed in (GREEDY, THRIFTY)):
            continue
        assert link.fact.field and isinstance(link.fact.subject, Entity)
        ample = min(story.variables[link.fact.field].high, AMPLE)
        plenty = held_at(np.array(story.slots(link.fact)[0]), ample)
        if can_run(space, evolve(problem, budget=problem.budget // 2, relaxation=plenty), nodes):
            name, gifts = named(link.fact.subject), story.givers_of(link.fact)
            message = Message("proved.unpayable", name=name)
            related = tuple(
                Related(gift.span, Message("static.gives", name=name)) for gift in gifts[:3]
            )
            yield Diagnostic("falls-short", message, link.span, "warning", None, NO_PROOF, related)


def _is_an_amount(space: SearchSpace, link: Link) -> bool:
    field, story = link.fact.field, space.harness.story
    is_own = isinstance(link.site, Thing) and story.bodies.must_be_used(link.site.home)
    is_goods = field is not None and isinstance(field.type, NumberType) and not field.clock
    return is_own and is_goods and bool(story.slots(link.fact)[0])
