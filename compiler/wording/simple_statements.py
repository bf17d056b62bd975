"""The steps that change the table, each as one clause."""

from __future__ import annotations

from typing import assert_never

from rulewright.compiler.wording import (
    assignments,
    directives,
    list_phrases,
    noun_phrases,
    piles,
    pronouns,
    rankings,
    reactions,
    second_person,
    stocks,
)
from rulewright.compiler.wording.interpolation import Name, fixed, listed
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import Runs, plain, styled
from rulewright.compiler.wording.scope import Scope, anchor, kind_of
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Kind
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import NUMBER, NumberType, ThingType, YesNoType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve

Change = (
    s.Assign | s.ResetField | s.ResetThings | s.MoveTo | s.Shuffle
    | s.Show | s.Hide | s.StartModifier | s.Finish
)  # fmt: skip

_MOST_NAMES = 8
_LONGEST_OBJECT = 4
"""In words. After a longer one, "from the game" would seem to belong to its last noun."""
_LONGEST_MOVED = 7
_REORDERED = ("move.shuffled", "move.into")
"""The sentences in which a language may name the zone first, if what goes there is that long."""
_RESULTS = ("first_result", "second_result")


def change(scope: Scope, step: Change) -> Line:
    """With no words for a change that is book-keeping."""
    subject = _subject(scope, step)
    runs = _change(scope, step)
    name = plain(noun_phrases.term(scope, subject).plain) if subject and runs else ""
    ends = isinstance(step, s.Finish) and ". " in plain(runs)
    name = name if plain(runs).startswith(f"{name} ") else ""
    return Line(runs, closed=ends, follows_a_comma=ends, subject=name)


def _subject(scope: Scope, step: Change) -> x.Expression | None:
    """Whom the sentence for `step` begins with, if it is no order."""
    match step:
        case s.Assign(target=x.FieldValue(owner=owner, type=NumberType() | YesNoType())):
            return owner
        case s.Assign() if noun_phrases.is_player(
            scope, step.value
        ) and not assignments.passes_left(step):
            return step.value
        case s.Assign(operator="=") if isinstance(scope.resolved(step.value), x.LocalValue):
            return step.value
        case s.MoveTo(zone=zone) if zone and piles.is_a_role(scope, step.things, zone):
            return step.things
        case s.Finish():
            return step.winners
    return None


def _change(scope: Scope, step: Change) -> Runs:
    def say(key: str, **values: x.Expression) -> Runs:
        return scope.say(key, **{k: piles.moved(scope, value) for k, value in values.items()})

    match step:
        case (
            s.Assign(target=x.FieldValue(field=field))
            | s.ResetField(target=x.FieldValue(field=field))
        ) if directives.mark(field, "nothing"):
            return ()
        case s.Assign():
            return assignments.assignment(scope, step)
        case s.ResetField():
            return assignments.reset(scope, step.target)
        case s.ResetThings():
            return say("reset.things", x=step.things)
        case s.MoveTo(zone=zone) if zone and piles.is_a_role(scope, step.things, zone):
            return say("change.becomes", value=step.things, x=zone)
        case s.MoveTo(zone=zone) if zone:
            key = "move.under" if step.under else _entry(scope, step.things, zone)
            is_long = len(plain(piles.moved(scope, step.things).plain).split()) > _LONGEST_MOVED
            key += "_long" * (is_long and key in _REORDERED and scope.can_say(f"{key}_long"))
            return say(key, x=step.things, zone=zone, place=zone)
        case s.MoveTo():
            is_long = len(plain(piles.moved(scope, step.things).plain).split()) > _LONGEST_OBJECT
            key = "move.all_away" if is_long and scope.can_say("move.all_away") else "move.away"
            out_of = f" {plain(scope.say('list.out_of', zone=''))}"
            if out_of in plain(piles.moved(scope, step.things).plain) and scope.can_say(
                "move.out_of"
            ):
                key = "move.out_of"
            return say(key, x=step.things)
        case s.Shuffle():
            return say("shuffle", zone=step.zone)
        case s.Show(audience=audience) if audience and scope.is_you(audience):
            return say("show.you", who=audience, x=step.things)
        case s.Show(audience=audience) if audience:
            return say("show.to", x=step.things, who=audience)
        case s.Show():
            return say("show.all", x=step.things)
        case s.Hide():
            return say("hide", x=step.things)
        case s.StartModifier():
            return reactions.started(scope, step)
        case s.Finish():
            return _finish(scope, step)
        case _:
            assert_never(step)


