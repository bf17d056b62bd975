"""Where it matters which copy of a thing is meant.

Copies have the same printed values, so `bomb.cost` is the same for all of them. They differ in
what play changes: where each lies, who has seen it, and each field that a step assigns.
"""

from collections.abc import Iterable, Iterator, Sized

from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.effects import Effects, effects_of, field_assignments_in
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.program.walk import Part, children, walk
from rulewright.dsl.stack_room import with_room


class CopyIdentity:
    """Finds the operands that would give another result if another copy stood in their place."""

    def __init__(self, program: Program, roots: Iterable[Part]) -> None:
        self._program = program
        parts = list(walk(*roots))
        self._changing = {field for field, _ in field_assignments_in(parts)}
        # A name matters if it is told apart, which it may be by being given to another that does.
        self._locals: set[x.Local] = set()
        self._fields: set[Field] = set()
        self._values: set[Phrase] = set()
        self._events: set[Phrase] = set()
        copies = (thing for thing in program.things if thing and thing.original is thing)
        answers = {answer for thing in copies for answer in thing.answers}
        sets: tuple[Sized, ...] = (self._locals, self._fields, self._values, self._events)
        size = -1
        while size < (size := sum(map(len, sets))):
            found = [operand for part in parts for operand in self.told_apart(part)]
            found += (one for value in self._values for one in _results(value.expression))
            amounts = (modifier.amount for value in self._values for modifier in value.modifiers)
            found += (one for amount in amounts for one in _results(amount))
            self._locals |= {one.local for one in found if isinstance(one, x.LocalValue)}
            self._fields |= {one.field for one in found if isinstance(one, x.FieldValue)}
            self._values |= {one.phrase for one in found if isinstance(one, x.Use)}
            self._events |= {one.event for one in answers if self._speaks_of_a_copy(one.body)}

    def told_apart(self, part: Part) -> Iterator[x.Expression]:
        """Each value that `part` itself tells from its copies, such as the thing that it moves."""
        for operand in self._operands(part):
            yield from _results(operand)

    def is_asked(self, field: Field) -> bool:
        """Whether some rule tells the thing in this field from its copies."""
        return field in self._fields and isinstance(field.type, ThingType)

    def tests_absence(self, use: x.Use, place: int) -> bool:
        """Whether a condition only ever denies something of this hole, as `{p} lacks {c}` does."""
        return self._signs(use.phrase.expression, use.phrase.parameters[place], True) == {False}

    @with_room
    def _signs(self, part: Part | None, hole: x.Local, sign: bool) -> set[bool]:
        if part is None:
            return set()
        match part:
            case x.Not() | x.Compare(operator="!=") | x.Quantified(quantifier="no"):
                sign = not sign
            case x.Compare(operator="==", left=x.Total(), right=x.Literal(value=0)):
                sign = not sign
            case _:
                pass
        found = {one for child in children(part) for one in self._signs(child, hole, sign)}
        given = x.LocalValue(hole, hole.type)
        if isinstance(part, x.Use) and given in part.arguments:
            inner = part.phrase.parameters[part.arguments.index(given)]
            return found | self._signs(part.phrase.expression, inner, sign)
        return found | {sign} if given in self.told_apart(part) else found

    def _speaks_of_a_copy(self, body: s.Block) -> bool:
        return any(
            isinstance(one, x.Literal) and not one.any_copy and self._is_copy(one)
            for part in walk(body)
            for one in self.told_apart(part)
        )

    def _is_copy(self, literal: x.Literal) -> bool:
        thing = self._program.things[literal.value] if isinstance(literal.type, ThingType) else None
        return thing is not None and thing.original is not None

    def _operands(self, part: Part) -> Iterable[x.Expression | None]:
        match part:
            case x.FieldValue(field=field) if field in self._changing:
                return part.owner, part.index
            case x.FieldValue(field=field) if field.deferred:
                return (part.owner,)
            case x.PlaceOf(thing=one) | x.HasSeen(thing=one) | x.Contents(zone=one):
                return (one,)
            case x.Compare(operator="==" | "!=") if isinstance(part.left.type, ThingType):
                sides = (part.left, part.right)
                fixed = (side for side in sides if isinstance(side, x.Literal))
                return sides if all(map(self._is_copy, fixed)) else ()
            case x.Contains(source=x.Listed(items=items)) if all(
                isinstance(item, x.Literal) for item in items
            ):
                return ()
            case x.Network():
                return part.start, part.goal
            case x.Contains():
                return (part.item,)
            case x.Use() | x.Allowed() | s.Do():
                return self._arguments(part.phrase, part.arguments)
            case s.Let(local=local):
                return (part.value,) if local in self._locals else ()
            case _:
                return self._acted_on(effects_of(part)) if isinstance(part, s.Step) else ()

    def _acted_on(self, effects: Effects) -> Iterator[x.Expression | None]:
        """The things and zones that a step changes, and what it stores where that matters."""
        for step in (*effects.assigns, *effects.starts_modifiers):
            match step.target:
                case x.LocalValue(local=local) if local in self._locals:
                    yield step.value
                case x.FieldValue(field=field) if field in self._fields:
                    yield step.value
        for move in effects.moves:
            yield from (move.source or move.things, move.destination)
        yield from (things for things, _ in effects.shows)
        yield from (*effects.hides, *effects.resets_things, *effects.shuffles)

    def _arguments(
        self, phrase: Phrase, arguments: tuple[x.Expression, ...]
    ) -> Iterator[x.Expression]:
        for place, (hole, argument) in enumerate(zip(phrase.parameters, arguments, strict=True)):
            names = [hole, *(one.parameters[place] for one in phrase.reactions)]
            names += (one.parameters[place] for one in phrase.modifiers)
            answers_for_itself = hole is phrase.subject and phrase in self._events
            if answers_for_itself or not self._locals.isdisjoint(names):
                yield argument


def _results(value: x.Expression | None) -> Iterator[x.Expression]:
    """The expressions that may give `value` its result: both sides of an `if`, a list's items."""
    waiting = [value]
    while waiting:
        match value := waiting.pop():
            case None:
                pass
            case x.AsKind():
                waiting.append(value.thing)
            case x.IfElse():
                waiting += (value.otherwise, value.then)
            case x.Listed():
                waiting += reversed(value.items)
            case _:
                yield value
