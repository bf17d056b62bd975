"""Lists, as a noun with what narrows it: "each free cell of the grid whose row is 6"."""

from __future__ import annotations

import re

from rulewright.compiler.wording import (
    clauses,
    noun_phrases,
    piles,
    relative_clauses,
)
from rulewright.compiler.wording.interpolation import Name, fixed, listed, together
from rulewright.compiler.wording.rich_text import Runs, merged, plain, without_start
from rulewright.compiler.wording.scope import Scope, definite, kind_of, plural, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Holding
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.types import ListType, ThingType, Type
from rulewright.dsl.value_classes import evolve, frozen

ITEM = "\ue000"
"""Stands for the item while a condition is worded, so that the clause can be made relative."""
_WORDS_UP_TO_THE_NOUN = 8
_COORDINATES = re.compile(r"[a-z]{1,2}\d+")


@frozen
class Group:
    """`place` and `relatives` follow the noun. While nothing narrows it, it may have a `name`.

    With `among`, it is drawn from a list that has a plural name of its own: "one of the foes".
    `start` says with whom a round of the players begins. If `place` is a `zone`, its preposition
    depends on the sentence. `source` is the list while nothing narrows it. The items are `apart` if
    they are all but the one that the rule has named: "the other players". They are `beside` a cell
    if `place` or their first adjective says so.
    """

    noun: Name
    place: Runs = ()
    adjectives: tuple[str, ...] = ()
    relatives: tuple[Runs, ...] = ()
    name: Name | None = None
    members: tuple[Name, ...] = ()
    among: Name | None = None
    personal: bool = False
    start: Runs = ()
    zone: Name | None = None
    source: x.Expression | None = None
    apart: bool = False
    beside: bool = False


def group(scope: Scope, expression: x.Expression) -> Group:
    kind, player = kind_of(expression.type), scope.writer.program.standard["player"]
    personal, source = bool(kind and kind.is_a(player)), scope.resolved(expression)
    return evolve(_group(scope, expression), personal=personal, source=source)


