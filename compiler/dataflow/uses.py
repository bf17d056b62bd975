"""Goes through some steps or expressions, and through all that they may use."""

from collections.abc import Collection, Iterable, Iterator

from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.rules import Answer, Phrase
from rulewright.dsl.program.walk import Part, walk


def with_all_used(
    parts: Iterable[Part],
    through: tuple[type[s.Do | x.Use | x.Allowed], ...] = (s.Do, x.Use, x.Allowed),
    answers: Collection[Answer] = (),
) -> Iterator[Part]:
    """`parts`, and those of each phrase and each field's condition that they use.

    A phrase comes with its modifiers, its reactions and those of `answers` that are to it.
    """
    waiting, entered = list(parts), set[Phrase | Field]()
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, through) and (phrase := part.phrase) not in entered:
            entered.add(phrase)
            waiting += walk(
                phrase.expression,
                phrase.body,
                *(part for one in phrase.modifiers for part in (one.condition, one.amount)),
                *(part for one in phrase.reactions for part in (one.condition, one.body)),
                *(one.body for one in answers if one.event is phrase),
            )
        elif isinstance(part, x.FieldValue) and (field := part.field) not in entered:
            entered.add(field)
            values = (field.default, *field.values.values()) if field.deferred else ()
            waiting += walk(*(value for value in values if isinstance(value, x.Deferred)))
