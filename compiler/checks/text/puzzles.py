"""Finds answers that paper would give away, and card numbers that a puzzle cannot rely on."""

import re
from collections import Counter
from collections.abc import Iterator

from rulewright.compiler.checks.text.lexicon import words_of
from rulewright.compiler.dataflow.rule_index import Bodies, Body
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.card_numbers import CardNumbers
from rulewright.compiler.wording.placement import Placement, things_named
from rulewright.compiler.wording.printed_parts import is_spelt_out
from rulewright.compiler.wording.typed_backs import number_in, shows_number
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.const_eval import Constants
from rulewright.dsl.program.entities import Sentence, Thing
from rulewright.dsl.program.game import FixedNumber, Program
from rulewright.dsl.program.puzzles import Lead, Puzzle, spelling
from rulewright.dsl.program.types import TEXT
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.resolve.card_numbers import number_differs

_FEWEST_CODES = 5
"""A choice among fewer numbers is taken for a decision, and not for a code."""
_FEWEST_ALIKE = 3
"""A card's number stands out unless so many cards, itself included, have one of its length."""
_NEIGHBOURS = 2000
"""How far on either side of an answer others are tried, to see if they lead to the same card."""


def puzzle_findings(placement: Placement) -> Iterator[Diagnostic]:
    bodies, program = placement.bodies, placement.program
    for body in (body for body in bodies.all if bodies.is_own(body.source.home)):
        yield from _bare_codes(body)
        yield from _answers_on_the_card(placement, body)
    if program.fixed_numbers:
        numbers = CardNumbers(program)
        yield from _clashes(program, numbers)
        for puzzle in program.puzzles.values():
            if puzzle.lead:
                yield from _of_lead(bodies, numbers, puzzle, puzzle.lead)


def _bare_codes(body: Body) -> Iterator[Diagnostic]:
    """A number that is chosen from a wide range, only to be compared with one or two others."""
    options = (part for part in body.parts if isinstance(part, s.Option))
    for local, source in (pick for option in options for pick in option.picks):
        if not isinstance(source, x.Counting):
            continue
        low, high = _fixed(source.low), _fixed(source.high)
        if low is None or high is None or high - low + 1 < _FEWEST_CODES:
            continue
        name = x.LocalValue(local, local.type)
        said = walk(*(part for part in body.parts if isinstance(part, x.Wording)))
        uses = sum(part == name for part in body.parts) - sum(part == name for part in said)
        tests = [
            (step.span, code)
            for step in body.parts
            if isinstance(step, s.If | s.Require)
            for part in walk(step.condition)
            if (code := _code_in(part, name)) is not None
        ]
        if tests and len(tests) == uses and len(tests) * _FEWEST_CODES <= high - low + 1:
            span, code = tests[0]
            problem = Message("puzzles.bare-code", name=local.name, code=code)
            hint = Message("puzzles.make-a-puzzle", code=code)
            yield Diagnostic("bare-code", problem, span, "warning", hint)


def _code_in(part: object, name: x.LocalValue) -> int | None:
    if (
        isinstance(part, x.Compare)
        and part.operator in ("==", "!=")
        and name in (part.left, part.right)
    ):
        return _fixed(part.right if part.left == name else part.left)
    return None


def _fixed(value: x.Expression) -> int | None:
    if isinstance(value, x.SettingValue) and isinstance(value.setting.value, int):
        return value.setting.value
    return value.value if isinstance(value, x.Literal) else None


def _answers_on_the_card(placement: Placement, body: Body) -> Iterator[Diagnostic]:
    """The card that poses a puzzle must not have its answer among its words."""
    program = placement.program
    posed = (part for part in body.parts if isinstance(part, s.Choice))
    for puzzle in (program.puzzles[step.puzzle] for step in posed if step.puzzle):
        if puzzle.form == "choice":
            continue
        cards = dict.fromkeys(map(placement.bearer, body.owners))
        things = [puzzle.thing, *(thing for card in cards for thing in (card, *card.parts))]
        bodies = [body, *(placement.bodies.of[a] for thing in things for a in thing.answers)]
        texts = [sentence.text for thing in things for sentence in _sentences(program, thing)]
        parts = [part for one in bodies for part in _printed_there(placement, one)]
        texts += (part.text for part in parts if isinstance(part, x.Wording))
        named = (thing for part in parts for thing in things_named(program, part))
        texts += (one.title.text for one in named if one.title and _goes_by_title(program, one))
        for version in (version for text in dict.fromkeys(texts) for version in text.versions):
            tokens = re.findall(r"\w+", words_of(version))
            spelt = {
                spelling("".join(tokens[first : first + n]))
                for first in range(len(tokens))
                for n in (1, 2, 3, 4)
            }
            if any(len(answer) > 1 and answer in spelt for answer in puzzle.answers):
                problem = Message("puzzles.on-the-card", name=puzzle.thing.name)
                hint = Message("puzzles.move-to-a-clue")
                yield Diagnostic("answer-shown", problem, version.span, "warning", hint)


