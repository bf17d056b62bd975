"""The list of what the box holds, with the boards and the dice."""

from collections import Counter
from collections.abc import Iterator

from rulewright.compiler.print.sheets.board_svg import board_blocks
from rulewright.compiler.print.sheets.document import Block, Entry, Paragraph, Table
from rulewright.compiler.print.sheets.entries import own_icon, prose, sentences, words
from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.print.sheets.tile_svg import tile_blocks
from rulewright.compiler.wording import (
    comparisons,
    control,
    directives,
    flags,
    noun_phrases,
    stocks,
)
from rulewright.compiler.wording.interpolation import Name, fixed, listed
from rulewright.compiler.wording.placement import Page, is_tabled
from rulewright.compiler.wording.printed_parts import stems
from rulewright.compiler.wording.puzzles import looked_up
from rulewright.compiler.wording.rich_text import Runs, capitalised, merged, plain
from rulewright.compiler.wording.scope import Writer, anchor, plural
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.entities import Die, Entity, Field, Kind, Thing
from rulewright.dsl.program.expressions import FieldValue
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.types import NumberType, ThingType, YesNoType
from rulewright.dsl.source.spans import Span

_Row = tuple[Runs, Runs]
_Counted = tuple[int | None, Entity | None, Runs]
_MOST_SORTS = 12
_LONGEST_SERIES = 3
"""More things than this that one line declares are named by the first and the last."""


def is_shown(program: Program, entity: Entity) -> bool:
    """Whether the players' sheets may speak of it."""
    return not directives.mark(entity, "nothing") and not directives.is_secret(program, entity)


def with_icon(entity: Entity, name: Runs) -> Runs:
    icon = own_icon(entity)
    return merged((icon, "\u00a0", *name)) if icon else name


def components(writer: Writer, theme: Theme) -> list[Block]:
    program = writer.program
    plain_dice = [die for die in program.dice if _is_plain(writer, die)]
    counted = [*_counted(writer), *(_die_row(writer, die) for die in plain_dice), *_aids(writer)]
    blocks: list[Block] = [_box(counted)] if counted else []
    if notes := sentences(writer, list(_card_notes(writer))):
        blocks.append(Paragraph(notes))
    for board in program.boards:
        if is_shown(program, board.thing):
            drawn = (*prose(writer, board.thing), *board_blocks(writer, board, theme))
            blocks.append(Entry((), anchor(board.thing), drawn))
    tiles = program.tiling.tile.things if program.tiling else ()
    blocks += tile_blocks(writer, [tile for tile in tiles if is_shown(program, tile)], theme)
    if dice := tuple(_dice(writer, [die for die in program.dice if die not in plain_dice])):
        blocks.append(Table((words(writer, "dice.name"), words(writer, "dice.about")), dice))
    return blocks


def _box(counted: list[_Counted]) -> Table:
    """Icons have a column of their own, so that the names stand in line."""
    icons = [own_icon(entity) if entity else None for _, entity, _ in counted]
    rows = (
        ((str(count),) if count else (), *([(icon,) if icon else ()] * any(icons)), name)
        for (count, _, name), icon in zip(counted, icons, strict=True)
    )
    return Table((), tuple(rows))


def _counted(writer: Writer) -> Iterator[_Counted]:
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
            card = program.standard["card"]
            says_card = stems(plain(localizer.name(card).one)) & stems(plain(name.one))
            if (
                kind.is_a(card)
                and kind.title
                and not (says_card or stated)
                and len(things) > 1
                and localizer.language.has("sheet.of_cards")
            ):
                noun = localizer.phrase("sheet.of_cards", x=fixed(capitalised(name.one)))
            if sorts_ := _sorts_among(writer, kind, things):
                noun = localizer.phrase("sheet.stat", label=fixed(noun), value=fixed(sorts_))
            yield len(things), kind, localizer.language.spaced(capitalised(noun))
    if tables := len(looked_up(program)):
        key = (
            "look_up.title"
            if tables > 1 or not localizer.language.has("sheet.look_up.one")
            else "look_up.one"
        )
        yield tables, None, words(writer, key)
    if program.campaign.has_own_sheet:
        yield 1, None, words(writer, "campaign.title")
    if events := len(writer.placement.event_rules):
        yield events, None, words(writer, "event_cards", n=events)
    has_tokens = any(kind.is_a(program.standard["token"]) for kind in sorts)
    for passage in stated:
        if is_shown(program, passage) and passage.count != 0:
            yield passage.count, passage, localizer.runs(passage)
    for field in program.standard["player"].fields if not flags.lists_components(program) else ():
        is_piece = _is_a_pawn(writer, field)
        if is_piece and is_shown(program, field) and localizer.language.has("sheet.pieces_each"):
            yield (
                None,
                field,
                words(writer, "pieces_each", x=noun_phrases.field_name(writer.scope(), field)),
            )
    if not stated and not has_tokens and program.standard_field("cell", "owner") in writer.changing:
        if control.is_worded(writer.scope()):
            yield None, None, words(writer, "control_markers", x=writer.cell_kind)
        elif len(program.player_counts) > 1 and localizer.language.has("sheet.markers_each"):
            yield None, None, words(writer, "markers_each")
        else:
            yield len(program.players), None, words(writer, "markers", n=len(program.players))


