"""Words the designer's things for a finding: by the name to look for, with the title."""

from rulewright.dsl.diagnostics.catalogue import LANGUAGE
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.entities import Entity, Sentence, Thing


def named(entity: Entity) -> Message:
    title = plain(entity.title)
    if isinstance(entity, Thing) and entity.parent and is_nameless(entity):
        if title:
            return Message("names.titled-part", title=title, whole=named(entity.parent))
        return Message("names.nameless-part", kind=entity.kind.name, whole=named(entity.parent))
    if isinstance(entity, Thing) and entity.parent and title:
        return Message("names.titled", name=entity.name, title=title)
    return Message("names.plain", name=entity.name)


def amount_of(entity: Entity, amount: int) -> Message:
    """By its name, which is in the game's first language, or by its title in another."""
    version = entity.title.text.find(LANGUAGE.get()) if entity.title else None
    if entity.title and version not in (None, entity.title.text.versions[0]):
        return Message("proved.titled-amount", n=amount, title=plain(entity.title) or entity.name)
    return Message("proved.amount", n=amount, name=entity.name)


def is_nameless(thing: Thing) -> bool:
    """A part that the designer gave no name goes by its kind's."""
    return thing.parent is not None and thing.letter == thing.kind.name


def plain(sentence: Sentence | None) -> str:
    """In the reader's language, or as first written. One with holes is left to the wording."""
    if not sentence:
        return ""
    parts = (sentence.text.find(LANGUAGE.get()) or sentence.text.versions[0]).parts
    words = [part for part in parts if isinstance(part, str)]
    return "".join(words) if len(words) == len(parts) else ""


def as_options(setup: Setup) -> str:
    """A set-up as it is typed on the command line."""
    options = [f"--variant {name}" for name in setup.variants]
    options += [f"--players {setup.players}"] if setup.players else []
    return " ".join(options + [f"--set {name}={value}" for name, value in setup.settings])
