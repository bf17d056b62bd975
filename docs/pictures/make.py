"""Makes the pictures beside this file from what Rulewright prints. It needs the `test` extra."""

import io
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent, wrap

import pypdfium2
import typst
from PIL import Image, ImageDraw

from rulewright.compiler.print.cards.printing import Deck
from rulewright.compiler.print.sheets.printing import Sheets
from rulewright.compiler.wording.card_directives import LOOKS
from rulewright.dsl.driver import compile_game

HERE = Path(__file__).parent
DOTS, GAP, CORNER = 80, 12, 10
LISTING = b"""
#set page(width: 500pt, height: 342pt, margin: 20pt, fill: rgb("#22303a"))
#set text(font: "DejaVu Sans Mono", size: 13pt, fill: rgb("#f3efe4"))
#set par(leading: 1em)
#show regex("\\"[^\\"]*\\""): set text(fill: rgb("#f0c674"))
#align(horizon, sys.inputs.lines.replace(" ", "\\u{a0}"))
"""


def faces(game: str | Path, side: str, names: list[str]) -> list[Image.Image]:
    deck = Deck(compile_game(game), "en")
    cards = {card.source.name: card for card in deck.cards}
    drawn = deck.drawn([getattr(cards[name], side) for name in names], "png", dots=DOTS)
    return [Image.open(io.BytesIO(png)) for png in drawn]


def laid_out(rows: list[list[Image.Image]], gaps: list[int]) -> Image.Image:
    """Each row is centred, and each card has round corners."""
    widths = [sum(c.width + gap for c in row) - gap for row, gap in zip(rows, gaps, strict=True)]
    heights = [max(card.height for card in row) for row in rows]
    size = max(widths) + 2 * GAP, sum(heights) + GAP * (len(rows) + 1)
    table, top = Image.new("RGB", size, "#d9d4c7"), GAP
    for row, gap, width, height in zip(rows, gaps, widths, heights, strict=True):
        left = (table.width - width) // 2
        for card in row:
            mask = Image.new("L", card.size)
            ImageDraw.Draw(mask).rounded_rectangle((0, 0, *card.size), CORNER, fill=255)
            table.paste(card, (left, top + (height - card.height) // 2), mask)
            left += card.width + gap
        top += height + GAP
    return table


def in_look(look: str) -> list[Image.Image]:
    with TemporaryDirectory() as folder:
        game = Path(folder, "restyled.rules")
        text = (
            f'scenario "The Drowned Observatory"\nuse drowned_observatory\nprint card look {look}\n'
        )
        game.write_text(text, "utf-8")
        return faces(game, "front", ["harbour.E", "diver"])


def listing(file: Path, first: str, after: str) -> Image.Image:
    """The English lines of one card, with its long texts broken to fit."""
    text = file.read_text("utf-8")
    text = re.sub(r'\s+fr ".*"(\n +".*")*', "", text[text.index(first) : text.index(after)])
    lines = []
    for line in re.sub(r'"\n +"', " ", dedent(text)).splitlines():
        lines += ['"\n        "'.join(wrap(line, 48))]
    inputs = {"lines": "\n".join(lines)}
    return Image.open(io.BytesIO(typst.compile(LISTING, format="png", ppi=DOTS, sys_inputs=inputs)))


def main() -> None:
    looks = [list(row) for row in zip(*map(in_look, LOOKS), strict=True)]
    laid_out(looks, [GAP, GAP]).quantize(256).save(HERE / "looks.png", optimize=True)
    story = "drowned_observatory"
    backs = faces(story, "back", [f"harbour.{letter}" for letter in "ABCDE"])
    fronts = faces(story, "front", ["diver", "harbour.E", "stair.C"])
    fronts += faces("duel", "front", ["hearts.queen"]) + faces("cluckthulhu", "front", ["egg_bomb"])
    laid_out([backs, fronts], [2, GAP]).save(HERE / "cards.png", optimize=True)
    village = HERE.parents[1] / "scenarios" / story / "village.rules"
    lines = listing(village, '    card E "Sergeant Morvan"', '    card F "The net loft"')
    laid_out([[lines, fronts[1], backs[4]]], [GAP]).save(HERE / "written.png", optimize=True)
    pages = pypdfium2.PdfDocument(Sheets(compile_game("duel"), "en").rules("pdf"))
    spread = [pages[number].render(scale=DOTS / 72).to_pil() for number in (0, 1)]
    laid_out([spread], [GAP]).quantize(256, Image.Quantize.FASTOCTREE).save(
        HERE / "rules.png", optimize=True
    )


if __name__ == "__main__":
    main()
