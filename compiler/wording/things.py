"""What one thing says: the text of a card, or of a line in a table."""

from collections import Counter
from collections.abc import Container, Iterator
from functools import partial
from itertools import pairwise, takewhile

from rulewright.compiler.wording import (
    block_statements,
    choices,
    clauses,
    directives,
    noun_phrases,
    puzzles,
    reactions,
    stocks,
    voice,
)
from rulewright.compiler.wording.interpolation import Name, fixed, listed
from rulewright.compiler.wording.lines import (
    Line,
    finished,
    indented,
    paragraph,
    with_subjects_shared,
)
from rulewright.compiler.wording.placement import is_written_on
from rulewright.compiler.wording.rich_text import Icon, Runs, capitalised, merged, plain, styled
from rulewright.compiler.wording.scope import Scope, Writer
from rulewright.compiler.wording.typed_backs import shows_number
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity, Field, Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.rules import Answer
from rulewright.dsl.program.types import TEXT, ListType, NumberType, ThingType, YesNoType
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Stat:
    """One field of a thing. `value` may be a row of icons."""

    field: Field
    label: Runs
    icon: Icon | None
    value: Runs


@frozen
class ThingText:
    """In the order of a card. Every run is finished: capitals, full stops and spacing are there.

    `story` is the text of its `story_fields`; a text field with a title is among the `stats`.
    `prose` is its `text` paragraphs, and `traits` the flags that it has.
    `parts` has what is written inside it, such as a test. `rules` is all that it makes happen.
    `alternatives` are the places in `parts` of those that may be taken instead of the one before.
    """

    title: Runs
    story: tuple[Runs, ...]
    traits: tuple[Runs, ...]
    stats: tuple[Stat, ...]
    parts: tuple[Runs, ...]
    rules: tuple[Line, ...]
    prose: tuple[Runs, ...]
    alternatives: tuple[int, ...] = ()
    story_fields: tuple[Field, ...] = ()

    def text_lines(self, colon: str = ":") -> list[str]:
        """As plain lines, with those of a rule indented under it."""
        return [
            *map(plain, self.story),
            *([", ".join(map(plain, self.traits))] if self.traits else []),
            *(f"{plain(stat.label)}{colon} {plain(stat.value)}" for stat in self.stats),
            *map(plain, self.parts),
            *indented(self.rules),
            *map(plain, self.prose),
        ]


def icon_of(writer: Writer, entity: Entity) -> Icon | None:
    return next((run for run in writer.localizer.name(entity).icon if isinstance(run, Icon)), None)


def thing_text(writer: Writer, thing: Thing, read: Container[Field] = ()) -> ThingText:
    """As the thing begins the game. Book-keeping is left out, but for what printed rules `read`."""
    localizer, scope = writer.localizer, evolve(writer.scope(), card=thing)
    fields = [field for field in thing.kind.all_fields() if not directives.mark(field, "nothing")]
    texts = {
        field: localizer.runs(writer.program.texts[text])
        for field in fields
        if field.type == TEXT and not field.axis
        if isinstance(text := field.initial(thing.id), int) and text
    }
    labelled = [field for field in texts if field.title and field.name != "story"]
    story = {field: text for field, text in texts.items() if field not in labelled}
    lines = (Stat(f, localizer.runs(f), icon_of(writer, f), texts[f]) for f in labelled)
    shown = [
        field
        for field in fields
        if writer.is_for_players(field) or (field in read and not field.derived)
        if field.type != TEXT and field.home.module != STANDARD
    ]
    inner = [part for part in thing.parts if is_written_on(writer.program, part)]
    sorts = [part.kind for part in inner if part.written]
    rules = puzzles.answer_marks(scope, thing)
    rules += [*_first_contents(scope, thing), *_rules(scope, thing)]
    for part in inner:
        rules += _part_rules(scope, part)
    return ThingText(
        title=localizer.runs(thing),
        story=tuple(story.values()),
        story_fields=tuple(story),
        traits=tuple(localizer.runs(f) for f in shown if _is_flag(f) and f.initial(thing.id)),
        stats=(*(st for f in shown if not _is_flag(f) and (st := _stat(scope, thing, f))), *lines),
        parts=tuple(_flagged(scope, p, localizer.runs(p.written)) for p in inner if p.written),
        rules=finished(localizer, rules),
        prose=tuple(map(localizer.runs, thing.prose)),
        alternatives=tuple(
            place
            for place, (before, kind) in enumerate(pairwise(sorts), 1)
            if kind is before and directives.mark(kind, "either")
        ),
    )


def signed(field: Field, number: object) -> str:
    """With a plus sign, in a field that is marked as adding to something else."""
    return f"{number:+}" if number and directives.mark(field, "signed") else str(number)


def _is_flag(field: Field) -> bool:
    return isinstance(field.type, YesNoType) and not field.deferred and not field.axis


def _stat(scope: Scope, thing: Thing, field: Field) -> Stat | None:
    stated = any(owner == thing.id for owner, _ in field.spans)
    said = _by_axis(scope, thing, field) if field.axis else _value(scope, thing, field, stated)
    if not said:
        return None
    localizer = scope.localizer
    return Stat(
        field, localizer.runs(field), icon_of(scope.writer, field), localizer.language.spaced(said)
    )


