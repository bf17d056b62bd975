"""Finds the hand-written sentences whose rules have changed since they were accepted."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from textwrap import shorten

from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.lock.declarations import stale_declarations
from rulewright.compiler.lock.entries import (
    Current,
    Meanings,
    title_of,
    translated,
    translation_key,
)
from rulewright.compiler.lock.meaning import name_of
from rulewright.compiler.lock.sentences import Excerpt, HandWritten, blanked, original, rule_name
from rulewright.compiler.lock_format.lock_file import Accepted, Entry, Lock, read_lock
from rulewright.compiler.wording.placement import Placement
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message, verbatim
from rulewright.dsl.program.entities import Entity
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.text import Text
from rulewright.dsl.value_classes import evolve, frozen

LONGEST_QUOTE = 160
MOST_LINES = 8
"""Of a rule's wording, before or after. Lines that are alike at either end are left out."""


@frozen
class LockResult:
    """This is what a lock finds, with the sentences and translations that it does not have."""

    findings: list[Diagnostic]
    unguarded: frozenset[tuple[str, str]]


def check_lock(bodies: Bodies, texts: list[Text], placement: Placement | None = None) -> LockResult:
    findings = []
    try:
        lock = read_lock(bodies.program) or Lock()
    except CompileError as error:
        lock, findings = Lock(), [evolve(error.diagnostic, severity="warning")]
    comparison = _Comparison(Meanings(bodies, placement), lock)
    sentences = comparison.meanings.sentences.own
    # One override may outdate several of a ruleset's sentences. The first speaks for them all.
    found = filter(None, map(comparison.finding, reversed(sentences)))
    findings += sorted({one.span: one for one in found}.values(), key=lambda one: one.span)
    findings += comparison.lost_book_keeping()
    findings += stale_declarations(bodies, lock, comparison.meanings.setup)
    findings += _stale_translations(lock, texts)
    unguarded = set[tuple[str, str]]((one.sort, one.text) for one in sentences)
    unguarded -= lock.sentences.keys()
    for _, translation in translated(texts):
        if (key := translation_key(translation)) not in lock.originals.get(
            translation.language, ()
        ):
            unguarded.add((translation.language, key))
    return LockResult(findings, frozenset(unguarded))


@frozen
class _Change:
    """This is a rule that differs from what was accepted. Either side may be missing."""

    before: tuple[str, ...]
    after: Excerpt | None


