"""What each card, phase and reaction needs, gives and takes, read from the text of its rules.

This is a reading and not a proof. It words the causes, draws the map and steers the search; no
verdict rests on it.
"""

from collections.abc import Iterator
from typing import Literal

from rulewright.compiler.dataflow.effects import effects_of
from rulewright.compiler.dataflow.preconditions import (
    Fact,
    FactReader,
    IndirectSubject,
    Names,
    Subject,
)
from rulewright.compiler.dataflow.rule_index import Bodies, Body
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Field, Thing
from rulewright.dsl.program.rules import Answer, Phrase
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen

Verb = Literal["needs", "shuns", "gives", "takes", "ends"]

_COUNTING = (s.Do, s.Require, s.If, s.Option)


@frozen
class Link:
    """One thing that a card, phase or reaction needs, shuns, gives, takes or ends with.

    `site` is the thing, or else the phrase, in which it is written. A gift is any change away from
    how the game began. `guards` are the needs that stand over it. A need is a `gate` if nothing of
    its site happens without it. `amount` is the largest number on its line.
    """

    site: Entity
    verb: Verb
    fact: Fact
    span: Span
    guards: tuple[Fact, ...] = ()
    gate: bool = False
    amount: int = 0


@frozen
class _Action:
    """What one step needs or does: a link whose site is not known yet."""

    verb: Verb
    fact: Fact
    guards: tuple[Fact, ...] = ()
    required: bool = False


def links_of(bodies: Bodies) -> list[Link]:
    """Every link of the rules that play can run."""
    linker = _Linker(bodies)
    found = [link for body in bodies.of_play() for link in linker.of_body(body)]
    through = {(k.verb, k.fact): None for k in found if isinstance(k.fact.subject, IndirectSubject)}
    links = [link for link in found if not isinstance(link.fact.subject, IndirectSubject)]
    for verb, fact in through:
        links += _pointed_at(bodies, verb, fact)
    if clues := bodies.program.clues:
        links += (Link(g.card, "gives", Fact(g.clue, clues.known), g.span) for g in clues.gifts)
    return list(dict.fromkeys([*links, *linker.of_fields()]))


def _pointed_at(bodies: Bodies, verb: Verb, fact: Fact) -> Iterator[Link]:
    """A rule about `seal.key` is a link from each seal to its own key."""
    assert isinstance(fact.subject, IndirectSubject)
    field = fact.subject.field
    for (owner, index), span in field.spans.items():
        thing, value = bodies.program.things[owner], field.initial(owner, index)
        if thing and not isinstance(value, x.Deferred):
            is_a_line = thing.written is not None and not _is_taken_up(bodies, thing)
            site = thing.parent if is_a_line and thing.parent else thing
            for target in filter(None, value if isinstance(value, tuple) else (value,)):
                pointed = evolve(fact, subject=bodies.program.thing(target))
                yield Link(site, verb, pointed, span, gate=verb == "needs")


def _is_taken_up(bodies: Bodies, part: Thing) -> bool:
    """Whether it happens by itself, as an option does, and is no mere line of its card."""
    headless = (p.subject for p in bodies.program.phrases if p.heading and not p.heading.words)
    types = (subject.type for subject in headless if subject)
    is_option = any(isinstance(t, ThingType) and part.kind.is_a(t.kind) for t in types)
    return is_option or bool(part.answers)


