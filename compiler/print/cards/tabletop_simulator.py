"""Exports a deck as a saved object of Tabletop Simulator, with the sheets of pictures it names."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import blake2s
from pathlib import Path
from typing import Any
from urllib.parse import quote

from PIL import Image

from rulewright.compiler.print.cards.faces import Card, Face
from rulewright.compiler.print.cards.png_writer import png
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.lengths import INCH, Size
from rulewright.dsl.diagnostics.diagnostic import printable

MOST_COLUMNS, MOST_ROWS, MOST_PIXELS = 10, 7, 4096
DOTS = 200
"""An inch. A full sheet of 10 by 7 would leave too few for small type."""

_LEAST_SIDE = 2
_PLAIN_HEIGHT = 88.9
_APART = 3.5

State = dict[str, Any]


def tabletop_files(deck: Deck, file: Path) -> dict[str, bytes]:
    """Each size of card makes one pile. `file` is where the saved object will be."""
    by_size: dict[Size, list[Card]] = defaultdict(list)
    for card in deck.cards:
        by_size[card.front.size].append(card)
    files: dict[str, bytes] = {}
    piles: list[State] = []
    key = 0
    for size, cards in by_size.items():
        dots = min(DOTS, (MOST_PIXELS // _LEAST_SIDE - 1) * INCH / max(size))
        columns, rows = (MOST_PIXELS // math.ceil(side * dots / INCH) for side in size)
        columns, rows = min(columns, MOST_COLUMNS), min(rows, MOST_ROWS)
        states: list[State] = []
        for start in range(0, len(cards), columns * rows):
            key, some = key + 1, cards[start : start + columns * rows]
            sheet, pictures = _sheet(deck, some, columns, dots, file, key)
            files |= pictures
            states += _cards(some, key, sheet)
        piles.append(_pile(deck, states, len(piles), size))
    title = _plain(deck.localizer.text(deck.game.program.root))
    state = json.dumps({"SaveName": title, "ObjectStates": piles}, ensure_ascii=False, indent=1)
    return {file.name: state.encode(), **files}


def _sheet(
    deck: Deck, cards: Sequence[Card], columns: int, dots: float, file: Path, key: int
) -> tuple[State, dict[str, bytes]]:
    columns = max(_LEAST_SIDE, min(columns, len(cards)))
    rows = max(_LEAST_SIDE, math.ceil(len(cards) / columns))
    faces = list(dict.fromkeys(face for card in cards for face in (card.front, card.back)))
    drawn = dict(zip(faces, deck.rasters(faces, 0, dots), strict=True))

    def tiled(cells: list[Face], across: int, down: int) -> bytes:
        width, height = drawn[cells[0]].size
        picture = Image.new("RGB", (across * width, down * height))
        for place, face in enumerate(cells):
            picture.paste(drawn[face], (place % across * width, place // across * height))
        return png(picture, dots)

    backs = [card.back for card in cards]
    is_unique = len(set(backs)) > 1
    sides = {
        "fronts": tiled([card.front for card in cards], columns, rows),
        "backs": tiled(backs, columns, rows) if is_unique else tiled(backs[:1], 1, 1),
    }
    # The game keeps each picture by its address, so a picture that changes needs another.
    pictures = {
        f"{file.stem}-{key}-{blake2s(data, digest_size=4).hexdigest()}-{side}.png": data
        for side, data in sides.items()
    }
    front, back = pictures
    sheet = {
        "FaceURL": _address(front, file, deck.press.url),
        "BackURL": _address(back, file, deck.press.url),
        "NumWidth": columns,
        "NumHeight": rows,
        # Without this, the last cell of the sheet would be what a hand shows to other players.
        "BackIsHidden": True,
        "UniqueBack": is_unique,
        "Type": 0,
    }
    return sheet, pictures


def _address(name: str, file: Path, url: str | None) -> str:
    if url:
        return f"{url.rstrip('/')}/{quote(name)}"
    return "file:///" + (file.parent.resolve() / name).as_posix().lstrip("/")


def _cards(cards: Sequence[Card], key: int, sheet: State) -> Iterator[State]:
    for cell, card in enumerate(cards):
        state = {
            "Name": "Card",
            "Nickname": _plain(card.title),
            "Transform": _transform(0, card.front.size),
            "HideWhenFaceDown": True,
            "Hands": True,
            "CardID": 100 * key + cell,
            "CustomDeck": {str(key): sheet},
        }
        yield from [state] * card.copies


def _pile(deck: Deck, cards: list[State], place: int, size: Size) -> State:
    """A deck of one card is no deck there."""
    if len(cards) == 1:
        return cards[0] | {"Transform": _transform(place, size)}
    return {
        "Name": "Deck",
        "Nickname": _plain(deck.localizer.text(deck.game.program.root)),
        "Transform": _transform(place, size),
        "HideWhenFaceDown": True,
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": {key: sheet for card in cards for key, sheet in card["CustomDeck"].items()},
        "ContainedObjects": cards,
    }


def _transform(place: int, size: Size) -> dict[str, float]:
    """Face down, in a row, and to scale with the other piles."""
    scale = round(size[1] / _PLAIN_HEIGHT, 3)
    return {
        "posX": place * _APART,
        "posY": 1,
        "posZ": 0,
        "rotX": 0,
        "rotY": 180,
        "rotZ": 180,
        "scaleX": scale,
        "scaleY": 1,
        "scaleZ": scale,
    }


def _plain(text: str) -> str:
    """Square brackets would be read as markup, and cannot be escaped."""
    return printable(text).replace("[", "(").replace("]", ")")
