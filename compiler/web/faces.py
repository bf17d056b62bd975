"""The printed faces of cards, made small enough to mail.

Each face comes as a whole SVG, with its own copy of every letter and picture that it uses. Here it
is cut into pieces, of which each is kept once. The page joins them again.
"""

import base64
import io
import re

from PIL import Image

from rulewright.compiler.web.lexicon import Json, Numbered

_SHARED = re.compile(r'(<symbol .*?</symbol>|"data:[^"]*")', re.DOTALL)
_NAME = re.compile(r'(?<=["#])[a-z][0-9A-F]{20,32}(?=[")])')
_SPARE_DIGITS = re.compile(r"(?<=[1-9]\.\d{3})\d+|(?<=\.[1-9]\d{3})\d+")
_DEFAULTS = re.compile(r' (?:y="0"|fill-rule="nonzero"|stroke-(?:linecap="butt"|miterlimit="4"))')
_PHOTO = re.compile(r'"data:image/(?:png|jpeg|gif|webp);base64,(.{100000,})"', re.DOTALL)
_LONGEST_SIDE = 1600


class Faces:
    def __init__(self) -> None:
        self._names, self._pieces = Numbered[str](), Numbered[str]()
        self._faces = Numbered[tuple[tuple[int, ...], float]]()
        self._shared: dict[str, int] = {}

    def add(self, drawing: str, ratio: float) -> int:
        """`ratio` is its width over its height. Faces that are drawn alike get one number."""
        pieces = []
        for place, piece in enumerate(_SHARED.split(drawing)):
            if place % 2 and piece not in self._shared:
                short = _lighter(piece) if piece.startswith('"') else self._short(piece)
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
        markup = _NAME.sub(lambda name: f"n{self._names(name[0]):x}", markup)
        return _SPARE_DIGITS.sub("", _DEFAULTS.sub("", markup))


def _lighter(address: str) -> str:
    """A picture that is fine enough for a printer has far more dots than a screen can show."""
    if not (photo := _PHOTO.fullmatch(address)):
        return address
    with Image.open(io.BytesIO(base64.b64decode(photo[1]))) as image:
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        image.save(lighter := io.BytesIO(), "WEBP", quality=80, exif=image.getexif())
    lightened = f'"data:image/webp;base64,{base64.b64encode(lighter.getvalue()).decode()}"'
    return min(address, lightened, key=len)
