"""The body of a phrase: its wordings, then its steps or its value."""

from collections.abc import Sequence
from functools import partial, reduce

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.block_statements import block
from rulewright.dsl.elaborate.coercions import fit, plain, read
from rulewright.dsl.elaborate.interpolation import wording, wording_lines
from rulewright.dsl.elaborate.operators import either
from rulewright.dsl.elaborate.patterns import splits
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Sentence, Spoken
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.text import Text, Version
from rulewright.dsl.program.types import YES_NO, ListType, ThingType, describe
from rulewright.dsl.program.walk import walk
from rulewright.dsl.resolve.context import AlreadyReported
from rulewright.dsl.resolve.metadata import describe_by, text_of
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.strings import Piece
from rulewright.dsl.syntax.tree import Quoted, Tokens, between, keys, span_of
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Definition:
    phrase: Phrase
    line: Line
    title: Quoted | None
    scope: Scope


def define(links: list[Definition]) -> None:
    """An override keeps whatever wording it does not give anew."""
    context = links[0].scope.context
    for place, link in enumerate(links):
        phrase = link.phrase
        for earlier in links[: place + 1]:
            names = zip(earlier.phrase.parameters, phrase.parameters, strict=True)
            scope = evolve(earlier.scope, names={old.name: read(new) for old, new in names})
            lines = _read_header(phrase, earlier, scope)
        scope = evolve(scope, rule=phrase)
        if phrase.role in ("condition", "value"):
            _define_value(phrase, lines, scope)
        else:
            phrase.body = block(lines, scope)
    context.agenda.postponed += [partial(setattr, link.phrase, "log", None) for link in links[:-1]]


def _read_header(phrase: Phrase, written: Definition, scope: Scope) -> list[Line]:
    """Gives back the lines after it."""
    context, first = scope.context, written.phrase.replaces is None
    pieces, lines = wording_lines(written.line.body, scope)
    title, log, silent = written.title, None, False
    paragraphs: list[Quoted] = []
    for count, line in enumerate([*lines, None]):
        if line is None or (note := _note(line, scope)) is None:
            more, lines = wording_lines(lines[count:], scope)
            pieces += more
            break
        with context.attempt(line):
            match note:
                case n.Silent():
                    line.refuse_block()
                    silent = True
                case n.Depth():
                    line.refuse_block()
                    phrase.stated_depth = _depth(note, scope)
                case n.Pointless():
                    line.refuse_block()
                    is_own = written.phrase is phrase
                    phrase.pointless = scope.condition(note.condition) if is_own else None
                case n.TitleLine():
                    title = text_of(line, note)
                case n.Paragraph():
                    paragraphs.append(text_of(line, note))
                case n.Log():
                    log = text_of(line, note)
                case n.Denial():
                    _later(phrase, "negative", text_of(line, note).pieces, scope)
                case n.EventHeading():
                    line.refuse_block()
                    if phrase.heading and note.label:
                        _later(phrase.heading, "wording", note.label.pieces, scope)
                case _:
                    describe_by(phrase, line, scope)
    if title is not None:
        context.agenda.postponed.append(lambda: _entitle(phrase, title, scope))
    pieces = pieces or list(title.pieces if title and phrase.role == "phase" else ())
    if (first and phrase.name != "play") or pieces:
        if not pieces or pieces[0].language not in (None, scope.layer.module.language):
            pieces.insert(0, _as_piece(written.phrase))
        _later(phrase, "wording", pieces, scope)
    if paragraphs:
        context.agenda.postponed.append(
            lambda: setattr(phrase, "explanation", [wording(p.pieces, scope) for p in paragraphs])
        )
    if phrase.role not in ("condition", "value"):
        context.agenda.postponed.append(
            lambda: _set_log(phrase, written, log, silent, bool(pieces), scope)
        )
    return lines


def _depth(note: n.Depth, scope: Scope) -> int:
    depth = scope.whole_number(note.number)
    if not 1 <= depth <= limits.DEEPEST_CIRCLE:
        message = Message("phrases.depth-out-of-range", most=limits.DEEPEST_CIRCLE)
        raise CompileError("range", message, span_of(note.number))
    return depth


def _set_log(
    phrase: Phrase, written: Definition, log: Quoted | None, silent: bool, own: bool, scope: Scope
) -> None:
    if silent:
        phrase.log = None
    elif log is not None:
        phrase.log = wording(log.pieces, scope)
    elif written.phrase.replaces is None or (own and phrase.log is not None):
        phrase.log = phrase.wording


def _later(target: object, attribute: str, pieces: Sequence[Piece], scope: Scope) -> None:
    """A wording may use phrases that use this one, so it waits until they are all known."""
    scope.context.agenda.postponed.append(
        lambda: setattr(target, attribute, wording(pieces, scope))
    )


