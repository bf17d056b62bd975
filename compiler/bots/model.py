"""A group's model of a game: the graph that it thinks with, and all that is read off it once."""

from collections.abc import Sequence

import numpy as np

from rulewright.compiler.bots.agenda import Agendas
from rulewright.compiler.bots.belief import Beliefs
from rulewright.compiler.bots.branch_distance import with_nearness
from rulewright.compiler.bots.cues import with_cues
from rulewright.compiler.bots.faces import Faces, Truths, guarded
from rulewright.compiler.bots.fresh_starts import FreshStarts
from rulewright.compiler.bots.solving import with_insight
from rulewright.compiler.bots.tasks import Tasks
from rulewright.compiler.bots.traits import book_of
from rulewright.compiler.dataflow.hidden_information import Secrets
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph import nodes as n
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.rng import Rng, mix
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.compiler.wasm.rollouts import RolloutEngine
from rulewright.dsl.program.types import ThingType

WORLDS = 32
MOST_TRACKED = 60
"""With more cards than this that can move unseen, a group guesses from the position alone."""


class Model:
    """Its `graph` has the game's moves, but nodes and slots of its own. `crossroads` are those of
    its choices at which a place can be picked."""

    def __init__(self, game: Graph, *, is_new: bool) -> None:
        self.is_new = is_new
        bodies = bodies_of(game.program)
        self._nearness = nearness = with_nearness(guarded(game) if is_new else game)
        cued, cues = with_cues(nearness.graph, nearness.margins)
        measured, self._imagining = with_insight(cued, has_answers=not is_new)
        self.faces = Faces(measured, bodies)
        self.graph = self.faces.graph
        secrets = Secrets(self.graph)
        self.engine = RolloutEngine(
            self.graph, book_of(secrets, self.faces.owners, cues), nearness.value
        )
        self.machine = Machine(self.graph)
        self.start = self.engine.start()[0]
        self.tasks = Tasks(Story(bodies, self.graph), self.faces, has_answers=not is_new)
        clocks = [v for v in game.layout.variables if v.field and v.field.clock and not v.axes]
        longest = max((game.initial[v.offset] or v.high for v in clocks), default=0)
        self.agendas = Agendas(self.tasks, self.start, longest)
        self.fresh_starts = FreshStarts(self.engine, self.tasks, [v.offset for v in clocks])
        self.crossroads = {
            at
            for at, node in enumerate(self.graph.nodes)
            for option in (node.options if isinstance(node, n.Choose) else ())
            for variable, _ in option.picks
            if isinstance(variable.type, ThingType)
            and not self.tasks.places.keys().isdisjoint(variable.type.kind.ids)
        }
        self.everything = np.ones(len(game.program.things), np.bool_)
        self._beliefs = Beliefs(secrets, self.engine)
        self._remembers = len(secrets.loose) <= MOST_TRACKED

    def worlds(
        self, state: Numbers, rng: Rng, moves: Sequence[int], seats: int, known: Truths
    ) -> States:
        """Guesses at a position, which owe nothing to what those seats have not seen or read."""
        if self._beliefs.determinizer.is_certain(state, seats):
            return self.imagined(state[None], known)
        generator = np.random.default_rng(mix(rng.state))
        if self._remembers:
            guesses = self._beliefs.worlds(state, rng, moves, seats, WORLDS, generator)
        else:
            guesses = self._beliefs.determinizer.worlds(state.tolist(), seats, WORLDS, generator)
        return self.imagined(guesses, known)

    def imagined(self, states: States, known: Truths) -> States:
        worlds = self.faces.imagined(states, known)
        misses = self._nearness.misses
        worlds[:, misses.offset : misses.offset + misses.size] = 0
        worlds[:, self._imagining.offset] = 1
        return worlds
