"""The document that every printed format is made from, and its form as plain data."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, assert_never

from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import (
    Icon,
    Run,
    Runs,
    Styled,
    curled,
    merged,
    plain,
    unbroken,
)
from rulewright.dsl.diagnostics.diagnostic import printable
from rulewright.dsl.value_classes import evolve, frozen

FORMAT = 1
MARK = "†"
"""Follows a rule that rests on an assumption or a ruling."""

# Python's own table of these differs from one machine to the next.
_MEDIA_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}


@frozen
class Paragraph:
    runs: Runs
    style: Literal["plain", "story", "note"] = "plain"


@frozen
class Steps:
    """Numbered from `start`; with none, the lines have bullets."""

    lines: tuple[Line, ...]
    start: int | None = 1


@frozen
class Table:
    """With no `head`, it is a list in columns. A `legend` has pairs of an icon and its name, which
    a template may deal into more columns."""

    head: tuple[Runs, ...]
    rows: tuple[tuple[Runs, ...], ...]
    style: Literal["plain", "legend"] = "plain"


@frozen
class Figure:
    """A picture's file, or a drawing as SVG text. `width` is its share of the column.

    With no width, it takes a page of its own.
    """

    image: Path | str
    caption: Runs
    width: float | None = 1.0


@frozen
class Entry:
    """A rule with a title: a subsection, a title run into its text, or a box set apart.

    The text of one that is `assumed` ends in `MARK`.
    """

    title: Runs
    anchor: str
    blocks: tuple[Block, ...]
    style: Literal["section", "run-in", "box"] = "run-in"
    icon: Icon | None = None
    assumed: bool = False


Block = Paragraph | Steps | Table | Figure | Entry


@frozen
class Section:
    """A chapter of a sheet, or one face of a reference card."""

    title: Runs
    anchor: str
    blocks: tuple[Block, ...]
    icon: Icon | None = None
    assumed: bool = False


@frozen
class Document:
    """`labels` has the few words that a template adds, such as "Contents"."""

    title: Runs
    subtitle: Runs
    language: str
    opening: tuple[Block, ...]
    sections: tuple[Section, ...]
    credits: tuple[Runs, ...] = ()
    icon: Icon | None = None
    labels: tuple[tuple[str, str], ...] = ()


def entries(blocks: Iterable[Block]) -> Iterator[Entry]:
    """The entries among `blocks`, at any depth."""
    for block in blocks:
        if isinstance(block, Entry):
            yield block
            yield from entries(block.blocks)


def data_url(content: Path | str) -> str:
    """The address that holds a picture's or a font's file, or a drawing."""
    suffix = content.suffix.lower() if isinstance(content, Path) else ".svg"
    data = content.read_bytes() if isinstance(content, Path) else content.encode()
    kind = _MEDIA_TYPES.get(suffix, "application/octet-stream")
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _marked(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """With `MARK` after the last paragraph or step, or in the last table's head."""

    def last_marked(lines: tuple[Line, ...]) -> tuple[Line, ...]:
        *others, last = lines
        if last.children:
            return (*others, evolve(last, children=last_marked(last.children)))
        return (*others, evolve(last, runs=(*last.runs, MARK)))

    for place, block in reversed(list(enumerate(blocks))):
        if isinstance(block, Paragraph):
            block = evolve(block, runs=(*block.runs, MARK))
        elif isinstance(block, Steps) and block.lines:
            block = evolve(block, lines=last_marked(block.lines))
        elif isinstance(block, Table) and block.head:
            block = evolve(block, head=(*block.head[:-1], (*block.head[-1], MARK)))
        else:
            continue
        return (*blocks[:place], block, *blocks[place + 1 :])
    return blocks


def _set(text: str, style: str = "") -> str:
    return printable(text if style == "code" else curled(text))


