"""`cards from "deck.csv"`: each row becomes the lines that would declare its thing."""

import re
import unicodedata
from collections import Counter
from functools import partial

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.resolve.instances import InstanceBuilder, things_called
from rulewright.dsl.resolve.kinds import contained
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.source.encoding import Unreadable
from rulewright.dsl.source.spans import cell_name
from rulewright.dsl.spreadsheets.cells import Cell
from rulewright.dsl.spreadsheets.headings import Row, Table, plain_words, with_usual_meanings
from rulewright.dsl.spreadsheets.import_cells import number_in, steps_in, warn_of_date
from rulewright.dsl.spreadsheets.to_lines import line_in, take, take_text
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import strings
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Tokens, Word, span_of
from rulewright.dsl.value_classes import evolve

_WORD = rf"\d*{strings.WORD}|\d+"


def read_sheet(builder: InstanceBuilder, sheet: n.Sheet, scope: Scope) -> None:
    context = builder.context
    kind = scope.kind(sheet.first)
    try:
        table = with_usual_meanings(_open(sheet, scope), partial(_may_be_a_field, scope))
    except CompileError:
        context.log.incomplete = True
        raise
    context.log.findings.extend(table.warnings)
    if not table.rows:
        message = Message("spreadsheets.no-rows")
        context.log.findings.append(
            Diagnostic("sheet-heading", message, span_of(sheet.run), "warning")
        )
    has = [words for words in ("name", "title") if any(h.is_for(words) for h in table.headings)]
    labels = [next((cell for h, cell in row if h.is_for(has[0])), None) for row in table.rows]
    uses = Counter(slug(label.text) for label in labels if label)
    for row, label in zip(table.rows, labels, strict=True):
        name = slug(label.text) if label else ""
        with context.attempt():
            # Whatever fails below, its name is not missed elsewhere.
            context.log.abandoned.append(line_in(label or row[0][1], name))
            if len(has) == 2:
                named = _name(label) if label and take(row, "name") else None
            else:
                # The one column is the title, and gives a name where it can.
                usable = name.isidentifier() and uses[name] == 1
                named = Word(name, label.span) if label and usable else None
            _declare(builder, kind, named, has[-1], row, label, scope)
            context.log.abandoned.pop()


def _may_be_a_field(scope: Scope, words: str) -> bool:
    """Copies are made before any field is known, so this reads the rules as they are written."""
    typed = "[ _]".join(map(re.escape, words.split()))
    line = re.compile(rf'^[ \t]+(?:{typed}\b|\w+ [^:\n]*["“«] ?{typed} ?["”»]).*:', re.I | re.M)
    return any(line.search(source.text) for source in scope.context.project.sources.values())


def _open(sheet: n.Sheet, scope: Scope) -> Table:
    project, file = scope.context.project, sheet.file
    page = sheet.page.pieces[0].written if sheet.page else None
    path = project.find(file.pieces[0].written, file.span)
    try:
        table = project.read_table(path, page)
    except Unreadable as reason:
        raise CompileError(
            "unreadable",
            reason.of(path.name),
            file.span,
        ) from None
    scope.layer.module.files.append(project.name_of(path))
    return table


def _declare(
    builder: InstanceBuilder,
    usual: Kind,
    name: Word | None,
    titles: str,
    row: Row,
    label: Cell | None,
    scope: Scope,
) -> None:
    """Takes from `row` what makes things. The rest is read once the fields are known."""
    first = label or row[0][1]
    stated, whole, each = take(row, "kind"), take(row, "in"), take(row, "for each")
    kind = _kind(stated, usual, scope)
    parents = _parents(whole, scope) if whole else []
    if whole:
        kind = _fitting(builder, parents[0], kind, whole)
    for titled in (cell for heading, cell in row if heading.is_for(titles)):
        warn_of_date(titled, scope)
    title = take_text(row, titles, scope.layer.module.language)
    if not (name or title or stated or whole or each):
        message = Message("spreadsheets.nameless-row", row=first.span.line)
        raise CompileError("sheet-cell", message, first.span, Message("spreadsheets.pass-over-row"))
    made_for = line_in(each, f"{kind.name} for each {each.code}") if each else None
    dimensions = made_for.parse(n.ThingDeclaration).dimensions if made_for else []
    bindings = tuple(dimension.first for dimension in dimensions)
    body = [_copies(copies, scope, bindings)] if (copies := take(row, "copies")) else []
    for form in builder.forms_in(kind):
        if cell := take(row, plain_words(form.opening)):
            texts = [text.strip() for text in cell.code.split("\n")]
            body += [line_in(cell, f"{form.opening} {t}", n) for n, t in enumerate(texts) if t]
    if rules := take(row, "rules"):
        body += steps_in(rules, scope)
    declared = n.ThingDeclaration(
        first=Word(kind.name, first.span), name=name, title=title, dimensions=dimensions
    )
    for parent in parents or (None,):
        for thing in builder.declare(kind, declared, body, scope, parent):
            builder.sheets[thing].cells = row


def _copies(cell: Cell, scope: Scope, each: Tokens) -> Line:
    count = number_in(cell, scope, each)
    if re.fullmatch("-?[0-9]+", count) and not 0 <= int(count) <= limits.MOST_COPIES:
        message = Message(
            "spreadsheets.copies-out-of-range",
            cell=cell_name(cell.span),
            text=cell.text,
            most=limits.MOST_COPIES,
        )
        raise CompileError("range", message, cell.span)
    return line_in(cell, f"copies {count}")


def slug(text: str) -> str:
    """`Fire-eater` is `fire_eater`. A letter alone keeps its case, as in `jetty.B`."""
    name = "_".join(re.findall(_WORD, unicodedata.normalize("NFC", text.casefold())))
    return text if len(text) == 1 else name


def _name(cell: Cell) -> Word:
    name = cell.code if cell.code.isidentifier() else slug(cell.code)
    if not name.isidentifier() or re.sub(rf"{_WORD}|[\s-]", "", cell.code):
        hint = Message("spreadsheets.form-of-name")
        raise cell.mistake(Message("spreadsheets.not-a-name", typed=cell.text), hint)
    return Word(name, cell.span)


def _kind(cell: Cell | None, usual: Kind, scope: Scope) -> Kind:
    if cell is None:
        return usual
    word = _name(cell)
    known = scope.context.names.kind(word.key, scope.layer)
    kind = known or scope.kind(evolve(word, key=word.key.casefold()))
    if not kind.is_a(usual):
        raise cell.mistake(Message("spreadsheets.not-a-kind", typed=cell.text, kind=usual.name))
    return kind


def _parents(cell: Cell, scope: Scope) -> list[Thing]:
    try:
        return things_called(line_in(cell, cell.code).run, scope)
    except CompileError:
        if cell.code == (lower := "_".join(cell.code.casefold().split())):
            raise
        return things_called(line_in(cell, lower).run, scope)


def _fitting(builder: InstanceBuilder, parent: Thing, kind: Kind, cell: Cell) -> Kind:
    """As in a rules file, a wider kind stands for the one such kind that `parent` contains."""
    inner = contained(builder.kinds, parent.kind)
    fitting = [kind] if any(map(kind.is_a, inner)) else [k for k in inner if k.is_a(kind)]
    if len(fitting) != 1:
        raise cell.mistake(
            Message("spreadsheets.cannot-contain", typed=cell.text, kinds=kind.plural_name)
        )
    return fitting[0]
