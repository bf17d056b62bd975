"""The whole of a game, for one set of variants, one number of players and one set of settings."""

from pathlib import Path
from typing import Literal

from attrs import Factory, define, field

from rulewright.dsl.program.campaigns import Campaign
from rulewright.dsl.program.claims import Claim, Example, Question, Setup
from rulewright.dsl.program.derived import Derived
from rulewright.dsl.program.entities import (
    Board,
    Die,
    Entity,
    Field,
    Kind,
    Sentence,
    Setting,
    Thing,
)
from rulewright.dsl.program.expressions import Local
from rulewright.dsl.program.puzzles import Clues, Puzzle, knowledge_fields
from rulewright.dsl.program.rules import Answer, Phrase, Reaction
from rulewright.dsl.program.tiles import Tiling
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

STANDARD = "standard"
"""The module of the kinds and phrases that every game has."""


def announces_the_end(phrase: Phrase) -> bool:
    """Whether it is the event that comes before each step that ends the game."""
    return (phrase.home.module, phrase.name) == (STANDARD, "the game ends with {outcome}")


@define(eq=False, kw_only=True, repr=False)
class Module(Entity):
    """A file with a heading, and the files that it includes."""

    role: Literal["scenario", "ruleset", "game"]
    path: Path
    bundled: bool
    language: str = "en"
    uses: list[str] = Factory(list)
    files: list[str] = Factory(list)
    credits: list[Sentence] = Factory(list)


@define(eq=False, kw_only=True, repr=False)
class Variant(Entity):
    """If its prose has holes it is there only while the variant is active, and can fill them.

    One that `replays` a version holds the game's earlier play, for saved games of that version
    or of an older one.
    """

    includes: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    replays: int = 0
    active: bool = False

    @property
    def is_playable(self) -> bool:
        """Whether players are offered it. One that is unprinted and only opens old saves is not."""
        unprinted = any((h.topic, h.words) == ("print", ("nothing",)) for h in self.hints)
        return not (self.replays and unprinted)


@define(eq=False, kw_only=True, repr=False)
class Passage(Entity):
    """Prose that is only printed. A `component` has the `count` that the box holds."""

    role: Literal["assumption", "ruling", "rule", "term", "component"]
    count: int | None = None


@define(eq=False, kw_only=True, repr=False)
class Policy(Entity):
    """A designer's bot. Its preferences are in the `scores` of each option."""


@frozen
class Reference:
    """A place where a name, or a phrase, is used."""

    span: Span
    target: Entity | Local


@frozen
class FixedNumber:
    """A card's number, with the line that fixes it."""

    number: int
    span: Span


@define(eq=False, repr=False)
class Program:
    """`modules` and the lists of declarations run from the standard module up to `root`.

    `things[0]` and `texts[0]` are none, so that a value indexes them directly.
    `standard` has the standard module's kinds by name: thing, player, token, shield, card, die,
    board, cell, direction and ending. `words` names locals in print.
    """

    root: Module
    setup: Setup
    modules: dict[str, Module] = Factory(dict)
    player_counts: range = range(1, 2)
    players: list[Thing] = Factory(list)
    standard: dict[str, Kind] = Factory(dict)
    kinds: list[Kind] = Factory(list)
    things: list[Thing | None] = Factory(lambda: [None])
    texts: list[Sentence | None] = Factory(lambda: [None])
    tracks: list[Field] = Factory(list)
    settings: list[Setting] = Factory(list)
    dice: list[Die] = Factory(list)
    boards: list[Board] = Factory(list)
    tiling: Tiling | None = None
    phrases: list[Phrase] = Factory(list)
    play: Phrase | None = None
    variants: list[Variant] = Factory(list)
    claims: list[Claim] = Factory(list)
    examples: list[Example] = Factory(list)
    questions: list[Question] = Factory(list)
    policies: list[Policy] = Factory(list)
    passages: list[Passage] = Factory(list)
    words: dict[str, Sentence] = Factory(dict)
    references: list[Reference] = Factory(list)
    campaign: Campaign = Factory(Campaign)
    clues: Clues | None = None
    puzzles: dict[Thing, Puzzle] = Factory(dict)
    fixed_numbers: dict[Thing, FixedNumber] = Factory(dict)
    derived: Derived = field(factory=Derived, init=False)

    def thing(self, id: int) -> Thing:
        found = self.things[id]
        if found is None:
            raise LookupError("nothing is not a thing")
        return found

    def is_of_puzzles(self, entity: Entity | Reaction | Answer) -> bool:
        """Whether it is declared in the bundled module of clues and puzzles."""
        return self.clues is not None and entity.home.module == self.clues.known.home.module

    def is_knowledge(self, thing: Thing) -> bool:
        """Whether it is a clue or a puzzle, which is in the players' heads and not in the box."""
        return any(flag.owner and thing.kind.is_a(flag.owner) for flag in knowledge_fields(self))

    def is_led_to(self, thing: Thing) -> bool:
        """Whether its number is found by solving a puzzle, so that no other page may print it."""
        first = thing.original or thing
        return any(one.lead and one.lead.card is first for one in self.puzzles.values())

    def standard_field(self, kind: str, name: str) -> Field:
        """A field that every game has, such as an ending's `victory` or a cell's `owner`."""
        return next(field for field in self.standard[kind].fields if field.name == name)
