"""Draws the story map, which shows what unlocks what, with the findings marked on it."""

from collections import defaultdict
from collections.abc import Iterable

from rulewright.compiler.checks.driver import check_compiled
from rulewright.compiler.checks.naming import is_nameless
from rulewright.compiler.checks.static.reachability import Reachability
from rulewright.compiler.dataflow.fixpoint import reach_of
from rulewright.compiler.dataflow.rule_index import Bodies
from rulewright.compiler.dataflow.story_index import Story
from rulewright.compiler.dataflow.unlock_graph import Link
from rulewright.compiler.export.diagram import Arrow, Box, Diagram, Panel, Shape, Tone
from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.diagnostics.diagnostic import Diagnostic
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled
from rulewright.dsl.program.entities import Entity, Field, Thing
from rulewright.dsl.program.rules import Phrase


def story_diagram(
    compiled: Compiled, graph: Graph, quick: bool = False, language: str | None = None
) -> Diagram:
    """With the findings of all three tiers in this set-up; if `quick`, of the static one."""
    story, localizer = Story(Bodies(graph.program), graph), Localizer(graph.program, language)
    report = check_compiled(compiled, quick=quick)
    links = _drawn(story)
    arrows = _arrows(links, localizer)
    shown = dict.fromkeys(end for pair in arrows for end in pair[:2])
    own = [thing for thing in story.bodies.things if story.bodies.is_own(thing.home)]
    marks = _marks(report.diagnostics, links, own)
    shown |= dict.fromkeys([*marks, *(end for end in story.endings if end in own)])
    for thing in [entity for entity in shown if isinstance(entity, Thing)]:
        if thing.parent:
            shown[thing.parent] = None
            arrows[thing.parent, thing, "holds"] = ""
    unreached = {claim.subject for claim in report.claims if claim.verdict == "refuted"}
    unreached |= {thing.name for thing in Reachability(story, reach_of(graph)).dead}
    ids = {
        entity: f"n{number}" for number, entity in enumerate(sorted(shown, key=lambda e: e.span))
    }
    boxes = [
        _box(story, localizer, entity, id, marks.get(entity, []), entity.name in unreached)
        for entity, id in ids.items()
    ]
    drawn = [
        _arrow(localizer, ids[a], ids[b], verb, label) for (a, b, verb), label in arrows.items()
    ]
    return Diagram(
        localizer.text(graph.program.root), (Panel("", tuple(boxes), tuple(drawn)),), "right"
    )


def _drawn(story: Story) -> list[Link]:
    """What an effect or a condition does is drawn at whatever uses it. Clocks are left out, as
    are a ruleset's own tracks, and what a rule does to whichever thing it is handed."""
    bodies = story.bodies

    def is_of_note(subject: object) -> bool:
        if isinstance(subject, Field):
            verbs = {link.verb for link in story.about[subject]}
            is_plain = subject.owner is None and not subject.clock and bodies.is_own(subject.home)
            return is_plain and {"needs", "gives"} <= verbs
        return isinstance(subject, Thing)

    return [
        link
        for link in story.links
        if bodies.is_own(link.site.home) and is_of_note(link.fact.subject)
        if not isinstance(link.site, Phrase) or link.site.role in ("phase", "event")
        if link.fact.subject is not link.site
    ]


def _whole(entity: Entity) -> Entity:
    """A part of a part, or one with no name, is drawn as the thing that it is on."""
    while (
        isinstance(entity, Thing)
        and entity.parent
        and (entity.parent.parent or is_nameless(entity))
    ):
        entity = entity.parent
    return (entity.original or entity) if isinstance(entity, Thing) else entity


def _arrows(links: list[Link], localizer: Localizer) -> dict[tuple[Entity, Entity, str], str]:
    arrows: dict[tuple[Entity, Entity, str], str] = {}
    for link in links:
        assert isinstance(link.fact.subject, Entity)
        site, subject = _whole(link.site), _whole(link.fact.subject)
        if link.verb in ("needs", "shuns"):
            arrows.setdefault((subject, site, link.verb), "")
        elif link.verb == "takes" and (subject, site, "needs") in arrows:
            arrows[subject, site, "needs"] = localizer.say("map.spent")
        else:
            label = localizer.text(link.site) if link.site is not site and link.site.title else ""
            arrows.setdefault((site, subject, link.verb), label)
    # To be without a thing is not drawn beside needing it, nor where it is then given.
    return {
        (a, b, verb): label
        for (a, b, verb), label in arrows.items()
        if a is not b
        if verb != "shuns" or not {(a, b, "needs"), (b, a, "gives")} & arrows.keys()
    }


def _marks(
    findings: Iterable[Diagnostic], links: list[Link], things: list[Thing]
) -> dict[Entity, list[Diagnostic]]:
    """Each finding goes to what is written on its line: the missing key, or else the card."""
    on_line: dict[tuple[str, int], Entity] = {(t.span.file, t.span.line): t for t in things}
    on_line |= {(link.span.file, link.span.line): link.site for link in links}
    fields = [field for thing in things for field in thing.kind.all_fields() if field.flag]
    by_id = {thing.id: thing for thing in things}
    for field in dict.fromkeys(fields):
        on_line |= {(s.file, s.line): by_id[o] for (o, _), s in field.spans.items() if o in by_id}
    marks: defaultdict[Entity, list[Diagnostic]] = defaultdict(list)
    for found in findings:
        places = [found.span, *(related.span for related in found.related)]
        entities = [on_line[at.file, at.line] for at in places if (at.file, at.line) in on_line]
        if entities and found.severity != "note":
            marks[_whole(entities[0])].append(found)
    return dict(marks)


def _box(
    story: Story,
    localizer: Localizer,
    entity: Entity,
    id: str,
    marks: list[Diagnostic],
    is_lost: bool,
) -> Box:
    shape: Shape = "box"
    tone: Tone = "plain"
    if entity in story.endings:
        shape, tone = "hexagon", "good" if entity in story.victories else "plain"
    elif (
        isinstance(entity, Thing) and not entity.parent and not all(map(is_nameless, entity.parts))
    ):
        shape, tone = "round", "accent"
    elif not isinstance(entity, Thing) or not (entity.parent or entity.answers):
        shape = "pill" if isinstance(entity, Thing | Field) else "slanted"
    notes = [
        str(Message("diagrams.finding", code=found.code, line=found.span.line)) for found in marks
    ]
    if marks:
        tone = "bad" if any(found.severity == "error" for found in marks) else "warning"
    elif is_lost:
        tone, notes = "faint", [localizer.say("map.lost")]
    label = localizer.text(entity) if entity.title else entity.name
    is_part = isinstance(entity, Thing) and entity.parent and entity.title
    return Box(
        id, label, shape, tone, "; ".join([entity.name] * bool(is_part) + notes), entity.name
    )


def _arrow(localizer: Localizer, source: str, target: str, verb: str, label: str) -> Arrow:
    match verb:
        case "holds":
            return Arrow(source, target, tone="faint")
        case "needs":
            return Arrow(source, target, label, tone="accent")
        case "shuns":
            return Arrow(source, target, localizer.say("map.without"), dashed=True, tone="accent")
        case "takes":
            return Arrow(source, target, localizer.say("map.takes"), dashed=True, tone="warning")
        case _:
            return Arrow(source, target, label)
