"""What the declarations put on the table before any step runs."""

import re
from collections import Counter
from collections.abc import Iterator

from rulewright.compiler.print.sheets.components import counted_fields, is_shown, starts
from rulewright.compiler.print.sheets.document import Paragraph
from rulewright.compiler.wording import assignments, comparisons, directives, noun_phrases, stocks
from rulewright.compiler.wording.block_statements import takes_time
from rulewright.compiler.wording.interpolation import Name, fixed, listed
from rulewright.compiler.wording.lines import Line, sentence
from rulewright.compiler.wording.puzzles import looked_up
from rulewright.compiler.wording.rich_text import Runs, plain
from rulewright.compiler.wording.scope import Writer, definite, kind_of, plural
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import ListType, NumberType, ThingType

_MOST_PLACINGS = 8


def first_steps(writer: Writer) -> list[Line]:
    seating, fields = list(_seating(writer)), [*counted_fields(writer), *_fixed_fields(writer)]
    stocked = {field: some for field in fields if (some := _first_stock(writer, field))}
    others = (field for field in fields if field not in stocked)
    values = [said for field in others if (said := _first_value(writer, field, bool(seating)))]
    if stocked:
        player, language = writer.program.standard["player"], writer.localizer.language
        whole = fixed(listed(language, list(stocked.values())))
        is_alone = writer.program.player_counts[-1] == 1 and language.has("sheet.start.alone")
        key = "sheet.start.alone" if is_alone else "sheet.start.with"
        values.append(writer.localizer.phrase(key, who=player, x=whole))
    if events := len(writer.placement.event_rules):
        values.append(writer.localizer.phrase("sheet.start.events", n=events))
    return [*_further_sheets(writer), *seating, *_placings(writer), *map(Line, values)]


def _fixed_fields(writer: Writer) -> list[Field]:
    """What printed rules read of the players and no step changes, such as each one's team."""
    program = writer.program
    return [
        field
        for field in program.standard["player"].fields
        if field in writer.read and field not in writer.changing and not field.derived
        if field.home.module != STANDARD and is_shown(program, field)
    ]


def _further_sheets(writer: Writer) -> Iterator[Line]:
    campaign, localizer = writer.program.campaign, writer.localizer
    if tables := len(looked_up(writer.program)):
        is_one = tables == 1 and localizer.language.has("sheet.look_up.fetch_one")
        yield Line(localizer.phrase(f"sheet.look_up.fetch{'_one' * is_one}"))
    if earlier := campaign.earlier:
        title = fixed(localizer.runs(earlier.title) if earlier.title else (earlier.name,))
        yield Line(localizer.phrase("sheet.campaign.fetch", title=title))
    if campaign.has_own_sheet:
        yield Line(localizer.phrase("sheet.campaign.set_aside"))


def _seating(writer: Writer) -> Iterator[Line]:
    """Said if the players go round from the first seat, or a rule names a seat."""
    program = writer.program
    player = program.standard["player"]
    everyone = x.AllOf(player, ListType(ThingType(player)))
    is_named = writer.named & set(program.players)
    if program.player_counts[-1] > 1 and (is_named or everyone in _rounds(writer)):
        first = definite(writer.localizer.name(program.players[0]))
        key = "seats" if program.player_counts[-1] > 2 else "first"
        yield Line(writer.localizer.phrase(f"sheet.start.{key}", first=first), closed=True)


def direction(writer: Writer) -> list[Paragraph]:
    """Which way the players go round, where no step of the set-up seats them."""
    program, localizer = writer.program, writer.localizer
    go_round = any(kind_of(each.type) is program.standard["player"] for each in _rounds(writer))
    if not go_round or program.player_counts[-1] < 3 or any(_seating(writer)):
        return []
    said = sentence(localizer, localizer.phrase("sheet.start.leftwards"))
    return [Paragraph(said)] * localizer.language.has("sheet.start.leftwards")


def _rounds(writer: Writer) -> list[x.Expression]:
    """The lists that rules go through with a choice or a phase for each item."""
    loops = (part for part in writer.parts if isinstance(part, s.ForEach))
    return [_unfiltered(loop.source) for loop in loops if takes_time(loop.body)]


