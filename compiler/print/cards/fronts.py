"""Designs the front of a card, a playing card or a token."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from rulewright.compiler.print.cards.bonuses import standing_bonuses
from rulewright.compiler.print.cards.context import DeckContext, icon, letter
from rulewright.compiler.print.cards.faces import (
    Face,
    Figure,
    Figures,
    Front,
    Layout,
    Mark,
    Picture,
    PlayingCard,
    Row,
    Table,
    Token,
)
from rulewright.compiler.print.cards.tables import field_table, with_tables
from rulewright.compiler.print.cards.tile_fronts import tile_front
from rulewright.compiler.wording.card_directives import LETTERED, MOST_PIPS, PARTS
from rulewright.compiler.wording.card_style import Style, container, has, things_in
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import (
    Icon,
    Runs,
    capitalised,
    merged,
    plain,
    stacked,
    styled,
)
from rulewright.compiler.wording.things import Stat, ThingText, signed
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.types import TEXT, NumberType
from rulewright.dsl.value_classes import evolve

_POKER_WIDTH, _POKER_TYPE = 63.5, 10.0
_LEAST_FREE_AREA = 100 * 25
_PICTURE_FIRST = tuple(dict.fromkeys(("picture", *PARTS)))


def front(context: DeckContext, thing: Thing, number: int) -> Face:
    style = context.style(thing)
    full = ordinary_front(context, thing, number, style)
    if style.form == "token":
        return _token(context, thing, full)
    if (tiling := context.program.tiling) and thing.kind.is_a(tiling.tile):
        return tile_front(context, tiling, thing, full)
    suits = [context.localizer.name(s).icon for s in things_in(context.program, thing, style.suit)]
    index = _index(context, thing, style)
    if not suits and not index:
        return full
    if full.story or full.rows or full.rules or any(isinstance(f, Table) for f in full.facts):
        signs = (run for suit in suits for run in suit if isinstance(run, Icon))
        return evolve(full, badge=index, title=(*signs, " ", *full.title))
    return _playing_card(context, thing, full, index, tuple(suits))


def _token(context: DeckContext, thing: Thing, full: Front) -> Token:
    """It has its flags that have icons, and its numbers. A player's says whose it is."""
    style, localizer = context.style(thing), context.localizer
    bonuses = standing_bonuses(context.writer, thing.id)
    added = {localizer.runs(field): f"{n:+}" for field, n in bonuses.items()}
    numbers = [each for group in full.stats if not group.label for each in group.figures]
    numbers = [evolve(each, value=each.value + added.get(each.label, "")) for each in numbers]
    flags = (Figure(mark.icon, "", mark.label) for mark in full.marks if mark.icon)
    title, number = full.title, _reference(context, thing)
    if "title" in style.hidden:
        title = number
    elif number:
        title = merged((*number, ". ", *title))
    owner, is_bare = context.owner(thing), context.save_ink or "picture" in style.hidden
    return Token(
        size=full.size,
        palette=context.player_palette(owner) if owner else full.palette,
        smallest=context.smallest(thing),
        title=stacked([title, localizer.runs(owner)]) if owner else title,
        emblem=icon(thing),
        figures=(*flags, *(each for each in numbers if each.icon)),
        groups=tuple(group for group in full.stats if group.label),
        further=tuple(each for each in numbers if not each.icon),
        shape=style.shape,
        picture=None if is_bare else context.art(thing, *thing.kind.lineage()),
    )


def blank(context: DeckContext, kind: Kind) -> Front:
    """A card to fill in by hand, with a place for each number that its kind gives."""
    localizer = context.localizer
    numbers = [f for f in kind.all_fields() if isinstance(f.type, NumberType) and f.icon]
    figures = tuple(Figure(icon(field), "…", localizer.runs(field)) for field in numbers)
    return evolve(
        _empty(context, kind, context.style(kind)),
        kicker=localizer.runs(kind),
        stats=(Figures((), figures),) if figures else (),
    )


def _empty(context: DeckContext, bearer: Thing | Kind, style: Style) -> Front:
    size = context.size(bearer)
    largest = max(8, round(2 * _POKER_TYPE * (min(size) / _POKER_WIDTH) ** 0.7) / 2)
    look = "classic" if context.save_ink and style.look != "modern" else style.look
    order = _PICTURE_FIRST if look == "modern" and style.order is PARTS else style.order
    inks = {} if context.save_ink else style.colours
    layout = Layout(
        style.type or (largest, context.smallest(bearer)),
        tuple(part for part in order if part not in style.hidden),
        tuple(style.aligned.items()),
        tuple({"rest": _free_area(style), **style.places}.items()),
        look,
        tuple(context.fonts(bearer).items()),
        tuple((part, inks[part]) for part in LETTERED if part in inks),
    )
    return Front(
        size=size,
        palette=context.palette(bearer),
        layout=layout,
        title=(),
        footer=() if "footer" in style.hidden else context.game_title,
        frame=context.frame(bearer) if style.frame else None,
        turned=context.is_turned(bearer),
    )


