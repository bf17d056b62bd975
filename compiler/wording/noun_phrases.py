"""Expressions that give a number or a thing, as noun phrases; and a designer's own wordings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from rulewright.compiler.wording import (
    arithmetic,
    clauses,
    comparisons,
    list_phrases,
    networks,
    pronouns,
    rankings,
    second_person,
    stocks,
    topic,
    totals,
)
from rulewright.compiler.wording.interpolation import Name, fill, fixed
from rulewright.compiler.wording.placeholders import Parts
from rulewright.compiler.wording.rich_text import Runs, capitalised, merged, plain
from rulewright.compiler.wording.scope import LETTERS, Scope, definite, kind_of, plural, substituted
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.const_eval import spoken
from rulewright.dsl.program.entities import Field, Setting, Thing
from rulewright.dsl.program.game import STANDARD
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.text import Slot
from rulewright.dsl.program.types import ListType, NumberType, ThingType, YesNoType
from rulewright.dsl.value_classes import evolve

_LONGEST_POSSESSOR = 3


def term(scope: Scope, expression: x.Expression) -> Name:
    e, localizer = scope.resolved(expression), scope.localizer
    match e:
        case x.Literal(0, ThingType()) if setting := _setting_behind(scope, expression):
            return definite(localizer.titled(setting, common=True))
        case x.Literal():
            return _literal(scope, e)
        case x.LocalValue(local=x.Local(written=x.Literal() as copy)):
            return definite(_literal(scope, copy))
        case x.LocalValue():
            scope.writer.spoken.add(e.local)
            return scope.names.get(e.local) or scope.introducing(e.local).names[e.local]
        case x.Mention():
            return localizer.name(e.entity)
        case x.Use() if not isinstance(e.type, YesNoType):
            said = _its_value(scope, e) or localizer.noun(used(scope, e.phrase, e.arguments))
            start = localizer.version(e.phrase.wording.text).parts[:1] if e.phrase.wording else ()
            own = (
                localizer.noun((start[0],)).gender if start and isinstance(start[0], str) else None
            )
            gender = said.gender or own or scope.sort(e.type).gender
            return fixed(said.plain, gender=gender, form=int(isinstance(e.type, ListType)))
        case _ if isinstance(e.type, YesNoType):
            return fixed(scope.say("whether", clause=clauses.clause(scope, e)))
        case x.FieldValue():
            return _place_of_marker(scope, e) or stocks.how_many(scope, e) or field(scope, e)
        case x.Arithmetic():
            return arithmetic.worked_out(scope, e)
        case x.IfElse():
            then, otherwise = term(scope, e.then), term(scope, e.otherwise)
            test = fixed(topic.as_subject(scope, clauses.clause(scope, e.condition).plain))
            key = (
                "either_figure"
                if otherwise.numeric and scope.can_say("either_figure")
                else "either"
            )
            return fixed(scope.say(key, then=then, clause=test, otherwise=otherwise))
        case x.PlaceOf() if stocks.is_a_place(scope, e) and scope.can_say("under_marker"):
            cell = scope.sort(e.type)
            return fixed(possessed(scope, cell, e.thing), gender=cell.gender)
        case x.PlaceOf():
            return fixed(scope.say("place", x=term(scope, e.thing)), gender="masculine")
        case x.TheEnding():
            return definite(scope.sort(e.type))
        case x.Total():
            return totals.total(scope, e)
        case x.Item():
            return list_phrases.item(scope, e)
        case x.Network():
            return networks.term(scope, e)
        case x.Best():
            return rankings.best(scope, e)
        case _:
            return list_phrases.whole(scope, list_phrases.group(scope, e))


def _its_value(scope: Scope, use: x.Use) -> Name | None:
    """ "Its worth", for a value that is worded "the worth of {card}" and is asked of the topic."""
    topic_ = scope.topic
    if not (topic_ and len(use.arguments) == 1):
        return None
    if scope.resolved(use.arguments[0]) != x.LocalValue(topic_, topic_.type):
        return None
    name = what_is_had(scope, use.phrase)
    return name and fixed(possessed(scope, name, use.arguments[0]), gender=name.gender)


def what_is_had(scope: Scope, value: Phrase) -> Name | None:
    """ "The worth", of a value that is worded "the worth of {card}". It is noted as mentioned."""
    if not (value.wording and len(value.wording.values) == 1):
        return None
    match scope.localizer.version(value.wording.text).parts, value.wording.values[0]:
        case (str(words), Slot(form="plain" | "the")), x.LocalValue():
            if had := re.fullmatch(scope.localizer.language.grammar["possession"], words):
                scope.writer.mentioned.append(value)
                return scope.localizer.noun((had[1],))
    return None


def _place_of_marker(scope: Scope, read: x.FieldValue) -> Name | None:
    """ "Your pawn's space": a field that is titled as a piece gives the place where that stands."""
    if not (scope.can_say("under_marker") and comparisons.is_marker(scope, read)):
        return None
    marker, place = field(scope, read), scope.sort(read.type)
    if list_phrases.ITEM in plain(marker.plain):
        return None
    runs = scope.say("under_marker", marker=marker, x=place, noun=fixed(place.one))
    return fixed(runs, gender=place.gender)


def _setting_behind(scope: Scope, e: x.Expression) -> Setting | None:
    """A setting that a ruleset leaves to its scenarios is spoken of by its title."""
    if isinstance(e, x.LocalValue) and scope.known.get(e.local, e) != e:
        return _setting_behind(scope, scope.known[e.local])
    return e.setting if isinstance(e, x.SettingValue) and e.setting.title else None


def _literal(scope: Scope, literal: x.Literal) -> Name:
    name = scope.localizer.name(spoken(scope.writer.program, literal.value, literal.type))
    thing = scope.thing(literal)
    if thing is None:
        return name
    if scope.writer.program.is_led_to(thing):
        title = fixed(scope.localizer.runs(thing))
        name = evolve(name, reference=scope.say("quoted", x=title))
    if literal.any_copy:
        scope.writer.named.add(thing)
        return name
    if thing is scope.card and thing.kind.is_a(scope.writer.program.standard["card"]):
        return fixed(scope.say("this_card"), gender="feminine")
    scope.writer.named.add(thing)
    if thing in scope.writer.program.players[:1] and scope.writer.has_first_player:
        return fixed(scope.say("first_player"), gender="masculine")
    furniture = (scope.writer.program.standard[kind] for kind in ("die", "board", "player"))
    if (
        thing.kind.holding
        or any(thing.kind.is_a(kind) for kind in furniture)
        or _is_a_landmark(scope, thing)
    ):
        return definite(name)
    return name


def _is_a_landmark(scope: Scope, thing: Thing) -> bool:
    """Whether it is a place whose title is a common noun, as "Quarry" is and "Arles" is not."""
    title = plain(scope.localizer.name(thing).plain)
    is_common = thing.title and title[1:].islower() and not re.search(r"\d", title)
    return bool(is_common) and scope.is_such("landmark", scope.localizer.name(thing.kind))


def piece(scope: Scope, expression: x.Expression) -> Name:
    """As `term`, for a sentence of our own: there a card that is named takes its article."""
    name, thing = term(scope, expression), scope.thing(expression)
    if isinstance(named := scope.resolved(expression), x.Literal) and named.any_copy:
        return evolve(name, plain=copies_name(scope, scope.writer.program.thing(named.value)).a)
    is_card = thing and not thing.parent and thing.kind.is_a(scope.writer.program.standard["card"])
    return definite(name) if is_card else name


def field_name(scope: Scope, field: Field) -> Name:
    """A field that the compiler made, such as a thing's parts, is called by its kind."""
    if comparisons.is_a_pawn(scope, field):
        return scope.localizer.noun(scope.say("pawn"), common=True)
    if field.title or not isinstance(field.type, ThingType | ListType):
        return scope.localizer.name(field)
    sort = scope.sort(field.type)
    kind = field.type.kind if isinstance(field.type, ThingType) else None
    if kind and kind.holding and kind.things and kind.things[0].title and not kind.title:
        return scope.localizer.titled(kind.things[0], common=True)
    if not field.derived and (kind is None or kind.name != field.name):
        return scope.localizer.name(field)
    if kind:
        return sort
    return evolve(plural(sort), the=scope.localizer.phrase("names.the.plural", noun=plural(sort)))


