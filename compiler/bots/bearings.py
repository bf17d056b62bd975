"""Keeps track, for a newcomer, of which attempt this is and of what it has given up in it."""

from attrs import Factory, define

from rulewright.compiler.bots.agenda import Agenda
from rulewright.compiler.bots.fresh_starts import Attempt
from rulewright.compiler.bots.model import Model
from rulewright.compiler.graph.layout import AT
from rulewright.compiler.wasm.habits import blank_weights
from rulewright.compiler.wasm.results import Numbers
from rulewright.dsl.value_classes import evolve


@define
class Bearings:
    """For one game. It is only ever shown imagined positions, so it learns no secret."""

    _model: Model
    attempt: Attempt = Factory(Attempt)
    _time_left: int = -1
    _here: frozenset[int] = frozenset()

    def take(self, world: Numbers) -> None:
        """Notes that the clock has been wound, or that the group has moved on."""
        model = self._model
        time_left, here = model.fresh_starts.time_left(world), model.tasks.here(world)
        if time_left > self._time_left:
            self.attempt = model.fresh_starts.attempt(world, self.attempt)
        elif here != self._here:
            self.attempt = evolve(self.attempt, put_off=frozenset())
        self._time_left, self._here = time_left, here

    def gives_up(self, world: Numbers, agenda: Agenda, key: int) -> bool:
        """Whether the way with this key leaves for another place while some of the agenda's steps
        are undone. If so, it gives those up."""
        model, attempt, undone = self._model, self.attempt, agenda.steps
        if not (agenda.is_story and undone and self._here and world[AT] in model.crossroads):
            return False
        ways, after = model.engine.ways(world, blank_weights(), agenda.table), world.copy()
        for number in ways["number"][ways["key"] == key][:1].tolist():
            model.engine.replay(after, [number])
        if model.tasks.here(after) in (self._here, frozenset()):
            return False
        self.attempt = evolve(
            attempt, given_up=attempt.given_up | undone, put_off=attempt.put_off | undone
        )
        return True
