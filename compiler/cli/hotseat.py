"""Lets people play at one terminal, taking turns with the keyboard."""

import itertools
import os
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from rulewright.compiler.cli import console
from rulewright.compiler.cli.terminal import command_line, is_terminal
from rulewright.compiler.graph.layout import ENDING
from rulewright.compiler.play.answers import understood
from rulewright.compiler.play.choice_labels import MOST_TRIED, Offer, keys_of, offers, prompt
from rulewright.compiler.play.explanations import reasons_for, ruled_out, worked_out
from rulewright.compiler.play.faults import fault_diagnostic
from rulewright.compiler.play.foresight import Foresight, percent
from rulewright.compiler.play.fuzzy_input import fuzzy_match, words_of
from rulewright.compiler.play.log import LINES_BEFORE_NOTE, Line, lines
from rulewright.compiler.play.save_file import write_record
from rulewright.compiler.play.session import Bot, Session, has_group_choices
from rulewright.compiler.play.text_table import TextTable, changes, things_on
from rulewright.compiler.play.trail import Remarked
from rulewright.compiler.play.visibility import mask_of
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.puzzles import choices_for
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.diagnostics.diagnostic import printable
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.puzzles import Puzzle, spelling

_CLEAR_SCREEN_AND_HISTORY = "\x1b[H\x1b[2J\x1b[3J"
_COMMANDS = {
    "u": "undo", "q": "quit", "?": "help", "annuler": "undo", "enregistrer": "save",
    "regarder": "look", "journal": "log", "aide": "help", "quitter": "quit",
    "pourquoi": "why", "chances": "odds",
}  # fmt: skip
_OWN_DOING = ("chooses", "passes", "secretly", "note")
_SLIP_SECONDS = 0.6
_TALLEST_SCREEN = 100
_SHORT_TABLE = 8
_MOST_OUTCOME = 8
_MOST_FACES = 5
_MOST_SUGGESTED = 8


class _Quit(Exception):
    pass


