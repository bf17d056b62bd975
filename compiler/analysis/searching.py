"""The `search` bot: a Monte Carlo tree search over guesses at what its seat does not know."""

from collections.abc import Hashable, Sequence
from statistics import fmean

import numpy as np

from rulewright.compiler.analysis.guessing import Guesser
from rulewright.compiler.analysis.plan import Plan
from rulewright.compiler.graph.dice import Dice, mix
from rulewright.compiler.graph.nodes import Choose
from rulewright.compiler.graph.storage import AT, State
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.results import Searched

WORLDS = 64
EXPLORATION = 0.7


class Searcher:
    """`engine` must be compiled for searching."""

    def __init__(self, plan: Plan, engine: Engine) -> None:
        self._engine, self._machine = engine, Machine(engine.graph)
        self.guesser = Guesser(plan, engine)

    def choose(self, state: State, dice: Dice, simulations: int, rollouts: int) -> int:
        """`rollouts` is the bot that plays out each game below the tree. `dice` are not changed."""
        pause = self._engine.pauses([state])
        ways, seat = int(pause.ways[0]), int(pause.seat[0])
        if ways == 1:
            return 0
        # The game's own dice would foretell its rolls, so they only seed others.
        lots = np.random.default_rng(mix(dice.state))
        seats = 1 << seat >> 1 or self.guesser.plan.everyone
        worlds = self.guesser.worlds(state, seats, min(WORLDS, simulations), lots)
        guessed = self._engine.pauses(worlds)
        worlds = worlds[(guessed.seat == seat) & (guessed.ways == ways)]
        if not len(worlds):
            return int(lots.integers(ways))
        found = self._engine.search(
            worlds,
            int(lots.integers(1 << 62)),
            simulations=simulations,
            bots=[rollouts] * (self._engine.graph.seats + 1),
            exploration=EXPLORATION,
        )
        real = self._appearances(state, seats)
        merits = _merits(found, self._appearances(worlds[0].tolist(), seats))
        scores = [merits.get(appearance, -1.0) for appearance in real]
        best = max(scores)
        return int(lots.choice([number for number, score in enumerate(scores) if score == best]))

    def _appearances(self, state: State, seats: int) -> list[Hashable]:
        """Each choice as the seat sees it: an unseen thing is only a back in a place."""
        unseen, node = self.guesser.unseen(state, seats), self._engine.graph.nodes[state[AT]]
        assert isinstance(node, Choose)
        frame = self.guesser.plan.frames[state[AT]]
        offers = dict(zip(map(id, node.options), frame.options, strict=True))

        def appearance(pick: int, is_thing: bool, placed: bool) -> Hashable:
            if not is_thing or pick not in unseen:
                return pick
            return unseen[pick].look, state[unseen[pick].place] if placed and unseen[
                pick
            ].place else 0

        offered = ((offers[id(one.option)], one.picks) for one in self._machine.choices(state))
        return [
            (offer.written, *map(appearance, picks, offer.things, offer.placed))
            for offer, picks in offered
        ]


def _merits(found: Searched, appearances: Sequence[Hashable]) -> dict[Hashable, float]:
    """The most tried choice is best. But the search tells apart choices that look alike, and the
    seat cannot: where there are such, each is worth what they are on average."""
    distinct = len(set(appearances)) == len(appearances)
    merits = found.visits + found.rewards / 2 if distinct else found.rewards
    tried: dict[Hashable, list[float]] = {}
    for number in np.flatnonzero(found.visits):
        tried.setdefault(appearances[number], []).append(float(merits[number]))
    return {appearance: fmean(alike) for appearance, alike in tried.items()}