def _free_area(style: Style) -> tuple[float, ...]:
    """The most room that the placed parts leave. A picture that leaves little is their ground."""

    def area(box: tuple[float, ...]) -> float:
        return max(0, box[2] - box[0]) * max(0, box[3] - box[1])

    rest: tuple[float, ...] = (0, 0, 100, 100)
    for part, (left, top, right, bottom) in style.places.items():
        x, y, to_x, to_y = rest
        beside = (
            (x, y, to_x, min(top, to_y)),
            (x, max(bottom, y), to_x, to_y),
            (x, y, min(left, to_x), to_y),
            (max(right, x), y, to_x, to_y),
        )
        most = max(beside, key=area)
        if part not in style.hidden and (part != "picture" or area(most) >= _LEAST_FREE_AREA):
            rest = most
    return rest


def ordinary_front(context: DeckContext, thing: Thing, number: int, style: Style) -> Front:
    text, whole = context.text(thing), container(thing)
    tabled = [fields for fields in style.tables.values() if _has_all(thing, fields)]
    tabled = [tuple(f for f in fields if f.name not in style.hidden) for fields in tabled]
    shown_otherwise = (style.suit, style.rank, style.second_face)
    said = {*style.hidden, *(field.name for field in shown_otherwise if isinstance(field, Field))}
    said |= {field.name for fields in tabled for field in fields}
    stats = [stat for stat in _stats(context, thing, text) if stat.field.name not in said]
    values = {
        **dict(zip(text.story_fields, text.story, strict=True)),
        **{s.field: s.value for s in stats},
    }
    worded = [
        value for f, value in values.items() if f.name in style.as_rules and f.name not in said
    ]
    sorts = [run for f in style.kicker if f in values for run in (" · ", *values[f])][1:]
    said |= {*style.as_rules, *(field.name for field in style.kicker)}
    stats = [stat for stat in stats if stat.field.name not in said]
    numbers = [stat for stat in stats if isinstance(stat.field.type, NumberType)]
    empty, told = _empty(context, thing, style), zip(text.story_fields, text.story, strict=True)
    is_story = not context.is_card(thing.kind) and not text.story and not text.rules
    kicker = context.localizer.runs(whole or thing.kind)
    is_plain = thing.kind is context.program.standard["card"] and not whole

    def paragraphs(texts: Iterable[Runs]) -> tuple[Runs | Table, ...]:
        return tuple(with_tables(texts) if context.has_markup(thing) else texts)

    prose = paragraphs(text.prose)
    ruled = (*paragraphs(worded), *(() if is_story else prose))
    lines = (each if isinstance(each, Table) else Line(each) for each in ruled)
    facts = paragraphs(_labelled(context, stat) for stat in stats if stat not in numbers)
    return evolve(
        empty,
        title=text.title,
        kicker=merged(sorts) or (() if is_plain or kicker == text.title else kicker),
        badge=letter(thing) or _reference(context, thing),
        picture=_picture(context, thing),
        emblem=icon(thing) or (icon(whole) if whole else None) or context.game_icon,
        marks=tuple(mark for field, mark in context.marks(thing) if field.name not in said),
        stats=tuple(_figures(context, thing, numbers)),
        facts=(*facts, *(field_table(context.localizer, thing, f) for f in tabled if f)),
        story=prose if is_story else paragraphs(r for f, r in told if f.name not in said),
        rows=tuple(_rows(context, text)),
        rules=(*text.rules, *lines),
        number=str(number) if empty.footer else "",
    )


def _has_all(thing: Thing, fields: Iterable[Field]) -> bool:
    return all(field.owner and thing.kind.is_a(field.owner) for field in fields)


def _stats(context: DeckContext, thing: Thing, text: ThingText) -> list[Stat]:
    """With the signs that stand in for numbers, in the order of the fields."""
    if not (signs := context.style(thing).stand_ins):
        return list(text.stats)
    stats, fields = {stat.field: stat for stat in text.stats}, thing.kind.all_fields()
    for field in (field for field in fields if field.name in signs):
        label = context.localizer.runs(field)
        stats[field] = Stat(field, label, icon(field), context.words(signs[field.name]))
    return [stats[field] for field in fields if field in stats]


