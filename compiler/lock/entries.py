"""Works out what a sentence stands for today, and records that in a lock."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import blake2s
from typing import TYPE_CHECKING

from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.lock.declarations import record_declarations
from rulewright.compiler.lock.meaning import Meaning, meaning_of, meaning_of_holes, name_of
from rulewright.compiler.lock.sentences import (
    Excerpt,
    HandWritten,
    Sentences,
    blanked,
    rule_name,
)
from rulewright.compiler.lock.step_order import StepOrder
from rulewright.compiler.lock_format.lock_file import Accepted, Entry, Lock
from rulewright.compiler.wording.placement import Placement
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Entity, Setting
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.text import Text, Version
from rulewright.dsl.program.types import ListType, ThingType, ZoneType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve, frozen

if TYPE_CHECKING:
    from rulewright.compiler.lock.readable import Readable


@frozen(eq=False)
class Current:
    """This is the meaning of an excerpt as the rules have it today."""

    excerpt: Excerpt
    meaning: Meaning
    called: bool = False

    @property
    def in_variant(self) -> bool:
        return self.excerpt.body.source.home.variant is not None

    @property
    def accepted(self) -> Accepted:
        name = rule_name(self.excerpt.body) if self.excerpt.steps is None else ""
        names = tuple(map(name_of, self.meaning.entities))
        return Accepted(self.called, name, self.in_variant, self.meaning.fingerprint, names)


class Meanings:
    """Finds the meanings of the hand-written sentences of one set-up."""

    def __init__(self, bodies: Bodies, placement: Placement | None = None) -> None:
        self.bodies, self.program = bodies, bodies.program
        self.sentences, self._order = Sentences(bodies, placement), StepOrder()
        self._called: dict[Phrase, Current] = {}

    @cached_property
    def readable(self) -> "Readable":
        # The generator is slow to import, and most checks word nothing.
        from rulewright.compiler.lock.readable import Readable

        return Readable(self.program)

    def of(self, sentence: HandWritten, excerpt: Excerpt) -> Current:
        whole = sentence.replaces or sentence.sort == "assumption"
        return Current(
            excerpt, meaning_of(self.program, excerpt, sentence.holes, whole, self._order)
        )

    def of_holes(self, sentence: HandWritten) -> Current | None:
        if not sentence.holes:
            return None
        body = sentence.excerpts[0].body
        return Current(Excerpt(body, ()), meaning_of_holes(self.program, body, sentence.holes))

    def called(self, entity: Entity) -> Current | None:
        """The meaning of a phrase that hidden steps use, unless it has an entry of its own."""
        if not isinstance(entity, Phrase) or entity not in self.bodies.of:
            return None
        if self.sentences.is_covered(entity) and not self._leads_to_an_override(entity):
            return None
        if entity not in self._called:
            excerpt = Excerpt(self.bodies.of[entity])
            self._called[entity] = Current(excerpt, meaning_of(self.program, excerpt), True)
        return self._called[entity]

    def _leads_to_an_override(self, phrase: Phrase) -> bool:
        if not self.sentences.overrides or phrase in self.sentences.printed:
            return False
        used = (
            getattr(part, "phrase", None)
            for part in self.bodies.behind(self.bodies.of[phrase].parts)
        )
        return not self.sentences.overrides.isdisjoint(used)

    def all_of(self, sentence: HandWritten) -> list[Current]:
        found = [self.of(sentence, excerpt) for excerpt in sentence.excerpts]
        for one in found if sentence.replaces else ():
            found += (c for e in one.meaning.entities if (c := self.called(e)) and c not in found)
        return found

    def unshown_settings(self, sentence: HandWritten, rules: Iterable[Current]) -> list[Setting]:
        """The settings on which its hidden steps depend, and that none of its holes shows."""
        shown = {part.setting for part in walk(*sentence.holes) if isinstance(part, x.SettingValue)}
        used = [entity for one in rules for entity in one.meaning.entities] * sentence.replaces
        settings = (one for one in (*sentence.settings, *used) if isinstance(one, Setting))
        return list({setting: None for setting in settings if setting not in shown})

    @cached_property
    def setup(self) -> str:
        """All that the value of a setting may depend on, apart from the rules themselves."""
        variants = sorted(variant.name for variant in self.program.variants if variant.active)
        return " ".join([f"{len(self.program.players)} players", *variants])

    def value_of(self, setting: Setting) -> str:
        values = setting.value if isinstance(setting.value, tuple) else (setting.value,)
        type_ = setting.type.item if isinstance(setting.type, ListType) else setting.type
        if isinstance(type_, ThingType | ZoneType):
            things = (self.program.things[id] for id in values if isinstance(id, int))
            return ", ".join(title_of(thing) or thing.name for thing in things if thing)
        return ", ".join(str(value) for value in values if isinstance(value, int))

    def entities(self) -> Iterator[Entity]:
        program = self.program
        yield from (*program.kinds, *self.bodies.things, *self.bodies.fields, *program.settings)
        yield from self.sentences.phrases

    def record(self, lock: Lock, texts: Iterable[Text]) -> None:
        """Adds this set-up's sentences, and the translations among `texts`, to a lock."""
        for sentence in self.sentences.own:
            entry = lock.sentences.setdefault((sentence.sort, sentence.text), Entry())
            rules, holes = self.all_of(sentence), self.of_holes(sentence)
            known = {evolve(one, wording=()) for one in entry.rules}
            for one in (one for one in rules if one.accepted not in known):
                entry.rules.add(evolve(one.accepted, wording=self.readable.of(one.excerpt)))
            entry.holes |= {holes.accepted} if holes else set()
            for entity in (e for one in (*rules, holes) if one for e in one.meaning.entities):
                lock.titles[name_of(entity)] = title_of(entity)
            for setting in self.unshown_settings(sentence, rules):
                by_setup = lock.settings.setdefault(setting.name, {})
                by_setup[self.setup] = self.value_of(setting)
        for entity in self.entities() if lock.sentences else ():
            if self.bodies.is_own(entity.home) and not title_of(entity) and _is_declared(entity):
                lock.titles[name_of(entity)] = ""
        record_declarations(self.bodies, lock, self.setup)
        for first, translation in translated(texts):
            by_key = lock.originals.setdefault(translation.language, {})
            key = translation_key(translation)
            by_key[key] = sorted({*by_key.get(key, ()), blanked(first)})


def title_of(entity: Entity) -> str:
    has_title = entity.title and not isinstance(entity, Phrase) and not entity.title.values
    return blanked(entity.title.text.versions[0]) if entity.title and has_title else ""


def _is_declared(entity: Entity) -> bool:
    """Whether it has a name of the designer's, and not one made for a part or a copy."""
    return not any(getattr(entity, made, None) for made in ("parent", "original", "derived"))


def translated(texts: Iterable[Text]) -> Iterator[tuple[Version, Version]]:
    """Each translation, after the version that was written first."""
    return ((text.versions[0], other) for text in texts for other in text.versions[1:])


def translation_key(translation: Version) -> str:
    return blake2s(blanked(translation).encode(), digest_size=6).hexdigest()