def _note(line: Line, scope: Scope) -> n.PhraseNote | None:
    """What a line atop a phrase says of it, unless it is a step that begins with the same word."""
    try:
        note = line.match(n.PHRASE_NOTE) if line.begins(n.PHRASE_NOTE) else None
    except CompileError:
        return None
    match note:
        case n.Hint():
            is_step = any(entry.shape[0] == line.first for entry in scope.context.phrases.entries)
        case n.Depth():
            shapes = (entry.shape for entry in scope.context.phrases.entries)
            is_step = any(list(splits(shape, line.run)) for shape in shapes if "deep" in shape)
        case n.IconLine() | n.GenderLine() | n.EventHeading():
            is_step = "=" in keys(line.run) or "is" in keys(line.run)[:2]
        case _:
            is_step = isinstance(note, n.TextLine) and not (note.text or note.body)
    return None if is_step else note


def _as_piece(phrase: Phrase) -> Piece:
    words = [
        part.replace("_", " ") if isinstance(part, str) else f"{{{part.name}}}"
        for part in phrase.pattern
    ]
    return Piece(None, " ".join(words).replace(" ,", ","), phrase.span, None)


def _entitle(phrase: Phrase, title: Quoted, scope: Scope) -> None:
    """In a heading, a hole reads as the kind of thing that fills it, or as X."""
    unknown = Sentence(Text((Version("en", ("X",), "X", title.span),)))
    worded = wording(title.pieces, scope)
    values: list[Spoken] = []
    for value in worded.values:
        if any(isinstance(part, x.LocalValue) for part in walk(value)):
            values.append(value.type.kind if isinstance(value.type, ThingType) else unknown)
        else:
            with scope.context.before_play(title.span) as constants:
                values += constants.sentence(x.Wording(worded.text, (value,)), {}).values
    phrase.title = Sentence(worded.text, tuple(values))


def _define_value(phrase: Phrase, lines: list[Line], scope: Scope) -> None:
    context = scope.context
    runs: list[tuple[Tokens, list[x.Expression], x.Expression | None]] = []
    phrase.result = YES_NO if phrase.role == "condition" else None
    whole = True
    for line in lines:
        whole, sound = False, whole
        with context.attempt(line, scope.unknown):
            if line.children or line.opens:
                hint = Message("phrases.form-of-case")
                raise CompileError(
                    "syntax", Message("phrases.value-has-steps", role=phrase.role), line.span, hint
                )
            if line.begins(n.Let):
                scope = evolve(scope, unknown=scope.unknown | set(line.names[1:2]))
                scope = read_let(line, scope)
            elif phrase.role == "condition":
                runs.append((line.run, [scope.condition(line.run)], None))
            else:
                runs.append((line.run, *_case(line.parse(n.Case), scope)))
            whole = sound
    if whole and not runs:
        raise CompileError(
            "empty-block", Message("phrases.empty-value", role=phrase.role), phrase.span
        )
    if phrase.role == "condition":
        tests = [values[0] for _, values, _ in runs] or [x.Literal(1, YES_NO)]
        phrase.expression = reduce(lambda a, b: x.Logic("and", a, b), tests)
    elif not whole:
        raise AlreadyReported
    else:
        _set_value(phrase, runs)


def read_let(line: Line, scope: Scope) -> Scope:
    said = line.parse(n.Let)
    value = scope.meanings(said.value)[0]
    scope.context.note(said.value, value)
    return evolve(scope.naming(said.name.key, value), unknown=scope.unknown - {said.name.key})


def _case(case: n.Case, scope: Scope) -> tuple[list[x.Expression], x.Expression | None]:
    """With an `else` in it, the whole line is one value."""
    run = between(case.run, case.value, case.condition or case.value)
    if not case.condition or {"else", "otherwise"} & set(keys(run)):
        values, test = scope.meanings(run), None
    else:
        values, test = scope.meanings(case.value), scope.condition(case.condition)
    scope.context.note(run, values[0])
    return values, test


def _set_value(
    phrase: Phrase, cases: list[tuple[Tokens, list[x.Expression], x.Expression | None]]
) -> None:
    for run, _, test in cases[:-1]:
        if test is None:
            hint = Message("phrases.last-case")
            raise CompileError("syntax", Message("phrases.unreachable-case"), span_of(run), hint)
    run, values, test = cases[-1]
    if test is not None:
        empty = (
            x.Listed((), type_) if isinstance(type_ := plain(values[0].type), ListType) else None
        )
        values = [either(test, values, [empty or x.Literal(0, type_)], run)]
    for run, thens, test in reversed(cases[:-1]):
        assert test is not None
        values = [either(test, thens, values, run)]
    value = values[0]
    if phrase.replaces and (wanted := phrase.replaces.result):
        fitted = next((f for v in values if (f := fit(v, wanted, phrase.span))), None)
        if fitted is None:
            message = Message(
                "phrases.override-changes-type", type=describe(value.type), other=describe(wanted)
            )
            raise CompileError("wrong-type", message, phrase.span)
        phrase.expression, phrase.result = fitted[0], wanted
    else:
        phrase.expression, phrase.result = value, plain(value.type)
