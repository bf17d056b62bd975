"""Prints a map: its picture across four cards, and a patch for each thing that stands on it.

A patch is the thing's own card. Its front is the part of the map that it is laid on, so it adds
the place to the map. Back up, it covers the place.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from string import ascii_uppercase

from rulewright.compiler.print.cards import pictures
from rulewright.compiler.print.cards.backs import back
from rulewright.compiler.print.cards.context import DeckContext, icon
from rulewright.compiler.print.cards.faces import Back, Card, Face, Front, Label, MapPiece, Picture
from rulewright.compiler.print.cards.print_options import Size
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.maps import Pin, pin_of
from rulewright.dsl.value_classes import evolve

CARDS_A_SIDE = 2
LABEL = (32.0, 12.0)
"""The room that a place's name may take, in millimetres."""

_SQUARES = (8, 5)
"""Along the picture's longer side, and along its shorter."""
_RATIO_OF_NO_PICTURE = 12 / 7
_PARCHMENT = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">'
    '<path d="M0 0h1v1H0Z" fill="#e9dfc4"/></svg>'
)


def map_cards(context: DeckContext) -> Iterator[Card]:
    """The cards of each map, in reading order. They name the places that are there at first."""
    say, count = context.localizer.say, CARDS_A_SIDE**2
    for whole, pins in _pins(context).items():
        first = next(iter(pins.values()))
        (width, height), extent = _card_size(context, first), _extent(context, first)
        labels = tuple(_label(context, thing, pin) for thing, pin in pins.items() if not pin.added)
        margins = (CARDS_A_SIDE * width - extent[0]) / 2, (CARDS_A_SIDE * height - extent[1]) / 2
        for place, (row, column) in enumerate(product(range(CARDS_A_SIDE), repeat=2), 1):
            front = MapPiece(
                size=(width, height),
                palette=context.palette(whole),
                smallest=context.smallest(whole),
                picture=_art(context, first.map),
                extent=extent,
                corner=(column * width - margins[0], row * height - margins[1]),
                labels=labels,
                squares=_squares(extent),
            )
            title = say("deck.map.piece", x=context.localizer.text(whole), n=place, of=count)
            reverse = evolve(back(context, whole, front), size=front.size)
            reverse = evolve(reverse, title=(title,)) if isinstance(reverse, Back) else reverse
            name, pile = f"{whole.name} ({place})", context.localizer.text(whole)
            yield Card(whole, (), title, pile, context.footer(name), 1, front, reverse, name)


def as_patch(context: DeckContext, thing: Thing, front: Face) -> Face:
    """The front of a thing that stands on a map, unless it has more to say than a patch can."""
    pin = pin_of(context.program, thing)
    if pin is None or not isinstance(front, Front) or front.story or front.rows or front.rules:
        return front
    extent = _extent(context, pin)
    columns, rows = _squares(extent)
    column, row = (
        min(pin.across * columns // 100, columns - 1),
        min(pin.down * rows // 100, rows - 1),
    )
    return MapPiece(
        size=front.size,
        palette=front.palette,
        smallest=context.smallest(thing),
        picture=_art(context, pin.revealed),
        extent=extent,
        corner=_corner(context, thing, pin),
        labels=(_label(context, thing, pin),),
        square=f"{ascii_uppercase[column]}{row + 1}",
    )


def crowded_places(context: DeckContext) -> Iterator[Diagnostic]:
    """Warns of a patch that would hide a part of another place's name."""
    for pins in _pins(context).values():
        for pair in combinations(pins.items(), 2):
            if _hides(context, *pair[0], pair[1][1]) or _hides(context, *pair[1], pair[0][1]):
                (first, _), (second, _) = pair
                problem = Message("maps.crowded", name=second.name, other=first.name)
                hint = Message("maps.move-apart")
                yield Diagnostic("overlapping-places", problem, second.span, "warning", hint)


def _hides(context: DeckContext, thing: Thing, pin: Pin, other: Pin) -> bool:
    sides = zip(
        _corner(context, thing, pin),
        context.size(thing),
        _middle(context, other),
        LABEL,
        strict=True,
    )
    return all(
        abs(start + side / 2 - middle) < (side + room) / 2 for start, side, middle, room in sides
    )


def _pins(context: DeckContext) -> dict[Thing, dict[Thing, Pin]]:
    found: dict[Thing, dict[Thing, Pin]] = defaultdict(dict)
    for thing in filter(None, context.program.things):
        if pin := pin_of(context.program, thing):
            found[pin.map][thing] = pin
    return found


def _label(context: DeckContext, thing: Thing, pin: Pin) -> Label:
    shown_on_back = context.style(thing).on_back
    signs = (mark.icon for flag, mark in context.marks(thing) if flag.name not in shown_on_back)
    return Label(
        middle=_middle(context, pin),
        palette=context.palette(thing),
        badge=(str(context.localizer.number(thing)),) if context.has_number(thing) else (),
        title=context.localizer.runs(thing),
        signs=tuple(filter(None, (icon(thing) if thing.icon else None, *signs))),
    )


def _middle(context: DeckContext, pin: Pin) -> tuple[float, float]:
    """Of a place's name, which stays inside the picture."""
    extent = _extent(context, pin)
    across, down = (
        _within(side * share / 100, room / 2 + 5, side - room / 2 - 5)
        for side, share, room in zip(extent, (pin.across, pin.down), LABEL, strict=True)
    )
    return across, down


def _corner(context: DeckContext, thing: Thing, pin: Pin) -> tuple[float, float]:
    (across, down), (width, height) = _middle(context, pin), context.size(thing)
    return round(across - width / 2, 2), round(down - height / 2, 2)


def _within(value: float, least: float, most: float) -> float:
    return round(max(least, min(value, most)), 2)


def _card_size(context: DeckContext, pin: Pin) -> Size:
    """The cards lie on their sides if the picture is wide."""
    short, long = sorted(context.size(pin.map))
    return (long, short) if _ratio(pin.map) > 1 else (short, long)


def _extent(context: DeckContext, pin: Pin) -> Size:
    """The size of the whole picture, none of which is cut off."""
    width, height = (side * CARDS_A_SIDE for side in _card_size(context, pin))
    ratio = _ratio(pin.map)
    return round(min(width, height * ratio), 2), round(min(height, width / ratio), 2)


def _squares(extent: Size) -> tuple[int, int]:
    return _SQUARES if extent[0] > extent[1] else (_SQUARES[1], _SQUARES[0])


def _art(context: DeckContext, bearer: Thing) -> Picture:
    return context.art(bearer) or Picture(_PARCHMENT)


def _ratio(whole: Thing) -> float:
    """Its picture's width over its height. A drawing that does not say is taken to be square."""
    if whole.picture is None:
        return _RATIO_OF_NO_PICTURE
    width, height = pictures.pixel_size(whole.picture, whole.span) or _drawn_size(whole.picture)
    return width / height if width > 0 and height > 0 else 1.0


def _drawn_size(drawing: Path) -> tuple[float, float]:
    tag = re.search(r"<svg\b[^>]*", drawing.read_text("utf-8", "replace"))
    given = dict(re.findall(r"""([\w:-]+)\s*=\s*["']([^"']*)""", tag[0] if tag else ""))
    stated = f"{given.get('width', '')} {given.get('height', '')}"
    for said in (given.get("viewBox", ""), stated):
        if len(numbers := re.findall(r"\d*\.?\d+", said)) >= 2:
            return float(numbers[-2]), float(numbers[-1])
    return 1, 1
