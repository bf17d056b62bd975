"""A message as data: a key of the catalogue, and the arguments that fill its holes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TypeAlias

from attrs import field, frozen

from rulewright.dsl.diagnostics import catalogue
from rulewright.dsl.diagnostics.fixes import Fix
from rulewright.dsl.source.spans import Span

Argument: TypeAlias = "str | float | PurePath | Span | Message | Sequence[Argument]"
"""A string is a name or a designer's own text, and never words of ours: those are a `Message`."""

_VERBATIM = "common.verbatim"


@frozen(init=False)
class Message:
    """Something to tell a person, such as `Message("names.no-kind", name="tokn")`.

    `str` words it in the reader's language. Only what shows it to the reader does that.
    One that is handed to a program of the user's has a `language` of its own.
    """

    key: str
    arguments: tuple[tuple[str, Argument], ...]
    fixes: tuple[Fix, ...]
    language: str | None = field(default=None, eq=False)

    def __init__(self, key: str, /, *fixes: Fix, **arguments: Argument) -> None:
        """`fixes` are the changes that the message advises."""
        held = [(n, tuple(a) if isinstance(a, list) else a) for n, a in sorted(arguments.items())]
        self.__attrs_init__(key, tuple(held), fixes)

    def __str__(self) -> str:
        with catalogue.speaking(self.language or catalogue.LANGUAGE.get()):
            arguments = dict(self.arguments)
            if self.key == _VERBATIM:
                arguments["text"] = arguments.get(catalogue.LANGUAGE.get(), arguments["text"])
            return catalogue.words(self.key, arguments)

    def in_language(self, language: str | None) -> Message:
        """The same message, worded in that language wherever it is shown."""
        same = object.__new__(Message)
        same.__attrs_init__(self.key, self.arguments, self.fixes, language)
        return same

    @property
    def subject(self) -> str | None:
        """What it is about: its argument `name` or `typed`, or that of a message within it."""
        own = (value for name, value in self.arguments if name in ("name", "typed"))
        inner = (value for _, value in self.arguments if isinstance(value, Message))
        found = (each.subject if isinstance(each, Message) else each for each in (*own, *inner))
        return next((each for each in found if isinstance(each, str)), None)

    def parts(self) -> Iterator[Message]:
        """This message, and all those that stand within it."""
        yield self
        for each in self._values():
            if isinstance(each, Message):
                yield from each.parts()

    def _values(self) -> Iterator[Argument]:
        for _, value in self.arguments:
            yield from value if isinstance(value, tuple) else (value,)

    @property
    def names(self) -> list[str]:
        """All the names among its arguments."""
        return [each for each in self._values() if isinstance(each, str)]


class Refusal(Exception):
    """An error whose text is a message."""

    def __init__(self, problem: Message) -> None:
        super().__init__(problem)
        self.problem = problem


def reason_of(error: BaseException) -> Message:
    """What an exception says, whether it is one of ours or a library's."""
    said = error.args[0] if error.args else None
    return said if isinstance(said, Message) else verbatim(str(error))


def verbatim(text: str, **translations: str) -> Message:
    """Words that are not ours to translate: a designer's own, or those of the operating system.

    `translations` has the designer's versions of them, by language.
    """
    said = Message("common.verbatim", text=text)
    said.__attrs_init__(said.key, (*said.arguments, *sorted(translations.items())), ())
    return said