def _group(scope: Scope, expression: x.Expression) -> Group:
    e = expression if _lists_parts(expression) else scope.resolved(expression)
    noun = scope.sort(e.type)
    match e:
        case x.AllOf():
            return Group(scope.localizer.name(e.kind))
        case x.Contents():
            zone = noun_phrases.term(scope, e.zone)
            if _is_called_after(scope, zone, e.type):
                return (
                    _named(scope, noun, zone)
                    if zone.form
                    else Group(noun, inside(scope, zone), name=zone, zone=zone)
                )
            return Group(noun, inside(scope, zone), zone=zone)
        case x.Mapped(x.Listed() as zones, pile, x.Contents(x.LocalValue(held))) if held is pile:
            places = noun_phrases.term(scope, zones)
            return Group(noun, scope.say("list.in", zone=places), zone=places)
        case x.FieldValue(field, owner, None) if (
            owner and field is scope.writer.program.standard_field("cell", "neighbours")
        ) and scope.can_say("list.next_to"):
            centre, here = scope.resolved(owner), noun_phrases.term(scope, owner)
            if _is_the_only_place(scope, centre) and scope.can_say("list.adjacent"):
                adjacent = plain(scope.say("list.adjacent", x=noun))
                return Group(noun, adjectives=(adjacent,), beside=True)
            if isinstance(centre, x.FieldValue):
                here = noun_phrases.field(scope, centre)
            elif here.plain == noun.the:
                here = relative_clauses.that(scope, noun)
            return Group(noun, scope.say("list.next_to", x=here), beside=True)
        case x.FieldValue(owner=owner) if owner and _lists_parts(e):
            if e.field.home.module == STANDARD and len(scope.writer.program.boards) == 1:
                return Group(noun)
            return Group(noun, scope.say("list.of", x=noun_phrases.term(scope, owner)))
        case x.Use(arguments=(first,)) if e.phrase.home.module == STANDARD:
            return Group(noun, start=scope.say("list.from", x=noun_phrases.term(scope, first)))
        case x.Use() if found := _described(scope, noun, noun_phrases.term(scope, e)):
            return found
        case x.Filter(stops=False) if name := _all_but_the_top(scope, e):
            return Group(noun, scope.say("list.among", x=name), name=name)
        case x.Filter(stops=False):
            return relative_clauses.narrowed(scope, group(scope, e.source), e.local, e.condition)
        case x.Counting():
            low, high = noun_phrases.term(scope, e.low), noun_phrases.term(scope, e.high)
            figures = noun_phrases.is_figure(low) and noun_phrases.is_figure(high)
            key = "list.range" if figures or not scope.can_say("list.between") else "list.between"
            return Group(noun, scope.say(key, low=low, high=high))
        case x.Listed() if copy := clauses.named_copies(scope, e):
            return Group(noun_phrases.copies_name(scope, scope.writer.program.thing(copy.value)))
        case x.Listed() if not any(isinstance(item.type, ListType) for item in e.items):
            members = tuple(noun_phrases.term(scope, item) for item in e.items)
            name = _lettered_run(scope, e.items) or _repeats_counted(scope, members)
            return Group(noun, scope.say("list.among", x=name), name=name, members=members)
        case x.Listed():
            parts = [noun_phrases.term(scope, item) for item in e.items]
            return _named(scope, noun, together(scope.localizer.language, parts))
        case x.Filter():
            inner = scope.naming(e.local, relative_clauses.that(scope, noun))
            test = clauses.clause(inner, e.condition)
            runs = scope.say("list.while", x=noun_phrases.term(scope, e.source), clause=test)
        case x.Mapped(item=x.Contents(x.LocalValue(pile))) if pile is e.local and _is_called_after(
            scope, named := noun_phrases.term(scope, e.source), e.type
        ):
            return _named(scope, noun, named)
        case x.Mapped():
            each = determined(scope, group(scope, e.source), "each")
            if uses(e.local, e.item) == 1:
                runs = noun_phrases.term(scope.naming(e.local, each), e.item).plain
            else:
                inner = scope.introducing(e.local)
                runs = scope.say("list.mapped", x=noun_phrases.term(inner, e.item), each=each)
        case x.Slice() if short := _first_few(scope, e):
            return evolve(
                _named(scope, noun, short), among=None, place=scope.say("list.among", x=short)
            )
        case x.Slice():
            key = "list.first" if e.keeps else "list.after"
            count, source = noun_phrases.term(scope, e.count), noun_phrases.term(scope, e.source)
            runs = scope.say(key, n=count, x=source, noun=plural(noun))
        case _:
            return _named(scope, noun, noun_phrases.term(scope, e))
    return _named(scope, noun, fixed(runs, gender=noun.gender, form=1))


def _is_the_only_place(scope: Scope, cell: x.Expression) -> bool:
    """Whether "adjacent" can only mean next to this one: the rule has named no other cell, and no
    pawn stands on one."""
    if not isinstance(cell, x.LocalValue) or cell.local not in scope.names:
        return False
    program, sort = scope.writer.program, scope.sort(cell.type)
    pawns = (*program.tracks, *program.standard["player"].fields)
    others = [each.type for each in scope.names if each is not cell.local]
    others += (pawn.type for pawn in pawns)
    is_plain = scope.names[cell.local].plain != (ITEM,) and scope.can_agree(sort)
    return is_plain and not any(scope.sort(other) == sort for other in others)


def _all_but_the_top(scope: Scope, items: x.Filter) -> Name | None:
    """ "All but the top card of the discard pile"."""
    match scope.resolved(items.source), items.condition:
        case x.Contents() as pile, x.Compare("!=", x.LocalValue(local), other) if (
            local is items.local
        ):
            top = scope.resolved(other)
            is_top = isinstance(top, x.Item) and top.end == "top" and top.source == pile
            if is_top and scope.can_say("list.all_but_top"):
                noun, zone = scope.sort(items.type), noun_phrases.term(scope, pile.zone)
                runs = scope.say("list.all_but_top", x=noun, noun=plural(noun), zone=zone)
                return fixed(runs, gender=noun.gender, form=1)
    return None