def _value(scope: Scope, thing: Thing, field: Field, stated: bool) -> Runs:
    value = field.initial(thing.id)
    if isinstance(value, x.Deferred):
        itself = {value.this: x.Literal(thing.id, ThingType(thing.kind))}
        return clauses.clause(scope.knowing(itself), value.condition).plain
    if not value and not (stated and isinstance(field.type, NumberType)):
        return ()
    if isinstance(value, int) and isinstance(field.type, NumberType):
        return (signed(field, value),)
    if isinstance(value, int):
        return capitalised(noun_phrases.term(scope, x.Literal(value, field.type)).plain)
    assert isinstance(field.type, ListType)
    items = tuple(x.Literal(item, field.type.item) for item in value)
    return noun_phrases.term(scope, x.Listed(items, field.type)).icon


def _by_axis(scope: Scope, thing: Thing, field: Field) -> Runs:
    assert field.axis is not None
    said: list[Runs] = []
    for index in field.axis.things:
        value = field.initial(thing.id, index.id)
        if value and isinstance(value, int):
            name = scope.localizer.name(index)
            unit = fixed(name.icon if index.icon else name.plain)
            count = noun_phrases.term(scope, x.Literal(value, field.type))
            if isinstance(field.type, NumberType):
                count = evolve(count, plain=(signed(field, value),))
            said.append(unit.plain if _is_yes_no(field) else scope.say("so_many", n=count, x=unit))
    return listed(scope.localizer.language, said, "comma")


def _is_yes_no(field: Field) -> bool:
    return isinstance(field.type, YesNoType)


def _rules(scope: Scope, thing: Thing, needs: list[Name] | None = None) -> list[Line]:
    """With `needs`, what its steps begin by requiring is put there, and not among the lines."""
    lines: list[Line] = []
    for answer in thing.answers:
        word = partial(
            _answer, thing=thing, answer=answer, apart=needs is not None and len(thing.answers) == 1
        )
        body, required = voice.addressed(scope, voice.reader(scope, answer.event), word)
        lines += body
        if needs is not None:
            needs += required
    for written in scope.writer.owned.get(thing.original or thing, []):
        lines += reactions.rule(scope, written)
    return lines


def _answer(
    scope: Scope, thing: Thing, answer: Answer, apart: bool
) -> tuple[list[Line], list[Name]]:
    """Its lines and, if that is to be said `apart` from them, what it begins by requiring."""
    event = answer.event
    itself = {event.subject: x.Literal(thing.id, ThingType(thing.kind))} if event.subject else {}
    scope = scope.knowing(itself).introducing(*event.parameters)
    tests = [*takewhile(lambda step: apart and isinstance(step, s.Require), answer.body)]
    if tests and stocks.payment(scope, answer.body[len(tests) - 1 :]):
        tests.pop()
    required = [step.condition for step in tests if isinstance(step, s.Require)]
    each = [test for all_ in required for test in clauses.conjuncts(scope, all_)]
    body = block_statements.rule_body(scope, answer.body[len(tests) :])
    wording = event.heading and event.heading.wording
    words = " ".join(event.heading.words) if event.heading else ""
    heading = noun_phrases.worded(scope, wording) if wording else (words,) if words else ()
    if heading and body:
        body = [choices.headed(scope, styled(capitalised(heading), "strong"), body)]
    elif len(body) > 1 and (short := paragraph(with_subjects_shared(scope, body))):
        body = [Line(short, closed=True)]
    return body, [clauses.joined(scope, each, "if")] if each else []


def _first_contents(scope: Scope, thing: Thing) -> Iterator[Line]:
    """What a card begins by holding. Each thing that has a numbered back is called by that too."""
    localizer, program = scope.localizer, scope.writer.program
    if not (thing.contents and thing.kind.is_a(program.standard["card"])):
        return
    named = []
    for held, count in Counter(t.original or t for t in map(program.thing, thing.contents)).items():
        said = localizer.name(held).plain
        if shows_number(held.back) and not program.is_led_to(held):
            said = merged((*said, " (", *localizer.runs(held.back), ")"))
        named.append(scope.say("so_many", n=count, x=fixed(said)) if count > 1 else said)
    yield Line(scope.say("starts_with", x=fixed(listed(localizer.language, named))))


def _flagged(scope: Scope, part: Thing, said: Runs) -> Runs:
    """A part has no card of its own to bear its flags, so they follow its words in brackets."""
    flags = (f for f in part.kind.all_fields() if f.title and _is_flag(f) and f.initial(part.id))
    named = [
        scope.localizer.name(flag).plain for flag in flags if not directives.mark(flag, "nothing")
    ]
    if not named:
        return said
    return merged((*said, " (", *listed(scope.localizer.language, named, "comma"), ")"))


def _part_rules(scope: Scope, part: Thing) -> list[Line]:
    """A part with a title, such as an option, heads its own steps."""
    if not part.title or part.written:
        return _rules(scope, part)
    needs: list[Name] = []
    lines, head = _rules(scope, part, needs), styled(scope.localizer.runs(part), "strong")
    head = _flagged(scope, part, head)
    for clause in needs:
        head = scope.say("option.only_if", label=fixed(head), clause=clause)
    return [choices.headed(scope, head, lines)]
