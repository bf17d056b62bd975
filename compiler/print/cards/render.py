"""Hands faces to Typst, and learns from it which of them cannot hold their text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unicodedata import bidirectional

from attrs import asdict, fields, has

from rulewright.compiler.print.cards import pictures
from rulewright.compiler.print.cards.faces import (
    Card,
    Face,
    Frame,
    Front,
    Layout,
    MapPiece,
    Picture,
    PlayingCard,
    Table,
    Tile,
    lines_of,
)
from rulewright.compiler.print.cards.photographs import prepared
from rulewright.compiler.print.cards.style import Palette
from rulewright.compiler.print.lengths import Size
from rulewright.compiler.print.sheets.document import Data
from rulewright.compiler.print.sheets.printing import require_glyphs
from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.print.sheets.typesetting import Job, typesetting
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import Icon, Runs, Styled
from rulewright.dsl.diagnostics import catalogue
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.entities import Entity
from rulewright.dsl.source.spans import Span

TEMPLATE = Path(__file__).parent / "templates" / "deck.typ"

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef"
"""Thai, Lao, Burmese, Khmer, Chinese, Japanese and Korean, whose lines need no space to break."""
_WORD = re.compile(f"(?:[^ \n\t\u00ad\u200b{_UNSPACED}](?<![^\\W\\d][-–—](?=[^\\W\\d])))+-?")
_ICON_ROOM = (50.0, 50.0)
_LONGEST_WORD = 25
"""A longer one may break anywhere, and so cannot stick out."""


class FaceBatch:
    """A batch is the faces of one run of Typst. A page names one by its number, from `face`."""

    def __init__(self, game: Compiled, theme: Theme, language: str, dots: float) -> None:
        self.game, self.theme, self.language, self.dots = game, theme, language, dots
        self._rooms: dict[Path, Size] = {}
        self._data = Data()
        self._numbers: dict[Face, int] = {}

    def face(self, face: Face) -> int:
        return self._numbers.setdefault(face, len(self._numbers))

    def runs(self, runs: Runs) -> list[dict[str, Any]]:
        return self._data.runs(runs)

    def give_room(self, picture: Path, size: Size) -> None:
        """Notes that a picture must keep enough pixels to cover so much."""
        wide, high = self._rooms.get(picture, size)
        self._rooms[picture] = max(wide, size[0]), max(high, size[1])

    @contextmanager
    def typeset(
        self, pages: Sequence[Mapping[str, Any]], title: str, template: Path = TEMPLATE
    ) -> Iterator[Job]:
        """Raises `CompileError` for a picture or a character that cannot be printed."""
        faces = [self._face(face, number) for face, number in self._numbers.items()]
        given = {"name": title, "language": self.language}
        data = {**given, "faces": faces, "pages": pages}
        require_glyphs(self.game, data, self.theme)
        root = self.game.program.root
        files = [image for image in self._data.images.values() if isinstance(image, Path)]
        for image in files:
            pictures.pixel_size(image, span_of(self.game, image))
        try:
            with TemporaryDirectory(prefix="rulewright-") as folder:
                images = self._prepared(files, Path(folder))
                with typesetting(template, data, images, self.theme, root.span) as job:
                    yield job
        except CompileError as error:
            found = error.diagnostic
            named = (file for file in files if file.name == found.subject)
            if found.code != "bad-picture" or (file := next(named, None)) is None:
                raise
            span = span_of(self.game, file)
            raise CompileError(found.code, found.problem, span, found.hint) from error

    def _prepared(self, files: list[Path], folder: Path) -> dict[str, Path | str]:
        rasters = (file for file in files if file.suffix.lower() != ".svg")
        rooms = {file: self._rooms.get(file, _ICON_ROOM) for file in rasters}
        ready = prepared(rooms, self.dots, folder)
        images = self._data.images.items()
        return {name: ready.get(f, f) if isinstance(f, Path) else f for name, f in images}

    def overflows(self, job: Job, cards: Callable[[], Iterable[Card]]) -> list[Diagnostic]:
        """An error for each face whose text does not fit, or a warning if some is left off."""
        faces, found = list(self._numbers), {}
        for report in job.report("overflow"):
            face = faces[report["face"]]
            card = next(card for card in cards() if face in (card.front, card.back))
            if report["size"] is None:
                problem = Message("card_looks.left-off", name=card.title)
                hint = Message("card_looks.give-token-room")
                found[face] = Diagnostic(
                    "text-overflow", problem, card.source.span, "warning", hint
                )
                continue
            side = (
                Message("printing.front-text")
                if face == card.front
                else Message("printing.back-text")
            )
            found[face] = Diagnostic(
                "text-overflow",
                Message(
                    "printing.card-overflows",
                    side=side,
                    name=card.title,
                    language=_named(self.language),
                    size=report["size"],
                ),
                card.source.span,
                hint=Message("printing.give-card-room"),
            )
        return list(found.values())

    def _face(self, face: Face, number: int) -> dict[str, Any]:
        data: dict[str, Any] = self.data(face)
        for file, size in pictures.rooms(face):
            self.give_room(file, size)
        if isinstance(face, PlayingCard) and face.figure:
            layers = (face.figure.image, *face.figure.over)
            data["figure"]["layers"] = [
                self._data.image(_inked(f, face.palette.ink)) for f in layers
            ]
        long = {name: _long_words(part) for name, part in data.items() if isinstance(part, list)}
        return data | {
            "id": number,
            "type": type(face).__name__,
            "long": long,
            "rtl": _is_right_to_left(face),
        }

    def data(self, value: Any) -> Any:
        """A face or any part of one, as the dicts, lists and strings that a template reads."""
        match value:
            case Icon():
                return self.runs((value,))[0]
            case Picture():
                return {
                    "layers": [self._data.image(layer) for layer in (value.image, *value.over)],
                    "missing": self.runs(value.missing),
                    **{name: getattr(value, name) for name in ("slice", "count", "focus")},
                }
            case Palette():
                return asdict(value)
            case Layout():
                by_part = ("aligned", "places", "fonts", "inks")
                return asdict(value) | {name: dict(getattr(value, name)) for name in by_part}
            case Frame():
                return asdict(value) | {"image": self._data.image(value.image)}
            case Table():
                rows = [[self.runs(cell) for cell in row] for row in value.rows]
                words = [_long_words(list(column)) for column in zip(*rows, strict=True)]
                return {"cells": rows, "headed": value.headed, "words": words}
            case Line():
                return self._data.lines((value,), None)[0]
            case (str() | Icon() | Styled(), *_) if not isinstance(value[-1], tuple):
                return self.runs(value)
            case tuple():
                return [self.data(item) for item in value]
            case _ if has(type(value)):
                return {f.name: self.data(getattr(value, f.name)) for f in fields(type(value))}
            case _:
                return value


def _long_words(part: Any) -> str:
    """Those that might be wider than their line, one to a line, so that they can be measured."""
    words = {word for text in _texts(part) for word in _WORD.findall(text)}
    words = {word for word in words if len(word) <= _LONGEST_WORD}
    longest = max(map(len, words), default=0)
    return "\n".join(sorted(word for word in words if len(word) * 2 > longest))


def _texts(part: Any) -> Iterator[str]:
    if isinstance(part, dict) and "text" in part:
        yield "" if "icon" in part else part["text"]
    elif isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from _texts(inner)


def _inked(image: Path | str, colour: str) -> Path | str:
    """What a court card's drawing paints in `currentColor` takes the colour of its suit."""
    if isinstance(image, str) or image.suffix.lower() != ".svg":
        return image
    if image.stat().st_size > pictures.LARGEST_DRAWING:
        return image
    drawing = image.read_bytes().decode(errors="replace")
    return drawing.replace("currentColor", colour) if "currentColor" in drawing else image


def _is_right_to_left(face: Face) -> bool:
    """Whether most letters of a card's text are of a script that runs from the right."""
    if isinstance(face, PlayingCard | MapPiece | Tile):
        return False
    said = (*face.story, *face.facts, *face.rules) if isinstance(face, Front) else ()
    ways = Counter(map(bidirectional, "".join(lines_of(said or (face.title,)))))
    return ways["R"] + ways["AL"] > ways["L"]


def _named(language: str) -> str:
    from babel import Locale

    name = Locale.parse(catalogue.LANGUAGE.get(), sep="-").languages.get(language.partition("-")[0])
    return f"{name} ({language})" if name else f"`{language}`"


def span_of(game: Compiled, picture: Path) -> Span:
    """Of the first line that names its file, or else of what has it as an icon."""
    for source in game.sources.values():
        if (at := source.text.find(f'{picture.name}"')) >= 0:
            column = at - source.text.rfind("\n", 0, at)
            line = source.text.count("\n", 0, at) + 1
            return Span(source.file, line, column, column + len(picture.name))
    program = game.program
    bearers: list[Entity] = [*program.kinds, *filter(None, program.things)]
    return next((b for b in bearers if picture in (b.icon, b.picture)), program.root).span