def inside(scope: Scope, zone: Name, key: str = "list.in") -> Runs:
    """ "In your hand", or "on the table"."""
    is_flat = scope.can_say("list.on") and scope.is_such("surface", zone)
    return scope.say("list.on" if is_flat else key, zone=zone)


def _described(scope: Scope, noun: Name, name: Name) -> Group | None:
    """A list whose own words are its noun and what narrows it: "the players who are still in"."""
    start = noun.many and plain(scope.say("list.all", x=fixed(noun.many))) + " "
    rest = without_start(name.plain, start) if start and scope.can_say("is.only_one") else None
    for one, many in scope.localizer.language.grammar["plural_relatives"] if rest else ():
        after = without_start(rest or (), many)
        # A second verb would have to be put in the singular too.
        if after and not re.search(scope.localizer.language.grammar["more_clauses"], plain(after)):
            return Group(noun, relatives=(merged((one, *after)),), name=name)
    return None


def _first_few(scope: Scope, e: x.Slice) -> Name | None:
    """ "2 Curses from the supply", "the top 3 cards of the deck", "the first card in the row"."""
    found, count = group(scope, e.source), noun_phrases.term(scope, e.count)
    if not (e.keeps and noun_phrases.is_figure(count) and scope.can_say("list.top_few")):
        return None
    source, is_one = scope.resolved(e.source), plain(count.plain) == "1"
    if _are_copies(scope, source) and not (found.relatives or found.adjectives):
        some = noun_phrases.amount(scope, e.count, found.noun)
        return fixed(
            merged((*some.plain, *_after(scope, found, (), "a"))),
            gender=some.gender,
            form=some.form,
        )
    if is_one:
        return item(scope, x.Item(e.source, e.count, e.type.item))
    holding = _holding_behind(scope, source)
    if isinstance(source, x.Contents) and holding and holding.order == "shuffled":
        zone = noun_phrases.term(scope, source.zone)
        runs = scope.say("list.top_few", n=count, noun=plural(found.noun), zone=zone)
    elif many := several(scope, found, "the"):
        runs = scope.say("list.first_few", n=count, x=many)
    else:
        return None
    return fixed(runs, gender=found.noun.gender, form=1)


def _are_copies(scope: Scope, items: x.Expression) -> bool:
    """Whether a list is narrowed to the copies of one thing, of which any will do."""
    if not isinstance(items, x.Filter) or not isinstance(items.condition, x.Contains):
        return False
    return clauses.named_copies(scope, scope.resolved(items.condition.source)) is not None


def _lettered_run(scope: Scope, items: tuple[x.Expression, ...]) -> Name | None:
    """ "Base cards A to D", for three or more parts of one thing whose letters follow on."""
    things = [thing for thing in map(scope.thing, items) if thing and len(thing.letter) == 1]
    if len(things) != len(items) or len(things) < 3 or not scope.can_say("list.letters"):
        return None
    first, noun = things[0], scope.localizer.name(things[0].kind)
    for place, thing in enumerate(things):
        alike = (thing.kind, thing.parent) == (first.kind, first.parent)
        if not (
            alike and thing.letter.isupper() and ord(thing.letter) == ord(first.letter) + place
        ):
            return None
    if sum(bool(t.letter.isupper() and t.parent is not first.parent) for t in first.kind.things):
        return None
    runs = scope.say("list.letters", noun=plural(noun), low=first.letter, high=things[-1].letter)
    return fixed(runs, gender=noun.gender, form=1)


def _lists_parts(read: x.Expression) -> bool:
    if not isinstance(read, x.FieldValue) or not isinstance(read.type, ListType):
        return False
    field = read.field
    return field.name == "cells" if field.home.module == STANDARD else field.derived


