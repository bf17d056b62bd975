"""What each gift of a story requires, as a formula of "all of" and "one of".

Like the links, this is a reading of the text, for the story map. No verdict rests on it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from rulewright.compiler.dataflow.effects import effects_of
from rulewright.compiler.dataflow.preconditions import Fact, FactReader, Names
from rulewright.compiler.dataflow.rule_index import Body
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.rules import Answer, Phrase
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen


@frozen
class Need:
    """A fact must have been given, or must not if it is not `wanted`; so much of it, if it is an
    `amount`. It may be `spent` too."""

    fact: Fact
    wanted: bool = True
    amount: int = 0
    spent: bool = False


@frozen
class Several:
    needs: Literal["all", "one"]
    parts: tuple["Requirement", ...]


Requirement = Need | Several
FREE = Several("all", ())


def combined(needs: Literal["all", "one"], parts: Iterable[Requirement]) -> Requirement:
    flat: dict[Requirement, None] = {}
    for part in parts:
        if part == FREE and needs == "one":
            return FREE
        is_alike = isinstance(part, Several) and part.needs == needs
        flat |= dict.fromkeys(part.parts if isinstance(part, Several) and is_alike else (part,))
    return next(iter(flat)) if len(flat) == 1 else Several(needs, tuple(flat)) if flat else FREE


def requirements(story: Story, is_of_note: Callable[[Fact], bool]) -> dict[Link, Requirement]:
    """For each link that gives, takes or ends: what its own rule asks for before it."""
    reader = _Reader(story, is_of_note)
    found: dict[Link, Requirement] = {}
    for body in story.bodies.of_play():
        if story.bodies.is_own(body.source.home):
            found |= dict(reader.of_body(body))
    for part in (thing for thing in story.bodies.things if thing.written and not thing.answers):
        found |= dict(reader.of_form(part, story.at[part]))
    return found


class _Reader:
    def __init__(self, story: Story, is_of_note: Callable[[Fact], bool]) -> None:
        self._facts, self._is_of_note = FactReader(story.bodies), is_of_note
        self._at = defaultdict[Span, list[Link]](list)
        self._open: set[Phrase] = set()
        for link in story.links:
            self._at[link.span].append(link)

    def of_body(self, body: Body) -> Iterator[tuple[Link, Requirement]]:
        names = Names()
        if isinstance(body.source, Answer) and body.source.event.subject and body.owners:
            names[body.source.event.subject] = (body.owners[0],)
        first = self._of(body.condition, names, True) if body.condition else FREE
        return self._block(body.steps, names, first)

    def of_form(self, part: Thing, links: list[Link]) -> Iterator[tuple[Link, Requirement]]:
        """A line such as `sells rope for 2 coin` has no steps: a ruleset's rule reads its holes."""
        counts = (f for f in part.kind.fields if isinstance(f.type, NumberType) and not f.axis)
        amount = max((n for f in counts if isinstance(n := f.initial(part.id), int)), default=0)
        taken = {link.fact for link in links if link.verb == "takes"}
        needs = [
            Need(link.fact, True, amount * _is_amount(link.fact), link.fact in taken)
            for link in links
            if link.verb == "needs" and self._is_of_note(link.fact)
        ]
        return ((k, combined("all", needs)) for k in links if k.verb in ("gives", "ends"))

    def _block(
        self, steps: s.Block, names: Names, before: Requirement
    ) -> Iterator[tuple[Link, Requirement]]:
        for step in steps:
            effects, links = effects_of(step), self._at[step.span]
            for local, source in effects.binds:
                names[local] = self._facts.subjects(source, names)
            asked = [self._of(condition, names, True) for condition in effects.requires]
            paid = {link.fact for link in links if link.verb == "needs" and effects.calls}
            for link in (k for k in links if k.verb == "needs" and k.fact in paid):
                if self._is_of_note(link.fact):
                    is_spent = any(
                        k.verb == "takes" and _are_alike(k.fact, link.fact) for k in links
                    )
                    asked.append(
                        Need(link.fact, True, link.amount * _is_amount(link.fact), is_spent)
                    )
            before, inside = combined("all", (before, *asked)), self._inside(effects.calls)
            for link in (k for k in links if k.verb in ("gives", "takes", "ends")):
                if link.verb != "takes" or not any(_are_alike(link.fact, one) for one in paid):
                    yield link, combined("all", (before, inside.get(link.fact, FREE)))
            for inner in effects.blocks:
                tests = filter(None, (*inner.lists, inner.condition))
                guards = (self._of(test, names, inner.holds) for test in tests)
                yield from self._block(inner.steps, names, combined("all", (before, *guards)))

    def _inside(self, calls: Iterable[s.Do]) -> dict[Fact, Requirement]:
        """What the designer's own effects ask for before each thing that they give."""
        bodies, found = self._facts.bodies, defaultdict[Fact, list[Requirement]](list)
        for phrase in (call.phrase for call in calls):
            if bodies.is_own(phrase.home) and phrase.role == "effect" and phrase not in self._open:
                self._open.add(phrase)
                for link, requirement in self._block(phrase.body, {}, FREE):
                    found[link.fact].append(requirement)
                self._open.remove(phrase)
        return {fact: combined("one", ways) for fact, ways in found.items()}

    def _of(self, condition: x.Expression, names: Names, holds: bool) -> Requirement:
        clues = self._facts.bodies.program.clues
        match condition:
            case x.Not(operand):
                return self._of(operand, names, not holds)
            case x.Logic("or", x.FieldValue(field), rest) if clues and field is clues.solved:
                return self._of(rest, names, holds)
            case x.Logic(operator, left, right):
                sides = (self._of(side, names, holds) for side in (left, right))
                return combined("all" if (operator == "and") == holds else "one", sides)
            case x.Use(phrase, arguments) if phrase.expression and not phrase.modifiers:
                given = (self._facts.subjects(argument, names) for argument in arguments)
                if not any(isinstance(one.type, NumberType) for one in arguments):
                    return self._of(
                        phrase.expression, dict(zip(phrase.parameters, given, strict=True)), holds
                    )
        numbers = (
            p.value
            for p in walk(condition)
            if isinstance(p, x.Literal) and isinstance(p.type, NumberType)
        )
        amount = max(numbers, default=0) + (
            isinstance(condition, x.Compare) and condition.operator == ">"
        )
        facts = (
            pair for pair in self._facts.facts(condition, names, holds) if self._is_of_note(pair[0])
        )
        is_any = isinstance(condition, x.Quantified) and (condition.quantifier == "every") != holds
        is_any = is_any != (isinstance(condition, x.Quantified) and condition.quantifier == "no")
        needs = [Need(fact, wanted, amount * _is_amount(fact)) for fact, wanted in facts]
        return combined("one" if is_any else "all", needs)


def _is_amount(fact: Fact) -> bool:
    return fact.field is not None and isinstance(fact.field.type, NumberType)


def _are_alike(one: Fact, other: Fact) -> bool:
    """To pay in whichever is chosen is to pay in any."""
    is_of_any = not all(isinstance(fact.subject, Thing) for fact in (one, other))
    return one == other or (one.field is other.field and _is_amount(one) and is_of_any)
