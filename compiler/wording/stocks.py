"""Amounts of what a player has a stock of, such as coins or wood: gaining and paying them."""

from __future__ import annotations

import re
from functools import partial, reduce
from typing import TypeGuard

from rulewright.compiler.wording import (
    arithmetic,
    clauses,
    directives,
    list_phrases,
    noun_phrases,
    pronouns,
    relative_clauses,
    second_person,
    totals,
)
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.language import rewritten
from rulewright.compiler.wording.lines import Line
from rulewright.compiler.wording.rich_text import Runs, merged, plain, without_start
from rulewright.compiler.wording.scope import Scope, kind_of, plural, substituted, uses
from rulewright.compiler.wording.shortfalls import asking_of_its_pick
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.types import NumberType
from rulewright.dsl.value_classes import evolve


def unit(scope: Scope, field: Field) -> Name | None:
    """What one has so many of, if `field` is a stock, such as coins or gold, and no measure."""
    name = scope.localizer.name(field)
    if name.form or field.plural:
        return name
    language, title = scope.localizer.language, plain(name.one)
    one = field in scope.writer.changing and rewritten(title, language.grammar["amounts"])
    if not one and field in scope.writer.spent:
        one = rewritten(title, language.grammar["other_amounts"])
    if not (one and scope.can_say("is.none_has")):
        return None
    many = one if one == title else language.plural(one) or one
    return evolve(name, one=(one,), many=(many,))


def holder(scope: Scope, read: x.FieldValue) -> Name | None:
    """Who has what `read` counts: its owner, or "you" for a stock in a game of one player."""
    if read.owner:
        return noun_phrases.term(scope, read.owner)
    return fixed((second_person.YOU,), gender="masculine") if is_yours(scope, read.field) else None


def is_yours(scope: Scope, track: Field) -> bool:
    """Whether it is a track such as "Gold" or "Potions", in a game that has only one player."""
    if track.owner or track.axis or scope.writer.program.player_counts[-1] > 1:
        return False
    is_number = isinstance(track.type, NumberType) and track in scope.writer.changing
    counted = unit(scope, track) if is_number and scope.can_say("stock.own") else None
    return counted is not None and not scope.is_such("nobodys", counted)


def amount(scope: Scope, number: x.Expression, unit: Name) -> Name:
    """ "2 coins", "2 coins for each ware", "1 point for every 3 coins", or "coins equal to…"."""
    if cases := noun_phrases.two_figures(scope, number):
        usual, other, test = cases
        return fixed(scope.say("unless_so", x=amount(scope, usual, unit), n=other, clause=test))
    if shown := _as_many_as_shown(scope, number, unit):
        return shown
    match scope.resolved(number):
        case x.Arithmetic("+") if added := _added_up(scope, number, unit):
            return added
        case x.Total("sum", x.Mapped(things, item, x.FieldValue(field, x.LocalValue(owner), None))):
            name = scope.localizer.name(field)
            if (
                owner is item
                and name.form
                and name.many == unit.many
                and scope.can_say("stock.shown")
            ):
                scope.writer.read.add(field)
                all_ = list_phrases.whole(scope, list_phrases.group(scope, things))
                return fixed(scope.say("stock.shown", noun=plural(unit), x=all_))
    if each := rate(scope, number, unit):
        some = fixed(scope.say("amount", n=noun_phrases.term(scope, each[0]), noun=unit))
        return fixed(scope.say("per", x=some, each=each[1]))
    count = noun_phrases.as_number(noun_phrases.term(scope, number))
    if not noun_phrases.is_figure(noun_phrases.term(scope, number)) and scope.can_say(
        "stock.worked"
    ):
        return fixed(scope.say("stock.worked", n=count, noun=plural(unit)))
    return fixed(scope.say("amount", n=count, noun=unit))


