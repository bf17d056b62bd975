"""The typed syntax tree: a class for each rule of the grammar that has a meaning of its own.

The class `ForEach` is the rule `for_each`. The parser fills each field from the part of the rule
that has its name, or a list from every such part. A field of `Tokens` is a run of items, which the
matcher reads once the game's phrases and types are known. A `body` has the lines of a block, each
parsed when it is checked, so that one bad line never hides the next.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar, dataclass_transform

import attrs
from attrs import Factory

from rulewright.dsl.source.spans import Span
from rulewright.dsl.syntax.tree import Item, Member, Number, Quoted, Tokens, Word, shown, span_of

if TYPE_CHECKING:
    from rulewright.dsl.syntax.layout import Line

T = TypeVar("T", covariant=True)
C = TypeVar("C", bound=type)


@dataclass_transform(kw_only_default=True, frozen_default=True)
def node(cls: C) -> C:
    """Declares a frozen class of nodes. They all share the methods of `Node`, since attrs would
    compile some for each class at every start."""
    return cls


def field_types(cls: type[Node]) -> dict[str, str]:
    """The fields of a class of nodes, each with its type as written."""
    bases = (base for base in reversed(cls.__mro__) if issubclass(base, Node))
    return {name: type_ for base in bases for name, type_ in base.__annotations__.items()}


@cache
def _list_fields(cls: type[Node]) -> list[str]:
    return [name for name, type_ in field_types(cls).items() if type_.startswith("list[")]


@node
class Node:
    """`first` is the item that it begins with, after any `override`, and `run` is all of it."""

    first: Item
    run: Tokens = ()
    body: list[Line] = Factory(list)

    def __init__(self, **parts: object) -> None:
        cls: Any = type(self)
        vars(self).update({name: [] for name in _list_fields(cls)}, **parts)

    def __setattr__(self, name: str, value: object) -> None:
        raise attrs.exceptions.FrozenInstanceError

    @property
    def keyword(self) -> str:
        return self.first.key

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {shown(self.run)}>"

    @property
    def span(self) -> Span:
        return span_of(self.run or (self.first,))


@attrs.frozen(eq=False)
class OneOf(Generic[T]):
    """A rule that is a choice among others, and gives the node of whichever fits."""

    rule: str


# Lines that are their keyword and one thing more.


@node
class TextLine(Node):
    """The text is in `body` if it follows a colon or stands on the line below."""

    text: Quoted | None = None


@node
class NumberLine(Node):
    number: Tokens = ()


@node
class ListLine(Node):
    list: Tokens = ()


@node
class TestLine(Node):
    condition: Tokens = ()


@node
class NamesLine(Node):
    names: list[Word] = Factory(list)


# fmt: off
class TitleLine(TextLine): ...
class PluralLine(TextLine): ...
class Paragraph(TextLine): ...
class Picture(TextLine): ...
class Back(TextLine): ...
class Row(TextLine): ...
class Denial(TextLine): ...
class Log(TextLine): ...
class Copies(NumberLine): ...
class CardNumber(NumberLine): ...
class Supply(NumberLine): ...
class Gives(ListLine): ...
class StartsWith(ListLine): ...
class Faces(ListLine): ...
class ReachedWhen(TestLine): ...
class AlsoCalled(NamesLine): ...
class Link(NamesLine): ...
class FaceDown(Node): ...
class Silent(Node): ...
class Quietly(Node): ...
class Printed(Node): ...
class PlayBegins(Node): ...
# fmt: on


# Declarations.


@node
class Declaration(Node):
    name: Word | None = None
    title: Quoted | None = None
    override: bool = False

    @property
    def span(self) -> Span:
        return (self.name or self.title or self.first).span


@node
class Use(Declaration):
    module: Word | None = None
    file: Quoted | None = None


@node
class Format(Declaration):
    version: Number


@node
class Language(Declaration):
    code: Tokens = ()


@node
class Players(Declaration):
    fewest: int = 0
    most: Tokens = ()


@node
class PlayerCount(Node):
    fewest: int = 0
    up_to: int | None = None


@node
class ForPlayers(Declaration):
    player_counts: list[PlayerCount] = Factory(list)

    def takes_in(self, players: int) -> bool:
        return any(
            each.fewest <= players <= (each.fewest if each.up_to is None else each.up_to)
            for each in self.player_counts
        )


@node
class OnlyWith(Declaration):
    kinds: list[Word] = Factory(list)


@node
class VariantRelation(Node):
    variants: list[Word] = Factory(list)


@node
class Stored(Declaration):
    """A setting, a track or a field. With an `axis`, it has a value for each thing of that kind."""

    name: Word
    label: Quoted | None = None
    type: Tokens = ()
    axis: Word | None = None
    value: Tokens = ()
    qualifiers: list[Word] = Factory(list)


@node
class SettingChange(Declaration):
    name: Word
    operator: str = "="
    value: Tokens = ()


@node
class KindDeclaration(Declaration):
    name: Word
    plural: Word | None = None
    parent: Word | None = None


@node
class Extension(Declaration):
    reference: Tokens = ()


@node
class Dimension(Node):
    """One of what things are made `for each` of: a kind, or a name for each number of a range."""

    first: Word
    low: Tokens = ()
    last: Tokens = ()


@node
class ThingDeclaration(Declaration):
    """Its `first` word is its kind."""

    first: Word
    dimensions: list[Dimension] = Factory(list)


@node
class Holding(Node):
    capacity: Tokens = ()
    kinds: Word
    arrangements: list[Tokens] = Factory(list)


@node
class ZoneDeclaration(ThingDeclaration):
    holding: Holding


@node
class Sheet(Declaration):
    first: Word
    file: Quoted
    page: Quoted | None = None


@node
class Board(Declaration):
    name: Word
    kinds: Word | None = None


@node
class PhraseDeclaration(Declaration):
    pattern: Tokens = ()
    label: Quoted | None = None


@node
class Reaction(Declaration):
    occasion: Tokens = ()
    condition: Tokens = ()


@node
class Modifier(Declaration):
    adjustment: Tokens = ()
    condition: Tokens = ()
    phase_name: Tokens = ()
    begins: bool = False
    label: Quoted | None = None


@node
class Question(Declaration):
    binders: list[Binder] = Factory(list)


@node
class Passage(Declaration):
    number: Tokens = ()


@node
class Hint(Declaration):
    hint_words: Tokens = ()


# fmt: off
class Heading(Declaration): ...
class Include(Use): ...
class Replays(Format): ...
class Credit(Declaration): ...
class Setting(Stored): ...
class Track(Stored): ...
class HandOn(Stored): ...
class HandOnAlways(Declaration): ...
class Follows(Use): ...
class FieldDeclaration(Stored): ...
class VariantDeclaration(Declaration): ...
class Shield(ThingDeclaration): ...
class Token(ThingDeclaration): ...
class Card(ThingDeclaration): ...
class Effect(PhraseDeclaration): ...
class Event(PhraseDeclaration): ...
class Phase(PhraseDeclaration): ...
class Play(PhraseDeclaration): ...
class ConditionDeclaration(PhraseDeclaration): ...
class ValueDeclaration(PhraseDeclaration): ...
class TimedModifier(Modifier): ...
class Claim(Declaration): ...
class Example(Declaration): ...
class Props(Declaration): ...
class Policy(Declaration): ...
class Chapter(Declaration): ...
class Component(Passage): ...
class WordDeclaration(Declaration): ...
# fmt: on

DECLARATION = OneOf[Declaration]("declaration")


# In kinds, things and boards.


@node
class FlagDeclaration(Node):
    flag: Tokens = ()
    label: Quoted | None = None
    secret: bool = False


@node
class Instance(Node):
    name: Word
    label: Quoted | None = None


@node
class Instances(Node):
    instances: list[Instance] = Factory(list)


@node
class Contains(Node):
    kinds: list[Word] = Factory(list)


@node
class Written(Node):
    pattern: Tokens = ()
    label: Quoted | None = None


@node
class Holds(Node):
    holding: Holding


@node
class Lint(Node):
    finding: Tokens
    condition: Tokens
    label: Quoted


@node
class FieldValue(Node):
    indexed: Member | None = None
    value: Tokens = ()


@node
class FlagValue(Node):
    denied: bool = False
    flag: Tokens = ()


@node
class StartsIn(Node):
    zone: Tokens = ()


@node
class Solution(Node):
    value: Tokens = ()


@node
class LeadsTo(NumberLine):
    thing: Tokens = ()


@node
class Grid(Node):
    columns: Tokens = ()
    rows: Tokens = ()
    diagonals: bool = False


@node
class Key(NamesLine):
    character: Quoted
    label: Quoted | None = None


@node
class Gendering(Node):
    language_code: Word | None = None
    gender: str = ""


@node
class GenderLine(Node):
    genderings: list[Gendering] = Factory(list)


@node
class IconLine(TextLine):
    icon: Word | None = None


Description = TitleLine | PluralLine | Paragraph | GenderLine | IconLine | Picture | Hint
DESCRIPTION = OneOf[Description]("description")


# Types.


@node
class ListType(Node):
    type: Tokens = ()


@node
class ZoneType(Node):
    kinds: Word


@node
class KindType(Node):
    kind: Word


@node
class RangeType(Node):
    low: Tokens = ()
    high: Tokens = ()


# fmt: off
class PlainType(Node): ...
class YesOrNo(Node): ...
# fmt: on

TYPE = OneOf[PlainType | YesOrNo | ListType | ZoneType | RangeType | KindType]("type_form")


# In phrases.


@node
class Wording(Node):
    code: Tokens = ()
    text: Quoted


@node
class EventHeading(Node):
    cue: Tokens = ()
    name: Word | None = None
    label: Quoted | None = None


@node
class Let(Node):
    name: Word
    value: Tokens = ()


@node
class Case(Node):
    value: Tokens = ()
    condition: Tokens = ()


@node
class Order(Node):
    rank: Tokens = ()


@node
class Depth(Node):
    number: Tokens = ()


@node
class Pointless(Node):
    condition: Tokens = ()


PhraseNote = Denial | Log | Silent | Depth | Pointless | EventHeading | Description
PHRASE_NOTE = OneOf[PhraseNote]("phrase_note")


# Steps.


@node
class Binder(Node):
    """`name in list`. With no `list`, the name is that of a kind, and stands for each thing."""

    first: Word
    list: Tokens = ()
    condition: Tokens = ()


@node
class Described(Node):
    text: Quoted


@node
class ForEach(Node):
    binder: Binder


class AtOnce(ForEach): ...


@node
class Repeat(NumberLine):
    """`condition` is that of a `while`."""

    until: Tokens = ()
    condition: Tokens = ()


@node
class Chooser(Node):
    """With no `player`, it is the group."""

    player: Tokens = ()
    secretly: bool = False


@node
class Choice(Node):
    chooser: Chooser
    label: Quoted | None = None


@node
class Solving(Node):
    chooser: Chooser
    thing: Tokens = ()


@node
class BranchLine(TestLine):
    solving: Solving | None = None

    @property
    def test(self) -> Tokens:
        """All that follows `if`. A game may have a condition of its own with the word `solves`."""
        return self.solving.run if self.solving else self.condition


# fmt: off
class IfStep(BranchLine): ...
class ElseStep(BranchLine): ...
# fmt: on


@node
class Offer(ListLine):
    label: Quoted | None = None


@node
class Pick(Offer):
    chooser: Chooser
    may: bool = False
    secretly: bool = False
    name: Word


@node
class SoMany(NumberLine):
    """How many are chosen, and their name: a `number`, from `low` to `high`, or `all`."""

    low: Tokens = ()
    high: Tokens = ()
    all: bool = False
    name: Word


@node
class Pool(Offer):
    """The list from which several are chosen."""

    in_order: bool = False


@node
class PickSeveral(Node):
    chooser: Chooser
    may: bool = False
    secretly: bool = False
    so_many: SoMany
    pool: Pool


@node
class Option(Node):
    name: Word | None = None
    binders: list[Binder] = Factory(list)
    condition: Tokens = ()
    label: Quoted | None = None


@node
class Ranking(Node):
    extremes: list[Extreme] = Factory(list)
    settled: bool = False


class Extreme(NumberLine): ...


@node
class OnlyWithStep(Node):
    kinds: list[Word] = Factory(list)


BlockStep = (
    IfStep
    | ElseStep
    | ForEach
    | AtOnce
    | Repeat
    | Choice
    | Pick
    | PickSeveral
    | TimedModifier
    | Described
    | Quietly
    | OnlyWithStep
)
BLOCK_STEP = OneOf[BlockStep]("block_step")


# In examples, questions and policies.


@node
class WithVariants(Node):
    variants: list[Word] = Factory(list)


@node
class WithPlayers(Node):
    seats: int = 0


@node
class WithSeed(Node):
    seed: int = 0


@node
class Given(Node):
    action: Tokens = ()


@node
class Outcomes(Node):
    value: Tokens = ()


@node
class Choose(Node):
    wanted: Tokens = ()


@node
class Expectation(Node):
    """That a choice is `wanted` or not, that a `player` or the group `chooses`, or a condition."""

    denied: bool = False
    wanted: Tokens = ()
    player: Tokens = ()
    chooses: bool = False
    condition: Tokens = ()


@node
class Then(Node):
    expectation: Expectation | None = None


@node
class Measure(Node):
    name: Word | None = None
    label: Quoted | None = None


@node
class Preference(Node):
    option_name: Word
    number: Tokens = ()
    condition: Tokens = ()


class WithSetting(Let): ...


SETUP = OneOf[WithVariants | WithPlayers | WithSeed | WithSetting]("setup")
SCRIPT_LINE = OneOf[PlayBegins | Given | Outcomes | Choose | Then]("script_line")
PHRASE = OneOf[object]("phrase")
