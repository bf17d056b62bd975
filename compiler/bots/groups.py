"""The two built-in groups. `veteran` knows every card, and `newcomer` only those that it has read.

Before each choice a group draws up an agenda from the cards that it knows, and then tries each of
the choices many times, on a model of the game in which the other cards are blank. A long game with
nothing to plan is played by the habits that it has practised.
"""

from collections import Counter
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from attrs import Factory, define
from numpy.typing import NDArray

from rulewright.compiler.bots.agenda import Agenda
from rulewright.compiler.bots.bearings import Bearings
from rulewright.compiler.bots.belief import goes_on
from rulewright.compiler.bots.casting import Casting
from rulewright.compiler.bots.faces import Truths
from rulewright.compiler.bots.model import Model
from rulewright.compiler.bots.racing import race
from rulewright.compiler.bots.rehearsal import TACTICS_RATE, Rehearsals, Strategy
from rulewright.compiler.bots.solving import granted
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import AT, State
from rulewright.compiler.graph.puzzles import puzzle_at
from rulewright.compiler.graph.rng import Rng, mix
from rulewright.compiler.interpreter.machine import GUESS
from rulewright.compiler.wasm.habits import Floats
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.compiler.wasm.rollouts import Rollouts
from rulewright.dsl.program.puzzles import SOLVE

# How many moves are imagined before each choice.
NEWCOMER_MOVES = 1_500
VETERAN_MOVES = 8_000
TACTICAL_MOVES = 12_000
"""For either group, in a game that is no story."""
LONGEST_ROLLOUT = 1_500
MOST_VISITS = 20
"""Back in one position more often than this, a group takes any choice, so as not to stall."""
UNTHINKABLE = 0.05
"""A veteran whose habits win does not try a choice that they take less often than this."""
RATE = 0.3
RETAINED = 0.98
"""The share of what it learnt for one choice that a group still goes by at the next."""


@define
class _Mind:
    """What a seat has come to in one game: the cards that it was told of, the milestones that it
    has ever had, and what it has learnt beyond its habits."""

    told: Truths
    had: Truths
    learnt: Floats | float = 0.0


@define
class _Game:
    """A game as far as it has been followed. `rng` is as it will be at the next move."""

    state: Numbers
    rng: Rng
    minds: list[_Mind]
    bearings: Bearings
    moves: list[int] = Factory(list)
    visits: Counter[int] = Factory(Counter)
    answer: int | None = None
    last_seat: int = 0


