"""What each finding's code means. `explain` and the manual both read it from here.

The catalogue has one file of explanations for each part of the product, and one for each bundled
ruleset. A test gives every example to its command, and `python tests/support/manual.py` writes
the explanations into docs/findings.md.
"""

from attrs import Factory, frozen

from rulewright.dsl.diagnostics import catalogue

_PARTS = (
    "language",
    "files",
    "static",
    "lock",
    "unprinted",
    "played",
    "proved",
    "examples",
    "printing",
)
"""In the order in which a game meets them. Any other part follows."""


@frozen
class Explanation:
    """`command` gives this finding to the rules in `example`, with `files` beside them.

    `heading` names the `part` for a reader, and `limit` is what the checker cannot know.
    `saved_as` is the encoding that the example's files must have.
    """

    code: str
    part: str
    heading: str
    meaning: str
    cure: str
    example: str
    limit: str = ""
    saved_as: str = "utf-8"
    command: str = "check game.rules"
    files: dict[str, str] = Factory(dict)


def explanations() -> dict[str, Explanation]:
    """By their codes, in the reader's language."""
    found: dict[str, Explanation] = {}
    for part in dict.fromkeys([*_PARTS, *catalogue.parts("explanations")]):
        entries = dict(catalogue.table(f"explanations/{part}", catalogue.LANGUAGE.get()))
        heading = entries.pop("part_title")
        found |= {code: Explanation(code, part, heading, **each) for code, each in entries.items()}
    return found