class HotseatSession:
    """Runs one game at the terminal. The group's choices are made by the people there, or by a bot
    if there are none.

    `command` is what would seat the same people and bots again.
    """

    def __init__(
        self,
        session: Session,
        localizer: Localizer,
        bots: Mapping[int, Bot],
        compiled: Compiled,
        command: list[str],
        save_path: Path | None,
        replayed: Path | None = None,
    ) -> None:
        self.session, self.localizer, self.compiled = session, localizer, compiled
        self.command, self.save_path = command, save_path
        self.own_files = {os.path.realpath(path) for path in (save_path, replayed) if path}
        """The files that hold this game, and so may be saved over without being named."""
        self.writer, graph = Writer(localizer), session.graph
        people = sum(mask_of(seat) for seat in range(1, graph.seats + 1) if seat not in bots)
        self.bots = {**bots} if people else {**bots, 0: bots[1]}
        self.together = people or graph.everyone
        self.viewers = self.together
        self.at_keyboard = sys.stdin.isatty()
        self.read = dict.fromkeys(range(1, graph.seats + 1), 0)
        """How many entries of the log each seat has been shown."""
        self.faces_read: set[tuple[int, Thing]] = set()
        self.table_on_screen: list[str] = []
        self.secrets_on_screen = False
        self.warned = False
        self.last_told: list[Line] = []

    def play(self) -> int:
        say = self.localizer.say
        if self.at_keyboard:
            with suppress(ImportError):
                import_module("readline")  # With it, `input` understands the arrow keys.
        self._autosave()
        console.say((self.localizer.text(self.compiled.program.root), "strong"))
        _write([f"{say('play.seed', seed=str(self.session.seed))}. {say('play.help')}"], "faint")
        if self.session.notes:
            _write([say("play.has_notes", n=len(self.session.notes))], "note")
        try:
            while True:
                self.session.run(self.bots.get)
                self._autosave()
                self._take_input(self._ask() if self.session.status == "choice" else self._end())
        except _Quit:
            return int(self.session.status == "fault")

    def _autosave(self) -> None:
        if self.save_path:
            write_record(self.save_path, self.session.record())

    def _ask(self) -> list[Offer]:
        session, localizer, seat = self.session, self.localizer, self.session.seat
        self._let_secrets_be_read()
        self._turn_to(seat)
        self._show_news()
        viewer = session.viewer(self.viewers)
        offered = offers(session.machine, viewer, localizer)
        who = session.graph.program.players[seat - 1]
        title = localizer.say("play.to_choose", who=who) if seat else localizer.say("play.together")
        phases = " > ".join(map(localizer.text, session.phases()))
        console.say("\n", (title, "strong"), (f"  {phases}" if phases else "", "faint"))
        _write(filter(None, [prompt(session.machine, viewer, localizer)]))
        if puzzle := session.machine.puzzle(session.state):
            self._ask_for_answer(puzzle)
            return []
        _write(_in_columns(_listed(self._priced(offered))))
        confidants = self._confidants()
        sees = session.viewer(confidants).sees
        if excluded := ruled_out(session.remarks, confidants, sees, self.writer):
            heading = localizer.say("play.titled", title=localizer.say("play.not_possible"))
            _write([f"  {heading}", *(f"    {text}" for text in excluded)], "faint")
        return offered

    def _ask_for_answer(self, puzzle: Puzzle) -> None:
        """Nothing is listed, since the choices would tell whether all its clues have been found."""
        localizer = self.localizer
        rows = (localizer.language.spaced(choices_for(localizer, pick)) for pick in puzzle.picks)
        _write(f"  {plain(row)}" for row in rows)
        _write([localizer.say(f"play.puzzle.{puzzle.form}", n=len(puzzle.picks))], "faint")

    def _answer(self, puzzle: Puzzle, typed: str) -> bool:
        """Gives whether what was typed counts as an answer. To give up is a wrong one."""
        gives_up = spelling(typed) == spelling(self.localizer.say("play.pass"))
        if (spelt := understood(puzzle, typed, self.localizer)) is None and not gives_up:
            self._ask_for_answer(puzzle)
            return False
        self.session.answer(spelt or "")
        return True

    def _confidants(self) -> int:
        """For whom things are explained: one seat, only while the others look away."""
        return self.viewers if self.secrets_on_screen else self.together

    def _priced(self, offered: list[Offer]) -> list[tuple[Offer, str]]:
        if len(offered) > MOST_TRIED:
            return [(offer, "") for offer in offered]
        foresight = Foresight(self.session, self._confidants(), self.localizer)
        return [(offer, foresight.cost(offer.number)) for offer in offered]

    def _show_odds(self, offer: Offer) -> None:
        say = self.localizer.say
        odds = Foresight(self.session, self._confidants(), self.localizer).odds(offer.number)
        _write([] if odds else [say("play.too_many_rolls" if odds is None else "play.no_odds")])
        _write(
            f"{say('play.percent', n=percent(chance)):>6}  {text}" for text, chance in odds or ()
        )

    def _show_reasons(self) -> None:
        """The lines that were last told, each with the rules and cards behind it."""
        told = [
            (line, reasons_for(line.message.cause, self._confidants(), self.writer))
            for line in self.last_told
            if line.key != "phase"
        ]
        _write(
            [] if any(reasons for _, reasons in told) else [self.localizer.say("play.no_reason")]
        )
        for line, reasons in told:
            _write([f"  {line.text}"] if reasons else [])
            _write((f"    {reason}" for reason in reasons), "faint")

    def _end(self) -> list[Offer]:
        session = self.session
        self._turn_to(0)
        told = self._show_news()
        if ending := session.graph.program.things[session.state[ENDING]]:
            _write(f"  {text}" for text in self._face(ending) if text not in told)
        if session.status == "fault":
            fault = fault_diagnostic(session.graph, session.state, session.moves)
            console.show([fault], self.compiled.sources)
        if not self.at_keyboard or 0 in self.bots:
            raise _Quit
        _write([self.localizer.say("play.after_end")], "faint")
        return []

    def _let_secrets_be_read(self) -> None:
        """Nobody has a say in the group's choice before reading what only they were told.

        Nor does anybody hand the screen over before reading what was shown or said to them alone.
        """
        session = self.session
        for seat in sorted(self.read, key=lambda seat: mask_of(seat) != self.viewers):
            is_due = not session.seat or (mask_of(seat) == self.viewers and seat != session.seat)
            if is_due and seat not in self.bots and self._has_secret_news(seat):
                self._turn_to(seat)
                self._show_news()
                if self.at_keyboard:
                    self._input("\n" + self.localizer.say("play.when_read") + " ")

    def _has_secret_news(self, seat: int) -> bool:
        if mask_of(seat) == self.together:
            return False
        news, graph = self.session.entries[self.read[seat] :], self.session.graph
        own, common = (lines(news, mask, self.localizer) for mask in (mask_of(seat), self.together))
        if has_group_choices(graph):
            return _texts(own) != _texts(common)
        player = graph.program.players[seat - 1]
        is_shown = any(line.key == "shown_to" and player in line.things for line in own)
        return is_shown or _sayings(own) != _sayings(common)

    def _turn_to(self, seat: int) -> None:
        """Clears the screen and waits, if it had or will have something that not all may see."""
        session, localizer = self.session, self.localizer
        viewers = mask_of(seat) if seat else self.together
        news = session.entries[self._first_unread(viewers) :]

        def screen(mask: int) -> object:
            machine, viewer = session.machine, session.viewer(mask)
            asked = offers(machine, viewer, localizer), prompt(machine, viewer, localizer)
            return TextTable(viewer, localizer).lines(), lines(news, mask, localizer), asked

        private = viewers != self.together and (
            session.is_secret or screen(viewers) != screen(self.together)
        )
        if private:
            self._warn_unless_clearable()
        if viewers != self.viewers and (private or self.secrets_on_screen):
            self._clear_screen()
            if private:
                self._show_outcome()
            who = session.graph.program.players[seat - 1]
            words = localizer.say("play.hand_over" if seat else "play.hand_over_all", who=who)
            console.say("\n", (words, "note"))
            if self.at_keyboard and private:
                self._wait_at_the_curtain()
            self.table_on_screen, self.secrets_on_screen = [], False
        elif private and not self.secrets_on_screen:
            # The same player goes on, but until now the others could watch.
            console.say("\n", (localizer.say("play.look_away"), "note"))
            if self.at_keyboard:
                self._wait_at_the_curtain()
        self.viewers = viewers
        self.secrets_on_screen |= private

    def _wait_at_the_curtain(self) -> None:
        """An Enter that comes at once was pressed twice, and is asked for again."""
        asked = time.monotonic()
        while True:
            self._input(self.localizer.say("play.press_enter") + " ")
            if time.monotonic() - asked >= _SLIP_SECONDS:
                return

    def _is_watched(self) -> bool:
        return self.at_keyboard or sys.stdout.isatty()

    def _warn_unless_clearable(self) -> None:
        if self._is_watched() and not is_terminal(sys.stdout) and not self.warned:
            self.warned = True
            console.say("\n", (self.localizer.say("play.cannot_clear"), "warning"))

    def _clear_screen(self) -> None:
        """Where it cannot be cleared, empty lines at least push a secret out of view."""
        if is_terminal(sys.stdout):
            sys.stdout.write(_CLEAR_SCREEN_AND_HISTORY)
        elif self._is_watched() and self.secrets_on_screen:
            sys.stdout.write("\n" * max(_TALLEST_SCREEN, shutil.get_terminal_size().lines))

    def _show_outcome(self) -> None:
        """Whoever hands the screen over sees what came of their move, as far as all may know."""
        if any(self.read.values()):
            news = self.session.entries[max(self.read.values()) :]
            told = [
                line for line in lines(news, self.together, self.localizer) if line.key != "phase"
            ]
            _show_log(told[:_MOST_OUTCOME])

    def _first_unread(self, viewers: int) -> int:
        return min(count for seat, count in self.read.items() if viewers & mask_of(seat))

    def _show_news(self) -> set[str]:
        """The table comes first, so that a long one cannot push what happened off the screen."""
        entries = self.session.entries
        told = lines(entries[self._first_unread(self.viewers) :], self.viewers, self.localizer)
        watching = self.viewers if self.secrets_on_screen else self.together
        self.read |= {seat: len(entries) for seat in self.read if watching & mask_of(seat)}
        self._show_table(self.table_on_screen)
        self.last_told = told
        _show_log(told, lambda sum_: worked_out(sum_, watching, self.writer))
        self._show_new_faces(said := {line.text for line in told})
        return said

    def _show_table(self, on_screen: list[str]) -> None:
        """Of a long table, only the parts that have changed are drawn again."""
        drawn = TextTable(self.session.viewer(self.viewers), self.localizer).lines()
        news = changes(on_screen, drawn) if len(drawn) > _SHORT_TABLE else drawn
        if news and drawn != on_screen:
            _write(["", *news])
        self.table_on_screen = drawn

    def _show_new_faces(self, just_told: Container[str]) -> None:
        """Cards that are laid out are there to be read, so nobody has to ask for them."""
        rows = self.session.viewer(self.viewers).table().rows
        seen = [item.thing for row in rows if row.spread for item in row.items if item.seen]
        for thing in seen:
            if not {(self.viewers, thing), (self.together, thing)} & self.faces_read:
                self.faces_read.add(
                    (self.viewers if self.secrets_on_screen else self.together, thing)
                )
                if said := [text for text in self._face(thing) if text not in just_told]:
                    self._show_face(thing, said)

    def _face(self, thing: Thing) -> list[str]:
        return thing_text(self.writer, thing).text_lines(
            self.localizer.language.words["rules.colon"]
        )

    def _show_face(self, thing: Thing, said: list[str]) -> None:
        _write(["", self.localizer.text(thing)], "strong")
        _write(f"  {text}" for text in said)

    def _take_input(self, offered: list[Offer]) -> None:
        """Until the game has moved, one way or the other."""
        say, puzzle = self.localizer.say, self.session.machine.puzzle(self.session.state)
        while True:
            typed = self._input("> ")
            word, _, rest = typed.partition(" ")
            action, rest = _COMMANDS.get(word.lower(), word.lower()), rest.strip()
            # A game may have choices such as `Look under the bed` or `Save the cat`.
            is_answer = puzzle and spelling(typed) in puzzle.answers
            if is_answer or any(_begins(offer.label, typed) for offer in offered):
                action = ""
            match action, rest:
                case "quit", "":
                    raise _Quit
                case "undo", "" if self.session.undo(lambda seat: seat not in self.bots):
                    kept = len(self.session.entries)
                    self.read = {seat: min(count, kept) for seat, count in self.read.items()}
                    _write([say("play.undone")])
                    return
                case "undo", "":
                    _write([say("play.nothing_to_undo")])
                case "save", _:
                    self._save(rest.strip("\"'"))
                case "table" | "look", "":
                    self._show_table([])
                case "look", _:
                    self._look(rest, offered)
                case "log", "":
                    _show_log(lines(self.session.entries, self.viewers, self.localizer))
                case "why", "":
                    self._show_reasons()
                case "odds", _ if offered:
                    if offer := self._offer_typed(rest, offered):
                        self._show_odds(offer)
                case "notes", "":
                    self._show_notes()
                case "note", _ if rest:
                    seat = self.viewers.bit_length() if self.secrets_on_screen else 0
                    self.session.add_note(rest, seat if self.viewers != self.together else 0)
                    self._autosave()
                    _write([say("play.noted")])
                case "help", "":
                    _write([say("play.help")])
                case _ if puzzle:
                    if self._answer(puzzle, typed):
                        return
                case _ if (offer := self._offer_typed(typed, offered)) is not None:
                    self.session.move(offer.number)
                    return

    def _show_notes(self) -> None:
        """Each note, under the last lines of the log as its writer had them."""
        session, say = self.session, self.localizer.say
        players = dict(enumerate(session.graph.program.players, 1))
        _write([] if session.notes else [say("play.no_notes")])
        for note in session.notes:
            before = [entry for entry in session.entries if entry.moves <= note.after]
            who = players.get(note.seat)
            told = lines(
                before, mask_of(note.seat) if who else session.graph.everyone, self.localizer
            )
            told = [line for line in told if line.key not in ("note", "phase")]
            heading = say("play.note_by" if who else "play.note_at", n=note.after, who=who)
            _write(["", heading], "strong")
            _write((f"  {line.text}" for line in told[-LINES_BEFORE_NOTE:]), "faint")
            _write((f"  {text}" for text in note.text.splitlines()), "note")

    def _offer_typed(self, typed: str, offered: list[Offer]) -> Offer | None:
        say, keys = self.localizer.say, keys_of(offered)
        if not typed and len(offered) == 1:
            return offered[0]
        if typed and typed in keys:
            return offered[keys.index(typed)]
        found = fuzzy_match(typed, {place: offer.label for place, offer in enumerate(offered)})
        if typed.lstrip("-").isdigit():
            # A number that is no choice's own may be a whole label, but a slip must not be a move.
            found = [place for place in found if offered[place].label == typed]
        if len(found) == 1:
            return offered[found[0]]
        if found:
            listed = _listed([(offer, "") for offer in offered])
            some = [listed[place] for place in found[:_MOST_SUGGESTED]]
            more = ["     …"] if len(found) > len(some) else []
            _write([say("play.ambiguous", typed=typed), *some, *more])
        else:
            _write([say("play.unknown", typed=typed[:80])] if typed else [])
            _write([say("play.help" if offered else "play.after_end")])
        return None

    def _save(self, name: str) -> None:
        path = Path(name or self.save_path or self._unused_name())
        with suppress(RuntimeError, ValueError):
            path = path.expanduser()
            path = path.with_suffix(".json") if name and not path.suffix else path
        try:
            write_record(path, self.session.record())
        except WrongCall as error:
            console.refuse(error.problem, as_json=False)
            return
        self.own_files.add(os.path.realpath(path))
        again = command_line([*self.command, "--replay", str(path)])
        console.say(self.localizer.say("play.saved", file=str(path)), "\n  ", again)

    def _unused_name(self) -> str:
        """`pig.save.json` or, if that holds another game, `pig-2.save.json` and so on."""
        stem = self.compiled.program.root.name
        names = (f"{stem}{f'-{n}' if n > 1 else ''}.save.json" for n in itertools.count(1))
        return next(
            name
            for name in names
            if not os.path.lexists(name) or os.path.realpath(name) in self.own_files
        )

    def _look(self, typed: str, offered: list[Offer]) -> None:
        viewer = self.session.viewer(self.viewers)
        told = lines(self.session.entries, self.viewers, self.localizer)
        named = [thing for line in told for thing in line.things if viewer.sees(thing)]
        named += [thing for offer in offered for thing in offer.things]
        things = {thing.original or thing: thing for thing in [*named, *things_on(viewer)]}
        found = fuzzy_match(typed, {thing: self.localizer.text(thing) for thing in things.values()})
        if not found:
            _write([self.localizer.say("play.unseen", typed=typed[:80])])
        for thing in found[:_MOST_FACES]:
            self._show_face(
                thing, [*self._face(thing), *TextTable(viewer, self.localizer).now(thing)]
            )

    def _input(self, asking: str) -> str:
        if not self.at_keyboard:
            typed = sys.stdin.readline()
            console.say(asking, typed.strip())
            if not typed:
                raise _Quit
            return typed.strip()
        try:
            return input(printable(asking)).strip()
        except EOFError:
            console.say()
            raise _Quit from None


