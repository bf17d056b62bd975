"""Exports a deck for a print service: one PNG for each face, and a list of how many of each."""

import re
import unicodedata

from rulewright.compiler.print.cards.faces import Face
from rulewright.compiler.print.cards.printing import SERVICE_BLEED, Deck
from rulewright.dsl.diagnostics.diagnostic import printable
from rulewright.dsl.spreadsheets.csv_writer import csv_bytes

COLUMNS = ("number", "title", "quantity", "front", "back", "width_mm", "height_mm", "bleed_mm")
FORMAT = 1


def service_files(deck: Deck, stem: str) -> dict[str, bytes]:
    """A face that several cards share, such as a back, has one file, named after the first."""
    bleed = SERVICE_BLEED if deck.press.bleed is None else deck.press.bleed
    names: dict[Face, str] = {}
    rows, is_numbered = [], all(card.number for card in deck.cards)
    digits = max(3, len(str(max(len(deck.cards), *(card.number for card in deck.cards)))))
    for place, card in enumerate(deck.cards, 1):
        number = f"{card.number if is_numbered else place:0{digits}}"
        front = names.setdefault(card.front, f"{stem}-{number}-front{_slug(card.title)}.png")
        back = names.setdefault(card.back, f"{stem}-{number}-back.png")
        lengths = (f"{length:g}" for length in (*card.front.size, bleed))
        rows.append((card.number, printable(card.title), card.copies, front, back, *lengths))
    if side := deck.press.faces:
        wanted = {card.front if side == "fronts" else card.back for card in deck.cards}
        names = {face: name for face, name in names.items() if face in wanted}
    pictures = deck.drawn(list(names), "png", bleed, deck.press.dpi)
    files = dict(zip(names.values(), pictures, strict=True))
    table = csv_bytes([(*COLUMNS, "format"), *((*row, FORMAT) for row in rows)])
    return files | {f"{stem}-quantities.csv": table}


def _slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title.lower().replace("œ", "oe"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return "".join(f"-{word}" for word in re.findall("[a-z0-9]+", bare))[:40]
