"""Holds what the fronts and the backs of a deck share: its words, its styles and its packs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

from rulewright.compiler.lock_format.edition import lowest_free
from rulewright.compiler.print.cards.faces import Frame, Mark, Picture
from rulewright.compiler.print.cards.pictures import can_be_seen_through
from rulewright.compiler.print.cards.placeholder_art import HATCHING, landscape
from rulewright.compiler.print.cards.print_options import Size
from rulewright.compiler.print.cards.references import References, referred_to
from rulewright.compiler.print.cards.style import (
    SMALLEST_TYPE,
    Palette,
    palette,
    rotate_hue,
)
from rulewright.compiler.print.sheets.table_svg import SEAT_COLOURS
from rulewright.compiler.print.sheets.theme import Theme
from rulewright.compiler.print.sheets.typesetting import own_fonts
from rulewright.compiler.wording import directives
from rulewright.compiler.wording.card_style import Style, Styles, container, has, things_in
from rulewright.compiler.wording.localizer import Localizer
from rulewright.compiler.wording.markup import marked_files
from rulewright.compiler.wording.rich_text import Icon, Runs, capitalised, plain
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.things import ThingText
from rulewright.compiler.wording.typed_backs import number_in, shows_number
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Entity, Field, Kind, Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.text import Text
from rulewright.dsl.program.types import YesNoType
from rulewright.dsl.value_classes import evolve


class DeckContext:
    """Answers questions about the cards of one deck, such as their style, size and colours.

    A card's *pack* is the kind whose cards share one back. A *bearer* is a thing or a kind.
    """

    def __init__(
        self, localizer: Localizer, theme: Theme, size: Size | None, save_ink: bool
    ) -> None:
        self.localizer, self.theme, self.save_ink = localizer, theme, save_ink
        self.program = localizer.program
        self._styles = Styles(self.program, size)
        self._own_styles = Styles(self.program) if size else self._styles
        accepted = localizer.numbers.accepted
        self.packs = dict(accepted.packs)
        self._footers = {card.footer for card in accepted.cards.values()}
        self.footers: dict[str, int] = {}
        """Those that were not accepted, by their cards' names."""
        self._families: set[str] = set()
        self._marked_files = marked_files(self.program)
        self._can_be_seen_through = cache(can_be_seen_through)
        lines = (words for m in self.program.modules.values() for words, _ in directives.lines(m))
        self._themed = {words[1] for words in lines if words[0] == "colour"}
        self._palettes: dict[tuple[object, ...], Palette] = {}
        self._slices: dict[Thing, dict[Thing, Picture]] = {}

    def style(self, bearer: Thing | Kind) -> Style:
        return self._styles.of(bearer)

    def size(self, bearer: Thing | Kind) -> Size:
        """That to which it is cut. A landscape card has that of the others of its pack."""
        size = self.style(bearer).size
        assert size is not None
        is_own = self._styles is self._own_styles
        return (size[1], size[0]) if is_own and self._lies_across(bearer) else size

    def is_turned(self, bearer: Thing | Kind) -> bool:
        return self.style(bearer).landscape or self._lies_across(bearer)

    def _lies_across(self, bearer: Thing | Kind) -> bool:
        """Whether its stated size is that of its pack, given a quarter turn."""
        own, usual = (self._own_styles.of(b) for b in (bearer, self.pack(kind_of(bearer))))
        is_across = own.size and own.size != usual.size == own.size[::-1]
        return bool(is_across) and own.form != "token"

    def frame(self, bearer: Thing | Kind) -> Frame | None:
        if self.save_ink or not (stated := self.style(bearer).frame):
            return None
        return Frame(*stated, self._can_be_seen_through(stated[0]))

    def fonts(self, bearer: Thing | Kind) -> dict[str, str]:
        """The family of each part that has its own. Raises `CompileError` for an unknown one."""
        stated = self.style(bearer).fonts
        for family, span in stated.values():
            if family not in self._families:
                own_fonts(
                    evolve(self.theme, body=family, spans=(*self.theme.spans, ("body", span)))
                )
                self._families.add(family)
        return {part: family for part, (family, _) in stated.items()}

    def has_markup(self, thing: Thing) -> bool:
        return not self._marked_files.isdisjoint((thing.span.file, self.program.root.span.file))

    def second_face(self, thing: Thing) -> Thing | None:
        """The thing whose front is this one's back."""
        stated = self.style(thing).second_face
        if isinstance(stated, Field):
            return next(iter(things_in(self.program, thing, stated)), None)
        return stated

    def smallest(self, bearer: Thing | Kind) -> float:
        stated = self.style(bearer).type
        return stated[1] if stated else SMALLEST_TYPE

    def is_card(self, kind: Kind) -> bool:
        return kind.is_a(self.program.standard["card"])

    def is_printed(self, thing: Thing) -> bool:
        return self._styles.has_card(thing)

    @cached_property
    def _mixed(self) -> set[Kind]:
        """The kinds that lie together where they are not all seen."""
        holdings = (kind.holding for kind in self.program.kinds if kind.holding and kind.things)
        return {h.kind for h in holdings if h.shuffled or h.facing != "up"}

    def is_mixed(self, kind: Kind) -> bool:
        return any(above in self._mixed for above in kind.lineage())

    def pack(self, kind: Kind) -> Kind:
        above = list(kind.lineage())
        mixed = [k for k in above if k in self._mixed]
        own = [k for k in above if k.home.module != STANDARD]
        if self.is_card(kind):
            return (mixed or own or [kind])[-1]
        return next((k for k in above if self.style(k).form and k.title), kind)

    def whole(self, thing: Thing) -> Thing | None:
        """What its back may say that it is a part of: nothing, if it gets mixed with others."""
        return None if self.is_mixed(thing.kind) else container(thing)

    def accent(self, kind: Kind) -> str:
        """The theme's own or, if it has none, a hue for each pack."""
        if (name := self.pack(kind).name) not in self.packs:
            self.packs[name] = lowest_free(self.packs.values(), -1)
        is_stated = "accent" in self._themed
        return rotate_hue(self.theme.accent, 0 if is_stated else self.packs[name])

    def footer(self, name: str) -> int:
        """The number in a card's footer: the one it was accepted with, or the next free one."""
        numbers = self.localizer.numbers
        if (was := numbers.accepted.cards.get(numbers.former_names.get(name, name))) and was.footer:
            return was.footer
        if name not in self.footers:
            last = next(reversed(self.footers.values()), 0)
            self.footers[name] = lowest_free(self._footers, last)
        return self.footers[name]

    def palette(self, bearer: Thing | Kind) -> Palette:
        return self._palette(bearer, self.style(bearer).colours)

    def _palette(self, bearer: Thing | Kind, colours: Mapping[str, str]) -> Palette:
        if "paper" in self._themed or self.style(bearer).look == "modern":
            colours = {"paper": self.theme.paper, **colours}
        accent = self.accent(kind_of(bearer))
        if (key := (accent, *colours.items())) not in self._palettes:
            self._palettes[key] = palette(colours, self.theme, accent, self.save_ink)
        return self._palettes[key]

    def owner(self, thing: Thing) -> Thing | None:
        """The player whose piece it is from the start, in a game of several."""
        fields = (f for f in thing.kind.all_fields() if f.name in ("owner", "player"))
        named = (each for field in fields for each in things_in(self.program, thing, field))
        found = next((one for one in (thing.parent, *named) if one in self.program.players), None)
        return found if self.program.player_counts[-1] > 1 else None

    @cached_property
    def plain_palette(self) -> Palette:
        """For what belongs to no pack and to no player."""
        return palette({}, self.theme, self.theme.accent, self.save_ink)

    def player_palette(self, player: Thing) -> Palette:
        """In the colour that the play page and the rule sheet give that seat."""
        usual = SEAT_COLOURS[self.program.players.index(player) % len(SEAT_COLOURS)]
        return palette({}, self.theme, look_of(player).colour or usual, self.save_ink)

    def back_palette(self, bearer: Thing | Kind) -> Palette:
        """Its pack's or its whole's: no colour of its own front is in it."""
        colours = dict(self.style(self.pack(kind_of(bearer))).colours)
        if isinstance(bearer, Thing) and (whole := self.whole(bearer)):
            colours |= self._styles.stated(whole).colours
        if own := self.style(bearer).colours.get("back"):
            colours["accent"] = own
        return self._palette(self.pack(kind_of(bearer)), colours)

    def picture(self, image: Path | str | None) -> Picture | None:
        return Picture(image) if image and not self.save_ink else None

    def art(self, thing: Thing, *lenders: Thing | Kind) -> Picture | None:
        """Its layers, or else those of the first of `lenders` that has any."""
        layers = next(filter(None, (bearer.layers for bearer in (thing, *lenders))), ())
        if not layers:
            return None
        files = [layer.file for layer in layers if layer.exists]
        wanted = [layer.file.name for layer in layers if not layer.exists]
        missing = (f"{self.localizer.say('deck.placeholder')}\n{', '.join(wanted)}",)
        return Picture(
            files[0] if files else HATCHING,
            over=tuple(files[1:]),
            focus=self.style(thing).focus,
            missing=missing if wanted else (),
        )

    def panorama(self, whole: Thing) -> dict[Thing, Picture]:
        """The slice of its picture that falls to each of its cards."""
        if whole not in self._slices:
            parts = [p for p in whole.parts if p.original in (None, p) and container(p)]
            parts = [] if self.save_ink else [p for p in parts if self.is_printed(p)]
            lenders = {p: things_in(self.program, p, self.style(p).slice_of) for p in parts}
            parts = [p for p in parts if not lenders[p]]
            self._slices[whole] = {}
            if parts:
                width, height = self.size(parts[0])
                colour = self.back_palette(parts[0]).band
                art = self.art(whole)
                art = art or Picture(landscape(whole.name, width * len(parts), height, colour))
                for place, part in enumerate(parts):
                    self._slices[whole][part] = evolve(art, slice=place, count=len(parts))
                for part, named in lenders.items():
                    if named and named[0] in parts:
                        self._slices[whole][part] = self._slices[whole][named[0]]
        return self._slices[whole]

    def text(self, thing: Thing) -> ThingText:
        return self._references.text(thing)

    @cached_property
    def _references(self) -> References:
        things = (t for t in self.program.things if t and not self.is_card(t.kind))
        backs = {t: self._telling_back(t) for t in things if self.is_printed(t)}
        return References(self.localizer, {t: back for t, back in backs.items() if back})

    def _telling_back(self, thing: Thing) -> str:
        """What its back says, if that tells it from the others of its kind."""
        if self.program.is_led_to(thing):
            return ""
        if own := self.localizer.numbers.typed_back(thing):
            return plain(self.words(own))
        is_shared = self.style(thing).back_words or not shows_number(thing.back)
        return "" if is_shared else self.localizer.text(self.localizer.back(thing))

    @property
    def writer(self) -> Writer:
        """Words rules as they read on a card, with the back of each numbered thing."""
        return self._references.writer

    def has_number(self, thing: Thing) -> bool:
        """Whether its back, or some text of the game, calls it by its number."""
        if back := self.localizer.numbers.typed_back(thing):
            return number_in(back) is not None
        return shows_number(thing.back) or thing.id in self._referred_to

    @cached_property
    def _referred_to(self) -> set[int]:
        return referred_to(self.writer.placement.bodies)

    def words(self, text: Text) -> Runs:
        return self.localizer.language.spaced(self.localizer.fill(text, ()))

    @cached_property
    def game_title(self) -> Runs:
        return self.localizer.runs(self.program.root)

    @cached_property
    def game_icon(self) -> Icon | None:
        return next(filter(None, map(icon, reversed(self.program.modules.values()))), None)

    @cached_property
    def shared_icons(self) -> set[Path]:
        """Those that stand for a kind or for more than one thing, and so do not say which."""
        things = (t for t in self.program.things if t and t.original in (None, t))
        counts = Counter(bearer.icon for bearer in (*things, *self.program.kinds))
        of_kinds = {kind.icon for kind in self.program.kinds}
        return {file for file, count in counts.items() if file and (count > 1 or file in of_kinds)}

    def marks(self, thing: Thing) -> Iterator[tuple[Field, Mark]]:
        for field in thing.kind.all_fields():
            is_flag = isinstance(field.type, YesNoType) and not field.deferred and not field.axis
            if (
                is_flag
                and field.title
                and has(thing, field)
                and not directives.mark(field, "nothing")
            ):
                yield field, Mark(icon(field), self._label(field))

    def _label(self, flag: Field) -> Runs:
        """ "Victory", for a flag that a sentence calls "a victory"."""
        said = self.localizer.runs(flag)
        is_noun = self.localizer.language.article(plain(said))
        return capitalised(self.localizer.name(flag).one) if is_noun else said


def kind_of(bearer: Thing | Kind) -> Kind:
    return bearer.kind if isinstance(bearer, Thing) else bearer


def icon(entity: Entity) -> Icon | None:
    """Its own, or that of the nearest kind above it."""
    above = kind_of(entity).lineage() if isinstance(entity, Thing | Kind) else ()
    file = next((bearer.icon for bearer in (entity, *above) if bearer.icon), None)
    return Icon(file, "") if file else None


def letter(thing: Thing) -> Runs:
    """Of a part that is known by one, such as `B`."""
    return (thing.letter,) if container(thing) and len(thing.letter) <= 2 else ()
