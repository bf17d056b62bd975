"""Boards: making their cells, and working out how they lie."""

from collections import UserDict, deque
from functools import cached_property
from itertools import pairwise

from attrs import Factory, define

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Board, Constant, Key, Kind, Thing
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.instances import InstanceBuilder, called
from rulewright.dsl.resolve.kinds import is_clause
from rulewright.dsl.resolve.metadata import text_of
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.source.spans import column_letters
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import (
    Quoted,
    Word,
    span_of,
)

NO_WAY = 999

SQUARE_STEPS = {
    "north": (0, 1), "north_east": (1, 1), "east": (1, 0), "south_east": (1, -1),
    "south": (0, -1), "south_west": (-1, -1), "west": (-1, 0), "north_west": (-1, 1),
}  # fmt: skip
HEX_STEPS = {
    "north_east": (1, 1), "east": (2, 0), "south_east": (1, -1),
    "south_west": (-1, -1), "west": (-2, 0), "north_west": (-1, 1),
}  # fmt: skip

Place = tuple[int, int]


@define
class Plan:
    thing: Thing
    scope: Scope
    shape: str = "free"
    diagonals: bool = False
    places: dict[Thing, Place] = Factory(dict)
    links: list[Line] = Factory(list)


def lay_out(builder: InstanceBuilder, declared: n.Board, scope: Scope, players: int) -> Plan:
    context = builder.context
    kind = _cell_kind(scope, declared.kinds) if declared.kinds else context.kind("cell")
    named = called(declared.name, declared.title)
    plan = Plan(builder.declare(context.kind("board"), named, [], scope)[0], scope)
    rows: list[Quoted] = []
    legend: dict[str, Line] = {}
    marks: dict[Place, str] = {}
    others: list[Line] = []
    for line in _for_this_many(declared.body, players):
        if line.begins(n.Grid):
            line.refuse_block()
            marks = _shape(plan, line.parse(n.Grid))
        elif line.begins(n.Row):
            rows.append(text_of(line, line.parse(n.Row)))
        elif line.begins(n.Key):
            if len(mark := line.parse(n.Key).character.pieces[0].written) != 1:
                raise CompileError("syntax", Message("boards.form-of-key"), line.span)
            legend[mark] = line
        else:
            (plan.links if is_clause(line, n.Link) else others).append(line)
    if rows and plan.shape == "free":
        raise CompileError("syntax", Message("boards.no-shape"), rows[0].span)
    _make_cells(builder, plan, kind, _read_rows(plan, rows) if rows else marks, legend)
    builder.fill(plan.thing, others, scope)
    return plan


def _for_this_many(lines: list[Line], players: int) -> list[Line]:
    kept = []
    for line in lines:
        if not line.begins(n.ForPlayers):
            kept.append(line)
        elif line.parse(n.ForPlayers).takes_in(players):
            kept += line.body
    return kept


def _cell_kind(scope: Scope, word: Word) -> Kind:
    kind = scope.kind(word)
    if not kind.is_a(scope.context.kind("cell")):
        hint = Message("boards.declare-cell", kind=kind.name)
        raise CompileError(
            "wrong-type", Message("boards.not-a-cell-kind", name=word.key), word.span, hint
        )
    return kind


def _shape(plan: Plan, grid: n.Grid) -> dict[Place, str]:
    plan.shape, plan.diagonals = grid.keyword, plan.diagonals or grid.diagonals
    if not grid.columns:
        return {}
    columns, rows = plan.scope.whole_number(grid.columns), plan.scope.whole_number(grid.rows)
    if min(columns, rows) < 1 or columns * rows > limits.MOST_CELLS:
        raise CompileError(
            "limit", Message("boards.size-out-of-range", most=limits.MOST_CELLS), span_of(grid.run)
        )
    hexes = plan.shape == "hexes"
    return {
        (2 * column - row % 2 if hexes else column, row): "."
        for row in range(1, rows + 1)
        for column in range(1, columns + 1)
    }


def _read_rows(plan: Plan, rows: list[Quoted]) -> dict[Place, str]:
    marks: dict[Place, str] = {}
    for row, quoted in zip(range(len(rows), 0, -1), rows, strict=True):
        written = quoted.pieces[0].written
        spaced = written if plan.shape == "hexes" else "".join(written.split())
        marks |= {(c, row): m for c, m in enumerate(spaced, 1) if m != "_" and not m.isspace()}
        if plan.shape == "hexes" and len({sum(place) % 2 for place in marks}) > 1:
            message = Message("boards.hexes-out-of-step")
            raise CompileError("syntax", message, quoted.span)
        if len(marks) > limits.MOST_CELLS:
            raise CompileError(
                "limit", Message("boards.too-many-cells", most=limits.MOST_CELLS), quoted.span
            )
    return marks


