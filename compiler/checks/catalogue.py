"""What each finding's code means. `explain` and the manual both read it from here."""

import tomllib
from functools import cache
from importlib.resources import files

from attrs import frozen


@frozen
class Entry:
    """`example` is rules that get this finding. `limit` is what the checker cannot know."""

    code: str
    tier: str
    meaning: str
    cure: str
    example: str = ""
    limit: str = ""


@cache
def catalogue() -> dict[str, Entry]:
    text = files("rulewright.compiler.checks").joinpath("catalogue.toml").read_text("utf-8")
    return {
        code: Entry(code, tier, **{key: words.strip("\n") for key, words in entry.items()})
        for tier, entries in tomllib.loads(text).items()
        for code, entry in entries.items()
    }
