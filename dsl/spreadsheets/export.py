"""A game's cards as a sheet, in the form that `cards from "…"` reads."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence

from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.types import NumberType, TextType, YesNoType
from rulewright.dsl.resolve.instances import Declared
from rulewright.dsl.source.spans import Span
from rulewright.dsl.spreadsheets.cells import is_risky, unquoted
from rulewright.dsl.spreadsheets.csv_writer import csv_bytes
from rulewright.dsl.spreadsheets.headings import is_ignored, plain_words
from rulewright.dsl.spreadsheets.import_cells import COLUMNS, TEXTS
from rulewright.dsl.spreadsheets.provenance import STAMP
from rulewright.dsl.syntax.formatter import written_out
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Member, Quoted, keys, name_in, shown

_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]{0,9})")
_EVENT_COLUMNS = ("# event card", "# its back", "# its front")

Row = dict[str, str | int]


def cards_as_sheet(game: Compiled, suffix: str, events: Sequence[Sequence[str]] = ()) -> bytes:
    """The cards that the game itself declares or, if it has none, the nearest module that has.

    `events` has the title, back and front of each event card. The rules make those cards, so they
    stand in columns that reading passes over.
    """
    rows = [_row(thing, game) for thing in cards_to_write(game)]
    if not rows:
        raise WrongCall(Message("spreadsheets.no-cards"))
    columns = [*_columns(rows), *(_EVENT_COLUMNS if events else ())]
    rows += (dict(zip(_EVENT_COLUMNS, event, strict=True)) for event in events)
    grid: list[list[str | int]] = [[*columns], *([row.get(c, "") for c in columns] for row in rows)]
    if suffix == ".xlsx":
        return _workbook(grid)
    return csv_bytes(grid, "\t" if suffix == ".tsv" else ",")


def cards_to_write(game: Compiled) -> list[Thing]:
    """The first card of each declaration. A card inside another goes with that one's `rules`."""
    program, card = game.program, game.program.standard["card"]
    cards = [thing for thing in game.declared if thing.kind.is_a(card) and not thing.home.variant]
    homes = {thing.home.module for thing in cards}
    module = next((name for name in reversed(program.modules) if name in homes), None)
    firsts: dict[int, Thing] = {}
    for thing in cards:
        declaration = game.declared[thing].declaration
        if thing.home.module == module and not _is_inside_card(thing, game):
            firsts.setdefault(id(declaration), thing)
    return list(firsts.values())


def _is_inside_card(thing: Thing, game: Compiled) -> bool:
    declared = game.declared.get(thing)
    if declared is None or declared.whole is None:
        return False
    whole = game.declared.get(declared.whole)
    at = declared.declaration.first.span
    in_body = whole is not None and any(_holds(line, at) for line in whole.body)
    is_card = declared.whole.kind.is_a(game.program.standard["card"])
    return in_body and (is_card or _is_inside_card(declared.whole, game))


def _holds(line: Line, at: Span) -> bool:
    return (line.span.file, line.span.line) == (at.file, at.line)


def _columns(rows: list[Row]) -> list[str]:
    """A translation stands beside what it translates."""
    used = dict.fromkeys(["name", "title", *(heading for row in rows for heading in row)])
    stems = [*COLUMNS[:-1], *(_stem(heading) for heading in used if heading != "rules"), "rules"]
    return sorted(used, key=lambda heading: (stems.index(_stem(heading)), len(heading)))


def _stem(heading: str) -> str:
    return re.sub(r" [a-z]{2}(-\w+)*$", "", heading)


def _row(thing: Thing, game: Compiled) -> Row:
    declared, language = game.declared[thing], game.program.modules[thing.home.module].language
    declaration = declared.declaration
    row: Row = {"name": declaration.name.key} if declaration.name else {}
    row["kind"] = thing.kind.name
    if declared.whole:
        row["in"] = declared.whole.name
    if declaration.dimensions:
        row["for each"] = ", ".join(shown(each.run, None) for each in declaration.dimensions)
    rules = []
    if title := declaration.title:
        cells = _text_cells("title", title, language)
        row |= cells or {}
        said = [f'{piece.language or ""} "{piece.written}"'.strip() for piece in title.pieces]
        rules += [] if cells else [" ".join(["title", *said])]
    row |= _form_cells(declared)
    # A line that is said twice, or that begins the thing's own steps, must keep its place.
    firsts = Counter(line.first for line in declared.body)
    steps = [answer.body[0].span for answer in thing.answers if answer.body]
    in_steps = False
    for line in declared.body:
        in_steps |= line.span in steps
        if declared.forms.get(line) in row:
            continue
        repeated = firsts[line.first] > 1 and line.first in (*TEXTS, "gender", "icon", "picture")
        cells = None if in_steps or repeated else _cells(thing, line, language)
        if cells and not any(c in row or (c != "copies" and _is_taken(c)) for c in cells):
            row |= cells
        else:
            rules.append(written_out([line]))
    return row | ({"rules": "\n".join(rules)} if rules else {})


