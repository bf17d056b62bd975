"""Lists each kind of mistake that published games shipped with, as single edits that make it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Literal

from attrs import evolve, frozen

from rulewright.dsl.driver import Compiled
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.types import ThingType, YesNoType
from rulewright.dsl.program.walk import Part, walk
from rulewright.dsl.source.spans import Span

SIMPLE = (s.Do, s.Assign, s.MoveTo, s.Finish)
NUMBER = r"(?<![\w{])\d+\b"
FRENCH = r'\bfr "((?:[^"\\]|\\.)*)"'
POINTERS = (
    ("Read card {}.", "Lisez la carte {}."),
    ("The answer is on {}.", "La réponse est au {}."),
    ("Now fetch number {} from the deck.", "Allez chercher le numéro {} dans le paquet."),
    ("(See {}.)", "(Voir {}.)"),
    ("Go on with #{}.", "Continuez avec le #{}."),
    ("Add card {} to your hand.", "Ajoutez la carte {} à votre main."),
    ("Flip {} over.", "Retournez la {}."),
    ("What happens next is told on the {}th card.", "La suite est sur la {}e carte."),
)
"""How a writer may point at a card by its number, whether or not the checker knows the phrase."""


@frozen
class Fault:
    """A fault is one edit. `shows` is where it would make a difference, and `added` goes at the end
    of the main file."""

    shows: Literal["play", "print", "box"]
    edits: tuple[tuple[Span, str], ...]
    added: str = ""


class Game:
    """This has the designer's own files, and the parts of the rules that are written in them."""

    def __init__(self, compiled: Compiled) -> None:
        self.compiled, self.program = compiled, compiled.program
        program, files = compiled.program, compiled.program.root.files
        self.lines = {
            file: compiled.sources[file].text.split("\n")
            for file in files
            if "example" not in Path(file).parent.name or file == files[0]
        }
        rules = [*program.phrases, *filter(None, [program.play])]
        said = [w for rule in rules for w in (rule.wording, rule.negative, rule.log) if w]
        blocks = [rule.body for rule in rules]
        blocks += [reaction.body for rule in rules for reaction in rule.reactions]
        blocks += [answer.body for thing in program.things if thing for answer in thing.answers]
        parts = list({id(part): part for part in walk(*blocks, tuple(said))}.values())
        self.steps = [p for p in parts if isinstance(p, s.Step | s.Option) and self.owns(p.span)]
        wordings = (part for part in parts if isinstance(part, x.Wording))
        self.wordings = [w for w in wordings if self.owns(w.text.versions[0].span)]
        fields = [*program.tracks, *(field for kind in program.kinds for field in kind.fields)]
        names = {one.name: one for one in (*fields, *program.things) if one}
        lines = [step.span for step in self.steps]
        lines += [t.span for t in program.things if t and t.written and self.owns(t.span)]
        words = (at for line in lines for at in self.find(r'"[^"]*"|[A-Za-z_][\w.]*', line))
        self.mentions = {at: names[self.text(at)] for at in words if self.text(at) in names}

    def owns(self, span: Span) -> bool:
        return span.file in self.lines

    def text(self, span: Span) -> str:
        return self.lines[span.file][span.line - 1][span.column - 1 : span.end - 1]

    def find(self, pattern: str, within: Span | None = None, group: int = 0) -> Iterator[Span]:
        everywhere = (
            Span(file, number, 1, len(line) + 1)
            for file, lines in self.lines.items()
            for number, line in enumerate(lines, 1)
        )
        for span in [within] if within else everywhere:
            for match in re.finditer(pattern, self.text(span)):
                start, end = match.span(group)
                yield evolve(span, column=span.column + start, end=span.column + end)

    def with_fault(self, fault: Fault) -> dict[Path, str]:
        lines = {file: list(lines) for file, lines in self.lines.items()}
        for span, text in sorted(fault.edits, reverse=True):
            line = lines[span.file][span.line - 1]
            lines[span.file][span.line - 1] = line[: span.column - 1] + text + line[span.end - 1 :]
        lines[self.program.root.span.file].append(fault.added)
        return {self.compiled.paths[file]: "\n".join(new) for file, new in lines.items()}

    def told(self, fault: Fault) -> str:
        edits = [f"{span} `{self.text(span)}` to `{text}`" for span, text in fault.edits[:1]]
        return " ".join([*edits, *([f"adding `{fault.added[:60]}`"] if fault.added else [])])


Planter = Callable[[Game, Random], Iterator[Fault]]


def _edit(shows: Literal["play", "print", "box"], span: Span, text: str, added: str = "") -> Fault:
    return Fault(shows, ((span, text),), added)


