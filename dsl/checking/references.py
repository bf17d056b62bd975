"""Which word of each line stands for which declaration, for an editor."""

from rulewright.dsl.matching.draft import Draft
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Entity
from rulewright.dsl.program.game import Program, Reference
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.steps import Do
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.syntax.tree import words_in

Target = Entity | x.Local


def list_references(draft: Draft) -> None:
    """A word is given to the first thing of its name in what its run was read as."""
    program = draft.program
    found = {reference.span: reference for reference in program.references}
    for run, meaning in reversed(draft.meanings or []):
        targets: dict[str, Target] = {}
        phrases: dict[str, Target] = {}
        for part in walk(meaning):
            for name, target in _named_in(part, program):
                (phrases if isinstance(target, Phrase) else targets).setdefault(name, target)
        for word in words_in(run):
            if meant := targets.get(word.key) or phrases.get(word.key):
                found.setdefault(word.span, Reference(word.span, meant))
    program.references = sorted(found.values(), key=lambda reference: reference.span)


def _named_in(part: Part, program: Program) -> list[tuple[str, Target]]:
    match part:
        case x.Literal(value=value, type=ThingType()) if value:
            names: list[tuple[str, Target]] = []
            thing = program.things[value]
            while thing is not None:
                names += [(thing.letter, thing), (thing.letter + "s", thing)]
                thing = thing.parent
            return names
        case x.SettingValue(setting=setting):
            return [(setting.name, setting)]
        case x.LocalValue(local=local):
            return [(local.name, local)]
        case x.FieldValue(field=field):
            return [(word, field) for word in field.name.split()]
        case x.AllOf(kind=kind) | x.IsKind(kind=kind):
            return [(kind.name, kind), (kind.plural_name, kind)]
        case x.Mention(entity=entity):
            return [(entity.name, entity)]
        case x.Use(phrase=phrase) | x.Allowed(phrase=phrase) | Do(phrase=phrase):
            return [(word, phrase) for word in phrase.pattern if isinstance(word, str)]
        case _:
            return []
