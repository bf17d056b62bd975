"""An attempt at a puzzle, in words that tell how to check an answer and do not give it."""

from __future__ import annotations

from rulewright.compiler.wording import block_statements, noun_phrases
from rulewright.compiler.wording.interpolation import fixed, listed
from rulewright.compiler.wording.lines import Line, led
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.rich_text import Runs, merged, styled
from rulewright.compiler.wording.scope import Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.puzzles import LETTERS, Lead, Puzzle, candidates
from rulewright.dsl.value_classes import evolve


def looked_up(program: Program) -> list[Puzzle]:
    """The puzzles that have a look-up table, in the order of the tables' numbers."""
    return [puzzle for puzzle in program.puzzles.values() if puzzle.lead is None]


def attempt(scope: Scope, step: s.Choice, puzzle: Puzzle) -> list[Line]:
    """What to answer, how to check it, and what follows either way."""
    right, wrong = step.options
    wanted = fixed(scope.say(f"puzzle.{puzzle.form}"))
    who = step.chooser
    if isinstance(who, x.FieldValue) and who.field.name == "player":
        who = who.owner  # A character's player goes by the character.
    if who is None or scope.is_you(who) or scope.writer.program.player_counts[-1] == 1:
        asked = scope.say("puzzle.answer", x=wanted)
    else:
        asked = scope.say("puzzle.answers", who=noun_phrases.term(scope, who), x=wanted)
    lists = tuple(Line(choices_for(scope.localizer, pick)) for pick in puzzle.picks)
    if puzzle.lead:
        check = _card_to_find(scope, puzzle, puzzle.lead)
    else:
        check = scope.say("puzzle.look_up", n=looked_up(scope.writer.program).index(puzzle) + 1)
    then, otherwise = (block_statements.block(scope, body) for body in (right.body[1:], wrong.body))
    outcomes = [
        *led(scope, scope.say("puzzle.if_right"), then),
        *led(scope, scope.say("else" if then else "puzzle.if_wrong"), otherwise),
    ]
    if lists:
        opening = [Line(asked, lists, options=True, closed=True), Line(check, closed=True)]
    else:
        both = scope.say("sentences", first=fixed(asked), second=fixed(check))
        opening = [Line(both, closed=True)]
    return [*opening, *outcomes[:1], *(evolve(line, continues=True) for line in outcomes[1:])]


def choices_for(localizer: Localizer, pick: Thing) -> Runs:
    """One part of an answer, with a letter for each candidate: "Moon: A New moon, B Full moon"."""
    lettered = [
        merged((*styled((letter,), "strong"), "\u00a0", *localizer.runs(thing)))
        for letter, thing in zip(LETTERS, candidates(pick), strict=False)
    ]
    row = fixed(listed(localizer.language, lettered, "comma"))
    return localizer.phrase("rules.option.headed", label=fixed(localizer.runs(pick.kind)), x=row)


def _card_to_find(scope: Scope, puzzle: Puzzle, lead: Lead) -> Runs:
    number = fixed(scope.say("puzzle.the_answer"))
    if lead.by:
        number = noun_phrases.term(scope.naming(lead.answer, number), lead.by)
    title = fixed(scope.localizer.runs(puzzle.thing))
    return scope.say("puzzle.find", kind=lead.card.kind, n=number, title=title)


def answer_marks(scope: Scope, card: Thing) -> list[Line]:
    """The lines by which a card tells whoever has found it that their answer was right."""
    return [
        Line(scope.say("puzzle.mark", title=fixed(scope.localizer.runs(puzzle.thing))), closed=True)
        for puzzle in scope.writer.program.puzzles.values()
        if puzzle.lead and puzzle.lead.card is (card.original or card)
    ]
