"""Finds what is given or cleared, and then makes no difference to anything."""

from collections import defaultdict
from collections.abc import Iterator

from rulewright.compiler.checks.naming import named
from rulewright.compiler.dataflow.effects import effects_in, field_assignments_in
from rulewright.compiler.dataflow.preconditions import Fact
from rulewright.compiler.dataflow.story_index import Story
from rulewright.dsl.diagnostics.diagnostic import Diagnostic, Related
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program import expressions as x
from rulewright.dsl.program import steps as s
from rulewright.dsl.program.entities import Field, Thing
from rulewright.dsl.program.types import TextType, ThingType, YesNoType
from rulewright.dsl.program.walk import walk


def unused(story: Story) -> Iterator[Diagnostic]:
    bodies, program = story.bodies, story.bodies.program
    handed = tuple(walk(*(line.value for line in program.campaign.handed)))
    stated = (*walk(*(claim.condition for claim in program.claims)), *handed)
    own = [part for b in bodies.all if bodies.is_own(b.source.home) for part in b.parts]
    own += handed
    printed = [part for body in bodies.all for part in walk(body.wordings)]
    spoken_of = {
        part.value
        for part in (*stated, *bodies.behind(handed))
        if isinstance(part, x.Literal) and isinstance(part.type, ThingType)
    }
    asked_of_any = {
        link.fact.field
        for link in story.links
        if link.verb in ("needs", "shuns") and isinstance(link.fact.subject, Field)
        if bodies.is_own(link.site.home)
    }
    moves_matter = any(isinstance(part, x.Contents) for part in own)
    acts = {owner for body in bodies.all for owner in body.owners}
    for thing in bodies.things:
        links = story.about[thing]
        gifts = [link for link in links if link.verb == "gives" and link.site is not thing]
        if not gifts or not bodies.must_be_used(thing.home) or thing.id in spoken_of:
            continue
        if thing in program.puzzles:
            continue
        if any(link.verb in ("needs", "shuns") for link in links) or thing in acts:
            continue
        if any(k.fact.field in asked_of_any if k.fact.field else moves_matter for k in gifts):
            continue
        if _is_a_prize(story, thing):
            related = (Related(thing.span, Message("static.declared-here")),)
            message = Message("static.never-asked-for", name=named(thing))
            yield Diagnostic("never-used", message, gifts[0].span, "warning", related=related)
    every = (*stated, *printed, *(part for body in bodies.all for part in body.parts))
    yield from _unread_fields(story, every)
    yield from _never_set(story)


def _is_a_prize(story: Story, thing: Thing) -> bool:
    """Something that is only there to be had. What has a text of its own is worth the reading."""
    is_token = thing.kind.is_a(story.bodies.program.standard["token"])
    has_text = any(
        isinstance(field.type, TextType) and field.initial(thing.id)
        for field in thing.kind.all_fields()
    )
    return (is_token or thing.kind.reached is not None) and not (
        thing.parts or has_text or thing.parent
    )


def _unread_fields(story: Story, parts: tuple[object, ...]) -> Iterator[Diagnostic]:
    """A field with a title is there for the players to see, so it needs no rule to read it."""
    bodies, program = story.bodies, story.bodies.program
    kept = [value for f in bodies.fields if f.deferred for value in (f.default, *f.values.values())]
    kept += [kind.reached for kind in program.kinds if kind.reached]
    conditions = walk(tuple(one for one in kept if isinstance(one, x.Deferred)))
    measured = walk(tuple(measure.value for q in program.questions for measure in q.measures))
    targets = {id(target) for effects in effects_in(parts) for target in effects.changed}
    read = {
        part.field
        for part in (*parts, *conditions, *measured)
        if isinstance(part, x.FieldValue) and id(part) not in targets
    }
    # A variant that opens old saves may keep a field only because those saves record it.
    earlier = {variant.name for variant in program.variants if variant.replays}
    for field in bodies.fields:
        is_hidden = field.title is None and not field.derived and field.home.variant not in earlier
        if is_hidden and field in bodies.assigned - read and bodies.must_be_used(field.home):
            message = Message("static.never-read", name=named(field))
            yield Diagnostic("never-used", message, field.span, "warning")


def _never_set(story: Story) -> Iterator[Diagnostic]:
    """A flag that steps only ever clear, and that nothing starts with, is likely another's name."""
    bodies, assigned = story.bodies, defaultdict[Field, list[s.Assign]](list)
    for field, step in field_assignments_in(part for body in bodies.all for part in body.parts):
        assigned[field].append(step)
    asked = {link.fact.field for link in story.links if link.verb == "needs"}
    for field, steps in assigned.items():
        if not isinstance(field.type, YesNoType) or not bodies.must_be_used(field.home):
            continue
        if field in asked:
            continue
        clears = all(isinstance(step.value, x.Literal) and not step.value.value for step in steps)
        slots, _ = story.slots(Fact(field, field))
        if clears and slots and not any(story.graph.initial[at] for at in slots):
            message = Message("static.never-set", name=named(field))
            related = (Related(field.span, Message("static.declared-here")),)
            yield Diagnostic("never-given", message, steps[0].span, "warning", related=related)
