"""What the page takes from the printer: the rule sheet, and each card as it is printed."""

from rulewright.compiler.decks.faces import Front, Token
from rulewright.compiler.decks.printing import Deck
from rulewright.compiler.sheets.printing import Sheets
from rulewright.compiler.web.faces import Faces
from rulewright.compiler.web.lexicon import Json
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.speaker import Speaker
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.compiling import Compiled
from rulewright.dsl.diagnostics import Mistake


def printed(compiled: Compiled, speaker: Speaker, faces: Faces) -> dict[str, Json]:
    writer, colon = Writer(speaker), speaker.language.words["rules.colon"]
    texts = {
        thing.id: thing_text(writer, thing).text_lines(colon)
        for thing in compiled.program.things
        if thing
    }
    try:
        cards = _cards(Deck(compiled, speaker.language.code), faces)
    except Mistake:
        # Such as a letter that no font can print. A browser has more fonts, and draws plain cards.
        cards = {"fronts": {}, "backs": {}, "wordy": []}
    return {
        "rules": Sheets(compiled, speaker.language.code).rules("html").decode(),
        "texts": {id: lines for id, lines in texts.items() if lines},
        **cards,
    }


def _cards(deck: Deck, faces: Faces) -> dict[str, Json]:
    """Each card's numbers in `faces`. One that is `wordy` cannot be known from afar."""
    cards = [card for card in deck.cards if card.things and not isinstance(card.front, Token)]
    sides = list(dict.fromkeys(side for card in cards for side in (card.front, card.back)))
    numbers = {
        side: faces.add(drawing.decode(), side.size[0] / side.size[1])
        for side, drawing in zip(sides, deck.drawn(sides, "svg", overflows=[]), strict=True)
    }
    of_thing = {thing.id: card for card in cards for thing in card.things}
    return {
        "fronts": {id: numbers[card.front] for id, card in of_thing.items()},
        "backs": {id: numbers[card.back] for id, card in of_thing.items()},
        "wordy": [id for id, card in of_thing.items() if isinstance(card.front, Front)],
    }
