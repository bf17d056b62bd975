"""Estimates what is left to do on the way to some goals, by the story's account of their needs.

It plans as if nothing were ever spent, and takes the shortest of alternatives. That is a guess,
good for steering a search and for raising suspicions, and for nothing else.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from rulewright.compiler.dataflow.preconditions import Fact
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.compiler.search.fact_counts import FactCounts
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.harness import Harness, Truths
from rulewright.compiler.search.relaxed_plan import Plan, Planner, Recipe
from rulewright.compiler.wasm.results import States
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.value_classes import frozen

MOST_UNITS = 12


@frozen
class Need:
    """A need is the task of having a fact given, `level` times over."""

    fact: Fact
    level: int


Task = Need | Link | Entity


class Heuristic:
    """Gives each state a relaxed plan. A state's `marks` are all that its plan depends on."""

    def __init__(self, harness: Harness, aims: Sequence[Goal | Link]) -> None:
        self.harness, self.story = harness, harness.story
        wanted = [self._tasks_of(aim) for aim in aims]
        tasks = self._in_order([task for choices in wanted for task in choices])
        self.needs = [task for task in tasks if isinstance(task, Need)]
        self.sites = [task for task in tasks if isinstance(task, Thing)]
        self.levels = FactCounts(harness, [need.fact for need in self.needs], by_purse=True)
        self._columns = np.array([self.levels.facts.index(n.fact) for n in self.needs], np.intp)
        self._steps = np.array([need.level for need in self.needs], np.intp)
        self._none = self.levels.of(np.array([harness.graph.initial], np.int32))[0]
        self._none[self.levels.is_amount] = 0
        reached = {
            goal.subject: harness.column[goal] for goal in harness.goals if goal.sort == "reached"
        }
        places = [site for site in self.sites if site in reached]
        self._places = [reached[site] for site in places]
        self._lasting = [(site, slot) for site in self.sites for slot in self._own_slots(site)]
        self._slots = np.array([slot for _, slot in self._lasting], np.intp)
        self._first = np.array(harness.graph.initial)[self._slots]
        self.marked: list[Task | tuple[Thing, int]] = [*self.needs, *places, *self._lasting]
        mark = {one: 1 << number for number, one in enumerate(self.marked)}
        used: dict[Task, int] = {}
        for site, slot in self._lasting:
            used[site] = used.get(site, 0) | mark[site, slot]
        order = {task: number for number, task in enumerate(tasks)}
        recipes = [
            Recipe(
                tuple(order[part] for part in self._parts(task)),
                not isinstance(task, Need),
                mark.get(task, 0),
                used.get(task, 0),
            )
            for task in tasks
        ]
        ends = [[order[task] for task in choices] for choices in wanted if choices]
        self._planners = [Planner(recipes, ends, strict) for strict in (False, True)]
        self._of_the_story = np.zeros(len(harness.graph.program.things), np.bool_)
        self._of_the_story[[id for thing in reached for id in _with_lines(thing)]] = True
        self._concerns = [
            (1 << number, _with_lines(task.fact.subject if isinstance(task, Need) else task))
            for number, task in enumerate(tasks)
            if not isinstance(task, Link)
        ]

    def marks(self, states: States, held: Truths) -> Truths:
        needs = (self.levels.of(states) - self._none)[:, self._columns] >= self._steps
        changed = states.take(self._slots, axis=1) != self._first
        return np.hstack((needs, held[:, self._places], changed))

    def plans(self, marks: Truths, strict: bool = False) -> list[Plan | None]:
        """None where it sees no way. If `strict`, a thing that play has changed is used up."""
        plan = self._planners[strict].plan
        rows = np.packbits(marks, axis=1, bitorder="little")
        packed, width = rows.tobytes(), rows.shape[1]
        return [
            plan(int.from_bytes(packed[row * width : (row + 1) * width], "little"))
            for row in range(len(rows))
        ]

    def asides(self, plan: Plan | None) -> Truths:
        """For each thing: whether it is of the story, and yet no part of this plan."""
        asides = self._of_the_story.copy() if plan else np.zeros_like(self._of_the_story)
        for bit, ids in self._concerns:
            if plan and plan & bit:
                asides[ids] = False
        return asides

    def _tasks_of(self, aim: Goal | Link) -> list[Task]:
        """Any one of them will do."""
        story = self.story
        if isinstance(aim, Link):
            return [aim]
        if aim.sort in ("win", "wish", "ending"):
            endings = [aim.subject] if aim.sort == "ending" else story.victories
            return [link for ending in endings for link in _placed(story.givers(ending))]
        gifts = _placed(story.givers(aim.subject)) if not story.gates(aim.subject) else []
        is_had = gifts and not getattr(aim.subject, "parent", None)
        return [*gifts] if is_had else [aim.subject] if isinstance(aim.subject, Thing) else []

    def _in_order(self, roots: list[Task]) -> list[Task]:
        done: dict[Task, None] = {}
        seen: set[Task] = set()
        stack: list[tuple[Task | None, Iterator[Task]]] = [(None, iter(roots))]
        while stack:
            if (part := next(stack[-1][1], None)) is None:
                if (task := stack.pop()[0]) is not None:
                    done[task] = None
            elif part not in seen:
                seen.add(part)
                stack.append((part, self._parts(part)))
        return list(done)

    def _parts(self, task: Task) -> Iterator[Task]:
        story = self.story
        if isinstance(task, Need):
            yield from _placed(story.givers_of(task.fact))
        elif isinstance(task, Link):
            yield from [task.site] if isinstance(task.site, Thing) else []
            yield from (need for guard in task.guards for need in self._needs(task.site, guard))
        elif isinstance(task, Thing):
            yield from [task.parent] if task.parent else []
            gates = [gate.fact for gate in story.gates(task)]
            gates += [
                k.fact for k in story.givers(task) if story.slots(k.fact)[1] and not task.parts
            ]
            yield from (need for fact in dict.fromkeys(gates) for need in self._needs(task, fact))

    def _needs(self, site: Entity, fact: Fact) -> Iterator[Need]:
        """Each unit of an amount is a task, so that to have half of it is to be half way."""
        if (fact.field and fact.field.clock) or not self.story.slots(fact)[0]:
            return
        is_amount = fact.field is not None and isinstance(fact.field.type, NumberType)
        asked = [k.amount for k in self.story.at[site] if k.fact == fact and k.verb == "needs"]
        most = max(asked, default=1) if is_amount else 1
        if not isinstance(fact.subject, Thing) and not any(asked):
            most = MOST_UNITS
        yield from (Need(fact, level) for level in range(1, min(max(most, 1), MOST_UNITS) + 1))

    def _own_slots(self, site: Thing) -> Iterator[int]:
        """Its flags, other than those that say that it is open, or that it has been reached."""
        reached = self.harness.graph.reached.get(site.id)
        passed_over = variables_in([reached] if reached else [])
        gates = {link.fact.field for link in self.story.gates(site)}
        for field, variable in self.story.variables.items():
            is_other = field.flag and field not in gates and variable not in passed_over
            if (
                is_other
                and len(variable.axes) == 1
                and (slot := variable.slot(site.id)) is not None
            ):
                yield slot


def _placed(gifts: list[Link]) -> list[Link]:
    """An effect gives nothing by itself, and its gifts are also those of whatever uses it."""
    placed = [k for k in gifts if not (isinstance(k.site, Phrase) and k.site.role == "effect")]
    return placed or gifts


def _with_lines(thing: object) -> list[int]:
    """A thing, and those of its parts that are not reached in their own right."""
    if not isinstance(thing, Thing):
        return []
    return [thing.id, *(part.id for part in thing.parts if part.kind.reached is None)]
