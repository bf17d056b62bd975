"""Gives each thing the number by which rules and backs call it, and keeps those of the lock."""

from contextlib import suppress
from functools import cached_property
from itertools import cycle
from zlib import crc32

from rulewright.compiler.lock_format.edition import Numbered, Numbering, lowest_free
from rulewright.compiler.lock_format.lock_file import read_lock
from rulewright.compiler.wording.episodes import earlier_program, shared_things
from rulewright.compiler.wording.typed_backs import number_in, typed_backs
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.text import Text


class CardNumbers:
    """A thing's number is the one that is fixed for it or typed on its back, or else the one that
    it had when the game was accepted, or else its place among the things of its family. Copies
    share one number."""

    def __init__(self, program: Program) -> None:
        self._program, self.accepted = program, Numbering()
        # The check says so if the lock cannot be read.
        with suppress(CompileError):
            self.accepted = lock.numbering if (lock := read_lock(program)) else self.accepted

    @cached_property
    def things(self) -> list[Thing]:
        """One of each. What every game has, such as the plain victory, comes after the rest."""
        firsts = (t for t in self._program.things if t and t.original in (None, t))
        return sorted(firsts, key=lambda thing: (thing.home.module == STANDARD, thing.id))

    @cached_property
    def former_names(self) -> dict[str, str]:
        titles = {thing.name: first_title(thing) for thing in self.things if self.accepted.cards}
        return self.accepted.former_names(titles)

    def as_accepted(self, thing: Thing) -> Numbered | None:
        return self.accepted.cards.get(self.former_names.get(thing.name, ""))

    def family(self, thing: Thing) -> Kind:
        own = [k for k in thing.kind.lineage() if k not in self._program.standard.values()]
        return own[-1] if own else thing.kind

    def of(self, thing: Thing) -> int:
        return self._numbers[thing.original or thing]

    def typed_back(self, thing: Thing) -> Text | None:
        """The words that the designer gave to its back alone, if players find it by those."""
        return self._typed_backs.get(thing.original or thing)

    @cached_property
    def _earlier(self) -> dict[Thing, int]:
        """The numbers of the things that were printed for an earlier episode."""
        if (program := earlier_program(self._program)) is None:
            return {}
        numbers = CardNumbers(program)
        return {thing: numbers.of(twin) for thing, twin in shared_things(self._program).items()}

    @cached_property
    def _typed_backs(self) -> dict[Thing, Text]:
        return typed_backs(self._program)

    @cached_property
    def _numbers(self) -> dict[Thing, int]:
        families: dict[Kind, list[Thing]] = {}
        for thing in self.things:
            families.setdefault(self.family(thing), []).append(thing)
        return {t: n for pair in families.items() for t, n in self._of_family(*pair).items()}

    def _of_family(self, kind: Kind, family: list[Thing]) -> dict[Thing, int]:
        typed = ((thing, number_in(self.typed_back(thing))) for thing in family)
        numbers = {thing: number for thing, number in typed if number is not None}
        numbers |= {thing: self._earlier[thing] for thing in family if thing in self._earlier}
        fixed = self._program.fixed_numbers
        numbers |= {thing: fixed[thing].number for thing in family if thing in fixed}
        taken = set(numbers.values())
        kept = {thing: was for thing in family if (was := self.as_accepted(thing)) and was.number}
        for thing, was in kept.items():
            if thing not in numbers and was.number not in taken:
                taken.add(numbers.setdefault(thing, was.number))
        # The number of a card that has gone stays out of use: the old card is still in the box.
        names = {kind.name, *(was.family for was in kept.values())}
        taken |= {was.number for was in self.accepted.cards.values() if was.family in names}
        answers = [numbers[thing] for thing in family if self._program.is_led_to(thing)]
        if answers and max(answers) > len(family):
            others = [thing for thing in family if thing not in numbers]
            return numbers | _scattered(others, answers, taken)
        last = 0 if kept else len(family)
        for place, thing in enumerate(family, 1):
            if thing not in numbers:
                is_free = not kept and place not in taken
                numbers[thing] = place if is_free else (last := lowest_free(taken, last))
        return numbers


def _scattered(things: list[Thing], answers: list[int], taken: set[int]) -> dict[Thing, int]:
    """Numbers as long as the `answers` to puzzles, among which those do not stand out."""
    numbers = {}
    for thing, answer in zip(things, cycle(answers)):
        lowest = 10 ** (len(str(answer)) - 1)
        wanted = lowest + crc32(thing.name.encode()) % (9 * lowest)
        numbers[thing] = lowest_free(taken, wanted - 1)
        taken.add(numbers[thing])
    return numbers


def first_title(thing: Thing) -> str:
    """Its title as it was first written, with its whole's, if that has no hole."""
    if not thing.title or thing.title.values:
        return ""
    own = thing.title.text.versions[0].written
    return f"{first_title(thing.parent)}: {own}" if thing.parent else own
