"""Which things an expression names, and which facts about them a condition asks for."""

from collections.abc import Iterator

from attrs import fields

from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.types import ListType, NumberType, ThingType, Type, ZoneType
from rulewright.dsl.value_classes import frozen

MOST_NAMED = 12
"""A rule that could be about more things than this is about none of them in particular."""


@frozen
class IndirectSubject:
    """Whichever thing a fixed field names, of an owner that is not known."""

    field: Field


Subject = Thing | Field | IndirectSubject
Names = dict[x.Local, tuple[Subject, ...]]


@frozen
class Fact:
    """A `field` of a thing, for it, or that names it; with no field, where the thing is.

    The subject is the field itself for a track, and where the rule does not say whose it is.
    """

    subject: Subject
    field: Field | None


class FactReader:
    """Reads from an expression the things that it names and the facts that it asks for."""

    def __init__(self, bodies: Bodies) -> None:
        self.bodies = bodies
        self._facts: dict[object, list[tuple[Fact, bool]]] = {}

    def subjects(self, e: x.Expression, names: Names) -> tuple[Subject, ...]:
        """The things that `e` may be, or hold, if the text itself says which."""
        if not _is_of_things(e.type):
            return ()
        found: tuple[Subject, ...] = ()
        match e:
            case x.Literal():
                found = self._things(e.value)
            case x.SettingValue():
                found = self._things(e.setting.value)
            case x.LocalValue():
                found = names.get(e.local, ())
            case x.AsKind():
                found = self.subjects(e.thing, names)
            case x.Filter() | x.Slice() | x.Item() | x.Best():
                found = self.subjects(e.source, names)
            case x.Listed():
                found = tuple(one for item in e.items for one in self.subjects(item, names))
            case x.IfElse():
                found = self.subjects(e.then, names) + self.subjects(e.otherwise, names)
            case x.FieldValue(field=field) if e.owner and field not in self.bodies.assigned:
                owners = [o for o in self.subjects(e.owner, names) if isinstance(o, Thing)]
                found = tuple(one for o in owners for one in self._things(field.initial(o.id)))
                if not owners and not field.derived:
                    found = (IndirectSubject(field),)
        return found if len(found) <= MOST_NAMED else ()

    def holders(self, read: x.FieldValue, names: Names) -> tuple[Subject, ...]:
        """What a field is about: the coin in `purse[coin]`, the key in `key.held`."""
        about = read.index or read.owner
        return (self.subjects(about, names) if about else ()) or (read.field,)

    def facts(self, e: x.Expression, names: Names, holds: bool) -> Iterator[tuple[Fact, bool]]:
        """Each fact that `e` reads, and whether `e` is better off once that has been given."""
        clues = self.bodies.program.clues
        match e:
            case x.Not():
                yield from self.facts(e.operand, names, not holds)
            case x.Logic("or", x.FieldValue(field)) if clues and field is clues.solved:
                # A puzzle is first solved by way of its clues.
                yield from self.facts(e.right, names, holds)
            case x.Compare():
                yield from self._comparison(e, names, holds)
            case x.Contains(source=x.Contents() as source):
                zones = [z for z in self.subjects(source.zone, names) if isinstance(z, Thing)]
                for thing in self.subjects(e.item, names):
                    at_home = isinstance(thing, Thing) and any(
                        thing.id in z.contents for z in zones
                    )
                    yield Fact(thing, None), holds != at_home
            case x.PlaceOf():
                yield from ((Fact(thing, None), holds) for thing in self.subjects(e.thing, names))
            case x.Use():
                yield from self._use(e, names, holds)
            case x.FieldValue():
                yield from self._field(e, names, holds)
                yield from self._inside(e, names, holds)
            case x.Quantified() | x.Filter() | x.Mapped() | x.Best() | x.Network():
                denied = isinstance(e, x.Quantified) and e.quantifier == "no"
                inner = names | {e.local: self.subjects(e.source, names)}
                yield from self._inside(e, inner, holds != denied)
            case x.Literal() | x.LocalValue():
                pass
            case _:
                yield from self._inside(e, names, holds)

    def _inside(self, e: x.Expression, names: Names, holds: bool) -> Iterator[tuple[Fact, bool]]:
        for attribute in fields(type(e)):
            value = getattr(e, attribute.name)
            for part in value if isinstance(value, tuple) else (value,):
                if isinstance(part, x.Expression):
                    yield from self.facts(part, names, holds)

    def _comparison(self, e: x.Compare, names: Names, holds: bool) -> Iterator[tuple[Fact, bool]]:
        for side, other, flipped in ((e.left, e.right, False), (e.right, e.left, True)):
            if isinstance(side, x.FieldValue) and side.field in self.bodies.assigned:
                for thing in self.subjects(other, names):
                    yield Fact(thing, side.field), holds == (e.operator == "==")
            if e.operator in ("==", "!="):
                is_blank = isinstance(other, x.Literal) and other.value == 0
                wants_more = (e.operator == "==") != is_blank
            else:
                wants_more = e.operator.startswith(">") != flipped
            yield from self.facts(side, names, holds == wants_more)

    def _field(self, e: x.FieldValue, names: Names, holds: bool) -> Iterator[tuple[Fact, bool]]:
        field = e.field
        for subject in self.holders(e, names):
            first = field.initial(subject.id) if isinstance(subject, Thing) else field.default
            if isinstance(first, x.Deferred):
                yield from self.facts(first.condition, {first.this: (subject,)}, holds)
            elif field in self.bodies.assigned or self._waits_for_a_change(field):
                starts_set = bool(first) and not isinstance(field.type, NumberType)
                yield Fact(subject, field), holds != starts_set

    def _waits_for_a_change(self, field: Field) -> bool:
        """A field that is blank everywhere means nothing until a step sets it."""
        is_blank = not field.default and not any(field.values.values())
        is_plain = not (field.derived or field.deferred) and (field.flag or field.owner is None)
        return is_blank and is_plain and self.bodies.must_be_used(field.home)

    def _use(self, e: x.Use, names: Names, holds: bool) -> Iterator[tuple[Fact, bool]]:
        given = tuple(self.subjects(argument, names) for argument in e.arguments)
        key = (e.phrase, given, holds)
        if key not in self._facts:
            inner, expression = (
                dict(zip(e.phrase.parameters, given, strict=True)),
                e.phrase.expression,
            )
            # What a modifier may grant or deny has no precondition that always holds.
            is_replaced = any(modifier.operation == "set" for modifier in e.phrase.modifiers)
            facts = self.facts(expression, inner, holds) if expression and not is_replaced else ()
            self._facts[key] = list(dict.fromkeys(facts))
        yield from self._facts[key]
        yield from self._inside(e, names, holds)

    def _things(self, constant: object) -> tuple[Thing, ...]:
        ids = constant if isinstance(constant, tuple) else (constant,)
        return tuple(self.bodies.program.thing(id) for id in ids if isinstance(id, int) and id)


def _is_of_things(type_: Type) -> bool:
    return isinstance(type_.item if isinstance(type_, ListType) else type_, ThingType | ZoneType)
