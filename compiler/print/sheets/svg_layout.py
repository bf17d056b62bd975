"""Boxes of SVG that are set side by side, stacked and framed, to make a drawing for a sheet.

A drawing that is `COLUMN` units wide fills a column of the PDF, or a phone's screen.
"""

import textwrap
import zlib
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from rulewright.compiler.print.sheets.document import Figure, data_url
from rulewright.compiler.wording.rich_text import Runs, curled
from rulewright.dsl.diagnostics.diagnostic import printable
from rulewright.dsl.value_classes import frozen

COLUMN = 320
_LETTER = 0.5
"""A letter's width as a share of the type's size. It errs on the wide side, as fonts differ."""


@frozen
class Box:
    """Some SVG whose top left corner is the origin. `icons` are the files that it refers to."""

    width: float = 0
    height: float = 0
    svg: str = ""
    icons: tuple[Path, ...] = ()


def overlaid(width: float, height: float, placed: Iterable[tuple[Box, float, float]]) -> Box:
    """A box of that size, with each of the others at its own place. The last is on top."""
    boxes = [(box, x, y) for box, x, y in placed if box.svg]
    svg = "".join(f'<g transform="translate({x:.1f} {y:.1f})">{b.svg}</g>' for b, x, y in boxes)
    return Box(width, height, svg, tuple(icon for box, _, _ in boxes for icon in box.icons))


def row(boxes: Iterable[Box], gap: float = 4, align: float = 0.5) -> Box:
    """Side by side. `align` is 0 to level their tops, and 1 their bottoms."""
    kept = [box for box in boxes if box.svg]
    height, x, placed = max((box.height for box in kept), default=0), 0.0, []
    for box in kept:
        placed.append((box, x, (height - box.height) * align))
        x += box.width + gap
    return overlaid(max(x - gap, 0), height, placed)


def column(boxes: Iterable[Box], gap: float = 3, align: float = 0.5) -> Box:
    """One under another. `align` is 0 to line them up on the left."""
    kept = [box for box in boxes if box.svg]
    width, y, placed = max((box.width for box in kept), default=0), 0.0, []
    for box in kept:
        placed.append((box, (width - box.width) * align, y))
        y += box.height + gap
    return overlaid(width, max(y - gap, 0), placed)


def flow(boxes: Iterable[Box], width: float, gap: float = 4, align: float = 0.5) -> Box:
    """In as many centred rows as it takes to stay within `width`."""
    rows: list[list[Box]] = []
    for box in (box for box in boxes if box.svg):
        if not rows or sum(other.width + gap for other in rows[-1]) + box.width > width:
            rows.append([])
        rows[-1].append(box)
    return column((row(own, gap, align) for own in rows), gap)


def framed(
    box: Box, fill: str, stroke: str, least: Sequence[float] = (0, 0), pad: float = 4
) -> Box:
    """In the middle of a rounded rectangle that has at `least` that width and height."""
    width, height = max(box.width + 2 * pad, least[0]), max(box.height + 2 * pad, least[1])
    size = f'width="{width:.1f}" height="{height:.1f}"'
    frame = Box(svg=f'<rect {size} rx="3" fill="{fill}" stroke="{stroke}" stroke-width="0.8"/>')
    inside = (box, (width - box.width) / 2, (height - box.height) / 2)
    return overlaid(width, height, [(frame, 0, 0), inside])


def label(said: str, size: float, colour: str, width: float = COLUMN, *, bold: bool = False) -> Box:
    """Centred text, broken between words into lines that fit in `width`."""
    letter = size * _LETTER * (1.1 if bold else 1)
    said = printable(curled(said))
    lines = textwrap.wrap(said, max(int(width / letter), 1), break_long_words=False)
    wide = max(map(len, lines), default=0) * letter
    style = f'font-size="{size}" fill="{colour}"' + ' font-weight="bold"' * bold
    svg = "".join(
        f'<text x="{wide / 2:.1f}" y="{(n + 0.8) * size * 1.1:.1f}" {style}>{escape(line)}</text>'
        for n, line in enumerate(lines)
    )
    return Box(wide, len(lines) * size * 1.1, svg)


def icon(file: Path | None, size: float) -> Box:
    """A square picture; with no file, an empty box."""
    if file is None:
        return Box()
    svg = f'<use href="#{_id(file)}" transform="scale({size / 100:.3f})"/>'
    return Box(size, size, svg, (file,))


def drawing(box: Box, margin: int = 1) -> str:
    """A whole SVG file, which holds each of its icons once."""
    files = {_id(file): file for file in box.icons}
    images = "".join(
        f'<image id="{id_}" width="100" height="100" href="{data_url(file)}"/>'
        for id_, file in files.items()
    )
    wide, high = box.width + 2 * margin, box.height + 2 * margin
    view = f'viewBox="{-margin} {-margin} {wide:.1f} {high:.1f}"'
    style = 'font-family="Libertinus Serif, Times New Roman, serif" text-anchor="middle"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {view} {style}>'
    return f"{start}<defs>{images}</defs>{box.svg}</svg>"


def figure(box: Box, caption: Runs) -> Figure:
    """At the scale of every other drawing, unless it is too wide for that."""
    return Figure(drawing(box), caption, round(min(1, box.width / COLUMN), 2))


def _id(file: Path) -> str:
    return f"i{zlib.crc32(file.read_bytes()):08x}"
