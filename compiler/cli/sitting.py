"""People at one terminal, taking turns with the keyboard."""

import shlex
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from rulewright.compiler.cli import console
from rulewright.compiler.files import write_file
from rulewright.compiler.playing.drawing import Drawing, items_of
from rulewright.compiler.playing.faults import fault_diagnostic
from rulewright.compiler.playing.log import Line, lines
from rulewright.compiler.playing.offers import Offer, offers, prompt
from rulewright.compiler.playing.records import as_text
from rulewright.compiler.playing.session import Bot, Session
from rulewright.compiler.playing.sight import mask_of
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.speaker import Speaker
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.compiling import Compiled, WrongCall
from rulewright.dsl.program.entities import Thing

_CLEAR_SCREEN_AND_HISTORY = "\x1b[H\x1b[2J\x1b[3J"
_FRENCH = {
    "annuler": "undo", "enregistrer": "save", "regarder": "look", "journal": "log",
    "aide": "help", "quitter": "quit",
}  # fmt: skip


class _Quit(Exception):
    pass


class Sitting:
    """The group's choices are made by the people there, or by a bot if there are none."""

    def __init__(
        self,
        session: Session,
        speaker: Speaker,
        bots: Mapping[int, Bot],
        compiled: Compiled,
        game: str,
        kept_in: Path | None,
    ) -> None:
        self.session, self.speaker, self.compiled = session, speaker, compiled
        self.game, self.kept_in = game, kept_in
        self.writer, graph = Writer(speaker), session.graph
        people = sum(mask_of(seat) for seat in range(1, graph.seats + 1) if seat not in bots)
        self.bots = {**bots} if people else {**bots, 0: bots[1]}
        self.together = people or graph.everyone
        self.viewers = self.together
        self.at_keyboard = sys.stdin.isatty()
        self.read: dict[int, int] = {}
        """How many entries of the log each set of viewers has been shown."""
        self.on_screen = 0
        self.secrets_on_screen = False
        self.faces_read: set[tuple[int, Thing]] = set()

    def play(self) -> int:
        say = self.speaker.say
        console.say((self.speaker.text(self.compiled.program.root), "strong"))
        self._write([f"{say('play.seed', seed=self.session.seed)}. {say('play.help')}"], "faint")
        try:
            while True:
                self.session.run(self.bots.get)
                if self.kept_in:
                    write_file(self.kept_in, as_text(self.session.record()))
                self._take_input(self._show())
        except _Quit:
            return int(self.session.status == "fault")

    def _show(self) -> list[Offer]:
        session, speaker = self.session, self.speaker
        choosing = session.status == "choice"
        seat = session.seat if choosing else 0
        self._turn_to(mask_of(seat) if seat else self.together, seat)
        if not choosing:
            self._show_table()
            self._show_log(self._unread(self.viewers))
            if session.status == "fault":
                fault = fault_diagnostic(session.graph, session.state, session.moves)
                console.show([fault], self.compiled.sources)
            if not self.at_keyboard or 0 in self.bots:
                raise _Quit
            self._write([speaker.say("play.after_end")], "faint")
            return []
        self._show_log(self._unread(self.viewers))
        self._show_new_faces()
        self._show_table()
        viewer = session.viewer(self.viewers)
        offered = offers(session.machine, viewer, speaker)
        who = session.graph.program.players[seat - 1]
        title = speaker.say("play.to_choose", who=who) if seat else speaker.say("play.together")
        phases = " > ".join(map(speaker.text, session.phases()))
        console.say("\n", (title, "strong"), (f"  {phases}" if phases else "", "faint"))
        self._write(filter(None, [prompt(session.machine, viewer, speaker)]))
        self._write(_in_columns([f"{n:>3}. {offer.label}" for n, offer in enumerate(offered, 1)]))
        return offered

    def _turn_to(self, viewers: int, seat: int) -> None:
        """Clears the screen and waits, if it had or will have something that not all may see."""
        session, changed = self.session, viewers != self.viewers
        news = session.entries[self.read.get(viewers, 0) :]

        def screen(mask: int) -> object:
            viewer, speaker = session.viewer(mask), self.speaker
            asked = offers(session.machine, viewer, speaker) if seat else []
            return Drawing(viewer, speaker).lines(), lines(news, mask, speaker), asked

        private = viewers != self.together and screen(viewers) != screen(self.together)
        if changed and (private or self.secrets_on_screen):
            if console.is_terminal(sys.stdout):
                sys.stdout.write(_CLEAR_SCREEN_AND_HISTORY)
            who = session.graph.program.players[seat - 1]
            words = self.speaker.say("play.hand_over" if seat else "play.hand_over_all", who=who)
            console.say("\n", (words, "note"))
            if self.at_keyboard and private:
                self._input(self.speaker.say("play.press_enter") + " ")
            self.on_screen, self.secrets_on_screen = 0, False
        self.viewers = viewers
        self.secrets_on_screen |= private

    def _unread(self, viewers: int) -> list[Line]:
        entries = self.session.entries
        first = min(self.read.get(viewers, 0), len(entries))
        if self.on_screen and not self.secrets_on_screen:
            first = max(first, self.on_screen)
        self.read[viewers] = self.on_screen = len(entries)
        return lines(entries[first:], viewers, self.speaker)

    def _show_log(self, told: list[Line]) -> None:
        if told:
            console.say()
        for line in told:
            if line.key in ("phase", "ending", "winners"):
                self._write([line.text], "faint" if line.key == "phase" else "strong")
            else:
                self._write(f"  {text}" for text in line.text.splitlines())

    def _show_table(self) -> None:
        if drawn := Drawing(self.session.viewer(self.viewers), self.speaker).lines():
            self._write(["", *drawn])

    def _take_input(self, offered: list[Offer]) -> None:
        """Until the game has moved, one way or the other."""
        say = self.speaker.say
        while True:
            typed = self._input("> ")
            word, _, rest = typed.partition(" ")
            labelled = [offer for offer in offered if _folded(offer.label) == _folded(typed)]
            order = "" if labelled else _FRENCH.get(word.lower(), word.lower())
            match order:
                case "quit" | "q":
                    raise _Quit
                case "undo" | "u" if self.session.undo(lambda seat: seat not in self.bots):
                    kept = len(self.session.entries)
                    self.read = {mask: min(count, kept) for mask, count in self.read.items()}
                    self.on_screen = min(self.on_screen, kept)
                    self._write([say("play.undone")])
                    return
                case "undo" | "u":
                    self._write([say("play.nothing_to_undo")])
                case "save":
                    self._save(rest.strip().strip('"'))
                case "look":
                    self._look(rest.strip())
                case "table":
                    self._show_table()
                case "log":
                    self._show_log(lines(self.session.entries, self.viewers, self.speaker))
                case "help" | "?":
                    self._write([say("play.help")])
                case _ if (offer := self._meant(typed, offered, labelled)) is not None:
                    self.session.move(offer.number)
                    return

    def _meant(self, typed: str, offered: list[Offer], labelled: list[Offer]) -> Offer | None:
        numbered = {str(number): offer for number, offer in enumerate(offered, 1)}
        if typed in numbered:
            return numbered[typed]
        found = labelled or [offer for offer in offered if _folded(typed) in _folded(offer.label)]
        if len(found) == 1 and not typed.isdigit():
            return found[0]
        if found and typed and not typed.isdigit():
            some = "; ".join(f"{offered.index(offer) + 1}. {offer.label}" for offer in found[:8])
            self._write([self.speaker.say("play.ambiguous", typed=typed, what=some)])
        else:
            unknown = [self.speaker.say("play.unknown", typed=typed[:80])] if typed else []
            self._write([*unknown, self.speaker.say("play.help")])
        return None

    def _save(self, name: str) -> None:
        path = Path(name or self.kept_in or f"{self.compiled.program.root.name}.save.json")
        path = path if path.suffix or not path.name else path.with_suffix(".json")
        try:
            if path.suffix.lower() != ".json" and path != self.kept_in and path.exists():
                raise WrongCall(f"{path} is already there, and is not a saved game")
            write_file(path, as_text(self.session.record()))
        except (WrongCall, OSError) as error:
            console.refuse(str(error), as_json=False)
            return
        again = shlex.join(["rulewright", "play", self.game, "--replay", str(path)])
        console.say(self.speaker.say("play.saved", file=str(path), command=again))

    def _look(self, typed: str) -> None:
        viewer = self.session.viewer(self.viewers)
        things = [item.thing for item in items_of(viewer.table()) if item.seen]
        told = lines(self.session.entries, self.viewers, self.speaker)
        things += [thing for line in told for thing in line.things if viewer.sees(thing)]
        named = {thing.original or thing: _folded(self.speaker.text(thing)) for thing in things}
        found = [thing for thing, name in named.items() if name == _folded(typed)]
        found = found or [thing for thing, name in named.items() if _folded(typed) in name]
        if not found or not typed:
            self._write([self.speaker.say("play.unseen", typed=typed[:80])])
        for thing in found[:5] if typed else []:
            self._show_face(thing)

    def _show_face(self, thing: Thing, known: Container[str] = ()) -> None:
        colon = self.speaker.language.words["rules.colon"]
        said = [t for t in thing_text(self.writer, thing).text_lines(colon) if t not in known]
        if said or not known:
            self._write(["", self.speaker.text(thing)], "strong")
            self._write(f"  {text}" for text in said)

    def _show_new_faces(self) -> None:
        """Cards that are laid out are there to be read, so nobody has to ask for them."""
        rows = self.session.viewer(self.viewers).table().rows
        seen = [item.thing for row in rows if row.spread for item in row.items if item.seen]
        for thing in seen:
            if not {(self.viewers, thing), (self.together, thing)} & self.faces_read:
                told = lines(self.session.entries, self.viewers, self.speaker)
                self._show_face(thing, {line.text for line in told})
                self.faces_read.add((self.viewers, thing))

    def _input(self, asking: str) -> str:
        console.say(asking, end="")
        typed = sys.stdin.readline()
        if not typed or not self.at_keyboard:
            console.say(typed.strip())
        if not typed:
            raise _Quit
        return typed.strip()

    def _write(self, texts: Iterable[str], tone: console.Tone = "plain") -> None:
        width = shutil.get_terminal_size((100, 24)).columns if sys.stdout.isatty() else None
        for text in texts:
            if width and len(text) > width and "|" not in text:
                indent = " " * (len(text) - len(text.lstrip()) + 2)
                text = textwrap.fill(text, width, subsequent_indent=indent)
            console.say((text, tone))


def _in_columns(cells: list[str]) -> list[str]:
    width = max(map(len, cells)) + 2
    across = max(1, 80 // width) if len(cells) > 8 else 1
    down = -(-len(cells) // across)
    return ["".join(cell.ljust(width) for cell in cells[n::down]).rstrip() for n in range(down)]


def _folded(text: str) -> str:
    """Without case, accents or doubled spaces, which nobody should have to type."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())