def field(scope: Scope, read: x.FieldValue) -> Name:
    if read.field in scope.writer.program.campaign.received:
        sort, title = scope.sort(read.type), fixed(scope.localizer.runs(read.field.title))
        key = "received.number" if isinstance(read.type, NumberType) else "received.thing"
        return fixed(scope.say(key, x=title, kind=sort), gender=sort.gender)
    name = field_name(scope, read.field)
    own_words = f"field.{read.field.name}"
    if own_words == "field.rival" and scope.writer.program.player_counts[-1] > 2:
        own_words = "field.left"
    scope.writer.read.add(read.field)
    if stocks.is_yours(scope, read.field):
        runs = scope.say("stock.own", x=name, noun=plural(name) if name.form else fixed(name.one))
        return fixed(runs, gender=name.gender, form=name.form)
    if comparisons.date(scope, read) and scope.can_say("number.of_date"):
        return scope.localizer.noun(scope.say("number.of_date", x=name, noun=fixed(name.one)))
    if read.owner is None and name.form and isinstance(read.type, NumberType) and not read.index:
        return fixed(scope.say("number.count", x=plural(name)), gender="masculine")
    if read.owner is None:
        runs = name.the
    elif (
        read.field.home.module == STANDARD
        and f"rules.{own_words}" in scope.localizer.language.words
    ):
        theirs = own_words.replace(".", ".own_")
        is_subject = scope.resolved(read.owner) == scope.subject and not scope.is_you(read.owner)
        if (
            is_subject
            and f"rules.{theirs}" in scope.localizer.language.words
            and scope.can_say(theirs)
        ):
            return fixed(scope.say(theirs), gender=name.gender)
        said = scope.localizer.noun(scope.say(own_words, x=term(scope, read.owner)))
        several = isinstance(read.type, ListType)
        return fixed(said.plain, gender=said.gender or name.gender, form=int(several))
    elif part := _titled_part(scope, read.field, read.owner):
        return part
    else:
        runs = possessed(scope, name, read.owner)
    if read.index:
        is_stock = re.fullmatch(scope.localizer.language.grammar["stock"], plain(name.one))
        is_of = (is_stock or scope.is_such("rate", name)) and scope.can_say("indexed_of")
        index = stocks.which_sort(scope, read.index)
        if (
            scope.is_such("container", name)
            and scope.can_say("indexed_in")
            and isinstance(read.type, NumberType)
        ):
            within = fixed(list_phrases.inside(scope, fixed(runs)))
            return scope.localizer.noun(scope.say("indexed_in", place=within, index=index))
        runs = scope.say("indexed_of" if is_of else "indexed", x=fixed(runs), index=index)
    return fixed(runs, gender=name.gender, form=name.form)


