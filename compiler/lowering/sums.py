"""Taking a number apart into its terms, and finding the values that the table shows."""

from collections.abc import Iterator

from rulewright.compiler.graph import expressions as e
from rulewright.compiler.graph import simplify as f
from rulewright.compiler.graph.remarks import Figure, Part
from rulewright.compiler.lowering import knowers, scalars
from rulewright.compiler.lowering.scope import Scope
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Field
from rulewright.dsl.program.game import Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.types import ListType, NumberType, ThingType
from rulewright.dsl.value_classes import frozen


@frozen
class Term:
    """A part of a sum, with its value and the mask of the seats that know it."""

    part: Part
    value: e.Expression
    mask: e.Expression


def terms_of(scope: Scope, number: x.Expression) -> list[Term]:
    """It goes into the value phrases that are themselves sums, or that have modifiers."""
    match number:
        case x.Arithmetic(operator="+" | "-"):
            right = terms_of(scope, number.right)
            if number.operator == "-":
                right = [Term(t.part, f.binary("-", f.ZERO, t.value), t.mask) for t in right]
            return [*terms_of(scope, number.left), *right]
        case x.Use() if not scalars.takes_lists(number.phrase):
            inner = list(_terms_of_use(scope, number))
            if len(inner) > 1 or any(isinstance(t.part.expression, x.FieldValue) for t in inner):
                return inner
    return [Term(Part(number), scalars.value(scope, number), knowers.of_value(scope, number))]


def _terms_of_use(scope: Scope, use: x.Use) -> Iterator[Term]:
    phrase, given = use.phrase, [scalars.value(scope, argument) for argument in use.arguments]
    of_arguments = [knowers.of_value(scope, argument) for argument in use.arguments]
    inside = scope.only(zip(phrase.parameters, given, strict=True))
    terms = terms_of(inside, phrase.expression) if phrase.expression else []
    for term in terms:
        yield Term(term.part, term.value, knowers.in_all(scope, [term.mask, *of_arguments]))
    parts, masks_so_far = [term.value for term in terms], [term.mask for term in terms]
    for modifier in phrase.modifiers:
        inside = scope.only(zip(modifier.parameters, given, strict=True))
        amount, condition = modifier.amount, modifier.condition
        applies, everyone = scalars.applies(inside, modifier), knowers.everyone(scope)
        masks = [f.select(applies, knowers.of_value(inside, amount), everyone)]
        masks += [knowers.of_value(inside, condition)] if condition else []
        before, parts = parts, scalars.modified(inside, parts, modifier)
        change = parts[-1]
        read: e.Expression = everyone
        if modifier.operation != "add":
            # Its term is the difference that it makes, which tells of all that came before.
            change = f.binary("-", change, f.combined("+", before))
            read = f.select(applies, knowers.in_all(scope, masks_so_far), everyone)
        masks_so_far += masks
        mask = knowers.in_all(scope, [*masks, read, *of_arguments])
        yield Term(Part(amount, modifier), change, mask)


def shown_values(program: Program) -> Iterator[tuple[x.Use, Figure | None]]:
    """A use of each value phrase that the table shows. One with no hole is a running total."""
    replaced, counted = {phrase.replaces for phrase in program.phrases}, set[Field]()
    for phrase in program.phrases:
        if phrase.role != "value" or phrase.result is None or phrase in replaced:
            continue
        holes = tuple(x.LocalValue(hole, hole.type) for hole in phrase.parameters)
        use, look = x.Use(phrase, holes, phrase.result), look_of(phrase)
        if not holes and look.shown and isinstance(use.type, NumberType):
            yield use, None
        elif len(holes) != 1 or not isinstance(holes[0].type, ThingType) or look.shown is False:
            continue
        elif isinstance(use.type, ListType) and look.shown:
            yield use, Figure(phrase, None)
        elif (phrase.modifiers or phrase.replaces or look.shown) and (
            (field := _field_behind(phrase)) and field not in counted
        ):
            counted.add(field)
            yield use, Figure(phrase, field)


def _field_behind(phrase: Phrase) -> Field | None:
    """The field of its hole that a value begins with, as `the Strength of {piece}` does."""
    first = phrase.expression
    while isinstance(first, x.Arithmetic) and first.operator in "+-":
        first = first.left
    match first:
        case x.Use() if first.phrase is phrase.replaces:
            return _field_behind(first.phrase)
        case x.FieldValue(owner=x.LocalValue(), index=None, type=NumberType()):
            return first.field if first.field.title and not first.field.secret else None
    return None
