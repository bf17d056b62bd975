"""Renders a game's deck as the bytes of a PDF or of pictures."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Literal

from PIL import Image

from rulewright.compiler.errors import RulesError
from rulewright.compiler.print.cards import face_pages, pages, pictures
from rulewright.compiler.print.cards.context import DeckContext
from rulewright.compiler.print.cards.deck import deck, overlapping_places, telling_backs
from rulewright.compiler.print.cards.faces import Back, Card, Face, Front, MapPiece, Token, files_in
from rulewright.compiler.print.cards.imposition import Page, impose
from rulewright.compiler.print.cards.maps import crowded_places
from rulewright.compiler.print.cards.merge_pdf import PdfPart, merge_pdfs
from rulewright.compiler.print.cards.player_counts import for_every_count
from rulewright.compiler.print.cards.print_options import FEWEST_DOTS, Press, card_size
from rulewright.compiler.print.cards.render import FaceBatch, span_of
from rulewright.compiler.print.cards.reused import SharedDeck, shared_with
from rulewright.compiler.print.lengths import DOTS_PER_INCH, INCH, paper_size
from rulewright.compiler.print.sheets.setups import recompiled
from rulewright.compiler.print.sheets.theme import theme_of
from rulewright.compiler.print.sheets.typesetting import Job
from rulewright.compiler.runtime.cores import cores
from rulewright.compiler.wording.episodes import shared_things
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.things import ThingText
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, printable
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.value_classes import evolve

SERVICE_BLEED = INCH / 8
MOST_CARDS = 5_000
FACES_AT_ONCE = 100
"""Typst keeps all that it has laid out, so a large deck is set in batches."""
FACES_IN_ONE = 400


class Deck:
    """A deck is the cards of one game in one language.

    Raises `WrongCall` for a language or size that cannot be had; `CompileError` for a hint, font,
    character or picture that cannot be used; and `RulesError` for text that does not fit.
    """

    def __init__(self, game: Compiled, language: str | None = None, press: Press | None = None):
        self.game, self.press = game, press or Press()
        self.localizer, self._language = Localizer(game.program, language), language
        self.theme = theme_of(game.program)
        self.paper = paper_size(self.press.paper or self.theme.paper_size)
        size = card_size(self.press.size) if self.press.size else None
        self._size = size
        self._context = DeckContext(self.localizer, self.theme, size, self.press.save_ink)
        self._left_off: dict[str, Diagnostic] = {}

    @cached_property
    def contexts(self) -> dict[int, DeckContext]:
        """One for each number of players that the box is for: all, unless the set-up names one."""
        program, code = self.game.program, self._language
        found = {len(program.players): self._context}
        for count in program.player_counts if program.setup.players is None else ():
            if count not in found and (
                other := recompiled(self.game, evolve(program.setup, players=count))
            ):
                own = DeckContext(
                    Localizer(other, code), self.theme, self._size, self.press.save_ink
                )
                own.packs, own.footers = self._context.packs, self._context.footers
                found[count] = own
        return found

    @cached_property
    def cards_in_play(self) -> list[Card]:
        """Those of this one set-up."""
        return _deck(self._context)

    @cached_property
    def shared(self) -> SharedDeck:
        """The cards for every number of players, of which an earlier episode may have some."""
        decks = {len(self.game.program.players): self.cards_in_play}
        decks |= {n: _deck(context) for n, context in self.contexts.items() if n not in decks}
        cards = for_every_count(decks, self.localizer)
        if not (twins := shared_things(self.game.program)):
            return SharedDeck(cards, cards)
        press = Press(size=self.press.size, save_ink=self.press.save_ink)
        return shared_with(
            Deck(self.game.earlier_episode(), self.localizer.language.code, press).shared,
            cards,
            twins,
        )

    @cached_property
    def cards(self) -> list[Card]:
        """Those that the box holds, or the part of them that the options pick."""
        cards, press = self.shared.own, self.press
        if press.only or press.changed:
            from rulewright.compiler.print.cards import selection

            cards = selection.named(cards, press.only) if press.only else cards
            if press.changed:
                usual = Deck(self.game, self.localizer.language.code).cards
                cards = selection.changed(cards, usual, self.localizer)
        return cards

    def text(self, thing: Thing) -> ThingText:
        """What a thing's card says in this set-up."""
        return self._context.text(thing)

    @property
    def packs(self) -> dict[str, int]:
        """The place of each pack of cards, which gives it its colour."""
        return self._context.packs if self.cards else {}

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """Those of the cards in the box, and of what has been typeset so far."""
        return (*self.warnings_of(self.cards), *self._left_off.values())

    def warnings_of(self, cards: list[Card]) -> tuple[Diagnostic, ...]:
        faces = list(dict.fromkeys(face for card in cards for face in (card.front, card.back)))
        shown = {
            file: face.extent[0]
            if isinstance(face, MapPiece)
            else face.picture.count * face.size[0]
            for face in faces
            if isinstance(face, Front | Back | MapPiece | Token) and face.picture
            for file in face.picture.files
        }
        framed = (face for face in faces if isinstance(face, Front))
        shown |= {face.frame.image: face.size[0] for face in framed if face.frame}
        backs = telling_backs(self._context, self.cards_in_play)
        overlaps = (*overlapping_places(cards), *crowded_places(self._context))
        return (*backs, *overlaps, *self.picture_warnings(shown, faces))

    def picture_warnings(self, widths: Mapping[Path, float], parts: object) -> Iterator[Diagnostic]:
        """Of pictures that are too coarse for their `widths`, and of drawings that lose text."""
        for file in dict.fromkeys(files_in(parts)):
            span = span_of(self.game, file)
            coarse = (
                pictures.resolution_warning(file, widths[file], span) if file in widths else None
            )
            yield from filter(None, (coarse, pictures.lost_text_warning(file, self.theme, span)))

    def pdf(self) -> bytes:
        """Sheets to cut, and then the packing order."""
        if self.press.one_per_page:
            return self._one_per_page()
        imposed = impose(self.cards, self.paper, self.press)
        imposed = [page for page in imposed if self.press.faces in (None, page.side)]
        total, batches = imposed[-1].sheet if imposed else 0, _batches(imposed)
        overflows: list[Diagnostic] = []
        parts: list[PdfPart] = []
        for batch in batches:
            face_batch = self._face_batch()
            sheets = [
                pages.sheet(face_batch, self.localizer, page, total, self.press) for page in batch
            ]
            if batch is batches[-1] and not self.press.faces:
                sheets.append(
                    pages.packing_list(
                        self.localizer, self.cards, self.paper, self.press, self.shared.reused
                    )
                )
            with face_batch.typeset(sheets, self.title) as job:
                overflows += self._overflows(face_batch, job)
                if not overflows:
                    parts.append(PdfPart(job.pdf(), sum(job.report("pages"))))
                if len(batches) > 1:
                    job.forget()
        if overflows:
            raise RulesError(dict.fromkeys(overflows), self.game.sources)
        return merge_pdfs(parts, self.title, self.theme, self.game.program.root.span)

    def calibration(self) -> bytes:
        width, height = self.paper
        paper = (height, width) if self.press.orientation == "landscape" else self.paper
        sides = pages.calibration(self.localizer, paper, self.press)
        with self._face_batch().typeset(sides, self.title) as job:
            return job.pdf()

    def _one_per_page(self) -> bytes:
        """Each copy's front and then its back, at the size of the card with its bleed."""
        bleed = SERVICE_BLEED if self.press.bleed is None else self.press.bleed
        sides = {"fronts": (0,), "backs": (1,), None: (0, 1)}[self.press.faces]
        copies = (card for card in self.cards for _ in range(card.copies))
        wanted = [(card.front, card.back)[side] for card in copies for side in sides]
        places = {face: place for place, face in enumerate(dict.fromkeys(wanted))}
        parts = [job.pdf() for job in self._jobs(list(places), bleed, self.press.dpi)]
        return face_pages.with_boxes(parts, [places[face] for face in wanted], bleed)

    def require_fit(self) -> None:
        """Raises `RulesError` unless the text of every front fits. Nothing is drawn."""
        for _ in self._jobs([card.front for card in self.cards], 0, FEWEST_DOTS):
            pass

    def rasters(self, faces: Sequence[Face], bleed: float, dots: float) -> Iterator[Image.Image]:
        """An RGB picture of each face. It is made from the PDF, and so has the same colours."""
        for width, height in {face.size for face in faces}:
            pixels = (width + 2 * bleed) * (height + 2 * bleed) * (dots / INCH) ** 2
            if pixels > pictures.MOST_PIXELS:
                card, most = (
                    Message("printing.card", width=width, height=height),
                    pictures.MOST_PIXELS,
                )
                raise WrongCall(
                    Message("printing.too-many-dots", dots=dots, card=card, most=most // 10**6)
                )
        for job in self._jobs(faces, bleed, dots):
            yield from face_pages.rasters(job.pdf(), dots)

    def drawn(
        self,
        faces: Sequence[Face],
        format_: Literal["png", "svg"],
        bleed: float = 0,
        dots: float = DOTS_PER_INCH,
        overflows: list[Diagnostic] | None = None,
    ) -> Iterator[bytes]:
        """A file for each face. Given `overflows`, SVG notes there what it would refuse."""
        if format_ == "svg":
            for job in self._jobs(faces, bleed, dots, overflows):
                yield from job.pages("svg")
            return
        from rulewright.compiler.print.cards.png_writer import png  # It loads NumPy.

        with ThreadPoolExecutor(cores()) as pool:
            waiting = deque[Future[bytes]]()
            for picture in self.rasters(faces, bleed, dots):
                waiting.append(pool.submit(png, picture, dots))
                if len(waiting) > 2 * cores():
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)

    def _jobs(
        self,
        faces: Sequence[Face],
        bleed: float,
        dots: float,
        overflows: list[Diagnostic] | None = None,
    ) -> Iterator[Job]:
        """Batches that have a page for each face."""
        found = [] if overflows is None else overflows
        for start in range(0, len(faces), FACES_AT_ONCE):
            face_batch, some = self._face_batch(dots), faces[start : start + FACES_AT_ONCE]
            lone = [pages.single_face(face_batch, face, bleed) for face in some]
            with face_batch.typeset(lone, self.title) as job:
                found += self._overflows(face_batch, job)
                if overflows is not None or not found:
                    yield job
                if len(faces) > FACES_IN_ONE:
                    job.forget()
        if overflows is None and found:
            raise RulesError(found, self.game.sources)

    def _overflows(self, face_batch: FaceBatch, job: Job) -> list[Diagnostic]:
        """It also notes the tokens that have had to leave figures off."""
        found = face_batch.overflows(job, self._every_card)
        self._left_off |= {str(d.span): d for d in found if d.severity == "warning"}
        return [each for each in found if each.severity == "error"]

    def _every_card(self) -> Iterator[Card]:
        """The other numbers of players are compiled only if the search gets that far."""
        yield from self.cards_in_play
        yield from self.cards

    @property
    def title(self) -> str:
        return printable(self.localizer.text(self.game.program.root))

    def _face_batch(self, dots: float | None = None) -> FaceBatch:
        return FaceBatch(self.game, self.theme, self.localizer.code, dots or self.press.dpi)


def _deck(context: DeckContext) -> list[Card]:
    count = sum(context.is_printed(thing) for thing in context.program.things if thing)
    if count > MOST_CARDS:
        raise WrongCall(Message("printing.too-many-cards", count=count, most=MOST_CARDS))
    return deck(context)


def _batches(imposed: Sequence[Page]) -> list[list[Page]]:
    """A deck that is not large is one batch."""
    faces = {placed.face for page in imposed for placed in page.faces}
    most = len(faces) if len(faces) <= FACES_IN_ONE else FACES_AT_ONCE
    batches: list[list[Page]] = [[]]
    seen: set[Face] = set()
    for page in imposed:
        own = {placed.face for placed in page.faces}
        if seen and len(seen | own) > most:
            batches.append([])
            seen = set()
        batches[-1].append(page)
        seen |= own
    return batches
