"""Other numbers of players: one table of the figures that change, then whatever else does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from rulewright.compiler.print.sheets.diff import Unit, changes, units
from rulewright.compiler.print.sheets.document import (
    Block,
    Document,
    Entry,
    Paragraph,
    Steps,
    Table,
)
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.print.sheets.rulebook import rulebook
from rulewright.compiler.print.sheets.setups import recompiled
from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.wording.interpolation import fixed, listed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import Runs, edited, merged, plain, stacked
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import evolve

_T = TypeVar("_T")
_FIGURE = re.compile(r"\d+")
_LONGEST_LABEL = 120


def player_counts(game: Compiled, writer: Writer, base: Document, theme: Theme) -> Iterator[Block]:
    program, own = writer.program, len(writer.program.players)
    sheets, programs = {own: units(base)}, {own: program}
    for count in program.player_counts:
        if count != own and (other := recompiled(game, evolve(program.setup, players=count))):
            sheets[count] = units(rulebook(Writer(Localizer(other, writer.localizer.code)), theme))
            programs[count] = other
    counts = sorted(sheets)
    figures = _Figures(writer, counts.index(own))
    for key in list(sheets[own]):
        if all(key in sheet for sheet in sheets.values()):
            found = [sheets[count][key] for count in counts]
            for count, unit in zip(counts, figures.taken_from(found), strict=True):
                sheets[count][key] = unit
    groups: list[tuple[list[int], list[Block]]] = []
    for count in counts:
        blocks = changes(writer, sheets[own], sheets[count])
        if groups and groups[-1][1] == blocks:
            groups[-1][0].append(count)
        elif blocks:
            groups.append(([count], blocks))
    has_figures = bool(figures.cells or figures.sentences)
    if groups or has_figures:
        yield Paragraph(words(writer, "counts.about", n=own))
    if has_figures:
        head = (words(writer, "counts.head"), *((str(count),) for count in counts))
        yield Table(head, tuple(figures.rows(_titles(writer, [programs[n] for n in counts]))))
    for alike, blocks in groups:
        said = fixed(listed(writer.localizer.language, [(str(n),) for n in alike], "or"))
        title = words(writer, "counts.with", x=said, n=alike[-1])
        yield Entry(title, f"players-{alike[0]}", tuple(blocks), "section")


def _titles(writer: Writer, programs: list[Program]) -> dict[tuple[Runs, ...], list[Runs]]:
    """The title of a setting for each time that it is printed, by its value in each program."""
    values = [{setting.span: setting.value for setting in each.settings} for each in programs]
    found: dict[tuple[Runs, ...], list[Runs]] = {}
    for part in writer.printed_parts:
        if isinstance(part, x.SettingValue) and part.setting.title:
            figures = tuple((str(each.get(part.setting.span)),) for each in values)
            found.setdefault(figures, []).append(writer.localizer.runs(part.setting))
    return found


class _Figures:
    """Takes each part of the sheet as it is for each number of players. Where only a figure
    differs it adds a row, and gives the part back as the reader has it."""

    def __init__(self, writer: Writer, own: int) -> None:
        self.writer, self.own = writer, own
        self.cells: dict[tuple[Runs, ...], None] = {}
        self.sentences: dict[tuple[Runs, ...], dict[Runs, None]] = {}

    def rows(self, titles: Mapping[tuple[Runs, ...], list[Runs]]) -> Iterator[tuple[Runs, ...]]:
        """Sentences that have the same figures share a row. If each has them from a setting with a
        title, that names the row."""
        yield from self.cells
        for figures, labels in self.sentences.items():
            named = titles.get(figures, [])
            yield (stacked(dict.fromkeys(named) if len(named) >= len(labels) else labels), *figures)

    def taken_from(self, found: Sequence[Unit]) -> list[Unit]:
        if any(len(unit.blocks) != len(found[0].blocks) or unit.runs_on for unit in found):
            return list(found)
        blocks = [self._block(same) for same in _across([unit.blocks for unit in found])]
        return [evolve(u, blocks=tuple(b[n] for b in blocks)) for n, u in enumerate(found)]

    def _block(self, same: Sequence[Block]) -> Sequence[Block]:
        paragraphs = [block for block in same if isinstance(block, Paragraph)]
        steps = [block for block in same if isinstance(block, Steps)]
        tables = [block for block in same if isinstance(block, Table)]
        if len(paragraphs) == len(same) and self._sentence([p.runs for p in paragraphs]):
            return [same[self.own]] * len(same)
        if len(steps) == len(same):
            lines = self._lines([block.lines for block in steps])
            return [evolve(block, lines=own) for block, own in zip(steps, lines, strict=True)]
        if len(tables) == len(same) and len({len(table.rows) for table in tables}) == 1:
            rows = [self._row(tables[0].head, row) for row in _across([t.rows for t in tables])]
            return [evolve(t, rows=tuple(row[n] for row in rows)) for n, t in enumerate(tables)]
        return same

    def _lines(self, lists: Sequence[tuple[Line, ...]]) -> Sequence[tuple[Line, ...]]:
        """A line is matched by its words, since one number of players may have a step more."""
        results = [list(lines) for lines in lists]
        for line in lists[self.own]:
            shapes = [[_shape(other.runs) for other in lines] for lines in lists]
            if any(each.count(_shape(line.runs)) != 1 for each in shapes):
                continue
            places = [each.index(_shape(line.runs)) for each in shapes]
            same = [lines[place] for lines, place in zip(lists, places, strict=True)]
            tabled = self._sentence([each.runs for each in same])
            children = self._lines([each.children for each in same])
            for result, place, each, own in zip(results, places, same, children, strict=True):
                result[place] = evolve(each, runs=line.runs if tabled else each.runs, children=own)
        return [tuple(result) for result in results]

    def _sentence(self, same: Sequence[Runs]) -> bool:
        """Whether one figure is all that differs."""
        if len({_shape(runs) for runs in same}) > 1 or len(plain(same[0])) > _LONGEST_LABEL:
            return False
        columns = _across([_FIGURE.findall(plain(runs)) for runs in same])
        changing = [place for place, column in enumerate(columns) if len(set(column)) > 1]
        if len(changing) != 1:
            return False
        places = iter(range(len(columns)))

        def lettered(text: str) -> str:
            return _FIGURE.sub(lambda found: "X" if next(places) in changing else found[0], text)

        largest = max(same, key=lambda runs: int(_FIGURE.findall(plain(runs))[changing[0]]))
        label = merged(edited(run, lettered) for run in largest)
        figures = tuple((figure,) for figure in columns[changing[0]])
        self.sentences.setdefault(figures, {})[label] = None
        return True

    def _row(
        self, head: tuple[Runs, ...], same: Sequence[tuple[Runs, ...]]
    ) -> Sequence[tuple[Runs, ...]]:
        own, columns = same[self.own], _across(same)
        changing = [place for place, column in enumerate(columns) if len(set(column)) > 1]
        if not changing or not all(plain(c).isdigit() for p in changing for c in columns[p]):
            return same
        for place in changing:
            label = own[-1] if place == 0 else own[0]
            if head:
                label = words(self.writer, "stat", label=fixed(label), value=plain(head[place]))
            self.cells[label, *columns[place]] = None
        return [own] * len(same)


def _across(rows: Sequence[Sequence[_T]]) -> list[tuple[_T, ...]]:
    return list(zip(*rows, strict=False))


def _shape(runs: Runs) -> str:
    """Without its figures, and the plurals that follow from them."""
    return re.sub(r"\d+|s\b", lambda found: "#" * found[0].isdigit(), plain(runs))
