"""The sums of a worked example, with their parts: "6 (Six) + 2 (Queen) + 1 (Child) = 9".

They come from the example's `then` lines. Every figure is read from the state that it has reached.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from rulewright.compiler.checks.examples.position import Names, Position
from rulewright.compiler.checks.examples.runner import Result, TraceSegment
from rulewright.compiler.interpreter.events import Changed
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.print.sheets.components import is_shown
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.wording import clauses, directives, noun_phrases
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.rich_text import Runs, merged
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program import claims as t
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Entity
from rulewright.dsl.program.types import ListType, NumberType, ThingType
from rulewright.dsl.value_classes import evolve, frozen

_MOST_PARTS = 8


@frozen
class Part:
    """One term of a sum, and what it comes from, if that can be named."""

    amount: int
    source: Entity | None = None


@frozen
class Sum:
    """What is added up, its parts with their signs, and their total."""

    subject: x.Expression
    parts: Runs
    total: int


def sums(writer: Writer, result: Result) -> dict[x.Expression, Runs]:
    """For each test of a `then` line that checks a number made of several parts, its sum."""
    lines, machine = result.example.lines or (), Machine(result.graph)
    places = {id(line): place for place, line in enumerate(lines)}
    found = {}
    for place, line in enumerate(lines):
        if not isinstance(line, t.Expect):
            continue
        so_far = list(takewhile(lambda part: places[id(part.line)] <= place, result.log))  # noqa: B023
        state = list(so_far[-1].after if so_far else result.graph.initial)
        position = Position(result.lowered, machine, state)
        # How a count has gone is told once, when all has happened.
        history = so_far if len(so_far) == len(result.log) else []
        for test in clauses.conjuncts(writer.scope(), line.condition):
            if isinstance(test, x.Compare) and test.operator == "==":
                found[test] = _sum(writer, position, history, test.left)
    told = {test: sum_ for test, sum_ in found.items() if sum_}
    values = {sum_.subject for sum_ in told.values()}
    return {test: _worded(writer, sum_, values) for test, sum_ in told.items()}


def _worded(writer: Writer, sum_: Sum, subjects: set[x.Expression]) -> Runs:
    """A count has a sentence. A value has its equation, after its bare title, such as "Strength",
    unless two sums would share that."""
    subject, total = sum_.subject, str(sum_.total).replace("-", "−")
    if isinstance(subject, x.FieldValue):
        label = noun_phrases.field(writer.scope(), subject)
        if writer.localizer.language.has("sheet.example.count"):
            return words(writer, "example.count", x=label, n=total, sum=fixed(sum_.parts))
    else:
        label = noun_phrases.term(writer.scope(), subject)
    phrases = [other.phrase for other in subjects if isinstance(other, x.Use)]
    if isinstance(subject, x.Use) and subject.phrase.title and phrases.count(subject.phrase) == 1:
        label = fixed(writer.localizer.runs(subject.phrase))
    return words(
        writer, "stat", label=label, value=fixed(merged((*sum_.parts, f" =\u00a0{total}")))
    )


def _sum(
    writer: Writer, at: Position, so_far: Sequence[TraceSegment], e: x.Expression
) -> Sum | None:
    subject: x.Expression
    if not isinstance(e.type, NumberType):
        return None
    if isinstance(e, x.Use) and not directives.mark(e.phrase, "nothing", "secret"):
        parts = list(_parts(at, e, {}, None))
        subject = evolve(e, arguments=tuple(_literal(at, given) for given in e.arguments))
    elif isinstance(e, x.FieldValue) and writer.is_for_players(e.field):
        parts = _history(at, so_far, e) if is_shown(writer.program, e.field) else []
        owner, index = (part and _literal(at, part) for part in (e.owner, e.index))
        subject = evolve(e, owner=owner, index=index)
    else:
        return None
    parts, total = [part for part in parts if part.amount], at.value(e)
    # The parts miss the total only where a sum has wrapped round.
    if not 1 < len(parts) <= _MOST_PARTS or sum(part.amount for part in parts) != total:
        return None
    runs: Runs = ()
    for part in parts:
        sign = (" −\u00a0" if part.amount < 0 else " +\u00a0") if runs else "−" * (part.amount < 0)
        named = part.source and not directives.is_secret(writer.program, part.source)
        name = writer.localizer.runs(part.source, capital=False) if named else ()
        runs += (sign, str(abs(part.amount)), *(("\u00a0(", *name, ")") if name else ()))
    return Sum(subject, merged(runs), sum(part.amount for part in parts))


def _literal(at: Position, e: x.Expression) -> x.Expression:
    value = at.value(e)
    return e if isinstance(value, tuple) else x.Literal(value, e.type)


def _number(at: Position, e: x.Expression, names: Names) -> int:
    return sum(at.items(e, names))


def _parts(at: Position, e: x.Expression, names: Names, source: Entity | None) -> Iterator[Part]:
    """The terms of a number. `source` names those that do not name themselves."""
    things = at.machine.graph.program.things
    match e:
        case x.Arithmetic("+" | "-"):
            yield from _parts(at, e.left, names, source)
            for part in _parts(at, e.right, names, source):
                yield part if e.operator == "+" else evolve(part, amount=-part.amount)
        case x.IfElse():
            taken = e.then if at.value(e.condition, names) else e.otherwise
            yield from _parts(at, taken, names, source)
        case x.Use() if any(change.operation != "add" for change in e.phrase.modifiers):
            yield Part(_number(at, e, names), source)
        case x.Use() if not any(isinstance(given.type, ListType) for given in e.arguments):
            values = [_number(at, given, names) for given in e.arguments]
            assert e.phrase.expression is not None
            holes = dict(zip(e.phrase.parameters, values, strict=True))
            yield from _parts(at, e.phrase.expression, holes, source)
            for change in e.phrase.modifiers:
                holes = dict(zip(change.parameters, values, strict=True))
                if change.condition is None or at.value(change.condition, holes):
                    yield from _parts(at, change.amount, holes, change.owner or source)
        case x.Total("sum", x.Mapped() as each) if isinstance(each.item.type, NumberType):
            for item in at.items(each.source, names):
                thing = things[item] if isinstance(each.local.type, ThingType) else source
                yield from _parts(at, each.item, {**names, each.local: item}, thing)
        case x.FieldValue() if not e.field.derived:
            owner = things[_number(at, e.owner, names)] if e.owner else None
            is_a_piece = owner and owner not in at.machine.graph.program.players
            yield Part(_number(at, e, names), owner if is_a_piece else e.field)
        case x.SettingValue():
            yield Part(_number(at, e, names), source or (e.setting if e.setting.title else None))
        case _:
            yield Part(_number(at, e, names), source)


def _history(at: Position, so_far: Sequence[TraceSegment], read: x.FieldValue) -> list[Part]:
    """A count as it was last set, then each gain and loss of it since."""
    indices = tuple(_number(at, part, {}) for part in (read.owner, read.index) if part)
    parts: list[Part] = []
    for segment in so_far:
        is_given = isinstance(segment.line, t.Run) and segment.line.word == "given"
        for event in (event for event in segment.events if isinstance(event, Changed)):
            if event.variable.field is read.field and event.indices == indices:
                step = at.machine.graph.nodes[event.node].origin.step
                adds = isinstance(step, s.Assign) and step.operator != "=" and not is_given
                gain = Part(event.after - event.before)
                parts = [*(parts or [Part(event.before)]), gain] if adds else []
    return parts
