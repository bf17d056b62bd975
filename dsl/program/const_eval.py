"""Working out an expression before play: every field has the value that it begins with."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import assert_never

from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import networks
from rulewright.dsl.program.arithmetic import OPERATORS, wrap
from rulewright.dsl.program.entities import Constant, Field, Sentence, Spoken, Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.types import ListType, NumberType, TextType, ThingType, Type, YesNoType
from rulewright.dsl.stack_room import USUAL_SHARE, is_full, on_new_stack

Value = int | tuple[int, ...]
Locals = dict[x.Local, Value]

MOST_WORK = 2_000_000
_SHALLOW = (x.Literal, x.SettingValue, x.LocalValue, x.FieldValue)
"""The commonest expressions. No long chain is made of these alone."""


class TooMuchWork(Exception):
    """An expression took more than `MOST_WORK` steps."""


def spoken(program: Program, value: Value, type_: Type) -> Spoken:
    """A value as it stands in a sentence."""
    if isinstance(value, tuple):
        assert isinstance(type_, ListType)
        return tuple(spoken(program, item, type_.item) for item in value)
    if isinstance(type_, NumberType):
        return value
    if isinstance(type_, YesNoType):
        return bool(value)
    return program.texts[value] if isinstance(type_, TextType) else program.things[value]


def as_typed(program: Program, value: Constant, type_: Type) -> str | None:
    """A value as `--set` takes it. A text has no such form."""
    match value, type_:
        case tuple(), ListType(item=item):
            items = [as_typed(program, one, item) for one in value]
            return None if None in items else ", ".join(map(str, items))
        case int(), NumberType():
            return str(value)
        case int(), YesNoType():
            return "yes" if value else "no"
        case int(), ThingType():
            return program.thing(value).name if value else "nothing"
        case _:
            return None


class Constants:
    """Nothing has been seen, no game has ended, and every effect is allowed.

    `looked_into` is a shuffled pile whose order an answer has depended on, if there is one.
    `received` is likewise a value from an earlier episode that has been read.
    """

    def __init__(self, program: Program, fill_text: Callable[[int], None] | None = None) -> None:
        self.program, self._fill_text = program, fill_text
        self.work = 0
        self.looked_into: Thing | None = None
        self.received: Field | None = None
        self._piles_read: list[Thing] = []

    def sentence(self, wording: x.Wording, names: Locals) -> Sentence:
        values = (
            value.entity if isinstance(value, x.Mention) else self._spoken(value, names)
            for value in wording.values
        )
        return Sentence(wording.text, tuple(values), () if names else wording.values)

    def _spoken(self, expression: x.Expression, names: Locals) -> Spoken:
        value, type_ = self.value(expression, names), expression.type
        is_text = isinstance(type_.item if isinstance(type_, ListType) else type_, TextType)
        if is_text and self._fill_text:
            for index in value if isinstance(value, tuple) else (value,):
                self._fill_text(index)
        return spoken(self.program, value, type_)

    def number(self, expression: x.Expression, names: Locals) -> int:
        value = self.value(expression, names)
        assert isinstance(value, int)
        return value

    def items(self, expression: x.Expression, names: Locals) -> tuple[int, ...]:
        value = self.value(expression, names)
        return value if isinstance(value, tuple) else (value,)

    def value(self, e: x.Expression, names: Locals) -> Value:
        # Its callers left it more room than they kept, so that a loop seldom changes stacks.
        if type(e) not in _SHALLOW and is_full(2 * USUAL_SHARE):
            return on_new_stack(partial(self.value, e, names))
        self._spend(1)
        match e:
            case x.Literal():
                return e.value
            case x.SettingValue():
                return self._stored(e.setting.value, 0, e.type)
            case x.LocalValue():
                return names[e.local]
            case x.FieldValue():
                return self._field(e, names)
            case x.Logic():
                left = self.number(e.left, names)
                return left if bool(left) == (e.operator == "or") else self.number(e.right, names)
            case x.Arithmetic() | x.Compare():
                operate = OPERATORS[e.operator]
                return operate(self.number(e.left, names), self.number(e.right, names))
            case x.Not():
                return int(not self.number(e.operand, names))
            case x.IfElse():
                return self.value(e.then if self.number(e.condition, names) else e.otherwise, names)
            case x.Use():
                return self._use(e, names)
            case x.IsKind():
                return int(self.number(e.thing, names) in e.kind.ids)
            case x.AsKind():
                thing = self.number(e.thing, names)
                return thing if thing in e.type.kind.ids else 0
            case x.PlaceOf():
                thing = self.number(e.thing, names)
                return next((z.id for z in self.program.things if z and thing in z.contents), 0)
            case x.Answers():
                found = self.program.things[self.number(e.thing, names)]
                return int(found is not None and any(a.event is e.event for a in found.answers))
            case x.Allowed():
                return 1
            case x.HasSeen() | x.TheEnding() | x.HasWon() | x.Mention():
                return 0
            case x.Contains():
                return int(self.number(e.item, names) in self.items(e.source, names))
            case x.Quantified():
                held = (value for _, value in self._each(e.source, e.local, e.condition, names))
                if e.quantifier == "every":
                    return int(all(held))
                return int(any(held) == (e.quantifier == "some"))
            case x.Total():
                items = self.items(e.source, names)
                if e.operator in ("count", "sum"):
                    return len(items) if e.operator == "count" else wrap(sum(items))
                return (min if e.operator == "lowest" else max)(items, default=0)
            case x.Item():
                items = self._in_order(e.source, names)
                place = len(items) if e.position is None else self.number(e.position, names)
                return items[place - 1] if 0 < place <= len(items) else 0
            case x.Best():
                return self._best(e, names)
            case x.AllOf():
                self._spend(len(e.kind.ids) // 16)
                return tuple(e.kind.ids)
            case x.Contents():
                zone = self.program.things[self.number(e.zone, names)]
                if zone and zone.kind.holding and zone.kind.holding.shuffled:
                    self._piles_read.append(zone)
                return zone.contents if zone else ()
            case x.Listed():
                return tuple(item for part in e.items for item in self.items(part, names))
            case x.Counting():
                numbers = range(self.number(e.low, names), self.number(e.high, names) + 1)
                self._spend(len(numbers))
                return tuple(numbers)
            case x.Filter():
                tested = self._each(e.source, e.local, e.condition, names)
                tested = takewhile(lambda pair: pair[1], tested) if e.stops else tested
                return tuple(item for item, holds in tested if holds)
            case x.Mapped():
                return self._mapped(e, names)
            case x.Slice():
                items, count = self._in_order(e.source, names), max(0, self.number(e.count, names))
                return items[:count] if e.keeps else items[count:]
            case x.Network():
                return self._network(e, names)
            case _:
                assert_never(e)

    def _network(self, e: x.Network, names: Locals) -> Value:
        start, goal = (self.number(end, names) if end else 0 for end in (e.start, e.goal))
        web = self._web(e, names)
        if e.question == "longest":
            length, tries = networks.longest(web, e.along)
            self._spend(MOST_WORK + 1 if tries > networks.MOST_TRIES else tries)
            return length
        found = networks.distances(web, start)
        if e.question == "shortest":
            return found.get(goal, networks.NO_WAY)
        return tuple(sorted(found)) if e.question == "group" else int(goal in found)

    def _web(self, e: x.Network, names: Locals) -> networks.Web:
        assert isinstance(e.joins.type, ListType) and isinstance(e.joins.type.item, ThingType)
        places, web = e.joins.type.item.kind.ids, networks.Web()
        links: set[tuple[int, int]] = set()
        for thing in set(self.items(e.visited, names)) - {0}:
            inside = names | {e.local: thing}
            joined = self.items(e.joins, inside)
            weight = self.number(e.weight, inside) if e.weight else 1
            weight = min(max(weight, 0), networks.HEAVIEST)
            self._spend(len(joined))
            if e.along:
                web.links += [(joined[0], joined[1], weight)] if joined[1:] else []
            elif thing in places:
                web.places[thing] = weight
                links |= {(min(thing, other), max(thing, other)) for other in joined}
        web.links += [(one, other, 0) for one, other in links]
        web.places |= dict.fromkeys(places if e.along else (), 0)
        return web

    def _in_order(self, source: x.Expression, names: Locals) -> tuple[int, ...]:
        before = len(self._piles_read)
        items = self.items(source, names)
        if len(self._piles_read) > before:
            self.looked_into = self._piles_read[-1]
        return items

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            self.work = 0
            raise TooMuchWork

    def _each(
        self, source: x.Expression, local: x.Local, body: x.Expression, names: Locals
    ) -> Iterator[tuple[int, Value]]:
        for item in self.items(source, names):
            yield item, self.value(body, names | {local: item})

    def _mapped(self, mapped: x.Mapped, names: Locals) -> Value:
        keeps_zero = isinstance(mapped.type.item, NumberType | YesNoType)
        found: list[int] = []
        for _, value in self._each(mapped.source, mapped.local, mapped.item, names):
            found += value if isinstance(value, tuple) else [value] if value or keeps_zero else []
            self._spend(len(value) if isinstance(value, tuple) else 0)
        return tuple(found)

    def _best(self, best: x.Best, names: Locals) -> int:
        def rank(item: int) -> list[int]:
            scope = names | {best.local: item}
            return [self.number(key, scope) * (-1 if highest else 1) for highest, key in best.keys]

        return min(self.items(best.source, names), key=rank, default=0)

    def _field(self, read: x.FieldValue, names: Locals) -> Value:
        field = read.field
        if field.derived and field in self.program.campaign.received:
            self.received = field
        owner = self.number(read.owner, names) if read.owner else 0
        index = self.number(read.index, names) if read.index else 0
        for kind, thing in ((field.owner, owner), (field.axis, index)):
            if kind is not None and thing not in kind.ids:
                return self._stored(0, 0, read.type)
        return self._stored(field.initial(owner, index), owner, read.type)

    def _stored(self, constant: Constant, owner: int, type_: Type) -> Value:
        if isinstance(constant, x.Deferred):
            return self.value(constant.condition, {constant.this: owner})
        return constant or (() if isinstance(type_, ListType) else 0)

    def _use(self, use: x.Use, names: Locals) -> Value:
        phrase, arguments = use.phrase, [self.value(a, names) for a in use.arguments]
        if phrase.expression is None:
            return self._stored(0, 0, use.type)
        value = self.value(phrase.expression, dict(zip(phrase.parameters, arguments, strict=True)))
        for modifier in phrase.modifiers:
            scope: Locals = dict(zip(modifier.parameters, arguments, strict=True))
            if modifier.condition is None or self.number(modifier.condition, scope):
                assert isinstance(value, int)
                amount, operator = self.number(modifier.amount, scope), modifier.operator
                value = OPERATORS[operator](value, amount) if operator else amount
        return value