def _unfiltered(items: x.Expression) -> x.Expression:
    return _unfiltered(items.source) if isinstance(items, x.Filter) else items


def _placings(writer: Writer) -> Iterator[Line]:
    program = writer.program
    filled = [z for z in filter(None, program.things) if z.contents and is_shown(program, z)]
    yield from (Line(_filling(writer, zone)) for zone in filled if not zone.parent)
    parts = tuple(Line(_filling(writer, zone)) for zone in filled if zone.parent)
    if len(parts) > _MOST_PLACINGS:
        yield Line(writer.localizer.phrase("sheet.start.place"), parts, options=True)
    else:
        yield from parts


def _filling(writer: Writer, zone: Thing) -> Runs:
    program, localizer = writer.program, writer.localizer
    things = [program.thing(id_) for id_ in zone.contents]
    holding = zone.kind.holding
    assert holding is not None
    kind = next(k for k in things[0].kind.lineage() if all(t.kind.is_a(k) for t in things))
    named = len(things) <= _MOST_PLACINGS and len(things) < len(kind.things)
    if named and not any(directives.is_secret(program, thing) for thing in things):
        items = tuple(x.Literal(thing.id, ThingType(kind)) for thing in things)
        what = noun_phrases.term(writer.scope(), x.Listed(items, ListType(ThingType(kind))))
    elif part := _part_of(writer, things, kind):
        what = part
    else:
        key = "all" if len(things) == len(kind.things) > 1 else "some"
        what = fixed(localizer.phrase(f"sheet.start.{key}", n=len(things), x=kind))
    if holding.shuffled and (pile := _plain_pile(writer, zone, kind)):
        return localizer.phrase("sheet.start.own_pile", x=what, noun=pile)
    how = "shuffled" if holding.shuffled else "down" if holding.facing == "down" else "up"
    place = noun_phrases.term(writer.scope(), x.Literal(zone.id, ThingType(zone.kind)))
    return localizer.phrase(f"sheet.start.{how}", x=what, zone=place)


def _part_of(writer: Writer, things: list[Thing], kind: Kind) -> Name | None:
    """Which of a kind's things these are, if they are not all: "the 21 actions and the 12 lands",
    or "all the tiles but the Ferry"."""
    localizer, chosen = writer.localizer, set(things)
    others = [thing for thing in kind.things if thing not in chosen]
    if not others or not all(is_shown(writer.program, thing) for thing in kind.things):
        return None
    sorts = Counter(thing.kind for thing in things)
    if not any(other.kind.is_a(sort) for other in others for sort in sorts):
        each = (
            localizer.phrase(f"sheet.start.{'all' if n > 1 else 'some'}", n=n, x=sort)
            for sort, n in sorts.items()
        )
        return fixed(listed(localizer.language, list(each)))
    fewer = min(things, others, key=lambda some: len({t.original or t for t in some}))
    name = localizer.name(kind)
    if len({thing.original or thing for thing in fewer}) > _MOST_PLACINGS:
        return None
    items = tuple(x.Literal((thing.original or thing).id, ThingType(kind)) for thing in fewer)
    named = noun_phrases.term(writer.scope(), x.Listed(items, ListType(ThingType(kind))))
    if fewer is things:
        return named
    if not (name.many and localizer.language.has("sheet.start.all_but")):
        return None
    others_ = definite(named) if len(set(items)) == len(items) else named
    return fixed(localizer.phrase("sheet.start.all_but", noun=plural(name), x=others_))


def _plain_pile(writer: Writer, zone: Thing, kind: Kind) -> Name | None:
    """ "Deck", for "the scroll deck" in a sentence that has just named the scrolls."""
    localizer, held = writer.localizer, writer.localizer.name(kind)
    if zone.parent or not (held.many and localizer.language.has("sheet.start.own_pile")):
        return None
    title, pattern = plain(localizer.name(zone).one), localizer.language.grammar["pile_of"]
    pattern = pattern.replace("ONE", re.escape(plain(held.one)))
    found = re.fullmatch(pattern.replace("MANY", re.escape(plain(held.many))), title)
    return localizer.noun((found[1],), common=True) if found and found[1] != title else None