def _is_called_after(scope: Scope, zone: Name, held: Type) -> bool:
    """As "the discarded cards" is: to speak of the cards in it would say it twice."""
    kind = kind_of(held)
    nouns = (
        [scope.localizer.name(k) for k in kind.lineage()]
        if kind and zone.form
        else [scope.sort(held)]
    )
    words = (plain(noun.many or noun.one if zone.form else noun.one).lower() for noun in nouns)
    return any(f" {word} " in f" {plain(zone.plain).lower()} " for word in words)


def _named(scope: Scope, noun: Name, name: Name) -> Group:
    words = plain(name.plain)
    article = scope.localizer.language.article(words)
    if not article and "'s " not in words:
        return Group(noun, scope.say("list.among", x=name), name=name)
    head = words[len(article["word"]) :] if article else words
    gender = scope.localizer.language.gender(head) or noun.gender
    return Group(evolve(noun, gender=gender), name=name, among=name)


def _repeats_counted(scope: Scope, members: tuple[Name, ...]) -> Name:
    """`2 shields and a skull`, though its icons still stand in a row."""
    language = scope.localizer.language
    counted = [
        fixed(scope.say("amount", n=count, noun=name))
        if (count := members.count(name)) > 1
        else name
        for name in dict.fromkeys(members)
    ]
    if len(counted) == len(members) or members[0].numeric:
        return together(language, members)
    row = together(language, members)
    said = evolve(together(language, counted), form=1)
    return evolve(said, icon=row.icon) if row.icon != row.plain else said


def _after(scope: Scope, found: Group, relatives: tuple[Runs, ...], determiner: str = "") -> Runs:
    """What follows the noun. One takes "a card from" a zone, and speaks of "the cards in" it."""
    # "Of the suit led" belongs to the noun, and is no clause to be joined with "and".
    sorts = [said for said in relatives if scope.is_such("of", fixed(said))][:1]
    relatives = tuple(said for said in relatives if said not in sorts)
    other_than = plain(scope.say("list.other_than", x="")).rstrip()
    apart = [said for said in relatives if plain(said).startswith(other_than)][:1]
    relatives = tuple(said for said in relatives if said not in apart)
    said, place = listed(scope.localizer.language, _pronoun_shared(scope, relatives)), found.place
    key = "list.out_of" if determiner == "a" else "list.within"
    if found.zone and determiner not in ("", "some", "no") and scope.can_say(key):
        is_taken = determiner == "a"
        place = scope.say(key, zone=found.zone) if is_taken else inside(scope, found.zone, key)
    parts = (*sorts, place, *apart, said)
    if found.beside and place and said:  # After "next to the inn", it would describe the inn.
        parts = (*sorts, *apart, (*said, ","), place)
        if scope.can_say("list.beside_and"):
            parts = (
                *sorts,
                *apart,
                scope.say("list.beside_and", place=fixed(place), x=fixed(said)),
            )
    after = (run for part in parts if part for run in (" ", *part))
    return merged((*after, *found.start))


def _pronoun_shared(scope: Scope, relatives: tuple[Runs, ...]) -> list[Runs]:
    """ "Who is tired" and "has 2 coins", for two clauses that have the same pronoun as subject."""
    pattern = scope.localizer.language.grammar["shared_relative"]
    starts = {found and found[0] for found in (re.match(pattern, plain(r)) for r in relatives)}
    if len(relatives) != 2 or len(starts) != 1 or not (start := starts.pop()):
        return list(relatives)
    if re.search(
        scope.localizer.language.grammar["open_clause"], plain(relatives[0])[len(start) :]
    ):
        return list(relatives)
    return [relatives[0], without_start(relatives[1], start) or relatives[1]]