def _added_up(scope: Scope, number: x.Expression, unit: Name) -> Name | None:
    """ "2 wood, plus 1 for each Sawmill", if each part of a sum is a figure, a rate or a bonus."""
    signed = arithmetic.terms(scope, number)
    if (
        len(signed) < 2
        or any(sign == "-" for sign, _ in signed)
        or not scope.can_say("number.malus")
    ):
        return None
    first, *others = sorted(
        (scope.resolved(e) for _, e in signed), key=lambda e: not isinstance(e, x.Literal)
    )
    extras = [arithmetic.bonus(scope, e) for e in others]
    if not all(extras) or not (isinstance(first, x.Literal) or rate(scope, first, unit)):
        return None
    said = amount(scope, first, unit)
    for extra in extras:
        said = fixed(scope.say("number.bonus", left=said, right=fixed(extra)))
    return said


def rate(
    scope: Scope, number: x.Expression, unit: Name | None = None
) -> tuple[x.Literal, Name] | None:
    """2 and "each of your medals", if `number` is so much for each of some things. It is never
    "1 gem for each gem", where `unit` is what is counted."""
    figure, counted = x.Literal(1, number.type), scope.resolved(number)
    if isinstance(counted, x.Arithmetic) and counted.operator == "*":
        left, right = scope.resolved(counted.left), scope.resolved(counted.right)
        factor, counted = (left, right) if isinstance(left, x.Literal) else (right, left)
        if not isinstance(factor, x.Literal):
            return None
        figure = factor
    each: Name | None = None
    match counted if scope.can_say("per") else None:
        case x.Total("count", items):
            each = list_phrases.determined(scope, list_phrases.group(scope, items), "each")
        case x.Total("lowest") as fewest:
            each = totals.complete_sets(scope, fewest, "sets.each")
        case x.Use() as value:
            each = _each_counted(scope, value)
        case x.Total(
            "sum", x.Mapped(things, item, x.FieldValue(field, x.LocalValue(owner), None))
        ) if owner is item:
            each = _each_shown(scope, things, field, unit)
        case x.FieldValue() as read if figure.value != 1 or (
            read.owner and not is_alike(scope, read, unit)
        ):
            each = each_held(scope, read)
        case x.LocalValue(local) if (name := scope.names.get(local)) and is_a_tally(scope, name):
            scope.writer.spoken.add(local)
            each = fixed(scope.say("list.each", noun=fixed(name.one)))
        case x.Arithmetic("-", x.FieldValue(field, who) as seat, x.Literal(1)) if (
            who and field is scope.writer.program.standard_field("player", "seat")
        ):
            each = _each_earlier(scope, seat)
        case x.Arithmetic("-", all_, free) if (own := rate(scope, all_)) and own[0].value == 1:
            n = scope.resolved(free)
            if isinstance(n, x.Literal) and n.value == 1 and _is_at_least_one(scope, all_):
                each = fixed(
                    scope.say("each.but_one", x=own[1], noun=fixed((), gender=own[1].gender))
                )
        case x.Arithmetic() as lots:
            each = _every_so_many(scope, lots)
    return (figure, each) if each else None


def _each_shown(scope: Scope, things: x.Expression, field: Field, unit: Name | None) -> Name | None:
    """ "Each crown on the cards in your hand"."""
    name, found = scope.localizer.name(field), list_phrases.group(scope, things)
    if (
        not (unit and name.form and scope.can_say("each.borne"))
        or found.personal
        or scope.is_such("vital", name)
    ):
        return None
    scope.writer.read.add(field)
    one = fixed(scope.say("list.each", noun=fixed(name.one)))
    return fixed(scope.say("each.borne", x=one, owner=list_phrases.whole(scope, found)))


def _each_earlier(scope: Scope, seat: x.FieldValue) -> Name | None:
    """ "Each player before you in turn order"."""
    key, who = _whose(scope, seat)
    scope.writer.named.add(scope.writer.program.players[0])
    who = {"yours": fixed(scope.say("you")), "theirs": fixed(scope.say("each.them"))}.get(key, who)
    return fixed(scope.say("each.earlier", who=who)) if scope.can_say("each.earlier") else None


def _is_at_least_one(scope: Scope, count: x.Expression) -> bool:
    read = scope.resolved(count)
    return (
        isinstance(read, x.FieldValue)
        and getattr(read.field.type, "low", 0) > 0
        and scope.can_say("each.but_one")
    )


