"""Finds the resource for lack of which a victory is out of reach, by supplying each in turn."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from rulewright.compiler.checks.naming import named
from rulewright.compiler.checks.played.step_coverage import steps_run
from rulewright.compiler.checks.proved.shortfalls import blame_clock
from rulewright.compiler.checks.proved.walkthroughs import spending
from rulewright.compiler.dataflow.preconditions import Fact
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.compiler.graph.layout import Variable
from rulewright.compiler.interpreter.events import Changed, Event
from rulewright.compiler.search import relaxations
from rulewright.compiler.search.best_first import SearchProblem, best_first_search
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.harness import Harness
from rulewright.compiler.search.heuristic import Heuristic
from rulewright.compiler.search.state_space import Relaxation, SearchSpace
from rulewright.compiler.search.traversal import Moves
from rulewright.compiler.wasm.results import States
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Entity
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.value_classes import evolve, frozen

MOST_GOODS = 6
MOST_CLOCKS = 3
AMPLE = 30


@frozen
class _Shortage:
    """This is a resource that may be short, with the relaxation that supplies it. Its search gets
    so many `budgets`."""

    what: Variable | Fact
    relaxation: Relaxation
    budgets: int = 1


def shortage(space: SearchSpace, goal: Goal, budget: int, goods: bool) -> Diagnostic | None:
    """Its message is the cause alone, for the caller to put after what follows from it.

    Unless `goods` are suspected too, only the clocks are.
    """
    heuristic = Heuristic(space.harness, [goal])
    # Clocks come last, since time without end makes up for much else.
    clocks = sorted(space.clocks, key=lambda clock: bool(clock.axes))[:MOST_CLOCKS]
    short_clocks = (
        _Shortage(clock, relaxations.unlimited_clock(clock), 1 if clock.axes else 2)
        for clock in clocks
    )
    for suspect in (*islice(_short_goods(space, heuristic), MOST_GOODS * goods), *short_clocks):
        problem = SearchProblem(
            heuristic, [goal], budget * suspect.budgets, relaxation=suspect.relaxation
        )
        if (way := best_first_search(space, problem)) is None:
            continue
        if isinstance(suspect.what, Variable) and not suspect.what.axes:
            way = best_first_search(space, evolve(problem, greed=1.0, under=way.spent)) or way
        if _is_real(space.harness, goal, way.moves):
            space.harness.witnesses[goal] = way.moves
            return None
        if isinstance(suspect.what, Fact):
            return _goods(space, suspect.what, way.moves, suspect.relaxation)
        return _clock(space, suspect.what, way.moves, suspect.relaxation)
    return None


def _is_real(harness: Harness, goal: Goal, moves: Moves) -> bool:
    """A way may turn out not to have needed what was supplied."""
    if (states := harness.replays(moves)) is None:
        return False
    return bool(
        harness.holding(states, harness.engine.pauses(states).status)[-1, harness.column[goal]]
    )


def _short_goods(space: SearchSpace, heuristic: Heuristic) -> Iterator[_Shortage]:
    story = space.harness.story
    for fact, is_amount in zip(heuristic.levels.facts, heuristic.levels.is_amount, strict=True):
        slots, wanted = story.slots(fact)
        is_taken = any(k.verb == "takes" and k.fact == fact for k in story.about[fact.subject])
        is_asked = any(
            k.fact == fact and story.bodies.is_own(k.site.home)
            for k in story.about[fact.subject]
            if k.verb == "needs"
        )
        if fact.field and wanted is None and ((is_amount and is_asked) or is_taken):
            ample = min(story.variables[fact.field].high, AMPLE)
            at = np.array(slots)
            yield _Shortage(
                fact, relaxations.held_at(at, ample) if is_amount else relaxations.never_falling(at)
            )


def _relaxed_game(
    space: SearchSpace, moves: Moves, relaxation: Relaxation
) -> Iterator[tuple[States, int, States]]:
    """Each move of a relaxed game, with the state before it and the state that truly follows."""
    engine, before = space.harness.engine, space.harness.start
    for move in moves:
        after = engine.step(before, np.array([move], np.int32))
        yield before, move, after.copy()
        relaxation(before, after, np.zeros(1, np.int32))
        before = after


def _goods(
    space: SearchSpace, fact: Fact, moves: Moves, relaxation: Relaxation
) -> Diagnostic | None:
    story = space.harness.story
    assert isinstance(fact.subject, Entity) and fact.field
    links = [k for k in story.about[fact.subject] if story.bodies.is_own(k.site.home)]
    slots, price, met = story.slots(fact)[0], 0, list[Link]()
    for before, move, after in _relaxed_game(space, moves, relaxation):
        ran = steps_run(space.harness, before[0].tolist(), move)
        met += [link for link in links if link.span in ran]
        price += max(0, int(before[0, slots].sum() - after[0, slots].sum()))
    name, takers = named(fact.subject), [link for link in met if link.verb == "takes"]
    if not isinstance(fact.field.type, NumberType):
        message = Message("proved.taken-away", name=name)
        return Diagnostic("falls-short", message, takers[0].span) if takers else None
    needs = [k for k in met if k.verb == "needs"] or [k for k in links if k.verb == "needs"]
    uses = list({link.span: link for link in takers or needs}.values())
    if not uses:
        return None
    related = [
        Related(link.span, Message("proved.takes-first", name=name))
        for link in uses[-3:-1]
        if takers
    ]
    related += [
        Related(k.span, Message("static.gives", name=name)) for k in links if k.verb == "gives"
    ][:3]
    message = Message("proved.too-little", name=name)
    if price:
        message = Message("proved.way-costs", cause=message, price=price)
    return Diagnostic("falls-short", message, uses[-1].span, related=tuple(related))


def _clock(space: SearchSpace, clock: Variable, moves: Moves, relaxation: Relaxation) -> Diagnostic:
    assert clock.field
    happened: list[Event] = []
    for before, move, _ in _relaxed_game(space, moves, relaxation):
        space.harness.machine.make_move(before[0].tolist(), move, happened.append)
    changes = (one for one in happened if isinstance(one, Changed) and one.variable is clock)
    cost = sum(spending(space.graph, change) for change in changes)
    message = Message("proved.too-little-time", name=named(clock.field), cost=cost)
    return blame_clock(space.harness.story, clock.field, message)
