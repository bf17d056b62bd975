"""Finds the cards of a later episode that the players have from an earlier one."""

from collections.abc import Container

from attrs import Factory, asdict

from rulewright.compiler.print.cards.faces import Back, Card, Face, Front
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class SharedDeck:
    """All the `cards` that a game is played with, as they look on the table.

    Its `own` are to be printed. The `reused` ones are as an earlier episode lists them.
    """

    cards: list[Card]
    own: list[Card]
    reused: list[Card] = Factory(list)


def shared_with(earlier: SharedDeck, cards: list[Card], twins: Container[object]) -> SharedDeck:
    """A card is reused if it is among the `twins`, and says what it said then.
    Only further copies are then printed.

    A new card that would have the same back as a reused one gets the back that was printed, so
    that the two can be shuffled together.
    """
    printed = {card.name: card for card in earlier.cards}
    reused: dict[str, Card] = {}
    backs: dict[Face, Face] = {}
    for card in cards:
        if (
            card.source in twins
            and (was := printed.get(card.name))
            and _content(was) == _content(card)
        ):
            reused[card.name], backs[card.back] = was, was.back
    deck = SharedDeck([], [], list(reused.values()))
    for card in (evolve(one, back=backs.get(one.back, one.back)) for one in cards):
        had = 0
        if was := reused.get(card.name):
            card, had = evolve(card, front=was.front, number=was.number), was.copies
        deck.cards.append(card)
        if card.copies > had:
            deck.own.append(evolve(card, things=card.things[had:], copies=card.copies - had))
    return deck


def _content(card: Card) -> object:
    """Its faces, apart from the colours, the footers and the other signs of one box."""
    front, back = card.front, card.back
    if isinstance(front, Front):
        shown = (front.title, front.badge, front.marks, front.stats, front.facts, front.story)
        files = front.picture.files if front.picture else []
        said: object = (front.size, *shown, front.rows, front.rules, files)
    else:
        said = asdict(front, recurse=False, filter=lambda part, _: part.name != "palette")
    return said, (back.badge, back.heading, back.marks) if isinstance(back, Back) else None
