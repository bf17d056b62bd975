"""Plays a game over from its start, in imagination, to form habits and to settle on a route.

A plan says what unlocks what. What each way to victory really costs, and the odds of its tests,
come out only when it is played. Every rehearsal has fixed dice, so all workers come to the same.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

import numpy as np

from rulewright.compiler.bots.agenda import Agenda, Route
from rulewright.compiler.bots.faces import Truths
from rulewright.compiler.bots.model import Model
from rulewright.compiler.bots.plans import Plans
from rulewright.compiler.bots.practice import practise
from rulewright.compiler.bots.tasks import VICTORY, Task
from rulewright.compiler.graph.rng import mix
from rulewright.compiler.wasm.habits import Floats, blank_weights
from rulewright.compiler.wasm.rollouts import first_moves
from rulewright.dsl.value_classes import frozen

# Budgets, in moves.
HABITS = 150_000
STUDY = ((8, 400_000), (4, 500_000), (2, 700_000), (1, 1_000_000))
"""At each stage of a veteran's choice: how many of the best routes go on, and what each gets."""
GLANCE = ((8, 40_000),)
"""The same for a newcomer, each time that it learns of a new route."""
PROMISING = 0.04
"""A share of games won, each of which counts the less the longer it took."""
BY_HEART = 200
"""With no milestones, and more moves than this, a few rollouts tell of little but luck."""
MOST_ROUTES = 8
MOST_GAMES = 40_000
PATIENCE = 30
"""It stops once so many batches of games have come out no differently."""
LONGEST_GAME = 3000
BATCH = 32
STORY_RATE = 0.15
TACTICS_RATE = 0.05


@frozen(eq=False)
class Strategy:
    """It `is_promising` if it won often enough in rehearsal for a newcomer to stop looking.

    With `by_heart`, the agenda that it was practised with, it is played by its habits alone.
    """

    route: Route
    habits: Floats
    is_promising: bool = False
    by_heart: Agenda | None = None


class Rehearsals:
    """Gives the strategy for what is known. A newcomer rehearses only with what it has read."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._is_new = is_new = model.is_new
        faces, had = model.faces, np.zeros(len(model.tasks.milestones), np.bool_)
        read = faces.read_by(np.array(model.graph.initial, np.int32), model.graph.everyone)
        known = faces.known(read) if is_new else model.everything
        agenda = model.agendas.at(model.start, known, Route(), had if is_new else None, not is_new)
        if agenda.is_story:
            self._plain = Strategy(Route(), blank_weights())
            self._rehearse(known, agenda, self._plain.habits, HABITS)
        else:
            start = model.imagined(model.start[None], known)[0]
            practised = practise(model, start, agenda.table)
            is_by_heart = practised.length > BY_HEART and not agenda.steps
            self._plain = Strategy(
                Route(), practised.habits, False, agenda if is_by_heart else None
            )
        self._for_tasks = lru_cache(256)(self._strategy)
        self._best = lru_cache(64)(self._best_route)

    def strategy(self, known: Truths) -> Strategy:
        return self._for_tasks(known[self._model.tasks.learnt_from].tobytes())

    def _strategy(self, learnt: bytes) -> Strategy:
        tasks = self._model.tasks
        deeds = [
            task
            for task, is_learnt in zip(tasks.all, learnt, strict=True)
            if is_learnt and (task.gives == VICTORY or tasks.milestones[task.gives].fact)
        ]
        # Money is the same wherever it is found, so a newcomer does not weigh up its sources.
        open_ = [t for t in deeds if not (self._is_new and tasks.milestones[t.gives].is_amount)]
        found = dict(routes(deeds, np.flatnonzero(tasks.held(self._model.start)).tolist(), open_))
        cards = frozenset(task.learnt_from for plan in found.values() for task in plan)
        if not any(cards):
            return self._plain
        return self._best(tuple(found), cards)

    def _best_route(self, choices: tuple[Route, ...], cards: frozenset[int]) -> Strategy:
        """A newcomer thinks only of the cards on these routes, so that many games share this."""
        model, known = self._model, self._model.everything
        if self._is_new:
            read = np.zeros_like(known)
            read[model.faces.card_of[list(cards)]] = True
            known = model.faces.known(read)
        agendas = [model.agendas.at(model.start, known, route, None, True) for route in choices]
        habits = [self._plain.habits.copy() for _ in choices]
        left, merits = list(range(len(choices))), dict[int, float]()
        for kept, moves in GLANCE if self._is_new else STUDY:
            left = left[:kept]
            merits = {i: self._rehearse(known, agendas[i], habits[i], moves) for i in left}
            left.sort(key=merits.__getitem__, reverse=True)
        best = left[0]
        return Strategy(choices[best], habits[best], merits[best] > PROMISING)

    def _rehearse(self, known: Truths, agenda: Agenda, weights: Floats, moves: int) -> float:
        """Improves the weights. Gives how its later games went: by wins, and then by reward."""
        worlds = self._model.imagined(self._model.start[None], known)
        rate = STORY_RATE if agenda.is_story else TACTICS_RATE
        firsts, made, merits = first_moves([0]), 0, list[float]()
        while made < moves and len(merits) * BATCH < MOST_GAMES:
            done = self._model.engine.rollouts(
                *(worlds, firsts, agenda.table, weights),
                rounds=BATCH,
                dice=mix(made + moves),
                rate=rate,
                most_moves=LONGEST_GAME,
            )
            made += done.moves + BATCH
            merits.append(float(done.wins.mean() + done.worth.mean() / 1000))
            if len(merits) > PATIENCE and np.ptp(merits[-PATIENCE:]) < 0.05 * abs(merits[-1]):
                break
        return float(np.mean(merits[len(merits) // 2 :]))


def routes(
    tasks: Sequence[Task], held: Sequence[int], dispensable: Collection[Task]
) -> Iterator[tuple[Route, frozenset[Task]]]:
    """The cheapest plan for a victory, and then those that are left without one or more of its
    `dispensable` tasks. Each comes after the tasks that it does without."""
    givers = Counter(task.gives for task in dispensable)
    waiting, found = [Route()], set[frozenset[Task]]()
    for tried, route in enumerate(waiting):
        if len(found) == MOST_ROUTES or tried == 4 * MOST_ROUTES:
            return
        plans = Plans([task for task in tasks if task not in route], held)
        plan = list(plans.tasks(VICTORY)) if VICTORY in plans.last else []
        if plan and frozenset(plan) not in found:
            found.add(frozenset(plan))
            yield route, frozenset(plan)
            waiting += [route | {task} for task in plan if givers[task.gives] > 1]
