"""What the page takes from the printer: each card as it is printed, and its text."""

from collections.abc import Container, Iterator

from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.cards.svg_export import KeyedFaces, Sides
from rulewright.compiler.web.faces import Faces
from rulewright.compiler.web.lexicon import Json
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import ThingText, thing_text
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.value_classes import evolve, frozen

_PLAIN = Message("printing.drawn-plainly")


@frozen
class Printed:
    """One set-up's things in one language: the text of each, and the keys of each card's faces."""

    texts: dict[int, list[str]]
    cards: dict[int, Sides]

    def data(self, faces: Faces) -> dict[str, Json]:
        """It has every face or none. A `wordy` card cannot be known from afar."""
        numbers, keys = faces.drawn, (key for one in self.cards.values() for key in one.keys)
        cards = self.cards if all(key in numbers for key in keys) else {}
        return {
            "texts": self.texts,
            "fronts": {id: numbers[sides.front] for id, sides in cards.items()},
            "backs": {id: numbers[sides.back] for id, sides in cards.items()},
            "wordy": [id for id, sides in cards.items() if sides.form == "card"],
        }


class Printer:
    """Prints one set-up in one language.

    If its cards cannot be printed, as for a letter that no font has, `warning` says why. A browser
    has more fonts, and draws plain cards.
    """

    def __init__(self, game: Compiled, localizer: Localizer) -> None:
        self.localizer = localizer
        self.warning: Diagnostic | None = None
        self._faces: KeyedFaces | None = None
        on_cards: dict[Thing, ThingText] = {}
        try:
            self._faces = KeyedFaces(deck := Deck(game, localizer.language.code))
            on_cards = {thing: deck.text(thing) for thing in self._faces.sides}
        except CompileError as error:
            self._give_up(error)
        sides = self._faces.sides if self._faces else {}
        writer, colon = Writer(localizer), localizer.language.words["rules.colon"]
        texts = {
            thing.id: (on_cards.get(thing) or thing_text(writer, thing)).text_lines(colon)
            for thing in filter(None, game.program.things)
        }
        self.printed = Printed(
            {id: lines for id, lines in texts.items() if lines},
            {thing.id: one for thing, one in sides.items() if one.form != "token"},
        )
        self.ratios = {
            key: one.size[0] / one.size[1]
            for one in self.printed.cards.values()
            for key in one.keys
        }
        """The width over the height of each face, by its key."""

    @property
    def can_draw_some(self) -> bool:
        """Whether some of the faces, drawn by themselves, come out as they do among all."""
        return self._faces is not None and self._faces.are_independent and not self.warning

    def drawings(self, known: Container[str]) -> Iterator[tuple[str, str, float]]:
        """The key, the SVG and the ratio of each face that is not `known`."""
        wanted = [key for key in self.ratios if key not in known]
        try:
            for key, drawing in self._faces.drawn(wanted, []) if self._faces else ():
                yield key, drawing, self.ratios[key]
        except CompileError as error:
            self._give_up(error)

    def _give_up(self, error: CompileError) -> None:
        found = error.diagnostic
        self.warning = evolve(found, severity="warning", notes=(*found.notes, _PLAIN))