def determined(scope: Scope, found: Group, determiner: str) -> Name:
    """One item, where `determiner` is `a`, `each`, `no`, `some`, `the` or `first`."""
    language, noun = scope.localizer.language, found.noun
    if found.members and determiner == "a":
        return together(language, list(dict.fromkeys(found.members)), "or")
    coded = found.members and all(_COORDINATES.fullmatch(plain(m.plain)) for m in found.members)
    if coded and determiner == "each" and noun.many and scope.can_say("list.each_named"):
        names = together(language, found.members)
        runs = scope.say("list.each_named", noun=fixed(noun.many, gender=noun.gender), x=names)
        return fixed(runs, gender=noun.gender)
    if (
        determiner == "each"
        and found.name
        and found.name.form
        and not (found.members or found.among)
    ):
        is_owned = re.match(language.grammar["takes_no_article"], plain(found.name.plain))
        found = evolve(found, among=found.name, place=(), zone=None) if is_owned else found
    head = _head(scope, found)
    if found.among:
        runs = scope.say(
            f"list.of_them.{determiner}", x=found.among, noun=fixed((), gender=noun.gender)
        )
    elif determiner in ("a", "the"):
        same = head == noun.one
        runs = getattr(noun if same else scope.localizer.noun(head, noun.gender), determiner)
    else:
        runs = scope.say(f"list.{determiner}", x=noun, noun=fixed(head))
    return fixed(
        merged((*runs, *_after(scope, found, found.relatives, determiner))), gender=noun.gender
    )


def bare(scope: Scope, found: Group) -> Name:
    """One item with no word before it: "free space next to the pawn"."""
    after = _after(scope, found, found.relatives)
    return fixed(merged((*_head(scope, found), *after)), gender=found.noun.gender)


def _head(scope: Scope, found: Group) -> Runs:
    head = found.noun.one
    for adjective in found.adjectives:
        head = scope.say("list.adjective", adjective=adjective, noun=fixed(head))
    return head


def introducing(scope: Scope, local: x.Local, found: Group) -> Scope:
    """With a name for an item of `found`: "the action", among cards that are actions."""
    name = definite(found.noun)
    narrower = not (found.apart or found.among) and found.noun.one != scope.sort(local.type).one
    if narrower and not (scope.word(local) or scope.is_taken(name) or local in scope.known):
        return scope.naming(local, name)
    after, kind, standard = (
        scope.introducing(local, apart=found.apart),
        kind_of(local.type),
        scope.writer.program.standard,
    )
    is_a_sort = kind and kind.parent is standard["thing"] and kind.home.module != STANDARD
    if is_a_sort and local in after.names and after.names[local].plain == name.plain:
        that = relative_clauses.that(scope, found.noun).plain
        return after.naming(local, evolve(name, plain=that, the=that, icon=that))
    return after


def as_chosen(scope: Scope, local: x.Local) -> Scope:
    """With "the chosen card" for a name that is only "the card" or "the other card"."""
    sort, name = scope.sort(local.type), scope.names.get(local)
    plain_names = (sort.the, scope.say("other", noun=fixed(sort.one)))
    if not (
        name and name.plain in plain_names and scope.can_agree(sort) and scope.can_say("chosen")
    ):
        return scope
    said = scope.say("chosen", x=sort, noun=fixed(sort.one))
    return scope.naming(local, evolve(fixed(said, gender=sort.gender), one=sort.one))


def called(scope: Scope, item: Name, local: x.Local) -> Name:
    """An item with the name that later lines give it, unless its own words have that name."""
    name = scope.names[local]
    nouns = (plain(noun).lower() for noun in (name.one, name.many) if noun)
    start = " ".join(plain(item.plain).lower().split()[:_WORDS_UP_TO_THE_NOUN])
    if not noun_phrases.is_figure(name) and any(
        re.search(rf"\b{re.escape(noun)}\b", start) for noun in nouns
    ):
        return item
    return fixed(scope.say("called", x=item, name=name), gender=item.gender)


