"""Turns the pages of a deck's PDF into the data that the Typst template reads."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rulewright.compiler.print.cards.faces import Card, Face
from rulewright.compiler.print.cards.imposition import Page
from rulewright.compiler.print.cards.player_counts import ranges
from rulewright.compiler.print.cards.print_options import Press, Size
from rulewright.compiler.print.cards.render import FaceBatch
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import curled
from rulewright.dsl.diagnostics.diagnostic import printable

RULER = 50

Data = dict[str, Any]


def sheet(
    face_batch: FaceBatch, localizer: Localizer, page: Page, total: int, press: Press
) -> Data:
    which = localizer.say(f"deck.{page.side}", n=page.sheet, total=total)
    return {
        "type": "sheet",
        "size": page.size,
        "faces": [[face_batch.face(at.face), at.x, at.y, at.turned, at.bleed] for at in page.faces],
        "marks": page.marks,
        "used": page.used,
        "fold": press.fold,
        "outlines": press.marks and page.side != "backs",
        "note": " · ".join([which, *_printing_instructions(localizer, press)]),
        "ruler": ruler(localizer),
    }


def single_face(face_batch: FaceBatch, face: Face, bleed: float) -> Data:
    """A page that is one face and its bleed."""
    return {"type": "lone", "face": face_batch.face(face), "bleed": bleed}


def packing_list(
    localizer: Localizer,
    cards: Sequence[Card],
    paper: Size,
    press: Press,
    reused: Sequence[Card] = (),
) -> Data:
    """It names only what the backs show. `reused` are the cards to take from an earlier episode."""
    rows = []
    for (pile, size), run in groupby(cards, key=lambda card: (card.pile, card.front.size)):
        alike = list(run)
        width, height = (_decimal(localizer, side) for side in size)
        measures = localizer.say("deck.size", width=width, height=height)
        rows.append(
            [
                ranges(dict.fromkeys(c.number for c in alike if c.number)),
                printable(curled(pile)),
                str(sum(c.copies for c in alike)),
                measures,
            ]
        )
    about = localizer.say("deck.packing.about" if all(c.number for c in cards) else "deck.no_cards")
    piles = [
        f"{pile} ({ranges(c.number for c in run)})"
        for pile, run in groupby(reused, lambda c: c.pile)
    ]
    about += f" {localizer.say('deck.packing.reused', x=tuple(piles))}" if piles else ""
    return {
        "type": "packing",
        "size": paper,
        "game": printable(curled(localizer.text(localizer.program.root))),
        "title": localizer.say("deck.packing.title"),
        "notes": [
            ". ".join(_printing_instructions(localizer, press)) + ".",
            printable(curled(about)),
        ],
        "head": [
            localizer.say(f"deck.packing.{k}") for k in ("numbers", "contents", "count", "size")
        ],
        "rows": rows,
    }


def calibration(localizer: Localizer, paper: Size, press: Press) -> list[Data]:
    """Crosses on one side, and on the other the scales on which they show through."""
    across, down = (_decimal(localizer, way) for way in press.offset)
    both = {
        "type": "calibration",
        "size": paper,
        "title": localizer.say("deck.calibration.title"),
        "ruler": ruler(localizer),
    }
    front = [
        localizer.say("deck.calibration.front"),
        ". ".join(_printing_instructions(localizer, press)) + ".",
    ]
    offset = localizer.say("deck.calibration.offset", across=across, down=down)
    back = [localizer.say("deck.calibration.back"), offset]
    return [
        both | {"scales": False, "offset": (0, 0), "notes": list(map(curled, front))},
        both | {"scales": True, "offset": press.offset, "notes": list(map(curled, back))},
    ]


def _printing_instructions(localizer: Localizer, press: Press) -> list[str]:
    turning = "deck.fold" if press.fold else f"deck.flip.{press.flip}"
    return [localizer.say("deck.actual_size"), localizer.say(turning)]


def ruler(localizer: Localizer) -> Data:
    return {"length": RULER, "label": localizer.say("deck.length", n=RULER)}


def _decimal(localizer: Localizer, number: float) -> str:
    return f"{round(number, 2):g}".replace(".", localizer.language.words["deck.decimal_point"])
