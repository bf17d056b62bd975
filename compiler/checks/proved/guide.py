"""How far a state has come toward some goals, by the story's own account of what they need."""

from collections.abc import Sequence

import numpy as np

from rulewright.compiler.checks.played.goals import Goal
from rulewright.compiler.checks.played.trial import Trial, Truths
from rulewright.compiler.checks.story.reading import Fact
from rulewright.compiler.wasm.results import Numbers, States
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.types import NumberType

AMOUNT_STEPS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20)
"""Each of these that an amount reaches counts as one step nearer."""


class Levels:
    """For each fact: the total of an amount, or else how many of its slots have been given."""

    def __init__(self, trial: Trial, facts: Sequence[Fact]) -> None:
        lying = {fact: trial.story.slots(fact) for fact in facts}
        self.facts = [fact for fact, (slots, _) in lying.items() if slots]
        self.is_amount = [
            bool(f.field and isinstance(f.field.type, NumberType)) for f in self.facts
        ]
        rows = [
            (slot, wanted or 0, is_amount)
            for fact, is_amount in zip(self.facts, self.is_amount, strict=True)
            for slots, wanted in [lying[fact]]
            for slot in slots
        ]
        self._slots, self._wanted, self._amounts = np.array(rows, np.intp).reshape(-1, 3).T
        self._first = np.array(trial.graph.initial)[self._slots]
        self._starts = np.cumsum([0, *(len(lying[fact][0]) for fact in self.facts)])[:-1]

    def of(self, states: States) -> Numbers:
        if not self.facts:
            return np.zeros((len(states), 0), np.int32)
        values = states.take(self._slots, axis=1)
        given = np.where(self._wanted, values == self._wanted, values != self._first)
        levels: Numbers = np.add.reduceat(
            np.where(self._amounts, values, given), self._starts, axis=1
        )
        return levels


class Guide:
    """Its marks are the facts that hold, and then the places that have just been reached."""

    def __init__(self, trial: Trial, goals: Sequence[Goal]) -> None:
        story = trial.story
        aims: list[Entity] = [goal.subject for goal in goals if isinstance(goal.subject, Thing)]
        aims += story.victories if any(goal.sort in ("win", "wish") for goal in goals) else []
        stated = [fact for goal in goals for fact in story.asked_by(goal.subject)]
        facts, self.sites = story.bearing_on(aims, stated)
        self.levels = Levels(trial, facts)
        steps = [
            (column, step)
            for column, fact in enumerate(self.levels.facts)
            for step in (
                AMOUNT_STEPS
                if self.levels.is_amount[column] or not isinstance(fact.subject, Thing)
                else (1,)
            )
        ]
        self._columns, self._steps = np.array(steps, np.intp).reshape(-1, 2).T
        self._first = self.levels.of(np.array([trial.graph.initial], np.int32))[0]
        counted = {fact.subject for fact in facts if fact.field is None or not fact.field.flag}
        places = set(self.sites) - counted
        self._places = [
            trial.column[g] for g in trial.goals if g.sort == "reached" and g.subject in places
        ]

    def facts(self, states: States) -> Truths:
        moved = np.abs(self.levels.of(states) - self._first)
        marks: Truths = moved[:, self._columns] >= self._steps
        return marks

    def places(self, held: Truths) -> Truths:
        return held[:, self._places]
