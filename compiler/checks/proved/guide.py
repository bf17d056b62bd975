"""What is left to do on the way to some goals, by the story's own account of what they need.

It plans as if nothing were ever spent, and takes the shortest of alternatives. That is a guess,
good for steering a search and for raising suspicions, and for nothing else.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen

from rulewright.compiler.checks.played.goals import Goal
from rulewright.compiler.checks.played.trial import Trial, Truths
from rulewright.compiler.checks.proved.levels import Levels
from rulewright.compiler.checks.reach.parts import variables_in
from rulewright.compiler.checks.story.links import Link
from rulewright.compiler.checks.story.reading import Fact
from rulewright.compiler.wasm.results import States
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.types import NumberType

Plan = int
"""A bit for each task that is left to do."""

MOST_UNITS = 12
SECOND_VISIT = 4
"""How many more tasks it counts to go back to a thing that play has changed: it may be used up."""


@frozen
class Need:
    """That a fact has been given, so many times over."""

    fact: Fact
    level: int


Task = Need | Link | Entity


@frozen
class _Recipe:
    """A task is done if its `mark` is set. If not, it takes all its `parts`, or else any one."""

    task: Task
    parts: tuple[int, ...]
    takes_all: bool
    mark: int | None
    used: int | None
    bit: Plan


class Guide:
    """A state's `marks` are all that its plan depends on."""

    def __init__(self, trial: Trial, aims: Sequence[Goal | Link]) -> None:
        self.trial, self.story = trial, trial.story
        wanted = [self._tasks_of(aim) for aim in aims]
        tasks = self._in_order([task for choices in wanted for task in choices])
        self.needs = [task for task in tasks if isinstance(task, Need)]
        self.sites = [task for task in tasks if isinstance(task, Thing)]
        self.levels = Levels(trial, [need.fact for need in self.needs])
        self._columns = np.array([self.levels.facts.index(n.fact) for n in self.needs], np.intp)
        self._steps = np.array([need.level for need in self.needs], np.intp)
        self._none = self.levels.of(np.array([trial.graph.initial], np.int32))[0]
        self._none[self.levels.is_amount] = 0
        reached = {
            goal.subject: trial.column[goal] for goal in trial.goals if goal.sort == "reached"
        }
        places = [site for site in self.sites if site in reached]
        self._places = [reached[site] for site in places]
        self._lasting = [(site, slot) for site in self.sites for slot in self._own_slots(site)]
        self._slots = np.array([slot for _, slot in self._lasting], np.intp)
        self._first = np.array(trial.graph.initial)[self._slots]
        self.marked: list[Task | tuple[Thing, int]] = [*self.needs, *places, *self._lasting]
        mark = {one: number for number, one in enumerate(self.marked)}
        used: dict[Task, int] = {}
        for site, slot in self._lasting:
            used[site] = used.get(site, 0) | 1 << mark[site, slot]
        order = {task: number for number, task in enumerate(tasks)}
        self._recipes = [
            _Recipe(
                task,
                tuple(order[part] for part in self._parts(task)),
                not isinstance(task, Need),
                mark.get(task),
                used.get(task),
                1 << number,
            )
            for number, task in enumerate(tasks)
        ]
        circles = any(p >= i for i, recipe in enumerate(self._recipes) for p in recipe.parts)
        self._passes = 1 + circles
        self._aims = [[order[task] for task in choices] for choices in wanted if choices]
        self._of_the_story = np.zeros(len(trial.graph.program.things), np.bool_)
        self._of_the_story[[id for thing in reached for id in _with_lines(thing)]] = True
        self._concerns = [
            (1 << number, _with_lines(task.fact.subject if isinstance(task, Need) else task))
            for number, task in enumerate(tasks)
            if not isinstance(task, Link)
        ]
        self._plans: dict[tuple[bytes, bool], Plan | None] = {}

    def marks(self, states: States, held: Truths) -> Truths:
        needs = (self.levels.of(states) - self._none)[:, self._columns] >= self._steps
        changed = states.take(self._slots, axis=1) != self._first
        return np.hstack((needs, held[:, self._places], changed))

    def plans(self, marks: Truths, strict: bool = False) -> list[Plan | None]:
        """None where it sees no way. If `strict`, a thing that play has changed is used up."""
        found = []
        for row in np.packbits(marks, axis=1, bitorder="little"):
            if (key := (row.tobytes(), strict)) not in self._plans:
                self._plans[key] = self._plan(int.from_bytes(key[0], "little"), strict)
            found.append(self._plans[key])
        return found

    def asides(self, plan: Plan | None) -> Truths:
        """For each thing: whether it is of the story, and yet no part of this plan."""
        asides = self._of_the_story.copy() if plan else np.zeros_like(self._of_the_story)
        for bit, ids in self._concerns:
            if plan and plan & bit:
                asides[ids] = False
        return asides

    def _plan(self, marks: int, strict: bool) -> Plan | None:
        """Tasks stand after their parts, except round a circle: a second pass sees to most such."""
        plans: list[Plan | None] = [None] * len(self._recipes)
        for _ in range(self._passes):
            for number, recipe in enumerate(self._recipes):
                is_done = recipe.mark is not None and marks >> recipe.mark & 1
                plan: Plan | None = 0 if is_done and not recipe.takes_all else recipe.bit
                if not recipe.takes_all:
                    if not is_done and recipe.parts:
                        ways = [way for part in recipe.parts if (way := plans[part]) is not None]
                        plan = min(ways, key=int.bit_count) | recipe.bit if ways else None
                    plans[number] = plan
                    continue
                if recipe.used and marks & recipe.used:
                    detour = ((1 << SECOND_VISIT) - 1) << (len(plans) + SECOND_VISIT * number)
                    plan = None if strict else recipe.bit | detour
                if plan and not is_done and recipe.mark is not None:
                    plan |= recipe.bit << len(plans) * (1 + SECOND_VISIT)
                for part in recipe.parts:
                    way = plans[part]
                    plan = None if plan is None or way is None else plan | way
                plans[number] = plan
        whole = 0
        for choices in self._aims:
            if not (ways := [way for task in choices if (way := plans[task]) is not None]):
                return None
            whole |= min(ways, key=int.bit_count)
        return whole

    def _tasks_of(self, aim: Goal | Link) -> list[Task]:
        """Any one of them will do."""
        story = self.story
        if isinstance(aim, Link):
            return [aim]
        if aim.sort in ("win", "wish", "ending"):
            endings = [aim.subject] if aim.sort == "ending" else story.victories
            return [link for ending in endings for link in story.givers(ending)]
        gifts = story.givers(aim.subject) if not story.gates(aim.subject) else []
        is_had = gifts and not getattr(aim.subject, "parent", None)
        return [*gifts] if is_had else [aim.subject] if isinstance(aim.subject, Thing) else []

    def _in_order(self, roots: list[Task]) -> list[Task]:
        done: dict[Task, None] = {}
        seen, stack = set[Task](), [(None, iter(roots))]  # type: ignore[var-annotated]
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
            yield from story.givers_of(task.fact)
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
        reached = self.trial.graph.reached.get(site.id)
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


def _with_lines(thing: object) -> list[int]:
    """A thing, and those of its parts that are not reached in their own right."""
    if not isinstance(thing, Thing):
        return []
    return [thing.id, *(part.id for part in thing.parts if part.kind.reached is None)]
