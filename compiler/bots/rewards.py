"""Lays out what a group wants as what its rollouts are scored by, and what draws their policy."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_

from rulewright.compiler.bots.plans import Plans
from rulewright.compiler.bots.tasks import VICTORY, Task, Tasks
from rulewright.compiler.wasm.habits import Table
from rulewright.compiler.wasm.rollouts import MOST_FACTS, Outlook, Pull, Reward, agenda_table
from rulewright.dsl.value_classes import evolve

REGRET = 8
"""What it costs, in units of the clock, to go to a place that has no promise beside the best."""
MOST_STOPS = 6
FAINT = 0.75
"""What is worth less than this does not draw the policy."""
PRESSING = 2
"""Until all that is worth this much is done, nothing draws the policy to the next place."""
AS_GOOD = 0.999
MOST_PULL = 3
ONE_PULL = 3
"""A task pulls once for each time that it is worth this much."""


def rewards_table(
    tasks: Tasks,
    usable: Iterable[Task],
    plans: Plans,
    worth: Mapping[int, float],
    stops: Mapping[int, float],
    outlook: Outlook,
    scale: float = 1,
) -> Table:
    """Each milestone brings its `worth`, by a `scale`. A rollout ends when it comes to one of the
    `stops` or, if there are none, when one leg has nothing left to do."""
    wanted = worth.keys() - {VICTORY}
    nearest = sorted(wanted, key=lambda n: (plans.steps[n].bit_count() / worth[n], n))
    kept = sorted(nearest[: MOST_FACTS - MOST_STOPS - 1])
    bits = {n: 1 << place for place, n in enumerate(kept)}

    def spent_on(number: int) -> int:
        task, mask = plans.last[number], 0
        for need in task.spends if task else ():
            mask |= sum(bits.get(part, 0) for part in tasks.units(need)) | spent_on(need)
        return mask

    rewards = [Reward(tasks.milestones[n].tests, worth[n] * scale, spent_on(n)) for n in kept]
    if not stops and outlook.is_one_leg and VICTORY not in worth:
        rewards = [evolve(one, is_needed=True) for one in rewards]
    bits[VICTORY] = 1 << len(rewards)
    rewards.append(Reward((), 0))
    pulls = _pulls((t for t in usable if worth.get(t.gives, FAINT) >= FAINT), plans, bits, worth)
    pressing = sum(bits[n] for n in kept if worth[n] >= PRESSING)
    pressing &= ~reduce(or_, (one.implies for one in rewards))
    order = sorted(stops, key=lambda place: (-stops[place], tasks.places[place].name))
    best = (place for place in order if stops[place] > AS_GOOD)
    pulls += [Pull((place,) * MOST_PULL, pressing, 1 << len(rewards)) for place in best]
    for place in order[:MOST_STOPS]:
        regret = REGRET * (stops[place] - 1)
        rewards.append(Reward(tasks.places[place].tests, regret, is_final=True))
    return agenda_table(rewards, pulls, outlook)


def _pulls(
    tasks: Iterable[Task], plans: Plans, bits: Mapping[int, int], worth: Mapping[int, float]
) -> list[Pull]:
    """Any task that gives what is wanted will do, whether or not it is in the plan. One that is
    worth several others pulls as several do."""
    found: dict[tuple[tuple[int, ...], int], int] = {}
    for task in tasks:
        if task.gives in bits and task.things:
            needs = [n for n in task.needs if n in bits or plans.last.get(n, task) is not None]
            if all(need in bits for need in needs):
                times = min(max(1, round(worth.get(task.gives, 1) / ONE_PULL)), MOST_PULL)
                key = task.things * times, sum(bits[need] for need in needs if need != task.saves)
                found[key] = found.get(key, 0) | bits[task.gives]
    return [Pull(things, needs, gives) for (things, needs), gives in found.items()]
