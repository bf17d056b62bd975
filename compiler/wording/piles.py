"""Decks, hands and discard piles, for which a rulebook has words of its own: "draw", "discard"."""

from __future__ import annotations

import re

from rulewright.compiler.wording import block_statements, clauses, list_phrases, noun_phrases
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.lines import Line, led
from rulewright.compiler.wording.rich_text import plain
from rulewright.compiler.wording.scope import Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Kind
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.value_classes import evolve


def kind_of_zone(scope: Scope, zone: x.Expression) -> Kind | None:
    thing = scope.thing(zone)
    return thing.kind if thing else zone.type.kind if isinstance(zone.type, ThingType) else None


def is_titled(scope: Scope, kind: Kind | None, *sorts: str) -> bool:
    """Whether zones of this kind have a title that the grammar lists under one of `sorts`."""
    if not (kind and kind.holding and kind.things):
        return False
    title = plain(scope.localizer.titled(kind.things[0], common=True).one)
    grammar = scope.localizer.language.grammar
    return any(re.fullmatch(grammar[sort], title, re.IGNORECASE) for sort in sorts)


def _hold_alike(one: Kind, other: Kind | None) -> bool:
    """Whether a thing could go to a zone of either kind."""
    if not (one.holding and other and other.holding):
        return False
    return one.holding.kind.is_a(other.holding.kind) or other.holding.kind.is_a(one.holding.kind)


def is_the_only(
    scope: Scope, zone: x.Expression, sort: str, owner: x.Expression | None = None
) -> bool:
    """Whether a verb says which zone is meant, as "discard" does: the game has one zone of that
    `sort`, or one for each player and this is that of `owner` or else of "you"."""
    zone = scope.resolved(zone)
    own, kinds = kind_of_zone(scope, zone), scope.writer.program.kinds
    if [kind for kind in kinds if _hold_alike(kind, own) and is_titled(scope, kind, sort)] != [own]:
        return False
    if isinstance(zone, x.FieldValue) and zone.owner:
        return (
            scope.resolved(zone.owner) == scope.resolved(owner)
            if owner
            else scope.is_you(zone.owner)
        )
    thing = scope.thing(zone)
    return thing is not None and len(thing.kind.things) == 1


def hand_owner(scope: Scope, items: x.Expression) -> x.Expression | None:
    """The player whose hand `items` are, if they are all of one player's only hand."""
    contents = scope.resolved(items)
    zone = scope.resolved(contents.zone) if isinstance(contents, x.Contents) else None
    owner = zone.owner if isinstance(zone, x.FieldValue) else None
    if zone and owner and scope.can_say("list.in_hand") and is_the_only(scope, zone, "hand", owner):
        return owner
    return None


def is_a_players_slot(scope: Scope, kind: Kind | None) -> bool:
    """Whether each player has such a zone for one thing, as for a secret role."""
    if not (kind and kind.holding and kind.holding.capacity == 1 and kind.things):
        return False
    return kind.things[0].parent in scope.writer.program.players


def is_a_role(scope: Scope, thing: x.Expression, zone: x.Expression) -> bool:
    """Whether a thing that goes to `zone` is then called by that name, as "your played card" is."""
    if not (
        isinstance(thing.type, ThingType) and is_a_players_slot(scope, kind_of_zone(scope, zone))
    ):
        return False
    noun = plain(scope.sort(thing.type).one)
    return f" {noun} " in f" {plain(noun_phrases.term(scope, zone).plain)} "


def moved(scope: Scope, things: x.Expression) -> Name:
    """What a step moves or shows. A whole hand or pile is called by its own name."""
    e = scope.resolved(things)
    held = e.item if isinstance(e, x.Mapped) else e
    if isinstance(held, x.Contents) and scope.can_say("reshuffle"):
        kind = kind_of_zone(scope, held.zone)
        holds_one = is_a_players_slot(scope, kind)
        is_pile = holds_one or is_titled(scope, kind, "hand", "deck", "discard_pile")
        if is_pile and isinstance(e, x.Mapped):
            return list_phrases.whole(scope, list_phrases.group(scope, evolve(e, item=held.zone)))
        if is_pile:
            return noun_phrases.term(scope, held.zone)
    return noun_phrases.piece(scope, things)


def top_of(scope: Scope, zone: x.Expression, kind: Kind | None) -> Name:
    """ "The top tile of the bag"; but "the top card" where the pile's name says what kind."""
    card, pile = scope.writer.program.standard["card"], noun_phrases.term(scope, zone)
    noun, plain_card = (scope.localizer.name(each or card) for each in (kind, card))
    words = plain(noun.one).split()
    if plain(plain_card.one) in words and any(word in plain(pile.plain) for word in words):
        noun = plain_card
    return fixed(scope.say("list.top", x=noun, zone=pile), gender=noun.gender)


def is_plain_draw(scope: Scope, source: x.Expression, owner: x.Expression) -> bool:
    """Whether "draw a card" needs no more words: there is one deck to draw from, and no phrase of
    the designer's gives that verb another meaning."""
    if not (scope.can_say("draw.plain") and is_the_only(scope, source, "deck", owner)):
        return False
    verb, phrases = scope.localizer.language.grammar["draws"], scope.writer.program.phrases
    wordings = (phrase.wording for phrase in phrases if phrase.role in ("effect", "event"))
    return not any(re.search(verb, scope.localizer.version(w.text).written) for w in wordings if w)


def guarded(scope: Scope, step: s.If) -> list[Line]:
    """A test of whether a deck is empty, which leads to a new deck or to one draw from it."""
    if step.otherwise or not scope.can_say("reshuffle"):
        return []

    def tests(key: str, zone: x.Expression) -> bool:
        with scope.writer.rehearsal():
            said = scope.say(key, zone=noun_phrases.term(scope, zone))
            return clauses.clause(scope, step.condition).plain == said

    match step.then:
        case (s.MoveTo(things=things, zone=zone, under=False), *after) if zone:
            kind = kind_of_zone(scope, zone)
            keeps_shuffled = kind and kind.holding and kind.holding.order == "shuffled"
            shuffles = [
                other for other in after[:1] if isinstance(other, s.Shuffle) and other.zone == zone
            ]
            is_shuffled, later = shuffles or keeps_shuffled, tuple(after[len(shuffles) :])
            deck = noun_phrases.term(scope, zone)
            if is_shuffled and scope.can_agree(deck) and not deck.form and tests("is.empty", zone):
                lead = scope.say("if", clause=clauses.clause(scope, step.condition))
                noun = scope.localizer.titled(kind.things[0], common=True).one if kind else deck.one
                anew = scope.say("reshuffle", x=moved(scope, things), zone=deck, noun=fixed(noun))
                return led(scope, lead, block_statements.block(scope, later, before=[Line(anew)]))
        case (s.Draw(count=x.Literal(1), local=None) as draw,) if tests("isnt.empty", draw.source):
            (line,) = block_statements.block(scope, step.then)
            runs = scope.say("if_possible", x=fixed(line.runs))
            return [Line(runs, closed=True, follows_a_comma=True)]
    return []
