"""The list of what the box holds, with the boards and the dice."""

from collections import Counter
from collections.abc import Iterator

from rulewright.compiler.print.sheets.board_svg import board_blocks
from rulewright.compiler.print.sheets.document import Block, Entry, Table
from rulewright.compiler.print.sheets.entries import own_icon, prose, words
from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.print.sheets.tile_svg import tile_blocks
from rulewright.compiler.wording import comparisons, directives
from rulewright.compiler.wording.interpolation import listed
from rulewright.compiler.wording.rich_text import Runs, capitalised, merged
from rulewright.compiler.wording.scope import Writer, anchor
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.expressions import FieldValue
from rulewright.dsl.program.game import STANDARD, Program

_Row = tuple[Runs, Runs]


def is_shown(program: Program, entity: Entity) -> bool:
    """Whether the players' sheets may speak of it."""
    return not directives.mark(entity, "nothing") and not directives.is_secret(program, entity)


def with_icon(entity: Entity, name: Runs) -> Runs:
    icon = own_icon(entity)
    return merged((icon, "\u00a0", *name)) if icon else name


def components(writer: Writer, theme: Theme) -> list[Block]:
    program = writer.program
    blocks: list[Block] = [_box(counted)] if (counted := list(_counted(writer))) else []
    for board in program.boards:
        if is_shown(program, board.thing):
            drawn = (*prose(writer, board.thing), *board_blocks(writer, board, theme))
            blocks.append(Entry((), anchor(board.thing), drawn))
    tiles = program.tiling.tile.things if program.tiling else ()
    blocks += tile_blocks(writer, [tile for tile in tiles if is_shown(program, tile)], theme)
    if dice := tuple(_dice(writer)):
        blocks.append(Table((words(writer, "dice.name"), words(writer, "dice.about")), dice))
    return blocks


def _box(counted: list[tuple[int | None, Entity | None, Runs]]) -> Table:
    """Icons have a column of their own, so that the names stand in line."""
    icons = [own_icon(entity) if entity else None for _, entity, _ in counted]
    rows = (
        ((str(count),) if count else (), *([(icon,) if icon else ()] * any(icons)), name)
        for (count, _, name), icon in zip(counted, icons, strict=True)
    )
    return Table((), tuple(rows))


def _counted(writer: Writer) -> Iterator[tuple[int | None, Entity | None, Runs]]:
    """A game that lists its components says itself how many shields and markers it has."""
    program, localizer = writer.program, writer.localizer
    stated = [p for p in program.passages if p.role == "component"]
    pieces = [program.standard[k] for k in ("card", "token", *(() if stated else ("shield",)))]
    packs = _packs(program)
    sorts: dict[Kind, list[Thing]] = {}
    for thing in filter(None, program.things):
        if not directives.mark(thing, "nothing") and any(thing.kind.is_a(kind) for kind in pieces):
            sorts.setdefault(_counted_as(writer, thing, packs), []).append(thing)
    for kind, things in sorts.items():
        unique = len(things) <= 2 and not kind.is_a(program.standard["card"])
        if unique and all(thing.title and is_shown(program, thing) for thing in things):
            copies = Counter(thing.original or thing for thing in things)
            yield from ((count, thing, localizer.runs(thing)) for thing, count in copies.items())
        else:
            name = localizer.name(kind)
            noun = name.many if localizer.language.form(len(things)) and name.many else name.one
            yield len(things), kind, localizer.language.spaced(capitalised(noun))
    if events := len(writer.placement.event_rules):
        yield events, None, words(writer, "event_cards", n=events)
    has_tokens = any(kind.is_a(program.standard["token"]) for kind in sorts)
    for passage in stated:
        if is_shown(program, passage) and passage.count != 0:
            yield passage.count, passage, localizer.runs(passage)
    for field in program.standard["player"].fields if not stated else ():
        is_piece = comparisons.is_marker(writer.scope(), FieldValue(field, None, None, field.type))
        if is_piece and is_shown(program, field) and localizer.language.has("sheet.pieces_each"):
            yield None, field, words(writer, "pieces_each", x=field)
    if not stated and not has_tokens and program.standard_field("cell", "owner") in writer.changing:
        if len(program.player_counts) > 1 and localizer.language.has("sheet.markers_each"):
            yield None, None, words(writer, "markers_each")
        else:
            yield len(program.players), None, words(writer, "markers", n=len(program.players))


def _counted_as(writer: Writer, thing: Thing, packs: set[Kind]) -> Kind:
    """Kinds that are all shuffled into one pack are counted together."""
    titled = [kind for kind in thing.kind.lineage() if writer.is_for_players(kind)] or [thing.kind]
    return next((kind for kind in reversed(titled) if kind in packs), titled[0])


def _packs(program: Program) -> set[Kind]:
    zones = (thing for thing in program.things if thing and thing.contents and thing.kind.holding)
    return {
        z.kind.holding.kind
        for z in zones
        if z.kind.holding and len(z.contents) == len(z.kind.holding.kind.things)
    }


def _dice(writer: Writer) -> Iterator[_Row]:
    localizer = writer.localizer
    for die in writer.program.dice:
        if not is_shown(writer.program, die.thing):
            continue
        faces = [localizer.name(spoken(writer.program, face, die.type)).icon for face in die.faces]
        if len(faces) > 2 and faces == [(str(n),) for n in range(1, len(faces) + 1)]:
            said = words(writer, "span", low=1, high=len(faces))
        elif any(isinstance(run, str) for face in faces for run in face):
            said = listed(localizer.language, faces, "comma")
        else:
            said = sum(faces, ())
        yield with_icon(die.thing, localizer.runs(die.thing)), said


def counted_fields(writer: Writer) -> list[Field]:
    """What the table must keep count of."""
    program = writer.program
    return [
        field
        for field in (*program.tracks, *program.standard["player"].fields)
        if writer.is_for_players(field) or (field in writer.read and not field.derived)
        if field.home.module != STANDARD and is_shown(program, field)
        if field in writer.changing or field.owner is None
        if field not in program.campaign.received
    ]


def starts(writer: Writer, field: Field) -> list[int]:
    """The first value of a track, or that of a field for each player."""
    owners = [player.id for player in writer.program.players] if field.owner else [0]
    return [start for owner in owners if isinstance(start := field.initial(owner), int)]
