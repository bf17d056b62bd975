"""Draws the table as lines of text."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rulewright.compiler.play.table import Item, Reading, Row, Table, Viewer
from rulewright.compiler.play.table_layout import Piece
from rulewright.compiler.play.text_board import Marks, drawn_board
from rulewright.compiler.play.text_map import TileText
from rulewright.compiler.play.tile_map import plots_of, standing_on
from rulewright.compiler.play.visibility import back_of, redacted
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import capitalised, plain
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Board, Kind, Thing
from rulewright.dsl.program.tiles import Tiling
from rulewright.dsl.program.types import YesNoType
from rulewright.dsl.value_classes import evolve

SEAT_SYMBOLS = "XOAVHZ"
_MOST_TILES = 8
_WIDTH = 78


def seat_symbol(player: Piece, seat: int) -> str:
    return player.look.symbol or (
        SEAT_SYMBOLS[seat - 1] if seat <= len(SEAT_SYMBOLS) else str(seat)
    )


def heading_of(localizer: Localizer, about: Thing | Kind, count: int = 2) -> str:
    """A zone stands under its owner's name, which its heading need not repeat."""
    if isinstance(about, Kind):
        name = localizer.name(about)
        return plain(capitalised(name.many if name.many and count > 1 else name.plain))
    if about.parent and about.kind.holding:
        return localizer.text(about.title or about.kind)
    return localizer.text(about)


def changes(before: list[str], now: list[str]) -> list[str]:
    """The parts of a table that are new, each with the lines that are indented under it."""
    earlier = _parts(before)
    return [line for part in _parts(now) if part not in earlier for line in part]


def _parts(lines: list[str]) -> list[list[str]]:
    parts: list[list[str]] = []
    for line in lines:
        if not (parts and line.startswith(" ")):
            parts.append([])
        parts[-1].append(line)
    return parts


def items_of(table: Table) -> Iterator[Item]:
    """Everything that is drawn, however deep."""
    waiting = [*table.seats, *(item for row in table.rows for item in row.items)]
    waiting += [cell for _, cells in table.boards for cell in cells]
    while waiting:
        yield (item := waiting.pop())
        waiting += [*item.pawns, *(inner for row in item.rows for inner in row.items)]


def things_on(viewer: Viewer) -> Iterator[Thing]:
    """All that a player could point at and ask about: zones too, and what lies under a pile."""
    table = viewer.table()
    items = list(items_of(table))
    yield from (item.thing for item in items if item.seen)
    for reading in (*table.tracks, *(reading for item in items for reading in item.readings)):
        if reading.gauge.names_a_thing and reading.value:
            yield from filter(viewer.sees, [viewer.graph.program.thing(reading.value)])
    for row in (*table.rows, *(row for item in items for row in item.rows)):
        if isinstance(row.about, Thing):
            yield row.about
            if row.pile:
                yield from (item.thing for item in viewer.opened(row.about.id).items if item.seen)


