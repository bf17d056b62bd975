"""Works out the markers, pawns and counters with which the table keeps what play changes."""

import math
from collections.abc import Iterator

from rulewright.compiler.print.box.inventory import Inventory
from rulewright.compiler.print.box.panels import MARKER, is_track
from rulewright.compiler.print.box.parts import Counter
from rulewright.compiler.print.cards.bonuses import standing_bonuses
from rulewright.compiler.print.cards.context import icon
from rulewright.compiler.print.cards.faces import Figure
from rulewright.compiler.print.cards.style import Palette, palette, rotate_hue
from rulewright.compiler.wording.box_directives import MOST_COUNTERS
from rulewright.compiler.wording.rich_text import Icon, Runs
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Entity, Field, Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.value_classes import evolve

SMALL, LARGE = 17.0, 24.0
"""The sides of a counter, and of a pawn or a marker that is one of a kind."""
_USUAL_SUPPLY, _USUAL_FLAGS = 20, 8
_LARGE_WORTH = 5

Supply = Iterator[tuple[Counter, int]]
"""Counters, each with how many of it there are."""


def counters(box: Inventory) -> Supply:
    """Each sort that has no colour of its own gets a hue, so that they are told apart in a heap."""
    context, hues = box.context, dict[Runs, int]()
    for counter, count in _uncoloured(box):
        if count and counter.label and counter.palette == context.plain_palette:
            colour = rotate_hue(context.theme.accent, hues.setdefault(counter.label, len(hues)))
            counter = evolve(counter, palette=palette({}, context.theme, colour, context.save_ink))
        yield counter, count


def _uncoloured(box: Inventory) -> Supply:
    for field in box.kept:
        if not is_track(box, field):
            yield from _of_field(box, field)
    yield from _of_things(box)
    for passage in box.program.passages:
        if box.form(passage) == "counters":
            count = box.count(passage, min(passage.count or 1, MOST_COUNTERS))
            yield _counter(box, passage, SMALL), count


def _counter(
    box: Inventory,
    entity: Entity,
    side: float,
    shape: str = "rounded",
    player: Thing | None = None,
    named: tuple[Icon | None, Runs] | None = None,
) -> Counter:
    sign, label = named or (icon(entity), box.localizer.runs(entity))
    symbol = "" if sign or not label else look_of(entity).symbol or ""
    return Counter(
        side=side,
        palette=_palette(box, entity, player),
        icon=sign,
        label=label,
        value=symbol,
        shape=shape,
    )


def _palette(box: Inventory, entity: Entity, player: Thing | None) -> Palette:
    context = box.context
    if player:
        return context.player_palette(player)
    own = look_of(entity).colour
    return palette({}, context.theme, own, context.save_ink) if own else context.plain_palette


def _of_field(box: Inventory, field: Field) -> Supply:
    owners = field.owner.things if field.owner else []
    is_players = field.owner is not None and box.is_a(field.owner, "player")
    if box.form(field) == "markers":
        for thing in owners[:MOST_COUNTERS]:
            player = thing if is_players else box.context.owner(thing)
            named = (icon(thing), () if icon(thing) or player else box.localizer.runs(thing))
            yield _counter(box, thing, MARKER, "round", player, named), 1
    elif isinstance(field.type, NumberType):
        yield from _amounts(box, field, min(field.type.high, 1000) * max(1, len(owners)))
    elif field.owner is None:
        yield from _of_track(box, field)
    elif isinstance(field.type, ThingType):
        yield from _of_reference(box, field, field.type)
    elif is_players:
        for _, sign, name in box.values(field):
            for player in owners:
                yield (
                    _counter(box, field, SMALL, "rounded", player, (sign, name)),
                    box.count(field, 1),
                )
    elif not (box.is_a(field.owner, "cell") and look_of(field).colour):
        for _, sign, name in box.values(field):
            count = box.count(field, min(len(owners), _USUAL_FLAGS))
            yield _counter(box, field, SMALL, named=(sign, name)), count