def _titled_part(scope: Scope, field: Field, owner: x.Expression) -> Name | None:
    """ "The Heart of the being": one of several parts of one kind, which its kind cannot name."""
    if not (
        field.derived and field.owner and field.owner.things and isinstance(field.type, ThingType)
    ):
        return None
    if sum(other.derived and other.type == field.type for other in field.owner.all_fields()) < 2:
        return None
    whole = field.owner.things[0]
    value = field.initial(whole.id)
    part = scope.writer.program.things[value] if isinstance(value, int) else None
    if not (part and part.title and whole in part.title.values):
        name = (
            scope.localizer.titled(part, common=True)
            if part and part.title
            else scope.localizer.name(field)
        )
        return fixed(possessed(scope, name, owner), gender=name.gender)
    values = [term(scope, owner) if each is whole else each for each in part.title.values]
    runs = second_person.resolved(
        scope.localizer.language, scope.localizer.fill(part.title.text, values)
    )
    return definite(scope.localizer.noun(runs, scope.localizer.gender(part), common=True))


def possessed(scope: Scope, name: Name, by: x.Expression) -> Runs:
    if scope.is_you(by):
        return scope.say("your", x=name, noun=plural(name) if name.form else fixed(name.one))
    is_topic = scope.topic and scope.resolved(by) == x.LocalValue(scope.topic, scope.topic.type)
    if is_topic or (scope.subject is not None and scope.resolved(by) == scope.subject):
        known = name.gender or name.form or not scope.localizer.language.grammar["genders"]
        if known or scope.localizer.language.elides(plain(name.one)):
            noun = fixed(plural(name).plain if name.form else name.one)
            agreeing = evolve(name, gender=name.gender or "masculine")
            scope.writer.spoken.update([scope.topic] if scope.topic and is_topic else [])
            return scope.say("its" if is_topic else "their", x=agreeing, noun=noun)
    owner = term(scope, by)
    words = plain(owner.plain)
    short = (
        len(words.split()) <= _LONGEST_POSSESSOR
        and list_phrases.ITEM not in words
        and "'" not in words
    )
    bare = plural(name) if name.form else fixed(name.one)
    return scope.say("possessive" if short else "of", x=name, noun=bare, owner=owner)