class TextTable:
    def __init__(self, viewer: Viewer, localizer: Localizer) -> None:
        self.viewer, self.localizer = viewer, localizer
        self.program, self.pieces = viewer.graph.program, viewer.plan.pieces

    def lines(self) -> list[str]:
        table = self.viewer.table()
        lines = _packed([self._reading(reading) for reading in table.tracks])
        for board, cells in table.boards:
            lines += self._board(board, cells)
        tiling = self.program.tiling
        lines += self._map(tiling) if tiling else []
        lines += self._rows(r for r in table.rows if not (tiling and r.about is tiling.zone))
        for seat in table.seats:
            if seat.readings or seat.rows:
                lines += self._item(seat)
        return [*lines, *(self._tiles_to_lay(table, tiling) if tiling else [])]

    def now(self, thing: Thing) -> list[str]:
        """How one thing that is seen stands at this moment: its values, and all that it holds."""
        item = self.viewer.item(thing.id)
        rows = [row for row in item.rows if row.about is not thing]
        if thing.id in self.viewer.graph.layout.zones:
            rows.insert(0, self.viewer.opened(thing.id))
        values = self.localizer.say("play.now", what=self._readings(item.readings))
        return [*([values] if item.readings else []), *self._rows(rows, thing)]

    def _reading(self, reading: Reading) -> str:
        gauge, localizer = reading.gauge, self.localizer
        name = localizer.text(gauge.index or gauge.field)
        if reading.value is None:
            return localizer.say("play.valued", field=name, value="?")
        if isinstance(gauge.field.type, YesNoType):
            return name
        value = spoken(self.program, reading.value, gauge.field.type)
        return localizer.say(
            "play.valued", field=name, value=redacted(localizer, value, self.viewer.sees)
        )

    def _readings(self, readings: Iterable[Reading]) -> str:
        """The values of one field for several things, such as a purse, follow its name."""
        said = []
        for field, same in groupby(readings, lambda reading: reading.gauge.field):
            values = ", ".join(map(self._reading, same))
            said.append(f"{self.localizer.text(field)} [{values}]" if field.axis else values)
        return ", ".join(said)

    def _rows(self, rows: Iterable[Row], holder: Thing | None = None) -> list[str]:
        """Zones that take few words share a line."""
        drawn = [self._row(row, holder) for row in rows]
        lines = []
        for brief, run in groupby(drawn, lambda own: len(own) == 1 and len(own[0]) < _WIDTH / 2):
            together = [line for own in run for line in own]
            lines += _packed(together) if brief else together
        return lines

    def _row(self, row: Row, holder: Thing | None = None) -> list[str]:
        say, title = self.localizer.say, heading_of(self.localizer, row.about, row.count)
        drawn = [self._item(item) for item in row.items]
        if row.pile and row.items and row.items[0].seen:
            summary = say("play.on_top", n=row.count, what=drawn[0][0])
        elif row.count == 0:
            summary = say("play.empty")
        elif not drawn or row.pile:
            holding = row.about.kind.holding if isinstance(row.about, Thing) else None
            summary = say("log.several", n=row.count, what=holding.kind if holding else row.about)
        elif row.spread or any(item.readings or item.rows or item.pawns for item in row.items):
            inner = [line for lines in drawn for line in lines]
            return inner if row.about is holder else [say("play.titled", title=title), *_in(inner)]
        else:
            summary = _tally(lines[0] for lines in drawn)
        return [summary if row.about is holder else say("play.valued", field=title, value=summary)]

    def _item(self, item: Item) -> list[str]:
        head = self._name(item)
        if item.readings:
            head += f" ({self._readings(item.readings)})"
        if item.pawns:
            head += f" <- {', '.join(map(self._name, item.pawns))}"
        return [head, *_in(self._rows(item.rows, item.thing))]

    def _name(self, item: Item) -> str:
        return self.localizer.text(item.thing if item.seen else back_of(self.localizer, item.thing))

    def _board(self, board: Board, cells: tuple[Item, ...]) -> list[str]:
        if board.shape == "free" or not cells:
            rows = [
                f"{self._item(evolve(cell, pawns=()))[0]} -> {self.localizer.text(near)}"
                for cell in cells
                for near in [board.neighbours.get(cell.thing, ())]
            ]
            return [self.localizer.text(board.thing), *_in(rows), *self._standing(cells)]
        key: dict[str, dict[str, None]] = {}
        marks = {cell.thing: self._marks(cell, key) for cell in cells}
        legend = _packed([f"{mark} {' / '.join(meant)}" for mark, meant in key.items()])
        lines = [*drawn_board(board, marks), *legend]
        return [self.localizer.text(board.thing), *_in(lines), *self._standing(cells)]

    def _map(self, tiling: Tiling) -> list[str]:
        """Under the drawing stands what it cannot say, after the number of each space."""
        plots, text = plots_of(self.viewer, tiling), self.localizer.text
        drawing = TileText(tiling)
        key = {drawing.symbol(one) or "|": text(one.kind) for one in tiling.feature.things[::-1]}
        marks: dict[Thing, str] = {}
        notes = []
        for plot in sorted(plots, key=lambda plot: plot.space.thing.id):
            said = []
            for item in filter(None, (plot.space, plot.tile, *plot.features)):
                about = [self._readings(item.readings)] if item.readings else []
                about += [text(self.program.players[item.seat - 1])] if item.seat else []
                about += map(self._name, standing := standing_on(item))
                if seat := next(filter(None, (one.seat for one in (item, *standing))), 0):
                    player = self.program.players[seat - 1]
                    marks[item.thing] = seat_symbol(self.pieces[player.id], seat)
                    key[marks[item.thing]] = text(player)
                elif standing:
                    marks[item.thing] = "*"
                if about or item is plot.tile:
                    said.append(self._name(item) + f" [{', '.join(about)}]" * bool(about))
            notes += [f"{plot.space.thing.letter} {', '.join(said)}"] if said else []
        legend = _packed([f"{mark} {meant}" for mark, meant in key.items()])
        lines = [*drawing.map(plots, marks), *legend, *_packed(notes)]
        return [text(tiling.zone), *_in(lines)] if plots else []

    def _tiles_to_lay(self, table: Table, tiling: Tiling) -> list[str]:
        """Each tile that is in sight and not on the map, in each way that it can be turned."""
        laid = set(self.viewer.lying(tiling.zone.id))
        seen = (item.thing for item in items_of(table) if item.seen and item.thing.id not in laid)
        tiles = {tile.original or tile for tile in seen if tile.kind.is_a(tiling.tile)}
        lines = []
        for tile in sorted(tiles, key=lambda tile: tile.id)[:_MOST_TILES]:
            lines += [self.localizer.text(tile), *_in(TileText(tiling).turns(tile))]
        return lines

    def _marks(self, cell: Item, key: dict[str, dict[str, None]]) -> Marks:
        def mark(symbol: str | None, meaning: str, small: bool = False) -> str:
            initial = _initial(meaning)
            symbol = symbol or (initial.lower() if small else initial)
            key.setdefault(symbol, {})[meaning] = None
            return symbol

        owner, pieces, ground = "", [], []
        if cell.seat:
            player = self.program.players[cell.seat - 1]
            owner = mark(
                seat_symbol(self.pieces[player.id], cell.seat), self.localizer.text(player)
            )
        for item in _on(cell):
            piece = self.pieces[item.thing.id]
            if item.thing in self.program.players:
                pieces.append(mark(seat_symbol(piece, item.seat), self._name(item)))
                continue
            look = piece.look
            own = look.symbol != look_of(item.thing.kind).symbol
            family = self.localizer.text(item.thing if own or not look.symbol else item.thing.kind)
            pieces.append(mark(look.symbol, family) if item.seen else mark("?", self._name(item)))
        if symbol := self.pieces[cell.thing.id].look.symbol:
            ground.append(mark(symbol, self.localizer.text(cell.thing.title or cell.thing.kind)))
        for reading in cell.readings:
            if isinstance(reading.gauge.field.type, YesNoType) and reading.value:
                ground.append(mark(reading.gauge.look.symbol, self._reading(reading), small=True))
        runs = [(symbol, len(list(same))) for symbol, same in groupby(pieces)]
        counted = [f"{symbol}{count}" if count > 1 else symbol for symbol, count in runs]
        title = self.localizer.text(cell.thing).split() if cell.thing.title else []
        name = max(reversed(title), key=len, default=cell.thing.letter)
        return Marks(name, tuple(filter(None, [owner, *counted])), "".join(ground))

    def _standing(self, cells: tuple[Item, ...]) -> list[str]:
        """What a mark cannot say: who stands on a cell, whose they are, and its numbers."""
        lines = []
        for cell in cells:
            said = [
                self._reading(r)
                for r in cell.readings
                if not isinstance(r.gauge.field.type, YesNoType)
            ]
            for item in _on(cell):
                owner = f" [{self.localizer.text(self.program.players[item.seat - 1])}]"
                if item.thing in self.program.players:
                    said.append(self._name(item))
                else:
                    said.append(self._item(item)[0] + (owner if item.seat else ""))
            if said:
                name = self.localizer.text(cell.thing)
                lines.append(self.localizer.say("play.valued", field=name, value=_tally(said)))
        return _in(lines)


def _on(cell: Item) -> list[Item]:
    return [*cell.pawns, *(item for row in cell.rows for item in row.items)]


def _initial(name: str) -> str:
    """Of the first word that is too long to be an article."""
    words = name.replace("'", " ").replace("’", " ").split() or ["?"]
    return next((word for word in words if len(word) > 3), words[-1])[0].upper()


def _tally(names: Iterable[str]) -> str:
    runs = [(name, len(list(same))) for name, same in groupby(names)]
    return ", ".join(f"{name} × {count}" if count > 1 else name for name, count in runs)


def _packed(pieces: list[str]) -> list[str]:
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(piece) + 3 <= _WIDTH:
            lines[-1] += f" · {piece}"
        else:
            lines.append(piece)
    return lines


def _in(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]