def _make_cells(
    builder: InstanceBuilder,
    plan: Plan,
    usual: Kind,
    marks: dict[Place, str],
    legend: dict[str, Line],
) -> None:
    scope = plan.scope
    for (column, row), mark in marks.items():
        along = (column + 1) // 2 if plan.shape == "hexes" else column
        kind, name, line = usual, None, legend.get(mark)
        key = line.parse(n.Key) if line else None
        for word in key.names if key else ():
            if name is not None:
                raise CompileError("syntax", Message("boards.form-of-legend"), word.span)
            if builder.context.names.kind(word.key, scope.layer) and kind is usual:
                kind = _cell_kind(scope, word)
            else:
                name = word
        letter = name.key if name else f"{column_letters(along).lower()}{row}"
        cell = builder.make(kind, letter, line.span if line else plan.thing.span, scope, plan.thing)
        builder.context.names.parts.setdefault(letter, []).append(cell)
        builder.sheets[cell].title, plan.places[cell] = key.label if key else None, (column, row)
        builder.fill(cell, key.body if key else [], scope)


class Distances(UserDict[Key, Constant]):
    """Worked out only if a game asks, since there is one for each pair of cells."""

    def __init__(self, boards: list[Board]) -> None:
        self._boards = boards

    @cached_property
    def data(self) -> dict[Key, Constant]:  # type: ignore[override]
        found: dict[Key, Constant] = {}
        for board in self._boards:
            for start in board.cells:
                found[start.id, start.id] = 0
                edge = deque([(start, 0)])
                while edge:
                    cell, steps = edge.popleft()
                    for other in board.neighbours[cell]:
                        if (start.id, other.id) not in found:
                            found[start.id, other.id] = min(steps + 1, NO_WAY)
                            edge.append((other, steps + 1))
        return found


def compute_topology(context: CheckContext, plans: list[Plan]) -> None:
    """Fills in the standard fields of boards and cells."""
    program = context.program
    distance = program.standard_field("cell", "distance")
    distance.values, distance.default = Distances(program.boards), NO_WAY
    for plan in plans:
        cells = tuple(part for part in plan.thing.parts if part.kind.is_a(context.kind("cell")))
        neighbours = _join_cells(context, plan, cells)
        _link(plan, neighbours)
        for cell in cells:
            ids = tuple(other.id for other in neighbours[cell])
            program.standard_field("cell", "neighbours").values[cell.id, 0] = ids
        shape = plan.shape
        program.boards.append(
            Board(
                plan.thing,
                "squares" if shape == "squares" else "hexes" if shape == "hexes" else "free",
                cells,
                plan.places,
                {cell: tuple(others) for cell, others in neighbours.items()},
            )
        )


def _join_cells(
    context: CheckContext, plan: Plan, cells: tuple[Thing, ...]
) -> dict[Thing, list[Thing]]:
    field = context.program.standard_field
    directions = {thing.letter: thing.id for thing in context.kind("direction").things[::-1]}
    steps = {"hexes": HEX_STEPS, "squares": SQUARE_STEPS}.get(plan.shape, {})
    adjacent = [
        d for d, step in steps.items() if plan.shape == "hexes" or plan.diagonals or 0 in step
    ]
    field("board", "directions").values[plan.thing.id, 0] = tuple(directions[d] for d in adjacent)
    at = {place: cell for cell, place in plan.places.items()}
    neighbours: dict[Thing, list[Thing]] = {cell: [] for cell in cells}
    for (column, row), cell in at.items():
        field("cell", "column").values[cell.id, 0] = column
        field("cell", "row").values[cell.id, 0] = row
        for direction, (across, up) in steps.items():
            ray: list[Thing] = []
            while other := at.get((column + across * (len(ray) + 1), row + up * (len(ray) + 1))):
                ray.append(other)
            if ray:
                key = (cell.id, directions[direction])
                field("cell", "next").values[key] = ray[0].id
                field("cell", "ray").values[key] = tuple(each.id for each in ray)
                neighbours[cell] += ray[:1] if direction in adjacent else []
    return neighbours


def _link(plan: Plan, neighbours: dict[Thing, list[Thing]]) -> None:
    """`link a, b, c` joins each to the next."""
    cells = {cell.letter: cell for cell in neighbours}
    for line in plan.links:
        with plan.scope.context.attempt(line):
            line.refuse_block()
            chain = []
            for name in line.parse(n.Link).names:
                if name.key not in cells:
                    hint = did_you_mean(name.key, cells)
                    raise CompileError("unknown-name", Message("boards.no-cell"), name.span, hint)
                plan.scope.context.refer(name.span, cells[name.key])
                chain.append(cells[name.key])
            for one, other in [*pairwise(chain), *pairwise(reversed(chain))]:
                neighbours[one] += [other] if other not in neighbours[one] else []
