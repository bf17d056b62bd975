"""Turning what is said of a player into what is said to them: "the player draws" into "draw".

While a rule is worded, the player whom it speaks to is named by the character `YOU`. The patterns
in the language's `grammar` then make the words around that character agree with it. Where they
cannot be sure to, `NeedsThirdPerson` is raised, and the whole rule is worded in the third person.
"""

import re
from collections.abc import Callable, Collection
from functools import partial

from rulewright.compiler.wording.language import Language, rewritten
from rulewright.compiler.wording.placeholders import Parts
from rulewright.compiler.wording.rich_text import Runs, edited, merged, plain
from rulewright.dsl.program.text import Slot

YOU = "\ue001"


class NeedsThirdPerson(Exception):
    """A sentence cannot safely be put in the second person."""


def resolved(language: Language, runs: Runs) -> Runs:
    """`runs` with "you" or "your" for each `YOU`. Alone, it waits for a sentence to stand in."""
    if runs == (YOU,) or YOU not in plain(runs):
        return runs
    said: Runs = ()
    for run in runs:
        if YOU in plain([run]):
            run = edited(run, partial(_resolved, language, plain(said)))
        said = (*said, run)
    return merged(said)


def _resolved(language: Language, earlier: str, text: str) -> str:
    grammar, you = language.grammar, language.words["rules.you"]
    for pattern, replacement in grammar["yours"]:
        text = re.sub(pattern, replacement, text)
    while YOU in text:
        before, _, after = text.partition(YOU)
        compound = after.startswith((language.words["names.and"], language.words["names.or"]))
        if re.search(grammar["before_subject"], earlier + before) and re.match(r" \w", after):
            after = after if compound else " " + _conjugated(language, after[1:])
        elif not re.search(grammar["before_object"], earlier + before):
            raise NeedsThirdPerson
        text = before + you + after
    return text


def _conjugated(language: Language, words: str) -> str:
    """`words` begin with a verb in the third person, or with what may stand before one."""
    start = ""
    for pattern, replacement in language.grammar["before_verb"]:
        if found := re.match(pattern, words):
            start, words = replacement, words[found.end() :]
            break
    verb = re.match(r"\w*", words)
    second = verb and rewritten(verb[0], language.grammar["second_person"])
    if not verb or not second:
        raise NeedsThirdPerson
    return start + second + words[verb.end() :]


def adapted(
    language: Language, parts: Parts, is_thing: Callable[[Slot], bool], owned: Collection[str]
) -> Parts:
    """A designer's wording whose subject is `YOU`, with "your" for the subject's "their".

    A possessive is the subject's if nothing else has been named before it, or if its noun is one
    of the `owned` things that every player has, such as a hand.
    """
    grammar, changed, alone = language.grammar, list(parts), True
    for place, part in enumerate(parts[1:], 1):
        if isinstance(part, Slot):
            alone = alone and not is_thing(part)
            continue
        words = re.split(r"(\w+)", part)
        for at, word in enumerate(words):
            noun = "".join(words[at + 2 :]).lower()
            if word in grammar["possessives"] and (alone or noun.startswith(tuple(owned))):
                words[at] = grammar["possessives"][word]
            alone = alone and not language.article("".join(words[at : at + 2]))
        changed[place] = "".join(words)
    return tuple(changed)


def check_no_third_person(language: Language, parts: Parts) -> None:
    """Raises if a wording has a pronoun or a second verb that may be meant for `YOU`."""
    text = "".join(part if isinstance(part, str) else "0" for part in parts)
    if re.search(language.grammar["third_person"], text):
        raise NeedsThirdPerson


def as_order(language: Language, runs: Runs) -> Runs:
    """ "You draw a card" as "draw a card". What one cannot be told to do, as "you win", stays."""
    for pattern, *ending in language.grammar["orders"] if language.has("rules.you") else ():
        if re.match(pattern, plain(runs)):
            if not ending:
                break
            return merged((edited(runs[0], partial(re.sub, pattern, ending[0])), *runs[1:]))
    return runs


def as_statement(language: Language, runs: Runs) -> Runs:
    """ "Move the marker" as "you move the marker", which can follow "whenever"."""
    for pattern, replacement in language.grammar["statements"] if language.has("rules.you") else ():
        if runs and re.match(pattern, plain(runs)):
            return merged((edited(runs[0], partial(re.sub, pattern, replacement)), *runs[1:]))
    return runs


def as_infinitive(language: Language, order: Runs) -> Runs:
    """An order as it reads after "you may"; nothing if the language does not know its verb."""
    verb = order and re.match(r"\w+(?= |$)", plain(order[:1]))
    if not (verb and language.has("rules.you_may")):
        return ()
    infinitive = rewritten(verb[0], language.grammar["infinitives"])
    return (
        (edited(order[0], lambda text: infinitive + text[verb.end() :]), *order[1:])
        if infinitive
        else ()
    )


def about_to(language: Language, said: Runs) -> Runs:
    """ "You draw a card" as "you are about to draw a card"; nothing for any other subject."""
    order = as_order(language, said)
    deed = as_infinitive(language, order) if order != said else ()
    return deed and merged(language.join([language.words["rules.about_to"] + " "], deed))
