"""From the cells of a sheet to its headings and its rows of things."""

import re
from collections.abc import Callable, Iterator

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.source.encoding import Unreadable
from rulewright.dsl.source.spans import Span, cell_name
from rulewright.dsl.spreadsheets.cells import Cell
from rulewright.dsl.spreadsheets.stray_rows import stray_rows
from rulewright.dsl.value_classes import frozen

Grid = list[list[Cell]]
"""Only the cells that have something in them, and only the rows that have such cells."""

MOST_TITLE_ROWS = 50

_ALSO_CALLED = {
    "nom": "name", "titre": "title", "exemplaires": "copies", "règles": "rules", "texte": "text",
    "icône": "icon", "image": "picture", "dos": "back", "pluriel": "plural",
}  # fmt: skip
_USUALLY = {
    "title": "card name|card title|cardname|card|carte|nom de (la )?carte|nom carte|item name",
    "copies": r"(qty|qté|qte|quantity|quantit[ée]|count|amount|nombre|nb|copy)\.?( in deck)?"
    r"|(number|no\.?|nb|nombre) (of |de |d')?(copies|cards|exemplaires|cartes)|card count"
    r"|anzahl|cantidad|copias|quantit[àa]|quantidade|aantal",
}
"""What people also call these columns. Such a heading may be a field's, which then comes first."""
_LANGUAGES = {"english": "en", "anglais": "en", "french": "fr", "français": "fr"}
_CODE = rf"[a-z]{{2}}(?:[-_][a-z0-9]{{2,4}})?|{'|'.join(_LANGUAGES)}"
_TRANSLATED = re.compile(rf"(.+?)(?: ?[(\[]({_CODE})[)\]]|[ _.:-]+({_CODE}))")
_IGNORED = (
    "note",
    "notes",
    "comment",
    "comments",
    "commentaire",
    "commentaires",
    "remark",
    "remarks",
    "remarque",
    "remarques",
)
_COMMENT = re.compile(r"#(?![A-Z]{3}|N/A|#)")
_TOTALS = ("total", "totals", "totaux", "sum", "somme")


@frozen
class Heading:
    """`words` are in lower case. `translates` is another reading: other words, and a language."""

    cell: Cell
    words: str
    translates: tuple[str, str] | None

    def is_for(self, words: str) -> bool:
        return words == self.words or (self.translates is not None and words == self.translates[0])


Row = list[tuple[Heading, Cell]]


@frozen
class Table:
    headings: list[Heading]
    rows: list[Row]
    warnings: tuple[Diagnostic, ...] = ()


def plain_words(text: str) -> str:
    words = " ".join(text.replace("_", " ").replace("’", "'").casefold().split()).rstrip(" :*")
    return _ALSO_CALLED.get(words, words)


def heading_of(cell: Cell) -> Heading:
    found = _TRANSLATED.fullmatch(" ".join(cell.text.casefold().split())[:200])
    language = (found[2] or found[3]) if found else ""
    translates = (plain_words(found[1]), _LANGUAGES.get(language, language)) if found else None
    return Heading(cell, plain_words(cell.text), translates)


def usual_meaning(heading: Heading) -> str:
    """`title` or `copies`, for a heading such as `Card Name` or `Qty`; or else its own words."""
    meant = (words for words, others in _USUALLY.items() if re.fullmatch(others, heading.words))
    return next(meant, heading.words)


def header_row(grid: Grid) -> int | None:
    """The widest row that says where the names or the titles are. Rows above it are a caption."""
    rows = [[heading_of(c) for c in row if len(c.text) < 40] for row in grid[:MOST_TITLE_ROWS]]
    named = [at for at, row in enumerate(rows) if any(map(_is_label, row))]
    usual = [at for at, row in enumerate(rows) if "title" in map(usual_meaning, row)]
    return max(named or usual, key=lambda place: len(grid[place]), default=None)


def _is_label(heading: Heading) -> bool:
    return heading.is_for("name") or heading.is_for("title")


def with_usual_meanings(table: Table, is_a_field: Callable[[str], bool]) -> Table:
    """Reads a heading by its usual meaning, where the sheet has no column of that very name."""
    has = {"title": any(map(_is_label, table.headings))}
    has["copies"] = any(heading.words == "copies" for heading in table.headings)
    meant: dict[Heading, Heading] = {}
    for heading in table.headings:
        words = usual_meaning(heading)
        if not has.get(words, True) and (words == "title" or not is_a_field(heading.words)):
            meant[heading], has[words] = Heading(heading.cell, words, None), True
    rows = [[(meant.get(heading, heading), cell) for heading, cell in row] for row in table.rows]
    return (
        Table([meant.get(one, one) for one in table.headings], rows, table.warnings)
        if meant
        else table
    )


