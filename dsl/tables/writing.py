"""A game's cards as a sheet, in the form that `cards from "…"` reads."""

import csv
import datetime
import io
import re
import zipfile

from rulewright.dsl.checking.things import Declared
from rulewright.dsl.compiling import Compiled
from rulewright.dsl.formatting import written_out
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.types import YES_NO, TextType, YesNoType
from rulewright.dsl.source import Span
from rulewright.dsl.syntax.lines import Line
from rulewright.dsl.syntax.tree import Quoted, keys, shown
from rulewright.dsl.tables.cells import is_risky, unquoted

FORMATS = (".csv", ".tsv", ".xlsx")

_FIRST = ("name", "kind", "in", "for each", "copies")
_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,9})")

Row = dict[str, str | int]


def cards_as_sheet(game: Compiled, suffix: str) -> bytes:
    """The cards that the game itself declares or, if it has none, the nearest module that has."""
    rows = _rows(game)
    columns = list(dict.fromkeys(heading for row in rows for heading in row))
    # A translation stands beside what it translates.
    firsts = [column.split()[0] for column in columns]
    columns.sort(
        key=lambda c: (
            c not in _FIRST,
            c == "rules",
            c.split()[0] != "title",
            firsts.index(c.split()[0]),
        )
    )
    columns = columns if {"name", "title"} & set(columns) else ["name", *columns]
    grid: list[list[str | int]] = [[*columns]]
    grid += [[_guarded(row.get(heading, "")) for heading in columns] for row in rows]
    if suffix == ".xlsx":
        return _workbook(grid)
    text = io.StringIO()
    csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",").writerows(grid)
    # Without the mark, Excel takes the file for Windows-1252.
    return text.getvalue().encode("utf-8-sig")


def _guarded(value: str | int) -> str | int:
    return f"'{value}" if isinstance(value, str) and is_risky(value) else value


def _rows(game: Compiled) -> list[Row]:
    program, card = game.program, game.program.standard["card"]
    cards = [thing for thing in game.declared if thing.kind.is_a(card) and not thing.home.variant]
    homes = {thing.home.module for thing in cards}
    module = next((name for name in reversed(program.modules) if name in homes), program.root.name)
    firsts: dict[int, Thing] = {}
    for thing in cards:
        whole = thing.parent if not game.declared[thing].declaration.rest else None
        if thing.home.module == module and not (whole and whole.original not in (None, whole)):
            firsts.setdefault(id(game.declared[thing].declaration), thing)
    own_rows = {game.declared[thing].declaration.word.span for thing in firsts.values()}
    rows = []
    for thing in firsts.values():
        declared = game.declared[thing]
        body = [line for line in declared.body if not _declares(line, own_rows)]
        rows.append(_row(thing, declared, body, program.modules[module].language))
    return rows


def _declares(line: Line, starts: set[Span]) -> bool:
    at = line.span
    return not line.written.cell and any((s.file, s.line) == (at.file, at.line) for s in starts)


def _row(thing: Thing, declared: Declared, body: list[Line], language: str) -> Row:
    declaration = declared.declaration
    row: Row = {"name": declaration.name.key} if declaration.name else {}
    row["kind"] = thing.kind.name
    if declaration.rest:
        row["for each"] = shown(declaration.rest, longest=None)
    elif thing.parent:
        row["in"] = thing.parent.name
    _put_text(row, "title", declaration.title, language)
    rules = [line for line in body if not _put(row, thing, line, language)]
    if rules:
        row["rules"] = written_out(rules)
    return row


def _put_text(row: Row, heading: str, text: Quoted | None, language: str) -> None:
    code = language
    for piece in text.pieces if text else ():
        code = piece.language or code
        column = heading if code == language else f"{heading} {code}"
        before = f"{row[column]} " if column in row else ""
        row[column] = before + unquoted(piece.written)


def _put(row: Row, thing: Thing, line: Line, language: str) -> bool:
    """Whether `line` has a column of its own."""
    fields = {field.name: field for field in thing.kind.all_fields()}
    words, last = keys(line.run), line.run[-1]
    said = " ".join(words[words[0] == "not" :])
    headings = {a.event.heading.words for a in thing.answers if a.event.heading}
    if keys(line.head) in headings and line.body:
        column, value = " ".join(keys(line.head)), written_out(line.body)
    elif line.children or words[0] in row:
        return False
    elif said in fields and isinstance(fields[said].type, YesNoType):
        column, value = said, "no" if words[0] == "not" else "yes"
    elif isinstance(last, Quoted) and words[1:-1] in ((), (":",)) and _is_text(words[0], fields):
        _put_text(row, words[0], last, language)
        return True
    elif words[0] in ("copies", *fields) and not _is_text(words[0], fields):
        if words[0] in fields and fields[words[0]].type == YES_NO and not fields[words[0]].deferred:
            return False
        column = words[0]
        value = re.sub(r"^\w+\s*[:=]?\s*", "", written_out([line])).replace("\n", " ")
    else:
        return False
    if column in row or column in ("name", "kind", "in", "title", "rules", "note", "notes"):
        return False
    row[column] = int(value) if _WHOLE.fullmatch(value) else value
    return True


def _is_text(name: str, fields: dict[str, Field]) -> bool:
    if name in fields:
        return isinstance(fields[name].type, TextType)
    return name in ("plural", "back", "text")


def _workbook(grid: list[list[str | int]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Cards", "A2"
    for number, values in enumerate(grid, 1):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(number, column)
            if isinstance(value, str):
                value, cell.number_format = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value), "@"
            cell.value = value if value != "" else None
            cell.alignment, cell.font = (
                Alignment(vertical="top", wrap_text=True),
                Font(bold=number == 1),
            )
    for column, cells in enumerate(zip(*grid, strict=True), 1):
        longest = max(len(line) for value in cells for line in str(value).split("\n"))
        sheet.column_dimensions[get_column_letter(column)].width = min(longest + 2, 60)
    book.properties.created = book.properties.modified = datetime.datetime(2000, 1, 1)
    saved = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(saved, "w")).save()
    return _undated(saved)


def _undated(saved: io.BytesIO) -> bytes:
    """So that the same cards give the same bytes."""
    result = io.BytesIO()
    with zipfile.ZipFile(saved) as dated, zipfile.ZipFile(result, "w") as archive:
        for name in dated.namelist():
            archive.writestr(zipfile.ZipInfo(name), dated.read(name), zipfile.ZIP_DEFLATED)
    return result.getvalue()
