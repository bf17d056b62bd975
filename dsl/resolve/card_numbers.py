"""The numbers that a designer fixes for cards, by a `number` line or by a puzzle's answer."""

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import FixedNumber
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.puzzles import Placed, value_of
from rulewright.dsl.syntax import nodes as n


def fix_numbers(context: CheckContext, lines: list[Placed]) -> None:
    """A card that has both a `number` line and a puzzle must get one number from the two."""
    fixed = context.program.fixed_numbers
    for thing, line, scope in lines:
        with context.attempt(line):
            number = scope.whole_number(value_of(line, line.parse(n.CardNumber).number))
            fixed[thing.original or thing] = _in_range(FixedNumber(number, line.span))
    for puzzle in context.program.puzzles.values():
        if lead := puzzle.lead:
            with context.attempt():
                wanted = _in_range(FixedNumber(lead.number, lead.span))
                if (own := fixed.setdefault(lead.card, wanted)).number != lead.number:
                    raise number_differs(puzzle.thing, lead.card, wanted, own)


def number_differs(
    puzzle: Thing, card: Thing, wanted: FixedNumber, own: FixedNumber
) -> CompileError:
    """The error for a card whose `own` number is not the one that its puzzle leads to."""
    problem = Message(
        "puzzles.number-differs",
        name=card.name,
        number=own.number,
        puzzle=puzzle.name,
        wanted=wanted.number,
    )
    related = [Related(wanted.span, Message("puzzles.leads-here"))]
    return CompileError(
        "card-number", problem, own.span, Message("puzzles.make-them-agree"), related=related
    )


def _in_range(fixed: FixedNumber) -> FixedNumber:
    if not 1 <= fixed.number <= limits.HIGHEST_CARD_NUMBER:
        problem = Message("puzzles.bad-number", n=fixed.number, most=limits.HIGHEST_CARD_NUMBER)
        raise CompileError("card-number", problem, fixed.span)
    return fixed
