"""Conditions, as clauses that can follow "if". A denial is worked into the verb."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial, reduce
from typing import Literal

from rulewright.compiler.wording import (
    comparisons,
    control,
    flags,
    list_phrases,
    networks,
    noun_phrases,
    piles,
    relative_clauses,
    stocks,
)
from rulewright.compiler.wording.interpolation import Name, fixed, listed
from rulewright.compiler.wording.language import rewritten
from rulewright.compiler.wording.rich_text import Runs, edited, merged, plain, without_start
from rulewright.compiler.wording.scope import Scope, plural, substituted, uses
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.expressions import OPPOSITE
from rulewright.dsl.program.text import Slot, Text
from rulewright.dsl.program.types import NumberType, ThingType
from rulewright.dsl.program.walk import walk
from rulewright.dsl.value_classes import evolve


def clause(scope: Scope, condition: x.Expression, denied: bool = False) -> Name:
    return fixed(_clause(scope, scope.resolved(condition), denied))


def conjuncts(scope: Scope, condition: x.Expression, operator: str = "and") -> list[x.Expression]:
    e = scope.resolved(condition)
    if isinstance(e, x.Logic) and e.operator == operator:
        return [*conjuncts(scope, e.left, operator), *conjuncts(scope, e.right, operator)]
    if isinstance(e, x.Not):
        denied, other = scope.resolved(e.operand), "or" if operator == "and" else "and"
        if isinstance(denied, x.Not):
            return conjuncts(scope, denied.operand, operator)
        if isinstance(denied, x.Logic) and denied.operator == other:
            return [
                part
                for each in conjuncts(scope, denied, other)
                for part in conjuncts(scope, x.Not(each), operator)
            ]
    return [e]


def plainly(test: x.Expression) -> x.Expression:
    """A denied comparison as the opposite one."""
    match test:
        case x.Not(x.Compare() as compared):
            return evolve(compared, operator=OPPOSITE[compared.operator])
    return test


def awaited(scope: Scope, test: x.Expression) -> Runs:
    """What follows "until" in a language whose verbs change there; nothing if one is not known."""
    grammar, cases = scope.localizer.language.grammar, conjuncts(scope, test, "or")
    verbs = grammar["subjunctives"]
    pattern = rf"(?<![\w-])(?:{'|'.join(verbs)})\b"
    said: list[Runs] = []
    for case in cases if verbs and scope.can_say("repeat.awaited") else ():
        parts = conjuncts(scope, case)
        words = [plain(clause(scope, part).plain) for part in parts]
        is_open = any(re.search(grammar["open_clause"], one) for one in words)
        if (
            is_open
            or any(len(re.findall(pattern, one)) != 1 for one in words)
            or min(len(parts), len(cases)) > 1
        ):
            return ()
        changed = partial(re.sub, pattern, lambda verb: verbs[verb[0]])
        said.append(tuple(edited(run, changed) for run in joined(scope, parts, "if").plain))
    return (
        reduce(lambda a, b: scope.say("or_that", first=fixed(a), clause=fixed(b)), said)
        if said
        else ()
    )


def joined(scope: Scope, tests: Sequence[x.Expression], after: Literal["if", "while"]) -> Name:
    """All of `tests`, to follow that word, which some languages repeat before each."""
    if alike := _said_once(scope, tests):
        return fixed(alike)
    if len(tests) == 2:
        first, second = (_part(scope, test, False) for test in tests)
        both = _start_shared(scope, first, second) or _subject_shared(scope, first, second)
        return fixed(both or scope.say(f"and_{after}", first=fixed(first), clause=fixed(second)))
    said = fixed(_part(scope, tests[0], False) if len(tests) > 1 else clause(scope, tests[0]).plain)
    between = "and_more" if scope.can_say("and_more") else "led"
    for place, test in enumerate(tests[1:], 2):
        key, more = f"and_{after}" if place == len(tests) else between, _part(scope, test, False)
        said = fixed(scope.say(key, first=said, clause=fixed(more), lead=said, x=fixed(more)))
    return said


def _start_shared(scope: Scope, first: Runs, second: Runs) -> Runs:
    """ "You have no life and at least 1 potion"."""
    language = scope.localizer.language
    one, other = (re.match(language.grammar["shared_start"], plain(r)) for r in (first, second))
    if not (one and other and scope.can_say("and_it")):
        return ()
    if re.search(language.grammar["open_clause"], plain(first)):
        return ()
    rest = without_start(second, min(one[0], other[0], key=len))
    return listed(language, [first, rest]) if rest else ()


def _subject_shared(scope: Scope, first: Runs, second: Runs) -> Runs:
    """ "The site has room and is not closed"."""
    language = scope.localizer.language
    if re.search(language.grammar["open_clause"], plain(first)) or not scope.can_say("its"):
        return ()
    for name in scope.names.values():
        one, other = (without_start(said, plain(name.plain) + " ") for said in (first, second))
        if (
            one
            and other
            and all(re.match(language.grammar["has_or_is"], plain(r)) for r in (one, other))
        ):
            return listed(language, [first, other])
    return ()


def _said_once(scope: Scope, tests: Sequence[x.Expression]) -> Runs:
    """ "The group has A, B and C", for several uses of one condition that ends in its hole."""
    uses_ = [test for test in tests if isinstance(test, x.Use) and len(test.arguments) == 1]
    if len(uses_) != len(tests) or len(tests) < 2 or len({use.phrase for use in uses_}) > 1:
        return ()
    wording = uses_[0].phrase.wording
    start, *holes = scope.localizer.version(wording.text).parts if wording else ("",)
    if not isinstance(start, str) or any(isinstance(part, str) and part.strip() for part in holes):
        return ()
    ends = [without_start(clause(scope, use).plain, start) for use in uses_]
    if not all(ends):
        return ()
    return merged((start, *listed(scope.localizer.language, [end or () for end in ends])))


def _clause(scope: Scope, e: x.Expression, denied: bool) -> Runs:
    def say(key: str, **values: x.Expression | Name) -> Runs:
        names = {
            k: v if isinstance(v, Name) else noun_phrases.piece(scope, v) for k, v in values.items()
        }
        return scope.say(f"{'isnt' if denied else 'is'}.{key}", **names)

    match e:
        case x.Not():
            return clause(scope, e.operand, not denied).plain
        case x.Logic():
            return _logic(scope, e, denied)
        case x.Compare():
            operator = OPPOSITE[e.operator] if denied else e.operator
            return comparisons.comparison(
                scope, operator, scope.resolved(e.left), scope.resolved(e.right)
            )
        case x.Use():
            return _use(scope, e, denied)
        case x.Network():
            return networks.clause(scope, e, denied)
        case x.Quantified(local=x.Local(written=x.Literal() as name)):
            if denied and e.quantifier == "some" and not isinstance(e.condition, x.Use):
                # "A bomb is not in the hand" could be true of one bomb, so say that there is none.
                copies = list_phrases.Group(
                    noun_phrases.copies_name(scope, scope.writer.program.thing(name.value))
                )
                other = x.Local(e.local.name, e.local.type, e.local.span)
                test = substituted(e.condition, {e.local: x.LocalValue(other, other.type)})
                return _there(scope, relative_clauses.narrowed(scope, copies, other, test), False)
            return clause(scope, e.condition, denied).plain
        case x.Quantified():
            return stocks.can_pay(scope, e, denied) or _quantified(scope, e, denied)
        case x.FieldValue() if said := flags.statement(scope, e, "denials" if denied else None):
            return said
        case x.FieldValue() if flags.has_marker(scope, e.field) and not flags.agrees(scope, e):
            return flags.marked(scope, e, "absent" if denied else "there")
        case x.FieldValue(owner=owner) if owner:
            scope.writer.read.add(e.field)
            title = fixed(flags.said_of(scope, e))
            if e.index:
                title = fixed(
                    scope.say("indexed", x=title, index=noun_phrases.term(scope, e.index))
                )
            if e.field.flag and re.match(
                scope.localizer.language.grammar["flag_verb"], plain(title.plain)
            ):
                verb = _denial(scope, title.plain, plain(title.plain)) if denied else title.plain
                if verb:
                    return scope.say(
                        "flag.does", x=noun_phrases.term(scope, owner), flag=fixed(verb)
                    )
                if flags.has_marker(scope, e.field):
                    return flags.marked(scope, e, "absent")
            return say("flag" if e.field.flag else "met", x=owner, flag=title)
        case x.FieldValue() if e.field in scope.writer.program.campaign.received:
            return say("received", x=fixed(scope.localizer.runs(e.field.title)))
        case x.FieldValue():
            return say("in_force", x=noun_phrases.field(scope, e) if e.index else _read(scope, e))
        case x.IsKind():
            return say("kind", x=e.thing, kind=scope.localizer.name(e.kind))
        case x.HasSeen():
            return say("seen", who=e.player, x=e.thing) if e.player else say("face_up", x=e.thing)
        case x.Answers():
            heading = e.event.heading and e.event.heading.wording
            bare = " ".join(e.event.heading.words) if e.event.heading else ""
            words = noun_phrases.worded(scope, heading) if heading else merged((bare,))
            return say("answers" if words else "acts", x=e.thing, heading=fixed(words))
        case x.Allowed():
            return say("allowed", deed=fixed(noun_phrases.used(scope, e.phrase, e.arguments)))
        case x.HasWon():
            return say("won", who=e.player)
        case x.Contains():
            source = scope.resolved(e.source)
            if isinstance(source, x.Contents) and (said := _holds(scope, source, e.item, denied)):
                return said
            if isinstance(source, x.Contents):
                zone = noun_phrases.piece(scope, source.zone)
                is_flat = scope.can_say("is.on") and scope.is_such("surface", zone)
                return say("on" if is_flat else "in", x=e.item, zone=zone)
            if copy := named_copies(scope, source):
                return say("same", left=e.item, right=copy)
            found = list_phrases.group(scope, source)
            return say("same", left=e.item, right=list_phrases.determined(scope, found, "a"))
        case x.IfElse():
            then, otherwise = clause(scope, e.then, denied), clause(scope, e.otherwise, denied)
            return scope.say(
                "either", then=then, clause=clause(scope, e.condition), otherwise=otherwise
            )
        case x.Literal():
            return scope.say("always" if bool(e.value) != denied else "never")
        case x.LocalValue():
            is_lettered = e.local in scope.writer.changing and e.local in scope.writer.sources
            return say("holds" if is_lettered and scope.can_say("is.holds") else "true", x=e)
        case _:
            return say("true", x=list_phrases.whole(scope, list_phrases.group(scope, e)))


def _read(scope: Scope, track: x.FieldValue) -> Name:
    scope.writer.read.add(track.field)
    return scope.localizer.name(track.field)


def _holds(scope: Scope, held: x.Contents, thing: x.Expression, denied: bool) -> Runs:
    """ "You have the Joker in your hand", for a named thing and a player's zone."""
    zone = scope.resolved(held.zone)
    owner = zone.owner if isinstance(zone, x.FieldValue) else None
    if not (owner and noun_phrases.is_player(scope, owner) and scope.can_say("isnt.having")):
        return ()
    named = scope.resolved(thing)
    written = named.local.written if isinstance(named, x.LocalValue) else named
    if not isinstance(written, x.Literal) or scope.card or (denied and written.any_copy):
        return ()
    if piles.is_a_players_slot(scope, piles.kind_of_zone(scope, zone)):
        left, right = noun_phrases.term(scope, zone), noun_phrases.piece(scope, thing)
        return scope.say("isnt.same" if denied else "is.same", left=left, right=right)
    place = list_phrases.inside(scope, noun_phrases.term(scope.about(owner), zone))
    what = fixed(merged((*noun_phrases.piece(scope, thing).plain, " ", *place)))
    key = "isnt.having" if denied else "is.having"
    return scope.say(key, owner=noun_phrases.term(scope, owner), x=what)


