"""Reads the story's links as a planning problem: tasks, which need and give milestones."""

from collections.abc import Iterable, Iterator

import numpy as np

from rulewright.compiler.bots.faces import Faces, Truths
from rulewright.compiler.bots.traits import full_name
from rulewright.compiler.dataflow.balance_hints import ATTEMPT, hint_of, subject_of
from rulewright.compiler.dataflow.preconditions import Fact
from rulewright.compiler.dataflow.slicing import variables_in
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.compiler.wasm.results import Numbers
from rulewright.compiler.wasm.rollouts import SlotTest
from rulewright.dsl.program.entities import Entity, Field, Thing
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import LARGEST, NumberType, ThingType
from rulewright.dsl.value_classes import frozen

MOST_UNITS = 12
MOST_TESTS = 16
"""A fact that could lie in more slots than this is too vague to plan by."""
VICTORY = 0
"""The number of the milestone that every victory gives."""
PLACE_STEPS = 3
"""What it counts to go to a thing that holds others, where a task counts 1."""
TRIAL_STEPS = 2
"""What it adds, that a task's site holds something that has to be attempted."""


@frozen
class Milestone:
    """That a fact has been given, `level` times over. With no `fact`, that a card has been read."""

    name: str
    fact: Fact | None
    level: int
    tests: tuple[SlotTest, ...]

    @property
    def is_amount(self) -> bool:
        return _is_amount(self.fact)

    @property
    def is_flag(self) -> bool:
        return bool(self.fact and self.fact.field and self.fact.field.flag)


@frozen(eq=False)
class Task:
    """Something to do at a `site`, which gives one milestone. Milestones are known by number.

    `steps` has a bit for each unit of its cost, which tasks in one place share. It `spends` some of
    its `needs`. It is known to those who know the thing `learnt_from`, and draws them to `things`.
    """

    site: Thing | None
    needs: tuple[int, ...]
    gives: int
    spends: tuple[int, ...]
    steps: int
    learnt_from: int
    things: tuple[int, ...]
    place: int
    """The id of the place where the group must be for it, or 0."""
    saves: int | None = None
    """The need that is the amount to which it adds, which must come from elsewhere."""


@frozen
class Place:
    """A thing that has others as its parts, and that a track can name. The group is there if one of
    its `tests` passes."""

    name: str
    tests: tuple[SlotTest, ...]