def _amounts(box: Inventory, field: Field, most: int) -> Supply:
    """Counters of 1 and, where those could run out, a third as many of 5."""
    count = box.count(field, min(max(most, 1), _USUAL_SUPPLY))
    high = field.type.high if isinstance(field.type, NumberType) else 0
    for _, sign, name in box.values(field):
        one = _counter(box, field, SMALL, "round", named=(sign, name))
        yield one, count
        if high >= 2 * _LARGE_WORTH and most > count >= 2 * _LARGE_WORTH:
            yield evolve(one, value=str(_LARGE_WORTH), shape="rounded"), count // 3


def _of_track(box: Inventory, track: Field) -> Supply:
    """A marker to put on what it names. What is marked only during a step needs none."""
    if not look_of(track).mark or box.form(track):
        bonuses = standing_bonuses(box.context.writer, 0, track).items()
        figures = tuple(Figure(icon(f), f"{n:+}", box.localizer.runs(f)) for f, n in bonuses)
        for _, sign, name in box.values(track):
            marker = _counter(box, track, LARGE, "round", named=(sign, name))
            yield evolve(marker, figures=figures), box.count(track, 1)


def _of_reference(box: Inventory, field: Field, type_: ThingType) -> Supply:
    """A pawn for each thing that stands somewhere, or the players' marks for what they may own."""
    assert field.owner is not None
    owners, players = field.owner.things, box.program.players
    if _moves(box, field):
        is_token = box.is_a(field.owner, "token")
        for thing in owners[:MOST_COUNTERS]:
            if not (is_token and box.context.is_printed(thing)):
                player = thing if thing in players else box.context.owner(thing)
                yield _counter(box, thing, LARGE, "round", player), box.count(field, 1)
    elif box.is_a(type_.kind, "player") and owners[0] not in players:
        unowned = [thing for thing in owners if not field.initial(thing.id)]
        usual = min(len(unowned), _USUAL_FLAGS)
        if box.is_a(field.owner, "cell"):
            usual = math.ceil(len(unowned) / box.program.player_counts[0])
        count = box.count(field, usual)
        for board in box.program.boards if box.is_a(field.owner, "cell") else ():
            count = box.count(board.thing, count)
        for player in players:
            yield _counter(box, player, SMALL, "round", player), min(count, MOST_COUNTERS)
    elif box.form(field) == "counters":
        for thing in type_.kind.things:
            yield _counter(box, thing, SMALL), box.count(field, 1)


def _of_things(box: Inventory) -> Supply:
    """The pieces that the deck does not have: tokens, shields, and whatever cells hold."""
    program, context = box.program, box.context
    holdings = (cell.kind.holding for board in program.boards for cell in board.cells)
    held = {holding.kind for holding in holdings if holding}
    boards = {board.thing for board in program.boards}
    for thing in filter(None, program.things):
        is_piece = box.is_a(thing.kind, "token") or any(map(thing.kind.is_a, held))
        if thing.home.module == STANDARD or thing in boards or thing in program.players:
            continue
        if box.form(thing) == "counters" or box.is_a(thing.kind, "shield"):
            usual = _USUAL_FLAGS if box.is_a(thing.kind, "shield") else 1
            yield _counter(box, thing, SMALL), box.count(thing, usual)
        elif is_piece and not context.is_printed(thing) and context.style(thing).form != "none":
            is_pawn = any(_moves(box, field) for field in thing.kind.all_fields())
            count = box.count(thing, int(box.is_wanted(thing) and not is_pawn))
            yield _counter(box, thing, LARGE, "round", context.owner(thing)), count


def _moves(box: Inventory, field: Field) -> bool:
    """Whether it says where its owners stand, so that they need pawns."""
    return field in box.kept and (box.names_a_cell(field) or look_of(field).pawn)
