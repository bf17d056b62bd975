"""Which parts of one rule are worded, and which a hand-written sentence stands for.

The generator, the lock and the check for unprinted rules all ask here, so that they agree.
"""

import re
from collections.abc import Iterator

from rulewright.compiler.dataflow.effects import effects_of
from rulewright.compiler.dataflow.rule_index import Body
from rulewright.compiler.wording import directives
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import NumberType, ThingType, ZoneType
from rulewright.dsl.program.walk import Part, walk

_STEM = 4
"""Two words that begin with so many letters alike are taken for forms of one word."""
_EXPLAINING = 3
"""A wording that has so many words more than its phrase's name is taken to explain it."""


def printed_parts(program: Program, body: Body) -> Iterator[Part]:
    """The parts of a rule that reach a page. The holes of a hand-written sentence do."""
    said = [*body.wordings, *(body.source.explanation if isinstance(body.source, Phrase) else ())]
    yield from walk(*said)
    if is_told_by_hand(program, body):
        return
    hidden = [h.body if isinstance(h, s.Described) else h for h in outermost_hidden(body.steps)]
    options = (part for part in body.parts if isinstance(part, s.Option))
    scores = [score for option in options for _, score in option.scores]
    unprinted = set(map(id, walk(*hidden, *scores)))
    yield from (part for part in body.parts if id(part) not in unprinted)


def outermost_hidden(steps: s.Block) -> Iterator[s.Step]:
    """Each step that is silent or has a sentence of its own, and that stands in no other such."""
    for step in steps:
        is_worded = isinstance(step, s.StartModifier) and step.modifier.wording is not None
        if isinstance(step, s.Described) or is_worded or is_silent(step):
            yield step
        else:
            for block in effects_of(step).blocks:
                yield from outermost_hidden(block.steps)


def is_silent(step: s.Step) -> bool:
    """Whether a step does something, of which nothing is printed."""
    match step:
        case s.Do():
            return directives.mark(step.phrase, "nothing") is not None
        case s.Assign(target=x.FieldValue() as target) | s.ResetField(target=target):
            return directives.mark(target.field, "nothing") is not None
        case s.If() | s.ForEach() | s.Repeat():
            return all_silent(tuple(one for b in effects_of(step).blocks for one in b.steps))
    return isinstance(step, s.Quietly)


def all_silent(steps: s.Block) -> bool:
    """Whether these steps do something, and none of them is printed."""
    acting = [step for step in steps if not isinstance(step, s.Let | s.DeadEnd)]
    return bool(acting) and all(map(is_silent, acting))


def is_told_by_hand(program: Program, body: Body) -> bool:
    """Whether a rule's own words are all that is printed of it."""
    source = body.source
    if not isinstance(source, Phrase):
        ends = (wording.text.versions[0].written.rstrip() for wording in body.wordings)
        return any(end.endswith((".", "!")) for end in ends)
    is_marked = directives.mark(source, "text", "nothing") is not None
    return is_marked or (source.role != "phase" and is_self_evident(program, source))


def is_spelt_out(program: Program, phrase: Phrase) -> bool:
    """Whether a card gives an effect's steps in place of its words. That is so for a scenario's
    own effect that the rule sheet will not explain, unless it leads back to itself."""
    shown = phrase.title or phrase.explanation or phrase.icon or directives.mark(phrase, "obvious")
    unexplained = not shown or directives.mark(phrase, "secret")
    return bool(unexplained) and not phrase.circle and directives.in_scenario(program, phrase)


def is_self_evident(program: Program, phrase: Phrase) -> bool:
    """Whether its wording says all that its body does, so that it needs no entry.

    "{p} earns {n} coins" does, if it only adds to `coins`. "The price of {c}" does not, if it is
    the card's `cost`.
    """
    if directives.mark(phrase, "obvious") or phrase.home.module == STANDARD:
        return True
    parts = list(walk(phrase.body, phrase.expression))
    written = phrase.wording.text.versions[0].written if phrase.wording else phrase.name
    if any(map(_is_figure, parts)) or not _is_simple(phrase, written):
        return False
    said = stems(written)
    return all(not said.isdisjoint(stems(*_names(one))) for one in _entities(program, parts))


def _is_figure(part: Part) -> bool:
    if isinstance(part, x.Literal):
        return isinstance(part.type, NumberType) and part.value not in (0, 1)
    return isinstance(part, x.SettingValue | x.IfElse)


def _is_simple(phrase: Phrase, written: str) -> bool:
    """Whether it takes one plain step, only links things, or has a wording that explains it."""
    body, value = phrase.body, phrase.expression
    if value is None:
        alone = len(body) == 1 and isinstance(body[0], s.Assign | s.MoveTo | s.Draw | s.Show)
        links = all(isinstance(step, s.Assign) and step.operator == "=" for step in body)
        return phrase.role != "event" and bool(body) and (alone or links)
    if isinstance(value, x.Literal):
        return not isinstance(value.type, NumberType)
    is_explained = len(written.split()) >= len(phrase.pattern) + _EXPLAINING
    return is_explained or isinstance(value, x.FieldValue)


def _entities(program: Program, parts: list[Part]) -> Iterator[Entity]:
    """The fields, things and phrases that these parts name, apart from those of every game."""
    for part in parts:
        named: Entity | None = None
        if isinstance(part, x.FieldValue):
            named = part.field
        elif isinstance(part, x.Use):
            named = part.phrase
        elif isinstance(part, x.Literal) and isinstance(part.type, ThingType | ZoneType):
            named = program.things[part.value]
        if named and named.home.module != STANDARD:
            yield named


def _names(entity: Entity) -> Iterator[str]:
    yield re.sub(r"\{[^{}]*\}", "", entity.name)
    if entity.title:
        yield from (version.written for version in entity.title.text.versions)


def stems(*texts: str) -> set[str]:
    """The beginning of each word. Short words, such as articles, count only where all are."""
    words = [word.rstrip("s") or word for word in re.findall(r"[^\W_]+", " ".join(texts).lower())]
    long = [word for word in words if len(word) > 2 and word not in ("the", "une")]
    return {word[:_STEM] for word in long or words}
