"""A match is one game under way, for a program to play."""

import os
from collections.abc import Mapping
from pathlib import Path

from rulewright.compiler.errors import RulesError
from rulewright.compiler.graph.layout import ENDING, WINNERS
from rulewright.compiler.play.answers import understood
from rulewright.compiler.play.choice_labels import Offer, offers
from rulewright.compiler.play.faults import fault_diagnostic
from rulewright.compiler.play.log import lines
from rulewright.compiler.play.save_file import write_record
from rulewright.compiler.play.session import Bot, Session
from rulewright.compiler.play.text_table import TextTable
from rulewright.compiler.play.visibility import mask_of
from rulewright.compiler.reader_language import first_known, in_language, worded_in
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.recursion_limit import deep_recursion


class Match:
    """Dice and bots move by themselves, so it always waits for a person's choice, or is over.

    A move that leads to a rule fault raises `RulesError`, and can be undone.
    """

    def __init__(
        self, game: Compiled, session: Session, bots: Mapping[int, str], language: str | None
    ) -> None:
        self._game, self._session = game, session
        self._reader = first_known(language)
        self._localizer = Localizer(game.program, language)
        self._bots: dict[int, Bot] = {}
        for seat, name in bots.items():
            from rulewright.compiler.bots.bots import make_bot

            self._require_seat(seat)
            self._bots[seat] = make_bot(session.graph, name)
        if len(bots) == session.graph.seats:
            self._bots[0] = self._bots[1]
        self._go_on()

    @property
    def over(self) -> bool:
        return self._session.status != "choice"

    @property
    def seat(self) -> int | None:
        """Who is to choose, from 1; 0 for the group; none once the game is over."""
        return None if self.over else self._session.seat

    @property
    def choices(self) -> tuple[str, ...]:
        """As whoever is to choose reads them."""
        return tuple(offer.label for offer in self._offers())

    @property
    def ending(self) -> str | None:
        reached = self._session.state[ENDING]
        return self._game.program.thing(reached).name if reached else None

    @property
    def handed_on(self) -> dict[str, str]:
        """What a finished game leaves to the next episode, as the `settings` of `load` take it."""
        return self._session.handed_on()

    @property
    def winners(self) -> tuple[int, ...]:
        seats = range(1, self._session.graph.seats + 1)
        return tuple(seat for seat in seats if self._session.state[WINNERS] & mask_of(seat))

    @deep_recursion()
    def choose(self, choice: int | str) -> None:
        """By its index in `choices`, or by its label."""
        offered = self._offers()
        for place, offer in enumerate(offered):
            if choice in (place, offer.label):
                self._session.move(offer.number)
                self._go_on()
                return
        labels = [offer.label for offer in offered]
        why = Message("play.choices", labels=labels) if offered else Message("play.game-is-over")
        problem = Message("play.not-offered", typed=choice, reason=why)
        raise WrongCall(problem.in_language(self._reader))

    @deep_recursion()
    def answer(self, typed: str) -> None:
        """Answers the puzzle that is waiting as a person does, with or without its clues."""
        session = self._session
        if (puzzle := session.machine.puzzle(session.state)) is None:
            raise WrongCall(Message("puzzles.none-waiting").in_language(self._reader))
        if (spelt := understood(puzzle, typed, self._localizer)) is None:
            raise WrongCall(Message("puzzles.not-an-answer", typed=typed).in_language(self._reader))
        session.answer(spelt)
        self._go_on()

    @deep_recursion()
    def undo(self) -> bool:
        """Takes back the last `choose`, if there is one."""
        return self._session.undo(lambda seat: seat not in self._bots)

    @deep_recursion()
    def log(self, seat: int = 0) -> tuple[str, ...]:
        """What has happened, as that seat knows it; for 0, as all of them do."""
        told = lines(self._session.entries, self._viewers(seat), self._localizer)
        return tuple(line.text for line in told)

    @deep_recursion()
    def table(self, seat: int = 0) -> str:
        return "\n".join(
            TextTable(self._session.viewer(self._viewers(seat)), self._localizer).lines()
        )

    @deep_recursion()
    def save(self, file: str | os.PathLike[str]) -> None:
        with worded_in(self._reader):
            write_record(Path(file), self._session.record())

    def _go_on(self) -> None:
        session = self._session
        session.run(self._bots.get)
        if session.status == "fault":
            fault = fault_diagnostic(session.graph, session.state, session.moves)
            raise RulesError([in_language(fault, self._reader)], self._game.sources)

    @deep_recursion()
    def _offers(self) -> list[Offer]:
        if self.over:
            return []
        viewer = self._session.viewer(self._viewers(self._session.seat))
        return offers(self._session.machine, viewer, self._localizer)

    def _viewers(self, seat: int) -> int:
        if not seat:
            return self._session.graph.everyone
        self._require_seat(seat)
        return mask_of(seat)

    def _require_seat(self, seat: int) -> None:
        if not 1 <= seat <= (seats := self._session.graph.seats):
            raise WrongCall(
                Message("play.bad-seat", most=seats, seat=seat).in_language(self._reader)
            )