def named_copies(scope: Scope, source: x.Expression) -> x.Literal | None:
    """The name that stands for a list of nothing but the copies of one thing."""
    things = [scope.thing(item) for item in source.items] if isinstance(source, x.Listed) else []
    first = things[0] if len(set(things)) > 1 else None
    if first and all(thing and thing.original is first for thing in things):
        return x.Literal(first.id, ThingType(first.kind), any_copy=True)
    return None


def one_of(scope: Scope, test: x.Expression) -> Runs:
    """ "The card is a Jack, the Joker or a trump", if each alternative says what one thing is."""
    if len(either := conjuncts(scope, test, "or")) > 1 and (
        said := comparisons.alike(scope, either)
    ):
        return said
    subjects: set[x.Expression] = set()
    names: list[Runs] = []
    for each in either:
        match each:
            case x.IsKind(thing, kind):
                names.append(scope.localizer.name(kind).a)
            case x.Compare("==", thing, other) if isinstance(thing.type, ThingType):
                special = comparisons.is_marker(scope, thing) or isinstance(thing, x.PlaceOf)
                if special or isinstance(scope.resolved(other), x.Literal) != bool(
                    scope.thing(other)
                ):
                    return ()
                names.append(noun_phrases.piece(scope, other).plain)
            case _:
                return ()
        subjects.add(scope.resolved(thing))
    if len(names) < 2 or len(subjects) > 1:
        return ()
    some = fixed(listed(scope.localizer.language, names, "or"))
    return scope.say("is.same", left=noun_phrases.piece(scope, subjects.pop()), right=some)