def _left_out(steps: Iterator[Part]) -> Iterator[Fault]:
    return (_edit("play", step.span, "do nothing") for step in steps if isinstance(step, SIMPLE))


def _names_a_thing(step: Part) -> bool:
    parts = walk(step) if isinstance(step, s.Do) else ()
    return any(isinstance(p, x.Literal) and isinstance(p.type, ThingType) for p in parts)


def typed_number(game: Game, random: Random) -> Iterator[Fault]:
    for story in filter(None, game.program.texts):
        pointer, number = random.choice(POINTERS), random.randint(2, 120)
        edits = [
            (evolve(start, column=start.end), f"{pointer[v.language == 'fr'].format(number)} ")
            for v in story.text.versions
            if game.owns(v.span)
            for start in list(game.find('"', v.span))[:1]
        ]
        yield from [Fault("print", tuple(edits))] if edits else []


def second_name(game: Game, random: Random) -> Iterator[Fault]:
    standard = game.program.standard
    for span, target in game.mentions.items():
        match target:
            case Thing(parent=None, kind=kind) if kind.is_a(standard["token"]) or kind.reached:
                yield _edit("play", span, "twin", f'{kind.name} twin "Twin" fr "Jumeau"')
            case Field(flag=True, owner=owner) if owner:
                added = f'extend {owner.name}: flag twin "twin" fr "jumeau"'
                yield _edit("play", span, "twin", added)
            case Field(owner=None, axis=None, type=YesNoType()):
                yield _edit("play", span, "twin", "track twin: yes or no")


def forgotten_step(game: Game, random: Random) -> Iterator[Fault]:
    branches = [step.body for step in game.steps if isinstance(step, s.Option)]
    branches += [
        b for step in game.steps if isinstance(step, s.If) for b in (step.then, step.otherwise)
    ]
    branches += [answer.body for thing in game.program.things if thing for answer in thing.answers]
    return _left_out(step for block in branches for step in block if game.owns(step.span))


