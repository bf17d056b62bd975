"""Divides a group's wishes into what to do where it is, and where to go next."""

from collections import defaultdict
from collections.abc import Mapping

from rulewright.compiler.bots.plans import Plans
from rulewright.compiler.bots.tasks import Tasks
from rulewright.compiler.bots.wishes import TO_WIN, Wish
from rulewright.dsl.value_classes import frozen

# The share of its promise that a wish keeps:
FURTHER = 0.93
"""For each step that is still to be taken."""
TWICE = 0.5
"""Toward a place to which its plan must then come back."""
GIVEN_UP = 0.2
"""If its plan needs something that the group has already walked away from."""


@frozen
class Itinerary:
    """`chores` are the milestones that can be had without leaving, with what each is worth.
    `stops` are the places that may come next, with their promise. That of the best is 1."""

    chores: dict[int, float]
    stops: dict[int, float]


@frozen
class _Errand:
    """A wish that takes the group away, to one of its `stops` first. Its `means` lie here."""

    wish: Wish
    promise: float
    stops: dict[int, float]
    means: list[int]


def itinerary(
    tasks: Tasks,
    plans: Plans,
    wishes: Mapping[int, Wish],
    here: frozenset[int],
    given_up: frozenset[int],
) -> Itinerary:
    """The means to what lies beyond the next stop are worth taking along. Those that lead
    elsewhere are worth it only if that place is nearly as promising."""
    away, errands = _places_away(plans, here), list[_Errand]()
    chores, stops, leads = (defaultdict[int, float](float) for _ in range(3))
    for goal, wish in wishes.items():
        if not away[goal]:
            for task in plans.tasks(goal):
                chores[task.gives] += wish.worth
        elif wish.promise:
            errands.append(_errand(plans, goal, wish, away, given_up))
            for place, share in errands[-1].stops.items():
                stops[place] += share * errands[-1].promise
    best = max(stops.values(), default=1)
    for errand in errands:
        is_on_the_way = any(stops[place] == best for place in errand.stops)
        for number in errand.means:
            leads[number] += errand.promise / best
            chores[number] += TO_WIN.worth * errand.wish.promise * is_on_the_way
    for number, share in leads.items():
        chores[number] += TO_WIN.worth * share**2
    for number, worth in list(chores.items()):
        for part in tasks.units(number):
            if plans.last.get(part) and not away[part]:
                chores[part] = max(chores[part], worth)
    return Itinerary(
        {number: min(worth, TO_WIN.worth) for number, worth in chores.items()},
        {place: promise / best for place, promise in stops.items()},
    )


def _errand(
    plans: Plans,
    goal: int,
    wish: Wish,
    away: Mapping[int, frozenset[int]],
    given_up: frozenset[int],
) -> _Errand:
    promise = wish.promise * FURTHER ** plans.steps[goal].bit_count()
    first, later, means, is_given_up = set[int](), set[int](), list[int](), False
    for task in plans.tasks(goal):
        if places := away[task.gives]:
            (first if places == {task.place} else later).add(task.place)
            is_given_up |= task.gives in given_up
        else:
            means.append(task.gives)
    stops = {place: TWICE if place in later else 1 for place in first}
    return _Errand(wish, promise * (GIVEN_UP if is_given_up else 1), stops, means)


def _places_away(plans: Plans, here: frozenset[int]) -> dict[int, frozenset[int]]:
    """For each milestone, the other places that its plan goes to."""
    found, nowhere = dict[int, frozenset[int]](), frozenset[int]()
    for number, task in plans.last.items():
        places = nowhere
        if task:
            places = places.union(*map(found.__getitem__, task.needs))
            if task.place and task.place not in here:
                places |= {task.place}
        found[number] = places
    return found
