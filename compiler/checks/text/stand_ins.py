"""Finds a card that prints a sign such as X where play reads a number that nobody stated."""

from collections.abc import Iterator

from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.wording import directives
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x


def unplayed_values(bodies: Bodies) -> Iterator[Diagnostic]:
    shown = {
        hint.span: (thing, words[2], words[4])
        for thing in reversed(bodies.things)
        for words, hint in directives.lines(thing)
        if words[:2] == ("card", "show") and len(words) > 4
    }
    parts = (part for body in (bodies.all if shown else ()) for part in body.parts)
    read = {part.field for part in parts if isinstance(part, x.FieldValue)}
    for span, (thing, name, typed) in sorted(shown.items()):
        for field in read.intersection(thing.kind.all_fields()):
            if field.name == name and (thing.id, 0) not in field.spans:
                yield Diagnostic(
                    "unplayed-value",
                    Message(
                        "card_looks.unplayed-value",
                        name=thing.name,
                        typed=typed,
                        field=name,
                        value=str(field.initial(thing.id)),
                    ),
                    span,
                    "warning",
                    Message("card_looks.state-value", field=name, typed=typed),
                )
