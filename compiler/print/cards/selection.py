"""Picks the part of a deck that is to be printed: the cards that are named, or that changed."""

from collections.abc import Iterator

from rulewright.compiler.print.cards.faces import Card
from rulewright.compiler.print.edition import printed_cards
from rulewright.compiler.print.errata import accepted_edition, card_changes
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.value_classes import evolve


def named(cards: list[Card], names: tuple[str, ...]) -> list[Card]:
    """A card goes by its name, its title, its footer's number, its whole's name or its kind's."""
    known = {card.name: set(_names(card)) for card in cards}
    every = set[str]().union(*known.values())
    for name in names:
        if name.casefold() not in every:
            hint = did_you_mean(name, sorted(every)) or Message("editions.form-of-only")
            raise WrongCall(Message("editions.no-card", name=name, hint=hint))
    wanted = {name.casefold() for name in names}
    return [card for card in cards if wanted & known[card.name]]


def _names(card: Card) -> Iterator[str]:
    source = card.source
    yield from (
        str(card.number),
        card.title.casefold(),
        card.name.casefold(),
        source.name.casefold(),
    )
    if isinstance(source, Thing):
        yield from (n.casefold() for k in source.kind.lineage() for n in (k.name, k.plural_name))
        while source.parent:
            source = source.parent
            yield source.name.casefold()


def changed(cards: list[Card], usual: list[Card], localizer: Localizer) -> list[Card]:
    """Those of `cards` that the box lacks. `usual` is the same deck with no printer's option."""
    changes = card_changes(localizer, accepted_edition(localizer), printed_cards(usual))
    lacking = {change.card.name: change.to_print for change in changes if change.to_print}
    return [evolve(c, copies=lacking[c.name]) for c in cards if c.name in lacking]
