"""Seeks a game that meets a rare goal, by *multilevel splitting*: games are played on from the
positions that have come nearest to it, so each piece of luck has to be had only once."""

from collections.abc import Sequence
from itertools import count, cycle, islice
from random import Random

import numpy as np

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.distance import distance
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import ENDING, WINNERS
from rulewright.compiler.graph.walk import conjuncts, walk
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.harness import Harness
from rulewright.compiler.search.traversal import Moves
from rulewright.compiler.wasm.engine import Engine, seeded
from rulewright.compiler.wasm.features import RANDOM, Features
from rulewright.compiler.wasm.results import States, Status, Words
from rulewright.dsl.program.claims import Claim
from rulewright.dsl.value_classes import frozen

MOVES_FOR_ALL = 3_000_000
MOST_GOALS = 8
GAMES_AT_ONCE = 48
ROUND = 2000
"""What a round costs beside its moves, in moves."""
STRIDE = 8
"""How many moves are made between two looks at the distance."""
AT_RANDOM = 0.25
LONGEST_GAME = 1000
KEPT_AT_A_LEVEL = 8
PATIENCE = 8
"""After so many rounds in which no level is reached sooner, a try is given up."""


@frozen(eq=False)
class _Position:
    """It is `depth` moves into a game: those to `parent`, then a stride by each of the `bots`."""

    state: States
    depth: int = 0
    parent: "_Position | None" = None
    dice: Words | None = None
    bots: Sequence[int] = ()


def climb(harness: Harness, goals: Sequence[Goal], seed: int, effort: int) -> None:
    """Leaves what it finds among the harness's witnesses. A goal that counts nothing is let be."""
    distances = {goal: away for goal in goals if (away := _distance_to(harness.graph, goal))}
    distances = dict(islice(distances.items(), MOST_GOALS * effort))
    if not distances:
        return
    features = Features(
        readings=tuple(distances.values()),
        watched=tuple(goal.condition for goal in distances),
        policies=bool(harness.graph.program.policies),
    )
    engine, budget = Engine(harness.graph, features), MOVES_FOR_ALL * effort // len(distances)
    for column, goal in enumerate(distances):
        search = _Splitting(engine, column, harness.start, seed)
        found = search.run(budget)
        # A wish is meant to have a game, and so is tried again. A breach is meant to have none.
        while goal.sort == "wish" and not found and search.made < budget:
            found = search.run(budget)
        if found:
            harness.witnesses[goal] = search.moves_to(found)
        harness.games += search.games


def _distance_to(graph: Graph, goal: Goal) -> e.Expression | None:
    """How the game ends is left out: it is the same at every step of the way."""
    if isinstance(goal.subject, Claim) and goal.subject.role == "always":
        found = distance(graph.claims[goal.subject], False)
    else:
        parts = [part for part in conjuncts(goal.condition) if not _is_about_the_end(part)]
        found = distance(f.combined("and", parts), True) if parts else f.ZERO
    counts = any(isinstance(part, e.Binary) and part.operator == "max" for part in walk([found]))
    return found if counts else None


def _is_about_the_end(condition: e.Expression) -> bool:
    read = (part.variable for part in walk([condition]) if isinstance(part, e.Load))
    return any(one.role == "header" and one.offset in (ENDING, WINNERS) for one in read)


class _Splitting:
    """A level is a distance. Each keeps the positions that came to it in the fewest moves, since
    those have the most of the game left."""

    def __init__(self, engine: Engine, column: int, start: States, seed: int) -> None:
        self._engine, self._column, self._seed = engine, column, seed
        self._chance = Random(seed).random
        self._start = _Position(start)
        self._levels: dict[int, list[_Position]] = {}
        self.made = self.games = 0

    def run(self, budget: int) -> _Position | None:
        """Each of the game's policies takes its turn, with some strides left to chance."""
        policies = cycle(range(len(self._engine.graph.program.policies)) or [RANDOM])
        self._levels = {int(self._engine.read(self._start.state)[0, self._column]): [self._start]}
        best, bettered = self._best(), 0
        for round_ in count(1):
            policy, strides = next(policies), range(LONGEST_GAME // STRIDE)
            bots = [RANDOM if self._chance() < AT_RANDOM else policy for _ in strides]
            if found := self._round(bots):
                return found
            if (now := self._best()) != best:
                best, bettered = now, round_
            if self.made > budget or round_ - bettered >= PATIENCE:
                break
        return None

    def _best(self) -> list[tuple[int, int]]:
        return sorted((level, kept[0].depth) for level, kept in self._levels.items())

    def _round(self, bots: list[int]) -> _Position | None:
        engine, column = self._engine, self._column
        # The nearer levels are drawn more often, but a far one may yet lead to a shorter way.
        levels = [self._levels[level] for level in sorted(self._levels)]
        drawn = (levels[int(self._chance() ** 2 * len(levels))] for _ in range(GAMES_AT_ONCE))
        starts = [kept[int(self._chance() * len(kept))] for kept in drawn]
        first = dice = seeded(self._seed, range(self.games, self.games + GAMES_AT_ONCE))
        self.games, self.made = self.games + GAMES_AT_ONCE, self.made + ROUND
        games, states = np.arange(GAMES_AT_ONCE), np.concatenate([one.state for one in starts])
        lowest = engine.read(states)[:, column]

        def position(row: int, made: int) -> _Position:
            start, rolled = starts[games[row]], first[[games[row]]]
            return _Position(states[[row]], start.depth + made, start, rolled, bots)

        for made, bot in zip(count(0, STRIDE), bots):
            played = engine.play(
                dice, states, bots=self._seated(bot), most_moves=STRIDE, keep_states=True
            )
            assert played.states is not None
            states, away = played.states, played.readings[:, column]
            self.made += int(played.moves.sum()) + len(games)
            for row in np.flatnonzero(played.hits[:, column] >= 0).tolist():
                return position(row, made + int(played.hits[row, column]))
            going = played.status <= Status.CHANCE
            for row in np.flatnonzero(going & (away < lowest)).tolist():
                self._keep(int(away[row]), position(row, made + STRIDE))
            games, states, dice = games[going], states[going], played.dice[going]
            lowest = np.minimum(lowest, away)[going]
            if not len(games):
                break
        return None

    def _keep(self, level: int, position: _Position) -> None:
        kept = [*self._levels.get(level, ()), position]
        self._levels[level] = sorted(kept, key=lambda one: one.depth)[:KEPT_AT_A_LEVEL]

    def _seated(self, bot: int) -> list[int]:
        return [bot] * (self._engine.graph.seats + 1)

    def moves_to(self, position: _Position) -> Moves:
        moves = Moves()
        while (parent := position.parent) and (dice := position.dice) is not None:
            stretch, state = list[int](), parent.state
            for made in range(position.depth - parent.depth):
                seated = self._seated(position.bots[made // STRIDE])
                move, state, dice = self._engine.advance(dice, state, seated)
                stretch += move.tolist()
            moves, position = (*stretch, *moves), parent
        return moves
