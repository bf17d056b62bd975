"""A language's file of words, and the grammar that the file describes."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from rulewright.compiler.wording.placeholders import parse
from rulewright.compiler.wording.rich_text import Icon, Run, Runs, edited, merged, plain
from rulewright.dsl.diagnostics.diagnostic import did_you_mean
from rulewright.dsl.diagnostics.message import Message, reason_of
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.source.encoding import Unreadable, decode
from rulewright.dsl.source.project import read_bytes

BUNDLED = Path(__file__).parent / "languages"
FORMAT = 1

_STAND_INS = {
    "rules.announce.all": "<rules.quoted>",
    "rules.announce.to": "{who}<rules.colon> <rules.quoted>",
    "rules.read.all": "<rules.show.all>",
    "rules.read.to": "<rules.show.to>",
    "sheet.aim_on_cards": "<sheet.more_endings>",
    "sheet.aim_see.win": "<sheet.title.aim><rules.colon> {x}",
    "sheet.aim_see.lose": "<sheet.title.endings><rules.colon> {x}",
    "sheet.aim_see.other": "<sheet.title.endings><rules.colon> {x}",
    "sheet.event_cards": "<deck.event.pile>",
    "sheet.assumed": "<sheet.assumptions.about>",
    "sheet.table.your": "{x}",
    "sheet.table.owner": "<sheet.zones.owner><rules.colon> {x}",
    "sheet.table.down": "<sheet.zones.down><rules.colon> {x}",
    "sheet.table.shuffled": "<sheet.zones.shuffled><rules.colon> {x}",
    "sheet.table.each": "{x} ({who})",
    "sheet.to_track": "<sheet.tracks.name><rules.colon> {x}",
    "sheet.tracked": "{x}",
    "sheet.start.at": "{x}. <sheet.tracks.start>",
    "sheet.start.facts": "<sheet.title.setup><rules.colon> {x}",
    "sheet.table.secret": "<sheet.tracks.secret><rules.colon> {x}",
    "sheet.table.limits": "{x}. <sheet.tracks.limits>",
    "sheet.table.floor": "{x}. <sheet.tracks.floor>",
    "sheet.table.ceiling": "{x}. <sheet.tracks.limits>",
    "sheet.picture.setup": "<sheet.title.setup>",
    "sheet.picture.before": "<sheet.zones.name>",
}
"""For each entry that a complete file of the first release lacks, what to say in its place so that
no English is printed. `<key>` stands for another entry of that file."""

_ENTRY = re.compile(r"<([\w.]+)>")
_RETIRED = {
    "rules.it",
    "rules.stock.every",
    "rules.list.first_seat",
    "sheet.start.stock",
    "sheet.start.own",
    "sheet.start.each",
}
"""Keys that a file of words may have, and that nothing reads."""
_MAY_LACK_AN_ENDING = (
    "plurals", "singulars", "after_pronoun", "second_person", "orders", "denied_verbs",
    "other_amounts", "infinitives",
)  # fmt: skip
_CODE = re.compile(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{2}|\d{3}))?(?:\.[\w-]+)?")
LAST_WORD = re.compile(r"(?<![\w-])(\w+) $")
FIRST_WORD = re.compile(r"(\w+)( |$)")


def normal_code(code: str) -> str:
    """`fr-CA` for `fr_CA`, `FR-ca` or `fr_CA.UTF-8`."""
    found = _CODE.fullmatch(code)
    if found is None:
        raise WrongCall(Message("translating.bad-code", typed=code))
    return found[1].lower() + (f"-{found[2].upper()}" if found[2] else "")


class Language:
    """`grammar` is the file's table of that name; `words` has all others, by dotted key.

    `borrowed` has the keys whose words are English because the language's own files lack them.
    """

    def __init__(
        self,
        code: str,
        grammar: dict[str, Any],
        words: dict[str, str],
        borrowed: Set[str] = frozenset(),
    ) -> None:
        self.code = code
        self.grammar = grammar
        self.words = words
        self.borrowed = borrowed

    def has(self, key: str) -> bool:
        """Whether it has words of its own for `key`. If not, a plainer sentence may serve."""
        return key not in self.borrowed

    @cached_property
    def _category(self) -> Callable[[int], str]:
        from rulewright.compiler.wording.plural_rules import plural_rule

        return plural_rule(self.code)

    def form(self, number: int) -> int:
        """Which of the language's plural forms goes with `number`, from 0 for the singular."""
        forms: list[str] = self.grammar["plural_forms"]
        category = self._category(abs(number))
        return forms.index(category) if category in forms else len(forms) - 1

    def article(self, title: str) -> dict[str, Any] | None:
        """The entry of the article that `title` begins with."""
        start = title.lower().replace("’", "'")
        return next((a for a in self.grammar["articles"] if start.startswith(a["word"])), None)

    def plural(self, noun: str) -> str | None:
        """The regular plural, or none where it would be a guess."""
        if regular := rewritten(noun, self.grammar["plurals"]):
            return regular
        # In "carte trésor", the second word is a noun too, and only the first takes the plural.
        pair = re.fullmatch(self.grammar["apposition"], noun)
        head = pair and (self.gender(pair[2]) or pair[2].istitle()) and self.plural(pair[1])
        return f"{head} {pair[2]}" if pair and head else None

    def singular(self, title: str) -> str | None:
        """The singular of a title such as "Victory points", or none if it is not a plural."""
        article = self.article(title)
        return rewritten(title[len(article["word"]) if article else 0 :], self.grammar["singulars"])

    def after_pronoun(self, words: str) -> str | None:
        """`words`, which begin with a verb, as they read after "they"; none if that is unsure."""
        return rewritten(words, self.grammar["after_pronoun"])

    def gender(self, title: str) -> str | None:
        """That of a well-known noun, or of one whose ending leaves no doubt."""
        noun = re.split(r"[ ']", title.lower(), maxsplit=1)[0]
        known: dict[str, str] = self.grammar["known_genders"]
        return next(
            (gender for gender, nouns in known.items() if re.fullmatch(nouns, noun, re.X)), None
        )

    def elides(self, text: str) -> bool:
        return re.match(self.grammar["vowel"], text, re.IGNORECASE) is not None

    def join(self, left: Sequence[Run], right: Sequence[Run]) -> list[Run]:
        """Both in a row, with elision and contraction made where they meet."""
        if not left or not right or isinstance(left[-1], Icon) or isinstance(right[0], Icon):
            return [*left, *right]
        before = plain(left[-1:])
        last = before.endswith(" ") and LAST_WORD.search(before, max(0, len(before) - 24))
        if not last or last[1].lower() not in self._fusing:
            return [*left, *right]
        after = plain(right[:1])
        first = FIRST_WORD.match(after)
        fused = first and self.grammar["contractions"].get(f"{last[1].lower()} {first[1]}")
        if first and fused:
            after = after[first.end() :]
        elif not (self.elides(after) and (fused := self.grammar["elisions"].get(last[1].lower()))):
            return [*left, *right]
        before = before[: last.start()] + (fused.capitalize() if last[1][0].isupper() else fused)
        ends = edited(left[-1], lambda _: before), edited(right[0], lambda _: after)
        return [*left[:-1], *ends, *right[1:]]

    @cached_property
    def _fusing(self) -> set[str]:
        """The words that may elide, or contract with the next."""
        pairs = self.grammar["contractions"]
        return {*self.grammar["elisions"], *(pair.partition(" ")[0] for pair in pairs)}

    def spaced(self, runs: Sequence[Run]) -> Runs:
        """With the spaces that the language puts around punctuation."""
        return tuple([edited(run, self._space) for run in merged(runs)])

    @cached_property
    def _space(self) -> Callable[[str], str]:
        return partial(_spaced, tuple(map(tuple, self.grammar["spacing"])))