def _printed_there(placement: Placement, body: Body) -> Iterator[Part]:
    """The printed parts of a rule, with those of the effects that a card spells out."""
    waiting = [body]
    for one in waiting:
        for part in placement.parts(one):
            yield part
            if (
                isinstance(part, s.Do)
                and body.owners
                and is_spelt_out(placement.program, part.phrase)
            ):
                waiting += {placement.bodies.of[part.phrase]}.difference(waiting)


def _goes_by_title(program: Program, thing: Thing) -> bool:
    """A secret token is printed as its symbol, and a secret ending as its back."""
    unnamed = any(thing.kind.is_a(program.standard[kind]) for kind in ("token", "ending"))
    return not (unnamed and directives.is_secret(program, thing)) and not program.is_knowledge(
        thing
    )


def _sentences(program: Program, thing: Thing) -> Iterator[Sentence]:
    stories = (f.initial(thing.id) for f in thing.kind.all_fields() if f.type == TEXT)
    told = (program.texts[story] for story in stories if isinstance(story, int))
    yield from filter(None, (thing.title, thing.back, *thing.prose, *told))


def _clashes(program: Program, numbers: CardNumbers) -> Iterator[Diagnostic]:
    """A fixed number must be the one typed on the card's back, and no other card's."""
    leads = {p.lead.card: p.thing for p in program.puzzles.values() if p.lead}
    for card, fixed in program.fixed_numbers.items():
        back = numbers.typed_back(card)
        if back and (typed := number_in(back)) not in (None, fixed.number):
            own = FixedNumber(typed or 0, back.versions[0].span)
            if card in leads:
                yield number_differs(leads[card], card, fixed, own).diagnostic
            else:
                problem = Message(
                    "puzzles.back-differs", name=card.name, n=fixed.number, typed=typed
                )
                yield Diagnostic(
                    "card-number", problem, own.span, hint=Message("text.write-reference")
                )
            continue
        for other in numbers.things:
            is_twin = (
                numbers.family(other) is numbers.family(card) and numbers.of(other) == fixed.number
            )
            if is_twin and (other not in program.fixed_numbers or other.id < card.id):
                problem = Message(
                    "puzzles.number-taken", name=card.name, other=other.name, n=fixed.number
                )
                related = (Related(other.span, Message("common.other-is-here")),)
                yield Diagnostic("card-number", problem, fixed.span, related=related)


def _of_lead(
    bodies: Bodies, numbers: CardNumbers, puzzle: Puzzle, lead: Lead
) -> Iterator[Diagnostic]:
    card, name = lead.card, puzzle.thing.name
    if not (shows_number(card.back) or number_in(numbers.typed_back(card))):
        problem = Message("puzzles.no-number-on-back", name=card.name)
        yield Diagnostic("card-number", problem, lead.span, hint=Message("puzzles.number-the-back"))
        return
    if (other := _another_answer(bodies.program, puzzle, lead)) is not None:
        problem = Message("puzzles.leads-there-too", name=name, other=other, card=card.name)
        yield Diagnostic(
            "card-number", problem, lead.span, "warning", Message("puzzles.use-look-up")
        )
    family = (thing for thing in numbers.things if thing.kind is card.kind)
    lengths = Counter(len(str(numbers.of(thing))) for thing in family)
    if lengths[len(str(lead.number))] < _FEWEST_ALIKE:
        problem = Message("puzzles.stands-out", name=card.name, puzzle=name, n=lead.number)
        hint = Message("puzzles.add-cards", kinds=card.kind.plural_name, n=_FEWEST_ALIKE)
        yield Diagnostic("answer-shown", problem, lead.span, "warning", hint)
    attempts = (p for body in bodies.all for p in body.parts if isinstance(p, s.Choice))
    for step in (step for step in attempts if step.puzzle is puzzle.thing):
        named = bodies.behind(tuple(walk(step.options[0].body)))
        if not any(card in things_named(bodies.program, part) for part in named):
            problem = Message("puzzles.card-unused", name=card.name, puzzle=name)
            hint = Message("puzzles.use-the-card", name=card.name)
            yield Diagnostic("card-number", problem, step.span, "warning", hint)


def _another_answer(program: Program, puzzle: Puzzle, lead: Lead) -> int | None:
    """A wrong answer from which the same number is worked out, so that paper would accept it."""
    if lead.by is None or not isinstance(answer := puzzle.told, int):
        return None
    constants = Constants(program)
    others = (answer + sign * far for far in range(1, _NEIGHBOURS) for sign in (1, -1))
    for other in (one for one in others if one >= 0):
        constants.work = 0
        if constants.value(lead.by, {lead.answer: other}) == lead.number:
            return other
    return None
