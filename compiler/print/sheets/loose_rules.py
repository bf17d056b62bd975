"""The rules of things that have no card and no line in a table, such as a board's cells."""

from collections.abc import Iterator

from rulewright.compiler.print.sheets.document import Entry
from rulewright.compiler.print.sheets.entries import listing
from rulewright.compiler.wording.interpolation import listed
from rulewright.compiler.wording.lines import Line, sentence
from rulewright.compiler.wording.scope import Writer, anchor
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.program.entities import Thing


def loose_rules(writer: Writer) -> Iterator[tuple[Thing, Entry]]:
    """Things whose rules read alike share one entry, which comes with the first of them."""
    localizer, alike = writer.localizer, dict[tuple[Line, ...], list[Thing]]()
    for thing in writer.placement.loose:
        if rules := thing_text(writer, thing).rules:
            alike.setdefault(rules, []).append(thing)
    for rules, things in alike.items():
        first = things[0]
        if len(things) > 1 and things == first.kind.things:
            title = localizer.runs(first.kind)
        else:
            title = listed(localizer.language, [*dict.fromkeys(map(localizer.runs, things))])
        blocks = tuple(listing(writer, list(rules), numbered=False))
        yield first, Entry(sentence(localizer, title), f"{anchor(first)}-rules", blocks)
