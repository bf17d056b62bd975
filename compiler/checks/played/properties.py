"""Tests a game with Hypothesis. It draws the choices and rolls of games that uniform random play
would never meet, and it shrinks the failing games that any tier has found."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any
from unittest.mock import patch

import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.errors import Flaky, Unsatisfiable
from hypothesis.internal.conjecture.providers import (
    AVAILABLE_PROVIDERS,
    HypothesisProvider,
    PrimitiveProvider,
)

from rulewright.compiler.graph.layout import AT, FAULT, MOST_PASSES, FaultKind
from rulewright.compiler.graph.nodes import NodeId
from rulewright.compiler.search.goals import Goal
from rulewright.compiler.search.harness import Harness, Truths, keep_shorter
from rulewright.compiler.search.traversal import Moves
from rulewright.compiler.wasm.results import States, Status
from rulewright.dsl.value_classes import frozen

LONGEST_GAME = 120
POSITIONS_KEPT = 1000
DRAWS_A_MOVE = 4
"""About so many draws take as long as one move that has not been made before."""
_REPLAY = "rulewright-replay"


class _Failed(Exception):
    """Asks Hypothesis to shrink."""


class _OutOfBudget(BaseException):
    """Stops Hypothesis by a count of work, since its own limit on shrinking is one of time."""


@frozen(eq=False)
class _Position:
    """A position is a state, with the moves that it offers and the goals that hold in it."""

    state: States
    offered: list[int]
    held: Truths

    @property
    def node(self) -> NodeId:
        return int(self.state[0, AT])

    @property
    def is_fault(self) -> bool:
        return bool(self.state[0, FAULT])


class _Games:
    """Plays Hypothesis's games within a budget of moves. Most share their beginnings."""

    def __init__(self, harness: Harness, budget: int) -> None:
        self._harness, self._left = harness, budget * DRAWS_A_MOVE
        self.after = lru_cache(POSITIONS_KEPT)(self._after)

    def draw(self, data: st.DataObject, position: _Position) -> int:
        """Draws one whole choice or roll, as its place among those on offer, from 1."""
        self.spend(1)
        return data.draw(st.integers(1, len(position.offered)))

    def spend(self, draws: int) -> None:
        self._left -= draws
        if self._left < 0:
            raise _OutOfBudget

    def _after(self, moves: Moves) -> _Position:
        engine, state = self._harness.engine, self._harness.start
        if moves:
            state = engine.step(self.after(moves[:-1]).state, np.array(moves[-1:], np.int32))
        is_endless = state[0, FAULT] == FaultKind.ENDLESS_LOOP
        self.spend(MOST_PASSES // 100 if is_endless else DRAWS_A_MOVE)
        status = engine.pauses(state).status
        offered = engine.moves(state)[:, 1].tolist() if status[0] <= Status.CHANCE else []
        return _Position(state, offered, self._harness.holding(state, status)[0])


def run_property_tests(harness: Harness, seed: int, budget: int) -> None:
    """Plays about `budget` moves, and notes each fault and each broken claim in the harness.

    With a move, Hypothesis draws whether it becomes a habit: then the same is chosen or rolled
    whenever play comes back to that step. So it meets streaks, such as thirty sixes in a row.
    """
    games = _Games(harness, budget)
    breaches = np.array([goal.sort == "breach" for goal in harness.goals])

    def play(data: st.DataObject) -> None:
        harness.games += 1
        habits: dict[NodeId, int] = {}
        moves = Moves()
        while True:
            games.spend(1)
            position = games.after(moves)
            if position.is_fault:
                keep_shorter(harness.faults, position.node, moves)
            for column in np.flatnonzero(position.held & breaches):
                keep_shorter(harness.witnesses, harness.goals[column], moves)
            if not position.offered or len(moves) == LONGEST_GAME:
                return
            if not (place := habits.get(position.node)):
                place = games.draw(data, position)
                habits[position.node] = place * data.draw(st.booleans())
            moves += (position.offered[min(place, len(position.offered)) - 1],)

    _run(play, seed, budget, "hypothesis")


def simplest(harness: Harness, moves: Moves, failure: Goal | NodeId, budget: int) -> Moves:
    """Shrinks a failing game: to fewer moves, and then to earlier choices and lower rolls.

    `failure` is a goal that holds after `moves`, or the node at which they meet a fault.
    """
    games, best = _Games(harness, budget), moves
    places: list[int] = []

    def fails(position: _Position) -> bool:
        if isinstance(failure, Goal):
            return bool(position.held[harness.column[failure]])
        return position.is_fault and position.node == failure

    def play(data: st.DataObject) -> None:
        nonlocal best, places
        made, drawn = Moves(), list[int]()
        while not fails(position := games.after(made)):
            if not position.offered or len(made) == len(moves):
                return
            drawn.append(games.draw(data, position))
            made += (position.offered[drawn[-1] - 1],)
        if (len(drawn), drawn) < (len(places), places):
            best, places = made, drawn
        raise _Failed

    with suppress(_OutOfBudget):
        places = [games.after(moves[:at]).offered.index(m) + 1 for at, m in enumerate(moves)]
        with _replaying(places):
            _run(play, 0, 2, _REPLAY)  # Hypothesis tries its own simplest example first.
    return best


def _run(play: Callable[[st.DataObject], None], seed: int, examples: int, backend: str) -> None:
    configured = settings(
        backend=backend,
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.generate, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    # Hypothesis seasons its integers with constants from whichever modules are loaded, and caches
    # those in the working folder. It has no setting against that, and a report must be the same
    # on every machine.
    plain = patch.object(HypothesisProvider, "_maybe_draw_constant", _no_constant, create=True)
    # It also collects the whole heap's garbage when it first runs, which outlasts the games.
    untidy = patch.object(gc, "collect", int)
    # To Hypothesis, a game that is stopped half way looks like one that did not repeat itself.
    with plain, untidy, suppress(_Failed, _OutOfBudget, Flaky, Unsatisfiable):
        seeded(seed)(configured(given(st.data())(play)))()


def _no_constant(*_: object, **__: object) -> None:
    return None


@contextmanager
def _replaying(places: list[int]) -> Iterator[None]:
    """Registers a back end of Hypothesis whose one example is a game that has been found."""

    class Replay(PrimitiveProvider):
        lifetime = "test_case"

        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments)
            self._places = iter(places)

        def draw_integer(self, *_: Any, **__: Any) -> Any:
            return next(self._places, 1)

        draw_boolean = draw_bytes = draw_float = draw_string = draw_integer

    with patch.dict(AVAILABLE_PROVIDERS, {_REPLAY: Replay}):
        yield
