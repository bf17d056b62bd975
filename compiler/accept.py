"""Accepts a game: makes its lock, which says that its wording is right, and what was printed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rulewright.compiler.checks.setups import other_setups, with_own_variants
from rulewright.compiler.checks.text.texts import texts_of
from rulewright.compiler.dataflow.rule_index import bodies_of
from rulewright.compiler.lock.entries import Meanings
from rulewright.compiler.lock_format.edition import Edition, Numbered, Numbering
from rulewright.compiler.lock_format.lock_file import Lock, read_editions
from rulewright.compiler.print.cards.references import referred_to
from rulewright.compiler.wording.card_numbers import first_title
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.game import Program

if TYPE_CHECKING:
    from rulewright.compiler.print.cards.printing import Deck

BUILT_IN = ("en", "fr")
"""Another language is taken down once it has been asked for."""


def lock_of(game: Compiled) -> Lock:
    """The lock of the sentences alone, for each set-up that a check goes through."""
    return _guarding(game)[0]


def accepted(game: Compiled, language: str | None = None) -> Lock:
    """The whole lock. It takes down what this set-up prints, in each of the game's languages."""
    from rulewright.compiler.print.cards.printing import Deck

    bodies, deck = bodies_of(game.program), Deck(game, language)
    lock, names = _guarding(game)
    codes = {version.language for each in texts_of(bodies) for version in each.text.versions}
    for code in (language, None, *read_editions(game.program), *sorted(codes & set(BUILT_IN))):
        if (code := Localizer(game.program, code).language.code) not in lock.editions:
            lock.editions[code] = _edition(
                deck if code == deck.localizer.code else Deck(game, code), code
            )
    numbers = deck.localizer.numbers
    # A card that only another set-up has keeps its numbers too.
    cards = {name: was for name, was in numbers.accepted.cards.items() if name in names}
    footers = {card.name: card.number for card in deck.cards if card.number}
    cards |= {name: Numbered("", "", 0, footer) for name, footer in footers.items()}
    referred = referred_to(bodies)
    for thing in (t for t in numbers.things if t.name in footers or t.id in referred):
        family, footer = numbers.family(thing).name, footers.get(thing.name, 0)
        cards[thing.name] = Numbered(first_title(thing), family, numbers.of(thing), footer)
    lock.numbering = Numbering(cards, deck.packs)
    return lock


def current_edition(game: Compiled, language: str | None) -> Edition:
    """The cards and the rule sheet as they would be printed today."""
    from rulewright.compiler.print.cards.printing import Deck

    return _edition(Deck(game, language), language)


def _edition(deck: "Deck", language: str | None) -> Edition:
    from rulewright.compiler.print.edition import edition_of
    from rulewright.compiler.print.sheets.printing import Sheets

    sheets = Sheets(deck.game, language)
    further = filter(None, (sheets.lookup_document, sheets.campaign_document))
    return edition_of(deck.cards, sheets.rules_document, *further)


def _guarding(game: Compiled) -> tuple[Lock, set[str]]:
    """A lock of the sentences, and the names of the things of every set-up."""
    lock, names = Lock(), set[str]()
    for program in _setups(game):
        bodies = bodies_of(program)
        Meanings(bodies).record(lock, [written.text for written in texts_of(bodies)])
        names.update(thing.name for thing in bodies.things)
    return lock, names


def _setups(game: Compiled) -> Iterator[Program]:
    """A lock is for the game as its files have it, so a setting from outside does not count."""
    from rulewright.compiler.print.sheets.setups import recompiled

    asked, plain = game.program.setup, Setup()
    usual = game.program if asked == plain else game.again(plain).program
    yield usual
    others = (*other_setups(usual, plain), *with_own_variants(usual, plain))
    for setup in dict.fromkeys((*others, Setup(asked.variants, asked.players))):
        if setup != plain and (other := recompiled(game, setup)):
            yield other
