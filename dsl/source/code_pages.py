"""Guessing the code page of a file that has one byte for each character.

Nothing in such a file names its code page, so each is tried, and the reading that looks most like
a language wins. A rules file is nearly all ASCII and may have a single accent, which is too little
for detectors that count letters: here each character is judged by its neighbours.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise

from rulewright.dsl.value_classes import frozen

WESTERN = "cp1252"

_WEST = (
    *("àâæçéèêëîïôœùûü", "äöüßé", "áéíóúñüºª", "àáâãçéêíóôõúºª", "àèéìòùºª", "àçèéíïòóúü"),
    *("åæøé", "åäöéšž", "áéíóúýðþæö", "äöüõšž", "áéèëïóöü"),
)
_CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíľňóôšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ")
_CYRILLIC = "абвгдежзийклмнопрстуфхцчшщ"
_ALPHABETS = {
    WESTERN: _WEST,
    "mac_roman": _WEST,
    "cp1250": _CENTRAL,
    "cp1254": ("çğıİöşüâîû",),
    "cp1251": tuple(_CYRILLIC + more for more in ("ёъыьэюя", "ґєіїьюя", "ёіўыьэюя", "ђјљњћџѓѕќ")),
    "cp850": _WEST,
}
"""The languages of each code page, as their letters beyond ASCII. The likeliest page is first."""

NAMES = {
    **{page: f"Windows-{page[2:]}" for page in _ALPHABETS},
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850",
}

_WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*+")
_MOST_WORDS, _LONGEST_WORD = 2_000, 60
_LETTER = r"[^\W\d_¹²³¼½¾ºª]"
_ODD = re.compile(
    rf"(?<={_LETTER})[^\w\s’–—…·«»“”‘\u00ad](?={_LETTER})|(?<={_LETTER})[“”‘«»](?={_LETTER})"
    rf"|[¹¼¾£¥§¢¤±µ¶÷‰†‡](?={_LETTER})|(?<={_LETTER})[¹³¼¾£¥§¢¤±µ¶÷‰†‡¿¡‚„•]"
    r"|[‰†‡][‰‡]|[ºª](?=[^\W\d])|[ˆ˜ƒ¨¯¸˘˙˚˝˛ˇ¬¦‚‹›\u2200-\u25ff]"
    rf"|[€®](?={_LETTER})|(?<!l)·(?={_LETTER})|(?<={_LETTER})[À-ÖØ-Þ](?=[a-z]{{2}})"
    r"|(?<=[A-Za-z])[\u0400-\u04ff]|[\u0400-\u04ff](?=[A-Za-z])|[À-ÖØ-öø-ž]{4}"
)
"""What no language writes: a sign inside a word, or two scripts in one."""

_UNUSUAL_IN_THE_WEST = re.compile(
    r"[ðþýÿ]|[šž](?![aeiouktp])|(?<=[b-df-hj-np-tv-z])[šž]|ž[ktp]|\bß|\b(?!çà)[à-ÿ]{2}\b"
    r"|(?-i:¿(?=[a-z])(?!qu|c[oóu]|d[oó]|por|y\b|no\b))|(?<![sdl])ì|ì\B"
    r"|è(?![b-df-hj-np-tv-zç]{1,3}u?e|s\b)(?<!\bè)(?<!ffè)(?<!cioè)(?<!\btè)"
    r"|(?<![oit])ù|ù\B|(?<![riu])ò|ò\B|ê(?![tmvlnpqsr]|ch)(?<![cv]ê)|(?<![aeiou])ñ|ñ(?![aeiouáéíó])"
    r"|[aeiouy][æø]|[æø][aiou]|\bøe|æ\b|õ(?!e)|ã(?![oe])(?<![çhm]ã)|œ(?![ui])|û(?![trlc])(?<![dro]û)"
    r"|(?<![aeou])ï|(?<![ao])ï\b|i—n\b|[aeiou]–[aeiou]|\w[àå][àå]|[à-ÿ]{3}",
    re.IGNORECASE,
)
"""Letters of Windows-1252 where the Western languages seldom have them, as in `Koèka` for `Kočka`.

