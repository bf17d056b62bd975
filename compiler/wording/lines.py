"""Lines of a rule, and how short ones are run together into a sentence."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile

from attrs import field

from rulewright.compiler.wording import second_person
from rulewright.compiler.wording.interpolation import fixed, listed
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import (
    Runs,
    Styled,
    capitalised,
    merged,
    plain,
    without_start,
)
from rulewright.compiler.wording.scope import Scope
from rulewright.dsl.value_classes import evolve, frozen

_LONGEST_SENTENCE = 200
_LONGEST_PARAGRAPH = 280
_LONGEST_AFTERTHOUGHT = 32
_MOST_SENTENCES = 3
_LONGEST_AMOUNT = 5
"""In words, with its verb: a longer one may end in something that is not the verb's object."""
_STOPPED = re.compile(r"[.!?…:]\W*$")


@frozen
class Line:
    """A sentence, and the lines under it: steps in order or, if they are `options`, a choice.

    A line that `continues` the one before, as "Otherwise" does, takes no number of its own.
    A `closed` line cannot become part of a longer sentence. One that `governs` has a colon, as in
    "Do this twice: …", so that a sentence put after it would seem to be governed too.
    A closed line that `follows_a_comma` can still stand after a lead such as "if it is night".
    `subject` is its first words, where those are known to be the whole subject of its verb.
    """

    runs: Runs
    children: tuple[Line, ...] = ()
    options: bool = False
    continues: bool = False
    closed: bool = False
    governs: bool = field(default=False, eq=False)
    follows_a_comma: bool = field(default=False, eq=False)
    subject: str = field(default="", eq=False)

    @property
    def predicate(self) -> Runs | None:
        """What follows its subject."""
        return without_start(self.runs, f"{self.subject} ") if self.subject else None


def as_one(scope: Scope, lines: Sequence[Line]) -> Line | None:
    """One or two plain lines as "this, then that"; or none, if they need a list."""
    if not 0 < len(lines) <= 2 or any(line.children or line.closed for line in lines):
        return None
    if len(lines) == 1:
        return lines[0]
    first, second = lines
    if shared := _subject_shared(scope, first, second):
        return shared
    if both := _verb_shared(scope, first, second):
        return both
    if purpose := _paid_to_gain(scope, first, second):
        return purpose
    doing = plain(scope.say("step.doing", x=""))
    if plain(first.runs).startswith(doing) and (title := without_start(second.runs, doing)):
        return Line(scope.say("then", first=fixed(first.runs), second=fixed(title)))
    verb = re.match(scope.localizer.language.grammar["said_once"], plain(first.runs))
    more = without_start(second.runs, verb[0]) if verb and scope.can_say("and_it") else None
    joints = (scope.localizer.say(f"names.{word}") for word in ("and", "comma"))
    if more and not any(joint in plain(more) for joint in joints):
        return Line(scope.say("then", first=fixed(first.runs), second=fixed(more)))
    if is_order(scope, second):
        key = "then" if is_order(scope, first) or _is_about_you(scope, first) else None
    else:
        key = "and_then" if len(plain(second.runs)) <= _LONGEST_AFTERTHOUGHT else None
    return Line(scope.say(key, first=fixed(first.runs), second=fixed(second.runs))) if key else None


def with_subjects_shared(scope: Scope, lines: Sequence[Line]) -> list[Line]:
    """Where two plain lines in a row have one subject, or are short orders, they are a sentence."""

    def paired(lines: Sequence[Line], join: Callable[[Line, Line], Line | None]) -> list[Line]:
        result: list[Line] = []
        for line in lines:
            both = join(result[-1], line) if result else None
            result[-1:] = [both] if both else [*result[-1:], line]
        return result

    def one_verb(last: Line, line: Line) -> Line | None:
        return _verb_shared(scope, last, line) if as_one(scope, (last, line)) else None

    def in_a_row(last: Line, line: Line) -> Line | None:
        both = as_one(scope, (last, line))
        is_wanted = both and (both.subject or _are_short_orders(scope, last, line))
        return evolve(both, closed=True) if both and is_wanted else None

    return paired(paired(lines, one_verb), in_a_row)


def with_deeds_joined(scope: Scope, subject: str, lines: Sequence[Line]) -> list[Line]:
    """ "That player pays, scores and becomes the host", if the first `lines` have that subject."""
    run = list(
        takewhile(
            lambda line: line.subject == subject and not (line.children or line.closed), lines
        )
    )
    deeds = [deed for line in run[:_MOST_SENTENCES] if (deed := line.predicate)]
    if (
        len(deeds) < 2
        or len(deeds) < len(run[:_MOST_SENTENCES])
        or any("," in plain(deed) for deed in deeds)
    ):
        return list(lines)
    said = merged((subject, " ", *listed(scope.localizer.language, deeds)))
    return [Line(said, subject=subject), *lines[len(deeds) :]]


def _are_short_orders(scope: Scope, *lines: Line) -> bool:
    return all(is_order(scope, line) and "," not in plain(line.runs) for line in lines)


def _subject_shared(scope: Scope, first: Line, second: Line) -> Line | None:
    rest = second.predicate
    if not (rest and first.predicate and first.subject == second.subject):
        return None
    # "Resolves a dive, then the sale": the verb that leads to a phase is said once.
    for key in ("phase.by", "step.by"):
        verb = plain(scope.say(key, who="", x="")).lstrip()
        if plain(first.predicate).startswith(verb) and _is_a_link(
            shorter := without_start(rest, verb)
        ):
            rest = shorter or rest
    runs = scope.say("then", first=fixed(first.runs), second=fixed(rest))
    return Line(runs, subject=first.subject)


