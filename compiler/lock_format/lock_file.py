"""Reads and writes `NAME.lock`, a TOML file beside a game's main file."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from attrs import Factory, define

from rulewright.compiler.lock_format.checked import checked, lines, strings, table_of
from rulewright.compiler.lock_format.edition import (
    Edition,
    Numbering,
    edition_as_data,
    edition_from,
    numbering_as_data,
    numbering_from,
)
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message, verbatim
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.program.game import Program
from rulewright.dsl.source.encoding import Unreadable, decode
from rulewright.dsl.source.project import read_bytes
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

T = TypeVar("T")

FORMAT = 1
LARGEST_LOCK = 16_000_000
_HEADING = """\
# Written by `rulewright accept`: the cards' numbers, what each hand-written sentence stood for,
# and what was printed. Keep it with the rules. To change it, run `rulewright accept` again.

"""
_PRINTED = "\n# What was printed.\n\n"
"""All below this line is long, and only `diff` and `--changed` need it."""


@frozen(order=True)
class Accepted:
    """This is the meaning of one rule, or of part of it, as it was accepted.

    `rule` is the name of the rule. It is `called` if the sentence only stands for a use of it.
    `names` are those of the entities that the fingerprint counts into. `wording` is for people.
    """

    called: bool
    rule: str
    in_variant: bool
    fingerprint: str
    names: tuple[str, ...]
    wording: tuple[str, ...] = ()


@define
class Entry:
    """An entry is all that one sentence stood for, wherever it is written and in any set-up.

    `holes` has the meaning of the values that it showed.
    """

    rules: set[Accepted] = Factory(set)
    holes: set[Accepted] = Factory(set)


@define
class Lock:
    """A lock has an entry for each of the `sentences`, by its sort and its text.

    `titles` has each known name, with its title, so that a renamed entity is recognised.
    `settings` has the value of each setting that a sentence depends on, by set-up.
    `originals` has, for each language and each translation, the texts that it translated.
    `editions` has what was printed, by language. Reading a lock leaves it empty.
    """

    sentences: dict[tuple[str, str], Entry] = Factory(dict)
    titles: dict[str, str] = Factory(dict)
    settings: dict[str, dict[str, str]] = Factory(dict)
    originals: dict[str, dict[str, list[str]]] = Factory(dict)
    numbering: Numbering = Factory(Numbering)
    editions: dict[str, Edition] = Factory(dict)

    @property
    def size(self) -> int:
        """How many sentences and translations it guards."""
        return len(self.sentences) + sum(map(len, self.originals.values()))


def lock_path(program: Program) -> Path:
    return program.root.path.with_suffix(".lock")


def shown_name(program: Program) -> str:
    return Path(program.root.span.file).with_suffix(".lock").as_posix()


def read_lock(program: Program) -> Lock | None:
    """The game's lock, if it has one. Raises `CompileError` if that cannot be read."""
    return _read(program, lambda text: _lock_of(text.partition(_PRINTED)[0]))


def read_editions(program: Program) -> dict[str, Edition]:
    """What was printed, by language. Raises `CompileError` if the lock cannot be read."""
    return (_read(program, _editions_of) if read_lock(program) else None) or {}


class _LaterFormat(Exception):
    """A later release wrote the lock."""


@lru_cache(maxsize=4)
def _lock_of(text: str) -> Lock:
    """Every set-up and language of a game reads the one lock, which nothing changes."""
    import tomllib

    if (data := tomllib.loads(text))["format"] > FORMAT:
        raise _LaterFormat(data["format"])
    return _from_data(data)


def _editions_of(text: str) -> dict[str, Edition]:
    import tomllib

    printed = table_of(tomllib.loads(text).get("printed", {}), dict)
    return {language: edition_from(data) for language, data in printed.items()}


def _read(program: Program, parse: Callable[[str], T]) -> T | None:
    path = lock_path(program)
    if not path.is_file():
        return None
    import tomllib

    line, hint = 1, Message("lock.write-again")
    try:
        if path.resolve().is_relative_to(path.parent):
            return parse(decode(read_bytes(path, LARGEST_LOCK)).replace("\r\n", "\n"))
        problem = Message("lock.outside")
    except _LaterFormat as later:
        problem, hint = Message("lock.later", n=later.args[0]), Message("lock.upgrade")
    except Unreadable as error:
        problem = Message("lock.damaged", cause=verbatim(str(error)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = int(found[1]) if (found := re.search(r"line (\d+)", str(error))) else 1
        problem = Message("lock.damaged", cause=verbatim(str(error)))
    except (KeyError, TypeError, AttributeError):
        problem = Message("lock.not-a-lock")
    raise CompileError("bad-lock", problem, Span(shown_name(program), line, 1, 1), hint)


def check_replaceable(program: Program) -> None:
    """Refuses to write over a file that cannot be read as a lock, and so may hold anything."""
    try:
        read_editions(program)
    except CompileError as error:
        found = error.diagnostic
        raise WrongCall(Message("lock.in-the-way", place=found.span, cause=found.problem)) from None


def _from_data(data: dict[str, Any]) -> Lock:
    lock = Lock(titles=table_of(data.get("titles", {}), str), numbering=numbering_from(data))
    for name, values in checked(data.get("settings", {}), dict).items():
        lock.settings[name] = table_of(values, str)
    for language, texts in checked(data.get("originals", {}), dict).items():
        lock.originals[language] = {k: list(strings(v)) for k, v in checked(texts, dict).items()}
    for sentence in checked(data.get("sentence", []), list):
        key = checked(sentence["sort"], str), checked(sentence["text"], str)
        rules, holes = (set(map(_accepted, sentence.get(part, []))) for part in ("rule", "holes"))
        lock.sentences[key] = Entry(rules, holes)
    return lock


def _accepted(data: Any) -> Accepted:
    return Accepted(
        checked(checked(data, dict).get("called", False), bool),
        checked(data.get("name", ""), str),
        checked(data.get("in_variant", False), bool),
        checked(data["fingerprint"], str),
        strings(data.get("names", [])),
        lines(data, "wording"),
    )


def as_text(lock: Lock) -> str:
    """In a fixed order and with no line numbers, so that a small change is a small difference."""
    import tomli_w

    def table(one: Accepted) -> dict[str, object]:
        full = {"name": one.rule, "called": one.called, "in_variant": one.in_variant}
        full |= {"wording": "\n".join(one.wording), "fingerprint": one.fingerprint}
        return {key: value for key, value in (full | {"names": one.names}).items() if value}

    sentences = [
        {"sort": sort, "text": text}
        | ({"holes": list(map(table, sorted(entry.holes)))} if entry.holes else {})
        | {"rule": list(map(table, sorted(entry.rules)))}
        for (sort, text), entry in sorted(lock.sentences.items())
    ]
    data = {
        "format": FORMAT,
        **numbering_as_data(lock.numbering),
        "sentence": sentences,
        "settings": _in_order(lock.settings),
        "titles": _in_order(lock.titles),
        "originals": _in_order(lock.originals),
    }
    text = _HEADING + tomli_w.dumps({k: v for k, v in data.items() if v}, multiline_strings=True)
    printed = {code: edition_as_data(edition) for code, edition in sorted(lock.editions.items())}
    return (
        text + _PRINTED + tomli_w.dumps({"printed": printed}, multiline_strings=True)
        if printed
        else text
    )


def _in_order(table: dict[str, Any]) -> dict[str, Any]:
    return {k: _in_order(v) if isinstance(v, dict) else v for k, v in sorted(table.items())}
