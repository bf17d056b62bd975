"""Finds steps for those who lack something, where every way there needs it and nothing takes it."""

from collections.abc import Iterator

import numpy as np

from rulewright.compiler.checks.naming import named
from rulewright.compiler.checks.proved.unreached import NO_PROOF
from rulewright.compiler.checks.static.dead_rules import dead_rules
from rulewright.compiler.checks.static.reachability import Reachability
from rulewright.compiler.dataflow.preconditions import Fact
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.compiler.search.best_first import GREEDY, THRIFTY, SearchProblem, can_run
from rulewright.compiler.search.heuristic import Heuristic
from rulewright.compiler.search.state_space import SearchSpace
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve

MOST_SUSPECTS = 4
STATES_TO_CLEAR = 15_000


def dead_branches(space: SearchSpace, live: Reachability, effort: int) -> Iterator[Diagnostic]:
    """The story's links raise the suspicion, and it stands if no game or search runs the steps."""
    harness, story = space.harness, space.harness.story
    suspects = {link.span: link for link in story.links if _is_suspect(story, link)}
    ran = np.flatnonzero(harness.ran | harness.engine.ran()).tolist()
    unrun = dead_rules(live.narrowed(ran), set()) if suspects else ()
    dead = [one for one in unrun if one.diagnostic.span in suspects]
    for one in [one for one in dead if not live.never_runs(one.steps)][: MOST_SUSPECTS * effort]:
        link = suspects[one.diagnostic.span]
        nodes = space.nodes_of({p.span for p in walk(one.steps) if isinstance(p, s.Step)})
        problem = SearchProblem(Heuristic(harness, [link]), [], STATES_TO_CLEAR * effort)
        if not any(
            can_run(space, evolve(problem, greed=greed), nodes) for greed in (GREEDY, THRIFTY)
        ):
            assert isinstance(link.fact.subject, Entity)
            name = named(link.fact.subject)
            cause = Message("proved.never-taken-away", name=name)
            gates = (k for k in story.about[link.fact.subject] if k.gate and k.fact == link.fact)
            yield evolve(
                one.diagnostic,
                problem=Message("proved.it-seems", problem=one.diagnostic.problem, cause=cause),
                notes=NO_PROOF,
                related=tuple(
                    Related(gate.span, Message("static.needs", name=name)) for gate in gates
                )[:3],
            )


def _is_suspect(story: Story, link: Link) -> bool:
    fact, bodies = link.fact, story.bodies
    if link.verb != "shuns" or not isinstance(link.site, Thing):
        return False
    if not isinstance(fact.subject, Entity) or not bodies.must_be_used(link.site.home):
        return False
    if fact.field and isinstance(fact.field.type, NumberType):
        return False
    takers = (k for k in story.about[fact.subject] if k.verb == "takes" and k.fact == fact)
    if any(bodies.is_own(taker.site.home) for taker in takers):
        return False
    return not _opens_without(story, link.site, fact)


def _opens_without(story: Story, site: Thing, lacked: Fact) -> bool:
    """Whether the links lead to a site, if one fact is never given and all others last."""
    gifts = [link for link in story.links if link.verb == "gives" and link.fact != lacked]
    shut = {lacked, *(gift.fact for gift in gifts)}

    def is_open(one: Entity | None) -> bool:
        if not isinstance(one, Thing):
            return True
        return shut.isdisjoint(gate.fact for gate in story.gates(one)) and is_open(one.parent)

    while given := {k.fact for k in gifts if shut.isdisjoint(k.guards) and is_open(k.site)}:
        shut -= given
        gifts = [gift for gift in gifts if gift.fact not in given]
    return is_open(site)
