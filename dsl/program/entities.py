"""What a game is made of: kinds, things, their fields, and settings."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from attrs import Factory, define, field

from rulewright.dsl.program.text import Text
from rulewright.dsl.program.types import Type
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import frozen

if TYPE_CHECKING:
    from rulewright.dsl.program.expressions import Deferred, Expression, Wording
    from rulewright.dsl.program.rules import Answer


@frozen
class Sentence:
    """A text with a value for each of its slots, ready to be worded in any language.

    If it was filled in before play, `sources` has the expression that gave each value.
    """

    text: Text
    values: tuple[Spoken, ...] = ()
    sources: tuple[Expression, ...] = field(default=(), eq=False, repr=False)


@frozen
class Unseen:
    """Stands in a sentence for a thing, or a secret value, that the listener may not know.

    One with a `source` is a value that only play will give, and is printed as a blank.
    """

    kind: Kind | None
    source: Expression | None = None


@frozen
class Hint:
    """A `look`, `print` or `check` line. The job that it speaks to gives it its meaning."""

    topic: Literal["look", "print", "check"]
    words: tuple[str | int | float | Text, ...]
    span: Span


@frozen
class Home:
    """Where something was declared. `module` is a key of `Program.modules`."""

    module: str
    variant: str | None = None
    chapter: Sentence | None = None


@frozen
class PictureLayer:
    """One `picture` line. Its file may be art that is not drawn yet, and then does not exist."""

    file: Path
    home: Home
    exists: bool = True


@define(eq=False, kw_only=True, repr=False)
class Entity:
    """Whatever has a name. `genders` maps a language to `masculine`, `feminine` or `neuter`.

    `icon` is a file that exists, inside the project or bundled. `layers` go from the bottom up.
    `prose` is its `text` paragraphs.
    """

    name: str
    span: Span
    home: Home
    title: Sentence | None = None
    plural: Sentence | None = None
    genders: dict[str, str] = Factory(dict)
    icon: Path | None = None
    layers: tuple[PictureLayer, ...] = ()
    prose: list[Sentence] = Factory(list)
    hints: list[Hint] = Factory(list)

    @property
    def picture(self) -> Path | None:
        """The top one of its layers that exists, for a page that shows only one."""
        return next((layer.file for layer in reversed(self.layers) if layer.exists), None)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


@frozen
class Holding:
    """What makes a thing a zone. A zone that is `shuffled` begins in a random order.

    If its `order` is `shuffled` too, whatever is moved to it is shuffled in. If that is `ordered`,
    it is put on top.
    """

    kind: Kind
    order: Literal["ordered", "unordered", "shuffled"] = "unordered"
    facing: Literal["up", "down", "owner"] = "up"
    capacity: int | None = None
    shuffled: bool = False


@define(eq=False, kw_only=True, repr=False)
class Kind(Entity):
    """`things` and `ids` include those of the kinds below this one; `fields` is its own alone.

    `holding`, `face_down`, `back` and `reached` are inherited already.
    `written` words a thing that was declared in the kind's own form, such as a test.
    """

    plural_name: str
    parent: Kind | None = None
    children: list[Kind] = Factory(list)
    fields: list[Field] = Factory(list)
    things: list[Thing] = Factory(list)
    ids: range = range(0)
    holding: Holding | None = None
    face_down: bool = False
    back: Sentence | None = None
    supply: int | None = None
    reached: Deferred | None = None
    written: Wording | None = None

    def lineage(self) -> Iterator[Kind]:
        """This kind, then each kind above it."""
        kind: Kind | None = self
        while kind is not None:
            yield kind
            kind = kind.parent

    def is_a(self, other: Kind) -> bool:
        kind: Kind | None = self
        while kind is not None and kind is not other:
            kind = kind.parent
        return kind is other

    def all_fields(self) -> list[Field]:
        return [one for kind in reversed(list(self.lineage())) for one in kind.fields]


@define(eq=False, kw_only=True, repr=False)
class Thing(Entity):
    """One piece of the game. `name` is in full (`jetty.B`), and `letter` its last part (`B`).

    `parent` is the thing that it was declared in or for, and `parts` the reverse, as written.
    Each of its `copies` is a thing of its own, whose `original` is the first of them.
    A zone starts with `contents`, the bottom one first.
    `answers` has those of its kinds too, in the order in which they run.
    A thing in a kind's `written` form has that wording, filled in, as its `written`.
    """

    id: int = 0
    kind: Kind
    letter: str
    parent: Thing | None = None
    parts: list[Thing] = Factory(list)
    original: Thing | None = None
    back: Sentence | None = None
    written: Sentence | None = None
    contents: tuple[int, ...] = ()
    answers: list[Answer] = Factory(list)


Key = tuple[int, int]
"""A field's owner and its index, as thing ids. Each is 0 where the field has none."""


@define(eq=False, kw_only=True, repr=False)
class Field(Entity):
    """A value of each thing of kind `owner`; with no owner it is a track.

    With an `axis` there is one value for each thing of that kind too. A flag's `name` may be
    several words. Lists, and conditions that are `deferred`, never change in play.
    `spans` has the keys whose value the designer wrote. A `derived` field is the compiler's own:
    the parts of a thing, a cell's neighbours, a modifier's running total.
    A `secret` field is known only to the player whom its owner is or belongs to.
    `marks` are the flags of every thing that it has too, for `reset everything except …`.
    """

    owner: Kind | None
    type: Type
    axis: Kind | None = None
    default: Constant = 0
    values: MutableMapping[Key, Constant] = Factory(dict)
    spans: dict[Key, Span] = Factory(dict)
    flag: bool = False
    deferred: bool = False
    derived: bool = False
    clamped: bool = False
    clock: bool = False
    secret: bool = False
    marks: list[Field] = Factory(list)

    def initial(self, owner: int = 0, index: int = 0) -> Constant:
        return self.values.get((owner, index), self.default)


@frozen
class Change:
    """One `name = value` or `name += value` line that gave a setting this value."""

    value: Constant
    span: Span
    home: Home


@define(eq=False, kw_only=True, repr=False)
class Setting(Entity):
    """A value that is fixed for a whole game. The first of its `changes` is its declaration."""

    type: Type
    value: Constant = 0
    changes: list[Change] = Factory(list)


@frozen
class Die:
    """A face that stands twice in `faces` is twice as likely."""

    thing: Thing
    faces: tuple[int, ...]
    type: Type


@frozen
class Board:
    """`places` has each cell's column and row. Row 1 is the bottom one.

    Hexes have a point upward and are counted in half cells: east is two columns along, and
    north-east is one column and one row. A free-form board has no places unless it gives them.
    """

    thing: Thing
    shape: Literal["squares", "hexes", "free"]
    cells: tuple[Thing, ...]
    places: dict[Thing, tuple[int, int]]
    neighbours: dict[Thing, tuple[Thing, ...]]


if TYPE_CHECKING:
    Constant = int | tuple[int, ...] | Deferred
    Spoken = bool | int | Thing | Kind | Field | Sentence | Unseen | tuple["Spoken", ...] | None
else:
    Constant = Spoken = object