def _paid_to_gain(scope: Scope, first: Line, second: Line) -> Line | None:
    """ "Pay 3 coins to gain 1 net"."""
    language, verbs = scope.localizer.language, scope.localizer.language.grammar["trade"]
    is_trade = re.fullmatch(verbs, f"{plain(first.runs)}\n{plain(second.runs)}") and scope.can_say(
        "in_order_to"
    )
    gain = second_person.as_infinitive(language, second.runs) if is_trade else ()
    return (
        Line(scope.say("in_order_to", first=fixed(first.runs), second=fixed(gain)))
        if gain
        else None
    )


def _is_a_link(runs: Runs | None) -> bool:
    return bool(runs) and all(isinstance(run, Styled) for run in runs or ())


def _verb_shared(scope: Scope, first: Line, second: Line) -> Line | None:
    """ "Gain 2 coins and 1 card", for two orders that differ only in what they count."""
    pattern = rf"(\w+ )(\d+|{scope.localizer.language.grammar['its']}) [^,]*$"
    verbs = [re.match(pattern, plain(line.runs)) for line in (first, second)]
    if not (verbs[0] and verbs[1] and verbs[0][1] == verbs[1][1] and scope.can_say("and_it")):
        return None
    short = all(len(plain(line.runs).split()) <= _LONGEST_AMOUNT for line in (first, second))
    short = short and scope.localizer.say("names.and") not in plain(first.runs)
    if short and is_order(scope, first) and (rest := without_start(second.runs, verbs[0][1])):
        return Line(scope.say("and_it", first=fixed(first.runs), second=fixed(rest)))
    return None


def is_order(scope: Scope, line: Line) -> bool:
    """Whether it begins with its verb, and not with a subject."""
    words, language = plain(line.runs), scope.localizer.language
    stated = language.article(words) or re.match(language.grammar["subjects"], words)
    return words[:1].islower() and not (line.subject or stated)


def _is_about_you(scope: Scope, line: Line) -> bool:
    return plain(line.runs).startswith(scope.localizer.language.words["rules.you"] + " ")


def paragraph(lines: Sequence[Line]) -> Runs | None:
    """A few short lines as sentences in a row; or none, if they need a list."""
    if not 0 < len(lines) <= _MOST_SENTENCES or any(line.children for line in lines):
        return None
    if any(line.governs for line in lines[:-1]):
        return None
    said = lines[0].runs
    for line in lines[1:]:
        stop = "" if _STOPPED.search(plain(said)[-4:]) else "."
        said = merged((*said, stop, " ", *capitalised(line.runs)))
    return said if len(plain(said)) <= _LONGEST_PARAGRAPH else None


def led(scope: Scope, lead: Runs, body: Sequence[Line]) -> list[Line]:
    """`lead`, such as "if the pot is empty", with its body in the same sentence or under it."""
    if not body:
        return []
    one = as_one(scope, body)
    if one and (len(body) == 1 or len(plain(lead)) + len(plain(one.runs)) <= _LONGEST_SENTENCE):
        return [Line(scope.say("led", lead=fixed(lead), x=fixed(one.runs)), closed=True)]
    if len(body) == 1 and (body[0].follows_a_comma or (body[0].children and not body[0].closed)):
        runs = scope.say("led", lead=fixed(lead), x=fixed(body[0].runs))
        # What follows a second sentence would seem to be part of that one.
        governs = body[0].governs or ". " in plain(runs)
        return [
            evolve(
                body[0], runs=runs, closed=True, governs=governs, follows_a_comma=False, subject=""
            )
        ]
    if len(body) == 1 and (body[0].governs or ". " in plain(body[0].runs)):
        return [Line(lead, tuple(body), closed=True)]
    return [under(scope, lead, body)]


def under(scope: Scope, lead: Runs, body: Sequence[Line]) -> Line:
    """`lead` and a colon. A lone line follows it, since that makes no list."""
    if len(body) == 1 and not body[0].children:
        runs = scope.say("option.headed", label=fixed(lead), x=fixed(body[0].runs))
        return Line(runs, closed=True, governs=True)
    return Line(lead, tuple(body), closed=True)


def finished(localizer: Localizer, lines: Iterable[Line]) -> tuple[Line, ...]:
    """With capitals, closing punctuation and the language's spacing."""
    return tuple(
        evolve(
            line,
            runs=sentence(localizer, line.runs, ":" if line.children else "."),
            children=finished(localizer, line.children),
        )
        for line in lines
    )


def sentence(localizer: Localizer, runs: Runs, stop: str = ".") -> Runs:
    return localizer.language.spaced(capitalised(stopped(localizer, runs, stop)))


def stopped(localizer: Localizer, runs: Runs, stop: str = ".") -> Runs:
    if runs and not _STOPPED.search(plain(runs)[-4:]):
        return (*runs, localizer.language.words["rules.colon"] if stop == ":" else stop)
    return runs


def indented(lines: Iterable[Line], depth: int = 0) -> Iterator[str]:
    """Each line as plain text, with its children two spaces further in."""
    for line in lines:
        yield "  " * depth + plain(line.runs)
        yield from indented(line.children, depth + 1)