def _sorts_among(writer: Writer, kind: Kind, things: list[Thing]) -> Runs:
    """What a deck is made of: each card with its copies if they are few, or else its narrower
    kinds. Nothing where that is a secret, or where a table of the sheet has it."""
    program, localizer = writer.program, writer.localizer
    if not all(is_shown(program, thing) and not is_tabled(program, thing) for thing in things):
        return ()
    copies = Counter(thing.original or thing for thing in things)
    series: dict[Span, list[Thing]] = {}
    for thing in copies:
        series.setdefault(thing.span, []).append(thing)
    each: list[Runs] = []
    for alike in series.values():
        is_a_run = len(alike) > _LONGEST_SERIES and len(copies) > _MOST_SORTS
        if is_a_run and len(series) > 1 and localizer.language.has("sheet.series"):
            first, last = (fixed(localizer.runs(thing)) for thing in (alike[0], alike[-1]))
            n = sum(copies[thing] for thing in alike)
            each.append(localizer.phrase("sheet.series", first=first, last=last, n=n))
        else:
            each += (
                merged((*localizer.runs(thing), f"\u00a0×{copies[thing]}" * (copies[thing] > 1)))
                for thing in alike
            )
    is_named = all(t.title and (not t.parent or t.parent in t.title.values) for t in copies)
    if len(each) <= _MOST_SORTS and is_named:
        return listed(localizer.language, each, "comma")
    kinds = Counter(thing.kind for thing in things)
    if kind in kinds or len(kinds) > _MOST_SORTS or not all(sort.title for sort in kinds):
        return _families(writer, kind, things)
    some = [localizer.phrase("sheet.start.some", n=n, x=sort) for sort, n in kinds.items()]
    return listed(localizer.language, some, "comma")


def _families(writer: Writer, kind: Kind, things: list[Thing]) -> Runs:
    """How many there are of each suit or colour: of the field that has the fewest such values."""
    program, localizer = writer.program, writer.localizer
    sortings = [
        Counter(field.initial(thing.id) for thing in things)
        for field in kind.all_fields()
        if isinstance(field.type, ThingType) and not (field.derived or field.axis or field.secret)
        if field not in writer.changing and is_shown(program, field)
    ]
    counts = min((each for each in sortings if 1 < len(each) <= _MOST_SORTS), key=len, default=None)
    if not counts or not localizer.language.has("sheet.others"):
        return ()
    each = [
        merged((*localizer.runs(program.thing(family)), f"\u00a0×{n}"))
        for family, n in counts.items()
        if isinstance(family, int) and family
    ]
    rest = [localizer.phrase("sheet.others", n=counts[0])] * (0 in counts)
    return listed(localizer.language, [*each, *rest], "comma")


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


