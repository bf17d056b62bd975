"""Reads the `check` lines by which a ruleset says what a report of balance should follow."""

from rulewright.dsl.program.entities import Entity, Hint
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.text import Text
from rulewright.dsl.program.types import ThingType

COUNT, ATTEMPT, SUCCESS = "count", "attempt", "success"
FORMS = (f'{COUNT} "…"', ATTEMPT, SUCCESS)


def hint_of(entity: Entity, word: str) -> Hint | None:
    return next((h for h in entity.hints if h.topic == "check" and h.words[:1] == (word,)), None)


def counting_words(phrase: Phrase) -> Text | None:
    """What stands before the number of the phase in which a game was won, as in "in round"."""
    hint = hint_of(phrase, COUNT)
    return hint.words[1] if hint and hint.words[1:] and isinstance(hint.words[1], Text) else None


def subject_of(phrase: Phrase) -> str | None:
    """The name of the hole for what is attempted or overcome: the last that takes a thing."""
    holes = [hole.name for hole in phrase.parameters if isinstance(hole.type, ThingType)]
    return holes[-1] if holes else None


def may_stand_on(entity: Entity, form: str) -> bool:
    if not isinstance(entity, Phrase) or entity.role not in ("effect", "event", "phase"):
        return False
    return form not in (ATTEMPT, SUCCESS) or subject_of(entity) is not None
