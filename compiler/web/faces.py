"""The printed faces of cards, made small enough to mail.

Each face comes as a whole SVG, with its own copy of every letter and picture that it uses. Here it
is cut into pieces, of which each is kept once. The page joins them again.
"""

import re
from collections.abc import Iterable

from rulewright.compiler.web.lexicon import Json, Numbered

# Each pattern begins with a sign, and not by looking behind, which makes the search far quicker.
_SHARED = re.compile(r'(<symbol [^<]*+(?:<(?!/symbol>)[^<]*+)*+</symbol>|"data:[^"]*+")')
_NAME = re.compile(r'(["#])([a-z][0-9A-F]{20,32})(?=[")])')
_FOUR_DIGITS = re.compile(r"(\.(?:(?<=[1-9]\.)\d{3}|[1-9]\d{3}))\d+")
_DEFAULTS = re.compile(r' (?:y="0"|fill-rule="nonzero"|stroke-(?:linecap="butt"|miterlimit="4"))')


def pieces_of(drawing: str) -> list[str]:
    """Every second one is a letter or a picture, which other faces may have too."""
    return _SHARED.split(drawing)


class Faces:
    def __init__(self) -> None:
        self._names, self._pieces = Numbered[str](), Numbered[str]()
        self._faces = Numbered[tuple[tuple[int, ...], float]]()
        self.drawn: dict[str, int] = {}
        """The number of each face by its key in the deck, so that set-ups share their faces."""
        self._shared: dict[str, int] = {}

    def add(self, drawings: Iterable[tuple[str, str, float]]) -> None:
        """Each is a face's key, its SVG, and its width over its height."""
        for key, drawing, ratio in drawings:
            if key not in self.drawn:
                self.drawn[key] = self._number(drawing, ratio)

    def _number(self, drawing: str, ratio: float) -> int:
        """Faces that are drawn alike get one number."""
        pieces = []
        for place, piece in enumerate(pieces_of(drawing)):
            if place % 2 and piece not in self._shared:
                short = piece if piece.startswith('"') else self._short(piece)
                self._shared[piece] = self._pieces(short)
            if piece:
                pieces.append(
                    self._shared[piece] if place % 2 else self._pieces(self._short(piece))
                )
        return self._faces((tuple(pieces), round(ratio, 4)))

    def data(self) -> dict[str, Json]:
        return {
            "faces": self._faces.each(lambda face: {"pieces": face[0], "ratio": face[1]}),
            "facePieces": self._pieces.each(str),
        }

    def _short(self, markup: str) -> str:
        parts = _NAME.split(markup)
        parts[2::3] = [f"n{self._names(name):x}" for name in parts[2::3]]
        return "".join(_FOUR_DIGITS.split(_DEFAULTS.sub("", "".join(parts))))