def _entry(scope: Scope, things: x.Expression, zone: x.Expression) -> str:
    """The key of the sentence that moves things to `zone`: it depends on how the zone is kept."""
    kind = piles.kind_of_zone(scope, zone)
    order = kind.holding.order if kind and kind.holding else None
    is_clear = scope.thing(zone) or not (scope.listening or _is_gained(scope, things))
    if (
        is_clear
        and scope.can_say("move.discard")
        and piles.is_the_only(scope, zone, "discard_pile")
    ):
        return "move.discard"
    if (
        order not in ("ordered", "shuffled")
        and piles.is_titled(scope, kind, "hand")
        and scope.can_say("move.hand")
    ):
        return "move.hand"
    if kind and kind.is_a(scope.writer.program.standard["cell"]) and scope.can_say("move.marker"):
        return "move.marker"
    if order == "shuffled" and scope.can_say("move.shuffled"):
        return "move.shuffled"
    if order == "ordered":
        return "move.onto"
    return "move.on" if scope.can_say("move.on") and _is_flat(scope, zone) else "move.into"


def _is_gained(scope: Scope, things: x.Expression) -> bool:
    """Whether they come from a zone that is not yours, so that "discard" would mislead."""
    e = scope.resolved(things)
    if isinstance(e, x.LocalValue) and e.local in scope.writer.sources:
        e = scope.writer.sources[e.local]
    zones = (scope.resolved(part.zone) for part in walk(e) if isinstance(part, x.Contents))
    return not all(isinstance(zone, x.FieldValue) and scope.is_you(zone.owner) for zone in zones)


def _finish(scope: Scope, step: s.Finish) -> Runs:
    ending = scope.thing(step.ending)
    winners = step.winners and noun_phrases.term(scope, step.winners)
    if ending and ending.home.module == STANDARD:
        best = step.winners and scope.resolved(step.winners)
        if isinstance(best, x.Best) and scope.can_say("end.tied"):
            who, ties = rankings.best_and_ties(scope, best)
            if ties:
                return scope.say("end.tied", who=who, ties=ties)
        if step.winners and (leader := rankings.leader(scope, step.winners)):
            return scope.say(
                "end.best_tied" if leader[1] else "end.best", who=leader[0], ties=leader[1]
            )
        return scope.say("end.won", who=winners) if winners else scope.say("end.draw")
    if ending and ending in scope.writer.unread and not winners:
        return scope.say("end.unread", x=fixed(styled((scope.writer.unread[ending],), "emphasis")))
    title = scope.localizer.runs(ending) if ending else noun_phrases.term(scope, step.ending).plain
    if ending:
        scope.writer.named.add(ending)
    title = styled(title, "title", anchor(ending)) if ending else title
    if ending and ending.prose and scope.can_say("end.see"):
        title = scope.say("end.see", x=fixed(title))
    if winners:
        return scope.say("end.won_with", who=winners, x=fixed(title))
    key = outcome(scope, ending.id) if ending else "other"
    if scope.writer.program.player_counts[-1] > 1 and scope.can_say("end.all_win"):
        key = {"victory": "all_win", "defeat": "all_lose"}.get(key, key)
    return scope.say(f"end.{key}", x=fixed(title))


def outcome(scope: Scope, ending: int) -> str:
    """`victory`, `defeat` or `other`."""
    flags = (scope.writer.program.standard_field("ending", name) for name in ("victory", "defeat"))
    return next((flag.name for flag in flags if flag.initial(ending)), "other")


