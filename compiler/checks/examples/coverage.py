"""Finds which of a game's written steps its examples ran."""

import re
from collections.abc import Iterator

from rulewright.compiler.dataflow.call_graph import Routine
from rulewright.compiler.dataflow.effects import steps_in
from rulewright.compiler.lowering.routines import name_of
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

_FOR_PLAYERS = re.compile(r"^\s*for\s.*\bplayers?\s*:", re.MULTILINE)


@frozen
class Coverage:
    """This counts the written `steps`. `missed` has each that did not run, with its rule's name."""

    steps: int
    missed: dict[Span, str]

    @property
    def share(self) -> float:
        return 1 - len(self.missed) / self.steps if self.steps else 1.0


def coverage(game: Compiled, ran: set[Span]) -> Coverage:
    """A step that only one variant, or one number of players, has is counted too."""
    written = dict(written_steps(game.program))
    for setup in _other_setups(game):
        try:
            written |= written_steps(game.again(setup).program)
        except WrongCall:
            continue
    return Coverage(len(written), {span: written[span] for span in sorted(written.keys() - ran)})


def written_steps(program: Program) -> Iterator[tuple[Span, str]]:
    for routine in dict.fromkeys(_routines(program)):
        if routine.home.module != STANDARD and not program.is_of_puzzles(routine):
            yield from ((step.span, name_of(routine)) for step in steps_in(routine.body))


def _routines(program: Program) -> Iterator[Routine]:
    phrase: Phrase | None
    for phrase in [*program.phrases, program.play]:
        while phrase is not None:
            yield phrase
            yield from phrase.reactions
            phrase = phrase.replaces
    for thing in program.things:
        yield from thing.answers if thing else ()


def _other_setups(game: Compiled) -> Iterator[Setup]:
    program = game.program
    yield from (Setup((v.name,)) for v in program.variants if v.is_playable and not v.active)
    if any(_FOR_PLAYERS.search(source.text) for source in game.sources.values()):
        yield from (Setup(players=n) for n in program.player_counts if n != len(program.players))
