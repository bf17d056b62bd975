"""Rows of text, lined up in columns."""

from collections.abc import Sequence

from rulewright.compiler.cli import console


def say_columns(rows: Sequence[Sequence[str]], *, figures: bool = False) -> None:
    """With `figures`, every column but the first is set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *others in rows:
        cells = map(str.rjust if figures else str.ljust, others, widths[1:])
        console.say("  ", "  ".join([first.ljust(widths[0]), *cells]).rstrip())
