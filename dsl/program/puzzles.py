"""Clues and puzzles: what the players have learnt, and what they can work out from it.

Both are things of the bundled module `puzzles`, each with one flag. An attempt at a puzzle is an
ordinary choice between `SOLVE`, which is offered only with the clues, and `FAIL`. The answer itself
is therefore no part of the rules graph. Only people and paper need it.
"""

from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING, Literal

from attrs import Factory, define

from rulewright.dsl.program.entities import Field, Sentence, Thing
from rulewright.dsl.program.expressions import Expression, Local
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

if TYPE_CHECKING:
    from rulewright.dsl.program.game import Program

PUZZLES = "puzzles"
"""The bundled module that has the kinds `clue` and `puzzle`."""
SOLVE, FAIL = "solve", "fail"
"""The names of the two options of an attempt."""
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
DIGITS = "0123456789"

_LIGATURES = str.maketrans({"Œ": "OE", "Æ": "AE"})


@frozen
class Lead:
    """The card to which a puzzle leads on paper, with the `number` that it must have.

    That is the answer itself, unless it is worked out `by` an expression of the local `answer`.
    """

    card: Thing
    number: int
    answer: Local
    by: Expression | None
    span: Span


@define(eq=False, repr=False)
class Puzzle:
    """A puzzle's answer, and what is needed to find it.

    `answers` has each spelling that is right, as `spelling` gives it, and `told` the first as it
    was written. In the form `choice` the answer is some `picks`, each one of the things of its
    kind, and is spelt with a letter for each. `solved` is the flag that it has been found.
    """

    thing: Thing
    form: Literal["number", "word", "choice"]
    answers: tuple[str, ...]
    told: int | Sentence | tuple[Thing, ...]
    needs: tuple[Thing, ...]
    solved: Field
    span: Span
    lead: Lead | None = None

    @property
    def picks(self) -> tuple[Thing, ...]:
        return self.told if isinstance(self.told, tuple) else ()


@frozen
class Gift:
    """A clue that the players have as soon as one of them sees the face of `card`."""

    card: Thing
    clue: Thing
    span: Span


@define(eq=False)
class Clues:
    """The flags that hold what the players know, and the cards that give clues."""

    known: Field
    solved: Field
    gifts: list[Gift] = Factory(list)


def knowledge_fields(program: Program) -> tuple[Field, ...]:
    """The flags of clues and puzzles, if the game has those kinds."""
    return (program.clues.known, program.clues.solved) if program.clues else ()


def candidates(pick: Thing) -> list[Thing]:
    """The things among which one part of an answer is to be found, in the order of `LETTERS`."""
    return [thing for thing in pick.kind.things if thing.original in (None, thing)]


def spelling(typed: str) -> str:
    """The letters and digits of an answer, in capitals and without accents."""
    parts = unicodedata.normalize("NFKD", typed.upper().translate(_LIGATURES))
    return "".join(filter(str.isalnum, parts)).upper()
