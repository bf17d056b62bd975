"""An attempt at a puzzle, `if group solves safe:`, as a choice of a right or a wrong answer."""

from functools import partial, reduce

from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.choices import chooser_of, scores_of
from rulewright.dsl.elaborate.coercions import literal
from rulewright.dsl.elaborate.match_failure import MatchFailure
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.puzzles import FAIL, SOLVE, Puzzle
from rulewright.dsl.program.text import Slot, Text, Version
from rulewright.dsl.program.types import NUMBER, YES_NO, ThingType
from rulewright.dsl.resolve.context import AlreadyReported
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.tree import keys, span_of
from rulewright.dsl.value_classes import frozen

_YES = x.Literal(1, YES_NO)
_EAGERNESS = x.Literal(1000, NUMBER)
"""What every policy adds to the score of the right answer."""


@frozen
class Attempt:
    """Who answers which puzzle. With no `solver`, it is the group."""

    puzzle: Puzzle
    solver: x.Expression | None
    secret: bool


def attempt_in(said: n.Solving | None, scope: Scope) -> Attempt | None:
    """The attempt that the condition of an `if` is, unless it is a condition of the game's own."""
    program = scope.context.program
    if said is None or program.clues is None or scope.readings(said.run)[0]:
        return None
    test, kind = said.run, program.clues.solved.owner
    assert kind is not None
    if {"and", "or", "not"} & set(keys(test)):
        hint = Message("puzzles.form-of-attempt")
        raise CompileError("puzzle", Message("puzzles.attempt-alone"), span_of(test), hint)
    named = scope.expect(said.thing, ThingType(kind))
    if not isinstance(named, x.Literal) or not named.value:
        raise CompileError("puzzle", Message("puzzles.by-name"), span_of(said.thing))
    if (puzzle := program.puzzles.get(program.thing(named.value))) is None:
        raise AlreadyReported
    return Attempt(puzzle, _solver(said.chooser, scope), said.chooser.secretly)


def _solver(said: n.Chooser, scope: Scope) -> x.Expression | None:
    """A thing that has a `player`, as a character does, answers through that player."""
    try:
        return chooser_of(said, scope)
    except MatchFailure:
        player = ThingType(scope.context.kind("player"))
        for who in scope.readings(said.player)[0]:
            fields = who.type.kind.all_fields() if isinstance(who.type, ThingType) else []
            if field := next((f for f in fields if (f.name, f.type) == ("player", player)), None):
                return x.FieldValue(field, who, None, player)
        raise


def as_choice(attempt: Attempt, span: Span, right: s.Block, wrong: s.Block, scope: Scope) -> s.Step:
    """The right answer is offered once every clue is known, or if it has been found before."""
    program, puzzle = scope.context.program, attempt.puzzle
    assert program.clues is not None
    solved = x.FieldValue(puzzle.solved, literal(puzzle.thing), None, YES_NO)
    known: list[x.Expression] = [
        x.FieldValue(program.clues.known, literal(clue), None, YES_NO) for clue in puzzle.needs
    ]
    solvable = x.Logic("or", solved, reduce(partial(x.Logic, "and"), known)) if known else None
    scope.context.options.names |= {SOLVE: True, FAIL: True}
    eager = tuple((policy.name, _EAGERNESS) for policy in program.policies)
    labels = [x.Wording(program.words[word].text) for word in ("right_answer", "wrong_answer")]
    right = (s.Assign(span, solved, "=", _YES), *right)
    scores = [scores_of(name, attempt.solver, scope) for name in (SOLVE, FAIL)]
    options = (
        s.Option(span, SOLVE, (), solvable, labels[0], right, (*eager, *scores[0])),
        s.Option(span, FAIL, (), None, labels[1], wrong, scores[1]),
    )
    title = Version(scope.layer.module.language, (Slot(0),), f"{{{puzzle.thing.name}}}", span)
    prompt = x.Wording(Text((title,)), (literal(puzzle.thing),))
    return s.Choice(span, attempt.solver, attempt.secret, prompt, options, puzzle=puzzle.thing)
