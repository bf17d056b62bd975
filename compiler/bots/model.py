"""A group's model of a game: the graph that it thinks with, and all that is read off it once."""

import numpy as np

from rulewright.compiler.bots.agenda import Agendas
from rulewright.compiler.bots.branch_distance import with_nearness
from rulewright.compiler.bots.determinization import Determinizer
from rulewright.compiler.bots.faces import Faces, Truths
from rulewright.compiler.bots.information_layout import information_layout
from rulewright.compiler.bots.tasks import Tasks
from rulewright.compiler.bots.traits import book_of
from rulewright.compiler.dataflow.hidden_information import Secrets
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.compiler.wasm.rollouts import RolloutEngine

WORLDS = 32


class Model:
    """Its `graph` has the game's moves, but nodes and slots of its own."""

    def __init__(self, game: Graph) -> None:
        bodies = Bodies(game.program)
        measured, nearness = with_nearness(game)
        self.faces = Faces(measured, bodies)
        self.graph = self.faces.graph
        secrets = Secrets(self.graph)
        self.engine = RolloutEngine(self.graph, book_of(secrets, self.faces.owners), nearness)
        self.machine = Machine(self.graph)
        self.start = self.engine.start()[0]
        self.tasks = Tasks(Story(bodies, self.graph), self.faces)
        has_clock = any(v.field and v.field.clock and not v.axes for v in game.layout.variables)
        self.agendas = Agendas(self.tasks, self.start, has_clock)
        self.everything = np.ones(len(game.program.things), np.bool_)
        self._determinizer = Determinizer(information_layout(secrets), self.engine)

    def worlds(self, state: Numbers, seats: int, known: Truths, dice: int) -> States:
        """Guesses at a position, which owe nothing to what those seats have not seen or read."""
        if self._determinizer.is_certain(state, seats):
            return self.faces.imagined(state[None], known)
        generator = np.random.default_rng(dice)
        guesses = self._determinizer.worlds(state.tolist(), seats, WORLDS, generator)
        return self.faces.imagined(guesses, known)
