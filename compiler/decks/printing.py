"""A game's deck, as the bytes of files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Literal

from rulewright.compiler.decks import pages, pictures
from rulewright.compiler.decks.deck import deck, telling_backs
from rulewright.compiler.decks.drawing import Drawing, span_of
from rulewright.compiler.decks.faces import Back, Card, Face, Front
from rulewright.compiler.decks.imposition import impose
from rulewright.compiler.decks.press import DOTS_PER_INCH, Press, card_size
from rulewright.compiler.decks.studio import Studio
from rulewright.compiler.failure import RulesError
from rulewright.compiler.sheets.theme import CARD_SIZES, PAPER_SIZES, theme_of
from rulewright.compiler.sheets.typesetting import Job
from rulewright.compiler.wording.speaker import Speaker
from rulewright.dsl.compiling import Compiled, WrongCall
from rulewright.dsl.diagnostics import Diagnostic

MOST_CARDS = 5_000
_FACES_AT_ONCE = 100


class Deck:
    """The cards of one game in one language.

    Raises `WrongCall` for a language or size that cannot be had; `Mistake` for a hint, font,
    character or picture that cannot be used; and `RulesError` for text that does not fit.
    """

    def __init__(self, game: Compiled, language: str | None = None, press: Press | None = None):
        self.game, self.press = game, press or Press()
        self.speaker = Speaker(game.program, language)
        self.theme = theme_of(game.program)
        self.paper = PAPER_SIZES[self.press.paper or self.theme.paper_size]
        size = card_size(self.press.size, CARD_SIZES) if self.press.size else None
        self._studio = Studio(self.speaker, self.theme, size, self.press.save_ink)

    @cached_property
    def cards(self) -> list[Card]:
        count = sum(self._studio.is_printed(t) for t in self.game.program.things if t)
        if count > MOST_CARDS:
            raise WrongCall(f"this deck has {count:,} cards, past the limit of {MOST_CARDS:,}")
        return deck(self._studio)

    @cached_property
    def warnings(self) -> tuple[Diagnostic, ...]:
        faces = (face for card in self.cards for face in (card.front, card.back))
        shown = {
            face.picture.image: (face.picture, face.size)
            for face in faces
            if isinstance(face, Front | Back) and face.picture
        }
        coarse = (
            pictures.coarse(picture, size, span_of(self.game, image))
            for image, (picture, size) in shown.items()
            if not isinstance(image, str)
        )
        return (*telling_backs(self._studio, self.cards), *filter(None, coarse))

    def pdf(self) -> bytes:
        """Sheets to cut, and then the packing order."""
        drawing, imposed = self._drawing(), impose(self.cards, self.paper, self.press)
        total = imposed[-1].sheet if imposed else 0
        sheets = [pages.sheet(drawing, self.speaker, page, total, self.press) for page in imposed]
        sheets.append(pages.packing(self.speaker, self.cards, self.paper, self.press))
        with self._fitted(drawing, sheets) as job:
            return job.pdf()

    def calibration(self) -> bytes:
        if self.press.fold:
            raise WrongCall("a sheet to fold is printed on one side: it needs no calibration")
        width, height = self.paper
        paper = (height, width) if self.press.orientation == "landscape" else self.paper
        drawing = Drawing(self.game, self.theme, self.speaker.code, [])
        with self._fitted(drawing, pages.calibration(self.speaker, paper, self.press)) as job:
            return job.pdf()

    def drawn(
        self,
        faces: Sequence[Face],
        format_: Literal["png", "svg"],
        bleed: float = 0,
        dots: float = DOTS_PER_INCH,
        overflows: list[Diagnostic] | None = None,
    ) -> Iterator[bytes]:
        """A picture of each face. Given `overflows`, it notes there what it would refuse."""
        found = [] if overflows is None else overflows
        for start in range(0, len(faces), _FACES_AT_ONCE):
            drawing = self._drawing()
            some = [pages.lone(drawing, f, bleed) for f in faces[start : start + _FACES_AT_ONCE]]
            with drawing.typeset(some, "") as job:
                found += drawing.overflows(job)
                if overflows is not None or not found:
                    yield from job.pages(format_, dots)
        if overflows is None and found:
            raise RulesError(found, self.game.sources)

    def _drawing(self) -> Drawing:
        return Drawing(self.game, self.theme, self.speaker.code, self.cards)

    @contextmanager
    def _fitted(self, drawing: Drawing, sheets: Sequence[pages.Data]) -> Iterator[Job]:
        with drawing.typeset(sheets, self.speaker.text(self.game.program.root)) as job:
            if overflows := drawing.overflows(job):
                raise RulesError(overflows, self.game.sources)
            yield job
