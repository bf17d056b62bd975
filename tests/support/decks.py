"""Makes small games of cards, and reads their PDFs back. Lengths are in mm from the top left."""

import re
from textwrap import dedent

import numpy as np
import pypdfium2

from rulewright.compiler.print.cards.print_options import Press
from rulewright.compiler.print.cards.printing import Deck
from rulewright.dsl.driver import compile_game
from support.programs import compiled, sound

POINTS = 72 / 25.4
PIXELS = 10
"""To a millimetre, when a page is rendered."""

OPENING = """
game "Trial" fr "Essai"
play: end in a draw
kind note is a card "Note" fr "Note":
    story: text
"""


def game(text, folder=None, setup=None, heading=""):
    """Of cards of the kind `note`. With a `folder`, it is saved there beside its pictures."""
    opening = OPENING.replace('"Essai"', f'"Essai":\n    {heading}') if heading else OPENING
    text = opening + dedent(text)
    if folder:
        (folder / "game.rules").write_text(text, encoding="utf-8")
    result = compile_game(folder / "game.rules", setup) if folder else compiled(text, setup)
    sound(result)
    return result


def marked(text, folder=None):
    return game(text, folder, heading="print markup")


def drawing(shapes):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">{shapes}</svg>'


def front_colour(number):
    return f"#{number * 37 % 64:02x}{number * 23 % 61:02x}{60 + number:02x}"


def back_colour(number):
    return f"#{60 + number:02x}{number * 29 % 64:02x}{number * 41 % 61:02x}"


def coloured(count):
    """Cards whose every face has a colour of its own, from edge to edge."""
    return "".join(
        f'note n{n} "Front {n}":\n'
        f'    back "Back {n}"\n'
        f'    print card colour paper "{front_colour(n)}"\n'
        f'    print card colour accent "{front_colour(n)}"\n'
        f'    print card colour back "{back_colour(n)}"\n'
        for n in range(1, count + 1)
    )


def printed(compiled_game, language=None, **press):
    return pages_of(Deck(compiled_game, language, Press(**press)).pdf())


def pages_of(pdf):
    return [Page(page) for page in pypdfium2.PdfDocument(pdf)]


def text_of(pages):
    return " ".join(page.text() for page in pages)


class Page:
    def __init__(self, page):
        self.page = page
        self.size = tuple(side / POINTS for side in page.get_size())
        self._words = page.get_textpage()
        self._pixels = None

    def text(self, box=None):
        """With each run of spaces, of any kind, as one."""
        left, top, right, bottom = box or (0, 0, *self.size)
        edges = (left, self.size[1] - bottom, right, self.size[1] - top)
        found = self._words.get_text_bounded(*(edge * POINTS for edge in edges))
        return re.sub(r"\s+", " ", found.replace("’", "'").replace("\u200b", "")).strip()

    def letters(self):
        """Each character that leaves ink, with its box."""
        for place in range(self._words.count_chars()):
            if (letter := self._words.get_text_range(place, 1)).strip():
                yield letter, self._box(self._words.get_charbox(place))

    def find(self, words):
        """The box of the first place where they stand."""
        start, count = self._words.search(words, match_case=True).get_next()
        boxes = [self._box(self._words.get_charbox(start + n)) for n in range(count)]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)

    def _box(self, edges):
        left, bottom, right, top = (edge / POINTS for edge in edges)
        return left, self.size[1] - top, right, self.size[1] - bottom

    @property
    def pixels(self):
        """Each as the number 0xRRGGBB."""
        if self._pixels is None:
            picture = self.page.render(scale=PIXELS / POINTS).to_pil().convert("RGBA")
            self._pixels = np.asarray(picture).view(">u4")[:, :, 0] >> 8
        return self._pixels

    def patch(self, colour):
        """The box around this colour, but for the odd pixel where two others blend into it."""
        found = self.pixels == int(colour[1:], 16)
        columns, rows = (np.flatnonzero(found.sum(axis=axis) > 2 * PIXELS) for axis in (0, 1))
        return tuple(e / PIXELS for e in (columns[0], rows[0], columns[-1] + 1, rows[-1] + 1))

    def colours(self, box):
        left, top, right, bottom = (round(edge * PIXELS) for edge in box)
        return {f"#{value:06x}" for value in np.unique(self.pixels[top:bottom, left:right])}


def sides(box):
    return box[2] - box[0], box[3] - box[1]


def grown(box, by):
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def middle(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def is_within(box, outer):
    return outer[0] <= box[0] and outer[1] <= box[1] and box[2] <= outer[2] and box[3] <= outer[3]