def _labelled(context: DeckContext, stat: Stat) -> Runs:
    """A text has its label in bold, and on a line of its own if a table may follow."""
    if stat.field.type != TEXT:
        return _fact(context, stat.label, stat.value)
    below = ("\n",) if plain(stat.value).startswith("|") and "\n" in plain(stat.value) else ()
    return _fact(context, styled(stat.label, "strong"), merged((*below, *stat.value)))


def _reference(context: DeckContext, thing: Thing) -> Runs:
    """Its number, if that is what its back or a text calls it."""
    return (str(context.localizer.number(thing)),) if context.has_number(thing) else ()


def _picture(context: DeckContext, thing: Thing) -> Picture | None:
    if slices := context.panorama(thing):
        return evolve(next(iter(slices.values())), slice=0, count=1)
    own = None if context.save_ink else context.art(thing, *thing.kind.lineage())
    whole = container(thing)
    return own or (context.panorama(whole).get(thing) if whole else None)


def _figures(context: DeckContext, thing: Thing, stats: list[Stat]) -> Iterator[Figures]:
    lone = [stat for stat in stats if not stat.field.axis]
    if lone:
        yield Figures((), tuple(Figure(icon(s.field), plain(s.value), s.label) for s in lone))
    for stat in stats:
        if axis := stat.field.axis:
            counts = ((each, stat.field.initial(thing.id, each.id)) for each in axis.things)
            figures = (
                Figure(icon(e), signed(stat.field, n), context.localizer.runs(e))
                for e, n in counts
                if n
            )
            sign = icon(stat.field)
            yield Figures((sign, "\u00a0", *stat.label) if sign else stat.label, tuple(figures))


def _fact(context: DeckContext, label: Runs, value: Runs) -> Runs:
    said = context.localizer.phrase("sheet.stat", label=fixed(label), value=fixed(value))
    return context.localizer.language.spaced(said)


def _rows(context: DeckContext, text: ThingText) -> Iterator[Row]:
    for place, part in enumerate(text.parts):
        if place in text.alternatives:
            yield Row(styled((context.localizer.say("names.or").strip(),), "emphasis"))
        yield _row(context, part)


def _row(context: DeckContext, runs: Runs) -> Row:
    """Icons that end a line after a colon are its row. Those that look alike are named under it."""
    last = takewhile(lambda run: isinstance(run, Icon), reversed(runs))
    icons = tuple(run for run in last if isinstance(run, Icon))[::-1]
    label = runs[: len(runs) - len(icons)]
    if not icons or not plain(label).rstrip().endswith(":"):
        return Row(runs)
    unclear = dict.fromkeys(each for each in icons if each.file in context.shared_icons)
    return Row(label, icons, tuple(Mark(each, capitalised((each.label,))) for each in unclear))


def _index(context: DeckContext, thing: Thing, style: Style) -> Runs:
    if style.index:
        return context.words(style.index)
    if ranks := things_in(context.program, thing, style.rank):
        return context.localizer.runs(ranks[0])
    is_number = style.rank and isinstance(style.rank.type, NumberType) and has(thing, style.rank)
    return (str(style.rank.initial(thing.id)),) if style.rank and is_number else ()


def _playing_card(
    context: DeckContext, thing: Thing, full: Front, index: Runs, suits: tuple[Runs, ...]
) -> PlayingCard:
    style, written = context.style(thing), plain(index)
    counted = int(written) if written.isdecimal() and int(written) <= MOST_PIPS else 0
    pips = (counted if style.pips is None else style.pips) if suits else 0
    facts = [mark.label for mark in full.marks]
    facts += [_fact(context, f.label, (f.value,)) for group in full.stats for f in group.figures]
    facts += (fact for fact in full.facts if not isinstance(fact, Table))
    rank = style.rank
    if not pips and rank and isinstance(rank.type, NumberType) and has(thing, rank):
        value = (str(rank.initial(thing.id)),)
        facts += [_fact(context, context.localizer.runs(rank), value)] if value != index else []
    figure = context.art(thing, *things_in(context.program, thing, rank), *thing.kind.lineage())
    lines = facts if pips else [full.title, *facts]
    return PlayingCard(
        size=full.size,
        palette=full.palette,
        smallest=context.smallest(thing),
        index=index,
        suits=suits,
        pips=pips,
        figure=None if pips else figure,
        caption=merged([run for line in lines for run in (" · ", *line)][1:]),
    )