def _logic(scope: Scope, e: x.Logic, denied: bool) -> Runs:
    if not denied and (alike := one_of(scope, e)):
        return alike
    word = e.operator if not denied else "or" if e.operator == "and" else "and"
    said = [_part(scope, part, denied) for part in conjuncts(scope, e, e.operator)]
    return listed(scope.localizer.language, said, word)


def _part(scope: Scope, part: x.Expression, denied: bool) -> Runs:
    runs = clause(scope, part, denied).plain
    inner = scope.resolved(part.operand) if isinstance(part, x.Not) else part
    return merged(("(", *runs, ")")) if isinstance(inner, x.Logic) else runs


def _use(scope: Scope, use: x.Use, denied: bool) -> Runs:
    localizer, negative = scope.localizer, use.phrase.negative
    if not denied or (negative and localizer.grammar(negative.text) is localizer.language):
        return noun_phrases.used(scope, use.phrase, use.arguments, denied=denied)
    wording = use.phrase.wording
    parts = localizer.version(wording.text).parts if wording else ()
    said = noun_phrases.used(scope, use.phrase, use.arguments)
    own = " ".join(part for part in parts if isinstance(part, str))
    denial = _denial(scope, said, own) or verb_denied(scope, use)
    return denial or scope.say("isnt.so", clause=fixed(said))


