"""Filling the slots of a text with names. The web page does the same, from the same data."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import assert_never, cast

from rulewright.compiler.wording.language import Language
from rulewright.compiler.wording.placeholders import Parts, parse
from rulewright.compiler.wording.rich_text import (
    Icon,
    Run,
    Runs,
    capitalised,
    edited,
    merged,
    plain,
)
from rulewright.dsl.program.text import Slot
from rulewright.dsl.value_classes import evolve, frozen

SENTENCE_ENDS = re.compile(r"(?:[.!?]\s+|\n)$")


@frozen(kw_only=True)
class Name:
    """All the ways in which one value reads inside a sentence.

    `one` and `many` follow a number; with no `many` the plural is not known.
    `form` is the plural form that words agree with, from 0 for the singular.
    """

    plain: Runs
    the: Runs
    a: Runs
    one: Runs
    many: Runs | None = None
    icon: Runs
    reference: Runs
    letter: Runs
    gender: str | None = None
    form: int = 0
    numeric: bool = False


@lru_cache(maxsize=4096)
def fixed(runs: Runs, *, gender: str | None = None, form: int = 0, numeric: bool = False) -> Name:
    """A name that reads the same in every slot."""
    forms = dict.fromkeys(("plain", "the", "a", "one", "icon", "reference", "letter"), runs)
    return Name(**forms, gender=gender, form=form, numeric=numeric)


def fill(language: Language, parts: Parts, names: Sequence[Name]) -> Runs:
    """The runs are not spaced yet, and begin as they would inside a sentence."""
    runs: list[Run] = []
    no_icon = False
    for place, part in enumerate(parts):
        if isinstance(part, str):
            more: Runs = () if no_icon else (part,)
        else:
            more = _slot(language, part, names)
            if part.form == "icon":
                more = _icon(more, parts, place, names)
                if not more and _follows_its_name(parts, place, names):
                    runs = list(merged((*runs[:-1], edited(runs[-1], str.rstrip))))
                    continue
            if runs and isinstance(runs[-1], str) and SENTENCE_ENDS.search(runs[-1][-4:]):
                more = capitalised(more)
        no_icon = isinstance(part, Slot) and part.form == "icon" and not more
        runs = list(merged(language.join(runs, more)))
    return tuple(runs)


def phrase(language: Language, key: str, **names: Name) -> Runs:
    """An entry of the file of words, filled in. A hole with no such name stays as written."""
    parts, wanted = parse(language.words[key])
    return fill(language, parts, [names.get(name) or fixed((f"{{{name}}}",)) for name in wanted])


def listed(language: Language, items: Sequence[Runs], word: str = "and") -> Runs:
    """`a, b and c`, with that `word` before the last; or a `comma` or `semicolon` throughout."""
    runs: list[Run] = []
    for place, item in enumerate(items):
        if place:
            last = place == len(items) - 1 or word in ("comma", "semicolon")
            runs.append(language.words[f"names.{word if last else 'comma'}"])
        runs += item
    return merged(runs)


def together(language: Language, names: Sequence[Name], word: str = "and") -> Name:
    """The name of a list."""
    if len(names) < 2:
        return names[0] if names else fixed((language.words["names.nothing"],))

    def each(form: str) -> Runs:
        return listed(language, [getattr(name, form) for name in names], word)

    pictured = word == "and" and all(isinstance(run, Icon) for n in names for run in n.icon)
    genders = {name.gender for name in names}
    mixed = "masculine" if "masculine" in genders else None
    return Name(
        plain=each("plain"),
        the=each("the"),
        a=each("a"),
        one=each("one"),
        icon=tuple(run for name in names for run in name.icon) if pictured else each("icon"),
        reference=each("reference"),
        letter=each("letter"),
        gender=genders.pop() if len(genders) == 1 else mixed,
        form=len(language.grammar["plural_forms"]) - 1 if word == "and" else 0,
    )


def _slot(language: Language, slot: Slot, names: Sequence[Name]) -> Runs:
    name = names[slot.value]
    match slot.form:
        case "plain" | "the" | "a" | "icon" | "reference" | "letter":
            return cast(Runs, getattr(name, slot.form))
        case "amount":
            assert slot.unit is not None
            return _amount(language, name, names[slot.unit])
        case "agreement":
            return (_agreed(language, name, slot.endings),)
        case _:
            assert_never(slot.form)


def _icon(said: Runs, parts: Parts, place: int, names: Sequence[Name]) -> Runs:
    """Beside its own name an icon needs no label. After a number, its label agrees with it."""
    slot = parts[place]
    assert isinstance(slot, Slot)
    unlabelled = tuple(evolve(run, label="") for run in said if isinstance(run, Icon))
    match parts[place + 1 : place + 3]:
        case (" ", Slot() as after) if names[slot.value] == names[_named(after)]:
            return unlabelled
    if _follows_its_name(parts, place, names):
        return unlabelled
    match parts[max(0, place - 2) : place], said:
        case (Slot() as count, " "), (only,) if names[count.value].numeric:
            name = names[slot.value]
            noun = plain((name.many if names[count.value].form else None) or name.one)
            return (edited(only, lambda _: noun),)
    return said


def _follows_its_name(parts: Parts, place: int, names: Sequence[Name]) -> bool:
    match parts[max(0, place - 2) : place + 1]:
        case (Slot() as before, " ", Slot() as icon) if before.form not in ("icon", "reference"):
            return names[icon.value] == names[_named(before)]
    return False


def _named(slot: Slot) -> int:
    return slot.value if slot.unit is None else slot.unit


def _amount(language: Language, number: Name, unit: Name) -> Runs:
    noun = unit.many if number.form else unit.one
    counted = plain(number.plain).lstrip("-−").replace(" × ", "").isalnum()
    key = "amount" if counted and noun else "times" if counted else "worked_amount"
    return phrase(language, f"names.{key}", n=number, noun=fixed(noun or unit.one))


def _agreed(language: Language, name: Name, endings: tuple[str, ...]) -> str:
    if name.numeric or not language.grammar["genders"]:
        return endings[min(name.form, len(endings) - 1)]
    return gendered_ending(language.grammar["genders"], name.gender, name.form > 0, endings)


def gendered_ending(
    genders: list[str], gender: str | None, many: bool, endings: tuple[str, ...]
) -> str:
    """Of `endings`, which go by gender and then again for the plural, the one that agrees."""
    if many and len(endings) > len(genders):
        endings = endings[len(genders) :]
    if gender in genders:
        return endings[min(genders.index(gender), len(endings) - 1)]
    return _either(endings[0], endings[min(1, len(endings) - 1)])


def _either(first: str, second: str) -> str:
    """`mort(e)`, `mort(e)s` or `il/elle`: right whatever the gender."""
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    start = first[: len(list(shared))]
    end = first[len(start) :]
    if first == second:
        return first
    if start and second.endswith(end) and len(second) > len(first):
        return f"{start}({second[len(start) : len(second) - len(end)]}){end}"
    return f"{first}/{second}"
