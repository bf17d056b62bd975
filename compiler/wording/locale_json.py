"""Names, texts and a language as JSON, for `interpolation.js` to word sentences in a browser."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from attrs import asdict

from rulewright.compiler.wording.interpolation import SENTENCE_ENDS, gendered_ending
from rulewright.compiler.wording.js_regex import js_pattern, js_replacement
from rulewright.compiler.wording.language import FIRST_WORD, LAST_WORD, Language
from rulewright.compiler.wording.localizer import Localizer, Value
from rulewright.compiler.wording.placeholders import Parts, parse
from rulewright.compiler.wording.plural_rules import plural_rule_json
from rulewright.compiler.wording.rich_text import (
    KEEPS_ITS_CASE,
    TAKES_A_STOP,
    Icon,
    Runs,
    merged,
    plain,
)
from rulewright.dsl.program.text import Text

IconKey = Callable[[Path], str]
"""What the page calls an icon's file."""

_GRAMMAR = ("plural_forms", "elisions", "contractions")
_PATTERNS = {
    "keepsItsCase": KEEPS_ITS_CASE,
    "sentenceEnds": SENTENCE_ENDS,
    "takesAStop": TAKES_A_STOP,
    "lastWord": LAST_WORD,
    "firstWord": FIRST_WORD,
}


def runs_json(runs: Runs, icon_key: IconKey) -> list[Any]:
    return [
        {"icon": icon_key(run.file), "label": run.label} if isinstance(run, Icon) else run
        for run in merged(run if isinstance(run, Icon) else plain([run]) for run in runs)
    ]


def name_json(localizer: Localizer, value: Value, icon_key: IconKey) -> dict[str, Any]:
    return {
        form: runs_json(said, icon_key) if isinstance(said, tuple) else said
        for form, said in asdict(localizer.name(value), recurse=False).items()
    }


def parts_json(localizer: Localizer, text: Text) -> list[Any]:
    return _parts(localizer.language, localizer.version(text).parts, None)


def language_json(localizer: Localizer, *tables: str) -> dict[str, Any]:
    """The grammar, and the entries of these tables of the file of words."""
    wanted = tuple(f"{table}." for table in ("names", *tables))
    language = localizer.language
    return {
        "code": language.code,
        "grammar": {
            **{key: language.grammar[key] for key in _GRAMMAR},
            "plural_rule": plural_rule_json(language.code),
            "vowel": js_pattern(language.grammar["vowel"], re.IGNORECASE),
            "spacing": [
                [js_pattern(pattern), js_replacement(pattern, replacement)]
                for pattern, replacement in language.grammar["spacing"]
            ],
        },
        "patterns": {name: js_pattern(each.pattern) for name, each in _PATTERNS.items()},
        "words": {
            key: _parts(language, *parse(words))
            for key, words in language.words.items()
            if key.startswith(wanted)
        },
    }


def _parts(language: Language, parts: Parts, names: Sequence[str] | None) -> list[Any]:
    """With `names`, a slot says which of them it takes, and not which place."""

    def key(place: int | None) -> int | str | None:
        return place if names is None or place is None else names[place]

    return [
        part
        if isinstance(part, str)
        else {
            "value": key(part.value),
            "form": part.form,
            "unit": key(part.unit),
            "endings": _endings(language, part.endings) if part.endings else None,
        }
        for part in parts
    ]


def _endings(language: Language, endings: tuple[str, ...]) -> dict[str, Any]:
    """The ending for each plural form of a number, and for each gender of one thing and of many."""
    genders = language.grammar["genders"]
    return {
        "counted": endings,
        "gendered": [
            {gender: gendered_ending(genders, gender, many, endings) for gender in ("", *genders)}
            for many in (False, True)
            if genders
        ],
    }
