"""A diagram is boxes and arrows, before they are laid out. Every string is plain text."""

from typing import Literal

from rulewright.dsl.value_classes import frozen

Shape = Literal["box", "round", "pill", "hexagon", "slanted", "sign"]
Tone = Literal["plain", "faint", "accent", "good", "warning", "bad"]

COLOURS: dict[Tone, tuple[str, str]] = {
    "plain": ("#ffffff", "#475569"),
    "faint": ("#f1f5f9", "#94a3b8"),
    "accent": ("#dbeafe", "#1d4ed8"),
    "good": ("#dcfce7", "#15803d"),
    "warning": ("#fef3c7", "#b45309"),
    "bad": ("#fee2e2", "#b91c1c"),
}
"""The fill and the line of each tone."""


@frozen
class Box:
    """A box has an `id` that is unique in its panel, and a `note` in small type under its label.

    `name` is what the rules call the thing that it stands for, if it stands for one.
    """

    id: str
    label: str
    shape: Shape = "box"
    tone: Tone = "plain"
    note: str = ""
    name: str = ""


@frozen
class Arrow:
    source: str
    target: str
    label: str = ""
    dashed: bool = False
    tone: Tone = "plain"


@frozen
class Panel:
    """A panel is laid out alone. Of the boxes on a cycle, the one listed first comes first."""

    title: str
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]


@frozen
class Diagram:
    title: str
    panels: tuple[Panel, ...]
    direction: Literal["down", "right"] = "down"
    legend: Panel | None = None

    @property
    def drawn(self) -> tuple[Panel, ...]:
        return (*self.panels, self.legend) if self.legend else self.panels
