"""Draws a diagram as one SVG picture, which needs no font, script or other file."""

import re
import textwrap
import unicodedata
from html import escape
from itertools import pairwise
from math import sqrt
from typing import assert_never

from rulewright.compiler.export.diagram import COLOURS, Arrow, Box, Diagram, Panel
from rulewright.compiler.export.sugiyama import Link, Point, Size, place
from rulewright.dsl.diagnostics.diagnostic import printable
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.value_classes import frozen

FORMAT = 1
MOST_BOXES = 10_000

_LABEL, _NOTE, _HEADING = 13.0, 10.5, 15.0
_LEADING = 1.3
_MARGIN = 20.0
_INK, _GREY = "#0f172a", "#475569"
_NOT_XML = re.compile("[\ufffe\uffff]")


@frozen
class _Words:
    """These are lines of text, each with its size."""

    lines: tuple[tuple[str, float], ...]

    @property
    def size(self) -> Size:
        width = max((_width(line) * size for line, size in self.lines), default=0)
        return width, sum(size * _LEADING for _, size in self.lines)


def as_svg(diagram: Diagram) -> str:
    """Raises `WrongCall` for more than `MOST_BOXES` boxes."""
    if (count := sum(len(panel.boxes) for panel in diagram.panels)) > MOST_BOXES:
        raise WrongCall(Message("commands.too-many-boxes", most=MOST_BOXES, count=count))
    drawn = [_panel(panel, diagram.direction == "right") for panel in diagram.drawn]
    area = sum((w + _MARGIN) * (h + _MARGIN) for (w, h), _ in drawn)
    widest = max([1.6 * sqrt(area), *(w for (w, _), _ in drawn)])
    x, y = _MARGIN, 3 * _MARGIN
    right, bottom, parts = _MARGIN + _width(diagram.title) * 20, y, []
    for (width, height), body in drawn:
        if x > _MARGIN and x + width > _MARGIN + widest:
            x, y = _MARGIN, bottom + _MARGIN
        parts.append(f'<g transform="translate({x:.0f} {y:.0f})">\n{body}\n</g>')
        right, bottom, x = max(right, x + width), max(bottom, y + height), x + width + _MARGIN
    size = f"{right + _MARGIN:.0f}", f"{bottom + _MARGIN:.0f}"
    heads = "".join(
        f'<marker id="head-{tone}" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" '
        f'markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z" fill="{line}"/></marker>'
        for tone, (_, line) in COLOURS.items()
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
            f'viewBox="0 0 {size[0]} {size[1]}" data-format="{FORMAT}" role="img" '
            'font-family="Helvetica, Arial, Liberation Sans, sans-serif">',
            f"<title>{_safe(diagram.title)}</title><defs>{heads}</defs>",
            '<rect width="100%" height="100%" fill="#ffffff"/>',
            _heading(diagram.title, (_MARGIN, 2 * _MARGIN), 18),
            *parts,
            "</svg>\n",
        ]
    )


def _panel(panel: Panel, sideways: bool) -> tuple[Size, str]:
    def turned(pair: Point) -> Point:
        return (pair[1], pair[0]) if sideways else pair

    numbers = {box.id: number for number, box in enumerate(panel.boxes)}
    looping = {a.source: a for a in panel.arrows if a.source == a.target}
    arrows = [arrow for arrow in panel.arrows if arrow.source != arrow.target]
    texts = [_box_words(box, looping.get(box.id)) for box in panel.boxes]
    sizes = [(text.size[0] + 30, text.size[1] + 14) for text in texts]
    labels = [_Words(_wrapped(arrow.label, _NOTE, 24, 3)) for arrow in arrows]
    links = [
        Link(numbers[arrow.source], numbers[arrow.target], turned(label.size))
        for arrow, label in zip(arrows, labels, strict=True)
    ]
    placed = place([turned(size) for size in sizes], links)

    parts = [
        _arrow(arrow, [turned(point) for point in route], sideways)
        for arrow, route in zip(arrows, placed.routes, strict=True)
    ]
    for label, centre in zip(labels, map(turned, placed.labels), strict=True):
        if label.lines:
            parts += [_rectangle(centre, label.size, 3, 'fill="#ffffff"'), _text(label, centre)]
    for box, text, size, at in zip(panel.boxes, texts, sizes, placed.centres, strict=True):
        drawn = [_shape(box, turned(at), size), _text(text, turned(at))]
        parts += [f'<g data-name="{_safe(box.name)}">', *drawn, "</g>"] if box.name else drawn

    width, height = turned(placed.size)
    if not panel.title:
        return (width, height), "\n".join(parts)
    title = textwrap.shorten(panel.title, 70, placeholder=" …")
    outer = max(width, _width(title) * _HEADING * 1.1) + 2 * _MARGIN, height + 3.4 * _MARGIN
    frame = _rectangle((outer[0] / 2, outer[1] / 2), outer, 8, 'fill="none" stroke="#cbd5e1"')
    inside = f'<g transform="translate({(outer[0] - width) / 2:.0f} {2.4 * _MARGIN:.0f})">'
    heading = _heading(title, (_MARGIN, 1.4 * _MARGIN), _HEADING)
    return outer, "\n".join([frame, heading, inside, *parts, "</g>"])


