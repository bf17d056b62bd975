"""The editor's cross-reference: which declaration each word of each line stands for."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from attrs import Factory, define

from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.steps import Do
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.scope import Readings, Scope
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax.tree import Group, Item, Member, Tokens, Word
from rulewright.dsl.value_classes import frozen

Target = Entity | x.Local


@frozen(eq=False)
class Meaning:
    """`part` is what the word was read as.

    With no `target` it is a name that the lines around it give, of which the program keeps no
    trace: the `let` of a condition, or the item of a `where`.
    """

    target: Target | None
    part: Part


Meanings = dict[tuple[str, int, int, str], Meaning]
"""By file, line, column and word: all the words of a cell have one place."""

_Heard = list[tuple[x.Expression, bool]]


@define
class Listener:
    """Follows a check. `pause` is called all along, and may raise to give the check up."""

    pause: Callable[[], None]
    context: CheckContext | None = None
    _heard: dict[Item, _Heard] = Factory(dict)

    def __call__(self, context: CheckContext) -> None:
        elaborate = context.elaborate

        def overheard(run: Tokens, scope: Scope) -> Readings:
            self.pause()
            readings = elaborate(run, scope)
            if len(run) == 1 and isinstance(run[0], Word | Member):
                given = scope.names.get(run[0].key)
                self._heard.setdefault(run[0], []).extend((r, r is given) for r in readings[0])
            return readings

        self.context, context.elaborate, context.meanings = context, overheard, []

    def meanings(self) -> Meanings:
        """Many readings of a line are tried. The last to be noted is the one that was kept."""
        found: Meanings = {}
        by_spelling: Meanings = {}
        if self.context is None:
            return found
        program = self.context.program
        for run, whole in reversed(self.context.meanings or []):
            words = [
                (w, item) for w, item in _words(run) if meaning_key(w.span, w.key) not in found
            ]
            parts = list(walk(whole)) if words else []
            uses = [part for part in parts if isinstance(part, x.Use | x.Allowed | x.Answers | Do)]
            kept = {id(part) for part in parts}
            for word, item in words:
                key = meaning_key(word.span, word.key)
                heard = [] if key in by_spelling else self._heard.get(item, [])
                used = _first(word.key, uses, program)
                if used and _stands_among_its_words(word, run, used.target):
                    found[key] = used
                elif sure := _as_read(word, heard, kept, program) or used:
                    found[key] = sure
                elif key not in by_spelling and (alike := _first(word.key, parts, program)):
                    by_spelling[key] = alike
        return by_spelling | found


def meaning_key(span: Span, word: str) -> tuple[str, int, int, str]:
    return span.file, span.line, span.column, word


def _words(run: Tokens) -> Iterator[tuple[Word, Item]]:
    """Each name, with the item that it ends: `x.life` for `life`."""
    for item in run:
        match item:
            case Word() if item.is_name:
                yield item, item
            case Group():
                yield from _words(item.run)
            case Member(part=part):
                yield from _words((item.base,))
                yield from [(part, item)] if isinstance(part, Word) else _words(part)


def _stands_among_its_words(word: Word, run: Tokens, phrase: Target | None) -> bool:
    """Tells the second `hour` from the first in `hour is 1 and the hour is known`."""
    words = [each for each, _ in _words(run)]
    said, at = [each.key for each in words], words.index(word)
    parts = phrase.pattern if isinstance(phrase, Phrase) else ()
    for is_own, stretch in groupby(parts, lambda part: isinstance(part, str)):
        own = list(stretch)
        if is_own and len(own) > 1 and word.key in own:
            start = at - own.index(word.key)
            return start >= 0 and said[start : start + len(own)] == own
    return False


def _as_read(word: Word, heard: _Heard, kept: set[int], program: Program) -> Meaning | None:
    """By the one of its own readings that was `kept`."""
    for reading, given in heard:
        if id(reading) in kept and given:
            return Meaning(_given(word.key, reading), reading)
        if id(reading) in kept and (meaning := _first(word.key, walk(reading), program)):
            return meaning
    return None


def _given(name: str, reading: x.Expression) -> Target | None:
    match reading:
        case x.LocalValue(local=local) | x.AsKind(thing=x.LocalValue(local=local)):
            return local if local.name == name else None
    return None


def _first(word: str, parts: Iterable[Part], program: Program) -> Meaning | None:
    for part in parts:
        for target in _targets(part, program):
            if word in spellings(target):
                return Meaning(target, part)
    return None


def _targets(part: Part, program: Program) -> Iterator[Target]:
    match part:
        case x.Literal(value=value, type=ThingType()) if value:
            thing = program.things[value]
            while thing is not None:
                yield thing
                thing = thing.parent
        case (
            x.SettingValue(setting=target)
            | x.LocalValue(local=target)
            | x.FieldValue(field=target)
            | x.AllOf(kind=target)
            | x.IsKind(kind=target)
            | x.Mention(entity=target)
            | x.Use(phrase=target)
            | x.Allowed(phrase=target)
            | x.Answers(event=target)
            | Do(phrase=target)
        ):
            yield target


def spellings(target: Target) -> list[str]:
    """The words by which a line may speak of it."""
    match target:
        case Thing():
            return [target.letter, f"{target.letter}s"]
        case Kind():
            return [target.name, target.plural_name]
        case Field():
            return target.name.split()
        case Phrase():
            own = [part for part in target.pattern if isinstance(part, str)]
            counts = any(isinstance(hole.type, NumberType) for hole in target.parameters)
            singular = [word[:-1] for word in own if counts and word.endswith("s")]
            return [*own, *singular, *(target.heading.words if target.heading else ())]
        case _:
            return [target.name]