def table_of(grid: Grid, file: str) -> Table:
    first = header_row(grid)
    if first is None:
        hint = Message("spreadsheets.add-headings")
        raise CompileError(
            "sheet-heading", Message("spreadsheets.no-headings"), Span(file, 1, 1, 2), hint
        )
    headings = _headings(grid[first])
    header = [cell.text.casefold() for cell in grid[first]]
    labels = {at for at, one in headings.items() if _is_label(one) or usual_meaning(one) == "title"}
    body, dropped = list[list[Cell]](), list[list[Cell]]()
    for row in grid[first + 1 :]:
        is_left_out = _COMMENT.match(row[0].text) and row[0].span.column <= min(headings)
        if is_left_out or any(cell.is_struck and cell.span.column in labels for cell in row):
            dropped.append(row)
        elif [cell.text.casefold() for cell in row] != header:
            body += filter(None, [[cell for cell in row if not cell.is_struck]])
    if body and _is_totals(body[-1], body[:-1]):
        body.pop()
    # A column of tick boxes goes on below the last thing.
    read = ((row, list(_headed(row, headings))) for row in body)
    kept = [(row, cells) for row, cells in read if not all(c.is_unticked for _, c in cells)]
    warnings = stray_rows(grid[first], [row for row, _ in kept], dropped)
    return Table([*headings.values()], [cells for _, cells in kept], tuple(warnings))


def _headings(cells: list[Cell]) -> dict[int, Heading]:
    headings: dict[int, Heading] = {}
    for heading in map(heading_of, cells):
        for other in headings.values():
            if other.words == heading.words and not is_ignored(heading.words):
                related = [Related(other.cell.span, Message("spreadsheets.first-is-here"))]
                message = Message("spreadsheets.heading-twice", typed=heading.cell.text)
                hint = Message("spreadsheets.form-of-translation")
                raise CompileError(
                    "sheet-heading", message, heading.cell.span, hint, related=related
                )
        headings[heading.cell.span.column] = heading
    return headings


def is_ignored(heading: str) -> bool:
    return heading in _IGNORED or heading.startswith("#")


def _is_totals(row: list[Cell], above: Grid) -> bool:
    """A last row that is called so, and has the sum of some column."""
    if plain_words(row[0].text) not in _TOTALS:
        return False
    sums: dict[int, int] = {}
    for cell in (cell for other in above for cell in other):
        if cell.text.isdecimal() and len(cell.text) < 10:
            sums[cell.span.column] = sums.get(cell.span.column, 0) + int(cell.text)
    return len(row) == 1 or any(c.text == str(sums.get(c.span.column)) for c in row[1:])


def _headed(cells: list[Cell], headings: dict[int, Heading]) -> Iterator[tuple[Heading, Cell]]:
    for cell in cells:
        heading = headings.get(cell.span.column)
        if heading is None and cell.span.column < min(headings) and cell.text.isdecimal():
            continue  # Some programs number the rows.
        if heading is None:
            hint = Message("spreadsheets.add-heading")
            message = Message("spreadsheets.no-heading", cell=cell_name(cell.span))
            raise CompileError("sheet-heading", message, cell.span, hint)
        if len(cell.text) > limits.LONGEST_LINE:
            message = Message(
                "spreadsheets.cell-too-long", cell=cell_name(cell.span), most=limits.LONGEST_LINE
            )
            raise CompileError("limit", message, cell.span)
        if not is_ignored(heading.words):
            yield heading, cell


def check_size(rows: int, columns: int, cells: int) -> None:
    if rows > limits.MOST_ROWS:
        raise Unreadable(Message("spreadsheets.too-many-rows", most=limits.MOST_ROWS))
    if columns > limits.MOST_COLUMNS:
        raise Unreadable(Message("spreadsheets.too-many-columns", most=limits.MOST_COLUMNS))
    if cells > limits.MOST_FILLED:
        raise Unreadable(Message("spreadsheets.too-many-cells", most=limits.MOST_FILLED))