def verb_denied(scope: Scope, use: x.Use) -> Runs:
    """ "The card does not match", for a wording that begins with its subject and then its verb."""
    wording, language = use.phrase.wording, scope.localizer.language
    if not (wording and scope.can_say("its") and scope.localizer.grammar(wording.text) is language):
        return ()
    version = scope.localizer.version(wording.text)
    parts, place = list(version.parts), int(isinstance(version.parts[0], Slot))
    words = parts[place] if place < len(parts) else None
    own = " ".join(part for part in parts if isinstance(part, str))
    if not isinstance(words, str) or re.search(language.grammar["not_denied"], own):
        return ()
    if (denied := rewritten(words, language.grammar["denied_verbs"])) is None:
        return ()
    parts[place] = denied
    text = Text((evolve(version, language=scope.localizer.code, parts=tuple(parts)),))
    given = dict(zip(use.phrase.parameters, use.arguments, strict=True))
    return noun_phrases.worded(scope, evolve(wording, text=text), given)


def _denial(scope: Scope, said: Runs, own: str) -> Runs:
    """Empty if it has no verb that the language knows how to deny."""
    for verb, denial in scope.localizer.language.grammar["denials"]:
        # The verb must be the phrase's own, and not that of a clause in one of its holes.
        if re.search(verb, own) and len(re.findall(verb, plain(said))) == 1:
            return tuple(re.sub(verb, denial, run) if isinstance(run, str) else run for run in said)
    return ()


