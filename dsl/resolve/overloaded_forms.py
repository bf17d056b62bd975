"""Chooses among `written` forms that have the same words, by the kinds of the things in a line."""

from rulewright.dsl.program.entities import Thing
from rulewright.dsl.resolve.instances import InstanceBuilder, ThingSheet
from rulewright.dsl.resolve.kinds import WrittenForm
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax.tree import Hole, Tokens, name_in


def choose_forms(builder: InstanceBuilder) -> None:
    """A part was made in the first form that its words fit, before all things had their names.

    It keeps that form if none suits it, and the mistake is then told of that one.
    """
    for part, sheet in builder.sheets.items():
        if sheet.written is None or part.parent is None:
            continue
        first, runs = sheet.written
        alike = [form for form in builder.forms_in(part.parent.kind) if form.shape == first.shape]
        if len(alike) > 1 and (form := next((f for f in alike if _suits(f, sheet)), None)):
            part.kind, sheet.written = form.kind, (form, runs)


def _suits(form: WrittenForm, sheet: ThingSheet) -> bool:
    assert sheet.written is not None
    filled = zip(form.holes, sheet.written[1], strict=True)
    return all(_may_fill(hole, form.scope, run, sheet.scope) for hole, run in filled)


def _may_fill(hole: Hole, of_form: Scope, run: Tokens, of_line: Scope) -> bool:
    """Only a plain name is judged, and only in a hole that wants one thing."""
    names, type_name, name = of_line.context.names, name_in(hole.type), name_in(run)
    wanted = names.kind(type_name.key, of_form.layer) if type_name else None
    named = names.find(name.key, of_line.layer) if name else []
    things = [thing for thing in named if isinstance(thing, Thing)]
    return wanted is None or not things or any(thing.kind.is_a(wanted) for thing in things)