class Group:
    """A bot for every seat of a co-operative game. Its choice depends only on the seed and on the
    moves so far, since it thinks over again any that it has missed."""

    def __init__(self, graph: Graph, *, is_new: bool) -> None:
        self._model, self._is_new = Model(graph, is_new=is_new), is_new
        self._rehearsals = Rehearsals(self._model)
        self._casting = Casting(self._model.machine)
        self._game: _Game | None = None

    def __call__(self, state: State, rng: Rng, moves: Sequence[int]) -> int:
        game = self._game = self._so_far(rng, moves)
        while True:
            is_choice = isinstance(self._model.graph.nodes[game.state[AT]], n.Choose)
            if is_choice and game.answer is None:
                game.answer = self._think(game)
            if not (left := moves[len(game.moves) :]):
                assert game.answer is not None
                return game.answer
            moved = [granted(self._model.graph, game.state[None], left[0]), *left[1:]]
            made = self._model.engine.replay(game.state, moved, to_a_choice=True)
            game.moves += left[:made]
            game.rng, game.answer = game.rng.after(made), None

    def _so_far(self, rng: Rng, moves: Sequence[int]) -> _Game:
        """The game that was being followed, if this one goes on from it, or else a new one."""
        game, model = self._game, self._model
        if game and goes_on(game.rng, game.moves, rng, moves):
            return game
        told, had = np.zeros_like(model.everything), np.zeros(len(model.tasks.milestones), np.bool_)
        minds = [_Mind(told, had.copy()) for _ in range(model.graph.seats + 1)]
        return _Game(model.start.copy(), rng.after(-len(moves)), minds, Bearings(model))

    def _think(self, game: _Game) -> int:
        """When the group chooses together it confers, and every seat then knows what it does."""
        seat = self._model.machine.seat(game.state.tolist())
        mind = game.minds[seat]
        if not seat:
            mind.learnt = game.minds[game.last_seat].learnt
            mind.had = np.logical_or.reduce([one.had for one in game.minds])
        game.visits[position := crc32(game.state.tobytes())] += 1
        if game.visits[position] > MOST_VISITS:
            offered = self._model.machine.offered(game.state.tolist())
            return offered[mix(game.rng.state) % len(offered)]
        choice = self._choose(game, seat, mind)
        if not seat:
            game.minds = [_Mind(mind.told, mind.had.copy(), mind.learnt) for _ in game.minds]
        game.last_seat = seat
        return choice

    def _choose(self, game: _Game, seat: int, mind: _Mind) -> int:
        # The game's own dice would foretell its rolls, so they only seed others.
        state, dice = game.state, mix(game.rng.state)
        model, known = self._model, self._model.everything
        seats = 1 << seat >> 1 or model.graph.everyone
        if self._is_new:
            mind.told = mind.told | model.faces.read_by(state, seats)
            known = model.faces.known(mind.told)
        if puzzle_at(model.graph, model.graph.nodes[state[AT]]):
            is_solvable = model.machine.choices(state.tolist())[0].option.written.name == SOLVE
            return 0 if is_solvable or self._is_new else GUESS
        if self._is_new and (cast := self._casting.choice(state, known, dice)) is not None:
            return cast
        strategy = self._rehearsals.strategy(known)
        if strategy.by_heart:
            ways = model.engine.ways(state, strategy.habits, strategy.by_heart.table)
            best = int(ways["key"][ways["chance"].argmax()])
        else:
            worlds = model.worlds(state, game.rng, game.moves, seats, known)
            agenda = self._agenda(game, mind, worlds[0], known, strategy)
            weights = strategy.habits + mind.learnt
            ways = model.engine.ways(state, weights, agenda.table)
            if len(ways) == 1:
                return int(ways["number"][0])
            best = self._tried(ways, worlds, agenda, weights, self._is_drilled(strategy), dice)
            weights -= strategy.habits
            weights *= np.float32(RETAINED)
            mind.learnt = weights
            if self._is_new and game.bearings.gives_up(worlds[0], agenda, best):
                # Its habits kept trying that, which made it seem a waste to stay for anything else.
                return self._choose(game, seat, mind)
        alike = ways["number"][ways["key"] == best]
        return int(alike[dice % len(alike)])

    def _is_drilled(self, strategy: Strategy) -> bool:
        """Habits that win whole games may save for a later run, which a short look would undo."""
        return strategy.is_promising and not self._is_new

    def _agenda(
        self, game: _Game, mind: _Mind, world: Numbers, known: Truths, strategy: Strategy
    ) -> Agenda:
        agendas = self._model.agendas
        if not self._is_new:
            return agendas.at(world, known, strategy.route, None, self._is_drilled(strategy))
        game.bearings.take(world)
        had = None if strategy.is_promising and agendas.can_win(world, known) else mind.had
        return agendas.at(world, known, strategy.route, had, attempt=game.bearings.attempt)

    def _tried(
        self,
        ways: NDArray[np.void],
        worlds: States,
        agenda: Agenda,
        weights: Floats,
        is_drilled: bool,
        dice: int,
    ) -> int:
        """The key of the way that does best in rollouts, from which `weights` learn."""
        engine = self._model.engine
        guessed = ways if len(worlds) == 1 else engine.ways(worlds[0], weights, agenda.table)
        liking = dict(zip(guessed["key"].tolist(), guessed["chance"].tolist(), strict=True))
        keys = sorted(set(ways["key"].tolist()), key=lambda key: mix(dice ^ key % 2**32))
        if is_drilled and agenda.is_story:
            keys = [key for key in keys if liking.get(key, 0) > UNTHINKABLE] or keys

        def play(firsts: NDArray[np.void], rounds: int, played: int) -> Rollouts:
            return engine.rollouts(
                np.roll(worlds, -played, axis=0) if len(worlds) > 1 else worlds,
                *(firsts, agenda.table, weights),
                rounds=rounds,
                dice=mix(dice + played),
                rate=RATE if agenda.is_story and not is_drilled else TACTICS_RATE,
                most_moves=LONGEST_ROLLOUT,
            )

        budget = NEWCOMER_MOVES if self._is_new else VETERAN_MOVES
        chances = np.array([liking.get(key, 1 / len(keys)) for key in keys], np.float32)
        return race(keys, chances, play, budget if agenda.is_story else TACTICAL_MOVES)