class _Comparison:
    """Holds one set-up's sentences to a lock."""

    def __init__(self, meanings: Meanings, lock: Lock) -> None:
        self.meanings, self.lock = meanings, lock
        self._bodies = meanings.bodies

    def finding(self, sentence: HandWritten) -> Diagnostic | None:
        entry = self.lock.sentences.get((sentence.sort, sentence.text))
        if entry is None and sentence.sort == "quietly" and self.lock.titles:
            entry = self._all_book_keeping
        if entry is None:
            return self._overridden(sentence)
        holes = self.meanings.of_holes(sentence)
        if holes and not any(self._matches(old, holes) for old in entry.holes):
            return None  # Its holes show something else, so the sentence has changed too.
        rules = [self.meanings.of(sentence, one) for one in self._excerpts(sentence, entry)]
        accepted, seen = sorted(one for one in entry.rules if not one.called), set[Current]()
        if sentence.sort == "variant" and len({one.rule for one in accepted}) > len(rules):
            gone = (one for one in accepted if not any(self._matches(one, now) for now in rules))
            if lost := next(gone, None):
                return self._stale(sentence, _Change(lost.wording, None))
        for now in rules:
            if change := self._change(now, accepted, entry if sentence.replaces else None, seen):
                is_new = entry is self._all_book_keeping
                return self._stale(sentence, evolve(change, before=()) if is_new else change)
        return self._changed_setting(sentence, seen)

    def lost_book_keeping(self) -> Iterator[Diagnostic]:
        """Rules that had steps which nothing printed, and that have lost them all. Steps that are
        printed in their place change a page, and are no finding."""
        sentences = self.meanings.sentences
        had = {text for sort, text in self.lock.sentences if sort == "quietly"}
        had -= {one.text for one in sentences.all if one.sort == "quietly"}
        for body in sentences.in_force if had else ():
            if (name := rule_name(body)) not in had or not self._bodies.is_own(body.source.home):
                continue
            accepted = sorted(self.lock.sentences["quietly", name].rules)
            named = {name_of(e) for e in self._named_in(Excerpt(body))}
            is_variant = body.source.home.variant is not None
            alike = [one for one in accepted if not one.called and one.in_variant == is_variant]
            shared = sum(rule_name(other) == name for other in sentences.in_force) > 1
            if alike and not shared and not any(named.issuperset(one.names) for one in alike):
                sentence = HandWritten("quietly", name, body.source.span, body.source.home, ())
                yield self._stale(sentence, _Change(alike[0].wording, None))

    def _named_in(self, excerpt: Excerpt) -> tuple[Entity, ...]:
        whole = HandWritten("quietly", "", excerpt.body.source.span, excerpt.body.source.home, ())
        return self.meanings.of(whole, excerpt).meaning.entities

    @cached_property
    def _all_book_keeping(self) -> Entry:
        """Book-keeping in a rule that the lock does not know may be that of a renamed one."""
        entries = (entry for (sort, _), entry in self.lock.sentences.items() if sort == "quietly")
        return Entry({one for entry in entries for one in entry.rules})

    def _excerpts(self, sentence: HandWritten, entry: Entry) -> tuple[Excerpt, ...]:
        """An assumption stays with the rules that it was accepted with, wherever they move."""
        if sentence.sort != "assumption":
            return sentence.excerpts
        names = {one.rule for one in entry.rules}
        beside = tuple(one for one in sentence.excerpts if rule_name(one.body) in names)
        kept = (b for b in self.meanings.sentences.in_force if rule_name(b) in names)
        return beside or tuple(map(Excerpt, kept))[: len(names)] or sentence.excerpts

    def _change(
        self, now: Current, accepted: list[Accepted], entry: Entry | None, seen: set[Current]
    ) -> _Change | None:
        """How a rule differs from each accepted one. With an `entry`, what it uses counts too."""
        if now in seen:
            return None
        seen.add(now)
        alike = [old for old in accepted if old.in_variant == now.in_variant]
        same = next((old for old in alike if self._matches(old, now)), None)
        if same is None:
            name = now.accepted.rule
            nearest = sorted(alike or accepted, key=lambda old: old.rule != name)
            return _Change(nearest[0].wording if nearest else (), now.excerpt)
        for name, entity in zip(same.names, now.meaning.entities, strict=True) if entry else ():
            if entry and (called := self.meanings.called(entity)):
                bare = name.partition(" ")[2]
                before = sorted(old for old in entry.rules if old.called and old.rule == bare)
                if before and (change := self._change(called, before, entry, seen)):
                    return change
        return None

    def _matches(self, old: Accepted, now: Current) -> bool:
        entities = now.meaning.entities
        is_alike = old.fingerprint == now.meaning.fingerprint and len(old.names) == len(entities)
        return is_alike and all(map(self._is_same, old.names, entities))

    def _is_same(self, name: str, entity: Entity) -> bool:
        """Whether it is the entity that had this name. It has been renamed if the old name has
        gone, the new one is new, and the title is what it was."""
        if (new := name_of(entity)) == name:
            return True
        is_new = new not in self.lock.titles and self._bodies.is_own(entity.home)
        return is_new and name not in self._names and self.lock.titles.get(name) == title_of(entity)

    @cached_property
    def _names(self) -> set[str]:
        return set(map(name_of, self.meanings.entities()))

    def _changed_setting(
        self, sentence: HandWritten, rules: Iterable[Current]
    ) -> Diagnostic | None:
        settings = self.meanings.unshown_settings(sentence, rules)
        for setting in sorted(settings, key=lambda setting: setting.name):
            was = self.lock.settings.get(setting.name, {}).get(self.meanings.setup)
            if was is not None and was != (now := self.meanings.value_of(setting)):
                problem = Message("lock.setting", name=setting.name, before=was, after=now)
                hint = Message("lock.show-it", name=setting.name)
                related = (Related(setting.changes[-1].span, Message("lock.set-here")),)
                return Diagnostic(
                    "stale-wording", problem, sentence.span, "warning", hint, (), related
                )
        return None

    def _overridden(self, sentence: HandWritten) -> Diagnostic | None:
        """A bundled module's sentence is no longer the whole truth once its rule is overridden."""
        sentences = self.meanings.sentences
        is_whole_rule = sentence.replaces or sentence.sort == "assumption"
        if self._bodies.is_own(sentence.home) or sentence.sort == "quietly" or not is_whole_rule:
            return None
        for body in sentences.closure(sentence):
            if isinstance(source := body.source, Phrase) and source in sentences.overrides:
                before = self.meanings.readable.of(Excerpt(self._bodies.of[original(source)]))
                return self._stale(sentence, _Change(before, Excerpt(body)))
        return None

    def _stale(self, sentence: HandWritten, change: _Change) -> Diagnostic:
        after = self.meanings.readable.of(change.after) if change.after else ()
        notes = _before_and_after(change.before, after)
        rule = change.after.body.source.span if change.after else sentence.span
        is_inside = change.after is None or change.after.steps is not None
        span, related = sentence.span, [] if is_inside else [Related(rule, Message("lock.rule"))]
        text = shorten(sentence.written or sentence.text, LONGEST_QUOTE, placeholder="…")
        if not self._bodies.is_own(sentence.home):
            problem = Message("lock.overridden", text=text)
            hint, span, related = (
                Message("lock.say-it"),
                rule,
                [Related(span, Message("lock.said"))],
            )
        elif sentence.sort == "quietly" and change.before == after:
            problem, hint, notes = Message("lock.moved"), Message("lock.print-or-accept"), ()
        elif sentence.sort == "quietly":
            problem, hint = Message("lock.book-keeping"), Message("lock.print-or-accept")
        else:
            problem, hint = Message("lock.stale", text=text), Message("lock.reword")
        return Diagnostic("stale-wording", problem, span, "warning", hint, notes, tuple(related))


