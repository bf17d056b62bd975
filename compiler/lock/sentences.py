"""Finds the hand-written sentences of a game, each with the rules that it stands for."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Literal

from rulewright.compiler.dataflow.rule_index import Bodies, Body
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.placement import Placement
from rulewright.compiler.wording.printed_parts import all_silent, is_told_by_hand, outermost_hidden
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Hint, Home, Setting
from rulewright.dsl.program.game import Passage, Variant
from rulewright.dsl.program.rules import Answer, Phrase, Reaction
from rulewright.dsl.program.text import Text, Version
from rulewright.dsl.program.walk import walk
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

Sort = Literal["step", "quietly", "phrase", "reaction", "variant", "assumption"]

ABOUT = "about"
"""`check about WORDS`, in an assumption, names a rule that it speaks of."""
NOTHING = ["nothing"]
"""The words by which an assumption says that it speaks of no rule."""


@frozen(eq=False)
class Excerpt:
    """An excerpt is some steps of a rule or, if `steps` is none, the whole rule.

    The steps are silent if no sentence marks their place on the page.
    """

    body: Body
    steps: s.Block | None = None
    is_silent: bool = False


@frozen(eq=False)
class HandWritten:
    """This is a sentence, by its `text` with the holes left blank, and what it stands for.

    It `replaces` its excerpts if they are not printed beside it. `holes` are the values that it
    shows, and `settings` those that it changes. `written` is its first paragraph as it was typed.
    Book-keeping has no sentence, and is known by the name of its rule.
    """

    sort: Sort
    text: str
    span: Span
    home: Home
    excerpts: tuple[Excerpt, ...]
    replaces: bool = True
    holes: tuple[x.Expression, ...] = ()
    settings: tuple[Setting, ...] = ()
    written: str = ""


def blanked(version: Version) -> str:
    """The words of a text with `{}` for each hole, so that no renaming changes them."""
    return " ".join("".join(p if isinstance(p, str) else "{}" for p in version.parts).split())


def phrase_name(phrase: Phrase) -> str:
    return " ".join(word if isinstance(word, str) else "{}" for word in phrase.pattern)


def about(hint: Hint) -> list[str] | None:
    """The words of a `check about` line."""
    is_about = hint.topic == "check" and hint.words[:1] == (ABOUT,)
    words = (w.versions[0].written if isinstance(w, Text) else str(w) for w in hint.words[1:])
    return _plain_words(" ".join(words)) if is_about else None


@lru_cache(maxsize=2048)
def _plain_words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"\{[^{}]*\}", " ", text))


class Sentences:
    """Finds a program's hand-written sentences, and the phrases that its printed rules use."""

    def __init__(self, bodies: Bodies, placement: Placement | None = None) -> None:
        self.bodies, self.program = bodies, bodies.program
        self.placement = placement or Placement(bodies)
        self.in_force = self.placement.in_force
        self.phrases = [b.source for b in self.in_force if isinstance(b.source, Phrase)]

    @cached_property
    def all(self) -> list[HandWritten]:
        """Those of every module. What only a hand-written sentence covers has none of its own."""
        found = [one for body in self.in_force for one in self._of_rule(body)]
        for body in self.bodies.all:
            source = body.source
            if not isinstance(source, Phrase) or source in self.printed or source in self._shown:
                found += self._inside(body) if not is_told_by_hand(self.program, body) else ()
        found += (one for variant in self.program.variants for one in self._of_variant(variant))
        return found + [one for passage in self.program.passages for one in self._of(passage)]

    @cached_property
    def own(self) -> list[HandWritten]:
        """Those that the designer's files have, or whose rules the designer's files override."""
        is_own = self.bodies.is_own
        if not self.overrides:
            return [one for one in self.all if is_own(one.home)]
        return [
            one
            for one in self.all
            if is_own(one.home) or any(b.source in self.overrides for b in self.closure(one))
        ]

    @cached_property
    def overrides(self) -> set[Phrase]:
        """The designer's overrides of the rules of bundled modules."""
        is_own = self.bodies.is_own
        return {p for p in self.phrases if is_own(p.home) and not is_own(original(p).home)}

    @property
    def printed(self) -> set[Phrase]:
        return self.placement.printed

    @cached_property
    def _shown(self) -> set[Phrase]:
        return {phrase for phrase in self.phrases if phrase.explanation}

    def is_covered(self, phrase: Phrase) -> bool:
        """Whether a use of it in hidden steps needs no account of what it does: it has an entry of
        its own, or it is a bundled phrase, which its own module's lock guards."""
        return phrase in self.printed or not self.bodies.is_own(phrase.home)

    def closure(self, sentence: HandWritten) -> list[Body]:
        """The rules of its excerpts, and those that they use which have no entry of their own."""
        found = {excerpt.body: None for excerpt in sentence.excerpts}
        waiting = [e.body.parts if e.steps is None else walk(e.steps) for e in sentence.excerpts]
        while waiting and sentence.replaces:
            for part in waiting.pop():
                if not isinstance(part, s.Do | x.Use | x.Allowed) or part.phrase in self.printed:
                    continue
                if (body := self.bodies.of.get(part.phrase)) and body not in found:
                    found[body] = None
                    waiting.append(body.parts)
        return list(found)

    def named_by(self, words: list[str]) -> list[Phrase]:
        """The phrases that have these words, holes aside. A leading `the` may be left out."""
        wanted = (words, ["the", *words])
        return [phrase for phrase, its_words in self._phrase_words if its_words in wanted]

    @cached_property
    def _phrase_words(self) -> list[tuple[Phrase, list[str]]]:
        return [(phrase, _plain_words(phrase.name)) for phrase in self.phrases]

    def _of_rule(self, body: Body) -> Iterator[HandWritten]:
        source, whole = body.source, (Excerpt(body),)
        if not isinstance(source, Phrase):
            for wording in body.wordings:
                yield _sentence(
                    "reaction", [wording], source.home, whole, is_told_by_hand(self.program, body)
                )
            return
        if not body.parts or (directives.mark(source, "nothing") and source not in self.printed):
            return
        replaces = is_told_by_hand(self.program, body)
        said = [*source.explanation]
        if source.role != "phase" and source.wording and not directives.mark(source, "text"):
            is_written = len(source.wording.text.versions) > 1 or not _is_its_name(source)
            said += [source.wording] if is_written or (replaces and source in self.printed) else []
        if said:
            home = source.home if self._is_own_text(said[0]) else original(source).home
            yield _sentence("phrase", said, home, whole, replaces)

    def _is_own_text(self, wording: x.Wording) -> bool:
        file = wording.text.versions[0].span.file
        modules = self.program.modules.values()
        return any(file in module.files for module in modules if self.bodies.is_own(module.home))

    def _inside(self, body: Body) -> Iterator[HandWritten]:
        home, silent = body.source.home, []
        for step in outermost_hidden(body.steps):
            if isinstance(step, s.Described):
                yield _sentence("step", [step.wording], home, (Excerpt(body, step.body),))
            elif isinstance(step, s.StartModifier) and step.modifier.wording:
                yield _sentence("step", [step.modifier.wording], home, (Excerpt(body, (step,)),))
            else:
                silent.append(step)
        if silent:
            # Of a reaction with nothing to print, not even the moment is printed.
            is_whole = isinstance(body.source, Reaction) and all_silent(body.steps)
            excerpt = Excerpt(body) if is_whole else Excerpt(body, tuple(silent), is_silent=True)
            yield HandWritten("quietly", rule_name(body), silent[0].span, home, (excerpt,))

    def _of_variant(self, variant: Variant) -> Iterator[HandWritten]:
        if variant.active and variant.prose and directives.mark(variant, "text"):
            rules = (b for b in self.in_force if b.source.home.variant == variant.name)
            changed = (
                setting
                for setting in self.program.settings
                if any(change.home.variant == variant.name for change in setting.changes)
            )
            versions = [paragraph.text.versions[0] for paragraph in variant.prose]
            in_holes = set(_plain_words(" ".join(_holes_of(version) for version in versions)))
            yield HandWritten(
                "variant",
                " ".join(map(blanked, versions)),
                versions[0].span,
                variant.home,
                tuple(map(Excerpt, rules)),
                settings=tuple(setting for setting in changed if setting.name not in in_holes),
            )

    def spoken_of(self, passage: Passage) -> list[Body]:
        """An assumption speaks of the rules that it names or else of the next one in its file."""
        named = [words for hint in passage.hints if (words := about(hint)) is not None]
        if named:
            return [self.bodies.of[phrase] for words in named for phrase in self.named_by(words)]
        places = ((_declared_at(body), body) for body in self.in_force if not body.owners)
        after = [(at, b) for at, b in places if at.file == passage.span.file if at > passage.span]
        return [min(after, key=lambda pair: pair[0])[1]] if after else []

    def _of(self, passage: Passage) -> Iterator[HandWritten]:
        if passage.role not in ("assumption", "ruling") or not passage.title:
            return
        if rules := self.spoken_of(passage):
            versions = [said.text.versions[0] for said in (passage.title, *passage.prose)]
            text, excerpts = " ".join(map(blanked, versions)), tuple(map(Excerpt, rules))
            yield HandWritten("assumption", text, versions[0].span, passage.home, excerpts, False)