def two_figures(scope: Scope, number: x.Expression) -> tuple[x.Literal, Name, Name] | None:
    """For a number that is one figure in some case and else another: the usual one, the other
    one, and the case."""
    e = scope.resolved(number)
    if isinstance(e, x.IfElse) and isinstance(e.type, NumberType) and scope.can_say("unless_so"):
        then, usual = scope.resolved(e.then), scope.resolved(e.otherwise)
        if isinstance(then, x.Literal) and isinstance(usual, x.Literal) and usual.value:
            return usual, term(scope, then), clauses.clause(scope, e.condition)
    return None


def is_figure(name: Name) -> bool:
    """Whether a number can stand before a noun, as `3` and `X` can."""
    return name.numeric or re.fullmatch(rf"(\d+ × )?[{LETTERS}]", plain(name.plain)) is not None


def as_number(name: Name) -> Name:
    """So that the words after a number that is not known yet are in the plural."""
    return name if name.numeric else evolve(name, numeric=True, form=99)


def used(
    scope: Scope, phrase: Phrase, arguments: Sequence[x.Expression], *, denied: bool = False
) -> Runs:
    """One use of a phrase, in the phrase's own words."""
    scope.writer.mentioned.append(phrase)
    wording = phrase.negative if denied else phrase.wording
    if wording is None:
        return scope.localizer.name(phrase).plain
    return worded(scope, wording, dict(zip(phrase.parameters, arguments, strict=True)))


