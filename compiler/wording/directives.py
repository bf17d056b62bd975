"""The `print` lines of a game: what they may say, and what they make secret."""

import re
from collections.abc import Iterator
from functools import reduce

from rulewright.compiler.wording import box_directives, card_directives
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Entity, Field, Hint, Kind, Thing
from rulewright.dsl.program.game import Module, Passage, Program, Variant
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.text import Text

COLOURS = ("accent", "ink", "paper", "tint")
PAPERS = ("a4", "letter", "a3", "a5", "legal", "tabloid")
REFERENCE_SIZES = ("poker", "bridge", "tarot", "mini", "page")

_QUOTED = '"…"'
_OF_THINGS = ("table", "cards", "reference", "secret", "public", "nothing")
_MARKS: dict[type[Entity], tuple[str, ...]] = {
    Phrase: ("setup", "turn", "reference", "text", "list", "obvious", "secret", "nothing"),
    Kind: (*_OF_THINGS, "either", "you"),
    Thing: (*_OF_THINGS, "text", "obvious"),
    Field: ("reference", "signed", "obvious", "nothing"),
    Passage: ("setup", "reference", "list", "obvious", "guide", "secret", "nothing"),
    Variant: ("text", "nothing"),
}
_THEME: dict[str, tuple[tuple[str, ...], ...]] = {
    "colour": (COLOURS, (_QUOTED,)),
    "font": (("body", "heading"), (_QUOTED,)),
    "fonts": ((_QUOTED,),),
    "markup": (),
    "paper": (PAPERS,),
    "reference": (REFERENCE_SIZES,),
    "template": (("html", "markdown"), (_QUOTED,)),
}
_OF_OTHERS = (("card",), ("box",))
"""Lines that begin so are read and checked by `card_directives` and `box_directives`."""


def lines(entity: Entity) -> Iterator[tuple[tuple[str, ...], Hint]]:
    """Each `print` line of `entity` as plain words, with quoted ones as they are written."""
    for hint in entity.hints:
        if hint.topic == "print":
            yield tuple(map(_plain, hint.words)), hint


def _plain(word: object) -> str:
    return word.versions[0].written if isinstance(word, Text) else str(word)


def mark(entity: Entity, *among: str) -> str | None:
    """Which of these one-word hints is nearest: on the entity, or on what it is built on."""
    for holder in _holders(entity):
        for hint in holder.hints:
            is_one_word = len(hint.words) == 1 and hint.topic == "print"
            if is_one_word and (word := _plain(hint.words[0])) in among:
                return word
    return None


def _holders(entity: Entity) -> Iterator[Entity]:
    yield entity
    if isinstance(entity, Thing):
        yield from entity.kind.lineage()
    elif isinstance(entity, Kind) and entity.parent:
        yield from entity.parent.lineage()
    elif isinstance(entity, Phrase) and entity.replaces:
        yield from _holders(entity.replaces)


def in_scenario(program: Program, entity: Entity) -> bool:
    module = program.modules.get(entity.home.module)
    return module is not None and module.role == "scenario"


def is_secret(program: Program, entity: Entity) -> bool:
    """Whether the rule sheet must leave it to the cards and to the designer's guide."""
    if stated := mark(entity, "secret", "public"):
        return stated == "secret"
    if not isinstance(entity, Thing) or not in_scenario(program, entity):
        return False
    if entity.parent and is_secret(program, entity.parent):
        return True
    if mark(entity, "table", "cards", "reference"):
        return False
    hidden = [program.standard[name] for name in ("card", "token", "ending")]
    return any(entity.kind.is_a(kind) for kind in hidden) or any(
        part.kind.is_a(program.standard["card"]) for part in entity.parts
    )


def findings(program: Program) -> list[Diagnostic]:
    """The `print` lines that mean nothing where they stand."""
    entities: list[Entity] = [
        *program.modules.values(),
        *program.kinds,
        *filter(None, program.things),
        *(field for kind in program.kinds for field in kind.fields),
        *program.tracks,
        *program.settings,
        *program.phrases,
        *program.passages,
        *program.variants,
    ]
    found = {
        hint.span: Diagnostic("print-hint", fault[0], hint.span, hint=fault[1])
        for entity in entities
        for words, hint in lines(entity)
        if words[:1] not in _OF_OTHERS and (fault := _fault(entity, words, hint))
    }
    return [*found.values(), *card_directives.findings(program), *box_directives.findings(program)]


def _fault(
    entity: Entity, words: tuple[str, ...], hint: Hint
) -> tuple[Message, Message | None] | None:
    known = tuple(_THEME) if isinstance(entity, Module) else _MARKS.get(type(entity), ())
    if not words or words[0] not in known:
        choices = Message("directives.choices", names=known) if known else None
        line = " ".join(("print", *words[:1]))
        return Message("directives.means-nothing-here", typed=line), did_you_mean(
            "".join(words[:1]), known
        ) or choices
    shape = _THEME[words[0]] if isinstance(entity, Module) else ()
    fits = len(words) == len(shape) + 1 and all(
        isinstance(given, Text) if allowed == (_QUOTED,) else given in allowed
        for allowed, given in zip(shape, hint.words[1:], strict=True)
    )
    if not fits:
        parts = [Message("directives.either", names=allowed) for allowed in shape]
        wanted = reduce(_then, parts) if parts else Message("directives.nothing-more")
        return Message("directives.takes", word=words[0], wanted=wanted), None
    if words[0] == "colour" and not re.fullmatch(r"#[0-9a-fA-F]{6}", words[2]):
        return Message("directives.bad-colour", typed=words[2]), Message(
            "directives.form-of-colour"
        )
    return None


def _then(first: Message, second: Message) -> Message:
    return Message("directives.then", first=first, second=second)
