"""The cells of a thing's row, read once the types of its fields are known."""

import re

from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.reactions import event_headed, headings_of
from rulewright.dsl.program.entities import Entity, Field, Kind
from rulewright.dsl.program.types import ListType, NumberType, TextType, ThingType, YesNoType
from rulewright.dsl.resolve.instances import InstanceBuilder, ThingSheet
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.source.spans import cell_name
from rulewright.dsl.spreadsheets.cells import Cell, quoted
from rulewright.dsl.spreadsheets.headings import Heading, Row, plain_words
from rulewright.dsl.spreadsheets.to_lines import line_in, lines_in, take_text
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Tokens, Word, keys, words_in
from rulewright.dsl.value_classes import evolve

TEXTS = ("plural", "back", "text")
COLUMNS = ("name", "kind", "in", "for each", "title", "copies", "rules")
"""Those that are read first, and so cannot be a field's."""

_EFFECT = ("effect", "effet")
_STAND_IN = re.compile(r"[-–—∞]|\d{1,2}\+|(\d{1,2} ?[-+]? ?)?[XxYN*?]( ?[-+] ?\d{1,2})?")
_CAPITALISED = re.compile(r"[A-Z][a-z]+(?= +[^-+= ]|$|\n)")


def lines_of(builder: InstanceBuilder, sheet: ThingSheet) -> tuple[list[Line], list[Line]]:
    """Those that come before the row's `rules`, and the steps that come after them."""
    kind, scope = sheet.thing.kind, sheet.scope
    row, lines, steps = list(sheet.cells), [], []
    fields = [field for field in kind.all_fields() if not field.derived]
    called = {words: field for field in fields for words in _titles_of(field)}
    called |= {plain_words(field.name): field for field in fields}
    while row:
        heading, cell = first = row[0]
        with scope.context.attempt():
            if _is_effect(kind, heading, called, scope):
                steps += steps_in(cell, scope)
            else:
                lines += _lines(builder, sheet, row, called)
        row[:] = [entry for entry in row if entry is not first]
    return lines, steps


def steps_in(cell: Cell, scope: Scope) -> list[Line]:
    """A spreadsheet gives the first word a capital, and a writer gives the last a full stop."""
    text = cell.code.removesuffix(".")
    if (first := _CAPITALISED.match(text)) and not _is_declared(first.group(), scope):
        text = text[0].lower() + text[1:]
    return lines_in(cell, text)


def _is_declared(word: str, scope: Scope) -> bool:
    context = scope.context
    outside_quotes = re.compile(rf'^[^"“«#\n]*\b{word}\b', re.MULTILINE)
    texts = (source.text for source in context.project.sources.values() if word in source.text)
    return (
        word in context.names
        or word in context.names.parts
        or any(map(outside_quotes.search, texts))
    )


def number_in(cell: Cell, scope: Scope, each: Tokens) -> str:
    """Digits, or else an expression, which is told from a remark by having only known words."""
    context, text = scope.context, cell.as_number()
    known = (context.names, context.names.field_words, context.phrases.words, keys(each))
    try:
        words = [word.key for word in words_in(line_in(cell, text).run) if word.is_name]
    except CompileError:
        words = [text]
    for word in words:
        if not any(word in names for names in known):
            hint = did_you_mean(word, [setting.name for setting in context.program.settings])
            raise cell.mistake(
                Message("spreadsheets.not-a-number", typed=cell.text[:40]),
                hint or Message("real_sheets.as-text"),
            )
    return text


def _titles_of(entity: Entity) -> list[str]:
    versions = entity.title.text.versions if entity.title else ()
    return [plain_words(version.written) for version in versions]


def _is_effect(kind: Kind, heading: Heading, fields: dict[str, Field], scope: Scope) -> bool:
    is_free = heading.words in _EFFECT and heading.words not in fields
    return is_free and event_headed(scope, kind, ()) is not None


def _lines(
    builder: InstanceBuilder, sheet: ThingSheet, row: Row, fields: dict[str, Field]
) -> list[Line]:
    kind, scope, (heading, cell) = sheet.thing.kind, sheet.scope, row[0]
    words, language = heading.words, ""
    events = {plain_words(event): event for event in headings_of(scope, kind)}
    if words in events:
        line = line_in(cell, events[words])
        return [evolve(line, opens=True, children=steps_in(cell, scope))]
    if words not in fields and heading.translates:
        words, language = heading.translates
    field = fields.get(words)
    if isinstance(field.type, TextType) if field else words in TEXTS:
        return [_text_line(field.name if field else words, words, row, scope)]
    if words == "gender":
        return [line_in(cell, f"gender {language} {_gender(cell)}")]
    if field and not language:
        return [_field_line(builder, sheet, field, cell)]
    if heading.words in ("icon", "picture"):
        value = cell.code if cell.code.isidentifier() else quoted(cell.code.replace("\\", "/"))
        return [line_in(cell, f"{heading.words} {value}")]
    if not _is_anothers(heading, scope):
        forms = [form.opening for form in builder.forms_in(kind)]
        _pass_over(kind, heading, [*fields, *events, *forms], sheet.cells, scope)
    elif not cell.is_unticked:
        raise cell.mistake(
            Message("spreadsheets.no-such-field", typed=heading.cell.text, kinds=kind.plural_name)
        )
    return []