def _is_taken(heading: str) -> bool:
    words = plain_words(_stem(heading))
    return words in COLUMNS or is_ignored(words) or words != _stem(heading).replace("_", " ")


def _form_cells(declared: Declared) -> Row:
    """The lines of one written form share a cell, unless one of them has a block."""
    forms: dict[str, list[Line]] = {}
    for line in declared.body:
        if opening := declared.forms.get(line):
            forms.setdefault(opening, []).append(line)
    cells: Row = {}
    for opening, lines in forms.items():
        texts = [_one_line(line).removeprefix(opening).strip() for line in lines]
        if all(texts) and not any(line.children for line in lines) and not _is_taken(opening):
            cells[opening] = "\n".join(texts)
    return cells


def _one_line(line: Line) -> str:
    return re.sub(r"\n *", " ", written_out([line]))


def _text_cells(heading: str, text: Quoted, language: str) -> Row | None:
    """None if a cell could not hold it as it is."""
    cells: dict[str, str] = {}
    code = language
    for piece in text.pieces:
        code = piece.language or code
        column = heading if code == language else f"{heading} {code}"
        before = f"{cells[column]} " if column in cells else ""
        cells[column] = before + unquoted(piece.written)
    fits = all(value and value == value.strip() for value in cells.values())
    return {**cells} if fits else None


def _cells(thing: Thing, line: Line, language: str) -> Row | None:
    """What `line` says, if it has columns of its own."""
    fields = {field.name: field for field in thing.kind.all_fields()}
    words, last = keys(line.run), line.run[-1]
    headings = {answer.event.heading.words for answer in thing.answers if answer.event.heading}
    if keys(line.head) in headings and line.body:
        return {" ".join(keys(line.head)): written_out(line.body)}
    if line.children or isinstance(line.run[0], Member):
        return None
    first, field = words[0], fields.get(words[0])
    flag = fields.get(" ".join(words[first == "not" :]))
    if flag and isinstance(flag.type, YesNoType) and not (flag.deferred or flag.axis):
        return {flag.name: "no" if first == "not" else "yes"}
    if isinstance(field.type, TextType) if field else first in TEXTS:
        plain = isinstance(last, Quoted) and words[1:-1] in ((), (":",), ("=",))
        return _text_cells(first, last, language) if plain and isinstance(last, Quoted) else None
    value = re.sub(r"^\w+\s*[:=]?\s*", "", _one_line(line))
    if field is None and first == "gender" and len(words) == 3 and len(words[1]) == 2:
        return {f"gender {words[1]}": words[2]}
    if field is None and first in ("icon", "picture"):
        file = unquoted(last.pieces[0].written) if isinstance(last, Quoted) else ""
        return {first: file or value} if file or name_in((last,)) else None
    if field and isinstance(field.type, YesNoType) and not (field.deferred or field.axis):
        return None
    is_number = field is None or isinstance(field.type, NumberType)
    if (field is None and first != "copies") or re.fullmatch(r"\d+ ?[-/] ?\d+|.*\".*", value):
        return None
    return {first: int(value) if is_number and _WHOLE.fullmatch(value) else value}


def _workbook(grid: list[list[str | int]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Cards", "A2"
    wrapped, bold = Alignment(vertical="top", wrap_text=True), Font(bold=True)
    for number, values in enumerate(grid, 1):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(number, column)
            cell.alignment = wrapped
            if number == 1:
                cell.font = bold
            if isinstance(value, int):
                cell.value = value
            elif value:
                # Its type keeps it text. Only an apostrophe of its own needs another.
                text = f"'{value}" if value[0] == "'" and is_risky(value) else value
                # In this format `_x000D_` stands for a character, unless its `_` is escaped.
                text = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)
                cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", text)
                cell.data_type, cell.number_format, cell.quotePrefix = "s", "@", is_risky(value)
    for column, cells in enumerate(zip(*grid, strict=True), 1):
        longest = max(len(line) for value in cells for line in str(value).split("\n"))
        sheet.column_dimensions[get_column_letter(column)].width = min(longest + 2, 60)
    book.properties.created = book.properties.modified = STAMP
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