def _box_words(box: Box, loop: Arrow | None) -> _Words:
    """An arrow from a box to itself is told, not drawn."""
    again = "" if loop is None else f"↻ {loop.label}"
    notes = (line for note in (box.note, again) for line in _wrapped(note, _NOTE, 44, 4))
    return _Words((*_wrapped(box.label, _LABEL, 36, 5), *notes))


def _wrapped(text: str, size: float, width: int, most: int) -> tuple[tuple[str, float], ...]:
    lines = textwrap.wrap(text, width, max_lines=most, placeholder=" …")
    return tuple((line, size) for line in lines)


def _width(text: str) -> float:
    """In ems: a guess on the wide side, since the viewer picks the font."""
    width = 0.0
    for character in text:
        if unicodedata.east_asian_width(character) in "WF" or character in "MWmw@%…":
            width += 0.95
        elif not unicodedata.combining(character):
            width += (
                0.32 if character in " iljtf.,:;'!|()[]" else 0.72 if character.isupper() else 0.58
            )
    return width


def _shape(box: Box, centre: Point, size: Size) -> str:
    fill, line = COLOURS[box.tone]
    paint = f'fill="{fill}" stroke="{line}" stroke-width="1.2"'
    (x, y), w, h = centre, size[0] / 2, size[1] / 2
    match box.shape:
        case "box" | "round" | "pill":
            radius = {"box": 2, "round": 9, "pill": min(h, 18)}[box.shape]
            return _rectangle(centre, size, radius, paint)
        case "hexagon":
            corners = [(-w, 0), (10 - w, -h), (w - 10, -h), (w, 0), (w - 10, h), (10 - w, h)]
        case "sign":
            return _rectangle(centre, size, min(h, 18), f'{paint} stroke-dasharray="2 2"')
        case "slanted":
            corners = [(10 - w, -h), (w, -h), (w - 10, h), (-w, h)]
        case _:
            assert_never(box.shape)
    points = " ".join(f"{x + across:.1f},{y + down:.1f}" for across, down in corners)
    return f'<polygon points="{points}" {paint}/>'


def _rectangle(centre: Point, size: Size, radius: float, paint: str) -> str:
    (x, y), (width, height) = centre, size
    return (
        f'<rect x="{x - width / 2:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}" '
        f'height="{height:.1f}" rx="{radius:.0f}" {paint}/>'
    )


def _arrow(arrow: Arrow, route: list[Point], sideways: bool) -> str:
    path = [f"M{route[0][0]:.1f} {route[0][1]:.1f}"]
    for (x, y), (to_x, to_y) in pairwise(route):
        if abs(x - to_x) > 0.1 and abs(y - to_y) > 0.1:
            mid_x, mid_y = (x + to_x) / 2, (y + to_y) / 2
            bends = (mid_x, y, mid_x, to_y) if sideways else (x, mid_y, to_x, mid_y)
            path.append("C" + " ".join(f"{n:.1f}" for n in (*bends, to_x, to_y)))
        elif abs(x - to_x) + abs(y - to_y) > 0.1:
            path.append(f"L{to_x:.1f} {to_y:.1f}")
    dashes = ' stroke-dasharray="5 4"' if arrow.dashed else ""
    return (
        f'<path d="{"".join(path)}" fill="none" stroke="{COLOURS[arrow.tone][1]}" '
        f'stroke-width="1.2"{dashes} marker-end="url(#head-{arrow.tone})"/>'
    )


def _text(words: _Words, centre: Point) -> str:
    x, y, lines = centre[0], centre[1] - words.size[1] / 2, []
    for line, size in words.lines:
        lines.append(
            f'<text x="{x:.1f}" y="{y + size:.1f}" font-size="{size}" text-anchor="middle" '
            f'fill="{_INK if size == _LABEL else _GREY}">{_safe(line)}</text>'
        )
        y += size * _LEADING
    return "".join(lines)


def _heading(text: str, at: Point, size: float) -> str:
    place_ = f'x="{at[0]:.0f}" y="{at[1]:.0f}"'
    return (
        f'<text {place_} font-size="{size}" font-weight="bold" fill="{_INK}">{_safe(text)}</text>'
    )


def _safe(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", printable(text)))
