"""What the declarations put on the table before any step runs."""

import re
from collections import Counter
from collections.abc import Iterator

from rulewright.compiler.dataflow.effects import effects_in
from rulewright.compiler.print.sheets.components import counted_fields, is_shown, starts
from rulewright.compiler.print.sheets.first_values import first_values
from rulewright.compiler.print.sheets.table_notes import known_zones, yours, zone_name
from rulewright.compiler.wording import (
    directives,
    noun_phrases,
    piles,
)
from rulewright.compiler.wording.block_statements import takes_time
from rulewright.compiler.wording.flags import lists_components
from rulewright.compiler.wording.interpolation import Name, fixed, listed, together
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.puzzles import looked_up
from rulewright.compiler.wording.rich_text import Runs, plain
from rulewright.compiler.wording.scope import Writer, definite, kind_of, plural
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field, Kind, Thing
from rulewright.dsl.program.types import ListType, ThingType

_MOST_PLACINGS = 8


def first_steps(writer: Writer) -> list[Line]:
    """Call it once the rules are worded, since it states what they read."""
    roles = _roles(writer)
    values = first_values(writer, set(roles))
    if events := len(writer.placement.event_rules):
        values.append(writer.localizer.phrase("sheet.start.events", n=events))
    seating = _seating(writer, roles)
    placings = (*_placings(writer), *_room(writer))
    return [*_further_sheets(writer), *seating, *placings, *map(Line, values)]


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


def _roles(writer: Writer) -> dict[Field, Thing]:
    """The tracks that name a player, each with whom it names at first."""
    player = ThingType(writer.program.standard["player"])
    tracks = (f for f in counted_fields(writer) if f.type == player and not (f.owner or f.axis))
    return {f: writer.program.thing(first) for f in tracks if (first := starts(writer, f)[0])}


def _seating(writer: Writer, roles: dict[Field, Thing]) -> Iterator[Line]:
    """Who is first, if a rule depends on the seats; who has each role; and the order of play."""
    program, localizer = writer.program, writer.localizer
    player, most = program.standard["player"], program.player_counts[-1]
    lists = [each for each in _rounds(writer) if kind_of(each.type) is player]
    holders = {holder: [f for f in roles if roles[f] is holder] for holder in roles.values()}
    named = writer.named & set(program.players) or set(holders) - {program.players[0]}
    is_seated = bool(named) or any(isinstance(each, x.AllOf) for each in lists)

    def seat(thing: Thing) -> Name:
        return noun_phrases.term(writer.scope(), x.Literal(thing.id, ThingType(player)))

    if most == 1:
        return
    if is_seated:
        if writer.has_first_player and localizer.language.has("sheet.start.first_player"):
            said = localizer.phrase("sheet.start.first_player")
        else:
            said = localizer.phrase("sheet.start.first", first=seat(program.players[0]))
    elif roles:
        said = localizer.phrase("sheet.start.role", x=tuple(roles))
    else:
        return
    if most > 2 and (is_seated or lists) and localizer.language.has("sheet.start.clockwise"):
        key = "numbered" if writer.named & set(program.players[1:]) else "clockwise"
        said = localizer.phrase(f"sheet.start.{key}", x=fixed(said))
    elif most > 2 and is_seated:
        said = localizer.phrase("sheet.start.seats", first=seat(program.players[0]))
    yield Line(said, closed=True)
    for holder, held in holders.items() if is_seated else ():
        key = "holder" if localizer.language.has("sheet.start.holder") else "thing"
        who = seat(holder)
        yield Line(localizer.phrase(f"sheet.start.{key}", first=who, value=who, x=tuple(held)))


def direction(writer: Writer) -> list[Line]:
    """The last step of a set-up that seats nobody: which way the players go round."""
    program, localizer = writer.program, writer.localizer
    go_round = any(kind_of(each.type) is program.standard["player"] for each in _rounds(writer))
    is_said = (
        go_round and program.player_counts[-1] > 2 and not any(_seating(writer, _roles(writer)))
    )
    if not (is_said and localizer.language.has("sheet.start.direction")):
        return []
    return [Line(localizer.phrase("sheet.start.direction"))]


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


def _room(writer: Writer) -> Iterator[Line]:
    """Introduces the open zones that begin empty, which no other step would."""
    localizer, program = writer.localizer, writer.program
    if not localizer.language.has("sheet.start.room") or lists_components(program):
        return
    moves = (move for effects in effects_in(writer.printed_parts) for move in effects.moves)
    filled = {
        piles.kind_of_zone(writer.scope(), move.destination) for move in moves if move.destination
    }
    empty = [
        zone
        for zone in known_zones(writer)
        if zone.kind.holding and zone.kind.holding.facing == "up" and not zone.kind.holding.shuffled
        if zone.kind in filled and not (zone.contents or zone.prose or zone.kind.prose)
        if not piles.is_titled(writer.scope(), zone.kind, "hand")
    ]

    def as_kept(zone: Thing) -> Name:
        name, scope = definite(zone_name(writer, zone)), writer.scope()
        tops = (part for part in writer.printed_parts if isinstance(part, x.Item) and part.end)
        piled = {
            piles.kind_of_zone(scope, top.source.zone)
            for top in tops
            if isinstance(top.source, x.Contents)
        }
        is_a_pile = zone.kind in piled and not piles.is_titled(
            scope, zone.kind, "discard_pile", "deck"
        )
        return fixed(localizer.phrase("sheet.start.pile", x=name)) if is_a_pile else name

    shared = [as_kept(zone) for zone in empty if not zone.parent]
    own = [yours(writer, zone_name(writer, z)) for z in empty if z.parent in program.players]
    if shared or own:
        key = "room_both" if shared and own else "room" if shared else "own_room"
        x_, own_ = (together(localizer.language, names) for names in (shared, own))
        yield Line(localizer.phrase(f"sheet.start.{key}", x=x_, own=own_))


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
    is_spread = len(things) > 1 and kind.is_a(program.standard["card"]) and not zone.parent
    if zone.kind.is_a(program.standard["cell"]):
        how = "stands" if localizer.language.has("sheet.start.stands") else how
    elif how == "up" and is_spread and localizer.language.has("sheet.start.spread"):
        how = "spread" if holding.facing == "up" and holding.order != "ordered" else how
    place = noun_phrases.term(writer.scope(), x.Literal(zone.id, ThingType(zone.kind)))
    return localizer.phrase(f"sheet.start.{how}", x=what, zone=place, place=place)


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
