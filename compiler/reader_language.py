"""Chooses the language of messages, and keeps results in it once they leave a job."""

import locale
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from attrs import fields, has

from rulewright.compiler.errors import RulesError
from rulewright.dsl.diagnostics.catalogue import ENGLISH, languages, speaking
from rulewright.dsl.diagnostics.message import Message, Refusal
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import evolve

T = TypeVar("T")


def first_known(*codes: str | None) -> str | None:
    """The first of these that messages are written in. `fr-CA` and `fr_FR.UTF-8` are `fr`."""
    plain = (re.split("[-_.@]", code.strip().lower())[0] for code in codes if code)
    return next((code for code in plain if code in languages()), None)


def game_language(program: Program) -> str | None:
    """What its `language` line says. English is not a choice, since a game need not say it."""
    code = first_known(program.root.language)
    return None if code == ENGLISH else code


def system_language() -> str:
    """The user's, from the variables that gettext reads or else from Windows."""
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    if named is None and sys.platform == "win32":
        import ctypes

        named = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage())
    if named is None or named.partition(".")[0] in ("C", "POSIX"):
        return ENGLISH
    return first_known(*os.environ.get("LANGUAGE", "").split(":"), named) or ENGLISH


def in_language(result: T, language: str | None) -> T:
    """`result`, with each message in it worded in that language wherever it is read."""

    def changed(value: Any) -> Any:
        if isinstance(value, Message):
            return value.in_language(language)
        if type(value) is tuple:
            items = tuple(map(changed, value))
            return value if all(a is b for a, b in zip(items, value, strict=True)) else items
        if not has(kind := type(value)) or kind.__eq__ is object.__eq__:
            return value
        held = ((slot.alias, getattr(value, slot.name)) for slot in fields(kind) if slot.init)
        changes = {name: new for name, old in held if (new := changed(old)) is not old}
        return evolve(value, **changes) if changes else value

    return result if language is None else changed(result)


@contextmanager
def worded_in(language: str | None) -> Iterator[None]:
    """Words messages in that language for a while, and for good those of an error that escapes."""
    if language is None:
        yield
        return
    try:
        with speaking(language):
            yield
    except Refusal as error:
        error.problem = error.problem.in_language(language)
        error.args = (error.problem, *error.args[1:])
        raise
    except RulesError as error:
        error.diagnostics = in_language(error.diagnostics, language)
        error.args = (error.diagnostics, error.sources)
        raise
