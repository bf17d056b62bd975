"""Works out how one card looks: the default, and what the hints above it change."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import Factory

from rulewright.compiler.wording.card_directives import CARD_SIZES, PARTS, changes
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.text import Text
from rulewright.dsl.program.types import ListType, ThingType
from rulewright.dsl.source.spans import Span
from rulewright.dsl.value_classes import evolve, frozen

Size = tuple[float, float]
TOKEN_SIZE = (30.0, 30.0)
CENTRE = (50.0, 50.0)


@frozen
class Style:
    """A style is all that hints can say of one card. `places` has corners as percentages of the
    card, and `hidden` and `on_back` are sets of names. A `frame` is a file, with the bleed that it
    has. A font is a family, with the line that named it."""

    form: Literal["each", "token", "none"] | None = None
    size: Size | None = None
    colours: Mapping[str, str] = Factory(dict)
    type: tuple[float, float] | None = None
    order: tuple[str, ...] = PARTS
    hidden: Mapping[str, bool] = Factory(dict)
    aligned: Mapping[str, str] = Factory(dict)
    places: Mapping[str, tuple[float, ...]] = Factory(dict)
    back_words: Text | None = None
    back_picture: Path | None = None
    on_back: Mapping[str, bool] = Factory(dict)
    pack: int = 0
    slice_of: Field | None = None
    suit: Field | None = None
    rank: Field | None = None
    index: Text | None = None
    pips: int | None = None
    focus: tuple[float, float] = CENTRE
    look: str = "classic"
    frame: tuple[Path, float] | None = None
    fonts: Mapping[str, tuple[str, Span]] = Factory(dict)
    landscape: bool = False
    as_rules: Mapping[str, bool] = Factory(dict)
    kicker: tuple[Field, ...] = ()
    shape: str = "square"
    second_face: Thing | Field | None = None
    stand_ins: Mapping[str, Text] = Factory(dict)
    tables: Mapping[str, tuple[Field, ...]] = Factory(dict)


class Styles:
    """Finds the style of each card. `size` overrides the game's own. Raises `CompileError` for a
    hint that cannot be followed unless it is `lenient`, and then passes over that hint."""

    def __init__(self, program: Program, size: Size | None = None, lenient: bool = False) -> None:
        self.program, self._size = program, size
        self._changes = changes(program, lenient)
        self._known: dict[Thing | Kind, Style] = {}
        self._flags = list({c.when: None for own in self._changes.values() for c in own if c.when})
        self._inherited: dict[tuple[object, ...], Style] = {}

    def has_card(self, thing: Thing) -> bool:
        """Whether the deck has a card or a token for it."""
        form, is_card = self.of(thing).form, thing.kind.is_a(self.program.standard["card"])
        return thing.home.module != STANDARD and (form != "none" if form else is_card)

    def of(self, bearer: Thing | Kind) -> Style:
        """The nearest hint wins: its own, its rank's and suit's, its kinds', then the files'.

        A card that is part of a thing has that thing's colours. Where a game has no cards, its
        tokens are printed.
        """
        if bearer not in self._known:
            self._known[bearer] = self._of(bearer)
        return self._known[bearer]

    def _of(self, bearer: Thing | Kind) -> Style:
        style = self._inherited_by(bearer)
        if isinstance(bearer, Thing):
            if whole := container(bearer):
                style = evolve(style, colours={**style.colours, **self.stated(whole).colours})
            for field in (style.suit, style.rank):
                for lender in things_in(self.program, bearer, field)[:1]:
                    lent_style = self._own(self._along(style, lender), lender)
                    style = evolve(lent_style, form=style.form, size=style.size)
            style = self._own(style, bearer)
        if style.form == "token":
            return evolve(style, size=self.stated(bearer).size or TOKEN_SIZE)
        return evolve(style, size=self._size or style.size or CARD_SIZES["poker"])

    def _inherited_by(self, bearer: Thing | Kind) -> Style:
        """From the files and its kinds: the same for all of a kind that have the same flags."""
        kind = bearer.kind if isinstance(bearer, Thing) else bearer
        key = (kind, *(isinstance(bearer, Thing) and has(bearer, flag) for flag in self._flags))
        if key not in self._inherited:
            standard = self.program.standard
            stands_in = kind.is_a(standard["token"]) and not standard["card"].things
            style = Style(form="token" if stands_in else None)
            for module in self.program.modules.values():
                style = self._changed(style, module, bearer)
            self._inherited[key] = self._along(style, bearer)
        return self._inherited[key]

    def stated(self, bearer: Thing | Kind) -> Style:
        """By its own hints and its kinds' alone."""
        return self._own(self._along(Style(), bearer), bearer)

    def _along(self, style: Style, bearer: Thing | Kind) -> Style:
        kind = bearer.kind if isinstance(bearer, Thing) else bearer
        for above in reversed(list(kind.lineage())):
            style = self._changed(style, above, bearer)
        return style

    def _own(self, style: Style, bearer: Thing | Kind) -> Style:
        if isinstance(bearer, Kind):
            return style
        return self._changed(style, bearer.original or bearer, bearer)

    def _changed(self, style: Style, holder: Entity, bearer: Thing | Kind) -> Style:
        changed: dict[str, Any] = {}
        for change in self._changes.get(holder, ()):
            is_set = change.when and isinstance(bearer, Thing) and has(bearer, change.when)
            if change.when and bool(is_set) == change.unless:
                continue
            value = change.value
            if change.key is not None:
                before = changed.get(change.setting, getattr(style, change.setting))
                value = {**before, change.key: value}
            changed[change.setting] = value
        return evolve(style, **changed) if changed else style


def has(thing: Thing, field: Field) -> bool:
    return bool(field.owner and thing.kind.is_a(field.owner) and field.initial(thing.id))


def things_in(program: Program, thing: Thing, field: Field | None) -> list[Thing]:
    """What one of its fields names."""
    if field is None or not has(thing, field):
        return []
    value = field.initial(thing.id)
    item = field.type.item if isinstance(field.type, ListType) else field.type
    ids = value if isinstance(value, tuple) else (value,)
    return [program.thing(i) for i in ids if isinstance(i, int) and isinstance(item, ThingType)]


def container(thing: Thing) -> Thing | None:
    """The thing that it is a part of. The suit for which a card is made is not one."""
    whole = thing.parent
    links: Iterator[Field] = (field for field in thing.kind.all_fields() if field.derived)
    return whole if whole and any(f.initial(thing.id) == whole.id for f in links) else None