def original(phrase: Phrase) -> Phrase:
    """The phrase as it was first declared, before any override."""
    while phrase.replaces:
        phrase = phrase.replaces
    return phrase


def rule_name(body: Body) -> str:
    """A name for a rule that does not depend on where it is written."""
    source = body.source
    if isinstance(source, Phrase):
        return phrase_name(source)
    owner = f" of {body.owners[0].name}" if len(body.owners) == 1 else ""
    if isinstance(source, Answer):
        return f"answer to {phrase_name(source.event)}{owner}"
    return f"{getattr(source, 'timing', 'modify')} {phrase_name(source.phrase)}{owner}"


def _is_its_name(phrase: Phrase) -> bool:
    assert phrase.wording
    return _plain_words(phrase.wording.text.versions[0].written) == _plain_words(phrase.name)


def _declared_at(body: Body) -> Span:
    return original(body.source).span if isinstance(body.source, Phrase) else body.source.span


def _holes_of(version: Version) -> str:
    return " ".join(re.findall(r"\{([^{}]*)\}", version.written))


def _sentence(
    sort: Sort,
    said: list[x.Wording],
    home: Home,
    excerpts: tuple[Excerpt, ...],
    replaces: bool = True,
) -> HandWritten:
    versions = [wording.text.versions[0] for wording in said]
    holes = tuple(value for wording in said for value in wording.values)
    text = " ".join(map(blanked, versions))
    return HandWritten(
        sort, text, versions[0].span, home, excerpts, replaces, holes, (), versions[0].written
    )