class _Linker:
    def __init__(self, bodies: Bodies) -> None:
        self.bodies = bodies
        self.reader = FactReader(bodies)
        self._actions: dict[object, list[_Action]] = {}
        self._homes = {held: zone for zone in bodies.things for held in zone.contents}

    def of_body(self, body: Body) -> Iterator[Link]:
        source, names = body.source, Names()
        if len(body.owners) == 1 or (body.owners and body.owners[-1].original):
            site: Entity = body.owners[0]
            if isinstance(source, Answer) and source.event.subject:
                names[source.event.subject] = (body.owners[0],)
        elif isinstance(source, Phrase):
            site = source
        else:
            site = source.event if isinstance(source, Answer) else source.phrase
        asked = list(self._asks(body.condition, names))
        yield from (Link(site, action.verb, action.fact, source.span) for action in asked)
        leads = (
            isinstance(source, Answer) and bool(body.owners) and len(body.owners[0].answers) == 1
        )
        amounts = {part.span: _amount(part) for part in body.parts if isinstance(part, _COUNTING)}
        for action, span in self._block(body.steps, names, _wanted(asked)):
            gate = leads and action.required and action.verb == "needs" and not action.guards
            yield Link(
                site, action.verb, action.fact, span, action.guards, gate, amounts.get(span, 0)
            )

    def of_fields(self) -> Iterator[Link]:
        """A condition that a thing keeps, and a flag that it starts with and a step may clear."""
        for field in self.bodies.fields:
            if not (field.deferred or (field.flag and field in self.bodies.assigned)):
                continue
            for (owner, _), span in field.spans.items():
                thing, value = self.bodies.program.things[owner], field.initial(owner)
                if thing and isinstance(value, x.Deferred):
                    for action in self._asks(value.condition, {value.this: (thing,)}):
                        yield Link(
                            thing, action.verb, action.fact, span, gate=action.verb == "needs"
                        )
                elif thing and value:
                    yield Link(thing, "needs", Fact(thing, field), span, gate=True)

    def _asks(
        self, condition: x.Expression | None, names: Names, holds: bool = True
    ) -> list[_Action]:
        facts = self.reader.facts(condition, names, holds) if condition else ()
        return [_Action("needs" if wanted else "shuns", fact) for fact, wanted in facts]

    def _block(
        self, steps: s.Block, names: Names, guards: tuple[Fact, ...]
    ) -> Iterator[tuple[_Action, Span]]:
        for step in steps:
            required: list[_Action] = []
            for action in self._step(step, names):
                yield evolve(action, guards=guards + action.guards), step.span
                required += [action] if action.required else []
            guards += _wanted(required)
            for condition, holds, block, span in self._inner(step, names):
                asked = [action for part in condition for action in self._asks(part, names, holds)]
                if block or holds:
                    yield from ((evolve(action, guards=guards), span) for action in asked)
                yield from self._block(block, names, guards + _wanted(asked))

    def _inner(
        self, step: s.Step, names: Names
    ) -> Iterator[tuple[list[x.Expression], bool, s.Block, Span]]:
        """Each block inside a step, with what must hold, or fail, for it to run."""
        effects = effects_of(step)
        for local, source in effects.binds:
            names[local] = self.reader.subjects(source, names)
        if isinstance(step, s.Let):
            yield [step.value], True, (), step.span
        elif isinstance(step, s.Repeat) and step.until:
            yield [step.until], True, (), step.span
        for inner in effects.blocks:
            tests = filter(None, (*inner.lists, inner.condition))
            yield list(tests), inner.holds, inner.steps, inner.span

    def _step(self, step: s.Step, names: Names) -> Iterator[_Action]:
        subjects, effects = self.reader.subjects, effects_of(step)
        for assignment in effects.assigns:
            if isinstance(assignment.target, x.FieldValue):
                yield from self._assignment(assignment, assignment.target, names)
        for move in effects.moves:
            zones = subjects(move.destination, names) if move.destination else None
            for thing in subjects(move.things, names):
                goes_back = zones is None or not self._homes_of(thing).isdisjoint(zones)
                yield _Action("takes" if goes_back else "gives", Fact(thing, None))
        seen = (*(move.things for move in effects.moves), *(things for things, _ in effects.shows))
        yield from self._clues_on([one for things in seen for one in subjects(things, names)])
        for condition in effects.requires:
            yield from (evolve(action, required=True) for action in self._asks(condition, names))
        if effects.ending:
            yield from (_Action("ends", Fact(end, None)) for end in subjects(effects.ending, names))
        for call in effects.calls:
            given = tuple(subjects(argument, names) for argument in call.arguments)
            if call.phrase.role != "phase" or any(given):
                yield from self._use(call.phrase, given)

    def _homes_of(self, subject: Subject) -> set[Thing]:
        """The zones in which it begins, or in which those begin that a field names."""
        named: list[object] = [subject.id] if isinstance(subject, Thing) else []
        if isinstance(subject, IndirectSubject):
            named += subject.field.values.values()
        return {zone for id in named if isinstance(id, int) and (zone := self._homes.get(id))}

    def _clues_on(self, cards: list[Subject]) -> Iterator[_Action]:
        """A step that turns a card up gives its clues, unless that card is a stop of its own on
        the way, because its kind says when it is reached."""
        if clues := self.bodies.program.clues:
            for gift in clues.gifts:
                if gift.card in cards and gift.card.kind.reached is None:
                    yield _Action("gives", Fact(gift.clue, clues.known))

    def _assignment(self, step: s.Assign, target: x.FieldValue, names: Names) -> Iterator[_Action]:
        field, value = target.field, step.value
        if isinstance(field.type, ThingType) and (things := self.reader.subjects(value, names)):
            yield from (_Action("gives", Fact(thing, field)) for thing in things)
        for subject in self.reader.holders(target, names):
            if isinstance(field.type, NumberType):
                lowers = step.operator == "-=" or (isinstance(value, x.Literal) and not value.value)
            else:
                lowers = isinstance(value, x.Literal) and value.value == _first(field, subject)
            yield _Action("takes" if lowers else "gives", Fact(subject, field))

    def _use(self, phrase: Phrase, given: tuple[tuple[Subject, ...], ...]) -> list[_Action]:
        """What an effect tests for its own book-keeping is no need of whoever uses it."""
        if (phrase, given) not in self._actions:
            self._actions[phrase, given] = []  # A use that leads back here adds nothing new.
            names = dict(zip(phrase.parameters, given, strict=True))
            actions = [
                action if action.verb == "ends" else evolve(action, guards=self._clues_of(action))
                for action, _ in self._block(phrase.body, names, ())
                if action.verb not in ("needs", "shuns")
                or action.required
                or isinstance(action.fact.subject, IndirectSubject)
            ]
            self._actions[phrase, given] = list(dict.fromkeys(actions))
        return self._actions[phrase, given]

    def _clues_of(self, action: _Action) -> tuple[Fact, ...]:
        """A puzzle is no book-keeping: its clues stand over a step wherever that is used."""
        clues = self.bodies.program.clues
        return tuple(fact for fact in action.guards if clues and fact.field is clues.known)


def _amount(step: s.Do | s.Require | s.If | s.Option) -> int:
    parts = walk(step.arguments if isinstance(step, s.Do) else step.condition)
    numbers = [
        p.value for p in parts if isinstance(p, x.Literal) and isinstance(p.type, NumberType)
    ]
    return max(numbers, default=0)


def _wanted(actions: list[_Action]) -> tuple[Fact, ...]:
    return tuple(action.fact for action in actions if action.verb == "needs")


def _first(field: Field, subject: Subject) -> object:
    return field.initial(subject.id) if isinstance(subject, Thing) else field.default
