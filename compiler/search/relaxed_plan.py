"""A relaxed plan is the tasks left to do. It is kept up to date from one state to the next.

States that a search meets in turn differ in little, so only what a change touches is worked anew.
"""

from collections.abc import Iterable, Sequence
from math import inf

from rulewright.dsl.value_classes import frozen

Plan = int
"""A bit for each task that is left to do."""

SECOND_VISIT = 4
"""How many more tasks it counts to go back to a thing that play has changed: it may be used up."""


@frozen
class Recipe:
    """A recipe says how a task is done: by all its `parts`, or else by any one. `done` and `used`
    are masks of marks."""

    parts: tuple[int, ...]
    takes_all: bool
    done: int
    used: int


class Planner:
    """Works out the relaxed plan for a state's marks. Tasks stand after their parts, except round a
    circle: a second pass sees to most such.

    Each of `aims` is met by any one of its tasks. If `strict`, a thing that is used is used up.
    """

    def __init__(self, recipes: Sequence[Recipe], aims: list[list[int]], strict: bool) -> None:
        self._recipes, self._strict, count = recipes, strict, len(recipes)
        circles = any(part >= task for task, recipe in enumerate(recipes) for part in recipe.parts)
        self._parts = [
            [part + start - count * (part >= task) for part in recipe.parts if start or part < task]
            for start in ((0, count) if circles else (0,))
            for task, recipe in enumerate(recipes)
        ]
        self._aims = [[task + count * circles for task in tasks] for tasks in aims]
        self._users = [0] * len(self._parts)
        self._readers: dict[int, int] = {}
        for step, parts in enumerate(self._parts):
            for part in parts:
                self._users[part] |= 1 << step
            recipe = recipes[step % count]
            for mark in _bits(recipe.done | recipe.used):
                self._readers[mark] = self._readers.get(mark, 0) | 1 << step
        self._plans: list[Plan | None] = [None] * len(self._parts)
        self._marks, self._stale = 0, (1 << len(self._parts)) - 1
        self._known: dict[int, Plan | None] = {}

    def plan(self, marks: int) -> Plan | None:
        """None if it sees no way."""
        if marks not in self._known:
            self._update(marks)
            ways = [self._shortest(tasks) for tasks in self._aims]
            self._known[marks] = _together(ways, 0)
        return self._known[marks]

    def _update(self, marks: int) -> None:
        stale, plans = self._stale, self._plans
        for mark in _bits(marks ^ self._marks):
            stale |= self._readers.get(mark, 0)
        self._marks, self._stale = marks, 0
        while stale:
            step = (stale & -stale).bit_length() - 1
            stale ^= 1 << step
            if (plan := self._step(step)) != plans[step]:
                plans[step] = plan
                stale |= self._users[step]

    def _step(self, step: int) -> Plan | None:
        count = len(self._recipes)
        recipe, parts = self._recipes[task := step % count], self._parts[step]
        own = 1 << task
        if not recipe.takes_all:
            if self._marks & recipe.done:
                return 0
            way = self._shortest(parts) if recipe.parts else 0
            return None if way is None else way | own
        if len(parts) < len(recipe.parts):
            return None
        if self._marks & recipe.used:
            if self._strict:
                return None
            own |= ((1 << SECOND_VISIT) - 1) << (count + SECOND_VISIT * task)
        if recipe.done and not self._marks & recipe.done:
            own |= 1 << (count * (1 + SECOND_VISIT) + task)
        return _together(map(self._plans.__getitem__, parts), own)

    def _shortest(self, steps: list[int]) -> Plan | None:
        if len(steps) == 1:
            return self._plans[steps[0]]
        plans, best, fewest = self._plans, None, inf
        for step in steps:
            if (way := plans[step]) is not None and (tasks := way.bit_count()) < fewest:
                if not tasks:
                    return way
                best, fewest = way, tasks
        return best


def _together(ways: Iterable[Plan | None], plan: Plan) -> Plan | None:
    for way in ways:
        if way is None:
            return None
        plan |= way
    return plan


def _bits(mask: int) -> list[int]:
    found = []
    while mask:
        found.append(lowest := mask & -mask)
        mask ^= lowest
    return found
