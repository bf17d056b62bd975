"""Makes each picture of the recipes from the sample above it. It needs the `test` extra."""

import io
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from make import GAP, laid_out
from PIL import Image

from rulewright.compiler.print.cards.faces import Back, Card, Face, Front, MapPiece
from rulewright.compiler.print.cards.printing import Deck
from rulewright.dsl.driver import compile_game

DOCS = Path(__file__).parents[1]
PAGES = {"en": DOCS / "recipes.md", "fr": DOCS / "fr" / "recettes.md"}
SAMPLE_OR_PICTURE = re.compile(r"^```rules\n((?:.*\n)*?)```$|^!\[.*\]\((.*)\)$", re.M)
DOTS, COLOURS = 76, 96
ART = [DOCS.parent / f"scenarios/balloon_post/pictures/{n}.svg" for n in ("morvan", "morvan_found")]
"""These stand in for the pictures that a sample names."""


def telling_faces(cards: list[Card]) -> Iterator[Face]:
    """The fronts that have a rule or a text, and the backs that say when to read a card."""
    for card in cards:
        kind = card.things[0].kind.name
        is_bare = isinstance(card.front, Front) and not (
            card.front.rules or card.front.rows or card.front.story
        )
        if kind not in ("location", "token") and not (kind == "scene" and is_bare):
            is_a_replacement = any(part.kind.name == "replacement" for part in card.things[0].parts)
            marked = isinstance(card.back, Back) and card.back.marks
            yield from [card.back] if marked or kind == "incident" else []
            yield from [] if is_a_replacement else [card.front]


def rows_of(deck: Deck, first_line: int, file: str) -> list[list[Face]]:
    pieces = [card for card in deck.cards if isinstance(card.front, MapPiece)]
    if pieces:
        whole = [card.front for card in pieces if not card.things]
        patches = [face for card in pieces if card.things for face in (card.front, card.back)]
        return [whole[:2], whole[2:], patches]
    own = [c for c in deck.cards if c.things and c.source.span.file.endswith(file)]
    own = [card for card in own if card.source.span.line >= first_line]
    return [list(telling_faces(sorted(own, key=lambda card: card.source.span)))]


def draw(page: Path, language: str, folder: Path) -> None:
    game, first_line = folder, 1
    for sample, picture in SAMPLE_OR_PICTURE.findall(page.read_text("utf-8")):
        if sample:
            named = re.match(r"# (\S+\.rules)\n", sample)
            game = folder / named[1] if named else game
            before = game.read_text("utf-8") if game.exists() else ""
            game.write_text(before + sample, "utf-8")
            for name, art in zip(re.findall(r'picture "(.*)"', sample), ART, strict=False):
                shutil.copy(art, folder / name)
            first_line = before.count("\n") + 1
            continue
        deck = Deck(compile_game(game), language)
        drawn = (deck.drawn(row, "png", dots=DOTS) for row in rows_of(deck, first_line, game.name))
        rows = [[Image.open(io.BytesIO(png)) for png in row] for row in drawn]
        file = page.parent / picture
        file.parent.mkdir(exist_ok=True)
        table = laid_out(rows, [GAP] * len(rows))
        table.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(file, optimize=True)


if __name__ == "__main__":
    for code, path in PAGES.items():
        with TemporaryDirectory() as temporary:
            draw(path, code, Path(temporary))