def rolling(scope: Scope, step: s.PickAtRandom) -> Runs:
    assert step.die is not None
    die = noun_phrases.term(scope, x.Literal(step.die.id, ThingType(step.die.kind)))
    return scope.say("roll.secretly" if step.secret else "roll.openly", die=die)


def pick(scope: Scope, step: s.PickAtRandom) -> tuple[list[Line], Scope]:
    if step.die:
        results = (scope.localizer.noun(scope.say(key)) for key in ("result", "second_result"))
        name = scope.word(step.local) or next((n for n in results if not scope.is_taken(n)), None)
        after = scope.naming(step.local, name) if name else scope.introducing(step.local)
        runs = rolling(scope, step)
        faces = scope.sort(step.local.type).the
        plainly = after.names[step.local].plain in (scope.say("result"), faces)
    else:
        found = list_phrases.group(scope, step.source)
        after = list_phrases.introducing(scope, step.local, found)
        one = list_phrases.determined(scope, found, "a")
        how = "secretly" if step.secret else "long" if found.relatives else "openly"
        runs = scope.say(f"pick.{how}", x=one)
        source = scope.resolved(step.source)
        if isinstance(source, x.AllOf) and _are_mere_names(scope, source.kind):
            names = [scope.localizer.name(thing).plain for thing in source.kind.things]
            among = fixed(listed(scope.localizer.language, names, "or"))
            runs = scope.say("option.headed", label=fixed(runs), x=among)
        plainly = list_phrases.called(after, one, step.local) == one
    if not plainly:
        runs = scope.say("giving", sentence=fixed(runs), name=after.names[step.local])
    return [Line(runs)], after


def two_rolls(scope: Scope, first: s.Step, rest: s.Block) -> tuple[Line, Scope] | None:
    """ "Roll the die twice", and the scope in which there is a first and a second result."""
    match first, rest[:1]:
        case s.PickAtRandom(die=die) as roll, (s.PickAtRandom() as again,) if die:
            names = [scope.localizer.noun(scope.say(key)) for key in _RESULTS]
            is_free = not any(map(scope.is_taken, names)) and not scope.word(roll.local)
            is_alike = (again.die, again.secret) == (die, roll.secret) and not scope.word(
                again.local
            )
            if is_free and is_alike and scope.can_say("first_result"):
                twice = fixed(scope.say("repeat.twice"))
                runs = scope.say("repeat.one", x=fixed(rolling(scope, roll)), lead=twice)
                after = scope.naming(roll.local, names[0]).naming(again.local, names[1])
                return Line(runs), evolve(after, topic=None)
    return None


def are_both_results(scope: Scope, *numbers: x.Expression) -> bool:
    """Whether these are the first and the second result of a die that was rolled twice."""
    locals_ = [e.local for e in map(scope.resolved, numbers) if isinstance(e, x.LocalValue)]
    names = {scope.names[local].plain for local in locals_ if local in scope.names}
    if len(names) != len(_RESULTS) or not scope.can_say("is.double"):
        return False
    return names == {scope.say(key) for key in _RESULTS}


def _are_mere_names(scope: Scope, kind: Kind) -> bool:
    """A few things that are no pieces, and that the sheet would otherwise never list."""
    bare = kind.parent is scope.writer.program.standard["thing"] and not kind.fields
    return bare and kind.home.module != STANDARD and len(kind.things) <= _MOST_NAMES


def _is_flat(scope: Scope, zone: x.Expression) -> bool:
    """Whether things lie on it, as on a table or a space of the board, and not in it."""
    kind, cell = piles.kind_of_zone(scope, zone), scope.writer.program.standard["cell"]
    return bool(kind and kind.is_a(cell)) or scope.is_such(
        "surface", noun_phrases.term(scope, zone)
    )


def _discarded_from_the_top(scope: Scope, step: s.Draw) -> Name | None:
    """ "The top card of the deck", if `step` only turns that over onto the discard pile."""
    source = piles.kind_of_zone(scope, step.source)
    holding = source and source.holding
    if not (holding and holding.shuffled and scope.resolved(step.count) == x.Literal(1, NUMBER)):
        return None
    if not (
        scope.can_say("move.discard") and piles.is_the_only(scope, step.destination, "discard_pile")
    ):
        return None
    return piles.top_of(scope, step.source, holding.kind)