def several(scope: Scope, found: Group, determiner: str = "") -> Name | None:
    """The bare plural, unless a designer's wording or an unknown plural keeps it singular."""
    language, head = scope.localizer.language, found.noun.many
    relatives = tuple(_in_plural(scope, relative) for relative in found.relatives)
    if found.among:
        article = language.article(plain(found.among.plain))
        head = without_start(found.among.plain, article["word"]) if article else None
        if head and len(plain(head).split()) == 1 and language.singular(plain(head)) is None:
            return None  # An adjective, as in "the poorest", is no noun without its article.
    if head is None or () in relatives:
        return None
    for adjective in found.adjectives:
        agreed = language.plural(adjective) if language.grammar["genders"] else adjective
        head = scope.say("list.adjective", adjective=agreed or adjective, noun=fixed(head))
    return fixed(
        merged((*head, *_after(scope, found, relatives, determiner))),
        gender=found.noun.gender,
        form=1,
    )


def _in_plural(scope: Scope, relative: Runs) -> Runs:
    head = plain(relative[:1])
    for singular, plural_ in scope.localizer.language.grammar["plural_relatives"]:
        if head.startswith(singular):
            return (plural_ + _theirs(scope, head.removeprefix(singular)), *relative[1:])
    # Where an adjective agrees, the last word of the clause takes the plural too.
    start, _, last = plain(relative).rpartition(" ")
    verb = scope.localizer.language.grammar["plural_predicates"].get(start)
    agreed = verb and len(relative) == 1 and scope.localizer.language.plural(last)
    return (f"{verb} {agreed}",) if agreed else ()


def _theirs(scope: Scope, words: str) -> str:
    """With the possessives of several owners."""
    theirs = scope.localizer.language.grammar["plural_possessives"]
    return re.sub(r"\w+", lambda word: theirs.get(word[0], word[0]), words)


def whole(scope: Scope, found: Group) -> Name:
    if found.name:
        return found.name
    if many := several(scope, found, "the"):
        return fixed(scope.say("list.all", x=many), gender=many.gender, form=1)
    return determined(scope, found, "each")


def item(scope: Scope, e: x.Item) -> Name:
    found, source = group(scope, e.source), scope.resolved(e.source)
    position = e.position and scope.resolved(e.position)
    holding = _holding_behind(scope, source)
    top_first = holding is not None and holding.order == "shuffled"
    if isinstance(source, x.Contents):
        if holding and holding.capacity == 1:
            return found.name or determined(scope, found, "the")
        if e.end == "top" or (position is None and not top_first):
            return piles.top_of(scope, source.zone, kind_of(e.type))
    if _is_one_holder(scope, source):
        return determined(scope, found, "the")
    if top_first and e.end:
        return determined(scope, found, "first_one" if e.end == "top" else "last_one")
    if position is None or (isinstance(position, x.Literal) and position.value == 1):
        return determined(scope, found, "first_one" if position else "last_one")
    if (
        isinstance(position, x.Literal)
        and position.value == 2
        and scope.can_say("list.second_one")
        and not found.among
    ):
        return determined(scope, found, "second_one")
    runs = scope.say(
        "list.item", x=found.noun, n=noun_phrases.term(scope, position), list=whole(scope, found)
    )
    return fixed(runs, gender=found.noun.gender)


def _is_one_holder(scope: Scope, items: x.Expression) -> bool:
    """Whether it is those who hold one named thing, of whom there can be only one."""
    match items:
        case x.Filter(
            condition=x.Contains(x.Contents(x.FieldValue(field, x.LocalValue(owner))), held)
        ):
            named = scope.resolved(held)
            alone = isinstance(named, x.Literal) and not named.any_copy
            return alone and field.derived and owner is items.local
    return False


def _holding_behind(scope: Scope, items: x.Expression) -> Holding | None:
    """How the zone is kept from which a list is taken, if it is taken from one."""
    while isinstance(items, x.Filter | x.Slice):
        items = scope.resolved(items.source)
    zone = scope.resolved(items.zone).type if isinstance(items, x.Contents) else None
    return zone.kind.holding if isinstance(zone, ThingType) else None
