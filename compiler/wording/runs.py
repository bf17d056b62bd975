"""Worded text: a row of plain strings, icons and styled strings."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from attrs import evolve, frozen


@frozen
class Icon:
    """`label` stands for the picture wherever only text can be shown."""

    file: Path
    label: str


@frozen
class Styled:
    """A `link` leads to the section of the same document whose anchor is `target`."""

    text: str
    style: Literal["strong", "emphasis", "link"]
    target: str = ""


Run = str | Icon | Styled
Runs = tuple[Run, ...]


def plain(runs: Iterable[Run]) -> str:
    """The text alone, with each icon as its label."""
    pieces: list[str] = []
    after_icon = False
    for run in runs:
        if isinstance(run, Icon):
            pieces += [", ", run.label] if after_icon else [run.label]
        else:
            pieces.append(run if isinstance(run, str) else run.text)
        after_icon = isinstance(run, Icon)
    return "".join(pieces)


def merged(runs: Iterable[Run]) -> Runs:
    """With neighbouring strings made one, and empty ones left out."""
    result: list[Run] = []
    for run in runs:
        if isinstance(run, str) and result and isinstance(result[-1], str):
            result[-1] += run
        elif run != "":
            result.append(run)
    return tuple(result)


def edited(run: Run, edit: Callable[[str], str]) -> Run:
    if isinstance(run, Icon):
        return evolve(run, label=edit(run.label))
    return edit(run) if isinstance(run, str) else evolve(run, text=edit(run.text))


def capitalised(runs: Runs) -> Runs:
    return (edited(runs[0], lambda text: text[:1].upper() + text[1:]), *runs[1:]) if runs else ()


def lowered(runs: Runs) -> Runs:
    """With a small first letter, unless another capital in the first word marks an acronym."""
    rest = plain(runs[:1]).replace("’", "'").partition(" ")[0].partition("'")[0][1:]
    if not runs or rest != rest.lower():
        return runs
    return (edited(runs[0], lambda text: text[:1].lower() + text[1:]), *runs[1:])


def styled(runs: Runs, style: Literal["strong", "emphasis", "link"], target: str = "") -> Runs:
    return tuple(Styled(run, style, target) if isinstance(run, str) else run for run in runs)
