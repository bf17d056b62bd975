"""The cells of a thing's row, read once the types of its fields are known."""

from rulewright.dsl.checking.reactions import headings_of
from rulewright.dsl.diagnostics import Diagnostic, Mistake, did_you_mean
from rulewright.dsl.matching.scope import Scope
from rulewright.dsl.program.entities import Entity, Field, Kind
from rulewright.dsl.program.types import NumberType, TextType, ThingType, YesNoType
from rulewright.dsl.source import cell_name
from rulewright.dsl.syntax.lines import Line
from rulewright.dsl.syntax.tree import Word
from rulewright.dsl.tables.cells import DATE, Cell, quoted
from rulewright.dsl.tables.columns import Row, line_in, lines_in, take_text
from rulewright.dsl.tables.grids import Heading, plain_words

TEXTS = ("plural", "back", "text")
_OWN = ("name", "kind", "in", "title", "copies", "for each", "rules", "icon", "picture", "gender")


def lines_of(kind: Kind, cells: Row, scope: Scope) -> list[Line]:
    row, lines = list(cells), []
    fields = [field for field in kind.all_fields() if not field.derived]
    called = {words: field for field in fields for words in _headings_for(field)}
    called |= {plain_words(field.name): field for field in fields}
    while row:
        heading, cell = row[0]
        with scope.draft.attempt():
            try:
                lines += _lines(kind, row, called, scope)
            finally:
                row[:] = [entry for entry in row if entry != (heading, cell)]
    return lines


def _headings_for(entity: Entity) -> list[str]:
    versions = entity.title.text.versions if entity.title else ()
    return [plain_words(version.written) for version in versions]


def _lines(kind: Kind, row: Row, fields: dict[str, Field], scope: Scope) -> list[Line]:
    heading, cell = row[0]
    words = heading.words
    if words not in fields and heading.translates and words not in headings_of(scope, kind):
        words = heading.translates[0]
    field = fields.get(words)
    if isinstance(field.type, TextType) if field else words in TEXTS:
        return [_text_line(field.name if field else words, words, row, scope)]
    if words == "gender":
        language = heading.translates[1] if heading.translates else ""
        return [line_in(cell, f"gender {language.casefold()} {cell.code.casefold()}")]
    if field and words == heading.words:
        return [_field_line(field, cell, scope)]
    if heading.words in ("icon", "picture"):
        value = cell.code if cell.code.isidentifier() else quoted(cell.code.replace("\\", "/"))
        return [line_in(cell, f"{heading.words} {value}")]
    for event in headings_of(scope, kind):
        if plain_words(event) == heading.words:
            return [line_in(cell, event, lines_in(cell))]
    raise _unknown(kind, heading, [*fields, *headings_of(scope, kind), *TEXTS, *_OWN])


def _text_line(name: str, words: str, row: Row, scope: Scope) -> Line:
    cell = row[0][1]
    if DATE.fullmatch(cell.text) and not cell.trouble:
        message = (
            f"cell {cell_name(cell.span)} has `{cell.text}`: did the spreadsheet make it a date?"
        )
        hint = "if it is meant, put an apostrophe before it"
        scope.draft.diagnostics.append(
            Diagnostic("sheet-cell", message, cell.span, "warning", hint)
        )
    text = take_text(row, words, scope.layer.module.language)
    assert text is not None
    line = line_in(cell, name)
    line.run = line.head = (Word(name, cell.span), text)
    return line


def _field_line(field: Field, cell: Cell, scope: Scope) -> Line:
    if isinstance(field.type, YesNoType) and not (field.deferred or field.axis):
        return line_in(cell, field.name if cell.as_yes_or_no() else f"not {field.name}")
    value = cell.as_number() if isinstance(field.type, NumberType) else cell.code
    if isinstance(field.type, ThingType) and not scope.draft.names.find(value, scope.layer):
        said = plain_words(value)
        things = field.type.kind.things
        named = [t for t in things if plain_words(t.name) == said]
        named = named or [t for t in things if said in _headings_for(t)]
        value = named[0].name if len(named) == 1 else value
    return line_in(cell, f"{field.name}: {' '.join(value.split())}")


def _unknown(kind: Kind, heading: Heading, known: list[str]) -> Mistake:
    hint = did_you_mean(heading.words, known) or "to pass over a column, begin its heading with `#`"
    message = f"column `{heading.cell.text}` is no field or heading of {kind.plural_name}"
    return Mistake("sheet-heading", message, heading.cell.span, hint)