@lru_cache(maxsize=8192)
def _spaced(rules: tuple[tuple[str, ...], ...], text: str) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def rewritten(text: str, rules: list[list[str]]) -> str | None:
    """`text` as the first rule whose pattern matches changes it; none if that has no ending."""
    return _rewritten(text, tuple(map(tuple, rules)))


@lru_cache(maxsize=4096)
def _rewritten(text: str, rules: tuple[tuple[str, ...], ...]) -> str | None:
    for pattern, *ending in rules:
        if re.search(pattern, text, re.IGNORECASE):
            return re.sub(pattern, ending[0], text, count=1, flags=re.I) if ending else None
    return None


def load(code: str, folder: Path | None = None) -> Language:
    """The words of `code`. Those in `folder` add to the bundled ones, and a region's to its
    language's. A word that none of them gives is English."""
    code = normal_code(code)
    names = dict.fromkeys([code.partition("-")[0], code])
    places = [
        own_file(place, f"{name}.toml") for name in names for place in (BUNDLED, folder) if place
    ]
    files = list(filter(None, places))
    if not files:
        known = sorted(file.stem for file in BUNDLED.glob("*.toml"))
        raise WrongCall(Message("translating.no-words", language=code, names=known))
    english = _bundled(BUNDLED / "en.toml")
    grammar, words = dict(english[0]), dict(english[1])
    own: dict[str, str] = {}
    for file in files:
        more = _bundled(file) if file.parent == BUNDLED else _checked(file, *_read(file))
        grammar |= more[0]
        words |= more[1]
        own |= more[1]
    words |= _stand_ins(own)
    return Language(code, grammar, words, words.keys() - own.keys())


