"""Designs the back of a card, from the card's pack and from what the designer put on it."""

from collections.abc import Iterator

from rulewright.compiler.print.cards import fronts
from rulewright.compiler.print.cards.context import DeckContext, icon, kind_of, letter
from rulewright.compiler.print.cards.faces import Back, Face, Front, Mark, Tile, Token
from rulewright.compiler.wording.card_directives import PARTS
from rulewright.compiler.wording.rich_text import Runs, merged, plain
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.types import TEXT
from rulewright.dsl.value_classes import evolve

_ARTICLES = ("any", "masculine", "feminine", "neuter")


def back(context: DeckContext, bearer: Thing | Kind, front: Face, number: int = 0) -> Face:
    style, pack = context.style(bearer), context.pack(kind_of(bearer))
    if isinstance(bearer, Thing) and (other := context.second_face(bearer)):
        return evolve(fronts.front(context, other, number), size=front.size)
    if isinstance(front, Token):
        if not (kind_of(bearer).face_down or context.is_mixed(kind_of(bearer))):
            return front
        title, palette = context.localizer.runs(pack), context.back_palette(bearer)
        picture = context.picture(style.back_picture)
        return Token(
            palette=palette,
            title=title,
            emblem=icon(pack),
            picture=picture,
            size=front.size,
            smallest=front.smallest,
            shape=front.shape,
        )
    whole = context.whole(bearer) if isinstance(bearer, Thing) else None
    title = context.words(style.back_words) if style.back_words else _title(context, bearer, pack)
    if isinstance(front, Tile) and not style.back_picture:
        # All is in the middle, since the corners of a hex are cut away.
        return Token(
            size=front.size,
            palette=context.back_palette(bearer),
            smallest=front.smallest,
            title=title,
            emblem=icon(pack),
        )
    if isinstance(bearer, Thing) and (written := _written(context, bearer, title, number)):
        return written
    shared = Back(
        size=context.size(bearer),
        palette=context.back_palette(bearer),
        smallest=context.smallest(pack),
        picture=context.picture(style.back_picture),
        emblem=icon(pack) or context.game_icon,
        title=title,
        marks=tuple(_marks(context, bearer)) if isinstance(bearer, Thing) else (),
        footer=context.game_title,
        look="classic" if context.save_ink else context.style(pack).look,
        font=context.fonts(pack).get("back", ""),
    )
    if whole and isinstance(bearer, Thing):
        badge = letter(bearer)
        repeats_badge = badge and plain(title).split()[-1:] == [plain(badge)]
        return evolve(
            shared,
            picture=shared.picture or context.panorama(whole).get(bearer),
            emblem=icon(whole) or shared.emblem,
            badge=badge,
            heading=context.localizer.runs(whole),
            title=() if repeats_badge or title == context.localizer.runs(pack) else title,
            footer=(),
        )
    if style.back_picture or context.style(pack).suit:
        # A picture speaks for itself, and a playing card must look the same upside down.
        is_stated = style.back_words or title != _title(context, pack, pack)
        return evolve(shared, title=title if is_stated else (), footer=())
    return shared if title else evolve(shared, title=context.game_title, footer=())


def _written(context: DeckContext, thing: Thing, title: Runs, number: int) -> Front | None:
    """A back that shows a text or a part of the card is laid out as a front with only those."""
    style, fields = context.style(thing), {f.name: f for f in thing.kind.all_fields()}
    parts = {name for name in style.on_back if name not in fields and name in PARTS}
    if not parts and not any(fields[n].type == TEXT for n in style.on_back if n in fields):
        return None
    shown = (f for f in fields.values() if f.name in style.on_back or _part_of(f) in parts)
    kept = {"title", "picture", *parts, *(n for f in shown for n in (f.name, _part_of(f)))}
    hidden = dict.fromkeys({*PARTS, *fields} - kept, True)
    hidden |= {"footer": True} if "footer" in style.hidden else {}
    own = evolve(style, hidden=hidden, places={}, frame=None)
    face = fronts.ordinary_front(context, thing, number, own)
    if "title" not in parts:
        face = evolve(face, title=title or context.game_title, kicker=(), badge=())
    if "picture" not in parts:
        emblem = icon(context.pack(thing.kind)) or context.game_icon
        face = evolve(face, picture=context.picture(style.back_picture), emblem=emblem)
    return face


def _part_of(field: Field) -> str:
    if field.type == TEXT and (field.name == "story" or not field.title):
        return "story"
    return "marks" if field.flag else "stats"


def _title(context: DeckContext, bearer: Thing | Kind, pack: Kind) -> Runs:
    """A kind's back such as "a hidden card" is how a sentence speaks of it, and no title."""
    localizer, kind = context.localizer, kind_of(bearer)
    stated = bearer.back or kind.back
    if stated and isinstance(bearer, Kind) and stated.values:
        stated = None
    if stated and kind.back and stated.text == kind.back.text and not stated.values:
        words = localizer.language.words
        articles = (words[f"names.a.{gender}"].partition("{")[0] for gender in _ARTICLES)
        if localizer.text(stated).lower().startswith(("an ", *filter(None, articles))):
            stated = None
    if stated:
        return localizer.runs(stated)
    return localizer.runs(pack) if pack not in context.program.standard.values() else ()


def _marks(context: DeckContext, thing: Thing) -> Iterator[Mark]:
    shown = context.style(thing).on_back
    yield from (mark for field, mark in context.marks(thing) if field.name in shown)
    for field in thing.kind.all_fields():
        value = field.initial(thing.id)
        if field.name not in shown or field.flag or field.axis:
            continue
        if not value or not isinstance(value, int | tuple):
            continue
        parts = [part for part in thing.parts if isinstance(value, tuple) and part.id in value]
        for part in parts:
            yield Mark(icon(part), context.localizer.runs(part.written or part))
        if not parts:
            said = context.localizer.name(spoken(context.program, value, field.type)).icon
            yield Mark(icon(field), merged((*context.localizer.runs(field), "\u00a0", *said)))