def _gender(cell: Cell) -> str:
    """In English or French, whole or cut short."""
    said = cell.code.casefold().replace("é", "e").rstrip(".")
    for gender in ("masculine", "feminine", "neuter"):
        if said and (gender.startswith(said) or (said, gender) == ("neutre", "neuter")):
            return gender
    raise cell.mistake(Message("spreadsheets.not-a-gender", typed=cell.text[:40]))


def _is_anothers(heading: Heading, scope: Scope) -> bool:
    fields = (field for kind in scope.context.program.kinds for field in kind.fields)
    return any(heading.words in (plain_words(field.name), *_titles_of(field)) for field in fields)


def warn_of_date(cell: Cell, scope: Scope) -> None:
    if cell.may_be_date:
        name, hint = cell_name(cell.span), Message("spreadsheets.add-apostrophe")
        message = Message("spreadsheets.may-be-date", cell=name, typed=cell.text)
        warning = Diagnostic("sheet-cell", message, cell.span, "warning", hint)
        scope.context.log.findings.append(warning)


def _text_line(name: str, words: str, row: Row, scope: Scope) -> Line:
    cell = row[0][1]
    for heading, other in row:
        if heading.is_for(words):
            warn_of_date(other, scope)
    text = take_text(row, words, scope.layer.module.language)
    assert text is not None
    first, *others = text.pieces
    said = [f'"{first.written}"', *(f'{piece.language} "{piece.written}"' for piece in others)]
    line = line_in(cell, " ".join([name, *said]))
    # Each translation is to point at its own cell, which parsing the line would lose.
    line.run = line.head = (Word(name, cell.span), text)
    return line


def _field_line(builder: InstanceBuilder, sheet: ThingSheet, field: Field, cell: Cell) -> Line:
    scope = sheet.scope
    if isinstance(field.type, YesNoType) and not (field.deferred or field.axis):
        return line_in(cell, field.name if cell.as_yes_or_no() else f"not {field.name}")
    item = field.type.item if isinstance(field.type, ListType) else field.type
    kind = field.axis or (item.kind if isinstance(item, ThingType) else None)
    if field.axis or isinstance(field.type, ListType):
        parts = [part.strip() for part in re.split(r"[,;\n](?![^(]*\))", cell.code)]
        value = ", ".join(_called(builder, part, kind, scope) for part in parts if part)
    elif isinstance(field.type, NumberType):
        if is_stand_in(cell) and not _names_a_number(cell, sheet):
            return line_in(cell, f"print card show {field.name} as {quoted(cell.value)}")
        value = number_in(cell, scope, tuple(word for word, _ in sheet.bindings))
    else:
        value = _called(builder, cell.code, kind, scope)
    return line_in(cell, f"{field.name}: {' '.join(value.split())}")


def is_stand_in(cell: Cell) -> bool:
    """Whether it has what cards print in place of a number, such as `X`, `1+X`, `*` or `-`."""
    return _STAND_IN.fullmatch(cell.text.removeprefix("'")) is not None


def _names_a_number(cell: Cell, sheet: ThingSheet) -> bool:
    letter = re.sub("[^A-Za-z]", "", cell.text)
    bound = keys(tuple(word for word, _ in sheet.bindings))
    return bool(letter) and (letter in sheet.scope.context.names or letter in bound)


def _called(builder: InstanceBuilder, text: str, kind: Kind | None, scope: Scope) -> str:
    """A thing, perhaps after a count, may be given by its title or in another case."""
    said = re.sub(r"^\d+\s+", "", text)
    if kind is None or scope.context.names.find(said, scope.layer):
        return text
    words = plain_words(said)
    named = [thing for thing in kind.things if plain_words(thing.name) == words]
    for thing in () if named else kind.things:
        title = builder.sheets[thing].title
        named += [thing for p in (title.pieces if title else ()) if plain_words(p.written) == words]
    originals = {thing.original or thing for thing in named}
    return text.removesuffix(said) + originals.pop().name if len(originals) == 1 else text


def _pass_over(kind: Kind, heading: Heading, known: list[str], row: Row, scope: Scope) -> None:
    """A heading that is nearly that of a missing column is a slip. Any other is the designer's."""
    span = heading.cell.span
    if any(
        found.span == span
        for found in (*scope.context.log.findings, *scope.context.log.diagnostics)
    ):
        return
    message = Message(
        "spreadsheets.unknown-column", typed=heading.cell.text[:40], kinds=kind.plural_name
    )
    there = {other.words for other, _ in row}
    missing = [w for w in (*known, *TEXTS, *COLUMNS, "icon", "picture", "gender") if w not in there]
    if hint := did_you_mean(heading.words, missing):
        raise CompileError("sheet-heading", message, span, hint)
    hint = Message("spreadsheets.passed-over")
    notes = (
        Message("spreadsheets.known-columns", kinds=kind.plural_name, names=["copies", *known]),
    )
    scope.context.log.findings.append(
        Diagnostic("sheet-heading", message, span, "warning", hint, notes)
    )