def lexicon_of(code: str, folder: Path) -> dict[str, str]:
    """The entries of `load` that are under `[lexicon]`, which are all that a quick check reads."""
    bundled = BUNDLED / f"{normal_code(code)}.toml"
    if folder.exists() or "-" in bundled.stem or not bundled.is_file():
        return load(code, folder).words
    return _bundled_lexicon(BUNDLED / "en.toml") | _bundled_lexicon(bundled)


@cache
def _bundled_lexicon(file: Path) -> dict[str, str]:
    """Parsing the whole file would take twenty times as long."""
    table = file.read_text("utf-8").partition("\n[lexicon]\n")[2].partition("\n[")[0]
    return dict(_flattened(tomllib.loads(table), "lexicon."))


def _stand_ins(own: Mapping[str, str]) -> dict[str, str]:
    """The entries that a language lacks, and that can be put together from those that it has."""
    return {
        key: _ENTRY.sub(lambda found: own[found[1]], pattern)
        for key, pattern in _STAND_INS.items()
        if key not in own and all(part in own for part in _ENTRY.findall(pattern))
    }


def own_file(folder: Path, name: str) -> Path | None:
    """The file of that name, if there is one. It may not be a link out of the game's folder."""
    file = folder / name
    if not file.is_file():
        return None
    if not file.resolve().is_relative_to(folder.parent.resolve()):
        raise WrongCall(Message("translating.link-outside", file=file))
    return file


def _checked(
    file: Path, grammar: dict[str, Any], words: dict[str, str]
) -> tuple[dict[str, Any], dict[str, str]]:
    """Tries each rule of a designer's own file, so that a slip in it is told here and not later."""
    english = _bundled(BUNDLED / "en.toml")
    if not isinstance(grammar, dict):
        raise WrongCall(Message("translating.grammar-not-table", file=file))
    for key, value in grammar.items():
        if key not in english[0] or type(value) is not type(english[0][key]):
            raise WrongCall(Message("translating.bad-grammar-entry", file=file, name=key))
        try:
            _try(key, value)
        except (re.error, TypeError, ValueError, LookupError, AttributeError) as error:
            raise WrongCall(
                Message("translating.unusable-entry", file=file, name=key, reason=reason_of(error))
            ) from error
    words = {key: entry for key, entry in words.items() if key not in _RETIRED}
    for key in sorted(words.keys() - english[1].keys()):
        near = did_you_mean(key, english[1])
        problem = Message("translating.no-entry", file=file, name=key)
        raise WrongCall(
            Message("common.with-hint", problem=problem, hint=near) if near else problem
        )
    french = _bundled(BUNDLED / "fr.toml")[1]
    for key, entry in words.items():
        known = _holes(english[1][key]) | _holes(french.get(key, ""))
        for name in sorted(_holes(entry) - known):
            holes = [f"{{{hole}}}" for hole in sorted(known)] or Message("translating.none")
            raise WrongCall(
                Message("translating.entry-lacks-hole", file=file, name=key, hole=name, holes=holes)
            )
    # An entry that is left empty is not done yet, unless a language can do without it.
    return grammar, {key: entry for key, entry in words.items() if entry or not french.get(key)}


def _holes(entry: str) -> set[str]:
    return set(parse(entry)[1])


def _try(key: str, value: Any) -> None:
    if isinstance(value, str):
        groups = re.compile(value).groups
        if key in ("adjective", "object_place") and not groups:
            raise ValueError(Message("translating.adjective-group"))
        if key == "apposition":
            re.sub(value, r"\2", "")
    elif isinstance(value, dict):
        for entry in value.values():
            re.compile(entry, re.X) if key == "known_genders" else entry.lower()
    elif key in ("plural_forms", "genders"):
        if not "".join(value) and key == "plural_forms":
            raise ValueError(Message("translating.no-plural-form"))
    elif key == "articles":
        "".join(article["word"] for article in value)
    elif isinstance(value, list):
        for pattern, *ending in value:
            (replacement,) = ending or ([""] if key in _MAY_LACK_AN_ENDING else [])
            re.sub(pattern, replacement, "")


@cache
def _bundled(file: Path) -> tuple[dict[str, Any], dict[str, str]]:
    return _read(file)


def _read(file: Path) -> tuple[dict[str, Any], dict[str, str]]:
    try:
        tables = tomllib.loads(decode(read_bytes(file)))
    except (Unreadable, tomllib.TOMLDecodeError, RecursionError) as error:
        raise WrongCall(
            Message("translating.cannot-read", file=file, reason=reason_of(error))
        ) from error
    if tables.pop("format", FORMAT) != FORMAT:
        raise WrongCall(Message("translating.other-format", file=file, version=FORMAT))
    return tables.pop("grammar", {}), dict(_flattened(tables))


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, str(value)
