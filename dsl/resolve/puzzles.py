"""Reading each puzzle's answer, the card that it leads to, and the clues that cards give."""

from typing import Literal

from rulewright.dsl import limits
from rulewright.dsl.diagnostics.diagnostic import CompileError, Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.interpolation import sentence
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Kind, Sentence, Thing
from rulewright.dsl.program.puzzles import (
    DIGITS,
    LETTERS,
    Clues,
    Gift,
    Lead,
    Puzzle,
    candidates,
    spelling,
)
from rulewright.dsl.program.types import NUMBER, ListType, NumberType, ThingType
from rulewright.dsl.resolve.collect import DeclarationIndex
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.fields import field_called
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.source.modules import PUZZLES_FILE
from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax.layout import Line
from rulewright.dsl.syntax.tree import Quoted, Tokens, span_of
from rulewright.dsl.value_classes import evolve

Placed = tuple[Thing, Line, Scope]
"""A line of a thing, with the scope in which it stands."""


def find_kinds(declarations: DeclarationIndex) -> None:
    """Gives the program its `clues` and the labels of an attempt, if it has the bundled module."""
    program = declarations.context.program
    module = next((m.name for m in program.modules.values() if m.path == PUZZLES_FILE), None)
    flags = {f.name: f for k in program.kinds for f in k.fields if f.home.module == module}
    if flags:
        program.clues = Clues(flags["known"], flags["solved"])
        for placed in declarations.of(n.WordDeclaration):
            said = placed.declared
            if placed.scope.home.module == module and said.name and said.title:
                program.words[said.name.key] = sentence(said.title, placed.scope)


def is_puzzle_line(thing: Thing, line: Line, scope: Scope) -> bool:
    """Whether it is an `answer`, a `leads to` or a `gives`, where those words mean that."""
    clues = scope.context.program.clues
    if clues is None:
        return False
    if line.begins(n.Solution, n.LeadsTo):
        return thing.kind.is_a(_kind(clues, "puzzle"))
    if not line.begins(n.Gives):
        return False
    # A game may have an effect of its own that begins with the word.
    is_step = any(entry.shape[:1] == ("gives",) for entry in scope.context.phrases.entries)
    return not is_step


def read_puzzles(context: CheckContext, lines: list[Placed]) -> None:
    clues = context.program.clues
    if clues is None:
        return
    own: dict[Thing, list[tuple[Line, Scope]]] = {}
    for thing, line, scope in lines:
        if line.begins(n.Gives):
            with context.attempt(line):
                _read_gifts(clues, thing, line, scope)
        else:
            own.setdefault(thing, []).append((line, scope))
    for thing in _kind(clues, "puzzle").things:
        with context.attempt():
            context.program.puzzles[thing] = _read_puzzle(clues, thing, own.get(thing, []))


def _kind(clues: Clues, name: Literal["clue", "puzzle"]) -> Kind:
    kind = (clues.known if name == "clue" else clues.solved).owner
    assert kind is not None
    return kind


def _read_gifts(clues: Clues, card: Thing, line: Line, scope: Scope) -> None:
    program, run = scope.context.program, value_of(line, line.parse(n.Gives).list)
    listed = scope.expect(run, ListType(ThingType(_kind(clues, "clue"))))
    clues.gifts += [Gift(card, clue, line.span) for clue in _things(listed, run, scope)]
    in_a_zone = any(zone and card.id in zone.contents for zone in program.things)
    if not (card.kind.face_down or in_a_zone):
        problem = Message("puzzles.in-sight", name=card.name)
        warning = Diagnostic(
            "puzzle", problem, line.span, "warning", Message("puzzles.write-learn")
        )
        scope.context.log.diagnostics.append(warning)


def value_of(line: Line, run: Tokens) -> Tokens:
    """What follows a line's keyword, with or without the colon that a field may have."""
    line.refuse_block()
    return run[1:] if run[0].key == ":" and run[1:] else run


def _things(value: x.Expression, run: Tokens, scope: Scope) -> tuple[Thing, ...]:
    ids = scope.context.constant(value, span_of(run))
    return tuple(scope.context.program.thing(id_) for id_ in _as_tuple(ids) if id_)


def _as_tuple(value: object) -> tuple[int, ...]:
    return value if isinstance(value, tuple) else (value,) if isinstance(value, int) else ()


