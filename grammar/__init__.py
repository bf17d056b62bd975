"""The Lark grammar of `.rules` files, and what can be read off its text.

The files of `SUBJECTS` are the language, in the order in which to read them. A comment above a
rule explains it, and the lines of the comment that are indented are samples of it.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from attrs import frozen

FOLDER = Path(__file__).parent
SUBJECTS = (
    "game", "things", "kinds", "zones", "boards", "phrases", "steps", "expressions", "examples",
    "claims", "puzzles", "campaigns", "prose", "words",
)  # fmt: skip

_PASSAGE = re.compile(r"((?://.*\n)+)(?:\??(\w+)\S*:)?")


@frozen
class Comment:
    """A comment of the grammar. `rule` is the one just under it, or empty if there is none."""

    rule: str
    prose: tuple[str, ...]
    samples: tuple[str, ...]


@cache
def source(*names: str) -> str:
    """Those files as one grammar. With no names, the whole language."""
    return "\n".join((FOLDER / f"{name}.lark").read_text("utf-8") for name in names or SUBJECTS)


def pattern(terminal: str) -> str:
    """The regular expression of a terminal of `words.lark`."""
    found = re.search(rf"^{terminal}: /(.*)/$", source("words"), re.MULTILINE)
    assert found is not None
    return found[1]


def comments() -> Iterator[Comment]:
    for text, rule in _PASSAGE.findall(source()):
        lines = [line.removeprefix("//") for line in text.splitlines()]
        prose = tuple(line.strip() for line in lines if not line.startswith("   "))
        yield Comment(rule, prose, tuple(line.strip() for line in lines if line.startswith("   ")))
