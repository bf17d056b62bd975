"""Reads off a text what needs no understanding: its numbers, its limits, its gains and losses.

The words for these are in the table `lexicon` of each language's file.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Literal

from rulewright.compiler.wording.language import lexicon_of
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.text import Slot, Version
from rulewright.dsl.value_classes import frozen

Way = Literal["less", "more"]

_TIME_OF_DAY = re.compile(r"\d+ ?(?:[ap]\.?m\b|o.clock|h\b|heures?\b|h ?\d\d|:\d\d)(?: \d\d\b)?")
_THOUSANDS = re.compile(r"(?<=\d)[,.\s](?=\d{3}\b)")
_NUMBER = re.compile(r"(?<![^\W\d])(?<![\d_])\d{1,9}")
_LIMITS: tuple[tuple[str, Way, bool], ...] = (
    ("at_most", "less", False),
    ("at_least", "more", False),
    ("less_than", "less", True),
    ("more_than", "more", True),
)
_LOOSE_LIMITS: tuple[tuple[str, Way, bool], ...] = (
    ("highest", "less", False),
    ("lowest", "more", False),
)


@frozen
class Limit:
    """A limit is a comparison in words. It is `strict` if it leaves its own `number` out."""

    way: Way
    strict: bool
    words: str
    number: int | None


@frozen
class Change:
    """A change is a verb that says that something goes up or down, with the verb's object."""

    way: Way
    verb: str
    object: str


def words_of(version: Version) -> str:
    """In small letters, with `{}` for each hole."""
    return _plain_words(version.parts)


@lru_cache(maxsize=1024)
def _plain_words(parts: tuple[str | Slot, ...]) -> str:
    words = "".join(part if isinstance(part, str) else "{}" for part in parts).lower()
    return " ".join(words.replace("’", "'").split())


def digits_in(version: Version) -> set[int]:
    """Hours are left out, since languages count them differently."""
    words = _THOUSANDS.sub("", _TIME_OF_DAY.sub("", words_of(version)))
    return set(map(int, _NUMBER.findall(words)))


def holes_as_typed(version: Version) -> list[str]:
    return re.findall(r"(?<!\\)\{[^{}]*\}", version.written)


class Lexicon:
    """A lexicon is one language's words. An entry lists phrases, in which `#` is an amount."""

    def __init__(self, words: Mapping[str, str]) -> None:
        self._words = words
        self._spelled = {word: number for number, word in enumerate(self.phrases("numbers"))}
        self._few = [self.phrases(key) for key in ("none", "one", "two")]
        self._patterns: dict[tuple[str, ...], re.Pattern[str]] = {}

    def phrases(self, key: str) -> list[str]:
        entry = self._words.get(f"lexicon.{key}", "").lower().replace("’", "'")
        return [phrase.strip() for phrase in entry.split(",") if phrase.strip()]

    def pattern(self, *keys: str) -> re.Pattern[str]:
        """Finds any phrase of these entries, the longest first."""
        if keys not in self._patterns:
            phrases = (phrase for key in keys for phrase in self.phrases(key))
            self._patterns[keys] = re.compile(any_of(phrases, self._amount))
        return self._patterns[keys]

    @cached_property
    def _amount(self) -> str:
        spelled = any_of(word for word, number in self._spelled.items() if number != 1)
        return rf"(?:\d+|\{{\}}|{spelled})"

    def spelled_in(self, version: Version) -> set[int]:
        """The numbers that it may mean by a word, such as `twice` or `none`."""
        words = set(re.findall(r"\w+", words_of(version)))
        others = (number for number, said in enumerate(self._few) if not words.isdisjoint(said))
        return {*others, *(self._spelled[word] for word in words & self._spelled.keys())}

    def counted_in(self, version: Version) -> set[int]:
        """In digits, or in words from two up: `one` and `un` are seldom amounts."""
        words = set(re.findall(r"[\w-]+", words_of(version)))
        return digits_in(version) | {n for word in words if (n := self._spelled.get(word, 0)) > 1}

    def limits(self, version: Version, loosely: bool = False) -> list[Limit]:
        """Each limit that it states, in order. `loosely`, a word such as `maximum` is one too."""
        sorts = _LIMITS + _LOOSE_LIMITS * loosely
        words, found = words_of(version), []
        for match in self.pattern(*(key for key, _, _ in sorts)).finditer(words):
            _, way, strict = next(one for one in sorts if self.pattern(one[0]).fullmatch(match[0]))
            said = match[0].replace("{}", "").strip()
            before, after = words[: match.start()], words[match.end() :]
            number = re.search(r"(\d{1,9})", said) or re.match(r" (\d{1,9})", after)
            number = number or re.search(r"(\d{1,9})(?: \w+){0,2} $", before)
            found.append(Limit(way, strict, said, int(number[1]) if number else None))
        return found

    def changes(self, version: Version) -> list[Change]:
        """Each gain or loss that it states outright: not denied, and under no condition."""
        found = []
        for clause in re.split(r"[.;:!?,]", words_of(version)):
            verbs = list(self.pattern("gain", "lose").finditer(clause))
            if not verbs or self.pattern("hedges").search(clause):
                continue
            for verb, end in zip(verbs, [*(v.start() for v in verbs[1:]), None], strict=True):
                way: Way = "more" if self.pattern("gain").fullmatch(verb[0]) else "less"
                found.append(Change(way, verb[0], clause[verb.end() : end].strip()))
        return found


def any_of(phrases: Iterable[str], amount: str = r"\d+") -> str:
    """A regular expression for any of these phrases as whole words. With none it never matches."""
    ordered = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    ways = (
        re.escape(phrase).replace(r"\#", amount) + (r"(?!\w)" if phrase[-1] != "'" else "")
        for phrase in ordered
    )
    return rf"(?<!\w)(?:{'|'.join(ways)})" if ordered else "(?!)"


class Lexicons:
    """Loads the lexicon of each language of a game. One with no file of words knows no word."""

    def __init__(self, program: Program) -> None:
        self._folder = program.root.path.parent / "languages"
        self._known: dict[str, Lexicon] = {}

    def of(self, version: Version) -> Lexicon:
        if (code := version.language) not in self._known:
            self._known[code] = Lexicon({})
            with suppress(WrongCall):
                self._known[code] = Lexicon(lexicon_of(code, self._folder))
        return self._known[code]
