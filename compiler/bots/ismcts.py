"""The `search` bot is an information-set Monte Carlo tree search, over guesses at the secrets."""

from collections.abc import Hashable, Mapping, Sequence
from math import log2, sqrt
from statistics import fmean

import numpy as np

from rulewright.compiler.bots.belief import Beliefs
from rulewright.compiler.dataflow.hidden_information import Secrets
from rulewright.compiler.graph.layout import AT, State
from rulewright.compiler.graph.nodes import Choose
from rulewright.compiler.graph.rng import Rng, mix
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.features import RANDOM
from rulewright.compiler.wasm.habits import SelfPlayEngine
from rulewright.compiler.wasm.results import Searched
from rulewright.dsl.value_classes import frozen

WORLDS = 64
EXPLORATION = 0.7
STANDARD_ERRORS = 2.5
"""How much better a choice must look before a search overrules the policy that guides it."""
HABIT = 0.5
"""How many standard errors it is worth that habit takes a choice twice as often."""
RARE = 2**-9


@frozen
class _ChoiceStats:
    visits: int
    reward: float

    def is_clearly_above(self, other: "_ChoiceStats") -> bool:
        """By more than luck would give, were each reward 0 or 1."""
        if not (self.visits and other.visits):
            return False
        mean = (self.reward + other.reward) / 2
        variance = mean * (1 - mean) * (1 / self.visits + 1 / other.visits)
        return self.reward - other.reward > STANDARD_ERRORS * sqrt(variance)

    def merit(self, chance: float) -> float:
        """Its reward, less what it counts that habit takes it only with that `chance`."""
        return self.reward + (HABIT * log2(chance) - 1) * 0.5 / sqrt(self.visits + 1)


_UNTRIED = _ChoiceStats(0, -1)


class Searcher:
    """Chooses a move by searching. Its `engine` must be compiled for searching."""

    def __init__(self, secrets: Secrets, engine: Engine) -> None:
        self._engine, self._machine = engine, Machine(engine.graph)
        self._beliefs = Beliefs(secrets, engine)
        self.determinizer = self._beliefs.determinizer

    def choose(
        self, state: State, rng: Rng, moves: Sequence[int], simulations: int, rollouts: int
    ) -> int:
        """`rollouts` is the bot that plays out each game below the tree. `rng` is not changed."""
        pause = self._engine.pauses([state])
        ways, seat = int(pause.ways[0]), int(pause.seat[0])
        offered = self._machine.offered(state)
        if len(offered) == 1:
            return 0
        # The game's own dice would foretell its rolls, so they only seed others.
        generator = np.random.default_rng(mix(rng.state))
        seats = 1 << seat >> 1 or self.determinizer.plan.everyone
        position, count = np.array(state, np.int32), min(WORLDS, simulations)
        worlds = self._beliefs.worlds(position, rng, moves, seats, count, generator)
        guessed = self._engine.pauses(worlds)
        worlds = worlds[(guessed.seat == seat) & (guessed.ways == ways)]
        if not len(worlds):
            return offered[generator.integers(len(offered))]
        found = self._engine.search(
            worlds,
            int(generator.integers(1 << 62)),
            simulations=simulations,
            bots=[rollouts] * (self._engine.graph.seats + 1),
            exploration=EXPLORATION,
        )
        real, guess = (self._appearances(one, seats) for one in (state, worlds[0].tolist()))
        tried = _tried(found, guess)
        results = [tried.get(appearance, _UNTRIED) for appearance in real]
        # The search tells apart choices that look alike, and spends its visits accordingly.
        by_visits = len({real[number] for number in offered}) == len(offered)
        merits = {n: (results[n].visits * by_visits, results[n].reward) for n in offered}
        choice = int(generator.choice(_highest(merits)))
        if isinstance(self._engine, SelfPlayEngine):
            weighed = self._engine.ways(worlds[0], self._engine.weights)
            habit = {guess[way["number"]]: float(way["chance"]) for way in weighed}
            blended = {n: (results[n].merit(habit.get(real[n], RARE)),) for n in offered}
            return int(generator.choice(_highest(blended)))
        if rollouts == RANDOM:
            return choice
        liked = int(generator.choice(favourites(self._machine, state, rollouts)))
        return choice if results[choice].is_clearly_above(results[liked]) else liked

    def _appearances(self, state: State, seats: int) -> list[Hashable]:
        """Each choice as the seat sees it: an unseen thing is only a back in a place."""
        unseen, node = self.determinizer.unseen(state, seats), self._engine.graph.nodes[state[AT]]
        assert isinstance(node, Choose)
        frame = self.determinizer.plan.frames[state[AT]]
        offers = dict(zip(map(id, node.options), frame.options, strict=True))

        def appearance(pick: int, is_thing: bool, placed: bool) -> Hashable:
            if not is_thing or pick not in unseen:
                return pick
            thing = unseen[pick]
            return thing.look, state[thing.place] if placed and thing.place else 0

        offered = ((offers[id(one.option)], one.picks) for one in self._machine.choices(state))
        return [
            (offer.written, *map(appearance, picks, offer.things, offer.placed))
            for offer, picks in offered
        ]


def favourites(machine: Machine, state: State, policy: int) -> list[int]:
    """The choices that a policy scores highest."""
    choices = machine.choices(state, described=True)
    return _highest({n: (choices[n].scores[policy],) for n in machine.offered(state, choices)})


def _highest(merits: Mapping[int, tuple[float, ...]]) -> list[int]:
    best = max(merits.values())
    return [number for number, merit in merits.items() if merit == best]


def _tried(found: Searched, appearances: Sequence[Hashable]) -> dict[Hashable, _ChoiceStats]:
    """Choices that look alike are each worth what they are on average."""
    alike: dict[Hashable, list[int]] = {}
    for number in np.flatnonzero(found.visits).tolist():
        alike.setdefault(appearances[number], []).append(number)
    return {
        appearance: _ChoiceStats(int(found.visits[numbers].sum()), fmean(found.rewards[numbers]))
        for appearance, numbers in alike.items()
    }
