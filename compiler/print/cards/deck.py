"""Lists a game's cards in the order in which they are packed, and warns of faults in the deck."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from rulewright.compiler.print.cards.backs import back
from rulewright.compiler.print.cards.context import DeckContext
from rulewright.compiler.print.cards.event_cards import event_cards
from rulewright.compiler.print.cards.faces import Card, Face, Front
from rulewright.compiler.print.cards.fronts import blank, front
from rulewright.compiler.print.cards.maps import as_patch, map_cards
from rulewright.compiler.wording.card_style import things_in
from rulewright.compiler.wording.rich_text import capitalised, plain
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Kind, Thing

BLANKS = 9
"""How many blank cards a game with no cards gets, and about how many a ruleset gets."""


def deck(context: DeckContext) -> list[Card]:
    """A ruleset, or a game with nothing else to print, gets blanks of each kind of card."""
    things = [thing for thing in context.program.things if thing and context.is_printed(thing)]
    cards = _cards(context, things)
    cards += (*map_cards(context), *event_cards(context))
    if any(context.is_card(thing.kind) for thing in things):
        return cards
    kinds = [k for k in context.program.kinds if context.is_card(k) and not k.children]
    if cards and context.program.root.role != "ruleset":
        return cards
    return [*(_blank(context, kind, max(2, BLANKS // len(kinds))) for kind in kinds), *cards]


def _cards(context: DeckContext, things: list[Thing]) -> list[Card]:
    copies: dict[Thing, list[Thing]] = defaultdict(list)
    for thing in things:
        copies[thing.original or thing].append(thing)
    cards, reverses = [], _reverses(context, list(copies))
    for thing in _packed(context, [thing for thing in copies if thing not in reverses]):
        number = context.footer(thing.name)
        face, alike = as_patch(context, thing, front(context, thing, number)), tuple(copies[thing])
        title, pile = context.localizer.text(thing), _pile(context, thing)
        reverse = back(context, thing, face, number)
        cards.append(Card(thing, alike, title, pile, number, len(alike), face, reverse))
    return cards


def _reverses(context: DeckContext, things: list[Thing]) -> set[Thing]:
    """Those that are only the back of another. One that starts in a zone is a card too."""
    in_zones = {each for zone in context.program.things if zone for each in zone.contents}
    found: set[Thing] = set()
    for thing in things:
        other = context.second_face(thing)
        if other and other is not thing and thing not in found and other.id not in in_zones:
            found.add(other)
    return found


def _packed(context: DeckContext, things: list[Thing]) -> list[Thing]:
    """Pack by pack, as they were declared; but playing cards by suit, and tokens last."""
    first: dict[Kind, int] = {}
    for thing in things:
        first.setdefault(context.pack(thing.kind), thing.id)

    def place(thing: Thing) -> tuple[int, ...]:
        style, pack = context.style(thing), context.pack(thing.kind)
        suits = things_in(context.program, thing, style.suit)
        suit = suits[0].id if len(suits) == 1 else len(context.program.things)
        apart = not context.is_card(thing.kind)
        return style.form == "token", style.pack, apart, first[pack], suit, thing.id

    return sorted(things, key=place)


def _pile(context: DeckContext, thing: Thing) -> str:
    """A whole that has a mark on its own back lies face down, and is known by that back."""
    if whole := context.whole(thing):
        on_back = context.style(whole).on_back
        is_marked = any(flag.name in on_back for flag, _ in context.marks(whole))
        return context.localizer.text((whole.back if is_marked else None) or whole)
    return _several(context, context.pack(thing.kind))


def _several(context: DeckContext, kind: Kind) -> str:
    name = context.localizer.name(kind)
    return plain(context.localizer.language.spaced(capitalised(name.many or name.one)))


def _blank(context: DeckContext, kind: Kind, copies: int) -> Card:
    face: Front = blank(context, kind)
    title = context.localizer.text(kind)
    return Card(
        kind, (), title, _several(context, kind), 0, copies, face, back(context, kind, face)
    )


def telling_backs(context: DeckContext, cards: list[Card]) -> Iterator[Diagnostic]:
    """Warns of a card that can be known by its back in the shuffled zone where it starts."""
    of_thing = {thing.id: card for card in cards for thing in card.things}
    for zone in filter(None, context.program.things):
        if not (zone.kind.holding and zone.kind.holding.shuffled):
            continue
        behind: dict[Face, dict[int, Card]] = defaultdict(dict)
        for card in (of_thing[each] for each in zone.contents if each in of_thing):
            behind[card.back][card.number] = card
        known = [card for alike in behind.values() if len(alike) == 1 for card in alike.values()]
        if known and len(behind) > 1:
            message = Message("printing.telling-back", name=known[0].title)
            if len(known) > 1:
                message = Message("printing.telling-backs", name=known[0].title, n=len(known) - 1)
            yield Diagnostic(
                "telling-back",
                message,
                known[0].source.span,
                "warning",
                Message("printing.only-such-back", name=zone.name),
            )


def overlapping_places(cards: list[Card]) -> Iterator[Diagnostic]:
    """Warns, at the first card that has them, of two boxes of text that lie over one another."""
    seen: set[tuple[object, ...]] = set()
    for card in cards:
        for pair in combinations(_boxes_of_text(card.front), 2):
            (first, one), (second, other) = pair
            across = max(one[0], other[0]) < min(one[2], other[2])
            down = max(one[1], other[1]) < min(one[3], other[3])
            if across and down and pair not in seen:
                seen.add(pair)
                yield Diagnostic(
                    "overlapping-places",
                    Message(
                        "printing.overlapping-places", name=card.title, first=first, second=second
                    ),
                    card.source.span,
                    "warning",
                    Message("printing.move-corners"),
                )


def _boxes_of_text(face: Face) -> list[tuple[str, tuple[float, ...]]]:
    if not isinstance(face, Front):
        return []
    written = {
        "title": face.title,
        "marks": face.marks,
        "stats": face.stats or face.facts,
        "story": face.story,
        "rules": face.rows or face.rules,
    }
    places = dict(face.layout.places)
    shown = {part if part in places else "rest" for part in face.layout.order if written.get(part)}
    return [(part, box) for part, box in places.items() if part in shown]