def _before_and_after(before: tuple[str, ...], after: tuple[str, ...]) -> tuple[Message, ...]:
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while min(len(before), len(after)) > 1 and before[end] == after[end] and before != after:
            before, after = before[rest], after[rest]
    notes = []
    for lead, lines in ((Message("lock.before"), before), (Message("lock.after"), after)):
        shown = [verbatim(f"  {line}") for line in lines[:MOST_LINES]] or [Message("lock.nothing")]
        notes += [lead, *shown, *[verbatim("  …")] * (len(lines) > MOST_LINES)]
    return tuple(notes)


def _stale_translations(lock: Lock, texts: list[Text]) -> Iterator[Diagnostic]:
    """A translation is stale if an original that it was accepted with no longer stands beside it,
    and another does."""
    pairs = [
        (a, b, translation_key(b)) for a, b in translated(texts) if b.language in lock.originals
    ]
    standing = {(other.language, key, blanked(first)) for first, other, key in pairs}
    for first, other, key in pairs:
        accepted = lock.originals[other.language].get(key, [])
        gone = [text for text in accepted if (other.language, key, text) not in standing]
        if gone and blanked(first) not in accepted:
            notes = _before_and_after((gone[0],), (blanked(first),))
            problem, hint = Message("lock.translation"), Message("lock.retranslate")
            related = (Related(first.span, Message("lock.original")),)
            yield Diagnostic("stale-wording", problem, other.span, "warning", hint, notes, related)