class Tasks:
    """All of a game's tasks and milestones, in an order that depends only on their names."""

    def __init__(self, story: Story, faces: Faces, *, has_answers: bool) -> None:
        self._story, self._faces, self._has_answers = story, faces, has_answers
        clues = story.graph.program.clues
        self._gifts = {Fact(gift.clue, clues.known) for gift in clues.gifts} if clues else set()
        self._steps: dict[object, int] = {}
        self._step_count = 0
        self.places = dict(_places(story, faces))
        self._trials = [
            hole.type.kind
            for phrase in story.graph.program.phrases
            for hole in phrase.parameters
            if hint_of(phrase, ATTEMPT) and hole.name == subject_of(phrase)
            if isinstance(hole.type, ThingType)
        ]
        links = sorted(filter(self._is_deed, story.links), key=lambda link: _name(link.site))
        sought = sorted(filter(faces.can_be_sought, faces.cards), key=full_name)
        asked = [need for link in links for need in self._needs(link)]
        asked += [need for card in sought for need in self._gates(card, on_back=True)]
        levels: dict[Fact, int] = {link.fact: 1 for link in links if link.verb == "gives"}
        for fact, level in asked:
            levels[fact] = max(level, levels.get(fact, 1))
        found = [self._milestone(f, i + 1) for f, most in levels.items() for i in range(most)]
        found += map(self._reading, sought)
        self.milestones = [
            Milestone("", None, 1, ()),
            *sorted(found, key=lambda m: (m.name, m.level)),
        ]
        self._numbers = {(m.fact or m.name, m.level): i for i, m in enumerate(self.milestones)}
        self.all = [task for link in links for task in self._tasks(link, levels)]
        self.all += map(self._to_read, sought)
        tests = [(i, t) for i, one in enumerate(self.milestones) for t in one.tests]
        self._tested = np.array([i for i, _ in tests], np.intp)
        self._slots = np.array([slot for _, test in tests for slot in test.slots], np.intp)
        self._starts = np.cumsum([0, *(len(test.slots) for _, test in tests)])[:-1]
        self._lows = np.array([test.low for _, test in tests], np.int64)
        self._spans = np.array([(test.high - test.low) % 2**32 for _, test in tests], np.int64)
        marks = [(i, s) for i, task in enumerate(self.all) for s in self._marks_of_use(task.site)]
        self._marked, self._marks = np.array(marks, np.intp).reshape(-1, 2).T
        self._unmarked = np.array(story.graph.initial, np.int32)[self._marks]
        self._tracks = sorted({t.slots[0] for place in self.places.values() for t in place.tests})
        self.learnt_from = np.array([task.learnt_from for task in self.all], np.intp)

    def held(self, state: Numbers) -> Truths:
        """For each milestone, whether it holds."""
        found = np.zeros(len(self.milestones), np.bool_)
        if len(self._slots):
            sums = np.add.reduceat(state[self._slots], self._starts)
            found[self._tested[(sums - self._lows) % 2**32 <= self._spans]] = True
        return found

    def used(self, state: Numbers) -> Truths:
        """For each task, whether play has marked its site, which is then likely to be used up."""
        found = np.zeros(len(self.all), np.bool_)
        found[self._marked[state[self._marks] != self._unmarked]] = True
        return found

    def here(self, state: Numbers) -> frozenset[int]:
        """The places that a track names: where the group is."""
        return frozenset(self.places.keys() & state[self._tracks].tolist())

    def steps_into(self, places: Iterable[int]) -> int:
        """The mask of what it costs to go to some places."""
        return sum(self._steps.get(self._story.graph.program.thing(id_), 0) for id_ in places)

    def units(self, number: int) -> range:
        """A milestone, and the lesser amounts of the same thing."""
        return range(number - self.milestones[number].level + 1, number + 1)

    def _is_deed(self, link: Link) -> bool:
        """An effect does nothing by itself, and its gifts are also those of whatever uses it."""
        site, fact = link.site, link.fact
        if isinstance(site, Phrase) and site.role == "effect":
            return False
        if fact in self._gifts and not self._has_answers:
            return False  # A card gives its clue as it is read, and until then nobody knows of it.
        if link.verb == "ends":
            return fact.subject in self._story.victories
        is_named = isinstance(fact.subject, Thing) or (fact.field and not fact.field.owner)
        return link.verb == "gives" and bool(is_named) and self._can_be_had(fact)

    def _can_be_had(self, fact: Fact) -> bool:
        field, (slots, _) = fact.field, self._story.slots(fact)
        if not slots or (field and field.clock):
            return False
        if field and isinstance(field.type, ThingType):
            return fact.subject in self._faces.passages
        if isinstance(fact.subject, Field) and fact.subject.owner:
            return _is_amount(fact) and fact.subject.axis is not None
        return len(slots) <= MOST_TESTS

    def _needs(self, link: Link) -> Iterator[tuple[Fact, int]]:
        program, guards = self._story.graph.program, list(link.guards)
        given = {one.fact for one in self._story.at[link.site] if one.verb == "gives"}
        for puzzle in program.puzzles.values():
            if program.clues and (solved := Fact(puzzle.thing, puzzle.solved)) in given:
                clues = [Fact(clue, program.clues.known) for clue in puzzle.needs]
                guards = [fact for fact in guards if fact != solved and fact not in clues]
                guards += [] if self._has_answers else clues
        yield from (self._level(link.site, f) for f in guards if self._can_be_had(f))
        if isinstance(link.site, Thing):
            yield from self._gates(link.site)

    def _gates(self, site: Thing, on_back: bool = False) -> Iterator[tuple[Fact, int]]:
        """What it takes to get to a thing. Of an unread card, only its back tells."""
        faces = self._faces
        for gate in self._story.gates(site):
            if self._can_be_had(gate.fact) and not (on_back and self._is_on_face(site, gate)):
                yield self._level(site, gate.fact)
        if site in faces.passages:
            ways_in = (link.fact for link in self._story.givers(site) if link.fact.field)
            yield from ((fact, 1) for fact in list(filter(self._can_be_had, ways_in))[:1])
        if site.parent:
            yield from self._gates(site.parent, on_back)

    def _is_on_face(self, site: Thing, gate: Link) -> bool:
        faces = self._faces
        return bool(faces.card_of[site.id]) and not any(
            field.spans.get((thing.id, 0)) == gate.span
            for thing in (site, *(part for part in site.parts if not faces.card_of[part.id]))
            for field in thing.kind.all_fields()
            if thing is not site or faces.is_on_back(field, site)
        )

    def _level(self, site: Entity, fact: Fact) -> tuple[Fact, int]:
        asked = [k.amount for k in self._story.at[site] if k.fact == fact and k.verb == "needs"]
        return fact, min(max([1, *asked]), MOST_UNITS) if _is_amount(fact) else 1

    def _milestone(self, fact: Fact, level: int) -> Milestone:
        (slots, wanted), first = self._story.slots(fact), self._story.graph.initial
        runs = [range(slot, slot + 1) for slot in slots]
        if isinstance(fact.subject, Field) and fact.subject.axis:
            each = len(fact.subject.axis.ids)
            runs = [range(slot, slot + each) for slot in slots[::each]]
        tests = (
            SlotTest(run, level, LARGEST)
            if _is_amount(fact)
            else SlotTest(run, wanted, wanted)
            if wanted
            else SlotTest(run, first[run[0]] + 1, first[run[0]] - 1)
            for run in runs
        )
        name = f"{_name(fact.subject)}: {fact.field and fact.field.name}"
        return Milestone(name, fact, level, tuple(tests))

    def _reading(self, card: Thing) -> Milestone:
        slot = self._faces.read.offset + card.id
        return Milestone(full_name(card), None, 1, (SlotTest(range(slot, slot + 1), 1, -1),))

    def _tasks(self, link: Link, levels: dict[Fact, int]) -> Iterator[Task]:
        site = link.site if isinstance(link.site, Thing) else None
        needs = tuple(sorted({self._numbers[need] for need in self._needs(link)}))
        taken = {k.fact for k in self._story.at[link.site] if k.verb == "takes"}
        spends = tuple(
            need
            for need in needs
            if (fact := self.milestones[need].fact)
            and (fact in taken or fact.subject in self._faces.passages)
        )
        known_by = site.id if site else 0
        things = (*_line(site), *(p for p in site.parts if not p.answers)) if site else ()
        drawn, steps = tuple(thing.id for thing in things), self._steps_to(site or link.site)
        if site and any(part.kind.is_a(kind) for part in site.parts for kind in self._trials):
            steps |= self._steps_for((site, ATTEMPT), TRIAL_STEPS)
        place = self._place_of(site)
        if link.verb == "ends":
            yield Task(site, needs, VICTORY, spends, steps, known_by, drawn, place)
            return
        for level in range(1, levels[link.fact] + 1):
            short = level - max(link.amount, 1)
            saved = (self._numbers[link.fact, short],) if short > 0 else ()
            gives = self._numbers[link.fact, level]
            once = saved if site else ()
            yield Task(site, needs + saved, gives, spends, steps, known_by, drawn, place, *once)

    def _to_read(self, card: Thing) -> Task:
        needs = tuple(sorted({self._numbers[need] for need in self._gates(card, on_back=True)}))
        things, gives = tuple(one.id for one in _line(card)), self._numbers[full_name(card), 1]
        spends = needs if card in self._faces.passages else ()
        return Task(
            card, needs, gives, spends, self._steps_to(card), 0, things, self._place_of(card)
        )

    def _place_of(self, site: Thing | None) -> int:
        return next((one.id for one in _line(site) if one.id in self.places), 0) if site else 0

    def _steps_to(self, site: Entity) -> int:
        steps = 0
        for one in _line(site) if isinstance(site, Thing) else (site,):
            is_place = isinstance(one, Thing) and one.id in self.places
            steps |= self._steps_for(one, PLACE_STEPS if is_place else 1)
        return steps

    def _steps_for(self, what: object, count: int) -> int:
        if what not in self._steps:
            self._steps[what] = (1 << count) - 1 << self._step_count
            self._step_count += count
        return self._steps[what]

    def _marks_of_use(self, site: Thing | None) -> Iterator[int]:
        """The flags of a thing and of its card, but for those that say it is open or reached."""
        story = self._story
        for thing in _line(site) if site else ():
            reached = story.graph.reached.get(thing.id)
            passed_over = variables_in([reached] if reached else [])
            gates = {link.fact.field for link in story.gates(thing)}
            for field, variable in story.variables.items():
                is_other = field.flag and field not in gates and variable not in passed_over
                if is_other and len(variable.axes) == 1 and (thing is site or thing.parent):
                    yield from filter(None, [variable.slot(thing.id)])


def _places(story: Story, faces: Faces) -> Iterator[tuple[int, Place]]:
    tracks = [(v.offset, v.type) for v in story.variables.values() if not v.axes]
    for thing in story.bodies.things:
        tests = tuple(
            SlotTest(range(slot, slot + 1), thing.id, thing.id)
            for slot, type_ in tracks
            if isinstance(type_, ThingType) and thing.kind.is_a(type_.kind)
        )
        if tests and thing.parts and not thing.parent and thing not in faces.passages:
            yield thing.id, Place(full_name(thing), tests)


def _is_amount(fact: Fact | None) -> bool:
    return bool(fact and fact.field and isinstance(fact.field.type, NumberType))


def _line(thing: Thing) -> Iterator[Thing]:
    """A thing, and each that it is a part of."""
    yield thing
    if thing.parent:
        yield from _line(thing.parent)


def _name(entity: object) -> str:
    return full_name(entity) if isinstance(entity, Thing) else getattr(entity, "name", "")