def worded(
    scope: Scope, wording: x.Wording, given: dict[x.Local, x.Expression] | None = None
) -> Runs:
    """A number that takes several words to say is called X before a noun, and explained after."""
    parts = scope.localizer.version(wording.text).parts
    values = [substituted(_spelt_out(scope, value), given or {}) for value in wording.values]
    slots = [part for part in parts if isinstance(part, Slot)]
    wanted = {slot.value for slot in slots} | {s.unit for s in slots if s.unit is not None}
    first = parts[0].value if parts and isinstance(parts[0], Slot) else None
    if first is not None and is_player(scope, values[first]):
        scope = pronouns.about(scope, values[first], *values)
    if scope.you:
        parts = _for_you(scope, wording, parts, values)
    names = [term(scope, v) if place in wanted else fixed(()) for place, v in enumerate(values)]
    parts = _without_echo(scope, _in_general(scope, parts, values), names)
    free = (letter for letter in LETTERS if not scope.is_taken(fixed((letter,))))
    lettered: dict[Runs, Name] = {}
    counting = _counting_slots(scope, parts)
    if len(counting) == 1 and (cases := two_figures(scope, number := values[counting[0]])):
        usual, other, test = cases
        sure = evolve(wording, values=tuple(usual if v == number else v for v in values))
        said = worded(scope, sure)
        if not plain(said).endswith("."):
            return scope.say("unless_so", x=fixed(said), n=other, clause=test)
    for place in counting:
        name = names[place]
        if isinstance(values[place].type, NumberType) and not is_figure(name):
            if name.plain not in lettered:
                lettered[name.plain] = fixed((next(free, "W"),))
            names[place] = lettered[name.plain]
    for place, value in enumerate(values):
        if isinstance(value.type, NumberType) and not isinstance(value, x.Mention):
            names[place] = as_number(names[place])
    runs = fill(scope.localizer.grammar(wording.text), parts, names)
    runs = second_person.resolved(scope.localizer.language, runs)
    stop = "." if plain(runs).endswith(".") and isinstance(runs[-1], str) and lettered else ""
    if stop:
        runs = (*runs[:-1], plain(runs[-1:])[:-1])
    for meaning, letter in lettered.items():
        runs = _explained(scope, runs, letter, fixed(meaning))
    return (*runs, stop) if stop else runs


def _for_you(scope: Scope, wording: x.Wording, parts: Parts, values: list[x.Expression]) -> Parts:
    """A designer's words in a rule that says "you". Raises `NeedsThirdPerson` if they may speak of
    that player in another way than through a hole."""
    assert scope.you is not None
    language, slots = scope.localizer.language, [p for p in parts if isinstance(p, Slot)]
    text = " ".join(part for part in parts if isinstance(part, str)).lower().replace("’", "'")
    names = (scope.word(scope.you), definite(scope.sort(scope.you.type)))
    alone = rf"\b(?!{language.grammar['narrowing']})"
    named = any(
        re.search(rf"\b{re.escape(plain(n.plain).lower())}{alone}", text) for n in names if n
    )
    if named or (
        parts and isinstance(parts[0], str) and re.match(language.grammar["pronoun"], text)
    ):
        raise second_person.NeedsThirdPerson
    if not any(scope.is_you(values[slot.value]) for slot in slots):
        return parts
    if scope.localizer.grammar(wording.text) is not language:
        raise second_person.NeedsThirdPerson
    if parts[0] is slots[0] and scope.is_you(values[slots[0].value]):
        kind = kind_of(scope.you.type)
        fields = kind.all_fields() if kind and not pronouns.players_in(scope, *values) else []
        owned = [plain(field_name(scope, each).one).lower() for each in fields]

        def is_thing(slot: Slot) -> bool:
            return slot.form != "icon" and kind_of(values[slot.value].type) is not None

        parts = second_person.adapted(language, parts, is_thing, owned)
    second_person.check_no_third_person(language, parts)
    return parts


def _spelt_out(scope: Scope, value: x.Expression) -> x.Expression:
    """A hole that names all the things of a kind lists them. The players are no fixed list."""
    if not isinstance(value, x.AllOf) or value.kind.is_a(scope.writer.program.standard["player"]):
        return value
    items = (x.Literal(thing.id, ThingType(thing.kind)) for thing in value.kind.things)
    return x.Listed(tuple(items), value.type)