def _quantified(scope: Scope, e: x.Quantified, denied: bool) -> Runs:
    source = scope.resolved(e.source)
    match e.quantifier, scope.resolved(e.condition):
        case "every", x.Compare("!=") as unlike:  # "Each is not" could mean "not each is".
            return _quantified(
                scope, evolve(e, quantifier="no", condition=evolve(unlike, operator="==")), denied
            )
        case "every", x.Not(inner):
            return _quantified(scope, evolve(e, quantifier="no", condition=inner), denied)
    is_bare = e.quantifier != "every" and scope.resolved(e.condition) == x.Literal(1, e.type)
    if is_bare and isinstance(source, x.Filter) and not source.stops:
        whole = x.Quantified(e.quantifier, source.source, source.local, source.condition)
        return _quantified(scope, whole, denied)
    found = list_phrases.group(scope, e.source)
    if e.quantifier == "every" and not denied and (said := _none_has(scope, found, e)):
        return said
    if e.quantifier == "every" and not denied:
        each = list_phrases.determined(scope, found, "each")
        # Inside another query, or under a denial, "each" would say something else.
        nested = any(isinstance(p, x.Quantified | x.Filter | x.Not) for p in walk(e.condition))
        if uses(e.local, e.condition) == 1 and not found.relatives and not nested:
            return clause(scope.naming(e.local, each), e.condition).plain
        if not found.relatives and (
            said := relative_clauses.predicate(scope, found, e.local, e.condition)
        ):
            return merged((*each.plain, " ", *said))
        if uses(e.local, e.condition) == 1 and _is_some(e.condition) and not found.relatives:
            said = clause(scope.naming(e.local, each), e.condition).plain
            if plain(scope.say("list.of", x=each)) in plain(said):  # "A card of each suit".
                return said
        named = scope.naming(e.local, relative_clauses.that(scope, found.noun))
        return scope.say("for_all", each=each, clause=clause(named, e.condition))
    test = x.Not(e.condition) if e.quantifier == "every" else e.condition
    exists = e.quantifier == "every" or (e.quantifier == "some") != denied
    if isinstance(scope.resolved(test), x.Literal):
        return existence(scope, source, exists)
    if said := _marked(scope, found, e.local, test, exists):
        return said
    match scope.resolved(test):
        case x.Compare(">", x.FieldValue(type=NumberType()) as count, x.Literal(0)) | x.Compare(
            ">=", x.FieldValue(type=NumberType()) as count, x.Literal(1)
        ):
            zero = x.Compare("==", count, x.Literal(0, count.type))
            if not exists and (said := _none_has(scope, found, evolve(e, condition=zero))):
                return said
    if not exists and (said := _all_are(scope, found, e.local, test)):
        return said
    narrow = relative_clauses.narrowed(scope, found, e.local, test)
    if exists and narrow.relatives and (holder := piles.hand_owner(scope, source)):
        in_hand = without_start(scope.say("list.in_hand", x=""), " ") or ()
        one = list_phrases.determined(scope, evolve(narrow, place=in_hand, zone=None), "a")
        return scope.say("is.having", owner=noun_phrases.term(scope, holder), x=one)
    alone = len(conjuncts(scope, test)) == len(narrow.relatives) == uses(e.local, test) == 1
    if exists and alone and not found.relatives:
        some = list_phrases.determined(scope, evolve(narrow, relatives=()), "some")
        said = clause(scope.naming(e.local, some), test).plain
        if plain(said).count(plain(scope.say("count.at_least", n=""))) > 1:
            some = list_phrases.determined(scope, evolve(narrow, relatives=()), "a")
            said = clause(scope.naming(e.local, some), test).plain
        if not narrow.adjectives and plain(said).startswith(plain(some.plain) + " "):
            return said
    is_flag = (
        narrow.adjectives
        and len(conjuncts(scope, test)) == 1
        and not (narrow.relatives or found.adjectives or found.place)
    )
    if (
        not exists
        and (is_flag or alone)
        and not (found.relatives or found.among or found.adjectives)
    ):
        none = list_phrases.determined(scope, evolve(narrow, relatives=(), adjectives=()), "no")
        rest = without_start(
            clause(scope.naming(e.local, none), test).plain, plain(none.plain) + " "
        )
        grammar = scope.localizer.language.grammar
        if (
            rest
            and scope.can_say("is.marked")
            and not re.search(grammar["not_denied"], plain(rest))
        ):
            verb = rewritten(plain(rest[:1]), grammar["after_none"]) or ""
            return merged((*none.plain, " ", edited(rest[0], lambda _: verb), *rest[1:]))
    if exists and len(narrow.relatives) == 1 and not (found.relatives or found.among):
        one = list_phrases.determined(scope, evolve(narrow, relatives=()), "a")
        pronoun = re.match(
            scope.localizer.language.grammar["subject_relative"], plain(narrow.relatives[0])
        )
        if narrow.apart and pronoun and not narrow.place:
            return merged(
                (*one.plain, " ", *(without_start(narrow.relatives[0], pronoun[0]) or ()))
            )
        if alone and found.personal and _compares_a_field(scope, e.local, test):
            return clause(scope.naming(e.local, one), test).plain
    return _there(scope, narrow, exists)


