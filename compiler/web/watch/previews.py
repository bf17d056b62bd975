"""What there is to show of a game after a save, and the first part of it: the cards."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from attrs import Factory

from rulewright.compiler.play.save_file import Record
from rulewright.compiler.play.text_table import heading_of
from rulewright.compiler.print.cards.svg_export import Sides, SvgDeck, svg_deck
from rulewright.compiler.web.watch.notices import Notice, Stage, joined, notices, noting
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.driver import Compiled, compile_game
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.source.spans import Source, Span
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.value_classes import evolve, frozen


@frozen
class Watched:
    game: str
    setup: Setup = Factory(Setup)
    language: str | None = None


@frozen
class Card:
    """`text` is all that is printed on it, and `written` its own lines in the rules."""

    name: str
    title: str
    pile: str
    copies: int
    sides: Sides
    text: str
    written: str


@frozen
class Product:
    """A product is a page or a file that takes a while to make, or else why there is `none`."""

    save: int
    content: bytes = b""
    none: str = ""


@frozen
class Start:
    """A start is a real game that has just reached a place."""

    title: str
    record: Record


@frozen
class Preview:
    """While it is `stale` the rules cannot be read or printed, and it shows the last that could.

    `save` counts the saves. `earlier` has the findings of stages that have yet to run again.
    `faces` has the SVG of each side of its cards, and `sheets` the HTML of each sheet by its name.
    `pending` is what is still being made anew, before the full check. Faces that are `known` need
    not be drawn again. Those that are `unfit` must be at each save, for that is how their text is
    found not to fit. `changed` names the cards that a save last changed, and `before` has the cards
    as they were before this save. `places` has where each name is declared.
    """

    title: str = ""
    save: int = 0
    notices: tuple[Notice, ...] = ()
    earlier: tuple[Notice, ...] = ()
    stale: bool = False
    pending: tuple[Stage, ...] = ()
    fully_checked: bool = False
    cards: tuple[Card, ...] = ()
    before: tuple[Card, ...] = ()
    changed: tuple[str, ...] = ()
    faces: Mapping[str, str] = Factory(dict)
    known: frozenset[str] = frozenset()
    unfit: frozenset[str] = frozenset()
    sheets: Mapping[str, str] = Factory(dict)
    products: Mapping[str, Product] = Factory(dict)
    starts: tuple[Start, ...] = ()
    sources: Mapping[str, Source] = Factory(dict)
    paths: Mapping[str, Path] = Factory(dict)
    places: Mapping[str, Span] = Factory(dict)

    def after(self, stage: Stage, found: Iterable[Notice]) -> "Preview":
        """The preview once a stage has run again."""
        return evolve(
            self,
            notices=joined(self.notices, found),
            earlier=tuple(one for one in self.earlier if one.stage != stage),
            pending=tuple(one for one in self.pending if one != stage),
        )


def read(last: Preview, watched: Watched) -> tuple[Preview, Compiled | None]:
    found: list[Notice] = []
    game = None
    with noting(found, {}, "text"):
        game = compile_game(watched.game, watched.setup)
        found += notices(game.diagnostics, game.sources, "text")
    stale, gists = not (game and game.ok), {one.gist for one in last.notices}
    carried = (*last.notices, *(one for one in last.earlier if one.gist not in gists))
    preview = evolve(
        last,
        save=last.save + 1,
        notices=tuple(found),
        earlier=tuple(one for one in carried if one.stage != "text"),
        stale=stale,
        pending=() if stale else ("cards", "findings", "sheets"),
        fully_checked=False,
        before=last.before if "cards" in last.pending else last.cards,
        known=frozenset(last.faces) - last.unfit,
        sources=game.sources if game else last.sources,
        paths=game.paths if game else last.paths,
        places=_places(game) if game and not stale else last.places,
    )
    return preview, game


def with_cards(last: Preview, game: Compiled, language: str | None, most: int) -> Preview:
    """Draws at `most` so many of the faces that have changed. The others stay as they were."""
    found: list[Notice] = []
    with noting(found, game.sources, "cards"):
        localizer = Localizer(game.program, language)
        deck = svg_deck(game, language, last.known, most)
        found += notices(deck.warnings, game.sources, "cards")
        faces, known = {**last.faces, **deck.faces}, last.known.union(deck.faces)
        wanted, earlier = list(_cards(game, localizer, deck)), {c.name: c for c in last.cards}
        ready = {card for card in wanted if known.issuperset(card.sides.keys)}
        cards = [card if card in ready else earlier.get(card.name) for card in wanted]
        used = {key for card in (*wanted, *filter(None, cards)) for key in card.sides.keys}
        blamed = {one.span for one in deck.warnings if one.code == "text-overflow"}
        unfit = {key for t, sides in deck.sides.items() if t.span in blamed for key in sides.keys}
        drawn = evolve(
            last,
            title=localizer.text(game.program.root),
            notices=joined(last.notices, found),
            cards=tuple(filter(None, cards)),
            changed=_changed(last.before, wanted) or last.changed,
            faces={key: face for key, face in faces.items() if key in used},
            known=known,
            unfit=frozenset(used & (last.unfit - deck.faces.keys() | unfit)),
        )
        return drawn.after("cards", ()) if len(ready) == len(wanted) else drawn
    return evolve(last.after("cards", found), stale=True)


def _changed(before: Iterable[Card], cards: list[Card]) -> tuple[str, ...]:
    """When cards come, go or move, others are numbered again. Only those whose own lines have
    changed then count."""
    earlier = {card.name: card for card in before}
    is_renumbered = [(c.name, c.copies) for c in before] != [(c.name, c.copies) for c in cards]

    def differs(card: Card) -> bool:
        if (old := earlier.get(card.name)) is None:
            return True
        return old.sides != card.sides and (old.written != card.written or not is_renumbered)

    return tuple(card.name for card in cards if differs(card)) if earlier else ()


def _cards(game: Compiled, localizer: Localizer, deck: SvgDeck) -> Iterator[Card]:
    for thing, copies in Counter(thing.original or thing for thing in deck.sides).items():
        whole = thing.parent if thing.parent and "." in thing.name else None
        pile = localizer.text(whole) if whole else heading_of(localizer, thing.kind)
        title, declared = localizer.text(thing), game.declared.get(thing)
        written = "\n".join([title, *_lines(declared.body if declared else [])])
        yield Card(thing.name, title, pile, copies, deck.sides[thing], deck.texts[thing], written)


def _lines(lines: list[Line]) -> Iterator[str]:
    for line in lines:
        yield line.written.text.strip()
        yield from _lines(line.children)


def _places(game: Compiled) -> dict[str, Span]:
    program = game.program
    things: list[Thing] = [thing for thing in program.things if thing]
    entities: list[Entity] = [*program.phrases, *program.tracks, *reversed(things)]
    return {entity.name: entity.span for entity in entities}
