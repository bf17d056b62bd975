"""Worded text: a row of plain strings, icons and styled strings."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from rulewright.dsl.value_classes import evolve, frozen

Style = Literal["strong", "emphasis", "strong-emphasis", "code", "link", "title"]


@frozen
class Icon:
    """`label` stands for it where only text can be shown. Beside its own name it has none."""

    file: Path
    label: str


@frozen
class Styled:
    """A `link` leads to the section of the same document whose anchor is `target`. So does a
    `title`, which is that section's own and is set apart from the sentence."""

    text: str
    style: Style
    target: str = ""


Run = str | Icon | Styled
Runs = tuple[Run, ...]

TAKES_A_STOP = re.compile(r"(?s)\A(?!.*[.!?…]\s*»\Z).*(?:[^\W_]|[)»♣♦♥♠])\Z")
"""A text that has no full stop, and is not a quotation that ends a sentence of its own."""
KEEPS_ITS_CASE = re.compile(r"[a-z]{1,2}[0-9]|[a-z]+[A-Z]|[µα-ω](?![α-ωά-ώ])")
_BEFORE_A_UNIT = re.compile(r"(?<![\w.,])([+−-]?\d+|X) (?=[^\W\d]|×|$)")
_BEFORE_ITS_NOUN = re.compile(r"(?<=[\dX]\u00a0)(de|of) (?=[^\W\d]|$)")
_APOSTROPHE = re.compile(
    r"(?P<quotation>(?<!\w)'(?!s\b)[^']*'(?!\w))|(?<=[^\W\d_])'|(?<!\s)'(?=s\b)"
)


def plain(runs: Iterable[Run]) -> str:
    """The text alone, with each icon as its label. One with no label takes a space with it."""
    if type(runs) is tuple and len(runs) == 1 and type(only := runs[0]) is str:
        return only
    said = ""
    before: Run = ""
    for run in runs:
        if not isinstance(run, Icon):
            text = run if isinstance(run, str) else run.text
            if isinstance(before, Icon) and said[-1:] in ("", "(", "\n"):
                text = text.lstrip(" \u00a0")
            said += text
        elif run.label:
            said += f", {run.label}" if isinstance(before, Icon) else run.label
        else:
            said = said.rstrip(" \u00a0")
        before = run
    return said


def merged(runs: Iterable[Run]) -> Runs:
    """With neighbouring strings made one, and empty ones left out."""
    result: list[Run] = []
    for run in runs:
        if isinstance(run, str) and result and isinstance(result[-1], str):
            result[-1] += run
        elif run != "":
            result.append(run)
    return tuple(result)


def stacked(lines: Iterable[Runs]) -> Runs:
    """Each on a line of its own."""
    return merged([run for line in lines for run in ("\n", *line)][1:])


def edited(run: Run, edit: Callable[[str], str]) -> Run:
    if isinstance(run, str):
        return edit(run)
    if isinstance(run, Icon):
        return run if (label := edit(run.label)) == run.label else evolve(run, label=label)
    return run if (text := edit(run.text)) == run.text else evolve(run, text=text)


def curled(text: str) -> str:
    """With a printer's apostrophes. Single quotation marks, feet and minutes stay as typed."""
    return _APOSTROPHE.sub(lambda found: found["quotation"] or "’", text)


def unbroken(runs: Runs) -> Runs:
    """With a space that does not break between a number and the word or icon that follows it.

    In "5 de majesté", that is the word after "de"."""

    def glued(text: str) -> str:
        return _BEFORE_ITS_NOUN.sub("\\1\u00a0", _BEFORE_A_UNIT.sub("\\1\u00a0", text))

    return tuple(
        run if isinstance(run, Icon) or getattr(run, "style", "") == "code" else edited(run, glued)
        for run in runs
    )


def capitalised(runs: Runs) -> Runs:
    """A word such as `a2`, `pH`, `iPhone` or `µ-ray` keeps its small letter."""
    if not runs or KEEPS_ITS_CASE.match(plain(runs[:1])):
        return runs
    return (edited(runs[0], lambda text: text[:1].upper() + text[1:]), *runs[1:])


def without_start(runs: Runs, start: str) -> Runs | None:
    """What follows `start`, or none if `runs` do not begin with it."""
    if not runs or isinstance(runs[0], Icon) or not plain(runs[:1]).startswith(start):
        return None
    return merged((edited(runs[0], lambda text: text.removeprefix(start)), *runs[1:]))


def lowered(runs: Runs) -> Runs:
    """With a small first letter, unless another capital in the first word marks an acronym."""
    rest = plain(runs[:1]).replace("’", "'").partition(" ")[0].partition("'")[0][1:]
    if not runs or rest != rest.lower():
        return runs
    return (edited(runs[0], lambda text: text[:1].lower() + text[1:]), *runs[1:])


def styled(runs: Runs, style: Style, target: str = "") -> Runs:
    return tuple(Styled(run, style, target) if isinstance(run, str) else run for run in runs)
