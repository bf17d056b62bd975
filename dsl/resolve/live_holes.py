"""Holes in the text of a card or an ending whose values play changes, such as a score.

Such a text is printed before play and read during it, so the hole is left blank.
"""

from collections.abc import Iterator

from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.effects import field_assignments_in
from rulewright.dsl.program.entities import Field, Sentence, Thing, Unseen
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import TEXT
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.value_classes import evolve

_OF_THE_MOMENT = (x.Contents, x.PlaceOf, x.HasSeen, x.HasWon, x.TheEnding)


def blank_live_holes(program: Program) -> None:
    """A thing's own fields are not left blank, since its card shows it as it begins."""
    changing: set[Field] | None = None

    def blanked(text: Sentence, thing: Thing) -> Sentence:
        nonlocal changing
        values = list(text.values)
        for place, source in enumerate(text.sources):
            for read in reads_of(source):
                changing = _changing(program) if changing is None else changing
                is_live = not isinstance(read, x.FieldValue) or read.field in changing
                if is_live and not is_own_field(read, thing):
                    values[place] = Unseen(None, source)
        return evolve(text, values=tuple(values)) if text.sources else text

    read_in_play = [program.standard[kind] for kind in ("card", "ending")]
    for kind in program.kinds:
        fields = [field for field in kind.all_fields() if field.type == TEXT and not field.axis]
        for thing in (thing for thing in kind.things if thing.kind is kind):
            if any(kind.is_a(other) for other in read_in_play):
                thing.prose = [blanked(text, thing) for text in thing.prose]
            for index in (field.initial(thing.id) for field in fields):
                if isinstance(index, int) and (text := program.texts[index]):
                    program.texts[index] = blanked(text, thing)


def reads_of(value: x.Expression) -> Iterator[Part]:
    """The parts of a value, and of the phrases that it uses, that ask for the state of play."""
    waiting, entered = [walk(value)], set[Phrase]()
    while waiting:
        for part in waiting.pop():
            if isinstance(part, (x.FieldValue, *_OF_THE_MOMENT)):
                yield part
            elif isinstance(part, x.Use) and part.phrase not in entered:
                entered.add(part.phrase)
                changes = [(one.condition, one.amount) for one in part.phrase.modifiers]
                waiting.append(walk(part.phrase.expression, *(p for c in changes for p in c)))


def is_own_field(read: Part, thing: Thing) -> bool:
    owner = read.owner if isinstance(read, x.FieldValue) else None
    return isinstance(owner, x.Literal) and owner.value in (thing.id, (thing.original or thing).id)


def _changing(program: Program) -> set[Field]:
    phrases: list[Phrase] = []
    for last in (*program.phrases, program.play):
        while last:
            phrases.append(last)
            last = last.replaces
    answers = {answer for thing in program.things if thing for answer in thing.answers}
    reactions = (reaction for phrase in phrases for reaction in phrase.reactions)
    blocks = (rule.body for rules in (phrases, answers, reactions) for rule in rules)
    assigned = (field for field, _ in field_assignments_in(walk(*blocks)))
    return {*assigned, *program.campaign.received}
