"""Settles which copy is meant wherever a rule names a thing that has copies.

`is`, `is in` and `except` take any copy already when they are read. This pass, which needs the
whole program, does the rest:

- Under a condition that has found a copy (`if bomb is in hand:`), and in the thing's own rules,
  the name is that copy.
- Elsewhere a condition holds if it does for some copy, and `move` takes a copy that is not there.
- Anything else takes the first copy, with a warning if another would give another result.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from typing import TypeVar, cast

from attrs import define

from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.elaborate.coercions import is_any_copy, listed, literal, read
from rulewright.dsl.program import claims as t
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.effects import effects_of
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import NUMBER, YES_NO, ListType, ThingType, ZoneType
from rulewright.dsl.program.walk import Part, rebuilt
from rulewright.dsl.resolve.context import CheckContext
from rulewright.dsl.resolve.copy_identity import CopyIdentity
from rulewright.dsl.source.spans import Span
from rulewright.dsl.stack_room import with_room
from rulewright.dsl.value_classes import evolve

P = TypeVar("P", bound=Part)


@define(eq=False)
class Witness:
    """The copy that a condition has found: the first of `candidates`, kept in `local` if `used`."""

    local: x.Local
    candidates: x.Expression
    used: bool = False


Witnesses = dict[int, Witness]
"""By the id of the first copy."""


def resolve_copies(context: CheckContext) -> None:
    if context.names.copies and not context.log.has_errors:
        _Resolver(context).resolve()


def every_phrase(program: Program) -> list[Phrase]:
    """Those that have been overridden too, since `as usual` still runs them."""
    found = {}
    for last in (program.play, *program.phrases):
        phrase = last
        while phrase is not None:
            found[phrase], phrase = True, phrase.replaces
    return list(found)


def every_root(program: Program) -> Iterator[Part]:
    """Every step and expression that play or a claim can work out."""
    found: list[Part | None] = [claim.condition for claim in program.claims]
    found += (line.value for line in program.campaign.handed)
    for phrase in every_phrase(program):
        found += (*phrase.body, phrase.expression)
        for reaction in phrase.reactions:
            found += (reaction.condition, *reaction.body)
        found += (part for one in phrase.modifiers for part in (one.condition, one.amount))
    answers = {answer: None for thing in program.things if thing for answer in thing.answers}
    found += (step for answer in answers for step in answer.body)
    for question in program.questions:
        found += (*question.body, *(measure.value for measure in question.measures))
    for line in (line for example in program.examples for line in example.lines or ()):
        found += line.body if isinstance(line, t.Run) else ()
        found += (line.condition,) if isinstance(line, t.Expect) else ()
    for kind in program.kinds:
        found.append(kind.reached)
        for field in (field for field in kind.fields if field.deferred):
            found += (one for one in field.values.values() if isinstance(one, x.Deferred))
    return filter(None, found)


class _Resolver:
    def __init__(self, context: CheckContext) -> None:
        self.context, self.program = context, context.program
        self.identity = CopyIdentity(self.program, every_root(self.program))
        self.homes = {id_: zone for zone in self.program.things if zone for id_ in zone.contents}
        self.span = self.program.root.span
        self.in_example = False
        self.warned: set[tuple[Span, Thing]] = set()

    def resolve(self) -> None:
        program = self.program
        for phrase in every_phrase(program):
            self._phrase(phrase)
        givers = Counter(one for thing in program.things if thing for one in thing.answers)
        owners = {one: thing for thing in program.things if thing for one in thing.answers}
        for answer, thing in owners.items():
            own = self._own(thing if givers[answer] == 1 else None)
            answer.body = self.block(answer.body, own)
        for claim in program.claims:
            claim.condition = self.at(claim.span, claim.condition, {})
        program.campaign.handed = [
            evolve(line, value=self.at(line.record.span, line.value, {}) or line.value)
            for line in program.campaign.handed
        ]
        for question in program.questions:
            question.body = self.block(question.body, {})
            question.measures = tuple(
                evolve(one, value=self.at(one.span, one.value, {}) or one.value)
                for one in question.measures
            )
        self._fields()
        self.in_example = True
        for example in program.examples:
            example.lines = example.lines and tuple(map(self._example_line, example.lines))

    def _phrase(self, phrase: Phrase) -> None:
        phrase.body = self.block(phrase.body, {})
        phrase.expression = self.at(phrase.span, phrase.expression, {})
        for reaction in phrase.reactions:
            own = self._own(reaction.owner)
            reaction.condition = self.at(reaction.span, reaction.condition, own)
            reaction.body = self.under(reaction.condition, reaction.body, own)
        for modifier in phrase.modifiers:
            own = self._own(modifier.owner)
            modifier.condition = self.at(modifier.span, modifier.condition, own)
            # An amount has no step before it, so the copy that was found is worked out in place.
            found = self._found(modifier.condition)
            amount = self.part(modifier.amount, own | found)
            modifier.amount = reduce(_in_place, found.values(), amount)

    def _fields(self) -> None:
        """Conditions that are kept for play, and fields that are given a name with copies."""
        program = self.program
        for kind in program.kinds:
            kind.reached = self.at(kind.span, kind.reached, {})
        for field in (*program.tracks, *(field for kind in program.kinds for field in kind.fields)):
            for key, span in field.spans.items():
                value = field.values.get(key)
                if isinstance(value, x.Deferred):
                    field.values[key] = self.at(span, value, {}) or value
                elif isinstance(value, int) and value != key[0] and self.identity.is_asked(field):
                    self.span, thing = span, program.things[value]
                    if thing and thing in self.context.names.copies:
                        self._warn(thing, Message("copies.in-a-field", field=field.name))

    def _example_line(self, line: t.ExampleLine) -> t.ExampleLine:
        match line:
            case t.Run():
                return evolve(line, body=self.block(line.body, {}))
            case t.Expect():
                return evolve(line, condition=self.part(line.condition, {}))
            case t.ChooseLine() | t.ExpectOffer():
                picks = (self._all(one) if is_any_copy(one) else one for one in line.wanted.picks)
                return evolve(line, wanted=evolve(line.wanted, picks=tuple(picks)))
            case _:
                return line

    def _all(self, name: x.Literal) -> x.Listed:
        return listed(self.context.names.copies[self.program.thing(name.value)])

    def _local(self, name: x.Literal, is_found: bool = True) -> x.Local:
        return x.Local(self.program.thing(name.value).letter, name.type, self.span, name, is_found)

    def _own(self, thing: Thing | None) -> Witnesses:
        if thing is None or thing.original is None:
            return {}
        name = x.Literal(thing.original.id, ThingType(thing.kind), any_copy=True)
        return {name.value: Witness(self._local(name), literal(thing))}

    @with_room
    def _found(self, condition: x.Expression | None, holds: bool = True) -> Witnesses:
        """The copies that are known to exist where `condition` holds, or where it does not."""
        match condition:
            case x.Not():
                return self._found(condition.operand, not holds)
            case x.Logic() if (condition.operator == "and") == holds:
                return self._found(condition.right, holds) | self._found(condition.left, holds)
            case x.Quantified(quantifier="some", local=local) if holds:
                if local.written is not None and is_any_copy(local.written):
                    type_ = ListType(local.type)
                    such = x.Filter(condition.source, local, condition.condition, False, type_)
                    return {local.written.value: Witness(self._local(local.written), such)}
            case x.Contains(source=x.Listed(items=(x.Literal() as first, *_)) as source) if holds:
                is_thing = isinstance(first.type, ThingType)
                if is_thing and self.program.things[first.value] in self.context.names.copies:
                    name = evolve(first, any_copy=True)
                    if source == self._all(name):
                        return {name.value: Witness(self._local(name), condition.item)}
            case _:
                pass
        return {}

    def under(
        self, condition: x.Expression | None, body: s.Block, known: Witnesses, holds: bool = True
    ) -> s.Block:
        """A block that runs only if `condition` holds. It begins by naming the copies found."""
        found = self._found(condition, holds)
        span, steps = self.span, self.block(body, known | found)
        lets = [s.Let(span, w.local, _first(w.candidates)) for w in found.values() if w.used]
        return (s.Quietly(span, tuple(lets)), *steps) if lets else steps

    @with_room
    def block(self, body: s.Block, known: Witnesses) -> s.Block:
        steps: list[s.Step] = []
        for place, step in enumerate(body):
            self.span = step.span
            steps += self._step(step, known)
            last, rest = steps[-1], body[place + 1 :]
            if isinstance(last, s.Require) and self._found(last.condition):
                return (*steps, *self.under(last.condition, rest, known))
            if isinstance(last, s.If) and _leaves(last.then) and self._found(last.condition, False):
                return (*steps, *self.under(last.condition, rest, known, False))
        return tuple(steps)

    def _step(self, step: s.Step, known: Witnesses) -> s.Block:
        match step:
            case s.If():
                test = self.part(step.condition, known)
                then = self.under(test, step.then, known)
                self.span = step.span
                otherwise = self.under(test, step.otherwise, known, False)
                return (s.If(step.span, test, then, otherwise),)
            case s.Repeat():
                head = self.part(evolve(step, body=()), known)
                return (evolve(head, body=self.under(head.until, step.body, known, False)),)
            case s.ForEach() | s.Described() | s.Quietly():
                bare = self.part(evolve(step, body=()), known)
                return (evolve(bare, body=self.block(step.body, known)),)
            case s.Choice():
                choice = self.part(evolve(step, options=()), known)
                options = tuple(self._option(option, known) for option in step.options)
                return (evolve(choice, options=options),)
            case s.MoveTo(things=things) if is_any_copy(things):
                return self._move(step, [things], known)
            case s.MoveTo(things=x.Listed(items=items)) if any(map(is_any_copy, items)):
                return self._move(step, list(items), known)
            case _:
                return (self.part(step, known),)

    def _option(self, option: s.Option, known: Witnesses) -> s.Option:
        self.span = option.span
        head = self.part(evolve(option, body=()), known)
        return evolve(head, body=self.under(head.condition, option.body, known))

    def _move(self, step: s.MoveTo, items: list[x.Expression], known: Witnesses) -> s.Block:
        """Each name takes a copy of its own, so that `move 2 copper to hand` moves two."""
        zone = step.zone and self.part(step.zone, known)
        counts = Counter(item for item in items if is_any_copy(item))
        taken: list[x.Expression] = []
        for item in items:
            if not is_any_copy(item):
                taken.append(self.part(item, known))
            elif count := counts.pop(item, 0):
                found = known.get(item.value)
                spare = self._spare(item, zone, found)
                if count == 1:
                    taken.append(_first(x.Listed((spare, item), spare.type)))
                else:
                    taken.append(x.Slice(spare, x.Literal(count, NUMBER), True, spare.type))
        type_ = step.things.type
        value = x.Listed(tuple(taken), type_) if isinstance(type_, ListType) else taken[0]
        meant = known.get(step.things.value) if is_any_copy(step.things) else None
        local = x.Local("moved", type_, step.span, _use(meant) if meant else step.things)
        naming = s.Quietly(step.span, (s.Let(step.span, local, value),))
        return naming, evolve(step, things=read(local), zone=zone)

    def _spare(self, name: x.Literal, zone: x.Expression | None, found: Witness | None) -> x.Listed:
        """The copies that are not in `zone`: the one that was found, then those that have not
        left the place where they began, then the others."""
        thing, type_ = self.program.thing(name.value), ListType(name.type)
        homes = {self.homes.get(copy.id) for copy in self.context.names.copies[thing]}
        it, zones = x.Local("it", name.type, self.span), ZoneType(thing.kind)
        place, nowhere = x.PlaceOf(read(it), zones), x.Literal(0, zones)
        tests: list[x.Expression] = []
        if found is not None:
            tests.append(x.Compare("==", read(it), _use(found)))
            if isinstance(found.candidates.type, ListType):
                tests.append(x.Contains(found.candidates, read(it)))
        elif (homes != {None} or zone is None) and _zones_for(self.program, thing) > 1 + bool(zone):
            self._warn(thing, Message("copies.from-where", name=thing.letter))
        if len(homes) == 1:
            home = homes.pop()
            tests.append(x.Compare("==", place, literal(home) if home else nowhere))
        groups = []
        left: x.Expression = x.Compare("!=", place, zone or nowhere)
        for test in tests:
            groups.append(x.Logic("and", left, test))
            left = x.Logic("and", left, x.Not(test))
        every = self._all(name)
        return x.Listed(tuple(x.Filter(every, it, g, False, type_) for g in (*groups, left)), type_)

    def at(self, span: Span, part: P | None, known: Witnesses) -> P | None:
        self.span = span
        return part and self.part(part, known)

    def part(self, part: P, known: Witnesses) -> P:
        """An expression, or a step without its blocks."""
        done, unsettled = self._settled(part, known)
        for name in unsettled:
            thing = self.program.thing(name.value)
            self._warn(thing, Message("copies.say-which", name=thing.letter))
        return cast(P, done)

    @with_room
    def _settled(self, part: Part, known: Witnesses) -> tuple[Part, list[x.Literal]]:
        """Also gives the names for which it matters which copy is meant, and nothing says so."""
        unsettled: list[x.Literal] = []

        def inner(child: Part) -> Part:
            done, names = self._settled(child, known)
            unsettled.extend(names)
            return done

        changed = effects_of(part).changed if isinstance(part, s.Step) else ()

        def operand(child: Part) -> Part:
            # What a step changes is no condition, even if it is a flag.
            is_target = any(child is target for target in changed)
            return (
                self._named(rebuilt(child, inner), known, unsettled) if is_target else inner(child)
            )

        done = self._named(rebuilt(part, operand), known, unsettled)
        if unsettled and isinstance(done, x.Expression) and done.type == YES_NO:
            condition: x.Expression = done
            for name in {id(name): name for name in unsettled}.values():
                condition = self._of_some_copy(condition, name)
            return condition, []
        return done, unsettled

    def _named(self, part: P, known: Witnesses, unsettled: list[x.Literal]) -> P:
        """Puts the copy that was found in place of each name that `part` tells apart."""
        for name in list(self.identity.told_apart(part)):
            if is_any_copy(name) and name.value in known:
                part = _with(part, name, _use(known[name.value]))
            elif is_any_copy(name):
                unsettled.append(name)
        return part

    def _of_some_copy(self, condition: x.Expression, name: x.Literal) -> x.Expression:
        local, every = self._local(name, is_found=False), self._all(name)
        test = _with(condition, name, read(local))
        if isinstance(test, x.Compare) and test.operator == "!=":
            return x.Not(x.Quantified("some", every, local, evolve(test, operator="==")))
        if isinstance(test, x.Use) and read(local) in test.arguments:
            absent = self.identity.tests_absence(test, test.arguments.index(read(local)))
            return x.Quantified("every" if absent else "some", every, local, test)
        return x.Quantified("some", every, local, test)

    def _warn(self, thing: Thing, hint: Message) -> None:
        if not self.in_example and (self.span, thing) not in self.warned:
            self.warned.add((self.span, thing))
            problem = Message(
                "copies.which", name=thing.letter, n=len(self.context.names.copies[thing])
            )
            self.context.log.findings.append(
                Diagnostic("ambiguous", problem, self.span, "warning", hint)
            )


def _use(found: Witness) -> x.Expression:
    if isinstance(found.candidates, x.Literal):
        return found.candidates
    found.used = True
    return read(found.local)


def _first(candidates: x.Expression) -> x.Expression:
    if not isinstance(candidates.type, ListType):
        return candidates
    return x.Item(candidates, x.Literal(1, NUMBER), candidates.type.item)


def _in_place(value: x.Expression, found: Witness) -> x.Expression:
    name, first = read(found.local), _first(found.candidates)
    return _replaced(value, lambda one: first if one == name else None)


def _with(part: P, old: x.Expression, new: x.Expression) -> P:
    return _replaced(part, lambda one: new if one is old else None)


@with_room
def _replaced(part: P, replacement: Callable[[Part], Part | None]) -> P:
    return cast(P, replacement(part) or rebuilt(part, lambda one: _replaced(one, replacement)))


def _leaves(block: s.Block) -> bool:
    return bool(block) and effects_of(block[-1]).leaves is not None


def _zones_for(program: Program, thing: Thing) -> int:
    holdings = (zone.kind.holding for zone in program.things if zone)
    return sum(thing.kind.is_a(holding.kind) for holding in holdings if holding)
