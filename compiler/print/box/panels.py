"""Makes the shared tracks, each player's mat, their markers, and the keys for dice."""

import math
from collections.abc import Iterator
from itertools import groupby

from rulewright.compiler.print.box.inventory import Inventory, labelled
from rulewright.compiler.print.box.parts import Counter, DieKey, Panel, Space, Track
from rulewright.compiler.print.cards.context import icon
from rulewright.compiler.print.cards.player_counts import ranges
from rulewright.compiler.wording.rich_text import Icon, Runs, merged
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Die, Field, Kind, Thing
from rulewright.dsl.program.types import LARGEST, SMALLEST, NumberType, ThingType

MARKER = 11.0
"""The side of what moves on a track."""
MOST_SPACES = 64
"""A longer track has a row for each digit."""
_MOST_NAMED, _DIGITS_IF_ENDLESS, _SIDE_BY_SIDE = 12, 3, 3
_ORDINARY_DICE = (6, 4, 8, 10, 12, 20, 100)


def is_track(box: Inventory, field: Field) -> bool:
    """Whether it is kept on a track: a number, or one of a few things that are no pieces."""
    if field.owner not in (None, box.program.standard["player"]) or box.form(field) in (
        "counters",
        "markers",
    ):
        return False
    if not isinstance(field.type, ThingType):
        return isinstance(field.type, NumberType)
    if not (kind := field.type.kind).things:
        return False
    is_piece = box.is_a(kind, "player", "card", "token", "cell") or _size_of(box, kind)
    return box.form(field) == "track" or (not is_piece and len(kind.things) <= _MOST_NAMED)


def panel(box: Inventory, player: Thing | None) -> tuple[Panel | None, list[Counter]]:
    """That player's mat, or the shared tracks, with a marker for each track."""
    context, kind = box.context, player and box.program.standard["player"]
    palette = context.player_palette(player) if player else context.plain_palette
    fields = [field for field in box.kept if field.owner is kind]
    tracks = [pair for f in fields if is_track(box, f) for pair in _tracks(box, f, player)]
    spaces = tuple(_spaces(box, player, fields)) if player else ()
    markers = [
        Counter(side=MARKER, palette=palette, icon=sign, shape="round") for sign, _ in tracks
    ]
    if not tracks and len(spaces) < 2:
        return None, []
    title = box.localizer.runs(player) if player else context.game_title
    return Panel(title, palette, tuple(track for _, track in tracks), spaces), markers


def _tracks(
    box: Inventory, field: Field, owner: Thing | None
) -> Iterator[tuple[Icon | None, Track]]:
    localizer = box.localizer
    for index, sign, name in box.values(field):
        start = field.initial(owner.id if owner else 0, index)
        label = labelled(sign, merged((*localizer.runs(field), " · ", *name)) if index else name)
        assert isinstance(start, int)
        if isinstance(field.type, ThingType):
            things = field.type.kind.things
            at = tuple((n, "") for n, thing in enumerate(things) if thing.id == start)
            yield sign, Track(label, tuple(map(localizer.runs, things)), at)
        elif isinstance(field.type, NumberType):
            for worth, numbers, first in _rows(field.type, start):
                times = (" ", localizer.say("box.times", n=worth)) if worth else ()
                spaces = tuple((str(n).replace("-", "−"),) for n in numbers)
                yield sign, Track(merged((*label, *times)), spaces, ((numbers.index(first), ""),))


def _rows(type_: NumberType, start: int) -> Iterator[tuple[int, range, int]]:
    """What a space of each row is worth, the row's numbers, and the one that it starts on.

    A number with no bounds is taken to stay from 0 to 999, unless it starts outside that.
    """
    low = min(0, start) if type_.low == SMALLEST else type_.low
    high = max(10**_DIGITS_IF_ENDLESS - 1, start) if type_.high == LARGEST else type_.high
    start = min(max(start, low), high)
    if high - low < MOST_SPACES:
        yield 0, range(low, high + 1), start
        return
    digits = math.ceil(math.log10((high - low) / 20))
    worth = 10**digits
    yield worth, range(low // worth, high // worth + 1), start // worth
    for worth in (10**power for power in reversed(range(digits))):
        yield worth, range(10), start // worth % 10


def _size_of(box: Inventory, kind: Kind) -> tuple[float, float] | None:
    printed = (thing for thing in kind.things if box.context.is_printed(thing))
    return next(map(box.context.size, printed), None)


def _spaces(box: Inventory, player: Thing, fields: list[Field]) -> Iterator[Space]:
    """For the player's zones, but for a hand, and for the fields that name a piece."""
    for zone in player.parts:
        holding = zone.kind.holding
        is_open = holding and holding.facing != "owner" and look_of(zone).shown is not False
        if holding and is_open and box.is_wanted(zone) and (size := _size_of(box, holding.kind)):
            across = (
                1 if holding.shuffled else min(holding.capacity or _SIDE_BY_SIDE, _SIDE_BY_SIDE)
            )
            yield Space(box.localizer.titled(zone, common=False).plain, (size[0] * across, size[1]))
    for field in fields:
        kind = field.type.kind if isinstance(field.type, ThingType) else None
        if kind and box.is_a(kind, "card") and (size := _size_of(box, kind)):
            yield Space(labelled(icon(field), box.localizer.runs(field)), size)


def die_keys(box: Inventory) -> Iterator[DieKey]:
    """For each die that is no ordinary one. One of over 100 faces has none."""
    for die in box.program.dice:
        count = len(die.faces)
        is_numbered = isinstance(die.type, NumberType) and sorted(die.faces) == [
            *range(1, count + 1)
        ]
        dividing = (sides for sides in _ORDINARY_DICE[:-1] if sides % count == 0)
        sides = next(dividing, None) or min((n for n in _ORDINARY_DICE if n >= count), default=0)
        if sides and box.is_wanted(die.thing) and not (is_numbered and sides == count):
            title = labelled(icon(die.thing), box.localizer.runs(die.thing))
            yield DieKey(
                title, box.localizer.say("box.die", n=sides), tuple(_faces(box, die, sides))
            )


def _faces(box: Inventory, die: Die, sides: int) -> Iterator[tuple[str, Runs]]:
    each = sides // len(die.faces)
    faces = sorted(die.faces, key=die.faces.index)
    numbered = enumerate((face for face in faces for _ in range(each)), 1)
    for face, run in groupby(numbered, lambda pair: pair[1]):
        value = spoken(box.program, face, die.type)
        sign = icon(value) if isinstance(value, Thing) else None
        yield ranges(n for n, _ in run), labelled(sign, box.localizer.runs(value))
    if spare := range(each * len(faces) + 1, sides + 1):
        yield ranges(spare), (box.localizer.say("box.again"),)