def _explained(scope: Scope, runs: Runs, letter: Name, meaning: Name) -> Runs:
    """At the end of a sentence, "X coins" can become "coins equal to the price"."""
    mark = rf"\b{plain(letter.plain)}\b"
    noun = scope.localizer.language.grammar["compound"]
    ending = re.search(rf"(?<= ){mark} ({noun})$", runs[-1]) if isinstance(runs[-1], str) else None
    if ending is None or len(re.findall(mark, plain(runs))) > 1:
        return scope.say("where", sentence=fixed(runs), letter=letter, x=meaning)
    said = scope.localizer.phrase("names.worked_amount", noun=ending[1], n=meaning)
    before = (*runs[:-1], ending.string[: ending.start()])
    return merged(scope.localizer.language.join(before, said))


def _in_general(scope: Scope, parts: Parts, values: list[x.Expression]) -> Parts:
    """Said of any card, or on the card itself, "discard card {reference c}" loses its noun."""
    changed = list(parts)
    for place, (before, slot) in enumerate(pairwise(parts)):
        if not (isinstance(before, str) and isinstance(slot, Slot) and slot.form == "reference"):
            continue
        value = values[slot.value]
        if (kind := kind_of(value.type)) and scope.thing(value) in (None, scope.card):
            nouns = (re.escape(plain(scope.localizer.name(k).one)) for k in kind.lineage())
            pattern = scope.localizer.language.grammar["referring"].replace("NOUN", "|".join(nouns))
            changed[place] = re.sub(pattern, "", before)
    return tuple(changed)


def _without_echo(scope: Scope, parts: Parts, names: list[Name]) -> Parts:
    """ "Column {c.column}", said of any space, is "the column of the space"."""
    changed, language = list(parts), scope.localizer.language
    for place, (before, slot) in enumerate(pairwise(parts)):
        if isinstance(before, str) and isinstance(slot, Slot) and slot.form == "plain":
            said = plain(names[slot.value].plain)
            if article := language.article(said):
                noun = re.escape(said[len(article["word"]) :].partition(" ")[0])
                changed[place] = re.sub(
                    language.grammar["referring"].replace("NOUN", noun), "", before
                )
    return tuple(changed)


def _counting_slots(scope: Scope, parts: Sequence[str | Slot]) -> list[int]:
    """The values whose slot stands straight before a noun."""
    follows = scope.localizer.language.grammar["counted"]
    return [
        part.value
        for part, after in pairwise(parts)
        if isinstance(part, Slot) and part.form == "plain" and isinstance(after, str)
        if re.match(follows, after)
    ]


def is_player(scope: Scope, e: x.Expression) -> bool:
    player = scope.writer.program.standard["player"]
    return isinstance(e.type, ThingType) and e.type.kind.is_a(player)


def amount(scope: Scope, number: x.Expression, unit: Name) -> Name:
    """`2 cards`, `a card`, or `cards equal to the result`."""
    count = term(scope, number)
    if plain(count.plain) == "1":
        return fixed(unit.a, gender=unit.gender)
    if not is_figure(count):
        return fixed(stocks.amount(scope, number, unit).plain, gender=unit.gender, form=1)
    runs = scope.say("amount", n=as_number(count), noun=unit)
    return fixed(runs, gender=unit.gender, form=int(bool(as_number(count).form)))


def copies_name(scope: Scope, thing: Thing) -> Name:
    """A thing that has copies, as a common noun. A card keeps its capital: "2 Curses"."""
    scope.writer.named.add(thing)
    name, is_card = (
        scope.localizer.name(thing),
        thing.kind.is_a(scope.writer.program.standard["card"]),
    )
    if not is_card or name.one == name.plain or scope.localizer.language.article(plain(name.plain)):
        return name
    if scope.localizer.is_plural(thing) and scope.localizer.language.has("names.of_sort"):
        card = scope.localizer.name(scope.writer.program.standard["card"])
        return scope.localizer.after_its_sort(name.plain, card)
    known = name.gender in scope.localizer.language.grammar["genders"]
    a = scope.localizer.phrase(f"names.a.{name.gender if known else 'any'}", noun=fixed(name.plain))
    return evolve(name, a=a, one=name.plain, many=name.many and capitalised(name.many))
