"""Designs the front of a card, a playing card or a token."""

from collections.abc import Iterator
from itertools import takewhile

from attrs import evolve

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
    Token,
)
from rulewright.compiler.wording.card_directives import MOST_PIPS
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
from rulewright.dsl.program.entities import Kind, Thing
from rulewright.dsl.program.types import NumberType

_POKER_WIDTH, _POKER_TYPE = 63.5, 10.0
_LEAST_FREE_AREA = 100 * 25


def front(context: DeckContext, thing: Thing, number: int) -> Face:
    style = context.style(thing)
    full = _ordinary_front(context, thing, number)
    if style.form == "token":
        return _token(context, thing, full)
    suits = [context.localizer.name(s).icon for s in things_in(context.program, thing, style.suit)]
    index = _index(context, thing, style)
    if not suits and not index:
        return full
    if full.story or full.rows or full.rules:
        signs = (run for suit in suits for run in suit if isinstance(run, Icon))
        return evolve(full, badge=index, title=(*signs, " ", *full.title))
    return _playing_card(context, thing, full, index, tuple(suits))


def _token(context: DeckContext, thing: Thing, full: Front) -> Token:
    """Its flags and numbers are there as far as they have icons. A player's says whose it is."""
    figures = [Figure(mark.icon, "", mark.label) for mark in full.marks]
    figures += (each for group in full.stats if not group.label for each in group.figures)
    players = context.program.players
    is_owned = len(players) > 1 and thing.parent in players
    number = _reference(context, thing)
    if "title" in context.style(thing).hidden:
        full = evolve(full, title=number)
    elif number:
        full = evolve(full, title=merged((*number, ". ", *full.title)))
    return Token(
        size=full.size,
        palette=full.palette,
        smallest=context.smallest(thing),
        title=stacked([full.title, context.localizer.runs(thing.parent)])
        if is_owned
        else full.title,
        emblem=icon(thing),
        figures=tuple(each for each in figures if each.icon),
    )


def blank(context: DeckContext, kind: Kind) -> Front:
    """A card to fill in by hand, with a place for each number that its kind gives."""
    localizer = context.localizer
    numbers = [f for f in kind.all_fields() if isinstance(f.type, NumberType) and f.icon]
    figures = tuple(Figure(icon(field), "…", localizer.runs(field)) for field in numbers)
    return evolve(
        _frame(context, kind),
        kicker=localizer.runs(kind),
        stats=(Figures((), figures),) if figures else (),
    )


def _frame(context: DeckContext, bearer: Thing | Kind) -> Front:
    style, size = context.style(bearer), context.size(bearer)
    largest = max(8, round(2 * _POKER_TYPE * (min(size) / _POKER_WIDTH) ** 0.7) / 2)
    layout = Layout(
        style.type or (largest, context.smallest(bearer)),
        tuple(part for part in style.order if part not in style.hidden),
        tuple(style.aligned.items()),
        tuple({"rest": _free_area(style), **style.places}.items()),
    )
    footer = () if "footer" in style.hidden else context.game_title
    return Front(size=size, palette=context.palette(bearer), layout=layout, title=(), footer=footer)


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


def _ordinary_front(context: DeckContext, thing: Thing, number: int) -> Front:
    style, text, whole = context.style(thing), context.text(thing), container(thing)
    said = {*style.hidden, *(field.name for field in (style.suit, style.rank) if field)}
    stats = [stat for stat in text.stats if stat.field.name not in said]
    numbers = [stat for stat in stats if isinstance(stat.field.type, NumberType)]
    frame, told = _frame(context, thing), zip(text.story_fields, text.story, strict=True)
    prose = tuple(Line(paragraph) for paragraph in text.prose)
    is_story = not context.is_card(thing.kind) and not text.story and not text.rules
    kicker = context.localizer.runs(whole or thing.kind)
    is_plain = thing.kind is context.program.standard["card"] and not whole
    return evolve(
        frame,
        title=text.title,
        kicker=() if is_plain or kicker == text.title else kicker,
        badge=letter(thing) or _reference(context, thing),
        picture=_picture(context, thing),
        emblem=icon(thing) or (icon(whole) if whole else None) or context.game_icon,
        marks=tuple(mark for field, mark in context.marks(thing) if field.name not in said),
        stats=tuple(_figures(context, thing, numbers)),
        facts=tuple(_fact(context, s.label, s.value) for s in stats if s not in numbers),
        story=text.prose
        if is_story
        else tuple(runs for field, runs in told if field.name not in said),
        rows=tuple(_rows(context, text)),
        rules=text.rules if is_story else (*text.rules, *prose),
        number=str(number) if frame.footer else "",
    )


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
    facts += full.facts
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