def tally(scope: Scope, one: Runs, many: Runs) -> Name:
    """ "The number of batches", as the name of a number."""
    return evolve(
        scope.localizer.noun(scope.say("number.count", x=fixed(many))), one=one, many=many
    )


def is_a_tally(scope: Scope, name: Name) -> bool:
    return bool(name.many) and name.plain == scope.say("number.count", x=plural(name))


def is_alike(scope: Scope, read: x.FieldValue, unit: Name | None) -> bool:
    """Whether it counts what `unit` does, as "gems carried" and "gems banked" both count gems."""
    words = (
        plain(name.one).split()[:1] for name in (scope.localizer.name(read.field), unit) if name
    )
    return unit is not None and next(words) == next(words)


def _counted(scope: Scope, read: x.FieldValue) -> Name | None:
    """What `read` counts, if that has a plural and play changes how many somebody has."""
    is_count = isinstance(read.type, NumberType) and read.field in scope.writer.changing
    if not (is_count and not read.index and scope.can_say("number.yours")):
        return None
    name = unit(scope, read.field)
    if not name:
        return None
    scope.writer.read.add(read.field)
    return name


def _whose(scope: Scope, read: x.FieldValue) -> tuple[str, Name]:
    """Who has what `read` counts, and the key of the words for such an owner."""
    owner = read.owner and scope.resolved(read.owner)
    if owner is None:
        return "yours" if is_yours(scope, read.field) else "shared", fixed(())
    if scope.is_you(owner):
        return "yours", fixed(())
    if scope.topic and owner == x.LocalValue(scope.topic, scope.topic.type):
        scope.writer.spoken.add(scope.topic)
        return "its", fixed(())
    if not noun_phrases.is_player(scope, owner):
        return "borne", noun_phrases.term(scope, owner)
    return (
        ("theirs", fixed(()))
        if owner == scope.subject
        else ("held", noun_phrases.term(scope, owner))
    )


def how_many(scope: Scope, read: x.FieldValue) -> Name | None:
    """ "The number of nets you have", since "your nets" are things and no number."""
    if not (name := _counted(scope, read)) or not name.form:
        return None
    key, owner = _whose(scope, read)
    if key == "shared" or list_phrases.ITEM in plain(owner.plain):
        return None
    return fixed(scope.say(f"number.{key}", noun=plural(name), owner=owner), gender="masculine")


def each_held(scope: Scope, read: x.FieldValue) -> Name | None:
    """ "Each net you have"."""
    if not (name := _counted(scope, read)):
        return None
    key, owner = _whose(scope, read)
    gender = name.gender if name.form else scope.localizer.noun(name.one).gender
    return fixed(
        scope.say(
            f"each.{key}", x=fixed(scope.say("list.each", noun=fixed(name.one))), owner=owner
        ),
        gender=gender,
    )


def is_a_price(scope: Scope, number: x.Expression) -> bool:
    """Whether it is one value that is called a cost, a bid or the like."""
    value = scope.resolved(number)
    if not isinstance(value, x.FieldValue | x.Use) or not scope.can_say("stock.priced"):
        return False
    with scope.writer.rehearsal():
        is_field = isinstance(value, x.FieldValue)
        name = (
            scope.localizer.name(value.field)
            if isinstance(value, x.FieldValue)
            else noun_phrases.term(scope, value)
        )
    return scope.is_such("price", name) and not (is_field and name.form)


def to_pay(scope: Scope, number: x.Expression, unit: Name) -> Name:
    """As `amount`, but "its cost in coins" for a price, and "its wood cost" for one that says in
    what it is paid."""
    if not is_a_price(scope, number):
        return amount(scope, number, unit)
    price = noun_phrases.term(scope, number)
    goods = plain(unit.many or unit.one).replace("'", " ").split()[-1]
    if scope.is_such("money", unit) or re.search(rf"\b{re.escape(goods)}\b", plain(price.plain)):
        return price
    return fixed(scope.say("stock.priced", x=price, noun=plural(unit)))


