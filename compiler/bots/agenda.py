"""An agenda is what a group wants next: what each milestone is worth, and where it can be had."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
from attrs import evolve, frozen

from rulewright.compiler.bots.faces import Truths
from rulewright.compiler.bots.plans import Plans
from rulewright.compiler.bots.tasks import VICTORY, Task, Tasks
from rulewright.compiler.wasm.habits import Table
from rulewright.compiler.wasm.results import Numbers
from rulewright.compiler.wasm.rollouts import MOST_FACTS, Outlook, Pull, Reward, agenda_table

NEAR = Outlook(half_life=7, horizon=11, effort=0.04, rest=2, win=6, loss=-2)
"""For a choice in a story that has a clock, in whose units it counts."""
NEARER = evolve(NEAR, horizon=8)
"""For a newcomer, who has many more choices to make, and whose plans the next card may upset."""
FAR = Outlook(half_life=30, horizon=1000, effort=0.04, rest=0, win=5, loss=-1, forfeit=0.5)
"""For a rehearsal of the whole of such a story."""
WHOLE = Outlook(half_life=300, horizon=1000, effort=1, rest=0, win=1, loss=-0.2)
"""For any other game. It counts choices or, if there is one, the units of a clock."""

# What a group that knows no way to win wishes for, where an unread card at the frontier is worth 1.
FADE = 0.95
"""For each step by which an unread card lies nearer the start than the deepest does."""
LEAST_CURIOSITY = 0.3
MYSTERY = 2.5
"""A token whose use is not known yet. One whose use is known is worth only what it leads to."""
NOVEL = 1.0
"""An item that the group has never had."""
FOR_VICTORY = 2.5
"""Something that a victory is known to need."""
LONG_SHOT = 1.0
"""A victory that is in reach, but that the group doubts it can bring off."""
SOME_MONEY = 0.2
MEANS = 0.6
MOST_MEANS = 2.5
"""A step is worth that share of all the wishes that it leads to, up to this."""
READ_HERE = 1.2
DONE_HERE = 2.5
"""How many times more a thing counts in the place where the group is, which saves coming back."""
FAINT = 0.1
"""What is worth less than this share of the best wish does not draw the policy."""

Route = frozenset[Task]
"""The tasks that a group has resolved to do without, which settles its way to victory."""


@frozen(eq=False)
class Agenda:
    """`is_story` if it has milestones to go by and a clock to race, and so looks a short way."""

    table: Table
    is_story: bool


class Agendas:
    """Draws up agendas. Each depends only on the tasks that are known."""

    def __init__(self, tasks: Tasks, start: Numbers, clock: int, *, is_new: bool) -> None:
        """`clock` is how long the game's clock is at the start, or 0 if it has none."""
        self._tasks, self._milestones, self._has_clock = tasks, tasks.milestones, clock > 0
        self._whole = evolve(WHOLE, half_life=clock, effort=clock / 5000) if clock else WHOLE
        self._is_new = is_new
        self._first = np.flatnonzero(tasks.held(start)).tolist()
        self._has_cards_to_seek = any(map(self._is_reading, range(len(tasks.milestones))))
        self._drawn_up = lru_cache(1024)(self._draw_up)
        self._can_win = lru_cache(1024)(self._reaches_victory)
        self._from_start = lru_cache(256)(self._plans_from_start)

    def at(
        self, state: Numbers, known: Truths, route: Route, had: Truths | None, far: bool = False
    ) -> Agenda:
        """`had` has the milestones that have ever held. With none, the group is not curious."""
        tasks = self._tasks
        held, used = tasks.held(state), tasks.used(state)
        if had is not None:
            had |= held
        places = tasks.places(state) if self._is_new and not far else frozenset[int]()
        masks = (held.tobytes(), known[tasks.learnt_from].tobytes(), used.tobytes())
        return self._drawn_up(*masks, None if had is None else had.tobytes(), route, far, places)

    def can_win(self, state: Numbers, known: Truths) -> bool:
        """Whether the known tasks that are not used up lead from here to a victory."""
        tasks = self._tasks
        usable = known[tasks.learnt_from] & ~tasks.used(state)
        return self._can_win(tasks.held(state).tobytes(), usable.tobytes())

    def _reaches_victory(self, held: bytes, usable: bytes) -> bool:
        tasks = list(compress(self._tasks.all, usable))
        return VICTORY in Plans(tasks, compress(range(len(held)), held)).last

    def _plans_from_start(self, learnt: bytes) -> tuple[Plans, set[int]]:
        """With them, the milestones that are known to lead to something that can be had."""
        tasks = list(compress(self._tasks.all, learnt))
        plans = Plans(tasks, self._first)
        return plans, {need for task in tasks if task.gives in plans.last for need in task.needs}

    def _draw_up(
        self,
        held: bytes,
        learnt: bytes,
        used: bytes,
        had: bytes | None,
        route: Route,
        far: bool,
        places: frozenset[int],
    ) -> Agenda:
        sight = FAR if far else NEARER if self._is_new else NEAR
        holding = list(compress(range(len(held)), held))
        left = {
            task: is_used
            for task, is_used in compress(zip(self._tasks.all, used, strict=True), learnt)
            if not held[task.gives] and (had is not None or not self._is_reading(task.gives))
        }
        fresh = [task for task, is_used in left.items() if not is_used]
        choices = [[task for task in fresh if task not in route]] * bool(route) + [fresh]
        for tasks in [fresh] if had is not None else [*choices, list(left), fresh]:
            if VICTORY in (plans := Plans(tasks, holding)).last and had is None:
                return self._agenda(tasks, plans, {VICTORY: 1}, sight, places)
        wishes = dict.fromkeys(_toward_victory(left, plans), FOR_VICTORY)
        if had is not None:
            wishes |= {VICTORY: LONG_SHOT} if VICTORY in wishes else {}
            for number, wish in self._curiosity(plans, had, learnt):
                wishes[number] = max(wish, wishes.get(number, 0))
        return self._agenda(fresh, plans, wishes, sight, places)

    def _is_reading(self, milestone: int) -> bool:
        return milestone != VICTORY and self._milestones[milestone].fact is None

    def _curiosity(self, plans: Plans, had: bytes, learnt: bytes) -> Iterator[tuple[int, float]]:
        """A card is the more promising, the more it takes to get to it from the start."""
        whole, uses = self._from_start(learnt)
        wanted = [number for number, task in plans.last.items() if task and task.site and number]
        depths = {n: whole.steps.get(n, 0).bit_count() for n in filter(self._is_reading, wanted)}
        deepest = max(depths.values(), default=0)
        for number in wanted:
            one = self._milestones[number]
            if one.fact is None:
                yield number, max(LEAST_CURIOSITY, FADE ** (deepest - depths[number]))
            elif one.is_amount:
                if one.level == 1 and one.fact.field and one.fact.field.axis:
                    yield number, SOME_MONEY
            elif one.fact.field is None:
                yield from [] if had[number] else [(number, NOVEL)]
            elif number not in uses:
                yield number, MYSTERY

    def _agenda(
        self,
        tasks: Sequence[Task],
        plans: Plans,
        wishes: Mapping[int, float],
        sight: Outlook,
        places: frozenset[int],
    ) -> Agenda:
        worth = self._worth(plans, wishes)
        for number in worth:
            task = plans.last[number]
            if task and task.place in places:
                worth[number] *= READ_HERE if self._is_reading(number) else DONE_HERE
        nearest = sorted(worth, key=lambda n: (plans.steps[n].bit_count() / worth[n], n))
        bits = {n: 1 << place for place, n in enumerate(sorted(nearest[: MOST_FACTS - 1]))}

        def spent_on(number: int) -> int:
            task, mask = plans.last[number], 0
            for need in task.spends if task else ():
                mask |= sum(bits.get(part, 0) for part in self._units(need)) | spent_on(need)
            return mask

        is_story = self._has_clock and (self._has_cards_to_seek or bool(worth))
        outlook = sight if is_story else self._whole
        # With no clock to race, all the steps of a plan must not outweigh the victory itself.
        scale = 1 if is_story or VICTORY not in wishes else 1 / max(1, len(bits))
        rewards = [Reward(self._milestones[n].tests, worth[n] * scale, spent_on(n)) for n in bits]
        bits[VICTORY] = 1 << len(rewards)
        best = max(worth.values(), default=0)
        drawing = (task for task in tasks if worth.get(task.gives, best) >= FAINT * best)
        pulls = _pulls(drawing, plans, bits, worth)
        return Agenda(agenda_table([*rewards, Reward((), 0)], pulls, outlook), is_story)

    def _worth(self, plans: Plans, wishes: Mapping[int, float]) -> dict[int, float]:
        """What is wished for is worth that, and so is each step of a plan for victory."""
        served: dict[int, float] = {}
        for goal, wish in sorted(wishes.items()):
            waiting, met = [goal], set[int]()
            while waiting:
                if (number := waiting.pop()) not in met and number in plans.last:
                    met.add(number)
                    served[number] = served.get(number, 0) + wish
                    waiting += self._units(number)
                    waiting += task.needs if (task := plans.last[number]) else ()
        share = 1 if wishes.keys() == {VICTORY} else MEANS
        worth = {
            n: max(wishes.get(n, 0), min(share * all_, MOST_MEANS)) for n, all_ in served.items()
        }
        worth.pop(VICTORY, None)
        return worth

    def _units(self, number: int) -> range:
        """A milestone, and the lesser amounts of the same thing."""
        return range(number - self._milestones[number].level + 1, number + 1)


def _toward_victory(tasks: Collection[Task], plans: Plans) -> Iterator[int]:
    """What can be had now, of all that a victory which is still out of reach is known to need."""
    waiting = [VICTORY]
    for number in waiting:
        if number in plans.last:
            yield number
        else:
            needs = (need for task in tasks if task.gives == number for need in task.needs)
            waiting += [need for need in dict.fromkeys(needs) if need not in waiting]


def _pulls(
    tasks: Iterator[Task], plans: Plans, bits: Mapping[int, int], worth: Mapping[int, float]
) -> list[Pull]:
    """Any task that gives what is wanted will do, whether or not it is in the plan. One that is
    worth several others pulls as several do."""
    found: dict[tuple[tuple[int, ...], int], int] = {}
    for task in tasks:
        if task.gives in bits and task.things:
            needs = [n for n in task.needs if n in bits or plans.last.get(n, task) is not None]
            if all(need in bits for need in needs):
                times = min(max(1, round(worth.get(task.gives, 1))), 3)
                key = task.things * times, sum(bits[need] for need in needs if need != task.saves)
                found[key] = found.get(key, 0) | bits[task.gives]
    return [Pull(things, needs, gives) for (things, needs), gives in found.items()]
