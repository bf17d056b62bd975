"""Joins the decks for each number of players into the one that a box holds."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from rulewright.compiler.print.cards.faces import Card, Face, Front, PlayingCard, Token
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import Runs, merged
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.value_classes import evolve


def for_every_count(decks: Mapping[int, Sequence[Card]], localizer: Localizer) -> list[Card]:
    """Each card as often as any number of players needs it, in the order of the largest game.

    A card that differs with the number has a version for each, which says whom it is for.
    """
    own = len(localizer.program.players)
    named: dict[str, dict[tuple[Face, Face], dict[int, Card]]] = {}
    for count in sorted(decks, reverse=True):
        for card in decks[count]:
            named.setdefault(card.name, {}).setdefault((card.front, card.back), {})[count] = card
    cards = []
    for versions in named.values():
        # The version for this set-up keeps the card's name, or else the first does.
        groups = sorted(versions.values(), key=min)
        main = next((alike for alike in groups if own in alike), groups[0])
        for alike in groups:
            copies = max(card.copies for card in alike.values())
            card = evolve(alike.get(own, alike[max(alike)]), copies=copies)
            if len(groups) > 1 or (len(alike) < len(decks) and not _is_a_players(card)):
                front = _noted(card.front, (counts_label(localizer, sorted(alike)),))
                name = card.name if alike is main else f"{card.name} ({min(alike)})"
                back = front if card.back == card.front else card.back
                card = evolve(card, front=front, back=back, name=name)
            cards.append(card)
    return cards


def counts_label(localizer: Localizer, counts: Sequence[int]) -> str:
    """Such as "1 player" or "2, 4–6 players"."""
    return localizer.say("deck.players", x=ranges(counts), n=counts[-1])


def ranges(numbers: Iterable[int]) -> str:
    """In their order, such as `1–4, 12, 5–6`."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return ", ".join("–".join(map(str, dict.fromkeys((run[0], run[-1])))) for run in runs)


def _is_a_players(card: Card) -> bool:
    whole = card.source.parent if isinstance(card.source, Thing) else None
    return whole is not None and any(kind.name == "player" for kind in whole.kind.lineage())


def _noted(face: Face, note: Runs) -> Face:
    def after(runs: Runs) -> Runs:
        return merged((*runs, " · ", *note)) if runs else note

    match face:
        case Front():
            return evolve(face, kicker=after(face.kicker))
        case PlayingCard():
            return evolve(face, caption=after(face.caption))
        case Token():
            return evolve(face, note=note)
    return face