def _as_many_as_shown(scope: Scope, number: x.Expression, unit: Name) -> Name | None:
    """ "As many loaves as the order shows", for a card's own figure of the same name."""
    read = scope.resolved(number)
    if not (isinstance(read, x.FieldValue) and read.owner and scope.can_say("stock.shown")):
        return None
    name = scope.localizer.name(read.field)
    if read.index or read.field in scope.writer.changing or name.many != unit.many or not name.form:
        return None
    scope.writer.read.add(read.field)
    owner = noun_phrases.term(scope, read.owner)
    return fixed(scope.say("stock.shown", noun=plural(unit), x=owner))


def _every_so_many(scope: Scope, number: x.Arithmetic) -> Name | None:
    """ "Every 3 coins you have", if `number` is a count divided by a figure."""
    by, counted = scope.resolved(number.right), scope.resolved(number.left)
    if number.operator != "/" or not (
        isinstance(by, x.Literal) and by.value > 1 and scope.can_say("each.lot")
    ):
        return None
    if isinstance(counted, x.FieldValue) and (name := _counted(scope, counted)):
        key, owner = _whose(scope, counted)
        lot = scope.say("each.lot", x=amount(scope, by, name))
        return fixed(scope.say(f"each.{key}", x=fixed(lot), owner=owner))
    if (
        isinstance(counted, x.Total)
        and counted.operator == "count"
        and (
            things := list_phrases.several(scope, list_phrases.group(scope, counted.source), "the")
        )
    ):
        return fixed(
            scope.say(
                "each.lot", x=fixed(scope.say("several.counted.exactly", n=by.value, x=things))
            )
        )
    return None


def _each_counted(scope: Scope, value: x.Use) -> Name | None:
    """ "Each pair of Ferns", for a value whose own words are "the number of pairs of Ferns"."""
    said = noun_phrases.term(scope, value).plain
    if scope.is_such("plural_start", fixed(said)) and scope.can_say("number.yours"):
        had = noun_phrases.what_is_had(scope, value.phrase)
        is_points = scope.is_such("paid", fixed(said))
        if had and scope.can_agree(had) and not is_points:
            them = fixed((), gender=had.gender)
            return fixed(scope.say("list.of_them.each", x=fixed(said), noun=them))
    counted = without_start(said, plain(scope.say("number.count", x="")))
    one = counted and scope.localizer.language.singular(plain(counted[:1]).partition(" ")[0])
    # In some languages, an adjective after the noun would have to change too.
    if not (
        counted
        and one
        and re.match(scope.localizer.language.grammar["counted_alone"], plain(counted))
    ):
        return None
    noun = merged((one, *(without_start(counted, plain(counted[:1]).partition(" ")[0]) or ())))
    return fixed(scope.say("list.each", noun=fixed(noun)))


def is_by_sort(held: x.Expression, scope: Scope) -> TypeGuard[x.FieldValue]:
    """Whether it is how much somebody has of one resource, in their only such count."""
    if not (isinstance(held, x.FieldValue) and held.owner and held.field.axis and held.field.owner):
        return False
    field, sort = held.field, scope.localizer.name(held.field.axis)
    title = plain(scope.localizer.name(field).one)
    is_stock = title == plain(sort.one) or re.fullmatch(
        scope.localizer.language.grammar["stock"], title
    )
    counts = [
        f
        for f in held.field.owner.all_fields()
        if f.axis is field.axis and f in scope.writer.changing
    ]
    return bool(is_stock) and counts == [field] and scope.can_say("stock.of")


def sort_of(scope: Scope, held: x.FieldValue) -> Name | None:
    """The resource that `held` counts, if it is known. It has a plural only if one is given."""
    thing = scope.thing(held.index)
    if thing is None:
        return None
    scope.writer.named.add(thing)
    name = scope.localizer.name(thing)
    return name if thing.plural else evolve(name, one=name.plain, many=name.plain)


def which_sort(scope: Scope, index: x.Expression) -> Name:
    """ "That resource", or "the resource rolled", for one that a rule has just named."""
    name, sort = noun_phrases.term(scope, index), scope.sort(index.type)
    if name.plain == scope.say("result") and scope.can_agree(sort) and scope.can_say("rolled"):
        return fixed(scope.say("rolled", x=sort, noun=fixed(sort.one)), gender=sort.gender)
    return relative_clauses.that(scope, sort) if name.plain == sort.the else name


