"""Writes docs/syntax.md from the grammar: `python tests/support/syntax_page.py`."""

from itertools import permutations
from pathlib import Path

from rulewright import grammar
from rulewright.dsl.syntax import rules

PAGE = Path(__file__).parents[2] / "docs" / "syntax.md"
OPENING = """\
# Syntax at a glance

Use this page to recall how a line is spelt. [The language](language.md) explains what each means.
In a list of forms, words in capitals are blanks to fill in, and what is in square brackets may be
left out. The page is made from the grammar in [`grammar/`](../grammar), which has the exact rules.
"""


def spelt(outline):
    def part(each):
        if isinstance(each, str):
            return each
        name = each.name.removeprefix("longest{").removesuffix("}").upper()
        return f'"{name}"' if each.quoted else name

    return " ".join(map(part, outline)).replace(" ,", ",").replace("( ", "(").replace(" )", ")")


def page():
    """Each section has its samples, and then the forms of its steps or expressions."""
    sections = []
    for comment in grammar.comments():
        prose = list(comment.prose)
        if prose[:1] and prose[0].startswith("# "):
            sections.append(([f"#{prose.pop(0)}"], [], []))
        if not comment.rule and (said := "\n".join(prose).strip()):
            sections[-1][0].append(said)
        elif comment.samples:
            sections[-1][1].extend(comment.samples)
            sections[-1][2].extend(forms_of(comment.rule))
    blocks = []
    for opening, samples, forms in sections:
        blocks += opening
        blocks += ["\n".join(["```text", *samples, "```"])] if samples else []
        blocks += ["\n".join(["The forms:", "", "```text", *forms, "```"])] if forms else []
    return OPENING + "".join(f"\n{block}\n" for block in blocks)


def forms_of(rule):
    """The forms of a rule that the matcher reads."""
    if not any(alias for alias, _ in rules.alternatives(rule)):
        return []
    outlines = [each for each in rules.usual_outlines(rule) if len(each) > 1 or each == ("stop",)]
    return folded(map(spelt, outlines))


def folded(texts):
    """Join each two forms that differ by a few words, which are then shown as optional."""
    forms = [tuple(text.replace(",", " ,").split()) for text in texts]
    while pair := next(pairs_to_join(forms), None):
        short, long, joined = pair
        forms = [joined if form == long else form for form in forms if form != short]
    return [" ".join(form).replace(" ,", ",") for form in forms]


def pairs_to_join(forms):
    for length in range(1, 5):
        for short, long in permutations(forms, 2):
            for start in range(len(long) if len(long) == len(short) + length else 0):
                before, extra, after = long[:start], long[start:][:length], long[start + length :]
                if before + after == short:
                    yield short, long, (*before, f"[{' '.join(extra)}]", *after)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