def _texts(told: list[Line]) -> list[str]:
    return [line.text for line in told if line.key not in _OWN_DOING]


def _sayings(told: list[Line]) -> int:
    return sum(line.key == "said" for line in told)


def _listed(priced: list[tuple[Offer, str]]) -> list[str]:
    """Each choice after its key, and with what it costs."""
    keys = keys_of([offer for offer, _ in priced])
    is_bare = all(key in ("", offer.label) for key, (offer, _) in zip(keys, priced, strict=True))
    return [
        ("  " if is_bare else f"{key:>3}. ") + offer.label + (f"  [{cost}]" if cost else "")
        for key, (offer, cost) in zip(keys, priced, strict=True)
    ]


def _begins(label: str, typed: str) -> bool:
    """One word must be all of it; more may be its first."""
    words, wanted = words_of(label), words_of(typed)
    return bool(wanted) and wanted == (words[: len(wanted)] if len(wanted) > 1 else words)


def _show_log(told: list[Line], parts: Callable[[Remarked], str] = lambda sum_: "") -> None:
    if told:
        console.say()
    for line in told:
        if line.key in ("phase", "ending", "winners"):
            _write([line.text], "faint" if line.key == "phase" else "strong")
        else:
            _write(f"  {text}" for text in line.text.splitlines())
            _write((f"    {text}" for text in map(parts, line.message.sums) if text), "faint")


def _width() -> int:
    return shutil.get_terminal_size((100, 24)).columns if sys.stdout.isatty() else 100


def _write(texts: Iterable[str], tone: console.Tone = "plain") -> None:
    """On a screen, a long line breaks between words, unless it is part of a board."""
    for text in texts:
        is_drawn = set(text) & set("|\\") or "   " in text.strip()
        if sys.stdout.isatty() and len(text) > _width() and not is_drawn:
            indent = " " * (len(text) - len(text.lstrip()) + 2)
            text = textwrap.fill(text, _width(), subsequent_indent=indent)
        console.say((text, tone))


def _in_columns(cells: list[str]) -> list[str]:
    """In as many columns as fit, each as wide as its own longest."""
    for across in range(6 if len(cells) > 8 else 1, 0, -1):
        down = -(-len(cells) // across)
        columns = [cells[first : first + down] for first in range(0, len(cells), down)]
        widths = [max(map(len, column)) + 2 for column in columns]
        if sum(widths) <= _width():
            break
    return ["".join(map(str.ljust, cells[row::down], widths)).rstrip() for row in range(down)]
