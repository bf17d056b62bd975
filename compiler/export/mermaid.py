"""Writes a diagram as a Mermaid flowchart."""

from rulewright.compiler.export.diagram import COLOURS, Diagram, Shape
from rulewright.dsl.diagnostics.diagnostic import printable

FORMAT = 1

_BRACKETS: dict[Shape, tuple[str, str]] = {
    "box": ("[", "]"),
    "round": ("(", ")"),
    "pill": ("([", "])"),
    "hexagon": ("{{", "}}"),
    "slanted": ("[/", "/]"),
    "sign": ("{", "}"),
}


def as_mermaid(diagram: Diagram) -> str:
    direction = "TB" if diagram.direction == "down" else "LR"
    lines = [f"flowchart {direction}", f"  %% rulewright diagram, format {FORMAT}"]
    lines += [f"  accTitle: {_escaped(diagram.title)}"] if diagram.title.strip() else []
    styles, links = [], 0
    for number, panel in enumerate(diagram.drawn):
        ids = {box.id: f"n{number}_{place}" for place, box in enumerate(panel.boxes)}
        if panel.title:
            lines += [f"  subgraph p{number}[{_quoted(panel.title)}]", f"    direction {direction}"]
        for box in panel.boxes:
            opening, closing = _BRACKETS[box.shape]
            text = _quoted(box.label, box.note)
            lines.append(f"    {ids[box.id]}{opening}{text}{closing}:::{box.tone}")
        for arrow in panel.arrows:
            line = "-.->" if arrow.dashed else "-->"
            label = f"|{_quoted(arrow.label)}|" if arrow.label else ""
            lines.append(f"    {ids[arrow.source]} {line}{label} {ids[arrow.target]}")
            if arrow.tone != "plain":
                styles.append(f"  linkStyle {links} stroke:{COLOURS[arrow.tone][1]}")
            links += 1
        lines += ["  end"] if panel.title else []
    for tone, (fill, stroke) in COLOURS.items():
        styles.append(f"  classDef {tone} fill:{fill},stroke:{stroke},color:#0f172a")
    return "\n".join([*lines, *styles, ""])


def _quoted(*texts: str) -> str:
    return '"' + ("<br>".join(_escaped(text) for text in texts if text.strip()) or " ") + '"'


def _escaped(text: str) -> str:
    """Mermaid reads HTML, Markdown and its own directives in a label, so few signs are safe."""
    return "".join(
        character if character.isalnum() or character in " .,'!?/" else f"#{ord(character)};"
        for character in printable(" ".join(text.split()))
    )