def of_one_sort(scope: Scope, held: x.Expression, number: x.Expression) -> Name | None:
    """ "2 Wood", for so much of `held`, if that is how much somebody has of one resource."""
    if not is_by_sort(held, scope) or not held.index:
        return None
    scope.writer.read.add(held.field)
    if resource := sort_of(scope, held):
        return amount(scope, number, resource)
    count, which = noun_phrases.term(scope, number), which_sort(scope, held.index)
    if not noun_phrases.is_figure(count):
        return None
    return fixed(scope.say("stock.of", n=noun_phrases.as_number(count), x=which))


def _cost(
    scope: Scope, resource: x.Local, source: x.Expression, held: x.Expression, price: x.Expression
) -> Name | None:
    """ "The building's cost", if `price` is that cost in each `resource` that is `held`."""
    each = x.LocalValue(resource, resource.type)
    if not (is_by_sort(held, scope) and isinstance(price, x.FieldValue) and price.owner):
        return None
    whole = isinstance(source, x.AllOf) and source.kind is held.field.axis
    if (
        not whole
        or not held.index == price.index == each
        or uses(resource, held.owner, price.owner)
    ):
        return None
    scope.writer.read.add(held.field)
    return noun_phrases.field(scope, evolve(price, index=None))


def can_pay(scope: Scope, test: x.Expression, denied: bool = False) -> Runs:
    """ "You can pay the building's cost", for a test of each resource against a cost."""
    match test:
        case x.Quantified(
            "every", source, local, x.Compare(">=", x.FieldValue(owner=owner) as held, price)
        ) if owner:
            if cost := _cost(scope, local, source, held, price):
                return scope.say(
                    f"{'isnt' if denied else 'is'}.able",
                    who=noun_phrases.term(scope, owner),
                    x=cost,
                )
    return ()


def cost_changed(scope: Scope, step: s.Step) -> tuple[x.Expression, s.Assign, Name] | None:
    """For a loop that adds or takes away a cost: whose stock, the change, the cost."""
    match step:
        case s.ForEach(
            body=(s.Assign(target=x.FieldValue(owner=owner), operator="+=" | "-=") as change,)
        ) if owner:
            cost = _cost(scope, step.local, step.source, change.target, change.value)
            return (owner, change, cost) if cost else None
    return None


def each_resource(scope: Scope, step: s.ForEach) -> Line | None:
    """ "Gain the building's yield", or "lose the resources in its cost"."""
    if (found := cost_changed(scope, step)) is None:
        return None
    owner, change, cost = found
    who, sort = noun_phrases.term(scope, owner), scope.sort(step.local.type)
    some = fixed(scope.say("stock.listed", noun=plural(sort), x=cost))
    some = cost if change.operator == "+=" else some
    key = "stock.add" if change.operator == "+=" else "stock.subtract"
    return Line(scope.say(key, who=who, x=some), subject=plain(who.plain))


def at_random(scope: Scope, step: s.Repeat) -> Line | None:
    """ "Gain 9 resources, each picked at random"."""
    match step.body:
        case (
            s.PickAtRandom(source=x.AllOf(kind), die=None, secret=False) as pick,
            s.Assign(
                target=x.FieldValue(owner=owner, index=x.LocalValue(local)) as held,
                operator="+=",
                value=x.Literal(1),
            ),
        ) if step.times and owner and local is pick.local and not uses(local, owner):
            if (
                is_by_sort(held, scope)
                and kind is held.field.axis
                and scope.can_say("stock.random")
            ):
                scope.writer.read.add(held.field)
                who, some = (
                    noun_phrases.term(scope, owner),
                    amount(scope, step.times, scope.localizer.name(kind)),
                )
                some = fixed(scope.say("stock.random", x=some))
                return Line(scope.say("stock.add", who=who, x=some), subject=plain(who.plain))
    return None