def draw(scope: Scope, step: s.Draw) -> tuple[list[Line], Scope]:
    match step.count:
        case x.Arithmetic("min", one, other) if scope.can_say("draw.or_fewer") and not step.local:
            for most, all_ in ((one, other), (other, one)):
                if (
                    isinstance(all_, x.Total)
                    and all_.operator == "count"
                    and getattr(all_.source, "zone", None) == step.source
                ):
                    (line,), _ = draw(scope, evolve(step, count=most))
                    return [
                        evolve(line, runs=scope.say("draw.or_fewer", x=fixed(line.runs)))
                    ], scope
    each = step.local is None and stocks.rate(scope, step.count)
    if each and list_phrases.ITEM not in plain(each[1].plain):
        (line,), _ = draw(scope, evolve(step, count=each[0]))
        runs = second_person.as_order(scope.localizer.language, line.runs)
        lead = fixed(scope.say("for_each", x=each[1]))
        return [Line(scope.say("led", lead=lead, x=fixed(runs)), closed=True)], scope
    kind = kind_of(step.source.type)
    if kind and kind.holding:
        kind = kind.holding.kind
    sort = scope.localizer.name(kind or scope.writer.program.standard["thing"])
    zone = scope.resolved(step.destination)
    owner = zone.owner if isinstance(zone, x.FieldValue) else None
    owner = owner if owner and noun_phrases.is_player(scope, owner) else None
    inner = pronouns.about(scope, owner, step.count, step.source)
    cards, source = (
        noun_phrases.amount(inner, step.count, sort),
        noun_phrases.term(inner, step.source),
    )
    pile = piles.kind_of_zone(scope, step.source)
    off_deck = scope.can_say("draw.off_deck") and piles.is_titled(scope, pile, "deck")
    if owner and scope.can_say("draw.hand") and piles.is_the_only(scope, zone, "hand", owner):
        plainly = piles.is_plain_draw(scope, step.source, owner)
        key = "draw.plain" if plainly else "draw.off_deck" if off_deck else "draw.hand"
    elif (
        owner
        and piles.is_a_players_slot(scope, piles.kind_of_zone(scope, zone))
        and scope.can_say("draw.as")
    ):
        key = "draw.as"
    elif owner and not scope.is_you(owner):
        key = "draw.by"
    elif top := _discarded_from_the_top(scope, step):
        key, cards = "move.discard", top
    elif scope.can_say("draw.onto") and _is_flat(scope, zone):
        key = "draw.onto"
    else:
        key = "draw.to_off_deck" if off_deck else "draw.to"
    who = noun_phrases.term(scope, owner) if owner else fixed(())
    target = piles.kind_of_zone(scope, zone)
    is_turned = (
        pile
        and pile.holding
        and pile.holding.facing != "up"
        and target
        and target.holding
        and target.holding.facing == "up"
    )
    up = (
        scope.say("draw.face_up")
        if is_turned and scope.can_say("draw.face_up") and not (kind and kind.face_down)
        else ()
    )
    runs = scope.say(
        key, who=who, x=cards, source=source, zone=noun_phrases.term(inner, zone), up=fixed(up)
    )
    subject = plain(who.plain)
    if step.local is None:
        return [Line(runs, subject=subject)], scope
    after = scope.introducing(step.local, apart=False)
    if (
        key == "move.discard"
        and after.names[step.local].plain == sort.the
        and scope.can_agree(sort)
    ):
        that = fixed(scope.say("discarded", x=sort, noun=fixed(sort.one)), gender=sort.gender)
        return [Line(runs)], after.naming(step.local, evolve(that, one=sort.one))
    if after.names[step.local].plain != sort.the:
        runs = scope.say("giving", sentence=fixed(runs), name=after.names[step.local])
    return [Line(runs, subject=subject)], after
