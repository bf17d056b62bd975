"""Writes docs/findings.md from what `explain` says: `python tests/support/manual.py`."""

from itertools import groupby
from pathlib import Path
from textwrap import fill

from rulewright.dsl.diagnostics.explanations import explanations

PAGE = Path(__file__).parents[2] / "docs" / "findings.md"
OPENING = """# Every finding

A *finding* is a problem that Rulewright [reports](checks.md). Look it up here by its code, which is
the word in brackets in `error[never-given]`. To see a small game that has the same mistake, type:

```sh
rulewright explain never-given
```"""


def page():
    paragraphs = [OPENING]
    for heading, entries in groupby(explanations().values(), lambda entry: entry.heading):
        paragraphs.append(f"## {heading}")
        for entry in entries:
            paragraphs += [f"### {entry.code}", wrapped(entry.meaning)]
            paragraphs.append(wrapped(f"**Cure:** {entry.cure}"))
            paragraphs += [wrapped(f"**Limit:** {entry.limit}")] if entry.limit else []
    return "\n\n".join(paragraphs) + "\n"


def wrapped(text):
    return fill(text, 100, break_on_hyphens=False)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
