"""A person's answer to a puzzle. `web/static/model/answers.js` is its twin."""

from rulewright.compiler.graph.layout import State
from rulewright.compiler.interpreter.machine import GUESS, Machine
from rulewright.compiler.play.fuzzy_input import fuzzy_match
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.puzzles import LETTERS, Puzzle, candidates, spelling


def understood(puzzle: Puzzle, typed: str, localizer: Localizer) -> str | None:
    """What was typed, spelt as the puzzle's answers are. A slip, such as a word where a number is
    wanted, gives none, and must not count as a wrong answer."""
    spelt = spelling(typed)
    if puzzle.form != "choice":
        return spelt if spelt and (puzzle.form == "word" or spelt.isdecimal()) else None
    parts = list(spelt) if len(spelt) == len(puzzle.picks) else typed.split(",")
    if len(parts) != len(puzzle.picks):
        return None
    letters = [_letter(*pair, localizer) for pair in zip(puzzle.picks, parts, strict=True)]
    return "".join(letters) if all(letters) else None


def _letter(pick: Thing, typed: str, localizer: Localizer) -> str:
    """The letter of the candidate that was named, by that letter or by its title."""
    titles = dict(zip(LETTERS, map(localizer.text, candidates(pick)), strict=False))
    found = [spelling(typed)] if spelling(typed) in titles else fuzzy_match(typed, titles)
    return found[0] if len(found) == 1 else ""


def move_for(machine: Machine, state: State, is_right: bool) -> int:
    """The move that gives a right or a wrong answer to the puzzle that is waiting."""
    count = len(machine.choices(state))
    if not is_right:
        return count - 1
    return 0 if count > 1 else GUESS