def _read_puzzle(clues: Clues, thing: Thing, lines: list[tuple[Line, Scope]]) -> Puzzle:
    answers, leads = (_in_force(lines, rule) for rule in (n.Solution, n.LeadsTo))
    if not answers:
        problem = Message("puzzles.no-answer", name=thing.name)
        raise CompileError("puzzle", problem, thing.span, Message("puzzles.form-of-answer"))
    puzzle, *others = (_answered(clues, thing, line, scope) for line, scope in answers)
    for other in others:
        if other.form != puzzle.form or [p.kind for p in other.picks] != [
            p.kind for p in puzzle.picks
        ]:
            related = [Related(puzzle.span, Message("declarations.first-given"))]
            raise CompileError(
                "puzzle", Message("puzzles.unlike-answers"), other.span, related=related
            )
        puzzle.answers = tuple(dict.fromkeys((*puzzle.answers, *other.answers)))
    if sum(map(len, puzzle.answers)) > limits.LONGEST_ANSWERS:
        problem = Message("puzzles.too-long", most=limits.LONGEST_ANSWERS)
        raise CompileError("limit", problem, puzzle.span)
    for line, scope in leads:
        if puzzle.lead:
            raise CompileError("puzzle", Message("puzzles.leads-twice"), line.span)
        puzzle.lead = _lead(puzzle, line, scope)
    return puzzle


def _in_force(lines: list[tuple[Line, Scope]], rule: type[n.Node]) -> list[tuple[Line, Scope]]:
    """The lines of that rule. Those of a variant or of a later module replace the earlier ones."""
    found = [(line, scope) for line, scope in lines if line.begins(rule)]
    latest = max((scope.layer.rank for _, scope in found), default=0)
    return [(line, scope) for line, scope in found if scope.layer.rank == latest]


def _answered(clues: Clues, thing: Thing, line: Line, scope: Scope) -> Puzzle:
    """The puzzle as it would be with this `answer` line alone."""
    run = value_of(line, line.parse(n.Solution, Message("puzzles.form-of-answer")).value)
    field, span = field_called(thing.kind, "needs"), span_of(run)
    assert field is not None
    needs = tuple(map(scope.context.program.thing, _as_tuple(field.initial(thing.id) or ())))
    if len(run) == 1 and isinstance(run[0], Quoted):
        said = sentence(run[0], scope)
        return Puzzle(thing, "word", _spellings(said, span), said, needs, clues.solved, span)
    value = scope.meanings(run)[0]
    if isinstance(value.type, NumberType):
        if (number := scope.whole_number(run)) < 0:
            raise CompileError("puzzle", Message("puzzles.negative"), span)
        return Puzzle(thing, "number", (str(number),), number, needs, clues.solved, span)
    listed = scope.expect(run, ListType(ThingType(scope.context.kind("thing"))))
    if not (picks := tuple(pick.original or pick for pick in _things(listed, run, scope))):
        raise CompileError("puzzle", Message("puzzles.form-of-answer"), span)
    for pick in picks:
        if not 2 <= len(candidates(pick)) <= len(LETTERS):
            problem = Message("puzzles.candidates", kind=pick.kind.plural_name, most=len(LETTERS))
            raise CompileError("puzzle", problem, span)
    letters = "".join(LETTERS[candidates(pick).index(pick)] for pick in picks)
    return Puzzle(thing, "choice", (letters,), picks, needs, clues.solved, span)


def _spellings(said: Sentence, span: Span) -> tuple[str, ...]:
    """A word in each of its languages."""
    found = tuple(dict.fromkeys(spelling(version.written) for version in said.text.versions))
    if said.values or not all(one and set(one) <= {*LETTERS, *DIGITS} for one in found):
        raise CompileError("puzzle", Message("puzzles.bad-word"), span)
    return found


def _lead(puzzle: Puzzle, line: Line, scope: Scope) -> Lead:
    line.refuse_block()
    said, context = line.parse(n.LeadsTo), scope.context
    if not isinstance(puzzle.told, int) or puzzle.answers[1:]:
        hint = Message("puzzles.use-look-up")
        raise CompileError("puzzle", Message("puzzles.leads-by-number"), line.span, hint)
    cards = _things(scope.thing(said.thing), said.thing, scope)
    if not cards:
        raise CompileError("puzzle", Message("puzzles.leads-nowhere"), line.span)
    answer = x.Local("answer", NUMBER, line.span)
    by = evolve(scope, subjects=()).with_locals(answer).number(said.number) if said.number else None
    number = context.constant(by, line.span, {answer: puzzle.told}) if by else puzzle.told
    assert isinstance(number, int)
    return Lead(cards[0].original or cards[0], number, answer, by, line.span)
