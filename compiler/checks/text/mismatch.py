"""Finds free wording that says something which its rule does not do."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rulewright.compiler.checks.naming import named
from rulewright.compiler.checks.text import lexicon
from rulewright.compiler.checks.text.contradictions import reversed_change, reversed_limit
from rulewright.compiler.checks.text.icons import entity_of, stray_icon
from rulewright.compiler.checks.text.lexicon import Lexicon, Lexicons
from rulewright.compiler.checks.text.titles import Titles
from rulewright.compiler.dataflow.effects import effects_of, field_assignments_in
from rulewright.compiler.dataflow.rule_index import Bodies, Body
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Field, Sentence, Thing
from rulewright.dsl.program.rules import Answer, Phrase
from rulewright.dsl.program.text import Slot, Version
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.value_classes import frozen


@frozen
class _Worded:
    """This is a wording that is printed in place of `parts`, or to announce them."""

    wording: x.Wording | Sentence
    parts: tuple[Part, ...]
    denies: bool = False


def wording_mismatches(bodies: Bodies, titles: Titles, lexicons: Lexicons) -> Iterator[Diagnostic]:
    for body in bodies.all:
        for worded in _worded(body) if bodies.is_own(body.source.home) else ():
            for version in worded.wording.text.versions:
                words = lexicons.of(version)
                found = _numbers(bodies, worded, version, words)
                found = found or _opposite(bodies, worded, version, words)
                if found := found or _names(bodies, body, worded, version, titles):
                    yield Diagnostic("wording-differs", found[0], version.span, "warning", found[1])
                    break
    for body in bodies.all:
        source = body.source
        if isinstance(source, Phrase) and bodies.is_own(source.home) and source.role != "phase":
            for text in source.explanation:
                yield from islice(_contradictions(bodies, _Worded(text, body.parts), lexicons), 1)


def _contradictions(bodies: Bodies, worded: _Worded, lexicons: Lexicons) -> Iterator[Diagnostic]:
    """A paragraph says more than its rule does, so it is only held not to say the opposite."""
    for version in worded.wording.text.versions:
        if found := _opposite(bodies, worded, version, lexicons.of(version)):
            yield Diagnostic("wording-differs", found[0], version.span, "warning")


def _worded(body: Body) -> Iterator[_Worded]:
    source = body.source
    if body.parts and not (isinstance(source, Phrase) and source.role == "phase"):
        denial = source.negative if isinstance(source, Phrase) else None
        yield from (_Worded(wording, body.parts, wording is denial) for wording in body.wordings)
    if isinstance(source, Answer) and not (source.event.heading and source.event.heading.words):
        owner = body.owners[0]
        if owner.parent and owner.title and len(body.owners) == 1:
            yield _Worded(owner.title, body.parts)
    for part in body.parts:
        if isinstance(part, s.Described):
            yield _Worded(part.wording, tuple(walk(part.body)))
        elif isinstance(part, s.Option) and part.label and part.body:
            sources = tuple(source for _, source in part.picks)
            yield _Worded(part.label, tuple(walk(part.body, part.condition, sources)))


def _numbers(
    bodies: Bodies, worded: _Worded, version: Version, words: Lexicon
) -> tuple[Message, Message | None] | None:
    if not (typed := words.counted_in(version)):
        return None
    stated = _numbers_in(worded.parts)
    held = stated or _numbers_in(tuple(bodies.behind(worded.parts)))
    # Behind its own numbers, a rule may hold others in the phrases of the designer's that it uses.
    for part in worded.parts:
        if isinstance(part, s.Do | x.Use) and bodies.is_own(part.phrase.home):
            held |= _numbers_in(tuple(bodies.behind((part,))))
    # A number in words may count anything. It is wrong only beside an amount that goes unsaid.
    unsaid = stated - typed - {0, 1} and not any(isinstance(p, Slot) for p in version.parts)
    if not (wrong := (typed if unsaid else lexicon.digits_in(version)) - held):
        return None
    message = Message("text.number-unfounded", number=min(wrong))
    if stated:
        message = Message("text.number-differs", number=min(wrong), stated=sorted(stated))
    return message, Message("text.use-a-hole")


def _opposite(
    bodies: Bodies, worded: _Worded, version: Version, words: Lexicon
) -> tuple[Message, None] | None:
    if worded.denies:
        return None
    found = reversed_change(bodies, words, version, worded.wording.values, worded.parts)
    found = found or reversed_limit(words, version, worded.parts)
    return (found, None) if found else None


def _numbers_in(parts: tuple[Part, ...]) -> set[int]:
    numbers: set[int] = set()
    for part in parts:
        match part:
            case x.Literal(type=NumberType()):
                numbers.add(abs(part.value))
            case x.SettingValue(type=NumberType()) if isinstance(part.setting.value, int):
                numbers.add(abs(part.setting.value))
            case x.Compare(operator="<" | ">" | "<=" | ">="):
                # The same limit can be said with the number beside it: "over 11" for "12 or more".
                step = 1 if part.operator in (">", "<=") else -1
                for side, way in ((part.right, step), (part.left, -step)):
                    numbers |= {side.value + way} if isinstance(side, x.Literal) else set()
    for field, _ in field_assignments_in(parts):
        if field.clamped and isinstance(field.type, NumberType):
            numbers.update((field.type.low, field.type.high))
    return numbers


def _names(
    bodies: Bodies, body: Body, worded: _Worded, version: Version, titles: Titles
) -> tuple[Message, Message | None] | None:
    """It names one thing or track, where the rule has another of the same sort and not that one."""
    said = {id(part) for p in worded.parts if isinstance(p, x.Wording) for part in walk(p)}
    rule = tuple(part for part in worded.parts if id(part) not in said)
    used = _entities(bodies, rule)
    slots = [part for part in version.parts if isinstance(part, Slot)]
    values = [worded.wording.values[i] for p in slots for i in (p.value, p.unit) if i is not None]
    shown = list(_entities(bodies, values))
    if not shown and not used:
        return None
    touched = _entities(bodies, tuple(bodies.behind(rule)))
    for other in shown:
        if isinstance(other, Field) and other not in touched and other in bodies.assigned:
            fields = [field for field, _ in field_assignments_in(bodies.behind(rule))]
            if meant := [f for f in fields if f not in shown and isinstance(f.type, NumberType)]:
                return (
                    Message("text.field-differs", name=named(other), other=named(meant[0])),
                    None,
                )
    spoken = [*(one for one in shown if isinstance(one, Thing)), *titles.typed_in(version, touched)]
    for unsaid in (one for one in used if isinstance(one, Thing) and one not in spoken):
        for thing in spoken:
            is_stray = thing.kind is unsaid.kind and thing not in touched
            if is_stray and thing not in _context(bodies, body, rule):
                return Message("text.thing-differs", name=named(thing), other=named(unsaid)), None
    return stray_icon(bodies, version, worded.wording.values, rule)


def _context(bodies: Bodies, body: Body, rule: tuple[Part, ...]) -> set[Entity | None]:
    """What a wording may name though its own steps do not: what must hold for them to run, the
    things that they are written on, and whatever the fields of those things name."""
    steps = [part for part in body.parts if isinstance(part, s.Step)]
    tests: list[x.Expression | None] = [body.condition]
    for effects in map(effects_of, steps):
        around = (b for b in effects.blocks if any(part is rule[0] for part in walk(b.steps)))
        tests += [*effects.requires, *(block.condition for block in around)]
    owners = {one for owner in body.owners for one in (owner, owner.parent) if one}
    owners |= {part for owner in owners for part in owner.parts if part.written}
    fields = (field for field in bodies.fields if isinstance(field.type, ThingType))
    values = (field.initial(owner.id) for field in fields for owner in owners)
    named_by = {bodies.program.things[value] for value in values if isinstance(value, int)}
    return {*owners, *named_by, *_entities(bodies, tuple(bodies.behind(tuple(walk(*tests)))))}


def _entities(bodies: Bodies, parts: Iterable[object]) -> dict[Entity, None]:
    """A copy counts as the first of its copies, since a wording cannot tell them apart."""
    found = filter(None, (entity_of(bodies, part) for part in parts))
    return {(one.original or one) if isinstance(one, Thing) else one: None for one in found}
