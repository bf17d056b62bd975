"""Starts a game from a spreadsheet of cards, so that its deck can be printed at once."""

import os
import re
from contextlib import suppress
from pathlib import Path

from rulewright.compiler.errors import RulesError, without_error
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.scaffold.sheet_columns import are_pictures, cells_under, kind_lines
from rulewright.compiler.scaffold.tidy_sheet import needs_tidying, tidied, valueless
from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall, compile_game
from rulewright.dsl.source.encoding import Unreadable
from rulewright.dsl.source.project import read_bytes
from rulewright.dsl.spreadsheets.cells import quoted
from rulewright.dsl.spreadsheets.csv_reader import separated_grid
from rulewright.dsl.spreadsheets.headings import Grid, Table, table_of
from rulewright.dsl.value_classes import evolve, frozen

_KIND = "deck_card"
_SIZES = ("", "tarot", "100 by 150")
"""The cards are of the first of these on which all their text fits."""
_BOLD = re.compile(r"\*\*\S.*\*\*|(?<![\w*])\*[^\W\d][^*]*\*(?![\w*])")
_WORDS = {
    "en": ("Card", "Deck", "Hand", "Each column of the sheet is a field.", "Write the game here."),
    "fr": (
        "Carte",
        "Pioche",
        "Main",
        "Chaque colonne du tableau est un champ.",
        "Écrivez le jeu ici.",
    ),
}


@frozen
class FromSheet:
    """These are the files of a new game by name, with what its sheet is warned of."""

    files: dict[str, str | bytes]
    warnings: tuple[Diagnostic, ...]


def files_from_sheet(file: Path, sheet: Path, title: str, language: str) -> FromSheet:
    """The game `file` and all that it reads. `title` is as it is written, in its quotes.

    The sheet is copied as it is. Only if the game cannot read it so, as when a text has braces or
    a column has no heading, does it get a tidied copy as CSV. Raises `RulesError` for a cell that
    cannot be read even then, such as a quantity that is no number.
    """
    try:
        data = read_bytes(sheet, limits.LARGEST_WORKBOOK)
        grid = _grid(data, sheet)
    except Unreadable as reason:
        raise WrongCall(reason.of(sheet.name)) from None
    if len(grid) < 2:
        raise WrongCall(Message("real_sheets.no-cards", name=sheet.name))
    is_beside = sheet.parent.resolve() == file.parent.resolve()
    draft, table = _Draft(sheet.with_name(f"{file.stem}.trial.rules"), title, language), None
    with suppress(CompileError):
        table = table_of(grid, sheet.name)
        if not needs_tidying(grid) and draft.compiled(table, sheet.name).ok:
            copies = {} if is_beside else {sheet.name: data, **_pictures(table, sheet)}
            return FromSheet({file.name: draft.fitted(table, sheet.name), **copies}, table.warnings)
    name, copy = f"{file.stem}-cards.csv", tidied(grid, draft.words[0])
    tidy, text = table_of(separated_grid(copy.data, name), name), copy.data.decode("utf-8-sig")
    if not (trial := draft.compiled(tidy, name, copy=text)).ok:
        # The designer's own cells are the ones to point at, since the copy is not written.
        own = draft.compiled(table, sheet.name) if table else trial
        rows = {d.span.line + copy.skipped for d in trial.diagnostics if d.severity == "error"}
        without_error(evolve(own, diagnostics=_in_rows(own.diagnostics, rows)))
        without_error(trial)
    told = (table or tidy).warnings
    repeated = _in_rows(told, {found.span.line for found in copy.left_out})
    warnings = (*(w for w in told if w not in repeated), *copy.left_out, *valueless(grid))
    pictures = {} if is_beside else _pictures(tidy, sheet)
    rules = draft.fitted(tidy, name, text)
    return FromSheet({file.name: rules, name: copy.data, **pictures}, warnings)


def _in_rows(found: tuple[Diagnostic, ...], rows: set[int]) -> tuple[Diagnostic, ...]:
    return tuple(one for one in found if one.span.line in rows)


def _grid(data: bytes, sheet: Path) -> Grid:
    if sheet.suffix.lower() not in (".xlsx", ".xlsm"):
        return separated_grid(data, sheet.name)
    from rulewright.dsl.spreadsheets.xlsx_reader import workbook_grid

    return workbook_grid(data, sheet.name, None, or_first=True)


@frozen
class _Draft:
    """A draft is the game's file as if it stood at `path`, beside the sheet. Nothing is written."""

    path: Path
    title: str
    language: str

    @property
    def words(self) -> tuple[str, ...]:
        return _WORDS.get(self.language.partition("-")[0], _WORDS["en"])

    def text(self, table: Table, name: str, size: str = "") -> str:
        card, deck, hand, fields, game = self.words
        has_marks = any(_BOLD.search(cell.text) for row in table.rows for _, cell in row)
        lines = [f"game {self.title}" + ":\n    print markup" * has_marks]
        lines += [f"language {self.language}"] * (self.language != "en")
        lines += ["", f"# {fields}", f'kind {_KIND} is a card "{card}":']
        body = [*kind_lines(table), *[f"print card size {size}"] * bool(size)]
        lines += [f"    {line}" for line in body or ["story: text"]]
        lines += ["", f"{_KIND}s from {quoted(name)}", ""]
        lines += [f'zone draw_pile "{deck}": {_KIND}s, shuffled', f"    starts with {_KIND}s"]
        lines += [f'zone own_hand "{hand}": {_KIND}s', "", f"# {game}", "play:"]
        return "\n".join([*lines, "    draw from draw_pile to own_hand", "    player_1 wins", ""])

    def compiled(self, table: Table, name: str, size: str = "", copy: str = "") -> Compiled:
        """`copy` is the text of the sheet `name`, if that is no file yet."""
        unsaved = {self.path.resolve().with_name(name): copy} if copy else {}
        return compile_game(self.path, unsaved={self.path: self.text(table, name, size), **unsaved})

    def fitted(self, table: Table, name: str, copy: str = "") -> str:
        """Any other fault is left for `check` and `print`, which can point at the game's files."""
        for size in _SIZES:
            try:
                Deck(self.compiled(table, name, size, copy)).require_fit()
            except RulesError:
                continue
            except (CompileError, WrongCall):
                pass
            return self.text(table, name, size)
        return self.text(table, name)


def _pictures(table: Table, sheet: Path) -> dict[str, bytes]:
    """Those that it names, if they lie in its folder or below."""
    columns = (cells_under(table, each) for each in table.headings if each.words == "picture")
    home, found = sheet.parent.resolve(), {}
    for cell in (cell for cells in columns if are_pictures(cells) for cell in cells):
        with suppress(OSError, ValueError):
            file = (home / cell.text.replace("\\", "/")).resolve()
            if file.is_relative_to(home) and os.path.isfile(file):
                found[file.relative_to(home).as_posix()] = read_bytes(file, limits.LARGEST_PICTURE)
    return found