def is_a_place(scope: Scope, owner: x.Expression | None) -> bool:
    """Whether it is a cell, on which pieces are put, and which neither gains nor pays them."""
    kind = owner and kind_of(owner.type)
    return bool(kind and kind.is_a(scope.writer.program.standard["cell"]))


def _paying_a_cost(scope: Scope, option: s.Option, tests: list[x.Expression]) -> s.Option:
    """`option` as one that pays, if it first takes away a cost that one of `tests` asks for."""
    for test in tests:
        meant = test
        if isinstance(test, x.Use) and test.phrase.expression and not test.phrase.modifiers:
            given = dict(zip(test.phrase.parameters, test.arguments, strict=True))
            meant = substituted(test.phrase.expression, given)
        body = (s.Require(option.span, scope.resolved(meant)), *option.body)
        with scope.writer.rehearsal():
            if payment(scope, body):
                return evolve(option, body=body)
    return option


def paid_for(scope: Scope, option: s.Option) -> s.Option:
    """`option` as one that begins by paying, where its first steps take what its condition asks."""
    if (asking := asking_of_its_pick(option)) and (paid := paid_for(scope, asking)) != asking:
        return paid
    tests = clauses.conjuncts(scope, option.condition) if option.condition else []
    if option.body and isinstance(option.body[0], s.ForEach):
        return _paying_a_cost(scope, option, tests)
    paying: s.Block = ()
    for change in option.body if tests else ():
        if not (isinstance(change, s.Assign) and change.operator == "-="):
            break
        enough = x.Compare(">=", change.target, change.value)
        alike = [enough, x.Compare("<=", change.value, change.target)]
        if change.value == x.Literal(1, change.value.type):
            alike.append(x.Compare(">", change.target, x.Literal(0, change.value.type)))
        others = [test for test in tests if test not in alike]
        both = (s.Require(change.span, enough), change)
        # An earlier payment must leave this one as the condition saw it.
        is_apart = not paying or change not in scope.writer.shortfalls
        with scope.writer.rehearsal():
            if not (len(others) < len(tests) and is_apart and payment(scope, both)):
                break
        tests, paying = others, (*paying, *both)
    if not paying:
        return option
    left = reduce(partial(x.Logic, "and"), tests) if tests else None
    return evolve(option, condition=left, body=(*paying, *option.body[len(paying) // 2 :]))


def is_afforded(scope: Scope, test: x.Expression, steps: s.Block) -> bool:
    """Whether `test` only asks if you have what the one step of `steps` pays."""
    match test, steps:
        case x.Compare(">=", x.FieldValue(owner=owner) as stock, price), (
            s.Assign(operator="-=") as loss,
        ):
            is_whole = scope.is_you(owner) and (stock, price) == (loss.target, loss.value)
            return is_whole and not stock.index and unit(scope, stock.field) is not None
    return False


def payment(scope: Scope, steps: s.Block) -> Line | None:
    """ "Pay 2 coins", if the first of `steps` requires them and the second takes them."""
    some: Name | None = None
    who: Name | None = None
    key = "stock.pay"
    match steps[:2]:
        case (
            s.Require(condition=x.Compare(">=", stock, price)),
            s.Assign(target=x.FieldValue(owner=owner) as target, operator="-=", value=paid),
        ) if (stock, price) == (target, paid) and not directives.mark(target.field, "nothing"):
            if is_a_place(scope, owner):
                return None
            who, some = holder(scope, target), of_one_sort(scope, target, paid)
            if not target.index and (counted := unit(scope, target.field)):
                scope.writer.read.add(target.field)
                some = to_pay(pronouns.about(scope, owner, paid), paid, counted)
                if not (
                    scope.is_such("paid", counted) or is_a_price(scope, paid)
                ) and scope.can_say("stock.spend"):
                    key = "stock.spend"
        case (s.Require(condition=test), loop) if found := cost_changed(scope, loop):
            payer, change, cost = found
            who = noun_phrases.term(scope, payer)
            able = scope.say("is.able", who=who, x=cost)
            some = cost if change.operator == "-=" and can_pay(scope, test) == able else None
    if not (some and who and scope.can_say("stock.pay")):
        return None
    return Line(scope.say(key, who=who, x=some), subject=plain(who.plain))