They are what the letters of other code pages turn into.
"""
_PLAINLY_WESTERN = re.compile(
    r"(?-i:[à–—…«»€£°½×\xa0]+)|[ck]?m³|[a-z]+(?:n’t|’(?:ll|re|ve))|(?:it|he|(?!par’)\w{3,}(?<!gu))’s"
    r"|(?:[cdjlmnst]|\w*qu)’(?!a[rs]\b|ol\b)[aeiouyhéê][a-zéâîô]+"
    r"|[a-zéç]*(?:[b-df-hj-np-tv-z]i?|qu|gu)(?!(?<=i)ène)è(?:(?:[bcdfgtv][lr]?|[lmnrsz]|ch|gn|gu|qu)e(?:s|nt|ment)?|s)"
    r"|[a-zéç]*ê(?:[tmvl]|ch)(?:r?e|é|er|ez)?s?|où|(?-i:É)[a-zé]+|[a-z]+œu[a-z]+"
    r"|[a-zç]+ão|[a-z]*[aeiou]ñ[aeiou][a-z]*",
    re.IGNORECASE,
)
"""Western words whose bytes spell nothing likely in another code page."""
_UNUSUAL_IN_CZECH = re.compile(r"(?<![vbm])ý(?!\b|ch|m)|\bÝ")
"""Turkish `ı` and `İ`, read as Windows-1250."""


@frozen
class Guess:
    """`doubt` is the offset of the first byte that may have been misread, if any may.

    `is_garbled` says that the text looks like no language even in the best of the code pages.
    """

    code_page: str
    doubt: int | None = None
    is_garbled: bool = False


@lru_cache(8)
def guess(data: bytes) -> Guess:
    """Only Windows-1252 is taken without doubt: if all of it reads as Western text, and each
    code page that reads it otherwise makes more faults.
    """
    words: dict[bytes, int] = {}
    for found in _WORD.finditer(data):
        words.setdefault(found[0][:_LONGEST_WORD], found.start())
        if len(words) == _MOST_WORDS:
            break
    western = {word: word.decode(WESTERN, "replace") for word in words}
    unsure = [word for word in words if not _is_plain(western[word])]
    doubted = [word for word in unsure if _is_doubtful(western[word])] or _contested(unsure, words)
    if not doubted:
        return Guess(WESTERN)
    readings = {page: b" ".join(words).decode(page, "replace") for page in _ALPHABETS}
    faults = {page: _faults(text, page) for page, text in readings.items()}
    best = min(faults, key=lambda page: faults[page] + _unusual(readings[page], page))
    is_garbled = "\ufffd" in readings[best] or faults[best] > len(words)
    return Guess(best, words[doubted[0]], is_garbled)


def _contested(unsure: list[bytes], words: Collection[bytes]) -> list[bytes]:
    """Those of the unsure words that read otherwise in a code page that suits all as well."""
    pages = (page for page in _ALPHABETS if page != "cp850")  # Its letters never pass for Western.
    faults = {page: _faults(b" ".join(words).decode(page, "replace"), page) for page in pages}
    rivals = [page for page in faults if faults[page] <= faults[WESTERN]]
    return [word for word in unsure if len({word.decode(p, "replace") for p in rivals}) > 1]


def _is_plain(word: str) -> bool:
    return bool(_PLAINLY_WESTERN.fullmatch(word)) and not _late_capitals(word)


def _is_doubtful(word: str) -> bool:
    is_unusual = re.search("[\ufffdšžŠŽ]", word) or _UNUSUAL_IN_THE_WEST.search(word)
    return bool(is_unusual or _oddities(word))


def _oddities(text: str) -> int:
    return _late_capitals(text) + len(_ODD.findall(text))


def _late_capitals(text: str) -> int:
    return sum(a.islower() and b.isupper() and not (a + b).isascii() for a, b in pairwise(text))


def _faults(text: str, page: str) -> int:
    """Its oddities, and its letters that the nearest of the page's languages does not have."""
    letters = [c if c == "İ" else c.lower() for c in text if c.isalpha() and not c.isascii()]
    foreign = min(sum(c not in alphabet for c in letters) for alphabet in _ALPHABETS[page])
    return 1000 * text.count("\ufffd") + 2 * _oddities(text) + foreign


def _unusual(text: str, page: str) -> float:
    """Letters in unlikely places. Each counts for less than a fault, to settle a tie."""
    if page == "cp1250":
        return len(_UNUSUAL_IN_CZECH.findall(text)) / 2
    return len(_UNUSUAL_IN_THE_WEST.findall(text)) / 2 if _ALPHABETS[page] is _WEST else 0