def _is_some(test: x.Expression) -> bool:
    return isinstance(test, x.Quantified) and test.quantifier == "some"


def _compares_a_field(scope: Scope, item: x.Local, test: x.Expression) -> bool:
    """Whether `test` says that a number of the item's own reaches some other."""
    match scope.resolved(test):
        case x.Compare(">" | ">=" | "==", x.FieldValue(owner=owner, type=NumberType())):
            return relative_clauses.is_item(scope, item, owner)
    return False


def _all_are(scope: Scope, found: list_phrases.Group, item: x.Local, test: x.Expression) -> Runs:
    """ "Each player other than the host is out", where no such player is not out."""
    tests = conjuncts(scope, test)
    others = [t for t in tests if isinstance(t, x.Compare) and t.operator == "!="]
    match [t for t in tests if t not in others]:
        case [x.Not(x.FieldValue(owner=owner, index=None) as flag)] if len(others) <= 1:
            if relative_clauses.is_item(scope, item, owner) and not (
                found.relatives or found.among
            ):
                for other in others:
                    found = relative_clauses.narrowed(scope, found, item, other)
                each = list_phrases.determined(scope, found, "each")
                return clause(scope.naming(item, each), flag).plain
    return ()


def _marked(
    scope: Scope, found: list_phrases.Group, item: x.Local, test: x.Expression, exists: bool
) -> Runs:
    """ "You have no mark on any space", for a test of whose mark is on each of some cells."""
    who = control.holder_tested(scope, item, test, "==")
    if not who or who == x.Literal(0, who.type) or found.among or not scope.can_say("is.marked"):
        return ()
    if isinstance(who, x.FieldValue) and who.field.name == "owner":
        return ()  # That is said as "the same owner".
    key = "is.marked" if exists else "isnt.marked"
    if control.is_worded(scope):
        key = "control.some" if exists else "control.none"
    return scope.say(key, who=noun_phrases.term(scope, who), x=list_phrases.bare(scope, found))


def _none_has(scope: Scope, found: list_phrases.Group, every: x.Quantified) -> Runs:
    """ "No player has any workers", for a stock that is 0 for every item."""
    match scope.resolved(every.condition):
        case x.Compare("==", x.FieldValue(field, x.LocalValue(item), None), x.Literal(0)) if (
            item is every.local and isinstance(field.type, NumberType) and not found.among
        ):
            if (unit := stocks.unit(scope, field)) and scope.can_say("is.none_has"):
                scope.writer.read.add(field)
                none = list_phrases.determined(scope, found, "no")
                return scope.say("is.none_has", x=none, noun=plural(unit))
    return ()


def existence(scope: Scope, source: x.Expression, exists: bool) -> Runs:
    if isinstance(source, x.Contents):
        return scope.say(
            f"{'isnt' if exists else 'is'}.empty", zone=noun_phrases.term(scope, source.zone)
        )
    return _there(scope, list_phrases.group(scope, source), exists)


def _there(scope: Scope, found: list_phrases.Group, exists: bool) -> Runs:
    if found.among and (bare := list_phrases.several(scope, found)):
        return scope.say("is.left" if exists else "isnt.left", x=bare)
    item = list_phrases.determined(scope, found, "some" if exists else "no")
    return scope.say("is.there" if exists else "isnt.there", x=item)
