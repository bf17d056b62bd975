"""What a seat believes of all that is hidden from it, given all that it has observed.

This is a particle filter. Each *particle* is a whole guessed history, which is played on beside the
real game and kept only while it would have looked the same. One that has put a card in the wrong
place is mended, by swapping two cards throughout. The real game only ever says what was observed.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from rulewright.compiler.bots.determinization import Determinizer
from rulewright.compiler.bots.graph_edits import Translation
from rulewright.compiler.bots.information_layout import information_layout
from rulewright.compiler.bots.observations import Observations
from rulewright.compiler.bots.solving import granted
from rulewright.compiler.dataflow.hidden_information import Secrets
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.layout import AT
from rulewright.compiler.graph.rng import Rng, mix
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.histories import ANY, EXACTLY, RATHER, HistoryEngine
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.dsl.program.steps import PickAtRandom

PARTICLES = 96
GROWTH = 8
MOST_SLOTS = 1 << 24
"""If no particle is left, it starts over with more, while all their moves touch fewer slots."""
MENDS = 4
"""How many swaps are tried, for a particle that disagrees."""
STIRS = 2
"""How many changes are tried in each particle, before a choice, if there are too many twins."""
LONGEST = 400
"""A longer history begins again where it stands. What came before can then not be mended."""

Indices = NDArray[np.intp]


class Beliefs:
    """Each seat's belief, in one game at a time. It depends only on the seed and the moves.

    `engine` runs `secrets.graph`, for the `determinizer`, which stands in if no particle is left.
    """

    def __init__(self, secrets: Secrets, engine: Engine) -> None:
        self._secrets = secrets
        self.determinizer = Determinizer(information_layout(secrets), engine)
        self._filters: dict[int, _Filter] = {}

    def worlds(
        self,
        state: Numbers,
        rng: Rng,
        moves: Sequence[int],
        seats: int,
        count: int,
        generator: Generator,
    ) -> States:
        """Positions that those seats, who are to choose, cannot tell from the one that the moves
        have led to. If nothing in it is hidden from them, it alone."""
        if self.determinizer.is_certain(state, seats):
            return state[None]
        known = self._filters.get(seats)
        if not (known and goes_on(known.rng, known.moves, rng, moves)):
            known = _Filter(self._game, seats, rng.after(-len(moves)), PARTICLES)
        while len(known.moves) < len(moves):
            known.observe(moves[len(known.moves)])
            more = known.count * GROWTH
            if known.is_lost and more * len(known.moves) << len(state).bit_length() <= MOST_SLOTS:
                known = _Filter(self._game, seats, rng.after(-len(moves)), more)
            elif known.is_lost:
                known.guess_afresh()
        self._filters[seats] = known
        return self._game.outward.states(known.sample(count, generator))

    @cached_property
    def _game(self) -> "_ObservedGame":
        return _ObservedGame(self._secrets, self.determinizer)


class _ObservedGame:
    """The graph that particles are played on. Its `loose` cards' slots are `seen` and `place`."""

    def __init__(self, secrets: Secrets, determinizer: Determinizer) -> None:
        self.observations, self.determinizer = Observations(secrets), determinizer
        self.graph = self.observations.graph
        self.engine = HistoryEngine(self.graph, self.observations.observed)
        self.machine = Machine(self.graph)
        self.inward = Translation(secrets.graph, self.graph)
        self.outward = Translation(self.graph, secrets.graph)
        loose = [(t.id, t.seen, t.place, t.look) for t in determinizer.plan.things if t.place]
        self.loose, self.seen, self.place, self.look = np.array(loose, np.intp).reshape(-1, 4).T


def goes_on(rng: Rng, moves: Sequence[int], later_rng: Rng, later_moves: Sequence[int]) -> bool:
    """Whether a game goes on from where another stood: it has the same seed, and its moves."""
    is_longer = list(later_moves[: len(moves)]) == list(moves)
    return is_longer and rng.after(len(later_moves) - len(moves)) == later_rng


