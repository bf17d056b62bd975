"""The pictures of a sheet that come from playing: the table once set up, and an example's start."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rulewright.compiler.checks.examples.runner import Result
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.layout import State
from rulewright.compiler.graph.rng import Rng
from rulewright.compiler.interpreter import events
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.lowering.game import lower_with
from rulewright.compiler.play.table import Item, Reading, Row, Table, Viewer
from rulewright.compiler.play.table_layout import table_layout
from rulewright.compiler.play.text_table import items_of
from rulewright.compiler.play.visibility import ALL_KNOWING, things_in
from rulewright.compiler.print.sheets.board_svg import can_be_drawn
from rulewright.compiler.print.sheets.document import Figure, Section
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.print.sheets.rulebook import setup_steps
from rulewright.compiler.print.sheets.svg_layout import COLUMN, figure
from rulewright.compiler.print.sheets.table_svg import TableDrawing, changed_counts
from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.rich_text import Runs
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.program import claims as t
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import evolve

_SEED = 1
_MOST_MOVES = 10_000
_TALLEST = 2 * COLUMN
"""A table that needs more room than this is not drawn: it would be too small to read."""
_MOST_BYSTANDERS = 5
"""A zone with more things than this shows, in an example, only those that play a part."""


def _after_setup(program: Program) -> tuple[Graph, State] | None:
    """The state after one seeded run of the set-up; none if that cannot be run to its end."""
    if program.play is None:
        return None
    try:
        lowered = lower_with(program, [t.Run(program.play.span, "given", setup_steps(program))])
    except CompileError:
        return None  # `check` reports a game that is too large to play. Its rules still print.
    machine, state, dice = Machine(lowered.graph), list(lowered.graph.initial), Rng.for_game(_SEED)
    machine.enter(state, lowered.lines[0])
    for _ in range(_MOST_MOVES):
        if machine.status(state) not in ("chance", "choice"):
            break
        machine.advance_at_random(state, dice)
    return (lowered.graph, state) if machine.status(state) == "returned" else None


def with_setup_picture(writer: Writer, sections: list[Section], theme: Theme) -> list[Section]:
    """Draws the table as an onlooker sees it, unless it has only counts and empty boards."""
    if (found := _after_setup(writer.program)) is None:
        return sections
    graph, state = found
    viewer = Viewer(graph, table_layout(graph), state, graph.everyone, _SEED)
    caption = words(writer, "picture.setup", n=len(graph.program.players))
    table = viewer.table()
    boards = tuple((board, cells) for board, cells in table.boards if any(map(_has_changed, cells)))
    table = evolve(table, boards=boards, rows=(*table.rows, *_set_aside(viewer, table)))
    drawn = _figure(writer, viewer, table, theme, caption)
    return [
        evolve(part, blocks=(*part.blocks, *drawn)) if part.anchor == "setup" else part
        for part in sections
    ]


def _has_changed(cell: Item) -> bool:
    """Whether a cell differs from the picture of its board among the components."""
    flags = (field for field in cell.thing.kind.all_fields() if field.flag)
    was = {field for field in flags if field.initial(cell.thing.id) and field.title}
    now = {r.gauge.field for r in cell.readings if r.gauge.field.flag and r.gauge.field.title}
    return bool(cell.seat or cell.pawns or cell.rows or changed_counts(cell)) or was != now


def _set_aside(viewer: Viewer, table: Table) -> Iterator[Row]:
    """A pile for each kind of card that belongs in no zone, and that is not on the table yet."""
    program = viewer.graph.program
    drawn = {item.thing.kind for item in items_of(table)}
    cards = (card for card in program.standard["card"].things if card.kind not in drawn)
    zones = viewer.graph.layout.zones.values()
    waiting = Counter(c.kind for c in cards if not any(c.id in zone.accepts for zone in zones))
    for kind, count in waiting.items():
        if not directives.mark(kind, "nothing"):
            yield Row(kind, (), count, pile=True)


def example_picture(writer: Writer, result: Result, theme: Theme) -> list[Figure]:
    """What plays a part in an example, face up, as its `given` lines have left it.

    An example with no `when` line is only a position, and its picture needs no caption.
    """
    graph = result.graph
    start = next((n for n, part in enumerate(result.log) if _is_when(part.line)), None)
    if start == 0 or not result.log:
        return []
    # With no text of the designer's, the picture alone tells what the example begins with.
    told = result.log[start if result.example.prose else 0 :]
    state = result.log[-1].after if start is None else result.log[start].before
    happened = [event for part in told for event in part.events]
    viewer = Viewer(graph, table_layout(graph), list(state), ALL_KNOWING, _SEED)
    tiling = graph.program.tiling
    laid = viewer.lying(tiling.zone.id) if tiling else ()
    table = _Excerpt(happened, laid).table(viewer.table())
    caption = () if start is None else words(writer, "picture.before")
    return _figure(writer, viewer, table, theme, caption)


def _figure(
    writer: Writer, viewer: Viewer, table: Table, theme: Theme, caption: Runs
) -> list[Figure]:
    if not _has_pieces(table):
        return []
    box = TableDrawing(writer, viewer, theme).table(table)
    return [figure(box, caption)] if 0 < box.height <= _TALLEST else []


def _is_when(line: t.ExampleLine) -> bool:
    return isinstance(line, t.Run) and line.word == "when"


def _has_pieces(table: Table) -> bool:
    cells = (cell for board, own in table.boards if can_be_drawn(board) for cell in own)
    rows = (*table.rows, *(row for seat in table.seats for row in seat.rows))
    is_used = any(c.seat or c.pawns or c.rows or changed_counts(c) for c in cells)
    return is_used or any(row.count for row in rows)


class _Excerpt:
    """Cuts a table down to the things and the counts that some events touch or name.

    The things that are `kept` stay in any case.
    """

    def __init__(self, happened: list[events.Event], kept: Iterable[int]) -> None:
        self.things = {*kept, *(id_ for event in happened for id_ in _touched(event))}
        changes = (event for event in happened if isinstance(event, events.Changed))
        self.slots = {change.variable.slot(*change.indices) for change in changes}

    def table(self, table: Table) -> Table:
        seats = (
            evolve(seat, readings=self._changing(seat.readings), rows=self._rows(seat.rows))
            for seat in table.seats
        )
        boards = tuple((b, cells) for b, cells in table.boards if any(map(self._matters, cells)))
        return Table(self._changing(table.tracks), boards, self._rows(table.rows), tuple(seats))

    def _changing(self, readings: tuple[Reading, ...]) -> tuple[Reading, ...]:
        return tuple(reading for reading in readings if reading.gauge.slot in self.slots)

    def _rows(self, rows: tuple[Row, ...]) -> tuple[Row, ...]:
        """A pile to draw from is no part of a position."""
        kept = []
        for row in (row for row in rows if not row.pile and any(map(self._matters, row.items))):
            is_small = isinstance(row.about, Thing) and len(row.items) <= _MOST_BYSTANDERS
            items = tuple(i for i in row.items if self._matters(i) or (is_small and not row.spread))
            kept.append(evolve(row, items=items, count=len(items)))
        return tuple(kept)

    def _matters(self, item: Item) -> bool:
        inside = (*item.pawns, *(inner for row in item.rows for inner in row.items))
        return item.thing.id in self.things or any(map(self._matters, inside))


def _touched(event: events.Event) -> Iterator[int]:
    if isinstance(event, events.Spoke):
        yield from (thing.id for thing in things_in(event.sentence))
    elif isinstance(event, events.Changed):
        yield from event.indices if event.before != event.after else ()
    else:
        yield event.thing