def _first_stock(writer: Writer, field: Field) -> Runs:
    """ "3 coins", if every player begins with so many."""
    scope, firsts = writer.scope(), set(starts(writer, field))
    is_held = field.owner or stocks.is_yours(scope, field)
    if not (is_held and isinstance(field.type, NumberType)) or field.axis or len(firsts) != 1:
        return ()
    unit, first = stocks.unit(scope, field), firsts.pop()
    if not (unit and first and writer.localizer.language.has("sheet.start.with")):
        return ()
    return stocks.amount(scope, x.Literal(first, field.type), unit).plain


def _first_value(writer: Writer, field: Field, is_seated: bool) -> Runs:
    """Nothing for one that begins empty. If the players begin unequal, each is named."""
    scope, localizer = writer.scope(), writer.localizer
    name, firsts = localizer.name(field), starts(writer, field)
    if field.axis:
        return _by_axis(writer, field)
    if not any(firsts):
        return ()
    if len(set(firsts)) > 1:
        seats = (definite(localizer.name(player)) for player in writer.program.players)
        values = (noun_phrases.term(scope, x.Literal(first, field.type)) for first in firsts)
        each = [scope.say("indexed", x=v, index=s_) for v, s_ in zip(values, seats, strict=True)]
        return scope.say("change.set", x=definite(name), n=fixed(listed(localizer.language, each)))
    if field.type == ThingType(writer.program.standard["player"]) and not field.owner:
        alone = len(writer.program.players) == 1
        if is_seated and localizer.language.has("sheet.start.holder"):
            holder = definite(localizer.name(writer.program.thing(firsts[0])))
            return localizer.phrase("sheet.start.holder", first=holder, x=name)
        return () if alone else localizer.phrase("sheet.start.role", x=name)
    value = noun_phrases.term(scope, x.Literal(firsts[0], field.type))
    if field.owner and isinstance(field.type, NumberType):
        key = "stock" if name.form or field.plural else "own"
        return localizer.phrase(f"sheet.start.{key}", who=field.owner, n=value, x=name)
    if comparisons.date(scope, x.FieldValue(field, None, None, field.type)):
        return localizer.phrase("sheet.start.date", x=name, noun=fixed(name.one), n=value)
    is_a_supply = isinstance(field.type, NumberType) and name.form and not field.clock
    if is_a_supply and localizer.language.has("sheet.start.some_of"):
        return localizer.phrase("sheet.start.some_of", n=value, x=name)
    if isinstance(field.type, NumberType):
        track = noun_phrases.field(scope, x.FieldValue(field, None, None, field.type))
        return assignments.changed_by(scope, "set", track, value)
    is_marker = comparisons.is_marker(scope, x.FieldValue(field, None, None, field.type))
    if is_marker and localizer.language.has("sheet.start.stands"):
        own = field.owner and localizer.phrase("sheet.table.each", x=field, who=field.owner)
        return localizer.phrase("sheet.start.stands", x=fixed(own or name.the), place=value)
    if isinstance(field.type, ThingType):
        key = "each" if field.owner else "thing"
        return localizer.phrase(f"sheet.start.{key}", who=field.owner, x=name, value=value)
    return ()


def _by_axis(writer: Writer, field: Field) -> Runs:
    assert field.axis is not None
    scope, localizer = writer.scope(), writer.localizer
    owner = writer.program.players[0].id if field.owner else 0
    firsts = {index: field.initial(owner, index.id) for index in field.axis.things}
    if not isinstance(field.type, NumberType) or not any(firsts.values()):
        return ()
    each = [
        scope.say("indexed", x=first, index=index)
        for index, first in firsts.items()
        if isinstance(first, int) and is_shown(writer.program, index)
    ]
    if len(each) == len(firsts) > 1 and len(alike := set(firsts.values())) == 1:
        every = scope.say("list.each", x=field.axis, noun=fixed(localizer.name(field.axis).one))
        each = [scope.say("indexed", x=n, index=fixed(every)) for n in alike if isinstance(n, int)]
    values = fixed(listed(localizer.language, each))
    if field.owner:
        return localizer.phrase("sheet.start.own", who=field.owner, x=field, n=values)
    return scope.say("change.set", x=definite(localizer.name(field)), n=values)
