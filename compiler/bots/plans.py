"""Finds the cheapest known way to each milestone, as if nothing were ever spent."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush

from rulewright.compiler.bots.tasks import Task


class Plans:
    """Relaxed plans from one position, by Knuth's generalisation of Dijkstra's algorithm.

    `last` has the task that gives each milestone that is within reach, or none if it is held.
    `steps` has the mask of all that its plan costs.
    """

    def __init__(self, tasks: Sequence[Task], held: Iterable[int], taken: int = 0) -> None:
        """The steps in the mask `taken` cost nothing."""
        self.last: dict[int, Task | None] = dict.fromkeys(held)
        self.steps = steps = dict.fromkeys(self.last, 0)
        waiting: dict[int, list[int]] = {}
        missing = [0] * len(tasks)
        queue: list[tuple[int, int, int]] = []

        def offer(number: int) -> None:
            task, before = tasks[number], 0
            for need in task.needs:
                before |= steps[need]
            cost = before | task.steps & ~taken
            if task.saves is None or task.steps & ~taken & ~steps[task.saves]:
                heappush(queue, (cost.bit_count(), number, cost))

        for number, task in enumerate(tasks):
            if task.gives not in steps:
                for need in task.needs:
                    if need not in steps:
                        missing[number] += 1
                        waiting.setdefault(need, []).append(number)
                if not missing[number]:
                    offer(number)
        while queue:
            _, number, cost = heappop(queue)
            if (given := tasks[number].gives) not in steps:
                steps[given], self.last[given] = cost, tasks[number]
                for other in waiting.get(given, ()):
                    missing[other] -= 1
                    if not missing[other]:
                        offer(other)

    def tasks(self, goal: int) -> Iterator[Task]:
        """The tasks of the plan for a milestone, the last first."""
        waiting, met = [goal], set[int]()
        while waiting:
            if (milestone := waiting.pop()) not in met and (task := self.last[milestone]):
                met.add(milestone)
                yield task
                waiting += task.needs