def dearer(game: Game, random: Random) -> Iterator[Fault]:
    """An amount in a step, a condition or a setting goes up or down."""
    spans = [step.span for step in game.steps if isinstance(step, (*SIMPLE, s.Require))]
    spans += [change.span for setting in game.program.settings for change in setting.changes[1:]]
    for span in (at for one in spans if game.owns(one) for at in game.find(NUMBER, one)):
        old = int(game.text(span))
        new = random.choice([old // 4, old + 1, old + 2, old * 4])
        yield from [_edit("play", span, str(new))] if new != old else []


def missing_link(game: Game, random: Random) -> Iterator[Fault]:
    return _left_out(step for step in game.steps if _names_a_thing(step))


def wrong_link(game: Game, random: Random) -> Iterator[Fault]:
    things = [(span, one) for span, one in game.mentions.items() if isinstance(one, Thing)]
    for span, thing in things:
        others = {
            game.text(at) for at, one in things if one.kind is thing.kind and one is not thing
        }
        yield from [_edit("play", span, random.choice(sorted(others)))] if others else []


def no_way_out(game: Game, random: Random) -> Iterator[Fault]:
    loops = [step for step in game.steps if isinstance(step, s.Repeat) and step.times is None]
    yield from _left_out(part for loop in loops for part in walk(loop.body))
    exits = (step for step in game.steps if isinstance(step, s.Stop | s.StopRepeating))
    yield from (_edit("play", step.span, "do nothing") for step in exits)


def endless_gain(game: Game, random: Random) -> Iterator[Fault]:
    return (_edit("play", span, "") for span in game.find(r"^ +once$"))


def _reworded(game: Game, pattern: str, new: Callable[[str], str]) -> Iterator[Fault]:
    """The same change in each language, so that only the rule can give it away."""
    for wording in game.wordings:
        first, *_ = versions = wording.text.versions
        for old in dict.fromkeys(map(game.text, game.find(pattern, first.span))):
            exact, text = rf"(?<!\d){re.escape(old)}(?!\d)", new(old)
            spans = [span for version in versions for span in game.find(exact, version.span)]
            yield from [Fault("print", tuple((at, text) for at in spans))] if text != old else []


def wrong_amount(game: Game, random: Random) -> Iterator[Fault]:
    names = "|".join(["n", *(setting.name for setting in game.program.settings)])
    yield from _reworded(game, NUMBER, lambda old: str(int(old) + random.randint(1, 3)))
    yield from _reworded(game, rf"\{{(?:{names})\}}", lambda old: str(random.randint(2, 9)))


def wrong_attribute(game: Game, random: Random) -> Iterator[Fault]:
    pattern = r"\{(?:icon|name) \w+\}"
    others = sorted(set(map(game.text, game.find(pattern))))
    return _reworded(game, pattern, lambda old: random.choice(others))


def too_many(game: Game, random: Random) -> Iterator[Fault]:
    for kind in (kind for kind in game.program.kinds if kind.supply and kind.things):
        spare = range((kind.supply or 0) - len(kind.things) + 1)
        word = random.choice(kind.things).kind.name
        yield Fault("box", (), "\n".join(f'{word} spare_{n} "Spare" fr "Rechange"' for n in spare))
    for span in game.find(r"^ +test \w+:.*?(\d+) \w+", group=1):
        yield _edit("box", span, str(random.randint(41, 60)))


def too_few(game: Game, random: Random) -> Iterator[Fault]:
    """The box holds fewer of something than the setting for it said."""
    for setting in game.program.settings:
        if setting.name.endswith("_supply") and isinstance(setting.value, int):
            yield Fault("play", (), f"{setting.name} = {random.randint(1, 8)}")


def unstated(game: Game, random: Random) -> Iterator[Fault]:
    yield from (_edit("print", span, "") for span in game.find(r"^ +order \d+$"))
    yield from (_edit("print", span, "") for span in game.find(r",\s+then the [\w .]+?(?=\)|$)"))
    for step in (step for step in game.steps if isinstance(step, s.If) and not step.otherwise):
        guards = game.find(r"^if (.* is not (?:empty|nothing))(?=:|$)", step.span, group=1)
        yield from (_edit("play", span, "yes") for span in guards)
        if "is empty" in game.text(step.span):
            yield from _left_out(iter(step.then))
    for option in (step for step in game.steps if isinstance(step, s.Option)):
        guards = game.find(r' if [^"]* is not empty(?= "|:|$)', option.span)
        yield from (_edit("play", span, "") for span in guards)


def _mistranslated(game: Game, pattern: str, new: Callable[[str], str]) -> Iterator[Fault]:
    for span in (at for text in game.find(FRENCH, group=1) for at in game.find(pattern, text)):
        yield from (
            [_edit("print", span, text)]
            if (text := new(game.text(span))) != game.text(span)
            else []
        )


def other_number(game: Game, random: Random) -> Iterator[Fault]:
    return _mistranslated(game, NUMBER, lambda old: str(int(old) + random.randint(1, 3)))


def other_way(game: Game, random: Random) -> Iterator[Fault]:
    opposites = {"ou plus": "ou moins", "au moins": "au plus"}
    opposites |= {second: first for first, second in opposites.items()}
    return _mistranslated(game, rf"\b(?:{'|'.join(opposites)})\b", opposites.__getitem__)


def other_icon(game: Game, random: Random) -> Iterator[Fault]:
    others = sorted(set(map(game.text, game.find(r"\{icon \w+\}"))))
    return _mistranslated(game, r"\{icon \w+\}", lambda old: random.choice(others))


def lost_hole(game: Game, random: Random) -> Iterator[Fault]:
    return _mistranslated(game, r"\{[^{}:]+\}", lambda old: "")


def untranslated(game: Game, random: Random) -> Iterator[Fault]:
    return (_edit("print", span, "") for span in game.find(FRENCH))


def after_the_end(game: Game, random: Random) -> Iterator[Fault]:
    """Another of the game's steps follows an ending, or an effect that ends with one."""
    plain = [step for step in game.steps if isinstance(step, SIMPLE)]
    for step in plain:
        last = step.phrase.body[-1:] if isinstance(step, s.Do) else (step,)
        before = game.text(evolve(step.span, column=1, end=step.span.column))
        if last and isinstance(last[0], s.Finish) and not before.strip():
            more = random.choice(
                ['say "It goes on." fr "Cela continue."', game.text(random.choice(plain).span)]
            )
            yield _edit("print", evolve(step.span, column=step.span.end), f"\n{before}{more}")


KINDS: dict[str, tuple[Planter, ...]] = {
    "Wrong printed number": (typed_number,),
    "One flag, two names": (second_name,),
    "Forgotten on one branch": (forgotten_step,),
    "One coin short": (dearer,),
    "Map cut in two": (missing_link,),
    "Link to the wrong place": (wrong_link,),
    "Loop": (no_way_out, endless_gain),
    "Wrong amount or attribute": (wrong_amount, wrong_attribute),
    "Wrong component count": (too_many, too_few),
    "Unstated order or tie": (unstated,),
    "Translation changes the rule": (other_number, other_way, other_icon, lost_hole, untranslated),
    "Play goes on after the end": (after_the_end,),
}