class _Filter:
    """The particles of one mask of seats. Each is its `base` state with its `steps` taken."""

    def __init__(self, game: _ObservedGame, seats: int, rng: Rng, count: int) -> None:
        self._game, self._engine, self._seats = game, game.engine, seats
        self.rng, self.moves = rng, list[int]()
        # The game's own dice would foretell its rolls, so they only seed others.
        self._random = np.random.default_rng((mix(rng.state), seats))
        first = np.array(game.graph.initial, np.int32)
        first[game.observations.watchers.offset] = seats
        self._real = self._engine.enter(first, game.graph.play)[0]
        self.count = count
        self._begin(np.tile(self._real, (self.count, 1)))

    def _begin(self, states: States) -> None:
        self._base, self._states = states, states.copy()
        self._weights = np.ones(self.count)
        self._steps = np.zeros((self.count, 0, self._engine.step_size), np.int32)
        self._observed, self._hidden = list[int](), list[int]()
        self._last_seen = np.zeros(len(self._game.loose), np.intp)
        self._has_twins = False

    @property
    def is_lost(self) -> bool:
        """Whether no history agrees with what was observed."""
        return not self._weights.any()

    def sample(self, count: int, generator: Generator) -> States:
        return self._states[_spread(self._weights, count, generator)]

    def observe(self, move: int) -> None:
        game, real, node = self._game, self._real, self._game.graph.nodes[self._real[AT]]
        was_unseen, places = real[game.seen] & self._seats == 0, real[game.place]
        is_own = self._is_to_choose()
        self.moves.append(move)
        if move != (number := granted(game.graph, real[None], move)) and not self.is_lost:
            self._begin(self.sample(self.count, self._random))
            granted(game.graph, self._base, move)
            self._states = self._base.copy()
        row = self._engine.record(real, number)
        self.rng = self.rng.after(1)
        if self.is_lost:
            return
        unseen = real[game.seen] & self._seats == 0
        step = np.zeros(self._engine.step_size, np.int32)
        if self._is_open(node, is_own, row):
            step[0], step[1:] = RATHER, row
        else:
            self._hidden.append(len(self._observed))
        self._observed.append(int(real[game.observations.observed.offset]))
        steps = np.tile(step, (self.count, 1, 1))
        likelihoods = self._follow(self._states, steps, len(self._observed) - 1)
        self._steps = np.concatenate((self._steps, steps), axis=1)
        if not likelihoods.all():
            usual = likelihoods.sum() / np.count_nonzero(likelihoods) if likelihoods.any() else 1
            mended = self._mend(likelihoods == 0, was_unseen, was_unseen & ~unseen, places)
            likelihoods[mended] = usual
        self._last_seen[~unseen] = len(self._observed)
        self._weights = self._weights * likelihoods
        if self.is_lost:
            return
        self._resample()
        if self._has_twins and self._is_to_choose():
            self._stir(unseen)
        if len(self._observed) >= LONGEST:
            self._begin(self.sample(self.count, self._random))

    def _is_to_choose(self) -> bool:
        if not isinstance(self._game.graph.nodes[self._real[AT]], n.Choose):
            return False
        seat = self._game.machine.seat(self._real.tolist())
        return bool((1 << seat >> 1 or -1) & self._seats)

    def _is_open(self, node: n.Node, is_own: bool, row: Numbers) -> bool:
        """Whether the seats saw just which move it was. Only then may particles be told of it."""
        assert isinstance(node, n.Choose | n.Chance)
        seen = self._game.graph.layout.seen
        masks = [self._real[slot] for value in row.tolist() if (slot := seen.slot(value))]
        if (node.secret and not is_own) or not all(mask & self._seats for mask in masks):
            return False
        return isinstance(node, n.Choose) or (
            isinstance(node.origin.step, PickAtRandom) or row[0] in self._game.loose
        )

    def _follow(self, states: States, steps: Numbers, start: int) -> NDArray[np.float64]:
        observed = np.array(self._observed[start:], np.int32)
        return self._engine.follow(states, steps, observed, int(self._random.integers(1 << 62)))

    def _try(self, particles: Indices, steps: Numbers) -> NDArray[np.float64]:
        """Plays other histories for some particles, and keeps each that agrees throughout."""
        states = self._base[particles]
        likelihoods = self._follow(states, steps, 0)
        agree = likelihoods > 0
        self._states[particles[agree]], self._steps[particles[agree]] = states[agree], steps[agree]
        return likelihoods

    def _swapped(self, steps: Numbers, one: Indices, other: Indices) -> Numbers:
        """Each history, with two loose cards exchanged ever since either was last seen."""
        since = np.maximum(self._last_seen[one], self._last_seen[other])
        later = (np.arange(steps.shape[1]) >= since[:, None]) & (steps[:, :, 0] == EXACTLY)
        a, b = (self._game.loose[cards][:, None, None] for cards in (one, other))
        rows, swapped = steps[:, :, 1:], steps.copy()
        exchanged = np.where(rows == a, b, np.where(rows == b, a, rows))
        swapped[:, :, 1:] = np.where(later[:, :, None], exchanged, rows)
        return swapped

    def _mend(
        self,
        failed: NDArray[np.bool_],
        unseen: NDArray[np.bool_],
        shown: NDArray[np.bool_],
        places: Numbers,
    ) -> NDArray[np.bool_]:
        """Puts the cards that were just `shown` where they turned out to lie, in `places`."""
        game, left = self._game, failed & (self._weights > 0)
        for turn in range(MENDS if shown.any() else 0):
            if not len(particles := np.flatnonzero(left)):
                break
            steps, rows = self._steps[particles], np.arange(len(particles))
            guessed = self._states[particles][:, game.place]
            for card in np.flatnonzero(shown).tolist():
                is_alike = unseen & ~shown & (game.look == game.look[card])
                fits = is_alike & (guessed == places[card])
                others = (fits * (1 + self._random.random(fits.shape))).argmax(axis=1)
                stays = ~fits[rows, others] | (guessed[:, card] == places[card]) & (
                    turn < MENDS // 2
                )
                others[stays] = card
                steps = self._swapped(steps, np.full_like(others, card), others)
                guessed[rows, others], guessed[:, card] = guessed[:, card], places[card]
            left[particles[self._try(particles, steps) > 0]] = False
        mended: NDArray[np.bool_] = failed & ~left & (self._weights > 0)
        return mended

    def _resample(self) -> None:
        """Once a few particles have most of the weight, copies of them take the others' places."""
        self._weights /= self._weights.max()
        if self._weights.sum() ** 2 < (self._weights**2).sum() * self.count * 0.6:
            kept = _spread(self._weights, self.count, self._random)
            self._base, self._states, self._steps = (
                one[kept] for one in (self._base, self._states, self._steps)
            )
            self._weights, self._has_twins = np.ones(self.count), True

    def _stir(self, unseen: NDArray[np.bool_]) -> None:
        """Tells twins apart, by a swap of two unseen cards or by another move in a hidden step."""
        particles, cards = np.flatnonzero(self._weights), np.flatnonzero(unseen)
        self._has_twins = False
        for turn in range(STIRS if self._hidden else 0):
            steps = self._steps[particles]
            if len(cards) > 1 and turn % 2 == 0:
                steps = self._swapped(steps, *self._random.choice(cards, (2, len(particles))))
            else:
                steps[np.arange(len(steps)), self._random.choice(self._hidden, len(steps)), 0] = ANY
            self._try(particles, steps)

    def guess_afresh(self) -> None:
        """If the seats are to choose, they forget, and go by the position from here on."""
        if self._is_to_choose():
            game = self._game
            plain = game.outward.states(self._real[None])[0].tolist()
            guesses = game.determinizer.worlds(plain, self._seats, self.count, self._random)
            worlds = game.inward.states(guesses, self._real)
            self._begin(worlds[np.arange(self.count) % len(worlds)])


def _spread(weights: NDArray[np.float64], count: int, generator: Generator) -> Indices:
    """Systematic resampling: so many indices, each about as often as its weight says."""
    totals = np.cumsum(weights)
    points = (np.arange(count) + generator.random()) * totals[-1] / count
    return generator.permutation(np.searchsorted(totals, points, side="right"))
