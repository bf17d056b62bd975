"""Exports the printed faces as SVG, for a web page."""

import base64
import hashlib
import io
import re
from collections.abc import Container, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from PIL import Image

from rulewright.compiler.print.cards.faces import Face, PlayingCard, Tile, Token, files_in
from rulewright.compiler.print.cards.pictures import rooms
from rulewright.compiler.print.cards.print_options import Size
from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.edition import words_on
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.value_classes import frozen

MOST_PIXELS = 100_000
"""Of a picture that is left as it is. A larger one is compressed."""

_PHOTOGRAPH = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,([A-Za-z0-9+/=]+)")


@frozen
class Sides:
    """These are the keys of a thing's two faces. A key changes whenever its face would change."""

    front: str
    back: str
    size: Size
    form: Literal["card", "playing", "token"]

    @property
    def keys(self) -> tuple[str, str]:
        return self.front, self.back


@frozen
class SvgDeck:
    """This is a deck as a page shows it. `faces` has the SVG of each key, cut to size. Text that
    does not fit is among `warnings`. `texts` has the words on each thing's card."""

    sides: dict[Thing, Sides]
    faces: dict[str, str]
    warnings: tuple[Diagnostic, ...]
    texts: dict[Thing, str]


class KeyedFaces:
    """The faces of a deck's things, by their keys. Raises as `Deck` does."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        cards, stamp = [card for card in deck.cards_in_play if card.things], cache(_stamp)
        look = f"{deck.localizer.code} {deck.theme.data()} {[*map(stamp, deck.theme.fonts)]}"

        @cache
        def key(face: Face) -> str:
            digest, files = _described(face)
            return hashlib.sha256(f"{look} {digest} {[*map(stamp, files)]}".encode()).hexdigest()[
                :16
            ]

        self.faces = {key(face): face for card in cards for face in (card.front, card.back)}
        self.sides = {
            thing: Sides(key(card.front), key(card.back), card.front.size, _form(card.front))
            for card in cards
            for thing in card.things
        }

    @property
    def are_independent(self) -> bool:
        """Whether each is drawn the same beside any others. A photograph keeps the pixels that its
        largest use in a batch needs, so all its uses must be of one size."""
        uses = {
            (file, dict(rooms(face)).get(file))
            for face in self.faces.values()
            for file in _described(face)[1]
            if file.suffix.lower() != ".svg"
        }
        return len(uses) == len(dict(uses))

    def drawn(self, keys: Sequence[str], overflows: list[Diagnostic]) -> Iterator[tuple[str, str]]:
        """Each key with its SVG. Text that does not fit is noted in `overflows`."""
        drawings = self._deck.drawn([self.faces[key] for key in keys], "svg", overflows=overflows)
        shrunk = cache(_shrunk)
        for key, svg in zip(keys, drawings, strict=True):
            yield key, _PHOTOGRAPH.sub(lambda found: shrunk(found[0], found[1]), svg.decode())


def svg_deck(
    game: Compiled, language: str | None = None, known: Container[str] = (), most: int | None = None
) -> SvgDeck:
    """Draws the first `most` faces whose keys are not `known`. Raises as `Deck` does."""
    keyed, overflows = KeyedFaces(deck := Deck(game, language)), list[Diagnostic]()
    faces = dict(keyed.drawn([key for key in keyed.faces if key not in known][:most], overflows))
    texts = {
        thing: "\n".join(words_on(card)) for card in deck.cards_in_play for thing in card.things
    }
    return SvgDeck(keyed.sides, faces, (*overflows, *deck.warnings_of(deck.cards_in_play)), texts)


@lru_cache(maxsize=8192)
def _described(face: Face) -> tuple[str, list[Path]]:
    """A digest of a face, and its files. Most faces are the same in every set-up."""
    return hashlib.sha256(repr(face).encode()).hexdigest(), list(files_in(face))


def _form(face: Face) -> Literal["card", "playing", "token"]:
    if isinstance(face, Token):
        return "token"
    return "playing" if isinstance(face, PlayingCard | Tile) else "card"


def _stamp(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _shrunk(address: str, encoded: str) -> str:
    with Image.open(io.BytesIO(base64.b64decode(encoded))) as image:
        if image.width * image.height <= MOST_PIXELS:
            return address
        small = image.convert("RGBA")
    file = io.BytesIO()
    small.save(file, "WEBP", quality=80)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