def _card_notes(writer: Writer) -> Iterator[Runs]:
    """Says that the figures and traits of which the rules speak are printed on the cards."""
    program, localizer, scope = writer.program, writer.localizer, writer.scope()
    if flags.lists_components(program) or not localizer.language.has("sheet.card_shows"):
        return
    for kind in program.kinds:
        on_cards = (writer.placement.page_of(thing) is Page.CARD for thing in kind.things)
        if not (kind.things and all(on_cards) and is_shown(program, kind)) or kind.prose:
            continue
        read = [
            field
            for field in kind.fields
            if field in writer.read and field.title and is_shown(program, field)
            if not (field.derived or field.deferred) and field.home.module == program.root.name
            if any(field.initial(thing.id) for thing in kind.things) or field.axis
        ]
        figures = [
            localizer.phrase("sheet.its_count", noun=n)
            if n.form and not field.axis
            else scope.say("its", x=n, noun=fixed(n.plain))
            for field in read
            if not isinstance(field.type, YesNoType) and scope.can_agree(n := localizer.name(field))
        ]
        traits = [scope.say("quoted", x=f) for f in read if isinstance(f.type, YesNoType)]
        if figures or traits:
            key = (
                "card_shows_both"
                if figures and traits
                else "card_shows"
                if figures
                else "card_marked"
            )
            shown, marks = (
                listed(localizer.language, figures),
                listed(localizer.language, traits, "or"),
            )
            name = localizer.name(kind)
            yield localizer.phrase(
                f"sheet.{key}", kind=name, noun=plural(name), x=fixed(shown), marks=fixed(marks)
            )


def _is_plain(writer: Writer, die: Die) -> bool:
    """Whether it is an ordinary die, for which a line among the components will do."""
    program, faces = writer.program, tuple(range(1, len(die.faces) + 1))
    is_ordinary = isinstance(die.type, NumberType) and die.faces == faces and len(faces) > 2
    is_listed = is_shown(program, die.thing) and not flags.lists_components(program)
    return is_ordinary and is_listed and writer.localizer.language.has("sheet.dice.plain")


def _die_row(writer: Writer, die: Die) -> _Counted:
    name = fixed(writer.localizer.name(die.thing).one)
    return 1, die.thing, words(writer, "dice.plain", x=name, n=len(die.faces))


def _aids(writer: Writer) -> Iterator[_Counted]:
    """What the players need in order to keep track of each value that play changes."""
    program, localizer, scope = writer.program, writer.localizer, writer.scope()
    of_things = (field for kind in program.kinds for field in kind.fields if field in writer.read)
    stated = stems(*(localizer.text(p) for p in program.passages if p.role == "component"))
    markers: list[Runs] = []
    names: list[Runs] = []
    measures: dict[Kind | None, list[Name]] = {}
    has_a_box, player = flags.lists_components(program), ThingType(program.standard["player"])
    for field in dict.fromkeys([*counted_fields(writer), *of_things]):
        is_kept = field in writer.changing and field.home.module != STANDARD and not field.derived
        is_listed = stated & stems(localizer.text(field)) or (
            has_a_box and field not in writer.read
        )
        if not (is_kept and is_shown(program, field)) or field in program.campaign.received:
            continue
        is_noted = isinstance(field.type, NumberType) or flags.is_introduced(writer, field)
        if not is_noted or directives.mark(field, "obvious"):
            continue
        is_a_role = (field.type == player or _is_a_pawn(writer, field)) and not (
            field.owner or field.axis
        )
        if flags.has_marker(scope, field) or (is_a_role and scope.can_say("marker.named")):
            markers.append(scope.say("quoted", x=field))
        elif is_listed or (field.owner is player.kind and _is_a_pawn(writer, field)):
            continue
        elif isinstance(field.type, YesNoType):
            names.append(scope.say("quoted", x=field))
        elif stocks.unit(scope, field):
            names.append(localizer.phrase("sheet.tracked", x=field))
        else:
            measures.setdefault(field.owner, []).append(localizer.name(field))
    names += (name.the for name in measures.pop(None, []))
    for owner, own in measures.items():
        names.append(localizer.phrase("sheet.table.each", x=tuple(own), who=owner))
    for key, items in (("flag_markers", markers), ("to_track", names)):
        if items:
            is_nested = any(localizer.say("names.and") in plain(item) for item in items)
            last = "and_also" if is_nested and localizer.language.has("names.and_also") else "and"
            all_ = listed(localizer.language, [*dict.fromkeys(items)], last)
            yield None, None, words(writer, key, x=fixed(all_))


def _is_a_pawn(writer: Writer, field: Field) -> bool:
    return comparisons.is_marker(writer.scope(), FieldValue(field, None, None, field.type))


def _dice(writer: Writer, dice: list[Die]) -> Iterator[_Row]:
    localizer = writer.localizer
    for die in dice:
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
