"""`cards from "deck.csv"`: each row becomes the lines that would declare its thing."""

from attrs import evolve

from rulewright.dsl.checking.kinds import contained
from rulewright.dsl.checking.placing import Placed
from rulewright.dsl.checking.things import Workshop, things_called
from rulewright.dsl.diagnostics import Mistake
from rulewright.dsl.matching.fitting import below
from rulewright.dsl.matching.misses import Miss
from rulewright.dsl.matching.scope import Scope
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.reading.decoding import Unreadable
from rulewright.dsl.syntax.tree import Declaration, Quoted, Word
from rulewright.dsl.tables.cells import Cell
from rulewright.dsl.tables.columns import Row, line_in, lines_in, take, take_text
from rulewright.dsl.tables.grids import Table, plain_words


def read_sheet(shop: Workshop, placed: Placed) -> None:
    scope, draft = placed.scope, shop.draft
    kind = scope.kind(placed.declared.word)
    try:
        table = _open(placed)
    except Mistake:
        draft.incomplete = True
        raise
    for row in table.rows:
        with draft.attempt():
            name = next((cell.text for heading, cell in row if heading.words == "name"), "")
            try:
                _declare(shop, kind, list(row), scope)
            except (Mistake, Miss):
                draft.spoil(*name.split()[:1])
                raise


def _open(placed: Placed) -> Table:
    match placed.declared.rest:
        case (Quoted() as file,):
            page = None
        case (Quoted() as file, word, Quoted() as named) if word.key == "sheet":
            page = named.pieces[0].written
        case _:
            hint = 'write it as: cards from "deck.csv", or: cards from "deck.xlsx" sheet "Name"'
            raise Mistake("syntax", "this does not name a sheet", placed.line.span, hint)
    project = placed.scope.draft.project
    path = project.find(file.pieces[0].written, file.span)
    try:
        table = project.read_table(path, page)
    except Unreadable as reason:
        raise Mistake("unreadable", f"`{path.name}` {reason}", file.span) from None
    placed.scope.layer.module.files.append(project.name_of(path))
    return table


def _declare(shop: Workshop, usual: Kind, row: Row, scope: Scope) -> None:
    first = row[0][1]
    kind = _kind(take(row, "kind"), usual, scope)
    name, whole = take(row, "name"), take(row, "in")
    parent = _parent(whole, scope) if whole else None
    if whole and parent:
        kind = _fitting(shop, parent, kind, whole)
    title = take_text(row, "title", scope.layer.module.language)
    each = take(row, "for each")
    body = []
    if copies := take(row, "copies"):
        body.append(line_in(copies, f"copies {copies.as_number()}"))
    inner = [lower for upper in contained(shop.kinds, kind) for lower in (upper, *below(upper))]
    for form in (form for lower in inner for form in shop.kinds[lower].forms):
        words = " ".join(form.shape[: (*form.shape, "").index("")])
        if cell := take(row, plain_words(words)):
            body += [line_in(cell, f"{words} {text}") for text in cell.code.split("\n") if text]
    if rules := take(row, "rules"):
        body += lines_in(rules)
    declared = Declaration(
        "thing",
        Word(kind.name, first.span),
        _name(name) if name else None,
        title,
        line_in(each, each.code).run if each else (),
    )
    for thing in shop.declare(kind, declared, body, scope, parent):
        shop.sheets[thing].cells = row


def _name(cell: Cell) -> Word:
    name = "_".join(cell.code.replace("-", " ").split())
    if not name.isidentifier():
        hint = (
            "a name is letters, digits and `_`, with a letter first; other text goes under `title`"
        )
        raise cell.mistake(f"has `{cell.text}`, which cannot be a name", hint)
    return Word(name, cell.span)


def _kind(cell: Cell | None, usual: Kind, scope: Scope) -> Kind:
    if cell is None:
        return usual
    word = _name(cell)
    known = scope.draft.names.kind(word.key, scope.layer)
    kind = known or scope.kind(evolve(word, key=word.key.casefold()))
    if not kind.is_a(usual):
        raise cell.mistake(f"has `{cell.text}`, which is not a kind of {usual.name}")
    return kind


def _parent(cell: Cell, scope: Scope) -> Thing:
    try:
        return things_called(line_in(cell, cell.code).run, scope)[0]
    except Mistake:
        if cell.code == (lower := "_".join(cell.code.casefold().split())):
            raise
        return things_called(line_in(cell, lower).run, scope)[0]


def _fitting(shop: Workshop, parent: Thing, kind: Kind, cell: Cell) -> Kind:
    """As in a rules file, a wider kind stands for the one such kind that `parent` contains."""
    inner = contained(shop.kinds, parent.kind)
    fitting = [kind] if any(map(kind.is_a, inner)) else [k for k in inner if k.is_a(kind)]
    if len(fitting) != 1:
        raise cell.mistake(f"has `{cell.text}`, which contains no {kind.plural_name}")
    return fitting[0]