class Data:
    """Turns a document into dicts, lists and strings, which is all that a template is given.

    `images` has each picture that the data names, by that name. A link to an anchor that is not
    in `anchors` becomes plain text. A page that `wraps` its lines keeps each number with its unit.
    """

    def __init__(self, *, wraps: bool = True) -> None:
        self.wraps = wraps
        self.images: dict[str, Path | str] = {}
        self.anchors: set[str] = set()
        self._names: dict[Path | str, str] = {}
        self._placed: set[str] = set()

    def document(self, document: Document) -> dict[str, Any]:
        for section in document.sections:
            self.anchors |= {section.anchor, *(e.anchor for e in entries(section.blocks))} - {""}
        return {
            "format": FORMAT,
            "title": self.runs(document.title),
            "name": _set(plain(document.title)),
            "subtitle": self.runs(document.subtitle),
            "language": document.language,
            "icon": self._icon(document.icon),
            "labels": dict(document.labels),
            "opening": [self.block(block) for block in document.opening],
            "sections": [self._titled(section) for section in document.sections],
            "credits": [self.runs(credit) for credit in document.credits],
        }

    def image(self, image: Path | str) -> str:
        if image not in self._names:
            suffix = image.suffix.lower() if isinstance(image, Path) else ".svg"
            self._names[image] = name = f"image-{len(self.images) + 1}{suffix}"
            self.images[name] = image
        return self._names[image]

    def runs(self, runs: Runs) -> list[dict[str, Any]]:
        """Each has `text`, and may have a `style`, a link's `target` or an `icon`."""
        kept = merged(self._within_reach(run) if isinstance(run, Styled) else run for run in runs)
        kept = unbroken(kept) if self.wraps else kept
        return [
            {"text": _set(run)}
            if isinstance(run, str)
            else {"text": _set(run.label), "icon": self.image(run.file)}
            if isinstance(run, Icon)
            else {"text": _set(run.text, run.style), "style": run.style, "target": run.target}
            for run in kept
        ]

    def lines(self, lines: Iterable[Line], start: int | None = 1) -> list[dict[str, Any]]:
        """A line has a `number`, unless it has a bullet or `continues` the one before."""
        data, number = [], (start or 1) - 1
        for line in lines:
            number += not line.continues
            numbered = not line.options and sum(not c.continues for c in line.children) > 1
            data.append(
                {
                    "runs": self.runs(line.runs),
                    "number": None if start is None or line.continues else number,
                    "continues": line.continues,
                    "lines": self.lines(line.children, 1 if numbered else None),
                }
            )
        return data

    def block(self, block: Block) -> dict[str, Any]:
        match block:
            case Paragraph():
                return {"type": "paragraph", "style": block.style, "runs": self.runs(block.runs)}
            case Steps():
                return {"type": "steps", "lines": self.lines(block.lines, block.start)}
            case Table():
                rows = [[self.runs(cell) for cell in row] for row in block.rows]
                head = [self.runs(cell) for cell in block.head]
                return {"type": "table", "style": block.style, "head": head, "rows": rows}
            case Figure():
                image, caption = self.image(block.image), self.runs(block.caption)
                return {"type": "figure", "image": image, "caption": caption, "width": block.width}
            case Entry():
                return {"type": "entry", "style": block.style} | self._titled(block)
            case _:
                assert_never(block)

    def _titled(self, part: Entry | Section) -> dict[str, Any]:
        anchor = "" if part.anchor in self._placed else part.anchor
        self._placed.add(anchor)
        blocks = _marked(part.blocks) if part.assumed else part.blocks
        return {
            "title": self.runs(part.title),
            "anchor": anchor,
            "icon": self._icon(part.icon),
            "blocks": [self.block(block) for block in blocks],
        }

    def _icon(self, icon: Icon | None) -> dict[str, Any] | None:
        return self.runs((icon,))[0] if icon else None

    def _within_reach(self, run: Styled) -> Run:
        if run.text and (not run.target or run.target in self.anchors):
            return run
        return Styled(run.text, "emphasis") if run.text and run.style == "title" else run.text
