"""An agenda is what a group wants next: what each milestone is worth, and where it can be had."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from rulewright.compiler.bots.faces import Truths
from rulewright.compiler.bots.fresh_starts import Attempt
from rulewright.compiler.bots.itinerary import itinerary
from rulewright.compiler.bots.plans import Plans
from rulewright.compiler.bots.rewards import FAINT, PRESSING, rewards_table
from rulewright.compiler.bots.tasks import VICTORY, Task, Tasks
from rulewright.compiler.bots.wishes import (
    FOR_VICTORY,
    LAST_CHANCE,
    LONG_SHOT,
    TO_WIN,
    Curiosity,
    Wish,
    toward_victory,
)
from rulewright.compiler.wasm.habits import Table
from rulewright.compiler.wasm.results import Numbers
from rulewright.compiler.wasm.rollouts import Outlook
from rulewright.dsl.value_classes import evolve, frozen

NEAR = Outlook(half_life=14, horizon=11, effort=0.04, rest=20, win=40, loss=-5, is_one_leg=True)
"""For a choice in a story that has a clock, in whose units it counts. One of them costs about 1."""
FAR = Outlook(half_life=30, horizon=1000, effort=0.04, rest=0, win=5, loss=-1, forfeit=0.5)
"""For a rehearsal of the whole of such a story."""
WHOLE = Outlook(half_life=300, horizon=1000, effort=1, rest=0, win=1, loss=-0.02)
"""For any other game. It counts choices or, if there is one, the units of a clock."""

ONLY_ATTEMPT = Attempt()

Route = frozenset[Task]
"""The tasks that a group has resolved to do without, which settles its way to victory."""


@frozen(eq=False)
class Agenda:
    """`is_story` if it has milestones to go by and a clock to race, and so looks a short way.

    `steps` are the milestones that it presses for: in a story, those to do before moving on,
    besides reading.
    """

    table: Table
    is_story: bool
    steps: frozenset[int]


class Agendas:
    """Draws up agendas. Each depends only on the tasks that are known."""

    def __init__(self, tasks: Tasks, start: Numbers, clock: int) -> None:
        """`clock` is how long the game's clock is at the start, or 0 if it has none."""
        self._tasks, self._milestones, self._has_clock = tasks, tasks.milestones, clock > 0
        self._whole = evolve(WHOLE, half_life=clock, effort=clock / 5000) if clock else WHOLE
        self._first = np.flatnonzero(tasks.held(start)).tolist()
        self._has_cards_to_seek = any(map(self._is_reading, range(len(tasks.milestones))))
        self._drawn_up = lru_cache(1024)(self._draw_up)
        self._can_win = lru_cache(1024)(self._reaches_victory)
        self._curiosity = lru_cache(256)(self._curiosity_of)

    def at(
        self,
        state: Numbers,
        known: Truths,
        route: Route,
        had: Truths | None,
        far: bool = False,
        attempt: Attempt = ONLY_ATTEMPT,
    ) -> Agenda:
        """`had` has the milestones that have ever held. With none, the group is not curious."""
        tasks = self._tasks
        held, used = tasks.held(state), tasks.used(state)
        if had is not None:
            had |= held
        here = None if far or not self._has_clock else tasks.here(state)
        masks = (held.tobytes(), known[tasks.learnt_from].tobytes(), used.tobytes())
        return self._drawn_up(*masks, None if had is None else had.tobytes(), route, here, attempt)

    def can_win(self, state: Numbers, known: Truths) -> bool:
        """Whether the known tasks that are not used up lead from here to a victory."""
        tasks = self._tasks
        usable = known[tasks.learnt_from] & ~tasks.used(state)
        return self._can_win(tasks.held(state).tobytes(), usable.tobytes())

    def _reaches_victory(self, held: bytes, usable: bytes) -> bool:
        tasks = list(compress(self._tasks.all, usable))
        return VICTORY in Plans(tasks, compress(range(len(held)), held)).last

    def _curiosity_of(self, learnt: bytes, attempt: Attempt) -> Curiosity:
        return Curiosity(self._tasks, list(compress(self._tasks.all, learnt)), self._first, attempt)

    def _draw_up(
        self,
        held: bytes,
        learnt: bytes,
        used: bytes,
        had: bytes | None,
        route: Route,
        here: frozenset[int] | None,
        attempt: Attempt,
    ) -> Agenda:
        """With no `here`, it looks to the end of the game."""
        holding, taken = list(compress(range(len(held)), held)), self._tasks.steps_into(here or ())
        left = {
            task: is_used
            for task, is_used in compress(zip(self._tasks.all, used, strict=True), learnt)
            if not held[task.gives] and (had is not None or not self._is_reading(task.gives))
        }
        fresh = [task for task, is_used in left.items() if not is_used]
        choices = [[task for task in fresh if task not in route]] * bool(route) + [fresh]
        for tasks in [fresh] if had is not None else [*choices, list(left), fresh]:
            if VICTORY in (plans := Plans(tasks, holding, taken)).last and had is None:
                return self._agenda(tasks, plans, {VICTORY: TO_WIN}, here, attempt)
        wishes = {} if had is None else self._curiosity(learnt, attempt).wishes(plans, had)
        wishes |= dict.fromkeys(toward_victory(left, plans), FOR_VICTORY)
        if VICTORY in wishes:
            wishes[VICTORY] = LAST_CHANCE if attempt.is_last else LONG_SHOT
        return self._agenda(fresh, plans, dict(sorted(wishes.items())), here, attempt)

    def _is_reading(self, milestone: int) -> bool:
        return milestone != VICTORY and self._milestones[milestone].fact is None

    def _agenda(
        self,
        tasks: Sequence[Task],
        plans: Plans,
        wishes: Mapping[int, Wish],
        here: frozenset[int] | None,
        attempt: Attempt,
    ) -> Agenda:
        has_steps = any(task.gives != VICTORY for goal in wishes for task in plans.tasks(goal))
        is_story = self._has_clock and (self._has_cards_to_seek or has_steps)
        if is_story and here is not None:
            plan = itinerary(self._tasks, plans, wishes, here, attempt.given_up)
            chores = {
                n: min(w, FAINT) if n in attempt.put_off else w for n, w in plan.chores.items()
            }
            tasks = [task for task in tasks if not task.place or task.place in here]
            table = rewards_table(self._tasks, tasks, plans, chores, plan.stops, NEAR)
            deeds = (n for n in chores if chores[n] >= PRESSING and not self._is_reading(n))
            return Agenda(table, True, frozenset(deeds))
        worth = self._shares(plans, wishes)
        # With no clock to race, all the steps of a plan must not outweigh the victory itself.
        scale = 1 if is_story or VICTORY not in wishes else 1 / max(1, len(worth) - 1)
        outlook = FAR if is_story else self._whole
        return Agenda(
            rewards_table(self._tasks, tasks, plans, worth, {}, outlook, scale),
            is_story,
            frozenset(worth) - {VICTORY},
        )

    def _shares(self, plans: Plans, wishes: Mapping[int, Wish]) -> dict[int, float]:
        """For a look to the end: each step of a plan is worth the best wish that it leads to."""
        worth: dict[int, float] = {}
        for goal, wish in wishes.items():
            for task in plans.tasks(goal):
                for number in filter(plans.last.__contains__, self._tasks.units(task.gives)):
                    worth[number] = max(worth.get(number, 0), wish.promise, FAINT)
        return worth
